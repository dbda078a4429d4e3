"""What a question, a caption or a labelled rank says about which end is best."""

import re

_GOOD = r"best|most|highest|favou?rite|greatest|strongest|preferred|preference|winner"
_BAD = r"(?:worst|(?<!at )least|lowest|weakest|dislike\w*|hate\w*|loser)(?: (?:favou?rite|preferred))?"
# In `these 5 teas` and `your top 3`, the number is no place.
_AMOUNT = r"(?:these|the|following|top|your|all|of|up to) \d+"
_MENTION = re.compile(
    rf"\b(?:{_AMOUNT}|(?P<bad>{_BAD})|(?P<good>{_GOOD})|(?P<start>[01]|1st|one|first|top)|(?P<end>\d+|last|bottom|end))\b"
)
_REVERSED = re.compile(
    r"\b(higher|larger|bigger|ascending|increasing|reversed?|(highest|largest|biggest) (number|value|rank))\b"
)


def _mentions(text: str) -> list[tuple[str, int]]:
    """Each word for a quality or a position, with the number of words before it."""
    spaced = " ".join(re.findall(r"[^\W_]+", text.casefold()))
    return [
        (found.lastgroup, spaced.count(" ", 0, found.start()))
        for found in _MENTION.finditer(spaced)
        if found.lastgroup
    ]


def names_an_end(text: str) -> bool:
    return any(kind in ("good", "bad") for kind, _ in _mentions(text)) or text.casefold().strip(" )") in (
        "top",
        "last",
    )


def puts_the_worst_first(text: str) -> bool:
    """As `5 = best`, `your favourite at the bottom` and `from least to most` do. When unsure, it says yes."""
    mentions = _mentions(text)
    qualities = [(kind == "good", at) for kind, at in mentions if kind in ("good", "bad")]
    positions = [(kind == "start", at) for kind, at in mentions if kind in ("start", "end")]
    if _REVERSED.search(text.casefold()):
        return True
    if not qualities or not positions:
        return bool(qualities) and not qualities[0][0]
    if len(qualities) == len(positions):
        return any(
            is_good != is_start for (is_good, _), (is_start, _) in zip(qualities, positions, strict=True)
        )
    # Each quality goes with the nearest position. At a draw, the one that disagrees counts.
    return any(
        not min((abs(at - where), is_good == is_start) for is_start, where in positions)[1]
        for is_good, at in qualities
    )
