"""What the words in cells usually mean. Only the guesser asks here."""

import math
import re
from collections.abc import Collection
from functools import lru_cache

from bordatheory.reading.cells import BLANK, NON_FINISHER, whole_value
from bordatheory.reading.guessing import instructions, titles

_NO_VALUE = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "--", "–", "—", ".", "?"}
_SPELLED_BLANK = re.compile(
    r"(under|over) ?voted?|skipped|blank|empty|exhausted|unranked|not (ranked|applicable|answered|shown|seen|sure)|"
    r"none selected|(don t|do not|dont) know|unsure|undecided|refused|missing|prefer not to (say|answer)|"
    r"no (\w+ ){0,2}(vote|choice|preference|answer|response|selection|ranking|opinion)"
)
_SURVEY_BLANKS = ("-99", "-999", "\\N")
_NON_FINISHERS = {"dnf", "dns", "dnq", "dq", "dsq", "nc", "ret", "retired", "disqualified", "wd", "withdrawn"}
_NUMBER = re.compile(
    r"(?:=|t-?|#|'|\+)?\s*(-?\d{1,15}(?:\.\d{1,20}|,\d{1,2})?(?:e[+-]\d{1,2})?)"
    r"(?:st|nd|rd|th|\.|=| ?%|\*+| ?(?:±|\+/-) ?[\d.]+)?"
)
_LABELLED_NUMBER = re.compile(r"(\d{1,4})(?:st|nd|rd|th)?\s*[-–(=:.]\s*(\D+)")
_TIE = re.compile(
    r"(a |it s a )?(tie|tied|draw|drawn)( .*)?|equal|same|both|neither|(both|equally) (are )?(bad|good)|no preference|"
    r"(about|roughly) (the same|equal)|no difference|neutral|both ?bad|equally preferred"
)
_FLAGS = {"true": 1, "yes": 1, "y": 1, "x": 1, "false": 0, "no": 0, "n": 0}
_RESULTS = {
    **dict.fromkeys(("w", "win", "won", "1-0", "true", "yes"), 1.0),
    **dict.fromkeys(("d", "t", "1/2-1/2", "½-½"), 0.5),
    **dict.fromkeys(("l", "loss", "lose", "lost", "0-1", "false", "no"), 0.0),
}
_SPELLED_PLACE_LENGTH = 24


def is_comment(text: str) -> bool:
    """Whether a line is a comment."""
    return text.startswith("# ")


def is_spelled_blank(text: str) -> bool:
    """Words such as `undervote`, which never name an item."""
    return text in _SURVEY_BLANKS or bool(_SPELLED_BLANK.fullmatch(titles.plain(text)))


def is_no_value(text: str) -> bool:
    """Whether a cell says that there is no answer."""
    return text.casefold() in _NO_VALUE or is_spelled_blank(text)


def marks_invalid(text: str) -> bool:
    """How survey and crowd platforms mark a row that is no real response."""
    return titles.plain(text) in ("preview", "survey preview", "survey test", "spam", "rejected")


def is_tie(text: str) -> bool:
    """Whether a verdict says that neither side won."""
    is_even = text in ("=", "0.5", "0,5") or re.fullmatch(r"\W*(\w) ?(==?|~=?|≈) ?(?!\1)\w\W*", text)
    return bool(is_even) or bool(_TIE.fullmatch(titles.plain(text)))


def tally_value(text: str) -> int | None:
    """A count of wins, or a flag for one."""
    return 0 if is_no_value(text) else _FLAGS.get(text.casefold(), whole_value(text))


def mark_value(text: str) -> int | None:
    """1 for an item marked as the best, −1 for the worst, and 0 for neither."""
    value = -1 if number_value(text) == -1 else tally_value(text)
    return value if value in (-1, 0, 1) else titles.polarity(text) or None


def result_value(text: str) -> float:
    """How one side fared: −5 to 7, or 1/2, also from a word such as `win`. Otherwise BLANK or NaN."""
    value = 0.5 if is_tie(text) else _RESULTS.get(text.casefold(), number_value(text))
    return value if value in (BLANK, 0.5, *range(-5, 8)) else math.nan


def middle_grade(values: Collection[float]) -> float:
    """The result that is a draw: 0 on a scale with negative grades, 3 of 1 to 5, 4 of 1 to 7, and otherwise 1/2."""
    low, high = min(filter(math.isfinite, values), default=0), max(filter(math.isfinite, values), default=0)
    return 0 if low < 0 else (1 + high) / 2 if low == 1 and high in (5, 7) and len(values) >= high else 0.5


def spelled_place(text: str) -> float | None:
    """`2nd`, `Second choice` or `Rank 2`."""
    return titles.bare_place(text) if len(text) <= _SPELLED_PLACE_LENGTH else None


def rank_label(text: str) -> re.Match[str] | None:
    """The number and the label in `5 - best` or `1 (meh)`. In `5 - Tea`, the words are a name."""
    found = _LABELLED_NUMBER.fullmatch(text)
    return (
        found
        if found and (instructions.names_an_end(found[2]) or re.fullmatch(r"\d \([a-z ]+\)", text))
        else None
    )


@lru_cache(maxsize=1 << 14)
def number_value(text: str) -> float:
    """A rank or a rating, BLANK or NON_FINISHER; NaN for any other text."""
    folded = text.casefold().replace("−", "-")
    if text not in _SURVEY_BLANKS and (found := _NUMBER.fullmatch(folded)):
        return float(found[1].replace(",", "."))
    if is_no_value(text):
        return BLANK
    if folded in _NON_FINISHERS:
        return NON_FINISHER
    if labelled := rank_label(text):
        return float(labelled[1])
    place = spelled_place(text)
    return math.nan if place is None else place
