"""The error of picking the largest of independent variables, to which most families reduce."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np
from flint import arb
from numpy.typing import NDArray
from scipy.special import betainc, gammainc, log_ndtr, ndtri_exp

from bordatheory.numerics.searches import safe_root
from bordatheory.sharp.lower.converse import Goal

Floats = NDArray[np.float64]

POINTS = 400
_POISSON_SIZE = 10**9
_LOG_TINY = -600.0
_NEGLIGIBLE = 9.0
_TERMS = 24

# In a crowd this many times h·(h + 1), the union bound is as good as the exact share, and has few digits.
_VAST = 10**30


@dataclass(frozen=True)
class OrderStatistic:
    """The `rank`-th smallest of `size` independent standard normal variables."""

    size: int
    rank: int

    @cached_property
    def _log_ways(self) -> float:
        return math.log(math.comb(self.size, self.rank))

    def log_below(self, points: Floats) -> Floats:
        """The logarithm of `below`, in floats."""
        return self.log_reached(log_ndtr(points))

    def log_reached(self, log_chance: Floats) -> Floats:
        """`reached`, in logarithms and floats."""
        if self.size > _POISSON_SIZE:
            chance = gammainc(self.rank, np.exp(np.minimum(log_chance + math.log(self.size), -_LOG_TINY)))
        else:
            chance = betainc(self.rank, self.size - self.rank + 1, np.exp(log_chance))
        union = self._log_ways + self.rank * log_chance
        logs: Floats = np.where(union < _LOG_TINY, union, np.log(np.maximum(chance, 1e-300)))
        return logs

    def below(self, point: arb) -> arb:
        """The chance that it lies below the point."""
        return self.reached(*((sign * point / arb(2).sqrt()).erfc() / 2 for sign in (-1, 1)))

    def reached(self, under: arb, over: arb) -> arb:
        """The chance of at least `rank` events, each of which has the chance `under`, and fails with `over`."""
        log_none = self.size * ((-under).log1p() if under < over else over.log())
        if self.rank == 1:
            return -log_none.expm1()
        odds = under / over
        # Where the chance is small its own terms fall fast, and its complement would cancel.
        small = 4 * odds * (self.size - self.rank) < self.rank + 1
        terms = [log_none.exp()]
        for count in range(1, self.rank + _TERMS if small else self.rank):
            terms.append(terms[-1] * odds * (self.size - count + 1) / count)
        return sum(terms[self.rank :], terms[-1].union(0)) if small else 1 - sum(terms, arb(0))


@dataclass(frozen=True)
class Selection:
    """The error is the chance that `top` plus a shift lies below the negative of `rest`.

    That negative is the `rest.rank`-th largest of the variables that are not top. The grids cover its values.
    """

    top: OrderStatistic
    rest: OrderStatistic

    def wide_grid(self, log_error: float) -> Floats:
        """Covers the values that matter at this error level."""
        typical = -float(ndtri_exp(math.log(self.rest.rank) - math.log(self.rest.size + 1)))
        width = 5 / math.sqrt(self.rest.rank)
        return np.linspace(typical - width, typical + width + 1.5 * math.sqrt(-log_error), POINTS // 2)

    def narrow_grid(self, log_error: float, shift: float) -> Floats:
        """Covers just the values that matter at this shift."""
        wide = self.wide_grid(log_error)
        terms = self._log_cells(wide) + self.top.log_below(wide[:-1] - shift)
        first, last = np.flatnonzero(terms > terms.max() - _NEGLIGIBLE)[[0, -1]]
        return np.linspace(wide[max(first - 1, 0)], wide[last + 1], POINTS)

    def shift_for(self, log_error: float, grid: Floats) -> float | None:
        """The shift at which `error_at_least` is about this error, or None if it is below that at 0."""
        cells = self._log_cells(grid)

        def excess(shift: float) -> float:
            terms = cells + self.top.log_below(grid[:-1] - shift)
            peak = terms.max()
            return float(peak + math.log(np.exp(terms - peak).sum()) - log_error)

        high = abs(grid[-1]) + math.sqrt(2 * (math.log(self.top.size) - log_error))
        return safe_root(excess, 0, high, 1e-10)

    def _log_cells(self, grid: Floats) -> Floats:
        tail = self.rest.log_below(-grid)
        cells: Floats = tail[:-1] + np.log(np.maximum(-np.expm1(np.minimum(np.diff(tail), 0)), 1e-300))
        return cells

    def error_at_least(self, shift: arb, start: arb, step: arb, points: int) -> arb:
        """Rounding the rest's order statistic down to a grid can only lower the error."""
        grid = [start + index * step for index in range(points)]
        tails = [self.rest.below(-point) for point in grid]
        cells = (high - low for high, low in pairwise([*tails, arb(0)]))
        return sum((cell * self.top.below(x - shift) for cell, x in zip(cells, grid, strict=True)), arb(0))


def selection_of(top: int, rest: int, leaders: int, goal: Goal) -> Selection:
    """The two order statistics that must not cross, in a family that is built for the top `leaders`."""
    k, rank = goal.setting.k, goal.tolerance + 1
    return Selection(
        OrderStatistic(top, 1 if leaders < k else rank), OrderStatistic(rest, 1 if leaders > k else rank)
    )


def hidden_share(top: int, rest: int, leaders: int, goal: Goal) -> Fraction:
    """At most the chance that h + 1 given items of the crowd hold none of the hidden ones."""
    if leaders == goal.setting.k:
        return Fraction(1)
    crowd, h = rest if leaders < goal.setting.k else top, goal.tolerance
    if crowd > _VAST * h * (h + 1):
        return 1 - Fraction(1, _VAST)
    return Fraction(math.comb(crowd - h - 1, h), math.comb(crowd, h))
