"""Why a table has no single reading, with the options that would work."""

from collections.abc import Sequence

from bordatheory.errors import InputError
from bordatheory.reading import advice
from bordatheory.reading.applying import apply
from bordatheory.reading.candidates import Candidate, sure_columns
from bordatheory.reading.grid import Grid
from bordatheory.reading.layouts import LAYOUTS
from bordatheory.reading.leftovers import Question
from bordatheory.reading.reading import Reading, Role
from bordatheory.reading.request import Request

_MAX_ADVISED = 4


def no_candidate(request: Request) -> InputError:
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


def _working(candidates: Sequence[Candidate]) -> dict[Candidate, list[Reading]]:
    """A reading that its titles support may have a few bad rows. A mere possibility must fit as it is."""
    found = {c: c.working(skip_bad_rows=c.request.skip_bad_rows or not c.proposal.doubt) for c in candidates}
    if not any(found.values()):
        found = {candidate: candidate.working(skip_bad_rows=True) for candidate in candidates}
    return {candidate: readings for candidate, readings in found.items() if readings}


def _likeliest_first(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Almost any table could be one of names or of numbers, so those layouts need titles in their favour."""
    titled = [candidate for candidate in candidates if not candidate.proposal.doubt]
    layouts = [candidate.layout for candidate in titled or candidates]
    rest = [
        c for c in candidates if c not in titled and (c.layout.lists_what_was_shown or c.layout in layouts)
    ]
    rest.sort(key=lambda c: (not c.layout.lists_what_was_shown, c.layout.name in ("wide", "matrix")))
    return titled + rest


def refusal(grid: Grid, request: Request, candidates: Sequence[Candidate]) -> InputError:
    working = _working(candidates)
    if not working:
        # Its own error names the line.
        apply(grid, candidates[0].reading, request.skip_bad_rows)
        return no_candidate(request)
    sure = [candidate for candidate in working if not candidate.doubt]
    passed_over = sure_columns(grid, request)
    questions = sure[0].completed(passed_over if request.columns else None)[1] if len(sure) == 1 else []
    if questions:
        asked = {c for question in questions if question.may_be is not Role.UNIT for c in question.columns}
        rivals = [c for c in working if asked & set(c.proposal.columns) and c.layout.name != "matrix"]
        if not rivals:
            return InputError(_about_columns(grid, questions))
        advised, cause = sure + rivals, questions[0].cause
    else:
        advised = sure if sure[1:] else _likeliest_first(list(working))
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
