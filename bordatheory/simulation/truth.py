"""What a simulation is judged against: the model's true top k, and its gap."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from bordatheory.errors import ImpossibleError, LimitError
from bordatheory.exact.literal import associated_scores, scores_from_places
from bordatheory.exact.plackett_luce import plackett_luce_scores
from bordatheory.exact.symmetric import hard_scores
from bordatheory.model.ranking_models import (
    HardInstance,
    PlackettLuce,
    RankingModel,
    TiltedInstance,
    check_numbers,
    is_tie,
)
from bordatheory.model.scoring import Beta
from bordatheory.model.setting import read_tolerance
from bordatheory.numerics.balls import ball, refine
from bordatheory.numerics.enclosure import Enclosure, enclose
from bordatheory.simulation.models import CompleteRankings, NoisyPlackettLuce


@dataclass(frozen=True)
class Truth:
    """The true top k, numbered from 1, and its gap."""

    top: tuple[int, ...]
    gap: Fraction | Enclosure | None
    """τ_(k−tolerance) − τ_(k+tolerance+1), or None where the scores are past their limit."""


@lru_cache(maxsize=1)
def _scores(model: RankingModel, beta: Beta) -> Sequence[Fraction]:
    if type(model) is HardInstance or type(model) is TiltedInstance:
        top, rest = hard_scores(model, beta)
        return [top if item in model.top else rest for item in model.items]
    if type(model) is NoisyPlackettLuce:
        return scores_from_places(model.place_probabilities(), beta)
    if type(model) is CompleteRankings:
        return model.scores(beta)
    return associated_scores(model, beta)


@lru_cache(maxsize=1)
def item_scores(
    model: RankingModel, beta: Beta, items: tuple[int, ...]
) -> Sequence[Fraction | Enclosure] | None:
    """The associated scores of these items, numbered from 1. None where they are past their limit."""
    if type(model) is not PlackettLuce:
        return [_scores(model, beta)[item - 1] for item in items]
    try:
        return plackett_luce_scores(model, beta, items)
    except LimitError:
        return None


def _difference(higher: Fraction | Enclosure, lower: Fraction | Enclosure) -> Fraction | Enclosure:
    if isinstance(higher, Fraction) and isinstance(lower, Fraction):
        return higher - lower
    return refine(lambda: enclose(ball(higher) - ball(lower)))


def item_names(model: RankingModel) -> Sequence[str]:
    """The model's names for its items, or else their numbers."""
    named = model.names if isinstance(model, CompleteRankings | PlackettLuce) else ()
    return named or [str(item) for item in model.items]


def true_order(model: RankingModel, beta: Beta, k: int) -> list[int]:
    """The items by associated score, best first and from 0. By Lemma 1, Plackett-Luce weights give it."""
    if beta[0] == beta[-1]:
        raise ImpossibleError("a constant beta gives every item the same score, so there is no true top k")
    merits = model.whole_weights if type(model) is PlackettLuce else _scores(model, beta)
    check_numbers(merits)
    order = sorted(range(model.n), key=merits.__getitem__, reverse=True)
    if is_tie(model, Fraction(merits[order[k - 1]]), Fraction(merits[order[k]])):
        last_in, first_out = (item_names(model)[item] for item in order[k - 1 : k + 1])
        raise ImpossibleError(
            f"the model has no single true top {k}: items {last_in} and {first_out} have the same score"
        )
    return order


def find_truth(model: RankingModel, beta: Beta, k: int, tolerance: int = 0) -> Truth:
    """The model's top k and gap. Raises ImpossibleError if there is no single top k."""
    read_tolerance(model.n, k, tolerance)
    order = true_order(model, beta, k)
    scores = item_scores(model, beta, (order[k - tolerance - 1] + 1, order[k + tolerance] + 1))
    gap = _difference(*scores) if scores else None
    return Truth(tuple(item + 1 for item in order[:k]), gap)
