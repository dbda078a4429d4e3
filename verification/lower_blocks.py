"""The block family of docs/lower-bounds.md: its scores, and the Bayes error of its two members."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property

from intervals import Interval
from lower_functions import PI, ZERO, cosh, exp, log1p, sinh, tanh
from lower_scores import FullRanking, drawn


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

    def error(self, size: int, rate: Fraction | None, step: Interval, points: int) -> Interval:
        """At most the Bayes error. `rate` is None for rankings of random subsets."""
        n, m, block = self.ranking.n, self.ranking.m, self.sizes["W"]
        slots, mean_loss, mean_square = [], ZERO, ZERO
        for (i, j), (chance, coins) in self._coins.items():
            loss = square = ZERO
            for weight, stake in coins:
                edge = self.spread * stake
                loss += sinh(edge / 2) ** 2 / cosh(edge) * (2 * weight)
                square += edge**2 / cosh(edge) * (2 * weight)
            mean_loss, mean_square = mean_loss + chance * loss, mean_square + chance * square
            if rate is not None:
                subsets = math.comb(block, i) * math.comb(block, j) * math.comb(n - 2 * block, m - i - j)
                slots.append((size * subsets, loss * rate, square * rate))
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
