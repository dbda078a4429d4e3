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
    filled = np.asarray(grid.codes.any(axis=1))
    if not filled.any():
        raise InputError("the file holds no rankings")
    return grid if filled.all() else grid.rows(filled)


def first_cell(grid: Grid, row: int) -> str:
    return next(filter(None, grid.row(row)))


def _text_of(grid: Grid) -> list[str]:
    return [" ".join(filter(None, grid.row(row))) for row in range(min(len(grid), 100))]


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
    """The table's body, and a count of the other rows."""
    grid = filled_rows(whole)
    start, end = reading.rows_above + reading.header_rows, len(grid)
    while end > start and first_cell(grid, end - 1) in reading.footers:
        end -= 1
    if end <= start:
        raise InputError("the file holds a header and no rankings")
    top, body = grid.rows(slice(reading.rows_above, start)), grid.rows(slice(start, end))
    header = _header(top, reading)
    is_comment = np.fromiter(map(str.startswith, body.words, repeat("# ")), bool, len(body.words))
    others = {"starting with #": is_comment[body.codes[:, 0]]}
    if not all(title.isdecimal() for title in header if title):
        others["repeating the header"] = np.any(
            [(body.codes == row).all(axis=1) for row in top.codes], axis=0
        )
    unwanted = np.any(list(others.values()), axis=0)
    if unwanted.all():
        raise InputError("the file holds a header and no rankings")
    around = (
        grid.rows(slice(reading.rows_above)),
        grid.rows(slice(end, None)),
        body.rows(others["starting with #"]),
    )
    aside = {
        "blank": len(whole) - len(grid),
        "below the table": len(grid) - end,
        "above the table": reading.rows_above,
    }
    return replace(
        body.rows(~unwanted) if unwanted.any() else body,
        header=tuple(header),
        codes_above=tuple(top.row(0)) if reading.titles_from != "first" else (),
        captions=tuple(text for rows in around for text in _text_of(rows)),
    ), aside | {reason: int(rows.sum()) for reason, rows in others.items()}
