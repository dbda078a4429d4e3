"""The report's opening, in sentences made from the computed tables."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from bordatheory.checking.claim import Origin, ProofKind, Severity
from bordatheory.checking.runner import ClaimRow
from bordatheory.checking.tables import tally
from bordatheory.claims.main_results import main_results, title
from bordatheory.output.table import Table
from bordatheory.report.errata import errata


def what_holds(ledger: Sequence[ClaimRow]) -> str:
    """A paragraph on how the paper's results and claims stand."""
    papers = [row for row in ledger if row.origin is Origin.PAPER]
    unproved = [
        f"{title(row)} ({row.standing})" for row in main_results(ledger) if row.proof is not ProofKind.COQ
    ]
    opening = (
        f"These main results are not proved in Coq: {', '.join(unproved)}."
        if unproved
        else "The paper's nine main results are proved in Coq for all parameters, from the axioms of the real "
        "numbers alone. Theorem 4 needs a tolerance of at least 1, or a corrected gap."
    )
    return f"{opening} The paper's {len(papers)} claims stand as follows: {tally(papers)}."


def _what_fails(ledger: Sequence[ClaimRow]) -> str:
    found = errata(ledger)
    counts = Counter(erratum.severity for erratum in found)
    rows = [row for erratum in found for row in erratum.rows]
    mended = sum(row.correction_verdict is not None and row.correction_verdict.passed for row in rows)
    return (
        f"We count {len(found)} errata: {', '.join(f'{counts[kind]} {kind}s' for kind in Severity)}. They make "
        f"{len(rows)} statements false as printed, each with a witness, and {mended} of those have a correction "
        "that passes its own check. We read a text extraction of the paper, so a slip may be the extraction's."
    )


def _gap(drawn: Table[Any], cells: Table[Any]) -> str:
    return (
        f"On {len(drawn)} random settings, the number of rankings that we prove sufficient is {drawn.mean_ratio} times "
        f"the number that we prove necessary, as a geometric mean, and at most {drawn.largest_ratio} times. On the "
        rf"{len(cells)} settings that we tuned on, the paper's bounds on $\alpha$ are {cells.mean_ratio.text(3)} times "
        rf"apart and ours {cells.mean_sharp_ratio.text(3)} times; a size goes with $\alpha^2$. For pairs and a fixed "
        r"$k$, ours meet at $\alpha = 1/\sqrt{2}$ as $n$ grows, if each item is shown far more than $\log n$ times."
    )


def _patterns(table: Table[Any]) -> str:
    gains = [(float(row["alpha_best"]) / float(row["alpha_weak"]), row["m"], row["k"]) for row in table]
    few, half = (max(gain for gain in gains if gain[2] == k) for k in sorted({k for _, _, k in gains}))
    return (
        "Among laws that depend only on which places hold top items, the hardest in the limit of many rounds tilts "
        "each ranking by its top items' points. For pairs, that is the paper's eq 59. At "
        rf"$m = {few[1]}$, among 1,000 items under the linear rule, it defeats an $\alpha$ that is {few[0]:.2f} times "
        f"eq 59's for the top {few[2]}, and {half[0]:.2f} times for the top {half[2]}."
    )


def _study(plans: Table[Any]) -> str:
    row = next(row for row in plans if row.m == 4)
    return (
        f"To find the top {row.k} of {row.n} items that lead by {float(row.gap)}, from rankings of {row.m} at "
        f"{float(1 - row.error):.0%} confidence, {row.rankings:,} rankings suffice. No way of scoring them "
        f"is guaranteed with fewer than {row.rankings_necessary:,}."
    )


def _live_study(ledger: Sequence[ClaimRow]) -> str:
    standing = {row.id: row.standing for row in ledger}
    return (
        "A study may ask only about the items that are still undecided, and stop once its top $k$ is certain. "
        f"That it then errs no more often than it says is {standing['live-theorem']} (live-theorem). That a margin "
        f"makes it end is {standing['live-ending']} (live-ending)."
    )


def _sorting(table: Table[Any]) -> str:
    mean, below = (
        table.geometric_means["chain"],
        sum(row.method == "chain" and row.ratio < 1 for row in table),
    )
    return (
        f"Our default method needs {mean.ratio} times the comparisons in the last column of its Table 1, as a "
        f"geometric mean (95% interval {mean.low} to {mean.high}, seed {table.seed}). "
        f"It needs fewer in {below} of the 16 cells."
    )


def findings(ledger: Sequence[ClaimRow], tables: Mapping[str, Table[Any]]) -> dict[str, str]:
    """By heading: our prose, with $LaTeX$ in it."""
    return {
        "What holds": what_holds(ledger),
        "False as printed": _what_fails(ledger),
        "The α gap": _gap(tables["random-plans"], tables["reference-cells"]),
        "The best hard instance": _patterns(tables["best-pattern"]),
        "The size of a study": _study(tables["plan"]),
        "A live study": _live_study(ledger),
        "The second paper": _sorting(tables["sort-table-1"]),
    }
