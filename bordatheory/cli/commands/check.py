"""The command `check`."""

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
    over: Annotated[
        str | None,
        typer.Option(
            metavar="hard|plackett-luce|models",
            help="The models of gap, the scores and borda_error. By default all models, or eq 59's hard family "
            "where delta, kl or fano_exact is named.",
        ),
    ] = None,
    symbol: options.Symbols = None,
    beta: Annotated[
        str | None,
        typer.Option(
            metavar="RULE",
            help="One rule in place of all: a name, or points that may hold your symbols: 1,b,0.",
        ),
    ] = None,
    deep: options.Deep = False,
    *,
    emit: Emit,
) -> None:
    """Search for a counterexample to your own statement, or for a proof.

    It may use the parameters, your symbols, beta[t], sums, the names that `formula` lists, a model's score_top,
    score_rest, gap and borda_error, and the hard family's kl and fano_exact. Exits with 1 unless it holds or is proved.
    """
    from bordatheory.checking.conjectures.checker import check

    table = check(statement, assume or (), deep, over, symbol=symbol or (), beta=beta)
    emit(table)
    raise typer.Exit(0 if table[0].verdict.passed else 1)
