"""The user's own objects as the items of a `Ranker` or a `Study`, in a run and in its saved file."""

import json
import zlib
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from bordatheory.errors import InputError
from bordatheory.output.files import FilePath

Positions = Mapping[Hashable, int]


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


def position_of(item: object, items: Sequence[object], positions: Positions) -> int:
    """Raises InputError if it is not one of the items."""
    position = positions.get(_key(item))
    if position is None and not isinstance(item, np.ndarray):
        # An array would answer == entry by entry.
        equal = (at for at, own in enumerate(items) if not isinstance(own, np.ndarray) and own == item)
        position = next(equal, None)
    if position is None:
        raise InputError(f"{item!r} is not one of the items")
    return position


def _marks(items: Iterable[object]) -> list[int]:
    """Enough to notice the same items in another order."""
    return [zlib.crc32(ascii(item).encode()) for item in items]


def stored_items(items: Sequence[object]) -> dict[str, Any]:
    """Their keys in a saved file. Only text and whole numbers are stored themselves."""
    plain = all(type(item) in (str, int) for item in items)
    return {"size": len(items), "items": items if plain else None, "marks": None if plain else _marks(items)}


def restored_items(state: Mapping[str, Any], given: Iterable[Any] | None) -> list[Any]:
    """The stored items or, where the file lacks them, those that the user gives again."""
    stored = state["items"]
    items = stored if given is None else list(given)
    if items is None or len(items) != state["size"] or (stored is not None and items != stored):
        raise InputError(f"pass items=, with the same {state['size']} items in the order first given")
    marks = state.get("marks")
    if marks and marks != _marks(items) and sorted(marks) == sorted(_marks(items)):
        raise InputError("these are the items of the saved run, but not in the order first given")
    return list(items)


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
