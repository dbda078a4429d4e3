"""`Study` and `top_items`, as a user drives them."""

import copy
import json
import pickle
import random
from pathlib import Path

import numpy as np
import pytest

import bordatheory as bt

STORED = Path(__file__).parents[1] / "stored"


def noisy(seed, step=0.5):
    """A larger number is the better item."""
    draw = random.Random(seed)
    return lambda sheet: sorted(sheet, key=lambda item: -item * step - draw.gauss(0, 1))


def answer_waves(study, judge, waves):
    for _ in range(waves):
        for sheet in study.ask_batch():
            study.tell(judge(sheet), sheet)
    return study


def saved(study, path):
    study.save(path)
    return path.read_text()


@pytest.mark.parametrize(
    ("n", "m", "k", "options"),
    [
        (2, 2, 1, {}),
        (9, 3, 2, {}),
        (6, 6, 5, {"beta": "dowdall"}),
        (12, 2, 6, {"waves": 5}),
        (10, 4, 3, {"per_judge": 7}),
        (5, 3, 1, {"per_judge": 70, "beta": [3, 1, 1]}),
    ],
)
def test_it_finds_the_top_set(n, m, k, options):
    found = bt.top_items(range(n), noisy(n), m, k, **options)
    assert (found.certain, sorted(found.top), found.open) == (True, list(range(n - k, n)), [])
    assert found.rankings == found.judges * options.get("per_judge", 1) == found.stages[-1].rankings
    assert f"The top {k} is certain at 95% confidence" in repr(found)


def test_it_stops_asking_about_settled_items():
    found = bt.top_items(range(30), noisy(1, 0.3), 3, 2)
    assert len(found.stages[0].asked_about) == 30
    assert len(found.stages[-1].asked_about) <= 4


def test_a_tie_ends_only_with_a_margin():
    def judge(sheet):
        return [{item for item in sheet if item < 2}, 2] if 2 in sheet else [set(sheet)]

    stuck = bt.top_items(range(3), judge, 2, 1, budget=3000)
    assert (stuck.certain, stuck.is_over_budget, stuck.rankings) == (False, True, 3000)
    assert sorted(stuck.open) == [0, 1]
    assert "budget is spent" in repr(stuck)
    ended = bt.top_items(range(3), judge, 2, 1, margin=0.1, budget=3000)
    assert ended.certain
    assert ended.top in ([0], [1])
    assert "within a margin of 0.1" in repr(ended)


def test_a_raised_budget_goes_on():
    study, judge = bt.Study(range(6), 3, 2, budget=20), noisy(2)
    assert not study.run(judge).certain
    study.budget = 10**5
    assert study.run(judge).certain
    assert study.ask_batch() == []


def test_the_order_of_arrival_changes_nothing():
    def course(order):
        study, draw = bt.Study("ab", 2, 1, budget=400), random.Random(3)
        while batch := study.ask_batch():
            answers = sorted((draw.sample("ab", 2) for _ in batch), reverse=order)
            for ranking in answers:
                assert not study.result().certain
                study.tell(ranking)
        return study.result().table.render("json")

    assert course(True) == course(False)


def test_unanswered_sheets_are_asked_again_until_they_are_given_up():
    study, judge = bt.Study(range(8), 3, 2), noisy(4)
    first = study.ask_batch()
    study.tell(judge(first[0]))
    assert study.ask_batch() == study.ask_batch() == first[1:]
    study.give_up([first[1], first[2].number])
    assert study.result().awaited == len(first) - 3
    with pytest.raises(bt.InputError, match="sheet 2 was already given up"):
        study.tell(first[1], first[1])
    while batch := study.ask_batch():
        for sheet in batch[::2]:
            study.tell(judge(sheet))
        study.give_up()
    found = study.result()
    assert (found.certain, sorted(found.top)) == (True, [6, 7])
    assert f"the {found.lost:,} lost sheets went missing by chance" in found.table.summary


