"""The bets on each item's mean, and on each difference between two items in the observations where they meet."""

from abc import ABC, abstractmethod
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy import sparse

from bordatheory.confidence.betting import FLOAT_BETS, STEP_BITS, STEPS, log_wealth, wealth
from bordatheory.confidence.observations import Observations
from bordatheory.reading.rankings import Flags, Integers, Reals, spans

_MOST_TABLED_CELLS = 1024
_SLAB_ROWS = 1 << 15
_MOST_GRID_ENTRIES = 2 * 10**7
# A product of full matrices is about this much faster for each entry.
_GRID_GAIN = 100

_FINEST_BIT = 5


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
    """Finds the observations in which two items meet."""

    def __init__(self, seen: Observations) -> None:
        self.n, self.cells = seen.n, seen.cells
        self.starts = np.searchsorted(self.cells.items, np.arange(self.n + 1))
        self.y, self.x = self.cells.scores / STEPS, self.cells.shares / STEPS

    @abstractmethod
    def products(self, item: int) -> Products:
        """Against each opponent: how often they met, and the sums of the products of their values."""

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
    """The cheaper way to find encounters in these observations."""
    rows = seen.cells_of_rows
    entries, work = rows.shape[0] * seen.n, np.square(np.diff(rows.indptr), dtype=float).sum()
    is_full = entries <= _MOST_GRID_ENTRIES and entries * seen.n <= _GRID_GAIN * work
    return (_ByGrid if is_full and rows.shape[1] > _MOST_TABLED_CELLS else _ByCells)(seen)


class Glance(NamedTuple):
    """By opponent, with both scores centred between the two means. It proves nothing."""

    meetings: Reals
    lead: Reals
    """The sum of the differences."""
    spread: Reals
    """The sum of their squares."""

    @property
    def promise(self) -> Reals:
        """Somewhat more than the log wealth can be."""
        ratio = np.maximum(self.lead, 0) / self.spread
        return np.asarray(self.lead * ratio / 2 * (1 + np.minimum(2 * ratio, FLOAT_BETS[0])))


class Bands(NamedTuple):
    """In steps."""

    low: Integers
    high: Integers


def find_bands(seen: Observations, threshold: float) -> Bands:
    """Each end is found bit by bit, and only a value whose own wealth reached the threshold is kept."""
    cells, n = seen.whole, seen.n
    numbers = np.tile(np.arange(len(cells.items)), 2)
    ways = np.repeat([1, -1], len(cells.items))
    groups, counts = cells.items[numbers] + n * (ways < 0), cells.counts[numbers]
    ends, inwards = np.repeat([0, STEPS], n), np.repeat([1, -1], n)
    for bit in range(STEP_BITS - 1, _FINEST_BIT - 1, -1):
        tried = ends + (inwards << bit)
        logs = log_wealth(groups, ways * cells.centred(numbers, tried[groups]), counts, 2 * n)
        ends = np.where(wealth(logs) >= threshold, tried, ends)
    return Bands(ends[:n], ends[n:])


class Duels:
    """The bets on each difference between two items."""

    def __init__(self, seen: Observations, bands: Bands) -> None:
        self._bands, self._cells, self._n = bands, seen.cells, seen.n
        self._encounters = found = encounters_of(seen)
        terms = found.y, found.x, found.y**2, 2 * found.y * found.x, found.x**2
        self._y, self._x, *self._squares = (
            np.bincount(seen.cells.items, t * seen.cells.counts, seen.n) for t in terms
        )
        # Then the centre drops out of an observation that holds both.
        self._has_one_share = not np.ptp(seen.cells.shares)
        self._means = self._y / np.where(self._x > 0, self._x, np.inf)

    def screen_opponents(self, item: int) -> Glance:
        """Estimates the evidence against each opponent cheaply, to skip the hopeless pairs."""
        meetings, *products = self._encounters.products(item)
        yy, xy, xx = (own[item] + own - 2 * both for own, both in zip(self._squares, products, strict=True))
        centres = (self._means[item] + self._means) / 2
        lead = self._y[item] - self._y - centres * (self._x[item] - self._x)
        return Glance(meetings, lead, np.maximum(yy - centres * xy + centres**2 * xx, 1e-12))

    def log_wealth(self, item: int, opponents: Flags) -> Reals:
        """By opponent and bet, at the worse of two centres. To be asked after `screen_opponents` for the same item."""
        cells, starts, chosen = self._cells, self._encounters.starts, np.flatnonzero(opponents)
        size, group_of = len(chosen), np.cumsum(opponents) - 1
        own, theirs, times = self._encounters.met(item, opponents)
        groups, first, width = group_of[cells.items[theirs]], starts[item], starts[item + 1] - starts[item]

        # An observation that holds only one of the two counts against the other's absence.
        left = np.tile(cells.counts[first : first + width], size) - np.bincount(
            groups * width + own - first, times, size * width
        )
        own_groups, own_alone = np.divmod(kept := np.flatnonzero(left), max(width, 1))
        lengths = np.diff(starts)[chosen]
        shifts = starts[chosen] - (np.cumsum(lengths) - lengths)
        their_cells = spans(starts[chosen], lengths)
        their_left = cells.counts[their_cells] - np.bincount(theirs - shifts[groups], times, len(their_cells))
        their_alone, their_left = their_cells[their_left > 0], their_left[their_left > 0]
        their_groups = group_of[cells.items[their_alone]]

        def together(centres: Integers) -> Reals:
            at = centres[groups]
            return log_wealth(groups, cells.centred(own, at) - cells.centred(theirs, at), times, size)

        def apart(centres: Integers) -> Reals:
            ours = log_wealth(
                own_groups, cells.centred(own_alone + first, centres[own_groups]), left[kept], size
            )
            return ours + log_wealth(
                their_groups, -cells.centred(their_alone, centres[their_groups]), their_left, size
            )

        low, high = np.full(size, self._bands.low[item]), self._bands.high[chosen]
        at_low = together(low)
        at_high = at_low if self._has_one_share else together(high)
        return np.minimum(at_low + apart(low), at_high + apart(high))
