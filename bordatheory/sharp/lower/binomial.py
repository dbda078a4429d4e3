"""Bounds on binomial probabilities of any size, from the log-concavity of the law."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

import numpy as np
from flint import arb
from scipy.special import gammaln, xlog1py, xlogy

from bordatheory.numerics.balls import ball, integer_text
from bordatheory.sharp.lower.normal import Floats

# Past this, and below its inverse, a series takes the place of a formula that cancels.
_LARGE = 2**40
_LARGE_IN_FLOATS = 1e6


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
