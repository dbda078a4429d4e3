"""The coin family of docs/proofs/lower-bounds.md and its error: each candidate goes up or down by a coin of its own."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property, lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np
from flint import arb, arb_poly
from numpy.typing import NDArray

from bordatheory.numerics.balls import ball, integer_above, log_binomial
from bordatheory.numerics.searches import least_point, safe_root
from bordatheory.sharp.lower.converse import short_decimal
from bordatheory.sharp.lower.counts import MOST_COINS, Counts, chance_above, last_safe, log_target, showings
from bordatheory.sharp.lower.roles import Family, Picking
from bordatheory.sharp.lower.selection import MIDDLES
from bordatheory.sharp.lower.totals import totals_of

Array = NDArray[Any]

# What is given away in a margin, to cover floats.
_CLEARANCE = 1e-10
_EDGE = 1e-4
# With fewer coins, the normal approximation misplaces the middle. At a wider turn, it misjudges the family too.
_FEW_COINS, _WIDE_TURN = 200, 0.8
_RIGHT_ANGLE, _WIDEST_TURN = math.pi / 2, 1.57
_DEVIATIONS = [0, *(0.6 * 1.1**power for power in range(80))]


class Standing(NamedTuple):
    """How the scores lie, in floats or in balls. A margin is 1 if there is no such known item."""

    slope: Any
    """A strong candidate's score less a weak one's, per unit of p₁ − p₀."""
    above: Any
    """A known top item's score less a strong candidate's."""
    below: Any
    """A weak candidate's score less a known bottom item's."""


class _Tables(NamedTuple):
    """The four scores, by how many other candidates are up."""

    up: Array
    down: Array
    known_top: Array
    known_rest: Array


class CoinFamily(Family):
    """The scores of the coin family. Takes the strong, middle and weak `chances` as floats or as balls."""

    def gap(self, chances: Sequence[Any], spread: arb, middle: arb) -> arb:
        """The gap, where p₁ − p₀ is `spread` and the middle chance adds the share `middle` of that to p₀."""
        slope, above, below = map(arb, self.standing(chances))
        rise = arb(0)
        if self.middles:
            others = _ups((self.strong, 2 * self.middles - 1, self.weak - 1), chances)
            rise = middle * spread * self._slope(others)
        return self.gap_from(spread * slope, rise, above, below)

    def standing(self, chances: Sequence[Any]) -> Standing:
        """Sets a strong and a weak candidate aside, since that leaves no cancellation in the slope."""
        high, _, low = chances
        others = _ups((self.strong - 1, 2 * self.middles, self.weak - 1), chances)
        tables, slope = self._tables_for(others), self._slope(others)
        with_weak = np.convolve(others, np.array([1 - low, low]))
        everyone = np.convolve(with_weak, np.array([1 - high, high]))
        strong = high * (with_weak @ tables.up) + (1 - high) * (with_weak @ tables.down)
        return Standing(
            slope,
            everyone @ tables.known_top - strong if self.known_top else 1,
            strong - (high - low) * slope - everyone @ tables.known_rest if self.known_rest else 1,
        )

    def _slope(self, others: Array) -> Any:
        tables = self._tables_for(others)
        return others @ (tables.up[:-1] - tables.down[1:])

    def _tables_for(self, law: Array) -> _Tables:
        return self._tables if law.dtype == object else self._rough_tables

    @cached_property
    def _tables(self) -> _Tables:
        totals, c, tops, rests = (
            totals_of(self.n, self.beta),
            self.candidates,
            self.known_top,
            self.known_rest,
        )
        first, last = totals.first, totals.last
        columns = (
            [first(ups + 1) / (ups + 1) for ups in range(c)],
            [last(downs) / downs for downs in range(c, 0, -1)],
            [(first(ups + tops) - first(ups)) / tops for ups in range(c + 1) if tops],
            [(last(downs + rests) - last(downs)) / rests for downs in range(c, -1, -1) if rests],
        )
        return _Tables(*(np.array(column, dtype=object) for column in columns))

    @cached_property
    def _rough_tables(self) -> _Tables:
        return _Tables(*(column.astype(float) for column in self._tables))


@lru_cache(maxsize=256)
def _log_ways(size: int) -> Array:
    return np.array([float(log_binomial(size, ups)) for ups in range(size + 1)])


def _ups(sizes: Sequence[int], chances: Sequence[Any]) -> Array:
    """The law of the number of ups, among so many coins of each chance."""
    coins = list(zip(sizes, chances, strict=True))
    if isinstance(chances[0], arb):
        law = reduce(arb_poly.__mul__, (arb_poly([1 - x, x]) ** size for size, x in coins))
        return np.array([law[ups] for ups in range(sum(sizes) + 1)])
    laws = (
        np.exp(_log_ways(size) + np.arange(size + 1) * math.log(x / (1 - x)) + size * math.log1p(-x))
        for size, x in coins
        if size
    )
    return reduce(np.convolve, laws, np.ones(1))


class _Coins(NamedTuple):
    """The chances are sin²(angle ± turn/2). In these terms a count's variance does not depend on its chance."""

    angle: float
    turn: float
    middle: float
    """The share of the turn at which the middle chance lies."""

    def chance(self, share: float) -> float:
        """From the weak chance at 0 to the strong one at 1."""
        return math.sin(self.angle + (share - 0.5) * self.turn) ** 2


