"""The paired family of docs/lower-bounds.md: candidates are paired, and a biased coin orders each pair."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from flint import arb

from bordatheory.model.scoring import Beta
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import ball
from bordatheory.sharp.lower.totals import whole_sums


@dataclass(frozen=True)
class Strengths:
    """A top candidate has the strength offset + spread/2, any other candidate offset − spread/2."""

    spread: arb
    offset: arb

    @property
    def top(self) -> arb:
        """The strength of a top candidate."""
        return self.offset + self.spread / 2

    @property
    def rest(self) -> arb:
        """The strength of any other candidate."""
        return self.offset - self.spread / 2


@dataclass(frozen=True)
class Level:
    """The places t and m + 1 − t, and a candidate's chance to play for them in a ranking that holds it."""

    stake: arb
    """Half the difference between the two scores."""
    paired: arb
    """Against another candidate."""
    single: arb
    """Against a known item."""


class PairedFamily:
    """`top + rest` candidates, of which an unknown `top` are among the top k. The other items are known."""

    def __init__(self, setting: Setting, top: int, rest: int) -> None:
        self.n, self.m, self.k, self.beta = setting.n, setting.m, setting.k, setting.beta
        self.top, self.rest, self.candidates = top, rest, top + rest
        self.known_top, self.known_rest = setting.k - top, setting.n - setting.k - rest
        self.known = self.n - self.candidates

    @cached_property
    def company(self) -> dict[int, Fraction]:
        """The chance that a subset with a given candidate holds j candidates in all."""
        return {others + 1: chance for others, chance in self._candidates_among(self.candidates - 1).items()}

    def _candidates_among(self, pool: int) -> dict[int, Fraction]:
        """How many of an item's m − 1 companions come from a pool of that size."""
        draws, outside = self.m - 1, self.n - 1 - pool
        subsets = math.comb(self.n - 1, draws)
        return {
            j: Fraction(math.comb(pool, j) * math.comb(outside, draws - j), subsets)
            for j in range(max(0, draws - outside), min(draws, pool) + 1)
        }

    @cached_property
    def levels(self) -> list[Level]:
        """The levels that candidates reach, and at which something is at stake, from the outside in."""
        seat = {j: ball(chance) / j for j, chance in self.company.items()}
        stakes = _stakes(self.beta)
        levels, paired = [], arb(0)
        for t in range(self.m // 2, 0, -1):
            paired += 2 * (seat.get(2 * t, 0) + seat.get(2 * t + 1, 0))
            if t <= len(stakes) and 2 * t - 1 <= self.candidates:
                levels.append(Level(stakes[t - 1], paired, seat.get(2 * t - 1, arb(0))))
        return levels[::-1]

    def gap(self, strengths: Strengths) -> arb:
        """The least score of a top item, less the greatest score of any other."""
        between = self.candidate_gap(strengths)
        above, below = self.margins(strengths)
        return between + above.min(0) + below.min(0)

    def candidate_gap(self, strengths: Strengths) -> arb:
        """The score of a top candidate, less that of any other candidate."""
        total, top, rest = arb(0), strengths.top, strengths.rest
        for level in self.levels:
            swing = level.stake * strengths.spread
            # sinh(x − y)/(cosh x cosh y) is tanh x − tanh y without the cancellation.
            against_known = swing.sinh() / ((level.stake * top).cosh() * (level.stake * rest).cosh())
            total += level.stake * (
                self._crowding * level.paired * swing.tanh() + level.single * against_known
            )
        return total

    def margins(self, strengths: Strengths) -> tuple[arb, arb]:
        """How far the known top items lie above the top candidates, and the other known items below the rest."""
        if not self.known:
            return arb(0), arb(0)
        duels = self._winnings(strengths.spread, paired=True) / (self.candidates - 1)
        top, rest = self._winnings(strengths.top, paired=False), self._winnings(strengths.rest, paired=False)
        known = -(self.top * top + self.rest * rest) / self.known
        above, below = self._margins_at_rest
        return (
            above + known - top - self.rest * duels if self.known_top else arb(0),
            below - known + rest - self.top * duels if self.known_rest else arb(0),
        )

    def _winnings(self, advantage: arb, paired: bool) -> arb:
        terms = (
            (level.paired if paired else level.single) * level.stake * (level.stake * advantage).tanh()
            for level in self.levels
        )
        return sum(terms, arb(0))

    @cached_property
    def _crowding(self) -> arb:
        return arb(self.candidates) / (self.candidates - 1)

    @cached_property
    def _margins_at_rest(self) -> tuple[arb, arb]:
        """The margins when all strengths are 0. They are found exactly, since they are often exactly 0."""
        sums, scale = whole_sums(self.beta)
        m = self.m

        def outer(j: int) -> Fraction:
            """The mean score of j candidates. An odd one plays for two places, and gets one."""
            return Fraction(sum(sums[t] + sums[m] - sums[m - t] for t in (j // 2, (j + 1) // 2)), 2 * j)

        candidate = sum(chance * outer(j) for j, chance in self.company.items())
        known_less_candidate = (Fraction(sums[m], m) - candidate) * self.n / self.known
        lead = self._lead_of_known_top(sums) if self.known_top and self.known_rest else Fraction(0)
        lag = lead * self.known_top / max(self.known_rest, 1)
        return ball((known_less_candidate + lead) / scale), ball((lag - known_less_candidate) / scale)

    def _lead_of_known_top(self, sums: list[int]) -> Fraction:
        """What a known top item gains over the mean known item by coming first in the inner places."""
        tops, rests = (
            [math.comb(size, i) for i in range(self.m + 1)] for size in (self.known_top, self.known_rest)
        )

        @lru_cache(maxsize=1)
        def gain(start: int) -> Fraction:
            inner = self.m - 2 * start
            won = sum(tops[i] * rests[inner - i] * (sums[start + i] - sums[start]) for i in range(inner + 1))
            mean = Fraction(won * self.known, self.known_top * math.comb(self.known, inner))
            return mean - (sums[start + inner] - sums[start])

        terms = (
            chance * gain((j + 1) // 2) / (self.m - j)
            for j, chance in self._candidates_among(self.candidates).items()
        )
        return sum(terms, Fraction(0))


@lru_cache(maxsize=16)
def _stakes(beta: Beta) -> list[arb]:
    return [ball((high - low) / 2) for high, low in zip(beta, reversed(beta), strict=True) if high > low]
