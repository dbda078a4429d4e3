import math
from fractions import Fraction

import mpmath
import pytest

from bordatheory import bounds, formula
from bordatheory.claims.achievability.construction import greedy_packing
from bordatheory.paper.packing import greedy_nats


def eq_40(n, tolerance, nu1, nu2):
    nats = nu1 * nu2 * tolerance * math.log(n)
    return 1 - (0.75 * nats + math.log(2)) / (0.9 * nats)


@pytest.mark.parametrize(("tolerance", "nu1", "nu2"), [(17, 0.5, 0.5), (10, 0.5, 0.5), (40, 0.25, 0.75)])
def test_min_n_is_where_eq_40_starts_to_hold(tolerance, nu1, nu2):
    least = int(formula("min_n")(tolerance=tolerance, nu1=nu1, nu2=nu2))
    assert eq_40(least - 1, tolerance, nu1, nu2) < 1 / 7 <= eq_40(least, tolerance, nu1, nu2)


def test_lower_is_given_only_from_min_n():
    below, at = bounds("416127,416128", 2, 100, "0.01", r=10, tolerance=10)
    assert (below.lower, at.lower, at.min_n) == (None, Fraction(1, 7), 416128)
    assert "n ≥ 416,128" in below.unmet[0]
    assert (below.lower_from, at.lower_from) == (None, "eq-40")


@pytest.mark.parametrize(
    ("tolerance", "nu1", "nu2"), [(1, "1/2", "1/2"), (4, "1/2", "1/2"), (2, "3/4", "9/10")]
)
def test_a_small_tolerance_has_lower_from_our_constant(tolerance, nu1, nu2):
    with mpmath.workdps(50):
        nats = 8 / (Fraction(nu1) * Fraction(nu2))
        least = int(mpmath.ceil(mpmath.exp(mpmath.mpf(nats.numerator) / nats.denominator)))
    below, at = bounds([least - 1, least], 2, 100, "0.01", tolerance=tolerance, nu1=nu1, nu2=nu2)
    assert (below.lower, at.lower, at.min_n) == (None, Fraction(1, 7), least)
    assert (below.unmet, at.lower_from) == ([f"Theorem 4 needs n ≥ {least:,}"], "theorem-4-explicit")


def test_our_constant_does_not_excuse_the_printed_hypotheses():
    (row,) = bounds(10**20, 2, 2, "0.01", tolerance=1)
    assert (row.lower, row.lower_from, len(row.unmet)) == (None, None, 1)


def test_a_threshold_too_long_to_write_is_given_by_its_logarithm():
    (row,) = bounds(100, 2, 10, "0.01", tolerance=1, nu1="0.001", nu2="0.001")
    assert (row.min_n, round(float(row.min_n_log10))) == (None, round(8e6 / math.log(10)))


def test_lower_needs_a_certified_packing():
    (row,) = bounds(10**6, 2, 10**5, "0.001", tolerance=400, nu1="0.5", nu2="0.1")
    assert row.min_n <= 10**6
    assert (row.lower, row.unmet) == (
        None,
        ["Theorem 4 needs the packing of Lemma 2, which is not certified at this n"],
    )


@pytest.mark.parametrize(("length", "weight"), [(9, 3), (12, 3), (12, 4), (14, 5)])
def test_the_greedy_bound_is_below_a_real_packing(length, weight):
    assert float(greedy_nats(length, weight, 1).exp()) <= len(greedy_packing(length, weight, 1))
