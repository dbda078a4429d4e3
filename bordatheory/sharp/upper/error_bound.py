"""What every method has: a bound with free parameters, and a search for good ones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bordatheory.sharp.upper.arithmetic import Arithmetic, Real
from bordatheory.sharp.upper.problem import Problem

_TOLERANCE = 1e-4


class Scale(NamedTuple):
    """A study's size, in numbers that stay moderate however large the exposure E is."""

    lead: Real
    """The gap, in the problem's unit, times √E."""
    step: Real
    """1/√E."""


Parameters = Mapping[str, Real]


@dataclass(frozen=True)
class ErrorBound:
    name: str
    log_bound: Callable[[Problem, Scale, Parameters, Arithmetic], Real]
    """The log of a bound on the error, valid for any parameters in their range."""
    search: Callable[[Problem, Scale], Parameters | None]
    """Good parameters, in floats, or None where the method has nothing to offer."""


def least_point(function: Callable[[float], float], low: float, high: float) -> float:
    from scipy.optimize import minimize_scalar

    return float(minimize_scalar(function, bounds=(low, high), options={"xatol": _TOLERANCE}).x)
