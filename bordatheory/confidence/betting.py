"""The wealth of a mixture of constant bets on a difference.

docs/proofs/guarantee.md proves that the wealth computed here is at most the true one, rounding included.
"""

from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from bordatheory.numerics.balls import ball
from bordatheory.numerics.enclosure import Side, certify
from bordatheory.reading.rankings import Integers, Reals

# Fixed before any data are seen. Each bet is exact in a double, and the weights sum to 1.
BETS = tuple(Fraction(7, 8) * Fraction(3, 4) ** j for j in range(32))
# The best bet is about four times the gap, so the weights favour gaps from 0.02 to 0.2.
_FAVOUR = [Fraction(1, 16 + (j - 4) ** 2) for j in range(32)]
WEIGHTS = tuple(favour / sum(_FAVOUR) for favour in _FAVOUR)
FLOAT_BETS = np.array(BETS, dtype=float)

# Scores and differences are whole numbers of steps.
STEP_BITS = 22
STEPS = 1 << STEP_BITS
# The most by which rounding can have raised a difference.
_ROUNDING_STEPS = 4
_BIN_BITS = 3
_BINS_PER_SIDE = 1 << _BIN_BITS
_BINS = 2 * _BINS_PER_SIDE + 1
_SQUARINGS = 16
_MAX_EXPONENT = 600
# A threshold is raised by this factor, for the floating-point operations on a wealth.
MARGIN = 1 + 1e-9

_FLOAT_WEIGHTS = np.array(WEIGHTS, dtype=float)


@cache
def _curvatures() -> Reals:
    """By bin and bet: c such that log(1 + λd) ≥ λd − cd² for every d in the bin, or above it."""

    def curvature(bet: Fraction, edge: Fraction) -> float:
        def exact() -> Any:
            return (ball(bet * edge) - ball(bet * edge).log1p()) / ball(edge**2) if edge else bet**2 / 2

        return float(certify(exact, Side.UP))

    edges = [Fraction(number - _BINS_PER_SIDE, _BINS_PER_SIDE) for number in range(_BINS)]
    return np.array([[curvature(bet, edge) for bet in BETS] for edge in edges])


def log_wealth(groups: Integers, differences: Integers, counts: Integers | Reals, size: int) -> Reals:
    """By group and bet: a lower bound on Σ count·log(1 + bet·difference). No sum reaches 2⁵³, so all are exact."""
    lowered = np.maximum(differences - _ROUNDING_STEPS, -STEPS)
    bins = groups * _BINS + ((lowered + STEPS) >> (STEP_BITS - _BIN_BITS))
    squares = np.bincount(bins, -(-lowered * lowered >> STEP_BITS) * counts, minlength=size * _BINS)
    # One more step pays for the floating-point operations that follow.
    leads = np.bincount(groups, (lowered - 1) * counts, minlength=size)
    return np.asarray((leads[:, None] * FLOAT_BETS - squares.reshape(size, _BINS) @ _curvatures()) / STEPS)


def exp_below(exponents: Reals) -> Reals:
    """(1 + x/K)^K ≤ exp(x) needs no trust in a library's exponential."""
    growth = 1 + np.clip(exponents, -_MAX_EXPONENT, _MAX_EXPONENT) / (1 << _SQUARINGS)
    for _ in range(_SQUARINGS):
        growth *= growth
    return np.where(exponents < -_MAX_EXPONENT, 0, growth)


def wealth(logs: Reals) -> Reals:
    """The mixture's, from below."""
    return np.asarray(exp_below(logs) @ _FLOAT_WEIGHTS)
