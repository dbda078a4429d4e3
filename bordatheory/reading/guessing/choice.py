"""Chooses a table's reading where all that could matter is understood, and otherwise raises the open questions."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum, auto
from typing import NamedTuple

from bordatheory.errors import InputError
from bordatheory.reading import listing
from bordatheory.reading.applying import apply
from bordatheory.reading.cells import BLANK, blanked
from bordatheory.reading.drafts import DraftError, Question
from bordatheory.reading.grid import Grid
from bordatheory.reading.guessing import ballots, comparisons, item_rows, titles, words
from bordatheory.reading.guessing.columns import (
    Column,
    SourceTable,
    as_option,
    indices,
    numbers_under,
    quoted,
    sampled_rows,
    sharing_values,
)
from bordatheory.reading.guessing.direction import Doubt, doubt_of_end
from bordatheory.reading.guessing.families import as_family, families, grid_questions
from bordatheory.reading.guessing.glossary import with_glossary
from bordatheory.reading.guessing.layouts import LAYOUTS, ColumnRoles, Proposal, has_both_marks, roles_of
from bordatheory.reading.guessing.other_columns import account_for_the_rest, unexplained_outcomes
from bordatheory.reading.guessing.titles import Kind
from bordatheory.reading.reading import End, Reading, Role, possible_ends
from bordatheory.reading.request import Request, columns_called

_ROWS_TRIED = 2_000
_MOST_TRIED = 12
_MEANINGS = {
    Role.KEY: "rows that agree in {} make one ranking",
    Role.ITEM: "the items are named under {}",
    Role.ORDER: "the items are listed under {}",
    Role.RANK: "how good each is stands under {}",
    Role.RESULT: "{} says who won",
    Role.MARK: "{} marks the best with 1",
    Role.WORST_MARK: "{} marks the worst",
    Role.BEST: "the best is picked under {}",
    Role.WORST: "the worst is picked under {}",
    Role.WINS: "{} count the wins of each",
    Role.TIES: "{} counts their ties",
}


class _Support(IntEnum):
    """How well a file supports a reading, from the best to the worst."""

    TITLES = auto()
    TITLES_BUT_NO_DIRECTION = auto()
    ITEMS_IN_CELLS = auto()
    # Almost any table could be one of numbers or of names, so these come late.
    ANY_NUMBERS = auto()
    ANY_LISTS = auto()
    ANY_NAMES = auto()
    NO_ITEMS = auto()


class _Candidate(NamedTuple):
    proposal: Proposal
    roles: ColumnRoles
    reading: Reading
    doubt: Doubt | None
    """About which end is best."""
    support: _Support


def _proposals(table: SourceTable, layout: str | None) -> list[Proposal]:
    """Of this layout, or else of any, in the order of `LAYOUTS`."""
    found = [*ballots.proposals(table), *item_rows.proposals(table), *comparisons.proposals(table)]
    return [proposal for name in LAYOUTS for proposal in found if proposal.layout == name == (layout or name)]


def _with_named_columns(table: SourceTable, request: Request, reserved: set[int]) -> list[Proposal]:
    """In the layout that the user named, or else in those that the file suggests for these columns."""
    known = {column.index: column for column in (*table.free, *table.keys)}
    columns = [
        known.get(index) or Column(table.grid, index) for index in columns_called(table.grid, request.columns)
    ]
    if clash := [column for column in columns if column.index in reserved and column not in table.keys]:
        raise InputError(f"--columns names {quoted(*clash)}, and so does --ignore or --count")
    if request.layout:
        return [Proposal(request.layout, columns)]
    alone = SourceTable(table.grid, sorted(set(columns), key=lambda column: column.index))
    found = [
        p for p in (*_proposals(alone, None), *_proposals(table, None)) if set(columns) <= set(p.columns)
    ]
    names = dict.fromkeys([p.layout for p in found if not p.doubt] or [p.layout for p in found])
    fitting = [name for name in names or LAYOUTS if len(columns) in LAYOUTS[name].sizes]
    if not names:
        raise InputError(f"name the layout of those columns with --layout: {', '.join(fitting)}")
    return [Proposal(name, columns) for name in fitting]


def _has_items(table: SourceTable, roles: ColumnRoles) -> bool:
    """Whether the columns of the items look like that."""
    items = roles.get(Role.ITEM, ())
    if not items:
        return list(roles.get(Role.RANK, ())) in grid_questions(table.free)
    if not items[1:]:
        is_list = listing.separator_of(items[0].samples) not in (None, ",")
        return items[0].kind is Kind.ITEM or not (items[0].is_numeric or is_list)
    are_ranks = all(len(cell) == 1 and cell.isdecimal() for column in items for cell in column.samples)
    are_flags = all(cell.casefold() in ("true", "false", "yes", "no") for cell in items[0].samples)
    return not (are_ranks or are_flags) and bool(as_family(items) or sharing_values(items) == list(items))


def _support(table: SourceTable, proposal: Proposal, roles: ColumnRoles, doubt: Doubt | None) -> _Support:
    layout, end = proposal.layout, doubt.likeliest if doubt else None
    if not proposal.doubt:
        if not doubt or (layout == "long" and end is End.LOW and "rank" in proposal.columns[-1].words):
            return _Support.TITLES
        is_evident = layout != "matrix" or end is End.ONE or _has_items(table, roles)
        return _Support.TITLES_BUT_NO_DIRECTION if is_evident else _Support.ANY_NUMBERS
    is_series = layout == "wide" and as_family(proposal.columns) and not proposal.columns[0].is_numeric
    if layout in ("wide", "matrix", "cell") and not (is_series and proposal.columns[2:]):
        return _Support.ANY_LISTS if layout == "cell" else _Support.ANY_NAMES
    return _Support.ITEMS_IN_CELLS if _has_items(table, roles) else _Support.NO_ITEMS


def _candidates(
    table: SourceTable, found: Sequence[Proposal], request: Request, base: Reading
) -> list[_Candidate]:
    """The proposals that fit the user's --best, each with its likeliest end. The best supported comes first."""
    if request.layout:
        found = [p for p in found if not p.doubt] or [p._replace(doubt="") for p in found]
    candidates, all_ends = [], dict[End, None]()
    for proposal in found:
        roles = roles_of(proposal)
        ends = possible_ends(roles)
        all_ends |= dict.fromkeys(ends)
        if request.best in (None, *ends):
            doubt = doubt_of_end(table, roles, bool(request.layout or request.columns))
            support, doubt = _support(table, proposal, roles, doubt), None if request.best else doubt
            reading = replace(
                base,
                layout=proposal.layout,
                roles={role: indices(columns) for role, columns in roles.items()},
                best=request.best or (doubt.likeliest if doubt else next(iter(ends), None)),
                blanks=[*request.blank, *([doubt.code] if doubt and doubt.code else [])],
            )
            candidates.append(_Candidate(proposal, roles, reading, doubt, support))
    if found and not candidates:
        hint = f"it takes {', '.join(all_ends)}" if all_ends else "its columns say who won"
        raise InputError(f"--best {request.best} does not fit this table: {hint}")
    return sorted(candidates, key=lambda candidate: candidate.support)[:_MOST_TRIED]


