"""The one way that a table or a figure leaves the program. A command takes an outlet, and gets its options."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bordatheory.cli.options import number, output_file, values
from bordatheory.errors import InputError
from bordatheory.numerics.reading import read_digits

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from bordatheory.output.table import Table

from bordatheory.output.files import write_text


class Format(StrEnum):
    TABLE = "table"
    MARKDOWN = "markdown"
    LATEX = "latex"
    CSV = "csv"
    JSON = "json"


@dataclass(frozen=True)
class Emit:
    format: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="How to write the result.")
    ] = Format.TABLE
    output: Annotated[Path | None, output_file("output", "Write the result to a file.")] = None
    digits: Annotated[
        str | None, number("digits", "Significant digits; a bound stays rounded to its safe side.")
    ] = None
    show: Annotated[str | None, values("show", "The keys to show, in order.")] = None
    label: Annotated[str | None, typer.Option("--label", metavar="TEXT", help="For LaTeX's \\label.")] = None

    def __post_init__(self) -> None:
        read_digits(self.digits)
        if self.label is not None:
            from bordatheory.output.latex import read_label

            read_label(self.label)

    def __call__(self, table: "Table[Any]") -> None:
        text = table.render(self.format, self.digits, self.show or (), self.label or "")
        if self.output:
            write_text(self.output, text)
        else:
            sys.stdout.write(text)
            sys.stdout.flush()
        # CSV has no place for the summary.
        for note in [table.summary] * (self.format is Format.CSV and bool(table.summary)) + list(table.notes):
            print(note, file=sys.stderr)


@dataclass(frozen=True)
class Plot:
    plot: Annotated[Path | None, output_file("plot", "Draw a figure: .pdf, .png or .svg.")] = None
    size: Annotated[
        str | None, typer.Option("--size", metavar="WxH", help="The figure's size in inches: 3.3x2.5.")
    ] = None

    def __post_init__(self) -> None:
        if self.size and not self.plot:
            raise InputError("--size is the size of a figure, so it needs --plot")
        if self.plot:
            from bordatheory.figures.canvas import check_figure_path, read_size

            check_figure_path(self.plot)
            read_size(self.size)

    def __bool__(self) -> bool:
        return self.plot is not None

    def __call__(self, figure: "Figure") -> None:
        from bordatheory.figures.canvas import save_figure

        if self.plot and (note := save_figure(figure, self.plot, self.size)):
            print(note, file=sys.stderr)


def with_outlets(command: Callable[..., None]) -> Callable[..., None]:
    """The command with the options of each outlet in place of that parameter."""
    parameters = inspect.signature(command).parameters.values()
    outlets = {one.name: one.annotation for one in parameters if one.annotation in (Emit, Plot)}

    @wraps(command)
    def run(**given: Any) -> None:
        made = {
            name: kind(**{key.name: given.pop(key.name) for key in fields(kind)})
            for name, kind in outlets.items()
        }
        command(**given, **made)

    listed = [one for one in parameters if one.name not in outlets]
    listed += [one for kind in outlets.values() for one in inspect.signature(kind).parameters.values()]
    vars(run)["__signature__"] = inspect.Signature([one.replace(kind=one.KEYWORD_ONLY) for one in listed])
    run.__annotations__ = {one.name: one.annotation for one in listed}
    del vars(run)["__wrapped__"]
    return run
