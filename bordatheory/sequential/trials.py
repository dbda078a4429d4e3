"""Simulated runs of the methods on a win matrix."""

import math
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from bordatheory.limits import Limit
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.intervals import binomial_interval
from bordatheory.numerics.randomness import STREAM_FACTS, binomials, random_stream, read_seed
from bordatheory.numerics.reading import Number, Numbers, read_integer, read_numbers
from bordatheory.output.layout import Layout
from bordatheory.output.phrases import listed
from bordatheory.output.table import Row, Table
from bordatheory.sequential.boundary import read_error_level
from bordatheory.sequential.matrices import MatrixSource, WinMatrix, read_matrix
from bordatheory.sequential.methods import DEFAULT_METHOD, METHODS, read_methods
from bordatheory.sequential.pairs import Asking, Result
from bordatheory.work.parallel import parallel_map

DEFAULT_BUDGET = 10**8

_TASKS_IN_A_CELL = 50
_ITEMS_IN_A_TASK = 2000


class SortRow(Row):
    """One method's comparisons and errors on one matrix."""

    matrix: str
    size: int
    delta: Fraction
    method: str
    trials: int
    seed: int
    budget: int
    mean_comparisons: float
    """An undecided run counts as the whole budget."""
    mean_low: float | None
    mean_high: float | None
    """A 95% Student interval for the mean."""
    standard_error: float | None
    errors: int
    error_high: float
    """The upper end of an exact 95% interval for the error probability."""
    undecided: int
    reference: Enclosure | None


@dataclass(frozen=True)
class Cell:
    """So many runs of one method on one matrix, at one error level."""

    matrix: WinMatrix
    delta: Fraction
    method: str
    trials: int


def play(
    asking: Asking[Result], chances: Sequence[Sequence[float]], draw: Callable[[int, float], int], budget: int
) -> tuple[Result | None, int]:
    """Answers each block with one binomial draw. Gives the answer, if any, and the comparisons used."""
    used, answer = 0, asking.send
    try:
        a, b, count = next(asking)
        while (used := used + count) <= budget:
            a, b, count = answer(draw(count, chance) if (chance := chances[a][b]) else 0)
    except StopIteration as finished:
        return finished.value, used
    return None, budget


def _run_trials(task: tuple[Cell, range, int, int]) -> Counter[str]:
    """Sums over the runs, so that many runs take no more memory than a few."""
    cell, trials, seed, budget = task
    stream, sums = zlib.crc32(f"{cell.matrix.floats[0]} {cell.delta}".encode()), Counter[str]()
    for trial in trials:
        # A stream for each trial, so that the split into tasks cannot change a result.
        rng = random_stream(stream, trial, seed)
        asking = METHODS[cell.method](rng.permutation(len(cell.matrix)).tolist(), cell.delta)
        order, used = play(asking, cell.matrix.floats, binomials(rng), budget)
        sums.update(used=used, squares=used**2, undecided=order is None)
        sums["errors"] += order is not None and not cell.matrix.is_right(order)
    return sums


