"""`check`: what it refutes, what it leaves open, and what it says."""

import os
import subprocess
import sys
from fractions import Fraction

import pytest

import bordatheory as bt
from bordatheory.checking.claim import Verdict
from bordatheory.limits import Limit

FALSE = [
    ("p*(1-p)**4 <= 0.08", []),
    ("delta**2*(1-delta) <= 0.148", []),
    ("-delta*log(delta) <= 0.367", []),
    ("kl <= 8*r*p*h*delta**2", []),
    ("theorem_1 < 1", ["alpha >= 2.8"]),
    ("fano <= 0.95", []),
    ("fano <= 0.99", []),
    ("log(n) <= 10 + n**(1/10)", []),
    ("h >= 1/n**10", []),
    ("spread >= 1/20", ["m < n"]),
    ("min_rounds <= 100*log(n)", ["m == 2"]),
    ("bernstein <= hoeffding", ["p <= 1/1000"]),
    ("g >= h/(10*m)", ["beta[m] < 1"]),
    ("log(r) <= 5 + r**(1/8)", []),
    ("log(1/p) <= 3 + p**(-1/5)", []),
    ("beta[2]-beta[3] <= beta[1]-beta[2]+beta[3]-beta[4]", ["beta[2] < 1", "beta[3] > 0"]),
    ("factorial(n) < 2**(18*n)", []),
    ("binomial(n,k) < 10**5000", []),
    ("exp(exp(exp(n))) < exp(exp(exp(1000)))", []),
    ("min(p/0.3141, (1-p)/0.6859)*min(alpha/70, 70/alpha) < 0.999", []),
    ("beta[17] - beta[18] < 0.9", []),
    ("n*p < 1", ["p <= 1/n", "n >= 1e20"]),
    ("gap > 0", ["delta > 0 or n == 1", "not (beta_m < 1)"]),
]


@pytest.mark.slow
@pytest.mark.parametrize(("statement", "assumptions"), FALSE)
def test_a_false_statement_is_refuted(statement, assumptions):
    assert bt.check(statement, assumptions)[0].verdict is Verdict.REFUTED


def test_a_witness_is_one_for_the_public_formula_too():
    witness = bt.check("theorem_1 < 1", "alpha >= 2.8")[0].witness
    assert witness.inputs["alpha"] >= Fraction("2.8")
    assert bt.formula("theorem_1")(**witness.inputs) > 1


@pytest.mark.parametrize(
    ("statement", "assumptions", "inputs"),
    [
        ("q == 1", [], {"n": 3, "m": 3, "k": 2}),
        ("r <= 10", [], {"r": 11}),
        ("n < 500", [], {"n": 500}),
        ("n != 7777777", [], {"n": 7777777}),
        ("n < 10**400", [], {"n": 10**400}),
        ("n*k < 777", ["n >= 777"], {"n": 777, "k": 1}),
        ("n < 9", ["3*k == n"], {"n": 9, "k": 3}),
        ("sqrt(n) == sqrt(n) + 1e-200", [], {"n": 2}),
        ("sqrt(n) < sqrt(n)", [], {"n": 2}),
        ("(p - 1/3)**2 > 0", [], {"p": Fraction(1, 3)}),
        ("p*(1-p)**4 <= 0.0819", [], {"p": Fraction(1, 5)}),
        ("delta < 1", [], {"delta": 1}),
    ],
)
def test_the_witness_is_simple(statement, assumptions, inputs):
    assert bt.check(statement, assumptions)[0].witness.inputs == inputs


@pytest.mark.slow
def test_half_of_proposition_3_holds_and_a_quarter_does_not(cli):
    run = cli("check --format json", "kl <= 2*r*p*h*delta**2/(1-delta**2)")
    assert run.rows[0]["cases"] > 1000
    assert 0.999 < float(run.rows[0]["tightness"]) <= 1
    assert run.json["covered"]["n"].endswith("from 2 to 1e+300")
    assert run.json["covered"]["m"].endswith("from 2 to 10000")
    refuted = cli("check --format json", "kl <= r*p*h*delta**2/(1-delta**2)")
    witness = refuted.json["rows"][0]["witness"]
    assert (refuted.status, witness["inputs"]["n"], witness["printed"]) == (1, 2, "1/3")
    assert witness["actual"].startswith("0.549306144334054")  # (log 3)/2


def test_every_small_size_is_tried():
    for n, m, k in [(9, 7, 4), (8, 3, 6), (9, 9, 8)]:
        alone = f"min(1, abs(n-{n})) + min(1, abs(m-{m})) + min(1, abs(k-{k}))"
        assert bt.check(f"floor(({alone} + 2)/3) == 1")[0].witness.inputs == {"n": n, "m": m, "k": k}


def test_a_witness_shows_a_floor_exactly():
    assert bt.check("floor(log(n)/log(3)) < log(n)/log(3)")[0].witness.actual == 1


def test_huge_sides_are_shown_by_their_logarithms():
    (row,) = bt.check("exp(exp(n)) < exp(exp(100))")
    assert (row.witness.inputs, "log(1 + |x|)" in row.note) == ({"n": 100}, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["n > 0", "--assume", "m > n"], "No case met"),
        (["1/(n-n) > 0"], "no value"),
        (["**".join("9" * 12) + " > n"], "exponentials"),
        (["factorial(factorial(factorial(n))) > 1"], "could not be decided"),
        (["p**2 != 1/2"], "change order"),
        (["delta <= 0.1", "--assume", "p**2 + delta**2 == 1"], "Too few points"),
        (["borda_error > 0", "--assume", "r > 5000", "--over", "plackett-luce"], "small sizes"),
    ],
)
def test_a_statement_with_open_points_does_not_pass(cli, arguments, reason):
    run = cli("check --format json", *arguments)
    (row,) = run.json["rows"]
    assert (run.status, row["verdict"], reason in row["note"]) == (1, "undecided", True)


@pytest.mark.slow
def test_the_answer_does_not_depend_on_the_hash_seed():
    command = [
        sys.executable,
        "-m",
        "bordatheory",
        "check",
        "exp(exp(exp(n))) > n*log(1+p)",
        "--format",
        "json",
    ]
    runs = [
        subprocess.run(command, env={**os.environ, "PYTHONHASHSEED": seed}, capture_output=True, check=True)
        for seed in "12"
    ]
    assert runs[0].stdout == runs[1].stdout


def test_a_search_that_takes_too_long_is_refused(cli, lowered):
    lowered(Limit.SEARCH_SECONDS, 0.001)
    assert cli("check", "g >= 0").refused("too costly")


def test_error_needs_a_formula_that_takes_it(cli):
    assert cli("check", "error <= theorem_1").refused("borda_error")
    assert bt.check("theorem_1 <= error/2", "alpha >= alpha_at_error")[0].verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("open('x', 'w') == 1", "not allowed"),
        ("n.real > 0", "not allowed"),
        ("(lambda: 1)() == 1", "not allowed"),
        ("'1' == 1", "not allowed"),
        ("gapp > 0", "did you mean gap"),
        ("n + 1", "not an equality"),
        ("beta[0] <= 1", "no entry 0"),
        ("n = 1", "write =="),
        ("n > 1 or n < 1", "in an assumption"),
        ("log(n, 2) > 0", "2 arguments"),
        ("n < 1e999999999", "out of range"),
        ("-" * 500 + "n > 0", "levels that a statement nests"),
    ],
)
def test_anything_off_the_whitelist_is_refused(cli, statement, cause):
    assert cli("check --", statement).refused(cause)