def _tried(rows: Grid, candidate: _Candidate, may_have_slips: bool) -> _Candidate | None:
    """With the likeliest end that the rows bear out, or None if they contradict it."""
    reading = candidate.reading
    ignored = [column for column in rows.filled if column not in reading.used]
    for best in (reading.best, End.LOW) if candidate.doubt and reading.best is End.ONE else (reading.best,):
        trial = replace(reading, best=best, roles={**reading.roles, Role.IGNORED: ignored})
        try:
            works = apply(rows, with_glossary(rows, trial)).lengths.max(initial=0) > 1
        except InputError as error:
            works = may_have_slips and isinstance(error, DraftError)
        if works:
            return candidate._replace(reading=replace(reading, best=best))
    return None


def _working(grid: Grid, candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """Those that the first rows bear out. One that its titles support may have a few bad rows."""
    if len(candidates) == 1 and candidates[0].support is _Support.TITLES:
        return list(candidates)

    def first_rankings(candidate: _Candidate) -> Grid:
        key = candidate.roles.get(Role.KEY)
        return grid.rows(slice(_ROWS_TRIED) if not key else sampled_rows(key))

    titled = [candidate for candidate in candidates if candidate.support <= _Support.TITLES_BUT_NO_DIRECTION]
    for is_lenient in (False, True):
        found = [
            t for c in candidates if (t := _tried(first_rankings(c), c, is_lenient or not c.proposal.doubt))
        ]
        if found and (found[0].support <= _Support.TITLES_BUT_NO_DIRECTION or not titled):
            return found
    # What the titles say is contradicted by a cell, and its error will name the line.
    return [candidate._replace(doubt=None) for candidate in candidates if not candidate.proposal.doubt][:1]


def _shortcomings(table: SourceTable, candidate: _Candidate) -> tuple[int, ...]:
    """Orders readings that are equally well supported. The one that explains the most comes first."""
    roles, rows = candidate.roles, table.grid.rows(slice(_ROWS_TRIED))
    items = rows.distinct(rows.codes[:, candidate.reading[Role.ITEM]])
    has_gaps = (
        Role.KEY in roles
        and Role.RANK in roles
        and bool((numbers_under(roles[Role.RANK], rows) == BLANK).any())
    )
    return (
        2 * len(items) > max(len(rows), 20),
        "overall" not in candidate.proposal.columns[-1].words,
        # Marks are proposed only where no rank or score explains them, so a rank beside them is a place on the screen.
        not (Role.MARK in roles and (Role.WORST_MARK in roles or has_both_marks(*roles[Role.MARK]))),
        unexplained_outcomes(table, candidate.reading),
        has_gaps,
        -len(candidate.proposal.columns) if candidate.reading.lists_what_was_shown else 0,
    )


def _layout_options(candidate: _Candidate) -> dict[str, str]:
    layout, columns, _ = candidate.proposal
    return {"layout": layout, "columns": as_option(*columns)}


def _about_layout(chosen: _Candidate, rivals: Sequence[_Candidate]) -> Question:
    layout, roles = chosen.proposal.layout, chosen.roles
    facts = [meaning.format(quoted(*roles[role])) for role, meaning in _MEANINGS.items() if role in roles]
    if layout == "matrix":
        facts = [f"{quoted(*roles[Role.RANK])} are the items"]
    elif layout == "by-judge":
        facts[1:] = [f"each of {quoted(*roles[Role.RANK])} ranks them"]
    cause = chosen.proposal.doubt or "the table can be read in more than one way"
    text = f"{cause}. In the draft, {', and '.join(facts)}."
    for other in map(_layout_options, rivals[:1]):
        text += f" Another is --layout {other['layout']} --columns {shlex.quote(other['columns'])}."
    return Question(text, _layout_options(chosen))


def _about_end(chosen: _Candidate, best: End | None) -> Iterator[Question]:
    """`best` is the draft's end, or None if there is nothing to ask."""
    doubt = chosen.doubt
    if best and (doubt or chosen.proposal.doubt):
        taken = best.meaning
        if Role.RESULT in chosen.roles:
            taken = f"the largest number, or a win, is for {quoted(chosen.roles[Role.ITEM][best is End.LOW])}"
        other = {End.HIGH: End.LOW, End.FIRST: End.LAST, End.LAST: End.FIRST}.get(best, End.HIGH)
        cause = doubt.cause if doubt else "no title says which end is best"
        code = {"blank": doubt.code} if doubt and doubt.code else {}
        yield Question(
            f"{cause}. In the draft, {taken}; if not, use --best {other}.", {"best": best.value, **code}
        )


def _chosen(table: SourceTable, working: Sequence[_Candidate], request: Request) -> _Candidate:
    """The one reading that the file establishes. Raises DraftError with the likeliest if there is none."""
    equals = [candidate for candidate in working if candidate.support == working[0].support]
    # Of readings that are equally well supported, one may take in the columns of all the others.
    widest = [
        c
        for c in equals
        if all(set(o.proposal.columns) < set(c.proposal.columns) for o in equals if o is not c)
    ]
    if widest and not widest[0].proposal.doubt:
        chosen = widest[0]
    else:
        chosen = min(equals, key=lambda candidate: _shortcomings(table, candidate))
    layout, columns, doubt = chosen.proposal
    if (
        layout == "wide"
        and doubt
        and any({"a", "left", "home", "white"} & set(sides) for sides in families(columns))
    ):
        raise InputError(
            f"{quoted(*columns)} look like sides, but no column is the winner's. It must hold an item's name, or a "
            "side such as left or B; then name it last in --columns, with --layout pairs."
        )
    rivals = [candidate for candidate in working if candidate is not chosen and not candidate.proposal.doubt]
    is_bare = chosen.support is _Support.ANY_NUMBERS and not (
        request.best or request.layout or request.columns
    )
    if doubt or not widest or (rivals and chosen.doubt) or (is_bare and working[1:]):
        others = rivals or [c for c in (working if is_bare else equals) if c is not chosen]
        raise DraftError(
            [
                _about_layout(chosen, others),
                *_about_end(chosen, None if request.best else chosen.reading.best),
            ]
        )
    return chosen


def _without_blanks(grid: Grid, request: Request) -> Grid:
    """Codes for a blank must not pass for ranks, nor for items that come twice."""
    columns = SourceTable.of(grid).filled
    items = [
        column for column in columns if column.kind is Kind.ITEM or column.words in (["choice"], ["name"])
    ]
    grid = blanked(grid, [column.index for column in columns if not column.is_about_the_row], request.blank)
    return blanked(
        grid, indices(items), {cell for c in items for cell in c.samples if words.is_spelled_blank(cell)}
    )


def guess(grid: Grid, request: Request, base: Reading) -> Reading:
    """The grid's reading, given what the user has said, and a `base` that says how the grid was framed.

    Raises:
        DraftError: The file leaves questions open.
        InputError: No reading fits.
    """
    given = request.roles(grid)
    reserved = {column for columns in given.values() for column in columns}
    keys = {*given.get(Role.UNIT, ()), *given.get(Role.SEGMENT, ())}
    whole, answers = SourceTable.of(grid, reserved, keys), _without_blanks(grid, request)
    table = whole if answers is grid else SourceTable.of(answers, reserved, keys)
    found = (
        _with_named_columns(table, request, reserved)
        if request.columns
        else _proposals(table, request.layout)
    )
    if not (working := _working(grid, _candidates(table, found, request, base))):
        if request.layout:
            raise InputError(
                f"name {LAYOUTS[request.layout].takes} with --columns; the titles leave them unclear"
            )
        raise InputError(
            "no layout fits the table. Separate cells with commas, semicolons or tabs, or name a layout and its "
            f"columns with --layout and --columns, as in docs/file-formats.md. The layouts are {', '.join(LAYOUTS)}."
        )
    chosen = _chosen(table, working, request)
    reading, passed_over = chosen.reading, None
    if key := reading[Role.KEY]:
        reading = replace(
            reading, roles={**reading.roles, Role.KEY: [*dict.fromkeys((*key, *given.get(Role.SEGMENT, ())))]}
        )
    if request.columns:
        rivals = (
            column
            for proposal in _proposals(table, None)
            if not proposal.doubt
            for column in proposal.columns
        )
        passed_over = {column.index for column in rivals if not titles.may_count(column.title)}
    reading, questions = account_for_the_rest(whole, reading, given, bool(request.best), passed_over)
    if questions := [*_about_end(chosen, reading.best), *questions]:
        raise DraftError(questions)
    return with_glossary(grid, reading)
