"""Plainer numbers near a given one."""

import math
from collections.abc import Iterator

from flint import fmpq

from bordatheory.numerics.balls import to_fmpq, to_fraction

_PLAIN = (fmpq(1), fmpq(1, 2), fmpq(0), fmpq(2))
_MOST_DIGITS = 12


def intricacy(value: fmpq) -> int:
    """A half counts as plainer than 0, so that a witness is not degenerate without need."""
    return _PLAIN.index(value) if value in _PLAIN else len(_PLAIN) + int(abs(value.p) + value.q)


def exponent_of(value: fmpq) -> int:
    """About log₁₀ of a positive number."""
    return math.floor(math.log10(int(value.p)) - math.log10(int(value.q)))


def _roundings(value: fmpq) -> Iterator[fmpq]:
    exponent = exponent_of(value)
    nearer = {exponent * share // 8 for share in range(8)} | {exponent + (1 if exponent < 0 else -1)}
    yield from (fmpq(10) ** power for power in sorted(nearer | {-2, -1, 1}))
    for digits in range(_MOST_DIGITS):
        unit = fmpq(10) ** (exponent - digits)
        yield from ((value / unit).floor() * unit, (value / unit).ceil() * unit)


def plainer(value: fmpq) -> list[fmpq]:
    """The plainest first. Near 1, it is the distance to 1 that is rounded."""
    found = {
        *_PLAIN,
        *(to_fmpq(to_fraction(value).limit_denominator(most)) for most in (3, 5, 10, 30, 100, 1000)),
    }
    found |= set(_roundings(value) if value > 0 else ())
    found |= {-size for size in (*_PLAIN, *_roundings(-value))} if value < 0 else set()
    found |= {1 - rest for rest in _roundings(1 - value)} if 1 > value > fmpq(9, 10) else set()
    return sorted((x for x in found if intricacy(x) < intricacy(value)), key=lambda x: (intricacy(x), x))
