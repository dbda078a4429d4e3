"""The tail lemma of docs/proofs/upper-bounds.md. Parameters are scaled by the exposure E: λ by √E, and ω by E."""

from fractions import Fraction

import numpy as np

from bordatheory.sharp.upper.arithmetic import NumberKind, Real, Scale


def cost(value: Real, tilt: Real, omega: Real, step: Real, using: NumberKind) -> Real:
    """E·G(value): what a term of this size adds to the exponent."""
    return value * value * (tilt * tilt * using.curvature(tilt * step * value) + omega)


def log_factor(scale: Scale, tilt: Real, omega: Real, reach: Real, width: Real, using: NumberKind) -> Real:
    """The log of K, for a sum whose mean is E times the gap below 0. `reach` is the lemma's b, and `width` its R.

    It is not finite unless that mean is below −b.
    """
    lead, step = scale
    sharper = np.log(using.number(Fraction(2, 3))) / 2 + width * step * np.sqrt(3 * omega)
    below = (np.log(8 * omega) + 1) / 2 + np.log(lead - reach * step)
    return tilt * step * reach + omega * width * scale.gap + using.smaller(sharper, using.number(0)) - below
