"""The paper's nine results, and the steps of their printed proofs."""

from collections.abc import Sequence

from bordatheory.checking.claim import Origin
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


def main_results(ledger: Sequence[ClaimRow]) -> list[ClaimRow]:
    """The rows of the paper's nine results, in the order of GISTS."""
    return [row for name in GISTS for row in ledger if row.id == name]


def title(row: ClaimRow) -> str:
    """The result's name, such as `Theorem 1`."""
    return row.id.replace("-", " ").capitalize()


def printed_steps(result: ClaimRow, ledger: Sequence[ClaimRow]) -> list[ClaimRow]:
    """The paper's claims behind a result, short of the other eight and what is behind those."""
    rows = {row.id: row for row in ledger if row.origin is Origin.PAPER and row.id not in GISTS}
    reached = [result]
    for row in reached:
        reached += [rows.pop(name) for name in (*row.rests_on, *row.printed_proof) if name in rows]
    return sorted(reached[1:], key=lambda step: STANDINGS.index(step.standing))
