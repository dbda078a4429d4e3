"""Small models on which the upper bounds and the steps of their proofs are tried, smallest first."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations, product
from typing import Any

from bordatheory.exact.literal import associated_scores, score_gap
from bordatheory.exact.observations import points
from bordatheory.exact.pair_terms import Term, one_round
from bordatheory.model.formula import Formula
from bordatheory.model.point import Point
from bordatheory.model.ranking_models import ProbabilityTable, Ranking
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import to_fmpq
from bordatheory.numerics.enclosure import Side, certify, round_to_digits
from bordatheory.paper import formulas as paper

# A model as plain data: each ranking that can occur, with its probability.
Chances = tuple[tuple[Ranking, Fraction], ...]

_ALPHA_DIGITS = 8
_RATES = (Fraction(1), Fraction(1, 2), Fraction(1, 5))


def subsets(n: int, m: int) -> list[Ranking]:
    """Every m-subset of the items 1 to n."""
    return list(combinations(range(1, n + 1), m))


def chances_of(weighted: list[tuple[Ranking, Fraction]]) -> Chances:
    """The chance of each ranking, where one may be listed more than once."""
    totals: dict[Ranking, Fraction] = {}
    for ranking, chance in weighted:
        totals[ranking] = totals.get(ranking, 0) + chance
    return tuple((ranking, chance) for ranking, chance in sorted(totals.items()) if chance)


def noisy_order(n: int, m: int, chance: Fraction) -> Chances:
    """Each subset comes in increasing order with this chance, and otherwise reversed."""
    return chances_of([pair for v in subsets(n, m) for pair in ((v, chance), (v[::-1], 1 - chance))])


def shuffled(subset: Ranking, generator: random.Random) -> Ranking:
    """The subset in a random order."""
    return tuple(generator.sample(subset, len(subset)))


def small_models(n: int, m: int, deep: bool) -> list[Chances]:
    """A sorted model, a noisy one, and seeded random ones."""
    generator = random.Random(f"{n} {m}")
    models = [noisy_order(n, m, Fraction(1)), noisy_order(n, m, Fraction(3, 4))]
    for draws in (1, 2, 3, 5, 8) if deep else (3,):
        chance = Fraction(1, draws)
        models.append(chances_of([(shuffled(v, generator), chance) for v in subsets(n, m) * draws]))
    return list(dict.fromkeys(models))


def sizes(largest: int) -> list[tuple[int, int]]:
    """Every (n, m) up to this n."""
    return [(n, m) for n in range(2, largest + 1) for m in range(2, n + 1)]


def largest_alpha(setting: Setting, gap: Fraction, threshold: Formula | None = None) -> Fraction:
    """A rational just below the largest α whose class holds a model with this gap."""
    point = Point(setting, alpha=1)
    alpha = certify(lambda: to_fmpq(gap) / point.raw(threshold or paper.THRESHOLD))
    return Fraction(round_to_digits(alpha.lower, _ALPHA_DIGITS, Side.DOWN))


@dataclass(frozen=True)
class Instance:
    """A setting, and a model given by the chance of each ranking."""

    setting: Setting
    chances: Chances

    @cached_property
    def model(self) -> ProbabilityTable:
        """The chances as a ranking model."""
        return ProbabilityTable(dict(self.chances), self.setting.n)

    @cached_property
    def scores(self) -> dict[int, Fraction]:
        """The associated score of each item."""
        return dict(enumerate(associated_scores(self.model, self.setting.beta), start=1))

    @cached_property
    def order(self) -> list[int]:
        """The items, best first."""
        return sorted(self.scores, key=lambda item: -self.scores[item])

    @property
    def inputs(self) -> dict[str, Any]:
        """What a case shows of it."""
        return {**self.setting.inputs, "beta": self.setting.beta, "model": self.chances}

    def gap(self, tolerance: int = 0) -> Fraction:
        """The model's gap at this tolerance."""
        return score_gap(self.scores.values(), self.setting.k, tolerance)


@dataclass(frozen=True)
class Pair:
    """An item a of the top k, and an item b outside it."""

    instance: Instance
    a: int
    b: int

    @cached_property
    def inputs(self) -> dict[str, Any]:
        """What a case shows of it."""
        return {**self.instance.inputs, "a": self.a, "b": self.b}

    def holding(self, *items: int) -> list[Ranking]:
        """The subsets that hold, of a and b, just these."""
        return [v for v in self.instance.model.subsets() if {self.a, self.b}.intersection(v) == set(items)]

    def lead(self, ranking: Ranking) -> Fraction:
        """What one observed ranking adds to W_a − W_b."""
        beta = self.instance.setting.beta
        return points(ranking, self.a, beta) - points(ranking, self.b, beta)

    @cached_property
    def leads(self) -> dict[Ranking, Term]:
        """What one round of each subset adds to W_a − W_b."""
        model, p = self.instance.model, self.instance.setting.p
        return {v: one_round(model, v, p, self.lead) for v in model.subsets() if self.a in v or self.b in v}

    @cached_property
    def rho(self) -> int:
        """ρ, counted."""
        return sum(self.a in subset for subset in self.leads)


def small_instances(deep: bool) -> Iterator[Instance]:
    """Each small model under two rules and several rates, smallest first."""
    for n, m in sizes(5 if deep else 4):
        for beta, p, k in product(("linear", "dowdall"), _RATES, range(1, n)):
            yield from (Instance(Setting(n, m, k, p, 1, beta), model) for model in small_models(n, m, deep))


@cache
def pairs(deep: bool) -> tuple[Pair, ...]:
    """For each small instance, the pair that is closest and the pair that is furthest apart."""
    return tuple(
        Pair(instance, instance.order[high], instance.order[low])
        for instance in small_instances(deep)
        for high, low in dict.fromkeys(
            [(instance.setting.k - 1, instance.setting.k), (0, instance.setting.n - 1)]
        )
    )
