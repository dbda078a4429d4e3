"""The α gap against n, as in the paper's Figs 1 to 3, and with our bounds."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bordatheory.errors import InputError
from bordatheory.figures.canvas import add_legend, label_plainly, line_style, new_figure, scale_for
from bordatheory.limits import Limit
from bordatheory.model.point import Point
from bordatheory.output.cells import to_text
from bordatheory.output.table import Row
from bordatheory.paper import formulas as paper
from bordatheory.paper.gaps import PAPER_GAMMA
from bordatheory.work.shared_state import one_thread_at_a_time

_MARKERS_PER_LINE = 12

# The rows of each m, by n.
Lines = dict[int, dict[int, Row]]


def _groups(rows: Sequence[Row], ratio: str, shared: Callable[[Row], dict[str, Any]]) -> dict[str, Lines]:
    """By title, the lines of each row of panels."""
    groups: defaultdict[str, Lines] = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        if _is_drawn(row[ratio]):
            groups[to_text(shared(row))][row["m"]][row["n"]] = row
    if not groups:
        raise InputError("there is nothing to plot: no row has both an upper and a lower bound")
    Limit.PANELS.check(len(groups))
    Limit.LINES.check(max(map(len, groups.values())))
    return groups


def _is_drawn(value: Any) -> bool:
    return value is not None and value < Limit.PLOTTED.most


def _panel_pairs(figure: Figure, groups: dict[str, Lines]) -> Iterator[tuple[str, Lines, Axes, Axes]]:
    for (title, lines), left, right in zip(groups.items(), figure.axes[::2], figure.axes[1::2], strict=True):
        items = [n for line in lines.values() for n in line]
        for panel in (left, right):
            panel.set(xlabel="items, n", xscale=scale_for(items))
        yield title, lines, left, right


def _plot(panel: Axes, lines: Lines, key: str, **style: Any) -> None:
    for index, (m, line) in enumerate(sorted(lines.items())):
        items = [n for n in sorted(line) if _is_drawn(line[n][key])]
        values = [float(line[n][key]) for n in items]
        every = max(1, len(items) // _MARKERS_PER_LINE)
        panel.plot(
            list(map(float, items)), values, label=f"m = {m}", markevery=every, **line_style(index), **style
        )


@one_thread_at_a_time
def gap_figure(rows: Sequence[Row]) -> Figure:
    """Draws the paper's α gap against n, with a line for each m, and a pair of panels for each p and k.

    Args:
        rows: The table from `gaps`.

    Returns:
        A matplotlib figure, for `save_figure`.

    Raises:
        InputError: No row has both bounds, or there are too many panels or lines.

    >>> import bordatheory as bt
    >>> len(bt.gap_figure(bt.gaps(n="7:12", m="2,3", k=3)).axes)
    2
    """

    def shared(row: Row) -> dict[str, Any]:
        level = {"γ": row["gamma"]} if row["error"] is None else {"error": row["error"]}
        return {"p": row["p"], "k": row["k"], "β": row["beta"], **level}

    groups = _groups(rows, "ratio", shared)
    figure, _ = new_figure(len(groups), 2)
    for title, lines, difference, ratio in _panel_pairs(figure, groups):
        _plot(difference, lines, "difference")
        _plot(ratio, lines, "ratio")
        items = sorted({n for line in lines.values() for n in line})
        label = f"Shah and Wainwright\n(m = 2, γ = {PAPER_GAMMA})"
        for panel, values in zip(
            (difference, ratio), zip(*map(_pairwise_gap, items), strict=True), strict=True
        ):
            panel.plot(list(map(float, items)), values, "k--", marker="" if items[1:] else "_", label=label)
        difference.set(title=title, ylabel=r"Theorem 1's $\alpha$ $-$ Theorem 2's $\bar\alpha$")
        ratio.set(title=title, ylabel=r"Theorem 1's $\alpha$ / Theorem 2's $\bar\alpha$", yscale="log")
        label_plainly(ratio.yaxis)
        add_legend(ratio)
    return figure


def _pairwise_gap(n: int) -> tuple[float, float]:
    upper, lower = (
        float(Point(n=n).real(f)) for f in (paper.PAIRWISE_ALPHA_UPPER, paper.PAIRWISE_ALPHA_LOWER)
    )
    return upper - lower, upper / lower


@one_thread_at_a_time
def ratio_figure(rows: Sequence[Row]) -> Figure:
    """Draws the ratio of the upper to the lower bound on α against n, the paper's beside ours.

    Args:
        rows: The table from `sharp_gaps`.

    Returns:
        A matplotlib figure, for `save_figure`.

    Raises:
        InputError: No row has both bounds, or there are too many panels or lines.

    >>> import bordatheory as bt
    >>> len(bt.ratio_figure(bt.sharp_gaps(n="8,16", m=2, k=2, r=50, error=0.1)).axes)
    2
    """
    groups = _groups(rows, "sharp_ratio", lambda row: {key: row[key] for key in ("k", "p", "r", "error")})
    figure, _ = new_figure(len(groups), 2)
    for title, lines, both, ours in _panel_pairs(figure, groups):
        _plot(both, lines, "ratio", linestyle="--")
        both.set(title="Theorems 1 and 2 (dashed) and ours (solid)", yscale="log")
        ours.set(title=f"Ours: {title}")
        label_plainly(both.yaxis)
        for panel in (both, ours):
            _plot(panel, lines, "sharp_ratio")
            panel.set(ylabel="upper bound on α / lower bound", ylim=(1, None))
            panel.title.set_fontsize("medium")
        add_legend(ours)
    return figure
