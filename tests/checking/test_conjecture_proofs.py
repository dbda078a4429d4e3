"""What `check` proves, and what it must not."""

from fractions import Fraction
from random import Random

import pytest

import bordatheory as bt
from bordatheory.algebra.syntax import parse_statement
from bordatheory.checking.claim import ProofKind, Verdict
from bordatheory.checking.conjectures import bisection, proving, search
from bordatheory.checking.conjectures.quantities import HARD_QUANTITIES
from bordatheory.checking.conjectures.reading import read_conjecture
from bordatheory.checking.grid import scoring_vectors, sizes


def argue(statement, assumptions=()):
    """What the provers make of it, with no search before them and no confirmation after."""
    prover = proving._Prover(read_conjecture(statement, assumptions, None, False), is_defined=True)
    return [proving.Argument(), *prover.arguments()][-1]


@pytest.fixture(autouse=True)
def _brief_search(monkeypatch):
    monkeypatch.setitem(search._WORK, False, 3e5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "assumptions"),
    [
        ("p*(1-p) <= 1/4", []),
        ("p0 <= 1/2", []),
        ("h == h_product", []),
        ("gap == g*δ/ρ", []),
        ("g >= 0", []),
        ("0 <= gap <= 1 - beta_m", []),
        ("delta**gamma >= 0", []),
        ("binomial(k, m) >= 0", []),
        ("p**7+nu1**7+nu2**7 >= p**4*nu1**3+nu1**4*nu2**3+nu2**4*p**3", []),
        ("q == 1", ["not (m - n + k > 1)"]),
        ("alpha_bar == sqrt(n/(n-1))/7", ["m == 2", "beta_m == 0"]),
        ("kl <= r*p*h*delta*log((1+delta)/(1-delta))", []),
        ("0.1 + 0.2 == 0.3", []),
        ("9**9**9**9**9 > 1", []),
        ("p*(1-p)**4 <= 256/3125", []),
        ("log(n) <= sqrt(n)", []),
        ("log(1 + exp(alpha)) > alpha", []),
        ("exp(-n*alpha) < 1", []),
        ("floor(exp(n)) <= exp(n)", []),
        ("exp(exp(exp(exp(n)))) > 0", []),
        ("p*delta*exp(-p*delta) <= 0.368", []),
        ("-delta*log(delta) <= 0.368", ["delta > 0"]),
        ("factorial(n) <= n**n", ["n <= 100"]),
    ],
)
def test_a_proof_is_found(statement, assumptions):
    (row,) = bt.check(statement, assumptions)
    assert (row.verdict, row.proof) == (Verdict.PROVED, ProofKind.SOLVER)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "part"),
    [
        ("delta/delta == 1", "wherever each term has a value: delta ≠ 0"),
        ("beta[2] >= beta[3]", "wherever each term has a value: m ≥ 3"),
        ("(1+1/n)**n < e", "except where n > 1000"),
        ("score_top <= 1 + 0*delta", "for m ≤ 3"),
    ],
)
def test_a_partial_proof_only_holds_and_names_its_part(statement, part):
    (row,) = bt.check(statement)
    assert (row.verdict, row.proof, part in row.note, part in row.covers) == (Verdict.HOLDS, None, True, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "assumptions"),
    [
        ("p*(1-p) < 1/4", []),
        ("p0 < 1/2", []),
        ("h == h_product + 1e-90", []),
        ("g > 0", []),
        ("kl < r*p*h*delta*log((1+delta)/(1-delta))", ["delta > 0"]),
        ("p*(1-p)**4 <= 256/3125 - 1e-30", []),
        ("p*exp(-3*p) <= 1/(3*e) - 1e-20", []),
        ("log(n) <= 10 + n**(1/10)", []),
        ("log(1+p) <= 2*p/(2+p)", []),
        ("exp(-p) <= 1 - p + p**2/2 - p**3/6", []),
        ("floor(n/2) == n/2", []),
        ("ceiling(p) < 1 + p - 1e-9", []),
        ("n*exp(-n/7) + floor(n) - n <= 2.57", ["n <= 20"]),
        ("(n - 77777)/(n - 77777) == 1", []),
        ("sqrt(p - 1e-99)**2 <= p", []),
        ("beta[3] >= 0", ["m == 2 or beta[3] > 0"]),
        ("factorial(n/2) >= 0", []),
        ("p*delta <= 0.1", ["p**2 + delta**2 == 1"]),
        ("p*delta < 1/2", ["max(p, delta) <= sqrt(1/2)"]),
        ("pi*p <= 3.14159265358979", []),
        ("gap <= 1/2", ["m == 3 and k == 1 and n >= 7"]),
        ("binomial(n - 3, 3) <= 0", []),
        ("max(binomial(n - 9, m), 0) == 0", ["m == 3"]),
        ("(1+p)**(1/p) <= 2.718281828", []),
    ],
)
def test_no_false_statement_is_proved_even_if_the_search_misses_it(statement, assumptions):
    assert not argue(statement, assumptions).is_whole


