"""Chooses the one reading that a table supports, or refuses with the options that would work."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from bordatheory.errors import InputError
from bordatheory.reading import advice
from bordatheory.reading.applying import apply
from bordatheory.reading.columns import quoted
from bordatheory.reading.direction import Doubt, doubt_of_end, possible_ends
from bordatheory.reading.grid import Grid
from bordatheory.reading.layouts import LAYOUTS
from bordatheory.reading.layouts.layout import Layout, Proposal
from bordatheory.reading.leftovers import Question, complete
from bordatheory.reading.reading import End, Reading, Role
from bordatheory.reading.request import Request, column_called

_MAX_ADVISED = 4
_ROWS_TRIED = 2_000


@dataclass(frozen=True)
class _Candidate:
    grid: Grid
    request: Request
    layout: Layout
    proposal: Proposal

    @cached_property
    def reading(self) -> Reading:
        columns = self.proposal.columns
        roles = self.layout.roles(self.grid, columns) if len(set(columns)) == len(columns) else None
        if roles is None:
            raise InputError(
                f"the {self.layout.name} layout needs {self.layout.takes}, but has {quoted(self.grid, columns)}"
            )
        best = self.request.best or next(iter(possible_ends(roles)), None)
        return Reading(self.layout.name, roles, best, tuple(map(self.grid.title, range(self.grid.width))))

    @property
    def ends(self) -> tuple[End, ...]:
        return possible_ends(self.reading.roles)

    @cached_property
    def doubt(self) -> Doubt | None:
        """What the file and the user together leave open about the layout or its best end."""
        is_named = bool(self.request.layout or self.request.columns)
        if self.proposal.doubt and not is_named:
            return Doubt(self.proposal.doubt)
        return None if self.request.best else doubt_of_end(self.grid, self.reading.roles, is_named)

    def completed(self, passed_over: set[int] | None) -> tuple[Reading, list[Question]]:
        return complete(self.grid, self.reading, self.request.roles(self.grid), passed_over)

    def working(self) -> list[Reading]:
        """With each end that is open, and that the first rows bear out."""
        is_open = not self.request.best and (self.doubt or self.proposal.doubt)
        found: dict[End | None, Reading] = {}
        likeliest = self.doubt and self.doubt.likeliest
        ends = sorted(self.ends, key=lambda end: end is not likeliest)
        for end in ends if is_open and ends else [self.reading.best]:
            with suppress(InputError):
                apply(self.grid.rows(slice(_ROWS_TRIED)), replace(self.reading, best=end), skip_bad_rows=True)
                found[end] = replace(self.reading, best=end)
        if End.ONE in found and not any("0" in self.grid.samples[c] for c in self.reading[Role.RANK]):
            found.pop(End.LOW, None)
        return list(found.values())


def _proposed(grid: Grid, request: Request) -> Iterator[_Candidate]:
    for layout in [LAYOUTS[request.layout]] if request.layout else LAYOUTS.values():
        for proposal in layout.propose(grid):
            yield _Candidate(grid, request, layout, proposal)


def _sure_columns(grid: Grid, request: Request) -> set[int]:
    """Those of every reading that stands without help. A user who names other columns has passed these over."""
    candidates = _proposed(grid, replace(request, layout=None, columns=(), best=None))
    return {
        column for candidate in candidates if not candidate.doubt for column in candidate.proposal.columns
    }


def _with_columns(grid: Grid, request: Request) -> list[_Candidate]:
    """The user's columns, in the layout that they named or else in those that the file suggests for them."""
    columns = [column_called(grid, title) for title in request.columns]
    if clash := [column for column in columns if column in grid.reserved - grid.units]:
        raise InputError(f"--columns names {quoted(grid, clash)}, and so does --ignore or --count")
    if request.layout:
        return [_Candidate(grid, request, LAYOUTS[request.layout], Proposal(columns))]
    alone = replace(grid, reserved=frozenset(range(grid.width)) - set(columns), units=frozenset())
    found = [
        c
        for table in (alone, grid)
        for c in _proposed(table, request)
        if set(columns) <= set(c.proposal.columns)
    ]
    names = dict.fromkeys(c.layout.name for c in [c for c in found if not c.proposal.doubt] or found)
    fitting = [LAYOUTS[name] for name in names or LAYOUTS if LAYOUTS[name].roles(grid, columns)]
    if not names:
        raise InputError(
            f"name the layout of those columns with --layout: {', '.join(c.name for c in fitting)}"
        )
    return [_Candidate(grid, request, layout, Proposal(columns)) for layout in fitting]


