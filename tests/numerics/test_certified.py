import operator
import pickle
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import arb, ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from bordatheory.errors import UndecidedError, UndefinedError
from bordatheory.numerics.balls import ball, integer_above
from bordatheory.numerics.compiler import compile_expression
from bordatheory.numerics.enclosure import Enclosure, Side, certify
from bordatheory.numerics.logsum import LogSum
from bordatheory.numerics.searches import least_integer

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


def root(number, safe=Side.NEAREST):
    return certify(lambda: arb(number).sqrt(), safe)


@given(st.integers(2, 99), st.integers(2, 99), st.sampled_from(["add", "sub", "mul", "truediv", "pow"]))
def test_arithmetic_encloses_the_true_value_to_any_number_of_digits(a, b, name):
    operation = getattr(operator, name)
    with mpmath.workdps(120):
        for ours, true in [
            (operation(root(a), root(b)), operation(mpmath.sqrt(a), mpmath.sqrt(b))),
            (operation(a, root(b)), operation(a, mpmath.sqrt(b))),
            (operation(abs(-root(a)), 0.1), operation(mpmath.sqrt(a), mpmath.mpf("0.1"))),
        ]:
            low, high = (mpmath.mpf(ours.rounding(side).text(80)) for side in (Side.DOWN, Side.UP))
            assert low - 1e-100 <= true <= high + 1e-100
            assert high - low <= 1e-78 * max(1, abs(true))


def test_arithmetic_keeps_the_safe_side_where_there_is_one():
    upper, lower = root(2, Side.UP), root(3, Side.DOWN)
    sides = [(2 * upper).safe, (1 - upper).safe, (upper / lower).safe, (upper + lower).safe, (upper**-2).safe]
    assert sides == [Side.UP, Side.DOWN, Side.UP, Side.NEAREST, Side.DOWN]
    assert (Enclosure.exactly(1) / 3).lower == Fraction(1, 3)
    with pytest.raises(UndefinedError):
        upper / 0
    with pytest.raises(TypeError, match="as the base"):
        0.3**upper


def test_an_enclosure_converts_to_sympy_and_mpmath_on_its_safe_side():
    upper, lower = root(2, Side.UP), root(2, Side.DOWN)
    assert sympy.Rational(sympy.S(lower)) ** 2 < 2 < sympy.Rational(sympy.S(upper)) ** 2
    assert sympy.S(Enclosure.exactly(Fraction(1, 3))) == sympy.Rational(1, 3)
    with mpmath.workdps(60):
        assert 0 < mpmath.mpf(upper) - mpmath.mpf(lower) < 1e-59
    assert 2 in mpmath.iv.mpf(upper) ** 2


def test_digits_that_are_not_known_are_not_shown():
    kept = pickle.loads(pickle.dumps(root(2)))
    assert 25 < len(kept.text(100)) < 40
    assert root(2).text(100).startswith(kept.text(100)[:-1])
    assert len(sum([root(2)] * 500).text(100)) < 40


@pytest.mark.parametrize(
    ("middle", "radius", "least"), [(2.75, 0.5, 4), (3, 0, 3), (3, 1e-30, 4), (-2.25, 0.5, -1), (8, 2.5, 11)]
)
def test_the_integer_above_a_ball_clears_all_of_it(middle, radius, least):
    with ctx.workprec(128):
        assert integer_above(arb(middle, radius)) == least


def test_two_numbers_with_the_same_ends_are_not_known_to_be_in_order():
    first, second = (Enclosure(Fraction(1), Fraction(3)) for _ in range(2))
    assert first.compare(second) is None
    with pytest.raises(UndecidedError):
        _ = first <= second
