"""The paper's nine results, and a picture of how they and their printed proofs stand."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from bordatheory.checking.claim import Origin
from bordatheory.checking.graph import EDGE, FILLS
from bordatheory.checking.runner import STANDINGS, ClaimRow

# What each says, in a few words. Its statement is in the ledger.
GISTS = {
    "theorem-1": "With a wide enough gap, Borda counting finds the top $k$.",
    "theorem-2": "With a narrow enough gap, every estimator errs with probability $1/7$ or more.",
    "theorem-3": "Theorem 1, when some of the top $k$ may be missed.",
    "theorem-4": r"Theorem 2, when $h \ge 1$ of them may be missed.",
    "proposition-1": "The upper bound for any observation rate.",
    "proposition-2": "The upper bound for a low rate.",
    "proposition-3": "The hard models are close in divergence.",
    "lemma-1": "Plackett-Luce scores follow the weights.",
    "lemma-6": "The gap of the hard models.",
}
_FIRST_STEP = 2


def main_results(ledger: Sequence[ClaimRow]) -> list[ClaimRow]:
    return [row for name in GISTS for row in ledger if row.id == name]


def title(row: ClaimRow) -> str:
    return row.id.replace("-", " ").capitalize()


def printed_steps(result: ClaimRow, ledger: Sequence[ClaimRow]) -> list[ClaimRow]:
    """The paper's claims behind a result, short of the other eight and what is behind those."""
    rows = {row.id: row for row in ledger if row.origin is Origin.PAPER and row.id not in GISTS}
    reached = [result]
    for row in reached:
        reached += [rows.pop(name) for name in (*row.rests_on, *row.printed_proof) if name in rows]
    return sorted(reached[1:], key=lambda step: STANDINGS.index(step.standing))


def standing_figure(ledger: Sequence[ClaimRow]) -> Figure:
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
