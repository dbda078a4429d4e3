"""The race family of docs/lower-bounds.md and its error: the candidates in a ranking race for its first place."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import numpy as np
from flint import arb

from bordatheory.model.design import Design
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import ball, integer_above
from bordatheory.numerics.searches import least_point
from bordatheory.sharp.lower.binomial_counts import (
    MOST_COINS,
    cells_for,
    error_at_least,
    last_safe,
    log_target,
    parts_for,
    rough_log_error,
    scaled_cells,
    showings,
)
from bordatheory.sharp.lower.coins import Array
from bordatheory.sharp.lower.converse import Converse, Goal, short_decimal
from bordatheory.sharp.lower.selection import Selection, hidden_share, selection_of
from bordatheory.sharp.lower.totals import hypergeometric, totals_of

# p₁. Only the ratio of the chances shapes the model, and a rare coin tells the least beyond its winner.
_HIGH = Fraction(1, 1000)
_LOG_TILTS = (math.log(1e-6), math.log(0.99))


class RaceFamily:
    """All k top items are candidates, and `rest` more. Takes the chances as floats or as balls."""

    def __init__(self, setting: Setting, rest: int) -> None:
        self._setting, self.k, self.rest = setting, setting.k, rest

    @cached_property
    def _table(self) -> Array:
        """The subsets with a weak candidate and a rival: chance, top and weak rivals, a given top one, the prize."""
        n, m, top, rest = self._setting.n, self._setting.m, self.k - 1, self.rest - 1
        sums, rows = totals_of(n, self._setting.beta).heads, []
        for both, share in enumerate((Fraction(n - m, n - 1), Fraction(m - 1, n - 1))):
            for others, chance in hypergeometric(n - 2, top + rest, m - 1 - both).items() if share else ():
                if rivals := others + both:
                    weight, prize = ball(share) * chance, 1 - (sums[rivals + 1] - 1) / rivals
                    splits = hypergeometric(top + rest, top, others).items()
                    rows += [(weight * split, i + both, others - i, both, prize) for i, split in splits]
        return np.array(rows, dtype=object).T

    @cached_property
    def _rough_table(self) -> Array:
        return self._table.astype(float)

    def _columns(self, low: Any, high: Any) -> tuple[Array, Array, Array, Array]:
        """With the sum of the rivals' chances in place of their numbers."""
        chance, tops, rests, both, prize = self._table if isinstance(low, arb) else self._rough_table
        return chance, tops * high + rests * low, both, prize

    def gap_slope(self, low: Any, high: Any) -> Any:
        """The gap, per unit of p₁ − p₀."""
        chance, rivals, both, prize = self._columns(low, high)
        return chance @ (prize * (both + (1 - both) * rivals / (rivals + high)) / (rivals + low))

    def least_rate(self, low: float, high: float) -> float:
        """The least sum of the candidates' chances in any ranking that holds two."""
        return float(self._columns(low, high)[1].min() + low)

    def moment(self, low: Any, high: Any, tilt: Any) -> Any:
        """At least E (1 + tilt)^X − 1, for the number X of a candidate's tosses in a ranking that holds it."""
        chance, rivals, _, _ = self._columns(low, high)
        room = rivals + low - tilt
        return chance @ ((rivals + low + 1) / room) * tilt if all(room > 0) else np.inf


_WIDEST = 0.98 * float(_HIGH)


