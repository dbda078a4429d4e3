"""One planning question and its answer. Of the gap, the error and the size, two are given."""

import math
from collections.abc import Mapping
from fractions import Fraction
from itertools import accumulate
from typing import Any

from bordatheory.limits import Limit
from bordatheory.model.design import Design, Rounds, read_design
from bordatheory.model.setting import Setting, read_tolerance
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.output.table import Row
from bordatheory.planning.guessing import BLIND, can_guess
from bordatheory.sharp.certified import Certified
from bordatheory.sharp.lower.bounds import necessary_gap, necessary_size
from bordatheory.sharp.upper.from_paper import paper_error, paper_gap, paper_rounds
from bordatheory.sharp.upper.guarantees import (
    check_gaps_exist,
    error_upper,
    planned_centre,
    sufficient_gap,
    sufficient_size,
)

# A row with this many items in a ranking takes about as long as one more small row.
_PLACES_PER_ROW = 100

_PLAIN = Fraction(0)


def findings(found: Mapping[str, Certified[Any]]) -> dict[str, Any]:
    """Each value under its key, and beside them the row's `methods`, `proofs`, `reasons` and `certificates`."""
    keys_by_reason: dict[str, list[str]] = {}
    for key, result in found.items():
        if result.reason:
            keys_by_reason.setdefault(result.reason, []).append(key)
    return {
        **{key: result.value for key, result in found.items()},
        "methods": {key: result.method for key, result in found.items() if result.method},
        "proofs": {key: result.certificate["proof"] for key, result in found.items() if result.certificate},
        "reasons": [f"{', '.join(keys)}: {reason}" for reason, keys in keys_by_reason.items()],
        "certificates": {key: result.certificate for key, result in found.items() if result.certificate},
    }


def check_cost(settings: list[Setting]) -> None:
    """Raises LimitError if these rows would take too long to certify."""
    Limit.CERTIFIED_ROWS.check(sum(1 + setting.m // _PLACES_PER_ROW for setting in settings))
    for beta in {setting.beta for setting in settings}:
        for scale in accumulate((score.denominator for score in beta), math.lcm):
            Limit.SCORE_DIGITS.check(math.log10(scale), "write the scores as decimals")


class PlanRow(Row):
    """A key that ends in `_plain` is for the paper's plain count; the key without it, for the centred one."""

    n: int
    m: int
    k: int
    beta: str
    tolerance: int
    p: Fraction | None
    centre: Fraction
    """What the centred count takes off each score."""
    methods: Mapping[str, str]
    proofs: Mapping[str, str]
    """For each figure, whether it rests on a proof in `coq` or a `written` one."""
    reasons: list[str]
    certificates: Mapping[str, Mapping[str, Any]]


class RankingsRow(PlanRow):
    """The rankings that suffice for a gap and an error, and those that are necessary."""

    gap: Fraction
    error: Fraction
    rankings: int | None
    rankings_necessary: int | None
    rankings_plain: int | None
    items_ranked: int | None
    """m times the rankings: the effort, where it grows with the length of a ranking."""


class RoundsRow(RankingsRow):
    """The same, with the rounds of the paper's design."""

    rounds: int | None
    rounds_necessary: int | None
    rounds_plain: int | None
    rounds_paper: int
    expected_rankings: Fraction | None
    """How many rankings the rounds yield on average."""


class _BudgetRow(PlanRow):
    rankings: int | None
    rounds: int | None


class GapPlanRow(_BudgetRow):
    """The gap that a study of a given size can resolve."""

    error: Fraction
    gap: Enclosure | None
    gap_necessary: Enclosure | None
    gap_plain: Enclosure | None
    gap_paper: Enclosure | None


class ErrorPlanRow(_BudgetRow):
    """The error that a study of a given size guarantees."""

    gap: Fraction
    error: Enclosure | None
    error_plain: Enclosure | None
    error_paper: Enclosure | None


def _inputs(setting: Setting, design: Design, tolerance: int) -> dict[str, Any]:
    shared = {key: setting.inputs[key] for key in ("n", "m", "k", "beta")}
    return {
        **shared,
        "tolerance": tolerance,
        "p": design.inputs["p"],
        "centre": planned_centre(setting, tolerance),
    }


def _sizes(
    setting: Setting, design: Design, gap: Fraction, error: Fraction, tolerance: int, only_coq: bool
) -> dict[str, Certified[int]]:
    read_tolerance(setting.n, setting.k, tolerance)
    check_gaps_exist(setting)
    if can_guess(setting.n, setting.k, tolerance, error):
        return {design.unit + suffix: Certified(0, BLIND) for suffix in ("", "_necessary", "_plain")}
    question = (setting, design, gap, error, tolerance)
    return {
        design.unit: sufficient_size(*question, planned_centre(setting, tolerance), only_coq),
        f"{design.unit}_necessary": necessary_size(*question, only_coq),
        f"{design.unit}_plain": sufficient_size(*question, _PLAIN, only_coq),
    }


def size_row(
    setting: Setting, design: Design, tolerance: int, only_coq: bool, gap: Fraction, error: Fraction
) -> RankingsRow:
    """Answers for the size, given the gap and the error."""
    found = _sizes(setting, read_design(setting, rankings=1), gap, error, tolerance, only_coq)
    rankings = found["rankings"].value
    shared: dict[str, Any] = _inputs(setting, design, tolerance) | {"gap": gap, "error": error}
    shared["items_ranked"] = rankings and rankings * setting.m
    if not isinstance(design, Rounds):
        return RankingsRow(**shared, **findings(found))
    found |= _sizes(setting, design, gap, error, tolerance, only_coq)
    rounds = found["rounds"].value
    return RoundsRow(
        **shared,
        **findings(found),
        rounds_paper=paper_rounds(setting, gap, error, tolerance),
        expected_rankings=None if rounds is None else rounds * design.resized(1).expected_rankings,
    )


def _budget(setting: Setting, design: Design, tolerance: int) -> dict[str, Any]:
    return {**_inputs(setting, design, tolerance), "rankings": None, "rounds": None, design.unit: design.size}


def gap_plan_row(
    setting: Setting, design: Design, tolerance: int, only_coq: bool, error: Fraction
) -> GapPlanRow:
    """Answers for the gap, given the size and the error."""
    check_gaps_exist(setting)
    question = (setting, design, error, tolerance)
    found = {
        "gap": sufficient_gap(*question, planned_centre(setting, tolerance), only_coq),
        "gap_necessary": necessary_gap(*question, only_coq),
        "gap_plain": sufficient_gap(*question, _PLAIN, only_coq),
    }
    return GapPlanRow(
        **_budget(setting, design, tolerance),
        **findings(found),
        error=error,
        gap_paper=paper_gap(setting, error, tolerance) if isinstance(design, Rounds) else None,
    )


def error_plan_row(
    setting: Setting, design: Design, tolerance: int, only_coq: bool, gap: Fraction
) -> ErrorPlanRow:
    """Answers for the error, given the size and the gap."""
    question = (setting, design, gap, tolerance)
    found = {
        "error": error_upper(*question, planned_centre(setting, tolerance), only_coq),
        "error_plain": error_upper(*question, _PLAIN, only_coq),
    }
    return ErrorPlanRow(
        **_budget(setting, design, tolerance),
        **findings(found),
        gap=gap,
        error_paper=paper_error(setting, gap, tolerance) if isinstance(design, Rounds) else None,
    )
