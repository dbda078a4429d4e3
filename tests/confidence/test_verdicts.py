import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bordatheory import InputError, PlackettLuce, rank, read_rankings, simulate
from bordatheory.checking.cases import examine
from bordatheory.checking.claim import Verdict
from bordatheory.claims import confidence
from bordatheory.confidence import duels
from bordatheory.confidence.betting import BETS, WEIGHTS
from bordatheory.confidence.duels import Duels, Glance, find_bands
from bordatheory.confidence.evidence import needed_for, settles_cut
from bordatheory.confidence.fitting import with_missing_last
from bordatheory.confidence.observations import observe
from bordatheory.confidence.rows import RankRow, Status
from bordatheory.confidence.tally import tally
from bordatheory.reading.rankings import Unranked


def totals(table):
    return {row.item: row.total for row in table}


def lists(text):
    return [list(word) for word in text.split()]


def test_scores_are_sized_by_the_ranking_and_not_by_all_items():
    table = rank(lists("ABC ABD CAD BCD"), 1, unranked="unseen")
    assert totals(table) == {"A": Fraction(5, 2), "B": 2, "C": Fraction(3, 2), "D": 0}


def test_not_shown_is_not_last():
    unseen, last = (rank(lists("AB CB DB EB"), 1, unranked=reading) for reading in ("unseen", "last"))
    assert (unseen[-1].item, unseen[-1].total) == ("B", 0)
    assert last[0].item == "B"


@pytest.mark.parametrize("tie", [("B", "C"), ("C", "B")])
def test_tied_items_share_their_places(tie):
    assert totals(rank([["A", tie, "D"]], 1)) == {"A": 1, "B": Fraction(1, 2), "C": Fraction(1, 2), "D": 0}


def test_a_tie_at_the_boundary_is_exact_and_said():
    assert "B and C tie exactly" in rank(lists("ABC ACB"), 2).summary
    found = totals(rank(lists("CADB CDAB BCDA"), 1, beta=[0.3, 0.2, 0.1, 0]))
    assert found["A"] == found["B"]


def test_groups_that_never_meet_decide_nothing():
    table = rank(lists("AB " * 200 + "BA " + "CD " * 200 + "DC"), 2, unranked="unseen")
    assert (table.groups, table.certain) == ([["A", "B"], ["C", "D"]], False)
    assert {row.status for row in table} == {Status.UNDECIDED}


def test_a_few_rankings_give_no_certainty_and_one_ranking_is_one_observation():
    assert not rank(lists("AB AB AB"), 1).certain
    assert {(row.rank_low, row.rank_high) for row in rank(lists("ABCDEFG"), 1)} == {(1, 7)}


def test_a_declared_item_that_is_never_shown_blocks_the_verdict():
    table = rank(lists("AB " * 100), 1, unranked="unseen", items="ABC")
    assert (table[-1].item, table[-1].shown, table[-1].mean, table.certain) == ("C", 0, None, False)


def test_uneven_exposure_is_named():
    table = rank(lists("AB " + "BC BD " * 3), 1, unranked="unseen")
    assert "Totals favour B and means favour A" in table.summary
    assert not rank(lists("AB " * 100 + "BC BD " * 300), 1, unranked="unseen").certain


def test_the_reading_of_missing_items_is_never_guessed():
    with pytest.raises(InputError, match="--unranked last"):
        rank(lists("ABC AB BCA"), 1)
    with pytest.raises(InputError, match="suggests unseen"):
        rank(lists("AB BC CA"), 1)
    assert "read as not shown" in rank(lists("AB BC CA"), 1, unranked="unseen").summary


@given(st.lists(st.permutations("ABCD"), min_size=1, max_size=30), st.randoms(use_true_random=False))
def test_the_order_of_rows_is_immaterial(rankings, shuffler):
    rankings = (rankings + [list("ABCD")] * 5) * 6
    first, second = rank(rankings, 2), rank(shuffler.sample(rankings, len(rankings)), 2)
    assert first.rows == second.rows
    assert {**first.facts, "first_ranking": None} == {**second.facts, "first_ranking": None}


