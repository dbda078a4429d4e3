"""What an upper bound is about: a count, a design and a tolerance, on a scale where scores lie in [−1, 1]."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from statistics import fmean
from typing import NamedTuple

from bordatheory.model.design import Design, Rounds
from bordatheory.model.estimator import SUMS
from bordatheory.model.setting import Setting, read_tolerance
from bordatheory.sharp.upper.places import (
    boundary_centre,
    boundary_scores,
    largest_gap,
    level_counts,
    variance_profile,
)


class RankingKind(NamedTuple):
    """A kind of ranking that bears on a leader and a trailer, with its number per unit of exposure."""

    name: str
    weight: Fraction
    corners: tuple[tuple[Fraction, Fraction], ...]
    """The extremes of what it gives the leader and the trailer."""

    @property
    def low(self) -> Fraction:
        """The least that it adds to the trailer's lead."""
        return min(trailer - leader for leader, trailer in self.corners)

    @property
    def high(self) -> Fraction:
        """The most that it adds to the trailer's lead."""
        return max(trailer - leader for leader, trailer in self.corners)


@dataclass(frozen=True)
class Problem:
    """A count with its centre, in a design and with a tolerance."""

    setting: Setting
    design: Design
    tolerance: int
    centre: Fraction
    """What the count takes off each score."""
    only_coq: bool = False

    def __post_init__(self) -> None:
        read_tolerance(self.setting.n, self.setting.k, self.tolerance)

    @property
    def rate(self) -> Fraction:
        """The chance of seeing one subset's ranking. Among rankings of random subsets it is taken as 0."""
        return self.design.p if isinstance(self.design, Rounds) else Fraction(0)

    @property
    def unit(self) -> Fraction:
        """The largest distance of a score from the centre."""
        return max(1 - self.centre, self.centre - self.setting.beta[-1])

    @cached_property
    def scores(self) -> tuple[Fraction, ...]:
        """The scores less the centre, in that unit."""
        centre, unit = self.centre, self.unit
        return tuple((score - centre) / unit for score in self.setting.beta)

    @cached_property
    def shared(self) -> Fraction:
        """The share of an item's rankings that show a given other item too."""
        return Fraction(self.setting.m - 1, self.setting.n - 1)

    @property
    def shown(self) -> Fraction:
        """The share of all rankings that show a given item."""
        return Fraction(self.setting.m, self.setting.n)

    @cached_property
    def terms(self) -> list[RankingKind]:
        """The kinds of ranking that can hold a leader or a trailer."""
        ends, absent = (self.scores[-1], self.scores[0]), (Fraction(0),)
        kinds = [
            RankingKind("both", self.shared, tuple(product(ends, ends))),
            RankingKind("trailer", 1 - self.shared, tuple(product(absent, ends))),
            RankingKind("leader", 1 - self.shared, tuple(product(ends, absent))),
        ]
        return [kind for kind in kinds if kind.weight]

    @cached_property
    def boundary(self) -> list[Fraction]:
        """The least mean of a leader, and the greatest of a trailer."""
        return [(score - self.centre) / self.unit for score in boundary_scores(self.setting, self.tolerance)]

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
        """The largest gap that any model has."""
        return largest_gap(self.setting, self.tolerance)

    @property
    def is_even(self) -> bool:
        """Whether all items are shown equally often, so that all centres select the same items."""
        return 1 in (self.shared, self.rate)

    @cached_property
    def analysed(self) -> "Problem":
        """This problem or, where the centre is immaterial, the one whose centre suits floats best."""
        return replace(self, centre=boundary_centre(self.setting, self.tolerance)) if self.is_even else self

    @cached_property
    def equivalents(self) -> list["Problem"]:
        """This problem, and those with other centres where all select the same items."""
        if not self.is_even:
            return [self]
        beta = self.setting.beta
        width = 1 - beta[-1]
        # The mean score gives the least variance in all, and the midpoint the least for one item.
        mean_share = fmean((score - beta[-1]) / width for score in beta)
        centres = [
            *(count.centre(beta) for count in SUMS),
            boundary_centre(self.setting, self.tolerance),
            beta[-1],
            beta[-1] + width * Fraction(round(10 * mean_share + 5), 20),
        ]
        return [replace(self, centre=centre) for centre in dict.fromkeys(centres)]
