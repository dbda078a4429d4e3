"""The paired family is no easier than picking the largest of independent normal variables."""

import math
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from flint import arb

from bordatheory.model.design import Rounds
from bordatheory.numerics.balls import ball
from bordatheory.numerics.searches import least_point
from bordatheory.sharp.lower.converse import MARGIN, short_decimal
from bordatheory.sharp.lower.paired_family import PairedFamily, Strengths
from bordatheory.sharp.lower.roles import Picking
from bordatheory.sharp.lower.selection import Floats

# Covers the relative error of the normal error in floats.
_SPARE = 1e-4
# The tilt times the largest squared stake must stay below π²/16, where an exit time's moments blow up.
_LOG_TILTS = (math.log(1e-7), math.log(0.6))


def _exit_excess(tilt: arb) -> arb:
    """E exp(tilt·σ) − 1, for the time σ at which Brownian motion leaves (−1, 1)."""
    angle = (2 * tilt).sqrt()
    return 2 * (angle / 2).sin() ** 2 / angle.cos()


class _Budget(NamedTuple):
    """The coins use more than `time` with a chance that `tilt` bounds; the normal error must cover that too."""

    time: str
    tilt: str
    log_target: float
    middle: float
    rough_shift: float


class Paired(Picking[PairedFamily]):
    """The paired family as a converse."""

    name = "paired-middle"

    @cached_property
    def estimate(self) -> arb:
        budget = self._budget
        return self.family.gap(Strengths.read(self._model(budget, budget.rough_shift))) if budget else arb(0)

    @cached_property
    def gap(self) -> arb:
        return self.family.gap(Strengths.read(self._solved[0])).lower() if self._solved else arb(0)

    @cached_property
    def evidence(self) -> dict[str, Any] | None:
        if not (self._solved and self._budget):
            return None
        (model, cuts), time, tilt = self._solved, self._budget.time, self._budget.tilt
        start, step = short_decimal(float(cuts[0])), short_decimal(float(cuts[1] - cuts[0]))
        strengths, first, width = Strengths.read(model), arb(start), arb(step)
        error = self.selection.normal_error_at_least(
            strengths.spread * arb(time).sqrt(),
            strengths.middle,
            [first + i * width for i in range(len(cuts))],
        )
        if not error - self.overflow(arb(time), arb(tilt)) > ball(self.goal.error):
            return None
        sums = {"time": time, "tilt": tilt, "start": start, "step": step, "points": len(cuts)}
        return {"top": self.family.top, "rest": self.family.rest, **model, **sums}

    def cumulant(self, tilt: arb) -> arb:
        """The largest eigenvalue of the summed log-moment matrices of the information, per unit of exposure."""
        family, rate = self.family, ball(self.design.p) if isinstance(self.design, Rounds) else None
        tilts = [tilt * level.stake**2 for level in family.levels]
        pairs = [arb(0), *accumulate(_exit_excess(2 * scaled) for scaled in tilts)]
        total = arb(0)
        for j, chance, common in self._company:
            along = _exit_excess(tilts[j // 2]) / j if j % 2 and j // 2 < len(tilts) else arb(0)
            across = along + pairs[min(j // 2, len(tilts))] / max(j - 1, 1)
            if rate is not None:
                along, across = (rate * along).log1p() / rate, (rate * across).log1p() / rate
            total += chance * (common * along + (1 - common) * across)
        return total

    @cached_property
    def _company(self) -> list[tuple[int, arb, arb]]:
        c = self.family.candidates
        return [(j, ball(chance), arb(c - j) / (j * (c - 1))) for j, chance in self.family.company.items()]

    def overflow(self, time: arb, tilt: arb) -> arb:
        """At least the chance that the coins' information passes `time` in some direction."""
        return self.family.candidates * (ball(self.design.exposure) * self.cumulant(tilt) - tilt * time).exp()

    @cached_property
    def _budget(self) -> _Budget | None:
        if not self.fit:
            return None
        exposure, square = ball(self.design.exposure), self.family.levels[0].stake ** 2
        overflow = self.fit.spare_error(exposure)
        nats = (self.family.candidates / overflow).log()

        def time(log_tilt: float) -> arb:
            tilt = math.exp(log_tilt) / square
            return (exposure * self.cumulant(tilt) + nats) / tilt

        best = least_point(lambda x: float((time(x) / (exposure + 1)).log()), *_LOG_TILTS, 0.1)
        target = float((ball(self.goal.error) + overflow).log())
        target += _SPARE * min(1, -target)
        texts = short_decimal(time(best) * (1 + 1e-10)), short_decimal(math.exp(best) / square)
        shift = self.fit.shift_for(target)
        return _Budget(*texts, target, self.fit.middle, shift) if shift else None

    @cached_property
    def _solved(self) -> tuple[dict[str, str], Floats] | None:
        """The strengths as the certificate holds them, and the cuts."""
        if not (budget := self._budget):
            return None
        cuts = self.selection.cuts_for(budget.log_target, budget.rough_shift, budget.middle)
        shift = self.selection.shift_for(budget.log_target, budget.middle, cuts)
        return (self._model(budget, shift * (1 - MARGIN)), cuts) if shift and shift > 0 else None

    def _model(self, budget: _Budget, shift: float) -> dict[str, str]:
        spread = (shift / arb(budget.time).sqrt()).min(self.family.largest_spread)
        offsets = (arb(0), self.family.balancing_offset(spread, arb(budget.middle)))
        offset = max(offsets, key=lambda x: self.family.gap(Strengths(spread, x, arb(budget.middle))).mid())
        return {
            key: short_decimal(x)
            for key, x in {"spread": spread, "offset": offset, "middle": budget.middle}.items()
        }
