"""Options that several commands share."""

import inspect
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

import typer

from bordatheory.errors import InputError
from bordatheory.output.files import STANDARD_OUTPUT, check_writable, reserve


def _reserving(is_input: bool) -> Callable[..., Any]:
    def callback(param: typer.CallbackParam, value: Any) -> Any:
        if value is not None:
            name = param.opts[0] if param.opts[0].startswith("-") else "FILE"
            reserve(Path(value) if is_input else check_writable(value), name, is_input)
        return value

    return callback


def input_file(name: str | None, meaning: str, metavar: str = "FILE") -> Any:
    """An option, or without a name an argument, whose file the command must never overwrite."""
    settings: dict[str, Any] = {"metavar": metavar, "help": meaning, "callback": _reserving(is_input=True)}
    return typer.Option(f"--{name}", **settings) if name else typer.Argument(**settings)


def _read_file_name(text: str) -> Path:
    """Reads the text itself, since a Path cannot tell `-` from `./-`, nor `new` from `new/`."""
    if not text or text.endswith(("/", "/.", os.sep)):
        raise typer.BadParameter(
            f"{text!r} is a folder's name, not a file's" if text else "the name is empty"
        )
    return STANDARD_OUTPUT if text == "-" else Path(text)


def _read_folder_name(text: str | Path) -> Path:
    if text in ("", "-"):
        raise typer.BadParameter("name a folder, since several files are written")
    return Path(text)


def output_file(name: str, meaning: str) -> Any:
    """An option that names a file to write, or with `-` standard output."""
    return typer.Option(
        f"--{name}", metavar="FILE", help=meaning, parser=_read_file_name, callback=_reserving(is_input=False)
    )


def output_folder(meaning: str) -> Any:
    """The option --out, for a folder that a command fills."""
    return typer.Option("--out", metavar="DIR", help=meaning, parser=_read_folder_name)


def flag(keyword: str, value: object) -> str:
    """The option that gives this keyword its value, for a message."""
    return ("--no-" if value is False else "--") + keyword.replace("_", "-")


def read_pairs(texts: Iterable[str], taker: Callable[..., Any]) -> dict[str, Any]:
    """The values that --set gives, as further keywords for this function."""
    pairs: dict[str, str] = {}
    for key, is_paired, value in (text.partition("=") for text in texts):
        if not is_paired or key.strip() in pairs:
            raise InputError(f"--set takes NAME=VALUE, once for each parameter, and got {key!r}")
        if key.strip() in inspect.signature(taker).parameters:
            raise InputError(f"--set cannot give {key.strip()}, which is the name of an option")
        pairs[key.strip()] = value
    return pairs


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
_RULES = (
    "linear, linear-positive, dowdall, hyperbolic, quadratic, savage, plurality, top-3, or points: 25,18,15."
)
Beta = Annotated[str, typer.Option("--beta", metavar="RULE", help=_RULES)]


def rules(more: str = "") -> Any:
    """The option --beta, where a command compares several rules."""
    meaning = f"{_RULES} Linear by default. To compare rules, list names or repeat the option.{more}"
    return typer.Option("--beta", metavar="RULES", help=meaning)


def given_rules(texts: list[str] | None) -> Any:
    """The library's `beta` for the values of `rules`."""
    if not texts or len(texts) == 1:
        return texts[0] if texts else "linear"
    return [part for text in texts for part in (text.split(",") if text.strip()[:1].isalpha() else [text])]


SymbolValues = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=LIST", help="A symbol's values, as in C=3,5; repeatable."),
]
Assumed = Annotated[
    list[str] | None,
    typer.Option("--assume", metavar="TEXT", help='What your bounds need, such as "C > 0"; repeatable.'),
]
Seed = Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same result.")]
Symbols = Annotated[
    list[str] | None,
    typer.Option(
        "--symbol", metavar="LIST", help="Your own real symbols, such as C,b; L:integer is a whole one."
    ),
]
Deep = Annotated[bool, typer.Option("--deep", help="Try more and larger cases; takes minutes.")]
Jobs = Annotated[int, typer.Option("--jobs", help="Worker processes; -1 uses every core.")]
SheetName = Annotated[str | None, typer.Option(metavar="NAME", help="Of a workbook that has several.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="For a file not in UTF-8, UTF-16 or cp1252.")
]
Proof = Annotated[
    str, typer.Option(metavar="any|coq", help="With coq, use only the methods that Coq has proved.")
]


@dataclass(frozen=True)
class ReadingFlags:
    """How to read a file of rankings. Every command that reads one has them all, so any advice can be followed."""

    unranked: Annotated[
        str | None,
        typer.Option(metavar="unseen|last", help="Whether a missing item was not shown, or ranks last."),
    ] = None
    layout: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="wide, matrix, long, by-judge, pairs, both-orders, cell, item-rank, best-worst, maxdiff, "
            "wins or preflib.",
        ),
    ] = None
    columns: Annotated[
        str | None,
        typer.Option(
            metavar="LIST",
            help="The layout's columns, as titles or numbers from 1. A refusal suggests them.",
        ),
    ] = None
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether the table has a header row.")
    ] = None
    best: Annotated[str | None, typer.Option(metavar="1|low|high|first|last", help="Which end is best.")] = (
        None
    )
    count: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="How many rankings a row stands for.")
    ] = None
    unit: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN|ranking", help="What is independent; by default a judge or prompt that repeats."
        ),
    ] = None
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="LIST", help="Columns with no bearing on the result.")
    ] = None
    blank: Annotated[
        str | None, typer.Option(metavar="LIST", help="Your own codes for no rank, such as 99.")
    ] = None
    repeats: Annotated[
        str | None,
        typer.Option(metavar="first", help="Keep the first mention of a name that a ballot repeats."),
    ] = None
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Set aside, and count, rankings that cannot be read.")
    ] = False
    sheet: SheetName = None
    encoding: Encoding = None
    reading: Annotated[Path | None, input_file("reading", "Read the file as this saved reading says.")] = None
    save_reading: Annotated[
        Path | None, output_file("save-reading", "Write how the file was read, as JSON.")
    ] = None

    @property
    def given(self) -> dict[str, Any]:
        """The options that were passed, as the library's keywords."""
        passed = {
            key.name: value for key in fields(self) if (value := getattr(self, key.name)) != key.default
        }
        if self.layout:
            passed["layout"] = self.layout.lower()
        if self.ignore:
            passed["ignore"] = ",".join(self.ignore)
        return passed
