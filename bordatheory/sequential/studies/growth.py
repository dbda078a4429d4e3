"""How the number of comparisons grows with K and with log(1/δ), at fixed gaps."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from bordatheory.numerics.randomness import STREAM_FACTS
from bordatheory.numerics.reading import Number, read_integer
from bordatheory.output.layout import Layout
from bordatheory.output.table import Row, Table
from bordatheory.sequential.matrices import uniform
from bordatheory.sequential.methods import read_methods
from bordatheory.sequential.studies.summaries import MIN_TRIALS, whole_interval
from bordatheory.sequential.trials import Cell, SortRow, measure

CHANCE = Fraction(7, 10)
SIZES = (4, 8, 16, 32, 64, 128, 256)
DELTAS = tuple(Fraction(1, 10**digits) for digits in (1, 2, 4, 8, 16, 32))
FIXED_SIZE, FIXED_DELTA = 8, Fraction(1, 20)
DEFAULT_METHODS = ("chain", "algorithm-2", "algorithm-2-backtracking", "insertion")


class GrowthRow(Row):
    """One method's mean comparisons at one size and error."""

    varied: str
    """`K` or `delta`."""
    method: str
    size: int
    delta: Fraction
    mean: int
    low: int
    high: int
    per_bound: float
    """The mean over K·log(K/δ)."""
    per_reference: float
    """The mean over H·log(1/δ)."""
    errors: int
    undecided: int


def cost_bound(size: int, delta: Fraction) -> float:
    """K·log(K/δ), the order of the comparisons that are needed at fixed gaps."""
    return size * math.log(size / delta)


def _row(varied: str, cell: SortRow) -> GrowthRow:
    assert cell.reference is not None  # A uniform matrix has no tie.
    mean, low, high = whole_interval(cell)
    return GrowthRow(
        varied=varied,
        method=cell.method,
        size=cell.size,
        delta=cell.delta,
        mean=mean,
        low=low,
        high=high,
        per_bound=round(cell.mean_comparisons / cost_bound(cell.size, cell.delta), 1),
        per_reference=round(cell.mean_comparisons / float(cell.reference), 2),
        errors=cell.errors,
        undecided=cell.undecided,
    )


def growth(
    trials: Number = 10, seed: int = 0, method: str | Iterable[str] = DEFAULT_METHODS, jobs: int = 1
) -> Table[GrowthRow]:
    """Every pair goes to the better item 7 times in 10. K varies at δ = 0.05, and δ varies at K = 8."""
    runs, methods = read_integer(trials, "trials", minimum=MIN_TRIALS), read_methods(method)
    matrices = {size: uniform(size, CHANCE) for size in SIZES}
    by_size = [Cell(matrices[size], FIXED_DELTA, name, runs) for name in methods for size in SIZES]
    by_delta = [Cell(matrices[FIXED_SIZE], delta, name, runs) for name in methods for delta in DELTAS]
    rows = [_row("K", cell) for cell in measure(by_size, seed, jobs=jobs)]
    rows += [_row("delta", cell) for cell in measure(by_delta, seed, jobs=jobs)]
    layout = Layout(
        inputs=["method", "size", "delta"], columns=["mean", "low", "high", "per_bound", "per_reference"]
    )
    title = f"Growth in K and in log(1/δ), with 95% intervals ({runs:,} trials, seed {seed})"
    return Table(
        rows, title, layout, _summary(rows, methods), facts={**STREAM_FACTS, "seed": seed, "trials": runs}
    )


def series(rows: Iterable[GrowthRow], varied: str, method: str) -> list[GrowthRow]:
    """One method's rows in which this parameter varies."""
    return [row for row in rows if (row.varied, row.method) == (varied, method)]


def _summary(rows: Sequence[GrowthRow], methods: Sequence[str]) -> str:
    lines = [
        f"The better item of every pair wins with chance {float(CHANCE)}. "
        "The last two columns divide the mean by K·log(K/δ) and by H·log(1/δ)."
    ]
    for name in methods:
        sizes, deltas = series(rows, "K", name), series(rows, "delta", name)
        middle, last = sizes[len(sizes) // 2], sizes[-1]
        lines.append(
            f"{name}: {middle.per_bound:g} times K·log(K/δ) at K = {middle.size} and {last.per_bound:g} at "
            f"K = {last.size}; {deltas[-1].per_reference:g} times H·log(1/δ) at δ = {float(deltas[-1].delta):g}."
        )
    return "\n".join(lines)
