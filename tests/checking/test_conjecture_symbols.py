"""`check` with the user's symbols, formulas, rule and sums."""

from fractions import Fraction

import pytest
import sympy

import bordatheory as bt
from bordatheory.checking.conjectures import proving
from bordatheory.checking.conjectures.bisection import Bisection
from bordatheory.checking.conjectures.reading import read_conjecture
from bordatheory.checking.conjectures.relations import compiled
from bordatheory.checking.conjectures.vocabulary import _catalogue_parameters

SYMBOLS = "x,y,b,L:integer,J:integer"
SQUARES, SCORES = "sum(beta[t]**2, t, 1, m)", "sum(beta[t], t, 1, m)"


def read(statement, assume=(), beta=None, symbol=SYMBOLS, formulas=()):
    return read_conjecture(statement, assume, None, False, symbol, beta, formulas)


def is_solved(*given, **more):
    """With no search before it, which would catch a false statement first."""
    prover = proving._Prover(read(*given, **more), is_defined=True)
    return prover._by_solver() and prover._is_total


@pytest.mark.parametrize(
    ("statement", "assume", "beta", "witness"),
    [
        ("x >= 0", [], None, {"x": -1}),
        ("x**2 > 0", [], None, {"x": 0}),
        ("x**2 >= x", [], None, {"x": Fraction(1, 2)}),
        ("L**3 >= L", [], None, {"L": -2}),
        ("L > -10**30", [], None, {"L": -(10**30)}),
        ("x < -3", ["x <= -3"], None, {"x": -3}),
        ("L**2 + J**2 != 625", ["0 < L < J", "L > 7"], None, {"L": 15, "J": 20}),
        ("theta**2 <= theta", [], None, {"theta": 2}),
        ("beta[2] < 1", [], "1,b,0", {"m": 3, "b": 1, "beta": "1,1,0"}),
        (f"{SCORES} == m/2", [], "dowdall", {"m": 2, "beta": "dowdall"}),
        ("beta[2] < 1/2", [], "2+b**2,1,0", {"m": 3, "b": 0, "beta": "1,1/2,0"}),
        ("sum(1/t, t, 1, n) <= 7", [], None, {"n": 616}),
    ],
)
def test_a_witness_is_found_and_is_simple(statement, assume, beta, witness):
    assert bt.check(statement, assume, symbol=SYMBOLS, beta=beta)[0].witness.inputs == witness


@pytest.mark.parametrize(
    ("true", "false", "assume", "beta"),
    [
        ("L**2 >= L", "x**2 >= x", [], None),
        ("sqrt(x**2) == abs(x)", "sqrt(x**2) == x", [], None),
        ("log(1 + x) <= x", "log(x) <= x", ["x > -1"], None),
        (f"{SQUARES} <= {SCORES}", f"{SQUARES} < {SCORES}", [], None),
        (f"sum(sqrt(beta[t]), t, 1, m) >= {SCORES}", "sum(beta[t]/beta[t], t, 1, m) == m", [], None),
        (f"{SCORES} >= 1", f"{SCORES} > 1", [], None),
        ("sum(beta[t], t, 2, m) >= 0", "sum(beta[t + 1], t, 1, m) >= 0", [], None),
        ("sum(1, t, 1, L) == max(L, 0)", "sum(1, t, 1, L) == L", [], None),
        (f"{SCORES} == 1 + b/2", f"{SCORES} == 1 + b", [], "2,b,0"),
        (f"{SCORES} == m/2", f"{SQUARES} == m/2", [], "linear"),
    ],
)
def test_the_solver_proves_only_what_is_true(true, false, assume, beta):
    assert is_solved(true, assume, beta)
    assert not is_solved(false, assume, beta)


def test_bisection_leaves_open_each_end_that_has_no_bound():
    strips = Bisection(read("x**2 + 1 > x"), None).open_strips()
    assert {str(strip) for strip in strips} == {"x > 1000000000", "x < -1000000000"}
    assert Bisection(read("exp(x) > 1/100", ["-5 <= x <= 5"]), None).open_strips() is None


def test_the_verdict_says_what_it_covers(cli):
    run = cli("check", "log(1+x) <= x", "--symbol", "x", "--assume", "x > -1")
    assert run.status == 0 and "proved for real x > -1" in run.out
    assert cli("check", "beta[2] > 0", "--symbol", "b", "--beta", "1,b,0").status == 1


def test_a_symbol_hides_a_formula_but_not_from_the_formulas_that_use_it():
    witness = bt.check("rho < alpha_bar", ["n == 4", "m == 2", "k == 1"], symbol="rho", beta="linear")[
        0
    ].witness
    assert witness.actual == witness.inputs["rho"] == 1
    assert float(witness.printed) == pytest.approx(float(bt.formula("alpha_bar")(n=4, m=2, k=1)))


def test_every_parameter_of_the_catalogue_is_known():
    assert {"theta", "kappa", "variance"} <= _catalogue_parameters().keys()
    for name in _catalogue_parameters():
        assert list(read(f"{name} < 1").ranges) == [name]


def test_every_formula_of_numbers_can_be_searched():
    for name, used in read("n > 0").named.items():
        if isinstance(used, bt.Formula):
            assert compiled(used.printed), name


def test_a_users_formula_brings_its_symbols_and_hypotheses():
    constant = sympy.Symbol("C", positive=True)
    mine = bt.Formula("mine", constant * bt.symbols.n, hypotheses=[(constant < 1) | (constant > 5)])
    assert bt.check("mine < n", formulas=mine)[0].witness.inputs["C"] > 5
    assert is_solved("0 < mine < n", ["C < 5"], formulas=[mine])


def test_a_closed_form_is_not_compared_at_other_values():
    with pytest.raises(bt.InputError, match="has m set"):
        read("rho >= m", formulas=bt.formula("rho").specialise(m=2))


def test_a_function_takes_the_symbols():
    row = bt.check(lambda x, L: bt.case(len(range(min(abs(L), 3))), ">=", x), "x <= 1", symbol=SYMBOLS)[0]
    assert row.witness.inputs == {"x": 1, "L": 0}


@pytest.mark.parametrize(
    ("statement", "given", "message"),
    [
        ("w > 0", {}, "--symbol w"),
        ("n > 0", {"symbol": "n"}, "has a meaning"),
        ("alpha_limit > kappa", {"symbol": "kappa"}, "kappa is a parameter of alpha_limit"),
        ("x > 0", {"symbol": sympy.Symbol("x", even=True)}, "real or whole"),
        ("b > 0", {"symbol": "b", "beta": "1,sqrt(b),0"}, "must be a fraction"),
        ("m > 0", {"beta": "1,1,0", "assume": "m == 4"}, "3 entries"),
        ("m > 0", {"formulas": ["rho"]}, "must be a bt.Formula"),
    ],
)
def test_what_cannot_be_read_is_refused(statement, given, message):
    with pytest.raises(bt.InputError, match=message):
        bt.check(statement, **given)
