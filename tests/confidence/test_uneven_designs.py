"""Pairs judged opponent by opponent, and any design by the Plackett-Luce model."""

import math
import random
from fractions import Fraction
from itertools import combinations, permutations, product

import choix
import numpy as np
import pandas as pd
import pytest

from bordatheory import InputError, LimitError, rank, rank_figure, read_rankings
from bordatheory.confidence.fitting import Likelihood
from bordatheory.limits import Limit

MODEL = {"model": "plackett-luce", "unranked": "unseen"}


def games(**results):
    return [list(pair) for pair, count in results.items() for _ in range(count)]


# B is better than A against everyone, but A has mostly played the weak W.
PADDED = games(AW=9000, WA=1000, BW=290, WB=10, BA=210, AB=90)
ONE_BASELINE = games(PZ=190, ZP=10, QZ=100, ZQ=100, RZ=100, ZR=100, SZ=100, ZS=100)


def test_an_item_gains_nothing_by_meeting_a_weak_opponent_often():
    table = rank(PADDED, 1, unranked="unseen")
    assert (table.mean_per, table.certain, table[0].item) == ("opponent", True, "B")
    assert [row.mean for row in table] == [Fraction(5, 6), Fraction(3, 5), Fraction(1, 15)]
    assert table[1].total / table[1].shown > table[0].total / table[0].shown


def test_the_loser_of_a_pair_may_score():
    (best, *_) = rank(PADDED, 1, beta="dowdall", unranked="unseen")
    assert 0.5 < best.mean_low < best.mean == Fraction(11, 12) < best.mean_high


def test_a_pair_that_never_met_is_left_open():
    table = rank(ONE_BASELINE, 1, unranked="unseen")
    assert {(row.rank_low, row.rank_high) for row in table} == {(1, 5)}
    assert table[0].mean_low < 0.95 / 4
    assert "6 of the 10 pairs never met" in table.summary
    assert "--model plackett-luce" in table.summary


def test_opponent_by_opponent_a_judge_still_counts_once():
    rows = [[f"J{index % 2}", *pair] for index, pair in enumerate(PADDED)] + [["K", *"AW"]] * 9
    table = rank(pd.DataFrame(rows, columns=["judge", "winner", "loser"]), 1)
    assert (table.mean_per, table.certain, table[0].item) == ("opponent", False, "B")


def test_the_forecast_for_uneven_pairs_is_about_right():
    study = games(AW=900, WA=100, BW=29, WB=1, BA=18, AB=12)
    copies = 1 + math.ceil(rank(study, 1, unranked="unseen").more_rankings_estimate / len(study))
    assert rank(study * copies, 1, unranked="unseen").certain
    assert not rank(study * (copies - 2), 1, unranked="unseen").certain


def test_the_model_settles_what_is_never_certain(cli, tmp_path):
    pd.DataFrame(ONE_BASELINE, columns=["winner", "loser"]).to_csv(tmp_path / "games.csv", index=False)
    found = cli("rank --k 1 --model plackett-luce --format json", tmp_path / "games.csv").json
    assert (found["settled"], found["certain"], found["rows"][0]["item"]) == (True, False, "P")
    assert "approximate" in found["summary"]
    assert "certain" not in found["summary"]
    assert "Approximate" in rank_figure(rank(ONE_BASELINE, 1, **MODEL)).get_suptitle()


def _drawn(rng, strengths, subsets):
    return [
        sorted(subset, key=lambda item: math.log(rng.expovariate(1)) - strengths[item]) for subset in subsets
    ]


def _strengths(table):
    return [row.strength for row in sorted(table, key=lambda row: int(row.item))]


@pytest.mark.parametrize("seed", range(4))
def test_the_fit_is_that_of_choix(seed):
    rng = random.Random(seed)
    study = _drawn(rng, np.linspace(0, 2, 7), [rng.sample(range(7), rng.randint(2, 6)) for _ in range(150)])
    theirs = choix.ilsr_rankings(7, study, tol=1e-12)
    assert _strengths(rank(study, 2, **MODEL)) == pytest.approx(theirs - theirs.mean(), abs=1e-6)


def test_a_ballot_cut_after_first_place_is_a_choice_among_all():
    table = rank([[0]] * 50 + [[1]] * 20 + [[2]] * 10, 1, unranked="last", model="plackett-luce")
    assert np.exp(np.diff(_strengths(table))) == pytest.approx([20 / 50, 10 / 20])


