"""Scores in a model that ranks all n items, and shows each subset in that order."""

from fractions import Fraction
from functools import cache
from itertools import accumulate

from intervals import Interval
from lower_functions import ONE, ZERO


def drawn(population: int, marked: int, draws: int) -> dict[int, Interval]:
    """The hypergeometric law."""
    counts = range(max(0, draws - population + marked), min(marked, draws) + 1)
    weights = [ONE]
    for i in counts[1:]:
        weights.append(
            weights[-1] * ((marked - i + 1) * (draws - i + 1)) / (i * (population - marked - draws + i))
        )
    total = sum(weights, ZERO)
    return {i: weight / total for i, weight in zip(counts, weights, strict=True)}


class FullRanking:
    def __init__(self, n: int, beta: tuple[Fraction, ...]) -> None:
        self.n, self.m = n, len(beta)
        self.sums = [ZERO, *accumulate(map(Interval.of, beta))]
        self._ahead, self._behind = cache(self._first), cache(self._last)

    def _first(self, size: int) -> Interval:
        return sum((chance * self.sums[i] for i, chance in drawn(self.n, size, self.m).items()), ZERO)

    def _last(self, size: int) -> Interval:
        law = drawn(self.n, size, self.m)
        return sum((chance * (self.sums[-1] - self.sums[-1 - i]) for i, chance in law.items() if i), ZERO)

    def mean(self, start: int, end: int) -> Interval:
        """The mean score of the items in the places from start + 1 to end. It counts from the nearer end."""
        if start <= self.n - end:
            total = self._ahead(end) - self._ahead(start)
        else:
            total = self._behind(self.n - start) - self._behind(self.n - end)
        return total * Fraction(self.n, self.m * (end - start))
