"""A verdict must survive the opponents that each item met, and the sides on which it was shown."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest

import bordatheory as bt
from benchmarks.tilts import Design, Interplay, Sparse, study, wrongly_certain
from bordatheory.confidence import adjustment
from bordatheory.confidence.adjustment import Showings
from bordatheory.confidence.covariates import opponent_weights
from bordatheory.confidence.fitting import Likelihood
from bordatheory.confidence.side_bias import side_biases
from bordatheory.confidence.tally import tally
from bordatheory.limits import Limit
from bordatheory.reading.rankings import Unranked


def showings(rankings, beta="linear"):
    return Showings(rankings, tally(rankings, beta, Unranked.UNSEEN), beta)


@pytest.mark.parametrize(
    "design",
    [
        Design("opponents", 0.2, 2, "linear", "Plackett-Luce", False),
        Design("opponents", 0.4, 6, "dowdall", "specialists", False),
        Design("opponents", 0.4, 4, "linear", "Thurstone", True),
        Design("clusters", 1, 3, "plurality", "specialists", False),
        Design("sides", 0.4, 2, "linear", "Plackett-Luce", False),
        Design("sides", 0.2, 4, "linear", "Thurstone", True),
    ],
    ids=str,
)
def test_a_tilt_does_not_make_one_of_two_equal_items_certain(design):
    assert wrongly_certain((design, 6, 3))[0] <= 1


def test_the_adjustment_withholds_what_the_tests_of_the_design_let_through():
    wrong, unadjusted = wrongly_certain((Design("opponents", 0.2, 6, "dowdall", "specialists", False), 12, 3))
    assert wrong <= 1
    assert unadjusted >= 4


@pytest.mark.parametrize(
    ("model", "m", "beta"), [("Plackett-Luce", 2, "linear"), ("specialists", 4, "dowdall")]
)
def test_the_adjusted_lead_of_an_equal_item_is_noise_of_the_stated_size(model, m, beta):
    random, leads = np.random.default_rng(5), []
    for _ in range(100):
        rankings = study(Design("opponents", 0.2, m, beta, model, False), 16_000 // m, random)
        found = showings(rankings, beta).for_even_design()
        variance = found.covariance[0, 0] + found.covariance[1, 1] - 2 * found.covariance[0, 1]
        leads.append((found.low[0] - found.high[1]) / np.sqrt(variance))
    assert abs(np.mean(leads)) < 0.35
    assert 0.7 < np.std(leads) < 1.2


@pytest.mark.parametrize("m", [2, 3, 5])
def test_a_complete_design_needs_no_adjustment(m):
    """Every covariate must then add up to exactly 0, which checks its expectation against the definition."""
    random = np.random.default_rng(m)
    orders = [
        sorted(subset, key=lambda i: i**2 / 9 + random.gumbel()) for subset in combinations(range(8), m)
    ]
    rankings = bt.read_rankings([list(map(str, order)) for order in orders * 3])
    means = np.array(tally(rankings, "dowdall", Unranked.UNSEEN).means, dtype=float)
    assert showings(rankings, "dowdall").for_even_design().low == pytest.approx(means, abs=1e-9)


def test_rows_with_counts_are_as_many_rankings():
    rankings = study(Design("sides", 0.2, 3, "linear", "Thurstone", False), 500, np.random.default_rng(1))
    rows = np.arange(500)
    counted = rankings.taking(rows, np.full(500, 3), None)
    written_out = rankings.taking(np.tile(rows, 3), np.ones(1500, dtype=int), None)
    for a, b in zip(
        *(vars(showings(r).for_even_design()).values() for r in (counted, written_out)), strict=True
    ):
        assert a == pytest.approx(b, abs=1e-9)


@pytest.mark.parametrize(
    ("kind", "has_judges"), [("opponents", False), ("opponents", True), ("sides", False)]
)
def test_a_thinned_study_has_about_the_adjustment_of_the_whole(monkeypatch, kind, has_judges):
    design = Design(kind, 0.15, 3, "linear", "specialists", has_judges)
    rankings = study(design, 50_000, np.random.default_rng(4))
    whole = showings(rankings)
    monkeypatch.setattr(adjustment, "_SAMPLED_ENTRIES", 0)
    thinned = showings(rankings)
    assert thinned._share < 0.3 < whole._share
    assert thinned._sums[:5] == pytest.approx(whole._sums[:5], abs=1e-6)
    exact, rough = whole.for_even_design(), thinned.for_even_design()
    errors = np.sqrt(np.diag(exact.covariance))
    assert abs(whole._means[0] - exact.low[0]) > 2 * errors[0]
    assert np.sqrt(np.mean(((rough.low - exact.low) / errors) ** 2)) < 0.7
    assert np.sqrt(np.diag(rough.covariance)) == pytest.approx(errors, rel=0.35)


def test_a_few_large_units_are_all_kept_in_the_sample(monkeypatch):
    monkeypatch.setattr(adjustment, "_SAMPLED_ENTRIES", 0)
    rankings = study(
        Design("opponents", 0.1, 3, "linear", "Thurstone", False), 50_000, np.random.default_rng(4)
    )
    sample, _, share = adjustment._thinned(replace(rankings, units=np.arange(50_000) % 40))
    assert (sample.observations, share) == (40, 1)
    assert len(sample) < 25_000


@pytest.mark.parametrize(
    "design",
    [Sparse("both", 1, 2, 100, 1), Sparse("seeks", 1, 3, 100, 2), Sparse("both", 1, 2, 100, 2, True)],
    ids=str,
)
def test_a_sparse_schedule_of_suitable_opponents_makes_no_winner(design):
    wrong, unadjusted = wrongly_certain((design, 4, 3))
    assert wrong == 0
    assert unadjusted >= 2


@pytest.mark.parametrize(
    "design",
    [
        Interplay("subsets", 0.25, 3),
        Interplay("subsets", 0.4, 4),
        Interplay("side by opponent", 0.5, 2),
        Interplay("side by judge", 0.5, 2),
    ],
    ids=str,
)
def test_a_tilt_that_shows_only_in_subsets_or_in_sides_by_group_makes_no_winner(design):
    wrong, unadjusted = wrongly_certain((design, 4, 3))
    assert wrong == 0
    assert unadjusted >= 2


def test_one_item_whose_subsets_recur_is_found_under_the_linear_rule_too():
    assert wrongly_certain((Interplay("subsets", 1, 3), 2, 3)) == (0, 0)


def test_a_sparse_random_schedule_keeps_a_clear_winner():
    random, strengths = np.random.default_rng(0), np.array([3, *[0] * 99])
    assert bt.rank(
        ranked(random_subsets(7500, 100, 2, random), strengths, random), 1, unranked="unseen"
    ).certain


@pytest.mark.parametrize("tilt", [0, 0.5, 1])
def test_no_tilt_raises_the_expected_weight_of_an_opponent(tilt):
    rates = np.repeat([1 + tilt, 1 - tilt], 300)
    draws = np.random.default_rng(0).poisson(rates, (600, 600)) * ~np.eye(600, dtype=bool)
    weights, error = opponent_weights(draws.astype(float))
    found = [599 * half.mean() for half in np.split(weights, 2, axis=1)]
    assert found == pytest.approx(1 - tilt**2 * np.exp(-rates[[0, -1]] / 2), abs=0.02)
    assert tilt or error.mean() == pytest.approx(weights.sum(axis=1).std(), rel=0.15)


def battles(pairs, strengths, liking, seed=0):
    random = np.random.default_rng(seed)
    rows = [
        (a, b, "model_a" if random.logistic() < strengths[a] - strengths[b] + liking else "model_b")
        for a, b in pairs
    ]
    return pd.DataFrame(rows, columns=["model_a", "model_b", "winner"])


EQUAL = dict.fromkeys(["ash", "birch", "cedar", "elm"], 0)


@pytest.mark.parametrize("model", [None, "plackett-luce"])
def test_a_liking_for_the_left_is_not_taken_for_merit(model):
    table = bt.rank(battles(list(combinations(EQUAL, 2)) * 1000, EQUAL, 0.4), 1, model=model)
    assert table.uneven_sides
    assert not table.certain
    assert all(row.rank_low == 1 for row in table)


def test_an_item_that_was_always_on_the_left_needs_the_other_order_too():
    strengths = {"new": 30, "old": 0}
    for games in (20, 300):
        table = bt.rank(battles([("new", "old")] * games, strengths, 0), 1)
        assert (table.certain, table.withheld) == (False, True)
    assert "the order that it has had less often" in table.summary
    assert bt.rank(battles([("new", "old")] * 300 + [("old", "new")] * 30, strengths, 0), 1).certain


def test_a_side_effect_is_reported_and_a_real_lead_survives_it():
    games = battles(list(permutations(EQUAL, 2)) * 300, EQUAL | {"elm": 1}, 0.8)
    plain, modelled = bt.rank(games, 1), bt.rank(games, 1, model="plackett-luce")
    assert (
        "certain at 95% confidence: elm, assuming that the rankings are independent and the subsets"
        in plain.summary
    )
    assert plain.side_effect["gain"] == pytest.approx(0.35, abs=3 * plain.side_effect["error"] + 0.01)
    (second,) = modelled.side_strengths
    assert second["gain"] == pytest.approx(-0.8, abs=3 * second["error"])
    assert (modelled.settled, modelled[0].strength - modelled[2].strength) == (
        True,
        pytest.approx(1, abs=0.2),
    )
    assert all("The side matters" in table.summary for table in (plain, modelled))
    assert "side matters" not in bt.rank(battles(list(permutations(EQUAL, 2)) * 300, EQUAL, 0), 1).summary


def test_a_side_that_helps_only_in_close_games_is_found():
    """Ash is on the left in half of its games, and those are all against its equal."""
    strengths = {"ash": 5, "birch": 5, "cedar": 0}
    pairs = [("ash", "birch"), ("cedar", "ash"), ("birch", "cedar")] * 2000
    assert not bt.rank(battles(pairs, strengths, 0.5), 1).certain


def test_the_model_with_sides_has_the_slopes_of_its_likelihood():
    random = np.random.default_rng(2)
    rankings = study(Design("sides", 0.5, 3, "linear", "Thurstone", False), 200, random)
    likelihood = Likelihood(replace(rankings, tied=np.tile([False, True, False, False, False, False], 100)))
    point, direction = random.normal(size=(2, 32)) / 3
    direction[:30] -= direction[:30].mean()
    slope, information = likelihood.expansion(point, likelihood.weights)
    low, middle, high = (likelihood._value(point + step * direction) for step in (-1e-3, 0, 1e-3))
    assert (high - low) / 2e-3 == pytest.approx(slope @ direction, rel=1e-4)
    assert (2 * middle - high - low) / 1e-6 == pytest.approx(direction @ information @ direction, rel=1e-3)


def test_a_model_with_too_many_sides_is_refused(lowered):
    lowered(Limit.FITTED_SIDES, 7)
    with pytest.raises(bt.LimitError, match="items times the sides"):
        bt.rank(battles(list(permutations(EQUAL, 2)), EQUAL, 0), 1, Fraction(9, 10), model="plackett-luce")


def test_a_few_games_in_the_other_order_do_not_settle_it():
    games = [("a", "b", "model_a")] * 620 + [("a", "b", "model_b")] * 380
    for reversed_games in (1, 2, 3):
        rows = games + [("b", "a", "model_b")] * reversed_games
        assert not bt.rank(pd.DataFrame(rows, columns=["model_a", "model_b", "winner"]), 1).certain


def test_judges_may_each_see_both_orders():
    games = battles([("a", "b"), ("b", "a")] * 100, {"a": 30, "b": 0}, 0)
    assert bt.rank(games.assign(judge=[f"j{row // 2}" for row in range(200)]), 1).certain


def ranked(subsets, strengths, random):
    places = np.argsort(-strengths[subsets] - random.gumbel(size=subsets.shape), axis=1)
    return np.take_along_axis(subsets, places, axis=1).astype(str).tolist()


def random_subsets(size, n, m, random):
    return np.argsort(random.random((size, n)), axis=1)[:, :m]


def test_a_block_design_serves_only_the_linear_rule():
    """Item 0 meets the three strong items in one block, and the better item 2 meets them one at a time."""
    random, strengths = np.random.default_rng(0), np.full(13, -2.0)
    strengths[[0, 2, 1, 3, 9]] = 1.9, 2, 5, 5, 5
    blocks = (np.arange(13)[:, None] + [0, 1, 3, 9]) % 13
    orders = ranked(np.tile(blocks, (20, 1)), strengths, random)
    assert bt.rank(orders, 4, beta="plurality", unranked="unseen").uneven_opponents
    assert bt.rank(orders, 5, unranked="unseen").certain
    drawn = (ranked(random_subsets(size, 6, 3, random), strengths, random) for size in (10, 40, 300) * 10)
    assert not any(
        bt.rank(orders, 1, beta="plurality", unranked="unseen").uneven_opponents for orders in drawn
    )


def test_short_rankings_do_not_make_a_winner_under_plurality():
    random, strengths, wrong = np.random.default_rng(0), np.array([3.9, 4, 9, *[0] * 9]), 0
    for _ in range(12):
        short, long = random_subsets(1000, 12, 2, random), random_subsets(200, 12, 10, random)
        short[(short == 1) & ~(short == 0).any(axis=1, keepdims=True) & (random.random((1000, 1)) < 0.2)] = 0
        long[(long == 0) & ~(long == 1).any(axis=1, keepdims=True)] = 1
        orders = ranked(short, strengths, random) + ranked(long, strengths, random)
        wrong += bt.rank(orders, 2, beta="plurality", unranked="unseen").certain
    assert wrong <= 1


def test_a_liking_for_the_middle_is_not_taken_for_merit():
    random = np.random.default_rng(0)
    shown = random_subsets(1000, 7, 5, random)
    for turn in (1, 3):
        rows = shown[:, turn] == 0
        shown[rows, turn], shown[rows, 2] = shown[rows, 2], 0
    values = np.array([0.95, 1, 0, 0, 0, 0, 0])[shown] + [0, 0, 1, 0, 0] + random.gumbel(size=shown.shape)
    ranks = np.argsort(np.argsort(-values, axis=1), axis=1) + 1
    columns = {f"item{turn + 1}": [f"i{item}" for item in shown[:, turn]] for turn in range(5)}
    table = bt.rank(pd.DataFrame(columns | {f"rank{turn + 1}": ranks[:, turn] for turn in range(5)}), 1)
    assert (table.certain, table.uneven_sides) == (False, True)
    assert "shown in a random order" in table.summary


def test_rankings_that_are_all_one_tie_are_not_called_uncompared():
    summary = bt.rank([[{"a", "b", "c"}]] * 9, 1, model="plackett-luce").summary
    assert "rankings where all items tie" in summary
    assert "never compared" not in summary


def test_the_variance_of_a_side_bias_covers_its_scatter_where_sides_do_nothing():
    rng, pairs = np.random.default_rng(0), list(combinations("ABCDEFGH", 2))
    rows = np.repeat(np.arange(len(pairs)), 40)
    rankings = bt.read_rankings([list(pair) for pair in pairs]).taking(rows, np.ones_like(rows), None)
    is_late = rng.random(len(rows)) < rng.choice([0.3, 0.7], len(pairs))[rows]
    sides, found = np.column_stack([is_late, ~is_late]).ravel().astype(int), []
    for wins in rng.integers(2, size=(200, len(rows))):
        scores = np.column_stack([wins, 1 - wins]).ravel().astype(float)
        means = np.bincount(rankings.items, scores) / np.bincount(rankings.items)
        found += side_biases(rankings, sides, scores, means, by_opponent=True)
    gains, variances = np.swapaxes(found, 0, 1)
    assert 0.9 < variances.mean() / gains.var(axis=0).mean() < 1.5


def test_a_lead_that_comes_from_each_judges_favourite_side_is_taken_off_in_full():
    """Equal items. The side that a judge favours scores 0.7, and A always has it."""
    pairs = [*permutations("BCDE", 2), *(("A", other) for other in "BCDE" * 2)]
    rankings = bt.read_rankings([list(pair) for pair in dict.fromkeys(pairs)])
    rows = np.tile([list(dict.fromkeys(pairs)).index(pair) for pair in pairs], 2)
    judges = np.repeat([0, 1], len(pairs))
    rankings = rankings.taking(rows, np.ones_like(rows), judges)
    sides, scores = np.column_stack([judges, 1 - judges]).ravel(), np.tile([0.7, 0.3], len(rows))
    means = np.bincount(rankings.items, scores) / np.bincount(rankings.items)
    (found,) = side_biases(rankings, sides, scores, means, by_opponent=False)
    adjusted, favoured = means - found.gain, rankings.names.index("A")
    assert means[favoured] == pytest.approx(0.7)
    assert adjusted.argmin() == favoured
    assert adjusted == pytest.approx(0.5, abs=0.06)
