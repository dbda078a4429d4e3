"""A divergence as a table shows it, and the bound on every estimator's error that follows from it."""

from typing import Any

from bordatheory.inequalities import FANO_INEQUALITY, applied
from bordatheory.numerics.logsum import LogSum
from bordatheory.output.cells import is_symbolic


def fano_bound(kl: LogSum, members: int) -> Any:
    """Fano's bound for a family with so many members, and this mean divergence."""
    return applied(FANO_INEQUALITY, divergence=kl, members=members)


def real(kl: LogSum) -> Any:
    """The divergence as a certified number, unless it is symbolic."""
    return kl if is_symbolic(kl) else kl.enclosure()
