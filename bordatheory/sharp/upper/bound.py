"""The upper bound of docs/proofs/upper-bounds.md, in the two forms that Coq proves for any parameters in their range.

Parameters are scaled by the exposure E, as `Role` says. Each is a column, with a row for each point of a search.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import ClassVar

import numpy as np

from bordatheory.sharp.upper.arithmetic import Real, Scale
from bordatheory.sharp.upper.problem import Problem
from bordatheory.sharp.upper.tables import Side, Tables
from bordatheory.sharp.upper.tail import cost, log_factor

Parameters = Mapping[str, Real]

# With more empty slots than this for each full one, a shift gains nothing.
_MAX_IDLE = 1000


class Role(Enum):
    """What a parameter is. A tilt is scaled by √E, a shift or a share not at all, and the others by E."""

    TILT = auto()
    OMEGA = auto()
    PRICE = auto()
    """Of a mean, beyond the tilt. Their sum is not negative."""
    LIMIT = auto()
    """The price of a limit on the means. It is not negative."""
    SQUARE = auto()
    LINEAR = auto()
    SHIFT = auto()
    SHARE = auto()

    @property
    def power(self) -> int:
        """Of √E."""
        return {Role.TILT: 1, Role.SHIFT: 0, Role.SHARE: 0}.get(self, 2)


@dataclass(frozen=True)
class Form(ABC):
    """A form of the bound, with the choices that the theorem leaves."""

    is_joint: bool
    """Whether leaders and trailers spend one budget, and not one each."""
    is_sharp: bool = True
    """Whether ω is positive. If not, the tail is Chernoff's."""
    method: ClassVar[str]
    roles: ClassVar[Mapping[str, Role]]
    """By the keys of a certificate."""
    is_in_coq: ClassVar[bool] = True
    is_smooth: ClassVar[bool] = True
    """Whether its brackets have slopes that a solver can follow."""

    @abstractmethod
    def idle(self, problem: Problem) -> Fraction:
        """How many slots add nothing, for each that adds something."""

    @abstractmethod
    def _tied(self, problem: Problem, key: str, /) -> str:
        """The key whose value this one must have."""

    @abstractmethod
    def brackets(self, tables: Tables, scale: Scale, given: Parameters) -> list[Real]:
        """The theorem's brackets, each at all of its points."""

    @abstractmethod
    def log_error(self, tables: Tables, scale: Scale, given: Parameters, tops: Sequence[Real], /) -> Real:
        """The log of the bound, where no bracket is above its top."""

    def sources(self, problem: Problem) -> dict[str, str | None]:
        """For each key, the free parameter that gives its value, or None if that is 0."""
        unused = {Role.OMEGA: not self.is_sharp, Role.SHIFT: self.idle(problem) > _MAX_IDLE}
        return {
            key: None if unused.get(role) else self._tied(problem, key) for key, role in self.roles.items()
        }

    def tops(self, tables: Tables, scale: Scale, given: Parameters) -> list[Real]:
        """The maximum of each bracket."""
        reduce = tables.using.larger.reduce
        return [reduce(bracket, axis=-1, keepdims=True) for bracket in self.brackets(tables, scale, given)]

    def log_bound(self, tables: Tables, scale: Scale, given: Parameters) -> Real:
        """The log of a bound on the error."""
        return self.log_error(tables, scale, given, self.tops(tables, scale, given))

    def _slot(self, tables: Tables, scale: Scale, value: Real, tilt: Real, omega: Real, shift: Real) -> Real:
        """G of a slot with this value, and of its share of the empty slots."""
        using, idle = tables.using, self.idle(tables.problem)
        full = cost(value - shift, tilt, omega, scale.step, using)
        if idle > _MAX_IDLE:
            return full
        return full + cost(-shift, tilt, omega, scale.step, using) * using.number(idle)


