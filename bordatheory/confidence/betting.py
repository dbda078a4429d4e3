"""Evidence that one item beats another: a mixture of constant bets on their difference within a ranking.

docs/guarantee.md proves that the wealth computed here is at most the true one, rounding included.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from bordatheory.confidence.tally import Tally, gathering
from bordatheory.limits import Limit
from bordatheory.numerics.balls import ball
from bordatheory.numerics.enclosure import Side, certify
from bordatheory.reading.rankings import Flags, Integers, Rankings, Reals, factorise
from bordatheory.work.progress import track

# Fixed before any data are seen. Each bet is exact in a double, and the weights sum to 1.
BETS = tuple(Fraction(7, 8) * Fraction(3, 4) ** j for j in range(32))
WEIGHTS = tuple(Fraction(10, (j + 8) * (j + 9)) for j in range(32))


_STEP_BITS = 22
_STEPS = 1 << _STEP_BITS
_BAND_BITS = 3
_BANDS_PER_SIDE = 1 << _BAND_BITS
_BANDS = 2 * _BANDS_PER_SIDE + 1
_MAX_DENSE_CELLS = 1024
_SLAB_ROWS = 1 << 15
_STEPS_PER_ROUNDING = 8
_SQUARINGS = 16
_MAX_EXPONENT = 600
_WEALTH_MARGIN = 1 + 1e-9

_FLOAT_BETS = np.array(BETS, dtype=float)
_FLOAT_WEIGHTS = np.array(WEIGHTS, dtype=float)


class Duels(NamedTuple):
    """One item against every item."""

    meetings: Integers
    """How many observations hold both."""
    log_wealth: Reals
    """By opponent and bet: a lower bound on Σ log(1 + bet × difference)."""


class Observations(NamedTuple):
    """The independent observations. A cell is an item at one advantage, which is rounded down to whole steps."""

    cell_items: Integers
    cell_steps: Integers
    cell_counts: Integers
    cells_of_rows: sparse.csr_array
    roundings: int


def observe(rankings: Rankings, tally: Tally) -> Observations:
    """A unit is one observation, in which an item has its mean advantage over the unit's rankings."""
    steps = np.array([math.floor(advantage * _STEPS) for advantage in tally.advantages])[tally.cell_levels]
    if rankings.units is None:
        return Observations(tally.cell_items, steps, tally.cell_counts, tally.cells_of_rows, 1)
    units, sizes = rankings.units_and_sizes()
    # An offset keeps each sum positive, so that a sparse product drops none. No sum reaches 2⁶³.
    by_cell, cells = gathering(units) @ tally.cells_of_rows, np.arange(len(steps))
    sums, times = (
        (by_cell @ sparse.csr_array((values, (cells, tally.cell_items)))).sorted_indices()
        for values in (steps + 2 * _STEPS, np.ones_like(steps))
    )
    means = (sums.data - 2 * _STEPS * times.data) // np.repeat(sizes, np.diff(sums.indptr))
    keys, cell_of_entries = factorise(sums.indices * np.int64(4 * _STEPS) + means + 2 * _STEPS)
    cell_items, offset_steps = np.divmod(keys, 4 * _STEPS)
    cells_of_units = sparse.csr_array((np.ones(len(means), dtype=np.int32), cell_of_entries, sums.indptr))
    return Observations(
        cell_items, offset_steps - 2 * _STEPS, np.bincount(cell_of_entries), cells_of_units, 2
    )


def check_work(rankings: Rankings) -> None:
    work = int(np.square(rankings.lengths, dtype=np.int64).sum())
    if rankings.units is not None:
        listed = np.minimum(np.bincount(rankings.units, rankings.lengths), len(rankings.names))
        work = max(work, int(np.square(listed).sum()))
    Limit.PAIR_WORK.check(work)


@cache
def _curvatures() -> Reals:
    """By band and bet: c such that log(1 + λd) ≥ λd − cd² for every d in the band, or above it."""

    def curvature(bet: Fraction, edge: Fraction) -> float:
        def exact() -> Any:
            return (ball(bet * edge) - ball(bet * edge).log1p()) / ball(edge**2) if edge else bet**2 / 2

        return float(certify(exact, Side.UP))

    edges = [Fraction(band - _BANDS_PER_SIDE, _BANDS_PER_SIDE) for band in range(_BANDS)]
    return np.array([[curvature(bet, edge) for bet in BETS] for edge in edges])


