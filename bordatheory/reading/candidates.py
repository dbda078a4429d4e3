"""A layout's proposal together with what the user has said: the reading, and what is still in doubt."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from bordatheory.errors import InputError
from bordatheory.reading.applying import apply
from bordatheory.reading.columns import has_zero, quoted
from bordatheory.reading.direction import Doubt, doubt_of_end, possible_ends
from bordatheory.reading.grid import Grid
from bordatheory.reading.layouts import LAYOUTS
from bordatheory.reading.layouts.layout import FileLayout, Proposal
from bordatheory.reading.leftovers import Question, complete
from bordatheory.reading.reading import End, Reading, Role
from bordatheory.reading.request import Request

_ROWS_TRIED = 2_000


@dataclass(frozen=True, eq=False)
class Candidate:
    grid: Grid
    request: Request
    layout: FileLayout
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
        ends = sorted(self.ends, key=lambda end: end is not likeliest) if is_open else [self.reading.best]
        rows = self.grid.rows(slice(_ROWS_TRIED))
        for end in ends:
            blanks = [self.code] if self.code and end is End.ONE else []
            reading = replace(self.reading, best=end, blanks=blanks)
            with suppress(InputError):
                if apply(rows, reading, skip_bad_rows).lengths.max(initial=0) > 1:
                    found[end] = reading
        if End.ONE in found and not has_zero(self.grid, self.reading[Role.RANK]) and not self.code:
            found.pop(End.LOW, None)
        return list(found.values())


def proposed(grid: Grid, request: Request) -> Iterator[Candidate]:
    for layout in [LAYOUTS[request.layout]] if request.layout else LAYOUTS.values():
        for proposal in layout.propose(grid):
            yield Candidate(grid, request, layout, proposal)


def sure_columns(grid: Grid, request: Request) -> set[int]:
    """Those of every reading that stands without help. A user who names other columns has passed these over."""
    candidates = proposed(grid, replace(request, layout=None, columns=(), best=None))
    return {
        column for candidate in candidates if not candidate.doubt for column in candidate.proposal.columns
    }
