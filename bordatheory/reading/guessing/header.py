"""Finds a table's header, and the titles, totals and remarks around the table."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bordatheory.reading import listing
from bordatheory.reading.drafts import DraftError, Question
from bordatheory.reading.framing import filled_rows, first_cell
from bordatheory.reading.grid import Grid
from bordatheory.reading.guessing import titles, words
from bordatheory.reading.guessing.columns import MOST, Columns, SourceTable, indices, numbers_under
from bordatheory.reading.guessing.families import side_by_side
from bordatheory.reading.guessing.patterns import fit_of_rows
from bordatheory.reading.guessing.titles import Kind
from bordatheory.reading.reading import Reading

_NO_SUBTITLE = ("Response", "Open-Ended Response")
_FOOT_ROWS = 10
_TOP_ROWS = 30
_ROWS_COMPARED = 20_000
_ROWS_TO_TELL_A_HEADER = 4


def _under_header(grid: Grid, row: int) -> Grid:
    return replace(grid.rows(slice(row + 1, None)), header=tuple(grid.row(row)))


def _telling_titles(cells: Sequence[str]) -> list[int]:
    """The cells that are titles of some layout, if the row is wide enough to be that layout's header."""
    places = [column for column, cell in enumerate(cells) if titles.place(cell)]
    ends = [
        column for column, cell in enumerate(cells) if titles.polarity(cell) and not titles.is_question(cell)
    ]
    if places[1:] or {titles.polarity(cells[column]) for column in ends} == {1, -1}:
        return places if places[1:] else ends
    single = [column for column, cell in enumerate(cells) if titles.kind(cell) in (Kind.RANK, Kind.VERDICT)]
    bare_ends = [column for column in ends if not titles.without_polarity(cells[column])]
    return single or bare_ends if sum(map(bool, cells)) >= 3 else []


def _is_titled_header(top: Grid, row: int) -> bool:
    """An item called `Winner`, or a rank written `1st choice`, comes again. A title does only with its whole row."""
    telling, sizes = _telling_titles(top.row(row)), np.count_nonzero(top.codes, axis=1)
    if not telling or (sizes[:row] >= max(3, sizes[row])).any():
        return False
    is_copy = (top.codes == top.codes[row]).all(axis=1)
    return not np.isin(top.codes[row, telling], top.codes[~is_copy]).any()


def _reach(grid: Grid, row: int) -> int:
    return int(np.flatnonzero(grid.codes[row]).max(initial=-1)) + 1


def _is_remark(grid: Grid, row: int) -> bool:
    """Whether a row holds text that stands nowhere else, and no two numbers."""
    cells = [code for code in grid.codes[row] if code]
    text = [code for code in cells if math.isnan(words.number_value(grid.words[code]))]
    if len(cells) == 1 and "=" in grid.words[cells[0]][1:-1]:
        text = cells
    if not text or len(cells) - len(text) > 1 or _lists_known_items(grid, row):
        return False
    return all(np.count_nonzero(grid.codes == code) == cells.count(code) for code in text)


def _lists_known_items(grid: Grid, row: int) -> bool:
    """Whether a cell lists items that other rows list too."""
    sample = grid.sample()
    others = sample.codes[sample.lines != grid.lines[row]]
    for column, cell in enumerate(grid.row(row)):
        if len(own := set(listing.names_in(cell))) > 1:
            later = (listing.names_in(grid.words[code]) for code in set(others[:, column].tolist()))
            if any(names[1:] and not own.isdisjoint(names) for names in later):
                return True
    return False


def _title_rows(grid: Grid) -> int:
    """How many rows at the top are remarks that are narrower than the table below them."""
    for row in range(min(len(grid) - 1, _TOP_ROWS)):
        below = max(_reach(grid, later) for later in range(row + 1, min(len(grid), row + 8)))
        size = np.count_nonzero(grid.codes[row])
        narrow = _reach(grid, row) < below or size == 1
        if below == 1:
            narrow = len(listing.names_in(grid.row(row + 1)[0])) < 2 and not titles.asks_to_rank(
                grid.row(row)[0]
            )
        # A survey's questions stand above a row that starts with a blank.
        is_questions = size > 1 and not grid.codes[row + 1, 0]
        if not (
            (narrow and not is_questions and _is_remark(grid, row)) or words.is_comment(grid.row(row)[0])
        ):
            return row
    return min(len(grid) - 1, _TOP_ROWS)


