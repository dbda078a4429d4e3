"""The coin family of docs/lower-bounds.md and its error: each candidate goes up or down by a coin of its own."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from flint import arb, arb_poly
from numpy.typing import NDArray

from bordatheory.model.design import Design
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import ball, integer_above, log_binomial
from bordatheory.numerics.searches import least_point, safe_root
from bordatheory.sharp.lower.binomial_counts import (
    MOST_COINS,
    Runs,
    cells_for,
    chance_above,
    error_at_least,
    last_safe,
    log_target,
    parts_for,
    rough_log_error,
    scaled_cells,
    showings,
)
from bordatheory.sharp.lower.converse import Converse, Goal, short_decimal
from bordatheory.sharp.lower.selection import Selection, hidden_share, selection_of
from bordatheory.sharp.lower.totals import totals_of

Real = TypeVar("Real", float, arb)
Array = NDArray[Any]

# What is given away in a margin, to cover floats.
_CLEARANCE = 1e-10
_EDGE = 1e-4
_RIGHT_ANGLE, _WIDEST_TURN = math.pi / 2, 1.55
_DEVIATIONS = [0.6 * 1.1**power for power in range(80)]


class Standing(NamedTuple, Generic[Real]):
    """How the scores of the candidates and of the known items lie."""

    gap_slope: Real
    """The gap between the two kinds of candidate, per unit of p₁ − p₀."""
    above: Real
    """A known top item's score less a top candidate's, or 1 if there is none."""
    below: Real
    """Another candidate's score less a known bottom item's, or 1 if there is none."""

    def gap(self, spread: arb) -> arb:
        """The family's gap where p₁ − p₀ is `spread`."""
        return spread * self.gap_slope + arb(self.above).min(0) + arb(self.below).min(0)


class _Tables(NamedTuple):
    """The four scores are listed by how many other candidates are up."""

    up: Array
    down: Array
    known_top: Array
    known_rest: Array
    top_log_ways: Array
    rest_log_ways: Array


class CoinFamily:
    """`top + rest` candidates, of which an unknown `top` are among the top k. The other items are known."""

    def __init__(self, setting: Setting, top: int, rest: int) -> None:
        self.k, self.top, self.rest = setting.k, top, rest
        self._known_top, self._known_rest = setting.k - top, setting.n - setting.k - rest
        self._totals = totals_of(setting.n, setting.beta)

    def standing(self, low: arb, high: arb) -> Standing[arb]:
        """The scores where the coins have the chances p₀ and p₁, in balls."""
        return self._standing(self._tables, low, high)

    def rough_standing(self, low: float, high: float) -> Standing[float]:
        """The same in floats."""
        return self._standing(self._rough_tables, low, high)

    def _standing(self, tables: _Tables, low: Real, high: Real) -> Standing[Real]:
        """Sets one candidate of each kind aside, since that leaves no cancellation in the slope."""
        others = _convolve(_binomial(tables.top_log_ways, high), _binomial(tables.rest_log_ways, low))
        gap_slope = others @ (tables.up[:-1] - tables.down[1:])
        with_rest = np.convolve(others, np.array([1 - low, low]))
        everyone = np.convolve(with_rest, np.array([1 - high, high]))
        top = high * (with_rest @ tables.up) + (1 - high) * (with_rest @ tables.down)
        one = type(low)(1)
        return Standing(
            gap_slope,
            everyone @ tables.known_top - top if self._known_top else one,
            top - (high - low) * gap_slope - everyone @ tables.known_rest if self._known_rest else one,
        )

    @cached_property
    def _tables(self) -> _Tables:
        first, last, c = self._totals.first, self._totals.last, self.top + self.rest
        tops, rests = self._known_top, self._known_rest
        columns = (
            [first(ups + 1) / (ups + 1) for ups in range(c)],
            [last(downs) / downs for downs in range(c, 0, -1)],
            [(first(ups + tops) - first(ups)) / tops for ups in range(c + 1) if tops],
            [(last(downs + rests) - last(downs)) / rests for downs in range(c, -1, -1) if rests],
            *([log_binomial(size - 1, ups) for ups in range(size)] for size in (self.top, self.rest)),
        )
        return _Tables(*(np.array(column, dtype=object) for column in columns))

    @cached_property
    def _rough_tables(self) -> _Tables:
        return _Tables(*(column.astype(float) for column in self._tables))