@dataclass(frozen=True)
class Race(Converse):
    """The race family as a converse."""

    family: RaceFamily
    design: Design
    goal: Goal
    name = "race"

    def resized(self, design: Design) -> "Race":
        return type(self)(self.family, design, self.goal)

    @cached_property
    def estimate(self) -> arb:
        """The gap by the normal approximation, which is enough to choose a family."""
        spread = self._first_guess
        return spread * self.family.gap_slope(*_chances(spread)) if spread is not None else arb(0)

    @cached_property
    def gap(self) -> arb:
        if self._spread is None:
            return arb(0)
        spread = arb(self._spread)
        return (spread * self.family.gap_slope(ball(_HIGH) - spread, ball(_HIGH))).lower()

    @cached_property
    def evidence(self) -> dict[str, Any] | None:
        if self._spread is None:
            return None
        family, low = self.family, _HIGH - Fraction(self._spread)
        size, tilt = self._budget(arb(self._spread))
        cells = scaled_cells(size, low, *_scaled(size, arb(self._spread)))
        slots, rate = showings(self.design)
        moment = ball(rate) * family.moment(ball(low), ball(_HIGH), arb(tilt))
        overflow = (family.k + family.rest) * (slots * moment.log1p() - size * arb(tilt).log1p()).exp()
        if (
            not error_at_least(self._selection, cells, parts_for(cells), low, _HIGH) - overflow
            > self.needed_error
        ):
            return None
        hiding = {"leaders": family.k} if family.k != self.goal.setting.k else {}
        model = {
            "top": family.k,
            "rest": family.rest,
            "high": str(_HIGH),
            "spread": self._spread,
            "tilt": tilt,
        }
        return hiding | model | cells.evidence | {"parts": parts_for(cells)}

    @cached_property
    def needed_error(self) -> arb:
        """What the selection's error, less the overflow, has to pass."""
        return ball(self.goal.error / hidden_share(self.family.k, self.family.rest, self.family.k, self.goal))

    @cached_property
    def _selection(self) -> Selection:
        return selection_of(self.family.k, self.family.rest, self.family.k, self.goal)

    @cached_property
    def _overflow(self) -> arb:
        """The part of the error that is given up for a candidate that runs out of coins."""
        share = (3 - 2 * self.goal.log_error) / (3 * ball(self.design.exposure + 1).sqrt())
        return self.needed_error * share.min(0.5).max(1e-6)

    def _budget(self, spread: arb) -> tuple[int, str]:
        """The fewest coins that Chernoff's bound allows, and its tilt."""
        family, exposure, chances = self.family, ball(self.design.exposure), _chances(spread)
        nats = float(((family.k + family.rest) / self._overflow).log() / exposure)
        rate, unit = max(float(showings(self.design)[1]), 1e-30), family.least_rate(*chances)

        def per_showing(log_tilt: float) -> float:
            tilt = unit * math.exp(log_tilt)
            return (math.log1p(rate * family.moment(*chances, tilt)) / rate + nats) / math.log1p(tilt)

        best = least_point(per_showing, *_LOG_TILTS, 0.05)
        # Where candidates almost never meet, the rate in floats may be 0.
        size = max(1, integer_above(exposure * float(per_showing(best)) * (1 + 1e-9)))
        return size, short_decimal(unit * math.exp(best))

    @cached_property
    def _first_guess(self) -> arb | None:
        target = float((self.needed_error + self._overflow).log())
        if not (target < 0 and self.design.exposure >= 1):
            return None
        shift, spread = self._selection.shift_for(target, self._selection.wide_grid(target)), arb(0)
        if not shift:
            return None
        for _ in range(2):
            # √p₁ − √p₀ is the shift over 2√K.
            drop = (shift / (2 * (self._budget(spread)[0] * ball(_HIGH)).sqrt())).min(0.8)
            spread = ball(_HIGH) * drop * (2 - drop)
        return spread

    @cached_property
    def _spread(self) -> str | None:
        guess = self._first_guess
        if guess is None:
            return None

        @cache
        def excess(log_factor: float) -> float:
            spread = arb(short_decimal(guess * math.exp(log_factor)))
            size = self._budget(spread)[0]
            chances = _scaled(size, spread)
            cells = cells_for(min(size, MOST_COINS), *chances)
            error = rough_log_error(self._selection, cells, parts_for(cells), *chances)
            return error - log_target(self.needed_error + self._overflow, size)

        found = last_safe(excess, 0, float((_WIDEST / guess).log()))
        return None if found is None else short_decimal(guess * math.exp(found))


def _chances(spread: arb) -> tuple[float, float]:
    return float(_HIGH) - float(spread), float(_HIGH)


def _scaled(size: int, spread: arb) -> tuple[float, float]:
    """The chances that are as hard to tell apart with at most MOST_COINS coins."""
    return _chances(spread * (arb(size) / min(size, MOST_COINS)).sqrt())
