"""Four lower bounds on the paired family's error, and the widest gap that each allows."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import accumulate
from typing import Any, ClassVar

from flint import arb

from bordatheory.model.design import Design, Rounds
from bordatheory.numerics.balls import ball
from bordatheory.numerics.searches import least_point, safe_root
from bordatheory.sharp.lower.converse import MARGIN, Converse, Goal, short_decimal
from bordatheory.sharp.lower.paired_family import PairedFamily, Strengths
from bordatheory.sharp.lower.selection import (
    POINTS,
    Floats,
    OrderStatistic,
    Selection,
    hidden_share,
    selection_of,
)

# At this stake × strength a coin is as good as certain, so nothing is gained past it.
SATURATION = 40

# Below this the quadratic bound on a coin's divergence is taken, which does not cancel.
_SMALL = 2.0**-20
MAX_TOLERANCE = 100
# Covers the relative error of the normal error in floats.
_SPARE = 1e-4
# The tilt times the largest squared stake must stay below π²/16, where an exit time's moments blow up.
_LOG_TILTS = (math.log(1e-7), math.log(0.6))


class BayesBound(ABC):
    """A lower bound on the Bayes error of one family, from one sample."""

    name: ClassVar[str]

    def __init__(self, family: PairedFamily, design: Design, goal: Goal) -> None:
        self.family, self.design, self.goal = family, design, goal
        self.exposure = ball(design.exposure)
        self.largest_spread = SATURATION / family.levels[0].stake

    def gap(self, strengths: Strengths) -> arb:
        """The family's gap at these strengths."""
        return self.family.gap(strengths)

    @abstractmethod
    def spread(self, offset: Callable[[arb], arb]) -> arb | None:
        """About the widest spread that meets the goal, given the offset for each spread. Not certified."""

    @abstractmethod
    def certify(self, strengths: Strengths) -> dict[str, Any] | None:
        """What a certificate needs besides the instance, or None if the goal is not certainly met."""


class SlackBound(BayesBound):
    """A method that is one inequality, with no parameter of its own."""

    @abstractmethod
    def slack(self, strengths: Strengths) -> arb:
        """Positive only if the goal is met."""

    def spread(self, offset: Callable[[arb], arb]) -> arb | None:
        @cache
        def slack(log_spread: float) -> float:
            spread = arb(log_spread).exp()
            return float(self.slack(Strengths(spread, offset(spread))).asinh())

        high = float(self.largest_spread.log())
        if slack(high) > 0:
            return arb(high).exp()
        guess = high - math.log(SATURATION) - float(self.exposure.log1p()) / 2
        if slack(guess + 4) < 0:
            high = min(high, guess + 4)
        for low in (guess - 1, guess - 30):
            if (root := safe_root(slack, low, high, MARGIN / 10, MARGIN)) is not None:
                return arb(root).exp()
        return None

    def certify(self, strengths: Strengths) -> dict[str, Any] | None:
        return {} if self.slack(strengths) > 0 else None


def coin_divergence(reference: arb, shift: arb) -> arb:
    """At least KL between the coins whose means are tanh(reference + shift) and tanh(reference)."""
    if abs(shift) < _SMALL:
        return shift * shift / 2
    actual = reference + shift
    return shift * actual.tanh() - (actual.cosh() / reference.cosh()).log()


class Fano(SlackBound):
    """Fano's inequality in its sharp form."""

    name = "paired-fano"

    def slack(self, strengths: Strengths) -> arb:
        return self._needed - self.divergence(strengths)

    def divergence(self, strengths: Strengths) -> arb:
        """KL of the whole sample from the model in which every candidate has the mean strength."""
        top, rest, candidates = self.family.top, self.family.rest, self.family.candidates
        step = strengths.spread / candidates
        mean, duels = strengths.rest + top * step, arb(top * rest) / (candidates - 1)
        total = arb(0)
        for level in self.family.levels:
            total += level.paired * duels * coin_divergence(arb(0), level.stake * strengths.spread)
            if level.single == 0:
                continue
            reference, shift = level.stake * mean, level.stake * step
            total += level.single * top * coin_divergence(reference, rest * shift)
            total += level.single * rest * coin_divergence(reference, -top * shift)
        return self.exposure * total

    @cached_property
    def _needed(self) -> arb:
        """The divergence that it takes to succeed with probability 1 − error; 0 if a guess might do."""
        log_guess = self.goal.log_guess(self.family.top, self.family.rest)
        error, success = ball(self.goal.error), ball(1 - self.goal.error)
        if not log_guess < success.log():
            return arb(0)
        return success * (success.log() - log_guess) + error * (error / -log_guess.expm1()).log()


