"""Exact divergences: rational combinations of logarithms of rationals, with decidable equality."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb, fmpz

from bordatheory.numerics.balls import at_start_precision, ball, refine, sign, to_fmpq
from bordatheory.numerics.coprime import CoprimeBase
from bordatheory.numerics.enclosure import Enclosure, Side, certify


@dataclass(frozen=True, eq=False, repr=False)
class LogSum:
    """Σ coefficient · log(argument), held as (coefficient, argument) pairs."""

    terms: tuple[tuple[Fraction, Fraction], ...] = ()

    @classmethod
    def of(cls, terms: Iterable[tuple[Fraction, Fraction]]) -> "LogSum":
        """The sum of these (coefficient, argument) pairs, with equal arguments joined."""
        merged: defaultdict[Fraction, Fraction] = defaultdict(Fraction)
        for coefficient, argument in terms:
            merged[argument] += coefficient
        return cls(tuple((c, argument) for argument, c in sorted(merged.items()) if c and argument != 1))

    @classmethod
    def log(cls, argument: int | Fraction) -> "LogSum":
        """The logarithm of one rational."""
        return cls.of([(Fraction(1), Fraction(argument))])

    def __add__(self, other: "LogSum") -> "LogSum":
        return LogSum.of(self.terms + other.terms)

    def __sub__(self, other: "LogSum") -> "LogSum":
        return self + other * -1

    def __mul__(self, factor: int | Fraction) -> "LogSum":
        return LogSum.of((coefficient * factor, argument) for coefficient, argument in self.terms)

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LogSum) and (self - other).is_zero()

    @at_start_precision
    def is_zero(self) -> bool:
        """Whether it is exactly 0. Logarithms of coprime integers are linearly independent over the rationals."""
        if not self.ball().contains(0):
            return False
        parts = [(c, fmpz(a.numerator)) for c, a in self.terms] + [
            (-c, fmpz(a.denominator)) for c, a in self.terms
        ]
        base, totals = CoprimeBase(), defaultdict[fmpz, Fraction](Fraction)
        for _, number in parts:
            base.add(number)
        for coefficient, number in parts:
            for factor, times in base.exponents(number).items():
                if times:
                    totals[factor] += coefficient * times
        return not any(totals.values())

    def sign(self) -> int:
        """1, 0 or −1, decided exactly."""
        return 0 if self.is_zero() else refine(lambda: sign(self.ball()))

    def ball(self) -> arb:
        """A ball at the working precision that contains it."""
        return sum((to_fmpq(c) * ball(argument).log() for c, argument in self.terms), arb(0))

    def enclosure(self, safe: Side = Side.NEAREST) -> Enclosure:
        """Its certified value."""
        return Enclosure.exactly(0, safe) if self.is_zero() else certify(self.ball, safe)

    def _sympy_(self) -> Any:
        import sympy

        return sympy.Add(
            *(sympy.Rational(c) * sympy.log(sympy.Rational(argument)) for c, argument in self.terms)
        )

    def __float__(self) -> float:
        return float(self.enclosure())

    def __str__(self) -> str:
        return str(self.enclosure())

    def __repr__(self) -> str:
        return f"LogSum({self})"
