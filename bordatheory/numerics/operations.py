"""Arithmetic that stays rational while it can, and the one table of functions that every arithmetic fills in."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

from flint import arb, fmpq, fmpz

from bordatheory.errors import UndecidedError, UndefinedError
from bordatheory.limits import Limit
from bordatheory.numerics.balls import sign

Value: TypeAlias = fmpq | arb
# By their names in sympy.
Functions: TypeAlias = Mapping[str, Callable[..., Any]]

_HALF = fmpq(1, 2)
_MAX_EXACT_POWER_BITS = 20_000

ACCEPTED_SIGNS = {"==": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


def whole(value: Value) -> int:
    """The value as an int. Raises UndefinedError unless it is a whole rational."""
    if not isinstance(value, fmpq) or value.q != 1:
        raise UndefinedError(f"a whole number is needed in place of {value}")
    return int(value.p)


def power(base: Value, exponent: Value) -> Value:
    """The real power, exact if it is a short rational. Raises UndefinedError where there is none."""
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return _whole_power(base, exponent.p)
    base_sign = sign(base)
    if base_sign < 0:
        raise UndefinedError("a negative number has no real root")
    if base_sign == 0:
        return _whole_power(base, fmpz(sign(exponent)))
    if isinstance(base, fmpq) and isinstance(exponent, fmpq):
        root = _rational_root(base, exponent.q)
        if root is not None:
            return _whole_power(root, exponent.p)
    return arb(base) ** exponent


def _whole_power(base: Value, exponent: fmpz) -> Value:
    if exponent < 0 and sign(base) == 0:
        raise UndefinedError("division by zero")
    Limit.EXPONENT_BITS.check(exponent.bit_length())
    if isinstance(base, fmpq):
        if abs(exponent) <= 2 or base.height_bits() * abs(exponent) <= _MAX_EXACT_POWER_BITS:
            return base ** int(exponent)
        return arb(base) ** exponent
    # A ball around 0 has no logarithm, so `**` would give NaN for its square.
    return base * base if exponent == 2 else base**exponent


def _rational_root(base: fmpq, degree: fmpz) -> fmpq | None:
    if base == 1:
        return base
    if degree > base.height_bits():
        return None
    root = fmpq(base.p.root(int(degree)), base.q.root(int(degree)))
    return root if root ** int(degree) == base else None


def root_of_product(*radicands: Value) -> Value:
    """√a·√b as √(ab), which is exact where the product is a square."""
    if any(sign(radicand) < 0 for radicand in radicands):
        raise UndefinedError("a negative number has no real root")
    return power(math.prod(radicands), _HALF)


def log(value: Value) -> Value:
    """The natural logarithm. Raises UndefinedError unless the value is positive."""
    if sign(value) <= 0:
        raise UndefinedError("the logarithm needs a positive number")
    return fmpq(0) if value == 1 else arb(value).log()


def exp(value: Value) -> Value:
    """The exponential, which is exact at 0."""
    return fmpq(1) if value == 0 else arb(value).exp()


def falling_factorial(top: Value, count: Value) -> Value:
    """top·(top − 1)·… with `count` factors, for whole numbers."""
    factors = whole(count)
    if factors < 0:
        raise UndefinedError("a falling factorial needs a non-negative number of factors")
    Limit.FACTORS.check(factors)
    return fmpq(fmpz(whole(top) - factors + 1).rising(factors))


def harmonic(count: Value, order: Value | None = None) -> Value:
    """1 + 1/2 + … + 1/count, with each term to the power `order`, if that is given."""
    if whole(count) < 0:
        raise UndefinedError("a harmonic number needs a non-negative count")
    if order is not None:
        Limit.TERMS.check(whole(count))
        return sum((power(fmpq(place), -order) for place in range(1, whole(count) + 1)), fmpq(0))
    Limit.FACTORS.check(whole(count))
    return fmpq.harmonic(whole(count))


def larger(a: Value, b: Value) -> Value:
    """The larger of two values, or a ball that holds it."""
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def floor(value: Value) -> Value:
    """The floor. Raises UndecidedError if a ball leaves it open."""
    integer = value.floor() if isinstance(value, fmpq) else value.floor().unique_fmpz()
    if integer is None:
        raise UndecidedError("a floor is not decided at this precision")
    return fmpq(integer)


class Arithmetic(NamedTuple):
    """The operations on one kind of number from which every function of an expression is built."""

    whole: Callable[[Any], int]
    larger: Callable[[Any, Any], Any]
    power: Callable[[Any, Any], Any]
    exp: Callable[[Any], Any]
    log: Callable[[Any], Any]
    floor: Callable[[Any], Any]
    falling_factorial: Callable[[Any, Any], Any]
    pi: Callable[[], Any] = arb.pi


def function_table(using: Arithmetic) -> Functions:
    """Each function that an expression may hold, in this arithmetic."""

    def divided(above: Any, below: Any) -> Any:
        return above * using.power(below, fmpq(-1))

    def factorial(count: Any) -> Any:
        return using.falling_factorial(count, count)

    def binomial(top: Any, chosen: Any) -> Any:
        size, count = using.whole(top), using.whole(chosen)
        fewer = fmpq(min(count, size - count) if size >= 0 else count)
        return fmpq(0) if fewer < 0 else divided(using.falling_factorial(fmpq(size), fewer), factorial(fewer))

    def entry(entries: Sequence[Any], place: Any, name: str) -> Any:
        if place < 1 or place > len(entries):
            raise UndefinedError(f"{name} has no entry {place}")
        return entries[using.whole(place) - 1]

    return {
        "Abs": abs,
        "Add": lambda *terms: sum(terms[1:], terms[0]),
        "Exp1": lambda: using.exp(fmpq(1)),
        "FallingFactorial": using.falling_factorial,
        "HeldPower": using.power,
        "entry": entry,
        "Max": lambda *values: reduce(using.larger, values),
        "Min": lambda *values: -reduce(using.larger, (-value for value in values)),
        "Mod": lambda value, modulus: value + -modulus * using.floor(divided(value, modulus)),
        "Mul": lambda *factors: math.prod(factors),
        "Pi": using.pi,
        "Pow": using.power,
        "binomial": binomial,
        "ceiling": lambda value: -using.floor(-value),
        "exp": using.exp,
        "factorial": factorial,
        "floor": using.floor,
        "log": using.log,
    }


_BUILT = function_table(Arithmetic(whole, larger, power, exp, log, floor, falling_factorial))


def _binomial(top: Value, chosen: Value) -> Value:
    """Flint's own is several times quicker, where the numbers fit a machine word."""
    size, count = whole(top), whole(chosen)
    if 0 <= count <= Limit.FACTORS.most and 0 <= size < 1 << 32:
        return fmpq(fmpz.bin_uiui(size, count))
    return _BUILT["binomial"](top, chosen)


FUNCTIONS: Functions = {
    **_BUILT,
    "binomial": _binomial,
    "EulerGamma": arb.const_euler,
    "RootOfProduct": root_of_product,
    "harmonic": harmonic,
    "zeta": lambda order: arb(order).zeta(),
}
