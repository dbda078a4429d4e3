"""What a live study costs, by simulation."""

import math
import random
from fractions import Fraction
from statistics import median

import numpy as np
import pytest

import bordatheory as bt
from bordatheory.numerics.randomness import random_stream
from bordatheory.simulation import live
from bordatheory.simulation.live import Ending, Panel, median_ranks

EASY = "simulate --live --weights 9,3,1,1 --m 3 --k 1 --trials 10 --format json"


def test_the_median_is_that_of_real_studies():
    weights, rng = (6, 2, 1, 1), random.Random(0)

    def judge(sheet):
        return sorted(sheet, key=lambda item: rng.expovariate(weights[item]))

    real = [bt.top_items(range(4), judge, m=3, k=1, seed=seed) for seed in range(40)]
    (row,) = bt.simulate_live(bt.PlackettLuce(weights, 3), 1, trials=40)
    assert 0.7 < row.rankings / median(study.rankings for study in real) < 1.4
    assert abs(row.median_waves - median(study.waves for study in real)) <= 2
    assert row.median_low <= row.rankings <= row.median_high <= row.rankings_90


def test_a_tabulated_law_answers_for_the_items_that_were_shown():
    table = {(3, 1): 1, (3, 2): 1, (1, 2): 1}
    assert bt.simulate_live(bt.ProbabilityTable(table), 1, trials=5, budget=500).certain_rate == 1


@pytest.mark.parametrize("trials", [1, 5, 6, 17, 200])
def test_the_interval_for_the_median_is_the_shortest_that_covers(trials):
    def coverage(low, high):
        return Fraction(sum(math.comb(trials, below) for below in range(low, high)), 2**trials)

    low, high = median_ranks(trials, Fraction(19, 20))
    assert coverage(low + 1, high - 1) < Fraction(19, 20) <= coverage(low, high)


@pytest.mark.parametrize(("margin", "right"), [("0", 0.5), ("1/2", 0.5), ("0.51", 0.8)])
def test_each_ending_is_counted_and_an_unfinished_study_is_the_longest(monkeypatch, margin, right):
    tops = [[0]] * 5 + [[1]] * 3 + [None] * 2
    endings = (Ending(top, 10 * number if top else 1, number) for number, top in enumerate(tops, 1))
    monkeypatch.setattr(live, "run_study", lambda *_: next(endings))
    (row,) = bt.simulate_live(bt.PlackettLuce([3, 1], 2), 1, margin=margin, trials=10, per_judge=2)
    assert (row.certain_rate, row.wrong_rate, row.unfinished_rate) == pytest.approx((right, 0.8 - right, 0.2))
    assert (row.rankings, row.judges, row.median_waves, row.median_low) == (50, 25, 5, 20)
    assert row.rankings_90 is row.median_high is row.judges_90 is None
    assert row.unfinished_low < 0.2 < row.unfinished_high


def test_a_tie_needs_a_margin(cli):
    tie = "simulate --live --weights 2,2,1 --m 2 --k 1 --trials 5 --format json"
    assert cli(tie).refused("only if it has a margin")
    (row,) = cli(tie, "--margin", "0.2").rows
    assert (row["certain_rate"], row["gap"]) == (1, 0)


def test_a_small_budget_gives_no_size(cli):
    run = cli(EASY, "--budget", 5)
    assert (run.rows[0]["unfinished_rate"], run.rows[0]["rankings"]) == (1, None)
    assert "ran out of budget" in run.json["summary"]


def test_the_waves_and_the_error_reach_the_study():
    model = bt.PlackettLuce([8, 5, 3, 2, 1, 1], 3)
    few, many = bt.simulate_live(model, 1, waves=[5, 35], trials=20)
    assert few.median_waves < many.median_waves
    assert bt.simulate_live(model, 1, "1e-6", waves=5, trials=20).rankings > few.rankings


def test_a_judge_is_one_voter():
    panel = Panel(bt.CompleteRankings([(1, 2, 3), (3, 2, 1)], m=2, counts=[3, 1]))
    places = panel.answer(np.tile([[0, 1], [1, 2], [0, 2]], (1000, 1)), 3, random_stream(0))
    firsts = places[:, 0].reshape(-1, 3)
    assert (firsts == firsts[:, :1]).all()
    assert 0.2 < firsts.mean() < 0.3


def test_judges_who_repeat_themselves_cost_more_and_independent_ones_are_called_flattering():
    voters, independent = (
        bt.simulate_live(model, 1, per_judge=10, trials=15)
        for model in (bt.CompleteRankings([(1, 2), (2, 1)], 2, counts=[2, 1]), bt.PlackettLuce([2, 1], 2))
    )
    assert voters.rankings == 10 * voters.judges > 1.3 * independent.rankings
    assert "flatters" in independent.summary
    assert "flatters" not in voters.summary


def test_a_pilots_gap_is_uncertain(cli):
    pilot = "simulate --live --file examples/tasting.csv --k 3 --trials 5 --waves 8 --format json"
    run = cli(pilot, "--margin", "0,0.05")
    strict, lenient = run.rows
    assert "gap is uncertain" in run.json["summary"]
    assert strict["rankings_low"] < strict["rankings"]
    assert strict["rankings_high"] is None
    assert lenient["rankings_low"] < lenient["rankings"] < lenient["rankings_high"]


@pytest.mark.slow
def test_the_seed_decides_and_the_workers_do_not(cli):
    assert cli(EASY).rows == cli(EASY, "--jobs", 2).rows
    sizes = {
        (row["median_low"], row["rankings_90"]) for seed in range(4) for row in cli(EASY, "--seed", seed).rows
    }
    assert len(sizes) > 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--power 0.8", "takes no --power"),
        ("--rankings 10", "takes no --power"),
        ("--beta best", "one scoring rule"),
        ("--beta linear,dowdall", "one scoring rule"),
        ("--waves 35,2", "waves"),
        ("--per-judge 1.5", "per_judge"),
        ("--margin 1", "margin"),
        ("--budget 0", "budget"),
        ("--error 1", "error"),
    ],
)
def test_bad_options_are_refused(cli, options, cause):
    assert cli(f"{EASY} {options}").refused(cause)


def test_the_terms_of_a_study_need_live(cli):
    assert cli("simulate --weights 2,1 --m 2 --k 1 --per-judge 3").refused(
        "--per-judge goes only with --live"
    )
