"""The range of one parameter, and how a number from 0 to 1 picks a value in it."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property

from flint import fmpq, fmpz

from bordatheory.limits import Limit

# How far a search goes: to e^reach, and to within e^(−reach) of an open end.
NEAR_REACH = math.log(10**4)
FULL_REACH = math.log(Limit.ITEMS.most)

_DIGITS = 9
_GENE_STEPS = 1 << 16
# The genes this near to the middle pick 0, in a range that has both signs.
_AT_ZERO = 0.02


def short_exp(nats: float) -> fmpq:
    """About e^nats, as a short decimal."""
    exponent, rest = divmod(nats / math.log(10), 1)
    return round(10 ** (rest + _DIGITS)) * fmpq(10) ** (int(exponent) - _DIGITS)


def _largest_failing_size(share: float, length: float) -> float:
    """From 0 to `length`, and dense at both ends."""
    steep = 0.65 * math.log1p(length)
    return length * (1 + math.tanh(steep * (2 * share - 1)) / math.tanh(steep)) / 2


@dataclass(frozen=True)
class Extent:
    """The range of one parameter. An end is None where it has no bound."""

    low: fmpq | None
    high: fmpq | None = None
    is_whole: bool = False
    has_low: bool = True
    has_high: bool = True

    def __contains__(self, value: fmpq) -> bool:
        return bool(
            (self.low is None or value > self.low or (self.has_low and value == self.low))
            and (self.high is None or value < self.high or (self.has_high and value == self.high))
            and (value.q == 1 or not self.is_whole)
        )

    @property
    def is_empty(self) -> bool:
        """Whether it holds no value."""
        return (
            self.high is not None and self.low is not None and self.high <= self.low and self.low not in self
        )

    @property
    def is_fixed(self) -> bool:
        """Whether its two ends are equal."""
        return self.high is not None and bool(self.high == self.low)

    @property
    def is_signed(self) -> bool:
        """Whether it reaches below 0."""
        return self.low is None or bool(self.low < 0)

    @cached_property
    def halves(self) -> dict[int, "Extent"]:
        """For each sign that it has, the absolute values of that sign, with 0 if it holds that."""
        if not self.is_signed:
            return {1: self}
        low, high = (None if end is None else -end for end in (self.high, self.low))
        mirrored = Extent(low, high, self.is_whole, self.has_high, self.has_low)
        found = {1: self.narrowed(">=", fmpq(0)), -1: mirrored.narrowed(">=", fmpq(0))}
        return {sign: half for sign, half in found.items() if half.high is None or half.high > 0}

    def narrowed(self, relation: str, bound: fmpq) -> "Extent":
        """The part whose values stand in this relation to the bound."""
        if relation in ("==", "!="):
            return self.narrowed("<=", bound).narrowed(">=", bound) if relation == "==" else self
        is_closed, is_upper = "=" in relation, "<" in relation
        if self.is_whole:
            floor = bound.floor() if is_closed == is_upper else bound.ceil()
            bound, is_closed = fmpq(floor if is_closed else floor + (-1 if is_upper else 1)), True
        if is_upper and (self.high is None or bound < self.high or (bound == self.high and self.has_high)):
            return replace(self, high=bound, has_high=is_closed)
        if not is_upper and (self.low is None or bound > self.low or (bound == self.low and self.has_low)):
            return replace(self, low=bound, has_low=is_closed)
        return self

    def value(self, gene: float, reach: float) -> fmpq:
        """It rises with the gene. The distance to the nearer end is on a logarithmic scale."""
        if self.is_signed:
            if len(self.halves) == 1:
                return -self.halves[-1].value(1 - gene, reach)
            sign = 1 if gene > 0.5 else -1
            return sign * self.halves[sign].value((abs(gene - 0.5) - _AT_ZERO) / (0.5 - _AT_ZERO), reach)
        if self.is_fixed or (gene <= 0 and self.has_low):
            return self.low
        if self.high is not None and gene >= 1 and self.has_high:
            return self.high
        if self.is_whole:
            return self._whole(gene, reach)
        nats = math.sinh((2 * gene - 1) * math.asinh(reach))
        if self.high is None:
            return self.low + short_exp(nats)
        offset = (self.high - self.low) * short_exp(-abs(nats) - math.log1p(math.exp(-abs(nats))))
        return self.low + offset if nats < 0 else self.high - offset

    def _whole(self, gene: float, reach: float) -> fmpq:
        assert self.low is not None
        if self.high is None:
            far = short_exp(math.sinh(gene**1.25 * math.asinh(reach))).floor()
            return fmpq(far) if gene >= 1 and far > 2 * self.low else self.low - 1 + far
        half = (self.high - self.low + 1) / 2
        nats = _largest_failing_size(2 * min(gene, 1 - gene), math.log(int(2 * half + 2)) - math.log(2))
        offset = min(max(short_exp(nats).floor() - 1, fmpz(0)), half.floor())
        return self.low + offset if gene < 0.5 else self.high - offset

    def gene(self, value: fmpq, reach: float) -> float:
        """One that picks about this value."""
        first, last = (
            bisect_left(range(_GENE_STEPS), goal, key=lambda step: self.value(step / _GENE_STEPS, reach))
            for goal in (value, value + int(self.is_whole))
        )
        return (first + last) / (2 * _GENE_STEPS)


_ZERO, _ONE = fmpq(0), fmpq(1)
SHARE = Extent(_ZERO, _ONE)
POSITIVE = Extent(_ZERO, has_low=False)
_OPEN_SHARE = Extent(_ZERO, _ONE, has_low=False, has_high=False)

# In the order in which a witness is made simple.
EXTENTS = {
    "n": Extent(fmpq(2), is_whole=True),
    "m": Extent(fmpq(2), is_whole=True),
    "k": Extent(_ONE, is_whole=True),
    "p": Extent(_ZERO, _ONE, has_low=False),
    "r": Extent(_ONE, is_whole=True),
    "delta": SHARE,
    "alpha": POSITIVE,
    "gamma": Extent(_ZERO),
    "error": _OPEN_SHARE,
    "tolerance": Extent(_ZERO, is_whole=True),
    "nu1": _OPEN_SHARE,
    "nu2": _OPEN_SHARE,
}
