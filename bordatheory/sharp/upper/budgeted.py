"""Bounds that spend the variance budget: Theorems 6 to 8 of docs/upper-bounds.md."""

import math
from fractions import Fraction

import numpy as np

from bordatheory.numerics.searches import least_point
from bordatheory.sharp.upper.arithmetic import FLOATS, NumberKind, Real
from bordatheory.sharp.upper.error_bound import ErrorBound, Parameters, Scale, bernstein_score, log_tail
from bordatheory.sharp.upper.places import LEVELS
from bordatheory.sharp.upper.problem import Problem

_LEAST_SHARE = 1e-3
_LEAST_SLOPE = 1e-3
# Keeps exp(−slope) a normal float.
_MAX_SLOPE = 600.0
_MAX_TILT = 1.4


def _grid(using: NumberKind) -> Real:
    """0, 1/LEVELS, …, 1."""
    return np.arange(LEVELS + 1).astype(type(using.number(0))) / using.number(LEVELS)


def _convex_majorant(values: Real, using: NumberKind) -> Real:
    """A convex, non-decreasing sequence that starts at values[0] and is nowhere below `values`."""
    rises = using.larger.accumulate(using.larger(np.diff(values), using.number(0)))
    return np.cumsum(np.concatenate([values[:1], rises]))


def _item_tails(distance: Real, scale: Scale, using: NumberKind) -> Real:
    """At each level, the log of a bound on the tail of an item whose variance is below the next level."""
    variance = _grid(using)[1:]
    z = bernstein_score(distance, variance, scale.step)
    tails = log_tail(z, distance, scale.step, variance * scale.step, using)
    return np.concatenate([tails, tails[-1:]])


def _split_bound(problem: Problem, scale: Scale, parameters: Parameters, using: NumberKind) -> Real:
    share = parameters["share"]
    near, far = (_item_tails(part * scale.lead, scale, using) for part in (share, 1 - share))
    peak = near[-1]
    everyone = _convex_majorant(np.exp(far - peak), using)
    extra = _convex_majorant(np.exp(near - peak) - everyone, using)
    few, both = map(using.array, problem.levels)
    return peak + np.log((both * everyone).sum() + (few * extra).sum())


def _split_search(problem: Problem, scale: Scale) -> Parameters:
    share = least_point(
        lambda share: _split_bound(problem, scale, {"share": share}, FLOATS), _LEAST_SHARE, 0.5
    )
    return {"share": share}


def _pair_tails(problem: Problem, scale: Scale, using: NumberKind) -> Real:
    """The log of a bound on a pair's tail, for each upper limit on the sum of its two variances."""
    total, reach = 2 * _grid(using)[1:], max(Fraction(1), problem.scores[0] - problem.scores[-1])
    size, variance = using.number(reach), total + using.smaller(total, using.number(problem.crossing))
    large = using.smaller(variance, using.number(reach**2 * problem.shared)) if problem.rate else variance
    third = variance + (size - 1) * large
    z = bernstein_score(scale.lead, variance, size * scale.step)
    return log_tail(z, scale.lead, size * scale.step, third * scale.step, using)


def _log_pairs(levels: list[Real], slope: Real, using: NumberKind) -> Real:
    """The pairs, each weighed by exp(slope·(v − 1)) for the variances v of its two items."""
    weights = np.exp((_grid(using) - 1) * slope)
    few, both = ((counts * weights).sum() for counts in levels)
    smaller = using.smaller(few, both / 2)
    return np.log(smaller) + np.log(both - smaller)


def _product_bound(tails: Real, levels: list[Real], slope: Real, using: NumberKind) -> Real:
    return using.larger.reduce(tails - 2 * (_grid(using)[:-1] - 1) * slope) + _log_pairs(levels, slope, using)


def _pairs_bound(problem: Problem, scale: Scale, parameters: Parameters, using: NumberKind) -> Real:
    levels = [using.array(counts) for counts in problem.levels]
    return _product_bound(_pair_tails(problem, scale, using), levels, parameters["slope"], using)


def _pairs_search(problem: Problem, scale: Scale) -> Parameters:
    tails, levels = _pair_tails(problem, scale, FLOATS), [FLOATS.array(counts) for counts in problem.levels]
    log_slope = least_point(
        lambda point: _product_bound(tails, levels, math.exp(point), FLOATS),
        math.log(_LEAST_SLOPE),
        math.log(_MAX_SLOPE),
    )
    return {"slope": math.exp(log_slope)}


def _chernoff_bound(problem: Problem, scale: Scale, parameters: Parameters, using: NumberKind) -> Real:
    tilt, cross = parameters["lambda"], parameters["cross"]
    # E·ψ, from above, in a form that does not cancel.
    curvature = (tilt / scale.step) ** 2 / (2 - 4 * tilt / 3)
    slope, levels = curvature * (1 + cross), [using.array(counts) for counts in problem.levels]
    shared = 2 * using.number(problem.shared) * (1 - cross) * curvature
    return 2 * slope + shared - tilt / scale.step * scale.lead + _log_pairs(levels, slope, using)


def _chernoff_search(problem: Problem, scale: Scale) -> Parameters:
    def tuned(cross: float) -> Parameters:
        def bound(point: float) -> Real:
            return _chernoff_bound(problem, scale, {"lambda": math.exp(point), "cross": cross}, FLOATS)

        highest = math.log(min(_MAX_TILT, 10 * scale.lead * scale.step))
        return {"lambda": math.exp(least_point(bound, highest - 8, highest)), "cross": cross}

    return min(map(tuned, (0, 1)), key=lambda found: _chernoff_bound(problem, scale, found, FLOATS))


BUDGETED_CHERNOFF = ErrorBound("budgeted-chernoff", _chernoff_bound, _chernoff_search)
BUDGETED_SPLIT = ErrorBound("budgeted-split", _split_bound, _split_search)
BUDGETED_PAIRS = ErrorBound("budgeted-pairs", _pairs_bound, _pairs_search)
