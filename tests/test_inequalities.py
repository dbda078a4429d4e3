"""The general inequalities, against exact tails, distances and errors of small laws."""

import math
from collections import Counter
from fractions import Fraction
from itertools import permutations, product
from random import Random

import mpmath
import pytest
import sympy

import bordatheory as bt
from bordatheory import inequalities
from bordatheory.inequalities import applied, failing
from bordatheory.numerics.enclosure import Side
from bordatheory.numerics.logsum import LogSum
from bordatheory.paper import formulas as paper
from bordatheory.symbols import General, alpha, k, n, p, r


def chances(random, size):
    weights = [random.choice([1, 1, 2, 5, 40]) for _ in range(size)]
    return [Fraction(weight, sum(weights)) for weight in weights]


def mean(law, of=lambda value: value):
    return sum(of(value) * chance for value, chance in law.items())


def kl(first, second):
    return LogSum.of((a, a / b) for a, b in zip(first, second, strict=True))


@pytest.mark.parametrize("seed", range(25))
def test_no_exact_tail_passes_a_tail_bound(seed):
    random = Random(seed)
    kinds = [dict(zip(random.sample(range(5), 2), chances(random, 2), strict=True)) for _ in range(2)]
    laws, total = random.choices(kinds, k=random.randint(1, 12)), {0: 1}
    for law in laws:
        before, total = total, Counter()
        for (x, a), (y, b) in product(before.items(), law.items()):
            total[x + y] += a * b
    centre, terms = mean(total), len(laws)
    moments = {
        "variance": mean(total, lambda x: (x - centre) ** 2),
        "excess": max(max(x) - mean(x) for x in laws),
    }
    width = bt.Enclosure.exactly(Fraction(sum((max(x) - min(x)) ** 2 for x in laws), terms)) ** Fraction(1, 2)
    for level in (level for level in total if level > centre):
        tail, deviation = sum(chance for x, chance in total.items() if x >= level), level - centre
        bennett = bt.formula("bennett_tail")(deviation=deviation, **moments)
        assert tail <= bennett <= bt.formula("bernstein_tail")(deviation=deviation, **moments)
        assert tail <= applied(inequalities.HOEFFDING_TAIL, deviation=deviation, terms=terms, width=width)
        doubling = {"lamda": LogSum.log(2), "mgf": mean(total, lambda x: 2**x)}
        assert tail <= applied(inequalities.CHERNOFF_TAIL, level=level, **doubling).upper
        if level < 4 * terms:
            shares = {"chance": centre / (4 * terms), "share": Fraction(level, 4 * terms)}
            assert tail <= bt.formula("chernoff_binomial")(terms=terms, **shares)


def test_each_tail_bound_is_the_best_exponential_bound_of_its_premise():
    """So no constant in it can be looser than the textbook's."""
    log_mgfs = {
        "hoeffding_tail": (lambda x: 7 * 4 * x**2 / 8, {"terms": 7, "width": 2, "deviation": 3}),
        "bennett_tail": (
            lambda x: 5 * (mpmath.expm1(2 * x) - 2 * x) / 4,
            {"variance": 5, "excess": 2, "deviation": 3},
        ),
        "chernoff_binomial": (
            lambda x: 7 * mpmath.log(0.8 + 0.2 * mpmath.exp(x)),
            {"terms": 7, "chance": "1/5", "share": "3/7"},
        ),
    }
    for name, (log_mgf, values) in log_mgfs.items():
        best = mpmath.findroot(lambda x, log_mgf=log_mgf: mpmath.diff(log_mgf, x) - 3, 0.5)
        assert float(bt.formula(name)(**values)) == pytest.approx(math.exp(log_mgf(best) - 3 * best))
    # Bernstein's premise is log M(x) ≤ vx²/(2(1 − bx/3)), and its usual choice is x = t/(v + bt/3).
    x = 3 / 7
    usual = math.exp(5 * x**2 / (2 * (1 - 2 * x / 3)) - 3 * x)
    assert float(bt.formula("bernstein_tail")(variance=5, excess=2, deviation=3)) == pytest.approx(usual)


