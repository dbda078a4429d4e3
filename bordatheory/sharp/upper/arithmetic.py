"""Floats for the search and balls for the proof, so that each bound is written once.

numpy applies `exp`, `log`, `sqrt` and their kin to a ball, or an array of balls, through the ball's own
methods. What it cannot do that way is listed here.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from bordatheory.limits import Limit
from bordatheory.numerics.balls import ball
from bordatheory.numerics.enclosure import FULL_DIGITS, Side, enclose, round_to_digits

# A float or a ball, or an array of either.
Real = Any

_CLEARANCE = 1 + Fraction(1, 10**20)
_SERIES_BELOW = 1e-3


@dataclass(frozen=True)
class NumberKind:
    """What differs between floats and balls."""

    number: Callable[[Any], Real]
    larger: Any
    """A ufunc of two arguments, so it has `reduce` and `accumulate`."""
    smaller: Any
    sort: Callable[[Real], Real]
    """Along the last axis, upwards. A ball is replaced by its upper end."""
    curvature: Callable[[Real], Real]
    """(exp(x) − 1 − x)/x², without cancelling."""

    def array(self, values: Iterable[int | Fraction | arb]) -> Real:
        """The values as an array of this kind of number."""
        return np.array([self.number(value) for value in values])

    def log_sum(self, logs: Real) -> Real:
        """The log of the sum of the exponentials along the last axis, which is kept."""
        peak = self.larger.reduce(logs, axis=-1, keepdims=True)
        return peak + np.log(np.exp(logs - peak).sum(axis=-1, keepdims=True))


class Scale(NamedTuple):
    """A study's size, in numbers that stay moderate however large the exposure E is."""

    lead: Real
    """The gap, in the problem's unit, times √E."""
    step: Real
    """1/√E."""

    @property
    def gap(self) -> Real:
        """In the problem's unit."""
        return self.lead * self.step


class LogBound(NamedTuple):
    """A certified bound on the logarithm of the error, with its method."""

    log_bound: arb
    """Includes the room."""
    method: str
    evidence: dict[str, str]
    """What a certificate needs beside its claim."""


def _curvature_of_floats(x: Real) -> Real:
    return np.where(abs(x) < _SERIES_BELOW, 1 / 2 + x * (1 / 6 + x / 24), (np.expm1(x) - x) / (x * x))


FLOATS = NumberKind(float, np.maximum, np.minimum, np.sort, _curvature_of_floats)
BALLS = NumberKind(
    ball,
    np.frompyfunc(lambda a, b: arb(a).max(b), 2, 1),
    np.frompyfunc(lambda a, b: arb(a).min(b), 2, 1),
    lambda balls: np.sort(np.frompyfunc(arb.upper, 1, 1)(balls)),
    np.frompyfunc(lambda x: x.hypgeom_1f1(1, 3) / 2, 1, 1),
)


# A bound on the error is never reported below this, so that it can be read back as input.
LEAST_ERROR = Fraction(1, 10 ** (Limit.EXPONENT.most - 1))


def rounded_up(value: arb) -> Decimal:
    """Strictly above a positive ball."""
    return round_to_digits(enclose(value * ball(_CLEARANCE)).upper, FULL_DIGITS, Side.UP)


def error_from_log(log_bound: arb) -> Decimal:
    """A decimal above the exponential of the ball, and at least LEAST_ERROR."""
    return rounded_up(log_bound.upper().max(ball(LEAST_ERROR).log()).exp())