def test_a_tie_counts_as_all_its_orders():
    study = [[0, {1, 2}, 3], [{3, 1, 0}, 2, 4], [4, {0, 3}, {1, 2}], [2, 0, 4], [{1, 4}, 0], [{0, 1, 2}]]
    likelihood = Likelihood(read_rankings(study, items=range(5)))
    strengths, steps = np.array([0.3, -1, 2, 0, 0.5]), 1e-4 * np.eye(5)

    def by_orders(at):
        def chance(ranking):
            places = [permutations(place if isinstance(place, set) else [place]) for place in ranking]
            orders = ([item for part in parts for item in part] for parts in product(*places))
            return sum(math.exp(choix.log_likelihood_rankings([order], at)) for order in orders)

        return sum(math.log(chance(ranking)) for ranking in study)

    def slope(at):
        return likelihood.expansion(at, likelihood.weights)[0]

    assert slope(strengths) == pytest.approx(
        [(by_orders(strengths + h) - by_orders(strengths - h)) / 2e-4 for h in steps], abs=1e-5
    )
    curvature = np.array([(slope(strengths - h) - slope(strengths + h)) / 2e-4 for h in steps])
    assert np.ptp(likelihood.expansion(strengths, likelihood.weights)[1] - curvature) < 1e-5


def test_best_and_worst_choices_find_the_best_on_an_uneven_design():
    subsets = [[0, 2, 3, 4], [1, 5, 6, 7], [2, 3, 5, 6], [3, 4, 6, 7], [2, 4, 5, 7]] * 4000
    strengths = np.array([1.3, 1, 0.7, 0.7, 0.7, -1, -1, -1])
    study = [
        [first, {*middle}, last] for first, *middle, last in _drawn(random.Random(0), strengths, subsets)
    ]
    assert _strengths(rank(study, 1, **MODEL)) == pytest.approx(strengths - strengths.mean(), abs=0.1)


def test_huge_counts_converge():
    table = rank(
        [["count", "winner", "loser"], [9 * 10**8, "A", "B"], [3, "B", "A"]],
        1,
        layout="pairs",
        count="count",
        **MODEL,
    )
    assert table[0].strength == pytest.approx(math.log(3e8) / 2, abs=1e-4)


def test_a_drawn_pair_is_half_a_win_each():
    first, second = _strengths(rank([[0, 1]] * 5 + [[1, 0]] + [[{0, 1}]] * 4, 1, **MODEL))
    assert math.exp(first - second) == pytest.approx(7 / 3)


def test_an_item_that_never_loses_has_a_finite_strength():
    table = rank(games(AB=60, BC=40, CB=20), 1, **MODEL)
    assert (table[0].item, math.isfinite(table[0].strength_high)) == ("A", True)
    assert "one drawn game" in table.summary


def test_long_rankings_that_all_agree_do_not_overflow():
    assert [row.item for row in rank([list(range(400))] * 30, 1, **MODEL)] == list(map(str, range(400)))


def test_groups_that_never_met_are_not_compared():
    table = rank(games(AB=300, BA=30, CD=200, DC=100), 1, **MODEL)
    assert not table.settled
    assert [(row.rank_low, row.rank_high) for row in table if row.item == "A"] == [(1, 3)]


def test_false_claims_are_rare_with_equal_items_on_an_uneven_design():
    rng = random.Random(0)
    design = [pair for pair in combinations(range(6), 2) for _ in range(rng.choice((1, 2, 40)))]
    studies = (rank(_drawn(rng, [0] * 6, design), 2, **MODEL) for _ in range(150))
    assert sum(any(row.rank_low > 1 for row in table) for table in studies) <= 7


def test_judges_who_repeat_themselves_widen_the_models_intervals():
    rng = random.Random(1)

    def claims(unit):
        rows = [[f"J{judge}", *order] for judge in range(10) for order in [rng.sample("ABC", 3)] * 40]
        table = rank(pd.DataFrame(rows, columns=["judge", "1st", "2nd", "3rd"]), 1, unit=unit, **MODEL)
        return any(row.rank_low > 1 for row in table)

    assert sum(claims(None) for _ in range(40)) <= 3
    assert sum(claims("ranking") for _ in range(40)) > 20


def test_an_unknown_or_oversized_model_is_refused(lowered):
    with pytest.raises(InputError, match="plackett-luce"):
        rank(PADDED, 1, model="elo")
    with pytest.raises(InputError, match="same score"):
        rank(PADDED, 1, beta=[1, 1], **MODEL)
    with pytest.raises(LimitError, match="confidence"):
        rank(PADDED, 1, "0." + "9" * 330, **MODEL)
    lowered(Limit.FITTED_ENTRIES, 5)
    with pytest.raises(LimitError):
        rank([["A"], ["B", "C"]], 1, unranked="last", model="plackett-luce")
