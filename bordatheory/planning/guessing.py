"""When a study needs no data, or when the count wastes them, because the tolerance is wide."""

from fractions import Fraction
from math import comb

from flint import arb

from bordatheory.numerics.balls import START_BITS, ball, log_binomial, working_precision

BLIND = "blind"

_MOST_EXACT = 1000
_MOST_TERMS = 3000


def can_guess(n: int, k: int, tolerance: int, error: Fraction) -> bool:
    """Whether k items picked at random miss more than `tolerance` of the top k with a chance of at most `error`.

    It is exact while k or n − k is at most 1,000, and beyond that errs only towards False.
    """
    if min(k, n - k) <= _MOST_EXACT:
        near = sum(comb(k, missed) * comb(n - k, missed) for missed in range(tolerance + 1))
        return 1 - Fraction(near, comb(n, k)) <= error
    with working_precision(START_BITS + 2 * n.bit_length()):
        missed, total = tolerance + 1, arb(0)
        term = (log_binomial(k, missed) + log_binomial(n - k, missed) - log_binomial(n, k)).exp()
        for count in range(missed, missed + _MOST_TERMS):
            # The ratios fall, so a geometric series bounds the rest.
            ratio = arb((k - count) * (n - k - count)) / (count + 1) ** 2
            if not ratio < 1:
                return False
            if total + term / (1 - ratio) <= ball(error):
                return True
            total, term = total + term, term * ratio
    return False


def can_hedge(n: int, k: int, tolerance: int) -> bool:
    """Whether any two top sets have an answer that is within the tolerance of both."""
    return min(k, n - k) <= 2 * tolerance
