"""The block family of docs/proofs/lower-bounds.md and its error: two blocks of items change places."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, cached_property
from itertools import permutations
from operator import add
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpz
from scipy.optimize import linprog

from bordatheory.model.design import Design
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import ball
from bordatheory.numerics.searches import safe_root
from bordatheory.sharp.lower.converse import MARGIN, Converse, Goal, short_decimal
from bordatheory.sharp.lower.totals import hypergeometric, totals_of
from bordatheory.sharp.lower.two_members import Transform, coin_terms, transform_of

# The exact share takes as many steps as an answer has items, on numbers of about as many bits.
_MAX_EXACT_SHARE = 5000

_PARTS = 10**15
_PASSES, _SETTLED = 6, 2e-3
# The linear programme keeps this much more room than it needs, to cover its own tolerance.
_ROOM = 1e-6
_SATURATION = 12
# The most terms in a family's table of stakes.
_MAX_TERMS = 200_000


class Shape(NamedTuple):
    """Two blocks of `block` items and `middle` more are contested, and `top` of them are among the top k."""

    block: int
    middle: int
    top: int

    def share(self, tolerance: int) -> Fraction:
        """At most the least sum, over the two members, of the chance that a fixed answer fails.

        A member's answer is a random `few` of a block, and a pick fails with fewer than `needed` of them.
        """
        if self.middle:
            return Fraction(1)
        few = min(self.top, 2 * self.block - self.top)
        find = _exact_share if few <= _MAX_EXACT_SHARE else _cantelli_share
        return find(self.block, few, few - tolerance)


def _exact_share(block: int, few: int, needed: int) -> Fraction:
    """Line the block up with the picked items first. A pick succeeds once it reaches the answer's `needed`-th item."""
    answers = math.comb(block, few)
    failing, ending_here = [answers] * needed, math.comb(block - needed, few - needed)
    for held in range(needed, few + 1):
        failing.append(failing[-1] - ending_here)
        if held < block:
            ending_here *= held * (block - held - few + needed)
            ending_here //= (held - needed + 1) * (block - held)
    return Fraction(min(map(add, failing, reversed(failing))), answers)


def _cantelli_share(block: int, few: int, needed: int) -> Fraction:
    """A pick has at most few/2 items of one block. Cantelli's inequality bounds how many of those are right."""
    held, rate = few // 2, Fraction(few, block)
    lack, variance = needed - held * rate, held * rate * (1 - rate) * (block - held) / (block - 1)
    return lack**2 / (lack**2 + variance) if lack > 0 else Fraction(0)


class BlockFamily:
    """An order lines up the known Top, the Winning block, the Middle, the Losing block and the known Bottom."""

    def __init__(self, setting: Setting, shape: Shape) -> None:
        self.n, self.m, self.shape = setting.n, setting.m, shape
        block, middle, top = shape
        bottom = setting.n - setting.k - (2 * block + middle - top)
        sizes = {"T": setting.k - top, "W": block, "M": middle, "L": block, "B": bottom}
        self.sizes = {group: size for group, size in sizes.items() if size}
        lines = map("".join, permutations(self.sizes))
        self.orders = [order for order in lines if order.index("W") < order.index("L")]
        self._totals = totals_of(setting.n, setting.beta)
        self._winnings = cache(self._block_totals)
        self.stakes = cache(self._stakes)

    @cached_property
    def kinds(self) -> dict[tuple[int, int], arb]:
        """The chance that a subset holds i items of one block and j of the other, for i + j > 0."""
        block = self.shape.block
        return {
            (i, both - i): chance * split
            for both, chance in hypergeometric(self.n, 2 * block, self.m).items()
            for i, split in hypergeometric(2 * block, block, both).items()
            if both
        }

    @cached_property
    def subsets(self) -> list[fmpz]:
        """How many there are of each kind."""
        block = self.shape.block
        outside = cache(lambda both: fmpz(math.comb(self.n - 2 * block, self.m - both)))
        inside = cache(lambda held: math.comb(block, held))
        return [inside(i) * inside(j) * outside(i + j) for i, j in self.kinds]

    def leads(self, order: str) -> dict[str, arb]:
        """The score of each group outside the blocks, less the mean score in the blocks."""
        scores, start = {}, 0
        for group in order:
            size = self.sizes[group]
            scores[group] = (self._totals.first(start + size) - self._totals.first(start)) / size
            start += size
        centre = (scores.pop("W") + scores.pop("L")) / 2
        return {group: score - centre for group, score in scores.items()}

    def _stakes(self, order: str) -> list[arb]:
        """For each kind of subset, half of what winning adds to the lead of one block's total over the other's."""
        ahead, behind = order.partition("W")[0], order.partition("L")[2]
        won = self._winnings(sum(self.sizes[group] for group in ahead), True)
        lost = self._winnings(sum(self.sizes[group] for group in behind), False)
        return [(won[i, j] + won[j, i] - lost[i, j] - lost[j, i]) / 2 for i, j in self.kinds]

    def _block_totals(self, outside: int, winning: bool) -> dict[tuple[int, int], arb]:
        """The expected total of a block's i items, with `outside` items between it and its end of the order."""
        sums = self._totals.heads if winning else self._totals.tails
        others = self.n - 2 * self.shape.block
        laws = {both: hypergeometric(others, outside, self.m - both) for both in set(map(sum, self.kinds))}
        return {
            (i, j): sum((chance * (sums[at + i] - sums[at]) for at, chance in laws[i + j].items()), arb(0))
            for i, j in self.kinds
        }


