"""The independent terms of the difference between two items' totals, and exact tails of their sum."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from bordatheory.exact.convolution import Budget, convolve
from bordatheory.model.ranking_models import Ranking, RankingModel


@dataclass(frozen=True)
class Term:
    """A random variable, as its possible values with their chances."""

    law: Mapping[Fraction, Fraction]

    @cached_property
    def mean(self) -> Fraction:
        """The term's mean."""
        return sum((value * chance for value, chance in self.law.items()), Fraction(0))

    @cached_property
    def variance(self) -> Fraction:
        """The term's variance."""
        return sum(((value - self.mean) ** 2 * chance for value, chance in self.law.items()), Fraction(0))

    def __neg__(self) -> "Term":
        return Term({-value: chance for value, chance in self.law.items()})


def one_round(
    model: RankingModel, subset: Ranking, p: Fraction, value: Callable[[Ranking], Fraction]
) -> Term:
    """`value` of the subset's ranking if that is observed, and otherwise 0."""
    law: defaultdict[Fraction, Fraction] = defaultdict(Fraction, {Fraction(0): 1 - p})
    for ranking, chance in model.distribution(subset).items():
        law[value(ranking)] += p * chance
    return Term({outcome: chance for outcome, chance in law.items() if chance})


def upper_tail(terms: Sequence[Term], threshold: Fraction, rounds: int = 1) -> Fraction:
    """The chance that `rounds` independent copies of every term add up to at least `threshold`."""
    scale = math.lcm(*(value.denominator for term in terms for value in term.law))
    lows = [min(term.law) for term in terms]
    draws: list[tuple[dict[tuple[int, ...], Fraction], int]] = [
        ({(int((value - low) * scale),): chance for value, chance in term.law.items()}, rounds)
        for term, low in zip(terms, lows, strict=True)
    ]
    totals, denominator = convolve({(0,): 1}, draws, Budget())
    least = math.ceil((threshold - rounds * sum(lows)) * scale)
    return Fraction(sum(weight for (total,), weight in totals if total >= least), denominator)