def _coin(middle: arb, half: arb) -> tuple[arb, arb]:
    """For the coins with means tanh(middle ± half): 1 − Σ√(PQ), and Σ√(PQ)·log²(P/Q)."""
    odds = half.sinh() / middle.cosh()
    root = (1 + odds * odds).sqrt()
    drift = (2 * middle.sinh() * half.sinh() / (middle - half).cosh()).log1p()
    up, down = 2 * half - drift, 2 * half + drift
    square = (middle.exp() * up * up + (-middle).exp() * down * down) / (2 * middle.cosh())
    return odds * odds / (root * (1 + root)), square / root


class TwoPoint(SlackBound):
    """Chernoff's bound from below, for two candidates. It needs no large sample."""

    name = "paired-two-point"

    def slack(self, strengths: Strengths) -> arb:
        return self.log_error(strengths) - ball(self.goal.error).log()

    def log_error(self, strengths: Strengths) -> arb:
        """The logarithm of a lower bound on the Bayes error."""
        n, m, stake = self.family.n, self.family.m, self.family.levels[0].stake
        swing = stake * strengths.spread
        # The rankings that hold just one of the two, and both, per ranking that holds a given item.
        kinds = [
            (ball(Fraction(2 * (n - m), n - 1)), *_coin(abs(stake * strengths.offset), swing / 2)),
            (ball(Fraction(m - 1, n - 1)), *_coin(arb(0), swing)),
        ]
        if isinstance(self.design, Rounds):
            chance = ball(self.design.p)
        else:
            loss, square = (sum((kind[0] * kind[part] for kind in kinds), arb(0)) for part in (1, 2))
            kinds, chance = [(arb(1), loss, square)], ball(Fraction(m, n))
        log_affinity = sum((share * (-chance * loss).log1p() for share, loss, _ in kinds), arb(0)) / chance
        variance = sum((share * square / (1 - chance * loss) for share, loss, square in kinds), arb(0))
        spread = (self.exposure * variance).upper().sqrt()
        return self.exposure * log_affinity - spread / 2 - arb.const_log2()


def _exit_excess(tilt: arb) -> arb:
    """E exp(tilt·τ) − 1, for the time τ at which Brownian motion leaves (−1, 1)."""
    angle = (2 * tilt).sqrt()
    return 2 * (angle / 2).sin() ** 2 / angle.cos()


@dataclass(frozen=True)
class _Budget:
    """The coins use more than `time` with a chance that `tilt` bounds; the normal error must cover that too."""

    time: str
    tilt: str
    log_target: float


class Gaussian(BayesBound):
    """The paired family is no easier than picking the largest of independent normal variables."""

    name = "paired-gaussian"

    def cumulant(self, tilt: arb) -> arb:
        """Λ: the largest eigenvalue of the summed log-moment matrices of the information, per unit of exposure."""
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
        return self.family.candidates * (self.exposure * self.cumulant(tilt) - tilt * time).exp()

    @cached_property
    def _budget(self) -> _Budget:
        exposure, square = self.exposure, self.family.levels[0].stake ** 2
        error, log_error = ball(self.needed_error), self.goal.log_error
        # Giving up this share of the error balances a smaller shift against a longer time.
        share = ((3 - 2 * log_error) / (3 * exposure.sqrt())).min(0.5).max(1e-6)
        overflow = (share * error).min(ball(1 - self.needed_error) / 3)
        nats = (self.family.candidates / overflow).log() / exposure

        def time_per_exposure(log_tilt: float) -> arb:
            tilt = math.exp(log_tilt) / square
            return (self.cumulant(tilt) + nats) / tilt

        best = least_point(lambda x: float(time_per_exposure(x).log()), *_LOG_TILTS, 0.1)
        time = exposure * time_per_exposure(best) * (1 + 1e-10)
        target = float((error + overflow).log())
        target += _SPARE * min(1, -target)
        return _Budget(short_decimal(time), short_decimal(math.exp(best) / square), target)

    @cached_property
    def selection(self) -> Selection:
        """The two order statistics that must not cross."""
        rank = self.goal.tolerance + 1
        return Selection(OrderStatistic(self.family.top, rank), OrderStatistic(self.family.rest, rank))

    @cached_property
    def needed_error(self) -> Fraction:
        """What the selection's error, less the overflow, has to pass."""
        return self.goal.error

    @cached_property
    def _rough_shift(self) -> float | None:
        if self.needed_error >= 1:
            return None
        grid = self.selection.wide_grid(self._budget.log_target)
        shift = self.selection.shift_for(self._budget.log_target, grid)
        return shift and shift + float(grid[1] - grid[0]) / 2

    def _grid(self, shift: float) -> Floats:
        return self.selection.narrow_grid(self._budget.log_target, shift)

    def spread(self, offset: Callable[[arb], arb]) -> arb | None:  # noqa: ARG002
        rough = self._rough_shift
        shift = rough and self.selection.shift_for(self._budget.log_target, self._grid(rough))
        return (
            (shift * (1 - MARGIN) / arb(self._budget.time).sqrt()).min(self.largest_spread) if shift else None
        )

    def certify(self, strengths: Strengths) -> dict[str, Any] | None:
        if self._rough_shift is None:
            return None
        grid, budget = self._grid(self._rough_shift), self._budget
        start, step = short_decimal(float(grid[0])), short_decimal(float(grid[1] - grid[0]))
        shift = strengths.spread * arb(budget.time).sqrt()
        error = self.selection.error_at_least(shift, arb(start), arb(step), POINTS)
        if not error - self.overflow(arb(budget.time), arb(budget.tilt)) > ball(self.needed_error):
            return None
        return {"time": budget.time, "tilt": budget.tilt, "start": start, "step": step, "points": POINTS}


