"""Checked claims for a reader: a line for each of many, or all that is known of one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from bordatheory.checking.claim import Origin
from bordatheory.checking.runner import STANDINGS, ClaimRow
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table

Checked = TypeVar("Checked", bound=ClaimRow, covariant=True)

FORMAT_VERSION = 2

_TYPESET = (
    *("statement", "hypotheses", "where", "given"),
    *("correction", "correction_given", "downstream", "omission", "note"),
)


class Verdicts(Table[Checked]):
    """A table of checked claims. In an `if`, it is true only where every one of them has passed."""

    def __bool__(self) -> bool:
        return bool(self.rows) and all(self.rows)


def tally(rows: Iterable[ClaimRow]) -> str:
    """How many claims have each standing, in words."""
    counts = Counter(row.standing for row in rows)
    return ", ".join(f"{counts[standing]} {standing}" for standing in STANDINGS if counts[standing])


def _supports(row: ClaimRow, others: Mapping[str, ClaimRow]) -> Iterable[str]:
    openings = {"It rests on": row.rests_on, "The printed proof also goes through": row.printed_proof}
    for opening, names in openings.items():
        listed = (f"{name} ({others[name].standing if name in others else 'unknown'})" for name in names)
        if names:
            yield f"{opening} {', '.join(listed)}."


def claim_table(rows: Sequence[ClaimRow], supports: Iterable[ClaimRow] = ()) -> Verdicts[ClaimRow]:
    """`supports` are the checked claims that a single one rests on."""
    surprises = [row for row in rows if not row.as_recorded]
    facts = {"version": FORMAT_VERSION, "as_recorded": not surprises}
    unexpected = ", ".join(row.id for row in surprises if row.origin is not Origin.USER)
    hint = " `verify ID` says why." if rows[1:] else ""
    warning = [f"Not as recorded: {unexpected}.{hint}"] if unexpected else []
    typeset = () if any(row.origin is Origin.USER for row in rows) else _TYPESET
    if len(rows) != 1:
        columns = ["id", "verdict", "proof", "cases", "tightness", "method"]
        summary = " ".join([f"{len(rows)} claims: {tally(rows)}.", *warning])
        return Verdicts(rows, "The ledger", Layout(columns, decimals=["tightness"]), summary, facts=facts)
    (row,), others = rows, {support.id: support for support in supports}
    hidden = ("recorded", "rests_on", "printed_proof", *(["origin"] if row.origin is Origin.USER else []))
    columns = [key for key, value in row.items() if key not in hidden and value not in (None, "", ())]
    typed = ("statement", "hypotheses") if row.origin is Origin.USER else ()
    layout = Layout(
        columns, decimals=["tightness"], typeset=typeset, verbatim=["coq_statement"], statements=typed
    )
    named = (others[name] for name in (*row.rests_on, *row.printed_proof) if name in others)
    verdicts = [{key: support[key] for key in ("id", "verdict", "proof")} for support in named]
    summary = "\n".join([*_supports(row, others), *warning])
    return Verdicts(rows, f"The verdict on {row.id}", layout, summary, facts={**facts, "supports": verdicts})
