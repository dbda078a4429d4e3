"""The race family of docs/lower-bounds.md: the candidates in a ranking race for its first place."""

from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb

from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import ball
from bordatheory.sharp.lower.coin_family import Array
from bordatheory.sharp.lower.totals import hypergeometric, totals_of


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

    def lever(self, low: Any, high: Any) -> Any:
        """The gap, per unit of p₁ − p₀."""
        chance, rivals, both, prize = self._columns(low, high)
        return chance @ (prize * (both + (1 - both) * rivals / (rivals + high)) / (rivals + low))

    def least_rate(self, low: float, high: float) -> float:
        return float(self._columns(low, high)[1].min() + low)

    def moment(self, low: Any, high: Any, tilt: Any) -> Any:
        """At least E (1 + tilt)^X − 1, for the number X of a candidate's tosses in a ranking that holds it."""
        chance, rivals, _, _ = self._columns(low, high)
        room = rivals + low - tilt
        return chance @ ((rivals + low + 1) / room) * tilt if all(room > 0) else np.inf
