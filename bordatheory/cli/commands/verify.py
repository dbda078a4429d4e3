"""The command `verify`."""

from pathlib import Path
from typing import Annotated

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit, Plot
from bordatheory.errors import InputError


def command(
    ids: Annotated[
        list[str] | None, typer.Argument(help="Claims such as lemma-6 or eq-15; all by default.")
    ] = None,
    deep: options.Deep = False,
    only_list: Annotated[bool, typer.Option("--list", help="List the ids, and check nothing.")] = False,
    tightness: Annotated[
        bool, typer.Option("--tightness", help="Tabulate how close the exact error comes to each theorem.")
    ] = False,
    sushi: Annotated[
        Path | None,
        options.input_file("sushi", "Judge fig-7-sushi on your copy of PrefLib's 00014-00000001.soc."),
    ] = None,
    jobs: options.Jobs = -1,
    *,
    plot: Plot,
    emit: Emit,
) -> None:
    """Check the papers' claims and ours.

    With one id, explain that claim: what it rests on, and its statement in Coq if it has one. --plot draws
    which claims rest on which. Exits with 1 when a verdict differs from the recorded one, or the
    claim does not hold on the file of --sushi.
    """
    from bordatheory.claims.achievability.tightness import bound_tightness
    from bordatheory.claims.ledger import LEDGER, list_claims, supports_of, verify

    if only_list or tightness:
        if ids or plot or sushi or (only_list and tightness):
            raise InputError("--list and --tightness each stand alone, without ids, --sushi or --plot")
        emit(list_claims() if only_list else bound_tightness(deep))
        return
    table = verify(*ids or (), deep=deep, jobs=jobs, sushi=sushi)
    emit(table)
    if plot:
        from bordatheory.figures.ledger import dependency_figure

        others = supports_of([LEDGER[table[0].id]]) if len(table) == 1 else []
        plot(dependency_figure([*table, *(verify(*others, jobs=jobs) if others else ())]))
    raise typer.Exit(0 if table.as_recorded else 1)
