"""The union over pairs of items, each pair at its worst: Theorems 3 and 4 of docs/upper-bounds.md."""

import math
from fractions import Fraction

import numpy as np

from bordatheory.sharp.upper.arithmetic import FLOATS, Arithmetic, Real
from bordatheory.sharp.upper.error_bound import ErrorBound, Parameters, Scale, least_point
from bordatheory.sharp.upper.problem import Problem, RankingKind
from bordatheory.sharp.upper.tail import bernstein_score, log_tail

# With a larger exposure, floats cannot tune the exact exponent, and Bernstein's is as good.
_LEAST_STEP = 1e-5
_LEAST_RATE = 1e-6
_MAX_TILT = 10.0


def _variance(term: RankingKind, rate: Fraction) -> Fraction:
    """The largest variance of a term, per unit of exposure."""
    low, high = term.low, term.high
    if not rate:
        return term.size**2
    mean = min(max((low + high) / (2 * rate), low), high)
    return (low + high) * mean - low * high - rate * mean**2


def _union(problem: Problem, scale: Scale, z: Real, using: Arithmetic) -> Real:
    size = max(term.size for term in problem.terms)
    third = sum(term.weight * term.size**2 * (term.size if problem.rate else size) for term in problem.terms)
    tail = log_tail(z, scale.lead, using.number(size) * scale.step, using.number(third) * scale.step, using)
    return tail + np.log(using.array(problem.sides)).sum()


def _bernstein_bound(problem: Problem, scale: Scale, _: Parameters, using: Arithmetic) -> Real:
    variance = sum(term.weight * _variance(term, problem.rate) for term in problem.terms)
    width = 2 * max(term.size for term in problem.terms)
    z = bernstein_score(scale.lead, using.number(variance), using.number(width) * scale.step)
    return _union(problem, scale, z, using)


class _Chords:
    """For each kind of term, the chord of exp(tilt·y) − 1 over its range."""

    def __init__(self, columns: Real, tilt: Real, using: Arithmetic) -> None:
        self.weight, self.low, width = columns
        self.start, self.end = np.expm1(tilt * self.low), np.expm1(tilt * (self.low + width))
        self.slope = np.exp(tilt * self.low) * np.expm1(tilt * width) / width
        self._using = using

    def mean(self, height: Real) -> Real:
        return self.low + (height - self.start) / self.slope

    def worst_height(self, price: Real, rate: Real) -> Real:
        return self._using.clip((self.slope / price - 1) / rate, self.start, self.end)

    def exponent(self, problem: Problem, gap: Real, price: Real) -> Real:
        """The log of Chernoff's bound, per unit of exposure."""
        if problem.rate:
            rate = self._using.number(problem.rate)
            height = self.worst_height(price, rate)
            worst = np.log1p(rate * height) / rate - price * self.mean(height)
            return (self.weight * worst).sum() - price * gap
        worst = self._using.larger(*(height - price * self.mean(height) for height in (self.start, self.end)))
        shown = self._using.number(problem.design.resized(1).exposure)
        return np.log1p(shown * ((self.weight * worst).sum() - price * gap)) / shown

    def best_price(self, gap: float, rate: float) -> float:
        """The worst means must add up to −gap, and their sum is piecewise linear in 1/price."""
        knots = np.sort(
            np.concatenate([(1 + rate * height) / self.slope for height in (self.start, self.end)])
        )
        totals = self.mean(self.worst_height(1 / knots[:, None], rate)) @ self.weight
        return 1 / float(np.interp(-gap, totals, knots))


def _columns(terms: list[RankingKind], using: Arithmetic) -> list[Real]:
    return [
        using.array(column) for column in zip(*((w, low, high - low) for w, low, high in terms), strict=True)
    ]


def _chernoff_bound(problem: Problem, scale: Scale, parameters: Parameters, using: Arithmetic) -> Real:
    chords = _Chords(_columns(problem.terms, using), parameters["lambda"], using)
    exponent = chords.exponent(problem, scale.lead * scale.step, parameters["nu"])
    z = np.sqrt(using.larger(-2 * exponent, using.number(0))) / scale.step
    return _union(problem, scale, z, using)


def _chernoff_search(problem: Problem, scale: Scale) -> Parameters | None:
    gap, columns = scale.lead * scale.step, _columns(problem.terms, FLOATS)
    if scale.step < _LEAST_STEP or not gap:
        return None
    rate = max(float(problem.rate), _LEAST_RATE)

    def tuned(log_tilt: float) -> tuple[float, float]:
        chords = _Chords(columns, math.exp(log_tilt), FLOATS)
        price = chords.best_price(gap, rate)
        return chords.exponent(problem, gap, price), price

    highest = math.log(_MAX_TILT)
    log_tilt = least_point(lambda point: tuned(point)[0], min(math.log(gap / 16), highest - 1), highest)
    return {"lambda": math.exp(log_tilt), "nu": tuned(log_tilt)[1]}


BERNSTEIN_PAIRS = ErrorBound("bernstein-pairs", _bernstein_bound, lambda *_: {})
CHERNOFF_PAIRS = ErrorBound("chernoff-pairs", _chernoff_bound, _chernoff_search)
