"""The ledger is complete and as recorded."""

import graphlib
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from latex2mathml.converter import convert

from bordatheory.checking.claim import Origin, Verdict
from bordatheory.claims.achievability import upper_bounds
from bordatheory.claims.ledger import DEFINITIONS, FORMER_IDS, LEDGER, PARTS, verify
from bordatheory.claims.main_results import GISTS
from bordatheory.paper import formulas as paper
from bordatheory.symbols import alpha

ROOT = Path(__file__).parents[2]
NUMBERED = {"example": 2, "definition": 2, "lemma": 7, "proposition": 3, "theorem": 4}


def test_every_numbered_statement_is_a_claim_or_a_definition():
    claimed = {number for claim in LEDGER.values() for number in claim.equations}
    assert claimed | DEFINITIONS.keys() == set(range(1, 94))
    assert not claimed & DEFINITIONS.keys()
    assert {f"{kind}-{i + 1}" for kind, count in NUMBERED.items() for i in range(count)} <= LEDGER.keys()


def test_ids_are_unique_and_dependencies_exist_without_a_cycle():
    assert len(LEDGER) == sum(len(part.CLAIMS) for part in PARTS)
    graph = {claim.id: claim.rests_on + claim.printed_proof for claim in LEDGER.values()}
    assert set(graphlib.TopologicalSorter(graph).static_order()) == LEDGER.keys()


def test_the_report_reaches_every_recorded_verdict():
    """`report --check` holds this file to what `verify` computes."""
    rows = json.loads((ROOT / "reports" / "claims.json").read_bytes())["rows"]
    assert {row["id"]: row["verdict"] for row in rows} == {name: c.recorded for name, c in LEDGER.items()}
    assert not [row["id"] for row in rows if "did not go through" in (row["note"] or "")]
    assert Counter(row["verdict"] for row in rows if row["origin"] == "paper")["proved"] >= 25
    for row in rows:
        assert (row["verdict"] == "refuted") == bool(row["witness"]) == bool(row["correction"])
        assert (row["verdict"] == "refuted") == bool(row["severity"])
        assert (row["verdict"] == "proved") == bool(row["proof"])
    in_coq = {row["id"] for row in rows if row["proof"] == "coq"}
    ours = {
        "kl-any-top-sets",
        "theorem-4-explicit",
        "kl-exact",
        "theorem-2-error",
        "theorem-2-alpha",
        "rank-theorem",
        "live-theorem",
        "pattern-sums",
        "pattern-lower-bound",
        "pattern-alpha",
        "coins",
        "pair-tails",
        "item-tails",
    }
    assert in_coq == {*GISTS, "lemma-7", *ours}
    assert {LEDGER[name].origin for name in ours} == {Origin.OURS}


def test_every_id_of_the_first_release_still_resolves():
    stored = json.loads((ROOT / "tests" / "stored" / "claims-1.json").read_bytes())
    assert {FORMER_IDS.get(row["id"], row["id"]) for row in stored["rows"]} <= LEDGER.keys()


def test_only_what_the_authors_printed_is_refuted_and_each_slip_has_one_home():
    for claim in (claim for claim in LEDGER.values() if claim.correction):
        assert claim.origin is Origin.PAPER
        if first := LEDGER.get(claim.correction.same_slip_as):
            assert (first.correction.severity, first.correction.same_slip_as) == (
                claim.correction.severity,
                None,
            )


@pytest.mark.slow
def test_one_claim_is_shown_with_what_it_rests_on_and_its_coq_statement(cli):
    shown = cli("verify theorem-2").out
    assert "rests on lemma-6 (proved in Coq)" in shown
    assert "eq-62 (holds)" in " ".join(shown.split())
    assert "  all_err_at_least (F gap alpha) 0 (1 / 7).\n" in shown
    supports = cli("verify eq-21 --format json").json["supports"]
    assert {"id": "theorem-1", "verdict": "proved", "proof": "coq"} in supports


def test_the_tally_keeps_the_kinds_of_proof_apart():
    assert verify("lemma-7", "eq-30", "largest-gap", "eq-12").summary == (
        "4 claims: 1 proved in Coq, 1 proved by a solver, 1 proved in writing, 1 holds."
    )


def test_verify_fails_on_a_verdict_that_is_not_the_recorded_one(cli, monkeypatch):
    monkeypatch.setitem(LEDGER, "eq-15", replace(LEDGER["eq-15"], expected=Verdict.HOLDS))
    assert cli("verify eq-15").status == 1
    assert cli("verify eq-150").refused("did you mean")
    assert cli("verify eq-7").refused("it is a definition")


def test_our_results_are_marked_as_ours():
    assert not [c.id for c in LEDGER.values() if c.origin is not Origin.OURS and c.source.startswith("docs/")]


def test_the_mathematics_is_well_formed():
    for row in json.loads((ROOT / "reports" / "claims.json").read_bytes())["rows"]:
        texts = [row[key] or "" for key in ("statement", "note", "correction", "downstream", "omission")]
        for text in (*texts, *row["hypotheses"], *row["where"], *row["given"]):
            pieces = text.split("$")
            assert len(pieces) % 2 == 1
            assert not any("\\" in prose for prose in pieces[::2])
            assert not any("\\" in convert(latex) for latex in pieces[1::2])


@pytest.mark.parametrize("name", upper_bounds.BOUNDS)
def test_the_search_refutes_a_bound_with_a_doubled_alpha(name, monkeypatch):
    right = paper.FORMULAS[upper_bounds.BOUNDS[name]]
    wrong = replace(right, printed=right.expression.subs(alpha, 2 * alpha))
    monkeypatch.setitem(paper.FORMULAS, right.name, wrong)
    assert LEDGER[name].check(False).verdict is Verdict.REFUTED
