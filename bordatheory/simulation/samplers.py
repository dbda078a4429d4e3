"""Four exact ways to draw a design's studies, and the choice of the cheapest."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from bordatheory.limits import Limit
from bordatheory.model.design import Design, Rounds
from bordatheory.numerics.randomness import Random, binomials, multinomials
from bordatheory.numerics.subsets import Array, all_subsets, random_subsets, row_keys, rows_of
from bordatheory.simulation.alias import AliasTable
from bordatheory.simulation.laws import Law
from bordatheory.simulation.studies import Blocks, DrawnOrders, OrderCounts, RankingList, RoundBlocks, Studies

_MAX_TABULATED_ORDERS = 1 << 20
_MAX_BLOCK_ROUNDS = 16
_MAX_BLOCK_OUTCOMES = 1 << 12
_MAX_BATCH = 1000
# Rough costs in nanoseconds. They choose the sampler, so changing one changes what a seed gives.
_PER_LISTED_ENTRY = 40
_PER_COUNTED_ORDER = 25
_PER_BLOCK = 5
_PER_TABULATED_RANKING = 8
_PER_TRIAL_FROM_A_TABLE = 20_000
_PER_SUBSET_MEMBER = 5


def draw_subsets(design: Design, trials: int, random: Random) -> tuple[Array, Array]:
    """The trial and the subset of each observed ranking."""
    if not isinstance(design, Rounds):
        trial = np.repeat(np.arange(trials), design.size)
        return trial, random_subsets(len(trial), design.n, design.m, random)
    if 2 * design.p * design.size < 1:
        return _draw_rare_subsets(design, trials, random)
    # Listing the subsets costs at most twice as much as the rankings themselves.
    subsets = all_subsets(design.n, design.m)
    observed = binomials(random)(design.size, float(design.p), trials * len(subsets))
    trial, index = np.divmod(np.repeat(np.arange(len(observed)), observed), len(subsets))
    return trial, subsets[index]


def _draw_rare_subsets(design: Rounds, trials: int, random: Random) -> tuple[Array, Array]:
    """Poisson darts at rate −log(1 − p) hit each round of each subset with probability exactly p."""
    p = float(design.p)
    darts = float(design.expected_rankings) * (-math.log1p(-p) / p if p else 1)
    trial = np.repeat(np.arange(trials), random.poisson(darts, trials))
    subsets = random_subsets(len(trial), design.n, design.m, random)
    keys = row_keys([trial, *subsets.T, random.integers(design.size, size=len(trial))])
    distinct = np.unique(keys, return_index=True)[1]
    return trial[distinct], subsets[distinct]


def draw_counts(design: Design, tables: Array, trials: int, random: Random) -> Array:
    """How often each order of each subset is observed, in each trial."""
    subsets = tables.shape[-2]
    if isinstance(design, Rounds):
        observed = binomials(random)(design.size, float(design.p), (trials, subsets))
    else:
        observed = multinomials(np.full(trials, design.size), np.ones(subsets), random)
    return multinomials(observed, tables, random)


def batch_size(values_per_trial: float, values_per_batch: int = 1 << 20) -> int:
    """How many trials to draw at a time."""
    return max(1, min(_MAX_BATCH, int(values_per_batch / values_per_trial)))


class Sampler(ABC):
    """Draws studies of one design from one law, `batch` trials at a time."""

    batch: int

    def __init__(self, law: Law, design: Design) -> None:
        self.n, self.m, self.design = law.n, law.m, design

    @abstractmethod
    def draw(self, trials: int, random: Random) -> Studies:
        """So many independent studies."""


class OneByOne(Sampler):
    """Draws every observed ranking, and so does not depend on the number of subsets."""

    def __init__(self, law: Law, design: Design) -> None:
        super().__init__(law, design)
        _check_listable(design)
        self._law = law
        self.batch = batch_size(float(design.expected_rankings) * law.m + law.n, 1 << 18)

    def draw(self, trials: int, random: Random) -> RankingList:
        trial, subsets = draw_subsets(self.design, trials, random)
        return RankingList(self.n, trials, trial, subsets, self._law.draw_places(subsets, random))


class ByCounts(Sampler):
    """Draws multinomial counts of each subset's orders, and so does not depend on the number of rankings."""

    def __init__(self, law: Law, design: Design) -> None:
        super().__init__(law, design)
        self._table = law.table()
        self.batch = batch_size(self._table.size)

    def draw(self, trials: int, random: Random) -> OrderCounts:
        return OrderCounts(self.n, self.m, draw_counts(self.design, self._table, trials, random))


