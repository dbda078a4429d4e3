"""Changes that must not leave a claim proved."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import sympy
from sympy import Eq, Piecewise, Rational

from bordatheory import catalogue
from bordatheory.checking.cases import case, examine, on_cases
from bordatheory.checking.claim import Claim, Finding, ProofKind, Verdict
from bordatheory.checking.runner import run_claim, settled
from bordatheory.checking.solver import Solver
from bordatheory.checking.statement import Statement
from bordatheory.checking.written import Written
from bordatheory.claims.achievability import lower_bounds
from bordatheory.claims.ledger import LEDGER, verify
from bordatheory.paper import formulas as paper
from bordatheory.paper import refinements
from bordatheory.symbols import k, m, n, p

ROOT = Path(__file__).parents[2]
TRUE_CASES = on_cases(lambda _: [case(1, "<=", 2)], "one case")


def as_claim(correction):
    return Claim(id="mended", statement=correction.statement, check=correction.check, proof=correction.proof)


BY_MACHINE = {
    claim.id: claim
    for entry in LEDGER.values()
    for claim in [replace(as_claim(entry.correction), id=entry.id) if entry.correction else entry]
    if claim.proof and claim.proof.kind is not ProofKind.WRITTEN
}


def proves(claim, **changes):
    """With cases that hold whatever is stated, so that only the proof is on trial."""
    return run_claim(replace(claim, check=TRUE_CASES, **changes), ledger=LEDGER).verdict is Verdict.PROVED


def restated(statement, goals=None, assuming=None):
    assuming = statement.assuming if assuming is None else assuming
    return Statement(*(goals or statement.goals), assuming=assuming, about=statement.about)


def turned_round(goal):
    """Each inequality points the other way, and each equation is off by one."""
    if isinstance(goal, sympy.Implies):
        return sympy.Implies(goal.args[0], turned_round(goal.args[1]))
    if isinstance(goal, sympy.Equivalent | sympy.And):
        return goal.func(turned_round(goal.args[0]), *goal.args[1:])
    return Eq(goal.lhs, goal.rhs + 1) if isinstance(goal, Eq) else goal.func(goal.rhs, goal.lhs)


@pytest.mark.slow
@pytest.mark.parametrize("name", BY_MACHINE)
def test_the_statement_shown_is_the_statement_proved(name):
    claim = BY_MACHINE[name]
    goals = claim.statement.goals
    assert proves(claim)
    assert not proves(claim, statement=claim.statement.text)
    for index, goal in enumerate(goals):
        wrong = restated(claim.statement, [*goals[:index], turned_round(goal), *goals[index + 1 :]])
        assert wrong.text != claim.statement.text
        assert not proves(claim, statement=wrong)


@pytest.mark.parametrize(
    ("name", "dropped"),
    [
        ("eq-64", n >= 7),
        ("eq-64", 2 * k <= n),
        ("eq-63", paper.ENOUGH_ROUNDS.condition),
        ("eq-78", p <= Rational(1, 2)),
    ],
)
def test_a_proof_needs_its_hypotheses(name, dropped):
    statement = LEDGER[name].statement
    assert dropped in statement.assuming
    weaker = [n >= 6 if condition == (n >= 7) == dropped else condition for condition in statement.assuming]
    assert not proves(
        LEDGER[name], statement=restated(statement, assuming=[c for c in weaker if c != dropped])
    )


@pytest.mark.parametrize("kept", [(), (0,), (0, 1), (0, 2), (1, 2)])
def test_eq_64_needs_every_step(kept):
    steps = LEDGER["eq-64"].proof.logarithms
    assert not proves(LEDGER["eq-64"], proof=Solver([steps[index] for index in kept]))


@pytest.mark.parametrize("name", ["eq-21", "eq-26", "eq-38", "eq-39", "pairwise-gap-reduced"])
def test_a_proof_can_use_only_what_its_claim_rests_on(name):
    assert not proves(LEDGER[name], rests_on=())


def test_an_empty_or_circular_argument_proves_nothing():
    with pytest.raises(TypeError, match="settled already"):
        Statement(Eq(1, 1))
    for assuming in ([n < 10], [n < 2], [m > n]):
        assert not proves(LEDGER["eq-22"], statement=Statement(n < 10, assuming=assuming))


def test_a_term_that_cancels_must_still_be_defined():
    statement = Statement(
        Eq(paper.HARD_GAP.symbol * (n - m) / (n - 2), paper.HARD_GAP.symbol), assuming=[Eq(m, 2)]
    )
    assert not proves(LEDGER["eq-20"], statement=statement)
    assert proves(LEDGER["eq-20"], statement=restated(statement, assuming=[Eq(m, 2), n >= 3]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "factor", "beyond", "names"),
    [
        ("rho", Rational(1, 2), n > 9, "eq-20 alpha-bar-at-m-2 theorem-1 lemma-6"),
        ("spread", Rational(1, 100), n > 100, "eq-31 eq-21 proposition-1"),
        ("g", 100, n > 60, "g-at-q-1 g-h-at-m-2 theorem-2 theorem-2-error theorem-2-alpha"),
        ("q", 2, n > 60, "kl-exact"),
        ("alpha_bar_exact", 2, n > 60, "theorem-2-alpha"),
        ("h", Rational(1, 2), m > 7, "h-two-forms h-at-q-1 proposition-3"),
    ],
)
def test_a_formula_that_is_wrong_off_the_grid_breaks_the_proofs(monkeypatch, formula, factor, beyond, names):
    right = catalogue.FORMULAS[formula]
    wrong = replace(right, printed=right.printed * Piecewise((factor, beyond), (1, True)))
    monkeypatch.setitem(catalogue.FORMULAS, formula, wrong)
    assert [row.id for row in verify(*names.split()) if row.verdict is Verdict.PROVED] == []


@pytest.mark.slow
def test_nothing_stays_proved_on_a_refuted_proposition_3(tmp_path):
    for folder in ("bordatheory", "verification/coq"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    source = tmp_path / "bordatheory" / "paper" / "formulas.py"
    source.write_text(
        source.read_text("utf-8").replace("r * p * h * 4 * delta", "r * p * h / 1000 * delta"), "utf-8"
    )
    names = ["proposition-3", "eq-62", "theorem-2", "eq-38"]
    command = [sys.executable, "-m", "bordatheory", "verify", *names, "--jobs=1", "--format=json"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    verdicts = [row["verdict"] for row in json.loads(run.stdout)["rows"]]
    assert (run.returncode, verdicts[0], "proved" in verdicts) == (1, "refuted", False)


def test_a_claim_is_proved_only_if_all_that_it_uses_is(monkeypatch):
    claim = replace(LEDGER["largest-gap"], rests_on=("place-budget",))
    assert verify(claim)[0].verdict is Verdict.PROVED
    monkeypatch.setitem(LEDGER, "place-budget", replace(LEDGER["place-budget"], proof=None))
    (row,) = verify(claim)
    assert (row.verdict, row.proof, row.given, row.as_recorded) == (Verdict.HOLDS, None, (), False)
    assert (row.method, row.note) == (
        "literal enumeration",
        "Its proof uses what is not proved: place-budget.",
    )


@pytest.mark.parametrize("support", ["eq-15", "eq-12", "no-such-claim"])
def test_no_refuted_unproved_or_unknown_claim_supports_a_proof(support):
    assert verify(replace(LEDGER["eq-22"], rests_on=(support,)))[0].verdict is Verdict.HOLDS


def test_claims_that_rest_on_each_other_are_not_proved():
    false = Statement(n < 10)
    circle = {
        name: Claim(id=name, statement=false, check=TRUE_CASES, proof=Solver(), rests_on=(other,))
        for name, other in ("ab", "ba")
    }
    rows = settled(run_claim(claim, ledger=circle) for claim in circle.values())
    assert [row.verdict for row in rows] == [Verdict.HOLDS] * 2


def test_a_written_proof_must_list_its_statement():
    claim = LEDGER["largest-gap"]
    assert proves(claim)
    assert not proves(claim, statement="Every $n$ is below 10.")
    assert not proves(claim, hypotheses=("a further one",))
    assert not proves(claim, proof=Written("docs/proofs/threshold.md"))
    assert not proves(claim, proof=Written("docs/missing.md"))


@pytest.mark.parametrize(("cases", "verdict"), [([case(3, "<=", 2)], "refuted"), ([], "undecided")])
@pytest.mark.parametrize("name", ["lemma-1", "eq-22", "largest-gap"])
def test_no_proof_overrides_its_cases(name, cases, verdict):
    row = run_claim(replace(LEDGER[name], check=lambda _: examine(cases, "")), ledger=LEDGER)
    assert (row.verdict, row.proof) == (verdict, None)


def test_a_check_cannot_call_itself_a_proof():
    boast = Claim(id="x", statement="", check=lambda _: Finding(verdict=Verdict.PROVED, method="", cases=1))
    assert verify(boast)[0].verdict is Verdict.HOLDS


def test_theorem_2_does_not_drop_the_cases_that_a_wrong_alpha_bar_puts_out_of_reach(monkeypatch):
    wrong = replace(paper.ALPHA_BAR, printed=5 * paper.ALPHA_BAR.printed)
    monkeypatch.setattr(paper, "ALPHA_BAR", wrong)
    monkeypatch.setattr(paper, "THEOREM_2", replace(paper.THEOREM_2, uses=(wrong,)))
    finding = lower_bounds.THEOREM_2.check(False)
    assert (finding.verdict, finding.cases) == (Verdict.UNDECIDED, 12)
    assert finding.note == "5 of the cases could not be decided."


def test_nor_does_theorem_2_alpha(monkeypatch):
    wrong = replace(refinements.ALPHA_BAR_EXACT, printed=2 * refinements.ALPHA_BAR_EXACT.printed)
    monkeypatch.setattr(refinements, "ALPHA_BAR_EXACT", wrong)
    finding = LEDGER["theorem-2-alpha"].check(False)
    assert (finding.verdict, finding.cases) == (Verdict.UNDECIDED, 12)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["theorem-2-error", "theorem-2-alpha"])
def test_the_sharper_forms_of_theorem_2_need_the_exact_divergence(monkeypatch, name):
    monkeypatch.setitem(LEDGER, "kl-exact", replace(LEDGER["kl-exact"], proof=None))
    assert verify(name)[0].verdict is Verdict.HOLDS
