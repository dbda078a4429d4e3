"""Reconstructions of MallowsMPR and PLPAC-AMPR. FPRU is `sorters.backtracking`.

docs/proofs/second-paper.md says how close they come.
"""

from collections import deque
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from bordatheory.numerics.randomness import random_stream
from bordatheory.sequential.boundary import boundary
from bordatheory.sequential.formulas import UNION_THRESHOLD
from bordatheory.sequential.pairs import Asking, HeadToHead, Order, PairTest, decide_pair
from bordatheory.sequential.sorters import most_tests

# PLPAC-AMPR looks at its intervals whenever its rounds have grown by this fraction.
_LOOK_EVERY = 32
_MAX_BATCH = 1 << 18


def mallows_mpr(items: Sequence[int], delta: Fraction) -> Asking[Order]:
    """Merge sort, in which each pair is compared until its Hoeffding interval excludes 1/2."""
    lead_needed = boundary(delta / most_tests(len(items)), UNION_THRESHOLD)
    return _merge_sort(items, partial(decide_pair, lead_needed))


def _merge_sort(items: Sequence[int], beats: PairTest) -> Asking[Order]:
    if len(items) < 2:
        return list(items)
    left = deque((yield from _merge_sort(items[: len(items) // 2], beats)))
    right = deque((yield from _merge_sort(items[len(items) // 2 :], beats)))
    merged = []
    while left and right:
        merged.append((left if (yield from beats(left[0], right[0])) else right).popleft())
    return [*merged, *left, *right]


def plpac_ampr(items: Sequence[int], delta: Fraction) -> Asking[Order]:
    """Quicksorts, on single comparisons, of each group of items whose possible places overlap.

    Its guarantee needs a Bradley–Terry matrix. On others the quicksorts can favour the worse item of a pair.
    """
    evidence = HeadToHead(boundary(delta / len(items) ** 2, UNION_THRESHOLD))
    pivots = random_stream(*items)
    groups, rounds, known = [list(items)], 0, -1
    while True:
        if known < len(evidence.settled):
            groups, known = _overlapping(items, evidence), len(evidence.settled)
            unsorted = [
                g for g in groups if not all(evidence.is_settled(*pair) for pair in combinations(g, 2))
            ]
        if not unsorted:
            return [item for group in groups for item in group]
        runs = min(rounds // _LOOK_EVERY, _MAX_BATCH // len(items)) or 1
        for group in unsorted:
            yield from _count_rankings(group, runs, evidence, pivots)
        rounds += runs


def _overlapping(items: Sequence[int], evidence: HeadToHead) -> list[Order]:
    first, last = dict.fromkeys(items, 0), dict.fromkeys(items, len(items) - 1)
    for better, worse in evidence.settled:
        first[worse] += 1
        last[better] -= 1
    groups: list[Order] = []
    reach = -1
    for item in sorted(items, key=first.__getitem__):
        if first[item] > reach:
            groups.append([])
        groups[-1].append(item)
        reach = max(reach, last[item])
    return groups


def _count_rankings(
    members: Order, runs: int, evidence: HeadToHead, rng: np.random.Generator
) -> Asking[None]:
    """Each quicksort's output counts as a win for the earlier item of every pair, met or not."""
    if len(members) == 2:
        a, b = members
        evidence.add(a, b, runs, (yield a, b, runs))
        return
    places = np.argsort((yield from quicksorts(members, runs, rng)), axis=1).T.copy()
    for first, a in enumerate(members[:-1]):
        wins = (places[first] < places[first + 1 :]).sum(axis=1).tolist()
        for b, won in zip(members[first + 1 :], wins, strict=True):
            evidence.add(a, b, runs, won)


def quicksorts(members: Order, runs: int, rng: np.random.Generator) -> Asking[NDArray[np.int64]]:
    """A row of indices into `members` for each run. The runs go in step, and ask for a pair together."""
    size = len(members)
    entries = rng.permuted(np.tile(np.arange(size), (runs, 1)), axis=1).ravel()
    parts = np.repeat(np.arange(runs), size)
    while True:
        is_pivot = np.concatenate(([True], parts[1:] != parts[:-1]))
        if is_pivot.all():
            return entries.reshape(runs, size)
        parts = np.cumsum(is_pivot) - 1
        # Only a count of wins comes back, so the wins are dealt to the runs at random.
        slots = rng.permutation(np.flatnonzero(~is_pivot))
        codes = (entries * size + entries[is_pivot][parts])[slots].astype(np.min_scalar_type(size * size))
        slots, counts, start = slots[np.argsort(codes, kind="stable")], np.bincount(codes), 0
        parts = 3 * parts + 2 - is_pivot  # Within a part: 0 above the pivot, 1 the pivot, 2 below it.
        for code, count in zip(np.flatnonzero(counts).tolist(), counts[counts > 0].tolist(), strict=True):
            wins = yield members[code // size], members[code % size], count
            parts[slots[start : start + wins]] -= 2
            start += count
        by_part = np.argsort(parts, kind="stable")
        entries, parts = entries[by_part], parts[by_part]
