from pathlib import Path
from typing import Annotated

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit, Plot


def command(
    file: Annotated[Path, options.input_file(None, "Rankings as CSV, TSV, .xlsx, JSON Lines or PrefLib.")],
    k: Annotated[str, options.number("k", "Size of the top set.")],
    confidence: Annotated[str, options.number("confidence", "Chance that all intervals hold.")] = "0.95",
    beta: options.Beta = "linear",
    unranked: Annotated[
        str | None,
        typer.Option(metavar="unseen|last", help="Whether a missing item was not shown, or ranks last."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="plackett-luce", help="Judge by this model: approximate, for any design."),
    ] = None,
    layout: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="wide, matrix, long, pairs, cell, item-rank, best-worst, maxdiff, wins or preflib.",
        ),
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(
            metavar="LIST",
            help="The layout's columns, as titles or numbers from 1. A refusal suggests them.",
        ),
    ] = None,
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether the table has a header row.")
    ] = None,
    best: Annotated[
        str | None, typer.Option(metavar="1|low|high|first|last", help="Which end is best.")
    ] = None,
    count: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="How many rankings a row stands for.")
    ] = None,
    unit: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN|ranking", help="What is independent; by default a judge or prompt that repeats."
        ),
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="LIST", help="Columns with no bearing on the result.")
    ] = None,
    blank: Annotated[
        str | None, typer.Option(metavar="LIST", help="Your own codes for no rank, such as 99.")
    ] = None,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Set aside, and count, rankings that cannot be read.")
    ] = False,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="Of a workbook that has several.")] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="For a file not in UTF-8, UTF-16 or cp1252.")
    ] = None,
    *,
    plot: Plot,
    emit: Emit,
) -> None:
    """Say whether the top k of your rankings is certain."""
    from bordatheory.confidence.verdict import rank

    verdict = rank(
        file,
        k,
        confidence,
        beta,
        unranked,
        model=model,
        layout=layout and layout.lower(),
        columns=columns,
        header=header,
        best=best,
        count=count,
        unit=unit,
        ignore=ignore and ",".join(ignore),
        blank=blank,
        skip_bad_rows=skip_bad_rows,
        sheet=sheet,
        encoding=encoding,
    )
    emit(verdict)
    if plot:
        from bordatheory.figures.ranks import rank_figure

        plot(rank_figure(verdict))
