"""The command `sort`."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit, Plot
from bordatheory.errors import InputError

_MATRIX = "k3, k20, a to f, or a file whose entry (i, j) is the chance that i beats j."
_METHODS = (
    "chain (the default), algorithm-2, algorithm-2-backtracking, insertion, mallows-mpr, plpac-ampr, fpru, "
    "or all."
)
_STUDIES = (
    "table-1: the second paper's table, printed and measured. passive: the saving over comparing all pairs "
    "equally. growth: in K and log(1/δ), with --plot. untuned: random instances."
)


class Study(StrEnum):
    """The measurements that `--study` can run."""

    TABLE_1 = "table-1"
    PASSIVE = "passive"
    GROWTH = "growth"
    UNTUNED = "untuned"


_OWN_OPTIONS = {
    None: {"matrix", "delta", "method", "budget"},
    Study.TABLE_1: {"method"},
    Study.PASSIVE: {"matrix", "delta"},
    Study.GROWTH: {"method", "plot"},
    Study.UNTUNED: set(),
}


def command(
    matrix: Annotated[str | None, options.input_file("matrix", _MATRIX, "NAME|FILE")] = None,
    delta: Annotated[
        str | None, options.values("delta", "Allowed error probability; 0.05 by default.")
    ] = None,
    trials: Annotated[
        str | None, options.number("trials", "Simulated runs; 100, or fewer in a study.")
    ] = None,
    seed: options.Seed = 0,
    method: Annotated[str | None, options.values("method", _METHODS)] = None,
    budget: Annotated[
        str | None,
        options.number("budget", "A run is undecided after this many comparisons; 1e8 by default."),
    ] = None,
    study: Annotated[Study | None, typer.Option("--study", metavar="NAME", help=_STUDIES)] = None,
    sheet: options.SheetName = None,
    encoding: options.Encoding = None,
    jobs: options.Jobs = 1,
    *,
    plot: Plot,
    emit: Emit,
) -> None:
    """Simulate exact ranking from adaptive pairwise comparisons."""
    from bordatheory.sequential.matrices import read_matrix
    from bordatheory.sequential.studies import growth, passive, table_one, untuned
    from bordatheory.sequential.trials import simulate_sorting

    chosen = {
        "matrix": matrix,
        "delta": delta,
        "method": method,
        "budget": budget,
        "plot": plot or None,
        "trials": trials,
    }
    given: dict[str, Any] = {name: value for name, value in chosen.items() if value is not None}
    if study is None and matrix is None:
        raise InputError("give --matrix, with a file or one of k3, k20 and a to f, or give --study")
    if stray := sorted(given.keys() - _OWN_OPTIONS[study] - {"trials"}):
        raise InputError(
            f"--{stray[0]} does not apply " + (f"to --study {study}" if study else "without --study")
        )
    if matrix is not None:
        given["matrix"] = read_matrix(matrix, encoding, sheet)
    given.pop("plot", None)
    functions: dict[Study | None, Any] = {
        None: simulate_sorting,
        Study.TABLE_1: table_one.table_one,
        Study.PASSIVE: passive.passive_savings,
        Study.GROWTH: growth.growth,
        Study.UNTUNED: untuned.untuned,
    }
    table = functions[study](**given, seed=seed, jobs=jobs)
    emit(table)
    if plot:
        from bordatheory.figures.sorting import growth_figure

        plot(growth_figure(table))
