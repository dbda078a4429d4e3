"""Certified guarantees for the counts: given two of the gap, the error and the study's size, the third."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

from flint import arb

from bordatheory.errors import ImpossibleError
from bordatheory.model.design import Design, read_design
from bordatheory.model.estimator import Estimator
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import at_start_precision, ball, integer_above
from bordatheory.numerics.enclosure import Enclosure, Side
from bordatheory.numerics.searches import least_integer
from bordatheory.output.cells import to_text
from bordatheory.sharp.certified import (
    ALL_TIE,
    Certified,
    Value,
    certificate,
)
from bordatheory.sharp.upper.arithmetic import LogBound, error_from_log, rounded_up
from bordatheory.sharp.upper.from_paper import (
    gap_per_alpha,
    paper_error,
    paper_gap,
    paper_rounds,
)
from bordatheory.sharp.upper.places import boundary_centre, short_centre
from bordatheory.sharp.upper.problem import Problem
from bordatheory.sharp.upper.search import (
    DECISIVE_LEAD,
    Prover,
    best_centre,
    forms_allowed,
    least_lead,
    prove,
)

PAPER = "paper"
EMPTY_CLASS = "empty-class"
TOO_SMALL = "the study is too small: no gap that a model can have is enough for these bounds"
NO_GUARANTEE = "the study is too small for this gap: every bound on the error is at least 1"
OUT_OF_RANGE = "the search for a bound left the range of floats"

_RETRIES = (0, 1e-8, 1e-6, 1e-4, 1e-2, 1)
_SIZE_PRECISION = 10**8


def _certified(problem: Problem, value: Value, method: str, **claim: Any) -> Certified[Value]:
    about = {"bound": "upper", "count": "centred" if problem.centre else "plain", "centre": problem.centre}
    return Certified(
        value,
        method,
        certificate(problem.setting, problem.design, problem.tolerance, method, **about, **claim),
    )


def _proof(prover: Prover, problem: Problem, gap: arb, error: Fraction) -> LogBound | None:
    proof = prover(problem, gap)
    return proof if proof and proof.log_bound <= ball(error).log() else None


def _paper_applies(problem: Problem) -> bool:
    return bool(problem.rate) and (problem.is_even or not problem.centre)


def _in_rounds(problem: Problem) -> Setting:
    return problem.setting.with_changes(p=problem.rate, r=problem.design.size)


def check_gaps_exist(setting: Setting) -> None:
    """Raises ImpossibleError for a constant β."""
    if setting.beta[-1] == 1:
        raise ImpossibleError(ALL_TIE)


def _check_gap(problem: Problem, gap: Fraction) -> None:
    check_gaps_exist(problem.setting)
    if gap > problem.largest_gap:
        largest = to_text(Enclosure.exactly(problem.largest_gap, Side.DOWN))
        raise ImpossibleError(
            f"no model has a gap of {to_text(gap)}: in this setting the largest is {largest}"
        )


def _least_gap(
    problem: Problem, error: Fraction, key: str, per_unit: arb, only_coq: bool
) -> Certified[Enclosure]:
    """The least gap/per_unit that meets the error, or else the least that no model reaches.

    `per_unit` is 1 for a gap, and `gap_per_alpha` for α.
    """
    if problem.setting.beta[-1] == 1:
        return Certified(reason=ALL_TIE)
    unreached, exposure = rounded_up(ball(problem.largest_gap) / per_unit), ball(problem.design.exposure)
    found: list[tuple[Decimal, str, dict[str, str]]] = [(unreached, EMPTY_CLASS, {})]
    if _paper_applies(problem):
        gap = ball(paper_gap(_in_rounds(problem), error, problem.tolerance))
        found.append((rounded_up(gap / per_unit), PAPER, {}))
    per_lead = ball(problem.unit) / exposure.sqrt()
    most = min(float(ball(problem.largest_gap) / per_lead), DECISIVE_LEAD)
    if least := least_lead(
        problem, error, lambda lead: (lead * per_lead, exposure), most, forms_allowed(only_coq)
    ):
        lead, prover = least
        for more in _RETRIES:
            value = rounded_up(per_lead * lead * (1 + more) / per_unit)
            if proof := _proof(prover, problem, ball(value) * per_unit, error):
                found.append((value, proof.method, proof.evidence))
                break
    value, method, evidence = min(found, key=itemgetter(0))
    return _certified(
        problem, Enclosure.exactly(value, Side.UP), method, **{key: str(value)}, error=error, **evidence
    )


@at_start_precision
def alpha_upper(
    setting: Setting, error: Fraction, count: Estimator = Estimator.CENTRED, only_coq: bool = False
) -> Certified[Enclosure]:
    """An α such that the count errs with probability at most `error` on all of F_k(α).

    Where the study is too small for any bound, the value is the α from which F_k(α) is empty, and `reason` says so.
    """
    found = _least_gap(
        Problem(setting, read_design(setting), 0, count.centre(setting.beta)),
        error,
        "alpha",
        gap_per_alpha(setting),
        only_coq,
    )
    if found.method != EMPTY_CLASS:
        return found
    return Certified(reason=TOO_SMALL) if only_coq else replace(found, reason=TOO_SMALL)


@at_start_precision
def sufficient_gap(
    setting: Setting,
    design: Design,
    error: Fraction,
    tolerance: int,
    centre: Fraction,
    only_coq: bool = False,
) -> Certified[Enclosure]:
    """A gap from which the count errs with probability at most `error`."""
    found = _least_gap(Problem(setting, design, tolerance, centre), error, "gap", arb(1), only_coq)
    return Certified(reason=TOO_SMALL) if found.method == EMPTY_CLASS else found


@at_start_precision
def error_upper(
    setting: Setting, design: Design, gap: Fraction, tolerance: int, centre: Fraction, only_coq: bool = False
) -> Certified[Enclosure]:
    """A bound on the count's error over all models with this gap."""
    problem = Problem(setting, design, tolerance, centre)
    _check_gap(problem, gap)
    found: list[tuple[Decimal, str, dict[str, str]]] = []
    if proof := prove(problem, ball(gap), forms_allowed(only_coq)):
        found.append((error_from_log(proof.log_bound), proof.method, proof.evidence))
    if _paper_applies(problem):
        found.append((rounded_up(ball(paper_error(_in_rounds(problem), gap, tolerance))), PAPER, {}))
    if all(error >= 1 for error, _, _ in found):
        return Certified(reason=NO_GUARANTEE)
    error, method, evidence = min(found, key=itemgetter(0))
    return _certified(
        problem, Enclosure.exactly(error, Side.UP), method, gap=gap, error=str(error), **evidence
    )


