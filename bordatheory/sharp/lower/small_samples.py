"""Three bounds that hold up where an item is shown only a few times."""

import math
from abc import abstractmethod
from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from flint import arb, ctx

from bordatheory.model.design import Design, Rounds
from bordatheory.numerics.balls import ball, log_binomial, working_precision
from bordatheory.numerics.searches import safe_root
from bordatheory.sharp.lower.converse import MARGIN, Converse, Goal, short_decimal
from bordatheory.sharp.lower.paired_family import SATURATION, PairedFamily, Strengths
from bordatheory.sharp.lower.roles import Picking
from bordatheory.sharp.lower.totals import widest_gap

# Below this the quadratic bound on a coin's divergence is taken, which does not cancel.
_SMALL = 2.0**-20


class _Inequality(Picking[PairedFamily]):
    """A method that is one inequality in the strengths of a paired family."""

    has_middle = False

    @abstractmethod
    def slack(self, strengths: Strengths) -> arb:
        """Positive only if the goal is met."""

    @property
    def estimate(self) -> arb:
        return self.gap

    @cached_property
    def gap(self) -> arb:
        return self.family.gap(Strengths.read(self._model)).lower() if self._model else arb(0)

    @cached_property
    def evidence(self) -> dict[str, Any] | None:
        if not (self._model and self.slack(Strengths.read(self._model)) > 0):
            return None
        return {"top": self.family.top, "rest": self.family.rest, **self._model}

    @cached_property
    def _model(self) -> dict[str, str] | None:
        if (spread := self._spread(lambda _: arb(0))) is None:
            return None
        tried = [Strengths(spread, arb(0))]
        if (offset := self.family.balancing_offset(spread, arb(0))) != 0:
            # The bound depends on the offset, so find the spread again. The nearer strength stays where it is.
            slope = (offset / spread).max(-0.5).min(0.5)
            fixed = offset - slope * spread
            if (wider := self._spread(lambda other: fixed + slope * other)) is not None:
                tried.append(Strengths(wider, fixed + slope * wider))
        best = max(tried, key=lambda strengths: self.family.gap(strengths).mid())
        return {"spread": short_decimal(best.spread), "offset": short_decimal(best.offset)}

    def _spread(self, offset: Callable[[arb], arb]) -> arb | None:
        """About the widest that meets the goal, given the offset for each spread."""

        @cache
        def slack(log_spread: float) -> float:
            spread = arb(log_spread).exp()
            return float(self.slack(Strengths(spread, offset(spread))).asinh())

        high = float(self.family.largest_spread.log())
        if slack(high) > 0:
            return arb(high).exp()
        guess = high - math.log(SATURATION) - float(ball(self.design.exposure).log1p()) / 2
        if slack(guess + 4) < 0:
            high = min(high, guess + 4)
        for low in (guess - 1, guess - 30):
            if (root := safe_root(slack, low, high, MARGIN / 10, MARGIN)) is not None:
                return arb(root).exp()
        return None


def _coin_divergence(reference: arb, shift: arb) -> arb:
    """At least KL between the coins whose means are tanh(reference + shift) and tanh(reference)."""
    if abs(shift) < _SMALL:
        return shift * shift / 2
    actual = reference + shift
    return shift * actual.tanh() - (actual.cosh() / reference.cosh()).log()


def _log_guess(top: int, rest: int, h: int) -> arb:
    """At least the log of the chance that a blind pick of `top` among `top + rest` misses at most h."""
    last = (top - h + 1) * (rest - h + 1)
    if last <= h * h:
        return arb(0)
    with working_precision(ctx.prec + (top + rest).bit_length()):
        near = log_binomial(top, h) + log_binomial(rest, h)
        return near + (arb(last) / (last - h * h)).log() - log_binomial(top + rest, top)


class Fano(_Inequality):
    """Fano's inequality in its sharp form."""

    name = "paired-fano"

    def slack(self, strengths: Strengths) -> arb:
        return self._needed - self.divergence(strengths)

    def divergence(self, strengths: Strengths) -> arb:
        """KL of the whole sample from the model in which every candidate has the mean strength."""
        top, rest, candidates = self.family.top, self.family.rest, self.family.candidates
        step = strengths.spread / candidates
        mean, duels = strengths.at(arb(0)) + top * step, arb(top * rest) / (candidates - 1)
        total = arb(0)
        for level in self.family.levels:
            total += level.paired * duels * _coin_divergence(arb(0), level.stake * strengths.spread)
            if level.single == 0:
                continue
            reference, shift = level.stake * mean, level.stake * step
            total += level.single * top * _coin_divergence(reference, rest * shift)
            total += level.single * rest * _coin_divergence(reference, -top * shift)
        return ball(self.design.exposure) * total

    @cached_property
    def _needed(self) -> arb:
        """The divergence that it takes to succeed with probability 1 − error; 0 if a guess might do."""
        log_guess = _log_guess(self.family.top, self.family.rest, self.goal.tolerance)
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


class TwoPoint(_Inequality):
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
        spread = (ball(self.design.exposure) * variance).upper().sqrt()
        return ball(self.design.exposure) * log_affinity - spread / 2 - arb.const_log2()


class Unseen(Converse):
    """A ranking puts the top items first with some chance, and is otherwise uniform.

    If no such sorted ranking that is observed holds a candidate, an estimator can only guess among them.
    """

    name = "sorted-unseen"

    def __init__(self, design: Design, goal: Goal, top: int, rest: int) -> None:
        self.design, self._goal, self._top, self._rest = design, goal, top, rest
        n, m = design.n, design.m
        rankings = math.perm(n, m)
        touching = arb(rankings - math.perm(n - top - rest, m)) / rankings
        # Each trial shows a candidate in a sorted ranking with the probability `_chance` × weight.
        self._chance = ball(design.p) if isinstance(design, Rounds) else touching
        self._trials = ball(design.expected_rankings) * touching / self._chance
        self._allowance = (-_log_guess(top, rest, goal.tolerance).expm1() / ball(goal.error)).max(1).log()

    @cached_property
    def _weight(self) -> str:
        if not self._allowance > 0:
            return "0"
        if not self.design.size:
            return "1"
        weight = -(-self._allowance / self._trials).expm1() / self._chance * (1 - MARGIN)
        return short_decimal(weight) if weight < 1 - MARGIN / 2 else "1"

    @cached_property
    def gap(self) -> arb:
        setting = self._goal.setting
        return (arb(self._weight) * widest_gap(setting.n, setting.k, setting.beta)).lower()

    @cached_property
    def evidence(self) -> dict[str, Any] | None:
        log_unseen = self._trials * (-self._chance * arb(self._weight)).log1p() if self.design.size else 0
        certain = self._allowance + log_unseen > 0
        return {"top": self._top, "rest": self._rest, "weight": self._weight} if certain else None

    def resized(self, design: Design) -> "Unseen":
        return Unseen(design, self._goal, self._top, self._rest)
