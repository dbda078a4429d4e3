"""A verdict in plain sentences."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from bordatheory.confidence.adjustment import SideEffect
from bordatheory.confidence.evidence import Forecast
from bordatheory.confidence.judgement import Judgement
from bordatheory.confidence.modelled import ModelEvidence
from bordatheory.confidence.rows import RankRow, Status
from bordatheory.numerics.enclosure import Side, decimal_text, round_to_digits
from bordatheory.output.cells import printable
from bordatheory.output.phrases import counted, listed
from bordatheory.reading.rankings import Rankings, Unranked
from bordatheory.reading.reading import Role

_PLACES_SHOWN = 12
_TRY_A_MODEL = "For an approximate answer on this design, pass --model plackett-luce."
_READINGS = {
    Unranked.UNSEEN: "Missing items were read as not shown.",
    Unranked.LAST: "Missing items were read as tied for last.",
}


def percent(confidence: Fraction) -> str:
    """The confidence as a percentage, rounded down."""
    return decimal_text(round_to_digits(100 * confidence, 12, Side.DOWN), 12) + "%"


def _names(rows: Sequence[RankRow]) -> str:
    return listed([row.item for row in rows])


def _are(rows: Sequence[RankRow]) -> str:
    return f"{_names(rows)} {'are' if rows[1:] else 'is'}"


def _standing(rows: Sequence[RankRow], k: int, word: str, level: str, assumption: str) -> str:
    subject = "First place" if k == 1 else f"The top {k:,}"
    inside, undecided = ([row for row in rows if row.status is s] for s in (Status.IN, Status.UNDECIDED))
    if not undecided:
        return f"{subject} is {word} at {level} confidence: {_names(inside)}, assuming {assumption}."
    settled = f"{_are(inside)} in, and " if inside else ""
    open_ = "every item is" if len(undecided) == len(rows) else _are(undecided)
    return f"{subject} is not {word} at {level} confidence: {settled}{open_} undecided."


def assumption(judged: Judgement, has_units: bool, has_subsets: bool) -> str:
    """What a certain verdict rests on, as a clause."""
    independent = "that the units are independent" if has_units else "that the rankings are independent"
    if judged.unmet_pairs is not None:
        return f"{independent} and the pairs were chosen without regard to the results"
    return f"{independent} and the subsets were drawn at random" if has_subsets else independent


def verdict(rows: Sequence[RankRow], k: int, confidence: Fraction, judged: Judgement, assumed: str) -> str:
    """The sentence that says whether the top k is certain, and what that assumes."""
    if judged.is_blocked or (judged.balance.groups and not judged.beats.any()):
        subject = "First place" if k == 1 else f"The top {k:,}"
        reasons = ", and ".join(judged.balance.obstacles)
        return f"{subject} is not certain, and nothing is decided, because {reasons}."
    return _standing(rows, k, "certain", percent(confidence), assumed)


def model_verdict(
    rows: Sequence[RankRow], k: int, confidence: Fraction, model: ModelEvidence, certain: Sequence[RankRow]
) -> list[str]:
    """`certain` is the top k that is certain with no model, if there is one."""
    groups = len(set(model.groups.tolist()))
    sentences = [
        _standing(rows, k, "settled", f"about {percent(confidence)}", "the model"),
        "This is approximate, and rests on the Plackett-Luce model.",
    ]
    if groups > 1:
        how = (
            "met at most in rankings where all items tie, which tell the model nothing"
            if model.has_full_ties
            else "were never compared"
        )
        sentences.append(
            f"The items fall into {groups:,} groups that {how}, so the order holds only within each."
        )
    elif model.is_anchored:
        sentences.append(
            "Some items never lost to the rest, or never beat them, so each got one drawn game against an average item."
        )
    if certain:
        sentences.append(f"With no model, the top {k:,} is certain: {_names(certain)}.")
    return sentences


def by_opponent(judged: Judgement, n: int) -> list[str]:
    """A sentence on means that are taken opponent by opponent, if they are."""
    if judged.unmet_pairs is None:
        return []
    unmet = (
        f" {judged.unmet_pairs:,} of the {n * (n - 1) // 2:,} pairs never met: each is a draw in the mean, and is left "
        "open in the intervals."
    )
    return [
        "The pairs were not drawn evenly, so each mean weighs all opponents equally. The guarantee is then for one "
        "look at the data, with pairs chosen without regard to the results."
        + (unmet if judged.unmet_pairs else "")
    ]


def _side_matters(effect: SideEffect, quantity: str, against: str) -> str:
    change = f"{abs(effect.gain):.2g} {'higher' if effect.gain > 0 else 'lower'}"
    return printable(
        f"The side matters: an item's {quantity} is {change} as {effect.side!r} than {against}, "
        f"with a standard error of {effect.error:.1g}. The verdict allows for that."
    )


def side_effect(effect: SideEffect | None) -> list[str]:
    """A sentence on what a side does to the scores, if that is clear."""
    return [_side_matters(effect, "score", "elsewhere")] if effect and effect.is_clear else []


def modelled_sides(effects: Sequence[SideEffect], names: Sequence[str]) -> list[str]:
    """A sentence for each side that clearly changes the fitted strengths."""
    return [_side_matters(effect, "strength", f"as {names[0]!r}") for effect in effects if effect.is_clear]


def _forecast(more: Forecast, rankings: Rankings, is_uneven: bool) -> str:
    if more.estimate is None:
        return "The gap is too small for an estimate of how many more rankings would settle it."
    source = ", of the same pairs," if is_uneven else ""
    if rankings.units is not None:
        units = round_to_digits(Fraction(more.estimate * rankings.observations, len(rankings)), 2, Side.UP)
        source = f", from {counted(math.ceil(units), 'new unit')} like these,"
    likely = f"{more.least:,} to {more.most:,}" if more.most else f"{more.least:,} or more, with no upper end"
    return (
        f"Estimate: about {counted(more.estimate, 'more ranking')}{source} would give an even chance of settling it, "
        f"if the gaps stay as they are. As the gaps are uncertain, expect {likely}."
    )


def outlook(judged: Judgement, tied: Sequence[str], k: int, rankings: Rankings) -> list[str]:
    """What would settle a top k that is not certain."""
    balance, place = judged.balance, "first place" if k == 1 else f"the last place in the top {k:,}"
    tie = [f"{listed(tied)} tie exactly for {place}."] if tied else []
    is_uneven = bool(balance.obstacles or balance.uneven_opponents)
    model = [_TRY_A_MODEL] if is_uneven and not balance.groups else []
    if judged.is_blocked:
        order = ", and shown in a random order" if balance.uneven_sides else ""
        needs = (
            f"A verdict with no model needs rankings of subsets drawn at random from all the items{order}."
        )
        return [*tie, needs, *model]
    if balance.uneven_sides:
        return [
            *tie,
            "The sides were not dealt out at random, so a lead must hold with each pair's two orders weighed equally. "
            "To settle it, show each pair in the order that it has had less often.",
            _TRY_A_MODEL,
        ]
    if judged.is_withheld:
        return [
            "The lead does not survive an adjustment for the opponents and sides that each item really had. More "
            "rankings, of subsets drawn at random and shown in a random order, would show whether it is real."
        ]
    if is_uneven and judged.unmet_pairs is None:
        return [
            *tie,
            "Some items met certain opponents too often or too rarely for random subsets. So the intervals "
            "describe these subsets only, and more rankings of the same subsets cannot make the result certain. "
            "Subsets drawn at random can.",
            *model,
        ]
    if tied:
        return [f"{tie[0]} There is thus no estimate of how many more rankings would settle it.", *model]
    if judged.unmet_pairs and judged.more.estimate is None:
        return ["Too many pairs never met. To settle it with no model, compare those.", *model]
    return [_forecast(judged.more, rankings, is_uneven), *model]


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
    """Sentences on missing items, rankings of different lengths, and rows set aside."""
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
    """A sentence on what counts as one observation, if that is not one ranking."""
    if rankings.units is None or rankings.reading is None or not rankings.reading[Role.UNIT]:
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
    shown = " > ".join(places[:_PLACES_SHOWN]) + (" > …" if len(places) > _PLACES_SHOWN else "")
    sentences = [
        *([str(rankings.reading)] if rankings.reading else []),
        f"The first ranking, as read: {shown}.",
    ]
    return list(map(printable, sentences))
