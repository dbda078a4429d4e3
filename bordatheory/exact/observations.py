"""What is observed, and the scores that it gives, as exact laws straight from Section II's definitions."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product

from bordatheory.limits import Limit
from bordatheory.model.ranking_models import Ranking, RankingModel
from bordatheory.model.scoring import Beta

UNSEEN: Ranking = ()

ScoreLaw = dict[Fraction, Fraction]


def subsets_holding(model: RankingModel, item: int) -> list[Ranking]:
    """The model's subsets that hold this item."""
    return [subset for subset in model.subsets() if item in subset]


def place_chances(model: RankingModel, item: int, subset: Ranking) -> list[Fraction]:
    """R(1) … R(m) of eq 8."""
    chances = [Fraction(0)] * model.m
    for ranking, chance in model.distribution(subset).items():
        chances[ranking.index(item)] += chance
    return chances


def points(ranking: Ranking, item: int, beta: Beta) -> Fraction:
    """The item's score in this ranking, or 0 if it is not in it."""
    return beta[ranking.index(item)] if item in ranking else Fraction(0)


def cumulative_scores(rankings: Sequence[Ranking], n: int, beta: Beta) -> list[Fraction]:
    """W₁ … W_n of eq 7."""
    return [sum((points(seen, item, beta) for seen in rankings), Fraction(0)) for item in range(1, n + 1)]


def observation_law(model: RankingModel, subset: Ranking, p: Fraction) -> dict[Ranking, Fraction]:
    """One round of one subset: a ranking, or UNSEEN."""
    return {UNSEEN: 1 - p} | {ranking: p * chance for ranking, chance in model.distribution(subset).items()}


def sample_law(model: RankingModel, p: Fraction, r: int) -> dict[tuple[Ranking, ...], Fraction]:
    """The joint law of r rounds of every subset."""
    slots = r * math.comb(model.n, model.m)
    Limit.JOINT_SAMPLES.check(
        (math.factorial(model.m) + 1) ** min(slots, Limit.JOINT_SAMPLES.most.bit_length())
    )
    laws = [observation_law(model, subset, p) for subset in model.subsets()] * r
    return {
        sample: math.prod((law[seen] for law, seen in zip(laws, sample, strict=True)), start=Fraction(1))
        for sample in product(*laws)
    }


def _merged(outcomes: Iterable[tuple[Fraction, Fraction]]) -> ScoreLaw:
    law: defaultdict[Fraction, Fraction] = defaultdict(Fraction)
    for score, chance in outcomes:
        law[score] += chance
    return dict(law)


def score_law(model: RankingModel, item: int, subset: Ranking, beta: Beta, p: Fraction) -> ScoreLaw:
    """The law of X: what `item` gets from one round of one subset."""
    observed = observation_law(model, subset, p)
    return _merged((points(seen, item, beta), chance) for seen, chance in observed.items())


def total_law(model: RankingModel, item: int, beta: Beta, p: Fraction, r: int) -> ScoreLaw:
    """The law of W: what `item` gets from r rounds of every subset."""
    total = {Fraction(0): Fraction(1)}
    for law in [score_law(model, item, subset, beta, p) for subset in subsets_holding(model, item)] * r:
        total = _merged((x + y, a * b) for (x, a), (y, b) in product(total.items(), law.items()))
    return total


def mean(law: ScoreLaw) -> Fraction:
    """The mean of a law on scores."""
    return sum((score * chance for score, chance in law.items()), Fraction(0))


def race_probability(means: Sequence[Fraction]) -> Fraction:
    """The chance that independent exponential variables with these means come in rising order.

    Integrating from the last one, the chance that those so far are in order and above z is
    `scale`·exp(−`decay`·z).
    """
    scale, decay = Fraction(1), Fraction(0)
    for rate in (1 / average for average in reversed(means)):
        decay += rate
        scale *= rate / decay
    return scale
