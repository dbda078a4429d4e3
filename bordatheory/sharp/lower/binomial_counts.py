"""The error of picking the largest of independent binomial counts: in floats to search, in balls to certify."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
from flint import arb
from scipy.special import gammaln, xlog1py, xlogy

from bordatheory.model.design import Design, Rounds
from bordatheory.numerics.balls import ball, integer_above, integer_text
from bordatheory.numerics.searches import safe_root
from bordatheory.sharp.lower.selection import Floats, Selection

# Past this, and below its inverse, a series takes the place of a formula that cancels.
_LARGE = 2**40
_LARGE_IN_FLOATS = 1e6

# Floats cannot place a count among more coins than this, so a larger study is solved at this size and scaled.
MOST_COINS = 10**13
# What is given away in the logarithm of the error, to cover floats.
_SPARE, _SPARE_WHEN_SCALED = 1e-5, 1e-3
_POINTS = 600
_DEVIATIONS = 4.5
# Keeps every sum of masses clear of 1.
_SHRINK = 1 - 2.0**-50


def _stirling(count: int) -> arb:
    """log(count!) − count·log(count) + count."""
    if count > _LARGE:
        return (2 * arb.pi() * count).log() / 2 + arb(0, 1 / _LARGE)
    return arb(count + 1).lgamma() - count * (arb(count).log() - 1) if count else arb(0)


def _deviance(count: int, mean: arb, excess: arb) -> arb:
    """count·log(count/mean) − excess, where excess = count − mean."""
    share = excess / mean
    if abs(share) < 1 / _LARGE:
        return excess * share / 2 * arb(1, 1 / _LARGE)
    return count * share.log1p() - excess if count else mean


def _log_masses(size: int, chance: Fraction, start: int, step: int, points: int) -> list[arb]:
    """log P(Bin(size, chance) = start + i·step), for i below `points`."""
    ups, downs, offset = ball(size * chance), ball(size * (1 - chance)), ball(start - size * chance)
    whole, logs = _stirling(size), []
    for index in range(points):
        count, excess = start + index * step, offset + index * step
        lost = _deviance(count, ups, excess) + _deviance(size - count, downs, -excess)
        logs.append(whole - _stirling(count) - _stirling(size - count) - lost)
    return logs


@lru_cache(maxsize=256)
def chance_above(size: int, chance: Fraction, count: int) -> arb:
    """At least P(Bin(size, chance) > count). The terms fall faster than a geometric series."""
    if count >= size:
        return arb(0)
    room = count + 2 - (size + 1) * chance
    if room <= 0 or chance == 1:
        return arb(1)
    return _log_masses(size, chance, count + 1, 1, 1)[0].exp() * ball((count + 2) * (1 - chance)) / ball(room)


@dataclass(frozen=True)
class Runs:
    """`points` runs of `step` consecutive values of a binomial variable with `size` trials."""

    size: int
    start: int
    step: int
    points: int

    @property
    def evidence(self) -> dict[str, int | str]:
        """Three are text, since JSON readers refuse integers with thousands of digits."""
        large = {"coins": self.size, "start": self.start, "step": self.step}
        return {**{key: integer_text(value) for key, value in large.items()}, "points": self.points}

    def masses(self, chance: Fraction) -> list[arb]:
        """At most each cell's probability: the logarithms lie above their chord."""
        logs = _log_masses(self.size, chance, self.start, self.step, self.points + (self.step > 1))
        if self.step == 1:
            return [log.exp() for log in logs]
        middle = arb(self.step - 1) / (2 * self.step)
        return [self.step * (here + (there - here) * middle).exp() for here, there in pairwise(logs)]

    def rough_log_masses(self, chance: float) -> Floats:
        """The logarithms of `masses`, in floats."""
        ups = self.start + self.step * np.arange(self.points + (self.step > 1), dtype=float)
        downs, mean = self.size - ups, self.size * chance
        lost = xlog1py(ups, (ups - mean) / mean) + xlog1py(downs, (mean - ups) / (self.size - mean))
        whole = float(_stirling(self.size))
        logs: Floats = whole - _rough_stirling(ups) - _rough_stirling(downs) - lost
        if self.step > 1:
            logs = math.log(self.step) + logs[:-1] + np.diff(logs) * (self.step - 1) / (2 * self.step)
        return logs


def _rough_stirling(counts: Floats) -> Floats:
    direct = gammaln(counts + 1) - xlogy(counts, counts) + counts
    return np.where(counts < _LARGE_IN_FLOATS, direct, np.log(2 * math.pi * (counts + 1 / 6)) / 2)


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
        if excess(high) < 0 and (root := safe_root(excess, low, high, 1e-6)) is not None:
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
    """The logarithm of `error_at_least`, in floats."""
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
