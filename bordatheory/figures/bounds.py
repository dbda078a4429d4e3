"""The bounds of a bound table against one parameter."""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from bordatheory.errors import InputError
from bordatheory.figures.canvas import COLOURS, DASHES, MARKERS, new_figure, scale_for
from bordatheory.limits import Limit
from bordatheory.numerics.balls import at_start_precision, ball
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.output.cells import to_text
from bordatheory.paper.bounds import BoundRow
from bordatheory.paper.own_bounds import added_keys
from bordatheory.work.shared_state import one_thread_at_a_time

_AXES = {"alpha": "α", "n": "n", "p": "p", "r": "r", "m": "m", "k": "k"}
_FEW_POINTS = 15


@at_start_precision
def _log10(value: Enclosure | Fraction | None) -> float:
    """A bound can be far below the least float."""
    number = None if value is None else ball(value)
    return float(number.log_base(10)) if number is not None and number > 0 else math.nan


@one_thread_at_a_time
def bounds_figure(rows: Sequence[BoundRow]) -> Figure:
    """Draws the bounds against the parameter that has the most values, with a colour for each choice of the others.

    Args:
        rows: The table from `bounds`.

    Returns:
        A matplotlib figure, for `save_figure`.

    Raises:
        InputError: No parameter has several values.

    >>> import bordatheory as bt
    >>> bt.bounds_figure(bt.bounds(n=100, m=2, k=3, alpha="1:4", with_="mine=upper/2")).axes[0].get_xlabel()
    'α'
    """
    symbols, own = added_keys(rows[0])
    axes = _AXES | {name: name for name in symbols}
    counts = {key: len({row[key] for row in rows}) for key in axes}
    across = max(counts, key=counts.__getitem__)
    if counts[across] < 2:
        raise InputError("a figure needs several values of one parameter, as in --alpha 1:4")
    keys = [key for key in ("upper", *own, "lower") if any(not math.isnan(_log10(row[key])) for row in rows)]
    groups = defaultdict[str, list[BoundRow]](list)
    for row in sorted(rows, key=lambda row: row[across]):
        groups[
            to_text({name: row[key] for key, name in axes.items() if counts[key] > 1 and key != across})
        ].append(row)
    Limit.CURVES.check(len(groups))
    Limit.LINES.check(len(groups) * len(keys))
    figure, (panel,) = new_figure()
    upper, lower = (3, 4) if rows[0].tolerance else (1, 2)
    names = {"upper": f"Theorem {upper} (upper bound)", "lower": f"Theorem {lower} (lower bound)"}
    legend = {}
    for group, (label, line) in enumerate(groups.items()):
        for index, key in enumerate(keys):
            colour = COLOURS[(group if label else index) % len(COLOURS)]
            marker = MARKERS[index % len(MARKERS)] if counts[across] <= _FEW_POINTS else ""
            style: dict[str, Any] = {
                "linestyle": DASHES[index % len(DASHES)],
                "marker": marker,
                "markersize": 3,
            }
            panel.plot(
                [float(row[across]) for row in line],
                [_log10(row[key]) for row in line],
                color=colour,
                **style,
            )
            legend[names.get(key, key)] = Line2D([], [], color="black" if label else colour, **style)
    legend |= {
        label: Line2D([], [], color=colour) for label, colour in zip(groups, COLOURS, strict=False) if label
    }
    places = [row[across] for row in rows]
    panel.set(
        xlabel=axes[across],
        ylabel="bound on the error",
        xscale=scale_for(places) if across != "alpha" and min(places) > 0 else "linear",
    )
    panel.yaxis.set_major_locator(MaxNLocator("auto", integer=True))
    panel.yaxis.set_major_formatter(FuncFormatter(lambda power, _: f"$10^{{{power:g}}}$"))
    shared = {name: rows[0][key] for key, name in axes.items() if counts[key] == 1}
    if len({row.beta for row in rows}) == 1:
        shared["β"] = rows[0].beta
    if rows[0].tolerance:
        shared["tolerance"] = rows[0].tolerance
    panel.set_title(to_text(shared), fontsize="medium", wrap=True)
    figure.legend(
        legend.values(), list(legend), loc="outside lower center", ncols=2, frameon=False, fontsize="small"
    )
    return figure
