"""The independent observations, with each score rounded down to whole steps."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy import sparse

from bordatheory.confidence.betting import STEP_BITS, STEPS
from bordatheory.confidence.tally import Tally, gathering
from bordatheory.limits import Limit
from bordatheory.reading.rankings import Integers, Rankings, Unranked, factorise

_FIELD_BITS = STEP_BITS + 1
_SLAB_ENTRIES = 1 << 17


class Cells(NamedTuple):
    """What an observation can give an item, and how many did. The items rise."""

    items: Integers
    scores: Integers
    shares: Integers
    """Of the observation's rankings that show the item."""
    counts: Integers

    def centred(self, cells: Integers | slice, centres: Integers) -> Integers:
        """The scores of these cells, less the centre for each showing."""
        return np.asarray(self.scores[cells] - (centres * self.shares[cells] >> STEP_BITS))


class Observations(NamedTuple):
    """What each independent observation gave each item."""

    n: int
    cells: Cells
    """For comparing two items. Where missing items rank last, a score is the lead over those, with a share of 0."""
    cells_of_rows: sparse.csr_array
    """Has the row's count where the row holds the cell."""
    whole: Cells
    """For the mean of one item."""


def _in_steps(values: Iterable[Fraction]) -> Integers:
    return np.array([math.floor(value * STEPS) for value in values])


def _by_unit(
    rankings: Rankings, cells: Cells, cells_of_rows: sparse.csr_array
) -> tuple[Cells, sparse.csr_array]:
    """A unit is one observation, with the means of its rankings."""
    units, sizes = rankings.units_and_sizes()
    to_units, numbers = gathering(units), np.arange(len(cells.items), dtype=np.int32)
    # An offset keeps each sum positive, so that a sparse product drops none. No sum reaches 2⁶³.
    to_items = [
        sparse.csr_array((values, (numbers, cells.items.astype(np.int32))))
        for values in (cells.scores + 1, np.ones_like(numbers))
    ]
    slabs, lengths, step = [], [], max(_SLAB_ENTRIES * len(sizes) // cells_of_rows.nnz, 1)
    rows = cells_of_rows.astype(np.int64)
    for first in range(0, len(sizes), step):
        by_cell = to_units[first : first + step] @ rows
        sums, times = ((by_cell @ values).sorted_indices() for values in to_items)
        lengths.append(np.diff(sums.indptr))
        size = np.repeat(sizes[first : first + step], lengths[-1])
        scores, shares = (sums.data - times.data) // size, times.data * cells.shares[0] // size
        own, found = factorise(
            ((sums.indices.astype(np.int64) << _FIELD_BITS) + scores << _FIELD_BITS) + shares
        )
        slabs.append((own, found.astype(np.int32)))
    del rows
    keys = np.unique(np.concatenate([own for own, _ in slabs]))
    found = np.concatenate([np.searchsorted(keys, own).astype(np.int32)[found] for own, found in slabs])
    fields = keys >> 2 * _FIELD_BITS, (keys >> _FIELD_BITS) % (2 * STEPS), keys % (2 * STEPS)
    starts = np.cumsum(np.concatenate([[0], *lengths]), dtype=np.int32)
    return Cells(*fields, np.bincount(found)), sparse.csr_array(
        (np.ones(len(found), np.int32), found, starts)
    )


def _with_missing(n: int, leads: Cells, cells_of_rows: sparse.csr_array, baselines: Integers) -> Cells:
    """Each item in every observation: at its baseline, plus its lead where it is listed."""
    distinct, kinds = factorise(baselines)
    listed = (gathering(kinds) @ cells_of_rows).tocoo()
    kind, cell = listed.coords
    counts = np.bincount(kinds, cells_of_rows.data[cells_of_rows.indptr[:-1]])
    missing = np.tile(counts, n) - np.bincount(
        leads.items[cell] * len(counts) + kind, listed.data, n * len(counts)
    )
    items = np.concatenate([leads.items[cell], np.repeat(np.arange(n), len(counts))])
    scores = np.concatenate([leads.scores[cell] + distinct[kind], np.tile(distinct, n)])
    order = np.argsort(items, kind="stable")
    every = np.concatenate([listed.data, missing.astype(np.int64)])
    return Cells(items[order], scores[order], np.full(len(items), STEPS), every[order])


def observe(rankings: Rankings, tally: Tally, missing: Unranked) -> Observations:
    """The observations in these rankings: one for each unit, or else for each ranking."""
    n, is_last, cells_of_rows = len(rankings.names), missing is Unranked.LAST, tally.cells_of_rows
    levels = zip(tally.scores, tally.baselines, strict=True)
    scores = _in_steps(score - baseline if is_last else score for score, baseline in levels)[
        tally.cell_levels
    ]
    cells = Cells(tally.cell_items, scores, np.full(len(scores), 0 if is_last else STEPS), tally.cell_counts)
    if rankings.units is not None:
        cells, cells_of_rows = _by_unit(rankings, cells, cells_of_rows)
    if not is_last:
        return Observations(n, cells, cells_of_rows, cells)
    baselines = _in_steps(tally.baselines)[
        tally.cell_levels[tally.cells_of_rows.indices[rankings.starts[:-1]]]
    ]
    if rankings.units is not None:
        units, sizes = rankings.units_and_sizes()
        baselines = gathering(units) @ (baselines * rankings.counts) // sizes
    return Observations(n, cells, cells_of_rows, _with_missing(n, cells, cells_of_rows, baselines))


def check_work(rankings: Rankings) -> None:
    """Raises LimitError if the rankings hold too many pairs to compare."""
    work = int(np.square(rankings.lengths, dtype=np.int64).sum())
    if rankings.units is not None:
        listed = np.minimum(np.bincount(rankings.units, rankings.lengths), len(rankings.names))
        work = max(work, int(np.square(listed).sum()))
    Limit.PAIR_WORK.check(work)
