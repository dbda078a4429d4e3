"""The command `gaps`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit, Plot
from bordatheory.errors import InputError

if TYPE_CHECKING:
    from bordatheory.output.table import Table


def _tabulate(sharp: bool, reference: bool, proof: str, given: dict[str, Any]) -> "Table[Any]":
    if reference and given:
        raise InputError(
            f"--reference has its own settings, so it takes no {options.flag(next(iter(given)).rstrip('_'), True)}"
        )
    if not reference and not given.keys() >= set("nmk"):
        raise InputError("give --n, --m and --k, or --reference")
    values = given.pop("set", ())
    if sharp or reference:
        from bordatheory.planning.gaps import reference_gaps, sharp_gaps

        return (
            reference_gaps(proof)
            if reference
            else sharp_gaps(**given, proof=proof, **options.read_pairs(values, sharp_gaps))
        )
    if proof != "any":
        raise InputError("--proof goes with --sharp or --reference")
    from bordatheory.paper.gaps import gaps

    return gaps(**given, **options.read_pairs(values, gaps))


def command(
    n: Annotated[str | None, options.values("n", "Number of items.")] = None,
    m: Annotated[str | None, options.values("m", "Items in one ranking.")] = None,
    k: Annotated[str | None, options.values("k", "Size of the top set.")] = None,
    p: Annotated[
        str | None, options.values("p", "Probability that a ranking is observed; 1 by default.")
    ] = None,
    r: Annotated[
        str | None, options.values("r", "Rounds; by default the least that Theorem 2 allows.")
    ] = None,
    beta: options.Beta = "linear",
    gamma: Annotated[
        str | None, options.number("gamma", "The error level is n^(−gamma); 14 by default.")
    ] = None,
    error: Annotated[str | None, options.number("error", "The error level, in place of --gamma.")] = None,
    sharp: Annotated[
        bool, typer.Option("--sharp", help="Add our sharper bounds; needs --error and --r.")
    ] = False,
    reference: Annotated[
        bool, typer.Option("--reference", help="The sharper bounds on our 12 reference settings.")
    ] = False,
    random: Annotated[
        str | None,
        options.number("random", "The ratio of a plan's two sizes, on so many random settings."),
    ] = None,
    seed: options.Seed = 0,
    proof: options.Proof = "any",
    with_: Annotated[
        list[str] | None,
        typer.Option(
            "--with",
            metavar="NAME=EXPRESSION",
            help="Another α that suffices; NAME:rounds or NAME:rankings is a sample size in gap.",
        ),
    ] = None,
    with_lower: Annotated[
        list[str] | None,
        typer.Option(
            "--with-lower", metavar="NAME=EXPRESSION", help="The same for a lower bound, rounded down."
        ),
    ] = None,
    symbol: options.Symbols = None,
    values: options.SymbolValues = None,
    assume: options.Assumed = None,
    *,
    plot: Plot,
    emit: Emit,
) -> None:
    """Tabulate the gap between the upper and lower bounds on α."""
    chosen: dict[str, Any] = {"n": n, "m": m, "k": k, "p": p, "r": r, "gamma": gamma, "error": error}
    chosen |= {"with_": with_ or None, "with_lower": with_lower or None, "symbol": symbol or None}
    chosen |= {"assume": assume or None, "set": values or None}
    if reference and plot:
        raise InputError("--reference takes no --plot, since its settings make no curve")
    chosen["beta"] = None if beta == "linear" else beta
    if random is not None:
        from bordatheory.planning.survey import random_plans

        if sharp or reference or plot or any(value is not None for value in chosen.values()):
            raise InputError("--random draws its own settings, so it takes only --seed and --proof")
        emit(random_plans(random, seed, proof))
        return
    table = _tabulate(
        sharp, reference, proof, {name: value for name, value in chosen.items() if value is not None}
    )
    if plot:
        from bordatheory.figures.gaps import gap_figure, ratio_figure

        plot(ratio_figure(table) if sharp else gap_figure(table))
    emit(table)
