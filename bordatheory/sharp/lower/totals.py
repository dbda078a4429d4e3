"""The scores of a model that ranks all n items, and shows each subset in that order."""

from functools import cache, lru_cache
from itertools import accumulate

from flint import arb

from bordatheory.model.scoring import Beta
from bordatheory.numerics.balls import ball, whole_multiples


def hypergeometric(population: int, marked: int, draws: int) -> dict[int, arb]:
    """The law of the number of marked items among those drawn."""
    first = max(0, draws - population + marked)
    weights = [arb(1)]
    for count in range(first, min(marked, draws)):
        fewer = (count + 1) * (population - marked - draws + count + 1)
        weights.append(weights[-1] * ((marked - count) * (draws - count)) / fewer)
    total = sum(weights, arb(0))
    return {count: weight / total for count, weight in enumerate(weights, first)}


class Totals:
    """`first(s)` adds up the scores of the first s items of the full ranking, and `last(s)` of the last s."""

    def __init__(self, n: int, beta: Beta) -> None:
        self.n, self.m = n, len(beta)
        self.heads = [arb(0), *accumulate(map(ball, beta))]
        self.tails = [arb(0), *accumulate(map(ball, reversed(beta)))]
        self.first = cache(lambda size: self._total(self.heads, size))
        self.last = cache(lambda size: self._total(self.tails, size))

    def _total(self, sums: list[arb], size: int) -> arb:
        shown = hypergeometric(self.n, size, self.m)
        return sum((chance * sums[count] for count, chance in shown.items()), arb(0)) * self.n / self.m


totals_of = lru_cache(maxsize=4)(Totals)


@lru_cache(maxsize=16)
def whole_sums(beta: Beta) -> tuple[list[int], int]:
    """β₁ + … + β_t for t from 0 to m, times the scale that makes them whole, and that scale."""
    points, scale = whole_multiples(beta)
    return [0, *accumulate(points)], scale


@lru_cache(maxsize=16)
def widest_gap(n: int, k: int, beta: Beta) -> arb:
    """The greatest Δ_k of any model."""
    m, (sums, scale) = len(beta), whole_sums(beta)
    leads = (chance * (m * sums[top] - top * sums[m]) for top, chance in hypergeometric(n, k, m).items())
    return sum(leads, arb(0)) * n * n / (scale * m * m * k * (n - k))