class Mixture:
    """The family with a weight for each order. A coin has the mean tanh(spread × stake)."""

    def __init__(self, family: BlockFamily, parts: dict[str, int]) -> None:
        self.family, self.parts = family, parts
        self._weights = {order: arb(part) / sum(parts.values()) for order, part in parts.items()}
        self.leads: dict[str, arb] = {}
        for order, weight in self._weights.items():
            for group, lead in family.leads(order).items():
                self.leads[group] = self.leads.get(group, arb(0)) + weight * lead
        self._chances, self._mix = (np.array(list(x.values())) for x in (family.kinds, self._weights))
        self._stakes = np.array([family.stakes(order) for order in parts])

    def gap(self, spread: arb) -> arb:
        """The gap between the two blocks at this spread."""
        lead: arb = self._mix @ (self._stakes * np.tanh(self._stakes * spread)) @ self._chances
        return lead * self.family.n / (self.family.m * self.family.shape.block)

    def in_order(self, gap: arb) -> bool:
        """Whether the known items lie outside the gap, and the middle ones inside it."""
        lead, half = self.leads, gap / 2
        return bool(lead.get("T", gap) > half > abs(lead.get("M", 0)) and lead.get("B", -gap) < -half)

    def transform(self, design: Design, spread: arb) -> Transform:
        """What bounds the error of telling the two members apart."""
        terms = [self._mix @ term for term in coin_terms(self._stakes * spread)]
        return transform_of(design, self._chances, lambda: self.family.subsets, terms)


def shapes(goal: Goal) -> Iterator[Shape]:
    """The sizes of the blocks that are worth trying for this goal."""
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
    """One mixture of the block family, as a converse."""

    name = "blocks"

    def __init__(self, programme: "Programme", design: Design, mixture: Mixture, spread: arb) -> None:
        self.design, self._programme, self._mixture, self._spread = (
            design,
            programme,
            mixture,
            short_decimal(spread),
        )

    @cached_property
    def gap(self) -> arb:
        gap = self._mixture.gap(arb(self._spread))
        return gap.lower() if self._mixture.in_order(gap) else arb(0)

    @cached_property
    def evidence(self) -> dict[str, Any] | None:
        grid = self._mixture.transform(self.design, arb(self._spread)).evidence(self._programme.needed_error)
        shape = self._mixture.family.shape._asdict()
        return grid and {**shape, "orders": self._mixture.parts, "spread": self._spread, **grid}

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
            return math.asinh(mixture.transform(design, arb(log_spread).exp()).rough_log_error() - target)

        most = float((_SATURATION / self._width).log())
        variance = max(variance.mid() for variance in self._variances) * ball(design.expected_rankings)
        guess = min(float((abs(target) / variance).log()) / 2, most)
        for low, high in ((guess - 0.5, min(guess + 1, most)), (guess - 3, min(guess + 8, most))):
            if excess(high) < 0 and (root := safe_root(excess, low, high, MARGIN, 2 * MARGIN)) is not None:
                return arb(root).exp()
        return arb(high).exp() if excess(high) >= 0 else None

    @staticmethod
    def _kept_in_order(mixture: Mixture, spread: arb) -> arb:
        """The spread, narrowed until the blocks lie between the known items."""
        gap = mixture.gap(spread)
        room = 2 * mixture.leads.get("T", gap).min(-mixture.leads.get("B", -gap))
        if gap < room or not room > 0:
            return spread
        # The gap is concave in the spread, so it is below room at a spread that is small enough.
        share = safe_root(
            lambda share: -(float(mixture.gap(spread * share) / room) - 1 + MARGIN), 0, 1, 1e-12
        )
        return spread if share is None else spread * share
