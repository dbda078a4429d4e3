"""The mean and covariance of one item's lead over another, for each of several scoring rules at once."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from bordatheory.errors import ImpossibleError
from bordatheory.model.design import Design, Rounds
from bordatheory.model.ranking_models import RankingModel
from bordatheory.model.scoring import Beta
from bordatheory.numerics.balls import ball
from bordatheory.numerics.randomness import Random
from bordatheory.numerics.subsets import Array, all_places, all_subsets, random_subsets
from bordatheory.simulation.laws import Law, law_of
from bordatheory.simulation.truth import item_scores
from bordatheory.work.progress import track

_MOST_LISTED_RANKINGS = 1 << 17
_DRAWN_PLACES = 20_000
_FEWEST_DRAWN_SUBSETS = 400

Pair = tuple[int, int]


class _Rankings(NamedTuple):
    """Rankings of the subsets that hold one of a pair, or both."""

    subsets: Array
    chances: Array
    """What share of all subsets each stands for."""
    places: Array
    """By subset, ranking and member."""
    weights: Array
    """By subset and ranking. A subset's add up to 1."""


def _listed(law: Law, table: Array, pair: Pair) -> _Rankings:
    subsets = all_subsets(law.n, law.m)
    rows = np.flatnonzero(np.isin(subsets, pair).any(axis=1))
    return _Rankings(
        subsets[rows], np.full(len(rows), 1 / len(subsets)), all_places(law.m)[None], table[rows]
    )


def _drawn(law: Law, random: Random, pair: Pair) -> _Rankings:
    """Each subset is ranked twice, which shows how much of the variance lies within subsets."""
    n, m, count = law.n, law.m, max(_DRAWN_PLACES // law.m, _FEWEST_DRAWN_SUBSETS)
    others, alone = np.delete(np.arange(n), pair), m * (n - m) / (n * (n - 1))
    kinds = [(pair, m / n - alone), *([(pair[:1], alone), (pair[1:], alone)] if m < n else [])]

    def holding(items: tuple[int, ...]) -> Array:
        rest = others[random_subsets(count, n - 2, m - len(items), random)]
        return np.sort(np.hstack([np.tile(items, (count, 1)), rest]), axis=1)

    subsets = np.vstack([holding(items) for items, _ in kinds])
    places = np.stack([law.draw_places(subsets, random) for _ in range(2)], axis=1)
    chances = np.repeat([chance / count for _, chance in kinds], count)
    return _Rankings(subsets, chances, places, np.full((len(subsets), 2), 1 / 2))


def _covariance(rankings: _Rankings, pair: Pair, points: Array, design: Design, is_drawn: bool) -> Array:
    def points_of(item: int) -> Array:
        is_item = rankings.subsets == item
        places = np.take_along_axis(rankings.places, is_item.argmax(axis=1)[:, None, None], axis=2)[..., 0]
        earned: Array = points[places] * is_item.any(axis=1)[:, None, None]
        return earned

    leads = points_of(pair[0]) - points_of(pair[1])
    weighted = leads * rankings.weights[..., None]
    squares = np.tensordot(weighted * rankings.chances[:, None, None], leads, ((0, 1), (0, 1)))
    by_subset = weighted.sum(axis=1)
    if isinstance(design, Rounds):
        within = (squares - (by_subset.T * rankings.chances) @ by_subset) * (2 if is_drawn else 1)
        covariance: Array = (1 - float(design.p)) * squares + float(design.p) * within
    else:
        mean = rankings.chances @ by_subset
        covariance = squares - np.outer(mean, mean)
    if is_drawn:
        # One more ranking, a uniform one, so that a place that was never drawn does not seem free of noise.
        covariance += rankings.chances.max() * np.cov(points.T, bias=True)
    return covariance


def lead_covariances(
    model: RankingModel, design: Design, rules: Sequence[Beta], pairs: Sequence[Pair], random: Random
) -> Array:
    """By pair, rule and rule: the covariance of the leads in a study, per ranking that it is expected to have.

    It is summed over all rankings where those are few, and is otherwise estimated. Items count from 0.
    """
    law, points = law_of(model), np.array(rules, float).T
    is_drawn = math.perm(law.n, law.m) > _MOST_LISTED_RANKINGS
    rankings = partial(_drawn, law, random) if is_drawn else partial(_listed, law, law.table())
    return np.array(
        [_covariance(rankings(pair), pair, points, design, is_drawn) for pair in track(pairs, "pairs")]
    )


def lead_means(model: RankingModel, rules: Sequence[Beta], pairs: Sequence[Pair]) -> Array:
    """By pair and rule: what one ranking adds to the lead on average, from the exact scores."""
    items = sorted({item for pair in pairs for item in pair})

    def leads(rule: Beta) -> Iterator[float]:
        scores = item_scores(model, rule, tuple(item + 1 for item in items))
        if scores is None:
            raise ImpossibleError(
                "tuning needs this model's scores under each rule that it tries, and those are past their limit; "
                "try --beta linear --centre best, or a smaller m"
            )
        score = dict(zip(items, map(ball, scores), strict=True))
        return (float((score[a] - score[b]) * ball(Fraction(model.m, model.n))) for a, b in pairs)

    return np.array([list(leads(rule)) for rule in track(rules, "rules")]).T
