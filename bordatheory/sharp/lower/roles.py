"""What the coin, race and paired families share: the candidates' roles, and how the scores give the gap."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Self, TypeVar

from flint import arb

from bordatheory.model.design import Design
from bordatheory.model.setting import Setting
from bordatheory.sharp.lower.converse import Converse, Goal
from bordatheory.sharp.lower.selection import Crowd, NormalFit, Selection


class Family:
    """`top + rest` candidates, of which an unknown `top` are among the top k. The other items are known.

    `middles` of each kind lie between the strong candidates and the weak ones.
    """

    def __init__(self, setting: Setting, top: int, rest: int, middles: int) -> None:
        self.n, self.m, self.k, self.beta = setting.n, setting.m, setting.k, setting.beta
        self.top, self.rest, self.middles, self.candidates = top, rest, middles, top + rest
        self.strong, self.weak = top - middles, rest - middles
        self.known_top, self.known_rest = setting.k - top, setting.n - setting.k - rest

    def gap_from(self, between: arb, rise: arb, above: arb, below: arb) -> arb:
        """The gap, or 0 if the middle may not lie between the known items.

        A strong candidate leads a weak one by `between`, and a middle one does by `rise`. A known top item
        leads a strong candidate by `above`, and a weak one leads a known bottom item by `below`.
        """
        above, below = above if self.known_top else arb(1), below if self.known_rest else arb(1)
        if self.middles and not (above > rise - between and below > -rise):
            return arb(0)
        return between + above.min(0) + below.min(0)


AnyFamily = TypeVar("AnyFamily", bound=Family)


@dataclass(frozen=True)
class Picking(Converse, Generic[AnyFamily]):
    """A family on which no estimator beats picking the candidates with the largest marks."""

    family: AnyFamily
    design: Design
    goal: Goal
    has_middle = True

    def resized(self, design: Design) -> Self:
        return type(self)(self.family, design, self.goal)

    @property
    @abstractmethod
    def estimate(self) -> arb:
        """The gap by the normal approximation, which is enough to choose a family."""

    @cached_property
    def selection(self) -> Selection:
        """The two crowds whose marks must not cross."""
        family, h = self.family, self.goal.tolerance
        return Selection(Crowd(family.strong, family.middles, h), Crowd(family.weak, family.middles, h))

    @cached_property
    def fit(self) -> NormalFit | None:
        """How far apart normal marks may lie, or None if a blind pick meets the goal."""
        return self.selection.fit(self.goal.log_error)
