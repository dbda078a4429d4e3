"""The parts that the guarantee rests on, against their definitions."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.stats import chisquare

from bordatheory.confidence.betting import BETS, STEPS
from bordatheory.live.terms import Terms, error_share
from bordatheory.live.verification import Verification
from bordatheory.live.wave import LOST, Nominee, draw_sheets, showings_in


def difference(terms, levels, a, b, sheets, places):
    """One judge's d, in fractions."""
    centre, parts = Fraction((levels[a] + levels[b]) // 2, STEPS), []
    for sheet, place in zip(sheets.tolist(), places.tolist(), strict=True):
        scores = {
            item: sum(terms.beta[at : at + place.count(at)]) / place.count(at)
            for item, at in zip(sheet, place, strict=True)
            if at != LOST
        }
        if signs := [(item, sign) for item, sign in ((a, 1), (b, -1)) if item in scores]:
            parts.append(sum(sign * (scores[item] - centre) + terms.margin / 2 for item, sign in signs))
    return min(1, sum(parts) / len(parts)) if parts else 0


@pytest.mark.parametrize("seed", range(12))
def test_the_log_wealth_is_just_below_the_true_one(seed, monkeypatch):
    random = np.random.default_rng(seed)
    monkeypatch.setattr("bordatheory.live.verification._SLAB_ENTRIES", 10 ** (seed % 2 * 7))
    n, per_judge = int(random.integers(3, 7)), (1, 3, 66)[seed % 3]
    m, k = int(random.integers(2, n + 1)), int(random.integers(1, n))
    terms = Terms.read(n, m, k, "1e-40", (0, "0.3")[seed // 6], ("linear", "dowdall")[seed % 2], per_judge)
    nominee = Nominee(
        1, tuple(sorted(random.permutation(n)[:k])), tuple(random.integers(STEPS, size=n).tolist())
    )
    active = np.ones(n, bool)
    sheets = draw_sheets(6 * per_judge, m, active, random)
    marks = random.integers(m + 1, size=sheets.shape)
    places = (marks[:, None, :] < marks[:, :, None]).sum(axis=2)
    places[random.random(len(places)) < 0.2] = LOST
    test = Verification(terms, nominee)
    test.take(showings_in(terms, sheets, places), active)
    assert len(test.inside) == k * (n - k)
    for a, b, logs in zip(test.inside, test.outside, test.logs, strict=True):
        judges = zip(np.split(sheets, 6), np.split(places, 6), strict=True)
        series = [difference(terms, nominee.levels, a, b, *judge) for judge in judges]
        true = np.array([sum(math.log1p(bet * d) for d in series) for bet in BETS])
        assert (logs <= true).all()
        assert (true - logs < np.array(BETS, float) * 1e-4 + 3 * np.array(BETS, float) ** 3).all()


def test_a_pair_gains_nothing_from_a_wave_that_left_one_of_its_items_out():
    terms, sheets = Terms.read(3, 2, 1), np.array([[0, 1]] * 50)
    test = Verification(terms, Nominee(1, (0,), (STEPS // 2,) * 3))
    test.take(showings_in(terms, sheets, sheets), np.array([True, True, False]))
    assert (test.outside.tolist(), test.logs.any()) == ([2], False)


@pytest.mark.parametrize(("wins", "is_closed"), [(9, False), (10, True)])
def test_a_pair_closes_at_its_share_of_the_error(wins, is_closed):
    terms, sheets = Terms.read(2, 2, 1, "0.04"), np.array([[0, 1]] * wins)
    test = Verification(terms, Nominee(1, (0,), (0, 0)))
    test.take(showings_in(terms, sheets, sheets), np.ones(2, bool))
    assert (not len(test.inside)) == is_closed


def test_the_nominees_share_the_error():
    assert sum(error_share(Fraction(1), number) for number in range(1, 101)) == 1 - Fraction(1, 400)


@pytest.mark.parametrize(
    ("n", "m", "active"), [(7, 3, [2, 5]), (6, 2, [0, 1, 3]), (3, 3, [1]), (9, 2, [4, 5, 8])]
)
def test_sheets_are_uniform_among_those_with_an_active_item_and_in_their_order(n, m, active):
    drawn = draw_sheets(40_000, m, np.isin(range(n), active), np.random.default_rng(n))
    counts = Counter(map(tuple, drawn.tolist()))
    subsets = [subset for subset in combinations(range(n), m) if set(subset) & set(active)]
    assert set(counts) == {order for subset in subsets for order in permutations(subset)}
    assert chisquare(list(counts.values())).pvalue > 0.001
