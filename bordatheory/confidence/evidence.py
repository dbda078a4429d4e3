"""Which items are shown to beat which, and how far the top k is from being settled."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bordatheory.confidence.betting import Observations, duels, is_conclusive
from bordatheory.confidence.tally import Tally
from bordatheory.limits import Limit
from bordatheory.numerics.enclosure import Side, round_to_digits
from bordatheory.numerics.inversion import least_integer
from bordatheory.reading.rankings import Flags, Integers, Reals


@dataclass(frozen=True, eq=False)
class Evidence:
    beats: Flags
    """Entry (a, b) says that a is better than b. All entries are right at once, except with chance `error`."""
    meetings: Integers
    closest: Reals
    """For each item of the top set, the log wealth of each bet against its closest rival outside."""
    error: Fraction

    def more_rankings(self, rankings: int) -> int | None:
        """An estimate, to two digits: log wealth grows in proportion if new rankings resemble the old."""

        def settles(more: int) -> bool:
            grown = self.closest * (1 + more / rankings)
            return bool(is_conclusive(grown, len(self.beats), self.error).all())

        more = least_integer(settles, 1, Limit.RANKINGS.most)
        return more and int(round_to_digits(Fraction(more), 2, Side.UP))


def weigh(tally: Tally, seen: Observations, top: Sequence[int], error: Fraction) -> Evidence:
    n = len(tally.shown)
    beats, meetings = np.zeros((n, n), dtype=bool), np.zeros((n, n), dtype=np.int64)
    outside, closest = ~np.isin(np.arange(n), top), []
    for item, duel in enumerate(duels(tally, seen)):
        best = duel.log_wealth.max(axis=1)
        beats[item, best > 0] = is_conclusive(duel.log_wealth[best > 0], n, error)
        meetings[item] = duel.meetings
        if not outside[item]:
            closest.append(duel.log_wealth[np.where(outside, best, np.inf).argmin()].copy())
    np.fill_diagonal(meetings, 0)
    return Evidence(beats, meetings, np.array(closest), error)
