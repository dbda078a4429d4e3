"""The observations that hold one item together with another: from a sparse product, or from a full grid."""

from abc import ABC, abstractmethod
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy import sparse

from bordatheory.confidence.betting import STEPS
from bordatheory.confidence.observations import Observations
from bordatheory.reading.rankings import Flags, Integers, Reals

_MOST_TABLED_CELLS = 1024
_SLAB_ROWS = 1 << 15
_MOST_GRID_ENTRIES = 2 * 10**7
# A product of full matrices is about this much faster for each entry.
_GRID_GAIN = 100


class Met(NamedTuple):
    """Two cells, and how many observations hold both."""

    own: Integers
    theirs: Integers
    times: Integers


class Products(NamedTuple):
    """By opponent, sums over the observations that hold both: of 1, and of the products of scores y and shares x."""

    meetings: Reals
    yy: Reals
    xy: Reals
    """Both ways round."""
    xx: Reals


class Encounters(ABC):
    def __init__(self, seen: Observations) -> None:
        self.n, self.cells = seen.n, seen.cells
        self.starts = np.searchsorted(self.cells.items, np.arange(self.n + 1))
        self.y, self.x = self.cells.scores / STEPS, self.cells.shares / STEPS

    @abstractmethod
    def products(self, item: int) -> Products: ...

    @abstractmethod
    def met(self, item: int, opponents: Flags) -> Met:
        """To be asked after `products` for the same item."""


def _rows_of_cells(cells_of_rows: sparse.csr_array) -> sparse.csr_array:
    transposed = sparse.csr_array(cells_of_rows.T)
    transposed.data[:] = 1
    return transposed


class _ByCells(Encounters):
    def __init__(self, seen: Observations) -> None:
        super().__init__(seen)
        rows, (height, width) = seen.cells_of_rows, seen.cells_of_rows.shape
        self._rows, self._is_tabled = rows, width <= _MOST_TABLED_CELLS
        if self._is_tabled:
            # With few cells the whole table is small, and a slab of rows stays in the processor's cache.
            slabs = (rows[first : first + _SLAB_ROWS] for first in range(0, height, _SLAB_ROWS))
            self._by_cell = reduce(np.add, ((_rows_of_cells(slab) @ slab).toarray() for slab in slabs))
        else:
            self._by_cell = _rows_of_cells(rows)

    def products(self, item: int) -> Products:
        first, part = self.starts[item], self._by_cell[self.starts[item] : self.starts[item + 1]]
        if self._is_tabled:
            own, theirs = np.nonzero(part)
            times = part[own, theirs]
        else:
            together = part @ self._rows
            own = np.repeat(np.arange(part.shape[0]), np.diff(together.indptr))
            theirs, times = together.indices, together.data
        self._met = Met(own + first, theirs, times)
        y, x, their_y, their_x = (
            self.y[own + first] * times,
            self.x[own + first] * times,
            self.y[theirs],
            self.x[theirs],
        )
        terms, opponents = (
            (times, y * their_y, y * their_x + x * their_y, x * their_x),
            self.cells.items[theirs],
        )
        return Products(*(np.bincount(opponents, term, self.n).astype(float) for term in terms))

    def met(self, _item: int, opponents: Flags) -> Met:
        kept = opponents[self.cells.items[self._met.theirs]]
        return Met(*(part[kept] for part in self._met))


class _ByGrid(Encounters):
    """For long rankings, where most pairs meet in most observations."""

    def __init__(self, seen: Observations) -> None:
        super().__init__(seen)
        rows = seen.cells_of_rows
        self._counts = rows.data[rows.indptr[:-1]]
        self._grid = np.full((self.n, rows.shape[0]), -1, np.int32)
        self._grid[
            self.cells.items[rows.indices], np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
        ] = rows.indices
        self._sums = np.zeros((len(Products._fields), self.n, self.n))
        for first in range(0, rows.shape[0], step := max(_SLAB_ROWS * 64 // self.n, 1)):
            slab, counts = self._grid[:, first : first + step], self._counts[first : first + step]
            listed, y, x = (np.append(values, 0)[slab] for values in (np.ones(len(self.y)), self.y, self.x))
            for total, left, right in zip(self._sums, (listed, y, y, x), (listed, y, x, x), strict=True):
                total += (left * counts) @ right.T

    def products(self, item: int) -> Products:
        meetings, yy, xy, xx = self._sums
        return Products(meetings[item], yy[item], xy[item] + xy[:, item], xx[item])

    def met(self, item: int, opponents: Flags) -> Met:
        rows = np.flatnonzero(self._grid[item] >= 0)
        theirs = self._grid[opponents][:, rows]
        both = theirs >= 0
        own, times = (
            np.broadcast_to(part[rows], both.shape)[both] for part in (self._grid[item], self._counts)
        )
        return Met(own, theirs[both], times)


def encounters_of(seen: Observations) -> Encounters:
    rows = seen.cells_of_rows
    entries, work = rows.shape[0] * seen.n, np.square(np.diff(rows.indptr), dtype=float).sum()
    is_full = entries <= _MOST_GRID_ENTRIES and entries * seen.n <= _GRID_GAIN * work
    return (_ByGrid if is_full and rows.shape[1] > _MOST_TABLED_CELLS else _ByCells)(seen)
