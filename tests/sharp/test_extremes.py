"""Plans at the ends of the legal range."""

import math
from fractions import Fraction

import pytest

import bordatheory as bt
from bordatheory.checking.coq.sums import _log_masses, _nearby_log_masses
from bordatheory.limits import Limit
from bordatheory.model.design import read_design
from bordatheory.numerics.balls import START_BITS, working_precision
from bordatheory.sharp.lower import blocks, coins
from bordatheory.sharp.lower.blocks import Shape
from bordatheory.sharp.lower.converse import Goal
from bordatheory.sharp.lower.search import Search


def defined_share(block, few, tolerance):
    """γ of Theorem 7 in docs/proofs/lower-bounds.md."""

    def fails(held):
        ways = sum(math.comb(held, i) * math.comb(block - held, few - i) for i in range(few - tolerance))
        return Fraction(ways, math.comb(block, few))

    return min(fails(held) + fails(few - held) for held in range(few + 1))


SMALL = [(block, few, h) for block in range(2, 15) for few in range(1, block + 1) for h in range(few)]


def test_the_share_of_a_block_is_that_of_its_definition():
    for block, few, h in SMALL:
        mirrored = Shape(block, 0, 2 * block - few)
        assert Shape(block, 0, few).share(h) == mirrored.share(h) == defined_share(block, few, h)


def test_the_share_of_a_large_block_is_bounded_from_below(monkeypatch):
    monkeypatch.setattr(blocks, "_MAX_EXACT_SHARE", 0)
    assert all(Shape(block, 0, few).share(h) <= defined_share(block, few, h) for block, few, h in SMALL)
    assert 0.9 < Shape(150, 0, 100).share(55) <= defined_share(150, 100, 55)
    assert Shape(2 * 10**100 + 1, 0, 2 * 10**100 + 1).share(10**100) == 1


@pytest.mark.parametrize(
    "setting",
    [
        {"n": 20_000, "m": 4, "k": 10_000, "tolerance": 1500, "rankings": "1e7"},
        {"n": 10**18, "m": 3, "k": 10**17, "tolerance": 7 * 10**16, "rankings": "1e30"},
        {"n": 10**300, "m": 3, "k": 1, "beta": "plurality", "rankings": "1e400"},
    ],
)
def test_an_extreme_plan_has_both_bounds(setting):
    (row,) = bt.plan(**setting, error=0.05)
    assert 0 < row.gap_necessary < row.gap


def test_a_coin_family_with_too_many_terms_is_never_built(monkeypatch):
    monkeypatch.setattr(coins.CoinFamily, "__init__", lambda *_: pytest.fail("it was built"))
    setting = bt.Setting(10**6, 10_000, 500_000)
    with working_precision(START_BITS):
        search = Search(Goal(setting, Fraction(1, 10**999), 499), only_coq=True)
        assert search.finalists(read_design(setting, 10**9)) == []


def test_the_confirming_masses_of_many_coins_enclose_the_true_ones():
    trials, chance = 10**120, Fraction(1, 3)
    counts = range(trials // 3 - 10**60, trials // 3 + 10**60, 10**59)
    with working_precision(384):
        pairs = zip(
            *(find(trials, chance, counts) for find in (_nearby_log_masses, _log_masses)), strict=True
        )
        assert all(near.overlaps(true) and near.rad() < 1e-50 for near, true in pairs)


def test_a_bound_on_a_vast_study_is_confirmed():
    (row,) = bt.sharp_gaps(n=10**30, m=12, k=3, r=1, error=0.05, proof="coq")
    assert row.lower_method == "coins-middle" and row.sharp_lower < row.sharp_upper


def test_scores_with_too_long_a_common_denominator_are_refused(lowered):
    lowered(Limit.SCORE_DIGITS, 3)
    with pytest.raises(bt.LimitError, match="common denominator of beta"):
        bt.plan(n=9, m=3, k=2, gap=0.1, error=0.1, beta="1,1/97,1/101")
