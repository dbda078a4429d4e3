"""Options that would work for a file, each with what must be true for it to be right."""

import shlex
from collections.abc import Iterator, Sequence

from bordatheory.reading.columns import has_zero, quoted
from bordatheory.reading.grid import Grid
from bordatheory.reading.leftovers import Question
from bordatheory.reading.reading import End, Reading, Role

_LONGEST_TITLE = 24
_MOST_TITLES = 8
_MEANINGS = {
    Role.KEY: "rows that agree in {} make one ranking",
    Role.ITEM: "the items are named under {}",
    Role.ORDER: "the items are listed under {}",
    Role.RANK: "how good each is stands under {}",
    Role.MARK: "{} marks the best with 1 and any worst with -1",
    Role.BEST: "{} picks the best",
    Role.WORST: "{} picks the worst",
    Role.WINS: "{} count the wins of each",
    Role.TIES: "{} counts their ties",
}

Advice = tuple[str, str]
"""Options, and their condition."""


def argument(grid: Grid, columns: Sequence[int]) -> str:
    """Titles where they are easy to type, and otherwise numbers."""
    names = [grid.heading(column) for column in columns]
    are_easy = all(
        0 < len(name) <= _LONGEST_TITLE
        and name.isprintable()
        and not set(name) & set(',"')
        and name[0] != "-"
        and grid.header.count(name) == 1
        for name in names
    )
    if columns[_MOST_TITLES:] and list(columns) == list(range(columns[0], columns[-1] + 1)):
        return f"{columns[0] + 1}-{columns[-1] + 1}"
    return shlex.quote(",".join(names if are_easy else (str(column + 1) for column in columns)))


def for_reading(grid: Grid, reading: Reading, columns: Sequence[int], code: str | None) -> Advice:
    """`code` is a number that may stand for a blank."""
    options = f"--layout {reading.layout} --columns {argument(grid, columns)}"
    facts = [
        meaning.format(quoted(grid, reading[role])) for role, meaning in _MEANINGS.items() if reading[role]
    ]
    if not reading[Role.ITEM] and not reading[Role.ORDER]:
        facts = [f"{quoted(grid, columns)} are the items"]
    if reading[Role.RESULT]:
        winner = quoted(grid, reading[Role.ITEM][reading.best is End.LOW :][:1])
        facts.append(f"a 1 or a win under {quoted(grid, reading[Role.RESULT])} means that {winner} won")
    elif reading.best:
        odd = code or "0" * has_zero(grid, reading[Role.RANK])
        remark = (
            f", with {odd} for not ranked"
            if reading.best is End.ONE
            else f", with {odd} as a number like any other"
        )
        facts.append(reading.best.meaning + remark * bool(odd))
        options += f" --blank={code}" * bool(code and reading.best is End.ONE)
    return options + f" --best {reading.best}" * bool(reading.best), "if " + ", and ".join(facts)


def for_questions(grid: Grid, questions: Sequence[Question]) -> Iterator[Advice]:
    for question in questions:
        for column in question.columns if question.may_be else ():
            title, option = quoted(grid, [column]), f"--{question.may_be} {argument(grid, [column])}"
            if question.may_be is Role.COUNT:
                yield option, f"if {title} is the number of people who gave the ranking"
            else:
                yield option, f"if rankings with different values of {title} are independent"
    single = [question.columns[0] for question in questions if not question.is_needed]
    if len(single) < len(questions):
        yield "--unit ranking", "if all the rankings are independent"
    if single:
        yield (
            f"--ignore {argument(grid, single)}",
            f"if the result should not depend on {quoted(grid, single)}",
        )


def as_text(advice: Sequence[Advice]) -> str:
    return "".join(f"\n  {options}\n      {condition}" for options, condition in advice)
