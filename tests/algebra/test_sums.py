"""Sums in a user's text, against Python's own."""

from fractions import Fraction

import pytest
import sympy

import bordatheory as bt
from bordatheory.algebra.branches import written_term_by_term
from bordatheory.algebra.expressions import to_sympy
from bordatheory.algebra.printing import sympy_text
from bordatheory.algebra.syntax import Call, names_in, parse_term
from bordatheory.errors import InputError, LimitError, UndefinedError


@pytest.mark.parametrize(
    "text", ["sum(beta[j], j, 1, m)", "Sum(beta[j], (j, 1, m))", "sum(beta[j] for j in range(1, m + 1))"]
)
def test_each_spelling_gives_one_tree(text):
    term = parse_term(text, ["m"])
    assert term == Call("Sum", (Call("beta", ("j",)), "j", 1, "m"))
    assert names_in(term) == {"beta", "m"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sum(beta[t]**2, t, 1, m)", sum(Fraction(j, 3) ** 2 for j in range(4))),
        ("sum(s*t for t in range(m) for s in range(t + 2, k))", 0 + 3 + 4 + 2 * 4),
        ("sum(t, t, k + 3, m)", 0),
        ("k + sum(k, k, 1, k)", 5 + 15),
        ("sum(sum(t, t, 1, t), t, -2, m)", 1 + 3 + 6 + 10),
    ],
)
def test_a_sum_is_evaluated_and_specialised_and_reads_back(text, expected):
    formula, point = bt.Formula("mine", text), {"n": 9, "m": 4, "k": 5, "beta": "linear"}
    assert formula(**point) == expected
    assert bt.Formula("again", sympy_text(formula.expression))(**point) == expected
    assert formula.subs(**point) == expected


def test_a_pattern_can_be_summed():
    top = sympy.IndexedBase("top")
    total = to_sympy(parse_term("sum(t*top[t], t, 1, 2)", ["top"]), {"top": top})
    assert written_term_by_term(total) == top[1] + 2 * top[2]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("sum(t, t, 1, m) + t", InputError),
        ("sum(t for t in range(1, m, 2))", InputError),
        ("sum(t for t in range(m) if t > 1)", InputError),
        ("sum(t, 1, m)", InputError),
        ("sum(t, t, 1, m/3)", UndefinedError),
        ("sum(t, t, 1, 10**9)", LimitError),
        ("sum(sum(s*t, s, 1, 1000), t, 1, 1000)", LimitError),
    ],
)
def test_a_bad_sum_is_refused(text, error):
    with pytest.raises(error):
        bt.Formula("mine", text)(n=5, m=4)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("sum(beta[t]**2, t, 1, m)", "hyperbolic"),
        ("sum(beta[t]*t, t, 2, m - 2)", "top-2"),
        ("sum(sum(abs(s - t), t, 1, m), s, 1, m) + sum(t*(-2)**t, t, 3, m)", "linear"),
    ],
)
def test_a_closed_sum_has_the_values_of_its_terms(text, rule):
    formula = bt.Formula("mine", text)
    closed = formula.specialise(beta=rule)
    assert not closed.expression.has(sympy.Sum)
    assert [closed(m=m) for m in range(2, 8)] == [formula(m=m, beta=rule) for m in range(2, 8)]


def test_a_pole_among_the_terms_is_not_cancelled():
    formula = bt.Formula("mine", "sum((t - 3)/(t - 3), t, 1, m)")
    assert formula(m=2) == 2 and formula.unmet(m=3)


def test_a_typed_sum_is_closed_with_nothing_set():
    assert bt.formulas("sum(t, t, 1, n)").expression == "n*(n + 1)/2"
