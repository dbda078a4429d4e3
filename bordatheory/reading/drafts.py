"""What a file leaves open, and the one draft that a refusal offers."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from bordatheory.errors import DraftedError
from bordatheory.output.cells import printable
from bordatheory.reading.grid import Grid

_LONGEST_TITLE = 24
_MOST_TITLES = 8


class Question(NamedTuple):
    """Something that a file leaves open, with the draft's answer."""

    text: str
    """What is open, what the draft takes to be true, and what else could be said."""
    answer: Mapping[str, Any]
    """The draft's options, as Python's keywords."""


class DraftError(DraftedError):
    """The source leaves questions open. `options` are the keywords of the best draft."""

    def __init__(self, questions: Sequence[Question], first: str = "") -> None:
        super().__init__(questions, first)
        self.questions, self.first = questions, first
        self.options = merged(question.answer for question in questions)

    def with_command(self, command: Sequence[str]) -> str:
        """The message, with the draft added to the command that was refused."""
        shown = f"It reads the first ranking as {self.first}. " if self.first else ""
        if "by" in self.options and command and "rank" not in command:
            cause = next(question.text for question in self.questions if "by" in question.answer)
            return f"{cause} Only rank takes --by; here, give a file with the rows of one value."
        return "\n".join(
            [
                "the file does not say all that matters. This is the best draft:",
                f"  {shlex.join([*command, *arguments(self.options)])}",
                printable(f"{shown}Before you trust it, check:"),
                *(printable(f"  - {question.text}") for question in self.questions),
            ]
        )

    def __str__(self) -> str:
        keywords = ", ".join(f"{key}={value!r}" for key, value in self.options.items())
        return f"{self.with_command(())}\nIn Python, the draft is {keywords}."


def merged(answers: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Lists of columns to ignore add up. Otherwise the later answer holds."""
    options: dict[str, Any] = {}
    for answer in answers:
        for key, value in answer.items():
            options[key] = (
                f"{options[key]},{value}" if key in ("ignore", "blank") and options.get(key) else value
            )
    return options


def arguments(options: Mapping[str, Any]) -> list[str]:
    """Python's keywords as the words of a command."""
    words: list[str] = []
    for key, value in options.items():
        flag = ("--no-" if value is False else "--") + key.replace("_", "-")
        words += (
            [flag] if isinstance(value, bool) else [f"{flag}={value}"] if value[0] == "-" else [flag, value]
        )
    return words


def column_list(grid: Grid, columns: Sequence[int]) -> str:
    """For an option: titles where they are easy to type, and otherwise numbers."""
    names, folded = [grid.heading(column) for column in columns], [title.casefold() for title in grid.header]
    if not columns[_MOST_TITLES:] and all(
        0 < len(name) <= _LONGEST_TITLE
        and name.isprintable()
        and not set(name) & set(',"')
        and name[0] != "-"
        and name != "ranking"
        and folded.count(name.casefold()) == 1
        for name in names
    ):
        return ",".join(names)
    # A title that is a number hides the column of that number.
    if any(title.isdecimal() for title in grid.header):
        return ",".join(f"column {column + 1}" for column in columns)
    runs: list[list[int]] = []
    for column in columns:
        if runs and runs[-1][-1] == column:
            runs[-1][1:] = [column + 1]
        else:
            runs.append([column + 1])
    return ",".join("-".join(map(str, run)) for run in runs)
