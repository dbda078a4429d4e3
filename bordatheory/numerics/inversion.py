"""Inverts a monotone guarantee over the integers, on the safe side."""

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
