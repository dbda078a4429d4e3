"""Takes a table's header and body out of a grid, as a reading says."""

from collections import Counter
from dataclasses import replace
from itertools import repeat

import numpy as np

from bordatheory.errors import InputError
from bordatheory.reading.grid import Grid
from bordatheory.reading.reading import Reading


def labels(grid: Grid) -> tuple[str, ...]:
    """A distinct title for each column."""
    uses = Counter(map(grid.title, range(grid.width)))
    return tuple(grid.title(c) if uses[grid.title(c)] == 1 else f"column {c + 1}" for c in range(grid.width))


def filled_rows(grid: Grid) -> Grid:
    """The grid without its blank rows."""
    filled = np.asarray(grid.codes.any(axis=1))
    if not filled.any():
        raise InputError("the file holds no rankings")
    return grid if filled.all() else grid.rows(filled)


def first_cell(grid: Grid, row: int) -> str:
    """The first text in a row that is not blank."""
    return next(filter(None, grid.row(row)))


def _header(top: Grid, reading: Reading) -> list[str]:
    if reading.titles_from == "first":
        return top.row(0) if len(top) else []
    header, question = [], ""
    for title, cell in zip(top.row(0), top.row(1), strict=True):
        question = title or question
        if not cell or cell in reading.no_subtitle:
            header.append(title)
        else:
            header.append(cell if reading.titles_from == "second" else f"{question} [{cell}]")
    return header


def framed(whole: Grid, reading: Reading) -> tuple[Grid, dict[str, int]]:
    """The table's body, with its header, and how many other rows there are of each kind."""
    grid = filled_rows(whole)
    start, end = reading.rows_above + reading.header_rows, len(grid)
    while end > start and first_cell(grid, end - 1) in reading.footers:
        end -= 1
    if end <= start:
        raise InputError("the file holds a header and no rankings")
    top, body = grid.rows(slice(reading.rows_above, start)), grid.rows(slice(start, end))
    header = tuple(_header(top, reading))
    starts_comment = np.fromiter(map(str.startswith, body.words, repeat("# ")), bool, len(body.words))
    is_comment, is_header = starts_comment[body.codes[:, 0]], np.zeros(len(body), dtype=bool)
    for row in () if all(title.isdecimal() for title in header if title) else top.codes:
        is_header |= (body.codes == row).all(axis=1)
    is_data = ~(is_comment | is_header)
    if not is_data.any():
        raise InputError("the file holds a header and no rankings")
    around = grid.rows(slice(reading.rows_above)), grid.rows(slice(end, None)), body.rows(is_comment)
    captions = (" ".join(filter(None, rows.row(row))) for rows in around for row in range(len(rows))[:100])
    codes_above = tuple(top.row(0)) if reading.titles_from != "first" else ()
    body = body if is_data.all() else body.rows(is_data)
    return replace(body, header=header, codes_above=codes_above, captions=tuple(captions)), {
        "blank": len(whole) - len(grid),
        "below the table": len(grid) - end,
        "above the table": reading.rows_above,
        "starting with #": int(is_comment.sum()),
        "repeating the header": int(is_header.sum()),
    }
