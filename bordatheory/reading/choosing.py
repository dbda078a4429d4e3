"""Chooses the one reading that a table supports, or refuses with the options that would work."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from bordatheory.errors import InputError
from bordatheory.reading import advice, titles
from bordatheory.reading.applying import apply
from bordatheory.reading.columns import blanked, quoted
from bordatheory.reading.direction import Doubt, doubt_of_end, possible_ends
from bordatheory.reading.grid import Grid
from bordatheory.reading.layouts import LAYOUTS
from bordatheory.reading.layouts.layout import Layout, Proposal
from bordatheory.reading.leftovers import Question, complete
from bordatheory.reading.reading import End, Reading, Role
from bordatheory.reading.request import Request, columns_called

_MAX_ADVISED = 4
_ROWS_TRIED = 2_000


@dataclass(frozen=True, eq=False)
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
        return Reading(
            self.layout.name,
            roles,
            best,
            tuple(map(self.grid.title, range(self.grid.width))),
            self.request.blank,
        )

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

    @property
    def code(self) -> str | None:
        return self.doubt.code if self.doubt else None

    def working(self, skip_bad_rows: bool) -> list[Reading]:
        """With each end that is open and that the first rows bear out, the likeliest first."""
        is_open = self.ends and not self.request.best and (self.doubt or self.proposal.doubt)
        likeliest = self.doubt and self.doubt.likeliest
        found: dict[End | None, Reading] = {}
        for end in (
            sorted(self.ends, key=lambda end: end is not likeliest) if is_open else [self.reading.best]
        ):
            reading = replace(
                self.reading, best=end, blanks=[self.code] if self.code and end is End.ONE else ()
            )
            with suppress(InputError):
                if (
                    apply(self.grid.rows(slice(_ROWS_TRIED)), reading, skip_bad_rows).lengths.max(initial=0)
                    > 1
                ):
                    found[end] = reading
        has_zero = any("0" in self.grid.samples[column] for column in self.reading[Role.RANK])
        if End.ONE in found and not has_zero and not self.code:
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
    columns = columns_called(grid, request.columns)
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


def _working(candidates: Sequence[_Candidate]) -> dict[_Candidate, list[Reading]]:
    """A reading that its titles support may have a few bad rows. A mere possibility must fit as it is."""
    found = {c: c.working(skip_bad_rows=c.request.skip_bad_rows or not c.proposal.doubt) for c in candidates}
    if not any(found.values()):
        found = {candidate: candidate.working(skip_bad_rows=True) for candidate in candidates}
    return {candidate: readings for candidate, readings in found.items() if readings}


def _refusal(grid: Grid, request: Request, candidates: Sequence[_Candidate]) -> InputError:
    working = _working(candidates)
    if not working:
        # Its own error names the line.
        apply(grid, candidates[0].reading, request.skip_bad_rows)
        return _no_candidate(request)
    sure = [candidate for candidate in working if not candidate.doubt]
    titled = [candidate for candidate in working if not candidate.proposal.doubt]
    passed_over = _sure_columns(grid, request)
    questions = sure[0].completed(passed_over if request.columns else None)[1] if len(sure) == 1 else []
    if questions:
        asked = {c for question in questions if question.may_be is not Role.UNIT for c in question.columns}
        rivals = [c for c in working if asked & set(c.proposal.columns) and c.layout.name != "matrix"]
        if not rivals:
            return InputError(_about_columns(grid, questions))
        advised, cause = sure + rivals, questions[0].cause
    else:
        # Almost any table could be one of names or of numbers, so those layouts come last.
        rest = sorted(
            (c for c in working if c not in titled),
            key=lambda c: (not c.layout.lists_what_was_shown, c.layout.name in ("wide", "matrix")),
        )
        advised = (
            sure
            if sure[1:]
            else titled
            + [
                c
                for c in rest
                if not titled or c.layout.lists_what_was_shown or c.layout in (t.layout for t in titled)
            ]
        )
        cause = advised[0].doubt.cause if advised[0].doubt else "the table can be read in more than one way"
    options = []
    for candidate in advised[:_MAX_ADVISED]:
        left = advice.for_questions(grid, candidate.completed(passed_over)[1])
        also = "".join(f"; add {option} {condition}" for option, condition in left)
        for reading in working[candidate]:
            option, condition = advice.for_reading(grid, reading, candidate.proposal.columns, candidate.code)
            options.append((option, condition + also))
    return InputError(
        f"{cause}. Pass the options that are true of this file:{advice.as_text(options)}\n"
        "If none is, give your own --layout and --columns, as in docs/file-formats.md."
    )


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
    return whole, ready[0]
