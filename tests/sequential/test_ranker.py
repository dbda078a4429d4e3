import json
import pickle
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bordatheory import InputError, Ranker, rank_items
from bordatheory.sequential.chain import chain
from bordatheory.sequential.methods import METHODS


def noisy(seed, chance=0.8):
    draw = random.Random(seed).random
    return lambda a, b: (draw() < chance) == (a > b)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_the_order_through_noise(method):
    outcome = rank_items([3, 1, 4, 5, 2], noisy(1), "0.001", method=method)
    assert outcome.order == [5, 4, 3, 2, 1]


@given(st.lists(st.integers(), min_size=1, max_size=9, unique=True))
def test_a_perfect_judge_gives_the_sorted_order(items):
    assert rank_items(items, lambda a, b: a > b).order == sorted(items, reverse=True)


def test_a_tie_ends_undecided_with_what_is_known():
    coin = random.Random(2)

    def compare(a, b):
        return coin.random() < 0.5 if {a, b} == {"b", "c"} else a < b

    outcome = rank_items("dcba", compare, budget=3000)
    assert (outcome.order, outcome.comparisons) == (None, 3000)
    assert dict(zip(outcome.guess, outcome.places, strict=True)) == {
        "a": (1, 1), "b": (2, 3), "c": (2, 3), "d": (4, 4)
    }  # fmt: skip
    assert [set(pair) for pair in outcome.unsettled] == [{"b", "c"}]


def test_a_judge_who_always_picks_the_first_side_decides_nothing():
    assert not rank_items("ab", lambda *_: True, budget=2000).decided


def test_an_exception_loses_no_comparison():
    calls, judge = [], noisy(3)

    def compare(a, b):
        calls.append((a, b))
        if len(calls) == 25:
            raise TimeoutError
        return judge(a, b)

    with pytest.raises(TimeoutError) as caught:
        rank_items(range(4), compare)
    ranker = caught.value.ranker
    assert ranker.comparisons == 24
    outcome = ranker.run(compare)
    assert (outcome.order, outcome.comparisons) == ([3, 2, 1, 0], len(calls) - 1)


def test_batches_of_results_may_arrive_in_any_order():
    ranker, judge = Ranker(range(5)), noisy(4)
    while batch := ranker.ask_batch(50):
        for a, b in reversed(batch):
            ranker.tell(*((a, b) if judge(a, b) else (b, a)))
    assert ranker.result().order == [4, 3, 2, 1, 0]


def test_a_run_goes_on_after_saving_or_pickling(tmp_path):
    ranker = Ranker("abc", budget=20)
    ranker.run(noisy(5))
    ranker.save(tmp_path / "run.json")
    for copy in (Ranker.load(tmp_path / "run.json"), pickle.loads(pickle.dumps(ranker))):
        assert copy.history == ranker.history
        copy.budget = 10_000
        assert copy.run(noisy(6)).order == ["c", "b", "a"]


def test_a_run_saved_in_format_1_opens(tmp_path):
    state = {"version": 1, "size": 2, "items": ["x", "y"], "delta": "1/20", "budget": 99, "method": "chain"}
    (tmp_path / "run.json").write_text(json.dumps({**state, "seed": 0, "results": [[1, 0]] * 20}))
    assert Ranker.load(tmp_path / "run.json").result().order == ["y", "x"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Ranker([]), "no items"),
        (lambda: Ranker("aba"), "listed twice"),
        (lambda: Ranker("ab", cycle_tests=-1), "cycle_tests"),
        (lambda: Ranker("ab", delta=1), "delta"),
        (lambda: Ranker("ab", method="quick"), "unknown method"),
        (lambda: Ranker("ab").tell("a", "z"), "not one of the items"),
        (lambda: Ranker("ab").tell("a", "a"), "with itself"),
        (lambda: rank_items("ab", lambda a, _: a), "must return True"),
        (lambda: Ranker.load(__file__), "not a saved Ranker"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize(
    ("method", "condition"),
    [("chain", "no cycle."), ("insertion", "no tie."), ("plpac-ampr", "Terry model.")],
)
def test_the_guarantee_is_stated_with_its_condition(method, condition):
    assert rank_items("ab", lambda a, b: a < b, method=method).table.summary.endswith(condition)


def in_batches(ranker, judge, trips=10**9):
    for trip in range(trips):
        if not (batch := ranker.ask_batch()):
            return trip
        for a, b in batch:
            ranker.tell(*((a, b) if judge(a, b) else (b, a)))
    return trips


@pytest.mark.parametrize(
    "items", [random.Random(7).sample(range(200), 200), range(200)], ids=["mixed", "sorted"]
)
def test_200_items_take_few_round_trips_and_no_more_comparisons(items):
    ranker = Ranker(items, cycle_tests=0)
    assert in_batches(ranker, noisy(7)) <= 600
    assert ranker.result().order == sorted(items, reverse=True)
    assert ranker.comparisons <= 1.3 * rank_items(items, noisy(7), method=chain, cycle_tests=0).comparisons


@pytest.mark.parametrize("trips", [1, 9, 30, 50])
def test_a_saved_run_asks_for_what_it_would_have_asked(tmp_path, trips):
    ranker = Ranker(range(15), seed=3)
    in_batches(ranker, noisy(8), trips)
    for _ in range(2):
        ranker.save(tmp_path / "run.json")
        copy = Ranker.load(tmp_path / "run.json")
        assert sorted(map(sorted, copy.ask_batch())) == sorted(map(sorted, ranker.ask_batch())) != []
        ranker = copy


@pytest.mark.parametrize("name", ["ranker-1-ended", "ranker-1-halfway", "ranker-2"])
def test_each_stored_run_opens_whole_and_goes_on(tmp_path, name):
    path = Path(__file__).parents[1] / "stored" / f"{name}.json"
    state, ranker = json.loads(path.read_bytes()), Ranker.load(path)
    assert ranker.history == [(state["items"][a], state["items"][b]) for a, b in state["results"]]
    assert ranker.result().decided == (ranker.ask() is None) == name.endswith("ended")
    ranker.save(tmp_path / "again.json")
    assert Ranker.load(tmp_path / "again.json").run(noisy(9)).order == list("fedcba")


def test_items_that_were_not_stored_must_come_back_in_their_order(tmp_path):
    Ranker([(1,), (2,)]).save(tmp_path / "run.json")
    assert Ranker.load(tmp_path / "run.json", [(1,), (2,)]).items == ((1,), (2,))
    with pytest.raises(InputError, match="not in the order"):
        Ranker.load(tmp_path / "run.json", [(2,), (1,)])
