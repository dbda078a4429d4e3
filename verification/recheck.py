"""Re-checks the JSON output of `bordatheory verify`, with the standard library alone.

    python verification/recheck.py reports/claims.json

It recomputes every exact witness from the definitions, runs Lemma 1, Lemma 6 and Proposition 3 on small
cases, and tests that the rows agree with each other and with a release's edition and run of the ledger.
It then says what it cannot see. The exit status is 0 if all is well, 1 if something is not, and 2 if the file cannot
be read, or comes from `verify --sushi`.
"""

import argparse
import json
import operator
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import edition
import runs
import second_opinion
from borda_bounds import BOUNDS
from edition import Record
from intervals import Interval
from second_opinion import Side, Sides
from witnesses import REFUTED, check_parameters, require

VERDICTS = ("proved", "holds", "refuted", "undecided", "not-checkable")
# In version 1 this witness is an interval from a simulation, which only the package can repeat.
SIMULATED = ("fig-4-normalised",)
_MAX_ITEMS = 16
_PASSED = VERDICTS[:2]
# How the method of each kind of proof starts, and how the tally counts it.
_PROOFS = {
    "coq": ("machine-checked proof (Coq)", "proved in Coq"),
    "solver": ("machine-checked proof (sympy and z3)", "proved by a solver"),
    "written": ("written proof", "proved in writing"),
}
_STANDINGS = (*(counted for _, counted in _PROOFS.values()), *VERDICTS)
_SEVERITIES = ("gap", "slip", "typo")
# The statements whose tightest case is recomputed, and the n up to which plain enumeration reaches.
_RECOMPUTED = {name: (sides, 9) for name, sides in second_opinion.STATEMENTS.items()}
_RECOMPUTED |= {name: (sides, 5) for name, sides in BOUNDS.items()}
_LAST_DIGITS, _SIMULATED_DIGITS = Fraction(1, 10**14), Fraction(1, 10**4)
_HOLDS = {"==": operator.eq, "<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_FAILS: dict[str, Callable[[Any, Any], bool]] = {
    "==": lambda actual, printed: actual < printed or actual > printed,
    "<=": operator.gt,
    ">=": operator.lt,
    ">": operator.le,
}


def _exactly(value: Any) -> Any:
    if isinstance(value, list):
        return [_exactly(entry) for entry in value]
    return Fraction(value) if isinstance(value, str) else value


def _is_written(side: Side, text: str | int) -> bool:
    """A rational is written exactly, and a real to 17 digits."""
    if isinstance(side, Interval):
        return abs(side - Fraction(text)) <= abs(Fraction(text)) * _LAST_DIGITS
    return side == Fraction(text)


def _recomputed(case: Record, sides: Sides) -> tuple[Side, Side]:
    inputs = {name: _exactly(value) for name, value in case["inputs"].items()}
    require(inputs.get("n", 0) <= _MAX_ITEMS, "the case is too large to enumerate")
    check_parameters(inputs)
    actual, printed = sides(**inputs)
    require(_is_written(actual, case["actual"]), "the actual value differs from the definitions")
    require(_is_written(printed, case["printed"]), "the printed value differs from the statement")
    return actual, printed


def check_witness(rows: Mapping[str, Record], name: str) -> None:
    witness = rows[name]["witness"]
    if name in SIMULATED:
        low, high = _exactly(witness["inputs"]["interval"])
        require(0 < low <= Fraction(witness["actual"]) <= high, "its interval does not refute it")
        return
    relation, sides = REFUTED[name]
    require(witness["relation"] == relation, f"the statement's relation is {relation}")
    require(_FAILS[relation](*_recomputed(witness, sides)), "the witness does not refute it")


def check_second_opinion(rows: Mapping[str, Record], name: str, held: bool) -> None:
    require((rows[name]["verdict"] in _PASSED) == held, "the second opinion differs")


