"""Savage's rule, and the efficiency of a rule in closed form."""

from fractions import Fraction

import pytest
import sympy
from sympy import harmonic

import bordatheory as bt
from bordatheory.model.harmonic_sums import sum_of_first
from bordatheory.model.scoring import scoring_vector
from bordatheory.symbols import k, m, t


def test_savage_scores_are_harmonic_numbers_from_the_last_place():
    assert scoring_vector("savage", 4) == (1, Fraction(9, 11), Fraction(6, 11), 0)


@pytest.mark.parametrize("term", [t**2 / m, (t + 3) * harmonic(m - t), (t**2 - m) * harmonic(m - t) ** 2])
def test_a_closed_sum_is_the_sum_of_its_terms(term):
    total = sum_of_first(term, t, m, k)
    for size, last in [(2, 0), (2, 2), (7, 3)]:
        assert total.subs({m: size, k: last}) == sum(term.subs({m: size, t: i}) for i in range(1, last + 1))


@pytest.mark.parametrize("term", [1 / t, harmonic(t), harmonic(m - t) ** 3, 2**t])
def test_another_sum_is_left(term):
    assert sum_of_first(term, t, m, m) is None


def test_the_efficiency_has_closed_forms_in_m():
    efficiency = bt.formula("efficiency")
    linear = efficiency.specialise(beta="linear")
    assert sympy.simplify(linear.expression - 3 * m * (m - 1) / (4 * (m + 1) * (m - harmonic(m)))) == 0
    assert linear.limit("m").expression == sympy.Rational(3, 4)
    assert efficiency.subs(beta="savage") == 1


def test_a_constant_rule_has_no_efficiency():
    with pytest.raises(bt.InputError, match="β_m < 1"):
        bt.formula("efficiency")(m=3, beta="1,1,1")
