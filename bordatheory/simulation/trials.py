"""Draws studies with their true top k, runs several estimators on the same ones, and counts their errors."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import partial

import numpy as np

from bordatheory.limits import Limit
from bordatheory.model.design import Design
from bordatheory.model.estimator import Estimator
from bordatheory.model.ranking_models import PlackettLuce, RankingModel
from bordatheory.model.scoring import Beta
from bordatheory.numerics.intervals import binomial_interval, paired_interval
from bordatheory.numerics.randomness import Random, bulk_stream
from bordatheory.numerics.reading import Number, read_integer
from bordatheory.numerics.subsets import Array, all_places, occurrences, random_orders
from bordatheory.simulation import counting
from bordatheory.simulation.laws import law_of
from bordatheory.simulation.models import add_noise, plackett_luce_table, read_sigma
from bordatheory.simulation.samplers import batch_size, choose_sampler, draw_counts
from bordatheory.simulation.spectral import spectral_mle
from bordatheory.simulation.studies import OrderCounts, Studies
from bordatheory.simulation.truth import true_order
from bordatheory.work.parallel import parallel_map


class Source(ABC):
    """Draws studies together with their true top k, `batch` trials at a time."""

    k: int
    batch: int

    @abstractmethod
    def draw(self, trials: int, random: Random) -> tuple[Studies, Array]:
        """The studies, and by trial and item whether it is in the true top k."""


class OneModel(Source):
    """Every trial comes from the same model."""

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


COUNTING_METHODS = (Estimator.BORDA, Estimator.NORMALISED, Estimator.CENTRED)
FIGURE_METHODS = (*COUNTING_METHODS, Estimator.SPECTRAL_MLE)


class Stream(IntEnum):
    """Each use of chance has its own stream, so that asking for one estimator changes no other."""

    STUDIES = 0
    TIES = 1
    RINGS = 2
    SAVED_STUDY = 3
    VERDICTS = 4
    PILOT = 5
    TUNING = 6


def read_trials(trials: Number) -> int:
    """The number of trials. Raises InputError if it is none, or too large."""
    count = read_integer(trials, "trials", minimum=1)
    Limit.TRIALS.check(count)
    return count


@dataclass(frozen=True)
class Entrant:
    """An estimator with the scores that it uses."""

    estimator: Estimator
    beta: Beta
    centre: Fraction | None = None
    """What a count takes off each score, where that is not the estimator's own."""


@dataclass(frozen=True)
class ErrorCounts:
    """How the estimators fared on the same trials."""

    entrants: Sequence[Entrant]
    trials: int
    together: Array
    """For two estimators, the number of trials on which both erred."""

    def errors(self, entrant: Entrant) -> int:
        """On how many trials this estimator erred."""
        index = self.entrants.index(entrant)
        return int(self.together[index, index])

    def interval(self, entrant: Entrant, confidence: Number) -> tuple[float, float]:
        """An exact interval for its error probability."""
        return binomial_interval(self.errors(entrant), self.trials, confidence)

    def excess(self, first: Entrant, second: Entrant, confidence: Number) -> tuple[float, float]:
        """An interval for the first's error probability minus the second's."""
        both = int(self.together[self.entrants.index(first), self.entrants.index(second)])
        return paired_interval(self.errors(first) - both, self.errors(second) - both, self.trials, confidence)


def misses(scores: Array, is_top: Array, k: int, shuffle: Array) -> Array:
    """How many of each trial's k highest scores are not truly top. `shuffle` is the order that breaks ties."""
    best = np.take_along_axis(scores, shuffle, axis=1).argsort(axis=1, kind="stable")[:, -k:]
    found: Array = np.take_along_axis(is_top, np.take_along_axis(shuffle, best, axis=1), axis=1).sum(axis=1)
    return k - found


def _run_batch(
    source: Source,
    entrants: Sequence[Entrant],
    tolerance: int,
    trials: int,
    key: tuple[int, ...],
    batch: int,
) -> Array:
    stream = partial(bulk_stream, *key, batch)
    studies, is_top = source.draw(min(source.batch, trials - batch * source.batch), stream(Stream.STUDIES))
    shuffle = random_orders(studies.trials, studies.n, stream(Stream.TIES))
    erred = np.empty((len(entrants), studies.trials), np.int64)
    for row, entrant in zip(erred, entrants, strict=True):
        if entrant.estimator is Estimator.SPECTRAL_MLE:
            scores = spectral_mle(studies, source.k, stream(Stream.RINGS))
        elif entrant.estimator is Estimator.NORMALISED:
            scores = counting.normalised(studies, entrant.beta, source.k)
        elif entrant.estimator is Estimator.MEAN:
            scores = counting.means(studies, entrant.beta, source.k)
        else:
            centre = entrant.estimator.centre(entrant.beta) if entrant.centre is None else entrant.centre
            scores = counting.summed(studies, entrant.beta, centre)
        row[:] = misses(scores, is_top, source.k, shuffle) > tolerance
    together: Array = erred @ erred.T
    return together


def run_trials(
    source: Source,
    entrants: Sequence[Entrant],
    trials: int,
    seed: int,
    *,
    tolerance: int = 0,
    jobs: int = 1,
    series: int = 0,
) -> ErrorCounts:
    """Each batch has its own random streams, so `jobs` changes nothing. Each `series` is independent."""
    run_batch = partial(_run_batch, source, entrants, tolerance, trials, (seed, series))
    together = np.zeros((len(entrants),) * 2, np.int64)
    for counts in parallel_map(
        run_batch, range(-(-trials // source.batch)), jobs, "batches of trials", portable=True
    ):
        together += counts
    return ErrorCounts(entrants, trials, together)
