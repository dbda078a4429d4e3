"""The race family of docs/proofs/lower-bounds.md and its error: candidates race for the first place."""

import math
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import numpy as np
from flint import arb

from bordatheory.numerics.balls import ball, integer_above
from bordatheory.numerics.searches import least_point
from bordatheory.sharp.lower.coins import Array
from bordatheory.sharp.lower.converse import short_decimal
from bordatheory.sharp.lower.counts import MOST_COINS, Counts, last_safe, log_target, showings
from bordatheory.sharp.lower.roles import Family, Picking
from bordatheory.sharp.lower.totals import hypergeometric, whole_sums

# A strong candidate's rate. Only the ratios of the rates shape the model, and a slow clock lets the time be whole.
_HIGH = Fraction(1, 1000)
_WIDEST = 0.999 * float(_HIGH)
_LOG_TILTS = (math.log(1e-6), math.log(0.99))
_CLEARANCE = 1e-9


class RaceFamily(Family):
    """The scores of the race family. Takes the strong, middle and weak `rates` as an array of floats or of balls.

    With the chance `sink`, the losers come after the known bottom items.
    """

    @property
    def terms(self) -> int:
        """About the size of its tables."""
        width = min(self.m, self.n - self.m) + 1
        strong, middle, weak, known = (
            min(size + 1, width) for size in (self.strong, 2 * self.middles, self.weak, self.known_top)
        )
        return max(strong * middle * weak, min(self.candidates, width) * known)

    def _shares(self, present: int) -> list[arb]:
        """The points of the known top items; then of the losers and the known bottom items, without and with a sink."""
        (sums, scale), m, won = whole_sums(self.beta), self.m, min(present, 1)
        lost, totals = present - won, np.full(5, arb(0))
        for tops, chance in hypergeometric(self.n - self.candidates, self.known_top, m - present).items():
            at = won + tops
            runs = ((won, at), (at, at + lost), (m - lost, m), (at + lost, m), (at, m - lost))
            totals += [chance * (sums[end] - sums[start]) for start, end in runs]
        return list(totals / scale)

    @cached_property
    def _tables(self) -> tuple[Array, Array]:
        """The subsets with a given weak candidate and a rival, and the known items' scores.

        A subset has its chance, whether it holds a given strong candidate, its prize if the losers stay and
        if they sink, and its rivals by role.
        """
        n, m, rows = self.n, self.m, []
        strong, middles, others = self.strong - 1, 2 * self.middles, self.candidates - 2
        present = hypergeometric(n, self.candidates, m)
        shares = {count: self._shares(count) for count in present}
        for both, share in enumerate((Fraction(n - m, n - 1), Fraction(m - 1, n - 1))):
            for drawn, chance in hypergeometric(n - 2, others, m - 1 - both).items() if share else ():
                if rivals := drawn + both:
                    weight, prizes = ball(share) * chance, [1 - x / rivals for x in shares[rivals + 1][1:3]]
                    rows += [
                        (weight * first * second, both, *prizes, i + both, j, drawn - i - j)
                        for j, first in hypergeometric(others, middles, drawn).items()
                        for i, second in hypergeometric(others - middles, strong, drawn - j).items()
                    ]
        top, _, _, *bottom = np.array([*present.values()]) @ np.array([*shares.values()]) * n / m
        known = [top / max(self.known_top, 1), *(total / max(self.known_rest, 1) for total in bottom)]
        return np.array(rows, dtype=object).T, np.array(known)

    @cached_property
    def _rough_tables(self) -> tuple[Array, Array]:
        return self._tables[0].astype(float), self._tables[1].astype(float)

    def _tables_for(self, rates: Array) -> tuple[Array, Array]:
        return self._tables if rates.dtype == object else self._rough_tables

    def gap(self, rates: Array, spread: arb, sink: Any) -> arb:
        """The gap, where the strong rate exceeds the weak one by `spread`."""
        slope, above, below = map(arb, self._standing(rates, sink))
        # All that we use of the middle's score is that it lies between the other candidates'.
        return self.gap_from(spread * slope, (spread * slope).union(0), above, below)

    def _standing(self, rates: Array, sink: Any) -> tuple[Any, Any, Any]:
        """The candidates' gap per unit of the spread, and the two margins."""
        (table, (top, *bottom)), (high, _, low) = self._tables_for(rates), rates
        (chance, both, stay, sunk), rivals = table[:4], rates @ table[4:]
        stakes = chance * (stay * (1 - sink) + sunk * sink) / (rivals + low)
        slope, weak = stakes @ (both + (1 - both) * rivals / (rivals + high)), 1 - stakes @ rivals
        return slope, top - weak - (high - low) * slope, weak - bottom[0] * (1 - sink) - bottom[1] * sink

    def best_sink(self, rates: Array) -> float:
        """The largest that keeps the known bottom items below the candidates."""
        staying, sinking = (float(self._standing(rates, sink)[2]) - _CLEARANCE for sink in (0, 1))
        if not (self.known_rest and staying > 0):
            return 0
        return 1 if sinking > 0 else staying / (staying - sinking)

    def races(self, rates: Array) -> tuple[Array, Array]:
        """The chances that a subset with a given weak candidate is a race, by the sum of its rates; and those sums."""
        table = self._tables_for(rates)[0]
        return table[0], rates @ table[4:] + rates[-1]


