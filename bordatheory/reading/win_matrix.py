"""A square table of chances, as people save it."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.numerics.reading import read_number
from bordatheory.reading.documents import WORKBOOKS, grid_of_workbook
from bordatheory.reading.grid import Grid, grid_of_rows, grid_of_text
from bordatheory.reading.guessing.words import is_comment
from bordatheory.reading.text import read_text

_NO_VALUE = {"", "-", "–", "—", "x", "na", "n/a", "#n/a", "nan", "null", "none"}


def check_matrix_size(size: int) -> None:
    """Raises InputError for too few items or too many."""
    if size < 2:
        raise InputError("a matrix needs at least 2 items")
    Limit.MATRIX_ITEMS.check(size)


def matrix_grid(path: Path, encoding: str | None, sheet: str | None) -> Grid:
    """The cells of a workbook or a text, where spaces may separate them too."""
    if path.suffix.lower() in WORKBOOKS:
        return grid_of_workbook(path, sheet)
    if sheet:
        raise InputError(f"--sheet is for a workbook, and {path} is none")
    lines = ["" if is_comment(line) else line for line in read_text(path, encoding).split("\n")]
    grid = grid_of_text("\n".join(lines))
    return grid_of_rows(line.split() for line in lines) if grid.width == 1 else grid


def _number(text: str) -> Fraction | None:
    """A chance is at most 1, so a comma in it can only be a decimal mark."""
    try:
        return read_number(text.removesuffix("%").replace(",", "."), "") / (100 if text.endswith("%") else 1)
    except InputError:
        return None


def read_chances(grid: Grid) -> tuple[list[list[Fraction]], list[str] | None]:
    """The entries, and the names if the table has any."""
    grid = grid.rows(np.flatnonzero(grid.codes.any(axis=1)))
    if len(grid) > 2 * Limit.MATRIX_ITEMS.most:
        check_matrix_size(len(grid))
    table = _without_captions([(grid.where(row), grid.row(row)) for row in range(len(grid))])
    if not table:
        raise InputError("the file holds no matrix")
    used = [column for column in range(grid.width) if any(cells[column] for _, cells in table)]
    lines, rows = [line for line, _ in table], [[cells[column] for column in used] for _, cells in table]
    corner = rows[0][0]
    has_header, has_labels = _are_names(rows[0], corner), _are_names([row[0] for row in rows], corner)
    header = [cell for cell in rows[0] if cell] if has_header else []
    lines, rows = lines[has_header:], rows[has_header:]
    check_matrix_size(len(rows))
    labels = [row[0] for row in rows] if has_labels else []
    chances = [
        _read_row(row[has_labels:], index, len(rows), line)
        for index, (line, row) in enumerate(zip(lines, rows, strict=True))
    ]
    header = header[-len(rows) :]
    if header and labels:
        chances = _in_order_of_rows(chances, header, labels)
    return _with_diagonal(chances, lines), labels or header or None


def _without_captions(table: list[tuple[str, list[str]]]) -> list[tuple[str, list[str]]]:
    """A title above the matrix, or a remark below it, is a single cell of words."""

    def is_caption(cells: Sequence[str]) -> bool:
        filled = [cell for cell in cells if cell]
        return len(filled) == 1 and _number(filled[0]) is None

    body = [index for index, (_, cells) in enumerate(table) if not is_caption(cells)]
    return table[body[0] : body[-1] + 1] if body else []


def _are_names(cells: Sequence[str], corner: str) -> bool:
    """Words, or whole numbers that cannot be chances. The corner may hold a title or nothing."""
    numbers = [_number(cell) for cell in cells if cell]
    if numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1))) and len(numbers) > 1:
        return True
    after_corner = [_number(cell) for cell in cells[1:] if cell]
    if _number(corner) is not None or any(number and number.denominator > 1 for number in after_corner):
        return False
    return after_corner == [0, 1] or any(number not in (0, 1) for number in after_corner)


def _read_row(cells: list[str], index: int, size: int, line: str) -> list[Fraction | None]:
    length = max((column + 1 for column, cell in enumerate(cells) if cell), default=0)
    if length > size or len(cells) < size or (length < size and not length == index == size - 1):
        raise InputError(
            f"the matrix is not square: it has {size} rows, and {line} has a row of length {length}"
        )
    chances = [_number(cell) for cell in cells[:size]]
    for cell, chance in zip(cells, chances, strict=False):
        if chance is None and cell.lower() not in _NO_VALUE:
            raise InputError(f"{line}: {cell[:60]!r} is no probability; write one as 0.55, 11/20 or 55%")
    return chances


def _in_order_of_rows(rows: list[list[Any]], header: list[str], labels: list[str]) -> list[list[Any]]:
    if sorted(header) == sorted(labels):
        columns = [header.index(name) for name in labels]
        return [[row[column] for column in columns] for row in rows]
    if len(header) < len(labels) or any(
        title in labels for title, name in zip(header, labels, strict=True) if title != name
    ):
        raise InputError("the names in the header differ from the names of the rows")
    return rows


def _with_diagonal(rows: list[list[Fraction | None]], lines: Sequence[str]) -> list[list[Fraction]]:
    for a, row in enumerate(rows):
        if any(chance is None for b, chance in enumerate(row) if a != b):
            raise InputError(f"{lines[a]}: an entry is missing; only the diagonal may be left empty")
    return [[Fraction(1, 2) if chance is None else chance for chance in row] for row in rows]
