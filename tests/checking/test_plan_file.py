"""A plan proves its own answer in Coq. The parameters are found here, in floats, with none of the package's bounds."""

import math
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from scipy.optimize import minimize

from bordatheory import InputError, LimitError, plan, plan_proof
from bordatheory.checking import sources
from bordatheory.checking.coq import plans
from bordatheory.checking.coq.compiler import STANDARD_AXIOMS, compile_all
from bordatheory.checking.coq.plan_file import PARAMETERS, PlanStatement, plan_file, statement_in
from bordatheory.checking.coq.plans import build_checker, check_against
from bordatheory.errors import ProofError

pytestmark = pytest.mark.slow

needs_coq = pytest.mark.skipif(not shutil.which("coqc"), reason="Coq is not installed")

LINEAR = {
    **{"n": 20, "m": 4, "k": 3, "tolerance": 0, "beta": ["1", "2/3", "1/3", "0"], "rankings": 13_800},
    **{"gap": "0.05", "error": "0.05", "centre": "1/2", "analysed": "1/2"},
}
SKEWED = {
    **{"n": 12, "m": 4, "k": 5, "tolerance": 1, "beta": ["1", "1/2", "1/3", "1/4"], "p": "3/5", "r": 40},
    **{"gap": "1/20", "error": "0.01", "centre": "9/20", "analysed": "9/20"},
}


def budgets(n, values):
    m, values = len(values), sorted(values, reverse=True)
    return [
        sum(
            v * (math.comb(i, j) * math.comb(n - 1 - i, m - 1 - j) / math.comb(n - 1, m - 1))
            for j, v in enumerate(values)
        )
        for i in range(n)
    ]


def log_bound(study, method):
    """The logarithm of the bound, as a function of the method's parameters."""
    n, m, k, tolerance = (study[name] for name in ("n", "m", "k", "tolerance"))
    centre, beta = Fraction(study["analysed"]), [Fraction(points) for points in study["beta"]]
    unit = max(1 - centre, centre - beta[-1])
    values, lead = [float((points - centre) / unit) for points in beta], float(Fraction(study["gap"]) / unit)
    rankings, p, eta = study.get("rankings"), float(Fraction(study.get("p", 1))), (m - 1) / (n - 1)
    exposure = rankings * m / n if rankings else study["r"] * p * math.comb(n - 1, m - 1)
    few, many = sorted((k - tolerance, n - k - tolerance))
    high = sum(budgets(n, values)[: k + tolerance + 1]) / (k + tolerance + 1)
    low = -sum(budgets(n, [-v for v in values])[: n - k + tolerance + 1]) / (n - k + tolerance + 1)
    squares, ends = budgets(n, [v * v for v in values]), (values[-1], values[0])

    def budgeted(rate, cross):
        psi = (math.expm1(2 * rate) - 2 * rate) / 4
        factors = [math.exp(exposure * psi * (1 + cross) * f) for f in squares[: few + many]]
        fewer = min(sum(factors[:few]), sum(factors) / 2)
        return exposure * (2 * psi * eta * (1 - cross) - rate * lead) + math.log(
            fewer * (sum(factors) - fewer)
        )

    def pairs(rate, nu, mu_high, mu_low, *thetas):
        kinds = ((eta, ends, ends), (1 - eta, [0], ends), (1 - eta, ends, [0]))
        exponent = mu_high * high - mu_low * low - nu * lead
        for (weight, leader, trailer), theta in zip(kinds, thetas, strict=True):
            costs = (
                math.expm1(rate * (b - a)) / theta - (nu + mu_high) * b + (nu + mu_low) * a
                for a in leader
                for b in trailer
            )
            exponent += weight * ((math.log(theta) + 1 / theta - 1) / p + max(costs))
        return math.log(few * many) + (
            rankings * math.log1p(m / n * exponent) if rankings else exposure * exponent
        )

    return pairs if method == "chernoff-pairs" else budgeted


