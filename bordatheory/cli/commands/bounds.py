"""The command `bounds`."""

from typing import Annotated

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit, Plot


def command(
    n: options.Items,
    m: options.Sizes,
    k: options.Tops,
    alpha: Annotated[str, options.values("alpha", "The gap, on the scale of eq 17.")],
    p: options.Rates = "1",
    r: options.Rounds = "1",
    beta: options.Beta = "linear",
    tolerance: options.Tolerance = "0",
    nu1: Annotated[str, options.number("nu1", "Theorem 4's ν₁.")] = "1/2",
    nu2: Annotated[str, options.number("nu2", "Theorem 4's ν₂.")] = "1/2",
    with_: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="NAME=EXPRESSION", help="Your own upper bound; repeatable."),
    ] = None,
    with_lower: Annotated[
        list[str] | None,
        typer.Option("--with-lower", metavar="NAME=EXPRESSION", help="Your own lower bound, rounded down."),
    ] = None,
    symbol: options.Symbols = None,
    values: options.SymbolValues = None,
    assume: options.Assumed = None,
    *,
    plot: Plot,
    emit: Emit,
) -> None:
    """Tabulate the paper's bounds on the error probability, and yours beside them."""
    from bordatheory.paper.bounds import bounds

    own = {"with_": with_, "with_lower": with_lower, "symbol": symbol, "assume": assume}
    given = {key: value for key, value in own.items() if value} | options.read_pairs(values or (), bounds)
    table = bounds(n, m, k, alpha, p, r, beta, tolerance, nu1, nu2, **given)
    if plot:
        from bordatheory.figures.bounds import bounds_figure

        plot(bounds_figure(table))
    emit(table)
