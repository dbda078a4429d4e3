"""The size at which `rank` is certain, and the estimator that it orders by."""

import random
from fractions import Fraction

import numpy as np
import pytest

import bordatheory as bt
from bordatheory.simulation import counting
from bordatheory.simulation.studies import RankingList


@pytest.mark.slow
@pytest.mark.parametrize(("weights", "m"), [((4, 2, 1, 1), 3), ((9, 3, *[1] * 8), 5)])
def test_rank_is_certain_in_about_that_share_of_studies(weights, m):
    (row,) = bt.verdict_size(bt.PlackettLuce(weights, m), 1, "0.8", trials=150)
    rng = random.Random(0)

    def is_certain():
        subsets = (rng.sample(range(len(weights)), m) for _ in range(row.rankings))
        study = [sorted(subset, key=lambda item: rng.expovariate(weights[item])) for subset in subsets]
        return bt.rank(study, 1, unranked="unseen").certain

    assert 0.65 < sum(is_certain() for _ in range(100)) / 100 < 0.93
    assert row.ci_low < row.certain_rate < row.ci_high


def test_a_pilot_that_is_not_complete_is_fitted(cli):
    (row,) = cli("simulate --file examples/tasting.csv --k 1 --power 0.8 --trials 30 --format json").rows
    assert (row["top"], row["m"], "fitted" in row["model"]) == (["Darjeeling"], 4, True)
    assert 100 < row["rankings"] < 3000


def _size(cli, tmp_path, text, options=""):
    (tmp_path / "pilot.csv").write_text(text)
    return cli(
        f"simulate --k 1 --power 0.8 --trials 40 --format json {options} --file", tmp_path / "pilot.csv"
    )


@pytest.mark.slow
def test_judges_who_repeat_themselves_need_that_many_more_rankings(cli, tmp_path):
    text = "judge,1st,2nd\n" + "".join(
        f"J{judge},{'a,b' if judge < 14 else 'b,a'}\n" * 10 for judge in range(20)
    )
    repeated, alone = (
        _size(cli, tmp_path, text, option).rows[0]["rankings"] for option in ("", "--unit ranking")
    )
    assert 6 < repeated / alone < 16
    uneven = text + "".join(f"K{judge},a,c\n" * 2 for judge in range(900))
    assert _size(cli, tmp_path, uneven, "--unranked unseen").refused("--unit ranking")


@pytest.mark.slow
def test_cut_ballots_are_planned_as_cut_ballots(cli, tmp_path):
    ballots = [["a", "b"]] * 5 + [["b", "c"]] * 3 + [["d", "a"]] * 2
    text = "1st,2nd\n" + "".join(f"{first},{second}\n" for first, second in ballots)
    size, rng = _size(cli, tmp_path, text, "--unranked last").rows[0]["rankings"], random.Random(0)
    assert 35 < sum(bt.rank(rng.choices(ballots, k=size), 1, unranked="last").certain for _ in range(60)) < 59


def test_a_pilot_whose_groups_never_met_is_refused():
    with pytest.raises(bt.InputError, match="never compared"):
        bt.pilot_model([["a", "b"], ["c", "d"]], 2, "unseen")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--weights 2,1,1 --m 2 --power 0.8 --error 0.1", "takes no"),
        ("--weights 2,1,1 --m 2 --power 80", "power"),
        ("--weights 2,1,1 --power 0.8", "give --m"),
        ("--weights 2,1,1 --m 2 --power 0.99 --trials 100", "at least 400 trials"),
        ("--weights 1.000001,1,1 --m 2 --power 0.8", "gap is too small"),
    ],
)
def test_an_impossible_request_is_refused(cli, arguments, cause):
    assert cli(f"simulate --k 1 {arguments}").refused(cause)


def test_plan_points_to_the_size_for_a_verdict():
    assert "simulate --power" in bt.plan(n=5, m=2, k=1, gap=0.2, error=0.1).summary


@pytest.mark.parametrize("tiny", [0, Fraction(1, 10**30)])
def test_the_mean_is_per_showing_and_exact(tiny):
    beta = (Fraction(1), Fraction(1, 2) + tiny, Fraction(0))
    orders = np.array([[0, 1, 2], [2, 3, 0]])
    studies = RankingList(5, 1, np.zeros(2, int), orders, np.tile(np.arange(3), (2, 1)))
    (scores,) = counting.means(studies, beta, 2)
    assert scores[1] == scores[3] > scores[4]
    assert (counting.means(studies, beta, 1)[0][1] > counting.means(studies, beta, 1)[0][0]) == bool(tiny)


def test_the_mean_errs_less_than_the_total_where_exposure_varies():
    model = bt.PlackettLuce("16:25", 4)
    borda, mean = bt.simulate(model, 3, rankings=2000, method="borda,mean", trials=1000)
    assert mean.ci_high < borda.ci_low
