"""The counting estimators. Each gives scores whose order at the k-th place is that of the exact ones."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from bordatheory.model.scoring import Beta
from bordatheory.numerics.balls import whole_multiples
from bordatheory.numerics.subsets import Array
from bordatheory.simulation.studies import Studies, Weigh

# Points are added one digit of this size at a time, so that no sum overflows a machine word.
_DIGIT = 1 << 20
# Above the worst relative rounding error of a sum over the largest study.
_CLOSE = 1e-8


def _digits(beta: Beta) -> Iterator[tuple[int, tuple[int, ...]]]:
    """The whole points in base _DIGIT: each power of it, with the digit of each place."""
    points, unit = whole_multiples(beta)[0], 1
    while unit <= points[0]:
        yield unit, tuple(point // unit % _DIGIT for point in points)
        unit *= _DIGIT


def _exact_totals(studies: Studies, beta: Beta, weigh: Weigh | None = None) -> Array:
    (_, lowest), *higher = _digits(beta)
    totals = studies.totals(lowest, weigh)
    for unit, digits in higher:
        totals = totals + studies.totals(digits, weigh).astype(object) * unit
    return totals


def summed(studies: Studies, beta: Beta, centre: Fraction) -> Array:
    """Eq 7 with `centre` taken off each score, scaled to integers."""
    totals, shift = _exact_totals(studies, beta), centre * whole_multiples(beta)[1]
    if shift:
        shown = studies.shown()
        if (int(totals.max()) + 1) * shift.denominator + (int(shown.max()) + 1) * shift.numerator >= 1 << 63:
            totals = totals.astype(object)
        totals = shift.denominator * totals - shown.astype(totals.dtype) * shift.numerator
    return totals


def _close_calls(scores: Array, k: int) -> Array:
    ordered = np.sort(scores, axis=1)
    return np.flatnonzero(ordered[:, -k] - ordered[:, -k - 1] <= _CLOSE * ordered[:, -1])


def means(studies: Studies, beta: Beta, k: int) -> Array:
    """The score per showing, as `rank` orders by. An item that was never shown comes last."""
    totals, shown = _exact_totals(studies, beta), studies.shown()
    # Two different ratios of small whole numbers differ in floating point too.
    if totals.dtype != object and int(totals.max()) * int(shown.max()) < 1 << 50:
        return np.where(shown > 0, totals / np.maximum(shown, 1), -1)
    scores = np.where(shown > 0, (totals / whole_multiples(beta)[1]).astype(float) / np.maximum(shown, 1), -1)
    for trial in _close_calls(scores, k):
        pairs = zip(totals[trial].tolist(), shown[trial].tolist(), strict=True)
        exact = np.array([Fraction(total, times) if times else -1 for total, times in pairs], dtype=object)
        scores[trial] = np.unique(exact, return_inverse=True)[1]
    return scores


def normalised(studies: Studies, beta: Beta, k: int) -> Array:
    """Eq 42 in floating point. Where that leaves the k-th place in doubt, the exact scores' ranks."""
    scale, scores = whole_multiples(beta)[1], np.zeros((studies.trials, studies.n))
    for unit, digits in _digits(beta):
        scores += studies.totals(digits, lambda observed: 1 / (observed + 1)) * float(Fraction(unit, scale))
    if len(close := _close_calls(scores, k)):
        exact = _exact_totals(studies.select(close), beta, _whole_weights)
        scores[close] = np.unique(exact, return_inverse=True)[1].reshape(exact.shape)
    return scores


def _whole_weights(observed: Array) -> Array:
    """1/(Z + 1), times a common denominator."""
    levels = np.unique(observed)
    scale = math.lcm(*(level + 1 for level in levels.tolist()))
    weights = np.array(
        [scale // (level + 1) for level in levels.tolist()], int if scale < 1 << 16 else object
    )
    return weights[np.searchsorted(levels, observed)]
