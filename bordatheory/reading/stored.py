"""A reading as a JSON file."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from bordatheory.errors import InputError
from bordatheory.output.files import FilePath, write_text
from bordatheory.output.phrases import listed
from bordatheory.reading.framing import labels
from bordatheory.reading.grid import Grid
from bordatheory.reading.reading import End, Reading, Role, possible_ends
from bordatheory.reading.text import read_text

VERSION = 1

_Check = tuple[str, Callable[[Any], bool]]


def _are_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(entry, str) for entry in value)


def _one_of(*choices: object) -> _Check:
    return " or ".join(map(json.dumps, choices)), lambda value: any(
        type(value) is type(choice) and value == choice for choice in choices
    )


def _object_of(kind: str, holds: Callable[[Any], bool]) -> _Check:
    return f"an object of {kind}", lambda value: isinstance(value, dict) and all(map(holds, value.values()))


# The roles that make each layout, as a count of columns for each. `2+` is two or more, and `n` as many as the items.
_SHAPES = {
    "wide": ["items 2+"],
    "matrix": ["ranks 2+"],
    "long": ["ranking 1+, items 1, ranks 1"],
    "pairs": [
        "items 2",
        "items 2, best 1",
        "items 2, best 2",
        "items 2, worst 1",
        "items 2, result 1",
        "items 2, ties 1",
    ],
    "both-orders": ["items 2, best 2"],
    "cell": ["order 1"],
    "item-rank": ["items 2+, ranks n"],
    "best-worst": ["items 2+, best 1", "items 2+, best 1, worst 1"],
    "maxdiff": [
        f"ranking 1+, items 1, {marks}" for marks in ("marks 1", "worst_marks 1", "marks 1, worst_marks 1")
    ],
    "wins": ["items 2, wins 2", "items 2, wins 2, ties 1+"],
    "by-judge": ["items 1, ranks 1+"],
    "preflib": [""],
}
_SINGLE_ROLES = (Role.SHOWN, Role.COUNT, Role.UNIT, Role.SEGMENT, Role.UNRANKED)
_TEXT: _Check = "a text", lambda value: value is None or (isinstance(value, str) and bool(value))
_KEYS: dict[str, _Check] = {
    "version": _one_of(VERSION),
    "layout": _one_of(*_SHAPES),
    "columns": _object_of("lists of titles", _are_texts),
    "best": _one_of(*(end.value for end in End), 1, None),
    "rows_above": ("a whole number", lambda value: type(value) is int and value >= 0),
    "header_rows": _one_of(0, 1, 2, 3),
    "titles_from": _one_of("first", "second", "both"),
    "numbers": _object_of("numbers", lambda value: type(value) in (int, float) and abs(value) < 1e300),
    "repeats": _one_of("first", None),
    "unranked": _one_of("unseen", "last", None),
    **dict.fromkeys(("sheet", "encoding", "separator"), _TEXT),
    **dict.fromkeys(
        ("names", "picks", "constants"), _object_of("texts", lambda value: isinstance(value, str))
    ),
    **dict.fromkeys(("one_outcome", "unit_required", "skip_bad_rows"), _one_of(True, False)),
    **dict.fromkeys(
        ("no_subtitle", "footers", "blanks", "no_item", "non_finishers", "ties", "rejected", "anonymous"),
        ("a list of texts", _are_texts),
    ),
}


class Saved(NamedTuple):
    """A reading whose columns are not yet found in a file."""

    reading: Reading
    columns: Mapping[Role, list[str]]

    def placed(self, grid: Grid) -> Reading:
        """The columns may have moved. One that is new is an error, and so is a lost one that was in use."""
        titles = labels(grid)
        place = {title: column for column, title in enumerate(titles)}
        needed = [t for role, own in self.columns.items() if role is not Role.IGNORED for t in own]
        if lost := [repr(title) for title in (*needed, *self.reading.constants) if title not in place]:
            raise InputError(
                f"the reading needs {listed(lost)}, but the file has {listed(list(map(repr, titles)))}"
            )
        roles = {role: [place[t] for t in own if t in place] for role, own in self.columns.items()}
        reading = replace(self.reading, roles=roles, titles=titles)
        if new := [repr(titles[column]) for column in grid.filled if column not in reading.used]:
            raise InputError(
                f'the reading does not account for {listed(new)}. List each in "columns", if only as "ignored".'
            )
        return reading


def save(reading: Reading, path: FilePath) -> None:
    """With a line for each key."""
    data = {"version": VERSION, **reading.as_data()}
    lines = (f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in data.items())
    write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")


def _has_shape(columns: Mapping[Role, list[str]], shape: str) -> bool:
    wanted = dict(part.split() for part in shape.split(", ") if part)
    sizes = {
        r.value: len(own)
        for r, own in columns.items()
        if r not in (*_SINGLE_ROLES, Role.STATUS, Role.IGNORED)
    }
    return sizes.keys() == wanted.keys() and all(
        sizes[role] >= int(size[0])
        if "+" in size
        else sizes[role] == (sizes["items"] if size == "n" else int(size))
        for role, size in wanted.items()
    )


def _checked(data: Any) -> Saved:
    if not isinstance(data, dict) or not {"version", "layout"} <= data.keys():
        raise InputError('it needs a "version" and a "layout"')
    if type(data["version"]) is int and data["version"] > VERSION:
        raise InputError(f"it has version {data['version']}, which needs a later release")
    for key, value in data.items():
        if key not in _KEYS:
            raise InputError(f'there is no key "{key}"')
        if not _KEYS[key][1](value):
            raise InputError(f'"{key}" must be {_KEYS[key][0]}')
    if unknown := data.get("columns", {}).keys() - set(Role):
        raise InputError(f'there is no role "{min(unknown)}"; the roles are {", ".join(Role)}')
    columns = {Role(role): own for role, own in data.get("columns", {}).items() if own}
    layout, best = data["layout"], data.get("best") and End(str(data["best"]))
    if not any(_has_shape(columns, shape) for shape in _SHAPES[layout]):
        raise InputError(
            f"the {layout} layout takes these numbers of columns: {'; or '.join(_SHAPES[layout])}"
        )
    if crowded := [role for role in _SINGLE_ROLES if columns.get(role, [])[1:]]:
        raise InputError(f'"{crowded[0]}" takes one column')
    titles = [t for role, own in columns.items() if role not in (Role.UNIT, Role.SEGMENT) for t in own]
    if len(set(titles)) < len(titles):
        raise InputError(f"it lists the column {max(titles, key=titles.count)!r} twice")
    ends = possible_ends(columns) if layout != "preflib" else (End.FIRST,)
    if best not in (ends or (None,)):
        raise InputError(f'"best" must be {" or ".join(ends) or "null"} for these columns')
    if strangers := set(data.get("picks", {}).values()) - set(columns.get(Role.ITEM, ())):
        raise InputError(f'"picks" points at {min(strangers)!r}, which is none of the "items"')
    if data.get("titles_from", "first") != "first" and data.get("header_rows", 1) < 2:
        raise InputError('"titles_from" needs two "header_rows"')
    rest = {key: data[key] for key in data.keys() - {"version", "layout", "columns", "best"}}
    return Saved(Reading(layout, {}, best, **rest), columns)


def load(path: FilePath) -> Saved:
    """The reading in a file. Raises InputError if it is none, or is of a later version."""
    text = read_text(Path(path), None)
    try:
        return _checked(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is no reading that can be used: {error}") from None