def certificate(study, method):
    """With the parameters that a search finds, and the logarithm of their bound."""
    bound, scale = log_bound(study, method), float(Fraction(study["gap"])) / 2

    def parameters(x):
        if method == "budgeted-chernoff":
            return [abs(x[0]) * scale, min(abs(x[1]), 1)]
        thetas = [1, 1, 1] if "rankings" in study else [math.exp(t * scale**2) for t in x[4:]]
        return [*(abs(value) * scale for value in x[:4]), *thetas]

    start = [1, 1, 0.01, 0.01, -1, -1, -1][: len(PARAMETERS[method])]
    texts = [
        f"{value:.12g}"
        for value in parameters(minimize(lambda x: bound(*parameters(x)), start, method="Nelder-Mead").x)
    ]
    return {**study, "method": method, **dict(zip(PARAMETERS[method], texts, strict=True))}, bound(
        *map(float, texts)
    )


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plan")
    build_checker(folder, PlanStatement.checker)
    return folder


def compile_plan(folder, text):
    compile_all(folder, {"Trial.v": text}, 1)


@needs_coq
def test_a_plan_proves_its_own_answer_from_the_axioms_of_the_reals(checker):
    text = plan_file(certificate(LINEAR, "budgeted-chernoff")[0])
    assert "13,800 rankings of random subsets suffice for the count with centre 1/2" in text
    assert "@count_errs_at_most study (at_random (Z.to_nat 13800)) (1 / 2) 0 (1 / 20) (1 / 20)." in text
    assert check_against(checker, text, statement_in(text)) == sorted(STANDARD_AXIOMS)


@needs_coq
@pytest.mark.parametrize(
    "question",
    [
        {"n": 30, "m": 10, "k": 27, "beta": "plurality", "gap": 0.01, "error": 0.05},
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
def test_too_few_rankings_do_not_compile(checker):
    with pytest.raises(ProofError, match="the certificate does not show"):
        compile_plan(checker, plan_file(certificate(LINEAR | {"rankings": 13_700}, "budgeted-chernoff")[0]))


@needs_coq
@pytest.mark.parametrize("method", PARAMETERS)
@pytest.mark.parametrize("study", [LINEAR | {"rankings": 20_000}, SKEWED], ids=["random", "rounds"])
def test_coq_finds_the_same_bound_to_seven_digits(checker, study, method):
    found, log_error = certificate(study, method)
    assert log_error < math.log(Fraction(study["error"]))
    compile_plan(checker, plan_file(found | {"error": repr(math.exp(log_error + 1e-7))}))
    with pytest.raises(ProofError):
        compile_plan(checker, plan_file(found | {"error": repr(math.exp(log_error - 1e-7))}))


@needs_coq
def test_another_centre_serves_only_where_all_items_are_shown_equally_often(checker):
    for even in (SKEWED | {"p": "1"}, LINEAR | {"n": 4, "k": 2}):
        compile_plan(checker, plan_file(certificate(even | {"centre": "0"}, "chernoff-pairs")[0]))
    for uneven in (SKEWED, LINEAR):
        with pytest.raises(ProofError):
            compile_plan(checker, plan_file(certificate(uneven | {"centre": "0"}, "budgeted-chernoff")[0]))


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


@pytest.mark.parametrize(
    ("change", "refusal", "cause"),
    [
        ({"method": "budgeted-split"}, InputError, "method"),
        ({"cross": None}, InputError, "lacks cross"),
        ({"rankings": None}, InputError, "lacks p"),
        ({"gap": "1). Admitted"}, InputError, "gap must be"),
        ({"n": 10**6}, LimitError, "the n of a proof"),
        ({"lambda": "1e9"}, LimitError, "an exponent"),
        ({"lambda": "3"}, LimitError, "an exponent"),
        ({"error": "1e-300"}, LimitError, "digits"),
    ],
)
def test_a_bad_certificate_is_refused(change, refusal, cause):
    with pytest.raises(refusal, match=cause):
        plan_file(LINEAR | {"method": "budgeted-chernoff", "lambda": "0.05", "cross": "0.5"} | change)
