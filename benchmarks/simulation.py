"""A simulated trial on the paper's setting, against drawing each ranking and against choix."""

import tracemalloc
from functools import partial

import choix
import numpy as np

from benchmarks.harness import Measurement, cpu_seconds, faster, within
from bordatheory.model.estimator import Estimator
from bordatheory.numerics.randomness import Random
from bordatheory.numerics.subsets import Array, all_subsets
from bordatheory.simulation.experiments import SYNTHETIC, WEIGHTS, synthetic
from bordatheory.simulation.trials import COUNTING_METHODS, Entrant, run_trials

_TRIALS = 20_000
_BASELINE_TRIALS = 400
_BASELINE_BATCH = 4
_CHOIX_TRIALS = 2
_MICROSECONDS = 1e6

_WEIGHTS = next(iter(WEIGHTS))


def _ours(methods: tuple[Estimator, ...], trials: int) -> None:
    """Everything from the model to the count of errors, with the tables built afresh."""
    estimators = [Entrant(method, SYNTHETIC.beta) for method in methods]
    run_trials(synthetic(_WEIGHTS, SYNTHETIC).source(), estimators, trials, seed=0)


def _draw_each_ranking(trials: int, random: Random) -> tuple[Array, Array]:
    """The trial and the order of every observed ranking."""
    subsets, weights = all_subsets(SYNTHETIC.n, SYNTHETIC.m), np.array(WEIGHTS[_WEIGHTS], float)
    observed = random.binomial(SYNTHETIC.r, float(SYNTHETIC.p), (trials, len(subsets)))
    members = np.repeat(np.tile(subsets, (trials, 1)), observed.ravel(), axis=0)
    arrivals = random.standard_exponential(members.shape) / weights[members]
    orders = np.take_along_axis(members, arrivals.argsort(axis=1), axis=1)
    return np.repeat(np.arange(trials), observed.sum(axis=1)), orders


def _plain_numpy() -> None:
    """Borda's count alone, in batches that fit the cache."""
    random, points = np.random.default_rng(0), np.array(SYNTHETIC.beta, float)
    for _ in range(_BASELINE_TRIALS // _BASELINE_BATCH):
        trial, orders = _draw_each_ranking(_BASELINE_BATCH, random)
        totals = np.bincount((orders + trial[:, None] * SYNTHETIC.n).ravel(), np.tile(points, len(orders)))
        totals.reshape(_BASELINE_BATCH, -1).argsort(axis=1)


def _choix_seconds() -> float:
    """For the fit alone, on rankings that are already drawn."""
    random = np.random.default_rng(0)
    studies = [_draw_each_ranking(1, random)[1].tolist() for _ in range(_CHOIX_TRIALS)]
    return cpu_seconds(lambda: [choix.ilsr_rankings(SYNTHETIC.n, each) for each in studies]) / _CHOIX_TRIALS


def _peak_megabytes(trials: int) -> float:
    tracemalloc.start()
    _ours(tuple(Estimator), trials)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure() -> list[Measurement]:
    counting, spectral = (
        cpu_seconds(partial(_ours, methods, _TRIALS)) / _TRIALS * _MICROSECONDS
        for methods in (COUNTING_METHODS, (Estimator.SPECTRAL_MLE,))
    )
    numpy = cpu_seconds(_plain_numpy) / _BASELINE_TRIALS * _MICROSECONDS
    return [
        faster("a trial of three counts, against drawing each ranking", "µs", counting, numpy, 15),
        faster(
            "a trial of spectral MLE, against choix", "µs", spectral, _choix_seconds() * _MICROSECONDS, 50
        ),
        within(
            "memory for 50,000 trials, against 2,000",
            "MB",
            _peak_megabytes(50_000),
            _peak_megabytes(2000),
            1.1,
        ),
    ]
