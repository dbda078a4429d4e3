"""The search among the two Chernoff bounds that `only_coq` allows."""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import arb

from bordatheory.numerics.balls import ball
from bordatheory.numerics.searches import safe_root
from bordatheory.sharp.upper.arithmetic import BALLS, FLOATS, LogBound, Scale
from bordatheory.sharp.upper.budgeted import BUDGETED_CHERNOFF
from bordatheory.sharp.upper.error_bound import ErrorBound, Parameters
from bordatheory.sharp.upper.pairs import CHERNOFF_PAIRS
from bordatheory.sharp.upper.problem import Problem

# The first works at any lead.
COQ_METHODS = (BUDGETED_CHERNOFF, CHERNOFF_PAIRS)

# Each proof leaves this much room in the log of the error, so that a checker needs few digits.
ROOM = 1e-7
# At this lead Bernstein's bound is below any error that can be asked for.
DECISIVE_LEAD = 1e4
_LEAST_LEAD = 1e-30
_MAX_STEP = 1e30
_ROOT_TOLERANCE = 1e-10


class _Attempt(NamedTuple):
    log_bound: float
    method: ErrorBound
    problem: Problem
    parameters: Parameters


def _attempt(method: ErrorBound, problem: Problem, scale: Scale) -> _Attempt | None:
    """Floats may overflow in an extreme setting. The method then sits out, which costs no soundness."""
    with np.errstate(all="ignore"):
        parameters = method.search(problem, scale)
        if parameters is None or not all(0 <= value < math.inf for value in parameters.values()):
            return None
        log_bound = float(method.log_bound(problem, scale, parameters, FLOATS))
    return _Attempt(log_bound, method, problem, parameters) if math.isfinite(log_bound) else None


def _scale(problem: Problem, gap: arb, exposure: arb) -> Scale:
    root = exposure.sqrt()
    return Scale(gap * root / ball(problem.unit), 1 / root)


def _attempts(
    problem: Problem, gap: arb, exposure: arb, methods: tuple[ErrorBound, ...] = ()
) -> list[_Attempt]:
    """Best first."""
    found, methods = [], methods or COQ_METHODS
    for same in problem.equivalents:
        lead, step = map(float, _scale(same, gap, exposure))
        if lead >= _LEAST_LEAD and step <= _MAX_STEP and step:
            scale = Scale(np.float64(min(lead, DECISIVE_LEAD)), np.float64(step))
            usable = methods if lead <= DECISIVE_LEAD else methods[:1]
            found += [_attempt(method, same, scale) for method in usable]
    return sorted(filter(None, found), key=lambda attempt: attempt.log_bound)


def prove(problem: Problem, gap: arb, methods: tuple[ErrorBound, ...] = ()) -> LogBound | None:
    """The best bound on the error at this gap."""
    exposure = ball(problem.design.exposure)
    for _, method, analysed, parameters in _attempts(problem, gap, exposure, methods):
        texts = {name: repr(float(value)) for name, value in parameters.items()}
        exact = {name: ball(Fraction(text)) for name, text in texts.items()}
        with np.errstate(all="ignore"):
            log_bound = method.log_bound(analysed, _scale(analysed, gap, exposure), exact, BALLS) + ROOM
        if log_bound.is_finite():
            return LogBound(log_bound, method.name, {"analysed": str(analysed.centre), **texts})
    return None


class _Converged(Exception):
    """The root finder has a passing point that is close enough."""


def least_lead(
    problem: Problem, error: Fraction, study: Callable[[float], tuple[arb, arb]], most: float
) -> float | None:
    """About the least gap·√exposure/unit, up to `most`, that meets `error`. `study` gives the two from it."""

    target = float(ball(error).log()) - 2 * ROOM
    seen: dict[float, float] = {}

    def excess(log_lead: float) -> float:
        if log_lead not in seen:
            attempts = _attempts(problem, *study(math.exp(log_lead)))
            seen[log_lead] = (attempts[0].log_bound if attempts else 0) - target
        if -ROOM <= seen[log_lead] <= 0:
            raise _Converged
        return seen[log_lead]

    if most < _LEAST_LEAD:
        return None
    floor, ceiling = math.log(_LEAST_LEAD), math.log(most)
    pairs = sum(map(math.log, problem.sides))
    low = high = min(math.log(4 * (pairs - target)) / 2, ceiling)
    stride = 0.25
    with suppress(_Converged):
        while excess(high) > 0 and high < ceiling:
            low, high, stride = high, min(high + stride, ceiling), 2 * stride
        while excess(low) <= 0 and low > floor:
            low, high, stride = max(low - stride, floor), low, 2 * stride
        safe_root(excess, low, high, _ROOT_TOLERANCE)
    return min((math.exp(point) for point, value in seen.items() if value <= 0), default=None)
