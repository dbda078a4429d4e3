"""The race family of docs/proofs/lower-bounds.md: its scores, and how long a candidate's clock runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from intervals import Interval
from lower_functions import ZERO, exp, log1p
from lower_scores import FullRanking, drawn


@dataclass(frozen=True)
class Clocks:
    """`rates` are the strong, the middle and the weak. With the chance `sink`, the losers come last."""

    ranking: FullRanking
    k: int
    u: int
    v: int
    middles: int
    rates: tuple[Fraction, Fraction, Fraction]
    sink: Fraction

    def _points(self, start: int, end: int) -> Interval:
        return (self.ranking.sums[end] - self.ranking.sums[start]) / (end - start)

    def _rivals(self, strong: int, weak: int, draws: int) -> Iterator[tuple[Interval, int, Interval]]:
        """With so many strong and weak candidates set aside: the chance of a draw, its candidates, and their rate."""
        others, (high, middle, low) = self.ranking.n - strong - weak, map(Interval.of, self.rates)
        strongs, middles, weaks = (
            self.u - self.middles - strong,
            2 * self.middles,
            self.v - self.middles - weak,
        )
        for i, first in drawn(others, strongs, draws).items():
            for j, second in drawn(others - strongs, middles, draws - i).items():
                for t, third in drawn(others - strongs - middles, weaks, draws - i - j).items():
                    yield first * second * third, i + j + t, high * i + middle * j + low * t

    @cached_property
    def _prizes(self) -> dict[int, Interval]:
        """What the winner gets beyond a loser, by the number of rivals."""
        n, m, c, prizes = self.ranking.n, self.ranking.m, self.u + self.v, {0: ZERO}
        for j in range(max(1, m - 1 - n + c), min(c, m)):
            tops = drawn(n - c, self.k - self.u, m - 1 - j).items()
            staying = sum((chance * self._points(1 + t, 1 + t + j) for t, chance in tops), ZERO)
            prizes[j] = 1 - staying * (1 - self.sink) - self._points(m - j, m) * self.sink
        return prizes

    def between(self) -> Interval:
        """A strong candidate's score, less a weak one's."""
        n, m, (high, _, low), lever = self.ranking.n, self.ranking.m, self.rates, ZERO
        for chance, j, rate in self._rivals(1, 1, m - 2):
            lever += chance * Fraction(m - 1, n - 1) * self._prizes[j + 1] / (rate + low + high)
        for chance, j, rate in self._rivals(1, 1, m - 1) if m < n else ():
            lever += chance * Fraction(n - m, n - 1) * self._prizes[j] * rate / (rate + low) / (rate + high)
        return lever * (high - low)

    def rise(self) -> Interval:
        """Holds a middle candidate's score less a weak one's."""
        return Interval(ZERO.low, self.between().high)

    def _candidate(self, strong: int, own: Fraction) -> Interval:
        races = self._rivals(strong, 1 - strong, self.ranking.m - 1)
        return 1 - sum((chance * self._prizes[j] * rate / (rate + own) for chance, j, rate in races), ZERO)

    def _known(self, size: int, is_top: bool) -> Interval:
        """The score of one of `size` known items."""
        n, m, c, total = self.ranking.n, self.ranking.m, self.u + self.v, ZERO
        for j, first in drawn(n - 1, c, m - 1).items():
            won, lost = min(j, 1), max(j - 1, 0)
            for others, second in drawn(n - 1 - c, size - 1, m - 1 - j).items():
                if is_top:
                    points = self._points(won, won + others + 1)
                else:
                    points = self._points(m - others - 1, m) * (1 - self.sink)
                    points += self._points(m - lost - others - 1, m - lost) * self.sink
                total += first * second * points
        return total

    @cached_property
    def margins(self) -> tuple[Interval | None, Interval | None]:
        """Known top less strong, and weak less known bottom; None if there is none."""
        tops, bottoms, (high, _, low) = self.k - self.u, self.ranking.n - self.k - self.v, self.rates
        return (
            self._known(tops, is_top=True) - self._candidate(1, high) if tops else None,
            self._candidate(0, low) - self._known(bottoms, is_top=False) if bottoms else None,
        )

    def gap(self) -> Interval:
        return sum((margin.min(0) for margin in self.margins if margin), self.between())

    def overflow(self, slots: int, shown: Fraction, time: int, tilt: Interval) -> Interval:
        """At least the chance that some candidate's clock runs past the time."""
        moment, low = ZERO, self.rates[-1]
        for chance, j, rate in self._rivals(0, 1, self.ranking.m - 1):
            if j and not rate + low > tilt > 0:
                raise ValueError("the tilt is too large for a race's length to have that moment")
            if j:
                moment += chance * tilt / (rate + low - tilt)
        clocks = 1 if self.ranking.m == self.ranking.n else self.u + self.v
        return exp((log1p(moment * shown) * slots - tilt * time).min(0)) * clocks


@dataclass(frozen=True)
class Racers:
    """The retired method `race`, whose candidates toss coins."""

    ranking: FullRanking
    u: int
    v: int
    low: Fraction
    high: Fraction

    def _rivals(self, population: int, top: int, draws: int) -> Iterator[tuple[Interval, int, Interval]]:
        """Of `top` strong and v − 1 weak candidates: the chance of a draw, how many it holds, and their rate."""
        low, high = Interval.of(self.low), Interval.of(self.high)
        for i, first in drawn(population, top, draws).items():
            for j, second in drawn(population - top, self.v - 1, draws - i).items():
                yield first * second, i + j, high * i + low * j

    def gap(self) -> Interval:
        n, m, sums = self.ranking.n, self.ranking.m, self.ranking.sums
        low, high, lever = Interval.of(self.low), Interval.of(self.high), ZERO

        def prize(present: int) -> Interval:
            return (present - sums[present]) / (present - 1)

        for chance, count, rate in self._rivals(n - 2, self.u - 1, m - 2):
            lever += chance * Fraction(m - 1, n - 1) * prize(count + 2) / (rate + low + high)
        for chance, count, rate in self._rivals(n - 2, self.u - 1, m - 1) if m < n else ():
            if count:
                lever += (
                    chance * Fraction(n - m, n - 1) * prize(count + 1) * rate / (rate + low) / (rate + high)
                )
        return lever * (self.high - self.low)

    def overflow(self, slots: int, shown: Fraction, coins: int, tilt: Interval) -> Interval:
        """At least the chance that some candidate needs more than so many coins."""
        moment, low = ZERO, Interval.of(self.low)
        for chance, count, rate in self._rivals(self.ranking.n - 1, self.u, self.ranking.m - 1):
            if count and not rate + low > tilt > 0:
                raise ValueError("the tilt is too large for the tosses to have that moment")
            if count:
                moment += chance * tilt * (1 + rate + low) / (rate + low - tilt)
        return exp((log1p(moment * shown) * slots - log1p(tilt) * coins).min(0)) * (self.u + self.v)
