from fractions import Fraction
from itertools import pairwise

import pytest
from flint import arb, ctx
from hypothesis import given
from hypothesis import strategies as st

from bordatheory.errors import LimitError, UndefinedError
from bordatheory.exact.literal import associated_scores, kl_divergence, score_gap
from bordatheory.exact.plackett_luce import certified_scores, exact_scores, plackett_luce_scores
from bordatheory.exact.symmetric import hard_divergence, hard_scores
from bordatheory.model.ranking_models import HardInstance, PlackettLuce, ProbabilityTable, TiltedInstance
from bordatheory.model.scoring import FAMILIES
from bordatheory.numerics import exponentials
from bordatheory.numerics.logsum import LogSum

rules = st.sampled_from([*FAMILIES, "plurality"])
deltas = st.fractions(0, Fraction(99, 100), max_denominator=100)


@st.composite
def hard_models(draw, count):
    n = draw(st.integers(2, 6))
    m = draw(st.integers(2, n))
    tops = st.sets(st.integers(1, n), min_size=1, max_size=n - 1)
    return [HardInstance(n, m, draw(tops), draw(deltas)) for _ in range(count)]


def test_a_table_of_probabilities_worked_by_hand():
    model = ProbabilityTable({(1, 2): "3/4", (2, 1): "1/4", (1, 3): 1, (2, 3): 0.5, (3, 2): 0.5})
    scores = associated_scores(model)
    assert scores == [Fraction(7, 8), Fraction(3, 8), Fraction(1, 4)]
    assert score_gap(scores, 2) == Fraction(1, 8)
    uniform = PlackettLuce([1, 1, 1], 2)
    assert kl_divergence(model, uniform, p=0.5, r=4) == LogSum.log(3) * Fraction(3, 2)
    with pytest.raises(UndefinedError, match="infinite"):
        kl_divergence(uniform, model)


@given(hard_models(2), rules)
def test_symmetry_agrees_with_enumeration_on_hard_instances(models, rule):
    first, second = models
    top, rest = hard_scores(first, rule)
    assert associated_scores(first, rule) == [top if item in first.top else rest for item in first.items]
    assert hard_divergence(first, second, "1/5", 3) == kl_divergence(first, second, "1/5", 3)


@given(hard_models(1), rules, rules)
def test_symmetry_agrees_with_enumeration_on_tilted_instances(models, tilt, rule):
    model = TiltedInstance(models[0].n, models[0].m, models[0].top, models[0].delta / 2, tilt)
    top, rest = hard_scores(model, rule)
    assert associated_scores(model, rule) == [top if item in model.top else rest for item in model.items]


@given(
    st.lists(st.sampled_from([1, 2, 3, 1000, Fraction(1, 10**9)]), min_size=2, max_size=6), rules, st.data()
)
def test_both_plackett_luce_engines_agree_with_enumeration(weights, rule, data):
    model = PlackettLuce(weights, data.draw(st.integers(2, len(weights))))
    truth = associated_scores(model, rule)
    assert exact_scores(model, rule) == truth
    for score, enclosure in zip(truth, certified_scores(model, rule), strict=True):
        assert score in enclosure
        assert Fraction(enclosure.upper) - Fraction(enclosure.lower) < score / 10**20


def test_200_items_get_certified_scores_that_hand_out_every_point():
    scores = plackett_luce_scores(PlackettLuce([1.02**item for item in range(200)], 10), "top-3")
    assert (
        sum(Fraction(score.lower) for score in scores) <= 60 <= sum(Fraction(score.upper) for score in scores)
    )
    assert all(a < b for a, b in pairwise(scores))


def test_hopeless_work_is_refused():
    with pytest.raises(LimitError, match="rankings"):
        associated_scores(HardInstance.member(30, 10, 3, 0.5))
    with pytest.raises(LimitError, match="fractions"):
        associated_scores(PlackettLuce([1.02**item for item in range(45)], 4))
    with pytest.raises(LimitError, match="closer weights"):
        certified_scores(PlackettLuce(["1e-900", *range(1, 3000)], 50), "dowdall")


@pytest.mark.parametrize("weights", [range(1, 2001), [3] * 700 + [10**6 + i for i in range(900)]])
def test_many_weights_give_the_same_sums_by_blocks_as_one_by_one(weights):
    with ctx.workprec(128):
        by_blocks = exponentials.symmetric_sums(weights, 4)
        assert by_blocks.func is exponentials._by_power_sums
        for x in map(arb, (1e-12, 1e-6, 1e-3, 0.3, 20)):
            for sum_, product in zip(by_blocks(x), exponentials._by_product(weights, 4, x), strict=True):
                assert sum_.overlaps(product)
                assert sum_.rad() < 1e-20


def test_a_sum_by_blocks_holds_the_true_one_where_its_series_is_worst():
    weights = [1010] * 20 + [1120] * 5
    with ctx.workprec(128):
        by_blocks = exponentials.symmetric_sums(weights, 2)
        assert by_blocks.func is exponentials._by_power_sums
        for x in map(arb, (0.01, 0.03, 0.1)):
            assert by_blocks(x)[1].overlaps(sum((-weight * x).exp() for weight in weights))