@at_start_precision
def sufficient_size(
    setting: Setting,
    design: Design,
    gap: Fraction,
    error: Fraction,
    tolerance: int,
    centre: Fraction,
    only_coq: bool = False,
) -> Certified[int]:
    """A size of this design, in its own unit, at which the count meets `error`."""
    problem = Problem(setting, design.resized(1), tolerance, centre)
    _check_gap(problem, gap)
    found: list[tuple[int, str, dict[str, str]]] = []

    def exposure(lead: float) -> arb:
        return (lead * ball(problem.unit / gap)) ** 2

    forms = forms_allowed(only_coq)
    if tuned := least_lead(problem, error, lambda lead: (ball(gap), exposure(lead)), DECISIVE_LEAD, forms):
        lead, prover = tuned

        @cache
        def proof_at(size: int) -> LogBound | None:
            return _proof(prover, replace(problem, design=design.resized(size)), ball(gap), error)

        least = integer_above(exposure(lead) / ball(problem.design.exposure))
        size = least_integer(
            lambda size: bool(proof_at(size)), least, 4 * least, resolution=1 + least // _SIZE_PRECISION
        )
        if size and (proof := proof_at(size)):
            found.append((size, proof.method, proof.evidence))
    if _paper_applies(problem):
        found.append((paper_rounds(_in_rounds(problem), gap, error, tolerance), PAPER, {}))
    if not found:
        return Certified(reason=OUT_OF_RANGE)
    size, method, evidence = min(found, key=itemgetter(0))
    return _certified(
        replace(problem, design=design.resized(size)), size, method, gap=gap, error=error, **evidence
    )


@lru_cache(maxsize=64)
@at_start_precision
def planned_centre(setting: Setting, tolerance: int) -> Fraction:
    """The midpoint of the scores, unless one nearer to the boundary or to the mean score, or 0, does better."""
    beta, near = setting.beta, boundary_centre(setting, tolerance)
    middle, mean = Estimator.CENTRED.centre(beta), sum(beta, Fraction(0)) / setting.m
    if near == middle == mean or setting.m == setting.n:
        return middle
    blends = (short_centre(beta, near + (mean - near) * share) for share in (Fraction(1, 2), 1))
    centres = dict.fromkeys([near, *blends, *([] if near == middle else [middle, beta[-1], Fraction(0)])])
    return best_centre([Problem(setting, read_design(setting, rankings=1), tolerance, c) for c in centres])
