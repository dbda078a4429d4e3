"""Subsets and their orders as arrays. Here items and places count from 0, and a subset is a sorted row."""

import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, combinations, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bordatheory.numerics.randomness import Random

Array = NDArray[Any]


def rows_of(tuples: Iterable[Iterable[int]], width: int) -> Array:
    """An array with a row for each tuple."""
    return np.fromiter(chain.from_iterable(tuples), np.intp).reshape(-1, width)


@lru_cache(maxsize=4)
def all_subsets(n: int, m: int) -> Array:
    """Every m-subset of n items, in lexicographic order."""
    return rows_of(combinations(range(n), m), m)


@lru_cache(maxsize=4)
def all_orders(m: int) -> Array:
    """For each order of a subset, the member in each place."""
    return rows_of(permutations(range(m)), m)


@lru_cache(maxsize=4)
def all_places(m: int) -> Array:
    """For each order of a subset, the place of each member."""
    return all_orders(m).argsort(axis=1)


def inverse(orders: Array) -> Array:
    """The inverse of the permutation in each row."""
    result = np.empty_like(orders)
    np.put_along_axis(result, orders, np.arange(orders.shape[-1]), axis=-1)
    return result


def random_orders(count: int, size: int, random: Random) -> Array:
    """So many independent uniform permutations, one in each row."""
    return random.permuted(np.broadcast_to(np.arange(size), (count, size)), axis=1)


def random_subsets(count: int, n: int, m: int, random: Random) -> Array:
    """Independent uniform subsets, by Floyd's algorithm, whose cost does not grow with n."""
    if m > 100 and n < 10 * m:
        return np.sort(random_orders(count, n, random)[:, :m], axis=1)
    members = np.empty((m, count), np.int32)
    for index, last in enumerate(range(n - m, n)):
        drawn = random.integers(last + 1, size=count, dtype=np.int32)
        members[index] = np.where((members[:index] == drawn).any(axis=0), last, drawn)
    return np.sort(np.ascontiguousarray(members.T), axis=1)


def row_keys(columns: Iterable[Array]) -> Array:
    """One integer for each row of non-negative columns. Keys compare as the rows do."""
    first, *others = columns
    keys = first.astype(np.int64)
    for column in others:
        radix = int(column.max(initial=0)) + 1
        if (int(keys.max(initial=0)) + 1) * radix >= 2**63:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * radix + column
    return keys


@lru_cache(maxsize=4)
def occurrences(n: int, m: int, size: int) -> Array:
    """For each set of `size` items, where it stands among the like parts of all subsets, laid end to end."""
    parts = all_subsets(n, m)[:, all_subsets(m, size)].reshape(-1, size)
    return row_keys(parts.T).argsort(kind="stable").reshape(math.comb(n, size), -1)


def subset_numbers(subsets: Array, n: int) -> Array:
    """Where each subset stands in `all_subsets`, from the count of those that come after it."""
    m = subsets.shape[1]
    later: Array = _binomials(n, m)[n - 1 - subsets, m - np.arange(m)].sum(axis=1)
    return math.comb(n, m) - 1 - later


@lru_cache(maxsize=4)
def _binomials(n: int, m: int) -> Array:
    return np.array([[math.comb(size, count) for count in range(m + 1)] for size in range(n)])


def order_numbers(orders: Array) -> Array:
    """Where each order, along the last axis, stands in `all_orders`. Only the entries' order matters."""
    m, numbers = orders.shape[-1], np.zeros(orders.shape[:-1], np.intp)
    for place in range(m - 1):
        numbers = numbers * (m - place) + (orders[..., place + 1 :] < orders[..., place, None]).sum(axis=-1)
    return numbers
