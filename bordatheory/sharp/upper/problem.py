"""What an upper bound is about: a count, a design and a tolerance, on a scale where scores lie in [−1, 1]."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from bordatheory.model.design import Design, Rounds
from bordatheory.model.setting import Setting, read_tolerance
from bordatheory.sharp.upper.places import (
    boundary_centre,
    largest_gap,
)


@dataclass(frozen=True)
class Problem:
    """A count with its centre, in a design and with a tolerance."""

    setting: Setting
    design: Design
    tolerance: int
    centre: Fraction
    """What the count takes off each score."""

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
    def sides(self) -> tuple[int, int]:
        """How many items must lead and how many must trail, the smaller number first."""
        k, rest = self.setting.k - self.tolerance, self.setting.n - self.setting.k - self.tolerance
        return min(k, rest), max(k, rest)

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
