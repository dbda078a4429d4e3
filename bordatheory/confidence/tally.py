"""Exact scores of rankings with ties and different lengths, under either reading of a missing item."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise

import numpy as np
from scipy import sparse

from bordatheory.errors import ImpossibleError
from bordatheory.limits import Limit
from bordatheory.model.scoring import Scoring, read_scoring, scoring_vector
from bordatheory.numerics.balls import whole_multiples
from bordatheory.reading.rankings import Integers, Rankings, Reals, Unranked, factorise


@dataclass(frozen=True, eq=False)
class Tally:
    """A *level* is a place, with its tie, in a ranking of some length. A *cell* is an item at one level.

    Most files have few cells, which makes sums over pairs cheap.
    """

    totals: Sequence[Fraction]
    shown: Integers
    scores: Sequence[Fraction]
    """By level."""
    baselines: Sequence[Fraction]
    """By level: under `unseen` the ranking's mean score, and under `last` that of a missing item."""
    cell_items: Integers
    """In rising order."""
    cell_levels: Integers
    cell_counts: Integers
    cells_of_rows: sparse.csr_array
    """Has the row's count where the row holds the cell."""
    means: Sequence[Fraction | None]
    """The score per showing, where each unit has the same weight."""


def _levels(rankings: Rankings) -> tuple[list[tuple[int, int, int]], Integers]:
    """The distinct (length, places above, size of the tie), and each entry's index among them."""
    lengths, base = rankings.lengths, int(rankings.lengths.max()) + 1
    keys = np.repeat(lengths.astype(np.int64) * base - rankings.starts[:-1], lengths)
    keys += np.arange(len(keys))
    ties = 1
    if rankings.tied.any():
        leaders = np.flatnonzero(~rankings.tied)
        sizes = np.diff(leaders, append=len(keys))
        ties = int(sizes.max())
        keys = np.repeat(keys[leaders] * ties + sizes - 1, sizes)
    distinct, levels = factorise(keys)
    return [(*divmod(key // ties, base), key % ties + 1) for key in distinct.tolist()], levels


class _Scores:
    def __init__(self, beta: Scoring, unranked: Unranked, n: int) -> None:
        self._rule, self._unranked, self._n = read_scoring(beta), unranked, n
        self._sums = cache(self._running_sums)

    def _running_sums(self, m: int) -> list[Fraction]:
        try:
            return [Fraction(0), *accumulate(scoring_vector(self._rule, m))]
        except ImpossibleError as error:
            raise ImpossibleError(
                f"{error}, where m is the number of places in a ranking. A vector needs one entry for each "
                "place; a named rule such as linear fits every length."
            ) from None

    def shared(self, length: int, above: int, size: int) -> Fraction:
        """The mean score of `size` places, which tied items share."""
        sums = self._sums(self._n if self._unranked is Unranked.LAST else length)
        return (sums[above + size] - sums[above]) / size

    def baseline(self, length: int) -> Fraction:
        if self._unranked is Unranked.UNSEEN:
            return self.shared(length, 0, length)
        return self.shared(length, length, self._n - length) if length < self._n else Fraction(0)


def _item_sums(
    values: Sequence[Fraction], levels: Integers, counts: Integers, ends: Integers
) -> list[Fraction]:
    """Σ count × value over each item's cells, in integers over one denominator."""
    multiples, scale = whole_multiples(values)
    whole = np.array(multiples, dtype=object)
    return [
        Fraction(whole[own].dot(times.astype(object)) if len(own) else 0, scale)
        for own, times in zip(np.split(levels, ends), np.split(counts, ends), strict=True)
    ]


def gathering(groups: Integers) -> sparse.csr_array:
    """Multiplying by it adds up the rows of each group."""
    # With 64-bit indices, a product would widen those of the other matrix too.
    places = groups.astype(np.int32), np.arange(len(groups), dtype=np.int32)
    return sparse.csr_array((np.ones(len(groups), dtype=np.int64), places))


def _weighted_counts(rankings: Rankings, cells_of_rows: sparse.csr_array) -> tuple[Integers, int]:
    """Each cell's count if a unit's rankings weigh 1 together, times a scale that keeps it whole."""
    units, sizes = rankings.units_and_sizes()
    distinct, kinds = factorise(sizes[units])
    Limit.UNIT_SIZES.check(len(distinct))
    scale, by_size = math.lcm(*distinct.tolist()), gathering(kinds) @ cells_of_rows
    counts = np.zeros(by_size.shape[1], dtype=object)
    for size, (start, stop) in zip(distinct.tolist(), pairwise(by_size.indptr), strict=True):
        counts[by_size.indices[start:stop]] += by_size.data[start:stop].astype(object) * (scale // size)
    return counts, scale


def tally(rankings: Rankings, beta: Scoring, unranked: Unranked) -> Tally:
    """Each item's exact total, showings and mean under this rule."""
    n = len(rankings.names)
    rule = _Scores(beta, unranked, n)
    levels, level_of_entries = _levels(rankings)
    scores = [rule.shared(*level) for level in levels]
    baselines = [rule.baseline(length) for length, _, _ in levels]
    cells, cell_of_entries = factorise(rankings.items * np.int64(len(levels)) + level_of_entries)
    del level_of_entries
    weights = np.repeat(rankings.counts.astype(np.int32), rankings.lengths)
    cells_of_rows = sparse.csr_array(
        (weights, cell_of_entries.astype(np.int32, copy=False), rankings.starts.astype(np.int32)),
        shape=(len(rankings.lengths), len(cells)),
    )
    cell_items, cell_levels = np.divmod(cells, len(levels))
    cell_counts = cells_of_rows.sum(axis=0).astype(np.int64)
    ends = np.searchsorted(cell_items, np.arange(1, n))

    def sums(counts: Integers, rankings_in_all: int) -> tuple[list[Fraction], list[Fraction]]:
        """Each item's total and showings, from the count of each cell."""
        if unranked is Unranked.UNSEEN:
            ones = [Fraction(1)] * len(levels)
            return _item_sums(scores, cell_levels, counts, ends), _item_sums(ones, cell_levels, counts, ends)
        # Every item starts at the ranking's baseline, of which each listed item carries a share.
        shares = [rule.baseline(length) / length for length, _, _ in levels]
        floor = sum(_item_sums(shares, cell_levels, counts, ends))
        advantages = [score - baseline for score, baseline in zip(scores, baselines, strict=True)]
        totals = [floor + total for total in _item_sums(advantages, cell_levels, counts, ends)]
        return totals, [Fraction(rankings_in_all)] * n

    totals, shown = weighted = sums(cell_counts, len(rankings))
    if rankings.units is not None:
        counts, scale = _weighted_counts(rankings, cells_of_rows)
        weighted = sums(counts, scale * rankings.observations)
    means = [total / times if times else None for total, times in zip(*weighted, strict=True)]
    return Tally(
        totals,
        np.array(shown, dtype=np.int64),
        scores,
        baselines,
        cell_items,
        cell_levels,
        cell_counts,
        cells_of_rows,
        means,
    )


def entry_scores(rankings: Rankings, beta: Scoring) -> Reals:
    """The score of each entry of `rankings.items`, in floating point, where missing items were not shown."""
    rule, (levels, level_of_entries) = _Scores(beta, Unranked.UNSEEN, len(rankings.names)), _levels(rankings)
    return np.array([rule.shared(*level) for level in levels], dtype=float)[level_of_entries]


def best_first(means: Sequence[Fraction | None], totals: Sequence[Fraction]) -> list[int]:
    """The items by mean and then by total. One that was never shown comes last."""
    return sorted(
        range(len(means)), key=lambda item: (means[item] is None, -(means[item] or 0), -totals[item])
    )
