"""Closed forms against the certified values of the formulas that they come from."""

import math
import os
import random
from fractions import Fraction

import pytest
import sympy

import bordatheory as bt
from bordatheory.algebra.facts import Facts
from bordatheory.algebra.tidying import tidy
from bordatheory.catalogue import FORMULAS
from bordatheory.errors import NoFormError, UndefinedError
from bordatheory.model import closed_forms
from bordatheory.symbols import alpha, delta, error, k, m, n, p

RULES = ["linear", "linear-positive", "dowdall", "hyperbolic", "quadratic", "plurality", "top-2"]
OTHERS = {"p": "1/100 1/4 1/2 1", "r": "1 400", "alpha": "1/50 1 9", "delta": "0 1/3", "gamma": "0 3"}
OTHERS |= {"error": "1/20", "tolerance": "0 1", "nu1": "1/3", "nu2": "3/4"}
NAMES = [name for name, formula in FORMULAS.items() if "m" in formula.parameters <= {*"nmk", "beta", *OTHERS}]
SEEDS = range(int(os.environ.get("CLOSED_FORM_SEEDS", "2")))


def random_point(rng, fixed=None):
    while True:
        items = rng.randint(2, 11)
        point = {"n": items, "m": rng.choice([2, rng.randint(2, items)]), "k": rng.randint(1, items - 1)}
        point |= {name: rng.choice(values.split()) for name, values in OTHERS.items()} | (fixed or {})
        scores = ",".join(map(str, [9, *sorted(rng.choices(range(10), k=point["m"] - 1), reverse=True)]))
        point.setdefault("beta", rng.choice([*RULES, scores]))
        if point["m"] <= point["n"] > point["k"]:
            return point


def value(formula, point):
    try:
        return float(formula(**point))
    except UndefinedError:
        return math.inf


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", NAMES)
def test_a_closed_form_has_the_certified_value_and_the_same_hypotheses(name, seed):
    formula, rng = FORMULAS[name], random.Random(f"{name} {seed}")
    first = random_point(rng)
    fixed = {key: given for key, given in first.items() if rng.random() < 0.45}
    fixed |= {"m": first["m"]} if "," in fixed.get("beta", "") else {}
    points = [first, *(random_point(rng, fixed) for _ in range(30))]
    try:
        form = formula.specialise(**fixed)
    except UndefinedError:
        assert all(value(formula, point) == math.inf for point in points)
    else:
        for point in points:
            assert value(form, point) == pytest.approx(value(formula, point), rel=1e-12), (form, point)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "expression"),
    [
        ("g --m 2 --beta linear", "n/2"),
        ("alpha_bar --m 2 --beta linear", "sqrt(n/(n - 1))/7"),
        ("alpha_bar --m 3 --beta linear --limit n", "sqrt(6)/21"),
        ("alpha_bar --beta dowdall --limit n", "sqrt(2)*(m - 1)/(7*m**(3/2))"),
        ("alpha_bar --m 3 --k n/2 --beta linear --limit n", "sqrt(2)/21"),
        ("h --m 3 --assume k<n-1", "(k + n)*(n - k - 1)/6"),
        ("g/h --beta linear --assume m+k<=n", "n/(k*(m - 2) + n)"),
        ("kl_exact --n 6 --m 3 --k 2 --p 1 --r 1", "7*delta*log((1 + delta)/(1 - delta))/2"),
        ("kl_exact --m 2 --p 1 --r 1 --series delta", "delta**2*n + delta**4*n/3 + O(delta**6)"),
        ("kl_bound --limit delta --at 1", "oo"),
        (
            "hoeffding --m 2 --beta linear --p 1 --solve alpha --equals error",
            "sqrt(n*log(k*(n - k)/error)/((n - 1)*log(n)))",
        ),
        ("alpha_limit --beta linear --set kappa=0", "sqrt(2)/2"),
    ],
)
def test_the_forms_are_as_a_mathematician_writes_them(cli, arguments, expression):
    assert [row["expression"] for row in cli(f"formula {arguments} --format json").rows] == [expression]


def test_what_is_not_settled_is_given_as_cases(cli):
    (row,) = cli("formula g --m 3 --beta linear --format json").rows
    assert row["cases"] == ["n*(n - k - 1)/6   if n ≥ k + 2", "n*(n - 2)/6   if n = k + 1"]
    assert row["hypotheses"] == ["n ≥ 3"]


def test_subs_gives_what_sympy_can_work_with():
    pairs = bt.formula("alpha_bar").subs(m=2, beta="linear")
    assert bt.formula("g").subs(m=2, beta="linear") == n / 2
    assert sympy.limit(pairs, n, sympy.oo) == sympy.Rational(1, 7)
    triples = sympy.simplify(bt.formula("g").subs(m=3, beta="linear"))
    assert [triples.subs({n: 6, k: top}) for top in (2, 5)] == [3, 4]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "given", "point"),
    [
        ("alpha_bar", {}, {"m": 4, "k": 3, "beta": "hyperbolic"}),
        (
            "hard_gap/threshold*sqrt(log(n))/n",
            {"m": 3, "beta": "dowdall"},
            {"k": 2, "alpha": 2, "delta": "1/3"},
        ),
        ("h/rho", {}, {"m": 5, "k": 2}),
        ("n*(h/rho - 1/m)", {"m": 4}, {"k": 2}),
        ("hoeffding", {"beta": "linear", "m": 2}, {"k": 2, "alpha": 2, "p": "1/4"}),
        ("hoeffding", {"beta": "linear", "m": 2}, {"k": 2, "alpha": 2, "p": "1/2"}),
        ("alpha_upper", {"beta": "linear"}, {"m": 3, "p": "1/5", "gamma": 2}),
    ],
)
def test_a_limit_is_where_the_values_go(name, given, point):
    formula = bt.Formula("f", name)
    end = formula.specialise(**given).limit("n")(**point)
    assert float(formula(n=10**30, **given, **point)) == pytest.approx(float(end), abs=1e-20, rel=1e-12)


