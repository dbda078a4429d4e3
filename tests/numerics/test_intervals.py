import math
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bordatheory.errors import InputError
from bordatheory.numerics import intervals
from bordatheory.numerics.intervals import binomial_interval, paired_interval


def chance(counts, trials, rate):
    rate = Fraction(rate)
    return sum(math.comb(trials, j) * rate**j * (1 - rate) ** (trials - j) for j in counts)


@given(st.integers(1, 60).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))))
def test_each_end_leaves_just_under_half_the_risk_in_the_exact_tail(case):
    errors, trials = case
    low, high = binomial_interval(errors, trials, 0.95)
    assert low <= errors / trials <= high
    if errors:
        assert 0.02499 < chance(range(errors, trials + 1), trials, low) <= Fraction(1, 40)
    if errors < trials:
        assert 0.02499 < chance(range(errors + 1), trials, high) <= Fraction(1, 40)


def tail(events, trials, rate):
    """The chance of so many events or more, term by term in mpmath."""
    term = mpmath.binomial(trials, events) * rate**events * (1 - rate) ** (trials - events)
    total = 0
    while term > total * 1e-25:
        total, term, events = (
            total + term,
            term * rate / (1 - rate) * (trials - events) / (events + 1),
            events + 1,
        )
    return total


@pytest.mark.parametrize(
    ("errors", "trials"), [(1000, 2 * 10**8), (1, 10**9), (999, 10**9), (10**5, 10**8), (10**9 - 1000, 10**9)]
)
def test_large_counts_are_safe_and_tight(errors, trials):
    with mpmath.workdps(50):
        low, high = map(mpmath.mpf, binomial_interval(errors, trials))
        assert 0.024 < tail(errors, trials, low) <= 0.025
        assert 0.024 < tail(trials - errors, trials, 1 - high) <= 0.025


def test_a_wrong_estimate_of_an_end_is_not_trusted(monkeypatch):
    right = binomial_interval(10, 100)
    monkeypatch.setattr(intervals, "_least_chance", lambda _: 0.1)
    low, high = binomial_interval(10, 100)
    assert low <= right[0] < right[1] <= high


def test_the_ends_are_closed_when_every_trial_agrees():
    assert binomial_interval(0, 10**9)[0] == 0
    assert binomial_interval(7, 7)[1] == 1


@pytest.mark.parametrize("arguments", [(3, 2), (-1, 2), (0, 0), (1, 2, 1)])
def test_impossible_counts_and_levels_are_refused(arguments):
    with pytest.raises(InputError):
        binomial_interval(*arguments)


def test_a_paired_interval_leaves_a_quarter_of_the_risk_in_each_of_its_four_tails():
    """Where only the first errs, and always, both chances are at least the c with c^trials = risk/4."""
    least = (0.05 / 4) ** (1 / 30)
    assert paired_interval(30, 0, 30) == pytest.approx((least * (2 * least - 1), 1))
    assert paired_interval(0, 0, 30) == pytest.approx((least - 1, 1 - least))
