"""The paper's Theorem 2, as one more converse."""

from functools import cached_property
from typing import Any

from flint import arb

from bordatheory.model.design import Design, Rounds
from bordatheory.model.point import Point
from bordatheory.numerics.balls import ball
from bordatheory.paper import formulas as paper
from bordatheory.sharp.lower.converse import Converse, Goal


class Theorem2(Converse):
    """The paper's Theorem 2. It needs rounds, no tolerance, and an error of at most 1/7."""

    name = "theorem-2"

    def __init__(self, design: Design, goal: Goal) -> None:
        self.design, self._goal = design, goal
        self._point = Point(goal.setting, p=design.inputs["p"] or 1, r=design.size, alpha=1)

    @cached_property
    def gap(self) -> arb:
        if self.evidence is None:
            return arb(0)
        return (ball(self._point.raw(paper.ALPHA_BAR)) * self._point.raw(paper.THRESHOLD)).lower()

    @cached_property
    def evidence(self) -> dict[str, Any] | None:
        if not (isinstance(self.design, Rounds) and self.design.size) or self._goal.tolerance:
            return None
        level = self._point.rational(paper.THEOREM_2)
        if self._goal.error > level or (self._goal.error == level and self._goal.strict):
            return None
        met = all(self._point.satisfies(hypothesis, paper.THEOREM_2) for hypothesis in paper.CONVERSE_SETTING)
        return {} if met else None

    def resized(self, design: Design) -> "Theorem2":
        return Theorem2(design, self._goal)
