"""How the cost of sorting grows."""

import math

from matplotlib.figure import Figure

from bordatheory.figures.canvas import MARKERS, new_figure
from bordatheory.output.table import Table
from bordatheory.sequential.studies.growth import (
    FIXED_DELTA,
    FIXED_SIZE,
    SIZES,
    GrowthRow,
    cost_bound,
    series,
)
from bordatheory.work.shared_state import one_thread_at_a_time

_NAMES = {
    "chain": "chain (ours)",
    "algorithm-2": "Algorithm 2",
    "algorithm-2-backtracking": "Algorithm 2 with backtracking",
    "insertion": "binary insertion",
    "mallows-mpr": "MallowsMPR",
    "plpac-ampr": "PLPAC-AMPR",
    "fpru": "FPRU",
}


@one_thread_at_a_time
def growth_figure(table: Table[GrowthRow]) -> Figure:
    """Draws the comparisons against the number of items, and against log(1/δ)."""
    figure, (in_size, in_delta) = new_figure(columns=2)
    for name, marker in zip(dict.fromkeys(row.method for row in table), MARKERS, strict=False):
        for panel, varied in ((in_size, "K"), (in_delta, "delta")):
            rows = series(table, varied, name)
            scales = [cost_bound(row.size, row.delta) if varied == "K" else 1 for row in rows]
            panel.errorbar(
                [row.size if varied == "K" else -math.log(row.delta) for row in rows],
                [row.mean / scale for row, scale in zip(rows, scales, strict=True)],
                [(row.high - row.mean) / scale for row, scale in zip(rows, scales, strict=True)],
                marker=marker,
                markersize=4,
                label=_NAMES.get(name, name),
            )
    ideal = [(-math.log(row.delta), row.mean / row.per_reference) for row in rows]
    in_delta.plot(*zip(*ideal, strict=True), "k--", linewidth=1, label=r"$H\,\log(1/\delta)$")
    in_size.set_xscale("log", base=2)
    in_size.set_xticks(SIZES, map(str, SIZES))
    in_size.set(xlabel="items, $K$", ylabel=r"comparisons / $(K\,\log(K/\delta))$", ylim=(0, None))
    in_size.set_title(rf"$\delta = {float(FIXED_DELTA)}$")
    in_delta.set(
        xlabel=r"$\log(1/\delta)$", ylabel="comparisons", ylim=(0, None), title=f"$K = {FIXED_SIZE}$"
    )
    in_delta.legend(frameon=False, fontsize="small")
    return figure
