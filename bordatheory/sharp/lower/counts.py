"""The error of picking the largest of independent binomial or Poisson counts, in floats and in balls."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from flint import arb
from scipy.special import gammaln, xlog1py, xlogy

from bordatheory.model.design import Design, Rounds
from bordatheory.numerics.balls import ball, integer_above, integer_text
from bordatheory.numerics.searches import safe_root
from bordatheory.sharp.lower.converse import short_decimal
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


def _log_masses(size: int, chance: Fraction, counts: range, is_poisson: bool = False) -> list[arb]:
    """log P(Bin(size, chance) = count) for these counts, or the same for a Poisson law with that mean."""
    ups, downs, offset = ball(size * chance), ball(size * (1 - chance)), ball(counts.start - size * chance)
    whole, logs = _stirling(size), []
    for count in counts:
        excess = offset + (count - counts.start)
        log = -_stirling(count) - _deviance(count, ups, excess)
        if not is_poisson:
            log += whole - _stirling(size - count) - _deviance(size - count, downs, -excess)
        logs.append(log)
    return logs


@lru_cache(maxsize=256)
def chance_above(size: int, chance: Fraction, count: int) -> arb:
    """At least P(Bin(size, chance) > count). The terms fall faster than a geometric series."""
    if count >= size:
        return arb(0)
    room = count + 2 - (size + 1) * chance
    if room <= 0 or chance == 1:
        return arb(1)
    (first,) = _log_masses(size, chance, range(count + 1, count + 2))
    return first.exp() * ball((count + 2) * (1 - chance)) / ball(room)


@dataclass(frozen=True)
class Runs:
    """`points` runs of `step` consecutive values of a binomial variable with `size` trials, or a Poisson one."""

    size: int
    start: int
    step: int
    points: int
    is_poisson: bool = False

    @property
    def evidence(self) -> dict[str, int | str]:
        """Three are text, since JSON readers refuse integers with thousands of digits."""
        large = {"time" if self.is_poisson else "coins": self.size, "start": self.start, "step": self.step}
        return {**{key: integer_text(value) for key, value in large.items()}, "points": self.points}

    def masses(self, chance: Fraction) -> list[arb]:
        """At most each cell's probability: the logarithms lie above their chord."""
        if not self.size:
            return [arb(1)]
        end = self.start + self.step * (self.points + (self.step > 1))
        logs = _log_masses(self.size, chance, range(self.start, end, self.step), self.is_poisson)
        if self.step == 1:
            return [log.exp() for log in logs]
        middle = arb(self.step - 1) / (2 * self.step)
        return [self.step * (here + (there - here) * middle).exp() for here, there in pairwise(logs)]

    def rough_log_masses(self, chance: float) -> Floats:
        """The logarithms of `masses`, in floats."""
        if not self.size:
            return np.zeros(1)
        ups = self.start + self.step * np.arange(self.points + (self.step > 1), dtype=float)
        downs, mean = self.size - ups, self.size * chance
        logs: Floats = -_rough_stirling(ups) - xlog1py(ups, (ups - mean) / mean)
        if self.is_poisson:
            logs += ups - mean
        else:
            logs += float(_stirling(self.size)) - _rough_stirling(downs)
            logs -= xlog1py(downs, (mean - ups) / (self.size - mean))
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


@dataclass(frozen=True)
class Counts:
    """Marks that count the ups among `size` coins, or the rings of a clock in that time.

    `rough` holds a weak and a strong candidate's chance, in a study of at most MOST_COINS that is as hard.
    """

    selection: Selection
    size: int
    rough: tuple[float, float]
    normal_middle: float
    is_poisson: bool = False

    @cached_property
    def middle(self) -> str:
        """The middle chance as a share of the spread. The angles of the chances lie as normal means do."""
        (low, high), share = self.rough, self.normal_middle
        start, end = (math.asin(math.sqrt(chance)) for chance in self.rough)
        turn = share * (end - start)
        return short_decimal(
            math.sin(2 * start + turn) * math.sin(turn) / (high - low) if high > low else share
        )

    @cached_property
    def _cells(self) -> Runs:
        """Cover all the laws."""
        size, (low, high) = min(self.size, MOST_COINS), self.rough
        start = max(0, math.floor(size * low - _DEVIATIONS * math.sqrt(size * low * (1 - low))) - 3)
        end = min(size, math.ceil(size * high + _DEVIATIONS * math.sqrt(size * high * (1 - high))) + 3)
        step = 1 + (end - start) // _POINTS
        return Runs(size, start, step, (end - start + (step == 1)) // step, self.is_poisson)

    @property
    def _parts(self) -> int:
        """Into how many equal parts a random tie-break cuts each cell."""
        return _POINTS // self._cells.points if self._cells.step == 1 else 1

    def rough_log_error(self) -> float:
        """The logarithm of the error, in floats."""
        (low, high), parts = self.rough, self._parts
        if self._cells.points * parts < 2:
            return -math.inf
        weak, middle, strong = (
            np.repeat(self._cells.rough_log_masses(chance), parts) - math.log(parts)
            for chance in (low, low + float(self.middle) * (high - low), high)
        )
        total = np.logaddexp.accumulate
        terms = self.selection.rough_log_terms(
            (total(strong[:-1]), total(middle[:-1])), (total(weak[:0:-1])[::-1], total(middle[:0:-1])[::-1])
        )
        return float(np.logaddexp.reduce(terms))

    def evidence(self, low: Fraction, high: Fraction, needed: arb) -> dict[str, Any] | None:
        """Their part of a certificate, if marks with these exact chances cross with more than the chance `needed`."""
        cells, parts = self._scaled_cells(low), self._parts

        def masses(chance: Fraction) -> list[arb]:
            return [part for mass in cells.masses(chance) for part in [mass / parts] * parts]

        weak, strong = masses(low), masses(high)
        middle = masses(low + Fraction(self.middle) * (high - low)) if self.selection.top.middles else weak
        below = zip(accumulate(strong[:-1]), accumulate(middle[:-1]), strict=True)
        above = [*zip(accumulate(weak[:0:-1]), accumulate(middle[:0:-1]), strict=True)][::-1]
        if not self.selection.error_at_least(below, above) > needed:
            return None
        return {"middle": self.middle, **cells.evidence, "parts": parts}

    def _scaled_cells(self, low: Fraction) -> Runs:
        """The cells of the search in floats, moved to where they belong in the whole study."""
        cells = self._cells
        if cells.size == self.size:
            return cells
        scale = ball(Fraction(self.size, cells.size)).sqrt()
        start = math.floor(self.size * low) - integer_above(
            (cells.size * self.rough[0] - cells.start) * scale
        )
        return replace(cells, size=self.size, start=start, step=integer_above(cells.step * scale))