def _no_candidate(request: Request) -> InputError:
    if request.layout:
        return InputError(
            f"name {LAYOUTS[request.layout].takes} with --columns; the titles leave them unclear"
        )
    kinds = advice.as_text(
        [(f"--layout {name}", f"with --columns for {kind.takes}") for name, kind in LAYOUTS.items()]
    )
    return InputError(
        f"no layout fits the table. Separate cells with commas, semicolons or tabs, or name one:{kinds}"
    )


def _about_columns(grid: Grid, questions: Sequence[Question]) -> str:
    more = f", and so on for {len(questions) - 2} more" * (len(questions) > 2)
    causes = "; ".join(question.cause for question in questions[:2]) + more
    return f"{causes}. Add what is true:{advice.as_text(list(advice.for_questions(grid, questions)))}"


def _refusal(grid: Grid, request: Request, candidates: Sequence[_Candidate]) -> InputError:
    working = [(candidate, readings) for candidate in candidates if (readings := candidate.working())]
    if not working:
        # Its own error names the line.
        apply(grid, candidates[0].reading, request.skip_bad_rows)
        return _no_candidate(request)
    sure = [candidate for candidate, _ in working if not candidate.doubt]
    titled = [entry for entry in working if not entry[0].proposal.doubt]
    passed_over = _sure_columns(grid, request)
    if len(sure) == 1:
        questions = sure[0].completed(passed_over if request.columns else None)[1]
        asked = {
            column
            for question in questions
            if question.may_be is not Role.UNIT
            for column in question.columns
        }
        working = [
            (c, readings) for c, readings in working if c is sure[0] or asked & set(c.proposal.columns)
        ]
        if all(c is sure[0] or (c.layout.name == "matrix" and c.doubt) for c, _ in working):
            return InputError(_about_columns(grid, questions))
        cause = questions[0].cause
    else:
        working = [entry for entry in working if entry[0] in sure] or titled + [
            e for e in working if e not in titled
        ]
        doubt = working[0][0].doubt
        cause = doubt.cause if doubt else "the table can be read in more than one way"
    options = []
    for candidate, readings in working[:_MAX_ADVISED]:
        left = list(advice.for_questions(grid, candidate.completed(passed_over)[1]))
        also = "".join(f"; add {option} {condition}" for option, condition in left)
        for reading in readings:
            option, condition = advice.for_reading(grid, reading, candidate.proposal.columns)
            options.append((option, condition + also))
    return InputError(f"{cause}. Pass the options that are true of this file:{advice.as_text(options)}")


def _ranking_columns(reading: Reading) -> set[int]:
    return reading.used - {*reading[Role.IGNORED], *reading[Role.KEY], *reading[Role.UNIT]}


def choose(grid: Grid, request: Request) -> tuple[Grid, Reading]:
    given = request.roles(grid)
    reserved = frozenset(column for columns in given.values() for column in columns)
    grid = replace(grid, reserved=reserved, units=frozenset(given.get(Role.UNIT, ())))
    candidates = _with_columns(grid, request) if request.columns else list(_proposed(grid, request))
    if request.layout:
        candidates = [candidate for candidate in candidates if not candidate.proposal.doubt] or candidates
    if not candidates:
        raise _no_candidate(request)
    if request.best:
        ends = dict.fromkeys(end for candidate in candidates for end in candidate.ends)
        candidates = [candidate for candidate in candidates if request.best in candidate.ends]
        if not candidates:
            hint = f"it takes {', '.join(ends)}" if ends else "its columns say who won"
            raise InputError(f"--best {request.best} does not fit this table: {hint}")
    passed_over = _sure_columns(grid, request) if request.columns else None
    completed = [candidate.completed(passed_over) for candidate in candidates if not candidate.doubt]
    ready = [reading for reading, questions in completed if not questions]
    # A reading must account for every column that a rival would use.
    if len(ready) != 1 or any(
        _ranking_columns(other) & set(ready[0][Role.IGNORED]) for other, _ in completed
    ):
        raise _refusal(grid, request, candidates)
    return grid, ready[0]
