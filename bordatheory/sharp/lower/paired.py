"""The paired family as a converse: the strengths with the widest gap that a method allows."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from flint import arb
from scipy.optimize import brentq

from bordatheory.model.design import Design
from bordatheory.sharp.lower.bayes_bound import BayesBound, SlackBound
from bordatheory.sharp.lower.converse import Converse, short
from bordatheory.sharp.lower.family import Strengths


class Paired(Converse):
    def __init__(self, method: BayesBound, spread: arb, offset: arb) -> None:
        self.name, self.design, self._method = method.name, method.design, method
        self._decimals = {"spread": short(spread), "offset": short(offset)}
        self._strengths = Strengths(*map(arb, self._decimals.values()))

    @cached_property
    def gap(self) -> arb:
        return self._method.gap(self._strengths).lower()

    @cached_property
    def evidence(self) -> dict[str, Any] | None:
        family, extra = self._method.family, self._method.certify(self._strengths)
        return None if extra is None else {"top": family.top, "rest": family.rest, **self._decimals, **extra}

    def resized(self, design: Design) -> "Paired | None":
        return widest(type(self._method)(self._method.family, design, self._method.goal))


def widest(method: BayesBound) -> Paired | None:
    return max(_tried(method), key=lambda paired: paired.gap, default=None)


def _tried(method: BayesBound) -> Iterator[Paired]:
    spread = method.spread(lambda _: arb(0))
    if spread is None:
        return
    yield Paired(method, spread, arb(0))
    offset = _balancing_offset(method, spread)
    if offset == 0:
        return
    if not isinstance(method, SlackBound):
        yield Paired(method, spread, offset)
        return
    # These bounds depend on the offset, so find the spread again. The nearer strength stays where it is.
    slope = (offset / spread).max(-0.5).min(0.5)
    fixed = offset - slope * spread
    if (wider := method.spread(lambda other: fixed + slope * other)) is not None:
        yield Paired(method, wider, fixed + slope * wider)


def _balancing_offset(method: BayesBound, spread: arb) -> arb:
    """The offset nearest to 0 that keeps the known items from narrowing the candidates' gap."""
    family = method.family
    at_zero = family.margins(Strengths(spread, arb(0)))
    if (at_zero[0] < 0) == (at_zero[1] < 0):
        return arb(0)
    side, direction = (0, -1) if at_zero[0] < 0 else (1, 1)

    def recovered(log_size: float) -> float:
        margin = family.margins(Strengths(spread, direction * arb(log_size).exp()))[side]
        return float((1 - margin / at_zero[side]).max(1e-30).log())

    low, high = float((-at_zero[side]).log()) - 1, float((method.largest_spread / 2).log())
    if not (low < high and recovered(low) < 0 < recovered(high)):
        return direction * spread / 2
    return direction * arb(brentq(recovered, low, high, xtol=1e-7) + 1e-6).exp()
