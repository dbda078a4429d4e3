"""Runs several estimators on the same simulated studies, and counts their errors."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

import numpy as np

from bordatheory.limits import Limit
from bordatheory.model.estimator import Estimator
from bordatheory.model.scoring import Beta
from bordatheory.numerics.intervals import binomial_interval, paired_interval
from bordatheory.numerics.randomness import bulk_stream
from bordatheory.numerics.reading import Number, read_integer
from bordatheory.simulation import counting
from bordatheory.simulation.sources import Source
from bordatheory.simulation.spectral import spectral_mle
from bordatheory.simulation.subsets import Array, random_orders
from bordatheory.work.parallel import parallel_map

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


def read_trials(trials: Number) -> int:
    count = read_integer(trials, "trials", minimum=1)
    Limit.TRIALS.check(count)
    return count


@dataclass(frozen=True)
class Entrant:
    """An estimator with the scores that it uses."""

    estimator: Estimator
    beta: Beta


@dataclass(frozen=True)
class ErrorCounts:
    """How the estimators fared on the same trials."""

    entrants: Sequence[Entrant]
    trials: int
    together: Array
    """For two estimators, the number of trials on which both erred."""

    def errors(self, entrant: Entrant) -> int:
        index = self.entrants.index(entrant)
        return int(self.together[index, index])

    def interval(self, entrant: Entrant, confidence: Number) -> tuple[float, float]:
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
            scores = counting.summed(studies, entrant.beta, entrant.estimator.centre(entrant.beta))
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