class Coins(Picking[CoinFamily]):
    """The coin family as a converse."""

    name = "coins-middle"

    def needed_error(self, overflow: arb) -> arb:
        """What the selection's error has to pass, if a candidate needs more coins with the chance `overflow`."""
        kept = 1 - 2 * (self.goal.tolerance + 1) * overflow
        return ball(self.goal.error) / kept if kept > 0 else arb(1)

    @cached_property
    def estimate(self) -> arb:
        coins = self._first_guess
        if coins and self.family.middles and coins.turn > _WIDE_TURN:
            coins = self._solved
        if coins is None:
            return arb(0)
        return self.family.gap(self._rough_chances(coins), self._spread(coins), arb(coins.middle))

    @cached_property
    def gap(self) -> arb:
        if self._solved is None:
            return arb(0)
        low, spread, middle = map(arb, (*self._decimals(self._solved), self._counts(self._solved).middle))
        return self.family.gap((low + spread, low + middle * spread, low), spread, middle).lower()

    @cached_property
    def evidence(self) -> dict[str, Any] | None:
        if self._solved is None:
            return None
        low, spread = self._decimals(self._solved)
        counts = self._counts(self._solved).evidence(
            Fraction(low), Fraction(low) + Fraction(spread), self._budget[1]
        )
        return counts and {
            "top": self.family.top,
            "rest": self.family.rest,
            "chance": low,
            "spread": spread,
            **counts,
        }

    @cached_property
    def _budget(self) -> tuple[int, arb]:
        """How many coins each candidate gets, and the error that is then needed. More coins lower that error."""
        design, (slots, rate) = self.design, showings(self.design)
        mean, deviation = math.floor(design.exposure), ball(design.exposure * (1 - rate)).sqrt()

        def priced(size: int) -> tuple[arb, int, arb]:
            needed = self.needed_error(chance_above(slots, rate, size))
            shift = self.fit.shift_for(float(needed.log())) if self.fit else 0
            return (shift / arb(size).max(1e-3).sqrt()).mid(), size, needed

        best, last = priced(slots), arb(0)
        for size in (
            dict.fromkeys(mean + integer_above(x * deviation) for x in _DEVIATIONS) if rate < 1 else ()
        ):
            if size >= slots or (here := priced(size))[0] < last:
                break
            best, last = max(best, here, key=lambda option: option[0]), here[0]
        return best[1:]

    @cached_property
    def _scale(self) -> arb:
        return (arb(self._budget[0]) / MOST_COINS).max(1).sqrt()

    @cached_property
    def _log_target(self) -> float:
        return log_target(self._budget[1], self._budget[0])

    def _rough_chances(self, coins: _Coins) -> list[float]:
        unscaled = coins._replace(turn=float(coins.turn / self._scale))
        return [unscaled.chance(share) for share in (1, coins.middle, 0)]

    def _spread(self, coins: _Coins) -> arb:
        return math.sin(2 * coins.angle) * (coins.turn / self._scale).sin()

    def _decimals(self, coins: _Coins) -> tuple[str, str]:
        """p₀ and p₁ − p₀, as the certificate holds them."""
        return short_decimal(self._rough_chances(coins)[-1]), short_decimal(self._spread(coins))

    def _counts(self, coins: _Coins) -> Counts:
        rough = coins.chance(0), coins.chance(1)
        return Counts(self.selection, self._budget[0], rough, coins.middle)

    @cached_property
    def _first_guess(self) -> _Coins | None:
        if not (self.fit and (shift := self.fit.shift_for(self._log_target))):
            return None
        size = min(self._budget[0], MOST_COINS)
        return self._placed(
            min(shift / (2 * math.sqrt(size)), 1.4) if size else _WIDEST_TURN, self.fit.middle
        )

    def _placed(self, turn: float, middle: float) -> _Coins:
        """The angle with the widest gap, of those that keep the known items outside it."""

        @cache
        def standing(angle: float) -> Standing:
            return self.family.standing(self._rough_chances(_Coins(angle, turn, middle)))

        def limit(side: int, safe: float, unsafe: float) -> float:
            if standing(unsafe)[side] > _CLEARANCE:
                return unsafe
            root = safe_root(lambda angle: standing(angle)[side] - _CLEARANCE, safe, unsafe, 1e-12)
            return safe if root is None else root

        least, most = turn / 2 + _EDGE, _RIGHT_ANGLE - turn / 2 - _EDGE
        low, high = limit(2, most, least), limit(1, least, most)
        if low >= high:
            return _Coins((low + high) / 2 if self.family.middles else high, turn, middle)
        best = least_point(lambda angle: -math.sin(2 * angle) * standing(angle).slope, least, most, 1e-2)
        return _Coins(min(max(best, low), high), turn, middle)

    @cached_property
    def _solved(self) -> _Coins | None:
        coins = self._first_guess and self._tightened(self._first_guess, _WIDEST_TURN)
        if coins and self.family.middles and 0 < self._budget[0] < _FEW_COINS:
            tried = (coins._replace(middle=float(middle)) for middle in MIDDLES)
            coins = self._tightened(
                max(tried, key=lambda each: self._counts(each).rough_log_error()), _WIDEST_TURN
            )
        coins = coins and self._tightened(self._placed(coins.turn, coins.middle), _WIDEST_TURN)
        # The last pass may only narrow the turn, which keeps the margins that `_placed` leaves.
        return coins and self._tightened(self._placed(coins.turn, coins.middle), coins.turn)

    def _tightened(self, coins: _Coins, most: float) -> _Coins | None:
        """The widest turn up to `most` that leaves the error needed, at this angle."""

        @cache
        def excess(log_turn: float) -> float:
            return self._counts(coins._replace(turn=math.exp(log_turn))).rough_log_error() - self._log_target

        widest = math.log(min(most, 2 * coins.angle - _EDGE, 2 * (_RIGHT_ANGLE - coins.angle) - _EDGE))
        found = last_safe(excess, math.log(coins.turn), widest)
        return None if found is None else coins._replace(turn=math.exp(found))