class Hidden(Gaussian):
    """A tolerance h leaves the h items on either side of the boundary unseparated, so h items can hide.

    The family has k − h top items, and h more hide among its rest; or k + h, of which h are not top.
    """

    name = "paired-hidden"

    @cached_property
    def needed_error(self) -> Fraction:
        return self.goal.error / hidden_share(self.family.top, self.family.rest, self.family.k, self.goal)

    @cached_property
    def selection(self) -> Selection:
        return selection_of(self.family.top, self.family.rest, self.family.k, self.goal)

    def gap(self, strengths: Strengths) -> arb:
        """0 unless the crowd lies next to the boundary, with no known item before it."""
        family, among_rest = self.family, self.family.k < self.goal.setting.k
        known = family.known_rest if among_rest else family.known_top
        return family.gap(strengths) if not known or family.margins(strengths)[among_rest] > 0 else arb(0)

    def certify(self, strengths: Strengths) -> dict[str, Any] | None:
        evidence = super().certify(strengths)
        return evidence and {"leaders": self.family.k, **evidence}


class Paired(Converse):
    """The paired family at given strengths, as a converse."""

    def __init__(self, method: BayesBound, spread: arb, offset: arb) -> None:
        self.name, self.design, self._method = method.name, method.design, method
        self._decimals = {"spread": short_decimal(spread), "offset": short_decimal(offset)}
        self._strengths = Strengths(*map(arb, self._decimals.values()))

    @cached_property
    def gap(self) -> arb:
        return self._method.gap(self._strengths).lower()

    @cached_property
    def evidence(self) -> dict[str, Any] | None:
        family, extra = self._method.family, self._method.certify(self._strengths)
        return None if extra is None else {"top": family.top, "rest": family.rest, **self._decimals, **extra}

    def resized(self, design: Design) -> "Paired | None":
        return widest(type(self._method)(self._method.family, design, self._method.goal))


def widest(method: BayesBound) -> Paired | None:
    """The converse with the widest gap that this method allows, if it allows any."""
    return max(_tried(method), key=lambda paired: paired.gap, default=None)


def _tried(method: BayesBound) -> Iterator[Paired]:
    spread = method.spread(lambda _: arb(0))
    if spread is None:
        return
    yield Paired(method, spread, arb(0))
    offset = _balancing_offset(method, spread)
    if offset == 0:
        return
    if not isinstance(method, SlackBound):
        yield Paired(method, spread, offset)
        return
    # These bounds depend on the offset, so find the spread again. The nearer strength stays where it is.
    slope = (offset / spread).max(-0.5).min(0.5)
    fixed = offset - slope * spread
    if (wider := method.spread(lambda other: fixed + slope * other)) is not None:
        yield Paired(method, wider, fixed + slope * wider)


def _balancing_offset(method: BayesBound, spread: arb) -> arb:
    """The offset nearest to 0 that keeps the known items from narrowing the candidates' gap."""
    family = method.family
    at_zero = family.margins(Strengths(spread, arb(0)))
    if (at_zero[0] < 0) == (at_zero[1] < 0):
        return arb(0)
    side, direction = (0, -1) if at_zero[0] < 0 else (1, 1)

    def recovered(log_size: float) -> float:
        margin = family.margins(Strengths(spread, direction * arb(log_size).exp()))[side]
        return float((1 - margin / at_zero[side]).max(1e-30).log())

    low, high = float((-at_zero[side]).log()) - 1, float((method.largest_spread / 2).log())
    root = safe_root(recovered, low, high, 1e-7, 1e-6) if low < high and recovered(low) < 0 else None
    return direction * (spread / 2 if root is None else arb(root).exp())
