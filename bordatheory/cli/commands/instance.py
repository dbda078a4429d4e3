"""The command `instance`, with a subcommand for each family."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit, with_option_groups
from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.output.files import write_text

if TYPE_CHECKING:
    from bordatheory.model.ranking_models import RankingModel

command = typer.Typer(
    help="Compute scores and divergences exactly, from the definitions.", no_args_is_help=True
)

Engine = Annotated[
    str,
    typer.Option(
        "--engine", metavar="NAME", help="literal visits every ranking; symmetric counts them; or auto."
    ),
]


@command.command()
@with_option_groups
def hard(
    n: options.Items,
    m: options.Sizes,
    k: options.Tops,
    delta: Annotated[
        str | None, options.values("delta", "The perturbation of eq 59; a symbol by default.")
    ] = None,
    p: options.Rates = "1",
    r: options.Rounds = "1",
    beta: options.Beta = "linear",
    engine: Engine = "auto",
    *,
    emit: Emit,
) -> None:
    """The hard instance of eq 59: scores, divergence and Fano's bound."""
    from bordatheory.instances.hard import hard_instance

    emit(hard_instance(n, m, k, delta, p, r, beta, engine))


@command.command()
@with_option_groups
def pl(
    weights: Annotated[
        str, options.values("weights", "A positive weight for each item, or a symbol: 3,w,1.")
    ],
    m: Annotated[str, options.number("m", "Items in one ranking.")],
    beta: options.Beta = "linear",
    engine: Engine = "auto",
    *,
    emit: Emit,
) -> None:
    """A Plackett-Luce model: each item's associated score."""
    from bordatheory.instances.plackett_luce import plackett_luce_instance

    emit(plackett_luce_instance(weights, m, beta, engine))


@command.command()
@with_option_groups
def tilted(
    n: options.Items,
    m: options.Sizes,
    k: options.Tops,
    theta: Annotated[
        str | None, options.values("theta", "The strength of the tilt; a symbol by default.")
    ] = None,
    p: options.Rates = "1",
    r: options.Rounds = "1",
    beta: options.Beta = "linear",
    *,
    emit: Emit,
) -> None:
    """Our tilted instance: scores, divergence and Fano's bound."""
    from bordatheory.instances.tilted import tilted_instance

    emit(tilted_instance(n, m, k, theta, p, r, beta))


@command.command()
@with_option_groups
def pattern(
    m: options.Sizes,
    law: Annotated[
        str,
        typer.Option(
            "--law",
            metavar="TEXT",
            help="m! times a ranking's chance, in theta and top[1] … top[m]; or eq-59, tilted, best or plackett-luce.",
        ),
    ],
    n: Annotated[str | None, options.values("n", "Number of items; a symbol by default.")] = None,
    k: Annotated[str | None, options.values("k", "Size of the top set; a symbol by default.")] = None,
    theta: Annotated[str | None, options.values("theta", "The law's parameter; a symbol by default.")] = None,
    p: Annotated[str | None, options.values("p", "The rate: 1 with --n and --k, and else a symbol.")] = None,
    r: Annotated[
        str | None, options.values("r", "The rounds: 1 with --n and --k, and else a symbol.")
    ] = None,
    beta: options.Beta = "linear",
    error: Annotated[str, options.number("error", "The error that every estimator is to make.")] = "1/7",
    normalise: Annotated[
        bool, typer.Option("--normalise", help="Divide the law by what it sums to on each subset.")
    ] = False,
    coq: Annotated[
        Path | None, options.output_file("coq", "Write a Coq file that proves alpha, for an affine law.")
    ] = None,
    *,
    emit: Emit,
) -> None:
    """A family of your own, in which a ranking's chance depends on which places hold top items: a theorem for all n."""
    from bordatheory.patterns.table import pattern_table, read_families

    families = read_families(m, law, beta, normalise)
    if coq and len(families) > 1:
        raise InputError("--coq needs one m")
    table = pattern_table(families, {"n": n, "k": k, "p": p, "r": r, "theta": theta}, error)
    if coq:
        write_text(coq, families[0].proof())
    emit(table)


def _model(m: str, weights: str | None, family: str | None, beta: str, **given: str | None) -> "RankingModel":
    from bordatheory import symbols
    from bordatheory.instances.plackett_luce import read_weights
    from bordatheory.model.ranking_models import HardInstance, PlackettLuce, TiltedInstance
    from bordatheory.model.setting import Setting

    allowed = {None: (), "hard": ("n", "k", "delta"), "tilted": ("n", "k", "theta")}
    if (weights is None) == (family is None) or family not in allowed:
        raise InputError("give exactly one model: --weights LIST, or --family hard|tilted")
    if strays := [name for name, value in given.items() if value is not None and name not in allowed[family]]:
        raise InputError(f"--{strays[0]} does not go with {f'--family {family}' if family else '--weights'}")
    if weights is not None:
        return PlackettLuce(read_weights(weights), m)
    if given["n"] is None or given["k"] is None:
        raise InputError("--family needs --n, the number of items, and --k: the items 1 to k are on top")
    size = Setting(given["n"], m, given["k"])
    if family == "hard":
        return HardInstance.member(size.n, size.m, size.k, given["delta"] or symbols.delta)
    Limit.ENUMERATED.check(size.k)
    return TiltedInstance(size.n, size.m, range(1, size.k + 1), given["theta"] or symbols.theta, beta)


@command.command()
@with_option_groups
def pair(
    a: Annotated[str, options.number("a", "The item that should win, numbered from 1.")],
    b: Annotated[str, options.number("b", "The other item.")],
    m: Annotated[str, options.number("m", "Items in one ranking.")],
    weights: Annotated[
        str | None, options.values("weights", "Model: Plackett-Luce weights, or symbols.")
    ] = None,
    family: Annotated[
        str | None, typer.Option(metavar="NAME", help="Model: hard (eq 59) or tilted (ours).")
    ] = None,
    n: Annotated[str | None, options.number("n", "With --family: number of items.")] = None,
    k: Annotated[str | None, options.number("k", "With --family: the items 1 to k are on top.")] = None,
    delta: Annotated[str | None, options.number("delta", "The hard family's δ; a symbol by default.")] = None,
    theta: Annotated[
        str | None, options.number("theta", "The tilted family's θ; a symbol by default.")
    ] = None,
    p: Annotated[
        str | None, options.number("p", "Probability that a ranking is observed, or a symbol; 1 by default.")
    ] = None,
    r: Annotated[
        str | None, options.values("r", "Rounds in which each subset is ranked, or a symbol; 1 by default.")
    ] = None,
    rankings: Annotated[
        str | None,
        options.values("rankings", "In place of --p and --r: this many rankings of random subsets."),
    ] = None,
    beta: options.Beta = "linear",
    centre: Annotated[str, options.number("centre", "Taken off each score.")] = "0",
    *,
    emit: Emit,
) -> None:
    """The difference of two items' totals: its moments, and each tail bound beside the exact tail."""
    from bordatheory.instances.pair import pair_difference

    model = _model(m, weights, family, beta, n=n, k=k, delta=delta, theta=theta)
    emit(pair_difference(model, a, b, p, r, beta, centre=centre, rankings=rankings))
