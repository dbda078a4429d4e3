"""What a witness must pass before it is shown."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

from flint import arb, fmpq

from bordatheory.checking.conjectures.conjecture import Conjecture
from bordatheory.checking.conjectures.models import ModelFamily
from bordatheory.checking.conjectures.quantities import BORDA_ERROR, quantities
from bordatheory.checking.conjectures.relations import Either, Relation, Requirement, Scope
from bordatheory.checking.conjectures.space import Values, model_of, outcomes_at, setting_of
from bordatheory.errors import InputError
from bordatheory.exact.error_probability import error_probability
from bordatheory.exact.literal import associated_scores
from bordatheory.exact.symmetric import hard_divergence, hard_scores
from bordatheory.model.ranking_models import HardInstance, RankingModel
from bordatheory.model.scoring import Beta
from bordatheory.model.tiered import TieredModel
from bordatheory.numerics.balls import at_start_precision, ball, sign, to_fmpq
from bordatheory.numerics.operations import ACCEPTED_SIGNS

_MOST_INTERVALS = 200
_MOST_RANKINGS = 20_000
_MOST_PLACES = 100
# Of an exact error that is quick to compute.
_FEW_ITEMS, _FEW_ROUNDS, _FEW_OUTCOMES = 5, 100, 7000


def _is_met(requirements: Sequence[Requirement], scope: Scope) -> bool:
    return all(
        any(_is_met(part, scope) for part in needed.parts)
        if isinstance(needed, Either)
        else _holds(needed, scope)
        for needed in requirements
    )


def _holds(relation: Relation, scope: Scope) -> bool:
    """It raises UndecidedError unless all numbers in the scope's balls agree."""
    return sign(relation.difference(scope)) in ACCEPTED_SIGNS[relation.relation]


def fails_for_any_larger_error(conjecture: Conjecture, values: Values, index: int) -> bool:
    """Whether the comparison fails, and the hypotheses hold, for each `borda_error` from its lower bound to 1."""
    relation = conjecture.claim.relations[index]
    # The search has decided those that do not depend on the error, perhaps exactly.
    open_ones = [
        needed
        for needed in conjecture.premises.requirements
        if isinstance(needed, Either) or BORDA_ERROR in needed.names
    ]

    def fails(error: fmpq | arb) -> bool:
        with suppress(InputError):
            scope = Scope({**values, BORDA_ERROR: error}, conjecture.named)
            return _is_met(open_ones, scope) and not _holds(relation, scope)
        return False

    pending = [(Scope(values, conjecture.named)[BORDA_ERROR], fmpq(1))]
    for _ in range(_MOST_INTERVALS):
        low, high = pending.pop()
        if not fails(arb(low).union(arb(high))):
            if not (fails(high) and fails(low)):
                return False
            # A ball cannot hold both a tiny number and a large one sharply.
            shift = (low.q.bit_length() - low.p.bit_length() - high.q.bit_length() + high.p.bit_length()) // 2
            middle = high / 2**shift if shift > 1 else (low + high) / 2
            pending += [(low, middle), (middle, high)]
        if not pending:
            return True
    return False


def _score_by_moments(model: TieredModel, beta: Beta, item: int) -> Fraction:
    """By Newton's series: a function of a hypergeometric count has its mean from the count's factorial moments."""
    n, m, (above, last) = model.n, model.m, model.tier(item)
    differences, total = list(accumulate(beta, initial=Fraction(0))), Fraction(0)
    for order in range(1, m + 1):
        differences = [b - a for a, b in pairwise(differences)]
        moment = Fraction(math.perm(last, order) - math.perm(above, order), math.perm(n, order))
        total += differences[0] * math.comb(m, order) * moment
    return model.strength * total * n / (m * (last - above)) + (1 - model.strength) * sum(beta) / m


def _two_scores(model: RankingModel, beta: Beta, k: int) -> Sequence[Fraction]:
    if math.perm(model.n, model.m) <= _MOST_RANKINGS:
        return sorted(associated_scores(model, beta), reverse=True)[k - 1 : k + 1]
    if isinstance(model, TieredModel):
        return [_score_by_moments(model, beta, item) for item in (k, k + 1)]
    assert isinstance(model, HardInstance)
    return hard_scores(model, beta)


def _from_definitions(conjecture: Conjecture, values: Values) -> Iterator[tuple[str, Any]]:
    model, setting = model_of(values), setting_of(values)
    if not conjecture.our_names.isdisjoint(("score_top", "score_rest", "gap")):
        top, rest = map(to_fmpq, _two_scores(model, setting.beta, setting.k))
        yield from (("score_top", top), ("score_rest", rest), ("gap", top - rest))
    if isinstance(model, HardInstance) and 0 < model.delta < 1 and "r" in values and "p" in values:
        other = HardInstance.member(model.n, model.m, model.k, model.delta, model.k + 1)
        yield "kl", ball(hard_divergence(model, other, setting.p, setting.r))


@at_start_precision
def disagreement(conjecture: Conjecture, values: Values) -> str | None:
    """A quantity of the point's model to which a second route gives another value.

    That is enumeration where it is quick, and otherwise another way of counting. Past m = 100 only eq 59's
    family is searched, whose closed forms are proved in Coq.
    """
    if not conjecture.is_about_models or values["m"] > _MOST_PLACES:
        return None
    # The user's symbols and formulas may hide the names of ours.
    ours = quantities(conjecture.family)
    scope = Scope({name: value for name, value in values.items() if name not in conjecture.symbols}, ours)
    for name, value in _from_definitions(conjecture, values):
        if name in ours:
            first = scope[name]
            if not (
                first == value if type(first) is type(value) is fmpq else arb(first).overlaps(arb(value))
            ):
                return name
    is_small = (
        conjecture.family is ModelFamily.HARD_BY_BOUNDS
        and values["n"] <= _FEW_ITEMS
        and values["r"] <= _FEW_ROUNDS
    )
    if is_small and outcomes_at(values) <= _FEW_OUTCOMES:
        exact = to_fmpq(error_probability(model_of(values), setting_of(values)))
        return BORDA_ERROR if exact < scope[BORDA_ERROR] else None
    return None
