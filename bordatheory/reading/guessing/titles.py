"""What a column's title means. One that is not known here says nothing about which end is best."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


class Kind(Enum):
    """What a title says that its column holds."""

    STATUS = auto()
    WEIGHT = auto()
    COUNT = auto()
    SHOWN = auto()
    """The order in which items were served or shown. It looks like a ranking, and is none."""
    JUDGE = auto()
    PROMPT = auto()
    NAME = auto()
    """Of a judge or of an item. It may also be `anonymous` throughout."""
    STAMP = auto()
    REMARK = auto()
    BOOKKEEPING = auto()
    TRAIT = auto()
    """What was judged, where the same items are ranked for several things."""
    CONTEST = auto()
    OCCASION = auto()
    BACKGROUND = auto()
    """A kind of respondent or of item, across which rankings are usually pooled."""
    ITEM = auto()
    RANK = auto()
    RATING = auto()
    VERDICT = auto()
    MEASURE = auto()
    LABEL = auto()
    """An id of something unknown, which may be a judge."""
    SETTING = auto()
    """How large the study was, or how it was run."""
    UNKNOWN = auto()


UNITS = (Kind.JUDGE, Kind.PROMPT)
BESIDE_THE_POINT = (
    *UNITS,
    *(Kind.NAME, Kind.STAMP, Kind.REMARK, Kind.BOOKKEEPING, Kind.CONTEST, Kind.OCCASION, Kind.LABEL),
)
"""The kinds that have no bearing on who is best."""
ABOUT_THE_ROW = (*BESIDE_THE_POINT, Kind.COUNT, Kind.WEIGHT)


def _any(words: str) -> str:
    return f"(?:{'|'.join(word.replace('_', ' ') for word in words.split())})"


TESTED = _any(
    "item alternative candidate option product sample stimulus variety model system method algorithm solver "
    "framework approach llm classifier optimi[sz]er codec treatment cultivar genotype gen hybrid"
)
ITEMS = _any(
    f"{TESTED} driver player athlete competitor runner rider horse entry brand team agent contestant skater diver "
    "swimmer golfer fighter boat crew school nominee song script"
)
JUDGES = _any(
    "judge rater annotator voter respondent participant taster panell?ist assessor reviewer ranker evaluator "
    "labell?er grader juror expert subject user worker person consumer customer farmer resp listener observer "
    "pid who pollster student cupper"
)
CONTESTS = _any("race track event heat game match battle stage")
RANKS = _any("rank ranking place placing placement finish position pos")
VERDICTS = _any("outcome result choice preference vote verdict decision pick")
SUMMARIES = _any("totals? sum mean average avg median grand_total rank_sum mean_rank")
_COSTS = _any(
    r"(?:run|wall|cpu)?time seconds ms latency err(?:or)? \w*loss cost perplexity ppl r?mse s?map?e mase [wct]er fid "
    "regret strokes penalty faults severity incidence damage disease gap makespan memory net nett elapsed"
)
_GAINS = _any(
    "acc(?:uracy)? auc auroc f_1 bleu chrf ndcg precision recall reward return yield goals value mos"
)
_RATINGS = _any(
    "rate rated ratings? scores? stars points? pts grades? liking likert scale marks votes how_much how_likely"
)
_LABEL = rf"(?: ?id| ?name| {_any('no number nr num code hash key index idx text email uuid')})?"


def _noun(words: str) -> str:
    """A short title that ends in one of these words, or in its name or id."""
    return rf"(?:(?!(?:per|is|has) )\w+ ){{0,2}}{_any(words)}{_LABEL}"


# The first that matches the whole title counts.
_KINDS = {
    Kind.STATUS: r".*(status|distribution channel|response type)",
    Kind.WEIGHT: r".*\b(weights?|wt|wgt|weighting)\b.*",
    Kind.COUNT: r"((n|num|no|number|total) (of )?)?(votes|voters|ballots|respondents)|"
    r"((vote|voter|ballot) )?counts?|frequency|freq|multiplicity",
    Kind.SHOWN: r"(\w+ )?(display(ed)?|serving|served|presentation|presented|shown)( \w+)?|"
    r".*\b(display|serving|presentation) order\b.*|(sample|screen) (position|order)",
    Kind.JUDGE: _noun(JUDGES) + "( model| llm)?",
    Kind.PROMPT: _noun("prompt question query instruction problem example conversation dialogue")
    + "|task (id|name)",
    Kind.NAME: r"(your |full |user ?)?name|(your )?e ?mail( address)?",
    Kind.REMARK: r".*\b(reason|reasoning|rationale|explanation|justification|comments?)( \w+)?|.*\b(notes|remarks?)",
    Kind.STAMP: r"(.* )?(time|timestamp|tstamp|date|submitted|(created|updated) at|submitdate)( utc)?|"
    r"(time|date) .*|start|end",
    Kind.BOOKKEEPING: r"unnamed \d+|index|idx|row|no|nr|number|bib|turn|laps|seed|progress|finished|gender|sex|"
    r"(.* )?(age|duration|seconds|secs|ms|latency|lat(itude)?|lon(gitude)?|version|zip|url|ip address|last ?page)|"
    r"duration .*|.*(over|under) ?vote.*|(has|is) .*|(grid|seat|start|starting)( \w+)?|lane|plot|month|day",
    Kind.TRAIT: _noun(
        "trait criterion criteria aspect attribute dimension metric characteristic contest office measure"
    )
    + r"|(\w+ )?segment",
    Kind.CONTEST: _noun(f"{CONTESTS} ballot") + f"|ranking(?= ?\\w){_LABEL}",
    Kind.OCCASION: _noun(
        "round trial block set season year week rep replicate repetition fold iteration batch"
    ),
    Kind.BACKGROUND: _noun(
        r"country region state city county district precinct ward site location \w*language \w*lang locale "
        "category type "
        "style department league division browser education occupation income ethnicity party election tournament "
        "tourney competition venue stadium surface referee opening eco nation nationality club enumerator"
    ),
    Kind.ITEM: _noun(ITEMS),
    Kind.RANK: rf"(q \d+ )?(\w+ ){{0,2}}{RANKS}( order)?|rank 1 is best",
    Kind.RATING: rf".*\b{_RATINGS}\b.*",
    Kind.VERDICT: rf"(answer |output )?{VERDICTS}{_LABEL}|.*\bverdict\b.*",
    Kind.MEASURE: rf"(\w+ ){{0,2}}({_COSTS}|{_GAINS})s?( \w+){{0,2}}",
    Kind.LABEL: r"(.* )?(id|uuid|uid|session|task)|group",
    Kind.SETTING: r"(n|num|number of|max) \w+s|.* (page|size|number|group)|turns|anony\w*|(\w+ )?source|best of",
}

_PLACE_WORD = _any("rank ranked ranking place position pos choice pref preference pick top priority")
_ORDINAL = rf"(\d{{1,4}}) (?:st|nd|rd|th)|({'|'.join(_ORDINALS)})"
_PLACE = re.compile(
    rf"\b(?:{_ORDINAL}|{_PLACE_WORD} (?:no )?(\d{{1,4}})(?! (?:st|nd|rd|th))|(\d{{1,4}})(?= {_PLACE_WORD}$))\b"
)
_BEST = re.compile(
    r"\b(best(?! of)|better|winners?|winning|win|wins|won|victor|chosen|selected|preferred|favou?rite|liked|important|"
    r"appealing)\b|^most$"
)
_WORST = re.compile(
    r"\b(worst|worse|losers?|losing|loss|losses|lose|loses|lost|defeated|beaten|rejected|eliminated|bottom|"
    r"dispreferred|dislike\w*|hate\w*|(least|less|not|non)( (preferred|favou?rite|liked|important|appealing|chosen|"
    r"selected))?)\b|^last( place| choice)?$"
)


@lru_cache(maxsize=1 << 14)
def plain(title: str) -> str:
    """The title's words: `RespondentID`, `respondent_id` and `Respondent ID` all become `respondent id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s\b)[a-z])", " ", title)
    return " ".join(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


def has(text: str, pattern: str) -> bool:
    """Whether whole words of the text match the pattern."""
    return bool(re.search(rf"\b(?:{pattern})\b", plain(text)))


def kind(title: str) -> Kind:
    """What the title says that its column holds."""
    return next(
        (kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, plain(title))), Kind.UNKNOWN
    )


