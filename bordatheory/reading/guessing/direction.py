"""Which end of a ranking is best. That is settled only where every word about it is understood."""

import math
from typing import NamedTuple

import numpy as np

from bordatheory.reading.cells import NON_FINISHER
from bordatheory.reading.guessing import instructions, titles, words
from bordatheory.reading.guessing.columns import (
    MOST,
    Column,
    Columns,
    SourceTable,
    numbers_under,
    quoted,
    sampled_rankings,
)
from bordatheory.reading.guessing.families import question_and_items
from bordatheory.reading.guessing.layouts import ColumnRoles
from bordatheory.reading.guessing.patterns import Fit, fit, fit_of_rows
from bordatheory.reading.guessing.titles import Kind
from bordatheory.reading.reading import End, Role, possible_ends

_SHORT_ROWS = 0.2
_FOR_THE_WORST = r"out|off|cut|drop\w*|elimin\w*|remov\w*|discard\w*|asc|backwards?"


class Doubt(NamedTuple):
    """Why the file does not settle which end is best, and the end that a draft should take."""

    cause: str
    likeliest: End
    code: str | None = None
    """A number that seems to stand for a blank."""


def _doubt_of_words(
    text: str, ends: tuple[End, ...], is_trusted: bool, rest: str | None = None
) -> Doubt | None:
    """`rest` is the part of the text that is still to be explained."""
    shown = repr(text.strip()[:80])
    if instructions.puts_the_worst_first(text):
        return Doubt(f"{shown} suggests that the worst comes first, and that 1 is not the best", ends[-1])
    unknown = instructions.unexplained(text if rest is None else rest)
    # A number that is singled out, as in `give your top drink a 4`, is seldom the worst.
    singles_out = ends[0] is End.ONE and len(unknown) > 1 and titles.has(" ".join(unknown), r"[2-9]|[12]\d")
    is_reversed = singles_out or titles.has(" ".join(unknown), _FOR_THE_WORST)
    if is_reversed or (unknown and not is_trusted):
        return Doubt(
            f"in {shown}, {' '.join(unknown)[:60]!r} could say which end is best",
            ends[-1 if is_reversed else 0],
        )
    return None


def _fit(roles: ColumnRoles, blank: float = math.nan) -> Fit:
    """How far the numbers look like ranks, once one number is taken for a blank."""
    if Role.KEY not in roles:
        return fit_of_rows(roles[Role.RANK], len(roles.get(Role.ITEM, ())) == 1, blank)
    sample, rankings = sampled_rankings(roles[Role.KEY])
    values = numbers_under(roles[Role.RANK], sample)[:, 0]
    return fit(rankings, np.where(values == blank, math.nan, values))


def _code_for_a_blank(roles: ColumnRoles) -> str | None:
    """The largest or the smallest number, if it lies apart and the rest are ranks."""
    values = sorted(
        {value for column in roles[Role.RANK] for value in column.numbers if math.isfinite(value)}
    )
    ends = [(values[-1], values[-2]), (values[0], values[1])] if values[2:] else []
    return next(
        (f"{end:g}" for end, near in ends if abs(end - near) > 1 and _fit(roles, end).ranks >= MOST), None
    )


def _words_above(ranks: Columns, items: Columns) -> str:
    """What the titles of the numbers say, apart from the items' names."""
    if not items:
        return question_and_items(ranks)[0]
    if not ranks[1:]:
        return ranks[0].title
    shared = [word for word in ranks[0].words if word in ranks[1].words]
    return " ".join(
        word for word in shared if word not in items[0].words or instructions.speaks_of_ranks(word)
    )


def _look_cut_short(ranks: Columns) -> bool:
    """Rows of many lengths that each count up from 1 are ranks, since points would count down from the top."""
    lengths = (numbers_under(ranks) > 0).sum(axis=1)
    return bool((lengths[lengths > 0] < lengths.max()).mean() >= _SHORT_ROWS)


def _measures_a_cost(table: SourceTable, ranks: Columns, question: str) -> bool:
    """Whether the titles, or the cells that name the metric, speak of something of which less is better."""
    metrics = [cell for column in (*table.of_kind(Kind.TRAIT), *table.keys) for cell in column.samples]
    others = [
        column.title for column in table.numeric if titles.has(column.title, f"{titles.SUMMARIES}|to par")
    ]
    own = [question] if len(question.split()) < 6 else []
    goals = [column.samples[0] for column in table.filled if column.values == 1]
    return any(titles.has(goal, "^min(imi[sz]e)?$") for goal in goals) or any(
        2 * sum(map(titles.is_cost, texts)) > len(texts)
        for texts in (own, metrics, others, [c.title for c in ranks])
    )


