"""The α gap against n, as in the paper's Figs 1 to 3, and with our bounds."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bordatheory.errors import InputError
from bordatheory.figures.canvas import (
    DASHES,
    MARKERS,
    add_legend,
    label_plainly,
    line_style,
    new_figure,
    scale_for,
)
from bordatheory.limits import Limit
from bordatheory.model.point import Point
from bordatheory.output.cells import to_text
from bordatheory.output.table import Row
from bordatheory.paper import formulas as paper
from bordatheory.paper.gaps import PAPER_GAMMA
from bordatheory.paper.own_bounds import added_keys
from bordatheory.work.shared_state import one_thread_at_a_time

_MARKERS_PER_LINE = 12

# The rows of each m, by n.
Lines = dict[int, dict[int, Row]]


def _groups(rows: Sequence[Row], ratio: str, shared: Callable[[Row], dict[str, Any]]) -> dict[str, Lines]:
    """By title, the lines of each row of panels."""
    groups: defaultdict[str, Lines] = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        symbols, own = added_keys(row)
        if any(_is_drawn(row[key]) for key in (ratio, *own)):
            groups[to_text(shared(row) | {name: row[name] for name in symbols})][row["m"]][row["n"]] = row
    if not groups:
        raise InputError("there is nothing to plot: no row has both an upper and a lower bound")
    Limit.PANELS.check(len(groups))
    Limit.LINES.check(max(map(len, groups.values())))
    return groups


def _is_drawn(value: Any) -> bool:
    return value is not None and -Limit.PLOTTED.most < value < Limit.PLOTTED.most


def _panel_pairs(
    groups: dict[str, Lines], ours: Sequence[str], own: Sequence[str]
) -> tuple[Figure, list[tuple[str, Lines, Axes, Axes]]]:
    """A pair for each group. With bounds of a user's, a panel before it has them beside `ours`."""
    figure, panels = new_figure(len(groups), width := 3 if own else 2)
    pairs = []
    for index, (title, lines) in enumerate(groups.items()):
        *alphas, left, right = panels[index * width : (index + 1) * width]
        for panel in (*alphas, left, right):
            panel.set(xlabel="items, n", xscale=scale_for([n for line in lines.values() for n in line]))
        for panel in alphas:
            _plot_alphas(panel, lines, [*ours, *own])
        pairs.append((title, lines, left, right))
    return figure, pairs


def _plot_alphas(panel: Axes, lines: Lines, keys: Sequence[str]) -> None:
    """A colour for each m, and a dash and a marker for each bound."""
    Limit.LINES.check(len(lines) * len(keys))
    styles: list[dict[str, Any]] = [
        {"linestyle": DASHES[index % len(DASHES)], "marker": MARKERS[index % len(MARKERS)], "markersize": 3.5}
        for index in range(len(keys))
    ]
    for key, style in zip(keys, styles, strict=True):
        _plot(panel, lines, key, **style)
    values = (row[key] for line in lines.values() for row in line.values() for key in keys)
    is_positive = all(value > 0 for value in values if _is_drawn(value))
    panel.set(ylabel="α", yscale="log" if is_positive else "linear")
    handles = [Line2D([], [], color="black", **style) for style in styles]
    panel.legend(
        handles, keys, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, fontsize="small"
    )


def _plot(panel: Axes, lines: Lines, key: str, **style: Any) -> None:
    for index, (m, line) in enumerate(sorted(lines.items())):
        items = [n for n in sorted(line) if _is_drawn(line[n][key])]
        values = [float(line[n][key]) for n in items]
        every = max(1, len(items) // _MARKERS_PER_LINE)
        panel.plot(
            list(map(float, items)), values, label=f"m = {m}", markevery=every, **line_style(index) | style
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
        return {
            "p": row["p"],
            "k": row["k"],
            "β": row["beta"],
            **level,
            **({"r": row["r"]} if by_rounds else {}),
        }

    # The paper's α does not depend on r, but a user's may.
    rounds = {(row["n"], row["m"], row["k"], row["p"], row["r"]) for row in rows if added_keys(row)[1]}
    by_rounds = len(rounds) > len({key[:-1] for key in rounds})

    groups = _groups(rows, "ratio", shared)
    figure, pairs = _panel_pairs(groups, ("alpha_upper", "alpha_lower"), added_keys(rows[0])[1])
    for title, lines, difference, ratio in pairs:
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
    figure, pairs = _panel_pairs(groups, ("sharp_upper", "sharp_lower"), added_keys(rows[0])[1])
    for title, lines, both, ours in pairs:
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
