"""How a live study's items close, wave by wave."""

from collections.abc import Collection
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from bordatheory.figures.canvas import COLOURS, new_figure, short_label
from bordatheory.live.standing import Standing
from bordatheory.output.phrases import counted
from bordatheory.work.shared_state import one_thread_at_a_time

_MOST_ITEMS_DRAWN = 40
_MOST_WAVES_LABELLED = 10
_OPEN, _ASIDE, _IN, _OUT = (
    "asked about",
    "set aside for now",
    "closed, in",
    "closed, out",
)
_FILLS = {_OPEN: COLOURS[4], _ASIDE: "#E8E8E8", _IN: COLOURS[0], _OUT: COLOURS[7]}


def _state(item: str, asked_about: Collection[str], nominee: Collection[str]) -> str:
    if item in asked_about:
        return _OPEN
    return _ASIDE if not nominee else _IN if item in nominee else _OUT


def _draw_counts(axes: Axes, counts: list[int]) -> None:
    bars = axes.bar(range(1, len(counts) + 1), counts, width=0.9, color=_FILLS[_OPEN])
    if len(counts) <= 2 * _MOST_WAVES_LABELLED:
        axes.bar_label(bars, [f"{count:,}" for count in counts], fontsize=8)
    axes.set(ylabel="items\nasked about", ylim=(0, 1.25 * max(counts)))
    axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
    axes.tick_params(labelbottom=False, bottom=False)


@one_thread_at_a_time
def study_figure(standing: Standing[Any]) -> Figure:
    """Draws which items each wave asked about, and how many. Of over 40 items, it names those nearest to place k.

    Args:
        standing: From `Study.result`, `top_items` or a `StudyFolder`.

    Returns:
        A matplotlib figure, for `save_figure`.

    >>> import bordatheory as bt
    >>> bt.study_figure(bt.top_items(range(6), sorted, m=3, k=2)).axes[0].get_ylabel()
    'items\\nasked about'
    """
    n, k, stages = standing.terms.n, standing.terms.k, standing.stages
    first = max(0, min(k - _MOST_ITEMS_DRAWN // 2, n - _MOST_ITEMS_DRAWN))
    items = [row.item for row in standing.rows[first : first + _MOST_ITEMS_DRAWN]]
    columns = [*((stage.asked_about, stage.nominee) for stage in stages), (standing.open, standing.nominee)]
    labels, height = list(map(short_label, items)), 0.5 + 0.17 * len(items)
    figure, (above, axes) = new_figure(2, size=(6 + 0.07 * max(map(len, labels)), (height + 2.9) / 2))
    grid = axes.get_gridspec()
    assert grid is not None
    grid.set_height_ratios([1.1, height])
    above.sharex(axes)
    _draw_counts(above, [len(asked_about) for asked_about, _ in columns])
    states, places = set[str](), range(first + 1, first + 1 + len(items))
    dots: list[tuple[int, int]] = []
    for wave, (asked_about, nominee) in enumerate(columns, start=1):
        asked, inside = set(map(str, asked_about)), set(map(str, nominee or ()))
        found = [_state(item, asked, inside) for item in items]
        axes.barh(places, 0.9, 0.8, wave - 0.45, color=[_FILLS[state] for state in found])
        dots += [(wave, place) for place, item in zip(places, items, strict=True) if item in inside]
        states.update(found)
    keys: list[Any] = [Patch(color=fill, label=state) for state, fill in _FILLS.items() if state in states]
    if dots:
        keys += axes.plot(*zip(*dots, strict=True), "k.", markersize=4, label="in the set being checked")
    keys.append(
        axes.axhline(k + 0.5, color="black", linestyle="--", linewidth=1, label=f"edge of the top {k:,}")
    )
    step = -(-len(columns) // _MOST_WAVES_LABELLED)
    waves = range(step, len(columns) - step + 1, step)
    ticks = [f"{wave}\n{stages[wave - 1].rankings:,}" for wave in waves]
    axes.set_xticks([*waves, len(columns)], [*ticks, "now"], fontsize=8)
    axes.set_yticks(places, labels, parse_math=False, fontsize=9)
    part = f"places {places[0]:,} to {places[-1]:,} of {n:,}" if len(items) < n else ""
    axes.set(xlim=(0.5, len(columns) + 0.5), ylim=(places[-1] + 0.6, first + 0.4), ylabel=part)
    axes.set_xlabel("wave, and the rankings up to its end")
    for panel in (above, axes):
        panel.grid(False)
    verdict = "certain" if standing.certain else "not yet certain"
    within = " within the margin" if standing.certain and standing.terms.margin else ""
    figure.suptitle(
        f"The top {k:,} of {n:,} is {verdict}{within} after {counted(len(stages), 'wave')}", fontsize=11
    )
    figure.legend(handles=keys, loc="outside lower center", ncols=3, frameon=False, fontsize=8)
    return figure
