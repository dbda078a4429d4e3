"""One item against the others: a quick look at all of them, and the wealth against those that are asked for."""

from typing import NamedTuple

import numpy as np

from bordatheory.confidence.bands import Bands
from bordatheory.confidence.betting import FLOAT_BETS, log_wealth
from bordatheory.confidence.encounters import encounters_of
from bordatheory.confidence.observations import Observations
from bordatheory.reading.rankings import Flags, Integers, Reals, spans


class Glance(NamedTuple):
    """By opponent, with both scores centred between the two means. It proves nothing."""

    meetings: Reals
    lead: Reals
    """The sum of the differences."""
    spread: Reals
    """The sum of their squares."""

    @property
    def promise(self) -> Reals:
        """Somewhat more than the log wealth can be."""
        ratio = np.maximum(self.lead, 0) / self.spread
        return np.asarray(self.lead * ratio / 2 * (1 + np.minimum(2 * ratio, FLOAT_BETS[0])))


class Duels:
    def __init__(self, seen: Observations, bands: Bands) -> None:
        self._bands, self._cells, self._n = bands, seen.cells, seen.n
        self._encounters = found = encounters_of(seen)
        terms = found.y, found.x, found.y**2, 2 * found.y * found.x, found.x**2
        self._y, self._x, *self._squares = (
            np.bincount(seen.cells.items, t * seen.cells.counts, seen.n) for t in terms
        )
        # Then the centre drops out of an observation that holds both.
        self._has_one_share = not np.ptp(seen.cells.shares)
        self._means = self._y / np.where(self._x > 0, self._x, np.inf)

    def screen_opponents(self, item: int) -> Glance:
        meetings, *products = self._encounters.products(item)
        yy, xy, xx = (own[item] + own - 2 * both for own, both in zip(self._squares, products, strict=True))
        centres = (self._means[item] + self._means) / 2
        lead = self._y[item] - self._y - centres * (self._x[item] - self._x)
        return Glance(meetings, lead, np.maximum(yy - centres * xy + centres**2 * xx, 1e-12))

    def log_wealth(self, item: int, opponents: Flags) -> Reals:
        """By opponent and bet, at the worse of two centres. To be asked after `screen_opponents` for the same item."""
        cells, starts, chosen = self._cells, self._encounters.starts, np.flatnonzero(opponents)
        size, group_of = len(chosen), np.cumsum(opponents) - 1
        own, theirs, times = self._encounters.met(item, opponents)
        groups, first, width = group_of[cells.items[theirs]], starts[item], starts[item + 1] - starts[item]

        # An observation that holds only one of the two counts against the other's absence.
        left = np.tile(cells.counts[first : first + width], size) - np.bincount(
            groups * width + own - first, times, size * width
        )
        own_groups, own_alone = np.divmod(kept := np.flatnonzero(left), max(width, 1))
        lengths = np.diff(starts)[chosen]
        shifts = starts[chosen] - (np.cumsum(lengths) - lengths)
        their_cells = spans(starts[chosen], lengths)
        their_left = cells.counts[their_cells] - np.bincount(theirs - shifts[groups], times, len(their_cells))
        their_alone, their_left = their_cells[their_left > 0], their_left[their_left > 0]
        their_groups = group_of[cells.items[their_alone]]

        def together(centres: Integers) -> Reals:
            at = centres[groups]
            return log_wealth(groups, cells.centred(own, at) - cells.centred(theirs, at), times, size)

        def apart(centres: Integers) -> Reals:
            ours = log_wealth(
                own_groups, cells.centred(own_alone + first, centres[own_groups]), left[kept], size
            )
            return ours + log_wealth(
                their_groups, -cells.centred(their_alone, centres[their_groups]), their_left, size
            )

        low, high = np.full(size, self._bands.low[item]), self._bands.high[chosen]
        at_low = together(low)
        at_high = at_low if self._has_one_share else together(high)
        return np.minimum(at_low + apart(low), at_high + apart(high))