def test_the_estimate_of_more_rankings_is_about_right():
    study = lists("AB " * 58 + "BA " * 42)
    copies = 1 + -(-rank(study, 1).more_rankings_estimate // len(study))
    assert rank(study * copies, 1).certain
    assert not rank(study * (copies - 2), 1).certain


def test_the_bets_form_a_mixture():
    assert sum(WEIGHTS) == 1
    assert 0 < min(BETS) < max(BETS) <= Fraction(7, 8)


def test_the_coverage_check_fails_for_intervals_of_no_width():
    def overconfident(study, rule):
        rows = enumerate(rank(study, 1, beta=rule, unranked="unseen"), start=1)
        return [RankRow(**{**row, "rank_low": place, "rank_high": place}) for place, row in rows]

    assert examine(confidence.coverage_cases(False, overconfident), "test").verdict is Verdict.REFUTED


def test_the_wealth_check_fails_for_an_inflated_wealth():
    assert examine(confidence.wealth_cases(False, slack=1.5), "test").verdict is Verdict.REFUTED


def test_coverage_at_95_percent_with_all_items_equal():
    rng = random.Random(0)
    studies = ([rng.sample("ABCDE", 3) for _ in range(80)] for _ in range(150))
    misses = sum(any(row.rank_high < 5 for row in rank(study, 2, unranked="unseen")) for study in studies)
    assert misses <= 7


@pytest.mark.parametrize(
    ("weights", "size", "certain"),
    [("2,1,1,1", 400, True), ("1.05,1,1,1", 400, False), ("2,1,1,1", 20, False)],
)
def test_first_place_is_certain_only_with_a_clear_lead_and_enough_rankings(tmp_path, weights, size, certain):
    simulate(PlackettLuce(weights, 3), 1, rankings=size, trials=1, save_rankings=tmp_path / "study.soi")
    table = rank(tmp_path / "study.soi", 1)
    assert table.certain == certain
    assert not certain or table[0].item == "1"


def test_cut_ballots_count_as_the_same_ballots_with_the_rest_tied_last():
    rng = random.Random(4)
    ballots = [rng.sample("ABCDE", rng.randint(1, 4)) for _ in range(60)]
    tied = [[*ballot, set("ABCDE") - set(ballot)] for ballot in ballots]
    assert totals(rank(ballots, 1, unranked="last")) == totals(rank(tied, 1))


def _varied(seed, has_units):
    rng = random.Random(seed)
    study = [
        sorted(rng.sample("ABCDEF", rng.randint(2, 5)), key=lambda x: ord(x) + rng.gauss(0, 2))
        for _ in range(300)
    ]
    rankings = read_rankings(study)
    units = np.array([rng.randrange(90) for _ in study]) if has_units else None
    return replace(rankings, counts=np.array([rng.randint(1, 3) for _ in study]), units=units)


@pytest.mark.parametrize("missing", Unranked)
@pytest.mark.parametrize("has_units", [False, True])
def test_every_way_of_finding_meetings_agrees(monkeypatch, missing, has_units):
    rankings = _varied(1, has_units)
    seen = observe(rankings, tally(rankings, "dowdall", missing), missing)

    def duel(tabled_cells, grid_entries):
        monkeypatch.setattr(duels, "_SLAB_ROWS", 7)
        monkeypatch.setattr(duels, "_MOST_TABLED_CELLS", tabled_cells)
        monkeypatch.setattr(duels, "_MOST_GRID_ENTRIES", grid_entries)
        bets = Duels(seen, find_bands(seen, 100))
        return *bets.screen_opponents(2), bets.log_wealth(2, np.array([1, 0, 0, 1, 1, 0], dtype=bool))

    for other in (duel(0, 0), duel(0, 10**6)):
        for first, second in zip(duel(10**4, 0), other, strict=True):
            assert np.allclose(first, second, atol=1e-7)


@pytest.mark.parametrize("has_units", [False, True])
def test_cut_ballots_get_the_intervals_of_the_same_ballots_in_full(has_units):
    rankings = _varied(2, has_units)
    cut, full = rank(rankings, 2, unranked="last"), rank(with_missing_last(rankings), 2)
    for one, other in zip(cut, full, strict=True):
        assert (one.mean, one.rank_low, one.rank_high) == (other.mean, other.rank_low, other.rank_high)
        assert (one.mean_low, one.mean_high) == pytest.approx((other.mean_low, other.mean_high), abs=1e-4)
        assert 0 < one.mean_low < one.mean < one.mean_high < 1


@pytest.mark.parametrize("seed", range(5))
def test_the_quick_look_passes_over_no_pair_that_has_the_evidence(monkeypatch, seed):
    rankings = _varied(seed, False)
    quick = rank(rankings, 3, unranked="unseen")
    monkeypatch.setattr(Glance, "promise", property(lambda glance: glance.lead * 0 + np.inf))
    assert rank(rankings, 3, unranked="unseen").rows == quick.rows


def test_only_one_pair_across_the_cut_may_be_weak():
    needed = needed_for(10, Fraction(1, 20))
    weak, strong = needed.weakest, needed.rest
    assert settles_cut(np.array([weak, strong, strong]), needed)
    assert not settles_cut(np.array([weak, weak, strong]), needed)
    assert not settles_cut(np.array([weak * 0.99, strong, strong]), needed)


def test_the_named_k_is_settled_before_the_same_cut_is_for_another_k():
    study = lists("ABCD " * 70 + "BACD " * 30)
    assert rank(study, 1).certain
    assert rank(study, 2)[0].rank_high == 2


def test_the_forecast_is_a_range():
    table = rank(lists("AB " * 115 + "BA " * 85), 1)
    assert table.more_rankings_low < table.more_rankings_estimate < table.more_rankings_high
    assert "no upper end" in rank(lists("AB " * 52 + "BA " * 48), 1).summary


def test_short_rankings_earn_nothing_under_a_rule_that_favours_them():
    rng = random.Random(0)
    short = [rng.sample("ABC", 2) for _ in range(1500)] + [rng.sample("ABCDEF", 2) for _ in range(1500)]
    study = short + [rng.sample("DEF", 3) for _ in range(1000)]
    assert "shorter rankings" in rank(study, 3, beta="plurality", unranked="unseen").obstacles[0]
    even = [rng.sample("ABCDEF", rng.randint(2, 5)) for _ in range(2000)]
    assert not rank(even, 3, beta="plurality", unranked="unseen").obstacles
