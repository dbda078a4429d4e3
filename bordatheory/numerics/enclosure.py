"""A real number known to lie between two rationals."""

import decimal
import math
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Union

from bordatheory.errors import UndecidedError

# A Decimal is a rational too, and holds 1e-90000 in a few bytes.
End = Fraction | Decimal
Comparable = Union[int, float, End, "Enclosure"]

FULL_DIGITS = 17


class Side(Enum):
    """The direction in which rounding is safe."""

    UP = decimal.ROUND_CEILING
    DOWN = decimal.ROUND_FLOOR
    NEAREST = decimal.ROUND_HALF_EVEN


def round_to_digits(value: End, digits: int, side: Side = Side.NEAREST) -> Decimal:
    context = decimal.Context(digits, side.value, decimal.MIN_EMIN, decimal.MAX_EMAX)
    if isinstance(value, Fraction):
        value = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    return context.normalize(value)


def decimal_text(value: Decimal, digits: int) -> str:
    return format(value, "f" if -5 < value.adjusted() < digits else "e")


@dataclass(frozen=True, repr=False)
class Enclosure:
    """A real number that is certified to lie between two rationals.

    A comparison that the ends cannot decide raises an error.

    Args:
        lower: At most the number.
        upper: At least the number.
        safe: The side to which `str` and `float` round.

    >>> import bordatheory as bt
    >>> p0 = bt.formula("p0")(n=10, m=4, beta="dowdall")
    >>> isinstance(p0, bt.Enclosure), p0.text(4), p0 < 0.5
    (True, '0.3078', True)
    """

    lower: End
    upper: End
    safe: Side = Side.NEAREST

    @classmethod
    def exactly(cls, value: int | End, safe: Side = Side.NEAREST) -> "Enclosure":
        end = Fraction(value) if isinstance(value, int) else value
        return cls(end, end, safe)

    def rounding(self, safe: Side) -> "Enclosure":
        return replace(self, safe=safe)

    @property
    def safe_end(self) -> End:
        if self.safe is Side.NEAREST and self.lower <= 0 <= self.upper:
            return Fraction(0)
        return self.upper if self.safe is Side.UP else self.lower

    def text(self, digits: int = FULL_DIGITS) -> str:
        return decimal_text(round_to_digits(self.safe_end, digits, self.safe), digits)

    def compare(self, other: Comparable) -> int | None:
        """The sign of `self − other`, or None where the enclosures overlap."""
        lower, upper = _ends(other)
        if self.upper < lower:
            return -1
        if self.lower > upper:
            return 1
        return 0 if self.lower == self.upper == lower == upper else None

    def __contains__(self, value: int | float | End) -> bool:
        return self.lower <= value <= self.upper

    def _sign(self, other: Comparable) -> int:
        sign = self.compare(other)
        if sign is None:
            raise UndecidedError(f"{self} and {other} are too close to compare")
        return sign

    def __lt__(self, other: Comparable) -> bool:
        return self._sign(other) < 0

    def __le__(self, other: Comparable) -> bool:
        return self._sign(other) <= 0

    def __gt__(self, other: Comparable) -> bool:
        return self._sign(other) > 0

    def __ge__(self, other: Comparable) -> bool:
        return self._sign(other) >= 0

    def __float__(self) -> float:
        end = self.safe_end
        nearest = float(round_to_digits(end, 2 * FULL_DIGITS))
        if self.safe is Side.UP and nearest < end:
            return math.nextafter(nearest, math.inf)
        if self.safe is Side.DOWN and nearest > end:
            return math.nextafter(nearest, -math.inf)
        return nearest

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        lower, upper = self.rounding(Side.DOWN), self.rounding(Side.UP)
        return f"Enclosure[{lower}, {upper}]"


def _ends(value: Comparable) -> tuple[float | End, float | End]:
    return (value.lower, value.upper) if isinstance(value, Enclosure) else (value, value)