@pytest.mark.parametrize(
    "statement",
    [
        "binomial(k, m) > 0",
        "ff(k, m) > 0",
        "binomial(m, k - 2) > 0",
        "delta**gamma > 0",
        "(1 - 2*p)**alpha >= 0",
        "log(r) <= 1000 + binomial(k, m)*log(r)",
    ],
)
def test_no_part_is_proved_by_leaving_out_points_that_have_a_value(statement):
    assert not argue(statement).method.startswith("z3")


def test_a_failure_far_beyond_the_samples_is_found():
    inputs = bt.check("log(r) <= 1000 + binomial(k,m)*log(r)")[0].witness.inputs
    assert (inputs["k"], inputs["m"]) == (1, 2) and inputs["r"] > 10**434


@pytest.mark.parametrize(
    ("statement", "region", "is_refuted"),
    [("delta < 1", [], True), ("m < 3", ["m <= 3"], True), ("1/(3*p - 1)**2 > 0", [], False)],
)
def test_a_proof_that_the_text_contradicts_is_dropped(statement, region, is_refuted, monkeypatch):
    wrong = proving.Argument("z3", region=tuple(parse_statement(text, ["m"])[0] for text in region))
    monkeypatch.setattr(proving._Prover, "arguments", lambda _: [wrong])
    argument, *trials = proving.findings_of_proof(
        read_conjecture(statement, [], None, False), is_defined=True
    )
    assert (argument.method, any(found.witness for found in trials)) == ("", is_refuted)


def test_a_partial_proof_is_confirmed_on_its_own_region(monkeypatch):
    right = proving.Argument("z3", "for m ≤ 3", tuple(parse_statement("m <= 3", ["m"])))
    monkeypatch.setattr(proving._Prover, "arguments", lambda _: [right])
    assert list(proving.findings_of_proof(read_conjecture("m < 4", [], None, False), is_defined=True)) == [
        right
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_bisection_proves_a_peak_from_above_only(seed):
    a, b = Random(seed).sample(range(2, 9), 2)
    peak = (1 / (a * 2.718281828459045)) * (1 / (b * 2.718281828459045))
    for times, is_true in ((1.001, True), (0.999999, False)):
        statement = f"p*exp(-{a}*p)*delta*exp(-{b}*delta) <= {peak * times}"
        argument = argue(statement)
        assert (argument.is_whole, bool(argument.method)) == (is_true, is_true)


def _random_surface(random):
    terms = [
        "p",
        "delta",
        "p*delta",
        "p**2",
        "exp(-3*p)*delta",
        "log(1+delta)*p",
        "sqrt(p+delta)",
        "1/(1+p*delta)",
    ]
    return " + ".join(
        f"({random.choice((-3, -1, 1, 1, 2))})*{term}" for term in random.sample(terms, random.randint(1, 3))
    )


@pytest.mark.parametrize("seed", range(40))
def test_bisection_never_covers_a_point_that_fails(seed, monkeypatch):
    monkeypatch.setitem(bisection._WORK, False, 2e5)
    random = Random(seed)
    surface, border = _random_surface(random), _random_surface(random)
    point = {name: Fraction(random.randint(1, 99), 100) for name in ("p", "delta")}
    height, level = (float(bt.Formula("f", text)(**point)) for text in (surface, border))
    statement = random.choice([f"{surface} <= {height - 1e-9}", f"{height + 1e-9} < {surface}"])
    assumption = random.choice([f"abs({border} - ({level})) < 1e-6", f"{border} <= {level + 1e-9}"])
    conjecture = read_conjecture(statement, [assumption], "hard", False)
    assert (
        bisection.Bisection(
            conjecture, [proving._Prover(conjecture, True)._difference(conjecture.statement[0])]
        ).open_strips()
        is None
    )


def test_a_formulas_hypotheses_stand_in_the_row():
    assert "p ≤ 1/2" in bt.check("bernstein > 0")[0].hypotheses


def test_the_hard_quantities_agree_with_enumeration():
    for n, m, k in sizes(5):
        for beta in scoring_vectors(m)[:3]:
            values = {
                "n": n,
                "m": m,
                "k": k,
                "p": Fraction(1, 2),
                "r": 3,
                "delta": Fraction(2, 7),
                "beta": beta,
            }
            (row,) = bt.hard_instance(**values, engine="literal")
            for name, (formula, _) in HARD_QUANTITIES.items():
                assert float(formula(**values)) == pytest.approx(float(row[name]), rel=1e-14)


@pytest.mark.slow
def test_a_proof_about_the_hard_instance_rests_on_claims_that_coq_proves():
    assert bt.check("gap == g*delta/rho")[0].rests_on == ("lemma-6",)
    claims = sorted({claim for _, claim in HARD_QUANTITIES.values()})
    assert {row.proof for row in bt.verify(*claims)} == {ProofKind.COQ}