def _shares(cell: Cell) -> list[range]:
    """Small enough for the progress bar to move."""
    step = max(1, min(cell.trials // _TASKS_IN_A_CELL, _ITEMS_IN_A_TASK // len(cell.matrix)))
    return [range(cell.trials)[first : first + step] for first in range(0, cell.trials, step)]


def measure(
    cells: Sequence[Cell], seed: int, budget: Number = DEFAULT_BUDGET, jobs: int = 1
) -> list[SortRow]:
    """A row for each cell. Every run starts from the items in a fresh random order."""
    seed, most = read_seed(seed), read_integer(budget, "budget", minimum=1)
    Limit.BUDGET.check(most)
    Limit.RUNS.check(sum(cell.trials for cell in cells))
    shares = [(index, trials) for index, cell in enumerate(cells) for trials in _shares(cell)]
    tasks = [(cells[index], trials, seed, most) for index, trials in shares]
    sums = [Counter[str]() for _ in cells]
    for (index, _), done in zip(
        shares, parallel_map(_run_trials, tasks, jobs, "batches of runs"), strict=True
    ):
        sums[index].update(done)
    return [_summarise(cell, total, seed, most) for cell, total in zip(cells, sums, strict=True)]


def _summarise(cell: Cell, sums: Counter[str], seed: int, budget: int) -> SortRow:
    from scipy.special import stdtrit

    mean, errors = sums["used"] / cell.trials, sums["errors"]
    scatter = cell.trials * sums["squares"] - sums["used"] ** 2
    spread = math.sqrt(scatter / (cell.trials - 1)) / cell.trials if cell.trials > 1 else None
    margin = None if spread is None else spread * float(stdtrit(cell.trials - 1, 0.975))
    return SortRow(
        matrix=cell.matrix.label,
        size=len(cell.matrix),
        delta=cell.delta,
        method=cell.method,
        trials=cell.trials,
        seed=seed,
        budget=budget,
        mean_comparisons=mean,
        mean_low=None if margin is None else round(max(mean - margin, 0.0), 6),
        mean_high=None if margin is None else round(mean + margin, 6),
        standard_error=None if spread is None else round(spread, 6),
        errors=errors,
        error_high=math.ceil(binomial_interval(errors, cell.trials)[1] * 10**9) / 10**9,
        undecided=int(sums["undecided"]),
        reference=cell.matrix.reference(cell.delta),
    )


def read_deltas(delta: Numbers) -> list[Fraction]:
    """The error levels in a list."""
    return [read_error_level(value, "delta") for value in read_numbers(delta, "delta")]


def simulate_sorting(
    matrix: MatrixSource,
    delta: Numbers = "0.05",
    trials: Number = 100,
    seed: int = 0,
    method: str | Iterable[str] = DEFAULT_METHOD,
    budget: Number = DEFAULT_BUDGET,
    jobs: int = 1,
) -> Table[SortRow]:
    """How many comparisons each method of adaptive sorting needs on a matrix, and how often it errs.

    Args:
        matrix: The chances that i beats j: rows, a data frame, a file, or a name such as `k3`.
        delta: The allowed chance of a wrong order.
        trials: How many runs to simulate.
        seed: The same seed gives the same result.
        method: Any of those in docs/sorting.md, or all.
        budget: A run is undecided after this many comparisons.
        jobs: The worker processes; -1 uses every core.

    Returns:
        A row for each error level and method.

    Raises:
        InputError: The matrix is no win matrix, or an argument is out of its range.

    >>> import bordatheory as bt
    >>> bt.simulate_sorting([[0.5, 0.9], [0.1, 0.5]], trials=10).order
    ['1', '2']
    """
    instance, runs, methods = (
        read_matrix(matrix),
        read_integer(trials, "trials", minimum=1),
        read_methods(method),
    )
    rows = measure(
        [Cell(instance, d, name, runs) for d in read_deltas(delta) for name in methods], seed, budget, jobs
    )
    layout = Layout(
        inputs=["matrix", "trials", "seed", "delta", "method"],
        columns=["mean_comparisons", "mean_low", "mean_high", "errors", "undecided", "reference"],
    )
    order = None if instance.ties else [instance.names[item] for item in instance.order]
    return Table(
        rows, "Exact ranking", layout, _summary(instance, order, rows), facts={**STREAM_FACTS, "order": order}
    )


def _summary(matrix: WinMatrix, order: list[str] | None, rows: Sequence[SortRow]) -> str:
    if order is None:
        tied = listed([f"{a} ties with {b}" for a, b in matrix.ties])
        text = f"No order is right, since {tied}. A run that returns one counts as an error."
    else:
        text = f"The right order, best first, is {listed(order) if len(order) > 20 else ', '.join(order)}."
    if any(row.undecided for row in rows):
        text += f" An undecided run counts as the whole budget of {rows[0].budget:,} comparisons."
    return text
