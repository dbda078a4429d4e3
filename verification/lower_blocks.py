"""The blocks and the ladder of docs/proofs/lower-bounds.md: their scores, and the error between two members."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import accumulate

from intervals import Interval
from lower_functions import PI, ZERO, cosh, exp, log1p, sinh, tanh
from lower_scores import FullRanking, drawn

_MIRROR = str.maketrans("WHLwhl", "whlWHL")

# A kind of subset: its chance, what counts its subsets, and the weight and edge of each of its coins.
Kind = tuple[Interval, Callable[[], int], list[tuple[Fraction, Interval]]]


def failing_share(block: int, top: int, tolerance: int) -> Fraction:
    """φ, for two blocks and no middle."""
    few = min(top, 2 * block - top)
    fails = [
        sum(
            math.comb(few, i) * math.comb(block - few, held - i)
            for i in range(min(held + 1, few - tolerance))
        )
        / Fraction(math.comb(block, held))
        for held in range(few + 1)
    ]
    return min(one + other for one, other in zip(fails, reversed(fails), strict=True))


@dataclass(frozen=True)
class TwoBlocks:
    ranking: FullRanking
    sizes: dict[str, int]
    """Of the groups T, W, M, L and B."""
    weights: dict[str, Fraction]
    spread: Interval

    def _start(self, order: str, group: str) -> int:
        return sum(self.sizes[other] for other in order[: order.index(group)])

    def score(self, group: str) -> Interval:
        total = ZERO
        for order, weight in self.weights.items():
            start = self._start(order, group)
            total += self.ranking.mean(start, start + self.sizes[group]) * weight
        return total

    @cached_property
    def _coins(self) -> dict[tuple[int, int], tuple[Interval, list[tuple[Fraction, Interval]]]]:
        """For i items of one block and j of the other: the chance of such a subset, and each order's stake."""
        n, m, sums, block = self.ranking.n, self.ranking.m, self.ranking.sums, self.sizes["W"]
        law = cache(drawn)

        def lead(order: str, i: int, j: int) -> Interval:
            """The winning block's i scores, less the losing block's j."""
            before_winner = law(n - 2 * block, self._start(order, "W"), m - i - j)
            before_loser = law(n - 2 * block, self._start(order, "L") - block, m - i - j)
            won = sum((chance * (sums[at + i] - sums[at]) for at, chance in before_winner.items()), ZERO)
            lost = (chance * (sums[at + i + j] - sums[at + i]) for at, chance in before_loser.items())
            return won - sum(lost, ZERO)

        return {
            (i, j): (
                first * second,
                [
                    (weight, (lead(order, i, j) + lead(order, j, i)) / 2)
                    for order, weight in self.weights.items()
                ],
            )
            for i, first in drawn(n, block, m).items()
            for j, second in drawn(n - block, block, m - i).items()
            if i + j
        }

    def gap(self) -> Interval:
        total = ZERO
        for chance, coins in self._coins.values():
            total += chance * sum(
                (stake * tanh(self.spread * stake) * weight for weight, stake in coins), ZERO
            )
        return total * Fraction(self.ranking.n, self.ranking.m * self.sizes["W"])

    def kinds(self) -> Iterator[Kind]:
        n, m, block = self.ranking.n, self.ranking.m, self.sizes["W"]

        def subsets(i: int, j: int) -> int:
            return math.comb(block, i) * math.comb(block, j) * math.comb(n - 2 * block, m - i - j)

        for (i, j), (chance, coins) in self._coins.items():
            yield chance, partial(subsets, i, j), [(weight, self.spread * stake) for weight, stake in coins]


@dataclass(frozen=True)
class Ladder:
    beta: tuple[Fraction, ...]
    sizes: dict[str, int]
    """Of the groups T, W, H, L, h, l, w and B."""
    rungs: list[tuple[Fraction, str, list[Fraction]]]
    """Each has a weight, an order and three spreads."""

    def _held(self, groups: str, draws: int) -> Iterator[dict[str, int]]:
        """The ways to share the draws among these groups."""
        if not groups:
            yield {}
            return
        room = sum(self.sizes[group] for group in groups[1:])
        for count in range(max(0, draws - room), min(draws, self.sizes[groups[0]]) + 1):
            yield from ({groups[0]: count, **rest} for rest in self._held(groups[1:], draws - count))

    @cached_property
    def outcome(self) -> tuple[dict[str, Interval], list[Kind]]:
        """The groups' scores in the first member, and the kinds of subset."""
        n, m, sums = sum(self.sizes.values()), len(self.beta), [Fraction(0), *accumulate(self.beta)]
        kinds: list[Kind] = []
        totals, mean = dict.fromkeys(self.sizes, ZERO), cache(lambda edge: tanh(Interval.of(edge)))

        def points(order: str, held: dict[str, int]) -> dict[str, Fraction]:
            ends = accumulate(held[group] for group in order)
            return {
                group: sums[end] - sums[end - held[group]] for group, end in zip(order, ends, strict=True)
            }

        for held in self._held("".join(self.sizes), m):
            subsets = math.prod(math.comb(self.sizes[group], count) for group, count in held.items())
            chance, coins = Fraction(subsets, math.comb(n, m)), []
            for weight, order, spreads in self.rungs:
                own, other = points(order, held), points(order.translate(_MIRROR), held)
                leads = (own[x] - own[x.lower()] - other[x] + other[x.lower()] for x in "WHL")
                edge = sum(
                    (spread * lead / 2 for spread, lead in zip(spreads, leads, strict=True)), Fraction(0)
                )
                coins.append((weight, Interval.of(edge)))
                for group in (group for group in totals if held[group]):
                    won = mean(edge) * (own[group] - other[group]) + (own[group] + other[group])
                    totals[group] += won * (chance * weight / 2)
            kinds.append((Interval.of(chance), partial(int, subsets), coins))
        return {
            group: totals[group] * Fraction(n, m * size) for group, size in self.sizes.items() if size
        }, kinds


def two_member_error(
    kinds: Iterable[Kind], size: int, rate: Fraction | None, step: Interval, points: int
) -> Interval:
    """At most the Bayes error. `rate` is None for rankings of random subsets."""
    slots, mean_loss, mean_square = [], ZERO, ZERO
    terms = cache(lambda edge: (sinh(edge / 2) ** 2 / cosh(edge), edge**2 / cosh(edge)))
    for chance, subsets, coins in kinds:
        loss, square = (sum((terms(edge)[i] * (2 * weight) for weight, edge in coins), ZERO) for i in (0, 1))
        mean_loss, mean_square = mean_loss + chance * loss, mean_square + chance * square
        if rate is not None:
            slots.append((size * subsets(), loss * rate, square * rate))
    log_affinity = total = bend = ZERO
    for count, loss, square in [(size, mean_loss, mean_square)] if rate is None else slots:
        even = Interval.of(count + count % 2)
        log_affinity += even * log1p(-loss)
        total, bend = total + even * square / (1 - loss), bend.max(square / (1 - loss))
    area = ZERO
    for index in range(1, points + 1):
        time = (step * index) ** 2
        if bend * time < 1:
            area += exp(log1p(-bend * time) * total / bend) / (time + "0.25")
    return exp(log_affinity) * area * step / (2 * PI)
