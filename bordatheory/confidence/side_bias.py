"""What an item gains from a side that helps only against some opponents, or with some judges.

In each group, an opponent or a unit, that is the slope of the score on being early, times how early the item was.
"""

from typing import NamedTuple

import numpy as np

from bordatheory.confidence.schedule import blocks, by_row, row_weights, turns_of
from bordatheory.confidence.tally import gathering
from bordatheory.reading.rankings import Integers, Rankings, Reals

_TINY = 1e-12
# Where groups are small, chance alone hides much of a gain. Making up for more than this would be mostly noise.
_MOST_HIDDEN = 1 / 3


class Bias(NamedTuple):
    """By item."""

    gain: Reals
    variance: Reals


def side_biases(
    rankings: Rankings, sides: Integers, scores: Reals, means: Reals, by_opponent: bool
) -> list[Bias]:
    """How far the sides on which items were shown may have moved their means."""
    n, weights, early = len(rankings.names), row_weights(rankings), np.empty(len(scores))
    for _, entries in blocks(rankings):
        early[entries] = 0.5 - turns_of(sides[entries]) / (len(entries) - 1)
    totals = np.maximum(weights @ by_row(rankings, np.ones(len(early))), _TINY)
    usual = weights @ by_row(rankings, early) / totals
    by_pair, row_sums = np.zeros((4, n * n)), np.zeros((2, len(weights)))
    for rows, entries in blocks(rankings):
        items = rankings.items[entries].astype(np.intp)
        centred = early[entries] - usual[items]
        early[entries] = weighted = centred * weights[rows]
        terms = weighted * (scores[entries] - means[items]), weighted * centred
        row_sums[:, rows] = terms[0].sum(axis=0), terms[1].sum(axis=0)
        squares = weighted**2 / (rankings.counts[rows] if rankings.units is None else 1)
        for others in items if by_opponent else ():
            keys = (items * n + others).ravel()
            for table, values in zip(by_pair, (*terms, weighted, squares), strict=True):
                np.add.at(table, keys, values.ravel())

    def bias(gain: Reals, variance: Reals, hidden: Reals, by_chance: Reals, overlap: float) -> Bias:
        """An item's mean holds its gain already, which hides a share of it from the slopes."""
        excused = np.maximum(overlap * by_chance / totals - _MOST_HIDDEN, 0)
        scale = totals * np.maximum(1 - overlap * hidden / totals + excused, 0.01)
        return Bias(gain / scale, variance / scale**2)

    found, opponents = [], float(np.average(rankings.lengths - 1, weights=weights))
    if by_opponent:
        by_pair[:, :: n + 1] = 0
        moments, spreads, tilts, squares = by_pair.reshape(4, n, n)
        spreads = np.maximum(spreads, _TINY)
        gains = tilts * moments / spreads
        hidden, by_chance = (tilts**2 / spreads).sum(axis=1), (squares / spreads).sum(axis=1)
        found.append(bias(gains.sum(axis=1), (gains**2).sum(axis=1), hidden, by_chance, 1 / opponents))
    if rankings.units is not None:
        units = rankings.units_and_sizes()[0]
        spreads = np.maximum(np.bincount(units, row_sums[1]), _TINY)
        slopes, tilts = np.bincount(units, row_sums[0]) / spreads, gathering(units) @ by_row(rankings, early)
        gain = slopes @ tilts
        tilts.data **= 2
        early **= 2
        by_chance = (1 / spreads)[units] @ by_row(rankings, early)
        # What an item gains, the others of its ranking lose, which hides more.
        found.append(bias(gain, slopes**2 @ tilts, (1 / spreads) @ tilts, by_chance, 1 + 1 / opponents))
    return found
