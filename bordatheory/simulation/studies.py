"""The data of a batch of simulated studies, held ranking by ranking or subset by subset."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bordatheory.numerics.randomness import Random
from bordatheory.numerics.subsets import (
    Array,
    all_places,
    all_subsets,
    inverse,
    occurrences,
    random_orders,
    row_keys,
)

# Gets the number of observed rankings of each subset, and gives the weight of each of those rankings.
Weigh = Callable[[Array], Array]

_WORD_BITS = 63
_VALUES_IN_CACHE = 1 << 15


class Studies(ABC):
    """What the estimators need to know of each trial's rankings."""

    n: int
    m: int
    trials: int

    @abstractmethod
    def totals(self, points: tuple[int, ...], weigh: Weigh | None = None) -> Array:
        """By trial and item: the weighted sum of the points for its places."""

    @abstractmethod
    def shown(self) -> Array:
        """By trial and item: how many rankings hold it."""

    @abstractmethod
    def pair_wins(self, random: Random) -> Array:
        """By trial, winner and loser. Each observed subset is laid on a random ring, and two neighbours
        split one win in proportion to its rankings."""

    @abstractmethod
    def select(self, trials: Array) -> "Studies":
        """Only these trials, which must be in ascending order."""


@dataclass
class RankingList(Studies):
    """A row for each ranking: its trial, its subset, and the place of each member."""

    n: int
    trials: int
    trial: Array
    subsets: Array
    places: Array

    def __post_init__(self) -> None:
        self.m = self.subsets.shape[1]

    @cached_property
    def _cells(self) -> Array:
        cells: Array = self.trial[:, None] * self.n + self.subsets
        return cells.ravel()

    @cached_property
    def _groups(self) -> tuple[Array, Array]:
        """For each ranking: a number for its trial and subset, and how many rankings share it."""
        keys = row_keys([self.trial, *self.subsets.T])
        _, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        return group, sizes[group]

    def totals(self, points: tuple[int, ...], weigh: Weigh | None = None) -> Array:
        values = np.take(points, self.places)
        if weigh:
            values = values * weigh(self._groups[1])[:, None]
        totals = np.zeros(self.trials * self.n, values.dtype)
        np.add.at(totals, self._cells, values.ravel())
        return totals.reshape(self.trials, self.n)

    def shown(self) -> Array:
        return np.bincount(self._cells, minlength=self.trials * self.n).reshape(self.trials, self.n)

    def pair_wins(self, random: Random) -> Array:
        group, observed = self._groups
        rings = random_orders(group.max(initial=0) + 1, self.m, random)[group]
        seats = rings + self.m * np.arange(len(rings))[:, None]
        items, places = self.subsets.take(seats), self.places.take(seats)
        neighbours, ahead = np.roll(items, 1, axis=1), places < np.roll(places, 1, axis=1)
        pairs = np.where(ahead, items * self.n + neighbours, neighbours * self.n + items)
        cells = self.trial[:, None] * self.n**2 + pairs
        wins = np.bincount(cells.ravel(), np.repeat(1 / observed, self.m), self.trials * self.n**2)
        return wins.astype(float).reshape(self.trials, self.n, self.n)

    def orders(self) -> Array:
        """A row for each ranking, best first."""
        return np.take_along_axis(self.subsets, inverse(self.places), axis=1)

    def select(self, trials: Array) -> "RankingList":
        rows = np.flatnonzero(np.isin(self.trial, trials))
        renumbered = np.searchsorted(trials, self.trial[rows])
        return RankingList(self.n, len(trials), renumbered, self.subsets[rows], self.places[rows])


