"""The error of picking the largest of independent binomial counts: in floats to search, in balls to certify."""

import math
from fractions import Fraction
from itertools import accumulate, pairwise

import numpy as np
from flint import arb

from bordatheory.sharp.lower.binomial import Runs
from bordatheory.sharp.lower.normal import Selection

_POINTS = 600
_DEVIATIONS = 4.5
# Keeps every sum of masses clear of 1.
_SHRINK = 1 - 2.0**-50


def cells_for(size: int, low: float, high: float) -> Runs:
    """Covers both laws."""
    start = max(0, math.floor(size * low - _DEVIATIONS * math.sqrt(size * low * (1 - low))) - 3)
    end = min(size, math.ceil(size * high + _DEVIATIONS * math.sqrt(size * high * (1 - high))) + 3)
    step = 1 + (end - start) // _POINTS
    return Runs(size, start, step, (end - start + (step == 1)) // step)


def parts_for(cells: Runs) -> int:
    """Into how many equal parts a random tie-break may cut each cell."""
    return _POINTS // cells.points if cells.step == 1 else 1


def rough_log_error(selection: Selection, cells: Runs, parts: int, low: float, high: float) -> float:
    tops, rests = (
        np.repeat(cells.rough_log_masses(chance), parts) - math.log(parts) for chance in (high, low)
    )
    below = selection.top.log_reached(np.minimum(np.logaddexp.accumulate(tops), 0))[:-1]
    above = selection.rest.log_reached(np.minimum(np.logaddexp.accumulate(rests[::-1]), 0))[-2::-1]
    shares = -np.expm1(np.minimum(np.diff(above, append=-np.inf), 0))
    return float(np.logaddexp.reduce(below + above + np.log(np.maximum(shares, 1e-300))))


def error_at_least(selection: Selection, cells: Runs, parts: int, low: Fraction, high: Fraction) -> arb:
    """The chance that the top's order statistic lies in an earlier cell than the rest's."""
    tops, rests = (
        [mass * _SHRINK / parts for mass in cells.masses(chance) for _ in range(parts)]
        for chance in (high, low)
    )
    below = [selection.top.reached(chance, 1 - chance) for chance in accumulate(tops[:-1])]
    above = [selection.rest.reached(chance, 1 - chance) for chance in accumulate(rests[:0:-1])]
    steps = (more - less for less, more in pairwise([arb(0), *above]))
    return sum((step * chance for step, chance in zip(steps, reversed(below), strict=True)), arb(0))
