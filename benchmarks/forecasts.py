"""`rank`'s guess at how many more rankings it needs, against studies that are carried on until they are certain."""

import math

import numpy as np

import bordatheory as bt
from benchmarks.harness import Measurement, share
from bordatheory.numerics.subsets import inverse, random_subsets
from bordatheory.simulation.laws import law_of
from bordatheory.work.parallel import parallel_map

_STUDIES = 300
_GROWTH = 1.15
_MOST_RANKINGS = 300_000


def _outcome(seed: int) -> tuple[bool, bool] | None:
    """Whether the need was within a factor of 2 of the estimate, and whether it was in the range."""
    random = np.random.default_rng([16, seed])
    n = int(random.integers(3, 16))
    m, k = int(random.integers(2, min(n, 6) + 1)), int(random.integers(1, n))
    strengths = np.cumsum(random.uniform(0.1, 0.5, n))
    subsets = random_subsets(_MOST_RANKINGS, n, m, random)
    places = law_of(bt.PlackettLuce([f"{w:.6g}" for w in np.exp(strengths)], m)).draw_places(subsets, random)
    orders = np.take_along_axis(subsets, inverse(places), axis=1)
    start = size = round(math.exp(random.uniform(math.log(100), math.log(2000))))
    first = verdict = bt.rank(orders[:start].tolist(), k, unranked="unseen")
    if first.more_rankings_estimate is None:
        return None
    while not verdict.certain and size < _MOST_RANKINGS:
        size = math.ceil(size * _GROWTH)
        verdict = bt.rank(orders[:size].tolist(), k, unranked="unseen")
    more = size - start
    is_in_range = first.more_rankings_low <= more <= (first.more_rankings_high or math.inf)
    return 0.5 <= more / first.more_rankings_estimate <= 2, is_in_range


def measure() -> list[Measurement]:
    found = [outcome for outcome in parallel_map(_outcome, range(_STUDIES), -1, "studies") if outcome]
    near, inside = map(sum, zip(*found, strict=True))
    return [
        share("needs within a factor of 2 of the estimate", near, len(found)),
        share("needs within the range", inside, len(found), least=0.7),
    ]
