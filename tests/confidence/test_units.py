"""One judge's many rankings are one observation."""

import random
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from bordatheory import LimitError, rank, read_rankings
from bordatheory.claims.confidence import _covers, _with_repeating_judges
from bordatheory.confidence.betting import FLOAT_BETS, STEPS
from bordatheory.confidence.duels import Bands, Duels
from bordatheory.confidence.observations import observe
from bordatheory.confidence.tally import tally
from bordatheory.limits import Limit
from bordatheory.reading.rankings import Unranked


def table(rows, *about):
    places = [f"rank{place + 1}" for place in range(max(map(len, rows)) - len(about))]
    return pd.DataFrame([dict(zip([*about, *places], row, strict=False)) for row in rows])


ONE_BUSY = [["busy", *"CBA"]] * 200 + [[f"J{judge}", *"ABC"] for judge in range(30)]


@pytest.mark.parametrize("title", ["judge", "Rater ID", "WorkerId", "prompt", "question_id", "Email Address"])
def test_a_column_that_repeats_is_the_unit(title):
    verdict = rank(table(ONE_BUSY, title), 1)
    assert (verdict.rankings, verdict.observations, verdict.certain) == (230, 31, True)
    assert (verdict[0].item, verdict[0].mean, verdict[0].total) == ("A", Fraction(30, 31), 30)
    assert f"the same {title!r} count as one observation" in verdict.summary


def test_the_option_overrides_it_either_way():
    assert rank(table(ONE_BUSY, "judge"), 1, unit="ranking")[0].item == "C"
    assert rank(table(ONE_BUSY, "kitchen"), 1, unit="kitchen")[0].item == "A"


def test_the_wider_of_two_nested_units_counts():
    rows = [[f"J{index // 8}", f"p{index // 2}", *"AB"] for index in range(40)]
    assert rank(table(rows, "judge", "prompt"), 1).observations == 5


def test_a_single_judge_is_one_observation_unless_the_prompts_differ():
    assert not rank(table([["model", *"AB"]] * 99, "judge"), 1).certain
    assert rank(table([["model", f"p{index}", *"AB"] for index in range(99)], "judge", "prompt"), 1).certain
    assert rank(table([["anonymous", *"AB"]] * 99, "Email"), 1).certain


def test_repeating_each_judges_ranking_adds_no_evidence():
    rng = random.Random(3)
    once = [
        [f"J{judge}", *sorted(rng.sample("ABCDE", 3), key=lambda item: ord(item) + rng.gauss(0, 1))]
        for judge in range(400)
    ]
    again = [row for row in once for _ in range(rng.randint(1, 9))]
    results = [rank(table(rows, "judge"), 2, unranked="unseen") for rows in (once, again)]
    first, second = (
        [(row.item, row.mean, row.rank_low, row.rank_high) for row in result] for result in results
    )
    assert first == second
    assert results[0][0].rank_high < 5


@pytest.mark.parametrize("unranked", ["unseen", "last"])
def test_means_weigh_each_judge_equally(unranked):
    rng = random.Random(4)
    rows = [[f"J{rng.randrange(9)}", *rng.sample("ABCD", rng.randint(2, 4))] for _ in range(60)]
    totals, shown = defaultdict(Fraction), defaultdict(Fraction)
    for judge, *order in rows:
        weight, m = (
            Fraction(1, sum(row[0] == judge for row in rows)),
            len(order) if unranked == "unseen" else 4,
        )
        for item in order if unranked == "unseen" else "ABCD":
            place = order.index(item) if item in order else Fraction(len(order) + 3, 2)
            totals[item] += weight * (m - 1 - place) / (m - 1)
            shown[item] += weight
    found = {row.item: row.mean for row in rank(table(rows, "judge"), 1, unranked=unranked)}
    assert found == {item: totals[item] / shown[item] for item in "ABCD"}


def test_a_design_that_is_even_only_by_ranking_decides_nothing():
    busy = [["busy", *pair] for pair in ("AB", "BC", "AC")] * 9000
    verdict = rank(table(busy + [[f"J{judge}", *"AB"] for judge in range(99)], "judge"), 1, unranked="unseen")
    assert verdict.obstacles == ["some items were shown to far more units than others"]


def test_without_units_such_studies_give_false_claims():
    def misses(unit):
        rng = np.random.default_rng(5)
        return sum(not _covers(_with_repeating_judges(rng, unit), [Fraction(1, 2)] * 3) for _ in range(30))

    assert misses(None) <= 3
    assert misses("ranking") > 15


def test_the_limits_count_units(lowered):
    rows = table([["J", *"AB"], ["J", *"CD"], ["K", *"AC"]], "judge")
    lowered(Limit.PAIR_WORK, 12)
    assert rank(rows, 1, unranked="unseen", unit="ranking").observations == 3
    with pytest.raises(LimitError, match="reaches 20"):
        rank(rows, 1, unranked="unseen")
    lowered(Limit.PAIR_WORK, 20)
    lowered(Limit.UNIT_SIZES, 1)
    with pytest.raises(LimitError, match="different sizes"):
        rank(rows, 1, unranked="unseen")


def test_a_unit_that_shows_one_item_more_often_is_weighed_at_the_worse_centre():
    """Each unit gives A the score 1 at the share 1, and B the score 0 at the share 1/2."""
    rankings = replace(read_rankings([["A", "B"], ["A", "C"]]), units=np.zeros(2, dtype=int))
    rankings = rankings.taking(np.tile([0, 1], 10), np.ones(20, dtype=int), np.arange(20) // 2)
    seen = observe(rankings, tally(rankings, "linear", Unranked.UNSEEN), Unranked.UNSEEN)
    duels = Duels(seen, Bands(np.full(3, STEPS // 4), np.full(3, STEPS * 3 // 4)))
    duels.screen_opponents(0)
    (found,) = duels.log_wealth(0, np.array([False, True, False]))
    exact = 10 * np.log1p(FLOAT_BETS * (1 - 0.75 / 2))
    assert (found <= exact).all()
    assert found == pytest.approx(exact, rel=0.05)


def test_the_estimate_says_how_many_new_units_would_settle_it():
    verdict = rank(table([[f"J{row // 100}", *"AB"] for row in range(400)], "judge"), 1)
    units = -(-verdict.more_rankings_estimate // 100)
    assert units > 1
    assert f"from {units} new units like these" in verdict.summary
