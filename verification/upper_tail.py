"""The tail bound of the methods in upper_retired.py, from the Berry-Esseen inequality."""

from decimal import Decimal
from fractions import Fraction

from intervals import Interval

_PI = Interval(Decimal("3.14159265358979323846"), Decimal("3.14159265358979323847"))
_ROOT_TWO_PI = (2 * _PI).sqrt()
_ROOT_THREE = Interval.of(3).sqrt()
_SERIES_TERMS = 24


def scaled_normal_tail(z: Interval) -> Interval:
    """Encloses exp(z²/2)·P(N > z), for z ≥ 0."""
    if z > 2:
        # Laplace's continued fraction. Whatever is cut off lies between 0 and depth/z.
        depth = 6 + int(200 / z.low**2)
        rest = Interval(Decimal(0), (depth / z).high)
        for level in range(depth - 1, 0, -1):
            rest = level / (z + rest)
        return 1 / ((z + rest) * _ROOT_TWO_PI)
    # P(0 < N < z) is the density at z times z + z³/3 + z⁵/15 + …; the rest is below the last term.
    term, total, square = z, z, z * z
    for index in range(1, _SERIES_TERMS):
        term = term * square / (2 * index + 1)
        total += term
    return (square / 2).exp() / 2 - (total + Interval(Decimal(0), term.high)) / _ROOT_TWO_PI


def log_tail(z: Interval, x: Interval, size: Fraction | int, third: Interval) -> Interval:
    """Chernoff's bound is at most exp(−z²/2), terms are at most `size`, and Σ bᵢ·E Yᵢ² ≤ `third`."""
    normal, square = scaled_normal_tail(z), z * z
    eta = size * (square - 2 * normal.log()) / (3 * x)
    if not eta < Fraction(1, 5):
        return -square / 2
    kappa = (1 - 4 * eta).sqrt()
    peak, lost = (z, Interval.of(1)) if z > 2 else _below_peak(z)
    remainder = Fraction(112, 100) * (third + 2 * size**2 * x) * (peak / (kappa * x)) ** 3 * lost
    return (normal / (1 - eta / kappa) + remainder).min(1).log() - square / 2


def _below_peak(z: Interval) -> tuple[Interval, Interval]:
    peak = z.max(_ROOT_THREE)
    return peak, ((z * z - peak * peak) / 2).exp()


def bernstein(x: Interval, variance: Interval, size: Fraction | int) -> Interval:
    return x / (variance + size * x / 3).sqrt()