def check_tightest(row: Record) -> None:
    tightest = row["tightest"]
    require((tightest is None) == (row["tightness"] is None), "it has a tightness or its case, but not both")
    if tightest is None:
        return
    sides = [Fraction(tightest[side]) for side in ("actual", "printed")]
    smaller, larger = sides if "<" in tightest["relation"] else sides[::-1]
    tightness, simulated = Fraction(row["tightness"]), "seed" in tightest["inputs"]
    require(0 <= tightness <= 1 + _LAST_DIGITS, "its tightest case fails")
    slack = smaller * _SIMULATED_DIGITS if simulated else larger * _LAST_DIGITS
    require(abs(smaller - tightness * larger) <= slack, "its tightness is wrong")
    if row["id"] in _RECOMPUTED:
        recompute, most_items = _RECOMPUTED[row["id"]]
        require(tightest["inputs"]["n"] <= most_items, "its tightest case is too large to recompute")
        actual, printed = _recomputed(tightest, recompute)
        require(_HOLDS[tightest["relation"]](actual, printed), "its tightest case fails")


def _check_finding(verdict: str, method: str, cases: object) -> None:
    has_proof = method.startswith(("machine-checked proof", "written proof"))
    require((verdict == "proved") == has_proof, "a method does not fit its verdict")
    require(type(cases) is int and cases >= 0, "a number of cases is no count")
    require((verdict == "not-checkable") == (cases == 0), "a number of cases does not fit its verdict")


def check_row(rows: Mapping[str, Record], row: Record) -> None:
    verdict, refuted = row["verdict"], row["verdict"] == "refuted"
    require(verdict in VERDICTS and verdict == row["recorded"], "its verdict is not the recorded one")
    _check_finding(verdict, row["method"], row["cases"])
    require(refuted == (row["witness"] is not None), "only a refuted claim has a witness, and it needs one")
    require(all(support in rows for support in row["rests_on"]), "it rests on a claim that is missing")
    if row["correction_verdict"] != "proved":
        unproved = row.get("correction_proof") is None and row["correction_given"] == []
        require(unproved, "a correction that is not proved has no proof and no givens")
    require(refuted or row["correction_verdict"] is None, "only a refuted claim has a correction")
    if refuted:
        require(row["id"] in (*REFUTED, *SIMULATED), "its witness is of no known statement")
        require(row["correction_verdict"] in _PASSED, "it has no correction that passed")
        _check_finding(row["correction_verdict"], row["correction_method"], row["correction_cases"])
        check_witness(rows, row["id"])
    check_tightest(row)


def check_proof(rows: Mapping[str, Record], row: Record) -> None:
    """The rules that version 2 adds."""
    proof = row["proof"]
    require((row["verdict"] == "proved") == (proof in _PROOFS), "its proof does not fit its verdict")
    require((row["verdict"] == "refuted") == (row["severity"] in _SEVERITIES), "its severity does not fit")
    require((proof == "coq") == bool(row["coq_statement"]), "a Coq statement goes with a Coq proof")
    if proof:
        require(row["method"].startswith(_PROOFS[proof][0]), "its method does not fit its proof")
        require(proof == "written" or not row["given"], "a machine's proof takes nothing as given")
        require(
            all(rows[name]["proof"] for name in row["rests_on"]), "it rests on a claim that is not proved"
        )


def check_released(released: Mapping[str, list[str]], row: Record) -> None:
    require(row["id"] in released, "no release has this claim")
    (verdict, *digests), found = released[row["id"]], edition.entry(row)
    require(row["verdict"] == verdict, f"the release's verdict is {verdict}")
    # A correction whose proof did not go through still holds, and claims less.
    require(found[1:] in (digests, digests[:1]), "its text, premises or correction are not the release's")


def check_run(run: Mapping[str, Record], row: Record, deep: bool) -> None:
    require(row["id"] in run, "no release has run this claim")
    changed = list(runs.differences(row, run[row["id"]], deep))
    require(not changed, f"it differs from the release's run in {'; '.join(changed)}")


