"""Rankings that are already in Python: lists of labels, and data frames."""

import json
from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from itertools import chain
from typing import Any

import numpy as np

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.reading.cells import natural_order
from bordatheory.reading.grid import Grid, grid_of_rows
from bordatheory.reading.rankings import Rankings, assemble, refuse_repeats


def label_text(label: object) -> str:
    """The label as text, empty if it is missing. A whole float loses the `.0` that pandas adds beside gaps."""
    if isinstance(label, str):
        return str(label)
    if isinstance(label, list | tuple | np.ndarray):
        return json.dumps(list(label), ensure_ascii=False, default=label_text)
    if label is None or type(label).__name__ in ("NAType", "NaTType") or label != label:
        return ""
    if isinstance(label, float | np.floating) and label.is_integer():
        return str(int(label))
    return str(label)


def grid_of_frame(frame: Any) -> tuple[Grid, bool]:
    """The grid, and whether its first row is a header. pandas numbers untitled columns from 0."""
    titles = list(frame.columns)
    if len(set(titles)) < len(titles):
        raise InputError("the data frame has two columns with the same name")
    rows = zip(*(map(label_text, frame[title].to_list()) for title in titles), strict=True)
    if titles == list(range(len(titles))):
        return grid_of_rows(rows, "row"), False
    return grid_of_rows(chain([list(map(label_text, titles))], rows), "row", first=0), True


def _entries(ranking: object, number: int) -> Iterator[tuple[str, bool]]:
    """Each name, and whether it ties with the one before."""
    if isinstance(ranking, str | bytes | Mapping | AbstractSet) or not isinstance(ranking, Iterable):
        raise InputError(f"ranking {number} must be a list of labels, best first, not {ranking!r:.60}")
    for place in ranking:
        labels = place if isinstance(place, AbstractSet | list | tuple) else (place,)
        for index, name in enumerate(filter(None, map(label_text, labels))):
            yield name, index > 0


def read_lists(lists: Iterable[Any]) -> Rankings:
    """Rankings from lists of labels, best first. A set, list or tuple inside one holds tied labels."""
    seen: dict[str, int] = {}
    codes: list[int] = []
    ties, lengths = [], []
    for number, ranking in enumerate(lists.tolist() if isinstance(lists, np.ndarray) else lists, start=1):
        before = len(codes)
        for name, tied in _entries(ranking, number):
            codes.append(seen.setdefault(name, len(seen)))
            ties.append(tied)
        lengths.append(len(codes) - before)
    names = sorted(seen, key=natural_order)
    Limit.RANKED_ITEMS.check(len(names))
    items = np.argsort([seen[name] for name in names])[np.array(codes, dtype=int)]
    sizes = np.array(lengths, dtype=int)
    refuse_repeats(names, items, sizes, lambda row: f"ranking {row + 1}")
    return assemble(names, items, np.array(ties, dtype=bool), sizes, np.ones(len(sizes), dtype=int))
