"""The search for a size, on chances of failure that are known."""

import numpy as np
import pytest
from scipy.special import ndtr

import bordatheory as bt
from bordatheory.model.design import RandomSubsets
from bordatheory.simulation.laws import law_of
from bordatheory.simulation.samplers import FromTable
from bordatheory.simulation.size_search import search_size


def search(chance, rate, guess, trials, seed=0, most=10**9):
    spent = []

    def failures(size, count, stream):
        spent.append(count * size)
        return np.random.default_rng([seed, stream]).binomial(count, chance(size))

    return search_size(failures, rate, guess, most, trials), sum(spent)


@pytest.mark.slow
@pytest.mark.parametrize("guess", [30, 5_000, 200_000])
@pytest.mark.parametrize(
    ("chance", "rate", "trials"),
    [
        (lambda size: ndtr(-1.645 * (size / 5000) ** 0.5), 0.05, 3000),
        (lambda size: ndtr(3 - 3.8416 * (size / 5000) ** 0.5), 0.2, 400),
        (lambda size: 0.01 ** (size / 5000), 0.01, 4000),
    ],
)
def test_the_size_is_found_from_any_guess(chance, rate, trials, guess):
    found = [search(chance, rate, guess, trials, seed)[0] for seed in range(10)]
    errors = np.log([estimate.size / 5000 for estimate in found])
    assert abs(errors.mean()) < 0.04
    assert (abs(errors) < [3.5 * estimate.relative_error for estimate in found]).all()


def test_few_trials_go_to_sizes_that_are_far_off():
    _, cost = search(lambda size: ndtr(-1.645 * (size / 5000) ** 0.5), 0.05, 500, 3000)
    assert cost < 1.5 * 3000 * 5000


def test_a_rate_that_is_never_reached_gives_no_size():
    assert search(lambda _: 0.3, 0.05, 10, 1000, most=10**6)[0] is None


@pytest.mark.parametrize("least", [1, 2, 7])
def test_a_sudden_drop_is_found(least):
    found, _ = search(lambda size: 0.6 * (size < least), 0.05, 4, 1000)
    assert least - 1 < found.size <= least + 0.5


def test_the_table_of_all_orders_gives_the_models_scores():
    model, design = bt.PlackettLuce("1:18", 4), RandomSubsets(18, 4, 50_000)
    studies = FromTable(law_of(model), design).draw(8, np.random.default_rng(0))
    means = studies.totals((3, 2, 1, 0)).sum(axis=0) / studies.shown().sum(axis=0) / 3
    assert np.allclose(means, np.array(bt.associated_scores(model), float), atol=0.005)
    assert (studies.select(np.array([2, 5])).shown() == studies.shown()[[2, 5]]).all()


def test_a_pilots_range_narrows_as_the_pilot_grows():
    def row(copies):
        pilot = [["a", "b"]] * (6 * copies) + [["b", "a"]] * (4 * copies)
        return bt.verdict_size(bt.pilot_model(pilot, 2), 1, trials=40)[0]

    small, large = row(2), row(200)
    assert small.rankings_high is None
    assert small.rankings_low < large.rankings_low < large.rankings < large.rankings_high
    # The lead is 0.2, and its standard error is 2·√(0.24/2000).
    assert large.rankings_high / large.rankings == pytest.approx((1 - 1.96 * 0.0219 / 0.2) ** -2, rel=0.12)
    assert bt.verdict_size(bt.PlackettLuce([6, 4], 2), 1, trials=40)[0].rankings_low is None
