"""Bounds that hold for every estimator: on α, on the rounds, and on the rankings."""

import math
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from flint import arb

from bordatheory.model.design import Design, read_design
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import at_start_precision, ball, integer_above
from bordatheory.numerics.enclosure import FULL_DIGITS, Enclosure, Side, enclose, round_to_digits
from bordatheory.numerics.searches import least_integer
from bordatheory.paper.formulas import THRESHOLD
from bordatheory.sharp.certified import ALL_TIE, Certified, Value, certificate
from bordatheory.sharp.lower.converse import Converse, Goal
from bordatheory.sharp.lower.search import Search, best_certified
from bordatheory.sharp.lower.totals import widest_gap

_LOOSE_ERROR = "no known hard model errs this often here, as when the level is near that of a blind guess"
_NONE_IN_COQ = "no method that Coq has proved gives a lower bound here; try --proof any"

_SIZE_PRECISION = 10**4
_SEARCHES = 8
_AIMS = 3
# A claim strictly below the gap can be re-checked in intervals, also where the gap is a short decimal.
_CLEARANCE = 1 - Fraction(1, 10**20)
# Floats only guide the search, so one that leaves their range is no error.
_QUIET_FLOATS = np.errstate(all="ignore")


def alpha_lower(setting: Setting, error: Fraction, only_coq: bool = False) -> Certified[Enclosure]:
    """Up to this α, every estimator errs with at least the probability `error` somewhere on F_k(α).

    Here and below, `only_coq` keeps to the methods whose theorems Coq has proved.
    """
    goal = Goal(setting, error, tolerance=0, strict=False)
    return _widest(read_design(setting), Search(goal, only_coq), "alpha", THRESHOLD(setting, alpha=1))


def necessary_gap(
    setting: Setting, design: Design, error: Fraction, tolerance: int = 0, only_coq: bool = False
) -> Certified[Enclosure]:
    """Up to this gap, no method keeps the error to `error`."""
    return _widest(design, Search(Goal(setting, error, tolerance), only_coq), "gap", 1)


def _none_found(only_coq: bool) -> str:
    return _NONE_IN_COQ if only_coq else _LOOSE_ERROR


def _certified(converse: Converse, goal: Goal, found: Value, **claim: Any) -> Certified[Value]:
    claim |= {"error": goal.error, **(converse.evidence or {})}
    return Certified(
        found,
        converse.name,
        certificate(goal.setting, converse.design, goal.tolerance, converse.name, **claim),
    )


@at_start_precision
@_QUIET_FLOATS
def _widest(
    design: Design, search: Search, claim: str, unit: int | Fraction | Enclosure
) -> Certified[Enclosure]:
    goal = search.goal
    if goal.setting.beta[-1] == 1:
        return Certified(reason=ALL_TIE)
    best = best_certified(search.finalists(design))
    if best is None:
        return Certified(reason=_none_found(search.only_coq))
    value = round_to_digits(enclose(best.gap * ball(_CLEARANCE) / ball(unit)).lower, FULL_DIGITS, Side.DOWN)
    return _certified(best, goal, Enclosure.exactly(value, Side.DOWN), claim=claim, value=str(value))


@at_start_precision
@_QUIET_FLOATS
def necessary_size(
    setting: Setting,
    design: Design,
    gap: Fraction,
    error: Fraction,
    tolerance: int = 0,
    only_coq: bool = False,
) -> Certified[int]:
    """At a smaller size of this design, no method keeps the error to `error` on all models with this gap."""
    goal = Goal(setting, error, tolerance)
    if setting.beta[-1] == 1:
        return Certified(reason=ALL_TIE)
    widest = widest_gap(setting.n, setting.k, setting.beta)
    reachable = ball(gap) < widest
    best = _best_converse_for_gap(Search(goal, only_coq), design, gap) if reachable or tolerance else None
    if best is None:
        limit = enclose(widest, Side.UP).text(6)
        too_wide = f"a hard model is known only for a gap below {limit}, the most that the top k can lead by"
        return Certified(reason=_none_found(only_coq) if reachable else too_wide)
    size = best.design.size + 1
    return _certified(best, goal, size, claim="size", value=size, gap=gap)


def _best_converse_for_gap(search: Search, design: Design, gap: Fraction) -> Converse | None:
    """A certified converse with this gap, on about the largest sample that has one."""
    width = 1 - search.goal.setting.beta[-1]
    size = math.ceil(math.ceil(2 - search.goal.log_error) * (width / gap) ** 2 / design.resized(1).exposure)
    best: Converse | None = None
    # The best family depends on the sample a little, so search again near the size that came out.
    # Where none did, the sizes fall fast enough to end at 0.
    for left in reversed(range(_SEARCHES)):
        for converse in sorted(search.finalists(design.resized(size)), key=lambda converse: -converse.gap):
            best = (
                _largest_insufficient_size(converse, ball(gap), best.design.size + 1 if best else 0) or best
            )
        reached = best.design.size + 1 if best else min(size // 8, 8**left // 64)
        if abs(reached - size) <= size // 8:
            break
        size = reached
    return best


def _largest_insufficient_size(converse: Converse, gap: arb, least: int) -> Converse | None:
    """The same construction, on about the largest sample that leaves it this gap, if that is `least` or more."""

    @cache
    def tried(size: int) -> tuple[Converse | None, arb]:
        resized = (
            converse if size == converse.design.size else converse.resized(converse.design.resized(size))
        )
        return resized, resized.gap.max(0) / gap if resized else arb(0)

    if least and not tried(least)[1] > 1:
        return None
    # A gap falls roughly as 1/√size.
    guess = least or converse.design.size
    for _ in range(_AIMS):
        guess = max(integer_above(guess * tried(guess)[1] ** 2), 1 + guess // 16, least)
    # The search runs from the far end, so that the size which it returns is one that it tested.
    far, resolution = guess << 64, 1 + guess // _SIZE_PRECISION
    back = least_integer(lambda back: tried(far - back)[1] > 1, 0, far - least, far - guess, resolution)
    best = None if back is None else tried(far - back)[0]
    return best if best and best.evidence is not None else None
