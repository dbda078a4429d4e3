"""Where trials come from: studies, each with the top k that it should find."""

from abc import ABC, abstractmethod

import numpy as np

from bordatheory.model.design import Design
from bordatheory.model.ranking_models import PlackettLuce, RankingModel
from bordatheory.model.scoring import Beta
from bordatheory.numerics.randomness import Random
from bordatheory.numerics.reading import Number
from bordatheory.simulation.laws import law_of
from bordatheory.simulation.models import add_noise, plackett_luce_table, read_sigma
from bordatheory.simulation.samplers import batch_size, choose_sampler, draw_counts
from bordatheory.simulation.studies import OrderCounts, Studies
from bordatheory.simulation.subsets import Array, all_places, occurrences
from bordatheory.simulation.truth import true_order


class Source(ABC):
    k: int
    batch: int

    @abstractmethod
    def draw(self, trials: int, random: Random) -> tuple[Studies, Array]:
        """The studies, and by trial and item whether it is in the true top k."""


class OneModel(Source):
    def __init__(
        self, model: RankingModel, design: Design, k: int, beta: Beta, is_search: bool = False
    ) -> None:
        self._is_top = np.isin(np.arange(model.n), true_order(model, beta, k)[:k])
        self._sampler = choose_sampler(law_of(model), design, is_search)
        self.k, self.batch = k, self._sampler.batch

    def draw(self, trials: int, random: Random) -> tuple[Studies, Array]:
        return self._sampler.draw(trials, random), np.broadcast_to(self._is_top, (trials, len(self._is_top)))


class FreshNoise(Source):
    """Eq 44 with new noise, and so a new truth, in every trial. The rate then depends on no single draw."""

    def __init__(self, model: PlackettLuce, sigma: Number, design: Design, k: int, beta: Beta) -> None:
        self._n, self._m, self._design = model.n, model.m, design
        self._table, self._sigma = plackett_luce_table(model), float(read_sigma(sigma))
        self._points = np.array(beta, float)[all_places(model.m)]
        self.k, self.batch = k, batch_size(self._table.size)

    def draw(self, trials: int, random: Random) -> tuple[Studies, Array]:
        tables = add_noise(np.broadcast_to(self._table, (trials, *self._table.shape)), self._sigma, random)
        scores = (tables @ self._points).reshape(trials, -1)[:, occurrences(self._n, self._m, 1)].sum(axis=2)
        is_top = scores >= np.sort(scores, axis=1)[:, -self.k, None]
        return OrderCounts(self._n, self._m, draw_counts(self._design, tables, trials, random)), is_top
