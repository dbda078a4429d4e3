"""`rank` on rankings of very many items, and the Plackett-Luce fit against choix."""

from functools import partial

import choix
import numpy as np

import bordatheory as bt
from benchmarks.harness import Measurement, cpu_seconds, faster, within
from bordatheory.confidence.fitting import Likelihood
from bordatheory.reading.rankings import Integers, Rankings


def _orders(n: int, m: int, size: int, spread: float) -> Integers:
    random = np.random.default_rng(n)
    subsets = random.random((size, n)).argsort(axis=1)[:, :m]
    return np.take_along_axis(
        subsets, np.argsort(subsets * spread / n - random.gumbel(size=subsets.shape)), axis=1
    )


def _fit(rankings: Rankings) -> None:
    Likelihood(rankings).maximum()


def measure() -> list[Measurement]:
    found = []
    for spread in (0, 2, 10):
        rankings = bt.read_rankings(_orders(2000, 2000, 500, spread).tolist())
        seconds = cpu_seconds(partial(bt.rank, rankings, 10), repeats=1)
        found.append(
            within(
                f"500 rankings of 2,000 items, {spread} apart in strength, against 30 s", "s", seconds, 30, 1
            )
        )
    for n, m, size in ((8, 4, 300), (60, 2, 2000), (100, 2, 100_000), (40, 20, 25), (100, 5, 20_000)):
        orders = _orders(n, m, size, 2).tolist()
        ilsr = choix.ilsr_pairwise if m == 2 else choix.ilsr_rankings
        ours, theirs = (
            cpu_seconds(partial(_fit, bt.read_rankings(orders))),
            cpu_seconds(partial(ilsr, n, orders)),
        )
        found.append(
            faster(f"the fit to {size:,} rankings of {m} among {n}, against choix", "s", ours, theirs, 1)
        )
    return found
