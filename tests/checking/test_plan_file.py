"""A plan proves its own answer in Coq."""

import shutil
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest

from bordatheory import InputError, LimitError, plan, plan_proof
from bordatheory.checking import sources
from bordatheory.checking.coq import plans
from bordatheory.checking.coq.compiler import STANDARD_AXIOMS, compile_all
from bordatheory.checking.coq.necessary_file import BracketStatement, necessary_half, with_necessary_size
from bordatheory.checking.coq.plan_file import PARAMETERS, PlanStatement, plan_file, statement_in
from bordatheory.checking.coq.plans import build_checker, check_against
from bordatheory.claims.ledger import LEDGER
from bordatheory.claims.sharp.coins_theorem import CoinInstance
from bordatheory.errors import ProofError
from bordatheory.model.design import read_design
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import working_precision
from bordatheory.planning.theorems import THEOREMS
from bordatheory.sharp.upper import search
from bordatheory.sharp.upper.bound import ItemTails, PairTails
from bordatheory.sharp.upper.guarantees import planned_centre, sufficient_size

pytestmark = pytest.mark.slow

needs_coq = pytest.mark.skipif(not shutil.which("coqc"), reason="Coq is not installed")

LINEAR = {"n": 20, "m": 4, "k": 3, "gap": 0.05, "error": 0.05}
SKEWED = {"n": 12, "m": 4, "k": 5, "tolerance": 1, "beta": "dowdall", "p": 0.6, "gap": 0.05, "error": 0.01}


def certified(question, form=None):
    """The sufficient size by that form of the bound, as a figure."""
    question = dict(question)
    gap, error, tolerance = (Fraction(str(question.pop(key, 0))) for key in ("gap", "error", "tolerance"))
    setting = Setting(**question)
    design = read_design(setting, None if "p" in question else 1)
    with pytest.MonkeyPatch.context() as patch:
        centre = planned_centre(setting, int(tolerance))
        patch.setattr(search, "FORMS", (form,) if form else search.FORMS)
        found = sufficient_size(setting, design, gap, error, int(tolerance), centre, only_coq=True)
    figure = SimpleNamespace(
        setting=setting, design=design.resized(found.value), certificate=found.certificate
    )
    vars(figure).update(tolerance=int(tolerance), centre=centre, gap=gap, quantity=design.unit)
    return figure


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plan")
    build_checker(folder, BracketStatement.checker)
    return folder


def compile_plan(folder, text):
    compile_all(folder, {"Trial.v": text}, 1)


@needs_coq
def test_a_plan_proves_its_own_answer_from_the_axioms_of_the_reals(checker):
    found = certified(LINEAR)
    text, size = plan_file(found.certificate), found.design.size
    assert f"{size:,} rankings of random subsets suffice for the count with centre 1/2" in text
    assert f"@count_errs_at_most study (at_random (Z.to_nat {size})) (1 / 2) 0 (1 / 20) (1 / 20)." in text
    assert check_against(checker, text, statement_in(text)) == sorted(STANDARD_AXIOMS)


@needs_coq
@pytest.mark.parametrize(
    "question",
    [
        {"n": 30, "m": 10, "k": 27, "beta": "plurality", "gap": 0.03, "error": 0.05},
        {"n": 9, "m": 3, "k": 3, "beta": "dowdall", "gap": 0.1, "error": 0.05, "p": 0.5, "tolerance": 1},
        {"n": 7, "m": 7, "k": 5, "beta": "plurality", "rankings": 900, "error": 1e-6},
        {"n": 12, "m": 5, "k": 2, "beta": "quadratic", "gap": 0.1, "rankings": 3000},
    ],
)
def test_coq_accepts_what_plan_answers(checker, question):
    (row,) = table = plan(**question, proof="coq")
    compile_plan(checker, text := plan_proof(table))
    stated = statement_in(text)
    assert (stated.gap, stated.error) == tuple(
        Fraction(getattr(row[key], "upper", row[key])) for key in ("gap", "error")
    )
    assert (stated.rankings or stated.setting.r) == row["rankings" if row.p is None else "rounds"]


@needs_coq
@pytest.mark.parametrize(
    ("question", "form"),
    [
        (LINEAR, PairTails(True)),
        (SKEWED, PairTails(False)),
        (LINEAR, ItemTails(False)),
        (SKEWED, ItemTails(True)),
        ({"n": 3, "m": 2, "k": 1, "gap": 0.7, "error": 0.1}, PairTails(True, False)),
    ],
)
def test_coq_and_the_confirmation_find_the_same_bound_to_seven_digits(checker, question, form):
    found, theorem = certified(question, form), THEOREMS[form.method]
    with working_precision(400):
        bound = float(theorem.error_bound(LEDGER[theorem.claim].statement, found))
    assert 0.3 < bound / question["error"] < 1
    compile_plan(checker, plan_file(found.certificate | {"error": repr(bound * (1 + 1e-7))}))
    with pytest.raises(ProofError, match="the certificate does not show"):
        compile_plan(checker, plan_file(found.certificate | {"error": repr(bound * (1 - 1e-7))}))


