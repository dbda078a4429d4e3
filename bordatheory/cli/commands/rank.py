"""The command `rank`."""

from pathlib import Path
from typing import Annotated

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit, Plot
from bordatheory.errors import InputError


def command(
    file: Annotated[Path, options.input_file(None, "Rankings as CSV, TSV, .xlsx, JSON Lines or PrefLib.")],
    k: Annotated[str, options.number("k", "Size of the top set.")],
    confidence: Annotated[str, options.number("confidence", "Chance that all intervals hold.")] = "0.95",
    beta: options.Beta = "linear",
    model: Annotated[
        str | None,
        typer.Option(metavar="plackett-luce", help="Judge by this model: approximate, for any design."),
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Give a result for each value of this column.")
    ] = None,
    *,
    reading: options.ReadingFlags,
    plot: Plot,
    emit: Emit,
) -> None:
    """Say whether the top k of your rankings is certain."""
    from bordatheory.confidence.verdict import rank

    if plot and by is not None:
        raise InputError("--plot draws one result, so it does not go with --by")
    verdict = rank(file, k, confidence, beta, model=model, by=by, **reading.given)
    emit(verdict)
    if plot:
        from bordatheory.figures.ranks import rank_figure

        plot(rank_figure(verdict))
