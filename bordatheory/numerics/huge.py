"""Certified arithmetic at any magnitude: what is too large or too small for a ball is held by its logarithm."""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq

from bordatheory.errors import UndecidedError
from bordatheory.limits import Limit
from bordatheory.numerics import operations
from bordatheory.numerics.balls import sign, working_precision

Wide: TypeAlias = "fmpq | arb | Huge"

_PLAIN_NATS = 1 << 40
_PLAIN_EXPONENT = 1 << 20
# A rational stays exact while it has at most this many bits for each bit of precision.
_EXACT_SHARE = 8
_LARGEST_FLOAT = 1e300


@dataclass(frozen=True, eq=False, slots=True)
class Huge:
    """sign·exp(log), where |log| is large. Like a ball's, a comparison is True only where it is certain."""

    sign: int
    log: Wide

    @property
    def height(self) -> int:
        """How many logarithms deep it is held."""
        return 1 + (self.log.height if isinstance(self.log, Huge) else 0)

    def __neg__(self) -> "Huge":
        return Huge(-self.sign, self.log)

    def __abs__(self) -> "Huge":
        return Huge(1, self.log)

    def __mul__(self, other: Wide) -> Wide:
        if other == 0:
            return other
        if not (other > 0 or other < 0) and self.log < 0:
            return other * _as_ball(self)
        return _signed(self.sign * sign(other), exp(self.log + log(abs(other))))

    def __add__(self, other: Wide) -> Wide:
        if other == 0:
            return self
        if not isinstance(other, Huge) and self.log < 0 and not abs(other) < _tiny():
            return other + _as_ball(self)
        if isinstance(other, arb) and other.contains(0):
            share = arb(0, 1) * _as_ball(exp(abs(other).upper().log() - self.log))
            return self * (1 + share)
        larger, other_log = self, log(abs(other))
        excess, way = other_log + -self.log, self.sign * sign(other)
        if excess > 0:
            larger, excess = Huge(sign(other), other_log), -excess
        factor = 1 + way * _as_ball(exp(excess))
        return _signed(larger.sign * sign(factor), exp(larger.log + abs(factor).log()))

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Wide) -> Wide:
        return self + -other

    def __rsub__(self, other: Wide) -> Wide:
        return -self + other

    def __gt__(self, other: Any) -> bool:
        return self.sign > 0 if isinstance(other, int) and not other else bool(self - other > 0)

    def __lt__(self, other: Any) -> bool:
        return self.sign < 0 if isinstance(other, int) and not other else bool(self - other < 0)


def _tiny() -> arb:
    return arb(-_PLAIN_NATS // 2).exp()


def _signed(way: int, value: Wide) -> Wide:
    return value if way > 0 else -value


def _as_ball(value: Wide) -> arb:
    if not isinstance(value, Huge):
        return arb(value)
    if not value.log < 0:
        raise UndecidedError("a number is too large for a ball")
    return arb(0, 1) * arb(-_PLAIN_NATS).exp()


def exp(value: Wide) -> Wide:
    """The exponential, held by its logarithm if it is out of range."""
    if isinstance(value, Huge) and value.log < 0:
        return _as_ball(value).exp()
    if not isinstance(value, Huge) and not abs(value) > _PLAIN_NATS:
        return operations.exp(value)
    result = Huge(1, value)
    Limit.TOWER.check(result.height)
    return result


def log(value: Wide) -> Wide:
    """The natural logarithm. Raises UndefinedError unless the value is positive."""
    if isinstance(value, Huge) and value.sign > 0:
        return value.log
    return operations.log(fmpq(-1) if isinstance(value, Huge) else value)


def magnitude(value: Wide) -> float:
    """About log |value|, to steer a search by."""
    if not isinstance(value, Huge):
        middle = abs(arb(value).mid())
        nats = float(middle.log()) if middle > 0 else -math.inf
    elif isinstance(value.log, Huge):
        nats = value.log.sign * math.inf
    else:
        nats = float(arb(value.log))
    return min(max(nats, -_LARGEST_FLOAT), _LARGEST_FLOAT)


def _is_short(bits: Any) -> bool:
    return bool(bits <= _EXACT_SHARE * ctx.prec)


def whole(value: Wide) -> int:
    """The value as an int. Raises UndecidedError for a ball that may be whole."""
    if isinstance(value, Huge) or (isinstance(value, arb) and value.contains_integer()):
        raise UndecidedError("it is not known whether a number is whole")
    return operations.whole(value)


def power(base: Wide, exponent: Wide) -> Wide:
    """The real power. Raises UndefinedError where there is none."""
    if exponent == 0:
        return fmpq(1)
    if isinstance(base, Huge) or isinstance(exponent, Huge) or not abs(exponent) < _PLAIN_EXPONENT:
        if not (way := sign(base)):
            return operations.power(fmpq(0), fmpq(sign(exponent)))
        return _signed(-1 if way < 0 and whole(exponent) % 2 else 1, exp(exponent * log(abs(base))))
    if isinstance(exponent, arb):
        if base < 0:
            whole(exponent)
    elif isinstance(base, fmpq):
        if abs(exponent) > 1 and not _is_short(base.height_bits() * abs(exponent)):
            base = arb(base)
    elif exponent > 0 and base.contains(0) and (exponent.q == 1 or base >= 0):
        return (abs(base).upper() ** exponent).union(0) * (
            arb(0, 1) if exponent.q == 1 and exponent.p % 2 else 1
        )
    return operations.power(base, exponent)


def _log_factorials(above: int, *below: int) -> arb:
    """log(above!) less the others, with the further bits that the difference loses."""
    with working_precision(ctx.prec + above.bit_length() + 16):
        return arb(above + 1).lgamma() - sum(arb(count + 1).lgamma() for count in below)


def falling_factorial(top: Wide, count: Wide) -> Wide:
    """top·(top − 1)·… with `count` factors, through the gamma function if the product is long."""
    first, factors = whole(top), whole(count)
    if 0 <= first < factors:
        return fmpq(0)
    if factors < 0 or _is_short(factors * (abs(first) + factors).bit_length()):
        return operations.falling_factorial(top, count)
    if first < 0:
        return _signed(-1 if factors % 2 else 1, falling_factorial(fmpq(factors - first - 1), count))
    return exp(_log_factorials(first, first - factors))


def _larger(a: Wide, b: Wide) -> Wide:
    if isinstance(a, Huge) or isinstance(b, Huge):
        if not (way := sign(a)) or way != sign(b):
            return a if way > sign(b) else b
        return _signed(way, exp(_signed(way, _larger(*(_signed(way, log(abs(x))) for x in (a, b))))))
    return operations.larger(a, b)


def floor(value: Wide) -> Wide:
    """A ball, where the whole number is not settled."""
    if isinstance(value, Huge):
        return (
            fmpq(min(value.sign, 0)) if value.log < 0 else exp(value.log + arb(0, 1) * _tiny()) * value.sign
        )
    if isinstance(value, arb) and not (abs(value) < arb(2) ** ctx.prec and value.floor().is_exact()):
        return value.floor()
    return operations.floor(value)


FUNCTIONS = operations.function_table(
    operations.Arithmetic(whole, _larger, power, exp, log, floor, falling_factorial)
)
