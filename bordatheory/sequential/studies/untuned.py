"""The default method on random instances, which played no part in choosing its constants."""

import math
import random
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate
from statistics import NormalDist

from bordatheory.numerics.randomness import STREAM_FACTS
from bordatheory.numerics.reading import Number, read_integer
from bordatheory.output.layout import Layout
from bordatheory.output.table import Row, Table
from bordatheory.sequential.matrices import WinMatrix, from_upper_triangle
from bordatheory.sequential.methods import DEFAULT_METHOD
from bordatheory.sequential.published import TABLE_1, printed
from bordatheory.sequential.studies.summaries import MIN_TRIALS, geometric_mean, whole_interval
from bordatheory.sequential.trials import Cell, measure

SIZES = (5, 10, 30)

_YARDSTICK = "mallows-mpr"

# The chance that the better item wins, from the distance between the two items' strengths.
_FAMILIES: dict[str, Callable[[float, random.Random], float]] = {
    "bradley-terry": lambda distance, _: 1 / (1 + math.exp(-distance)),
    "thurstone": lambda distance, _: NormalDist().cdf(2 * distance),
    "unstructured": lambda _, rng: rng.uniform(0.52, 0.9),
    "good-judge": lambda _, rng: rng.uniform(0.85, 1),
}


class UntunedRow(Row):
    """The default method on one random matrix, beside MallowsMPR."""

    delta: Fraction
    matrix: str
    mean: int
    low: int
    high: int
    errors: int
    undecided: int
    mallows_mpr: int
    ratio: float


def random_matrix(family: str, size: int, seed: int) -> WinMatrix:
    """A seeded win matrix of this family."""
    rng = random.Random(f"{family} {size} {seed}")
    depths = list(accumulate(rng.uniform(0.05, 0.6) for _ in range(size)))
    triangle = [
        [
            Fraction(round(1000 * _FAMILIES[family](deeper - depth, rng)), 1000)
            for deeper in depths[place + 1 :]
        ]
        for place, depth in enumerate(depths[:-1])
    ]
    return from_upper_triangle(triangle, f"{family}-{size}")


def _printed_ratio() -> float:
    """The last column of Table 1 over its MallowsMPR column, as a geometric mean."""
    logs = [
        math.log(printed(name, delta, "proposed") / printed(name, delta, _YARDSTICK))
        for delta, instances in TABLE_1.items()
        for name in instances
    ]
    return math.exp(math.fsum(logs) / len(logs))


def untuned(trials: Number = 20, seed: int = 0, jobs: int = 1) -> Table[UntunedRow]:
    """The seed draws the instances too. MallowsMPR is the yardstick, since it reproduces its printed column."""
    runs = read_integer(trials, "trials", minimum=MIN_TRIALS)
    matrices = [random_matrix(family, size, seed) for family in _FAMILIES for size in SIZES]
    ours, theirs = (
        measure([Cell(one, delta, name, runs) for delta in TABLE_1 for one in matrices], seed, jobs=jobs)
        for name in (DEFAULT_METHOD, _YARDSTICK)
    )
    rows = []
    for cell, yardstick in zip(ours, theirs, strict=True):
        mean, low, high = whole_interval(cell)
        rows.append(
            UntunedRow(
                delta=cell.delta,
                matrix=cell.matrix,
                mean=mean,
                low=low,
                high=high,
                errors=cell.errors,
                undecided=cell.undecided,
                mallows_mpr=round(yardstick.mean_comparisons),
                ratio=round(cell.mean_comparisons / yardstick.mean_comparisons, 3),
            )
        )
    overall = geometric_mean(ours, theirs)
    summary = (
        f"The geometric mean ratio to MallowsMPR is {overall}; for the second paper's method in Table 1 it is "
        f"{_printed_ratio():.3f}. {sum(row.errors for row in rows)} of {runs * len(rows):,} runs were wrong."
    )
    title = f"The default method on random instances, with 95% intervals ({runs:,} trials, seed {seed})"
    facts = {**STREAM_FACTS, "seed": seed, "trials": runs, "geometric_mean": overall}
    return Table(rows, title, Layout(inputs=["delta", "matrix"]), summary, facts=facts)