def _squares(opponents: Integers, differences: Integers, counts: Integers, n: int) -> Integers:
    """By opponent and band: Σ count × difference², rounded up to steps. No sum reaches 2⁵³, so all are exact."""
    bands = (differences + _STEPS) >> (_STEP_BITS - _BAND_BITS)
    squares = -(-differences * differences >> _STEP_BITS)
    sums = np.bincount(opponents * _BANDS + bands, squares * counts, minlength=n * _BANDS)
    return sums.astype(np.int64).reshape(n, _BANDS)


def _leads(tally: Tally, seen: Observations) -> Iterator[Reals]:
    """For each item, Σ difference against every item, less all that rounding could have added."""
    n, shown = len(tally.shown), tally.weighted_shown
    sums = np.bincount(seen.cell_items, seen.cell_steps * seen.cell_counts, minlength=n) / _STEPS
    listings = np.bincount(seen.cell_items, seen.cell_counts, minlength=n)
    slack = listings * ((_STEPS_PER_ROUNDING * seen.roundings + 1) / _STEPS)
    means = np.array([mean or 0 for mean in tally.means], dtype=float)
    for item in range(n):
        showings = shown[item] + shown
        # An item must not earn evidence by being shown more often, so its mean has to bear the lead out.
        by_means = (means[item] - means) * 2 * shown[item] * shown / np.where(showings > 0, showings, 1)
        yield np.minimum(sums[item] - sums, by_means) - slack[item] - slack


def _rows_of_cells(cells_of_rows: sparse.csr_array) -> sparse.csr_array:
    transposed = sparse.csr_array(cells_of_rows.T)
    transposed.data[:] = 1
    return transposed


def _co_occurrences(cells_of_rows: sparse.csr_array) -> Callable[[slice], sparse.csr_array]:
    """For a range of cells: how many rankings hold each of them together with each other cell."""
    height, cells = cells_of_rows.shape
    if cells > _MAX_DENSE_CELLS:
        rows_of_cells = _rows_of_cells(cells_of_rows)
        return lambda own: rows_of_cells[own] @ cells_of_rows
    # With few cells the whole table is small, and a slab of rows stays in the processor's cache.
    slabs = (cells_of_rows[first : first + _SLAB_ROWS] for first in range(0, height, _SLAB_ROWS))
    table = sparse.csr_array(sum((_rows_of_cells(slab) @ slab).toarray() for slab in slabs))
    return lambda own: table[own]


def duels(tally: Tally, seen: Observations) -> Iterator[Duels]:
    n, (items, steps, counts, cells_of_rows, _) = len(tally.shown), seen
    # Start as if no two items ever met, then correct for the observations in which they did.
    opponent_alone = _squares(items, -steps, counts, n)
    met = _co_occurrences(cells_of_rows)
    starts = np.searchsorted(items, np.arange(n + 1))
    for item, lead in enumerate(track(_leads(tally, seen), "Comparing items", n)):
        own = slice(starts[item], starts[item + 1])
        together = met(own)
        opponents, times = items[together.indices], together.data.astype(np.int64)
        mine, theirs = np.repeat(steps[own], np.diff(together.indptr)), steps[together.indices]
        squares = (
            opponent_alone
            + _squares(items[own] * 0, steps[own], counts[own], 1)
            - _squares(opponents, -theirs, times, n)
            - _squares(opponents, mine, times, n)
            + _squares(opponents, mine - theirs, times, n)
        )
        meetings = np.bincount(opponents, times, minlength=n).astype(np.int64)
        yield Duels(meetings, np.outer(lead, _FLOAT_BETS) - (squares / _STEPS) @ _curvatures())


def wealth(log_wealth: Reals) -> Reals:
    """The mixture's wealth, from below: (1 + x/K)^K ≤ exp(x) needs no trust in a library's exponential."""
    steps = 1 << _SQUARINGS
    growth = 1 + np.minimum(log_wealth, _MAX_EXPONENT) / steps
    growth[log_wealth < -_MAX_EXPONENT] = 0
    for _ in range(_SQUARINGS):
        growth *= growth
    return np.asarray(growth @ _FLOAT_WEIGHTS)


def is_conclusive(log_wealth: Reals, n: int, error: Fraction) -> Flags:
    """Whether the wealth reaches n(n − 1)/error, which shares the error among all ordered pairs."""
    return wealth(log_wealth) * float(error / (n * (n - 1))) >= _WEALTH_MARGIN