def _doubt_of_numbers(table: SourceTable, roles: ColumnRoles, is_named: bool) -> Doubt | None:
    ranks, items, captions = roles[Role.RANK], roles.get(Role.ITEM, ()), table.grid.captions
    question, ends, where = _words_above(ranks, items), possible_ends(roles), quoted(*ranks)
    cells = {cell for column in ranks for cell in column.samples}
    for cell in sorted(cells):
        if instructions.puts_the_worst_first(cell):
            return Doubt(f"{cell[:80]!r} suggests that 1 is not the best", End.HIGH)
    if unknown := sorted(c for c in cells if words.rank_label(c) and not instructions.names_an_end(c)):
        return Doubt(f"the label in {unknown[0][:80]!r} could say which end is best", End.HIGH)
    is_trusted = is_named or any(map(instructions.says_best_first, (*cells, *captions)))
    if all(words.spelled_place(cell) or words.is_no_value(cell) for cell in cells):
        return _doubt_of_words(question, ends, is_trusted or any(map(titles.names_a_choice, cells)))
    measured = End.LOW if _measures_a_cost(table, ranks, question) else End.HIGH
    for text in (question, *captions):
        if titles.is_rating(text) and not titles.has(text, "rank (the|these|each|all|them)"):
            is_low = titles.has(text, "(lower|smaller) is") or instructions.says_best_first(text)
            return Doubt(f"{text.strip()[:80]!r} suggests ratings", End.LOW if is_low else measured)
    if instructions.puts_the_worst_first(question):
        return _doubt_of_words(question, ends, is_trusted=True)
    found, says_rank = _fit(roles), instructions.speaks_of_ranks(question)
    if found.with_one_zero > 0.5 and found.fractional < 0.5:
        if cells == {"0", "1"} and items and not says_rank:
            return Doubt(f"a 1 under {where} could be a win, or second place", End.HIGH)
        if says_rank or max(found.ranks, found.dense) >= 0.5:
            return Doubt(f"a 0 under {where} could mean first, or not ranked", End.LOW)
    is_stated = is_trusted or says_rank or any("rank" in c.words and c.is_about_the_row for c in table.free)
    forward = max(found.ranks, found.dense if is_stated else 0)
    if found.from_the_top > forward and found.from_the_top >= MOST:
        # Voters also give the last rank to all that they dislike.
        cause = f"the ties under {where} may mean that the largest number is best"
        return Doubt(cause, End.ONE if found.untied > 0.5 else End.HIGH)
    if forward < MOST and (code := _code_for_a_blank(roles)):
        return Doubt(f"{code} under {where} may be a code for not ranked", End.ONE, code)
    # Raters who may tie items often skip numbers too.
    is_loose = "rank" in question.split() and len(items) > 1
    is_loose = is_loose and not any(NON_FINISHER > value > len(ranks) for c in ranks for value in c.numbers)
    has_gaps_only = (
        found.untied >= 0.5 and found.fractional < 1 - MOST and (is_named or found.with_a_first >= 0.5)
    )
    if not (forward >= MOST or is_loose or (is_stated and has_gaps_only)):
        cause = f"the numbers under {where} are not ranks 1, 2, 3, …, so they may be ratings"
        return Doubt(cause, End.ONE if says_rank else measured)
    if doubt := _doubt_of_words(question, ends, is_trusted):
        return doubt
    if is_stated or (not items and _look_cut_short(ranks)):
        return None
    return Doubt(f"nothing says whether the numbers under {where} are ranks or points", End.ONE)


def _doubt_of_result(items: Columns, result: Column) -> Doubt | None:
    """A 1 under `a_won` is a win for the first item. Under `label`, the numbers more often count the sides."""
    if "white" in items[0].words and {"1-0", "0-1"} & set(result.samples):
        return None
    first, second, title = (set(column.words) for column in (*items, result))
    are_numbers = any(cell.lstrip("-").isdecimal() for cell in result.samples)
    is_about_first = title & (first - second) or title & {"result", "outcome", "won", "win", "wins", "score"}
    is_low = bool(title & (second - first) or (are_numbers and not is_about_first)) != (result.polarity < 0)
    return Doubt(
        f"the cells under {quoted(result)} do not say which side won", End.LOW if is_low else End.HIGH
    )


def _doubt_of_order(roles: ColumnRoles, is_named: bool) -> Doubt | None:
    columns, ends = roles.get(Role.ITEM) or roles[Role.ORDER], possible_ends(roles)
    first, last = columns[0], columns[-1]
    if Role.ORDER in roles:
        if any(" < " in cell for cell in first.samples):
            return Doubt(f"the sign < under {quoted(first)} may put the worst first", End.LAST)
        return _doubt_of_words(first.title, ends, is_named)
    if (last.polarity > first.polarity or first.polarity < 0) and not titles.is_question(first.title):
        return Doubt(f"the titles {quoted(*columns)} suggest that the worst comes first", End.LAST)
    place = titles.place(first.title)
    # What stands before `1st choice` is what was chosen, as in `Mayor: 1st choice`.
    is_chosen = bool(
        place and titles.names_a_choice(first.title) and not instructions.unexplained(place.after)
    )
    return _doubt_of_words(
        first.title, ends, is_named or is_chosen, f"{place.before}, {place.after}" if place else ""
    )


def doubt_of_end(table: SourceTable, roles: ColumnRoles, is_named: bool) -> Doubt | None:
    """Why the usual end may not be the best. `is_named` if the user has named the layout or its columns."""
    if not (ends := possible_ends(roles)):
        return None
    if Role.RESULT in roles:
        return _doubt_of_result(roles[Role.ITEM], *roles[Role.RESULT])
    if instructions.stated_direction(table.grid.sheet) is End.LAST:
        return Doubt(f"the sheet's name {table.grid.sheet!r} suggests that the worst comes first", ends[-1])
    for caption in table.grid.captions:
        is_about_ranks = instructions.speaks_of_ranks(caption) or instructions.names_an_end(caption)
        if (is_about_ranks or "=" in caption or not table.grid.header) and (
            doubt := _doubt_of_words(caption, ends, is_named)
        ):
            return doubt
    return (
        _doubt_of_numbers(table, roles, is_named) if Role.RANK in roles else _doubt_of_order(roles, is_named)
    )
