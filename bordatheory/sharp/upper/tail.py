"""The tail of a sum of independent bounded terms: Chernoff's bound with its missing factor put back."""

from fractions import Fraction

import numpy as np

from bordatheory.sharp.upper.arithmetic import Arithmetic, Real

# Shevtsova's constant for independent terms that need not have one distribution.
BERRY_ESSEEN = Fraction(56, 100)
_MAX_DRIFT = Fraction(1, 5)


def bernstein_score(x: Real, variance: Real, step: Real) -> Real:
    """A z such that Chernoff's bound on a deviation of x is at most exp(−z²/2)."""
    return x / np.sqrt(variance + step * x / 3)


def log_tail(z: Real, x: Real, step: Real, third: Real, using: Arithmetic) -> Real:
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
