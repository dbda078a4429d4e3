"""A verdict in plain sentences."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from bordatheory.confidence.balance import Balance
from bordatheory.confidence.rows import RankRow, Status
from bordatheory.numerics.enclosure import Side, decimal_text, round_to_digits
from bordatheory.output.cells import printable
from bordatheory.output.phrases import counted, listed
from bordatheory.reading.rankings import Rankings, Unranked
from bordatheory.reading.reading import Role

_PLACES_SHOWN = 12
_READINGS = {
    Unranked.UNSEEN: "Missing items were read as not shown.",
    Unranked.LAST: "Missing items were read as tied for last.",
}


def percent(confidence: Fraction) -> str:
    return decimal_text(round_to_digits(100 * confidence, 12, Side.DOWN), 12) + "%"


def _names(rows: Sequence[RankRow]) -> str:
    return listed([row.item for row in rows])


def _are(rows: Sequence[RankRow]) -> str:
    return f"{_names(rows)} {'are' if rows[1:] else 'is'}"


def verdict(rows: Sequence[RankRow], k: int, confidence: Fraction, balance: Balance) -> str:
    subject = "First place" if k == 1 else f"The top {k:,}"
    if balance.obstacles:
        return (
            f"{subject} is not certain, and nothing is decided, because {', and '.join(balance.obstacles)}."
        )
    inside, undecided = ([row for row in rows if row.status is s] for s in (Status.IN, Status.UNDECIDED))
    if not undecided:
        return f"{subject} is certain at {percent(confidence)} confidence: {_names(inside)}."
    settled = f"{_are(inside)} in, and " if inside else ""
    open_ = "every item is" if len(undecided) == len(rows) else _are(undecided)
    return f"{subject} is not certain at {percent(confidence)} confidence: {settled}{open_} undecided."


def outlook(
    more: int | None, tied: Sequence[RankRow], k: int, balance: Balance, has_units: bool
) -> list[str]:
    """What would settle a top k that is not certain."""
    place = "first place" if k == 1 else f"the last place in the top {k:,}"
    tie = [f"{_names(tied)} tie exactly for {place}."] if tied else []
    if balance.obstacles:
        return [*tie, "A verdict needs rankings of subsets drawn at random from all the items."]
    if balance.uneven_opponents:
        return [
            *tie,
            "Some pairs met too often or too rarely for random subsets. So the intervals describe these subsets "
            "only, and more rankings of the same subsets cannot make the result certain.",
        ]
    if tied:
        return [f"{tie[0]} There is thus no estimate of how many more rankings would settle it."]
    if more is None:
        return ["The gap is too small for an estimate of how many more rankings would settle it."]
    source = ", from new units like these," * has_units
    return [
        f"Estimate: about {counted(more, 'more ranking')}{source} would settle it, if the gaps stay as they are."
    ]


def totals_against_means(rows: Sequence[RankRow], k: int, has_units: bool) -> list[str]:
    """Says so where the paper's count, which is the total, disagrees with the order of the rows."""
    weakest, rival = min(rows[:k], key=lambda row: row.total), max(rows[k:], key=lambda row: row.total)
    pairs = [(weakest, rival), *pairwise(rows[:k])]
    return [
        f"Totals favour {lower.item} and means favour {upper.item}, because "
        + (
            "means weigh each unit equally."
            if has_units
            else f"they were shown {lower.shown:,} and {upper.shown:,} times."
        )
        for upper, lower in pairs
        if lower.total > upper.total and lower.mean != upper.mean
    ][:1]


def omissions(unranked: Unranked | None, lengths: tuple[int, int], set_aside: Mapping[str, int]) -> list[str]:
    sentences = [_READINGS[unranked]] if unranked else []
    if unranked is Unranked.UNSEEN and lengths[0] < lengths[1]:
        sentences.append(
            f"Rankings have {lengths[0]:,} to {lengths[1]:,} items; each is scored for its length."
        )
    if set_aside:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in set_aside.items())
        sentences.append(f"Set aside: {counted(sum(set_aside.values()), 'row')} ({reasons}).")
    return [" ".join(sentences)] if sentences else []


def units(rankings: Rankings) -> list[str]:
    if rankings.units is None or rankings.reading is None:
        return []
    (title,) = rankings.reading.columns[Role.UNIT]
    return [
        f"Rankings with the same {title!r} count as one observation, so there "
        f"{'is' if rankings.observations == 1 else 'are'} {rankings.observations:,}. "
        "If all rankings are independent, pass --unit ranking."
    ]


def reading(rankings: Rankings) -> list[str]:
    """How the source was understood, so that the user can check it against the first row."""
    places = [place if isinstance(place, str) else " = ".join(sorted(place)) for place in rankings.first]
    shown = " > ".join(places[:_PLACES_SHOWN]) + " > …" * (len(places) > _PLACES_SHOWN)
    sentences = [
        *([str(rankings.reading)] if rankings.reading else []),
        f"The first ranking, as read: {shown}.",
    ]
    return list(map(printable, sentences))