class FromTable(Sampler):
    """Tabulates the orders of all subsets, so that one draw settles both a random subset and its order."""

    def __init__(self, law: Law, design: Design) -> None:
        super().__init__(law, design)
        self._table = AliasTable(law.table().reshape(1, -1))
        self.batch = batch_size(design.size + math.comb(law.n, law.m) * law.m)

    def draw(self, trials: int, random: Random) -> DrawnOrders:
        drawn = [self._table.draw(self.design.size, random)[0] for _ in range(trials)]
        return DrawnOrders(self.n, self.m, np.array(drawn, np.int32))


class ByBlocks(Sampler):
    """Tabulates each subset's law over a block of rounds, so that one draw settles several rounds."""

    def __init__(self, law: Law, design: Rounds) -> None:
        super().__init__(law, design)
        table, p = law.table(), float(design.p)
        chances = np.pad(table * p, ((0, 0), (0, 1)), constant_values=1 - p)
        length = _block_length(law.n, law.m, design.size)
        whole, rest = divmod(design.size, length)
        self._rounds = design.size
        self._parts = [
            (*_block_law(chances, size), count) for size, count in ((length, whole), (rest, 1)) if size
        ]
        self.batch = batch_size(len(table) * (whole + law.m**2), 1 << 22)

    def draw(self, trials: int, random: Random) -> RoundBlocks:
        blocks = [
            Blocks(contents, table.draw(count * trials, random).reshape(-1, count, trials))
            for contents, table, count in self._parts
        ]
        return RoundBlocks(self.n, self.m, self._rounds, blocks)


def _block_law(chances: Array, length: int) -> tuple[Array, AliasTable]:
    """The multisets of `length` outcomes, and their multinomial law in each subset."""
    multisets = list(combinations_with_replacement(range(chances.shape[1]), length))
    repeats = [math.prod(map(math.factorial, Counter(multiset).values())) for multiset in multisets]
    contents, law = rows_of(multisets, length), math.factorial(length) / np.array(repeats, float)
    for outcomes in contents.T:
        law = law * chances[:, outcomes]
    return contents, AliasTable(law)


def _block_length(n: int, m: int, rounds: int) -> int:
    """The most rounds whose joint law fits the tables, or 0."""
    room = min(_MAX_BLOCK_OUTCOMES, _MAX_TABULATED_ORDERS // math.comb(n, m))
    lengths = range(1, min(rounds, _MAX_BLOCK_ROUNDS) + 1)
    return sum(math.comb(math.factorial(m) + length, length) <= room for length in lengths)


def is_tabulable(n: int, m: int) -> bool:
    """Whether the orders of all subsets fit in one table."""
    return m < 9 and math.perm(n, m) <= _MAX_TABULATED_ORDERS


def _check_listable(design: Design) -> None:
    Limit.LISTED_ENTRIES.check(design.expected_rankings * design.m, f"use fewer {design.unit}")


def check_size(design: Design) -> None:
    """Raises LimitError for a study that is too large to simulate."""
    Limit.SIMULATED_ITEMS.check(design.n)
    if not is_tabulable(design.n, design.m):
        _check_listable(design)
    Limit.STUDY_SIZE.check(max(design.expected_rankings, Fraction(design.size)))


def choose_sampler(law: Law, design: Design, is_search: bool = False) -> Sampler:
    """The cheapest sampler. It depends on the sizes alone, so a seed gives the same studies to every estimator.

    Only a search may draw from a table, since that would change what a seed has always given in `simulate`.
    """
    n, m = law.n, law.m
    check_size(design)
    if not is_tabulable(n, m):
        return OneByOne(law, design)
    entries = float(design.expected_rankings) * m / math.comb(n, m)
    listing = entries * _PER_LISTED_ENTRY - m * _PER_SUBSET_MEMBER
    counting = math.factorial(m) * _PER_COUNTED_ORDER
    if isinstance(design, Rounds) and (length := _block_length(n, m, design.size)):
        blocks = math.ceil(design.size / length)
        if blocks * _PER_BLOCK < min(listing, counting):
            return ByBlocks(law, design)
    tabulating = entries / m * _PER_TABULATED_RANKING + _PER_TRIAL_FROM_A_TABLE / math.comb(n, m)
    if is_search and not isinstance(design, Rounds) and tabulating < min(listing, counting):
        return FromTable(law, design)
    return OneByOne(law, design) if listing < counting else ByCounts(law, design)
