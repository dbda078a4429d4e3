"""The sizes that a search by simulation tries: every whole number at first, and then a few per cent apart."""

from dataclasses import replace
from fractions import Fraction

from bordatheory.limits import Limit
from bordatheory.numerics.inversion import least_integer
from bordatheory.simulation.scenarios import Scenario

_GROWTH = 1.03
_DENSE_STEPS = 34


def size_at(step: int) -> int:
    return step if step <= _DENSE_STEPS else round(_DENSE_STEPS * _GROWTH ** (step - _DENSE_STEPS))


def step_for(size: Fraction | int) -> int:
    wanted = min(size, 2 * Limit.STUDY_SIZE.most)
    return least_integer(lambda step: size_at(step) >= wanted, 1, 10_000) or 1


def at_step(scenario: Scenario, step: int) -> Scenario:
    return replace(scenario, design=scenario.design.resized(size_at(step)))
