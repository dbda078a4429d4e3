"""Searches in one variable: for the least integer that passes a test, for a root, and for a minimum."""

import math
from collections.abc import Callable


def least_integer(
    holds: Callable[[int], bool], start: int, limit: int, guess: int | None = None, resolution: int = 1
) -> int | None:
    """The least integer in [start, limit] at which a monotone test holds, or None.

    The test was run, and passed, on the integer returned. So the answer is safe even where the test is
    not monotone; it is then only not the least. A good `guess` saves tests, and so does a coarser
    `resolution`, which is how far from the least the answer may be.
    """
    passing = min(max(guess or start, start), limit)
    failing, step = start - 1, resolution
    while not holds(passing):
        if passing == limit:
            return None
        failing, passing, step = passing, min(passing + step, limit), step * 2
    while failing < start <= passing - step:
        if holds(passing - step):
            passing, step = passing - step, step * 2
        else:
            failing = passing - step
    while passing - failing > resolution:
        middle = (passing + failing) // 2
        if holds(middle):
            passing = middle
        else:
            failing = middle
    return passing


def safe_root(
    function: Callable[[float], float], start: float, end: float, tolerance: float, clearance: float = 0
) -> float | None:
    """A root between the two points, moved by `clearance` towards the one at which the function is positive.

    Returns None unless the function is positive at just one of them. The search is in floats, so a caller
    certifies whatever it builds on the root.
    """
    from scipy.optimize import brentq

    at_start, at_end = function(start), function(end)
    if not (at_start > 0 >= at_end or at_end > 0 >= at_start):
        return None
    root = float(brentq(function, start, end, xtol=tolerance, disp=False))
    return root + math.copysign(clearance, start - end if at_start > 0 else end - start)


def least_point(
    function: Callable[[float], float], low: float, high: float, tolerance: float = 1e-4
) -> float:
    """About where the function is least between the two points, in floats."""
    from scipy.optimize import minimize_scalar

    return float(minimize_scalar(function, bounds=(low, high), options={"xatol": tolerance}).x)
