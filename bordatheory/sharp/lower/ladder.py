"""The ladder of docs/proofs/lower-bounds.md: two items change sides, and 4h more move by only half of the gap."""

import math
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np
from flint import arb
from scipy.optimize import linprog
from scipy.special import ndtri_exp

from bordatheory.model.design import Design
from bordatheory.numerics.balls import ball
from bordatheory.sharp.lower.coins import Array
from bordatheory.sharp.lower.converse import MARGIN, Converse, Goal, short_decimal
from bordatheory.sharp.lower.totals import totals_of
from bordatheory.sharp.lower.two_members import Transform, coin_terms, transform_of

# From the top: the known top items, the Whole step, the High and the Low half step, their twins, and the known bottom.
GROUPS = "TWHLhlwB"
_MIRROR = str.maketrans("WHLwhl", "whlWHL")
_MOVERS, _TWINS = ([GROUPS.index(group) for group in groups] for groups in ("WHL", "whl"))
_FIRST_ORDERS = ("TLlWwHhB", "TWHLBlhw", "WHLTBlhw", "TWHLlhwB", "WTHLBlhw", "WLHThlBw")

_MOST_KINDS, _MOST_ITEMS = 4000, 10**9
_PARTS = 10**15
_FIRST_ROUNDS, _LATER_ROUNDS, _STEPS, _NEW_ORDERS, _PASSES = 14, 6, 3, 6, 5
# The linear programme keeps this much more room than it needs, to cover its own tolerance.
_ROOM = 1e-8
_NARROWEST = 1e-6
# What is given away in the logarithm of the error, so that the passes end soon.
_SPARE = 4e-4


def has_ladder(goal: Goal) -> bool:
    """Whether two top sets can differ in 2h + 1 items, and the ladder's table is small."""
    n, m, k, h = goal.setting.n, goal.setting.m, goal.setting.k, goal.tolerance
    width, known = min(m, n - m), min(k, n - k) - 2 * h - 1
    if not (h and known >= 0 and n <= _MOST_ITEMS):
        return False
    return min(4 * (h + 1) ** 4, math.comb(width + 6, 6)) * (min(width, known) + 1) <= _MOST_KINDS


class Rung(NamedTuple):
    """An order of the groups, and what the leads of the three pairs of twins add to its coin's edge."""

    order: str
    spreads: tuple[Any, ...]


class LadderFamily:
    """A kind of subset says how many items it holds of each group. Works in floats, or `in_balls`."""

    def __init__(self, goal: Goal, in_balls: bool) -> None:
        (n, m, k), h = (goal.setting.n, goal.setting.m, goal.setting.k), goal.tolerance
        sizes = self.sizes = [k - 2 * h - 1, 1, h, h, h, h, 1, n - k - 2 * h - 1]
        kinds = [
            (tops, *movers, m - sum(movers) - tops)
            for movers in product(*(range(max(0, size - n + m), min(size, m) + 1) for size in sizes[1:-1]))
            for tops in range(max(0, m - sum(movers) - sizes[-1]), min(sizes[0], m - sum(movers)) + 1)
        ]
        self.subsets = [math.prod(map(math.comb, sizes, kind)) for kind in kinds]
        number, every = (object if in_balls else float), math.comb(n, m)
        self.chances = np.array([arb(count) / every for count in self.subsets], dtype=number)
        self._sums = np.array(totals_of(n, goal.setting.beta).heads, dtype=number)
        self.shares = np.array([arb(n) / (m * max(size, 1)) for size in sizes], dtype=number)
        """An item's score, per point that its group expects from a ranking."""
        self._kinds, self.table = np.array(kinds).T, cache(self._table)

    def _points(self, order: str) -> Array:
        """By group and kind."""
        line = [GROUPS.index(group) for group in order]
        points: Array = np.diff(
            self._sums[np.cumsum([0 * self._kinds[0], *self._kinds[line]], axis=0)], axis=0
        )
        return points[np.argsort(line)]

    def _table(self, order: str) -> tuple[Array, Array]:
        """The groups' scores with a fair coin; and by kind, half of what the order adds to each pair's lead."""
        own, mirrored = self._points(order), self._points(order.translate(_MIRROR))
        swings = own - mirrored
        return (own + mirrored) @ self.chances * self.shares / 2, (swings[_MOVERS] - swings[_TWINS]) / 2

    def outcome(self, rung: Rung) -> tuple[Array, Array]:
        """The groups' scores in the first member, and the coin's edge by kind."""
        fair, stakes = self.table(rung.order)
        edges, scores = np.array(rung.spreads) @ stakes, fair.copy()
        leads = stakes @ (self.chances * np.tanh(edges)) * self.shares[_MOVERS] / 2
        scores[_MOVERS] += leads
        scores[_TWINS] -= leads
        return scores, edges

    def mixed(self, design: Design, rungs: Sequence[Rung], weights: Array) -> tuple[arb, Transform]:
        """The gap of a mixture, or 0 if its first k items are not on top; and what bounds its error."""
        scores, edges = map(np.array, zip(*map(self.outcome, rungs), strict=True))
        score = {g: arb(x) for g, x, size in zip(GROUPS, weights @ scores, self.sizes, strict=True) if size}
        high = score["W"].min(score["H"]).min(score.get("T", score["W"]))
        low = score["w"].max(score["l"]).max(score.get("B", score["w"]))
        gap = high - low if high.min(score["L"]) > low.max(score["h"]) else arb(0)
        terms = [weights @ term for term in coin_terms(edges)]
        return gap, transform_of(design, self.chances, lambda: self.subsets, terms)


