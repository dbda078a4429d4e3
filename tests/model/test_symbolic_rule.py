"""Rules whose points hold a user's symbols."""

from fractions import Fraction

import pytest
import sympy

from bordatheory.algebra.user_symbols import read_symbols
from bordatheory.errors import ImpossibleError, InputError
from bordatheory.model.symbolic_rule import read_rule

SYMBOLS = read_symbols("a,b", ())
a, b = SYMBOLS.values()


def test_a_rule_has_its_scores_and_its_conditions():
    rule = read_rule("2, min(a, b), 0", SYMBOLS)
    assert rule.scores == (1, sympy.Min(a, b) / 2, 0)
    assert rule.at({"a": Fraction(1), "b": Fraction(7)}) == (1, Fraction(1, 2), 0)
    assert read_rule(str(rule), SYMBOLS) == rule
    assert set(read_rule([1, sympy.Symbol("b"), 0], SYMBOLS).conditions) == {b <= 1, b >= 0}
    with pytest.raises(ImpossibleError, match="needs"):
        rule.at({"a": Fraction(3), "b": Fraction(7)})


@pytest.mark.parametrize("text", ["1,c,0", "1,b,2", "1,b,-1", "1,beta[3],0", "1,sqrt(1/2),0", "b"])
def test_what_is_no_rule_is_refused(text):
    with pytest.raises(InputError):
        read_rule(text, SYMBOLS)


def test_a_plain_rule_is_read_as_ever():
    assert read_rule("2,1e-1,0", SYMBOLS) == (1, Fraction(1, 20), 0)
    assert read_rule("top-2", SYMBOLS) == "top-2"
