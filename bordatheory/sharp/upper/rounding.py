"""From a ball to a number that is safely above it."""

from decimal import Decimal
from fractions import Fraction

from flint import arb

from bordatheory.limits import Limit
from bordatheory.numerics.balls import ball
from bordatheory.numerics.enclosure import FULL_DIGITS, Side, enclose, round_to_digits

# A bound on the error is never reported below this, so that it can be read back as input.
LEAST_ERROR = Fraction(1, 10 ** (Limit.EXPONENT.most - 1))

_CLEARANCE = 1 + Fraction(1, 10**20)


def rounded_up(value: arb) -> Decimal:
    """Strictly above a positive ball."""
    return round_to_digits(enclose(value * ball(_CLEARANCE)).upper, FULL_DIGITS, Side.UP)


def error_from_log(log_bound: arb) -> Decimal:
    return rounded_up(log_bound.upper().max(ball(LEAST_ERROR).log()).exp())
