"""The sorted family: a ranking puts the top items first with some chance, and is otherwise uniform.

It reaches the widest gap that any model has, so it is what remains when the sample is tiny.
"""

import math
from functools import cached_property, lru_cache
from typing import Any

from flint import arb

from bordatheory.model.design import Design, Rounds
from bordatheory.model.scoring import Beta
from bordatheory.numerics.balls import ball
from bordatheory.sharp.lower.converse import MARGIN, Converse, Goal, short_decimal
from bordatheory.sharp.lower.totals import hypergeometric, whole_sums


@lru_cache(maxsize=16)
def widest_gap(n: int, k: int, beta: Beta) -> arb:
    """The greatest Δ_k of any model."""
    m, (sums, scale) = len(beta), whole_sums(beta)
    leads = (chance * (m * sums[top] - top * sums[m]) for top, chance in hypergeometric(n, k, m).items())
    return sum(leads, arb(0)) * n * n / (scale * m * m * k * (n - k))


class Unseen(Converse):
    """If no sorted ranking that is observed holds a candidate, an estimator can only guess among them."""

    name = "sorted-unseen"

    def __init__(self, design: Design, goal: Goal, top: int, rest: int) -> None:
        self.design, self._goal, self._top, self._rest = design, goal, top, rest
        n, m = design.n, design.m
        rankings = math.perm(n, m)
        touching = arb(rankings - math.perm(n - top - rest, m)) / rankings
        # Each trial shows a candidate in a sorted ranking with the probability `_chance` × weight.
        self._chance = ball(design.p) if isinstance(design, Rounds) else touching
        self._trials = ball(design.expected_rankings) * touching / self._chance
        self._allowance = (-goal.log_guess(top, rest).expm1() / ball(goal.error)).max(1).log()

    @cached_property
    def _weight(self) -> str:
        if not self._allowance > 0:
            return "0"
        if not self.design.size:
            return "1"
        weight = -(-self._allowance / self._trials).expm1() / self._chance * (1 - MARGIN)
        return short_decimal(weight) if weight < 1 - MARGIN / 2 else "1"

    @cached_property
    def gap(self) -> arb:
        setting = self._goal.setting
        return (arb(self._weight) * widest_gap(setting.n, setting.k, setting.beta)).lower()

    @cached_property
    def evidence(self) -> dict[str, Any] | None:
        log_unseen = self._trials * (-self._chance * arb(self._weight)).log1p() if self.design.size else 0
        certain = self._allowance + log_unseen > 0
        return {"top": self._top, "rest": self._rest, "weight": self._weight} if certain else None

    def resized(self, design: Design) -> "Unseen":
        return Unseen(design, self._goal, self._top, self._rest)
