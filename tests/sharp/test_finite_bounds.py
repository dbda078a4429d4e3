"""The coin, block and race families. Their ledger claims compare them with exact Bayes errors."""

import pytest

from bordatheory.checking.cases import examine
from bordatheory.checking.claim import Verdict
from bordatheory.claims.sharp import lower_finite
from bordatheory.numerics.balls import ball
from bordatheory.sharp.lower.blocks import Programme
from bordatheory.sharp.lower.coins import CoinFamily, Coins, RevealedCoins
from bordatheory.sharp.lower.race import Race


def refuted(cases):
    return examine(cases, "test").verdict is Verdict.REFUTED


def test_a_coin_gap_that_ignores_the_known_items_is_refuted():
    class Careless(CoinFamily):
        def standing(self, low, high):
            return super().standing(low, high)._replace(below=1)

    assert refuted(lower_finite.coin_gap_cases(False, Careless))


@pytest.mark.parametrize("method", [Coins, RevealedCoins])
def test_coins_that_underrate_the_sample_are_refuted(method):
    class Hopeful(method):
        def __init__(self, family, design, goal):
            super().__init__(family, design.resized(1), goal)

    assert refuted(lower_finite.coin_cases(Hopeful, False))


def test_coins_that_always_find_the_hidden_items_missed_are_refuted():
    class Hopeful(RevealedCoins):
        def needed_error(self, overflow):
            return super().needed_error(overflow) / (1 if self.family.k == self.goal.setting.k else 2)

    assert refuted(lower_finite.coin_cases(Hopeful, False))


def test_blocks_that_take_every_answer_to_fail_once_are_refuted():
    class Hopeful(Programme):
        def __init__(self, goal, shape):
            super().__init__(goal, shape)
            self.needed_error = ball(goal.error)

    assert refuted(lower_finite.block_cases(False, Hopeful))


def test_a_race_that_underrates_the_sample_is_refuted():
    class Hopeful(Race):
        def __init__(self, family, design, goal):
            super().__init__(family, design.resized(1 + design.size // 4), goal)

    assert refuted(lower_finite.race_cases(False, Hopeful))