def test_a_series_errs_by_its_order():
    formula = bt.formula("alpha_bar")
    series = formula.specialise(beta="linear").series("n").expression.removeO()
    for items in (10**4, 10**6):
        miss = formula(n=items, m=5, k=4) - bt.Formula("f", series)(n=items, m=5, k=4)
        assert 0.01 < abs(miss) * items**2 < 10


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "unknown", "target", "point"),
    [
        ("hoeffding", "alpha", "1/20", {"n": 30, "m": 4, "k": 2, "p": "1/2", "beta": "dowdall"}),
        ("bernstein", "p", "1/20", {"n": 30, "k": 2, "alpha": "2.7"}),
        ("kl_bound", "delta", "3", {"n": 9, "m": 8, "k": 5}),
        ("threshold", "r", "1/10", {"n": 9, "m": 3, "p": 1, "alpha": 2}),
        ("p*(1 - p)", "p", "1/5", {}),
    ],
)
def test_each_root_solves_its_equation(name, unknown, target, point):
    formula = bt.Formula("f", name)
    found = formula.solve(unknown, target)
    assert len(found) == 1 + (name == "p*(1 - p)")
    for root in found:
        at = {unknown: float(root(**point))}
        assert float(formula(**point, **at)) == pytest.approx(float(Fraction(target)))


def test_a_root_keeps_the_conditions_under_which_it_is_one():
    (rate,) = bt.formula("bernstein").solve("p", "error")
    assert rate.unmet(n=30, k=2, alpha=10, error="1/20") != []
    (solved,), printed = (
        bt.formula("theorem_1").specialise(m=3, beta="linear").solve("alpha", "error"),
        FORMULAS["alpha_at_error"],
    )
    for chance in ("1/10", "9/10"):
        point = {"n": 30, "m": 3, "k": 2, "p": chance, "error": "1/20"}
        assert solved(**point).text(15) == printed(**point).rounding(solved.safe).text(15)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("g --n 3 --m 5", "every setting has"),
        ("g --m 2.5", "whole number"),
        ("g --assume m>n", "no setting"),
        ("g --alpha -1", "cannot be"),
        ("kl_bound --delta 1", "needs δ < 1"),
        ("g --limit m", "fails as m"),
        ("g --n 9 --limit n", "is set to 9"),
        ("g --limit n --at 3", "whole number"),
        ("abs(p-1/2)/(p-1/2) --limit p --at 1/2", "two sides"),
        ("g --limit z", "no parameter"),
        ("g --solve n", "go together"),
        ("g --limit n --series n", "not both"),
        ("g --solve p --equals 1", "does not depend on p"),
        ("bernstein --solve alpha --equals 0", "no alpha in its range"),
        ("threshold --solve n --equals 1", "no closed form"),
        ("g --set kappa", "NAME=VALUE"),
        ("--m 2", "name a formula"),
        ("g --m __import__('os')", "not allowed"),
        ("g --n 9**9**9", "digits of a power"),
        ("g --m 5000", "factors of a count"),
        ("1/(n-n)", "no real value"),
        ("beta[3]+1 --m 2 --beta linear", "no entry 3"),
    ],
)
def test_bad_input_names_its_cause(cli, arguments, cause):
    assert cli(f"formula {arguments}").refused(cause)


def test_a_search_that_takes_too_long_ends_with_a_message(monkeypatch):
    monkeypatch.setattr(closed_forms, "_SECONDS", 0.2)
    with pytest.raises(NoFormError, match=r"in 0\.2 seconds"):
        bt.Formula("f", "exp(exp(p))**log(1 + p)/(1 + sqrt(1 + p))").series("p", order=60)


def test_a_form_refuses_other_values_than_its_own():
    pairs = bt.formula("g").specialise(m=2, beta="linear")
    for change in ({"m": 3}, {"beta": "dowdall"}):
        with pytest.raises(bt.InputError, match="this form of g is for"):
            pairs(n=6, **change)
    with pytest.raises(bt.InputError, match="set already"):
        pairs.specialise(m=3)


@pytest.mark.parametrize("seed", range(12 * len(SEEDS)))
def test_tidying_changes_no_value_where_signs_are_unknown(seed):
    rng, leaves = random.Random(seed), [n - 3, k - n, p - delta, 1 - alpha, error, sympy.S(-2), m * p - 1]

    def term(depth):
        if not depth:
            return rng.choice(leaves)
        a, b = term(depth - 1), term(depth - 1)
        return rng.choice([a * b, a + b, a / (b or 1), sympy.sqrt(a * b), a**2, sympy.log(a**2 + error)])

    expression = term(3)
    tidied = tidy(expression, Facts((k < n,)))
    for _ in range(15):
        point = {n: sympy.S(rng.randint(2, 6)), k: sympy.S(1), m: sympy.S(2)} | {
            x: sympy.Rational(rng.randint(1, 199), 101) for x in (p, delta, alpha, error)
        }
        parts = [part.xreplace(point) for part in sympy.preorder_traversal(expression)]
        if all(part.is_real for part in parts):
            assert float(tidied.xreplace(point)) == pytest.approx(float(parts[0]), abs=1e-9), (
                expression,
                tidied,
            )
