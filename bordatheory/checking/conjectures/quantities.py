"""The names that a statement may use."""

from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

from flint import fmpq
from sympy import Indexed, Sum

from bordatheory.catalogue import FORMULAS
from bordatheory.checking.conjectures.models import DrawnModel, ModelFamily, ModelInTiers
from bordatheory.checking.conjectures.rules import Rule, rule_scoring
from bordatheory.checking.conjectures.space import Values, model_of, setting_of
from bordatheory.exact.error_bounds import error_lower_bound
from bordatheory.exact.error_probability import error_probability
from bordatheory.exact.literal import associated_scores
from bordatheory.model.formula import Formula
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import to_fmpq
from bordatheory.paper import formulas as paper
from bordatheory.paper.refinements import KL_EXACT
from bordatheory.symbols import beta, k, m, n, t

BORDA_ERROR = "borda_error"

_OF_SCORES = ("n", "m", "k", "beta", "model")


def _from_hard(name: str, printed: object, used: Formula) -> Formula:
    return Formula(name, printed, used.hypotheses, uses=(used,))


# The scores of all items add up to n times the mean of β.
_MEAN, _GAP = Sum(beta[t], (t, 1, m)) / m, paper.HARD_GAP.symbol
_FANO = paper.FANO.printed.xreplace({paper.KL_BOUND.symbol: KL_EXACT.symbol})

# The exact quantities of eq 59's hard instance, each with the proved claim that gives its closed form.
HARD_QUANTITIES = {
    "score_top": (_from_hard("score_top", _MEAN + _GAP * (n - k) / n, paper.HARD_GAP), "lemma-6"),
    "score_rest": (_from_hard("score_rest", _MEAN - _GAP * k / n, paper.HARD_GAP), "lemma-6"),
    "gap": (paper.HARD_GAP, "lemma-6"),
    "kl": (KL_EXACT, "kl-exact"),
    "fano_exact": (_from_hard("fano_exact", _FANO, KL_EXACT), "kl-exact"),
}


class Computed(NamedTuple):
    """A quantity that comes from the definitions, and has no formula."""

    parameters: Collection[str]
    value: Callable[[Values], fmpq]


@lru_cache(maxsize=16)
def _scores(model: DrawnModel, rule: Rule) -> list[fmpq]:
    return sorted(map(to_fmpq, associated_scores(model.built, rule_scoring(rule, model.m))), reverse=True)


@lru_cache(maxsize=16)
def _tier_score(model: ModelInTiers, rule: Rule, place: int) -> fmpq:
    return to_fmpq(model.built.score(place, rule_scoring(rule, model.m)))


def _score(values: Values, below: int) -> fmpq:
    model, rule, place = values["model"], values["beta"], int(values["k"]) + below
    return (
        _tier_score(model, rule, place)
        if isinstance(model, ModelInTiers)
        else _scores(model, rule)[place - 1]
    )


_Engine = Callable[[Any, Setting], Fraction]


@lru_cache(maxsize=16)
def _error(engine: _Engine, point: tuple[tuple[str, object], ...]) -> fmpq:
    values: Values = dict(point)
    return to_fmpq(engine(model_of(values), setting_of(values)))


def _borda_error(source: str, engine: _Engine = error_probability) -> Computed:
    names = ("n", "m", "k", "p", "r", "beta", source)
    return Computed(names, lambda values: _error(engine, tuple((name, values[name]) for name in names)))


OF_MODELS = {
    "score_top": Computed(_OF_SCORES, lambda values: _score(values, 0)),
    "score_rest": Computed(_OF_SCORES, lambda values: _score(values, 1)),
    "gap": Computed(_OF_SCORES, lambda values: _score(values, 0) - _score(values, 1)),
    BORDA_ERROR: _borda_error("model"),
}


def is_of_numbers(formula: Formula) -> bool:
    """Whether it takes no list but β."""
    parts = (formula.expression, *(hypothesis.condition for hypothesis in formula.hypotheses))
    return all(entry.base == beta for part in parts for entry in part.atoms(Indexed))


@cache
def quantities(family: ModelFamily) -> Mapping[str, Formula | Computed]:
    """What each name in a statement about this family stands for."""
    named = {**FORMULAS, "upper": paper.THEOREM_1, "lower": paper.THEOREM_2}
    formulas = {name: formula for name, formula in named.items() if is_of_numbers(formula)}
    if not family.is_hard:
        return {**OF_MODELS, **formulas}
    hard = {name: formula for name, (formula, _) in HARD_QUANTITIES.items()}
    engine: _Engine = error_probability if family is ModelFamily.HARD else error_lower_bound
    return {**hard, BORDA_ERROR: _borda_error("delta", engine), **formulas}
