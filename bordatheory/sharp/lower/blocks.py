"""The block family as a converse. A linear programme chooses how often each order of the groups is used."""

import math
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

import numpy as np
from flint import arb
from scipy.optimize import brentq, linprog

from bordatheory.model.design import Design
from bordatheory.numerics.balls import ball
from bordatheory.sharp.lower.block_error import POINTS, Mixture
from bordatheory.sharp.lower.block_family import BlockFamily, Shape
from bordatheory.sharp.lower.converse import MARGIN, Converse, Goal, short

_PARTS = 10**15
_PASSES, _SETTLED = 6, 2e-3
# The linear programme keeps this much more room than it needs, to cover its own tolerance.
_ROOM = 1e-6
_SATURATION = 12
# The most terms in a family's table of stakes.
_MAX_TERMS = 200_000


def shapes(goal: Goal) -> Iterator[Shape]:
    n, m, k, h = goal.setting.n, goal.setting.m, goal.setting.k, goal.tolerance
    few = min(k, n - k)
    if few > 2 * h:
        found = [Shape(block, 2 * (2 * h + 1 - block), 2 * h + 1) for block in {h + 1, 2 * h + 1}]
    else:
        blocks = {min(block, n // 2) for block in (few + 1, few + (h + 1) // 2, few + h)}
        found = [Shape(block, 0, few if few == k else 2 * block - few) for block in blocks]
    width = min(m, n - m) + 1
    return (
        shape
        for shape in sorted(found)
        if min(shape.block + 1, width) ** 2 * width <= _MAX_TERMS and shape.share(h)
    )


class BlockSwap(Converse):
    name = "blocks"

    def __init__(self, programme: "Programme", design: Design, mixture: Mixture, spread: arb) -> None:
        self.design, self._programme, self._mixture, self._spread = design, programme, mixture, short(spread)

    @cached_property
    def gap(self) -> arb:
        gap = self._mixture.gap(arb(self._spread))
        return gap.lower() if self._mixture.in_order(gap) else arb(0)

    @cached_property
    def evidence(self) -> dict[str, Any] | None:
        error, step = self._mixture.error_at_least(self.design, arb(self._spread))
        if not error > self._programme.needed_error:
            return None
        model = {
            **self._mixture.family.shape._asdict(),
            "orders": self._mixture.parts,
            "spread": self._spread,
        }
        return model | {"step": step, "points": POINTS}

    def resized(self, design: Design) -> "BlockSwap | None":
        return self._programme.widest(design)


class Programme:
    """Chooses the weights of the orders: the largest variance of the blocks' lead that keeps the groups in order."""

    def __init__(self, goal: Goal, shape: Shape) -> None:
        self._family = family = BlockFamily(goal.setting, shape)
        self.needed_error = ball(goal.error / shape.share(goal.tolerance))
        # In these units the numbers of the programme are near 1.
        self._width = ball(1 - goal.setting.beta[-1])
        chances = np.array(list(family.kinds.values()))
        self._variances = [
            chances @ np.array([s * s for s in family.stakes(order)]) for order in family.orders
        ]
        leads = [family.leads(order) for order in family.orders]
        self._leads = {
            group: np.array([float(lead[group] / self._width) for lead in leads]) for group in leads[0]
        }

    def widest(self, design: Design) -> BlockSwap | None:
        """More room for a gap leaves less variance, and so a narrower gap. Looks for where the two meet."""
        found, sides, room = [], {}, 0.0
        for _ in range(_PASSES if design.size else 0):
            mixture = self._mixture(room)
            spread = mixture and self._spread(mixture, design)
            reach = float(mixture.gap(spread) / self._width) if mixture and spread else 0.0
            if mixture and spread:
                found.append(BlockSwap(self, design, mixture, self._kept_in_order(mixture, spread)))
                if found[-1].gap > (1 - _SETTLED) * max(reach, room) * self._width:
                    break
            sides[reach > room] = room, reach - room
            if True not in sides:
                break
            (low, spare), (high, lack) = sides[True], sides.get(False, (reach, 0.0))
            room = low + (high - low) * spare / (spare - lack)
        return max(found, key=lambda blocks: blocks.gap, default=None)

    def _mixture(self, room: float) -> Mixture | None:
        half = room / 2 + _ROOM
        limits = (("T", -1, -half), ("B", 1, -half), ("M", 1, 0.45 * room), ("M", -1, 0.45 * room))
        rows = [(sign * self._leads[group], limit) for group, sign, limit in limits if group in self._leads]
        most = max(variance.mid() for variance in self._variances)
        costs = [-float(variance / most) for variance in self._variances]
        if not np.isfinite(np.array([costs, *self._leads.values()])).all():
            return None
        left, right = zip(*rows, strict=True) if rows else (None, None)
        solved = linprog(costs, left, right, [[1] * len(costs)], [1])
        if not solved.success:
            return None
        parts = zip(self._family.orders, (round(weight * _PARTS) for weight in solved.x), strict=True)
        return Mixture(self._family, {order: part for order, part in parts if part > 0})

    def _spread(self, mixture: Mixture, design: Design) -> arb | None:
        target = float(self.needed_error.log()) + 10 * MARGIN

        @cache
        def excess(log_spread: float) -> float:
            return math.asinh(mixture.rough_log_error(design, arb(log_spread).exp()) - target)

        most = float((_SATURATION / self._width).log())
        variance = max(variance.mid() for variance in self._variances) * ball(design.expected_rankings)
        guess = min(float((abs(target) / variance).log()) / 2, most)
        for low, high in ((guess - 0.5, min(guess + 1, most)), (guess - 3, min(guess + 8, most))):
            if excess(high) < 0 < excess(low):
                return arb(brentq(excess, low, high, xtol=MARGIN) - 2 * MARGIN).exp()
        return arb(high).exp() if excess(high) >= 0 else None

    @staticmethod
    def _kept_in_order(mixture: Mixture, spread: arb) -> arb:
        """The spread, narrowed until the blocks lie between the known items."""
        gap = mixture.gap(spread)
        room = 2 * mixture.leads.get("T", gap).min(-mixture.leads.get("B", -gap))
        if gap < room or not room > 0:
            return spread
        # The gap is concave in the spread, so it is below room at a spread that is small enough.
        share = brentq(lambda share: float(mixture.gap(spread * share) / room) - 1 + MARGIN, 0, 1, xtol=1e-12)
        return spread * float(share)
