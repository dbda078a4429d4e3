"""The coin family of docs/proofs/lower-bounds.md: its gap, and bounds on binomial and Poisson counts."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from intervals import Interval
from lower_functions import ONE, ZERO, exp, log1p, stirling_rest
from lower_marks import Side, crossing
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
    middles: int = 0
    """So many of each kind have the chance `middle`."""
    middle: Fraction = Fraction(0)

    def _mean(
        self, top: int, rest: int, places: Callable[[int], tuple[int, int]], aside: int = 0
    ) -> Interval:
        """The mean score in a run of places, which depends on how many of `top + rest` candidates are up.

        `aside` of the middle ones among those are left out.
        """
        groups = (
            (top - self.middles, self.high),
            (2 * self.middles - aside, self.middle),
            (rest - self.middles, self.low),
        )
        law, total = _law(*(group for group in groups if group[0])), ZERO
        for ups, weight in enumerate(law):
            if weight:
                total += self.ranking.mean(*places(ups)) * weight
        return (total + _EITHER_SIGN * (_PARTS - sum(law))) / _PARTS

    def _candidate(self, chance: Fraction, top: int, rest: int) -> Interval:
        n, c = self.ranking.n, self.u + self.v
        up = self._mean(top, rest, lambda ups: (0, ups + 1))
        return up * chance + self._mean(top, rest, lambda ups: (n - c + ups, n)) * (1 - chance)

    def _lever(self, top: int, aside: int) -> Interval:
        """What being up gains over being down, for a weak candidate and one more."""
        n, c = self.ranking.n, self.u + self.v
        up = self._mean(top, self.v - 1, lambda ups: (0, ups + 1), aside)
        return up - self._mean(top, self.v - 1, lambda ups: (n - c + ups + 1, n), aside)

    def between(self) -> Interval:
        """A strong candidate's score, less a weak one's."""
        return self._lever(self.u - 1, 0) * (self.high - self.low)

    def rise(self) -> Interval:
        """A middle candidate's score, less a weak one's."""
        return self._lever(self.u, 1) * (self.middle - self.low)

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
        return sum((margin.min(0) for margin in self.margins if margin), self.between())


def counts_crossing(
    sides: tuple[Side, Side],
    chances: tuple[Fraction, ...],
    size: int,
    cells: range,
    parts: int,
    is_poisson: bool,
) -> Interval:
    """At most the chance that the two sides' counts cross. The chances are the strong, the middle and the weak."""
    laws = {
        chance: [
            (mass / parts).max(0)
            for mass in _cell_masses(size, chance, cells, is_poisson)
            for _ in range(parts)
        ]
        for chance in set(chances)
    }
    strong, middle, weak = (laws[chance] for chance in chances)
    below = zip(accumulate(strong[:-1]), accumulate(middle[:-1]), strict=True)
    above = [*zip(accumulate(weak[:0:-1]), accumulate(middle[:0:-1]), strict=True)][::-1]
    return crossing(sides, below, above)


def _log_masses(
    size: int, chance: Fraction, first: int, step: int, points: int, is_poisson: bool = False
) -> list[Interval]:
    """log P(Bin(size, chance) = first + i·step), or the same for a Poisson law. No two large terms cancel."""
    logs, stride = (
        [ZERO if is_poisson else stirling_rest(size, Interval.of(size))] * points,
        Interval.of(step),
    )
    ups, downs = (first, 1, size * chance), (size - first, -1, size * (1 - chance))
    for start, sign, mean in (ups,) if is_poisson else (ups, downs):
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


def _cell_masses(size: int, chance: Fraction, cells: range, is_poisson: bool) -> list[Interval]:
    """At most the probability of each run of `cells.step` values."""
    if not size:
        return [ONE]
    step = cells.step
    logs = _log_masses(size, chance, cells.start, step, len(cells) + (step > 1), is_poisson)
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
