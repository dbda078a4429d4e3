"""The coin family of docs/lower-bounds.md: its gap, and bounds on its binomial counts."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from intervals import Interval
from lower_functions import ONE, ZERO, binomial_at_least, exp, log1p, stirling_rest
from lower_scores import FullRanking

# A law is held as whole multiples of 1/_PARTS, each rounded down.
_PARTS = 10**45
_EITHER_SIGN = Interval(-ONE.high, ONE.high)
_TINY = "1e-15"


def _law(*groups: tuple[int, Fraction]) -> list[int]:
    """How many are up, of so many coins with each chance."""
    law = [_PARTS]
    for size, chance in groups:
        term, odds = Interval.of(1 - chance) ** size, Interval.of(chance / (1 - chance))
        joint = [0] * (len(law) + size)
        for ups in range(size + 1):
            if parts := int((term * _PARTS).low):
                for before, weight in enumerate(law):
                    joint[before + ups] += parts * weight
            term = term * odds * (size - ups) / (ups + 1)
        law = [weight // _PARTS for weight in joint]
    return law


@dataclass(frozen=True)
class TossedCandidates:
    ranking: FullRanking
    k: int
    u: int
    v: int
    low: Fraction
    high: Fraction

    def _mean(self, top: int, rest: int, places: Callable[[int], tuple[int, int]]) -> Interval:
        """The mean score in a run of places, which depends on how many of `top + rest` candidates are up."""
        law, total = _law((top, self.high), (rest, self.low)), ZERO
        for ups, weight in enumerate(law):
            if weight:
                total += self.ranking.mean(*places(ups)) * weight
        return (total + _EITHER_SIGN * (_PARTS - sum(law))) / _PARTS

    def _up(self, top: int, rest: int) -> Interval:
        return self._mean(top, rest, lambda ups: (0, ups + 1))

    def _down(self, top: int, rest: int, more_up: int = 0) -> Interval:
        n = self.ranking.n
        return self._mean(top, rest, lambda ups: (n - self.u - self.v + ups + more_up, n))

    def _candidate(self, chance: Fraction, top: int, rest: int) -> Interval:
        return self._up(top, rest) * chance + self._down(top, rest) * (1 - chance)

    @cached_property
    def margins(self) -> tuple[Interval | None, Interval | None]:
        """Known top less top candidate, and other candidate less known bottom; None if there is none."""
        u, v, known = self.u, self.v, self.ranking.n - self.u - self.v
        tops, above, below = self.k - u, None, None
        if tops:
            above = self._mean(u, v, lambda ups: (ups, ups + tops)) - self._candidate(self.high, u - 1, v)
        if known > tops:
            below = self._candidate(self.low, u, v - 1) - self._mean(
                u, v, lambda ups: (ups + tops, ups + known)
            )
        return above, below

    def gap(self) -> Interval:
        lever = self._up(self.u - 1, self.v - 1) - self._down(self.u - 1, self.v - 1, 1)
        return sum((margin.min(0) for margin in self.margins if margin), lever * (self.high - self.low))


def crossing(
    counts: tuple[int, int],
    chances: tuple[Fraction, Fraction],
    size: int,
    cells: range,
    parts: int,
    ranks: tuple[int, int],
) -> Interval:
    """At most P(the ranks[0]-th smallest top count lies in an earlier cell than the ranks[1]-th largest other)."""
    tops, rests = (
        [(mass / parts).max(0) for mass in _cell_masses(size, chance, cells) for _ in range(parts)]
        for chance in chances
    )
    below = [_reached(counts[0], ranks[0], chance) for chance in accumulate(tops[:-1])]
    above = [_reached(counts[1], ranks[1], chance) for chance in accumulate(rests[:0:-1])][::-1]
    steps = zip([ZERO, *below], below, above, strict=False)
    return sum(((now - before) * beyond for before, now, beyond in steps), ZERO)


def _reached(size: int, count: int, chance: Interval) -> Interval:
    least = Interval(chance.low, chance.low)
    return binomial_at_least(size, count, least, 1 - least)


def _log_masses(size: int, chance: Fraction, first: int, step: int, points: int) -> list[Interval]:
    """log P(Bin(size, chance) = first + i·step). No two large terms cancel."""
    logs, stride = [stirling_rest(size, Interval.of(size))] * points, Interval.of(step)
    for start, sign, mean in ((first, 1, size * chance), (size - first, -1, size * (1 - chance))):
        centre, origin, offset = Interval.of(mean), Interval.of(start), Interval.of(start - mean)
        for index in range(points):
            count, excess = start + sign * index * step, offset + stride * (sign * index)
            value, share = origin + stride * (sign * index), excess / centre
            if abs(share) < _TINY:
                deviance = excess * share / 2 * (1 + _EITHER_SIGN * share)
            else:
                deviance = value * log1p(share) - excess if count else centre
            logs[index] -= deviance + stirling_rest(count, value)
    return logs


def _cell_masses(size: int, chance: Fraction, cells: range) -> list[Interval]:
    """At most the probability of each run of `cells.step` values."""
    step = cells.step
    logs = _log_masses(size, chance, cells.start, step, len(cells) + (step > 1))
    if step == 1:
        return [exp(log) for log in logs]
    width, weight = Interval.of(step), Interval.of(Fraction(step - 1, 2 * step))
    return [width * exp(logs[i] * (1 - weight) + logs[i + 1] * weight) for i in range(len(cells))]


def shown_more_often(slots: int, chance: Fraction, count: int) -> Interval:
    """At least P(Bin(slots, chance) > count)."""
    if count >= slots:
        return ZERO
    ratio = (slots - count - 1) * chance / ((count + 2) * (1 - chance)) if chance < 1 else 1
    if ratio >= 1:
        return ONE
    return exp(_log_masses(slots, chance, count + 1, 1, 1)[0]) / (1 - ratio)
