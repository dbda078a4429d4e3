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
_STUDIES = 400
_TIMED_STUDIES = 10


def _bisect(suffices: Callable[[int], bool]) -> list[int]:
    """The sizes that doubling and then bisection try, and the last again to confirm it."""
    tried, low, high = [_FIRST_SIZE], 1, _FIRST_SIZE
    while not suffices(high):
        low, high = high, 2 * high
        tried.append(high)
    while high > low * _RESOLUTION:
        tried.append(middle := math.isqrt(low * high))
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return [*tried, high]


def _error_by_bisection() -> None:
    def suffices(size: int) -> bool:
        return bool(bt.simulate(_MODEL, k=_K, rankings=size, method="centred").ci_high <= 0.05)

    suffices(_bisect(suffices)[-1])


def _rank_studies(size: int) -> None:
    random, names = np.random.default_rng(0), tuple(map(str, _WEIGHTS))
    for _ in range(_TIMED_STUDIES):
        subsets = random.random((size, len(names))).argpartition(_M, axis=1)[:, :_M]
        arrivals = random.standard_exponential(subsets.shape) / _WEIGHTS[subsets]
        orders = np.take_along_axis(subsets, arrivals.argsort(axis=1), axis=1).ravel()
        study = Rankings(names, orders, np.zeros(orders.size, bool), np.full(size, _M), np.ones(size, int))
        bt.rank(study, k=_K, unranked="unseen")


def _power_by_bisection_seconds(answer: int) -> float:
    """Scaled up from a few studies of each size that the bisection would try."""
    sizes = _bisect(lambda size: size >= answer)
    return sum(cpu_seconds(partial(_rank_studies, size), 1) for size in sizes) * _STUDIES / _TIMED_STUDIES


def measure() -> list[Measurement]:
    sizes: list[int] = []
    error = cpu_seconds(partial(bt.sample_size, _MODEL, _K, "0.05", method="centred"), 1)
    power = cpu_seconds(lambda: sizes.append(bt.verdict_size(_MODEL, _K).rankings), 1)
    return [
        faster("--error 0.05, against bisection", "s", error, cpu_seconds(_error_by_bisection, 1), 5),
        faster("--power 0.8, against bisection", "s", power, _power_by_bisection_seconds(sizes[0]), 3),
    ]
