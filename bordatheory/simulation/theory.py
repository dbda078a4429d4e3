"""What the theory promises for a simulated model, and for which estimator."""

import math
from fractions import Fraction

from bordatheory.limits import Limit
from bordatheory.model.design import Rounds
from bordatheory.model.estimator import SUMS, Estimator
from bordatheory.model.point import Point
from bordatheory.numerics.balls import ball
from bordatheory.numerics.enclosure import FULL_DIGITS, Enclosure, Side, certify, round_to_digits
from bordatheory.paper import formulas as paper
from bordatheory.sharp.upper.guarantees import (
    error_upper,
    sufficient_size,
)
from bordatheory.simulation.scenarios import Scenario


def _positive_floor(value: Fraction | Enclosure | None) -> Fraction | None:
    """A short rational at or below the value. The bounds fall as the gap grows, so it is safe to use."""
    lower = value.lower if isinstance(value, Enclosure) else value
    if lower is None or lower < Fraction(1, 10 ** (Limit.EXPONENT.most // 2)):
        return None
    return Fraction(round_to_digits(lower, FULL_DIGITS, Side.DOWN))


def least_gap(scenario: Scenario) -> Fraction | None:
    """A short rational at or below the model's gap, or None if that is unknown or too small."""
    return _positive_floor(scenario.truth.gap)


def true_alpha(scenario: Scenario) -> Enclosure | None:
    """The largest α whose class holds the model. For random subsets, r·p is the rankings per subset."""
    gap, setting = scenario.truth.gap, scenario.setting
    if gap is None:
        return None
    rounds = scenario.design.expected_rankings / math.comb(setting.n, setting.m)
    point = Point(setting, p=1, r=rounds, alpha=1)
    return certify(lambda: ball(gap) / point.raw(paper.THRESHOLD), Side.DOWN)


def paper_upper(scenario: Scenario, method: Estimator) -> Enclosure | None:
    """Theorem 1, or with a tolerance Theorem 3. They cover Borda's count, in rounds."""
    alpha = _positive_floor(true_alpha(scenario))
    if method is not Estimator.BORDA or not isinstance(scenario.design, Rounds) or alpha is None:
        return None
    point = Point(scenario.setting, alpha=alpha, tolerance=scenario.tolerance)
    return point.real_if_met(paper.THEOREM_3 if scenario.tolerance else paper.THEOREM_1)


def sharp_upper(scenario: Scenario, method: Estimator) -> Enclosure | None:
    """Our bound for the plain or the centred count, where it is below 1."""
    gap = least_gap(scenario)
    if method not in SUMS or gap is None:
        return None
    return error_upper(
        scenario.setting, scenario.design, gap, scenario.tolerance, scenario.centre_of(method)
    ).value


def worst_case_size(scenario: Scenario, method: Estimator, error: Fraction) -> int | None:
    """The rounds or rankings that suffice for every model with this gap."""
    gap = least_gap(scenario)
    if method not in SUMS or gap is None:
        return None
    return sufficient_size(
        scenario.setting,
        scenario.design,
        gap,
        error,
        scenario.tolerance,
        scenario.centre_of(method),
    ).value
