"""The models on which a live study is measured: those of its prototype, and fresh ones."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

import bordatheory as bt
from benchmarks.power import STUDIES
from bordatheory.numerics.randomness import Random, random_stream
from bordatheory.numerics.subsets import Array, inverse

# The generator and this seed were fixed before any study was run on its settings.
_SEED = 26
_VOTERS = 10_000
_KINDS = (*["Plackett-Luce", "Mallows", "mixture"] * 3, "Plackett-Luce")
# A study takes very roughly 10/gap² rankings, and these gaps make that 15,000 and 500.
_LEAST_GAP, _LARGEST_GAP = math.sqrt(10 / 15_000), math.sqrt(10 / 500)


class Case(NamedTuple):
    name: str
    model: bt.RankingModel
    k: int


def plackett_luce(strengths: Iterable[float], m: int) -> bt.PlackettLuce:
    return bt.PlackettLuce([f"{math.exp(strength):.6g}" for strength in strengths], m)


def normal_quantiles(n: int) -> Array:
    """The largest comes first."""
    return np.asarray(-ndtri((np.arange(n) + 0.5) / n))


# For each: the prototype's median, and a Gaussian approximation of the least mean of any design that assumes no model.
PROTOTYPE = {
    "A": (829, 345),
    "B": (2217, 640),
    "C": (4296, 1281),
    "D": (1200, 613),
    "E": (2556, 361),
    "F": (3411, 656),
    "G": (6271, 904),
    "H": (6768, 1141),
    "L": (13297, 3053),
}


def tuned_cases() -> list[Case]:
    """The sizes of the waves were tuned on these."""
    return [
        *(
            Case(name, plackett_luce(map(study.strength, range(1, study.n + 1)), study.m), study.k)
            for name, study in STUDIES.items()
        ),
        Case("H", plackett_luce(normal_quantiles(200), 4), 1),
        Case("L", plackett_luce(normal_quantiles(50), 2), 2),
    ]


def race(strengths: Array, random: Random) -> Array:
    """The place of each item, in a Plackett-Luce ranking for each row."""
    return inverse((np.log(random.standard_exponential(strengths.shape)) - strengths).argsort(axis=1))


def _mallows(n: int, dispersion: float, random: Random) -> Array:
    """By repeated insertion: an item passes j of the better ones with a chance proportional to dispersion^j."""
    places = np.zeros((_VOTERS, n), np.intp)
    for item in range(1, n):
        chances = dispersion ** np.arange(item + 1)
        places[:, item] = item - random.choice(item + 1, _VOTERS, p=chances / chances.sum())
        places[:, :item] += places[:, :item] >= places[:, item, None]
    return places


def _population(kind: str, n: int, k: int, random: Random) -> Array:
    if kind == "Mallows":
        return _mallows(n, random.uniform(0.3, 0.9), random)
    strengths = np.sort(random.normal(0, random.uniform(0.5, 1.5), n))[::-1]
    strengths = np.tile(strengths + random.uniform(0, 0.5) * (np.arange(n) < k), (_VOTERS, 1))
    if kind == "mixture":
        strengths[: round(_VOTERS * random.uniform(0.2, 0.5))] += random.normal(0, 1, n)
    return race(strengths, random)


def _fresh_case(number: int, kind: str) -> Case:
    random = random_stream(_SEED, number)
    while True:
        n, m = round(10 * 20 ** random.random()), int(random.integers(2, 7))
        k = round((n / 4) ** random.random())
        places = _population(kind, n, k, random)
        scores = np.sort(1 - places.mean(axis=0) / (n - 1))[::-1]
        if _LEAST_GAP <= scores[k - 1] - scores[k] <= _LARGEST_GAP:
            return Case(f"{kind} {n}, {m}, {k}", bt.CompleteRankings((inverse(places) + 1).tolist(), m), k)


def fresh_cases() -> list[Case]:
    """Each is a population of voters with complete rankings, so that its scores are known exactly."""
    return [_fresh_case(number, kind) for number, kind in enumerate(_KINDS)]