def _convolve(first: Array, second: Array) -> Array:
    """numpy would multiply each pair of balls in Python."""
    if first.dtype != object:
        return np.convolve(first, second)
    product = arb_poly(list(first)) * arb_poly(list(second))
    return np.array([product[power] for power in range(len(first) + len(second) - 1)])


def _binomial(log_ways: Array, chance: Real) -> Array:
    ups = np.arange(len(log_ways)).astype(log_ways.dtype)
    log_up, log_down = np.log(np.array([chance, 1 - chance]))
    law: Array = np.exp(log_ways + ups * log_up + ups[::-1] * log_down)
    return law


class _Coins(NamedTuple):
    """The chances are sin²(angle ± turn/2). In these terms a count's variance does not depend on its chance."""

    angle: float
    turn: float

    @property
    def chances(self) -> tuple[float, float]:
        return math.sin(self.angle - self.turn / 2) ** 2, math.sin(self.angle + self.turn / 2) ** 2


@dataclass(frozen=True)
class Coins(Converse):
    """The coin family as a converse, by the theorem that Coq proves."""

    family: CoinFamily
    design: Design
    goal: Goal
    name = "coins"
    hides = False

    def needed_error(self, overflow: arb) -> arb:
        """What the selection's error has to pass, if a candidate needs more coins with the chance `overflow`."""
        return ball(self.goal.error) + (self.family.top + self.family.rest) * overflow

    def parts(self, cells: Runs) -> int:  # noqa: ARG002
        """Into how many parts a random tie-break cuts each cell."""
        return 1

    def resized(self, design: Design) -> "Coins":
        return type(self)(self.family, design, self.goal)

    @cached_property
    def estimate(self) -> arb:
        """The gap by the normal approximation, which is enough to choose a family."""
        if self._first_guess is None:
            return arb(0)
        coins = self._first_guess
        return self._gap(self._spread(coins), self.family.rough_standing(*self._unscaled(coins).chances))

    @cached_property
    def gap(self) -> arb:
        if self._chances is None:
            return arb(0)
        low, spread = map(arb, self._chances)
        return self._gap(spread, self.family.standing(low, low + spread)).lower()

    @cached_property
    def evidence(self) -> dict[str, Any] | None:
        if self._chances is None or self._solved is None:
            return None
        (size, needed), (low, spread) = self._budget, map(Fraction, self._chances)
        cells = scaled_cells(size, low, *self._solved.chances)
        parts = self.parts(cells)
        if not error_at_least(self._selection, cells, parts, low, low + spread) > needed:
            return None
        hiding = {"leaders": self.family.k} if self.family.k != self.goal.setting.k else {}
        model = {"top": self.family.top, "rest": self.family.rest, "chance": self._chances[0]}
        return hiding | model | {"spread": self._chances[1]} | cells.evidence | {"parts": parts}

    def _gap(self, spread: arb, standing: Standing[Any]) -> arb:
        """0 if a known item comes before the crowd in which items hide."""
        k = self.goal.setting.k
        if self.family.k != k and not (standing.below if self.family.k < k else standing.above) > 0:
            return arb(0)
        return standing.gap(spread)

    @cached_property
    def _selection(self) -> Selection:
        return selection_of(self.family.top, self.family.rest, self.family.k, self.goal)

    @cached_property
    def _budget(self) -> tuple[int, arb]:
        """How many coins each candidate gets, and the error that is then needed. More coins lower that error."""
        design, (slots, rate) = self.design, showings(self.design)
        mean = math.floor(design.exposure)
        deviation, weight = ball(design.exposure * (1 - rate)).sqrt(), 2 / (3 - 2 * self.goal.log_error)

        def priced(size: int) -> tuple[arb, int, arb]:
            needed = self.needed_error(chance_above(slots, rate, size))
            return (arb(size).log() + weight * needed.log()).mid(), size, needed

        best = priced(max(slots, 1))
        for deviations in _DEVIATIONS if rate < 1 and slots else ():
            here = priced(min(slots, mean + integer_above(deviations * deviation)))
            if here[2] < 1 and (here[0] < best[0] or not best[2] < 1):
                best = here
            elif here[1] > best[1] or here[1] == slots:
                break
        return best[1:]

    @cached_property
    def _rough_size(self) -> int:
        return min(self._budget[0], MOST_COINS)

    @cached_property
    def _scale(self) -> arb:
        return (arb(self._budget[0]) / self._rough_size).sqrt()

    @cached_property
    def _log_target(self) -> float:
        return log_target(self._budget[1], self._budget[0])

    def _unscaled(self, coins: _Coins) -> _Coins:
        return coins._replace(turn=float(coins.turn / self._scale))

    def _spread(self, coins: _Coins) -> arb:
        return math.sin(2 * coins.angle) * (coins.turn / self._scale).sin()

    @cached_property
    def _first_guess(self) -> _Coins | None:
        if not self._log_target < 0:
            return None
        shift = self._selection.shift_for(self._log_target, self._selection.wide_grid(self._log_target))
        return self._placed(min(shift / (2 * math.sqrt(self._rough_size)), 1.2)) if shift else None

    def _placed(self, turn: float) -> _Coins:
        """The angle with the widest gap, of those that keep the known items outside it."""

        @cache
        def standing(angle: float) -> Standing[float]:
            return self.family.rough_standing(*self._unscaled(_Coins(angle, turn)).chances)

        def limit(side: int, safe: float, unsafe: float) -> float:
            if standing(unsafe)[side] > _CLEARANCE:
                return unsafe
            root = safe_root(lambda angle: standing(angle)[side] - _CLEARANCE, safe, unsafe, 1e-12)
            return safe if root is None else root

        least, most = turn / 2 + _EDGE, _RIGHT_ANGLE - turn / 2 - _EDGE
        low, high = limit(2, most, least), limit(1, least, most)
        if low >= high:
            return _Coins(low if self.family.k < self.goal.setting.k else high, turn)
        best = least_point(lambda angle: -math.sin(2 * angle) * standing(angle).gap_slope, least, most, 3e-3)
        return _Coins(min(max(best, low), high), turn)

    @cached_property
    def _solved(self) -> _Coins | None:
        coins = self._first_guess and self._tightened(self._first_guess, _WIDEST_TURN)
        coins = coins and self._tightened(self._placed(coins.turn), _WIDEST_TURN)
        # The last pass may only narrow the turn, which keeps the margins that `_placed` leaves.
        return coins and self._tightened(self._placed(coins.turn), coins.turn)

    def _tightened(self, coins: _Coins, most: float) -> _Coins | None:
        """The widest turn up to `most` that leaves the error needed, at this angle."""

        @cache
        def excess(log_turn: float) -> float:
            chances = _Coins(coins.angle, math.exp(log_turn)).chances
            cells = cells_for(self._rough_size, *chances)
            return rough_log_error(self._selection, cells, self.parts(cells), *chances) - self._log_target

        widest = math.log(min(most, 2 * coins.angle - _EDGE, 2 * (_RIGHT_ANGLE - coins.angle) - _EDGE))
        found = last_safe(excess, math.log(coins.turn), widest)
        return None if found is None else coins._replace(turn=math.exp(found))

    @cached_property
    def _chances(self) -> tuple[str, str] | None:
        """p₀ and p₁ − p₀, as the certificate holds them."""
        if self._solved is None:
            return None
        return short_decimal(self._unscaled(self._solved).chances[0]), short_decimal(
            self._spread(self._solved)
        )


class RevealedCoins(Coins):
    """A candidate that needs more coins is given away, ties are broken at random, and items may hide."""

    name = "coins-revealed"
    hides = True

    def needed_error(self, overflow: arb) -> arb:
        kept = 1 - (self._selection.top.rank + self._selection.rest.rank) * overflow
        share = hidden_share(self.family.top, self.family.rest, self.family.k, self.goal)
        return ball(self.goal.error / share) / kept if kept > 0 else arb(1)

    def parts(self, cells: Runs) -> int:
        return parts_for(cells)
