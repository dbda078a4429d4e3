"""Which centre a plan advises."""

from fractions import Fraction
from functools import lru_cache

from flint import arb

from bordatheory.model.design import read_design
from bordatheory.model.estimator import Estimator
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import at_start_precision, ball
from bordatheory.sharp.upper.places import boundary_centre
from bordatheory.sharp.upper.problem import Problem
from bordatheory.sharp.upper.search import DECISIVE_LEAD, least_lead

# One typical study decides, so that the centre depends on neither the gap nor the error.
_EXPOSURE = 10**4
_ERROR = Fraction(1, 100)


@lru_cache(maxsize=64)
@at_start_precision
def planned_centre(setting: Setting, tolerance: int) -> Fraction:
    """The midpoint of the scores, unless the boundary lies so far from it that a nearer centre, or 0, does better."""
    middle, near = Estimator.CENTRED.centre(setting.beta), boundary_centre(setting, tolerance)
    if near == middle or setting.m == setting.n:
        return middle

    def least_gap(centre: Fraction) -> float:
        problem = Problem(setting, read_design(setting, rankings=1), tolerance, centre)
        unit = ball(problem.unit) / arb(_EXPOSURE).sqrt()
        lead = least_lead(problem, _ERROR, lambda lead: (lead * unit, arb(_EXPOSURE)), DECISIVE_LEAD)
        return (lead or DECISIVE_LEAD) * float(problem.unit / (1 - middle))

    return min(dict.fromkeys([near, middle, setting.beta[-1], Fraction(0)]), key=least_gap)
