"""The label `coq` is earned by each figure: a wrong step takes the label away, or the whole answer."""

import shutil
from dataclasses import replace
from fractions import Fraction

import pytest
from sympy import Min

from bordatheory import InputError, plan, sharp_gaps, symbols
from bordatheory.checking import sources
from bordatheory.checking.statement import Statement
from bordatheory.claims.ledger import LEDGER
from bordatheory.errors import UnconfirmedError
from bordatheory.model.design import RandomSubsets
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.paper import formulas as paper
from bordatheory.planning import gaps, rows
from bordatheory.planning.theorems import THEOREMS
from bordatheory.sharp.lower import bounds, coins, search
from bordatheory.sharp.lower.from_paper import Theorem2
from bordatheory.sharp.upper import bound, from_paper, guarantees, problem, tables

ROUNDS = {"n": 400, "m": 2, "k": 3, "p": 1, "gap": 0.05, "error": 0.05}
RANKINGS = {"n": 20, "m": 4, "k": 3, "gap": 0.05, "error": 0.05}
SKEWED = {"n": 30, "m": 10, "k": 27, "beta": "plurality", "gap": 0.01, "error": 0.05}
GAP = {"n": 20, "m": 2, "k": 3, "p": 0.5, "r": 400, "error": 0.1}
ERROR = {"n": 20, "m": 2, "k": 3, "p": 0.5, "r": 400, "gap": 0.1}
TOLERANT = {**ROUNDS, "n": 12, "k": 5, "tolerance": 2}
ALPHA = {"n": 20, "m": 2, "k": 3, "r": 106, "error": "1/7", "sharp": True}


def answer(question, proof="coq"):
    solve = sharp_gaps if "sharp" in question else plan
    (row,) = solve(**{key: value for key, value in question.items() if key != "sharp"}, proof=proof)
    return row


def formula(name, factor):
    right = getattr(paper, name)
    return paper, name, replace(right, printed=right.printed * factor)


def result(owner, name, change):
    right = getattr(owner, name)
    return owner, name, lambda *given, **named: change(right(*given, **named))


def attribute(owner, name, change):
    right = vars(owner)[name]
    return owner, name, property(lambda self: change(right.__get__(self, owner)))


def figure(owner, name, change):
    return result(owner, name, lambda found: replace(found, value=change(found.value)))


def scaled(factor):
    return lambda value: Enclosure.exactly(Fraction(value.upper) * Fraction(factor), value.safe)


# Each errs to the unsafe side.
MUTANTS = {
    "alpha_at_error": (ROUNDS, formula("ALPHA_AT_ERROR", Min(1, 100 / symbols.n))),
    "alpha_at_error, slightly": (ALPHA, formula("ALPHA_AT_ERROR", Fraction(999, 1000))),
    "the pairs of Theorem 3": (TOLERANT, result(from_paper, "_alpha", lambda alpha: alpha * 0.99)),
    "the gap of an alpha": (GAP, result(from_paper, "gap_per_alpha", lambda gap: gap * 0.99)),
    "the alpha of a gap": (ALPHA, result(guarantees, "gap_per_alpha", lambda gap: gap * 1.01)),
    "Theorem 3 at another alpha": (ERROR, formula("THEOREM_3", Fraction(99, 100))),
    "the rounds of a gap": (ROUNDS, result(rows, "paper_rounds", lambda rounds: rounds - 1)),
    "alpha_bar": (
        ALPHA,
        result(gaps, "gap_row", lambda row: {**row, "alpha_lower": scaled("1.01")(row.alpha_lower)}),
    ),
    "the hypotheses of Theorem 2": ({**ALPHA, "k": 15}, (paper, "CONVERSE_SETTING", ())),
    "the gap of Theorem 2": (GAP, attribute(Theorem2, "gap", lambda gap: gap * 30)),
    "the factor of the tail lemma": (RANKINGS, result(bound, "log_factor", lambda log: log - 0.2)),
    "the limits on the scores": (SKEWED, result(tables.Side, "limits", lambda limits: limits - 0.01)),
    "the budgets": (RANKINGS, result(tables.Tables, "budgets", lambda budgets: budgets - 0.1)),
    "the sides": (RANKINGS, attribute(problem.Problem, "sides", lambda sides: (sides[0], sides[1] - 2))),
    "the shared rankings": (RANKINGS, attribute(problem.Problem, "shared", lambda share: share / 2)),
    "another centre": (
        RANKINGS,
        (problem.Problem, "analysed", property(lambda self: replace(self, centre=Fraction(1, 2)))),
    ),
    "the exposure": (RANKINGS, attribute(RandomSubsets, "expected_rankings", lambda count: count * 2)),
    "the rounding of a gap": (GAP, figure(rows, "sufficient_gap", scaled("0.99"))),
    "the rounding of an error": (ERROR, result(guarantees, "error_from_log", lambda error: error / 2)),
    "the overflow of the coins": (RANKINGS, result(coins, "chance_above", lambda chance: chance / 9)),
    "the error that coins need": (RANKINGS, result(coins.Coins, "needed_error", lambda error: error * 0.99)),
    "the gap of the coins": (GAP, result(coins.CoinFamily, "gap", lambda gap: gap * 1.0001)),
    "the unit of a lower alpha": (ALPHA, result(bounds, "THRESHOLD", scaled("0.99"))),
    "the necessary size": (RANKINGS, figure(rows, "necessary_size", lambda size: size + 20)),
    "a method that Coq lacks": (RANKINGS, (coins.Coins, "name", "race-middle")),
}


