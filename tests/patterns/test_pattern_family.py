"""A pattern family's closed forms and bounds, against the definitions."""

import math
import random
from fractions import Fraction
from functools import cache

import pytest
import sympy
from flint import ctx

import bordatheory as bt
from bordatheory.errors import UnconfirmedError
from bordatheory.model.pattern import patterns
from bordatheory.patterns import family as family_module
from bordatheory.patterns.weak_signal import weak_signal
from bordatheory.symbols import k, n, theta

named = cache(bt.PatternFamily)


def random_law(m, seed):
    """Affine, with random slopes that sum to 0 on each subset."""
    draw = random.Random(seed)
    raw = {top: Fraction(draw.randint(-3, 3) + 4 * top[0]) for top in patterns(m)}
    means = [sum(x for top, x in raw.items() if sum(top) == j) / math.comb(m, j) for j in range(m + 1)]
    return lambda top: 1 + theta * (raw[top] - means[sum(top)])


@pytest.mark.parametrize("seed", range(3))
def test_a_random_law_has_the_gap_and_divergence_of_its_models(seed):
    family = bt.PatternFamily(3, random_law(3, seed), "dowdall")
    size, tilt = {"n": 7, "k": 2 + seed}, Fraction(1, 11)
    first, second = (family.model(7, [*range(1, size["k"]), last], tilt) for last in (size["k"], 7))
    scores = bt.associated_scores(first, "dowdall")
    assert family.gap(**size, theta=tilt) == scores[0] - scores[-1]
    expected = float(bt.kl_divergence(first, second, "1/2", 3))
    assert float(family.kl(**size, theta=tilt, p="1/2", r=3)) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_the_law_is_a_model_exactly_where_it_is_said_to_be(seed):
    family = bt.PatternFamily(3, random_law(3, seed))
    verdicts = set()
    for items, top, tilt in (
        (a, b, Fraction(c, 6)) for a in (3, 4, 5) for b in range(1, a) for c in range(7)
    ):
        law = {pattern: weight.subs(theta, tilt) for pattern, weight in family.weights.items()}
        try:
            is_model = bool(bt.associated_scores(bt.PatternModel(items, 3, range(1, top + 1), law)))
        except bt.InputError:
            is_model = False
        assert is_model == (not family.gap.unmet(n=items, k=top, theta=tilt))
        verdicts.add(is_model)
    assert verdicts == {True, False}


def test_the_named_laws_are_the_package_s_own_models():
    tilt = Fraction(1, 3)
    models = {
        "eq-59": bt.HardInstance(5, 3, {1, 2}, tilt),
        "tilted": bt.TiltedInstance(5, 3, {1, 2}, tilt),
        "plackett-luce": bt.PlackettLuce([1 + tilt] * 2 + [1] * 3, 3),
    }
    for name, model in models.items():
        ours = named(3, name).model(5, {1, 2}, tilt)
        assert all(ours.law(subset) == model.law(subset) for subset in model.subsets())


@pytest.mark.parametrize("law", ["eq-59", "plackett-luce"])
def test_no_estimator_beats_the_error_at_alpha(law):
    family, size = named(2, law), {"n": 4, "k": 1, "r": 2, "error": Fraction(1, 10)}
    tilt = Fraction(family.theta(**size).text(6))
    members = [family.model(4, {a}, tilt) for a in range(1, 5)]
    assert bt.bayes_error(members, [{a} for a in range(1, 5)], r=2) >= size["error"]
    scores = bt.associated_scores(members[0])
    threshold = bt.formula("threshold")(n=4, m=2, k=1, r=2, alpha=family.alpha(**size).text(9))
    assert float(threshold) == pytest.approx(float(scores[0] - scores[1]), rel=1e-5)


