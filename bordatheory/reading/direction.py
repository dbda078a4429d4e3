"""Which end of a ranking is best, and whether the file leaves that in doubt."""

import math
import re
from typing import NamedTuple

from bordatheory.reading import instructions, surveys, titles, words
from bordatheory.reading.columns import blanked, numbers, quoted, sampled_rankings
from bordatheory.reading.grid import Grid
from bordatheory.reading.patterns import MOST, Fit, fit, fit_of_rows
from bordatheory.reading.reading import End, Role, Roles


class Doubt(NamedTuple):
    cause: str
    likeliest: End | None = None
    code: str | None = None
    """A number that seems to stand for a blank."""


def possible_ends(roles: Roles) -> tuple[End, ...]:
    """The usual one comes first. There are none where the roles say who won."""
    if Role.RANK in roles:
        return End.ONE, End.LOW, End.HIGH
    if Role.RESULT in roles:
        return End.HIGH, End.LOW
    return (End.FIRST, End.LAST) if set(roles) <= {Role.ITEM, Role.ORDER} else ()


def _fit(grid: Grid, roles: Roles) -> Fit:
    if Role.KEY not in roles:
        return fit_of_rows(grid, roles[Role.RANK])
    sample, rankings = sampled_rankings(grid, roles[Role.KEY])
    return fit(rankings, numbers(sample, sample.codes[:, roles[Role.RANK][0]]))


def _code_for_a_blank(grid: Grid, roles: Roles, cells: set[str]) -> str | None:
    """The largest or the smallest number, if it lies apart and the rest are ranks."""
    values = sorted({value for value in map(words.number_value, cells) if math.isfinite(value)})
    apart = [
        values[end]
        for end, next_one in ((-1, -2), (0, 1))
        if values[2:] and abs(values[end] - values[next_one]) > 1
    ]
    for code in (f"{value:g}" for value in apart):
        if _fit(blanked(grid, roles[Role.RANK], [code]), roles).ranks >= MOST:
            return code
    return None


def _doubt_of_numbers(grid: Grid, roles: Roles, is_named: bool) -> Doubt | None:
    columns = roles[Role.RANK]
    where, cells = quoted(grid, columns), {cell for column in columns for cell in grid.samples[column]}
    question = surveys.question_and_items(grid, columns)[0] if columns[1:] else grid.heading(columns[0])
    for text in (question, *cells):
        if instructions.puts_the_worst_first(text):
            return Doubt(f"{text.strip()[:80]!r} suggests that 1 is not the best", End.HIGH)
    if all(words.spelled_place(cell) or words.is_no_value(cell) for cell in cells):
        return None
    for text in (question, *grid.captions):
        if titles.is_rating(text) and not re.search(r"\brank (the|these|each|all|them)\b", text.casefold()):
            return Doubt(f"{text.strip()[:80]!r} suggests ratings", End.HIGH)
    found = _fit(grid, roles)
    if found.with_one_zero > 0.5:
        return Doubt(f"a 0 under {where} could mean first, or not ranked", End.LOW)
    is_stated = is_named or titles.is_rank(question) or titles.asks_to_rank(question)
    forward = max(found.ranks, found.dense * is_stated)
    if found.from_the_top > forward and found.from_the_top >= MOST:
        return Doubt(f"the ties under {where} suggest that the largest number is best", End.HIGH)
    if forward < MOST and (code := _code_for_a_blank(grid, roles, cells)):
        return Doubt(f"{code} under {where} may be a code for not ranked", End.ONE, code)
    # Raters who may tie items often skip numbers too.
    is_loose = (
        "rank" in question.split()
        and Role.ITEM in roles
        and Role.KEY not in roles
        and not any(words.NON_FINISHER > words.number_value(cell) > len(columns) for cell in cells)
    )
    has_gaps_only = (
        found.untied >= 0.5 and found.fractional < 1 - MOST and (is_named or found.with_a_first >= 0.5)
    )
    if forward >= MOST or is_loose or (is_stated and has_gaps_only):
        return None
    return Doubt(
        f"the numbers under {where} are not ranks 1, 2, 3, …, so they may be ratings",
        End.ONE if is_stated else End.HIGH,
    )


def doubt_of_end(grid: Grid, roles: Roles, is_named: bool) -> Doubt | None:
    """Why the usual end may not be the best. `is_named` if the user has named the layout or its columns."""
    if Role.RESULT in roles:
        return Doubt(f"the cells under {quoted(grid, roles[Role.RESULT])} do not say which side won")
    if not possible_ends(roles):
        return None
    for caption in grid.captions:
        if instructions.puts_the_worst_first(caption) and re.search(
            r"=|\b(to|first|rank\w*|is)\b|\d\W+(best|worst)", caption.casefold()
        ):
            return Doubt(f"{caption[:80]!r} suggests that the worst comes first", possible_ends(roles)[-1])
    if Role.RANK in roles:
        return _doubt_of_numbers(grid, roles, is_named)
    columns = roles.get(Role.ITEM) or roles[Role.ORDER]
    first, last = grid.heading(columns[0]), grid.heading(columns[-1])
    is_reversed = Role.ITEM in roles and (
        titles.polarity(last) > titles.polarity(first) or titles.polarity(first) < 0
    )
    if instructions.puts_the_worst_first(first) or (is_reversed and not titles.is_question(first)):
        return Doubt(f"the titles {quoted(grid, columns)} suggest that the worst comes first", End.LAST)
    return None
