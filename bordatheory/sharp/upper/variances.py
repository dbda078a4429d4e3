"""The upper bound's third form, in which each item's tilt suits its own variance. Coq has not proved it."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import ClassVar

import numpy as np

from bordatheory.sharp.upper.arithmetic import NumberKind, Real, Scale
from bordatheory.sharp.upper.bound import ItemTails, Parameters, Role
from bordatheory.sharp.upper.tables import Group, Tables
from bordatheory.sharp.upper.tail import log_factor

# A variance is rounded up to one of so many equal steps.
_LEVELS = 128


def _convex_above(values: Real, using: NumberKind) -> Real:
    """Along the last axis: the first value, and then rises that never fall and keep above the other values."""
    rises = using.larger.accumulate(using.larger(np.diff(values), using.number(0)), axis=-1)
    return np.hstack([values[:, :1], rises])


def _total(convex: Real, group: Group, budgets: Real, using: NumberKind) -> Real:
    """The most that a convex function of the variance adds up to over a group. `budgets` are in steps."""
    firsts, ends = (using.array(part) for part in zip(*((a + 1, b) for a, b in group.blocks), strict=True))
    spent = using.smaller(np.cumsum((ends - firsts + 1) * budgets[:, : len(ends)], axis=-1), ends * _LEVELS)
    beyond = using.larger.reduce(
        spent[:, None, :] - using.array(range(_LEVELS - 1))[:, None] * firsts, axis=-1
    )
    beyond = using.larger(beyond, using.number(0))
    bends = np.diff(convex[:, 1:], prepend=using.number(0))
    return convex[:, :1] * ends[-1] + (bends * beyond).sum(axis=-1, keepdims=True)


class ItemVariances(ItemTails):
    """An error needs an item that reaches a line, and few items can have a large variance."""

    method = "item-variances"
    roles: ClassVar[Mapping[str, Role]] = {"share": Role.SHARE, "shift": Role.SHIFT}
    is_in_coq = False
    is_smooth = False

    def _cap(self, tables: Tables, gap: Real) -> Real:
        """The largest variance of an item whose mean score is at the boundary."""
        problem, using = tables.problem, tables.using
        first, last, slots = problem.scores[0], problem.scores[-1], 1 + self.idle(problem)
        minus_low, high = (side.limits(gap)[0] for side in tables.sides)
        peak = using.number((first + last) * slots / 2)
        mean = using.smaller(using.larger(peak, using.smaller(-minus_low - gap, high)), high + gap)
        return (using.number(first + last) - mean * using.number(1 / slots)) * mean - using.number(
            first * last
        )

    def _budgets(self, tables: Tables, shift: Real) -> Real:
        """For the variances, from the squared distance to a point that is `shift` above the mean of all slots."""
        problem, using = tables.problem, tables.using
        slots = 1 + self.idle(problem)
        point = shift + using.number(sum(problem.scores, Fraction(0)) / (len(problem.scores) * slots))
        return tables.budgets(using.number(1), -2 * point) + point * point * using.number(slots)

    def _log_tails(self, tables: Tables, own: Scale, variances: Real) -> Real:
        """Bernstein's bound at each variance, with the tail lemma's factor where that gains."""
        span, using = tables.span, tables.using
        tilt = own.lead / (variances + span * own.gap / 3)
        if not self.is_sharp:
            return -tilt * own.lead / 2
        omega = 1 / (2 * (variances + span * own.gap))
        factor = log_factor(own, tilt, omega, span, span, using) + omega * variances
        return using.smaller(factor, using.number(0)) - tilt * own.lead / 2

    def brackets(self, tables: Tables, scale: Scale, given: Parameters) -> list[Real]:
        """There is one, which is the log of the whole bound."""
        using, budgets = tables.using, self._budgets(tables, given["shift"])
        step = using.smaller(self._cap(tables, scale.gap), budgets[:, :1]) / _LEVELS
        variances, shares = using.array(range(1, _LEVELS + 1)) * step, (given["share"], 1 - given["share"])
        few, many = (
            self._log_tails(tables, Scale(shares[side] * scale.lead, scale.step), variances)
            for side in (tables.smaller, 1 - tables.smaller)
        )
        peak = using.larger(few[:, -1:], many[:, -1:])
        for_all = _convex_above(np.exp(many - peak), using)
        for_few = _convex_above(np.exp(few - peak) - np.cumsum(for_all, axis=-1), using)
        groups = (for_all, tables.everyone), (for_few, tables.sides[tables.smaller])
        return [peak + np.log(sum(_total(convex, group, budgets / step, using) for convex, group in groups))]

    def log_error(self, _tables: Tables, _scale: Scale, _given: Parameters, tops: Sequence[Real]) -> Real:
        return tops[0]