@pytest.mark.slow
def test_every_method_in_coq_earns_the_label(monkeypatch):
    found = [answer(question) for question in (ROUNDS, RANKINGS, SKEWED, GAP, ERROR, TOLERANT, ALPHA)]
    monkeypatch.setattr("bordatheory.sharp.upper.search.FORMS", (bound.ItemTails(True),))
    found.append(answer(RANKINGS))
    monkeypatch.setattr(search.Search, "_coins", lambda *_: None)
    monkeypatch.setattr(guarantees, "least_lead", lambda *_: None)
    found += [answer(question) for question in (GAP, ALPHA, {**ROUNDS, "n": 20, "gap": 0.001})]
    assert {method for row in found for method in row.methods.values()} == set(THEOREMS)
    assert {proof for row in found for proof in row.proofs.values()} == {"coq"}
    assert {found["proof"] for row in found for found in row.certificates.values()} == {"coq"}


@pytest.mark.slow
@pytest.mark.parametrize("name", MUTANTS)
def test_a_wrong_step_leaves_no_answer(monkeypatch, name):
    question, mutant = MUTANTS[name]
    monkeypatch.setattr(*mutant)
    with pytest.raises(UnconfirmedError, match=r"does not confirm|has no theorem in Coq"):
        answer(question)


def test_a_wrong_bound_of_the_paper_is_refused_with_any_proof(monkeypatch, cli):
    monkeypatch.setattr(*MUTANTS["alpha_at_error"][1])
    assert cli("plan --n 400 --m 2 --k 3 --p 1 --gap 0.05 --error 0.05").refused("theorem-3, evaluated again")


def _edit_a_proof(monkeypatch, tmp_path):
    monkeypatch.setattr(sources, "COQ", shutil.copytree(sources.COQ, tmp_path / "coq"))
    (sources.COQ / "Proofs" / "Fano.v").write_text("")


def _edit_a_formula(monkeypatch, _):
    monkeypatch.setitem(vars(paper.H), "printed", paper.H.printed * 2)


def _edit_a_statement(claim):
    def edit(monkeypatch, _):
        old = LEDGER[claim].statement
        new = Statement(*old.goals, assuming=old.assuming[:-1], about=old.about)
        monkeypatch.setitem(LEDGER, claim, replace(LEDGER[claim], statement=new))

    return edit


@pytest.mark.parametrize("edit", [_edit_a_proof, _edit_a_formula, _edit_a_statement("coins")])
def test_a_stale_record_takes_the_label_away(monkeypatch, tmp_path, edit):
    monkeypatch.setattr(search.Search, "_beyond_coq", lambda *_: [])
    assert answer(RANKINGS, "any").proofs["rankings_necessary"] == "coq"
    edit(monkeypatch, tmp_path)
    row = answer(RANKINGS, "any")
    assert {*row.proofs.values(), *(found["proof"] for found in row.certificates.values())} == {"written"}
    for question in (RANKINGS, ALPHA):
        with pytest.raises(InputError, match=r"stale.*--proof any"):
            answer(question)


@pytest.mark.parametrize(
    ("question", "mutant", "keys"),
    [
        (RANKINGS, figure(rows, "sufficient_size", lambda _: 100), "rankings = 100 .* rankings_necessary"),
        (ROUNDS, result(rows, "paper_rounds", lambda _: 1), "rounds_paper = 1 .* rounds_necessary"),
        (GAP, figure(rows, "necessary_gap", scaled(2)), "gap = .* gap_necessary"),
        (ALPHA, figure(gaps, "alpha_upper", scaled("0.5")), "sharp_upper = .* sharp_lower"),
    ],
)
def test_what_suffices_is_never_below_what_is_necessary(monkeypatch, question, mutant, keys):
    monkeypatch.setattr(*mutant)
    monkeypatch.setattr("bordatheory.planning.theorems.CoqTheorems.confirm", lambda *_: None)
    with pytest.raises(UnconfirmedError, match=keys):
        answer(question, "any")
