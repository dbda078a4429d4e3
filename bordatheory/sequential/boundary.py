"""A stopping threshold as a table of whole leads, and the exact chance that a walk reaches it."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import count

import numpy as np
import sympy

from bordatheory import symbols
from bordatheory.limits import Limit
from bordatheory.model.formula import Formula
from bordatheory.numerics.reading import Number, read_level
from bordatheory.sequential.formulas import STOPPING_THRESHOLD
from bordatheory.work.shared_state import one_thread_at_a_time

Boundary = Callable[[int], int]
"""The lead (wins less losses) that ends a test after n comparisons. It is positive and never falls."""


# The threshold is a dozen well-conditioned float operations, each off by about 2⁻⁵³ of its value.
_SAFETY = 1 + 2.0**-40


def read_error_level(value: Number, name: str) -> Fraction:
    """An error level. Raises InputError unless it is between 0 and 1, and not too small."""
    level = read_level(value, name)
    Limit.INVERSE_LEVEL.check(1 / level, f"raise {name}")
    return level


@cache
@one_thread_at_a_time
def _in_floats(formula: Formula) -> Callable[[int, float], float]:
    function: Callable[[int, float], float] = sympy.lambdify(
        (symbols.n, symbols.alpha), formula.expression.evalf(20), "math"
    )
    return function


@lru_cache(maxsize=16)
def boundary(level: Fraction, formula: Formula = STOPPING_THRESHOLD) -> Boundary:
    """Whole leads strictly above the threshold at this level."""
    threshold, alpha = _in_floats(formula), float(level)

    @lru_cache(maxsize=1 << 14)
    def lead_needed(comparisons: int) -> int:
        return int(threshold(comparisons or 1, alpha) * _SAFETY) + 1

    return lead_needed


def crossings(lead_needed: Boundary, win: Fraction = Fraction(1, 2)) -> Iterator[tuple[int, Fraction]]:
    """For n = 1, 2, …: n, and the chance that an item which wins with chance `win` has had that lead."""
    up, down = win.numerator, win.denominator - win.numerator
    # By number of wins, the weight of the paths that have not crossed.
    paths, crossed, total = np.array([1], dtype=object), 0, 1
    for played in count(1):
        paths = np.append(paths * down, 0) + np.insert(paths * up, 0, 0)
        fewest_wins = (played + lead_needed(played) + 1) // 2
        crossed, total = crossed * win.denominator + sum(paths[fewest_wins:]), total * win.denominator
        paths = paths[:fewest_wins]
        yield played, Fraction(crossed, total)
