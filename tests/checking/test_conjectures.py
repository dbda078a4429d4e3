from fractions import Fraction

import pytest

from bordatheory.checking.claim import Verdict
from bordatheory.checking.conjectures.search import check


def test_half_of_proposition_3_holds_and_a_quarter_does_not(cli):
    (row,) = cli("check --format json", "kl <= 2*r*p*h*delta**2/(1-delta**2)").rows
    assert (row["verdict"], row["cases"] > 10_000) == ("holds", True)
    refuted = cli("check --format json", "kl <= r*p*h*delta**2/(1-delta**2)")
    witness = refuted.json["rows"][0]["witness"]
    assert (refuted.status, witness["inputs"]["n"], witness["printed"]) == (1, 2, "1/3")
    assert witness["actual"].startswith("0.549306144334054")  # (log 3)/2


@pytest.mark.parametrize(
    ("statement", "assumptions"),
    [
        ("gap == g*δ/ρ", ["n <= 4"]),
        ("0 <= score_rest <= score_top <= 1", ["n < 4"]),
        ("h == n/2", ["m == 2"]),
        ("q == 1", ["not (m - n + k > 1)"]),
        ("alpha_bar == sqrt(n/(n-1))/7", ["m == 2", "beta_m == 0"]),
        ("kl == r*p*h*delta*log((1+delta)/(1-delta))", ["n == 2"]),
        ("fano_exact == 1 - (kl + log(2))/log(n - k + 1)", ["n == 3 and r == 1"]),
        ("0.1 + 0.2 == 0.3", []),
        ("n^2 >= 2*n", []),
        ("log(exp(n)) + 1e-60 > n", ["n < 9"]),
        ("p*3 == 1", ["p == 1/3"]),
        ("factorial(n) >= n", []),
    ],
)
def test_true_statements_hold(statement, assumptions):
    assert check(statement, assumptions)[0].verdict is Verdict.HOLDS


@pytest.mark.parametrize(
    ("statement", "assumptions", "inputs"),
    [
        ("q == 1", [], {"n": 3, "m": 3, "k": 2}),
        ("n < 500", [], {"n": 500}),
        ("n*k < 777", ["n >= 777"], {"n": 777, "k": 1}),
        ("sqrt(n) == sqrt(n) + 1e-200", [], {"n": 2}),
        ("sqrt(n) < sqrt(n)", [], {"n": 2}),
        ("delta < 0.99", [], {"delta": Fraction(999, 1000)}),
    ],
)
def test_the_smallest_counterexample_is_given(statement, assumptions, inputs):
    assert check(statement, assumptions)[0].witness.inputs == inputs


@pytest.mark.parametrize(
    "arguments", [["n > 0", "--assume", "m > n"], ["1/(n-n) > 0"], ["9**9**9**9**9 > 1"]]
)
def test_a_statement_that_no_case_decides_does_not_pass(cli, arguments):
    run = cli("check --format json", *arguments)
    assert (run.status, run.json["rows"][0]["verdict"]) == (1, "undecided")


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("open('x', 'w') == 1", "not allowed"),
        ("n.real > 0", "not allowed"),
        ("(lambda: 1)() == 1", "not allowed"),
        ("'1' == 1", "not allowed"),
        ("gapp > 0", "did you mean gap"),
        ("n + 1", "not an equality"),
        ("n = 1", "write =="),
        ("n > 1 or n < 1", "in an assumption"),
        ("log(n, 2) > 0", "2 arguments"),
        ("n < 1e999999999", "out of range"),
        ("-" * 500 + "n > 0", "levels that a statement nests"),
    ],
)
def test_anything_off_the_whitelist_is_refused(cli, statement, cause):
    assert cli("check --", statement).refused(cause)
