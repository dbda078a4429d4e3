"""The question of what a missing item means. Nothing in the rankings can settle it, but they suggest an answer."""

import numpy as np

from bordatheory.reading.drafts import Question
from bordatheory.reading.guessing import titles
from bordatheory.reading.rankings import Rankings, Unranked
from bordatheory.reading.reading import Role

_LONGEST_CUT_BALLOT = 10
_UNEVEN_DEVIATIONS = 5


def _suggestion(rankings: Rankings) -> tuple[str, Unranked]:
    lengths, n, reading = rankings.lengths, len(rankings.names), rankings.reading
    keys = reading.columns.get(Role.KEY, []) if reading else []
    are_contests = reading and (reading.non_finishers or reading.layout == "by-judge")
    if (
        are_contests
        or any(titles.has(key, titles.CONTESTS) for key in keys)
        or lengths.min() > _LONGEST_CUT_BALLOT
    ):
        return "These look like contests that not every item entered, which suggests unseen", Unranked.UNSEEN
    if np.ptp(lengths) or lengths.max() == 1:
        span = f"The rankings list {lengths.min():,} to {lengths.max():,} of the {n:,} items"
        return f"{span}, which suggests last, as on ballots cut short", Unranked.LAST
    shown = np.bincount(rankings.items, np.repeat(rankings.counts, lengths), n)
    listings = f"Each ranking lists {lengths[0]:,} of the {n:,} items, and items are listed"
    spread = ((shown - shown.mean()) ** 2).sum() / (shown.mean() * (1 - lengths[0] / n))
    if spread > n + _UNEVEN_DEVIATIONS * np.sqrt(2 * n):
        uneven = f"{shown.min():,.0f} to {shown.max():,.0f} times. That is too uneven for random subsets"
        return f"{listings} {uneven}, and suggests last", Unranked.LAST
    if reading and reading[Role.COUNT]:
        return (
            "Rankings of one length with a count of voters look like ballots, which suggests last",
            Unranked.LAST,
        )
    even = "about equally often. That suggests unseen, but ballots cut at one length can look the same"
    return f"{listings} {even}", Unranked.UNSEEN


def about_missing_items(rankings: Rankings) -> list[Question]:
    """Empty if no item is missing, or if its meaning is known."""
    if rankings.unranked or rankings.lengths.min(initial=len(rankings.names)) == len(rankings.names):
        return []
    reason, likeliest = _suggestion(rankings)
    choices = "was not shown (--unranked unseen), or ranks below the rest (--unranked last)"
    return [
        Question(
            f"a missing item {choices}. The two can name different winners. {reason}.",
            {"unranked": likeliest.value},
        )
    ]
