"""Made-up complete rankings that stand in for the paper's sushi data."""

import numpy as np

from bordatheory.numerics.randomness import Random, bulk_stream
from bordatheory.reading.entry import read_rankings
from bordatheory.reading.rankings import Rankings

# Each group has its size, its favourite order, and Mallows's φ: the odds of each swap away from that order.
_GROUPS = (
    (2500, "ABCDEFGHIJ", 0.7),
    (1500, "FBHACJEDIG", 0.6),
    (1000, "ICGJDEBHFA", 0.5),
)


def _mallows(count: int, favourite: str, phi: float, random: Random) -> list[list[str]]:
    """Inserts the items in their favourite order, each ahead of j earlier ones with odds φ^j."""
    rankings: list[list[str]] = [[] for _ in range(count)]
    for placed, item in enumerate(favourite):
        odds = phi ** np.arange(placed + 1)
        for ranking, ahead in zip(
            rankings, random.choice(placed + 1, count, p=odds / odds.sum()), strict=True
        ):
            ranking.insert(placed - ahead, item)
    return rankings


def example_rankings() -> Rankings:
    """5,000 rankings of 10 items by three groups of different taste. No Plackett-Luce model gives them."""
    random = bulk_stream(0)
    return read_rankings([ranking for group in _GROUPS for ranking in _mallows(*group, random)])
