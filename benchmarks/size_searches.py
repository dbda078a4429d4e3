"""The searches of `simulate --error` and `--power`, against the bisection that a user would write."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

import bordatheory as bt
from benchmarks.harness import Measurement, cpu_seconds, faster
from bordatheory.reading.rankings import Rankings

_WEIGHTS, _M, _K = np.arange(1, 21), 4, 3
_MODEL = bt.PlackettLuce("1:20", m=_M)
_FIRST_SIZE = 1000
_RESOLUTION = 1.03
_TRIALS, _TIMED_TRIALS = 10_000, 200
_STUDIES, _TIMED_STUDIES = 400, 10


def _bisection_seconds(answer: int, work: Callable[[int], None]) -> float:
    """The time of `work` at each size that doubling and then bisection try, and once more to confirm."""
    tried, low, high = [_FIRST_SIZE], 1, _FIRST_SIZE
    while high < answer:
        low, high = high, 2 * high
        tried.append(high)
    while high > low * _RESOLUTION:
        tried.append(middle := math.isqrt(low * high))
        low, high = (low, middle) if middle >= answer else (middle, high)
    return sum(cpu_seconds(partial(work, size), 1) for size in [*tried, high])


def _simulate_trials(size: int) -> None:
    bt.simulate(_MODEL, k=_K, rankings=size, method="centred", trials=_TIMED_TRIALS)


def _simulate_once(size: int) -> None:
    bt.simulate(_MODEL, k=_K, rankings=size, method="centred", trials=1)


def _rank_studies(size: int) -> None:
    random, names = np.random.default_rng(0), tuple(map(str, _WEIGHTS))
    for _ in range(_TIMED_STUDIES):
        subsets = random.random((size, len(names))).argpartition(_M, axis=1)[:, :_M]
        arrivals = random.standard_exponential(subsets.shape) / _WEIGHTS[subsets]
        orders = np.take_along_axis(subsets, arrivals.argsort(axis=1), axis=1).ravel()
        study = Rankings(names, orders, np.zeros(orders.size, bool), np.full(size, _M), np.ones(size, int))
        bt.rank(study, k=_K, unranked="unseen")


def measure() -> list[Measurement]:
    """The baselines are scaled up from a few studies of each size, less the cost of starting a call."""
    sizes: list[int] = []
    error = cpu_seconds(
        lambda: sizes.append(bt.sample_size(_MODEL, _K, "0.05", method="centred").rankings), 1
    )
    power = cpu_seconds(lambda: sizes.append(bt.verdict_size(_MODEL, _K).rankings), 1)
    simulating = _bisection_seconds(sizes[0], _simulate_trials) - _bisection_seconds(sizes[0], _simulate_once)
    ranking = _bisection_seconds(sizes[1], _rank_studies)
    return [
        faster("--error 0.05, against bisection", "s", error, simulating * _TRIALS / _TIMED_TRIALS, 5),
        faster("--power 0.8, against bisection", "s", power, ranking * _STUDIES / _TIMED_STUDIES, 3),
    ]
