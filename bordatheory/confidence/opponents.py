"""For pairs in an uneven design: the paper's τ, opponent by opponent. docs/proofs/guarantee.md has the proof."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from scipy import sparse

from bordatheory.confidence.betting import exp_below
from bordatheory.confidence.evidence import Evidence
from bordatheory.confidence.tally import best_first
from bordatheory.confidence.thresholds import ErrorBudget
from bordatheory.numerics.balls import ball
from bordatheory.numerics.enclosure import Side, certify
from bordatheory.reading.rankings import Integers, Rankings, Reals, factorise

# More than rounding can do to a sum of shares, or relatively to a sum of squares.
_SLACK = 1e-6


def _exact_sums(items: Integers, numerators: Integers, denominators: Integers, n: int) -> list[Fraction]:
    distinct, kinds = factorise(denominators)
    sums = sparse.csr_array((numerators, (items, kinds)), shape=(n, len(distinct))).tocoo()
    totals = [Fraction(0)] * n
    for item, kind, numerator in zip(*(part.tolist() for part in (*sums.coords, sums.data)), strict=True):
        totals[item] += Fraction(numerator, int(distinct[kind]))
    return totals


def _shares_won(rankings: Rankings) -> tuple[list[Fraction], Integers, Reals]:
    """By item: the sum over opponents of its share of their meetings, and how many it never met.

    Then the products of how far one observation can move two such sums, added over the observations.
    """
    n, counts, (winners, losers) = (
        len(rankings.names),
        rankings.counts,
        rankings.items.reshape(-1, 2).T.astype(np.int64),
    )
    lower, higher = np.minimum(winners, losers), np.maximum(winners, losers)
    pairs, pair_of_rows = factorise(lower * n + higher)
    # Half wins of the lower number. A series is all of one pair's meetings in a unit or, without units, in the file.
    halves = np.where(rankings.tied[1::2], 1, 2 * (winners == lower)) * counts
    units = 0 if rankings.units is None else rankings.units_and_sizes()[0].astype(np.int64)
    keys, series = factorise(units * len(pairs) + pair_of_rows)
    unit, pair = np.divmod(keys, len(pairs))
    played, won = (np.bincount(series, part).astype(np.int64) for part in (counts, halves))
    sides, holders = np.concatenate(np.divmod(pairs[pair], n)), np.bincount(pair)[pair]
    shares = _exact_sums(sides, np.concatenate([won, 2 * played - won]), np.tile(2 * played * holders, 2), n)
    weights, rows = (1 / np.sqrt(played), pair) if rankings.units is None else (1 / holders, unit)
    reach = sparse.csr_array((np.tile(weights, 2), (np.tile(rows, 2), sides)), shape=(rows.max() + 1, n))
    return (
        shares,
        n - 1 - np.bincount(np.concatenate(np.divmod(pairs, n)), minlength=n),
        (reach.T @ reach).toarray(),
    )


def by_opponent(
    rankings: Rankings, loser_score: Fraction, totals: Sequence[Fraction], k: int, needed: ErrorBudget
) -> tuple[Evidence, int]:
    """With the number of pairs that never met. Such a pair is a draw in the mean, and open in every bound."""
    n, (shares, unmet, reach) = len(totals), _shares_won(rankings)
    scale = (1 - loser_score) / (n - 1)
    means = [
        loser_score + scale * (share + Fraction(int(open_), 2)) if open_ < n - 1 else None
        for share, open_ in zip(shares, unmet, strict=True)
    ]
    least, own = np.array(shares, dtype=float) - _SLACK, np.diag(reach) * (1 + _SLACK)
    most = least + unmet + 2 * _SLACK
    leads = (least[:, None] - most) * bool(scale)
    ranges = np.maximum(own[:, None] + own + 2 * reach * (1 + _SLACK), _SLACK**3)
    widths = np.sqrt(own * float(certify(lambda: ball(needed.band).log() / 2, Side.UP))) * (1 + _SLACK)
    low, high = (
        float(loser_score) + float(scale) * np.clip(end, 0, n - 1) for end in (least - widths, most + widths)
    )
    order = best_first(means, totals)
    across = np.ix_(order[:k], order[k:])

    def hoeffding(lead: Reals, squares: Reals) -> Reals:
        return exp_below(2 * np.maximum(lead, 0) ** 2 / squares)

    def growth(times: float, luck: float) -> Reals:
        closest = np.argsort((leads[across] / np.sqrt(ranges[across])).ravel())[:2]
        lead, squares = leads[across].ravel()[closest], ranges[across].ravel()[closest]
        return hoeffding(lead + luck * np.sqrt(squares * times / (1 + times)) / 2, squares / (1 + times))

    ends = np.maximum(low - 1e-12, 0), np.minimum(high + 1e-12, 1)
    return Evidence(order, means, *ends, hoeffding(leads, ranges), growth), int(unmet.sum()) // 2