def test_a_study_that_gets_no_answer_ends_at_its_budget():
    study = bt.Study(range(5), 2, 1, budget=500)
    while study.ask_batch():
        study.give_up()
    assert (study.result().certain, study.result().lost) == (False, 500)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda told, _: (told,), "already told"),
        (lambda told, _: (told, 1), "sheet 1 was already told"),
        (lambda told, _: (told, 2), "sheet 2 asks for"),
        (lambda _, due: (due, 10**6), "was not asked for"),
        (lambda _, due: (due[:2],), "all 3 items"),
        (lambda _, due: ([*due[:2], due[0]],), "twice"),
        (lambda _, due: ([*due[:2], "x"],), "'x' is not one of the items"),
        (lambda _, due: ([*due, set()],), "not one of the items"),
        (lambda _, due: (set(due),), "a ranking is a list"),
        (lambda *_: (None,), "a ranking is a list"),
        (lambda *_: ([0, 1, 2],), "no sheet of this wave"),
    ],
)
def test_a_wrong_answer_is_refused_and_changes_nothing(spoil, cause, tmp_path):
    study = bt.Study(range(200), 3, 2)
    told, due, *_ = study.ask_batch()
    study.tell(told)
    before = saved(study, tmp_path / "study.json")
    with pytest.raises(bt.InputError, match=cause):
        study.tell(*spoil(told, due))
    assert saved(study, tmp_path / "study.json") == before


def test_an_answer_that_could_be_either_judge_s_needs_its_sheet():
    study = bt.Study("abc", 3, 1, per_judge=2)
    batch = study.ask_batch()
    assert [sheet.judge for sheet in batch[:5]] == [1, 1, 2, 2, 3]
    with pytest.raises(bt.InputError, match="say which with sheet="):
        study.tell(list("abc"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"k": 4}, "k"),
        ({"m": 5}, "m must"),
        ({"margin": -0.1}, "margin"),
        ({"margin": 0.6, "beta": "dowdall"}, "below 1/2|below 0.5"),
        ({"error": 1}, "error"),
        ({"waves": 4}, "waves"),
        ({"per_judge": 0}, "per_judge"),
        ({"beta": [1, 1]}, "same score"),
        ({"items": "aab"}, "listed twice"),
    ],
)
def test_bad_terms_are_refused(options, cause):
    with pytest.raises(bt.InputError, match=cause):
        bt.Study(**{"items": "abcd", "m": 2, "k": 1} | options)


def test_any_objects_can_be_items(tmp_path):
    items = [[0], (1, 2), np.array([3, 4]), frozenset({5}), {"six": 6}]
    worth = {id(item): position for position, item in enumerate(items)}
    study = bt.Study(items, 3, 1)
    assert study.run(lambda sheet: sorted(sheet, key=lambda item: -worth[id(item)])).top[0] is items[-1]
    study.save(tmp_path / "study.json")
    with pytest.raises(bt.InputError, match="pass items="):
        bt.Study.load(tmp_path / "study.json")
    assert bt.Study.load(tmp_path / "study.json", items).result().certain


def test_a_crash_in_the_judge_loses_nothing():
    calls, judge = [], noisy(5)

    def fragile(sheet):
        calls.append(sheet.number)
        if len(calls) == 40:
            raise KeyboardInterrupt
        return judge(sheet)

    with pytest.raises(KeyboardInterrupt) as stop:
        bt.top_items(range(8), fragile, 3, 2)
    found = stop.value.study.run(fragile)
    assert len(calls) == found.rankings + 1
    assert repr(found) == repr(bt.top_items(range(8), noisy(5), 3, 2))


