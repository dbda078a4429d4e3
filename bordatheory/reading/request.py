"""What the user has said about a table, and the columns that it names."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

from bordatheory.errors import InputError
from bordatheory.reading.grid import Grid
from bordatheory.reading.reading import End, Role
from bordatheory.reading.text import tidy

Columns = str | int | Sequence[str | int]

EACH_RANKING = "ranking"

_NUMBERS = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")


def split(columns: Columns | None) -> list[str]:
    """The titles in a list, or in a text with commas."""
    if isinstance(columns, str):
        columns = next(csv.reader([columns.replace("\n", " ")], skipinitialspace=True), [])
    return [tidy(str(column)) for column in ([columns] if isinstance(columns, int) else columns or ())]


def column_called(grid: Grid, wanted: str) -> int:
    """The index of the column with this title, or with this number from 1."""
    for spelling in (str, str.casefold):
        for row in (grid.header, grid.codes_above):
            found = [column for column, title in enumerate(row) if spelling(title) == spelling(wanted)]
            if found[1:]:
                raise InputError(
                    f"{len(found)} columns are called {wanted!r}; give the number of one, from 1"
                )
            if found:
                return found[0]
    number = wanted.removeprefix("column ")
    if number.isdecimal() and len(number) < 10 and 1 <= int(number) <= grid.width:
        return int(number) - 1
    known = ", ".join(map(grid.title, range(min(grid.width, 20))))
    raise InputError(f"there is no column {wanted!r}; the columns are {known}")


def is_by_number(wanted: str) -> bool:
    """Whether the text names columns as `3` or `3-7` does."""
    return bool(_NUMBERS.fullmatch(wanted))


def columns_called(grid: Grid, wanted: Sequence[str]) -> list[int]:
    """`3-7` stands for five columns."""
    columns: list[int] = []
    for title in wanted:
        found = _NUMBERS.fullmatch(title)
        if (
            found
            and found[2]
            and title not in grid.header
            and 1 <= int(found[1]) < int(found[2]) <= grid.width
        ):
            columns += range(int(found[1]) - 1, int(found[2]))
        else:
            columns.append(column_called(grid, title))
    return columns


@dataclass(frozen=True)
class Request:
    """The options that the user has given."""

    layout: str | None = None
    columns: Sequence[str] = ()
    header: bool | None = None
    best: End | None = None
    count: str | None = None
    unit: str | None = None
    ignore: Sequence[str] = ()
    blank: Sequence[str] = ()
    by: str | None = None

    def roles(self, grid: Grid) -> dict[Role, list[int]]:
        """Those that no layout gives."""
        given = {Role.IGNORED: columns_called(grid, self.ignore)}
        if self.count is not None:
            given[Role.COUNT] = [column_called(grid, self.count)]
        if self.unit is not None:
            given[Role.UNIT] = [] if self.unit == EACH_RANKING else [column_called(grid, self.unit)]
        if self.by is not None:
            given[Role.SEGMENT] = [column_called(grid, self.by)]
        return given
