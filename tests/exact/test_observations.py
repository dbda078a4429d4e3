import math
from collections import defaultdict
from fractions import Fraction
from itertools import permutations

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from bordatheory.errors import LimitError
from bordatheory.exact import observations
from bordatheory.model.ranking_models import PlackettLuce
from bordatheory.model.scoring import scoring_vector

HALF = Fraction(1, 2)


def test_an_unseen_ranking_and_a_last_place_both_score_zero():
    law = observations.score_law(PlackettLuce([3, 1], 2), 1, (1, 2), scoring_vector("linear", 2), HALF)
    assert law == {0: Fraction(5, 8), 1: Fraction(3, 8)}


def test_place_chances():
    chances = observations.place_chances(PlackettLuce([2, 1, 1], 3), 1, (1, 2, 3))
    assert chances == [HALF, Fraction(1, 3), Fraction(1, 6)]


@given(
    st.lists(st.integers(1, 9), min_size=3, max_size=3),
    st.sampled_from([(2, 1), (3, 2)]),
    st.sampled_from(["linear", "dowdall", "plurality"]),
    st.integers(1, 3),
)
def test_the_convolved_total_agrees_with_the_joint_law(weights, design, rule, item):
    (m, r), p = design, Fraction(2, 3)
    model, beta, law = PlackettLuce(weights, m), scoring_vector(rule, m), defaultdict(Fraction)
    for sample, chance in observations.sample_law(model, p, r).items():
        law[observations.cumulative_scores(sample, 3, beta)[item - 1]] += chance
    assert sum(law.values()) == 1
    assert observations.total_law(model, item, beta, p, r) == law


def test_a_large_joint_law_is_refused():
    with pytest.raises(LimitError, match="joint law is 100,000"):
        observations.sample_law(PlackettLuce([1] * 6, 2), HALF, 1)


def test_the_race_agrees_with_symbolic_integration():
    means = [Fraction(2), Fraction(1, 3), Fraction(5)]
    x, y, z = sympy.symbols("x y z", positive=True)
    density = math.prod(sympy.exp(-value / mean) / mean for value, mean in zip((x, y, z), means, strict=True))
    integral = sympy.integrate(density, (z, y, sympy.oo), (y, x, sympy.oo), (x, 0, sympy.oo))
    assert observations.race_probability(means) == integral
    assert sum(map(observations.race_probability, permutations(means))) == 1
