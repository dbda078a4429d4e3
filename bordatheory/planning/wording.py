"""A plan in plain words."""

from collections.abc import Sequence
from fractions import Fraction

from bordatheory.model.scoring import scoring_vector
from bordatheory.numerics.enclosure import Enclosure, Side
from bordatheory.output.cells import to_text
from bordatheory.planning.guessing import BLIND, can_guess, can_hedge
from bordatheory.planning.proofs import proofs_sentence
from bordatheory.planning.rows import PlanRow

_LONGEST_COUNT = 10**15
_DIGITS = 3
_LEAST_ERROR_IN_PERCENT = Fraction(1, 10**4)
_PROVING = (
    "Finding the top k and proving it from the data take different sizes: for the rankings that `rank` needs to be "
    "certain, use `simulate --power 0.8`."
)
_GUESSING = "Where the size is 0, a pick at random meets the error level with no data."
_HEDGING = (
    "With a tolerance of at least half of k or of n − k, one answer can be close enough to two opposite top sets. "
    "The count does not hedge in that way, so it may need many times what the best estimator does."
)
_INDEPENDENT = "Rankings must be independent."
_OTHER_RULES = (
    "Each rule measures the gap in its own points, so the same items have different gaps under different rules, and "
    "may have another top k. These rows therefore do not say which rule is better; for a model, `simulate` does."
)
_GIVEN = ("n", "k", "beta", "p", "gap", "error", "rankings", "rounds")


def summary(rows: Sequence[PlanRow], unknown: str) -> str:
    """The answer, then what the gap means, then how to count, then what it is not."""
    guessed = [row for row in rows if row.methods.get(unknown) == BLIND]
    if len(guessed) == len(rows) == 1:
        return (
            f"No study is needed. A pick at random, with no data, holds {_goal(rows[0])} "
            f"{_assurance(rows[0]['error'])}, whatever the gap. "
            f"Ask for a smaller {'tolerance or ' if rows[0].tolerance else ''}error."
        )
    hedged = [row for row in rows if row not in guessed and can_hedge(row.n, row.k, row.tolerance)]
    answer = (
        _answer(rows[0], unknown) if len(rows) == 1 else [_legend(rows[0], unknown), *_best_m(rows, unknown)]
    )
    alike = all(row[key] == rows[0][key] for row in rows for key in ("m", "k", "beta", "gap"))
    paragraphs = [
        " ".join(
            [
                *answer,
                *([_GUESSING] if guessed else []),
                *([_HEDGING] if hedged and unknown != "error" else []),
            ]
        ),
        _meaning(rows[0]) if alike else _general_meaning(rows[0]),
        *([_OTHER_RULES] if len({row.beta for row in rows}) > 1 else []),
        f"{_counting(rows)} {_INDEPENDENT} {proofs_sentence(rows)}".strip(),
        _PROVING,
    ]
    return "\n\n".join(paragraphs)


def _number(value: int | Fraction | Enclosure, side: Side = Side.UP) -> str:
    if isinstance(value, int):
        return f"{value:,}" if value < _LONGEST_COUNT else Enclosure.exactly(value, side).text(_DIGITS)
    return value.text(_DIGITS) if isinstance(value, Enclosure) else to_text(value)


def _counted(count: int, noun: str, side: Side = Side.UP) -> str:
    return f"{_number(count, side)} {noun.removesuffix('s') if count == 1 else noun}"


def _ordinal(place: int) -> str:
    suffix = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place:,}{suffix}"


def _study(row: PlanRow) -> str:
    if row.p is None:
        return f"{_counted(row['rankings'], 'rankings')} of {row.m:,} items drawn at random"
    seen = "" if row.p == 1 else f" with probability {to_text(row.p)}"
    return (
        f"{_counted(row['rounds'], 'rounds')}, in each of which every set of {row.m:,} items is ranked{seen},"
    )


def _goal(row: PlanRow) -> str:
    top = f"the top {row.k:,} of {row.n:,}" if row.k > 1 else f"the best of {row.n:,}"
    return f"at least {row.k - row.tolerance:,} of {top}" if row.tolerance else top


def _assurance(error: Fraction | Enclosure) -> str:
    level = Fraction(error.text(_DIGITS)) if isinstance(error, Enclosure) else error
    if level < _LEAST_ERROR_IN_PERCENT:
        return f"with a chance of error of at most {_number(error)}"
    return f"with {Enclosure.exactly(100 * (1 - level), Side.DOWN).text(2 * _DIGITS)}% confidence"


def _no_method(row: PlanRow) -> str:
    """A design that adapts to the results is not covered."""
    return f"no way of scoring such {'rankings' if row.p is None else 'rounds'} can guarantee that"


