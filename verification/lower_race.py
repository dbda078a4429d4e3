"""The race family of docs/lower-bounds.md: its gap, and how many coins a candidate uses."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from intervals import Interval
from lower_functions import ZERO, exp, log1p
from lower_scores import FullRanking, drawn


@dataclass(frozen=True)
class Racers:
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