def is_question(title: str) -> bool:
    """Whether the title is a sentence, or a part of a survey's grid."""
    return "?" in title or title.endswith("]") or len(title.split()) > 3


def is_generic(title: str) -> bool:
    """Whether a title such as `V2`, `item 2` or none could stand over a place as well as over an item."""
    pattern = r"((\w|col|column|var|field|item|option|alt|order|unnamed) )?(\d+ )?\d{0,2}"
    return bool(place(title) or re.fullmatch(pattern, plain(title)))


def is_rating(text: str) -> bool:
    """Whether a title, a question or a caption speaks of scores."""
    return has(text, f"{_RATINGS}|^preference$")


def is_cost(text: str) -> bool:
    """Whether the text names a measure of error or expense, of which less is better."""
    return has(text, f"{_COSTS}s?") and not has(text, "neg|negative")


def may_count(title: str) -> bool:
    """Whether the title could stand over the number of people who gave each ranking."""
    return kind(title) is Kind.COUNT or has(
        title, "^(n|num|number|total|people|times|anzahl|nombre)$|^how many|counts?$"
    )


def names_a_choice(text: str) -> bool:
    """Whether the text is like `2nd choice`, in which the first is the one most wanted."""
    return bool(place(text)) and has(text, "choice|preference")


def asks_to_rank(question: str) -> bool:
    """Whether the question asks for a ranking, and not for a rating or for tick boxes."""
    return has(question, r"rank\w*|prefer\w*|prioriti[sz]e|best (first|to worst)|^order (the|these)")


