"""Chernoff's bound with a budget for the items' variances."""

import math

import numpy as np

from bordatheory.numerics.searches import least_point
from bordatheory.sharp.upper.arithmetic import FLOATS, NumberKind, Real, Scale
from bordatheory.sharp.upper.error_bound import ErrorBound, Parameters
from bordatheory.sharp.upper.places import LEVELS
from bordatheory.sharp.upper.problem import Problem

_MAX_TILT = 1.4


def _grid(using: NumberKind) -> Real:
    """0, 1/LEVELS, …, 1."""
    return np.arange(LEVELS + 1).astype(type(using.number(0))) / using.number(LEVELS)


def _log_pairs(levels: list[Real], slope: Real, using: NumberKind) -> Real:
    """The pairs, each weighed by exp(slope·(v − 1)) for the variances v of its two items."""
    weights = np.exp((_grid(using) - 1) * slope)
    few, both = ((counts * weights).sum() for counts in levels)
    smaller = using.smaller(few, both / 2)
    return np.log(smaller) + np.log(both - smaller)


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
