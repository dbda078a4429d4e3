"""Simulated comparisons a second, against a loop that draws them one at a time."""

import math
import random
from fractions import Fraction

from benchmarks.harness import Measurement, cpu_seconds, faster, within
from bordatheory.sequential.chain import chain
from bordatheory.sequential.matrices import named
from bordatheory.sequential.methods import DEFAULT_METHOD
from bordatheory.sequential.pairs import Sorter
from bordatheory.sequential.published import UPPER_TRIANGLES
from bordatheory.sequential.ranker import Ranker
from bordatheory.sequential.trials import Cell
from bordatheory.sequential.trials import measure as run_cells

_DELTA = Fraction(1, 20)
_TRIALS = 20
_LOOP_STEPS = 500_000
_NANOSECONDS = 1e9


def _plain_loop() -> None:
    """Algorithm 1 on a tie, with no sorter around it: a draw and a look at the threshold for each comparison."""
    draw, lead = random.Random(0).random, 0
    for played in range(1, _LOOP_STEPS + 1):
        lead += 1 if draw() < 0.5 else -1
        if abs(lead) > math.sqrt(2 * (played + 30) * math.log(1 + math.sqrt(1 + played / 30) / 0.002)):
            lead = 0


def _seconds_each(names: list[str]) -> float:
    cells = [Cell(named(name), _DELTA, DEFAULT_METHOD, _TRIALS) for name in names]
    comparisons = sum(row.mean_comparisons * row.trials for row in run_cells(cells, seed=0))
    return cpu_seconds(lambda: run_cells(cells, seed=0)) / comparisons


def _in_batches(method: str | Sorter) -> tuple[float, float]:
    """The mean round trips and comparisons for 200 items, with a judge that is right 80% of the time."""
    trips = comparisons = 0
    for seed in range(_TRIALS):
        rng = random.Random(f"batches {seed}")
        ranker = Ranker(rng.sample(range(200), 200), method=method, cycle_tests=0)
        while batch := ranker.ask_batch():
            trips += 1
            for pair in batch:
                ranker.tell(*sorted(pair, reverse=rng.random() < 0.8))
        comparisons += ranker.comparisons
    return trips / _TRIALS, comparisons / _TRIALS


def measure() -> list[Measurement]:
    loop = cpu_seconds(_plain_loop) / _LOOP_STEPS * _NANOSECONDS
    parts = {"the eight instances": list(UPPER_TRIANGLES), "k20 alone, whose tests are short": ["k20"]}
    (trips, comparisons), (_, one_by_one) = _in_batches(DEFAULT_METHOD), _in_batches(chain)
    return [
        within("round trips for 200 items, against 600", "trips", trips, 600, 1),
        within("their comparisons, against one pair at a time", "comparisons", comparisons, one_by_one, 1.3),
    ] + [
        faster(f"a comparison on {label}", "ns", _seconds_each(names) * _NANOSECONDS, loop, 10)
        for label, names in parts.items()
    ]
