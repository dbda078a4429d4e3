"""The paired family of docs/proofs/lower-bounds.md: candidates are paired, and a biased coin orders each pair."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from typing import Self

from flint import arb

from bordatheory.model.scoring import Beta
from bordatheory.numerics.balls import ball
from bordatheory.numerics.searches import safe_root
from bordatheory.sharp.lower.roles import Family
from bordatheory.sharp.lower.totals import whole_sums

# At this stake × strength a coin is as good as certain.
SATURATION = 40
_NO_MIDDLE = arb(0)


@dataclass(frozen=True)
class Strengths:
    """A weak candidate has offset − spread/2. A strong one adds the spread, and a middle one that share of it."""

    spread: arb
    offset: arb
    middle: arb = _NO_MIDDLE

    @classmethod
    def read(cls, model: Mapping[str, str]) -> Self:
        """From the decimals that a certificate holds."""
        return cls(**{key: arb(text) for key, text in model.items()})

    def at(self, share: arb) -> arb:
        """The strength of a candidate that adds this share of the spread."""
        return self.offset + (share - 0.5) * self.spread


@dataclass(frozen=True)
class Level:
    """The places t and m + 1 − t, and a candidate's chance to play for them in a ranking that holds it."""

    stake: arb
    """Half the difference between the two scores."""
    paired: arb
    """Against another candidate."""
    single: arb
    """Against a known item."""


class PairedFamily(Family):
    """The scores of the paired family."""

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
        """The least score of a strong or known top item, less the greatest of a weak or known bottom one."""
        between, rise = (self._lead(share, strengths) for share in (arb(1), strengths.middle))
        return self.gap_from(between, rise, *self.margins(strengths))

    def _lead(self, share: arb, strengths: Strengths) -> arb:
        """The score of a candidate that adds this share of the spread, less a weak one's."""
        total = self._duels(share, strengths) - self._duels(arb(0), strengths)
        high, low = strengths.at(share), strengths.at(arb(0))
        for level in self.levels:
            # sinh(x − y)/(cosh x cosh y) is tanh x − tanh y without the cancellation.
            swing = (level.stake * share * strengths.spread).sinh()
            total += (
                level.stake * level.single * swing / (level.stake * high).cosh() / (level.stake * low).cosh()
            )
        return total

    def margins(self, strengths: Strengths) -> tuple[arb, arb]:
        """How far the known top items lie above the strong candidates, and the other known items below the weak."""
        if not self._known:
            return arb(0), arb(0)
        gains = [self._winnings(strengths.at(share), paired=False) for _, share in self._roles(strengths)]
        counts = (count for count, _ in self._roles(strengths))
        known = -sum((count * gain for count, gain in zip(counts, gains, strict=True)), arb(0)) / self._known
        above, below = self._margins_at_rest
        return (
            above + known - gains[0] - self._duels(arb(1), strengths) if self.known_top else arb(0),
            below - known + gains[1] + self._duels(arb(0), strengths) if self.known_rest else arb(0),
        )

    @property
    def largest_spread(self) -> arb:
        """Past this nothing is gained."""
        return SATURATION / self.levels[0].stake

    def balancing_offset(self, spread: arb, middle: arb) -> arb:
        """The offset nearest to 0 that keeps the known items from narrowing the candidates' gap."""
        at_zero = self.margins(Strengths(spread, arb(0), middle))
        if (at_zero[0] < 0) == (at_zero[1] < 0):
            return arb(0)
        side, direction = (0, -1) if at_zero[0] < 0 else (1, 1)

        @cache
        def recovered(log_size: float) -> float:
            margin = self.margins(Strengths(spread, direction * arb(log_size).exp(), middle))[side]
            return float((1 - margin / at_zero[side]).max(1e-30).log())

        low, high = float((-at_zero[side]).log()) - 1, float((self.largest_spread / 2).log())
        root = safe_root(recovered, low, high, 1e-7, 1e-6) if low < high and recovered(low) < 0 else None
        return direction * (spread / 2 if root is None else arb(root).exp())

    def _roles(self, strengths: Strengths) -> list[tuple[int, arb]]:
        """How many candidates are strong, weak and in the middle, each with its share of the spread."""
        roles = [(self.strong, arb(1)), (self.weak, arb(0))]
        return [*roles, (2 * self.middles, strengths.middle)] if self.middles else roles

    def _duels(self, share: arb, strengths: Strengths) -> arb:
        """What a candidate gains by its strength against the other candidates."""
        terms = (
            count * self._winnings((share - other) * strengths.spread, paired=True)
            for count, other in self._roles(strengths)
            if not share == other  # noqa: SIM201
        )
        return sum(terms, arb(0)) / (self.candidates - 1)

    def _winnings(self, advantage: arb, paired: bool) -> arb:
        terms = (
            (level.paired if paired else level.single) * level.stake * (level.stake * advantage).tanh()
            for level in self.levels
        )
        return sum(terms, arb(0))

    @property
    def _known(self) -> int:
        return self.n - self.candidates

    @cached_property
    def _margins_at_rest(self) -> tuple[arb, arb]:
        """The margins when all strengths are 0. They are found exactly, since they are often exactly 0."""
        sums, scale = whole_sums(self.beta)
        m = self.m

        def outer(j: int) -> Fraction:
            """The mean score of j candidates. An odd one plays for two places, and gets one."""
            return Fraction(sum(sums[t] + sums[m] - sums[m - t] for t in (j // 2, (j + 1) // 2)), 2 * j)

        candidate = sum(chance * outer(j) for j, chance in self.company.items())
        known_less_candidate = (Fraction(sums[m], m) - candidate) * self.n / self._known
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
            mean = Fraction(won * self._known, self.known_top * math.comb(self._known, inner))
            return mean - (sums[start + inner] - sums[start])

        terms = (
            chance * gain((j + 1) // 2) / (self.m - j)
            for j, chance in self._candidates_among(self.candidates).items()
        )
        return sum(terms, Fraction(0))


@lru_cache(maxsize=16)
def _stakes(beta: Beta) -> list[arb]:
    return [ball((high - low) / 2) for high, low in zip(beta, reversed(beta), strict=True) if high > low]
