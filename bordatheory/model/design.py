"""The two ways of choosing which subsets are ranked, and how often each shows an item."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Self

from bordatheory.model.setting import Setting
from bordatheory.numerics.reading import Number, read_integer


@dataclass(frozen=True)
class Design(ABC):
    """How a study chooses the subsets that are ranked, and how large it is."""

    n: int
    m: int
    size: int
    unit: ClassVar[str]
    """What `size` counts."""

    @property
    @abstractmethod
    def expected_rankings(self) -> Fraction:
        """How many rankings are observed, on average."""

    @property
    @abstractmethod
    def inputs(self) -> dict[str, Any]:
        """The keys `p`, `r` and `rankings`; None for those of the other design."""

    @cached_property
    def exposure(self) -> Fraction:
        """How many rankings hold a given item, on average."""
        return self.expected_rankings * self.m / self.n

    def resized(self, size: int) -> Self:
        """The same design with another size."""
        return replace(self, size=size)


@dataclass(frozen=True)
class Rounds(Design):
    """The paper's design: every subset is ranked in each round, and seen with probability p."""

    p: Fraction
    unit = "rounds"

    @cached_property
    def expected_rankings(self) -> Fraction:
        return self.p * self.size * math.comb(self.n, self.m)

    @property
    def inputs(self) -> dict[str, Any]:
        return {"p": self.p, "r": self.size, "rankings": None}


@dataclass(frozen=True)
class RandomSubsets(Design):
    """A fixed number of rankings, each of a subset drawn uniformly, with replacement."""

    unit = "rankings"

    @property
    def expected_rankings(self) -> Fraction:
        return Fraction(self.size)

    @property
    def inputs(self) -> dict[str, Any]:
        return {"p": None, "r": None, "rankings": self.size}


def read_design(setting: Setting, rankings: Number | None = None, least: int = 1) -> Design:
    """So many rankings of random subsets or, without them, the setting's rounds."""
    if rankings is None:
        return Rounds(setting.n, setting.m, setting.r, setting.p)
    return RandomSubsets(setting.n, setting.m, read_integer(rankings, "rankings", minimum=least))
