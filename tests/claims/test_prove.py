"""`prove` fails where it should. That it passes on the real development is a step of .ci/run."""

import re
import shutil
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest
import sympy
from sympy import Implies, Piecewise, Rational

from bordatheory import catalogue
from bordatheory.checking import sources
from bordatheory.checking.coq import cross_check
from bordatheory.checking.coq.compiler import compile_all
from bordatheory.checking.coq.goals import printed_text
from bordatheory.checking.coq.printer import UnprintableError, natural, real
from bordatheory.checking.coq.record import coq_goals, read_sources
from bordatheory.checking.statement import Statement, formulas_used
from bordatheory.claims import prove
from bordatheory.claims.ledger import LEDGER
from bordatheory.errors import ProofError
from bordatheory.symbols import alpha, k, m, n

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("coqc"), reason="Coq is not installed")]

GOALS = coq_goals(LEDGER.values())
FORMULAS = formulas_used(formula.symbol for statement in GOALS.values() for formula in statement.formulas)
SOUND = "Theorem easy : Statements.easy. Proof. exact I. Qed."


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """Makes `prove` work on a development of one statement, with this text as its proof."""
    monkeypatch.setattr(sources, "COQ", tmp_path)
    monkeypatch.setattr(prove, "LEDGER", {})
    monkeypatch.setattr(prove, "printed_text", lambda _: "")
    monkeypatch.setattr(prove, "cross_check", lambda: "Example one : 1 = 1. Proof. easy. Qed.")

    def write(results):
        (tmp_path / "Statements.v").write_text("Definition easy := True.\n")
        (tmp_path / "Results.v").write_text(f"From Borda Require Statements.\n{results}\n")

    return write


def test_a_sound_development_is_recorded_and_a_change_is_noticed(tiny, cli, tmp_path):
    tiny(SOUND)
    assert (cli("prove --check").status, list(tmp_path.glob("*.json"))) == (1, [])
    assert cli("prove --format json").rows == [{"statement": "easy", "claims": []}]
    assert cli("prove --check").status == 0
    tiny(SOUND + " ")
    assert "stale" in cli("prove --check").err


@pytest.mark.parametrize(
    ("results", "cause"),
    [
        ("Theorem easy : Statements.easy. Admitted.", "admitted, assumed or unchecked: Borda.Results.easy"),
        (f"Lemma unused : False. Admitted. {SOUND}", "Borda.Results.unused"),
        (f"Axiom unused : False. {SOUND}", "Borda.Results.unused"),
        (f"Unset Guard Checking. Fixpoint loop (n : nat) : False := loop n. {SOUND}", "Borda.Results.loop"),
        (f"Unset Universe Checking. Definition big : Set := Type. {SOUND}", "Borda.Results.big"),
        (
            "Require ProofIrrelevance. Definition easy := let _ := ProofIrrelevance.proof_irrelevance in I.",
            "beyond the standard reals: ProofIrrelevance.proof_irrelevance",
        ),
        ("Theorem easy : 1 = 1. Proof. easy. Qed.", "a statement has no proof"),
        ("", "a statement has no proof"),
        ("Theorem easy : Statements.easy. Proof. exact 0. Qed.", "Results.v does not compile, at easy"),
    ],
)
def test_an_unsound_development_fails_and_leaves_no_record(tiny, cli, tmp_path, results, cause):
    tiny(results)
    run = cli("prove")
    assert (run.status, run.out, list(tmp_path.glob("*.json"))) == (1, "", [])
    assert cause in run.err
    assert not (tmp_path / "Printed.v").exists()


@pytest.mark.parametrize("examples", [("1 = 2", "1 = 1"), ("1 = 1", "1 = 2")])
def test_a_false_example_fails_in_any_part_of_the_cross_check(tiny, cli, monkeypatch, examples):
    tiny(SOUND)
    text = "".join(f"Example e{index} : {goal}. Proof. easy. Qed.\n" for index, goal in enumerate(examples))
    monkeypatch.setattr(prove, "cross_check", lambda: text)
    assert f"does not compile, at e{examples.index('1 = 2')}" in cli("prove --jobs 2").err


def test_a_missing_file_is_named(tiny, cli, tmp_path):
    tiny(SOUND)
    (tmp_path / "Results.v").unlink()
    assert "lacks Results.v" in cli("prove").err


def past_100(expression, change):
    return Piecewise((change(expression), n > 100), (expression, True))


def assert_tie_breaks(built, goals):
    """Where a statement has changed, its own proof must break, so the others are skipped to save time."""
    compile_all(built, {"Printed.v": printed_text(goals)}, 1)
    files = {name: read_sources(sources.COQ)[name] for name in ("Proofs/Agreement.v", "Tie.v")}
    changed = next((name for name in goals if goals[name] is not GOALS[name]), None)
    if changed:
        others = rf"^(Theorem (?!{changed} ).*?)^Proof\..*?Qed\."
        files["Tie.v"] = re.sub(others, r"\1Admitted.", files["Tie.v"], flags=re.M | re.S)
    with pytest.raises(ProofError, match=rf"(Agreement|Tie)\.v does not compile, at {changed or ''}\w*:"):
        compile_all(built, files, 1)


@pytest.mark.parametrize("formula", FORMULAS, ids=lambda formula: formula.name)
def test_a_formula_that_is_wrong_only_past_100_items_breaks_the_proof(built, formula, monkeypatch):
    wrong = replace(formula, printed=past_100(formula.printed, lambda value: 2 * value))
    monkeypatch.setitem(catalogue.FORMULAS, formula.name, wrong)
    assert_tie_breaks(built, GOALS)


