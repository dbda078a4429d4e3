"""Floats for the search and balls for the proof, so that each bound is written once.

numpy applies `exp`, `log`, `sqrt` and their kin to a ball, or an array of balls, through the ball's own
methods. What it cannot do that way is listed here.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from bordatheory.limits import Limit
from bordatheory.numerics.balls import ball
from bordatheory.numerics.enclosure import FULL_DIGITS, Side, enclose, round_to_digits

# A float or a ball, or an array of either.
Real = Any

_CLEARANCE = 1 + Fraction(1, 10**20)


@dataclass(frozen=True)
class NumberKind:
    """What differs between floats and balls."""

    number: Callable[[Any], Real]
    larger: Any
    """A ufunc of two arguments, so it has `reduce` and `accumulate`."""
    smaller: Any
    scaled_tail: Callable[[Real], Real]
    """exp(z²/2) times the chance that a standard normal variable exceeds z."""

    def array(self, values: Iterable[int | Fraction]) -> Real:
        """The rationals as an array of this kind of number."""
        return np.array([self.number(value) for value in values])

    def clip(self, value: Real, low: Real, high: Real) -> Real:
        """The nearest value between the two ends."""
        return self.smaller(self.larger(value, low), high)


def _scaled_tail_of_float(z: Real) -> Real:
    from scipy.special import erfcx

    return erfcx(z / math.sqrt(2)) / 2


def _scaled_tail_of_ball(z: arb) -> arb:
    return (z * z / 2).exp() * (z / arb(2).sqrt()).erfc() / 2


FLOATS = NumberKind(float, np.maximum, np.minimum, _scaled_tail_of_float)
BALLS = NumberKind(
    ball,
    np.frompyfunc(lambda a, b: arb(a).max(b), 2, 1),
    np.frompyfunc(lambda a, b: arb(a).min(b), 2, 1),
    np.frompyfunc(_scaled_tail_of_ball, 1, 1),
)


# A bound on the error is never reported below this, so that it can be read back as input.
LEAST_ERROR = Fraction(1, 10 ** (Limit.EXPONENT.most - 1))


def rounded_up(value: arb) -> Decimal:
    """Strictly above a positive ball."""
    return round_to_digits(enclose(value * ball(_CLEARANCE)).upper, FULL_DIGITS, Side.UP)


def error_from_log(log_bound: arb) -> Decimal:
    """A decimal above the exponential of the ball, and at least LEAST_ERROR."""
    return rounded_up(log_bound.upper().max(ball(LEAST_ERROR).log()).exp())
