"""The error of picking the largest of independent binomial counts: in floats to search, in balls to certify."""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate, pairwise

import numpy as np
from flint import arb
from scipy.optimize import brentq

from bordatheory.model.design import Design, Rounds
from bordatheory.numerics.balls import ball, integer_above
from bordatheory.sharp.lower.binomial import Runs
from bordatheory.sharp.lower.normal import Selection

# Floats cannot place a count among more coins than this, so a larger study is solved at this size and scaled.
MOST_COINS = 10**13
# What is given away in the logarithm of the error, to cover floats.
_SPARE, _SPARE_WHEN_SCALED = 1e-5, 1e-3
_POINTS = 600
_DEVIATIONS = 4.5
# Keeps every sum of masses clear of 1.
_SHRINK = 1 - 2.0**-50


def showings(design: Design) -> tuple[int, Fraction]:
    """An item is shown in a binomial number of rankings: its trials, and its chance."""
    rate = design.p if isinstance(design, Rounds) else Fraction(design.m, design.n)
    return int(design.exposure / rate), rate


def log_target(needed: arb, size: int) -> float:
    """The error that a search in floats aims for, with so many coins."""
    log = float(needed.log())
    return log + (_SPARE_WHEN_SCALED * (1 - log) if size > MOST_COINS else _SPARE)


def last_safe(excess: Callable[[float], float], guess: float, most: float) -> float | None:
    """About the last point up to `most` at which a falling function is not negative."""
    for reach in (0.02, 0.5, 6):
        low, high = guess - reach, min(guess + reach, most)
        if excess(high) >= 0 and high == most:
            return high
        if excess(high) < 0 < excess(low):
            root = float(brentq(excess, low, high, xtol=1e-6))
            # The cells move with the chances, so the error has small jumps.
            return next((root - back for back in (2e-6, 1e-4, 1e-3, 1e-2) if excess(root - back) > 0), low)
    return None


def cells_for(size: int, low: float, high: float) -> Runs:
    """Covers both laws."""
    start = max(0, math.floor(size * low - _DEVIATIONS * math.sqrt(size * low * (1 - low))) - 3)
    end = min(size, math.ceil(size * high + _DEVIATIONS * math.sqrt(size * high * (1 - high))) + 3)
    step = 1 + (end - start) // _POINTS
    return Runs(size, start, step, (end - start + (step == 1)) // step)


def scaled_cells(size: int, low: Fraction, rough_low: float, rough_high: float) -> Runs:
    """The cells of the search in floats, moved to where they belong among `size` coins of the chance `low`."""
    cells = cells_for(min(size, MOST_COINS), rough_low, rough_high)
    if cells.size == size:
        return cells
    scale = ball(Fraction(size, cells.size)).sqrt()
    start = math.floor(size * low) - integer_above((cells.size * rough_low - cells.start) * scale)
    return Runs(size, start, integer_above(cells.step * scale), cells.points)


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
