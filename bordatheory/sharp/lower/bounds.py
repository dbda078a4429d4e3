"""Bounds that hold for every estimator: on α, on the rounds, and on the rankings."""

import math
from fractions import Fraction
from functools import cache
from typing import Any

from flint import arb

from bordatheory.model.design import Design, read_design
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import at_start_precision, ball, integer_above
from bordatheory.numerics.enclosure import FULL_DIGITS, Enclosure, Side, enclose, round_to_digits
from bordatheory.numerics.inversion import least_integer
from bordatheory.paper.formulas import THRESHOLD
from bordatheory.sharp.certified import ALL_TIE, Certified, Value, certificate
from bordatheory.sharp.lower.converse import Converse, Goal
from bordatheory.sharp.lower.search import Search
from bordatheory.sharp.lower.unseen import widest_gap

LOOSE_ERROR = "the error level is about as high as that of a blind guess"

_SIZE_PRECISION = 10**6
_SEARCHES = 3
_AIMS = 4
# A claim strictly below the gap can be re-checked in intervals, also where the gap is a short decimal.
_CLEARANCE = 1 - Fraction(1, 10**20)


def alpha_lower(setting: Setting, error: Fraction) -> Certified[Enclosure]:
    """Up to this α, every estimator errs with at least the probability `error` somewhere on F_k(α)."""
    goal = Goal(setting, error, tolerance=0, strict=False)
    return _widest(read_design(setting), goal, "alpha", THRESHOLD(setting, alpha=1))


def necessary_gap(
    setting: Setting, design: Design, error: Fraction, tolerance: int = 0
) -> Certified[Enclosure]:
    """Up to this gap, no method keeps the error to `error`."""
    return _widest(design, Goal(setting, error, tolerance), "gap", 1)


def _certified(converse: Converse, goal: Goal, found: Value, **claim: Any) -> Certified[Value]:
    claim |= {"error": goal.error, **(converse.evidence or {})}
    return Certified(
        found,
        converse.name,
        certificate(
            goal.setting,
            converse.design,
            goal.tolerance,
            converse.name,
            converse.name == "theorem-2",
            **claim,
        ),
    )


@at_start_precision
def _widest(design: Design, goal: Goal, claim: str, unit: int | Fraction | Enclosure) -> Certified[Enclosure]:
    if goal.setting.beta[-1] == 1:
        return Certified(reason=ALL_TIE)
    finalists = Search(goal).finalists(design)
    if not finalists:
        return Certified(reason=LOOSE_ERROR)
    best = max(finalists, key=lambda converse: converse.gap)
    value = round_to_digits(enclose(best.gap * ball(_CLEARANCE) / ball(unit)).lower, FULL_DIGITS, Side.DOWN)
    return _certified(best, goal, Enclosure.exactly(value, Side.DOWN), claim=claim, value=str(value))


@at_start_precision
def necessary_size(
    setting: Setting, design: Design, gap: Fraction, error: Fraction, tolerance: int = 0
) -> Certified[int]:
    """At a smaller size of this design, no method keeps the error to `error` on all models with this gap."""
    goal = Goal(setting, error, tolerance)
    if setting.beta[-1] == 1:
        return Certified(reason=ALL_TIE)
    widest = widest_gap(setting.n, setting.k, setting.beta)
    reachable = ball(gap) < widest
    best = _largest_failing(Search(goal), design, gap) if reachable or tolerance else None
    if best is None:
        limit = enclose(widest, Side.UP).text(6)
        too_wide = f"a hard model is known only for a gap below {limit}, the most that the top k can lead by"
        return Certified(reason=LOOSE_ERROR if reachable else too_wide)
    size = best.design.size + 1
    return _certified(best, goal, size, claim="size", value=size, gap=gap)


def _largest_failing(search: Search, design: Design, gap: Fraction) -> Converse | None:
    """A certified converse with this gap, on about the largest sample that has one."""
    width = 1 - search.goal.setting.beta[-1]
    size = math.ceil(math.ceil(2 - search.goal.log_error) * (width / gap) ** 2 / design.resized(1).exposure)
    found: list[Converse] = []
    # The best family depends on the sample a little, so search again near the size that came out.
    for _ in range(_SEARCHES):
        found += filter(None, (_stretched(one, ball(gap)) for one in search.finalists(design.resized(size))))
        reached = max((converse.design.size for converse in found), default=0) + 1
        if abs(reached - size) <= size // 3:
            break
        size = reached
    return max(found, key=lambda converse: converse.design.size, default=None)


def _stretched(converse: Converse, gap: arb) -> Converse | None:
    """The same construction, on about the largest sample that leaves it this gap."""

    @cache
    def tried(size: int) -> tuple[Converse | None, arb]:
        resized = converse.resized(converse.design.resized(size))
        return resized, resized.gap.max(0) / gap if resized else arb(0)

    # A gap falls roughly as 1/√size.
    guess = converse.design.size
    for _ in range(_AIMS):
        guess = max(integer_above(guess * tried(guess)[1] ** 2), 1 + guess // 16)
    # The search runs from the far end, so that the size which it returns is one that it tested.
    far, resolution = guess << 64, 1 + guess // _SIZE_PRECISION
    back = least_integer(lambda back: tried(far - back)[1] > 1, 0, far, far - guess, resolution)
    best = None if back is None else tried(far - back)[0]
    return best if best and best.evidence is not None else None