class Ladder(Converse):
    """One mixture of the ladder, as a converse. Its gap comes from floats, and `evidence` confirms it."""

    name = "ladder"

    def __init__(
        self, programme: "LadderProgramme", design: Design, mixture: dict[Rung, float], gap: arb
    ) -> None:
        self.design, self._programme, self._mixture, self._gap = design, programme, mixture, gap

    @property
    def gap(self) -> arb:
        return (self._gap * (1 - MARGIN)).lower()

    @cached_property
    def evidence(self) -> dict[str, Any] | None:
        parts = [round(weight * _PARTS) for weight in self._mixture.values()]
        texts = [Rung(order, tuple(map(short_decimal, spreads))) for order, spreads in self._mixture]
        rungs = [Rung(order, tuple(map(arb, spreads))) for order, spreads in texts]
        weights = np.array([arb(part) / sum(parts) for part in parts])
        gap, transform = self._programme.exact_family.mixed(self.design, rungs, weights)
        grid = transform.evidence(ball(self._programme.goal.error)) if gap > self.gap else None
        orders = [
            {"order": order, "part": part, "spreads": spreads}
            for (order, spreads), part in zip(texts, parts, strict=True)
        ]
        return grid and {"orders": orders, **grid}

    def resized(self, design: Design) -> "Ladder | None":
        if not design.size:
            return None
        scale = math.sqrt(self.design.size / design.size)
        return self._programme.fitted(design, _scaled(self._mixture, [scale]))


def _scaled(rungs: Iterable[Rung], factors: Sequence[float]) -> list[Rung]:
    return [Rung(order, tuple(x * factor for x in spreads)) for order, spreads in rungs for factor in factors]


def _neighbours(order: str) -> list[str]:
    """With one group moved, or two exchanged."""
    found = []
    for i, j in permutations(range(len(order)), 2):
        rest = order[:i] + order[i + 1 :]
        found += [
            rest[:j] + order[i] + rest[j:],
            order.translate({ord(order[i]): order[j], ord(order[j]): order[i]}),
        ]
    return found


class _Solution(NamedTuple):
    mixture: dict[Rung, float]
    gap: float
    prices: Array
    """What each group's score adds to the gap, and then what the loss does."""


