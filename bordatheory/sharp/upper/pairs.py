"""The union over pairs of items, each pair at its worst, by Chernoff's bound."""

import math
from collections.abc import Callable, Mapping
from functools import reduce
from itertools import product
from operator import itemgetter

import numpy as np

from bordatheory.numerics.searches import least_point
from bordatheory.sharp.upper.arithmetic import FLOATS, NumberKind, Real, Scale
from bordatheory.sharp.upper.error_bound import ErrorBound, Parameters
from bordatheory.sharp.upper.problem import Problem

# With a larger exposure, floats cannot tune the exact exponent, and Bernstein's is as good.
_LEAST_STEP = 1e-5
_LEAST_RATE = 1e-6
_MAX_TILT = 10.0


def _exponent(problem: Problem, gap: Real, parameters: Parameters, using: NumberKind) -> Real:
    """The log of Chernoff's bound, per unit of exposure."""
    tilt, price, for_high, for_low = (parameters[name] for name in ("lambda", "nu", "mu_high", "mu_low"))
    low, high = map(using.number, problem.boundary)
    total = for_high * high - for_low * low - price * gap
    for kind in problem.terms:
        touch, corners = (
            parameters[f"theta_{kind.name}"],
            (map(using.number, corner) for corner in kind.corners),
        )
        worst = reduce(
            using.larger,
            (
                np.expm1(tilt * (b - a)) / touch - (price + for_high) * b + (price + for_low) * a
                for a, b in corners
            ),
        )
        if problem.rate and touch != 1:
            worst = worst + (np.log1p(touch - 1) - (touch - 1) / touch) / using.number(problem.rate)
        total = total + using.number(kind.weight) * worst
    if problem.rate:
        return total
    shown = using.number(problem.design.resized(1).exposure)
    return np.log1p(shown * total) / shown


def _chernoff_bound(problem: Problem, scale: Scale, parameters: Parameters, using: NumberKind) -> Real:
    exponent = _exponent(problem, scale.lead * scale.step, parameters, using)
    return using.smaller(exponent, using.number(0)) / scale.step**2 + np.log(using.array(problem.sides)).sum()


def _parameters(tilt: float, leader: Real, trailer: Real, touches: Mapping[str, float]) -> dict[str, Real]:
    """From the prices on the leader's mean and on the trailer's."""
    price = np.minimum(leader, trailer)
    multipliers = {"lambda": tilt, "nu": price, "mu_high": trailer - price, "mu_low": leader - price}
    return multipliers | {f"theta_{name}": touches.get(name, 1.0) for name in ("both", "trailer", "leader")}


def _by_level(problem: Problem, gap: float, tilt: float) -> Parameters:
    """With every θ at 1, Λ is piecewise linear in the two prices. So the best lie where two of its folds cross."""
    last, first = float(problem.scores[-1]), float(problem.scores[0])
    up, down = (math.expm1(way * tilt * (first - last)) / (first - last) for way in (1, -1))
    leaders, trailers = ([0, up, -down, up * math.exp(tilt * shift)] for shift in (-first, last))
    pairs = [*product(leaders, trailers), *((x, x) for x in (*leaders, *trailers, (up - down) / 2))]
    pairs += [*((x, up - down - x) for x in leaders), *((up - down - x, x) for x in trailers)]
    leader, trailer = np.maximum(np.array(pairs).T, 0)
    best = np.nan_to_num(
        _exponent(problem, gap, _parameters(tilt, leader, trailer, {}), FLOATS), nan=np.inf
    ).argmin()
    return _parameters(tilt, leader[best], trailer[best], {})


def _by_rate(problem: Problem, gap: float, tilt: float) -> Parameters:
    """With one price. The worst means must add up to −gap, and their sum is piecewise linear in 1/price."""
    rate = float(problem.rate)
    weight, low, high = np.array(
        [(kind.weight, kind.low, kind.high) for kind in problem.terms], dtype=float
    ).T
    start, end = np.expm1(tilt * low), np.expm1(tilt * high)
    slope = np.exp(tilt * low) * np.expm1(tilt * (high - low)) / (high - low)

    def heights(inverse_price: Real) -> Real:
        return np.clip((slope * inverse_price - 1) / rate, start, end)

    knots = np.sort(np.concatenate([(1 + rate * height) / slope for height in (start, end)]))
    inverse = float(np.interp(-gap, (low + (heights(knots[:, None]) - start) / slope) @ weight, knots))
    touches = dict(zip((kind.name for kind in problem.terms), 1 + rate * heights(inverse), strict=True))
    return _parameters(tilt, 1 / inverse, 1 / inverse, touches)


def _chernoff_search(problem: Problem, scale: Scale) -> Parameters | None:
    gap, highest = scale.lead * scale.step, math.log(_MAX_TILT)
    if scale.step < _LEAST_STEP or not gap:
        return None

    def tuned(choose: Callable[[Problem, float, float], Parameters]) -> tuple[float, Parameters]:
        def exponent(log_tilt: float) -> float:
            return float(_exponent(problem, gap, choose(problem, gap, math.exp(log_tilt)), FLOATS))

        log_tilt = least_point(exponent, min(math.log(gap / 16), highest - 1), highest)
        return np.nan_to_num(exponent(log_tilt), nan=np.inf), choose(problem, gap, math.exp(log_tilt))

    choices = (_by_level, _by_rate) if problem.rate > _LEAST_RATE else (_by_level,)
    return min(map(tuned, choices), key=itemgetter(0))[1]


CHERNOFF_PAIRS = ErrorBound("chernoff-pairs", _chernoff_bound, _chernoff_search)
