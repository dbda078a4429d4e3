"""The independent terms of the difference between two items' totals, and exact tails of their sum."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from bordatheory.exact.convolution import Law, chance_of_at_most
from bordatheory.model.ranking_models import Ranking, RankingModel


@dataclass(frozen=True)
class Term:
    """A random variable, as its possible values with their chances. Only a tail needs the chances as numbers."""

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


# Independent terms, each with how many independent copies of it there are.
Copies = Sequence[tuple[Term, int]]


def one_round(
    model: RankingModel, subset: Ranking, p: Fraction, value: Callable[[Ranking], Fraction]
) -> Term:
    """`value` of the subset's ranking if that is observed, and otherwise 0."""
    law: defaultdict[Fraction, Fraction] = defaultdict(Fraction, {Fraction(0): 1 - p})
    for ranking, chance in model.law(subset).items():
        law[value(ranking)] += p * chance
    return Term({outcome: chance for outcome, chance in law.items() if chance})


def upper_tail(terms: Sequence[Term], threshold: Fraction, rounds: int = 1) -> Fraction:
    """The chance that `rounds` independent copies of every term add up to at least `threshold`."""
    return lower_tail([(-term, rounds) for term in terms], -threshold)


def lower_tail(copies: Copies, threshold: Fraction) -> Fraction:
    """The chance that the copies add up to at most `threshold`."""
    lows = [min(term.law) for term, _ in copies]
    room = threshold - sum(low * count for low, (_, count) in zip(lows, copies, strict=True))
    if room < 0 or threshold >= sum(max(term.law) * count for term, count in copies):
        return Fraction(room >= 0)
    rises = [{x - low: c for x, c in term.law.items()} for low, (term, _) in zip(lows, copies, strict=True)]
    scale = math.lcm(*(rise.denominator for law in rises for rise in law))
    step = Fraction(math.gcd(*(int(rise * scale) for law in rises for rise in law)), scale)
    draws: list[tuple[Law, int]] = [
        ({(rise // step,): chance for rise, chance in law.items()}, count)
        for law, (_, count) in zip(rises, copies, strict=True)
    ]
    return chance_of_at_most(draws, room // step)