@pytest.mark.parametrize("seed", range(25))
def test_the_bounds_for_tests_hold_for_exact_distances_and_errors(seed):
    random = Random(seed)
    size = random.randint(2, 5)
    family = [chances(random, size) for _ in range(random.choice([2, 3, 12]))]
    first, second = family[:2]
    distance = sum(abs(a - b) for a, b in zip(first, second, strict=True)) / 2
    assert bt.formula("le_cam")(total_variation=distance) == sum(map(min, first, second)) / 2
    if first != second:
        for bound in (inequalities.PINSKER, inequalities.BRETAGNOLLE_HUBER):
            assert distance <= applied(bound, divergence=kl(first, second))
        roots = (bt.Enclosure.exactly(a * b) ** Fraction(1, 2) for a, b in zip(first, second, strict=True))
        h2 = {"squared_hellinger": 1 - sum(roots)}
        assert applied(inequalities.HELLINGER_LOWER, **h2).lower <= distance
        assert distance <= applied(inequalities.HELLINGER_UPPER, **h2).upper
    pairs = list(permutations(family, 2))
    divergence = sum((kl(*pair) for pair in pairs), LogSum()) * Fraction(1, len(pairs))
    error = 1 - sum(map(max, *family)) / len(family)
    assert applied(inequalities.FANO_INEQUALITY, divergence=divergence, members=len(family)).lower <= error


def test_the_bounds_on_total_variation_are_reached_or_approached():
    # Coins of 1/10 and 9/10; laws that differ only where one is 0; and nearly fair coins.
    assert bt.formula("hellinger_upper")(squared_hellinger="2/5") == Fraction(4, 5)
    assert bt.formula("hellinger_lower")(squared_hellinger="1/3") == Fraction(1, 3)
    half, step = Fraction(1, 2), Fraction(1, 1000)
    close = kl([half + step, half - step], [half, half])
    assert step < applied(inequalities.PINSKER, divergence=close) < step * (1 + step)
    assert Fraction(3, 5) in applied(inequalities.BRETAGNOLLE_HUBER, divergence=LogSum.log(Fraction(25, 16)))


INSIDE = {"terms": 3, "members": 3, "chance": "1/4"}
OUTSIDE = {"lamda": [-1], "share": ["1/5", 1], "members": [1], "level": []}
OUTSIDE |= {name: [-1, 2] for name in ("total_variation", "squared_hellinger")}
OUTSIDE |= {name: [0] for name in ("terms", "width", "variance", "excess", "mgf", "chance")}


@pytest.mark.parametrize("name", inequalities.FORMULAS)
def test_there_is_no_value_outside_the_hypotheses_and_rounding_is_safe(name):
    formula = bt.formula(name)
    inside = {parameter: INSIDE.get(parameter, "1/2") for parameter in formula.parameters}
    assert formula.unmet(**inside) == []
    assert formula.safe is (Side.UP if "is at most this" in formula.meaning else Side.DOWN)
    for parameter in inside:
        for value in OUTSIDE.get(parameter, [-1]):
            with pytest.raises(bt.InputError, match=f"needs.*{parameter}"):
                formula(**inside | {parameter: value})


def test_a_symbolic_value_fails_a_hypothesis_only_where_its_sign_is_known():
    assert failing(inequalities.PINSKER, divergence=-p) == ["divergence ≥ 0"]
    assert failing(inequalities.PINSKER, divergence=1 - p) == []


def test_they_are_specialised_solved_and_expanded():
    (terms,) = bt.formula("hoeffding_tail").specialise(width=1).solve("terms", "error")
    assert float(terms(deviation=10, error=0.05)) == pytest.approx(200 / math.log(20))
    assert bt.formula("fano_inequality").limit("members").expression == 1
    gaussian = 1 - General.deviation**2 / (2 * General.variance)
    assert bt.formula("bennett_tail").series("deviation", order=3).expression.removeO() == gaussian
    assert bt.formula("hoeffding_tail").latex == r"e^{- \frac{2 t^{2}}{N w^{2}}}"
    assert bt.Formula("variance", "2*n")(n=3) == 6


def test_eq_28_only_relaxes_bernsteins_bound_with_the_variance_of_lemma_5():
    exposure, lead = r * p * paper.rho, alpha * sympy.sqrt(r * p * paper.rho * sympy.log(n))
    tail = applied(inequalities.BERNSTEIN_TAIL, deviation=lead, variance=(2 - p) * exposure - lead, excess=2)
    printed = sympy.log(n) * (paper.BERNSTEIN.printed / (k * (n - k))).exp
    # Both exponents are −lead²/(2·denominator), and eq 28's denominator is the larger by lead/3.
    assert sympy.cancel(lead**2 / (2 * tail.exp) - lead**2 / (2 * printed) - lead / 3) == 0
