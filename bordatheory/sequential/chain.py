"""Our default method. It keeps one tally for each pair, and settles only neighbours in its current guess.

It stops at an order in which every item is settled above the next. That rule alone gives the guarantee;
the choice of what to compare affects only the cost.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import pairwise

from bordatheory.model.point import Point
from bordatheory.sequential.boundary import Boundary, boundary
from bordatheory.sequential.formulas import CHAIN_LEVEL
from bordatheory.sequential.pairs import Asking, HeadToHead, Order, PairTest
from bordatheory.sequential.sorters import insertion_sort, place_in

_FIRST_LEAD = 3
LOCAL_SWAPS = 2
# A long tally grows by at least this fraction between looks: larger batches, for about 1% more comparisons.
_LOOK_EVERY = 512


@lru_cache(maxsize=16)
def chain_boundary(size: int, delta: Fraction) -> Boundary:
    """The lead that settles a pair, among so many items and at this overall error."""
    return boundary(Point(K=size, delta=delta).rational(CHAIN_LEVEL))


def leads() -> Iterator[int]:
    """How far ahead an item must be in each pass."""
    lead = _FIRST_LEAD
    while True:
        yield lead
        lead += (lead + 1) // 2


def chain(items: Sequence[int], delta: Fraction) -> Asking[Order]:
    """Returns the right order with probability at least 1 − delta."""
    evidence = HeadToHead(chain_boundary(len(items), delta))
    tests = (partial(seems_better, evidence, lead) for lead in leads())
    order = yield from insertion_sort(items, next(tests))
    while not evidence.settled.issuperset(pairwise(order)):
        order = yield from _repair(order, next(tests))
    return order


def seems_better(evidence: HeadToHead, enough: int, a: int, b: int) -> Asking[bool]:
    """Adds to the pair's tally until it is settled, or one item leads by `enough`."""
    # A tie takes about enough² comparisons to get there, and would starve the other pairs of the budget.
    patience = enough * (4 + enough // 16)
    low, high = (a, b) if a < b else (b, a)
    played, lead = earlier_played, earlier_lead = evidence.tallies.get((low, high), (0, 0))
    # This loop is most of a simulation's time, and a call of `min` or `max` would double it.
    while -enough < lead < enough and played < patience:
        needed = evidence.lead_needed(played)
        block = (needed if needed < enough else enough) - (lead if lead > 0 else -lead)
        if block <= 0:
            break
        if played + block > patience:
            block = patience - played
        if played >= _LOOK_EVERY:
            block = max(block, played // _LOOK_EVERY)
        wins = yield low, high, block
        played += block
        lead += 2 * wins - block
    if count := played - earlier_played:
        evidence.add(low, high, count, (count + lead - earlier_lead) // 2)
    return (lead >= 0) == (a == low)


def _repair(order: Order, beats: PairTest) -> Asking[Order]:
    """Swaps neighbours that are the wrong way round. An item that keeps moving is placed by bisection."""
    kept: Order = []
    waiting, strays, swaps = order[::-1], list[int](), Counter[int]()
    while waiting:
        item = waiting.pop()
        if kept and (yield from beats(item, kept[-1])):
            for moved in (kept.pop(), item):
                swaps[moved] += 1
                (waiting if swaps[moved] <= LOCAL_SWAPS else strays).append(moved)
        else:
            kept.append(item)
    for item in strays:
        kept.insert((yield from place_in(kept, item, beats)), item)
    return kept
