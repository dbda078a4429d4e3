"""A plan advises no size where a pick at random meets the error."""

from fractions import Fraction
from itertools import combinations

import pytest

import bordatheory as bt
from bordatheory.planning import guessing

WIDE = {"n": 6, "m": 6, "k": 3, "tolerance": 2, "gap": "0.02"}


def blind_error(n, k, tolerance):
    picks = list(combinations(range(n), k))
    return Fraction(sum(sum(item >= k for item in pick) > tolerance for pick in picks), len(picks))


@pytest.mark.parametrize("by_balls", [False, True])
def test_a_guess_is_advised_from_its_own_error_on(by_balls, monkeypatch):
    monkeypatch.setattr(guessing, "_MOST_EXACT", 0 if by_balls else 1000)
    for n, k, tolerance in [(6, 3, 2), (8, 4, 2), (12, 5, 3), (12, 9, 2), (14, 7, 4)]:
        error = blind_error(n, k, tolerance)
        assert guessing.can_guess(n, k, tolerance, error * (1 + Fraction(by_balls, 10**9)))
        assert not guessing.can_guess(n, k, tolerance, error * (1 - Fraction(1, 10**9)))


def test_no_size_is_advised_when_none_is_needed():
    free = bt.plan(**WIDE, error="0.05", p="0.5")
    assert (free.rankings, free.rankings_necessary, free.rounds, free.rounds_plain) == (0, 0, 0, 0)
    assert free.summary.startswith("No study is needed")
    with pytest.raises(bt.InputError, match="no size to draw"):
        bt.plan_figure(free)
    with pytest.raises(bt.InputError, match="a pick at random suffices"):
        bt.plan_proof(bt.plan(**WIDE, error="0.05", proof="coq"))
    assert bt.plan(n=10**6, m=2, k=5 * 10**5, tolerance=251_000, gap="0.02", error="0.05").rankings == 0


def test_a_plan_says_when_the_count_could_hedge():
    assert "does not hedge" in bt.plan(**WIDE, error="0.04").summary
    assert "hedge" not in bt.plan(**WIDE | {"tolerance": 1}, error="0.04").summary


def test_any_two_top_sets_have_a_common_answer_just_where_a_plan_says_so():
    for n, k, tolerance in [(6, 3, 1), (6, 3, 2), (7, 2, 1), (7, 5, 1), (7, 4, 1)]:
        sets = list(map(set, combinations(range(n), k)))
        near = [[len(pick - top) <= tolerance for pick in sets] for top in sets]
        is_common = all(any(map(min, near[0], other)) for other in near)
        assert guessing.can_hedge(n, k, tolerance) == is_common
