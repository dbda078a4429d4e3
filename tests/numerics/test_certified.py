import pickle
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from bordatheory.errors import UndecidedError, UndefinedError
from bordatheory.numerics.balls import ball
from bordatheory.numerics.compiler import compile_expression
from bordatheory.numerics.enclosure import Enclosure, Side, certify
from bordatheory.numerics.inversion import least_integer
from bordatheory.numerics.logsum import LogSum

positive = st.fractions(Fraction(1, 1000), 1000, max_denominator=1000)


@given(positive, st.integers(1, 17))
def test_printed_and_float_values_lie_on_the_safe_side(x, digits):
    with mpmath.workdps(80):
        truth = Decimal(mpmath.nstr(mpmath.exp(-50 * mpmath.mpf(x.numerator) / x.denominator), 70))
    enclosure = certify(lambda: (-50 * ball(x)).exp())
    low, high = enclosure.rounding(Side.DOWN), enclosure.rounding(Side.UP)
    assert truth in enclosure
    assert Decimal(low.text(digits)) < truth < Decimal(high.text(digits))
    assert float(low) < truth < float(high)


def test_precision_rises_until_the_answer_is_sharp_and_does_not_leak():
    before = ctx.prec
    tiny = certify(lambda: ball(Fraction(1, 10**200)).exp() - 1)
    assert tiny.text(10) == "1e-200"
    assert ctx.prec == before
    assert pickle.loads(pickle.dumps(tiny)) == tiny


def test_overlapping_enclosures_do_not_compare():
    wide = Enclosure(Fraction(1), Fraction(3))
    assert [wide.compare(x) for x in (0, 2, 4)] == [1, None, -1]
    assert Enclosure.exactly(2).compare(2) == 0
    with pytest.raises(UndecidedError):
        _ = wide <= 2


@given(positive, positive, st.integers(-5, 5))
def test_logarithm_laws_are_decided_exactly(a, b, power):
    assert LogSum.log(a**power * b) == power * LogSum.log(a) + LogSum.log(b)
    nudged = LogSum.log(a * b * (1 + Fraction(1, 10**40))) - LogSum.log(a) - LogSum.log(b)
    assert nudged.sign() == 1


def evaluate(expression, value):
    return compile_expression(expression)({"x": fmpq(*Fraction(value).as_integer_ratio())})


def test_roots_stay_rational_where_they_are():
    x = sympy.Symbol("x", positive=True)
    assert evaluate(sympy.sqrt(2) * sympy.sqrt(x), "9/8") == fmpq(3, 2)
    assert evaluate(x ** sympy.Rational(-2, 3), 8) == fmpq(1, 4)


@pytest.mark.parametrize(
    "text", ["1/(x - 1)", "log(x - 1)", "sqrt(x - 2)", "factorial(x/2)", "sqrt(x-2)*sqrt(x-3)"]
)
def test_undefined_values_raise(text):
    with pytest.raises(UndefinedError):
        evaluate(sympy.sympify(text), 1)


@given(st.integers(1, 1100), st.none() | st.integers(1, 2000))
def test_the_least_integer_is_found_from_any_guess(answer, guess):
    assert least_integer(lambda n: n >= answer, 1, 1000, guess) == (answer if answer <= 1000 else None)