def _answer(row: PlanRow, unknown: str) -> list[str]:
    if row[unknown] is None:
        size = "this study" if unknown in ("rankings", "rounds") else _study(row)
        sentences = [f"With {size} our bounds give no guarantee of finding {_goal(row)}."]
    else:
        sentences = [
            f"{_study(row)} will find {_goal(row)} {_assurance(row['error'])}, "
            f"if the gap is at least {_number(row['gap'])}."
        ]
    if necessary := row.get(f"{unknown}_necessary"):
        if unknown == "gap":
            sentences.append(f"For a gap of {_number(necessary)} or less, {_no_method(row)}.")
        elif necessary > 1:
            fewer = _counted(necessary, unknown, Side.DOWN)
            sentences.append(f"With fewer than {fewer}, {_no_method(row)}.")
    if unknown != "error" and can_guess(row.n, row.k, row.tolerance, row["error"]):
        sentences.append(
            "No study is needed, though: a pick at random meets this error level, whatever the gap."
        )
    plain = row.get(f"{unknown}_plain")
    if isinstance(plain, int) and row[unknown] is not None and plain < row[unknown]:
        sentences.append(
            f"Here the plain count, with nothing taken off, needs only {_counted(plain, unknown)}."
        )
    if paper := row.get(f"{unknown}_paper"):
        sentences.append(_from_paper(paper, unknown))
    if unknown == "rounds" and row["rankings"]:
        sentences.append(
            f"If you draw the sets at random instead, {_counted(row['rankings'], 'rankings')} will do."
        )
    return sentences


def _from_paper(figure: int | Enclosure, unknown: str) -> str:
    opening = "The paper's bound, for the plain count,"
    if isinstance(figure, int):
        return f"{opening} asks for {_counted(figure, 'rounds')}."
    if unknown == "gap":
        return f"{opening} asks for a gap of {_number(figure)}."
    if figure.upper >= 1:
        return f"{opening} says nothing here."
    return f"{opening} puts the chance of error at {_number(figure)} or less."


def _legend(row: PlanRow, unknown: str) -> str:
    top = f"all but {row.tolerance:,} of the top k" if row.tolerance else "the top k"
    if unknown == "error":
        return f"The column error bounds the chance of failing to find {top}."
    return (
        f"The column {unknown} is enough to find {top} at the given error level. "
        f"Below {unknown}_necessary, {_no_method(row)}."
    )


def _best_m(rows: Sequence[PlanRow], unknown: str) -> list[str]:
    given = [key for key in _GIVEN if key not in (unknown, "rankings" if unknown == "rounds" else None)]
    answered = [row for row in rows if row[unknown] is not None]
    if len(answered) < 2 or any(row.get(key) != rows[0].get(key) for row in rows for key in given):
        return []

    def least(key: str) -> PlanRow:
        return min(answered, key=lambda row: row[key].upper if isinstance(row[key], Enclosure) else row[key])

    if unknown in ("gap", "error"):
        return [f"The smallest {unknown} comes with m = {least(unknown).m}."]
    fewest = least("rankings" if unknown == "rankings" else "expected_rankings")
    sentences = [f"At the same gap, m = {fewest.m} takes the fewest rankings."]
    if unknown == "rankings":
        sentences.append(
            f"If the effort is the number of items ranked, m = {least('items_ranked').m} takes least."
        )
    return sentences


def _meaning(row: PlanRow) -> str:
    better, worse = row.k - row.tolerance, row.k + row.tolerance + 1
    leader = f"the {_ordinal(better)} best item" if better > 1 else "the best item"
    beta = scoring_vector(row.beta, row.m)
    text = (
        f"The gap is the true lead of {leader} over the {_ordinal(worse)} best, in average points per ranking, "
        f"where first place earns 1 and last place {to_text(beta[-1])}."
    )
    gap = row["gap"]
    if gap is None or beta != scoring_vector("linear", row.m):
        return text
    lead = Fraction(gap.text(_DIGITS)) if isinstance(gap, Enclosure) else gap
    places, percent = (to_text(lead * factor, as_decimal=True) for factor in (row.m - 1, 100))
    return (
        f"{text} With a gap of {_number(gap)}, its average place is better by {places}, and the share of its "
        f"rivals that it beats is higher by {percent} percentage points."
    )


def _general_meaning(row: PlanRow) -> str:
    places = f"k − {row.tolerance:,} and k + {row.tolerance + 1:,}" if row.tolerance else "k and k + 1"
    return (
        f"The gap is the true difference in average points per ranking between the items in places {places}, "
        "where first place earns 1. The same items can have a different gap at another m."
    )


def _counting(rows: Sequence[PlanRow]) -> str:
    if all(row.centre == 0 or row.m == row.n for row in rows):
        return "Add up each item's points, and take the highest totals."
    centres = {row.centre for row in rows}
    centre = to_text(centres.pop()) if len(centres) == 1 else "the row's centre"
    return (
        f"Add up each item's points, less {centre} each time that it is shown, and take the highest totals. "
        "The figure marked plain is for totals without that subtraction."
    )
