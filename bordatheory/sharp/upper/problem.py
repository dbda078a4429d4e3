"""What an upper bound is about: a count, a design and a tolerance, on a scale where scores lie in [−1, 1]."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from bordatheory.model.design import Design, Rounds
from bordatheory.model.estimator import SUMS, Estimator
from bordatheory.model.setting import Setting, read_tolerance
from bordatheory.sharp.upper.places import largest_gap, level_counts, variance_profile


class RankingKind(NamedTuple):
    """A kind of ranking that bears on W_b − W_a: its number per unit of exposure, and what it can add."""

    weight: Fraction
    low: Fraction
    high: Fraction

    @property
    def size(self) -> Fraction:
        return max(-self.low, self.high)


@dataclass(frozen=True)
class Problem:
    setting: Setting
    design: Design
    tolerance: int
    count: Estimator

    def __post_init__(self) -> None:
        read_tolerance(self.setting.n, self.setting.k, self.tolerance)

    @property
    def rate(self) -> Fraction:
        """The chance of seeing one subset's ranking. Among rankings of random subsets it is taken as 0."""
        return self.design.p if isinstance(self.design, Rounds) else Fraction(0)

    @property
    def centre(self) -> Fraction:
        return self.count.centre(self.setting.beta)

    @property
    def unit(self) -> Fraction:
        return 1 - self.centre

    @cached_property
    def scores(self) -> tuple[Fraction, ...]:
        centre, unit = self.centre, self.unit
        return tuple((score - centre) / unit for score in self.setting.beta)

    @cached_property
    def shared(self) -> Fraction:
        """The share of an item's rankings that show a given other item too."""
        return Fraction(self.setting.m - 1, self.setting.n - 1)

    @cached_property
    def terms(self) -> list[RankingKind]:
        first, last = self.scores[0], self.scores[-1]
        alone = [RankingKind(1 - self.shared, last, first), RankingKind(1 - self.shared, -first, -last)]
        return [RankingKind(self.shared, last - first, first - last), *(alone if self.shared < 1 else [])]

    @cached_property
    def sides(self) -> tuple[int, int]:
        """How many items must lead and how many must trail, the smaller number first."""
        k, rest = self.setting.k - self.tolerance, self.setting.n - self.setting.k - self.tolerance
        return min(k, rest), max(k, rest)

    @cached_property
    def levels(self) -> tuple[list[int], list[int]]:
        """The items at each variance level: on the smaller side, and on both."""
        profile = variance_profile(self.setting.n, self.scores)
        return level_counts(profile, self.sides[0]), level_counts(profile, sum(self.sides))

    @property
    def largest_gap(self) -> Fraction:
        return largest_gap(self.setting, self.tolerance)

    @cached_property
    def equivalents(self) -> list["Problem"]:
        """This problem, and that of the other count where both always select the same items."""
        if self.shared == 1 or self.rate == 1:
            return [replace(self, count=count) for count in SUMS]
        return [self]
