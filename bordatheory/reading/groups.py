"""How the cells of columns group a table's rows."""

from collections.abc import Sequence

import numpy as np

from bordatheory.reading.grid import Grid
from bordatheory.reading.rankings import Integers, Reals, factorise


def filled_down(cells: Integers) -> Integers:
    """The cells with blanks filled from above, as merged cells mean. Unchanged if any value follows itself."""
    empty = cells == 0
    if not empty.any():
        return cells
    filled = cells[np.maximum.accumulate(np.where(empty, 0, np.arange(len(cells))))]
    return cells if (~empty[1:] & (filled[1:] == filled[:-1])).any() else filled


def joint(*labels: Integers) -> Integers:
    """For each row, the number from 0 of its combination of labels."""
    groups = factorise(labels[0])[1]
    for cells in labels[1:]:
        groups = factorise(groups * np.int64(int(cells.max(initial=0)) + 1) + cells)[1]
    return groups


def determines(groups: Integers, cells: Integers) -> bool:
    """Whether the cells agree within each group."""
    one = np.zeros(groups.max(initial=0) + 1, dtype=cells.dtype)
    one[groups] = cells
    return bool((one[groups] == cells).all())


def ranking_of_rows(grid: Grid, key: Sequence[int]) -> Integers:
    """For each row, a number for its ranking. With no key, each row is one."""
    return joint(*(filled_down(grid.codes[:, column]) for column in key)) if key else np.arange(len(grid))


def first_rows(groups: Integers) -> Integers:
    """The first row of each group."""
    firsts = np.zeros(groups.max() + 1, dtype=np.int32)
    firsts[groups[::-1]] = np.arange(len(groups), dtype=np.int32)[::-1]
    return firsts


def ranks_rise(groups: Integers, ranks: Reals) -> bool:
    """Whether no rank is smaller than the one just before it in the same group."""
    return not ((ranks[1:] < ranks[:-1]) & (groups[1:] == groups[:-1])).any()
