"""What a question, a caption or a labelled rank says about which end is best."""

import re

from bordatheory.reading.guessing.titles import plain
from bordatheory.reading.reading import End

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

_TOP = r"(?:most(?: (?!dis|un|hate)\w+)?|best|highest|top|favou?rite|first (?:choice|preference|place))"
_LINK = r"(?:(?:st|is|being|as|means|for|indicates|represents|representing|equals|the|your|a|to your) )*"
_NEUTRAL_WORDS = (
    "please put into the these those them your you my our each all of in by to from and a is how would following below "
    "according terms based on personal top best favorite favourite preferred importance priority quality liking "
    "overall official race vote no text list item items option options candidates models drag"
)


def _apart(text: str) -> str:
    """In `Rank these (4 = best)`, the number is no amount of `these`."""
    text = re.sub(r"^\s*\d+[.)]\s", "", text)  # The question's own number.
    return re.sub(r"[(\[,;:.–-]\s*(?=\d)|(?<=\D )(?=\d+ ?(?:=|is\b|being\b))", " and ", text)


def _mentions(text: str) -> list[tuple[str, int]]:
    """Each word for a quality or a position, with the number of words before it."""
    spaced = " ".join(re.findall(r"[^\W_]+", _apart(text).casefold()))
    return [
        (found.lastgroup, spaced.count(" ", 0, found.start()))
        for found in _MENTION.finditer(spaced)
        if found.lastgroup
    ]


def names_an_end(text: str) -> bool:
    """Whether the text has a word for the best or for the worst."""
    return any(kind in ("good", "bad") for kind, _ in _mentions(text)) or text.casefold().strip(" )") in (
        "top",
        "last",
    )


def puts_the_worst_first(text: str) -> bool:
    """As `5 = best`, `your favourite at the bottom` and `from least to most` do. When unsure, it says yes."""
    mentions = _mentions(text)
    qualities = [(kind == "good", at) for kind, at in mentions if kind in ("good", "bad")]
    positions = [(kind == "start", at) for kind, at in mentions if kind in ("start", "end")]
    if _REVERSED.search(plain(text)):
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


_BEST_FIRST = re.compile(
    rf"\b1 {_LINK}{_TOP}\b(?! (?:dis|un|hate|out))|\b{_TOP} (?:and |is )?1\b|"
    rf"\b{_TOP} to (?:the |your )?(?:worst|least|lowest)\b|"
    rf"\b(?!first){_TOP}(?: \w+)? (?:first|on top|at the top)\b"
)
_EXPLAINED_NUMBER = re.compile(
    rf"\bq(?:id)? \d+(?: \d+)?|\b{_AMOUNT}|\b\d+ {_LINK}(?:least|worst|lowest|last)|"
    r"\b(?:worst|least) (?:and )?\d+|"
    r"\b1 (?:to |through |and )?\d+|\b1\b"
)
_WHAT_IS_RANKED = re.compile(
    r"\b(rank|order|sort|arrange|prioriti[sz]e) (?:the|these|those|your|each|all|our)(?:(?: top| following)? \d+)?"
    r"(?: [^\W\d]+){0,4}? [^\W\d]+(?<!ward|.les)s"
    r"(?= (?:in|by|from|according|below|based)\b|$)"
)
_RANKING_WORDS = re.compile(
    r"(?:^final )?\b(?:rank(?:s|ed|ings?)?|order(?:ed|ing)?|sort|arrange|prioriti[sz]e|preferences?|prefs?|"
    r"choices?|ballots?|drag (?:and )?drop|"
    r"plac(?:e|ing|ement)|pos(?:ition)?|finish(?:ing)?|pick)\b"
)


def says_best_first(text: str) -> bool:
    """As `1 = best` and `from most to least` do, with no number left unexplained."""
    words = plain(_apart(text))
    is_stated = _BEST_FIRST.search(words) and not re.search(r"\d", _EXPLAINED_NUMBER.sub("", words))
    return bool(is_stated) and not puts_the_worst_first(text)


def stated_direction(text: str) -> End | None:
    """Where the best stands, if the text says so outright, as `4 = best` and `descending` do."""
    kinds = {kind for kind, _ in _mentions(text)}
    if says_best_first(text) or re.fullmatch("desc(ending)?|normal|forwards?", plain(text)):
        return End.FIRST
    is_outright = re.fullmatch("asc(ending)?|reversed?|backwards?|.*higher (is )?better.*", plain(text))
    is_placed = kinds & {"good", "bad"} and len(kinds) > 1 and puts_the_worst_first(text)
    return End.LAST if is_outright or is_placed else None


def speaks_of_ranks(text: str) -> bool:
    """Whether the text says that its numbers are ranks."""
    return says_best_first(text) or bool(_RANKING_WORDS.search(plain(text)))


def unexplained(text: str) -> list[str]:
    """The words of a title that could, for all we know, turn a ranking round."""
    if says_best_first(text):
        return []
    clauses = (
        _EXPLAINED_NUMBER.sub("", _WHAT_IS_RANKED.sub("", plain(part)))
        for part in re.split("[(),;:.?]", _apart(text))
    )
    words = _RANKING_WORDS.sub("", " ".join(clauses).strip()).split()
    return [word for word in words if word not in _NEUTRAL_WORDS.split()]
