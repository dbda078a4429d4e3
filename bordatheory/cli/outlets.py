"""The one way that a table or a figure leaves the program. A command takes an outlet, and gets its options."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bordatheory.cli.options import ReadingFlags, number, output_file, values
from bordatheory.errors import InputError
from bordatheory.numerics.reading import read_digits
from bordatheory.output.files import STANDARD_ERROR, STANDARD_OUTPUT, is_reserved_for_output, write_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from bordatheory.output.table import Table


def tell(note: str) -> None:
    """Writes a line to standard error. If that is closed, there is nobody to tell."""
    with suppress(InputError):
        write_text(STANDARD_ERROR, note + "\n")


class Format(StrEnum):
    """The formats in which a table can be written."""

    TABLE = "table"
    MARKDOWN = "markdown"
    LATEX = "latex"
    CSV = "csv"
    JSON = "json"


@dataclass(frozen=True)
class Emit:
    """The options for a table's output. Call it with the table."""

    format: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="How to write the result.")
    ] = Format.TABLE
    output: Annotated[
        Path | None, output_file("output", "Write the result to a file; - is standard output.")
    ] = None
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
        # Where another option has taken standard output, the table must not mix with that file.
        usual = STANDARD_ERROR if is_reserved_for_output(STANDARD_OUTPUT) else STANDARD_OUTPUT
        write_text(self.output or usual, text)
        if self.format is Format.CSV and table.summary:  # CSV has no place for it.
            tell(table.summary)
        for note in table.notes:
            tell(note)


@dataclass(frozen=True)
class Plot:
    """The options for a figure. It is true if one was asked for."""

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
            tell(note)


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command with the options of each outlet, and of `ReadingFlags`, in place of that parameter."""
    parameters = inspect.signature(command).parameters.values()
    groups = {one.name: one.annotation for one in parameters if one.annotation in (Emit, Plot, ReadingFlags)}

    @wraps(command)
    def run(**given: Any) -> None:
        made = {
            name: kind(**{key.name: given.pop(key.name) for key in fields(kind)})
            for name, kind in groups.items()
        }
        command(**given, **made)

    listed = [one for one in parameters if one.name not in groups]
    listed += [one for kind in groups.values() for one in inspect.signature(kind).parameters.values()]
    vars(run)["__signature__"] = inspect.Signature([one.replace(kind=one.KEYWORD_ONLY) for one in listed])
    run.__annotations__ = {one.name: one.annotation for one in listed}
    del vars(run)["__wrapped__"]
    return run
