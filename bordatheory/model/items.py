"""The user's own objects as the items of a `Ranker` or a `Study`, in a run and in its saved file."""

import json
import re
import zlib
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from bordatheory.errors import InputError
from bordatheory.output.files import FilePath

Positions = Mapping[Hashable, int]

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+>")


def _key(item: object) -> Hashable:
    """Items that cannot be hashed, such as lists, are told apart by identity."""
    try:
        hash(item)
    except TypeError:
        return _key, id(item)
    return item


def positions_of(items: Sequence[object]) -> Positions:
    """Raises InputError if an item is listed twice."""
    positions = {_key(item): position for position, item in enumerate(items)}
    for position, item in enumerate(items):
        if positions[_key(item)] != position:
            raise InputError(f"{item!r} is listed twice")
    return positions


def _are_equal(one: object, other: object) -> bool:
    """False for arrays, and for what holds them, since they answer == entry by entry."""
    try:
        return not isinstance(one, np.ndarray) and not isinstance(other, np.ndarray) and bool(one == other)
    except ValueError:
        return False


def position_of(item: object, items: Sequence[object], positions: Positions) -> int:
    """Raises InputError if it is not one of the items."""
    position = positions.get(_key(item))
    if position is None:
        position = next((at for at, own in enumerate(items) if _are_equal(own, item)), None)
    if position is None:
        advice = "" if _key(item) is item else "; give back the same objects, and not copies"
        raise InputError(f"{item!r} is not one of the items{advice}")
    return position


def _marks(items: Iterable[object]) -> list[int]:
    """A checksum of how each one prints."""
    return [zlib.crc32(ascii(item).encode()) for item in items]


def stored_items(items: Sequence[object]) -> dict[str, Any]:
    """Their keys in a saved file. Only text and whole numbers are stored themselves."""
    own = [item.item() if isinstance(item, np.str_ | np.integer) else item for item in items]
    plain = all(type(item) in (str, int) for item in own)
    return {"size": len(items), "items": own if plain else None, "marks": None if plain else _marks(items)}


def restored_items(state: Mapping[str, Any], given: Iterable[Any] | None) -> list[Any]:
    """The stored items or, where the file lacks them, those that the user gives again."""
    stored = state["items"]
    items = stored if given is None else list(given)
    if items is None or len(items) != state["size"]:
        found = "" if items is None else f", and not {len(items)}"
        raise InputError(f"pass items=, with the same {state['size']} items in the order first given{found}")
    for position, (item, saved) in enumerate(zip(items, stored or (), strict=False)):
        if not _are_equal(item, saved):
            raise InputError(
                f"items[{position}] was {saved!r}; pass items=, with the same items in the order first given"
            )
    if marks := state.get("marks"):
        known = set(marks)
        for item, mark, saved in zip(items, _marks(items), marks, strict=True):
            # A new object may by chance have an old one's address.
            if mark != saved and mark in known and not _ADDRESS.search(repr(item)):
                raise InputError(f"{item!r} is an item of the saved run, but not in the order first given")
    return list(items)


def confirm_items(state: Mapping[str, Any], items: Sequence[object]) -> None:
    """Raises InputError unless each item was stored, or prints as it did when saved and as no other does."""
    if state["items"] is not None:
        return
    marks = _marks(items)
    uses = Counter(marks)
    for position, (item, mark, saved) in enumerate(zip(items, marks, state["marks"], strict=True)):
        if _ADDRESS.search(repr(item)) or uses[mark] > 1:
            cause = "cannot be recognised, since its repr does not say what it holds"
        elif mark != saved:
            cause = "differs from the saved one"
        else:
            continue
        raise InputError(
            f"items[{position}] {cause}. If these are the same items in the same order, pass check_items=False"
        )


@contextmanager
def saved_state(path: FilePath, kind: str, newest: int) -> Iterator[dict[str, Any]]:
    """The file's JSON. What the block then finds missing or malformed is reported as damage."""
    try:
        state = json.loads(Path(path).read_bytes())
        if state["version"] not in range(1, newest + 1):
            raise InputError(
                f"{path} has format version {state['version']}, and this release reads up to {newest}"
            )
        yield state
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, OverflowError):
        raise InputError(f"{path} is not a saved {kind}, or is damaged") from None
