"""Pictures of the ledger: which claims rest on which, and how the main results stand."""

from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path

from bordatheory.checking.runner import STANDINGS, ClaimRow
from bordatheory.claims.main_results import main_results, printed_steps, title
from bordatheory.errors import InputError
from bordatheory.work.shared_state import one_thread_at_a_time

# In the order of STANDINGS. The greens differ in lightness, so that they stay apart in any colour vision.
FILLS = dict(
    zip(STANDINGS, ("#4fb286", "#a9dcc1", "#e3efb4", "#d6e8f7", "#f7a072", "#fbdf7e", "#e4e4e4"), strict=True)
)
EDGE = "#777"
_PRINTED_ONLY = ":"
_FIRST_STEP = 2
_LINE_INCHES = 0.2
_CHARACTER_INCHES = 0.062
_COLUMN_GAP_INCHES = 0.45

Edges = Mapping[str, Sequence[str]]


def _columns(rests_on: Edges) -> dict[str, int]:
    """Each claim stands one column to the right of everything that rests on it."""
    columns = dict.fromkeys(rests_on, 0)
    for claim in reversed(list(TopologicalSorter(rests_on).static_order())):
        for support in rests_on[claim]:
            columns[support] = max(columns[support], columns[claim] + 1)
    return columns


def _lines(rests_on: Edges, columns: Mapping[str, int]) -> dict[str, float]:
    """Depth first, so that each claim sits level with the middle of the supports that it reaches first."""
    lines: dict[str, float] = {}
    next_free = [0.0] * (max(columns.values()) + 1)

    def place(claim: str, earliest: float) -> None:
        column = columns[claim]
        earliest = max(earliest, next_free[column])
        own = []
        for support in rests_on[claim]:
            if support not in lines and columns[support] == column + 1:
                place(support, earliest)
                own.append(lines[support])
        lines[claim] = max(earliest, (own[0] + own[-1]) / 2) if own else earliest
        next_free[column] = lines[claim] + 1

    for claim in rests_on:
        if columns[claim] == 0:
            place(claim, max(next_free[:2]))
    return lines


@one_thread_at_a_time
def dependency_figure(rows: Sequence[ClaimRow]) -> Figure:
    """Each claim is joined to those on its right that it rests on. Claims with no link are left out."""
    by_id = {row.id: row for row in rows}
    links = {row.id: [name for name in (*row.rests_on, *row.printed_proof) if name in by_id] for row in rows}
    supports = {support for targets in links.values() for support in targets}
    rests_on = {claim: targets for claim, targets in links.items() if targets or claim in supports}
    if not rests_on:
        raise InputError("there is nothing to plot: none of these claims rests on another of them")
    columns = _columns(rests_on)
    lines = _lines(rests_on, columns)
    widths = {claim: len(claim) * _CHARACTER_INCHES + 0.06 for claim in rests_on}
    lefts = [0.1]
    for column in range(max(columns.values()) + 1):
        widest = max(widths[claim] for claim in rests_on if columns[claim] == column)
        lefts.append(lefts[-1] + widest + _COLUMN_GAP_INCHES)
    places = {claim: (lefts[columns[claim]], 0.75 + lines[claim] * _LINE_INCHES) for claim in rests_on}
    width, height = max(lefts[-1], 5), max(y for _, y in places.values()) + 0.25

    figure = Figure(figsize=(width, height))
    panel = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    panel.set_axis_off()
    for claim, (x, y) in places.items():
        box = {
            "boxstyle": "round,pad=0.25",
            "facecolor": FILLS[by_id[claim].standing],
            "edgecolor": EDGE,
            "lw": 0.4,
        }
        panel.text(x, y, claim, bbox=box, fontsize=7, family="monospace", va="center", parse_math=False)
        for support in rests_on[claim]:
            (end_x, end_y), style = (
                places[support],
                "-" if support in by_id[claim].rests_on else _PRINTED_ONLY,
            )
            bend = (x + widths[claim] - 0.08 + end_x) / 2
            points = [(x + widths[claim] - 0.08, y), (bend, y), (bend, end_y), (end_x, end_y)]
            panel.add_patch(
                PathPatch(
                    Path(points, [Path.MOVETO, *[Path.CURVE4] * 3]), fill=False, ec=EDGE, lw=0.6, ls=style
                )
            )
    shown = [standing for standing in FILLS if any(by_id[claim].standing == standing for claim in rests_on)]
    key = [
        *(Patch(facecolor=FILLS[standing], edgecolor=EDGE, label=standing) for standing in shown),
        Line2D([], [], color=EDGE, ls=_PRINTED_ONLY, label="only in the printed proof"),
    ]
    panel.legend(handles=key, loc="upper left", ncols=int(width // 1.7), frameon=False, fontsize=8)
    return figure


@one_thread_at_a_time
def standing_figure(ledger: Sequence[ClaimRow]) -> Figure:
    """Draws each main result beside the steps of its printed proof, coloured by verdict."""
    results = main_results(ledger)
    lines = [[result, *printed_steps(result, ledger)] for result in results]
    figure = Figure(figsize=(4.9, 3.7), layout="constrained")
    panel = figure.add_subplot()
    for height, rows in enumerate(lines):
        lefts = [-1, *range(_FIRST_STEP, _FIRST_STEP + len(rows) - 1)]
        widths, fills = [2] + [1] * (len(rows) - 1), [FILLS[row.standing] for row in rows]
        panel.barh(height, widths, 0.62, lefts, color=fills, edgecolor=EDGE, linewidth=0.5)
    panel.set_yticks(range(len(results)), list(map(title, results)))
    panel.set_xticks([])
    panel.invert_yaxis()
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)
    panel.text(1, -0.7, "result", ha="right", style="italic")
    panel.text(_FIRST_STEP, -0.7, "the steps of its printed proof", style="italic")
    shown = [
        standing for standing in STANDINGS if any(row.standing == standing for rows in lines for row in rows)
    ]
    key = [Patch(facecolor=FILLS[standing], edgecolor=EDGE, label=standing) for standing in shown]
    figure.legend(handles=key, loc="outside lower center", ncols=2, frameon=False)
    return figure
