"""Finds the best form of the bound in floats, and proves it in ball arithmetic."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

import numpy as np
from flint import arb

from bordatheory.numerics.balls import ball
from bordatheory.numerics.searches import safe_root
from bordatheory.sharp.upper.arithmetic import BALLS, FLOATS, LogBound, Scale
from bordatheory.sharp.upper.bound import Form, ItemTails, PairTails, Role
from bordatheory.sharp.upper.problem import Problem
from bordatheory.sharp.upper.tables import Tables
from bordatheory.sharp.upper.tuning import Tuned, Tuner
from bordatheory.sharp.upper.variances import ItemVariances

# The first works at any lead that is not tiny.
FORMS = (
    *(
        form(is_joint, is_sharp)
        for is_sharp in (True, False)
        for form in (PairTails, ItemTails)
        for is_joint in (True, False)
    ),
    *(ItemVariances(True, is_sharp) for is_sharp in (True, False)),
)

# Each proof leaves this much room in the log of the error, so that a checker needs few digits.
ROOM = 1e-7
# At this lead the bound is below any error that can be asked for.
DECISIVE_LEAD = 1e4
# A lead is accepted when the log of its bound is between one and three times this below the target.
_MARGIN = 2e-5
_LEAST_LEAD = 1e-30
_MAX_STEP = 1e30
_ROOT_TOLERANCE = 1e-7
_DIGITS = 10
# Where the mean lead is this many times a ranking's span, the lemma's factor beats Chernoff's.
_MANY_SPANS = 30
_FAR_ABOVE = 1e3

# One typical study chooses the centre, so that it depends on neither the gap nor the error.
_TYPICAL_GAP = Fraction(1, 20)
"""As a share of the largest."""
_TYPICAL_ERROR = 0.01

Prover = Callable[[Problem, arb], LogBound | None]
"""Bounds the error of a problem at a gap."""


def forms_allowed(only_coq: bool) -> list[Form]:
    """All the forms, or those that Coq has proved."""
    return [form for form in FORMS if form.is_in_coq or not only_coq]


def _scale(problem: Problem, gap: arb, exposure: arb) -> Scale:
    root = exposure.sqrt()
    return Scale(gap * root / ball(problem.unit), 1 / root)


def _tune(tuner: Tuner, gap: arb, exposure: arb) -> Tuned | None:
    """None where the form has nothing to offer."""
    lead, step = map(np.float64, map(float, _scale(tuner.tables.problem, gap, exposure)))
    if lead < _LEAST_LEAD or step > _MAX_STEP:
        return None
    if not tuner.form.is_sharp and lead > _MANY_SPANS * tuner.tables.span * step:
        return None
    if lead > DECISIVE_LEAD and isinstance(tuner.form, ItemTails):
        return None
    found = tuner.tune(Scale(min(lead, np.float64(DECISIVE_LEAD)), step))
    return found if found.log_bound < math.inf else None


def _certify(tuned: Tuned, problem: Problem, gap: arb) -> LogBound | None:
    """Writes the parameters as decimals, and evaluates the bound at just those."""
    analysed, form = problem.analysed, tuned.form
    scale = _scale(analysed, gap, ball(problem.design.exposure))
    texts, given = {}, {}
    for key, role in form.roles.items():
        unit = scale.step**role.power
        texts[key] = (tuned.parameters[key] * unit).mid().str(_DIGITS, radius=False)
        if role is Role.PRICE:
            texts[key] = max(texts[key], "-" + texts[key.replace("nu", "lambda")], key=Fraction)
        given[key] = np.array([[ball(Fraction(texts[key])) / unit]])
    with np.errstate(all="ignore"):
        log_bound = form.log_bound(Tables(analysed, BALLS), scale, given).item() + ROOM
    if not log_bound.is_finite():
        return None
    return LogBound(log_bound, form.method, {"analysed": str(analysed.centre), **texts})


def _tuners(problem: Problem, forms: Sequence[Form]) -> list[Tuner]:
    tables = Tables(problem.analysed, FLOATS)
    return [Tuner(form, tables) for form in forms]


def prove(problem: Problem, gap: arb, forms: Sequence[Form]) -> LogBound | None:
    """The best bound on the error at this gap."""
    found = (_tune(tuner, gap, ball(problem.design.exposure)) for tuner in _tuners(problem, forms))
    ranked = sorted(filter(None, found), key=lambda tuned: tuned.log_bound)
    return next(filter(None, (_certify(tuned, problem, gap) for tuned in ranked)), None)


class _Converged(Exception):
    """The root finder has a passing point that is close enough."""


def _crossing(excess: Callable[[float], float], start: float, ceiling: float, exponent: float) -> None:
    """Calls the falling function at points that close in on its root, up to the ceiling."""
    seen: dict[float, float] = {}

    def watched(point: float) -> float:
        if point not in seen:
            seen[point] = excess(point)
        if abs(seen[point]) <= _MARGIN:
            raise _Converged
        return seen[point]

    low = high = min(start, ceiling)
    floor = math.log(_LEAST_LEAD)
    with suppress(_Converged):
        # The exponent grows as the square of the lead.
        stride = min(1.2 * abs(watched(high)) / (2 * exponent), 1 / 2)
        while watched(high) > 0 and high < ceiling:
            low, high, stride = high, min(high + stride, ceiling), 2 * stride
        while watched(low) <= 0 and low > floor:
            low, high, stride = max(low - stride, floor), low, 2 * stride
        safe_root(watched, low, high, _ROOT_TOLERANCE)


def _exponent(problem: Problem, log_error: float) -> float:
    """About the exponent that each pair's tail needs."""
    return sum(map(math.log, problem.sides)) - log_error


