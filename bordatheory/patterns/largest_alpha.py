"""The largest α that a pattern family defeats in one setting, by a search over θ with the exact divergence."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from bordatheory.errors import InputError
from bordatheory.model.point import Point
from bordatheory.numerics.balls import refine, sign, to_fmpq
from bordatheory.numerics.enclosure import Enclosure, Side, certify
from bordatheory.numerics.searches import least_integer, least_point
from bordatheory.paper.formulas import THRESHOLD
from bordatheory.patterns.family import PatternFamily
from bordatheory.patterns.laws import theta_scale

# θ is searched from 2⁻⁴⁰⁹⁶ to 2¹² times its scale, to so many bits.
_LOWEST, _HIGHEST, _BITS = -4096, 12, 30


def largest_alpha(family: PatternFamily, values: Mapping[str, Any], error: Fraction) -> Enclosure | None:
    """Certified, and rounded down. It is the largest if the divergence rises with θ and the gap has one peak."""
    fano, scale = family.fano_exact_at(values), theta_scale(family.weights)

    def defeats(theta: Fraction) -> bool:
        point = Point(**values, theta=theta)
        try:
            return not point.unmet(fano) and refine(lambda: sign(point.raw(fano) - to_fmpq(error))) > 0
        except InputError:
            return False

    halvings = least_integer(lambda i: defeats(scale * Fraction(2) ** -i), -_HIGHEST, -_LOWEST, guess=4)
    if halvings is None:
        return None
    step = scale * Fraction(2) ** (-halvings - _BITS)
    steps = least_integer(lambda i: defeats((2 ** (_BITS + 1) - i) * step), 0, 2**_BITS, guess=2**_BITS)
    widest = (2 ** (_BITS + 1) - (2**_BITS if steps is None else steps)) * step

    def alpha(theta: Fraction) -> Enclosure:
        point = Point(**values, theta=theta, alpha=1)
        return certify(lambda: point.raw(family.gap) / point.raw(THRESHOLD), Side.DOWN)

    def loss(share: float) -> float:
        theta = widest * Fraction(share)
        return -float(alpha(theta)) if defeats(theta) else 0

    peak = widest * Fraction(least_point(loss, 0, 1, 1e-3))
    return max((alpha(theta) for theta in (widest, peak) if defeats(theta)), key=lambda found: found.lower)
