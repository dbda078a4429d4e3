"""Each ranking model in floating point, in the forms that the samplers draw from."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np

from bordatheory.exact.literal import check_enumerable
from bordatheory.model.ranking_models import HardInstance, PlackettLuce, RankingModel, TiltedInstance
from bordatheory.numerics.randomness import Random
from bordatheory.numerics.subsets import (
    Array,
    all_orders,
    all_places,
    all_subsets,
    inverse,
    order_numbers,
    random_orders,
    subset_numbers,
)
from bordatheory.simulation.models import (
    CompleteRankings,
    NoisyPlackettLuce,
    log_weights,
    plackett_luce_table,
)
from bordatheory.work.progress import track

# Up to this length, comparing all pairs of columns is quicker than sorting each row.
_LONGEST_ROW_TO_COMPARE = 12


class Law(ABC):
    """A ranking model in floating point."""

    def __init__(self, model: RankingModel) -> None:
        self.n, self.m = model.n, model.m

    @abstractmethod
    def draw_places(self, subsets: Array, random: Random) -> Array:
        """The place of each member, in one ranking of each subset."""

    @abstractmethod
    def table(self) -> Array:
        """The chance of each of `all_orders`, for each of `all_subsets`."""


def _ranks(keys: Array) -> Array:
    """The place of each key in its row, from 0 for the least."""
    length = keys.shape[1]
    if length > _LONGEST_ROW_TO_COMPARE:
        return inverse(keys.argsort(axis=1))
    columns, places = np.ascontiguousarray(keys.T), np.zeros(keys.T.shape, np.int8)
    for first, second in combinations(range(length), 2):
        is_swapped = columns[second] < columns[first]
        places[first] += is_swapped
        places[second] += ~is_swapped
    return places.T.astype(np.intp, order="C")


class _Race(Law):
    """Plackett-Luce: items arrive at exponential times, at the rates of their weights."""

    def __init__(self, model: PlackettLuce) -> None:
        super().__init__(model)
        self._model, self._logs = model, log_weights(model)

    def draw_places(self, subsets: Array, random: Random) -> Array:
        return _ranks(np.log(random.standard_exponential(subsets.shape)) - self._logs[subsets])

    def table(self) -> Array:
        return plackett_luce_table(self._model)


class _Perturbation(Law):
    """A law that depends only on which places hold top items, and is highest when those lead."""

    def __init__(self, model: HardInstance | TiltedInstance) -> None:
        super().__init__(model)
        self._is_top = np.isin(np.arange(1, self.n + 1), list(model.top))

    @abstractmethod
    def _density(self, top_in_place: Array) -> Array:
        """m!·M_v."""

    def draw_places(self, subsets: Array, random: Random) -> Array:
        is_top = self._is_top[subsets]
        highest = self._density(np.arange(self.m) < is_top.sum(axis=1, keepdims=True))
        orders, waiting = np.empty(subsets.shape, np.intp), np.arange(len(subsets))
        while len(waiting):
            orders[waiting] = proposed = random_orders(len(waiting), self.m, random)
            density = self._density(is_top[waiting[:, None], proposed])
            waiting = waiting[random.random(len(waiting)) * highest[waiting] >= density]
        return inverse(orders)

    def table(self) -> Array:
        patterns = self._is_top[all_subsets(self.n, self.m)][:, all_orders(self.m)]
        return self._density(patterns) / math.factorial(self.m)


class _Hard(_Perturbation):
    def __init__(self, model: HardInstance) -> None:
        super().__init__(model)
        self._leading, self._delta = np.arange(self.m) < model.q, float(model.delta)

    def _density(self, top_in_place: Array) -> Array:
        leads, trails = ((top_in_place == ends).all(axis=-1) for ends in (self._leading, self._leading[::-1]))
        density: Array = 1 + self._delta * leads - self._delta * trails
        return density


class _Tilted(_Perturbation):
    def __init__(self, model: TiltedInstance) -> None:
        super().__init__(model)
        self._tilts = np.array(model.tilts, float)

    def _density(self, top_in_place: Array) -> Array:
        density: Array = np.maximum(1 + np.einsum("...t,t", top_in_place, self._tilts), 0)
        return density


class _Voters(Law):
    def __init__(self, model: CompleteRankings) -> None:
        super().__init__(model)
        self._positions, self._counts = model.positions, model.counts
        self._running = np.cumsum(model.counts)

    def draw_places(self, subsets: Array, random: Random) -> Array:
        tickets = random.integers(self._running[-1], size=(len(subsets), 1))
        return _ranks(self._positions[np.searchsorted(self._running, tickets, side="right"), subsets])

    def table(self) -> Array:
        orders = (self._positions[:, subset].argsort(axis=1) for subset in all_subsets(self.n, self.m))
        counts = [
            np.bincount(order_numbers(each), self._counts, math.factorial(self.m))
            for each in track(orders, "subsets", math.comb(self.n, self.m))
        ]
        table: Array = np.array(counts) / self._running[-1]
        return table


class _Tabulated(Law):
    def __init__(self, model: RankingModel, table: Array) -> None:
        super().__init__(model)
        self._table = table
        running = table.cumsum(axis=1)
        self._running = (running / running[:, -1:] + np.arange(len(table))[:, None]).ravel()

    def draw_places(self, subsets: Array, random: Random) -> Array:
        rows = subset_numbers(subsets, self.n)
        points = np.minimum(rows + random.random(len(rows)), np.nextafter(rows + 1, 0))
        orders = np.searchsorted(self._running, points, side="right") % self._table.shape[1]
        places: Array = all_places(self.m)[orders]
        return places

    def table(self) -> Array:
        return self._table


def _from_probabilities(model: RankingModel) -> Law:
    check_enumerable([(model.n, model.m)])
    subsets = track(model.subsets(), "subsets", math.comb(model.n, model.m))
    table = np.array([np.array(list(model.distribution(subset).values()), float) for subset in subsets])
    return _Tabulated(model, table / table.sum(axis=1, keepdims=True))


# By exact class, since a user's subclass may have changed the probabilities.
_LAWS: dict[type[RankingModel], Callable[[Any], Law]] = {
    PlackettLuce: _Race,
    HardInstance: _Hard,
    TiltedInstance: _Tilted,
    CompleteRankings: _Voters,
    NoisyPlackettLuce: lambda model: _Tabulated(model, model.shares / model.shares[0].sum()),
}


def law_of(model: RankingModel) -> Law:
    """The quickest law that draws from this model."""
    return _LAWS.get(type(model), _from_probabilities)(model)
