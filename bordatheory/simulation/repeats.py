"""Further studies like one pilot, with its judges and its cut ballots, drawn from it with replacement."""

from dataclasses import dataclass

import numpy as np

from bordatheory.numerics.randomness import Random, multinomials
from bordatheory.reading.rankings import Rankings, Unranked, spans


@dataclass(frozen=True)
class Pilot:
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