@pytest.mark.parametrize(
    ("law", "normalise"),
    [("tilted", False), ("plackett-luce", False), ("exp(3*theta*top[1] + 9*theta**2*top[2])", True)],
)
def test_the_divergence_stays_below_its_quadratic_bound(law, normalise):
    family = named(3, law, normalise=normalise)
    c = Fraction(str(family.weak_signal.c))
    for items, top in ((3, 1), (4, 2), (40, 3)):
        information = Fraction(str(family.information.subs({n: items, k: top})))
        for tilt in (Fraction(share, 1000) / c for share in (1, 100, 500, 900)):
            kl = family.kl(n=items, k=top, theta=tilt)
            assert kl <= information * tilt**2 / (1 - c * tilt)
            assert tilt * c > 0.01 or float(kl) == pytest.approx(information * tilt**2, rel=0.01)


def test_the_constant_does_not_depend_on_flint_s_length_of_series(monkeypatch):
    weights = named(3, "exp(3*theta*top[1] + 9*theta**2*top[2])", normalise=True).weights
    usual = weak_signal(weights).c
    monkeypatch.setattr(ctx, "cap", 2)
    assert (weak_signal(weights).c, ctx.cap) == (usual, 2)


def test_the_best_law_meets_the_optimum_and_another_stays_below():
    size = {"n": 30, "k": 4, "error": 0.1}
    best, other = bt.PatternFamily(4, "best", "dowdall"), bt.PatternFamily(4, random_law(4, 0), "dowdall")
    assert float(best.alpha_weak(**size)) == pytest.approx(float(best.alpha_best(**size)), rel=1e-14)
    assert other.alpha(**size) < other.alpha_weak(**size) < other.alpha_best(**size)


def test_subsets_that_break_the_law_become_a_hypothesis_of_the_theorem():
    # With two top items the weights sum as they should, but one is negative.
    family = bt.PatternFamily(
        3, lambda top: {(1, 1, 0): 3, (0, 1, 1): -1}.get(top, 1 + theta * (top[0] - top[2]))
    )
    assert not family.alpha.unmet(n=9, k=1, error=0.1)
    assert family.alpha.unmet(n=9, k=2, error=0.1)
    assert family.gap.unmet(n=9, k=2, theta=0.1)


def test_a_member_outside_the_model_is_refused():
    with pytest.raises(bt.InputError, match="theta ≤ 1"):
        named(2, "eq-59").model(3, {1}, 2)


def test_a_negative_theta_gives_no_value():
    with pytest.raises(bt.InputError, match="theta ≥ 0"):
        named(3, "tilted").gap(n=5, k=1, theta=-9)


@pytest.mark.parametrize("step", ["divergence_form", "in_factors"])
def test_a_wrong_closed_form_is_caught(step, monkeypatch):
    right = getattr(family_module, step)
    monkeypatch.setattr(
        family_module, step, lambda given: right(given) * (1 + (k - 1) * sympy.Rational(1, 10**9))
    )
    monkeypatch.setattr(family_module, "results_within", lambda _, work: work())
    with pytest.raises(UnconfirmedError):
        bt.PatternFamily(3, "tilted")


@pytest.mark.parametrize(
    ("law", "cause"),
    [
        ("1 + theta*top[1]", "the chances sum to"),
        ("1 + theta*(top[1] - top[4])", "the places are 1 to 3"),
        ("1 + theta*top", "needs a place"),
        ("1 + delta*(top[1] - top[3])", "unknown name 'delta'"),
        ("1 + (2 + theta)*(top[1] - top[3])", "negative"),
        ("top[1]/top[1]", "no value at"),
        (lambda top: 1 + n * (top[0] - top[2]), "no symbol but theta"),
    ],
)
def test_a_bad_law_is_refused_with_its_cause(law, cause):
    with pytest.raises(bt.InputError, match=cause):
        bt.PatternFamily(3, law)


@pytest.mark.parametrize(
    ("law", "cause"),
    [
        ("1 + theta**2*(top[1] - top[2])", "first order"),
        ("1 - theta*(top[1] - top[2])", "does not rise"),
        ("1 + (1/2 + theta)*(top[1] - top[2])", "must be 1"),
        ("1 + min(theta, 1/2)*(top[1] - top[2])", "smooth"),
    ],
)
def test_alpha_is_withheld_with_the_reason(law, cause):
    row = bt.pattern_instance(2, law)[0]
    assert row.alpha is None
    assert cause in row.unmet[0]
    assert row.gap is not None