class LadderProgramme:
    """The scores and the Hellinger distance are linear in the weights of the rungs, so a linear programme finds them.

    Its prices say which spreads and orders to add.
    """

    def __init__(self, goal: Goal) -> None:
        self.goal, self._family = goal, LadderFamily(goal, in_balls=False)
        self._width = float(1 - goal.setting.beta[-1])
        self._column = cache(self._scores_and_loss)
        first = (
            Rung(order, (1 / self._width, 0.5 / self._width, 0.5 / self._width)) for order in _FIRST_ORDERS
        )
        # The best so far, with their spreads per unit of `reach`.
        self._rungs = _scaled(first, [0, 1, 2, 4])
        self._rounds = _FIRST_ROUNDS

    @cached_property
    def exact_family(self) -> LadderFamily:
        """The family in balls."""
        return LadderFamily(self.goal, in_balls=True)

    def _scores_and_loss(self, rung: Rung) -> Array:
        scores, edges = self._family.outcome(rung)
        return np.append(scores, self._family.chances @ coin_terms(edges)[0])

    def _loss_for(self, design: Design) -> float:
        """About the most that 1 − sech may average, by the normal approximation."""
        nats = min(float(ndtri_exp(self.goal.log_error)), 0) ** 2 / 2
        return -float((-nats / ball(design.expected_rankings)).expm1()) if design.size else 0

    def widest(self, design: Design) -> Ladder | None:
        """Looks for the best rungs, from those of the last search."""
        family, loss = self._family, self._loss_for(design)
        # About the gap, as a share of the range of the points.
        reach = math.sqrt(loss * family.shares.max())
        if not reach > _NARROWEST:
            return None
        rungs, prices = _scaled(self._rungs, [0, 0.8 * reach, reach, 1.25 * reach]), None
        for turn in range(self._rounds):
            if not (solved := self._solved(rungs, loss)):
                return None
            # The prices swing from round to round, so we average them. A gap grows as the root of the loss.
            fair = max(solved.gap, 0.2 * self._width * reach) / (2 * loss)
            now = np.append(solved.prices[:-1], np.clip(solved.prices[-1], -2 * fair, -fair / 8))
            prices = now if prices is None else (prices + now) / 2
            rungs += self._better_rungs([rung.order for rung in solved.mixture], prices, turn)
        if not (solved := self._solved(rungs, loss)):
            return None
        self._rungs, self._rounds = _scaled(solved.mixture, [1 / reach]), _LATER_ROUNDS
        return self.fitted(design, list(solved.mixture))

    def _better_rungs(self, orders: Sequence[str], prices: Array, turn: int) -> list[Rung]:
        """These orders, and the best near one of them, with the spreads that the prices call for."""
        worth = prices[:-1] * self._family.shares
        spreads = tuple((worth[_TWINS] - worth[_MOVERS]) / (2 * prices[-1]))
        empty = {ord(group): None for group, size in zip(GROUPS, self._family.sizes, strict=True) if not size}
        tail = "".join(map(chr, empty))
        cost = cache(lambda order: -prices @ self._scores_and_loss(Rung(order, spreads)))
        tried = [orders[turn % len(orders)]]
        for _ in range(_STEPS):
            near = (order + tail for order in _neighbours(tried[0].translate(empty)))
            tried = sorted(dict.fromkeys([*tried, *near]), key=cost)
        return _scaled(
            (Rung(order, spreads) for order in dict.fromkeys([*orders, *tried[:_NEW_ORDERS]])), [0.8, 1]
        )

    def _solved(self, rungs: Sequence[Rung], loss: float) -> _Solution | None:
        """The variables are the weights, and the high, middle and low levels of the scores."""
        table = np.array([self._column(rung) for rung in rungs]).T
        signs, levels = np.array([-1, -1, -1, -1, 1, 1, 1, 1]), np.eye(3)[[0, 0, 0, 1, 1, 2, 2, 2]]
        scores = np.hstack([(table[:-1] - 1) / self._width, -levels]) * signs[:, None]
        used = np.flatnonzero(self._family.sizes)
        rows = np.vstack([scores[used], np.append(table[-1] / loss, [0, 0, 0])])
        if not np.isfinite(rows).all():
            return None
        weights = [1] * len(rungs)
        costs, bounds = [0] * len(rungs) + [-1, 0, 1], [(0, None)] * len(rungs) + [(None, None)] * 3
        solved = linprog(costs, rows, [-_ROOM] * len(used) + [1], [[*weights, 0, 0, 0]], [1], bounds)
        if not solved.success:
            return None
        prices = np.append(np.zeros(len(GROUPS)), solved.ineqlin.marginals[-1] * self._width / loss)
        prices[used] = solved.ineqlin.marginals[:-1] * signs[used]
        mixture = {rung: weight for rung, weight in zip(rungs, solved.x, strict=False) if weight * _PARTS > 1}
        return _Solution(mixture, -solved.fun * self._width, prices)

    def fitted(self, design: Design, rungs: Sequence[Rung]) -> Ladder | None:
        """The widest mixture of about these rungs that leaves the error needed."""
        rungs, loss = _scaled(rungs, [0, 0.8, 0.95, 1, 1.05, 1.25]), self._loss_for(design)
        target, best = self.goal.log_error + _SPARE, None
        for _ in range(_PASSES):
            if not (solved := self._solved(rungs, loss)):
                break
            gap, transform = self._family.mixed(
                design, list(solved.mixture), np.array([*solved.mixture.values()])
            )
            log_error = transform.rough_log_error()
            if log_error > self.goal.log_error + 10 * MARGIN and gap > 0:
                best = Ladder(self, design, solved.mixture, gap)
                if log_error < target + 2 * _SPARE:
                    break
            if not -math.inf < log_error < -math.log(2):
                break
            loss *= (float(ndtri_exp(target)) / float(ndtri_exp(log_error))) ** 2
        return best
