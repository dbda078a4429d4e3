"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from bordatheory.output.files import reserve


def _reserving(is_input: bool) -> Callable[..., Any]:
    def callback(param: typer.CallbackParam, value: Any) -> Any:
        if value is not None:
            name = param.opts[0] if param.opts[0].startswith("-") else "FILE"
            reserve(Path(value), name, is_input)
        return value

    return callback


def input_file(name: str | None, meaning: str, metavar: str = "FILE") -> Any:
    """An option, or without a name an argument, whose file the command must never overwrite."""
    settings: dict[str, Any] = {"metavar": metavar, "help": meaning, "callback": _reserving(is_input=True)}
    return typer.Option(f"--{name}", **settings) if name else typer.Argument(**settings)


def output_file(name: str, meaning: str) -> Any:
    return typer.Option(f"--{name}", metavar="FILE", help=meaning, callback=_reserving(is_input=False))


def values(name: str, meaning: str) -> Any:
    """An option that takes a number, a list or a range."""
    return typer.Option(f"--{name}", metavar="LIST", help=meaning)


def number(name: str, meaning: str) -> Any:
    """An option that takes one number, which the library reads exactly."""
    return typer.Option(f"--{name}", metavar="NUMBER", help=meaning)


Items = Annotated[str, values("n", "Number of items.")]
Sizes = Annotated[str, values("m", "Items in one ranking.")]
Tops = Annotated[str, values("k", "Size of the top set.")]
Rates = Annotated[str, values("p", "Probability that a ranking is observed.")]
Rounds = Annotated[str, values("r", "Rounds in which each subset is ranked.")]
Tolerance = Annotated[str, number("tolerance", "How many of the top k may be missed.")]
Beta = Annotated[
    str,
    typer.Option(
        "--beta",
        metavar="RULE",
        help="linear, linear-positive, dowdall, hyperbolic, quadratic, plurality, top-3, or points: 25,18,15.",
    ),
]
Seed = Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same result.")]
Deep = Annotated[bool, typer.Option("--deep", help="Try more and larger cases; takes minutes.")]
Jobs = Annotated[int, typer.Option("--jobs", help="Worker processes; -1 uses every core.")]
Proof = Annotated[
    str, typer.Option(metavar="any|coq", help="With coq, use only the methods that Coq has proved.")
]
