"""A pilot study, and further studies like it, with its judges and its cut ballots, drawn from it with replacement."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from bordatheory.confidence.tally import tally
from bordatheory.model.scoring import Scoring
from bordatheory.numerics.randomness import Random, multinomials
from bordatheory.reading.rankings import Rankings, Unranked, spans

_RESAMPLES = 100
_LARGEST_RESAMPLE = 20_000


@dataclass(frozen=True)
class Pilot:
    """The rankings of a pilot study, and what a missing item means in them."""

    rankings: Rankings
    missing: Unranked
    fits_sizes: bool = True
    """Whether the study to come has the pilot's m."""

    def draw(self, size: int, random: Random) -> Rankings:
        """About so many rankings, in whole units."""
        rankings = self.rankings
        if rankings.units is None:
            (counts,) = multinomials(np.array([size]), rankings.counts.astype(float), random).astype(np.int64)
            return rankings.taking(np.flatnonzero(counts), counts[counts > 0], None)
        units, sizes = rankings.units_and_sizes()
        chosen, heights = (
            random.integers(len(sizes), size=max(1, round(size / sizes.mean()))),
            np.bincount(units),
        )
        rows = np.argsort(units, kind="stable")[
            spans((np.cumsum(heights) - heights)[chosen], heights[chosen])
        ]
        return rankings.taking(
            rows, rankings.counts[rows], np.repeat(np.arange(len(chosen)), heights[chosen])
        )

    def lead(self, top: Collection[int], beta: Scoring, random: Random) -> tuple[float, float]:
        """The lead of the weakest of `top` over the best other item, and its standard error by the bootstrap."""

        def means(rankings: Rankings) -> list[float]:
            return [float(mean or 0) for mean in tally(rankings, beta, self.missing).means]

        own, size = means(self.rankings), min(len(self.rankings), _LARGEST_RESAMPLE)
        last_in = min(top, key=own.__getitem__)
        first_out = max((item for item in range(len(own)) if item not in top), key=own.__getitem__)
        resampled = np.array([means(self.draw(size, random)) for _ in range(_RESAMPLES)])
        spread = float(np.std(resampled[:, last_in] - resampled[:, first_out]))
        return own[last_in] - own[first_out], spread * math.sqrt(size / len(self.rankings))