def check_ledger(document: Record, released: Mapping[str, list[str]]) -> None:
    rows = document["rows"]
    names = [row["id"] for row in rows]
    require(len(set(names)) == len(rows), "an id occurs twice")
    missing = [name for name in released if name not in names]
    require(
        not missing, f"{len(missing)} of the release's claims are missing, such as {', '.join(missing[:3])}"
    )
    require(document["as_recorded"] is True, "it says that it is not as recorded")
    TopologicalSorter({row["id"]: row["rests_on"] for row in rows}).prepare()
    counts = Counter(_PROOFS[row["proof"]][1] if row.get("proof") else row["verdict"] for row in rows)
    tally = ", ".join(f"{counts[standing]} {standing}" for standing in _STANDINGS if counts[standing])
    require(document["summary"] == f"{len(rows)} claims: {tally}.", "the summary does not match the rows")


def checks(document: Record) -> Iterator[tuple[str, Callable[[], None]]]:
    rows = {row["id"]: row for row in document["rows"]}
    released = edition.closest(document["version"], rows.values())
    run, deep = runs.closest(document["version"], rows.values()), runs.is_deep(rows.values())
    yield "the ledger", partial(check_ledger, document, released)
    for name, row in rows.items():
        yield name, partial(check_row, rows, row)
        yield name, partial(check_released, released, row)
        yield name, partial(check_run, run, row, deep)
        if document["version"] > 1:
            yield name, partial(check_proof, rows, row)
    for name, (held, _) in second_opinion.verdicts().items():
        if name in rows:
            yield name, partial(check_second_opinion, rows, name, held)


def findings(document: Record) -> str:
    rows: Sequence[Record] = document["rows"]
    refuted = [row["id"] for row in rows if row["verdict"] == "refuted"]
    simulated = [name for name in refuted if name in SIMULATED]
    recomputed = [row["id"] for row in rows if row["id"] in _RECOMPUTED and row["tightest"]]
    unpinned = [row for row in rows if row["tightest"] and row["id"] not in recomputed]
    if runs.is_deep(rows):
        covered = "statements, premises, verdicts and methods, but it is a deep run, whose findings no release records"
        unseen = [
            f"- a raised count, a changed note, or a forged tightest case in the other {len(unpinned)} rows"
        ]
    else:
        unpinned = [row for row in unpinned if not runs.is_exact(row)]
        covered = (
            "statements, premises, verdicts, methods, counts and notes, and its tightest cases but for "
            f"{len(unpinned)} from simulation or a search in floats"
        )
        unseen = [f"- a forged tightest case of {', '.join(row['id'] for row in unpinned)}"]
    lines = [
        f"The {len(rows)} rows agree with each other and have a release's {covered}. No proof was checked.",
        f"Recomputed: {len(refuted) - len(simulated)} exact witnesses, and the tightest cases of "
        f"{', '.join(recomputed)}.",
        f"The second opinion agrees on {', '.join(second_opinion.STATEMENTS)}.",
        "This check cannot see:",
        "- whether a proof is right; `bordatheory prove` checks those in Coq, and `verify` the solver's",
        *unseen,
        "- a forged simulation" + "".join(f", such as the witness of {name}" for name in simulated),
        "- whether the cases were run, or the release's record copied",
    ]
    if document["version"] == 1:
        lines.append(
            "In a ledger of version 1, a proved claim may rest on givens and on claims that only hold."
        )
    return "\n".join(lines)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    path = parser.parse_args(arguments).file
    try:
        document = json.loads(path.read_bytes())
        if any((row["id"], row["origin"]) == ("fig-7-sushi", "user") for row in document["rows"]):
            parser.error(
                f"nothing was checked: in {path}, fig-7-sushi is about a user's file, which no release records. "
                "Run verify without --sushi"
            )
        found = list(checks(document))
    except (OSError, ValueError, TypeError, KeyError, AttributeError, ArithmeticError) as error:
        parser.error(f"cannot read {path} as the JSON output of verify: {error}")
    failures = []
    for label, check in found:
        try:
            check()
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
            failures.append(f"{label}: FAILS: {error}")
    print("\n".join(failures) or findings(document))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    sys.exit(main())