def test_a_crash_while_a_wave_is_weighed_loses_nothing(monkeypatch):
    study, whole = (answer_waves(bt.Study(range(8), 3, 2), noisy(6), 3) for _ in range(2))
    with monkeypatch.context() as patch:
        patch.setattr("bordatheory.live.course.Course._steer", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            study.result()
    assert repr(study.result()) == repr(whole.result())


@pytest.mark.parametrize("waves", [0, 1, 6, 14, 99])
def test_a_saved_study_goes_on_as_if_it_had_not_stopped(waves, tmp_path):
    study = answer_waves(bt.Study(range(9), 3, 2, 0.01, 0.02, per_judge=2, seed=7), noisy(7), waves)
    for sheet in study.ask_batch()[:3]:
        study.tell([set(sheet[:2]), sheet[2]], sheet)
    study.give_up(study.ask_batch()[:1])
    text = saved(study, tmp_path / "study.json")
    loaded = bt.Study.load(tmp_path / "study.json")
    assert saved(loaded, tmp_path / "again.json") == text
    copies = (loaded, pickle.loads(pickle.dumps(study)), copy.deepcopy(study), study)
    assert len({repr(each.run(noisy(8))) for each in copies}) == 1


def test_a_saved_nominee_keeps_its_wealth_whatever_the_steering_now_says(tmp_path, monkeypatch):
    study = bt.Study(range(9), 3, 2)
    assert study.run(noisy(9)).certain
    study.save(tmp_path / "study.json")
    monkeypatch.setattr("bordatheory.live.course._WITHDRAW_AT", 100)
    assert bt.Study.load(tmp_path / "study.json").result().certain


@pytest.mark.parametrize(
    "spoil",
    [
        lambda state: state.pop("record"),
        lambda state: state["record"][0]["sheets"].pop(),
        lambda state: state["record"][0]["sheets"][0].__setitem__(0, -1),
        lambda state: state["record"][0]["places"].__setitem__(0, [0, 0, 1]),
        lambda state: state["record"][0]["places"].__setitem__(0, None),
        lambda state: state["record"][-1].update(nominee=99),
        lambda state: state["nominees"][0].update(top=[1, 1]),
    ],
)
def test_a_damaged_file_is_refused(spoil, tmp_path):
    study, path = bt.Study(range(6), 3, 2), tmp_path / "study.json"
    study.run(noisy(10))
    state = json.loads(saved(study, path))
    spoil(state)
    path.write_text(json.dumps(state))
    with pytest.raises(bt.InputError, match="not a saved Study, or is damaged"):
        bt.Study.load(path)


def test_other_files_are_refused(tmp_path):
    with pytest.raises(bt.InputError, match="not a saved Study"):
        bt.Study.load(STORED / "ranker-1-ended.json")
    (tmp_path / "later.json").write_text('{"version": 2}')
    with pytest.raises(bt.InputError, match="format version 2"):
        bt.Study.load(tmp_path / "later.json")


class Opaque:
    pass


@pytest.mark.parametrize(
    ("first", "again", "cause"),
    [
        ([{"a": 1}, {"a": 2}], [{"a": 1}, {"a": 3}], r"items\[1\] differs from the saved one"),
        ([(1,), (2,), (3,)], [(0,), (1,), (2,)], "not in the order first given"),
        ([Opaque(), Opaque()], None, r"items\[0\] cannot be recognised"),
        ([np.eye(1, 3000, at)[0] for at in (1500, 1501)], None, r"items\[0\] cannot be recognised"),
    ],
)
def test_a_result_is_never_handed_to_other_items(first, again, cause, tmp_path):
    bt.Study(first, 2, 1).save(path := tmp_path / "study.json")
    with pytest.raises(bt.InputError, match=cause):
        bt.Study.load(path, again or first[::-1])
    assert bt.Study.load(path, first, check_items=False).items[0] is first[0]


@pytest.mark.parametrize("items", [np.arange(3), np.array(["a", "b", "c"])])
def test_numpy_s_text_and_whole_numbers_are_stored(items, tmp_path):
    bt.Study(items, 2, 1).save(path := tmp_path / "study.json")
    assert list(bt.Study.load(path).items) == list(bt.Study.load(path, items).items) == items.tolist()


def test_one_sheet_can_be_given_up_though_its_items_are_numbers():
    study = bt.Study(range(1, 9), 3, 2)
    batch = study.ask_batch()
    study.give_up(batch[0])
    study.give_up(2)
    assert study.ask_batch() == batch[2:]
    with pytest.raises(bt.InputError, match="a sheet is one from ask_batch"):
        study.give_up("3")


def test_a_count_in_place_of_items_and_copies_of_arrays_are_refused():
    with pytest.raises(bt.InputError, match="items is a list"):
        bt.Study(30, 4, 3)
    with pytest.raises(bt.InputError, match="same objects, and not copies"):
        bt.top_items([{"e": np.arange(3) + at} for at in range(3)], copy.deepcopy, 2, 1)


@pytest.mark.parametrize("waves", [5, 8, 40])
def test_the_estimate_is_never_less_than_the_next_wave(waves):
    study, judge = bt.Study(range(8), 3, 2, per_judge=5, waves=waves), noisy(waves)
    assert study.result().top == []
    while batch := answer_waves(study, judge, 1).ask_batch():
        assert study.result().more_rankings[0] >= len(batch)