def polarity(title: str) -> int:
    """1 for a title such as `winner` or `most liked`, −1 for `lost` or `least liked`, and otherwise 0."""
    return -1 if _WORST.search(plain(title)) else int(bool(_BEST.search(plain(title))))


def without_polarity(title: str) -> str:
    """What `yield_best` and `yield_worst` share."""
    return " ".join(re.sub(r"\bmost\b", "", _BEST.sub("", _WORST.sub("", plain(title)))).split())


class Place(NamedTuple):
    """The place that a title names, and the words around it."""

    number: float
    before: str = ""
    after: str = ""


def place(title: str) -> Place | None:
    """The place in a title such as `Mayor: 2nd choice`."""
    text = plain(title)
    for found in reversed(list(_PLACE.finditer(text))):
        number, after = found[found.lastindex or 0], text[found.end() :]
        # `First name` and `second_model` name no place, and `rank1_time` is about one.
        goes_on = re.match(rf" (?:{_PLACE_WORD}|best|most|least|worst|favou?rite|of \d+)\b", after)
        if found[1] or goes_on or not after:
            return Place(
                int(number) if number.isdecimal() else _ORDINALS.index(number) + 1,
                text[: found.start()],
                after,
            )
    return None


def bare_place(text: str) -> float | None:
    """The number in `2nd`, `Second choice` or `Rank 2`, where nothing else is said."""
    found = place(text)
    is_bare = (
        found and not found.before and re.fullmatch(rf"( ({_PLACE_WORD}|best|favou?rite))?", found.after)
    )
    return found.number if found and is_bare else None


def has_ordinal(title: str) -> bool:
    """Whether the title holds a word such as `2nd` or `second`."""
    return has(title, _ORDINAL)
