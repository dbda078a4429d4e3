"""Limits, series and roots against answers worked out by hand."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
import sympy

import bordatheory as bt
from benchmarks.closed_forms import draw, grades
from bordatheory.errors import NoFormError, UndefinedError


def only(text, assume=(), **options):
    (row,) = bt.formulas(text, assume=assume, **options)
    return row


@pytest.mark.parametrize(
    ("text", "name", "assume", "end"),
    [
        ("k*(n-k)*exp(-gamma*log(n))", "n", "gamma > 2", "0"),
        ("n**alpha-n", "n", "alpha > 2", "oo"),
        ("log(n**alpha+n)/log(n)", "n", "alpha >= 1", "alpha"),
        ("ceiling(k*p+1/n)", "n", (), "floor(k*p) + 1"),
        ("floor(k*p-1/n)", "n", (), "ceiling(k*p) - 1"),
        ("floor(1-exp(-n))", "n", (), "0"),
        ("floor(n*p)/n", "n", (), "p"),
        ("(1-p)**r", "r", (), "0"),
        ("(2*p-1)**r", "r", "p < 1", "0"),
        ("k*(n-k)*exp(-2*r*p*delta**2)", "r", "delta > 0", "0"),
        ("(1-p/n)**(alpha*n)", "n", (), "exp(-alpha*p)"),
        ("binomial(n,k)/n**k", "n", (), "1/factorial(k)"),
        ("binomial(n,floor(n/2))*sqrt(n)/2**n", "n", (), "sqrt(2)/sqrt(pi)"),
        ("1/log(log(log(n)))", "n", (), "0"),
        ("exp(n)*(exp(1/n+exp(-n))-exp(1/n))", "n", (), "1"),
        ("p**alpha*log(p)", "p", (), "0"),
    ],
)
def test_a_limit(text, name, assume, end):
    assert only(text, assume, limit=name).expression == end


def test_bernsteins_bound_falls_below_the_pairwise_one():
    row = only("bernstein-pairwise_upper", m=2, limit="n")
    assert (row.expression, "α ≥ 8" in row.hypotheses) == ("0", True)


@pytest.mark.parametrize(
    ("text", "name", "cases"),
    [
        ("n**alpha-n", "n", {"oo   if alpha > 1", "-oo   if alpha < 1", "0   if alpha = 1"}),
        ("(1-1/n)**(n**alpha)", "n", {"0   if alpha > 1", "1   if alpha < 1", "exp(-1)   if alpha = 1"}),
        ("2**r*(1-p)**r", "r", {"oo   if 2*p < 1", "0   if 2*p > 1", "1   if 2*p = 1"}),
        ("r**alpha*exp(-gamma*r)", "r", {"0   if gamma > 0", "oo   if gamma = 0"}),
        ("hoeffding", "n", {"oo   if alpha**2*p < 1", "0   if alpha**2*p > 1", "k   if alpha**2*p = 1"}),
    ],
)
def test_what_the_assumptions_leave_open_is_split_with_its_border(text, name, cases):
    assert set(only(text, limit=name).cases) == cases


def test_a_case_without_a_limit_is_left_out_by_a_hypothesis():
    assert only("(1-2*delta)**n", limit="n").hypotheses == ["delta < 1"]
    assert only("log(1-p)/n", limit="n").hypotheses == ["p < 1"]


@pytest.mark.parametrize("text", ["(-1)**n", "floor(n/2)-n/2", "2**floor(log(n)/log(2))/n"])
def test_what_never_settles_has_no_limit(text):
    with pytest.raises(NoFormError, match="keeps changing"):
        only(text, limit="n")


def test_a_limit_is_taken_from_the_sides_that_have_values():
    assert only("sqrt(p-1/2)", limit="p", at="1/2").expression == "0"
    with pytest.raises(UndefinedError, match="p ≤ 1 fails"):
        only("2*p", limit="p", at=2)
    with pytest.raises(UndefinedError, match="no value"):
        only("log(floor(exp(-n)))", limit="n")


@pytest.mark.parametrize(
    ("text", "options", "series"),
    [
        ("n**2*exp(-alpha*log(n))", {"assume": "alpha < 1"}, "n**(2 - alpha)"),
        ("(1+1/n)**n", {}, "E - E/(2*n) + O(n**(-2), (n, oo))"),
        ("floor(n/2)", {}, "n/2 + O(1, (n, oo))"),
        ("log(1+log(n)/n)", {}, "log(n)/n + O(log(n)**2/n**2, (n, oo))"),
        (
            "sqrt(n+n**alpha)",
            {"assume": "alpha > 1"},
            "n**(alpha/2)*(1 + n**(1 - alpha)/2 + O(n**(2 - 2*alpha), (n, oo)))",
        ),
        (
            "alpha_bar",
            {"m": 5, "beta": "linear"},
            "sqrt(10)/35 - sqrt(10)*(3*k - 2)/(35*n) + O(n**(-2), (n, oo))",
        ),
    ],
)
def test_a_series(text, options, series):
    assert only(text, series="n", **options).expression == series


def test_other_functions_of_sympy_have_limits_and_series():
    sinc = bt.Formula("f", sympy.sin(bt.symbols.p * bt.symbols.alpha) / bt.symbols.p)
    assert sinc.limit("p").expression == bt.symbols.alpha
    assert str(sinc.series("p", order=3)) == "f = alpha - alpha**3*p**2/6 + O(p**3)"


def values_of(roots, **point):
    return sorted(float(root(**point)) for root in roots if not root.unmet(**point))


def test_roots_depend_on_parity():
    odd = bt.Formula("f", "(2*p-1)**r").solve("p", "-1/8")
    assert [values_of(odd, r=r) for r in (1, 2, 3)] == [[7 / 16], [], [1 / 4]]
    even = bt.Formula("f", "(1-2*delta)**n").solve("delta", "1/4")
    assert [values_of(even, n=n) for n in (1, 2)] == [[3 / 8], [1 / 4, 3 / 4]]
    assert r"n \mbox{ is even}" in bt.formulas("(1-2*delta)**n", solve="delta", equals="1/4").render("latex")
    assert only("(2*p-1)**r", p="1/4", solve="r", equals="-1/8").expression == "3"


def test_a_root_is_kept_where_its_equation_degenerates():
    roots = bt.Formula("f", "delta*p**2+p").solve("p", "1/2")
    assert values_of(roots, delta=0) == [0.5]
    assert values_of(roots, delta=1) == [pytest.approx((3**0.5 - 1) / 2)]
    assert values_of(bt.Formula("f", "(p-alpha)/(p-delta)").solve("p", 2), alpha="1/2", delta="1/2") == []


@pytest.mark.parametrize(
    ("text", "name", "equals", "cause"),
    [
        ("delta**2", "delta", 4, "no delta in its range"),
        ("nu1**2", "nu1", 1, "no nu1 in its range"),
        ("2*k", "k", 3, "k is whole, and would have to be 3/2"),
        ("(7/10)**r", "r", "1/20", "≈ 8.39905"),
        ("delta*p", "p", 0, "every p is a root if delta = 0"),
    ],
)
def test_a_root_lies_in_its_range(text, name, equals, cause):
    with pytest.raises(UndefinedError, match=cause):
        only(text, solve=name, equals=equals)


def test_a_symbolic_root_for_a_size_says_that_it_is_real():
    (rounds,) = bt.Formula("f", "(1-p)**r").solve("r", "error")
    assert any("whole" in hypothesis.text for hypothesis in rounds.hypotheses)
    assert float(rounds(p=0.3, error=0.05)) == pytest.approx(8.39905)


def test_a_root_that_no_sample_meets_is_neither_given_nor_denied():
    with pytest.raises(NoFormError, match="nor ruled out"):
        only("(1-3*p)**(r+1)", ["p >= 1/4", "p < 1/2"], solve="p", equals="1/4")


@pytest.mark.parametrize(
    ("text", "values", "cause"),
    [
        ("rho", {"n": 7, "m": "n/2"}, "m must be a whole number, not 7/2"),
        ("threshold", {"r": "5/2"}, "r must be a whole number"),
        ("hard_gap", {"delta": 2}, "delta ≤ 1"),
        ("k+n", {"k": "n/2", "n": "3*k"}, "depends on itself"),
    ],
)
def test_a_value_lies_in_its_range(text, values, cause):
    with pytest.raises(bt.InputError, match=cause):
        only(text, **values)


def test_what_a_value_needs_stays_as_a_hypothesis():
    half = bt.formula("rho").specialise(m="n/2")
    assert (half.unmet(n=7), half(n=8)) == (["n/2 is whole"], 35)
    with pytest.raises(bt.InputError, match="whole"):
        half.specialise(n=7)
    assert only("beta[3]", beta="linear").hypotheses == ["m ≥ 3"]
    assert only("(n**2-9)/(n-3)", k=1).hypotheses == ["n ≠ 3"]
    assert only("k+n", k="n/2", n="2*r").expression == "3*r"


def test_a_large_power_is_not_written_out():
    row = only("(1-p)**r", p="0.3", r="1e8")
    assert (row.expression, row.value.text(5)) == ("(7/10)**100000000", "1.0033e-15490196")
    assert row.latex == r"\left(\frac{7}{10}\right)^{100000000}"
    point = {"n": 1000, "m": 2, "k": 3, "p": 1, "beta": "linear", "alpha": 10000}
    assert only("hoeffding", **point).value.text(9) == bt.bounds(**point)[0].upper.text(9)
    assert only("(1-p)**r+1", r="1e8").expression == "1 + (1 - p)**100000000"
    assert len(only("rho", n="1e300", m=20).expression) > 5000


def test_a_result_can_be_read_back():
    assert bt.Formula("f", only("(1+1/n)**n", limit="n").expression).expression == sympy.E


def test_threads_get_their_own_answers():
    def end(power):
        return (
            bt.Formula("f", f"g/n**2 + (1+{power}*p/n)**n")
            .specialise(m=2)
            .limit("n")(p=Fraction(1, power), m=2)
        )

    with ThreadPoolExecutor(2) as pool:
        assert [value.text(6) for value in pool.map(end, range(1, 5))] == ["2.71828"] * 4


@pytest.mark.slow
def test_generated_questions_get_no_wrong_answer():
    verdicts = [grade.verdict for grade in grades(draw("tests")[::20])]
    assert "wrong" not in verdicts
    assert verdicts.count("answered") >= 9


@pytest.mark.parametrize(
    ("text", "name", "equals", "roots"),
    [
        ("alpha-sqrt(alpha)", "alpha", 2, ["4"]),
        ("log(n)+log(n-1)", "n", "log(6)", ["3"]),
        ("(2/(1-delta)-1)**3", "delta", 27, ["1/2"]),
        ("exp(2*p/(2-p))-exp(p/(2-p))", "p", 2, ["2*log(2)/(1 + log(2))"]),
        ("4**n", "n", "2**(n+3)", ["3"]),
        ("delta*log(delta)", "delta", 0, ["1"]),
        ("(1-p)**(k-1)", "k", 1, ["1"]),
        ("binomial(k,2)", "k", 0, ["1"]),
    ],
)
def test_an_everyday_equation(text, name, equals, roots):
    assert [row.expression for row in bt.formulas(text, solve=name, equals=equals)] == roots


def test_every_value_is_a_root_only_where_there_is_a_value():
    with pytest.raises(UndefinedError, match="if delta = 0 and gamma > 0"):
        only("delta**gamma", solve="gamma", equals=0)
    table = bt.formulas("gamma*sqrt(p-1/2)", solve="p", equals=0)
    assert table[0].remarks == ["every p is a root if gamma = 0 and p ≥ 1/2"]
    assert "Every p is a root if" in table.render("latex")


def test_a_negative_base_has_its_whole_powers():
    assert only("(-1/2)**(n*(n-1)/2)", n=3).expression == "-1/8"
    assert only("(-1)**binomial(n,2)/n", limit="n").expression == "0"
    row = only("(2*p-1)**r", solve="p", equals="-1/8", limit="r")
    assert (row.expression, row.remarks) == ("0", ["it holds along any r for which r is odd"])


def test_what_was_held_fixed_cannot_move_afterwards():
    series = bt.Formula("f", "n**alpha/(1+k/n)").series("n")
    for values in ({"k": "n/2"}, {"n": 10}, {"assume": "2*k == n"}):
        with pytest.raises(bt.InputError, match="give any value or assumption in n before"):
            series.specialise(**values)
    with pytest.raises(bt.InputError, match="limit of f"):
        bt.Formula("f", "(1-p)**n").limit("n").specialise(p="1/n")
    assert str(series.specialise(k=2)) == "f = n**alpha*(1 - 2/n + O(n**(-2), (n, oo)))"


def test_a_call_must_agree_with_a_value_that_is_an_expression():
    half = bt.formula("g").specialise(k="n/2", m=3, beta="linear")
    assert half(n=8, k=4) == half(n=8) == 4
    with pytest.raises(bt.InputError, match="is for k = n/2"):
        half(n=8, k=1)