@needs_coq
def test_another_centre_serves_only_where_all_items_are_shown_equally_often(checker):
    for even in (SKEWED | {"p": 1}, LINEAR | {"n": 4, "k": 2}):
        compile_plan(checker, plan_file(certified(even, PairTails(True)).certificate | {"centre": "-1"}))
    with pytest.raises(ProofError):
        compile_plan(checker, plan_file(certified(LINEAR, PairTails(True)).certificate | {"centre": "-1"}))


RELEASED = (Path(__file__).parents[1] / "stored" / "plan-rounds.v").read_text(encoding="utf-8")
THEOREM = RELEASED[RELEASED.index("Theorem plan_suffices") : RELEASED.index("Proof.")]
OPENING, PROOF = RELEASED.split(THEOREM)
TOO_GOOD = THEOREM.replace("(1 / 20).", "(1 / 1000).")


@needs_coq
def test_prove_shows_the_statement_that_coq_checked_and_no_comment(checker, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(
        plans, "build_checker", lambda to, *_: shutil.copytree(checker, to, dirs_exist_ok=True)
    )
    (tmp_path / "study.v").write_text(
        f'{OPENING}(* an (* earlier *) "*)" try\n{TOO_GOOD}*)\n{THEOREM}{PROOF}'
    )
    found = cli("prove --format json --plan", tmp_path / "study.v")
    (row,) = found.rows
    assert row["theorem"] == THEOREM.partition(":")[2].strip(" .\n")
    numbers = {"n": 9, "m": 3, "k": 3, "beta": "1,1/2,1/3", "p": "1/2", "r": 10**9, "rankings": None}
    assert row.items() >= (numbers | {"centre": "2/3", "tolerance": 1, "error": "1/20"}).items()
    assert "1,000,000,000 rounds at the rate 1/2 suffice" in found.json["summary"]


ANOTHER = "is not this statement"
EDITS = {
    "a new definition": (
        "Definition count_errs_at_most (s : setting) (d : design) (c : R) (t : nat) (g e : R) := True.\n"
        f"{TOO_GOOD}Proof. exact I. Qed.",
        ANOTHER,
    ),
    "a notation": (
        f'Notation "x / y" := (Rplus x y) : R_scope.\n{TOO_GOOD}Admitted.',
        ANOTHER,
    ),
    "our names in a module": (
        "Module Borda. Module PlanStatement. Definition study := 0. Definition statement := True.\n"
        f"End PlanStatement. End Borda.\n{TOO_GOOD}Abort. Definition plan_suffices := I.",
        ANOTHER,
    ),
    "a section variable": (
        f"Section S. Variable no : False.\n{TOO_GOOD}Proof. case: no. Qed. End S.",
        ANOTHER,
    ),
    "an admitted proof": (f"{TOO_GOOD}Admitted.", "admitted, assumed or unchecked"),
    "an axiom that is not used": (f"Axiom no : False.\n{THEOREM}{PROOF}", "unchecked: Borda.StudyPlan.no"),
    "a check switched off": (
        "Unset Guard Checking. Fixpoint no (i : nat) : False := no i. Set Guard Checking.\n"
        f"{TOO_GOOD}Proof. case: (no 0). Qed.",
        "unchecked: Borda.StudyPlan.no",
    ),
}


@needs_coq
@pytest.mark.parametrize("edit", EDITS)
def test_a_file_that_compiles_may_still_prove_no_plan(checker, edit):
    ending, cause = EDITS[edit]
    with pytest.raises(ProofError, match=cause):
        check_against(checker, OPENING + ending, statement_in(OPENING + ending))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (THEOREM, "Theorem plan_suffices :\n  True.\n", "must state plan_suffices once"),
        (THEOREM, f"Module Try. {TOO_GOOD}Abort. End Try. {THEOREM}", "must state plan_suffices once"),
        ("Definition study", "Definition other", "must state study once"),
        ("k := 3", "k := 9", "no plan: k must"),
        ("m := 3", "m := 4", "no plan: beta has 3 entries"),
        ("1; 1 / 2; 1 / 3]", "1; 1; 1]", "no plan: no model has a gap"),
        ("1; 1 / 2; 1 / 3]", "1; 1 / 0; 0]", "no plan: beta"),
        ("p := 1 / 2", "p := 2", "no plan: p must"),
        ("Z.to_nat 1000000000", "Z.to_nat 0", "no plan: r must"),
        ("(2 / 3) 1", "(2 / 3) 3", "no plan: tolerance must"),
        ("(14011023763727679 / 1000000000000000000000)", "(3 / 5)", "no plan: no model has a gap"),
        ("(1 / 20).", "1.", "no plan: error must"),
    ],
)
def test_a_vacuous_or_ill_formed_statement_is_no_plan(cli, tmp_path, old, new, cause):
    (tmp_path / "study.v").write_text(RELEASED.replace(old, new))
    run = cli("prove --plan", tmp_path / "study.v")
    assert (run.status, run.out) == (1, "")
    assert cause in run.err


