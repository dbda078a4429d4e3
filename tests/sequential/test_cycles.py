import random
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bordatheory import Ranker, rank_items
from bordatheory.sequential.cycles import default_tests, places_to_test
from bordatheory.sequential.methods import METHODS

BEATS = {("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")}


def is_cycle(items, beats):
    return len(items) >= 3 and all(beats(a, b) for a, b in pairwise([*items, items[0]]))


def judge(chances, seed=0):
    draw = random.Random(seed).random
    return lambda a, b: draw() < (chances[a, b] if (a, b) in chances else 1 - chances[b, a])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("chance", [1, 0.75])
def test_rock_paper_scissors_is_never_decided(method, chance):
    compare = judge(dict.fromkeys(BEATS, chance))
    outcome = rank_items(["rock", "paper", "scissors"], compare, method=method, budget=20_000)
    assert (outcome.order, outcome.status) == (None, "undecided")
    # This method never ends on a cycle, and need not settle all three pairs.
    if method != "plpac-ampr":
        assert is_cycle(outcome.cycle, lambda *pair: pair in BEATS)
        assert "go round in a cycle" in outcome.table.summary


@given(st.integers(3, 12), st.randoms(use_true_random=False))
def test_a_judge_that_repeats_itself_gets_an_order_exactly_if_it_has_no_cycle(size, rng):
    flipped = {pair for pair in combinations(range(size), 2) if rng.random() < 0.1}

    def beats(a, b):
        return (a < b) != ((min(a, b), max(a, b)) in flipped)

    outcome = rank_items(range(size), beats)
    if outcome.decided:
        assert all(beats(a, b) for a, b in combinations(outcome.order, 2))
        assert "Every pair is settled" in outcome.table.summary
    else:
        assert is_cycle(outcome.cycle, beats)


@pytest.mark.parametrize("seed", range(5))
def test_one_triangle_among_many_items_is_found(seed):
    def beats(a, b):
        return (a < b) != ({a, b} == {30, 32})

    assert sorted(rank_items(random.Random(seed).sample(range(60), 60), beats, seed=seed).cycle) == [
        30,
        31,
        32,
    ]


def test_the_outcome_counts_what_was_not_tested():
    outcome = rank_items(range(40), lambda a, b: a < b)
    assert (len(outcome.settled), outcome.untested) == (39 + default_tests(40), 780 - 39 - default_tests(40))
    assert f"Not tested: {outcome.untested} pairs" in outcome.table.summary
    assert rank_items(range(14), lambda a, b: a < b, cycle_tests="all").untested == 0


def test_a_tie_between_distant_items_is_named_and_does_not_use_up_the_budget():
    outcome = rank_items("abc", judge({("a", "b"): 1, ("b", "c"): 1, ("a", "c"): 0.5}, seed=1))
    assert (outcome.order, outcome.unsettled) == (list("abc"), [("a", "c")])
    assert "too close to call: a against c" in outcome.table.summary
    assert outcome.comparisons < 10_000


def test_a_weak_preference_against_the_order_is_followed_up():
    assert rank_items("abc", judge({("a", "b"): 1, ("b", "c"): 1, ("c", "a"): 0.53})).cycle


def test_there_is_no_order_until_the_tests_have_ended():
    ranker = Ranker("abcd", cycle_tests=0)
    assert ranker.run(lambda a, b: a < b).untested == 3
    ranker.cycle_tests = "all"
    assert (ranker.result().order, len(ranker.result().unsettled)) == (None, 3)
    assert ranker.run(lambda a, b: a < b).decided


@given(st.integers(3, 30), st.integers(0, 500), st.integers(0, 9))
def test_the_places_are_as_many_as_asked_and_no_neighbours(size, count, seed):
    places = places_to_test(size, count, seed)
    assert len(set(places)) == len(places) == min(count, (size - 1) * (size - 2) // 2)
    assert all(0 <= a < b - 1 < size - 1 for a, b in places)


def test_a_pair_that_is_settled_both_ways_withholds_the_order():
    ranker = Ranker("ab")
    assert ranker.run(lambda a, b: a > b).decided
    for _ in range(100):
        ranker.tell("a", "b")
    assert ranker.result().order is None
    assert "settled both ways" in ranker.result().table.summary


def test_a_run_ends_soon_after_it_has_shown_a_cycle():
    outcome = rank_items(range(9), lambda a, b: (a - b) % 9 < 5, method="plpac-ampr")
    assert outcome.cycle
    assert outcome.comparisons < 50_000
