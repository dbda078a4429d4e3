"""One table of the report, with its figure and the command that regenerates both."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from bordatheory.figures.canvas import save_figure
from bordatheory.output.files import write_text
from bordatheory.output.table import Table
from bordatheory.work.progress import showing_progress

TABLES, FIGURES = "tables", "figures"


def figure_files(name: str) -> list[str]:
    """The files in which a figure of this name is kept."""
    return [f"{FIGURES}/{name}.{suffix}" for suffix in ("pdf", "svg")]


@dataclass(frozen=True)
class Exhibit:
    """One table of the report, with how to compute and draw it."""

    name: str
    title: str
    text: str
    """Our prose, with $LaTeX$ in it."""
    arguments: str
    compute: Callable[[], Table[Any]]
    draw: Callable[[Table[Any]], Figure] | None = None

    @property
    def command(self) -> str:
        """The command that gives the same table and figure."""
        return f"bordatheory {self.arguments}" + (f" --plot {self.name}.pdf" if self.draw else "")

    @property
    def _table_files(self) -> dict[str, str]:
        return {f"{TABLES}/{self.name}.csv": "csv", f"{TABLES}/{self.name}.tex": "latex"}

    @property
    def files(self) -> list[str]:
        """The files that it writes."""
        return [*self._table_files, *(figure_files(self.name) if self.draw else ())]

    def save(self, table: Table[Any], folder: Path) -> None:
        """Writes the table, and any figure, into the folder."""
        for name, format in self._table_files.items():
            write_text(folder / name, table.render(format))
        if self.draw:
            for name in figure_files(self.name):
                save_figure(self.draw(table), folder / name)


@dataclass(frozen=True)
class Section:
    """Exhibits under one heading."""

    name: str
    title: str
    exhibits: tuple[Exhibit, ...]


def exhibit(
    name: str,
    title: str,
    text: str,
    command: str,
    function: Callable[..., Table[Any]],
    draw: Callable[[Table[Any]], Figure] | None = None,
    /,
    **options: str | int,
) -> Exhibit:
    """The options go to `function` and onto the command line alike, so the two cannot drift apart."""
    flags = [word for key, value in options.items() for word in (f"--{key}", str(value))]
    return Exhibit(
        name, title, text, f"{command} {shlex.join(flags)}".strip(), lambda: function(**options), draw
    )


def build(folder: Path, item: Exhibit) -> Table[Any]:
    """Computes an exhibit, writes its files, and returns its table."""
    with showing_progress(False):
        table = item.compute()
    item.save(table, folder)
    return table
