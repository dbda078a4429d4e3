"""The error of picking the candidates with the largest marks, to which three families reduce."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from flint import arb
from numpy.typing import NDArray
from scipy.special import betainc, gammainc, log_ndtr, ndtri_exp

from bordatheory.numerics.searches import safe_root

Floats = NDArray[np.float64]

_POINTS, _ROUGH_POINTS = 400, 100
_POISSON_SIZE = 10**9
_LOG_TINY = -600.0
# Stands for the logarithm of 0, whose differences are not defined.
_LOG_NOTHING = -1e15
_NEGLIGIBLE = 9.0
_TERMS = 12
# Keeps every chance clear of 1.
_SUREST = 1 - 2.0**-50
# Past this tolerance, Cantelli's inequality takes the place of sums with as many terms.
_MOST_EXACT = 100
# Where a middle candidate may lie, as a share of the way from a weak one to a strong one.
MIDDLES = np.linspace(0, 1, 11).clip(0.001, 0.999)


def _rough_log_law(size: int, most: int, log_chance: Floats) -> Floats:
    """log P(Bin(size, chance) = i) for i up to `most`, along a new first axis."""
    steps = [math.log(size - i) - math.log(i + 1) if i < size else _LOG_NOTHING for i in range(most)]
    log_miss = np.log1p(-np.exp(log_chance))
    log_rate = np.where(log_chance < _LOG_TINY, log_chance, np.log(-log_miss))
    log_none = -np.exp(np.minimum(log_rate + math.log(size), -_LOG_TINY / 20))
    ways, counts = (
        np.reshape(x, (-1, *[1] * log_chance.ndim)) for x in (np.cumsum([0, *steps]), range(most + 1))
    )
    logs: Floats = log_none + ways + counts * (log_chance - log_miss)
    return logs


def _law(size: int, most: int, chance: arb) -> list[arb]:
    """P(Bin(size, chance) = i), for i up to `most` and `size`."""
    odds, terms = chance / (1 - chance), [(size * (-chance).log1p()).exp()]
    for count in range(min(most, size)):
        terms.append(terms[-1] * odds * (size - count) / (count + 1))
    return terms


@dataclass(frozen=True)
class Crowd:
    """The top candidates, or the others: `outer` strong or weak ones, and `middles` more."""

    outer: int
    middles: int
    tolerance: int

    def reached(self, outer: arb, middle: arb) -> arb:
        """A point below the chance that more than the tolerance pass a cut, if each does with these chances."""
        h, (outer, middle) = self.tolerance, (x.max(0).min(_SUREST).lower().max(0) for x in (outer, middle))
        if not h:
            return (-(self.outer * (-outer).log1p()).expm1()).lower()
        if h > _MOST_EXACT:
            lead = self.outer * outer + self.middles * middle - h
            variance = self.outer * outer * (1 - outer) + self.middles * middle * (1 - middle)
            return (lead * lead / (lead * lead + variance)).lower() if lead > 0 else arb(0)
        # Where the chance is small its own terms fall fast, and its complement would cancel.
        is_small = 4 * outer * (self.outer - h - 1) < (h + 2) * (1 - outer)
        law = _law(self.outer, h + _TERMS if is_small else h, outer)
        alone = sum(law[h + 1 :], arb(0)) if is_small else 1 - sum(law, arb(0))
        tails = accumulate(reversed(_law(self.middles, h, middle)))
        return sum(
            (x * y for x, y in zip(law[h + 1 - self.middles : h + 1], tails, strict=False)), alone
        ).lower()

    def rough_log_reached(self, log_outer: Floats, log_middle: Floats) -> Floats:
        """The logarithm of `reached`, in floats."""
        h, size = self.tolerance, self.outer
        log_outer, log_middle = (np.minimum(x, math.log(_SUREST)) for x in (log_outer, log_middle))
        if h > _MOST_EXACT:
            outer = np.exp(np.minimum(log_outer + math.log(size) - math.log(h), 100))
            middle = self.middles / h * np.exp(log_middle)
            variance = -(outer * np.expm1(log_outer) + middle * np.expm1(log_middle)) * (1 / h)
            lead = outer + middle - 1
            return np.where(lead > 0, -np.log1p(variance / lead**2), _LOG_NOTHING)
        logs = self._rough_log_alone(log_outer)
        if self.middles:
            law = _rough_log_law(size, h, log_outer)[h + 1 - self.middles :]
            tails = np.logaddexp.accumulate(_rough_log_law(self.middles, self.middles, log_middle)[:0:-1])
            logs = np.logaddexp(logs, np.logaddexp.reduce(law + tails))
        return logs

    def _rough_log_alone(self, log_chance: Floats) -> Floats:
        size, rank = self.outer, self.tolerance + 1
        if size < rank:
            return np.full_like(log_chance, _LOG_NOTHING)
        if size > _POISSON_SIZE:
            chance = gammainc(rank, np.exp(np.minimum(log_chance + math.log(size), -_LOG_TINY)))
        else:
            chance = betainc(rank, size - rank + 1, np.exp(log_chance))
        union = self._log_ways + rank * log_chance
        return np.where(union < _LOG_TINY, union, np.log(np.maximum(chance, 1e-300)))

    @cached_property
    def _log_ways(self) -> float:
        return math.log(math.comb(self.outer, self.tolerance + 1))


class NormalFit(NamedTuple):
    """The shift of normal marks that leaves about this error, with the hardest middle."""

    log_error: float
    middle: float
    shift: float
    slope: float
    """What the shift gains as the error's normal score falls by 1."""

    def shift_for(self, log_error: float) -> float:
        """About the shift that leaves another error, or 0."""
        if not log_error < 0:
            return 0
        return max(self.shift + self.slope * float(ndtri_exp(self.log_error) - ndtri_exp(log_error)), 0)

    def spare_error(self, exposure: arb) -> arb:
        """The error to give up for marks that run out. It balances a smaller shift against more information."""
        price = 2 * (1 - self.shift_for(0.999 * self.log_error) / self.shift) / (-0.001 * self.log_error)
        share = (1 / (3 * max(price, 1e-9) * (exposure + 1).sqrt())).min(2).max(1e-6)
        error = arb(self.log_error).exp()
        return (share * error).min((1 - error) / 3)


