"""Closed forms in a user's symbols, against answers worked out by hand."""

from fractions import Fraction

import pytest
import sympy
from flint import fmpq

import bordatheory as bt
from bordatheory.algebra.sampling import RegionSampler
from bordatheory.errors import ImpossibleError, InputError, UnconfirmedError
from bordatheory.model import specialising

C = sympy.Symbol("C", real=True)


def test_a_symbol_has_no_sign_until_one_is_assumed():
    formula = bt.Formula("mine", "floor(C/n) + sqrt(C**2)", symbol="C")
    assert [formula.limit("n")(C=value) for value in (-3, 0, 3)] == [2, 0, 3]
    assert formula.specialise(assume="C < 0").limit("n").expression == -1 - C
    roots = bt.formulas("L**2", symbol="L:integer", solve="L", equals=4)
    assert {row.expression for row in roots} == {"2", "-2"}


def test_a_whole_power_has_a_second_side():
    limit = bt.Formula("mine", "C**(D/7)", "D < 0", symbol="C,D").limit("C")
    assert limit.unmet(D=-7) and not limit.unmet(D=-1)


def test_a_whole_symbol_refuses_a_fraction():
    formula = bt.Formula("mine", "L*n", symbol="L:integer")
    assert formula(L=-2, n=3) == -6
    for refused in (formula, formula.specialise):
        with pytest.raises(InputError, match="L must be a whole number"):
            refused(L="1/2", n=3)


def test_a_users_name_is_never_the_catalogues():
    formula = bt.Formula("mine", "q*g + e*exp(1)", symbol="q,e")
    assert formula(q=5, e=0, n=10, m=2, k=3) == 25
    assert bt.Formula("again", formula)(q=5, e=0, n=10, m=2, k=3) == 25
    assert "exp(1)" in repr(formula)
    assert bt.formula("g").specialise(symbol="t", k="t")(t=5, n=6, m=4) == bt.formula("g")(n=6, m=4, k=5)
    (root,) = bt.formula("rho").specialise(m=2).solve("n", bt.Formula("mine", "q", symbol="q"))
    assert root(q=4) == 5
    with pytest.raises(InputError, match="alpha_limit has a parameter kappa"):
        bt.Formula("mine", "kappa*alpha_limit", symbol="kappa")
    with pytest.raises(InputError, match="cannot be called n"):
        bt.Formula("mine", "n", symbol="n")
    latex = bt.formulas("D*my_rate*spread", symbol="D,my_rate").render("latex")
    assert r"D \text{my\_rate} \text{spread}" in latex


def test_a_symbolic_rule_has_the_values_of_its_rules():
    g, point = bt.formula("g"), {"n": 7, "k": 6}
    closed = g.specialise(symbol="b", beta="2,1,b")
    assert closed(**point, b="1/3") == g(**point, m=3, beta="6,3,1")
    assert closed.unmet(**point, b=2) == ["b ≤ 1"]
    assert bt.Formula("mine", "beta[2]", symbol="b")(m=3, beta="2,b,0", b=1) == Fraction(1, 2)
    with pytest.raises(ImpossibleError, match="needs b ≤ 1"):
        closed.specialise(b=2)


def test_a_power_of_n_is_taken_as_real_and_says_so():
    for size, remarks in (("n**kappa", 1), ("floor(n**kappa)", 0)):
        (row,) = bt.formulas("log(k*(n-k))/log(n)", k=size, limit="n")
        assert (row.expression, row.hypotheses) == ("1 + kappa", ["kappa < 1"])
        assert [remark.startswith("k = n**kappa is taken as real") for remark in row.remarks] == [
            True
        ] * remarks


def test_samples_reach_zero_the_extremes_and_the_borders():
    values = {sample["C"] for sample in RegionSampler([C], [C < 5], sympy.S(2)).samples([])}
    tiny = fmpq(1, 10**12)
    assert {fmpq(0), tiny, -tiny, -1 / tiny, 5 - tiny} <= values and max(values) < 5


@pytest.mark.parametrize("wrong", [sympy.Abs(C), sympy.Max(C, -(10**6))])
def test_a_form_that_is_wrong_for_some_values_is_not_given(wrong, monkeypatch):
    monkeypatch.setattr(specialising, "closed_form", lambda *_: wrong)
    with pytest.raises(UnconfirmedError):
        specialising.Specialising(bt.Formula("mine", "C", symbol="C"), {}, ()).result()
