"""The columns that a layout does not use. Each is understood, or becomes a question."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from bordatheory.errors import InputError
from bordatheory.reading.drafts import Question
from bordatheory.reading.groups import joint
from bordatheory.reading.guessing import instructions, titles, words
from bordatheory.reading.guessing.columns import Column, Columns, SourceTable, as_option, indices, quoted
from bordatheory.reading.guessing.glossary import texts
from bordatheory.reading.guessing.laid_out import LaidOut
from bordatheory.reading.guessing.layouts import ColumnRoles, is_verdict
from bordatheory.reading.guessing.titles import Kind
from bordatheory.reading.guessing.units import about_groups, anonymous_words, find_units, is_label
from bordatheory.reading.rankings import Unranked
from bordatheory.reading.reading import End, Reading, Role

_REVERSED = {End.FIRST: End.LAST, End.ONE: End.HIGH}


def unexplained_outcomes(table: SourceTable, reading: Reading) -> int:
    """How many columns with a title such as `winner`, `rank` or `score` the reading leaves out."""
    laid_out = LaidOut(table, reading)
    outcomes = [c for c in table.filled if c.polarity or c.kind is Kind.RANK or titles.is_rating(c.title)]
    return sum(
        c.index not in reading.used and c.values > 1 and not laid_out.follows_the_ranks(c) for c in outcomes
    )


def _stated_roles(table: LaidOut, free: Columns) -> ColumnRoles:
    """The roles that titles give. In a survey's export, a title such as `Frequency` may be a question."""
    counts = [c for c in free if c.kind is Kind.COUNT and c.is_numeric and table.is_per_ranking(c)]
    counts = [column for column in counts if not table.is_total(column)]
    may_count = not (counts[1:] or table.has_tallies or table.is_survey or table.reading.layout == "by-judge")
    return {
        Role.UNRANKED: [c for c in free if c.title == "unranked" and set(c.samples) <= set(Unranked)][:1],
        Role.COUNT: counts if may_count else [],
        Role.SHOWN: [
            c for c in free if c.kind is Kind.SHOWN and c.cells.all() and not table.is_per_ranking(c)
        ][:1],
        Role.STATUS: [column for column in free if column.kind is Kind.STATUS],
    }


def _legends(table: LaidOut, columns: Columns) -> dict[Column, str]:
    """Titles and stray notes such as `5 = best`, by their column."""
    found = {}
    for column in columns:
        if not (column.samples and (column.is_numeric or table.is_another_question(column))):
            notes = [cell for cell in column.samples if re.search(r"\d ?=|= ?\d|\d (is|means|being) ", cell)]
            said = [column.title, *notes] if column.words[1:] else notes
            for text in said:
                if instructions.stated_direction(text) is End.LAST:
                    found[column] = text
    return found


def _about_direction(
    constants: Columns, legends: dict[Column, str], best: End | None
) -> tuple[End | None, list[Question]]:
    """The draft's end, and a question for each column that could state one."""
    causes = {
        column: f"the legend {text[:80]!r} could bear on who is best." for column, text in legends.items()
    }
    is_reversed = bool(legends)
    for column in constants:
        said = column.samples[0]
        text = titles.plain(f"{column.title} {said}")
        is_affirmed = titles.plain(said) in ("true", "yes") or instructions.says_best_first(said)
        if not (is_affirmed and instructions.says_best_first(text)):
            is_denied = said.casefold() in ("false", "0", "no", "n", "f", "off")
            is_reversed |= (
                instructions.says_best_first(text) if is_denied else instructions.puts_the_worst_first(text)
            )
            where = "throughout" if column.cells.all() else "in some rows"
            causes[column] = f"{quoted(column)} says {said[:60]!r} {where}, which could bear on who is best."
    if best and is_reversed:
        best = _REVERSED.get(best, best)
    if best is None:
        return None, [
            Question(f"{cause} The draft ignores it.", {"ignore": as_option(c)})
            for c, cause in causes.items()
        ]
    return best, [
        Question(f"{cause} In the draft, {best.meaning}.", {"best": best.value}) for cause in causes.values()
    ]


def _refuse_mixed_directions(columns: Columns) -> None:
    """No one end is best where a column says `ascending` in some rows and `descending` in others."""
    for column in columns:
        said = set(column.samples)
        if len(said) == 2 and len(set(map(instructions.stated_direction, said)) - {None}) == 2:
            raise InputError(
                f"{quoted(column)} says {min(said)!r} in some rows and {max(said)!r} in others, so no one end is best. "
                "Put all the rankings in one direction or, if the column means something else, pass it to --ignore."
            )


