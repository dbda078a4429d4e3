"""The paired family of docs/proofs/lower-bounds.md: its gap, and the three bounds on its Bayes error."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

from intervals import Interval
from lower_functions import (
    ZERO,
    cosh,
    exp,
    log1p,
    normal_above,
    secant_excess,
    sinh,
    tanh,
)
from lower_marks import Chances, Side, crossing


def hypergeometric(population: int, marked: int, draws: int) -> dict[int, Fraction]:
    ways = math.comb(population, draws)
    return {
        j: Fraction(math.comb(marked, j) * math.comb(population - marked, draws - j), ways)
        for j in range(max(0, draws - population + marked), min(marked, draws) + 1)
    }


def _mean(scores: tuple[Fraction, ...]) -> Fraction:
    return sum(scores, Fraction(0)) / len(scores)


@dataclass(frozen=True)
class Paired:
    n: int
    k: int
    beta: tuple[Fraction, ...]
    u: int
    v: int
    spread: Interval
    offset: Interval
    middles: int = 0
    """So many of each kind add the share `middle` of the spread to a weak candidate's strength."""
    middle: Fraction = Fraction(0)

    @property
    def m(self) -> int:
        return len(self.beta)

    @property
    def c(self) -> int:
        return self.u + self.v

    @cached_property
    def held(self) -> dict[int, Fraction]:
        """P_j: a subset with a given candidate holds j candidates."""
        return {j + 1: chance for j, chance in hypergeometric(self.n - 1, self.c - 1, self.m - 1).items()}

    @cached_property
    def levels(self) -> list[tuple[Fraction, Fraction, Fraction]]:
        """(a_t, D_t, S_t) for each level t."""
        return [
            (
                (self.beta[t - 1] - self.beta[-t]) / 2,
                sum((2 * chance / j for j, chance in self.held.items() if j >= 2 * t), Fraction(0)),
                self.held.get(2 * t - 1, Fraction(0)) / (2 * t - 1),
            )
            for t in range(1, self.m // 2 + 1)
        ]

    @property
    def _roles(self) -> list[tuple[int, Fraction]]:
        """How many candidates add each share of the spread."""
        roles = (
            (self.u - self.middles, Fraction(1)),
            (2 * self.middles, self.middle),
            (self.v - self.middles, Fraction(0)),
        )
        return [role for role in roles if role[0]]

    def _strength(self, share: Fraction) -> Interval:
        return self.offset + self.spread * (share - Fraction(1, 2))

    def _won(self, share: Fraction) -> Interval:
        """What a candidate gains by its strength against the other candidates."""
        terms = (
            tanh(self.spread * (a * (share - other))) * (a * duel * count / (self.c - 1))
            for a, duel, _ in self.levels
            for count, other in self._roles
            if other != share
        )
        return sum(terms, ZERO)

    def _gain(self, share: Fraction) -> Interval:
        return sum(
            (tanh(self._strength(share) * a) * (a * single) for a, _, single in self.levels), self._won(share)
        )

    def _lead(self, share: Fraction) -> Interval:
        total, weak = self._won(share) - self._won(Fraction(0)), self._strength(Fraction(0))
        for a, _, single in self.levels:
            total += (
                sinh(self.spread * (a * share))
                * (a * single)
                / cosh(self._strength(share) * a)
                / cosh(weak * a)
            )
        return total

    def between(self) -> Interval:
        """A strong candidate's score, less a weak one's."""
        return self._lead(Fraction(1))

    def rise(self) -> Interval:
        """A middle candidate's score, less a weak one's."""
        return self._lead(self.middle)

    @cached_property
    def margins(self) -> tuple[Interval | None, Interval | None]:
        """Known top less top candidate, and other candidate less other known item; None if there is none."""
        known, known_top = self.n - self.c, self.k - self.u
        known_rest = known - known_top
        if not known:
            return None, None
        top, rest = self._gain(Fraction(1)), self._gain(Fraction(0))
        base = self._candidate_at_rest()
        mean_known = (self.n * _mean(self.beta) - self.c * base) / known
        moved = sum((self._gain(share) * count for count, share in self._roles), ZERO) / -known
        high = self._known_top_at_rest() if known_top else mean_known
        low = (known * mean_known - known_top * high) / max(known_rest, 1)
        return (
            moved - top + (high - base) if known_top else None,
            rest - moved + (base - low) if known_rest else None,
        )

    def gap(self) -> Interval:
        return sum((margin.min(0) for margin in self.margins if margin), self.between())

    def _candidate_at_rest(self) -> Fraction:
        played = sum((duel + single) * (self.beta[t] - a) for t, (a, duel, single) in enumerate(self.levels))
        middle = self.held.get(self.m, Fraction(0)) / self.m * (self.m % 2)
        return played + middle * self.beta[self.m // 2]

    def _known_top_at_rest(self) -> Fraction:
        score = Fraction(0)
        for j, chance in hypergeometric(self.n - 1, self.c, self.m - 1).items():
            taken = (j + 1) // 2
            inner = self.beta[taken : self.m - taken]
            if j % 2:
                score += chance / (self.m - j) * (self.beta[taken - 1] + self.beta[-taken]) / 2
            if inner:
                others = hypergeometric(self.n - self.c - 1, self.k - self.u - 1, len(inner) - 1)
                sums = list(accumulate(inner))
                first = sum(share * sums[count] / (count + 1) for count, share in others.items())
                score += chance * len(inner) / (self.m - j) * first
        return score

    def overflow(self, exposure: Fraction, rate: Fraction | None, time: Interval, tilt: Interval) -> Interval:
        """The chance that the information passes `time`. `rate` is None for rankings of random subsets."""

        def phi(x: Interval) -> Interval:
            return x if rate is None else log1p(x * rate) / rate

        singles, duels = [], [ZERO]
        for a, _, _ in self.levels:
            singles.append(secant_excess(tilt * (2 * a * a)))
            duels.append(duels[-1] + secant_excess(tilt * (4 * a * a)))
        cumulant = ZERO
        for j, chance in self.held.items():
            y = singles[j // 2] / j if j % 2 and j < self.m else ZERO
            x = y + duels[j // 2] / (j - 1) if j > 1 else y
            weight = Fraction(self.c - j, j * (self.c - 1))
            cumulant += (phi(x) * (1 - weight) + phi(y) * weight) * chance
        return self.c * exp((cumulant * exposure - tilt * time).min(0))

    def normal_error(self, time: Interval, grid: list[Interval], sides: tuple[Side, Side]) -> Interval:
        """At most the chance that the two sides' normal marks cross."""
        shift = self.spread * time.sqrt()

        def chances(outer: Interval, middle: Interval) -> Chances:
            return normal_above(outer), normal_above(middle) if self.middles else ZERO

        below = (chances(shift - x, shift * self.middle - x) for x in grid)
        return crossing(sides, below, (chances(x, x - shift * self.middle) for x in grid))

    def divergence(self) -> Interval:
        """KL from the reference model, per unit of exposure."""
        reference, total = self.offset + self.spread * Fraction(self.u - self.v, 2 * self.c), ZERO
        for a, duel, single in self.levels:
            step = self.spread * a
            total += _coin_divergence(ZERO, step) * (duel * self.u * self.v / (self.c - 1))
            total += _coin_divergence(reference * a, step * self.v / self.c) * (single * self.u)
            total += _coin_divergence(reference * a, -step * self.u / self.c) * (single * self.v)
        return total

    def two_point_coins(self) -> list[tuple[Interval, Interval]]:
        """1 − Σ√(PQ) and Σ√(PQ)·log²(P/Q), for a ranking that holds one of two candidates, and both."""
        a, coins = self.levels[0][0], []
        for middle, half in ((abs(self.offset) * a, self.spread * a / 2), (ZERO, self.spread * a)):
            excess = (sinh(half) / cosh(middle)) ** 2
            root = (1 + excess).sqrt()
            g = log1p(2 * sinh(middle) * sinh(half) / cosh(middle - half))
            square = (2 * half - g) ** 2 / (1 + (-2 * middle).exp()) + (2 * half + g) ** 2 / (
                1 + (2 * middle).exp()
            )
            coins.append((excess / (root + 1 + excess), square / root))
        return coins


def _coin_divergence(reference: Interval, shift: Interval) -> Interval:
    actual = reference + shift
    return (shift * tanh(actual) - (cosh(actual) / cosh(reference)).log()).min(shift**2 / 2)
