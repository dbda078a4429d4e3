"""Scores and divergences of the hard instances, by counting the rankings that look alike."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from typing import TypeVar

from bordatheory.exact.literal import divergence, expected_observations, scaled, scores_from_places
from bordatheory.model.ranking_models import HardInstance, TiltedInstance
from bordatheory.model.scoring import Scoring, scoring_vector
from bordatheory.numerics.logsum import LogSum
from bordatheory.numerics.reading import Number

Kind = TypeVar("Kind", bound=Hashable)


def _rankings_like(pattern: Iterable[Kind], sizes: Mapping[Kind, int]) -> int:
    """How many rankings have an item of the given kind in each place."""
    return math.prod(math.perm(sizes[kind], count) for kind, count in Counter(pattern).items())


def _kind_sizes(model: HardInstance) -> dict[bool, int]:
    return {True: model.k, False: model.n - model.k}


def _hard_places(model: HardInstance, is_top: bool) -> list[Fraction]:
    sizes = _kind_sizes(model)
    places = [Fraction(1, model.m)] * model.m
    for pattern, probability in model.perturbed.items():
        # Each item of a kind holds a given place in an equal share of the pattern's rankings.
        share = Fraction(_rankings_like(pattern, sizes), sizes[is_top] * math.comb(model.n - 1, model.m - 1))
        excess = share * (probability - model.uniform)
        places = [
            chance + excess if kind == is_top else chance
            for chance, kind in zip(places, pattern, strict=True)
        ]
    return places


def _tilted_places(model: TiltedInstance, is_top: bool) -> list[Fraction]:
    # With one item's place fixed, every other place holds a top item equally often.
    other_is_top, total = Fraction(len(model.top) - is_top, model.n - 1), sum(model.tilts)
    return [(1 + tilt * int(is_top) + (total - tilt) * other_is_top) / model.m for tilt in model.tilts]


def hard_scores(model: HardInstance | TiltedInstance, beta: Scoring = "linear") -> tuple[Fraction, Fraction]:
    """The associated score of a top item, and that of any other."""
    places = [
        _hard_places(model, is_top) if isinstance(model, HardInstance) else _tilted_places(model, is_top)
        for is_top in (True, False)
    ]
    top, rest = scores_from_places(places, scoring_vector(beta, model.m))
    return top, rest


def hard_divergence(first: HardInstance, second: HardInstance, p: Number = 1, r: Number = 1) -> LogSum:
    """KL(first ‖ second) of the whole sample."""
    observations = expected_observations(first, second, p, r)
    shared = first.shared_top_count(second)
    sizes = {
        (True, True): shared,
        (True, False): first.k - shared,
        (False, True): second.k - shared,
        (False, False): first.n - first.k - second.k + shared,
    }
    both = {
        (a, b): _rankings_like(zip(a, b, strict=True), sizes)
        for a in first.perturbed
        for b in second.perturbed
    }
    outcomes = [(count, first.perturbed[a], second.perturbed[b]) for (a, b), count in both.items()]
    for a, chance in first.perturbed.items():
        alone = _rankings_like(a, _kind_sizes(first)) - sum(both[a, b] for b in second.perturbed)
        outcomes.append((alone, chance, second.uniform))
    for b, chance in second.perturbed.items():
        alone = _rankings_like(b, _kind_sizes(second)) - sum(both[a, b] for a in first.perturbed)
        outcomes.append((alone, first.uniform, chance))
    return scaled(observations, divergence(outcomes))
