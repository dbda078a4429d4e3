"""A theorist's own symbols, bounds and numbers, in the corners of the calculator."""

from fractions import Fraction

import pytest
import sympy

import bordatheory as bt
from bordatheory.errors import UndecidedError

PHI = sympy.Symbol("phi", positive=True)


def test_a_series_about_an_inner_point_needs_both_sides_to_agree():
    assert (
        bt.Formula("f", "log(alpha)").series("alpha", at=1, order=2).expression.removeO()
        == bt.symbols.alpha - 1
    )
    with pytest.raises(bt.InputError, match="two sides"):
        bt.Formula("f", "abs(alpha - 1)").series("alpha", at=1, order=2)


def test_roots_are_distinct_and_in_range():
    assert len(bt.Formula("f", "delta*(1-delta)").solve("delta", "1/4")) == 1
    with pytest.raises(bt.InputError, match="no k in its range"):
        bt.formula("bernstein").specialise(n=10, alpha=1, p="1/2").solve("k", "1/2")


def test_a_hypothesis_may_name_the_formulas_own_symbol():
    assert bt.Formula("f", PHI**2, "phi < 1").unmet(phi=2) == ["phi < 1"]
    assert bt.Formula("f", abs(PHI - 1)).subs(assume="phi < 1") == 1 - PHI


def test_equality_of_an_enclosure_is_decided_or_refused():
    root = bt.Formula("x", "sqrt(n)")(n=2)
    assert root != 1
    assert bt.Enclosure.exactly(2) == 2
    with pytest.raises(UndecidedError):
        _ = root * root == 2


def test_powers_and_formats_keep_the_safe_side():
    upper = bt.bounds(n=50, m=3, k=2, p=0.3, r=10, alpha=3)[0].upper
    assert Fraction((2**upper).text(3)) >= 2**upper
    assert Fraction(f"{upper:.1e}") >= upper
    assert isinstance(upper * sympy.Rational(1, 2), bt.Enclosure)


def test_an_own_bound_is_rounded_as_its_option_says_and_may_name_an_earlier_one():
    lower = bt.Formula("b", "exp(-alpha)", safe="down")
    table = bt.bounds(n=50, m=3, k=2, alpha=2, with_=[lower, "twice=2*b"])
    assert table.render("csv", digits=2, show="b,twice").split() == ["b,twice", "0.14,0.28"]


@pytest.mark.parametrize(("bound", "cause"), [(PHI, "needs a name"), ("a=n if k<3 else 1", "no `else`")])
def test_an_unusable_bound_is_refused(bound, cause):
    with pytest.raises(bt.InputError, match=cause):
        bt.bounds(n=50, m=3, k=2, alpha=2, with_=bound)


def test_any_name_is_a_weight():
    assert bt.plackett_luce_instance(["e", 1], m=2)[0].weight == sympy.Symbol("e", positive=True)
    with pytest.raises(bt.InputError, match="cannot be called lambda"):
        bt.plackett_luce_instance("lambda,1", m=2)


def test_the_limit_of_an_expression_shows_the_expression():
    assert r"\lim_{n \to \infty} \frac{g}{h} =" in bt.formulas("g/h", m=2, beta="linear", limit="n").render(
        "latex"
    )


@pytest.mark.parametrize(
    ("text", "latex"),
    [("3*2**m", r"3 \cdot 2^{m}"), ("log(n)*n**m", r"\log n \cdot n^{m}"), ("3*n**m", "3 n^{m}")],
)
def test_factors_do_not_run_together_in_latex(text, latex):
    assert latex in bt.formulas(text).render("latex")
