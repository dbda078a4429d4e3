"""Eq 59's hard instances, smallest first, with what the definitions give for them.

Several claims share each list, so it is cached. Nothing here knows a formula of the paper.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from typing import Any

from bordatheory.checking.grid import scoring_vectors, sizes
from bordatheory.exact.literal import place_probabilities, scores_from_places, subset_divergence
from bordatheory.exact.symmetric import hard_scores
from bordatheory.model.ranking_models import HardInstance, Ranking
from bordatheory.model.scoring import Beta, scoring_vector
from bordatheory.numerics.logsum import LogSum

Size = tuple[int, int, int]

HALF = Fraction(1, 2)
ENUMERATION = "enumeration of every ranking"
BOTH_ENGINES = "enumeration of every ranking, and counting by symmetry for larger n"

# Up to this n, every size is tried with several values of the other parameters.
_VARIED_UP_TO = 5


def literal_sizes(deep: bool) -> list[Size]:
    """The sizes (n, m, k) at which every ranking is visited."""
    if not deep:
        return list(sizes(6))
    return [(n, m, k) for n, m, k in sizes(9) if n < 9 or m <= 6 or k == 4]


def symmetric_sizes(deep: bool) -> list[Size]:
    """The larger sizes (n, m, k), at which rankings that look alike are counted."""
    if not deep:
        return [*sizes(8, 7), *product([60], (2, 3, 30, 59, 60), (1, 30, 59))]
    return [*sizes(16, 10), *product([60], range(2, 61), (1, 2, 3, 15, 30, 45, 58, 59))]


@dataclass(frozen=True)
class HardScores:
    """The scores of a top item and of any other, in one hard instance."""

    n: int
    m: int
    k: int
    delta: Fraction
    beta: Beta
    top: Fraction
    """τ_(k)."""
    rest: Fraction
    """τ_(k+1)."""

    @property
    def inputs(self) -> dict[str, Any]:
        """The instance's parameters."""
        return {"n": self.n, "m": self.m, "k": self.k, "delta": self.delta, "beta": self.beta}

    @property
    def slope(self) -> Fraction:
        """Δ_k/δ."""
        return (self.top - self.rest) / self.delta

    @property
    def g(self) -> Fraction:
        """What g must be for Lemma 6 to hold."""
        return self.slope * math.comb(self.n - 1, self.m - 1)


def _enumerated_scores(n: int, m: int, k: int) -> Iterator[HardScores]:
    for delta in (HALF, Fraction(1)) if n <= _VARIED_UP_TO else (HALF,):
        places = place_probabilities(HardInstance.member(n, m, k, delta))
        for beta in scoring_vectors(m):
            ordered = sorted(scores_from_places(places, beta), reverse=True)
            yield HardScores(n, m, k, delta, beta, ordered[k - 1], ordered[k])


def _counted_scores(n: int, m: int, k: int) -> HardScores:
    delta, beta = Fraction(2, 7), scoring_vector("dowdall" if (m + k) % 2 else "linear", m)
    return HardScores(n, m, k, delta, beta, *hard_scores(HardInstance.member(n, m, k, delta), beta))


@cache
def scored_instances(deep: bool) -> tuple[HardScores, ...]:
    """The hard instances with their scores, smallest first."""
    enumerated = (scores for size in literal_sizes(deep) for scores in _enumerated_scores(*size))
    return (*enumerated, *(_counted_scores(*size) for size in symmetric_sizes(deep)))


@cache
def counted_h(n: int, m: int, k: int) -> Fraction:
    """h as a count: the perturbed subsets that hold item k, and those that hold item k + 1, over C(m, q)."""
    q = HardInstance.member(n, m, k, 0).q
    perturbed = [subset for subset in combinations(range(1, n + 1), m) if sum(v <= k for v in subset) == q]
    return Fraction(sum((k in subset) + (k + 1 in subset) for subset in perturbed), math.comb(m, q))


@dataclass(frozen=True)
class HardPair:
    """M^a and M^b, observed at rate p."""

    n: int
    m: int
    k: int
    delta: Fraction
    p: Fraction
    a: int
    b: int

    @property
    def parameters(self) -> dict[str, Any]:
        """What the two instances share."""
        return {"n": self.n, "m": self.m, "k": self.k, "delta": self.delta, "p": self.p}

    @property
    def inputs(self) -> dict[str, Any]:
        """The same, with the item in which each differs."""
        return {**self.parameters, "a": self.a, "b": self.b}

    def models(self) -> tuple[HardInstance, HardInstance]:
        """The two instances."""
        first, second = (HardInstance.member(self.n, self.m, self.k, self.delta, x) for x in (self.a, self.b))
        return first, second


@cache
def divergences_by_subset(pair: HardPair) -> dict[Ranking, LogSum]:
    """The divergence of one round of each subset, with the factor p."""
    first, second = pair.models()
    return {subset: subset_divergence(first, second, [subset]) * pair.p for subset in first.subsets()}


def enumerable_pairs(deep: bool) -> Iterator[HardPair]:
    """Pairs of hard instances that are small enough to visit every ranking."""
    for n, m, k in literal_sizes(deep):
        yield HardPair(n, m, k, HALF, Fraction(1), k, k + 1)
        if n <= _VARIED_UP_TO:
            yield HardPair(n, m, k, Fraction(1, 100), Fraction(1, 3), n, k)
            yield HardPair(n, m, k, Fraction(99, 100), HALF, k, n)
