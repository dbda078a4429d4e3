"""The rank intervals of a verdict, as a picture."""

import textwrap

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bordatheory.confidence.rows import RankRow, Status
from bordatheory.confidence.wording import percent
from bordatheory.errors import InputError
from bordatheory.figures.canvas import COLOURS, new_figure, short_label
from bordatheory.output.table import Table
from bordatheory.work.shared_state import one_thread_at_a_time

_MAX_ITEMS_DRAWN = 100

_STYLES = {Status.IN: (COLOURS[0], "o"), Status.UNDECIDED: (COLOURS[4], "D"), Status.OUT: (COLOURS[7], "s")}


@one_thread_at_a_time
def rank_figure(verdict: Table[RankRow]) -> Figure:
    """Draws a bar for each item's rank interval. Of over 100 items, it shows those nearest to place k.

    Args:
        verdict: The table from `rank`.

    Returns:
        A matplotlib figure, for `save_figure`.

    Raises:
        InputError: The table has a result for each of several segments.

    >>> import bordatheory as bt
    >>> bt.rank_figure(bt.rank([["tea", "milk"]] * 12, k=1)).axes[0].get_xlabel()
    'rank'
    """
    if "by" in verdict.facts:
        raise InputError("a figure draws one result, and this table has one for each segment")
    n, k = len(verdict), verdict.k
    first = max(0, min(k - _MAX_ITEMS_DRAWN // 2, n - _MAX_ITEMS_DRAWN))
    drawn = dict(enumerate(verdict.rows[first : first + _MAX_ITEMS_DRAWN], start=first + 1))
    labels = [short_label(row.item) for row in drawn.values()]
    figure, (axes,) = new_figure(size=(5.2 + 0.07 * max(map(len, labels)), 1.7 + 0.22 * len(drawn)))
    names = {
        Status.IN: f"in the top {k:,}",
        Status.UNDECIDED: "undecided",
        Status.OUT: f"not in the top {k:,}",
    }
    for status, (colour, marker) in _STYLES.items():
        places = [place for place, row in drawn.items() if row.status is status]
        if places:
            lows, highs = [drawn[p].rank_low for p in places], [drawn[p].rank_high for p in places]
            axes.hlines(places, lows, highs, color=colour, linewidth=4, alpha=0.55, capstyle="round")
            axes.plot(places, places, marker, color=colour, markersize=6, label=names[status])
    axes.axvline(k + 0.5, color="black", linestyle="--", linewidth=1, label=f"edge of the top {k:,}")
    axes.set_yticks(list(drawn), labels, parse_math=False, fontsize=9)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlim=(0.5, n + 0.5), ylim=(max(drawn) + 0.7, first + 0.3), xlabel="rank")
    part = f", for places {first + 1:,} to {max(drawn):,} of {n:,}" if len(drawn) < n else ""
    level = percent(verdict.confidence)
    if "model" in verdict.facts:
        title = f"Approximate rank intervals under Plackett-Luce, at about {level} confidence{part}"
    else:
        title = f"Rank intervals that hold together at {level} confidence{part}"
    figure.suptitle(textwrap.fill(title, 60), fontsize=11)
    figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    return figure
