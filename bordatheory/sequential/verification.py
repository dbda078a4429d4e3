"""The second paper's Algorithm 2: sort roughly, verify the neighbours, and sort again if a pair fails."""

import heapq
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from bordatheory.model.point import Point
from bordatheory.numerics.reading import Number
from bordatheory.sequential.boundary import Boundary, boundary, read_error_level
from bordatheory.sequential.formulas import VERIFICATION_LEVEL
from bordatheory.sequential.pairs import Asking, Order, Sorter
from bordatheory.sequential.sorters import binary_insertion

Counters = dict[tuple[int, int], tuple[int, int]]
"""Comparisons and lead for each ordered pair: (a, b) and (b, a) share nothing."""


def algorithm_2(
    items: Sequence[int],
    delta: Fraction,
    sorter: Sorter = binary_insertion,
    delta0: Number = Fraction(1, 2),
    delta1: Number = Fraction(3, 100),
) -> Asking[Order]:
    """`sorter` runs at level `delta0`. `delta1` bounds the chance that the right order is sent back."""
    delta0, delta1 = read_error_level(delta0, "delta0"), read_error_level(delta1, "delta1")
    delta2 = verification_level(delta, delta0, delta1)
    if delta2 >= 1 or len(items) < 2:  # δ₂ ≥ 1 implies δ₀ < δ, so the sorter alone is enough.
        return sorter(items, delta0)
    return sort_and_verify(items, sorter, delta0, boundary(delta2), boundary(delta1 / (len(items) - 1)))


@lru_cache(maxsize=16)
def verification_level(delta: Fraction, delta0: Fraction, delta1: Fraction) -> Fraction:
    """The level at which each pair of neighbours is verified."""
    return Point(delta=delta, delta0=delta0, delta1=delta1).rational(VERIFICATION_LEVEL)


def sort_and_verify(
    items: Sequence[int], sorter: Sorter, delta0: Fraction, accept: Boundary, reject: Boundary
) -> Asking[Order]:
    """Sorts until a candidate order passes its verification, and returns that one."""
    counters: Counters = {}
    while True:
        candidate = yield from sorter(items, delta0)
        if (yield from _verify(candidate, counters, accept, reject)):
            return candidate


def _verify(candidate: Order, counters: Counters, accept: Boundary, reject: Boundary) -> Asking[bool]:
    pairs = list(pairwise(candidate))
    states = (counters.setdefault(pair, (0, 0)) for pair in pairs)
    weakest = sorted(
        (lead, place, played) for place, (played, lead) in enumerate(states) if lead < accept(played)
    )
    while weakest:
        lead, place, played = heapq.heappop(weakest)
        a, b = pairs[place]
        # The pair keeps its turn while its lead is the smallest; among equals the earlier place goes first.
        turn_ends = weakest[0][0] + (place < weakest[0][1]) if weakest else None
        while (block := min(accept(played) - lead, reject(played) + lead)) > 0 and lead != turn_ends:
            if turn_ends is not None:
                block = min(block, turn_ends - lead)
            wins = yield a, b, block
            played += block
            lead += 2 * wins - block
        if lead <= -reject(played):
            del counters[a, b]
            return False
        counters[a, b] = played, lead
        if lead < accept(played):
            heapq.heappush(weakest, (lead, place, played))
    return True
