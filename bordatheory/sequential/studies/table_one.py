"""The second paper's Table 1, printed beside measured."""

from collections.abc import Iterable
from fractions import Fraction

from bordatheory.numerics.randomness import STREAM_FACTS
from bordatheory.numerics.reading import Number, read_integer
from bordatheory.output.layout import Layout
from bordatheory.output.table import Row, Table
from bordatheory.sequential.matrices import named
from bordatheory.sequential.methods import METHODS, read_methods
from bordatheory.sequential.published import COLUMNS, TABLE_1, printed
from bordatheory.sequential.studies.summaries import MIN_TRIALS, MeanRatio, geometric_mean, whole_interval
from bordatheory.sequential.trials import Cell, SortRow, measure

# When all methods run, those that are slow to simulate get this many times fewer trials.
_SLOWNESS = {
    "algorithm-2": 10,
    "algorithm-2-backtracking": 20,
    "insertion": 2,
    "mallows-mpr": 2,
    "plpac-ampr": 20,
    "fpru": 10,
}


class TableOneRow(Row):
    """A figure of Table 1, beside the one that we measure."""

    delta: Fraction
    matrix: str
    method: str
    column: str
    """The printed column that the method is set against."""
    printed: int
    measured: int
    low: int | None = None
    high: int | None = None
    ratio: float
    errors: int | None = None
    undecided: int | None = None
    trials: int | None = None


def table_one(
    trials: Number = 60, seed: int = 0, method: str | Iterable[str] | None = None, jobs: int = 1
) -> Table[TableOneRow]:
    """Mean comparisons in the 16 cells. Unless methods are named, the slow ones get fewer trials."""
    most = read_integer(trials, "trials", minimum=MIN_TRIALS)
    if method is None:
        runs = {name: max(most // _SLOWNESS.get(name, 1), MIN_TRIALS) for name in METHODS}
    else:
        runs = dict.fromkeys(read_methods(method), most)
    cells = [
        Cell(matrix, delta, name, count)
        for delta, instances in TABLE_1.items()
        for matrix in map(named, instances)
        for name, count in runs.items()
    ]
    measured = measure(cells, seed, jobs=jobs)
    rows = []
    for index, cell in enumerate(measured):
        rows += ([_reference_row(cell)] if index % len(runs) == 0 else []) + [_measured_row(cell)]
    means = {name: _mean_ratio([cell for cell in measured if cell.method == name]) for name in runs}
    layout = Layout(
        inputs=["delta", "matrix", "method"],
        columns=["printed", "measured", "low", "high", "ratio", "errors", "trials"],
    )
    title = f"Table 1 of the second paper, printed and measured with 95% intervals (seed {seed})"
    return Table(
        rows,
        title,
        layout,
        _summary(means, rows),
        facts={**STREAM_FACTS, "seed": seed, "geometric_means": means},
    )


def _column(method: str) -> str:
    return method if method in COLUMNS else "proposed"


def _mean_ratio(cells: list[SortRow]) -> MeanRatio:
    return geometric_mean(cells, [printed(cell.matrix, cell.delta, _column(cell.method)) for cell in cells])


def _row(cell: SortRow, method: str, value: float, **details: int) -> TableOneRow:
    yardstick = printed(cell.matrix, cell.delta, _column(method))
    return TableOneRow(
        delta=cell.delta,
        matrix=cell.matrix,
        method=method,
        column=_column(method),
        printed=yardstick,
        measured=round(value),
        ratio=round(value / yardstick, 3),
        **details,
    )


def _reference_row(cell: SortRow) -> TableOneRow:
    assert cell.reference is not None  # No printed instance has a tie.
    return _row(cell, "reference", float(cell.reference))


def _measured_row(cell: SortRow) -> TableOneRow:
    _, low, high = whole_interval(cell)
    counts = {"errors": cell.errors, "undecided": cell.undecided, "trials": cell.trials}
    return _row(cell, cell.method, cell.mean_comparisons, low=low, high=high, **counts)


def _summary(means: dict[str, MeanRatio], rows: list[TableOneRow]) -> str:
    lines = ["Geometric mean of measured over printed. The reference is H·log(1/δ), which is computed."]
    for name, mean in means.items():
        own = [row for row in rows if row.method == name]
        column = "the last column" if _column(name) == "proposed" else "its own column"
        errors, runs = sum(row.errors or 0 for row in own), sum(row.trials or 0 for row in own)
        below = sum(row.ratio < 1 for row in own)
        lines.append(
            f"{name}: {mean} of {column}, below it in {below} cells; {errors} of {runs:,} runs wrong."
        )
    return "\n".join(lines)
