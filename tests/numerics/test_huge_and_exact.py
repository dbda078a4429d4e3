"""The two arithmetics behind `check`, against mpmath."""

from fractions import Fraction
from random import Random

import mpmath
import pytest
from flint import ctx, fmpq

from bordatheory.algebra.syntax import parse_condition
from bordatheory.checking.conjectures.relations import Decider, Scope, relation_of
from bordatheory.errors import InputError
from bordatheory.numerics import huge, identities
from bordatheory.numerics.balls import sign


def _relation(text):
    return relation_of(parse_condition(text, ["n"]).parts[0])


def _sign(text, n):
    with ctx.workprec(128):
        return Decider({"n": fmpq(n)}, {}).sign(_relation(text))


IDENTITIES = [
    "sqrt(8*n) == 2*sqrt(2)*sqrt(n)",
    "log(6*n**2) == log(2) + log(3*n) + log(n)",
    "(1 + sqrt(n))**2 == 1 + n + 2*sqrt(n)",
    "1/(1 + sqrt(n)) == (sqrt(n) - 1)/(n - 1)",
    "n**(log(7)/log(n)) == 7",
    "exp(n*log(n) + 1) == e*n**n",
    "log(2**(n + 1)/2**n) == log(2)",
    "sqrt(log(n))*sqrt(4*log(n)) == log(n**2)",
    "exp(log(log(1 + 1/n))) == log(n + 1) - log(n)",
    "binomial(2*n + 1, n + 1) == binomial(2*n, n) + binomial(2*n, n + 1)",
    "floor(sqrt(2)*sqrt(2*n**2)) == 2*n",
    "max(log(n**2), 2*log(n), -pi) == abs(-2*log(n))",
]


@pytest.mark.parametrize("n", [2, 12, 10**30 + 6])
@pytest.mark.parametrize("identity", IDENTITIES)
def test_an_identity_is_exact_and_a_near_miss_is_not(identity, n):
    assert _sign(identity, n) == 0
    assert _sign(identity + " + exp(-1e9)", n) == -1


def _random_pair(random, depth):
    """An expression as text, and its value."""
    if not depth:
        number = Fraction(random.randint(1, 12), random.choice((1, 1, 2, 9)))
        return f"({number})", mpmath.mpf(number.numerator) / number.denominator
    (a, x), (b, y) = _random_pair(random, depth - 1), _random_pair(random, random.randrange(depth))
    choices = [
        (f"({a}+{b})", x + y),
        (f"({a}-{b})", x - y),
        (f"({a}*{b})", x * y),
        (f"max({a},{b})", max(x, y)),
    ]
    choices += [(f"min({a},-{b})", min(x, -y)), (f"({a}**3)", x**3)]
    if x > 1e-40:
        choices += [(f"log({a})", mpmath.log(x)), (f"sqrt({a})", mpmath.sqrt(x)), (f"({b}/{a})", y / x)]
    if abs(x) < 1000:
        choices += [(f"exp({a}*1e13)", mpmath.exp(x * 10**13)), (f"exp(-{a}*1e13)", mpmath.exp(-x * 10**13))]
    return random.choice(choices)


@pytest.mark.parametrize("is_exact", [False, True])
def test_signs_agree_with_mpmath(is_exact):
    decided = 0
    for seed in range(400):
        with mpmath.workdps(200), ctx.workprec(128):
            (a, x), (b, y) = (_random_pair(random := Random(seed), 3), _random_pair(random, 2))
            relation, scope = _relation(f"{a} == {b}"), lambda: Scope({}, {}, is_exact)
            try:
                found = identities.exactly(lambda: sign(relation.difference(scope())))  # noqa: B023
            except InputError:
                continue
            if abs(x - y) > 1e-150 * (1 + abs(x)):
                assert found == mpmath.sign(x - y), (a, b)
                decided += 1
    assert decided > 300


@pytest.mark.parametrize(("top", "count"), [(10**40, 90), (5000, 2500), (-300, 401), (7, 9)])
def test_a_long_count_encloses_the_exact_one(top, count):
    with ctx.workprec(128), mpmath.workdps(80):
        for name, exact in (("FallingFactorial", mpmath.ff), ("binomial", mpmath.binomial)):
            value = huge.FUNCTIONS[name](fmpq(top), fmpq(count))
            shown = mpmath.mpf(str(value) if isinstance(value, fmpq) else value.str(30, radius=False))
            assert mpmath.almosteq(shown, exact(top, count), 1e-28)
