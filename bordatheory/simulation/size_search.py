"""Finds by simulation the size of study at which failures become as rare as asked.

By the normal approximation, the probit of the chance of success is linear in the root of the size. The search fits
that line to all of its trials, and spends the next ones where the line crosses the target. So a size that is far off
gets few. The fit only steers: a caller confirms or measures the answer on fresh trials.
"""

import math
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr, ndtri

# How many standard deviations the line stands below the target at the size 0. A verdict's threshold is about 4.
_DEPTHS = np.array([0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 7, 10, 15])[:, None]
_LOG_STEP = 0.005
_LOG_SPREAD_OF_THE_GUESS = 2
_LARGEST_JUMP = 4
_SETTLED = 0.25
_RARER_OUTCOMES = 3
_MOST_ROUNDS = 60

Failures = Callable[[int, int, int], int]
"""Given a size, a number of trials and a number for their random stream: how many fail."""


class SizeEstimate(NamedTuple):
    """Where the fitted line crosses the target."""

    size: float
    relative_error: float
    """The standard deviation of its logarithm."""


def search_size(failures: Failures, rate: float, guess: int, most: int, trials: int) -> SizeEstimate | None:
    """The size at which a trial fails with the chance `rate`, from about so many trials near it.

    Returns None if more than that still fail at the size `most`.
    """
    crossings = np.arange(-1, math.log(most) + 1, _LOG_STEP)
    prior = -(((crossings - math.log(guess)) / _LOG_SPREAD_OF_THE_GUESS) ** 2) / 2
    likelihood = np.zeros((len(_DEPTHS), len(crossings)))
    smallest = min(trials, math.ceil(_RARER_OUTCOMES / min(rate, 1 - rate)))
    size, spent = min(guess, most), 0
    for stream in count():
        batch = max(smallest, min(spent, trials - spent))
        failed = failures(size, batch, stream)
        probits = _DEPTHS * (np.sqrt(size / np.exp(crossings)) - 1) - ndtri(rate)
        likelihood += failed * log_ndtr(-probits) + (batch - failed) * log_ndtr(probits)
        weights = np.exp(likelihood + prior - (likelihood + prior).max()).sum(axis=0)
        crossing = np.average(crossings, weights=weights)
        spread = math.sqrt(np.average((crossings - crossing) ** 2, weights=weights))
        earlier, target = size, min(max(math.exp(crossing), size / _LARGEST_JUMP), size * _LARGEST_JUMP)
        size, spent = min(math.ceil(target), most), spent + batch
        if abs(math.log(size / earlier)) > _SETTLED and abs(size - earlier) > 1:
            # The line holds only near the target, so trials that were far from it count less.
            likelihood, spent = likelihood / 2, spent // 2
        if (
            spent >= trials
            or stream == _MOST_ROUNDS
            or (earlier == most and crossing - 3 * spread > math.log(most))
        ):
            break
    return SizeEstimate(math.exp(crossing), spread) if crossing <= math.log(most) else None