@needs_coq
def test_changed_definitions_are_not_trusted(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "COQ", shutil.copytree(sources.COQ, tmp_path / "coq"))
    (sources.COQ / "CountDefinitions.v").write_text("Definition count_errs_at_most := True.")
    with pytest.raises(ProofError, match="not those of its record"):
        build_checker(tmp_path, PlanStatement.checker)


STUDY = LINEAR | {"method": "pair-tails", "tolerance": 0, "beta": "linear", "rankings": 13_800}
STUDY |= {"centre": "1/2", "analysed": "1/2"}


@pytest.mark.parametrize(
    ("change", "refusal", "cause"),
    [
        ({"method": "budgeted-split"}, InputError, "method"),
        ({"omega": None}, InputError, "lacks omega"),
        ({"rankings": None}, InputError, "lacks p"),
        ({"gap": "1). Admitted"}, InputError, "gap must be"),
        ({"n": 10**6}, LimitError, "the n of a proof"),
        ({"lambda": "1e9"}, LimitError, "an exponent"),
        ({"phi_square": "3"}, LimitError, "an exponent"),
        ({"error": "1e-300"}, LimitError, "digits"),
    ],
)
def test_a_bad_certificate_is_refused(change, refusal, cause):
    with pytest.raises(refusal, match=cause):
        plan_file(STUDY | dict.fromkeys(PARAMETERS["pair-tails"], "0.01") | change)


BRACKET = (
    "plan --n 9 --m 3 --k 3 --gap 0.1 --error 0.05 --p 0.5 --tolerance 1 --proof coq --format json --coq"
)


@needs_coq
@pytest.mark.parametrize("size", ["rankings", "rankings_necessary"])
def test_a_theorem_whose_size_was_edited_fails_with_the_cause(checker, size):
    planned = plan(n=2, m=2, k=1, gap="0.2", error="0.05", proof="coq")
    edited = plan_proof(planned).replace(f"Z.to_nat {planned[0][size]})", "Z.to_nat 60)")
    with pytest.raises(ProofError, match="not those of the certificate"):
        compile_plan(checker, edited)


@needs_coq
def test_a_file_brackets_the_size_and_both_halves_must_ask_the_same(checker, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(
        plans, "build_checker", lambda to, *_: shutil.copytree(checker, to, dirs_exist_ok=True)
    )
    (planned,) = cli(BRACKET, path := tmp_path / "study.v").rows
    found = cli("prove --format json --plan", path)
    assert (found.rows[0]["r"], found.rows[0]["necessary"]) == (
        planned["rounds"],
        planned["rounds_necessary"],
    )
    assert f"With fewer than {planned['rounds_necessary']} rounds, every estimator" in found.json["summary"]
    # This half is true as well, but of a smaller error than the plan's.
    first, mark, second = path.read_text().partition("Theorem plan_is_necessary")
    other = first + mark + second.replace("(1 / 20)", "(1 / 30)").replace("(1 # 20)", "(1 # 30)")
    with pytest.raises(ProofError, match=ANOTHER):
        check_against(checker, other, with_necessary_size(statement_in(other), other))


@needs_coq
def test_coq_finds_the_same_gap_and_error_of_the_coins_to_seven_digits(checker):
    setting, near = Setting(7, 3, 3), 1 - Fraction(1, 10**7)
    coins = CoinInstance(setting, 2, 3, 1, Fraction(11, 20), Fraction(1, 2), Fraction(9, 20))
    scores = coins.scores()
    gap, error = min(scores[:2]) - max(scores[-2:]), coins.bound(8, 3, 12, Fraction(3, 7))
    given = {
        "method": "coins-middle",
        "top": 2,
        "rest": 3,
        "chance": "0.45",
        "spread": "0.1",
        "middle": "0.5",
    }
    given |= {"coins": "8", "start": "0", "step": "1", "points": 9, "parts": 3}

    def half(gap, error):
        asked = PlanStatement(
            setting, 1, 99, *(x.limit_denominator(10**15) for x in (gap, error)), Fraction(0)
        )
        proof = necessary_half(asked, 13, given).partition("Definition plan_brackets")[0]
        return f"From Borda Require Import Definitions.\nDefinition study := {asked.setting_term}.\n{proof}"

    compile_plan(checker, half(gap * near, error * near))
    for too_much in ((gap / near, error * near), (gap * near, error / near)):
        with pytest.raises(ProofError, match="does not show that the size is necessary"):
            compile_plan(checker, half(*too_much))


def test_past_its_limit_the_necessary_size_is_left_out_and_both_file_and_command_say_so(cli, tmp_path):
    run = cli("plan --n 5 --m 2 --k 1 --gap 0.001 --error 0.1 --proof coq --coq", tmp_path / "study.v")
    text, note = (
        (tmp_path / "study.v").read_text(),
        "leaves out the necessary size: the limit on a candidate's coins",
    )
    assert (run.status, note in run.err, note in text) == (0, True, True)
    assert with_necessary_size(stated := statement_in(text), text) is stated


def test_a_necessary_size_in_another_form_is_refused():
    text = f"{RELEASED}Theorem plan_is_necessary : True. Proof. exact I. Qed."
    with pytest.raises(ProofError, match="must state plan_is_necessary once"):
        with_necessary_size(statement_in(text), text)
