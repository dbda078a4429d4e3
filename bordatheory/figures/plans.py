"""Draws a plan: the answer against m where it compares m, and otherwise the curve that it lies on."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from bordatheory.errors import InputError
from bordatheory.figures.canvas import COLOURS, add_legend, new_figure
from bordatheory.limits import Limit
from bordatheory.model.design import Design, read_design
from bordatheory.model.setting import Setting
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.output.cells import to_text
from bordatheory.output.table import Table
from bordatheory.planning.guessing import BLIND
from bordatheory.planning.rows import PlanRow
from bordatheory.sharp.certified import Certified
from bordatheory.sharp.lower.bounds import necessary_size
from bordatheory.sharp.upper.from_paper import paper_rounds
from bordatheory.sharp.upper.guarantees import (
    error_upper,
    sufficient_size,
)
from bordatheory.sharp.upper.places import largest_gap
from bordatheory.work.progress import track
from bordatheory.work.shared_state import one_thread_at_a_time

# The error falls steeply, and is cheap to bound.
_SIZE_POINTS, _ERROR_POINTS = 6, 24
_REACH = 3
_PAPER = "paper"
_STYLES = {"sufficient": "-", "necessary": "--", _PAPER: ":"}
_SUFFIXES = dict(zip(_STYLES, ("", "_necessary", "_paper"), strict=True))
_AXES = {"gap": "gap in associated scores", "error": "bound on the chance of error", "rounds": "rounds, r"}

Points = list[tuple[Any, Any]]


@one_thread_at_a_time
def plan_figure(table: Table[PlanRow]) -> Figure:
    """Draws a plan. Solid lines are sufficient, and below dashed ones no method has a guarantee.

    Args:
        table: The table from `plan`.

    Returns:
        A matplotlib figure, for `save_figure`.

    Raises:
        LimitError: There are too many curves, or a value is too large to draw.

    >>> import bordatheory as bt
    >>> bt.plan_figure(bt.plan(n=8, m="2,3", k=2, gap=0.1, error=0.1)).axes[0].get_ylabel()
    'rankings'
    """
    unknown = table.solved_for
    table = replace(table, rows=[row for row in table if row.methods.get(unknown) != BLIND])
    if not table.rows:
        raise InputError("there is no size to draw, since a pick at random meets the error")
    size = "rankings" if table[0].p is None else "rounds"
    figure, (panel,) = new_figure(size=(5.6, 4.2))
    given = [key for key in ("n", "m", "k", "p", "gap", "error", size, "beta") if key != unknown]
    varied = [key for key in given if any(row[key] != table[0][key] for row in table)]
    drawn = [] if varied == ["m"] else [size] if unknown == "error" else ["gap", size]
    if drawn:
        _curves(panel, table, size, [key for key in varied if key not in drawn])
    else:
        _against_m(panel, table, unknown)
    shared = [key for key in (*given, "tolerance") if key not in varied + drawn]
    fixed = {"β" if key == "beta" else key: table[0][key] for key in shared if table[0][key]}
    panel.set_title(to_text(fixed), fontsize="medium", wrap=True)
    panel.set_yscale("log")
    add_legend(panel)
    for axis in (panel.xaxis, panel.yaxis):
        if axis.get_scale() == "log":
            _plain_ticks(axis)
    return figure


def _plain_ticks(axis: Any) -> None:
    """Over a few decades, 20,000 reads better than a power of ten."""
    low, high = axis.get_view_interval()
    if 1e-4 < low < high < min(1e7, 1e3 * low):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high > 4 * low else range(1, 10)))
        axis.set_major_formatter("{x:,.10g}")
        axis.set_minor_formatter(NullFormatter())


def _coordinate(value: int | Fraction | Enclosure) -> float:
    number = value.safe_end if isinstance(value, Enclosure) else value
    Limit.PLOTTED.check(Fraction(number))
    return max(float(number), 1 / Limit.PLOTTED.most)


def _draw(panel: Axes, points: Points, **style: Any) -> None:
    known = [(_coordinate(x), _coordinate(y)) for x, y in points if x is not None and y is not None]
    if known:
        panel.plot(*zip(*known, strict=True), **style)


def _legend(line: str, row: PlanRow) -> str:
    return f"the paper's Theorem {3 if row.tolerance else 1}" if line == _PAPER else line


def _against_m(panel: Axes, rows: Sequence[PlanRow], unknown: str) -> None:
    for (name, line), colour in zip(_STYLES.items(), COLOURS, strict=False):
        points = [(row.m, row.get(unknown + _SUFFIXES[name])) for row in sorted(rows, key=lambda row: row.m)]
        _draw(panel, points, linestyle=line, marker="o", color=colour, label=_legend(name, rows[0]))
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    panel.set(xlabel="items in one ranking, m", ylabel=_AXES.get(unknown, unknown))


def _curves(panel: Axes, table: Table[PlanRow], size: str, varied: list[str]) -> None:
    groups: dict[str, list[PlanRow]] = {}
    for row in table:
        groups.setdefault(to_text({key: row[key] for key in varied}), []).append(row)
    Limit.CURVES.check(len(groups))
    of_error = table.solved_for == "error"
    across, up = (size, "error") if of_error else ("gap", size)
    for (label, rows), colour in zip(track(groups.items(), "curves"), COLOURS, strict=False):
        curves = (_error_curve if of_error else _size_curves)(rows, size, table.proof == "coq")
        for name, points in curves.items():
            legend = label if of_error else f"{label}: {_legend(name, rows[0])}".removeprefix(": ")
            _draw(panel, points, linestyle=_STYLES[name], color=colour, label=legend)
        _draw(panel, [(row[across], row[up]) for row in rows], linestyle="", marker="o", color=colour)
    panel.set(xscale="log", xlabel=_AXES.get(across, across), ylabel=_AXES.get(up, up))


def _study(row: PlanRow) -> tuple[Setting, Design]:
    setting = Setting(row.n, row.m, row.k, row.p or 1, beta=row.beta)
    return setting, read_design(setting, None if row.p else 1)


def _spread(low: Fraction, high: Fraction, points: int) -> list[Fraction]:
    """Evenly on a log scale, from `low` to `high`."""
    span = (math.log(_coordinate(high)) - math.log(_coordinate(low))) / (points - 1)
    return [*(low * Fraction(f"{math.exp(span * index):.6g}") for index in range(points - 1)), high]


def _size_curves(rows: Sequence[PlanRow], size: str, only_coq: bool) -> dict[str, Points]:
    row, (setting, design) = rows[0], _study(rows[0])
    largest = largest_gap(setting, row.tolerance)
    gaps = [Fraction(getattr(row["gap"], "upper", row["gap"]) or largest) for row in rows]
    spread = _spread(min(gaps) / _REACH, min(max(gaps) * _REACH, largest), _SIZE_POINTS)
    solvers: list[Callable[..., Certified[int]]] = [
        partial(sufficient_size, centre=row.centre, only_coq=only_coq),
        partial(necessary_size, only_coq=only_coq),
    ]
    curves = {
        name: [(gap, solve(setting, design, gap, row["error"], row.tolerance).value) for gap in spread]
        for name, solve in zip(_STYLES, solvers, strict=False)
    }
    if size == "rounds":
        curves[_PAPER] = [(gap, paper_rounds(setting, gap, row["error"], row.tolerance)) for gap in spread]
    return curves


def _error_curve(rows: Sequence[PlanRow], size: str, only_coq: bool) -> dict[str, Points]:
    row, (setting, design) = rows[0], _study(rows[0])
    budgets = [Fraction(row[size]) for row in rows]
    spread = _spread(min(budgets) / _REACH, max(budgets) * _REACH, _ERROR_POINTS)
    sizes = sorted({*map(math.ceil, spread + budgets)})
    return {
        "sufficient": [
            (
                budget,
                error_upper(
                    setting, design.resized(budget), row["gap"], row.tolerance, row.centre, only_coq
                ).value,
            )
            for budget in sizes
        ]
    }
