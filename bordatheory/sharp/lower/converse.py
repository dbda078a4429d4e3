"""What every lower bound speaks of: a design, a goal, and a gap at which no estimator meets that goal."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import arb

from bordatheory.model.design import Design
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import ball

# What a search gives away, so that rounding cannot undo the inequality that it has to certify.
MARGIN = 1e-7


@dataclass(frozen=True)
class Goal:
    """Every estimator is to miss more than `tolerance` top items with a probability above `error`."""

    setting: Setting
    error: Fraction
    tolerance: int
    strict: bool = True
    """False if a probability equal to `error` will do."""

    @cached_property
    def log_error(self) -> float:
        """The logarithm of the error, as a float."""
        return float(ball(self.error).log())


class Converse(ABC):
    """A family of models with a gap of at least `gap`, on which `design` is too small for the goal."""

    name: str
    design: Design

    @property
    @abstractmethod
    def gap(self) -> arb:
        """A point, rounded down."""

    @property
    @abstractmethod
    def evidence(self) -> dict[str, Any] | None:
        """The method's part of a certificate, or None if the error cannot be certified."""

    @abstractmethod
    def resized(self, design: Design) -> "Converse | None":
        """The same construction, with the widest gap that another sample allows."""


def short_decimal(value: arb | float) -> str:
    """A decimal of 12 digits near `value`, as a certificate holds it."""
    digits, _, exponent = arb(value).mid().mid_rad_10exp(12)
    text = str(abs(digits))
    if not digits:
        return "0"
    return f"{'-' if digits < 0 else ''}{text[0]}.{text[1:12] or 0}e{int(exponent) + len(text) - 1}"
