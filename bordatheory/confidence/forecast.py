"""How many more rankings would settle the top k. It is an estimate, and no part of the guarantee."""

from fractions import Fraction
from typing import NamedTuple

from bordatheory.confidence.evidence import Growth, settles_cut
from bordatheory.confidence.thresholds import ErrorBudget
from bordatheory.limits import Limit
from bordatheory.numerics.enclosure import Side, round_to_digits
from bordatheory.numerics.searches import least_integer

# In standard errors.
_LUCK = 1.5
# An upper end that is so many times the estimate says only that the gap may be 0.
_WIDEST = 30


class Forecast(NamedTuple):
    """Each to two digits. None where no number is enough."""

    least: int | None = None
    estimate: int | None = None
    most: int | None = None


def forecast(growth: Growth, rankings: int, needed: ErrorBudget) -> Forecast:
    def more(luck: float) -> int | None:
        found = least_integer(
            lambda x: settles_cut(growth(x / rankings, luck), needed), 1, Limit.RANKINGS.most
        )
        return found and int(round_to_digits(Fraction(found), 2, Side.UP))

    estimate, most = more(0), more(-_LUCK)
    return Forecast(
        more(_LUCK), estimate, most if most and most <= _WIDEST * (rankings + (estimate or 0)) else None
    )
