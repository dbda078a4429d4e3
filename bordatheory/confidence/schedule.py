"""Who was shown with whom, worked out in blocks that keep the memory small."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from bordatheory.numerics.randomness import random_stream
from bordatheory.reading.rankings import Integers, Rankings, Reals

_BLOCK_ENTRIES = 1 << 15


def blocks(rankings: Rankings) -> Iterator[tuple[Integers, Integers]]:
    """Some rows of one length, and their entries by place and row."""
    starts = rankings.starts
    for length in np.flatnonzero(np.bincount(rankings.lengths)).tolist():
        rows = np.flatnonzero(rankings.lengths == length)
        for part in np.array_split(rows, -(-len(rows) * length // _BLOCK_ENTRIES)):
            yield part, starts[part] + np.arange(length)[:, None]


def by_row(rankings: Rankings, values: Reals) -> sparse.csr_array:
    """The value of each entry, by row and item."""
    parts = values, rankings.items.astype(np.int32), rankings.starts.astype(np.int32)
    return sparse.csr_array(parts, shape=(len(rankings.lengths), len(rankings.names)))


def row_weights(rankings: Rankings) -> Reals:
    """Each observation weighs 1."""
    if rankings.units is None:
        return rankings.counts.astype(float)
    units, sizes = rankings.units_and_sizes()
    return np.asarray(rankings.counts / sizes[units])


def meetings_of(rankings: Rankings, weights: Integers | Reals) -> Reals:
    """Entry (a, b) adds up the weights of the rows that show both, and is 0 for a = b."""
    n = len(rankings.names)
    table = np.zeros(n * n)
    for rows, entries in blocks(rankings):
        items, repeated = rankings.items[entries].astype(np.intp), np.tile(weights[rows] * 1.0, len(entries))
        for place in range(1, len(items)):
            np.add.at(table, (items[:place] * n + items[place]).ravel(), repeated[: place * len(rows)])
    return table.reshape(n, n) + table.reshape(n, n).T


def _subset_codes(rankings: Rankings) -> Integers:
    """A hash of each row's set of items."""
    codes = random_stream(0).integers(1 << 51, size=len(rankings.names))
    return np.add.reduceat(codes[rankings.items], rankings.starts[:-1])


def draws(rankings: Rankings) -> Integers:
    """How many draws of a subset each row stands for. A unit's further rankings of one subset are none."""
    if rankings.units is None:
        return rankings.counts
    units, sizes = rankings.units_and_sizes()
    keys = _subset_codes(rankings) + random_stream(1).integers(1 << 51, size=len(sizes))[units]
    order = np.argsort(keys)
    return np.bincount(order[np.diff(keys[order], prepend=-1) != 0], minlength=len(keys))


def subset_draws(rankings: Rankings, counts: Integers) -> Reals:
    """By row: how often its subset was drawn in all. `counts` are the rows' own draws."""
    codes, times = _subset_codes(rankings), np.empty(len(counts))
    order = np.argsort(codes)
    subsets = np.cumsum(np.diff(codes[order], prepend=-1) != 0)
    times[order] = np.bincount(subsets, counts[order])[subsets]
    return times


def usual_draws(rankings: Rankings, counts: Integers) -> Reals:
    """By length: how often an average subset of that size was drawn."""
    n, totals = len(rankings.names), np.bincount(rankings.lengths, counts)
    return np.array(
        [total and total / min(math.comb(n, length), 10**30) for length, total in enumerate(totals.tolist())]
    )


def turns_of(sides: Integers) -> Integers:
    """The sides of a block, numbered from 0 without gaps in each row."""
    if sides.max() < len(sides):
        return sides.astype(np.intp)
    return np.argsort(np.argsort(sides, axis=0, kind="stable"), axis=0)
