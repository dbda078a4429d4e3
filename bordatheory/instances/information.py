"""A divergence as a table shows it, and the bound on every estimator's error that follows from it."""

from typing import Any

import sympy

from bordatheory.model.point import Point
from bordatheory.numerics.enclosure import Side, certify
from bordatheory.numerics.logsum import LogSum
from bordatheory.numerics.operations import Value
from bordatheory.output.cells import is_symbolic
from bordatheory.paper import formulas as paper


def fano_from(n: int, k: int, kl: Value) -> Value:
    """Eq 62 with the given divergence in place of its bound."""
    point = Point(n=n, k=k)
    point[paper.KL_BOUND.name] = kl
    return point.raw(paper.FANO)


def fano_bound(kl: LogSum, members: int) -> Any:
    """Fano's bound for a family with so many members, and this mean divergence."""
    if is_symbolic(kl):
        return 1 - (kl + sympy.log(2)) / sympy.log(members)
    return certify(lambda: fano_from(members, 1, kl.ball()), Side.DOWN)


def real(kl: LogSum) -> Any:
    """The divergence as a certified number, unless it is symbolic."""
    return kl if is_symbolic(kl) else kl.enclosure()
