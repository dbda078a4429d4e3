"""How strong the case is that one item beats another, and how many more rankings should settle it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from bordatheory.confidence.betting import FLOAT_BETS, MARGIN, STEPS, wealth
from bordatheory.confidence.duels import Duels, find_bands
from bordatheory.confidence.observations import Observations
from bordatheory.confidence.thresholds import ErrorBudget, shares_for, thresholds
from bordatheory.limits import Limit
from bordatheory.numerics.enclosure import Side, round_to_digits
from bordatheory.numerics.searches import least_integer
from bordatheory.reading.rankings import Flags, Integers, Reals
from bordatheory.work.progress import track

_CLOSEST_RIVALS = 4

# For the closest pairs across the cut: their strength once there are so many times more data, if the truth and
# the new data together are so many standard errors better than the present data.
Growth = Callable[[float, float], Reals]

# In standard errors.
_LUCK = 1.5
# An upper end that is so many times the estimate says only that the gap may be 0.
_WIDEST = 30


def needed_for(n: int, error: Fraction) -> ErrorBudget:
    """The thresholds, in floating point and a little higher."""
    Limit.INVERSE_ERROR.check(1 / error)
    return ErrorBudget(*(float(x) * MARGIN for x in thresholds(n, error, shares_for(n))))


def settles_cut(strengths: Reals, needed: ErrorBudget) -> bool:
    """From the strengths of the pairs across the cut."""
    return bool(strengths.min() >= needed.weakest and np.count_nonzero(strengths < needed.rest) <= 1)


@dataclass(frozen=True, eq=False)
class Evidence:
    """The items' order and means, an interval for each mean, and the wealth of each pair's bets."""

    order: Sequence[int]
    """The items, best first."""
    means: Sequence[Fraction | None]
    low: Reals
    high: Reals
    strengths: Reals
    """Entry (a, b) is at most the evidence that a is better than b."""
    growth: Growth

    def across(self, k: int) -> tuple[Integers, ...]:
        """An index of the pairs with one item in the top k and one outside it."""
        return np.ix_(self.order[:k], self.order[k:])

    def beats(self, k: int, needed: ErrorBudget) -> Flags:
        """All entries are right at once, except with the chance that `needed` was made for."""
        beats: Flags = self.strengths >= needed.pair
        beats[self.across(k)] |= settles_cut(self.strengths[self.across(k)], needed)
        return beats


def weigh(
    seen: Observations,
    means: Sequence[Fraction | None],
    order: Sequence[int],
    k: int,
    needed: ErrorBudget,
    only_cut: bool = False,
) -> tuple[Evidence, Reals]:
    """With how often each two items met. A pair is settled by its bands if they part, and passed over if hopeless."""
    n, places = seen.n, np.argsort(order)
    bands, meetings, closest = find_bands(seen, needed.band), np.zeros((n, n)), []
    strengths, duels = np.where(bands.low[:, None] > bands.high, np.inf, 0), Duels(seen, bands)
    for item in track(order[:k] if only_cut else order, "Comparing items"):
        glance = duels.screen_opponents(item)
        meetings[item] = glance.meetings
        is_across = (places >= k) & (places[item] < k)
        least = np.where(
            is_across, np.log(min(needed.weakest, needed.pair)), np.inf if only_cut else np.log(needed.pair)
        )
        is_open = (places > places[item]) & (strengths[item] == 0)
        wanted, rivals = is_open & (glance.promise >= least), np.flatnonzero(is_across & is_open)
        rivals = rivals[np.argsort(glance.promise[rivals], kind="stable")[:_CLOSEST_RIVALS]]
        wanted[rivals] = True
        if wanted.any():
            logs = duels.log_wealth(item, wanted)
            strengths[item, wanted] = wealth(logs)
            closest.append(
                (logs[np.cumsum(wanted)[rivals] - 1], glance.lead[rivals, None], glance.spread[rivals, None])
            )
    np.fill_diagonal(meetings, 0)

    def growth(times: float, luck: float) -> Reals:
        now, lead, spread = map(np.concatenate, zip(*closest, strict=True))
        gain = times * lead + luck * np.sqrt(times * (1 + times) * spread)
        return wealth(now + gain * FLOAT_BETS - times * spread * FLOAT_BETS**2 / 2)

    return Evidence(order, means, bands.low / STEPS, bands.high / STEPS, strengths, growth), meetings


class Forecast(NamedTuple):
    """Each to two digits. None where no number is enough."""

    least: int | None = None
    estimate: int | None = None
    most: int | None = None


def forecast(growth: Growth, rankings: int, needed: ErrorBudget) -> Forecast:
    """The further rankings at which the evidence should settle the cut: with good, no and bad luck."""

    def more(luck: float) -> int | None:
        found = least_integer(
            lambda x: settles_cut(growth(x / rankings, luck), needed), 1, Limit.RANKINGS.most
        )
        return found and int(round_to_digits(Fraction(found), 2, Side.UP))

    estimate, most = more(0), more(-_LUCK)
    return Forecast(
        more(_LUCK), estimate, most if most and most <= _WIDEST * (rankings + (estimate or 0)) else None
    )
