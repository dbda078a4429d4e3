"""Chooses the one reading that a table supports."""

from dataclasses import replace

from bordatheory.errors import InputError
from bordatheory.reading import titles
from bordatheory.reading.candidates import Candidate, proposed, sure_columns
from bordatheory.reading.columns import blanked, quoted
from bordatheory.reading.grid import Grid
from bordatheory.reading.layouts import LAYOUTS
from bordatheory.reading.layouts.layout import Proposal
from bordatheory.reading.reading import Reading, Role
from bordatheory.reading.refusal import no_candidate, refusal
from bordatheory.reading.request import Request, columns_called


def _with_columns(grid: Grid, request: Request) -> list[Candidate]:
    """The user's columns, in the layout that they named or else in those that the file suggests for them."""
    columns = columns_called(grid, request.columns)
    if clash := [column for column in columns if column in grid.reserved - grid.units]:
        raise InputError(f"--columns names {quoted(grid, clash)}, and so does --ignore or --count")
    if request.layout:
        return [Candidate(grid, request, LAYOUTS[request.layout], Proposal(columns))]
    alone = replace(grid, reserved=frozenset(range(grid.width)) - set(columns), units=frozenset())
    found = [
        c
        for table in (alone, grid)
        for c in proposed(table, request)
        if set(columns) <= set(c.proposal.columns)
    ]
    names = dict.fromkeys(c.layout.name for c in [c for c in found if not c.proposal.doubt] or found)
    fitting = [LAYOUTS[name] for name in names or LAYOUTS if LAYOUTS[name].roles(grid, columns)]
    if not names:
        raise InputError(
            f"name the layout of those columns with --layout: {', '.join(c.name for c in fitting)}"
        )
    return [Candidate(grid, request, layout, Proposal(columns)) for layout in fitting]


def _ranking_columns(reading: Reading) -> set[int]:
    return reading.used - {
        *reading[Role.IGNORED],
        *reading[Role.KEY],
        *reading[Role.UNIT],
        *reading[Role.STATUS],
    }


def choose(grid: Grid, request: Request) -> tuple[Grid, Reading]:
    given = request.roles(grid)
    reserved = frozenset(column for columns in given.values() for column in columns)
    whole = replace(grid, reserved=reserved, units=frozenset(given.get(Role.UNIT, ())))
    grid = blanked(
        whole, [c for c in whole.columns if not titles.is_about_the_row(whole.heading(c))], request.blank
    )
    candidates = _with_columns(grid, request) if request.columns else list(proposed(grid, request))
    if request.layout:
        candidates = [candidate for candidate in candidates if not candidate.proposal.doubt] or candidates
    if not candidates:
        raise no_candidate(request)
    if request.best:
        ends = dict.fromkeys(end for candidate in candidates for end in candidate.ends)
        candidates = [candidate for candidate in candidates if request.best in candidate.ends]
        if not candidates:
            hint = f"it takes {', '.join(ends)}" if ends else "its columns say who won"
            raise InputError(f"--best {request.best} does not fit this table: {hint}")
    passed_over = sure_columns(grid, request) if request.columns else None
    completed = [candidate.completed(passed_over) for candidate in candidates if not candidate.doubt]
    ready = [reading for reading, questions in completed if not questions]
    # A reading must account for every column that a rival would use.
    if len(ready) != 1 or any(
        _ranking_columns(other) & set(ready[0][Role.IGNORED]) for other, _ in completed
    ):
        raise refusal(grid, request, candidates)
    return whole, ready[0]