class Race(Picking[RaceFamily]):
    """The race family as a converse."""

    name = "race-middle"

    @cached_property
    def estimate(self) -> arb:
        if (spread := self._first_guess) is None:
            return arb(0)
        rates = self._rough_rates(spread)
        return self.family.gap(rates, spread, self.family.best_sink(rates))

    @cached_property
    def gap(self) -> arb:
        if self._model is None:
            return arb(0)
        return self.family.gap(
            _rates(self._model), arb(self._model["spread"]), arb(self._model["sink"])
        ).lower()

    @cached_property
    def evidence(self) -> dict[str, Any] | None:
        if self._model is None:
            return None
        spread = self._model["spread"]
        time, tilt = self._budget(arb(spread))
        needed = ball(self.goal.error) + self.overflow(_rates(self._model), time, arb(tilt))
        counts = self._counts(arb(spread)).evidence(_HIGH - Fraction(spread), _HIGH, needed)
        family = {"top": self.family.top, "rest": self.family.rest, "high": str(_HIGH)}
        return counts and family | self._model | {"tilt": tilt} | counts

    def overflow(self, rates: Array, time: int, tilt: arb) -> arb:
        """At least the chance that some candidate's clock runs past `time`."""
        (chances, speeds), (slots, rate) = self.family.races(rates), showings(self.design)
        if not all(speeds > tilt):
            return arb(1)
        moment = ball(rate) * tilt * (chances @ (1 / (speeds - tilt)))
        return self._clocks * arb(slots * moment.log1p() - time * tilt).exp()

    @property
    def _clocks(self) -> int:
        """How many may run out. Where every ranking holds every item, they all run together."""
        return 1 if self.family.m == self.family.n else self.family.candidates

    @cached_property
    def _spare(self) -> arb:
        return self.fit.spare_error(ball(self.design.exposure)) if self.fit else arb(1)

    @cached_property
    def _middle(self) -> float:
        return self.fit.middle if self.fit else 0.5

    def _rough_rates(self, spread: arb) -> Array:
        high, low = math.sqrt(_HIGH), math.sqrt(float(_HIGH) - float(spread))
        return np.array([root**2 for root in (high, low + self._middle * (high - low), low)])

    def _budget(self, spread: arb) -> tuple[int, str]:
        """The least time that Chernoff's bound allows, and its tilt."""
        exposure, (chances, speeds) = ball(self.design.exposure), self.family.races(self._rough_rates(spread))
        nats = float((self._clocks / self._spare).log() / exposure)
        rate, unit = max(float(showings(self.design)[1]), 1e-30), speeds.min()

        def per_showing(log_tilt: float) -> float:
            tilt = unit * math.exp(log_tilt)
            return float((math.log1p(rate * tilt * (chances @ (1 / (speeds - tilt)))) / rate + nats) / tilt)

        best = least_point(per_showing, *_LOG_TILTS, 0.05)
        # Where candidates almost never meet, the rate in floats may be 0.
        time = max(1, integer_above(exposure * per_showing(best) * (1 + 1e-7)))
        return time, short_decimal(unit * math.exp(best))

    def _counts(self, spread: arb) -> Counts:
        time = self._budget(spread)[0]
        scaled = float(spread * (arb(time) / MOST_COINS).max(1).sqrt())
        return Counts(
            self.selection, time, (float(_HIGH) - scaled, float(_HIGH)), self._middle, is_poisson=True
        )

    @cached_property
    def _first_guess(self) -> arb | None:
        target, spread = float((ball(self.goal.error) + self._spare).log()), arb(0)
        if not (self.fit and self.design.exposure >= 1 and (shift := self.fit.shift_for(target))):
            return None
        for _ in range(2):
            # The roots of the two rates differ by the shift over twice the root of the time.
            drop = (shift / (2 * (self._budget(spread)[0] * ball(_HIGH)).sqrt())).min(0.8)
            spread = ball(_HIGH) * drop * (2 - drop)
        return spread

    @cached_property
    def _model(self) -> dict[str, str] | None:
        """The spread, the middle and the sink, as the certificate holds them."""
        if (guess := self._first_guess) is None:
            return None

        def spread(log_factor: float) -> str:
            return short_decimal(guess * math.exp(log_factor))

        @cache
        def excess(log_factor: float) -> float:
            counts = self._counts(arb(spread(log_factor)))
            return counts.rough_log_error() - log_target(ball(self.goal.error) + self._spare, counts.size)

        if (found := last_safe(excess, 0, float((_WIDEST / guess).log()))) is None:
            return None
        model = {"spread": spread(found), "middle": self._counts(arb(spread(found))).middle}
        return model | {"sink": short_decimal(self.family.best_sink(_rates(model).astype(float)))}


def _rates(model: dict[str, str]) -> Array:
    return np.array(
        [ball(_HIGH) - arb(model["spread"]) * (1 - arb(share)) for share in (1, model["middle"], 0)]
    )
