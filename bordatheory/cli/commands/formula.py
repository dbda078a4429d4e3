"""The command `formula`."""

from typing import Annotated, Any

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit, Format


def _text(name: str, metavar: str, meaning: str) -> Any:
    return typer.Option(f"--{name}", metavar=metavar, help=meaning)


def _value(name: str) -> Any:
    return _text(name, "VALUE", "A number or an expression.")


def command(
    name: Annotated[
        str | None,
        typer.Argument(help='A formula, or an expression such as "g/h"; without it, all are listed.'),
    ] = None,
    n: Annotated[str | None, _value("n")] = None,
    m: Annotated[str | None, _value("m")] = None,
    k: Annotated[str | None, _value("k")] = None,
    p: Annotated[str | None, _value("p")] = None,
    r: Annotated[str | None, _value("r")] = None,
    alpha: Annotated[str | None, _value("alpha")] = None,
    delta: Annotated[str | None, _value("delta")] = None,
    gamma: Annotated[str | None, _value("gamma")] = None,
    error: Annotated[str | None, _value("error")] = None,
    tolerance: Annotated[str | None, _value("tolerance")] = None,
    nu1: Annotated[str | None, _value("nu1")] = None,
    nu2: Annotated[str | None, _value("nu2")] = None,
    beta: Annotated[
        str | None,
        _text("beta", "RULE", "A rule, or a vector such as 1,b,0; without it, beta stays symbolic."),
    ] = None,
    others: Annotated[
        list[str] | None, _text("set", "NAME=VALUE", "Any other parameter, such as kappa=0.")
    ] = None,
    symbol: options.Symbols = None,
    assume: Annotated[
        list[str] | None, _text("assume", "TEXT", 'A hypothesis such as "2*k <= n"; repeatable.')
    ] = None,
    limit: Annotated[str | None, _text("limit", "NAME", "The limit as this parameter tends to --at.")] = None,
    series: Annotated[str | None, _text("series", "NAME", "The series in this parameter about --at.")] = None,
    at: Annotated[
        str | None, _text("at", "VALUE", "By default oo for a whole number, alpha or gamma, and else 0.")
    ] = None,
    order: Annotated[
        str | None, _text("order", "NUMBER", "The order of a series' rest; 6, or 2 at infinity.")
    ] = None,
    solve: Annotated[
        str | None, _text("solve", "NAME", "Find this parameter, such that the formula --equals.")
    ] = None,
    equals: Annotated[str | None, _text("equals", "TEXT", "A number or an expression.")] = None,
    *,
    emit: Emit,
) -> None:
    """Show the formulas, or one in closed form: with parameters set, in a limit, as a series, or solved."""
    from bordatheory.catalogue import formulas

    given = {"n": n, "m": m, "k": k, "p": p, "r": r, "beta": beta, "alpha": alpha, "delta": delta}
    given |= {"gamma": gamma, "error": error, "tolerance": tolerance, "nu1": nu1, "nu2": nu2}
    pairs = [f"{key}={value}" for key, value in given.items() if value is not None]
    values = options.read_pairs([*pairs, *(others or ())], formulas)
    steps = {"limit": limit, "series": series, "at": at, "order": order, "solve": solve, "equals": equals}
    is_typeset = emit.format in (Format.MARKDOWN, Format.LATEX)
    emit(formulas(name, is_typeset, assume or (), symbol=symbol or (), **steps, **values))
