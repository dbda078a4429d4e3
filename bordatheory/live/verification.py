"""The test of one nominee: `rank`'s bets on each pair across its cut. Nothing else bears on the guarantee."""

import math
from collections.abc import Iterator

import numpy as np

from bordatheory.confidence.betting import BETS, MARGIN, STEPS, log_wealth, wealth
from bordatheory.live.terms import Terms, error_share
from bordatheory.live.wave import Nominee, Showings
from bordatheory.reading.rankings import Flags, Integers, Reals, factorise, spans

_SLAB_ENTRIES = 1 << 21

# For each of some observations: a pair, its difference in steps, and how often that counts.
Differences = tuple[Integers, Integers, Integers]


def _matches(keys: Integers, among: Integers) -> tuple[Integers, Integers]:
    """All pairs of positions at which the two have equal values. `among` is sorted."""
    starts = np.searchsorted(among, keys)
    lengths = np.searchsorted(among, keys, side="right") - starts
    return np.repeat(np.arange(len(keys)), lengths), spans(starts, lengths)


class Verification:
    """The pairs that are still open, each with an item inside the nominee and one outside."""

    def __init__(self, terms: Terms, nominee: Nominee) -> None:
        self.nominee, self.needed = nominee, float(1 / error_share(terms.error, nominee.number)) * MARGIN
        self._n, self._levels = terms.n, np.array(nominee.levels)
        self._allowance = math.floor(terms.margin * STEPS / 2)
        self._is_inside = np.isin(np.arange(terms.n), nominee.top)
        self.inside, self.outside = np.nonzero(self._is_inside[:, None] & ~self._is_inside)
        self.logs: Reals = np.zeros((len(self.inside), len(BETS)))
        """By open pair and bet, at most the log of the product."""

    def take(self, seen: Showings, active: Flags) -> None:
        """Bets on a whole wave that was drawn for this nominee, and closes the pairs that are then rich enough."""
        seen = seen.only(np.isin(seen.items, np.concatenate([self.inside, self.outside]), kind="table"))
        tops = np.unique(self.inside)[:: max(1, _SLAB_ENTRIES // (len(seen.items) + 64 * self._n))]
        starts = np.searchsorted(self.inside, tops).tolist()
        for slab in map(slice, starts, [*starts[1:], None]):
            inside, outside = self.inside[slab], self.outside[slab]
            pairs, differences, counts = map(
                np.concatenate, zip(*self._differences(seen, inside, outside), strict=True)
            )
            # Only where both were active are the sheets that show either a uniform sample.
            counts = counts * (active[inside] & active[outside])[pairs]
            self.logs[slab] += log_wealth(pairs, np.minimum(differences, STEPS), counts, len(inside))
        is_closed = self.logs.max(axis=1) >= math.log(self.needed)
        is_closed[is_closed] = wealth(self.logs[is_closed]) >= self.needed
        self.inside, self.outside, self.logs = (
            part[~is_closed] for part in (self.inside, self.outside, self.logs)
        )

    def _differences(self, seen: Showings, inside: Integers, outside: Integers) -> Iterator[Differences]:
        """Each judge counts for each of the two items as if the other were absent, until the last part mends that."""
        centres = (self._levels[inside] + self._levels[outside]) // 2
        low, high, means = centres - self._allowance, centres + self._allowance, seen.totals // seen.times
        cells, numbers = factorise(seen.items * (2 * STEPS) + means)
        (items, values), counts = np.divmod(cells, 2 * STEPS), np.bincount(numbers)
        pairs, own = _matches(inside, items)
        yield pairs, values[own] - low[pairs], counts[own]
        pairs, own = _matches(outside, items)
        yield pairs, high[pairs] - values[own], counts[own]

        first, last = inside[0], inside[-1]
        pair_of = np.full((last - first + 1, self._n), -1, np.int32)
        pair_of[inside - first, outside] = np.arange(len(inside))
        is_inside = self._is_inside[seen.items]
        ours = np.flatnonzero(is_inside & (seen.items >= first) & (seen.items <= last))
        theirs = np.flatnonzero(~is_inside)
        a, b = _matches(seen.judges[ours], seen.judges[theirs])
        pairs = pair_of[seen.items[ours[a]] - first, seen.items[theirs[b]]].astype(np.intp)
        a, b, pairs = ours[a[pairs >= 0]], theirs[b[pairs >= 0]], pairs[pairs >= 0]
        ones, low, high = np.ones_like(pairs), low[pairs], high[pairs]
        yield pairs, means[a] - low, -ones
        yield pairs, high - means[b], -ones
        lead = seen.totals[a] - seen.times[a] * low + seen.times[b] * high - seen.totals[b]
        yield (
            pairs,
            lead // np.bitwise_count(seen.sheets[a] | seen.sheets[b]).sum(axis=1, dtype=np.int64),
            ones,
        )
