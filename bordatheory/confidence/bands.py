"""An interval for each item's mean score per showing: the values that no bet has refuted."""

from typing import NamedTuple

import numpy as np

from bordatheory.confidence.betting import STEP_BITS, STEPS, log_wealth, wealth
from bordatheory.confidence.observations import Observations
from bordatheory.reading.rankings import Integers

_FINEST_BIT = 5


class Bands(NamedTuple):
    """In steps."""

    low: Integers
    high: Integers


def find_bands(seen: Observations, threshold: float) -> Bands:
    """Each end is found bit by bit, and only a value whose own wealth reached the threshold is kept."""
    cells, n = seen.whole, seen.n
    numbers = np.tile(np.arange(len(cells.items)), 2)
    ways = np.repeat([1, -1], len(cells.items))
    groups, counts = cells.items[numbers] + n * (ways < 0), cells.counts[numbers]
    ends, inwards = np.repeat([0, STEPS], n), np.repeat([1, -1], n)
    for bit in range(STEP_BITS - 1, _FINEST_BIT - 1, -1):
        tried = ends + (inwards << bit)
        logs = log_wealth(groups, ways * cells.centred(numbers, tried[groups]), counts, 2 * n)
        ends = np.where(wealth(logs) >= threshold, tried, ends)
    return Bands(ends[:n], ends[n:])
