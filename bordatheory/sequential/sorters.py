"""Sorters that return the right order with probability at least 1 − level, from fresh comparisons."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import count

from bordatheory.sequential.boundary import boundary
from bordatheory.sequential.pairs import Asking, Order, PairTest, decide_pair

WALK_TEST_LEVEL = Fraction(1, 30)
_TESTS_IN_A_STEP = 3


def most_tests(size: int) -> int:
    """The worst case of binary insertion, which is that of merge sort too."""
    return sum(placed.bit_length() for placed in range(size)) or 1


def place_in(order: Order, item: int, beats: PairTest) -> Asking[int]:
    """By bisection. Whatever the answers are, they agree with the item's two new neighbours."""
    low, high = 0, len(order)
    while low < high:
        middle = (low + high) // 2
        if (yield from beats(item, order[middle])):
            high = middle
        else:
            low = middle + 1
    return low


def insertion_sort(items: Sequence[int], beats: PairTest) -> Asking[Order]:
    """Places each item among the earlier ones by bisection."""
    order: Order = []
    for item in items:
        order.insert((yield from place_in(order, item, beats)), item)
    return order


def binary_insertion(items: Sequence[int], level: Fraction) -> Asking[Order]:
    """The level is split over the most tests that the sort can need: O(K log K log(K/level)) comparisons."""
    return insertion_sort(items, partial(decide_pair, boundary(level / most_tests(len(items)))))


def backtracking(items: Sequence[int], level: Fraction) -> Asking[Order]:
    """Insertion by the walk of Feige, Raghavan, Peleg and Upfal: O(K log(K/level)) comparisons."""
    beats = partial(decide_pair, boundary(WALK_TEST_LEVEL))
    order = list(items[:1])
    for item in items[1:]:
        steps = walk_length(len(order).bit_length(), level / (len(items) - 1))
        order.insert((yield from walk(order, item, beats, steps)), item)
    return order


@cache
def walk_length(height: int, level: Fraction) -> int:
    """The fewest steps in which right steps outnumber wrong ones by `height`, but for a chance of `level`."""
    slip = _TESTS_IN_A_STEP * WALK_TEST_LEVEL
    bad, good = slip.numerator, slip.denominator - slip.numerator

    def failure(steps: int) -> Fraction:
        too_many = range((steps - height) // 2 + 1, steps + 1)
        ways = sum(math.comb(steps, wrong) * bad**wrong * good ** (steps - wrong) for wrong in too_many)
        return Fraction(ways, slip.denominator**steps)

    return next(steps for steps in count(height, 2) if failure(steps) <= level)


def walk(order: Order, item: int, beats: PairTest, steps: int) -> Asking[int]:
    """Walks the tree of ranges of places, in which a single place is its own only child."""
    path = [(0, len(order))]
    for remaining in range(steps, 0, -1):
        low, high = path[-1]
        if len(path) > remaining and path[-1 - remaining] == (low, high):
            break  # Too few steps are left to climb out of this place.
        if (low > 0 and (yield from beats(item, order[low - 1]))) or (
            high < len(order) and not (yield from beats(item, order[high]))
        ):
            path.pop()
        elif low == high:
            path.append((low, high))
        else:
            middle = (low + high) // 2
            path.append((low, middle) if (yield from beats(item, order[middle])) else (middle + 1, high))
    return path[-1][0]
