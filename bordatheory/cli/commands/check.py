from typing import Annotated

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit


def command(
    statement: Annotated[str, typer.Argument(help='Such as "kl <= 2*r*p*h*delta**2/(1-delta**2)".')],
    assume: Annotated[
        list[str] | None,
        typer.Option("--assume", metavar="TEXT", help='A hypothesis such as "2*k <= n"; repeatable.'),
    ] = None,
    deep: options.Deep = False,
    *,
    emit: Emit,
) -> None:
    """Search for a counterexample to your own statement.

    It may use the parameters, beta[t], the names that `formula` lists, and the hard instance's score_top,
    score_rest, gap, kl and fano_exact. Exits with 1 unless the statement holds on every case.
    """
    from bordatheory.checking.conjectures.search import check

    table = check(statement, assume or (), deep)
    emit(table)
    raise typer.Exit(0 if table[0].verdict.passed else 1)
