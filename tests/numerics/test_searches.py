"""Roots, minima and coprime bases, and the table of functions in each arithmetic."""

import math
import random

import pytest
import sympy
from flint import arb, fmpq, fmpz

from bordatheory.numerics import huge, identities, operations
from bordatheory.numerics.compiler import compile_expression
from bordatheory.numerics.coprime import CoprimeBase
from bordatheory.numerics.searches import least_integer, least_point, safe_root


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("ends", [(0, 3), (3, 0)])
def test_a_root_is_moved_to_the_positive_side(sign, ends):
    root = safe_root(lambda x: sign * (2 - x * x), *ends, 1e-12, clearance=1e-3)
    assert root == pytest.approx(math.sqrt(2) - sign * 1e-3, abs=1e-9)


@pytest.mark.parametrize("function", [lambda x: x + 1, lambda x: -x - 1, lambda _: math.nan])
def test_there_is_no_root_without_a_change_of_sign(function):
    assert safe_root(function, 0, 1, 1e-9) is None


def test_a_minimum_is_found():
    assert least_point(lambda x: abs(x - 0.3), 0, 1) == pytest.approx(0.3, abs=1e-3)


def test_every_number_is_a_product_of_coprime_factors():
    rng, base = random.Random(0), CoprimeBase()
    numbers = [fmpz(math.prod(rng.choices([6, 10, 15, 49, 77], k=5))) for _ in range(20)]
    for number in numbers:
        base.add(number)
    assert [math.prod(f**e for f, e in base.exponents(number).items()) for number in numbers] == numbers
    factors = list(base.exponents(fmpz(1)))
    assert all(a.gcd(b) == 1 for index, a in enumerate(factors) for b in factors[:index])


@pytest.mark.parametrize("arithmetic", [operations, huge, identities])
@pytest.mark.parametrize(
    "text",
    [
        "binomial(x, y)",
        "Mod(x, y + 1)",
        "Min(x, y/2)",
        "Max(x/3, y, 1)",
        "ceiling(x/4)",
        "factorial(y)",
        "ff(x, y)",
    ],
)
def test_each_arithmetic_agrees_with_sympy(arithmetic, text):
    expression = sympy.sympify(text)
    compiled = compile_expression(expression, arithmetic.FUNCTIONS)
    for x, y in ((x, y) for x in range(-3, 7) for y in range(5)):
        right = expression.xreplace(dict(zip(sympy.symbols("x y"), sympy.S([x, y]), strict=True)))
        value = identities.exactly(lambda x=x, y=y: compiled({"x": fmpq(x), "y": fmpq(y)}))
        assert arb(value).overlaps(arb(fmpq(right.p, right.q)))


@pytest.mark.parametrize("guess", [None, 7, 50, 99])
def test_there_is_no_least_integer_where_none_passes_up_to_the_limit(guess):
    assert least_integer(lambda n: n > 50, 1, 50, guess) is None


@pytest.mark.parametrize("resolution", [2, 7, 64])
def test_a_coarse_search_returns_an_integer_that_passes(resolution):
    for answer in range(1, 201):
        for guess in (None, 100, 200):
            found = least_integer(answer.__le__, 1, 200, guess, resolution)
            assert answer <= found < answer + resolution