def _locate_header(
    grid: Grid, layout: str | None, known: Sequence[str], header: bool | None
) -> tuple[int, bool]:
    """The table's first row, after any title, and whether it is a header. The user named the `known` titles."""
    top, first = grid.rows(slice(_TOP_ROWS)), _title_rows(grid)
    for row in range(len(top)) if header is not False else ():
        cells = {cell.casefold() for cell in top.row(row)}
        # A second row of titles is joined to the first later.
        if _is_titled_header(top, row) and (row != first + 1 or top.codes[row, 0]):
            return row, True
        if known and {title.casefold() for title in known} <= cells:
            return (first if row == first + 1 and _reach(top, first) >= _reach(top, row) else row), True
    if header is None:
        header = bool(known) or _starts_with_header(grid.rows(slice(first, None)), layout)
    return first, header


def _is_about_the_row(title: str) -> bool:
    return titles.kind(title) in titles.ABOUT_THE_ROW


def _starts_with_header(grid: Grid, layout: str | None) -> bool:
    body = _under_header(grid, 0)
    if not len(body):
        return any(_is_about_the_row(title) or titles.is_question(title) for title in body.header)
    if _lists_known_items(grid, 0):
        return False
    table = SourceTable.of(body.sample(_ROWS_COMPARED))
    if any(math.isnan(words.number_value(column.title)) for column in table.numeric):
        return _is_new(grid, indices(table.numeric)) or _is_header_of_names(grid, table)
    if len(table.numeric) < 2:
        return _is_header_of_names(grid, table)
    if any(map(_is_about_the_row, body.header)) or (not body.header[0] and body.codes[:, 0].all()):
        return True
    return layout in (None, "matrix", "wide") and _is_header_of_numbers(grid, table.numeric, layout)


def _is_new(grid: Grid, columns: Sequence[int]) -> bool:
    """Whether the first row's cells in these columns come again only where the whole row does."""
    own = grid.codes[0, list(columns)]
    again = np.isin(grid.codes[:, columns], own[own != 0]).any(axis=1)
    return bool((grid.codes[again] == grid.codes[0]).all())


def _is_header_of_numbers(grid: Grid, numeric: Columns, layout: str | None) -> bool:
    """Whether a first row of numbers holds titles: 1, 2, 3, …, or the codes of a matrix's items, such as 317."""
    cells = [column.title for column in numeric]
    is_matrix = layout != "wide" and fit_of_rows(numeric).ranks > MOST
    if not any(cells == [str(first + i) for i in range(len(cells))] for first in (0, 1)):
        are_large = any(words.number_value(cell) > grid.width for cell in cells[1:])
        return is_matrix and len(set(cells)) == len(cells) and are_large
    is_fullest = not (numbers_under(numeric, _under_header(grid, 0)) > 0).all(axis=1).any()
    if layout == "matrix" or (is_matrix and is_fullest):
        return True
    if layout == "wide" and cells[0] == "1":
        return False
    raise _about_the_first_row(grid, "", is_header=cells[0] == "0" and not is_matrix)


def _is_header_of_names(grid: Grid, table: SourceTable) -> bool:
    """A first row whose words never come again is a header, if the other rows' words do come again."""
    first, body = grid.row(0), grid.codes[1:]
    repeats = (body == grid.codes[0]).all(axis=1)
    others = body[~repeats] if repeats.any() else body
    later = {grid.words[code].casefold() for code in grid.distinct(others[:_ROWS_COMPARED])}
    if not later:
        return False
    sided = [indices(family) for family in side_by_side(table.free)]
    if any(_is_new(grid, columns) for columns in sided) and len(others) >= _ROWS_TO_TELL_A_HEADER:
        return True
    cells = list(filter(None, first))
    if (
        any(cell.casefold() in later for cell in cells)
        or np.isin(others, grid.codes[0][grid.codes[0] != 0]).any()
    ):
        return False
    if sided or any(_is_about_the_row(cell) or titles.asks_to_rank(cell) or "?" in cell for cell in cells):
        return True
    if all(map(titles.is_generic, cells)) and not any(map(titles.is_generic, later)):
        return True
    if repeats.any():
        return False
    uses = np.bincount(others.ravel())
    is_familiar = ((uses[others] > 1) & (others != 0)).any(axis=1).all() or _lists_known_items(grid, 1)
    if is_familiar and len(others) >= _ROWS_TO_TELL_A_HEADER:
        return True
    raise _about_the_first_row(grid, ", since none of its words comes again", is_header=True)


