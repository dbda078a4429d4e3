"""The sums that confirm a figure, against their term-by-term copies from the Coq definitions."""

import math
from fractions import Fraction

import pytest
from flint import fmpq
from sympy import Eq, Implies, Symbol

from bordatheory.checking.coq.sums import CoinSums, PlaceBudget, more_than_at_most
from bordatheory.checking.statement import Statement
from bordatheory.claims.sharp.coins_theorem import CoinInstance, more_than
from bordatheory.errors import UndefinedError
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import ball, working_precision

CHANCES = HIGH, MIDDLE, LOW = Fraction(5, 7), Fraction(2, 5), Fraction(1, 3)


def place_budgets(items, values, count):
    """Term by term, as `budget` is defined in CountDefinitions.v."""
    others, falling = len(values) - 1, sorted(values, reverse=True)
    return [
        sum(v * math.comb(i, j) * math.comb(items - 1 - i, others - j) for j, v in enumerate(falling))
        / Fraction(math.comb(items - 1, others))
        for i in range(count)
    ]


@pytest.fixture(autouse=True)
def _precise():
    with working_precision(200):
        yield


def is_near(value, exact):
    return abs(value - ball(exact)) < 1e-25


@pytest.mark.parametrize("n", [4, 5, 11])
def test_the_budget(n):
    values = [Fraction(1, 3), Fraction(-1), Fraction(1), Fraction(0)]
    budget, exact = PlaceBudget(n, values), place_budgets(n, values, n)
    for i in range(1, n + 1):
        assert is_near(budget.at(i), exact[i - 1])
        assert is_near(budget.mean(i), sum(exact[:i]) / i)


@pytest.mark.parametrize("beta", ["linear", "plurality", "top-3"])
@pytest.mark.parametrize("sizes", [(1, 1, 0), (3, 1, 0), (2, 4, 1), (3, 4, 2), (2, 3, 1), (2, 3, 0)])
def test_the_gap_and_the_margin_of_the_coins(beta, sizes):
    setting, (n_in, n_out, _), sums = Setting(7, 4, 3, beta=beta), sizes, CoinSums(*sizes, *CHANCES)
    scores = CoinInstance(setting, *sizes, *CHANCES).scores()
    top, bottom = scores[: 3 - n_in], scores[3 + n_out :]
    assert is_near(sums.gap(setting), min(scores[: 4 - n_in]) - max(scores[2 + n_out :]))
    margins = [*(score - scores[3] for score in top), *(scores[2] - score for score in bottom)]
    assert is_near(sums.margin(setting), min(margins, default=1))


@pytest.mark.parametrize(("tolerance", "parts"), [(0, 1), (1, 3), (2, 2)])
def test_the_overlap_is_exact_on_single_counts_and_lower_on_runs(tolerance, parts):
    exact = CoinInstance(Setting(7, 4, 3), 3, 4, tolerance, *CHANCES).overlap(12, parts)
    sums = CoinSums(3, 4, tolerance, *CHANCES)
    assert is_near(sums.overlap_at_least(12, parts, range(13)), exact)
    for cells in (range(3, 10), range(0, 12, 2), range(1, 10, 3)):
        assert 0 < sums.overlap_at_least(12, parts, cells) < ball(exact)
    assert sums.overlap_at_least(12, parts, range(0, 14, 2)) == 0


def test_the_overflow_is_bounded_from_above():
    for count in range(22):
        exact, bound = more_than(20, LOW, count), more_than_at_most(20, LOW, count)
        assert bound > ball(exact) - 1e-50
        assert count < 10 or bound <= 1.2 * ball(exact)


def test_a_statement_gives_its_bound_only_under_its_hypotheses():
    x, y, z = Symbol("x", positive=True), Symbol("y", real=True), Symbol("z", real=True)
    statement = Statement(Implies(y > 1, z <= y + 1), assuming=(x < 3, Eq(y, x**2)))
    assert statement.bound_on("z", {"x": fmpq(2)}) == 5
    for values in ({"x": 3}, {"x": -2}, {"x": 1}, {"x": 2, "y": 3}):
        with pytest.raises(UndefinedError, match="hypothesis"):
            statement.bound_on("z", {name: fmpq(value) for name, value in values.items()})
