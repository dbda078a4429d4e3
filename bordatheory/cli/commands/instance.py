"""The command `instance`, with a subcommand for each family."""

from typing import Annotated

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit, with_option_groups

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