class PairTails(Form):
    """An error needs a trailer that reaches a leader."""

    method = "pair-tails"
    roles: ClassVar[Mapping[str, Role]] = {
        "lambda": Role.TILT,
        "omega": Role.OMEGA,
        "nu": Role.PRICE,
        "mu_leader": Role.LIMIT,
        "mu_trailer": Role.LIMIT,
        "phi_square": Role.SQUARE,
        "phi_linear": Role.LINEAR,
        **dict.fromkeys(("shift_both", "shift_trailer", "shift_leader"), Role.SHIFT),
    }

    def idle(self, problem: Problem) -> Fraction:
        return 1 / (problem.rate or problem.shown * (2 - problem.shared)) - 1

    def _tied(self, problem: Problem, key: str) -> str:
        has_kinds = problem.rate and problem.shared < 1
        return "shift_both" if self.roles[key] is Role.SHIFT and not has_kinds else key

    def brackets(self, tables: Tables, scale: Scale, given: Parameters) -> list[Real]:
        points, charges = tables.points, tables.charges(given["phi_square"], given["phi_linear"])
        leader, trailer = points * given["mu_leader"] - charges, -points * given["mu_trailer"] - charges
        both = (leader[:, :, None] + trailer[:, None, :]).reshape(len(charges), -1)
        kinds = [("both", (points - points[:, None]).ravel(), both)]
        if tables.problem.shared < 1:
            kinds += [("trailer", points, trailer), ("leader", -points, leader)]
        return [
            self._slot(tables, scale, value, given["lambda"], given["omega"], given[f"shift_{kind}"])
            - value * given["nu"]
            + rest
            for kind, value, rest in kinds
        ]

    def log_error(self, tables: Tables, scale: Scale, given: Parameters, tops: Sequence[Real]) -> Real:
        problem, using = tables.problem, tables.using
        exponent = tops[0] * using.number(problem.shared) + sum(tops[1:]) * using.number(1 - problem.shared)
        exponent = exponent - given["lambda"] * scale.lead - given["nu"] * scale.gap
        # For N rankings the lemma adds one more, which makes the exposure this many times larger.
        more = 1 + using.number(problem.shown if self.is_sharp and not problem.rate else 0) * scale.step**2
        budgets, totals = tables.budgets(given["phi_square"], given["phi_linear"]) * more, []
        for side in tables.sides:
            limits, price = side.limits(scale.gap), given[f"mu_{side.name}"]
            exponent = exponent + price * limits[0]
            totals.append(side.log_total(budgets, (limits - limits[0]) * price * more))
        pairs = totals[0] + totals[1]
        if self.is_joint:
            whole = tables.everyone.log_total(budgets)
            share = using.smaller(np.exp(using.smaller(*totals) - whole), using.number(Fraction(1, 2)))
            pairs = 2 * whole + np.log(share * (1 - share))
        if not self.is_sharp:
            return exponent + pairs
        root, reach = np.sqrt(more), tables.span * (2 if problem.rate else 1)
        larger, tilt, omega = (
            Scale(scale.lead * root, scale.step / root),
            given["lambda"] * root,
            given["omega"] * more,
        )
        return exponent * more + pairs + log_factor(larger, tilt, omega, reach, 2 * tables.span, using)


class ItemTails(Form):
    """An error needs an item that reaches a line between the two sides."""

    method = "item-tails"
    roles: ClassVar[Mapping[str, Role]] = {"share": Role.SHARE} | {
        f"{name}_{side}": role
        for side in ("leader", "trailer")
        for name, role in (
            ("lambda", Role.TILT),
            ("omega", Role.OMEGA),
            ("nu", Role.PRICE),
            ("shift", Role.SHIFT),
            ("phi_square", Role.SQUARE),
            ("phi_linear", Role.LINEAR),
        )
    }

    def idle(self, problem: Problem) -> Fraction:
        return 1 / (problem.rate or problem.shown) - 1

    def _tied(self, _problem: Problem, key: str) -> str:
        return key.replace("trailer", "leader") if self.is_joint and key.startswith("phi") else key

    @staticmethod
    def _of(side: Side, given: Parameters, *names: str) -> list[Real]:
        return [given[f"{name}_{side.name}"] for name in names]

    def brackets(self, tables: Tables, scale: Scale, given: Parameters) -> list[Real]:
        """Each with the rest of its log Θ. With a joint budget, the smaller side's Θ is raised to the other's."""
        found, span = [], tables.span
        for (side, other), share in (
            (tables.sides, given["share"]),
            (tables.sides[::-1], 1 - given["share"]),
        ):
            tilt, omega, price, shift = self._of(side, given, "lambda", "omega", "nu", "shift")
            value, own = tables.points * side.sign, Scale(share * scale.lead, scale.step)
            factor = log_factor(own, tilt, omega, span, span, tables.using) if self.is_sharp else 0
            bracket = self._slot(tables, scale, value, tilt, omega, shift) - tilt * own.lead + factor
            bracket = bracket - tables.charges(*self._of(side, given, "phi_square", "phi_linear"))
            levels = (side.limits(scale.gap)[0], -other.limits(scale.gap)[0] - scale.gap)
            found.append(np.hstack([bracket - (value - level) * price for level in levels]))
        if self.is_joint:
            found[tables.smaller] = np.hstack(found)
        return found

    def log_error(self, tables: Tables, _scale: Scale, given: Parameters, tops: Sequence[Real]) -> Real:
        budgets = [
            tables.budgets(*self._of(side, given, "phi_square", "phi_linear")) for side in tables.sides
        ]
        totals = [side.log_total(budget) for side, budget in zip(tables.sides, budgets, strict=True)]
        if self.is_joint:
            totals[1 - tables.smaller] = tables.rest.log_total(budgets[0])
        return tables.using.log_sum(np.hstack(tops) + np.hstack(totals))
