"""The course of a live study, in arrays: explore, nominate, verify, and perhaps withdraw."""

import math

import numpy as np

from bordatheory.confidence.betting import STEPS
from bordatheory.live.estimates import Estimates
from bordatheory.live.terms import Terms, error_share
from bordatheory.live.verification import Verification
from bordatheory.live.wave import LOST, Nominee, Wave, draw_sheets, showings_in
from bordatheory.numerics.randomness import Random
from bordatheory.reading.rankings import Flags, Integers, Reals

# In standard errors.
_NOMINATE_AT, _WITHDRAW_AT = 1, -1 / 2
_WAVES_FOR_ALL = 2
# In one wave. It leaves room for a judge at the limits.
_MOST_SHOWN = 4_000_000
# What the log of a mixture's wealth lacks of its best bet's.
_COST_OF_MIXING = 1.5
# About how many times its smallest possible wave a hard study takes. It sets the pace where waves are few.
_LONG_STUDY = 3000
# Of the judges so far. A wave overshoots the end by about half of it.
_LEAST_GROWTH = 1 / 10
# A wave that just misses the end costs a whole wave more.
_HEADROOM = 1.2


class Course:
    """Where a study stands after its whole waves, and what it asks next. Its state follows from the waves alone."""

    def __init__(self, terms: Terms) -> None:
        self.terms, self.estimates = terms, Estimates(terms)
        self.waves = self.sheets = self.rankings = self.nominees = 0
        self.verification: Verification | None = None
        self._last_tested: Verification | None = None

    @property
    def is_certain(self) -> bool:
        """Whether every pair of a nominee has closed."""
        return self.verification is not None and not len(self.verification.inside)

    @property
    def top(self) -> Integers:
        """The nominee, or else the leaders. The best comes first."""
        order = np.argsort(-self.estimates.means, kind="stable")
        if self.verification:
            return order[np.isin(order, self.verification.nominee.top)]
        return order[: self.terms.k]

    def open_pairs(self) -> tuple[Integers, ...]:
        """The items inside `top` and those outside, of the pairs that are not yet verified."""
        if self.verification:
            return self.verification.inside, self.verification.outside
        is_inside = self._holding(self.top)
        return np.nonzero(is_inside[:, None] & ~is_inside)

    def _holding(self, *items: Integers) -> Flags:
        found = np.zeros(self.terms.n, bool)
        found[np.concatenate(items)] = True
        return found

    def _z(self, pairs: tuple[Integers, ...], share_of_margin: float) -> Reals:
        gaps, errors = self.estimates.gaps(*pairs)
        return (gaps + share_of_margin * float(self.terms.margin)) / errors

    @property
    def active(self) -> Flags:
        """The items that the next wave asks about."""
        pairs = self.open_pairs()
        if self.verification or self.waves < _WAVES_FOR_ALL:
            return self._holding(*pairs)
        # An item that falls far behind in showings comes back, so that bad luck drops none for ever.
        counts = self.estimates.counts
        is_close = self._z(pairs, 1) ** 2 < 1 + np.log(
            counts.max() / np.minimum(*(counts[side] for side in pairs))
        )
        return self._holding(*(side[is_close] for side in pairs))

    def judges_left(self, luck: float = 0, least_z: float = 0) -> float:
        """A forecast, if each gap is so many standard errors wider than it seems, and at least `least_z` of them."""
        terms, pairs, variances = self.terms, self.open_pairs(), self.estimates.variances
        gaps, errors = self.estimates.gaps(*pairs)
        leads = np.maximum(gaps + float(terms.margin) + luck * errors, least_z * errors)
        if not leads.all():
            return math.inf
        number = self.verification.nominee.number if self.verification else self.nominees + 1
        lacking = _COST_OF_MIXING - math.log(error_share(terms.error, number))
        if self.verification:
            lacking = np.maximum(lacking - self.verification.logs.max(axis=1).clip(0), 1 / 2)
        showings, ends = (
            2 * lacking * (variances[pairs[0]] + variances[pairs[1]] + gaps**2 / 2) / leads**2,
            np.zeros(terms.n),
        )
        for side in pairs:
            np.maximum.at(ends, side, showings)
        # As items close, fewer subsets are asked, and each of the others is shown more often.
        idle = np.arange(terms.n - 1, -1, -1)
        asked = 1 - np.cumprod(np.maximum(idle + 1 - terms.m, 0) / (idle + 1))
        shown = 1 - (1 - np.minimum(terms.m / terms.n / asked, 1)) ** terms.per_judge
        return float((np.diff(np.sort(ends), prepend=0)[::-1] / shown).sum())

    def judges_to_ask(self, luck: float = 0) -> float:
        """`judges_left`, as it comes in whole waves, of which one with no nominee verifies nothing."""
        if (needed := self.judges_left(luck)) == math.inf:
            return needed
        asked = self._judges_next(self.judges_left(least_z=1))
        end, waves = needed + (0 if self.verification else asked), 1
        while asked < end:
            asked, waves = asked + self._judges_next(end - asked, asked, waves), waves + 1
        return asked

    def _judges_next(self, left: float, more_judges: int = 0, more_waves: int = 0) -> int:
        """Waves grow at one rate towards the end that is forecast, and leave one in reserve."""
        terms, judges = self.terms, self.sheets // self.terms.per_judge + more_judges
        pace = math.pow(_LONG_STUDY, 1 / (terms.waves - 1))
        # The smallest shows each item about four times.
        least = (10 + 4 * terms.n / (terms.m * terms.per_judge)) * pace
        times = 1 + _HEADROOM * left / max(judges, 1)
        growth = math.pow(times, 1 / max(terms.waves - self.waves - more_waves - 1, 1)) - 1
        return math.ceil(max(least, judges * max(min(growth, 2 * (pace - 1)), _LEAST_GROWTH)))

    def next_wave(self, budget: int, random: Random) -> Wave | None:
        """None once the nominee is certain, or `budget` leaves no sheets for one more judge."""
        terms = self.terms
        room = min(budget - self.sheets, _MOST_SHOWN // terms.m) // terms.per_judge
        if self.is_certain or room <= 0:
            return None
        active, count = (
            self.active,
            min(self._judges_next(self.judges_left(least_z=1)), room) * terms.per_judge,
        )
        nominee = self.verification.nominee if self.verification else None
        return Wave(nominee, active, draw_sheets(count, terms.m, active, random))

    def take(self, wave: Wave, places: Integers) -> None:
        """Counts a whole wave. For each shown item, `places` has how many beat it on its sheet, or LOST."""
        self.follow(wave)
        seen = showings_in(self.terms, wave.sheets, places)
        self.estimates.take(seen, wave.active)
        if self.verification:
            self.verification.take(seen, wave.active)
        self.waves, self.sheets = self.waves + 1, self.sheets + len(places)
        self.rankings += int((places[:, 0] != LOST).sum())
        self._steer()

    def follow(self, wave: Wave) -> None:
        """Takes the nominee that a wave was drawn for, so that a saved study does not depend on today's steering."""
        if wave.nominee and wave.nominee.number != self.nominees:
            self.nominees, self._last_tested = wave.nominee.number, Verification(self.terms, wave.nominee)
        self.verification = self._last_tested if wave.nominee else None

    def _steer(self) -> None:
        if self.verification and (self._z(self.open_pairs(), 1 / 2) < _WITHDRAW_AT).any():
            self.verification = None
        if not self.verification and self._z(self.open_pairs(), 1).min() >= _NOMINATE_AT:
            levels = np.rint(self.estimates.means * STEPS).clip(0, STEPS).astype(int)
            nominee = Nominee(self.nominees + 1, tuple(sorted(self.top.tolist())), tuple(levels.tolist()))
            self.verification = Verification(self.terms, nominee)
