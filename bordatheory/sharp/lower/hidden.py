"""With a tolerance h, the gap does not separate the h items on either side of the boundary, so hide h."""

from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import arb

from bordatheory.sharp.lower.family import Strengths
from bordatheory.sharp.lower.gaussian import Gaussian
from bordatheory.sharp.lower.normal import OrderStatistic, Selection


class Hidden(Gaussian):
    """The family has k − h top items, and h more hide among its rest; or k + h, of which h are not top."""

    name = "paired-hidden"

    @cached_property
    def _among_rest(self) -> bool:
        return self.family.k < self.goal.setting.k

    @cached_property
    def needed_error(self) -> Fraction:
        crowd, tolerance = self.family.rest if self._among_rest else self.family.top, self.goal.tolerance
        return self.goal.error / (1 - Fraction(tolerance * (tolerance + 1), crowd))

    @cached_property
    def selection(self) -> Selection:
        ranks = (1, self.goal.tolerance + 1) if self._among_rest else (self.goal.tolerance + 1, 1)
        return Selection(*map(OrderStatistic, (self.family.top, self.family.rest), ranks))

    def gap(self, strengths: Strengths) -> arb:
        """0 unless the crowd lies next to the boundary, with no known item before it."""
        family = self.family
        known = family.known_rest if self._among_rest else family.known_top
        return (
            family.gap(strengths) if not known or family.margins(strengths)[self._among_rest] > 0 else arb(0)
        )

    def certify(self, strengths: Strengths) -> dict[str, Any] | None:
        evidence = super().certify(strengths)
        return evidence and {"leaders": self.family.k, **evidence}