def _about_answers(table: LaidOut, unknown: Columns, is_alone: bool, is_chosen: bool) -> Iterator[Question]:
    """Numbers, names and verdicts. `is_chosen` if the user has named the layout's columns, and passed these over."""

    def is_likely_count(column: Column) -> bool:
        """By its title, or as the one other column of a table in which no ranking comes twice."""
        if (
            table.reading[Role.COUNT]
            or not table.could_count(column)
            or not all(map(str.isdecimal, column.samples))
        ):
            return False
        answers = table.answers
        return titles.may_count(column.title) or (
            is_alone and not table.key and joint(*answers).max() + 1 == len(table.grid)
        )

    def could_change_the_result(column: Column) -> bool:
        is_outcome = column.kind is Kind.RANK or titles.is_rating(column.title)
        if column.is_numeric or (not table.items and column.numeric_share >= 0.1):
            return not is_chosen or (table.could_count(column) and not is_outcome)
        if table.names_items(column):
            return not is_chosen and not (table.reading[Role.ORDER] and titles.is_question(column.title))
        is_outcome = is_outcome or is_verdict(column) or bool(titles.place(column.title))
        return is_outcome and not is_chosen and "?" not in column.title

    weights = [column for column in unknown if column.kind is Kind.WEIGHT and column.is_numeric]
    counts = [column for column in unknown if column not in weights and is_likely_count(column)]
    counts = [] if counts[1:] or table.reading.layout == "by-judge" else counts
    if weights:
        cause = f"{quoted(*weights)} holds weights. The guarantee does not cover a survey weight."
        yield Question(
            f"{cause} The draft ignores them; if they do count people, use --count.",
            {"ignore": as_option(*weights)},
        )
    if counts:
        cause = f"the numbers under {quoted(*counts)} could change the result."
        yield Question(
            f"{cause} In the draft they count who gave each ranking; if not, use --ignore.",
            {"count": as_option(*counts)},
        )
    if others := [c for c in unknown if c not in (*weights, *counts) and could_change_the_result(c)]:
        cause = f"the cells under {quoted(*others)} could change the result."
        yield Question(
            f"{cause} The draft ignores them; --columns or --count can give one a role.",
            {"ignore": as_option(*others)},
        )


def account_for_the_rest(
    table: SourceTable,
    reading: Reading,
    given: dict[Role, list[int]],
    is_best_given: bool,
    passed_over: Collection[int] | None,
) -> tuple[Reading, list[Question]]:
    """The reading with a role for every column, and the questions that this leaves open.

    `given` are the user's roles. Where the user named the layout's columns, `passed_over` holds their rivals.
    """
    free = [column for column in table.filled if column.index not in reading.used]
    stated = _stated_roles(LaidOut(table, reading), free)
    roles = {**reading.roles, **{role: indices(columns) for role, columns in stated.items()}, **given}
    laid_out, is_by_judge = LaidOut(table, replace(reading, roles=roles)), reading.layout == "by-judge"
    rest = [column for column in free if column.index not in laid_out.reading.used]
    units = laid_out.columns(Role.UNIT) if Role.UNIT in given or is_by_judge else find_units(laid_out, rest)
    rest = [column for column in rest if column not in units]
    asked = [column for column in rest if column.index not in (passed_over or ())]
    constants = [c for c in asked if c.values == 1 and not is_by_judge and laid_out.may_state_a_direction(c)]
    unknown = [
        c
        for c in asked
        if (c.values > 1 or laid_out.names_items(c))
        and not laid_out.is_understood(c)
        and not (is_label(c) and laid_out.repeats(c))
    ]
    best, questions = reading.best, list[Question]()
    if best:
        _refuse_mixed_directions(asked)
    if not is_best_given:
        unused = [
            c for c in table.free if best and c.index not in laid_out.reading.used and c not in constants
        ]
        best, questions = _about_direction(constants, _legends(laid_out, unused), best)
    questions += _about_answers(laid_out, unknown, len(rest) == 1, passed_over is not None)
    if not is_by_judge:
        questions += about_groups(laid_out, asked, units, given)
    roles |= {
        Role.UNIT: indices(units[:1]),
        Role.IGNORED: sorted([*given.get(Role.IGNORED, ()), *indices(rest)]),
    }
    return replace(
        reading,
        best=best,
        roles={role: tuple(columns) for role, columns in roles.items() if columns},
        constants={reading.titles[column.index]: column.samples[0] for column in constants},
        rejected=tuple(filter(words.marks_invalid, texts(table.grid, roles[Role.STATUS]))),
        anonymous=anonymous_words(units[0]) if units else (),
        unit_required=bool(units) and units[0].kind in titles.UNITS,
    ), questions
