"""What the two Chernoff bounds share: free parameters, with a search for them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from bordatheory.sharp.upper.arithmetic import NumberKind, Real, Scale
from bordatheory.sharp.upper.problem import Problem

Parameters = Mapping[str, Real]


@dataclass(frozen=True)
class ErrorBound:
    """One method of bounding the error."""

    name: str
    log_bound: Callable[[Problem, Scale, Parameters, NumberKind], Real]
    """The log of a bound on the error, valid for any parameters in their range."""
    search: Callable[[Problem, Scale], Parameters | None]
    """Good parameters, in floats, or None where the method has nothing to offer."""
