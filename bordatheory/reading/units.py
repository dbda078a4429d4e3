"""The judge or prompt whose rankings count as one observation."""

from collections.abc import Sequence

import numpy as np

from bordatheory.reading import titles, words
from bordatheory.reading.columns import determines, filled_down, is_numeric, joint
from bordatheory.reading.grid import Grid
from bordatheory.reading.rankings import Integers
from bordatheory.reading.reading import Reading, Role

# Fewer values under an unknown title are more likely kinds of respondent.
_FEWEST_JUDGES = 5
_REPEATING = 0.75


def unit_cells(grid: Grid, reading: Reading, column: int) -> Integers:
    """A number for each row's unit, and 0 where the cell names none."""
    spellings = {"": 0, "anonymous": 0}

    def number(text: str) -> int:
        return 0 if words.is_no_value(text) else spellings.setdefault(words.likeness(text), len(spellings))

    cells = grid.codes[:, column]
    return grid.translate(filled_down(cells) if reading[Role.KEY] else cells, number, np.int32)


def repeating_units(grid: Grid, reading: Reading, rankings: Integers) -> list[int]:
    """The columns that tie rankings together, less any that another one covers. Several are left if they cross."""
    free = [c for c in grid.columns if c not in reading.used or c in reading[Role.KEY]]
    judges = [column for column in free if titles.is_unit(grid.heading(column), titles.JUDGE)]
    stated = [column for column in free if titles.is_unit(grid.heading(column))]
    found, constant = {}, []
    for column in stated + [c for c in titles.find(grid.header, titles.IDENTITY) if c in free]:
        is_counted = column in judges and bool(reading[Role.COUNT])
        if not is_counted and len(grid.distinct(grid.codes[:, column])) == len(grid):
            continue
        cells = unit_cells(grid, reading, column)
        if not determines(rankings, cells):
            continue
        if (cells == cells[0]).all():
            constant.append(column)
            continue
        # A blank among judges may be a merged cell. Among names it is someone who gave none.
        named = slice(None) if column in stated else cells != 0
        if is_counted or not determines(cells[named], rankings[named]):
            found[column] = np.where(cells == 0, cells.max() + 1 + rankings, cells)
    if not found and set(stated) <= set(constant) and rankings.max() > 0:
        return [c for c in constant if c in judges and unit_cells(grid, reading, c)[0]][:1]
    return _coarsest(found)


def possible_judges(grid: Grid, rankings: Integers, columns: Sequence[int]) -> list[int]:
    """Columns with titles that we do not know, whose values repeat as judges' names would."""

    def repeats_so(column: int) -> bool:
        cells, is_id = grid.codes[:, column], titles.plain(grid.heading(column)).endswith(" id")
        fewest = 2 if is_id or not grid.heading(column) else _FEWEST_JUDGES
        is_label = is_id or not is_numeric(grid, column)
        return (
            is_label
            and fewest <= len(grid.distinct(cells)) <= _REPEATING * (joint(rankings[cells != 0]).max() + 1)
            and determines(rankings, cells)
        )

    is_known = any(titles.is_unit(title) for title in grid.header) or grid.codes_above
    unknown = [column for column in columns if titles.could_name_a_judge(grid.heading(column))]
    return [] if is_known else [column for column in unknown if repeats_so(column)]


def _coarsest(labels: dict[int, Integers]) -> list[int]:
    kept: list[int] = []
    for column in sorted(labels, key=lambda column: int(joint(labels[column]).max())):
        if not any(determines(labels[column], labels[other]) for other in kept):
            kept.append(column)
    return kept


def units_of(cells: Integers, rows: Sequence[int] | Integers) -> Integers:
    """The unit of each ranking, given its first row. A ranking with none is a unit by itself."""
    own = cells[rows].astype(np.int64)
    return joint(np.where(own == 0, own.max(initial=0) + 1 + np.arange(len(own)), own))
