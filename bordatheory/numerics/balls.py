"""The bridge to python-flint: rationals in, enclosures out, at whatever precision it takes."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import wraps
from typing import ParamSpec, TypeVar

from flint import arb, ctx, fmpq, fmpz

from bordatheory.errors import UndecidedError
from bordatheory.limits import Limit
from bordatheory.numerics.enclosure import Enclosure, Side

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

START_BITS = 128
_MAX_BITS = 32_768
SHARP_BITS = 80
_END_DIGITS = 30


def to_fmpq(value: int | Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def integer_text(value: int) -> str:
    """Decimal digits, also past Python's limit of 4,300."""
    return str(fmpz(value))


def ball(value: int | float | Fraction | Decimal | Enclosure | fmpq | arb) -> arb:
    """A ball at the working precision that contains `value`. A float counts as its exact binary value."""
    if isinstance(value, Enclosure):
        return ball(value.lower).union(ball(value.upper))
    if isinstance(value, Fraction):
        return arb(to_fmpq(value))
    return arb(str(value) if isinstance(value, Decimal) else value)


def enclose(value: int | Fraction | fmpq | arb, safe: Side = Side.NEAREST) -> Enclosure:
    if not isinstance(value, arb):
        return Enclosure.exactly(to_fraction(value) if isinstance(value, fmpq) else value, safe)
    if not value.is_finite():
        raise UndecidedError("a real number could not be enclosed")
    middle, radius, exponent = value.mid_rad_10exp(_END_DIGITS)
    Limit.RESULT_EXPONENT.check(abs(int(exponent)))
    return Enclosure(Decimal(f"{middle - radius}e{exponent}"), Decimal(f"{middle + radius}e{exponent}"), safe)


def at_start_precision(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @wraps(function)
    def wrapped(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        with ctx.workprec(START_BITS):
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
            with ctx.workprec(bits):
                return compute()
        except UndecidedError:
            continue
    raise UndecidedError(f"two numbers could not be told apart with {_MAX_BITS:,} bits")


def sharpen(compute: Callable[[], int | Fraction | fmpq | arb]) -> int | Fraction | fmpq | arb:
    """The value of `compute` to 80 bits. A ball around an exact 0 never gets there, and is returned as is."""

    def attempt() -> int | Fraction | fmpq | arb:
        value = compute()
        if isinstance(value, arb) and value.rel_accuracy_bits() < SHARP_BITS and ctx.prec < _MAX_BITS:
            raise UndecidedError
        return value

    return refine(attempt)


def certify(compute: Callable[[], int | Fraction | fmpq | arb], safe: Side = Side.NEAREST) -> Enclosure:
    """Enclose what `compute` returns. It must build its balls afresh, so that precision can rise."""
    return enclose(sharpen(compute), safe)


def sign(value: fmpq | arb) -> int:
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
    return arb(size + 1).lgamma() - arb(chosen + 1).lgamma() - arb(size - chosen + 1).lgamma()