@pytest.mark.parametrize(
    ("name", "index"),
    [(name, index) for name in sorted(GOALS.keys() - {"lemma_1"}) for index in range(len(GOALS[name].goals))],
)
def test_so_does_a_bound_even_if_it_is_only_weaker(built, name, index):
    statement = GOALS[name]
    goals = list(statement.goals)
    is_conditional = isinstance(goals[index], Implies)
    premise, goal = goals[index].args if is_conditional else (True, goals[index])
    weaker = past_100(goal.rhs, lambda bound: bound / 2 if goal.rel_op == ">=" else 2 * bound)
    goals[index] = Implies(premise, goal.func(goal.lhs, weaker))
    wrong = Statement(*goals, assuming=statement.assuming, about=statement.about)
    assert_tie_breaks(built, GOALS | {name: wrong})


@pytest.mark.parametrize("index", range(1, 5))
def test_so_does_a_hypothesis_of_theorem_2_that_lapses(built, index):
    statement = GOALS["theorem_2"]
    assuming = list(statement.assuming)
    assuming[index] |= n > 100
    assert_tie_breaks(
        built, GOALS | {"theorem_2": Statement(*statement.goals, assuming=assuming, about=statement.about)}
    )


@pytest.mark.parametrize("index", range(1, 5))
def test_so_does_a_threshold_of_rank_even_if_it_is_only_higher(built, index):
    statement = GOALS["rank_theorem"]
    assuming = list(statement.assuming)
    assuming[index] = sympy.Eq(assuming[index].lhs, assuming[index].rhs + 1)
    wrong = Statement(*statement.goals, assuming=assuming, about=statement.about)
    assert_tie_breaks(built, GOALS | {"rank_theorem": wrong})


def test_so_does_a_bound_of_the_coin_theorem_even_if_it_is_only_lower(built):
    statement = GOALS["coins_theorem"]
    (goal,) = statement.goals
    wrong = Statement(goal.lhs >= goal.rhs - 1, assuming=statement.assuming, about=statement.about)
    assert_tie_breaks(built, GOALS | {"coins_theorem": wrong})


@pytest.mark.parametrize(
    ("engine", "spoil", "example"),
    [
        ("associated_scores", lambda scores: [scores[0] + Fraction(1, 10**9), *scores[1:]], "scores_literal"),
        ("hard_scores", lambda scores: scores[::-1], "scores_symmetric"),
        ("score_gap", lambda gap: gap + Fraction(1, 10**9), "gap"),
        ("hard_divergence", lambda kl: kl * Fraction(1001, 1000), "kl_symmetric"),
        ("kl_divergence", lambda kl: kl * Fraction(999, 1000), "kl_literal"),
        ("error_probability", lambda error: error + Fraction(1, 10**9), "error_ties"),
        ("pattern_scores", lambda scores: scores[::-1], "pattern_sums"),
        ("pattern_divergence", lambda kl: kl * Fraction(1001, 1000), "pattern_sums"),
        ("pattern_information", lambda value: value + Fraction(1, 10**9), "pattern_sums"),
        ("PlaceBudget", lambda budget: vars(budget).update(_n=budget._n + 1) or budget, "budget"),
        ("CoinSums", lambda sums: replace(sums, p_in=sums.p_in + Fraction(1, 10**9)), "coin_gap"),
        ("CoinSums", lambda sums: replace(sums, p_out=sums.p_out + Fraction(1, 10**9)), "overlap"),
        ("more_than_at_most", lambda chance: chance / 9, "more_than"),
    ],
)
def test_a_wrong_engine_fails_the_cross_check(built, monkeypatch, engine, spoil, example):
    right = getattr(cross_check, engine)
    monkeypatch.setattr(cross_check, engine, lambda *given, **named: spoil(right(*given, **named)))
    header, *examples = cross_check.cross_check().split("\nExample ")
    first = next(text for text in examples if text.startswith(example))
    with pytest.raises(ProofError, match=f"does not compile, at {example}"):
        compile_all(built, {"CrossCheck.v": f"{header}\nExample {first}"}, 1)


def random_expression(random, depth):
    if not depth:
        return random.choice(
            [n, m, k, alpha, Rational(random.randint(-5, 5), 3), sympy.binomial(n - k, m - 1)]
        )
    a, b = (random_expression(random, depth - 1) for _ in range(2))
    return random.choice(
        [a + b, a - b, a * b, a / b, -(a**2), b**-3, sympy.ff(n - 1, k) - sympy.factorial(m) / a]
    )


def test_a_printed_term_has_the_value_that_sympy_gives_it(built):
    random, point, examples = Random(11), {n: 7, m: 3, k: 2, alpha: Rational(5, 7)}, []
    while len(examples) < 40:
        expression = random_expression(random, 3)
        if (value := expression.subs(point)).is_Rational and not any(
            power.base.subs(point) == 0 for power in expression.atoms(sympy.Pow)
        ):
            examples.append(
                f"Goal {real(expression).text} = {value} :> R.\n"
                "Proof. cbv -[Rplus Rmult Rminus Ropp Rdiv Rinv IZR]; field. Qed."
            )
    header = (
        "From Borda Require Import Definitions.\nCoercion INR : nat >-> R.\nDefinition alpha := 5 / 7.\n"
        "#[local] Instance s : setting := Build_setting 7 3 2 1 1 (fun=> 1).\n"
    )
    compile_all(built, {"Terms.v": header + "\n".join(examples)}, 1)
    with pytest.raises(ProofError):
        compile_all(built, {"Terms.v": header + examples[0].replace(" :> R", " + 1 :> R")}, 1)


@pytest.mark.parametrize(("printer", "term"), [(real, sympy.acos(alpha)), (natural, alpha), (natural, n / 2)])
def test_a_term_with_no_faithful_form_is_refused(printer, term):
    with pytest.raises(UnprintableError):
        printer(term)
