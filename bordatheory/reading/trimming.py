"""Takes away what surrounds a table: titles, totals, remarks and blank rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bordatheory.errors import InputError
from bordatheory.reading import titles, words
from bordatheory.reading.grid import Grid
from bordatheory.reading.header import is_remark, locate_header, under_header
from bordatheory.reading.surveys import with_whole_header

_SUMMARIES = (
    "total",
    "totals",
    "grand total",
    "sum",
    "rank sum",
    "mean",
    "average",
    "avg",
    "mean rank",
    "median",
)
_FOOT_ROWS = 10


def _foot_rows(grid: Grid) -> int:
    """How many rows at the end are totals or remarks."""

    def is_foot(row: int) -> bool:
        cells = list(filter(None, grid.row(row)))
        label = grid.codes[row, np.flatnonzero(grid.codes[row])[0]]
        if titles.plain(cells[0]) in _SUMMARIES and np.count_nonzero(grid.codes == label) == 1:
            return True
        return len(cells) == 1 and not cells[0].isalnum() and is_remark(grid, row)

    if np.count_nonzero(grid.sample().codes, axis=1).max() == 1:
        return 0
    rows = range(len(grid) - 1, max(0, len(grid) - 1 - _FOOT_ROWS), -1)
    return next((count for count, row in enumerate(rows) if not is_foot(row)), len(rows))


def _text_of(grid: Grid) -> list[str]:
    return [" ".join(filter(None, grid.row(row))) for row in range(min(len(grid), 100))]


def trim(
    grid: Grid, layout: str | None, known: Sequence[str], header: bool | None
) -> tuple[Grid, dict[str, int]]:
    """The table's body, and a count of the other rows."""
    filled = np.count_nonzero(grid.codes, axis=1) > 0
    aside = {"blank": int((~filled).sum())}
    grid = grid.rows(filled) if aside["blank"] else grid
    if not len(grid):
        raise InputError("the file holds no rankings")
    end = len(grid) - _foot_rows(grid)
    first, has_header = locate_header(grid.rows(slice(end)), layout, known, header)
    aside |= {"below the table": len(grid) - end, "above the table": first}
    captions = _text_of(grid.rows(slice(first))) + _text_of(grid.rows(slice(end, None)))
    grid = grid.rows(slice(first, end))
    body = with_whole_header(under_header(grid, 0)) if has_header else grid
    others = {"starting with #": body.translate(body.codes[:, 0], words.is_comment, bool)}
    captions += _text_of(body.rows(others["starting with #"]))
    if not all(title.isdecimal() for title in body.header if title):
        header_rows = grid.codes[: len(grid) - len(body)]
        others["repeating the header"] = np.any(
            [(body.codes == row).all(axis=1) for row in header_rows], axis=0
        )
    unwanted = np.any(list(others.values()), axis=0)
    if unwanted.all():
        raise InputError("the file holds a header and no rankings")
    aside |= {reason: int(rows.sum()) for reason, rows in others.items()}
    return replace(body.rows(~unwanted) if unwanted.any() else body, captions=tuple(captions)), aside