class SubsetSums(Studies):
    """Studies known through sums over each subset's rankings."""

    def __init__(self, n: int, m: int, trials: int, most_observed: int) -> None:
        self.n, self.m, self.trials, self._most_observed = n, m, trials, most_observed
        self._scores: dict[tuple[int, ...], Array] = {}
        self._observed: Array | None = None

    @abstractmethod
    def _sum(self, values: Array) -> Array:
        """By subset and trial: the sum over its rankings of an integer given for each order."""

    def _sums(self, columns: Array) -> Array:
        """`_sum` of each column, by subset, column and trial. Several columns share one machine word."""
        width = max(1, int(columns.max()) * self._most_observed).bit_length()
        shifts = width * np.arange(_WORD_BITS // width)
        sums = np.empty(
            (len(all_subsets(self.n, self.m)), columns.shape[1], self.trials),
            np.int32 if width < 32 else np.int64,
        )
        for first in range(0, columns.shape[1], len(shifts)):
            packed = columns[:, first : first + len(shifts)]
            word = self._sum((packed << shifts[: packed.shape[1]]).sum(axis=1))
            for column in range(first, first + packed.shape[1]):
                np.bitwise_and(word, (1 << width) - 1, out=sums[:, column], casting="unsafe")
                word >>= width
        return sums

    def _scores_of(self, points: tuple[int, ...]) -> Array:
        if points not in self._scores:
            self._scores = {points: self._sums(np.take(points, all_places(self.m)))}
            if self._observed is None and any(points):
                self._observed = self._scores[points].sum(axis=1, keepdims=True) // sum(points)
        return self._scores[points]

    @property
    def observed(self) -> Array:
        """The number of rankings, by subset and trial. Every ranking hands out the same total of points."""
        if self._observed is None:
            self._observed = self._sums(np.ones((len(all_places(self.m)), 1), np.int64))
        return self._observed

    def _gather(self, values: Array, size: int) -> Array:
        """Adds up, over the subsets, values given for each of their parts of `size` items."""
        rows = occurrences(self.n, self.m, size)
        flat = values.reshape(-1, self.trials)
        return np.concatenate([flat[part].sum(axis=1) for part in _slabs(rows, self.trials)]).T

    def totals(self, points: tuple[int, ...], weigh: Weigh | None = None) -> Array:
        scores = self._scores_of(points)
        return self._gather(scores * weigh(self.observed) if weigh else scores, 1)

    def shown(self) -> Array:
        holders = occurrences(self.n, self.m, 1) // self.m
        return np.concatenate([self.observed[part, 0].sum(axis=1) for part in _slabs(holders, self.trials)]).T

    def pair_wins(self, random: Random) -> Array:
        places, (first, second) = all_places(self.m), all_subsets(self.m, 2).T
        ahead = self._sums((places[:, first] < places[:, second]).astype(np.int64))
        neighbours = np.isin(abs(places[:, first] - places[:, second]), (1, self.m - 1))
        rings = random.integers(len(places), size=(len(ahead), self.trials))
        share = neighbours[rings].transpose(0, 2, 1) / np.maximum(self.observed, 1)
        lower, higher = all_subsets(self.n, 2).T
        wins = np.zeros((self.trials, self.n, self.n))
        wins[:, lower, higher] = self._gather(share * ahead, 2)
        wins[:, higher, lower] = self._gather(share * (self.observed - ahead), 2)
        return wins


def _slabs(rows: Array, values_per_entry: int = 1) -> Iterator[Array]:
    """A few rows at a time, so that what is computed from them stays in the processor's cache."""
    step = max(1, _VALUES_IN_CACHE // (rows[0].size * values_per_entry))
    return (rows[first : first + step] for first in range(0, len(rows), step))


class OrderCounts(SubsetSums):
    """`counts` says, by trial and subset, how often each order was observed."""

    def __init__(self, n: int, m: int, counts: Array) -> None:
        super().__init__(n, m, len(counts), int(counts.sum(axis=2).max()))
        self._counts = counts

    def _sum(self, values: Array) -> Array:
        sums: Array = self._counts @ values
        return sums.T

    def select(self, trials: Array) -> "OrderCounts":
        return OrderCounts(self.n, self.m, self._counts[trials])


class DrawnOrders(SubsetSums):
    """`drawn` holds, by trial and ranking, the index of an order among those of all subsets, laid end to end."""

    def __init__(self, n: int, m: int, drawn: Array) -> None:
        super().__init__(n, m, len(drawn), drawn.shape[1])
        self._drawn = drawn

    def _sum(self, values: Array) -> Array:
        sums = np.zeros((self.trials, len(all_subsets(self.n, self.m))), np.int64)
        for own, drawn in zip(sums, self._drawn, strict=True):
            subsets = drawn // len(values)
            np.add.at(own, subsets, values.take(drawn - subsets * len(values), mode="clip"))
        return sums.T

    def select(self, trials: Array) -> "DrawnOrders":
        return DrawnOrders(self.n, self.m, self._drawn[trials])


@dataclass(frozen=True)
class Blocks:
    """Blocks of rounds. `drawn`, by subset, block and trial, holds row numbers of `contents`."""

    contents: Array
    """A row lists the order seen in each round of a block; m! stands for an unobserved round."""
    drawn: Array


class RoundBlocks(SubsetSums):
    """Studies in rounds, held as the outcome of each block of rounds in each subset."""

    def __init__(self, n: int, m: int, rounds: int, blocks: Sequence[Blocks]) -> None:
        super().__init__(n, m, blocks[0].drawn.shape[2], rounds)
        self._blocks = blocks

    def _sum(self, values: Array) -> Array:
        sums = np.zeros((len(self._blocks[0].drawn), self.trials), np.int64)
        for blocks in self._blocks:
            of_block = np.append(values, 0)[blocks.contents].sum(axis=1)
            sums += np.concatenate(
                [of_block.take(part, mode="clip").sum(axis=1) for part in _slabs(blocks.drawn)]
            )
        return sums

    def select(self, trials: Array) -> "RoundBlocks":
        blocks = [Blocks(each.contents, each.drawn.take(trials, axis=2)) for each in self._blocks]
        return RoundBlocks(self.n, self.m, self._most_observed, blocks)
