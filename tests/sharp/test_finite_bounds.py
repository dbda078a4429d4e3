"""The ledger's cases for the lower bounds refute a wrong bound, and the sums in them lie on the safe side."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from flint import arb

from bordatheory.checking.cases import examine
from bordatheory.checking.claim import Verdict
from bordatheory.claims.sharp.lower_finite import (
    COINS,
    PAIR,
    PAIRED,
    RACE,
    block_cases,
    error_cases,
    gap_cases,
    ladder_cases,
)
from bordatheory.numerics.balls import at_start_precision, ball
from bordatheory.sharp.lower import selection
from bordatheory.sharp.lower.blocks import Programme
from bordatheory.sharp.lower.coins import Coins
from bordatheory.sharp.lower.converse import Goal
from bordatheory.sharp.lower.counts import Runs
from bordatheory.sharp.lower.ladder import LadderProgramme
from bordatheory.sharp.lower.paired import Paired
from bordatheory.sharp.lower.race import Race
from bordatheory.sharp.lower.selection import Crowd
from bordatheory.sharp.lower.small_samples import Fano, TwoPoint


def refuted(cases):
    return examine(cases, "test").verdict is Verdict.REFUTED


@pytest.mark.parametrize("built", [COINS, RACE, PAIRED], ids=["coins", "race", "paired"])
def test_a_gap_that_ignores_the_known_items_is_refuted(built):
    class Careless(built.family):
        def gap_from(self, between, *_):
            return between

    assert refuted(gap_cases(built._replace(family=Careless), False))


def test_a_middle_that_may_pass_the_known_items_is_refuted():
    class Careless(COINS.family):
        def gap_from(self, between, _, above, below):
            return between + above.min(0) + below.min(0)

    high = {"chance": "0.01", "spread": "0.98", "middle": "0.99"}
    assert not refuted(gap_cases(COINS._replace(example=high), False))
    assert refuted(gap_cases(COINS._replace(family=Careless, example=high), False))


@pytest.mark.parametrize(
    ("built", "method"), [(COINS, Coins), (RACE, Race), (PAIRED, Paired), (PAIRED, Fano), (PAIR, TwoPoint)]
)
def test_a_bound_that_underrates_the_sample_is_refuted(built, method):
    class Hopeful(method):
        def __init__(self, family, design, goal):
            super().__init__(family, design.resized(1 + design.size // 4), goal)

    assert refuted(error_cases(built, Hopeful, False))


def test_blocks_that_take_every_answer_to_fail_once_are_refuted():
    class Hopeful(Programme):
        def __init__(self, goal, shape):
            super().__init__(goal, shape)
            self.needed_error = ball(goal.error)

    assert refuted(block_cases(False, Hopeful))


def test_a_ladder_that_doubles_its_error_is_refuted():
    class Hopeful(LadderProgramme):
        def __init__(self, goal):
            super().__init__(Goal(goal.setting, goal.error / 2, goal.tolerance))

    assert refuted(ladder_cases(False, Hopeful))


def binomial(size, chance):
    return [math.comb(size, i) * chance**i * (1 - chance) ** (size - i) for i in range(size + 1)]


@pytest.mark.parametrize("by_cantelli", [False, True])
@at_start_precision
def test_a_side_is_reached_as_often_as_its_law_says(monkeypatch, by_cantelli):
    monkeypatch.setattr(selection, "_MOST_EXACT", 0 if by_cantelli else 100)
    chances = Fraction(1, 10**6), Fraction(1, 5), Fraction(9, 10)
    for outer, h, x, y in product((1, 2, 30), (1, 3), chances, chances):
        laws = product(enumerate(binomial(outer, x)), enumerate(binomial(h, y)))
        exact = sum(first * second for (i, first), (j, second) in laws if i + j > h)
        side = Crowd(outer, h, h)
        found = side.reached(ball(x), ball(y))
        assert not found > ball(exact)
        assert by_cantelli or found > ball(exact) * (1 - 1e-6)
        rough = side.rough_log_reached(*(np.log([float(chance)]) for chance in (x, y)))
        assert np.exp(rough[0]) == pytest.approx(float(found), rel=1e-5, abs=0)


@pytest.mark.parametrize("step", [1, 3])
@at_start_precision
def test_poisson_cells_lie_just_below_their_masses(step):
    for index, mass in enumerate(Runs(40_000, 20, step, 12, is_poisson=True).masses(Fraction(1, 1000))):
        counts = range(20 + index * step, 20 + (index + 1) * step)
        exact = arb(-40).exp() * ball(sum(Fraction(40**i, math.factorial(i)) for i in counts))
        assert mass > 0.8 * exact
        assert not mass > exact
