"""Every check fails on a wrong model or statement."""

from dataclasses import replace
from fractions import Fraction

import pytest
import sympy

from bordatheory import catalogue
from bordatheory.checking.claim import Verdict
from bordatheory.claims.converse import (
    CLAIMS,
    divergence_sum,
    instances,
    plackett_luce,
    scores,
    scoring_rules,
    weight_order,
)
from bordatheory.exact import observations
from bordatheory.model import ranking_models
from bordatheory.model.formula import Hypothesis
from bordatheory.model.ranking_models import HardInstance, PlackettLuce
from bordatheory.paper import formulas as paper
from bordatheory.symbols import m, n, t

# For a refuted statement, the check that should pass is its correction's.
PASSING = {
    claim.id: claim.correction.check if claim.correction else claim.check
    for claim in CLAIMS
    if claim.expected != Verdict.NOT_CHECKABLE
}


def altered(owner, name, change):
    """Replaces a function by `change(original, *arguments)`."""

    def apply(patch):
        original = getattr(owner, name)
        patch.setattr(owner, name, lambda *arguments: change(original, *arguments))

    return apply


def assigned(owner, name, value):
    return lambda patch: patch.setattr(owner, name, value)


def formula(name, change):
    def apply(patch):
        original = getattr(paper, name)
        wrong = replace(original, printed=change(original.printed))
        patch.setattr(paper, name, wrong)
        patch.setitem(catalogue.FORMULAS, original.name, wrong)

    return apply


def favours_top_leader(_, model, ranking):
    """Far more informative than eq 59, and on every subset."""
    leader = min(ranking, key=lambda item: (item not in model.top, item * (-1) ** max(model.top)))
    chance = Fraction(999, 1000) if ranking[0] == leader else Fraction(1, 1000 * (model.m - 1))
    return chance * model.m * model.uniform


WRONG = {
    "probabilities that sum to 2": (
        altered(PlackettLuce, "probability", lambda right, *given: 2 * right(*given)),
        "eq-2 eq-10 definition-1 definition-2 eq-69",
    ),
    "the lightest item is likeliest to lead": (
        altered(PlackettLuce, "probability", lambda right, model, ranking: right(model, ranking[::-1])),
        "lemma-7 lemma-7-swap lemma-7-last-step",
    ),
    "every ranking is observed": (
        altered(
            observations, "observation_law", lambda right, model, subset, _: right(model, subset, Fraction(1))
        ),
        "eq-9 eq-13 eq-14 eq-15",
    ),
    "a sample has one round": (
        altered(divergence_sum, "sample_law", lambda right, model, rate, _: right(model, rate, 1)),
        "eq-84",
    ),
    "places count from the end": (
        altered(weight_order, "points", lambda right, ranking, *rest: right(ranking[::-1], *rest)),
        "eq-67 eq-68",
    ),
    "eq 66 sums over the earlier places": (
        altered(weight_order, "factors", lambda right, weights, ranking: right(weights, ranking[::-1])[::-1]),
        "eq-69 eq-70",
    ),
    "the mean is 1/w²": (
        altered(plackett_luce, "race_probability", lambda right, means: right([x * x for x in means])),
        "definition-2",
    ),
    "C1 and C2 are exchanged": (
        altered(HardInstance, "probability", lambda right, model, ranking: right(model, ranking[::-1])),
        "eq-59-top-set",
    ),
    "C2 is left out": (
        altered(HardInstance, "probability", lambda right, model, v: max(right(model, v), model.uniform)),
        "eq-59",
    ),
    "a far easier instance": (
        altered(HardInstance, "probability", favours_top_leader),
        "g-over-h g-at-q-1 g-h-at-m-2 alpha-bar-at-m-2 eq-63 eq-81 eq-82 eq-83 eq-85 eq-86 eq-87 eq-88 eq-89 "
        "eq-90-equality eq-90-bound eq-91 eq-92 proposition-3-zero-cases eq-93",
    ),
    "ρ counts all subsets": (formula("RHO", lambda _: sympy.binomial(n, m)), "eq-12 eq-15"),
    "h is doubled": (formula("H", lambda printed: 2 * printed), "h-two-forms h-at-q-1"),
    "Fano without log 2": (formula("FANO", lambda printed: printed.subs(sympy.log(2), 0)), "eq-62"),
    "six items are enough": (
        assigned(paper, "CONVERSE_SETTING", (paper.TOP_HALF, Hypothesis("n ≥ 6", n >= 6))),
        "eq-64",
    ),
    "1/6 in place of 1/7": (formula("THEOREM_2", lambda _: sympy.Rational(1, 6)), "eq-64"),
    "a mistyped probability": (
        assigned(scores, "EXAMPLE_PERCENTAGES", {**scores.EXAMPLE_PERCENTAGES, (1, 3, 4): 30}),
        "example-1",
    ),
    "a missing ranking": (assigned(scores, "EXAMPLE_RANKINGS", scores.EXAMPLE_RANKINGS[1:]), "example-2"),
    "a wrong order": (assigned(scores, "EXAMPLE_ORDER", (3, 2, 1, 4)), "example-2"),
    "tournament points undivided": (
        lambda patch: patch.setitem(scoring_rules.POPULAR_RULES, "linear", m - t),
        "beta-order",
    ),
    "a rising rule": (lambda patch: patch.setitem(scoring_rules.EQ_41_RULES, "dowdall", t), "eq-41"),
}


@pytest.fixture
def uncached(monkeypatch):
    """Keeps what a wrong model computes out of the caches, and the right values out of its checks."""
    cached = (instances.scored_instances, instances.divergences_by_subset)
    for function in cached:
        function.cache_clear()
    yield monkeypatch
    for function in cached:
        function.cache_clear()


@pytest.mark.parametrize(("spoil", "names"), WRONG.values(), ids=WRONG)
def test_a_wrong_model_or_statement_is_refuted(uncached, spoil, names):
    uncached.setattr(ranking_models, "_read_law", dict)  # It would refuse some of these models first.
    spoil(uncached)
    verdicts = {name: PASSING[name](False).verdict for name in names.split()}
    assert verdicts == dict.fromkeys(verdicts, Verdict.REFUTED)


def test_every_check_is_spoiled_somewhere():
    assert {name for _, names in WRONG.values() for name in names.split()} == PASSING.keys()
