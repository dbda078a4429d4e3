"""What every upper bound shares: free parameters with a search for them, and the tail of a bounded sum."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from bordatheory.sharp.upper.arithmetic import NumberKind, Real
from bordatheory.sharp.upper.problem import Problem

# Shevtsova's constant for independent terms that need not have one distribution.
BERRY_ESSEEN = Fraction(56, 100)
_MAX_DRIFT = Fraction(1, 5)


class Scale(NamedTuple):
    """A study's size, in numbers that stay moderate however large the exposure E is."""

    lead: Real
    """The gap, in the problem's unit, times √E."""
    step: Real
    """1/√E."""


Parameters = Mapping[str, Real]


@dataclass(frozen=True)
class ErrorBound:
    """One method of bounding the error."""

    name: str
    log_bound: Callable[[Problem, Scale, Parameters, NumberKind], Real]
    """The log of a bound on the error, valid for any parameters in their range."""
    search: Callable[[Problem, Scale], Parameters | None]
    """Good parameters, in floats, or None where the method has nothing to offer."""


def bernstein_score(x: Real, variance: Real, step: Real) -> Real:
    """A z such that Chernoff's bound on a deviation of x is at most exp(−z²/2)."""
    return x / np.sqrt(variance + step * x / 3)


def log_tail(z: Real, x: Real, step: Real, third: Real, using: NumberKind) -> Real:
    """Theorem 1 of docs/upper-bounds.md: the log of a bound on P(S − ES ≥ x).

    Chernoff's bound is at most exp(−z²/2). Term i is at most bᵢ ≤ `step` in size, and Σ bᵢ·E Yᵢ² ≤ `third`.
    """
    normal = using.scaled_tail(z)
    drift = step * (z * z - 2 * np.log(normal)) / (3 * x)
    limit = using.number(_MAX_DRIFT)
    applies = drift < limit
    drift = using.smaller(drift, limit)
    shrink = np.sqrt(1 - 4 * drift)
    peak = using.larger(z, np.sqrt(using.number(3)))
    remainder = (third + 2 * step * step * x) * (peak / (shrink * x)) ** 3 * np.exp((z * z - peak * peak) / 2)
    factor = normal / (1 - drift / shrink) + 2 * using.number(BERRY_ESSEEN) * remainder
    one = using.number(1)
    return np.log(using.smaller(np.where(applies, factor, one), one)) - z * z / 2
