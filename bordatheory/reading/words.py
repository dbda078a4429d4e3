"""What a cell means."""

import math
import re
import unicodedata
from functools import lru_cache

from bordatheory.reading import instructions, titles

BLANK = -math.inf
NON_FINISHER = math.inf
SPREADSHEET_ERRORS = ("#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")

_NO_VALUE = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "--", "–", "—", ".", "?"}
_SPELLED_BLANK = re.compile(
    r"(under|over) ?voted?|skipped|blank|empty|exhausted|unranked|not (ranked|applicable|answered|shown|seen|sure)|"
    r"none selected|(don t|do not|dont) know|unsure|undecided|refused|missing|prefer not to (say|answer)|"
    r"no (\w+ ){0,2}(vote|choice|preference|answer|response|selection|ranking|opinion)"
)
_SURVEY_BLANKS = ("-99", "-999", "\\N")
_NON_FINISHERS = {"dnf", "dns", "dnq", "dq", "dsq", "nc", "ret", "retired", "disqualified", "wd", "withdrawn"}
_NUMBER = re.compile(
    r"(?:=|t-?|#|'|\+)?\s*(-?\d{1,15}(?:\.\d{1,20}|,\d{1,2})?(?:e[+-]\d{1,2})?)(?:st|nd|rd|th|\.|=)?"
)
_LABELLED_NUMBER = re.compile(r"(\d{1,4})(?:st|nd|rd|th)?\s*[-–(=:.]\s*(\D+)")
_WHOLE = re.compile(r"([1-9]\d{0,17}|0)(?:[.,]00?)?|(\d(?:\.\d{1,14})?e\+\d{1,2})")
_TIE = re.compile(
    r"(a |it s a )?(tie|tied|draw|drawn)( .*)?|equal|same|both|neither|(both|equally) (are )?(bad|good)|no preference"
)
_FLAGS = {"true": 1, "yes": 1, "y": 1, "x": 1, "false": 0, "no": 0, "n": 0}
_RESULTS = {
    **dict.fromkeys(("w", "win", "won", "1-0", "true", "yes"), 1.0),
    **dict.fromkeys(("d", "t", "1/2-1/2", "½-½"), 0.5),
    **dict.fromkeys(("l", "loss", "lose", "lost", "0-1", "false", "no"), 0.0),
}
_SPELLED_PLACE_LENGTH = 24


def is_comment(text: str) -> bool:
    return text.startswith("# ")


def is_spelled_blank(text: str) -> bool:
    """Words such as `undervote`, which never name an item."""
    return text in _SURVEY_BLANKS or bool(_SPELLED_BLANK.fullmatch(titles.plain(text)))


def is_no_value(text: str) -> bool:
    return text.casefold() in _NO_VALUE or is_spelled_blank(text)


def marks_invalid(text: str) -> bool:
    """How survey and crowd platforms mark a row that is no real response."""
    return titles.plain(text) in ("preview", "survey preview", "survey test", "spam", "rejected")


def is_tie(text: str) -> bool:
    return text in ("=", "0.5", "0,5") or bool(_TIE.fullmatch(titles.plain(text)))


def whole_value(text: str) -> int | None:
    """A whole number, also as a spreadsheet writes it: 12, 12.0 or 1.2E+01."""
    found = _WHOLE.fullmatch(text.casefold())
    if found and (found[1] or (float(found[2]).is_integer() and float(found[2]) < 1e15)):
        return int(found[1] or float(found[2]))
    return None


def tally_value(text: str) -> int | None:
    """A count of wins, or a flag for one."""
    return 0 if is_no_value(text) else _FLAGS.get(text.casefold(), whole_value(text))


def mark_value(text: str) -> int | None:
    """1 for an item marked as the best, −1 for the worst, and 0 for neither."""
    value = -1 if number_value(text) == -1 else tally_value(text)
    return value if value in (-1, 0, 1) else titles.polarity(text) or None


def result_value(text: str) -> float:
    """How one side fared: −1, 0, 1/2 or 1, from a number or a word such as `win`. Otherwise BLANK or NaN."""
    value = 0.5 if is_tie(text) else _RESULTS.get(text.casefold(), number_value(text))
    return value if value in (BLANK, -1, 0, 0.5, 1) else math.nan


def likeness(name: str) -> str:
    """The same for spellings that differ in case, spacing, width, a final full stop or a number's format."""
    folded = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")
    whole = whole_value(folded)
    return folded if whole is None else str(whole)


def spelled_place(text: str) -> int | None:
    """`2nd`, `Second choice` or `Rank 2`."""
    return titles.bare_place(text) if len(text) <= _SPELLED_PLACE_LENGTH else None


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
    if (labelled := _LABELLED_NUMBER.fullmatch(text)) and instructions.names_an_end(labelled[2]):
        return float(labelled[1])
    place = spelled_place(text)
    return math.nan if place is None else place


def is_rank(text: str) -> bool:
    """A multiple of a half from 0, a blank, or a non-finisher's code."""
    value = number_value(text)
    return math.isinf(value) or (value >= 0 and float(2 * value).is_integer())