def _likely_lead(tables: Tables, log_error: float) -> float:
    return math.sqrt(3 * max(tables.variance, _LEAST_LEAD) * _exponent(tables.problem, log_error))


def least_lead(
    problem: Problem,
    error: Fraction,
    study: Callable[[float], tuple[arb, arb]],
    most: float,
    forms: Sequence[Form],
) -> tuple[float, Prover] | None:
    """About the least gap·√exposure/unit, up to `most`, that meets `error`. `study` gives the two from it."""
    if most < _LEAST_LEAD:
        return None
    target, passed = float(ball(error).log()) - 2 * _MARGIN, {}

    def excess(tuner: Tuner, log_lead: float) -> float:
        tuned = _tune(tuner, *study(math.exp(log_lead)))
        if tuned and tuned.log_bound - target <= _MARGIN:
            passed[log_lead] = tuned
        return tuned.log_bound - target if tuned else _FAR_ABOVE

    tuners = _tuners(problem, forms)
    start = math.log(_likely_lead(tuners[0].tables, target)) + float(
        ball(problem.analysed.unit / problem.unit).log()
    )
    # A later form gets one trial at the best lead so far, and a search only if it passes there.
    for tuner in tuners:
        ends = min(passed, default=start), min(passed, default=math.log(most))
        _crossing(partial(excess, tuner), *ends, _exponent(problem, target))
    return (math.exp(min(passed)), partial(_certify, passed[min(passed)])) if passed else None


def best_centre(problems: Sequence[Problem]) -> Fraction:
    """The centre of the problem that has the least bound in a typical study."""
    tuners = [Tuner(FORMS[0], Tables(problem, FLOATS)) for problem in problems]
    gap, lead = (
        ball(problems[0].largest_gap * _TYPICAL_GAP),
        _likely_lead(tuners[0].tables, math.log(_TYPICAL_ERROR)),
    )
    exposure = (lead * ball(problems[0].unit) / gap) ** 2

    def log_bound(tuner: Tuner) -> float:
        tuned = _tune(tuner, gap, exposure)
        return tuned.log_bound if tuned else math.inf

    return min(tuners, key=log_bound).tables.problem.centre