def _about_the_first_row(grid: Grid, cause: str, is_header: bool) -> DraftError:
    choice = "a header; if not, use --no-header" if is_header else "a ranking; if not, use --header"
    text = f"{grid.where(0)} could be a header or a ranking{cause}. In the draft it is {choice}."
    return DraftError([Question(text, {"header": is_header})])


def _foot_rows(grid: Grid) -> int:
    """How many rows at the end are totals or remarks."""

    def is_foot(row: int) -> bool:
        cells = list(filter(None, grid.row(row)))
        if re.fullmatch(titles.SUMMARIES, titles.plain(cells[0])):
            return bool(
                np.count_nonzero(grid.codes == grid.codes[row, np.flatnonzero(grid.codes[row])[0]]) == 1
            )
        return len(cells) == 1 and not cells[0].isalnum() and _is_remark(grid, row)

    if np.count_nonzero(grid.sample().codes, axis=1).max() == 1:
        return 0
    rows = range(len(grid) - 1, max(0, len(grid) - 1 - _FOOT_ROWS), -1)
    return next((count for count, row in enumerate(rows) if not is_foot(row)), len(rows))


def _continues_header(grid: Grid) -> bool:
    """Whether the first row has text that never comes again, above columns of numbers or under a blank title."""
    rest, cells = grid.rows(slice(1, _ROWS_COMPARED)), grid.row(0)
    is_text = np.isnan([words.number_value(cell) for cell in cells])
    is_new = ~np.isin(grid.codes[0], rest.codes)
    if any(is_new[column] and cell in _NO_SUBTITLE for column, cell in enumerate(cells)):
        return True
    if not cells[0] and any(cell and not title for cell, title in zip(cells, grid.header, strict=True)):
        return bool(is_new[grid.codes[0] != 0].all())
    numeric = [column.index for column in SourceTable.of(rest).numeric if cells[column.index]]
    return len(numeric) > 1 and bool(is_new[numeric].all() and is_text[grid.codes[0] != 0].all())


def _with_whole_header(grid: Grid, reading: Reading) -> Reading:
    """SurveyMonkey has two header rows, and Qualtrics two or three. `grid` stands under the first."""
    marked = [row for row in range(min(2, len(grid))) if any('"ImportId"' in cell for cell in grid.row(row))]
    if marked == [0] or not (marked or (len(grid) > 1 and _continues_header(grid))):
        return replace(reading, header_rows=1 + len(marked))
    second = grid.row(0)
    is_whole = second[0] and all(title for title, cell in zip(grid.header, second, strict=True) if cell)
    unsaid = tuple(cell for cell in _NO_SUBTITLE if cell in second)
    return replace(
        reading, header_rows=2 + len(marked), titles_from="second" if is_whole else "both", no_subtitle=unsaid
    )


def find_frame(whole: Grid, layout: str | None, known: Sequence[str], header: bool | None) -> Reading:
    """A reading that says no more than where the header and the body are. The user named the `known` titles."""
    grid = filled_rows(whole)
    end = len(grid) - _foot_rows(grid)
    first, has_header = _locate_header(grid.rows(slice(end)), layout, known, header)
    footers = tuple(first_cell(grid, row) for row in range(end, len(grid)))
    reading = Reading("wide", {}, None, rows_above=first, header_rows=0, footers=footers)
    return (
        _with_whole_header(_under_header(grid.rows(slice(first, end)), 0), reading) if has_header else reading
    )
