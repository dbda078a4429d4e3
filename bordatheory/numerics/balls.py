"""The bridge to python-flint: rationals in, balls out, at whatever precision it takes."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from functools import wraps
from typing import ParamSpec, Protocol, TypeVar

from flint import arb, ctx, fmpq, fmpz

from bordatheory.errors import UndecidedError
from bordatheory.work.shared_state import SHARED_STATE

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

START_BITS = 128
_MAX_BITS = 32_768
SHARP_BITS = 80


def to_fmpq(value: int | Fraction) -> fmpq:
    """The same rational in flint's type."""
    return fmpq(value.numerator, value.denominator)


def to_fraction(value: fmpq) -> Fraction:
    """The same rational in Python's type."""
    return Fraction(int(value.p), int(value.q))


def integer_text(value: int) -> str:
    """Decimal digits, also past Python's limit of 4,300."""
    return str(fmpz(value))


class HasBall(Protocol):
    """A number that can enclose itself."""

    def ball(self) -> arb:
        """A ball at the working precision that contains it."""


def ball(value: int | float | Fraction | Decimal | HasBall | fmpq | arb) -> arb:
    """A ball at the working precision that contains `value`. A float counts as its exact binary value."""
    if hasattr(value, "ball"):
        return value.ball()
    if isinstance(value, Fraction):
        return arb(to_fmpq(value))
    return arb(str(value) if isinstance(value, Decimal) else value)


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Sets flint's precision for the block. All threads share that number, so they take turns."""
    with SHARED_STATE, ctx.workprec(bits):
        yield


def at_start_precision(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Runs the function at a working precision of START_BITS."""

    @wraps(function)
    def wrapped(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        with working_precision(START_BITS):
            return function(*arguments, **named)

    return wrapped


def _precisions() -> Iterator[int]:
    bits = START_BITS
    while bits <= _MAX_BITS:
        yield bits
        bits *= 4


def refine(compute: Callable[[], Result]) -> Result:
    """Run `compute` at rising precision until it stops raising UndecidedError."""
    for bits in _precisions():
        try:
            with working_precision(bits):
                return compute()
        except UndecidedError:
            continue
    raise UndecidedError(f"two numbers could not be told apart with {_MAX_BITS:,} bits")


def sharpen(
    compute: Callable[[], int | Fraction | fmpq | arb], bits: int = SHARP_BITS
) -> int | Fraction | fmpq | arb:
    """The value of `compute` to so many bits. A ball around an exact 0 never gets there, and is returned as is."""

    def attempt() -> int | Fraction | fmpq | arb:
        value = compute()
        if isinstance(value, arb) and value.rel_accuracy_bits() < bits and ctx.prec < _MAX_BITS:
            raise UndecidedError
        return value

    return refine(attempt)


def sign(value: fmpq | arb) -> int:
    """1, 0 or −1. Raises UndecidedError for a ball that straddles 0."""
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value == 0:
        return 0
    raise UndecidedError("a sign is not decided at this precision")


def integer_above(value: arb) -> int:
    """The least integer that is at or above the whole ball."""
    mantissa, exponent = map(int, value.upper().man_exp())
    return mantissa << exponent if exponent >= 0 else -(-mantissa >> -exponent)


def log_binomial(size: int, chosen: int) -> arb:
    """The logarithm of C(size, chosen)."""
    return arb(size + 1).lgamma() - arb(chosen + 1).lgamma() - arb(size - chosen + 1).lgamma()


def whole_multiples(values: Sequence[Fraction]) -> tuple[list[int], int]:
    """The values times their least common denominator, and that denominator."""
    scale = math.lcm(*(value.denominator for value in values))
    return [value.numerator * (scale // value.denominator) for value in values], scale
