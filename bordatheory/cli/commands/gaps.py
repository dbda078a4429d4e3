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
        raise InputError(f"--reference has its own settings, so it takes no --{next(iter(given))}")
    if not reference and not given.keys() >= set("nmk"):
        raise InputError("give --n, --m and --k, or --reference")
    if sharp or reference:
        from bordatheory.planning.gaps import reference_gaps, sharp_gaps

        return reference_gaps(proof) if reference else sharp_gaps(**given, proof=proof)
    if proof != "any":
        raise InputError("--proof goes with --sharp or --reference")
    from bordatheory.paper.gaps import gaps

    return gaps(**given)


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
    *,
    plot: Plot,
    emit: Emit,
) -> None:
    """Tabulate the gap between the upper and lower bounds on α."""
    chosen = {"n": n, "m": m, "k": k, "p": p, "r": r, "gamma": gamma, "error": error}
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
