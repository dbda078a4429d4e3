"""A real number known to lie between two rationals."""

import decimal
import math
import numbers
import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from typing import Any, Union

from flint import arb, fmpq

from bordatheory.errors import UndecidedError
from bordatheory.limits import Limit
from bordatheory.numerics.balls import (
    SHARP_BITS,
    START_BITS,
    ball,
    sharpen,
    to_fmpq,
    to_fraction,
    working_precision,
)
from bordatheory.numerics.operations import Value, power
from bordatheory.numerics.reading import read_number

# A Decimal is a rational too, and holds 1e-90000 in a few bytes.
End = Fraction | Decimal
Comparable = Union[int, float, End, "Enclosure"]
Source = Callable[[], int | Fraction | Value]

FULL_DIGITS = 17
_END_DIGITS = 30
_SPARE_DIGITS = 7
# A result of more steps than this keeps its ends, and forgets how to find more digits.
_MOST_STEPS = 40


class Side(Enum):
    """The direction in which rounding is safe."""

    UP = decimal.ROUND_CEILING
    DOWN = decimal.ROUND_FLOOR
    NEAREST = decimal.ROUND_HALF_EVEN


_EXACT = decimal.Context(decimal.MAX_PREC, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
_DIRECTIONS = {Side.UP: 1, Side.DOWN: -1, Side.NEAREST: 0}


@lru_cache(maxsize=64)
def _context(digits: int, rounding: str) -> decimal.Context:
    return decimal.Context(digits, rounding, decimal.MIN_EMIN, decimal.MAX_EMAX)


def round_to_digits(value: End, digits: int, side: Side = Side.NEAREST) -> Decimal:
    """The value with so many significant digits, rounded to this side."""
    context = _context(digits, side._value_)
    if not isinstance(value, Decimal):
        value = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    return context.normalize(value)


def decimal_text(value: Decimal, digits: int) -> str:
    """The number in fixed notation, or with an exponent if it is very large or small."""
    return format(value, "f" if -5 < value.adjusted() < max(digits, 6) else "e")


def _exact(value: int | float | End) -> int | End:
    """To compare a float with a Decimal would raise a flag, or an error, in the caller's decimal context."""
    return Decimal.from_float(value) if isinstance(value, float) else value


def _arithmetic(
    operation: Callable[[Value, Value], Value], slopes: Callable[["Enclosure", "Enclosure"], tuple[int, int]]
) -> tuple[Callable[["Enclosure", Comparable], "Enclosure"], ...]:
    """An operator and its reflection. `slopes` says which way each operand moves the result."""

    def apply(left: Comparable, right: Comparable) -> "Enclosure":
        if not all(
            isinstance(side, numbers.Rational | float | Decimal | Enclosure) for side in (left, right)
        ):
            return NotImplemented  # type: ignore[no-any-return]
        a, b = (
            x if isinstance(x, Enclosure) else Enclosure.exactly(read_number(x, "a number"))
            for x in (left, right)
        )
        moves = zip(slopes(a, b), (a, b), strict=True)
        directions = {slope * _DIRECTIONS[x.safe] for slope, x in moves if x.safe is not Side.NEAREST}
        safe = next((side for side, way in _DIRECTIONS.items() if {way} == directions), Side.NEAREST)
        with working_precision(START_BITS):
            result = enclose(operation(a._value(fresh=False), b._value(fresh=False)), safe)
        if (steps := 1 + a.steps + b.steps) > _MOST_STEPS:
            return result
        return replace(result, source=lambda: operation(a._value(), b._value()), steps=steps)

    return apply, lambda right, left: apply(left, right)


@dataclass(frozen=True, repr=False, slots=True, eq=False)
class Enclosure:
    """A real number that is certified to lie between two rationals.

    It does certified arithmetic, and converts by `sympy.sympify`, `mpmath.mpf` and `mpmath.iv.mpf`. A comparison
    that the ends cannot decide raises an error.

    Args:
        lower: At most the number.
        upper: At least the number.
        safe: The side to which `str` and `float` round.
        source: Computes the number afresh, so that more digits can be found.
        steps: How many operations that takes.

    >>> import bordatheory as bt
    >>> p0 = bt.formula("p0")(n=10, m=4, beta="dowdall")
    >>> isinstance(p0, bt.Enclosure), (2 * p0).text(4), p0 < 0.5
    (True, '0.6156', True)
    """

    lower: End
    upper: End
    safe: Side = Side.NEAREST
    source: Source | None = None
    steps: int = 0

    @classmethod
    def exactly(cls, value: int | End, safe: Side = Side.NEAREST) -> "Enclosure":
        """The enclosure whose two ends are this number."""
        end = Fraction(value) if isinstance(value, int) else value
        return cls(end, end, safe)

    def rounding(self, safe: Side) -> "Enclosure":
        """The same number with another safe side."""
        return replace(self, safe=safe)

    @property
    def safe_end(self) -> End:
        """The end on the safe side. With no safe side it is the lower one, or 0 if that lies between them."""
        if self.safe is Side.NEAREST and self.lower <= 0 <= self.upper:
            return Fraction(0)
        return self.upper if self.safe is Side.UP else self.lower

    def _digits_known(self) -> float:
        if self.lower == self.upper:
            return math.inf
        low, high = (round_to_digits(end, 2 * Limit.DIGITS.most) for end in (self.lower, self.upper))
        return low.adjusted() - _context(3, decimal.ROUND_UP).subtract(high, low).adjusted()

    def refined(self, digits: int) -> "Enclosure":
        """With ends that agree to well over so many digits, if they can be found."""
        if digits <= FULL_DIGITS or not self.source or self.lower == self.upper:
            return self
        bits = math.ceil((digits + _SPARE_DIGITS) * math.log2(10))
        return enclose(sharpen(self.source, bits), self.safe, self.source, digits + 2 * _SPARE_DIGITS)

    def text(self, digits: int = FULL_DIGITS) -> str:
        """Rounded to the safe side. Past 17 digits, it shows only as many as are known."""
        fine = self
        if digits > FULL_DIGITS:
            Limit.DIGITS.check(digits)
            fine = self.refined(digits)
            digits = int(max(FULL_DIGITS, min(digits, fine._digits_known() - 1)))
        return decimal_text(round_to_digits(fine.safe_end, digits, self.safe), digits)

    def ball(self) -> arb:
        """A ball at the working precision that contains it."""
        return ball(self.lower).union(ball(self.upper))

    def _value(self, fresh: bool = True) -> Value:
        if self.lower == self.upper and isinstance(self.lower, Fraction):
            return to_fmpq(self.lower)
        return ball(self.source()) if fresh and self.source else self.ball()

    __add__, __radd__ = _arithmetic(operator.add, lambda *_: (1, 1))
    __sub__, __rsub__ = _arithmetic(operator.sub, lambda *_: (1, -1))
    __mul__, __rmul__ = _arithmetic(operator.mul, lambda a, b: (b._side_of(0), a._side_of(0)))
    __truediv__, __rtruediv__ = _arithmetic(
        lambda a, b: a * power(b, fmpq(-1)), lambda a, b: (b._side_of(0), -a._side_of(0))
    )
    __pow__ = _arithmetic(
        power, lambda a, b: (b._side_of(0) * (a._side_of(0) > 0), a._side_of(1) * (a._side_of(0) > 0))
    )[0]

    def __rpow__(self, base: int | End) -> "Enclosure":
        if isinstance(base, float):  # Python may have made it from a Fraction, and rounded it.
            raise TypeError(
                "write this power as Enclosure.exactly(base) ** exponent, with a Fraction as the base"
            )
        return Enclosure.exactly(base) ** self

    def __neg__(self) -> "Enclosure":
        return self * -1

    def __abs__(self) -> "Enclosure":
        if 0 in self:
            return Enclosure(Fraction(0), max(self.upper, (-self).upper))
        return self * self._sign(0)

    def compare(self, other: Comparable) -> int | None:
        """The sign of `self − other`, or None where the enclosures overlap."""
        lower, upper = (other.lower, other.upper) if isinstance(other, Enclosure) else (_exact(other),) * 2
        if self.upper < lower:
            return -1
        if self.lower > upper:
            return 1
        return 0 if self.lower == self.upper == lower == upper else None

    def __contains__(self, value: int | float | End) -> bool:
        return self.lower <= _exact(value) <= self.upper

    def _sign(self, other: Comparable) -> int:
        sign = self.compare(other)
        if sign is None:
            raise UndecidedError(f"{self} and {other} are too close to compare")
        return sign

    def _side_of(self, number: int) -> int:
        return self.compare(number) or 0

    def __eq__(self, other: object) -> bool:
        """Two enclosures with the same ends count as one number, so that results can be compared."""
        if isinstance(other, Enclosure):
            return (self.lower, self.upper) == (other.lower, other.upper) or self._sign(other) == 0
        return self._sign(other) == 0 if isinstance(other, int | float | End) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.lower)

    def __format__(self, specification: str) -> str:
        """A format such as `.2e` rounds to the safe side too."""
        if not specification:
            return str(self)
        with decimal.localcontext(rounding=self.safe.value):
            return format(round_to_digits(self.safe_end, _END_DIGITS, self.safe), specification)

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
        if self.safe is Side.UP and _exact(nearest) < end:
            return math.nextafter(nearest, math.inf)
        if self.safe is Side.DOWN and _exact(nearest) > end:
            return math.nextafter(nearest, -math.inf)
        return nearest

    def _binary_ends(self, bits: int) -> list[Any]:
        """In mpmath's raw form, rounded outwards."""
        from mpmath.libmp import from_man_exp

        with working_precision(bits + SHARP_BITS):
            value = self.refined(bits // 3).ball()
            ends = zip((value.lower(), value.upper()), "fc", strict=True)
            return [from_man_exp(*map(int, end.man_exp()), bits, way) for end, way in ends]

    def _mpmath_(self, bits: int, _rounding: str) -> Any:
        import mpmath

        return mpmath.mp.make_mpf(self._binary_ends(bits)[self.safe is Side.UP])

    @property
    def _mpi_(self) -> tuple[Any, ...]:
        import mpmath

        return tuple(self._binary_ends(mpmath.iv.prec))

    def _sympy_(self) -> Any:
        """A Rational if it is exact, and otherwise a Float on the safe side."""
        import sympy

        if self.lower == self.upper and isinstance(self.lower, Fraction):
            return sympy.Rational(self.lower)
        return sympy.Float(self._mpmath_(SHARP_BITS, "n")._mpf_, precision=SHARP_BITS)

    def __reduce__(self) -> tuple[Any, ...]:
        return Enclosure, (self.lower, self.upper, self.safe)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        lower, upper = self.rounding(Side.DOWN), self.rounding(Side.UP)
        return f"Enclosure[{lower}, {upper}]"


def enclose(
    value: int | Fraction | Value,
    safe: Side = Side.NEAREST,
    source: Source | None = None,
    digits: int = _END_DIGITS,
) -> Enclosure:
    """The enclosure of a rational or a ball. Raises UndecidedError if the ball is not finite."""
    if not isinstance(value, arb):
        return Enclosure.exactly(to_fraction(value) if isinstance(value, fmpq) else value, safe)
    if not value.is_finite():
        raise UndecidedError("a real number is too large, or too uncertain, to be enclosed")
    middle, radius, exponent = map(int, value.mid_rad_10exp(digits))
    Limit.RESULT_EXPONENT.check(abs(exponent))
    return Enclosure(
        _EXACT.scaleb(middle - radius, exponent), _EXACT.scaleb(middle + radius, exponent), safe, source
    )


def certify(compute: Source, safe: Side = Side.NEAREST) -> Enclosure:
    """Encloses what `compute` returns. It must build its balls afresh, since it is run again for more digits."""
    return enclose(sharpen(compute), safe, compute)
