"""Tests of pairs that are not neighbours in an order. One that goes against it shows a cycle."""

import math
from itertools import combinations, pairwise
from typing import Any

from bordatheory.numerics.randomness import random_stream
from bordatheory.sequential.pairs import Asking, HeadToHead, Order
from bordatheory.sequential.waves import InWaves, alone, together

_FEW_ITEMS = 12
_LEAST_DISTANT_PAIRS = 45
# A pair that may be tied is given up after this many times the longest tally so far, and no sooner than the least.
_PATIENCE = 4
_LEAST_PATIENCE = 2000


def distant_pairs(size: int) -> int:
    """How many pairs of an order are not neighbours."""
    return math.comb(size - 1, 2)


def default_tests(size: int) -> int:
    """How many pairs are tested for a cycle: all of them among few items, and otherwise a sample."""
    return distant_pairs(size) if size <= _FEW_ITEMS else size - 2 + max(_LEAST_DISTANT_PAIRS, size // 4)


def places_to_test(size: int, count: int, seed: int) -> list[tuple[int, int]]:
    """The ends, then the places two apart, where near ties make most cycles, and then others at random."""
    if count >= distant_pairs(size):
        return [(a, b) for a, b in combinations(range(size), 2) if b > a + 1]
    random = random_stream(seed, size)
    chosen = dict.fromkeys([(0, size - 1), *((a, a + 2) for a in random.permutation(size - 2).tolist())])
    while len(chosen) < count:
        drawn = random.integers(size, size=(size, 2)).tolist()
        chosen.update(dict.fromkeys((a, b) for a, b in drawn if b > a + 1))
    return list(chosen)[:count]


def _test(evidence: HeadToHead, patience: int, better: int, worse: int) -> Asking[None]:
    """Goes on past its patience while the worse item leads by more than chance would usually give it."""
    while not evidence.is_settled(better, worse):
        played, lead = evidence.tally(better, worse)
        if played >= patience and lead >= -math.isqrt(played):
            return
        yield better, worse, max(evidence.lead_needed(played) - abs(lead), played // 8)


def _test_all(evidence: HeadToHead, patience: int, pairs: list[tuple[int, int]]) -> InWaves[None]:
    """Ends early once a pair is settled against the order."""
    tests = together(alone(_test(evidence, patience, *pair)) for pair in pairs)
    wins: Any = None
    known = {pair for pair in pairs if pair[::-1] in evidence.settled}
    while all(pair in known or pair[::-1] not in evidence.settled for pair in pairs):
        try:
            wins = yield tests.send(wins)
        except StopIteration:
            return


def look_for_cycles(order: Order, pairs: list[tuple[int, int]], evidence: HeadToHead) -> InWaves[None]:
    """`evidence` must take in each result before it is sent."""
    longest = max((played for played, _ in evidence.tallies.values()), default=0)
    patience = max(_PATIENCE * longest, _LEAST_PATIENCE)
    if pairs and evidence.agrees_with(order):
        yield from _test_all(evidence, patience, pairs)
    if pairs and not evidence.agrees_with(order):
        # The chain method has settled these already. Another may just have erred, so that there is no cycle.
        yield from _test_all(evidence, patience, list(pairwise(order)))
