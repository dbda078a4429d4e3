"""Functions on intervals that keep their relative accuracy near 0 and far out in a tail."""

import decimal
import math
from decimal import Decimal
from fractions import Fraction

from intervals import Interval, Operand

ZERO, ONE = Interval.of(0), Interval.of(1)
_UNIT = Interval(Decimal(0), Decimal(1))
_TINY = "1e-25"
PI = Interval(
    Decimal("3.14159265358979323846264338327950288419716939937510"),
    Decimal("3.14159265358979323846264338327950288419716939937511"),
)
_ROOT_TWO_PI = (2 * PI).sqrt()

# Sums of a few hundred positive terms at 70 digits, with a neglected rest below 1e-50, lie well within this.
_WIDE = decimal.Context(70)
_ROUNDING = 1 + Interval(Decimal("-1e-48"), Decimal("1e-48"))
_SERIES_UP_TO = 6
_FRACTION_DEPTH = 60
_PRODUCT_UP_TO = 2000
_FACTORIAL_UP_TO = 1000


def exp(x: Interval) -> Interval:
    """Also for an x so far below 0 that its exponential has no decimal."""
    return _UNIT * Interval.of(-(10**9)).exp() if x < -(10**9) else x.exp()


def expm1(x: Interval) -> Interval:
    return x + _UNIT * x**2 if abs(x) < _TINY else exp(x) - 1


def log1p(x: Interval) -> Interval:
    return x - _UNIT * x**2 if abs(x) < _TINY else (1 + x).log()


def sinh(x: Interval) -> Interval:
    return (expm1(x) - expm1(-x)) / 2


def cosh(x: Interval) -> Interval:
    return (x.exp() + (-x).exp()) / 2


def tanh(x: Interval) -> Interval:
    return sinh(x) / cosh(x)


def secant_excess(square: Interval) -> Interval:
    """1/cos(x) − 1 for x² = `square`, with x below π/2."""
    if not square < PI**2 / 4:
        raise ValueError("the tilt is too large for an exit time to have that moment")
    term, versine, order = square / 2, ZERO, 2
    while abs(term).high > Decimal("1e-30") * square.high:
        versine += term
        term *= -square / ((order + 1) * (order + 2))
        order += 2
    versine += _UNIT * term
    return versine / (1 - versine)


def normal_above(x: Interval) -> Interval:
    """P(Z > x) for a standard normal Z."""
    if x < 0:
        return 1 - normal_above(-x)
    # The density is below 1, and on this interval at most its value at the point nearest to 0.
    at = max(x.low, Decimal(0))
    density = (-(Interval(at, at) ** 2) / 2).exp() / _ROOT_TWO_PI
    drift = (x - Interval(at, at)) * density * _UNIT
    if at > _SERIES_UP_TO:
        ends = sorted(_mills_fraction(at, depth) for depth in (_FRACTION_DEPTH, _FRACTION_DEPTH + 1))
        return density * Interval(*ends) * _ROUNDING - drift
    series = _odd_series(at)
    return Interval.of("0.5") - density * Interval(series, series) * _ROUNDING - drift


def _mills_fraction(x: Decimal, depth: int) -> Decimal:
    """Laplace's continued fraction for P(Z > x)/φ(x). Consecutive depths lie on either side of it."""
    with decimal.localcontext(_WIDE):
        tail = Decimal(0)
        for level in range(depth, 0, -1):
            tail = level / (x + tail)
        return 1 / (x + tail)


def _odd_series(x: Decimal) -> Decimal:
    """P(0 < Z < x)/φ(x) = x + x³/3 + x⁵/(3·5) + …"""
    with decimal.localcontext(_WIDE):
        total, term, square, order = Decimal(0), x, x * x, 1
        while order < 2 * square or term > total.scaleb(-51):
            order += 2
            total, term = total + term, term * square / order
        return total


def binomial_at_least(size: int, count: int, chance: Interval, complement: Interval) -> Interval:
    """P(Bin(size, chance) ≥ count), for count ≥ 1."""
    log_none = size * (log1p(-chance) if chance < "0.5" else complement.log())
    if count == 1:
        return -expm1(log_none)
    odds, terms = chance / complement, [exp(log_none)]
    for taken in range(count):
        terms.append(terms[-1] * odds * (size - taken) / (taken + 1))
    term = terms.pop()
    if not odds * (size - count) / (count + 1) < "0.25":
        return (1 - sum(terms, ZERO)).max(0)
    total = ZERO
    while term.high > total.low.scaleb(-20) and count < size:
        total, term, count = total + term, term * odds * (size - count) / (count + 1), count + 1
    return total + term * (1 + _UNIT * (count < size))


def log_binomial(size: int, chosen: int) -> Interval:
    few = min(chosen, size - chosen)
    if few <= _PRODUCT_UP_TO:
        return math.prod((Interval.of(size - i) / (i + 1) for i in range(few)), start=ONE).log()
    many, share = size - few, Interval.of(few) / size
    entropy = -few * share.log() - many * log1p(-share)
    return entropy - (2 * PI * share * many).log() / 2 + _robbins(size) - _robbins(few) - _robbins(many)


def _robbins(count: Operand) -> Interval:
    """log(count!) less Stirling's approximation."""
    return 1 / (12 * Interval.of(count) + _UNIT)


def stirling_rest(count: int, value: Interval) -> Interval:
    """log(count!) − count·log(count) + count, where `value` holds `count`."""
    if count < _FACTORIAL_UP_TO:
        return Interval.of(Fraction(math.factorial(count), count**count)).log() + count
    return (2 * PI * value).log() / 2 + 1 / (12 * value) - _UNIT / (360 * value**3)