@dataclass(frozen=True)
class Selection:
    """A pick errs if more than h top marks lie below a cut, and more than h others do not."""

    top: Crowd
    rest: Crowd

    def error_at_least(self, below: Iterable[tuple[arb, arb]], above: Sequence[tuple[arb, arb]]) -> arb:
        """By rising cut, the chances of a strong and a middle mark below it, and of a weak and a middle one above."""
        tops = accumulate((self.top.reached(*chances) for chances in below), arb.max, initial=arb(0))
        steps = (more - less for less, more in pairwise(tops))
        return sum((step * self.rest.reached(*x) for step, x in zip(steps, above, strict=True)), arb(0))

    def rough_log_terms(self, below: tuple[Floats, Floats], above: tuple[Floats, Floats]) -> Floats:
        """Terms that add up to `error_at_least`, all in logarithms. The cuts are the last axis."""
        tops, rests = self.top.rough_log_reached(*below), self.rest.rough_log_reached(*above)
        shares = -np.expm1(np.minimum(np.diff(rests, append=-np.inf), 0))
        terms: Floats = tops + rests + np.log(np.maximum(shares, 1e-300))
        return terms

    def normal_error_at_least(self, shift: arb, middle: arb, cuts: Sequence[arb]) -> arb:
        """For normal marks with the variance 1 and the means 0, `middle` × `shift` and `shift`."""
        root, mean = arb(2).sqrt(), middle * shift

        def under(point: arb) -> arb:
            return (-point / root).erfc() / 2

        if not self.top.middles:
            return self.error_at_least(
                [(under(x - shift), arb(0)) for x in cuts], [(under(-x), arb(0)) for x in cuts]
            )
        return self.error_at_least(
            [(under(x - shift), under(x - mean)) for x in cuts], [(under(-x), under(mean - x)) for x in cuts]
        )

    def _normal_terms(self, shift: float, middle: float | Floats, cuts: Floats, lag: float = 0) -> Floats:
        """A top mark counts as `lag` lower than it is."""
        mean = middle * shift
        cuts, mean = np.broadcast_arrays(cuts, mean)
        if not self.top.middles:
            return self.rough_log_terms((log_ndtr(cuts + lag - shift), mean), (log_ndtr(-cuts), mean))
        below = log_ndtr(cuts + lag - shift), log_ndtr(cuts + lag - mean)
        return self.rough_log_terms(below, (log_ndtr(-cuts), log_ndtr(mean - cuts)))

    def _wide_cuts(self, log_error: float) -> Floats:
        rank, size = self.rest.tolerance + 1, self.rest.outer + self.rest.middles
        low, high = (-float(ndtri_exp(math.log(i) - math.log(size + 1))) for i in (rank, 1))
        return np.linspace(low - 4, high + 4 + 1.5 * math.sqrt(-log_error), _ROUGH_POINTS)

    def cuts_for(self, log_error: float, shift: float, middle: float) -> Floats:
        """Even cuts that cover just the values that matter at this shift."""
        wide = self._wide_cuts(log_error)
        terms = self._normal_terms(shift, middle, wide, wide[1] - wide[0])
        first, last = np.flatnonzero(terms >= terms.max() - _NEGLIGIBLE)[[0, -1]]
        return np.linspace(wide[max(first - 1, 0)], wide[min(last + 2, len(wide) - 1)], _POINTS)

    def shift_for(
        self, log_error: float, middle: float, cuts: Floats, lag: float = 0, tolerance: float = 1e-9
    ) -> float | None:
        """The shift at which normal marks leave this error, or None if they leave less at 0."""

        @cache
        def excess(shift: float) -> float:
            # The root of the logarithm is nearly linear in the shift.
            log = min(float(np.logaddexp.reduce(self._normal_terms(shift, middle, cuts, lag))), 0)
            return max(math.sqrt(-log_error) - math.sqrt(-log), -10 * math.sqrt(1 - log_error))

        most = abs(cuts[-1]) + lag + math.sqrt(2 * (math.log(self.top.outer) - log_error))
        return safe_root(excess, 0, most, tolerance, 2 * tolerance)

    @lru_cache(maxsize=1024)  # noqa: B019
    def fit(self, log_error: float) -> NormalFit | None:
        """None if even equal marks leave less than this error."""
        cuts = self._wide_cuts(log_error)
        lag, middle = (cuts[1] - cuts[0]) / 2, 0.5
        shift = self.shift_for(log_error, middle, cuts, lag, 1e-4)
        if shift and self.top.middles:
            errors = np.logaddexp.reduce(self._normal_terms(shift, MIDDLES[:, None], cuts, lag), axis=1)
            if errors.max() > errors[len(errors) // 2]:
                middle = float(MIDDLES[errors.argmax()])
                shift = self.shift_for(log_error, middle, cuts, lag, 1e-4)
        if not (shift and shift > 0):
            return None
        more = float(np.logaddexp.reduce(self._normal_terms(0.9 * shift, middle, cuts, lag)))
        rise = float(ndtri_exp(min(more, -1e-9)) - ndtri_exp(log_error))
        return NormalFit(log_error, middle, shift, 0.1 * shift / max(rise, 1e-9))
