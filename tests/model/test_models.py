from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bordatheory as bt
from bordatheory.errors import InputError
from bordatheory.model.ranking_models import HardInstance, PlackettLuce, ProbabilityTable, TiltedInstance
from bordatheory.model.scoring import FAMILIES, scoring_vector
from bordatheory.model.setting import Setting


@pytest.mark.parametrize(
    ("rule", "vector"),
    [
        ("linear", "1,2/3,1/3,0"),
        ("linear-positive", "1,3/4,1/2,1/4"),
        ("dowdall", "1,1/2,1/3,1/4"),
        ("hyperbolic", "1,1/2,1/5,0"),
        ("quadratic", "1,4/5,7/15,0"),
        ("plurality", "1,0,0,0"),
        ("top-3", "1,1,1,0"),
        ("25,18,15,12", "1,18/25,3/5,12/25"),
    ],
)
def test_scoring_rules(rule, vector):
    assert scoring_vector(rule, 4) == tuple(map(Fraction, vector.split(",")))


@given(st.sampled_from([*FAMILIES, "plurality"]), st.integers(2, 40))
def test_a_setting_survives_its_own_inputs(rule, m):
    setting = Setting(50, m, 3, 0.2, 4, scoring_vector(rule, m))
    assert Setting(**setting.inputs) == setting == Setting("5e1", m, 3, "1/5", 4, rule)


@pytest.mark.parametrize(
    "model",
    [
        HardInstance.member(5, 4, 3, "1/3", a=5),
        HardInstance(5, 2, {2, 4}, 1),
        TiltedInstance(5, 3, {1, 2}, "3/2", "dowdall"),
        PlackettLuce(["1/3", 2, 2, 70.5], 3),
    ],
)
def test_every_subset_has_a_distribution(model):
    for subset in model.subsets():
        chances = model.distribution(subset).values()
        assert sum(chances) == 1
        assert min(chances) >= 0


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: ProbabilityTable({(1, 2): 0.6, (2, 1): 0.5}), "sum to 1.1"),
        (lambda: ProbabilityTable({(1, 2): 1, (1, 3): 1}), r"subset \(2, 3\) sum to 0"),
        (lambda: ProbabilityTable({(1, 2): 1, (2, 2): 0}), "not a ranking"),
        (lambda: ProbabilityTable({(1, 2): 2, (2, 1): -1}), "negative"),
        (lambda: ProbabilityTable({(0, 1): 1}), "at least 1"),
        (lambda: PlackettLuce([1, 0], 2), "positive"),
        (lambda: HardInstance(4, 2, {5}, 0.5), "from 1 to 4"),
        (lambda: HardInstance.member(4, 2, 2, 1.5), "delta"),
        (lambda: TiltedInstance(4, 3, {1}, 3), "negative"),
    ],
)
def test_a_bad_model_is_refused(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


def constant(chance):
    class Constant(bt.RankingModel):
        def probability(self, _):
            return chance

    return Constant


@pytest.mark.parametrize(
    ("chance", "cause"), [(Fraction(2, 3), "sum to 4/3"), (-1, "negative"), (None, "number"), (0.6, "sum to")]
)
@pytest.mark.parametrize(
    "use",
    [
        bt.associated_scores,
        lambda model: bt.error_probability(model, bt.Setting(2, 2, 1), top={1}),
        lambda model: bt.kl_divergence(bt.PlackettLuce([1, 1], 2), model),
        lambda model: bt.bayes_error([model], [{1}]),
        lambda model: bt.simulate(model, 1),
    ],
)
def test_every_computation_refuses_a_model_that_is_no_law(use, chance, cause):
    with pytest.raises(bt.InputError, match=cause):
        use(constant(chance)(2, 2))


def test_floats_that_only_rounding_keeps_from_a_law_are_one():
    assert bt.associated_scores(constant(1 / 6)(3, 3)) == [Fraction(1, 2)] * 3


def test_scores_that_only_the_rounding_of_floats_sets_apart_are_a_tie():
    class InFloats(bt.RankingModel):
        def probability(self, ranking):
            a, b = ((0.3, 0.7, 0.3, 0.1)[item - 1] for item in sorted(ranking))
            return a / (a + b) if ranking[0] < ranking[1] else 1 - a / (a + b)

    for use in (
        lambda model: bt.simulate(model, 2),
        lambda model: bt.error_probability(model, bt.Setting(4, 2, 2)),
    ):
        with pytest.raises(bt.InputError, match=r"same score|tie"):
            use(InFloats(4, 2))


def test_what_is_no_model_is_refused():
    class Unfinished(constant(1)):
        def __init__(self):
            pass

    for model, cause in ((bt.PlackettLuce, "an instance"), (Unfinished(), "super")):
        with pytest.raises(bt.InputError, match=cause):
            bt.associated_scores(model)
