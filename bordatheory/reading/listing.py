"""A whole ranking in one cell, such as `Tea;Milk;Juice;`, `A > B = C` or `["x", "y"]`."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise, starmap
from weakref import WeakKeyDictionary

import numpy as np

from bordatheory.reading.grid import Grid, grid_of_lines, grid_of_rows
from bordatheory.reading.objects import label_text
from bordatheory.reading.rankings import Integers
from bordatheory.reading.text import tidy

# A later one may stand inside a name.
_SEPARATORS = (" > ", "->", "→", ";", "|", ">", "\n", " < ", ",")
_NUMBERED = re.compile(r"(\d{1,4})[.):]\s+(.+)", re.DOTALL)
_MORE_THAN_NAMES = re.compile(r"^(?:[\[(]|1[.):]\s)|[=~]")
_LONGEST_CELL = 100_000
# The guesser looks at the names before they are read, and a large file should be split only once.
_SPREAD: WeakKeyDictionary[Grid, dict[tuple[int, str | None], tuple[Grid, Integers]]] = WeakKeyDictionary()


def separator_of(cells: Iterable[str]) -> str | None:
    """The first of `_SEPARATORS` that is common in these cells, if any. A bracketed list counts as commas."""
    found = Counter(next((mark for mark in _SEPARATORS if mark in cell), None) for cell in cells)
    most = max((found[mark] for mark in _SEPARATORS), default=0)
    return next((mark for mark in _SEPARATORS if most and 2 * found[mark] >= most), None)


def are_spaced_lists(cells: Sequence[str]) -> bool:
    """Whether each word is a name: it comes again, never within a cell, and with different neighbours."""
    lists = [cell.split() for cell in set(cells)]
    uses = Counter(name for names in lists for name in names)
    neighbours = Counter(pair for names in lists for pair in pairwise(names))
    return (
        bool({names[0] for names in lists} & {name for names in lists for name in names[1:]})
        and 2 * len(uses) <= uses.total()
        and all(len(set(names)) == len(names) for names in lists)
        and not any(3 < times == uses[first] == uses[second] for (first, second), times in neighbours.items())
    )


def separator_in(grid: Grid, column: int) -> str | None:
    """What separates the items in the column's cells, if anything does."""
    cells = grid.samples[column]
    return separator_of(cells) or (" " if are_spaced_lists(cells) else None)


def _bracketed(cell: str) -> list[list[str]] | None:
    try:
        places = ast.literal_eval(cell) if cell.startswith("[") and len(cell) < _LONGEST_CELL else None
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    if not isinstance(places, list):
        return None
    return [list(map(label_text, tie if isinstance(tie, list | tuple | set) else [tie])) for tie in places]


def places_in(cell: str, separator: str | None) -> list[list[str]]:
    """The names at each place."""
    places = _bracketed(cell)
    if places is None:
        if cell[:1] + cell[-1:] in ("[]", "()") and not re.search(r"[\[(]", cell[1:]):
            cell = cell[1:-1]
        parts = list(
            filter(None, map(tidy, cell.split(separator.strip(" ") or " ") if separator else [cell]))
        )
        numbered = [found for part in parts if (found := _NUMBERED.fullmatch(part))]
        if [int(found[1]) for found in numbered] == list(range(1, len(parts) + 1)):
            parts = [found[2] for found in numbered]
        places = [re.split("[=~]", part) if separator in (" > ", ">", " < ") else [part] for part in parts]
    return [names for tie in places if (names := list(filter(None, map(tidy, tie))))]


def names_in(cell: str, separator: str | None = None) -> list[str]:
    """The names that a cell lists, in order."""
    return [name for tie in places_in(cell, separator or separator_of([cell])) for name in tie]


def spread(grid: Grid, column: int, separator: str | None) -> tuple[Grid, Integers]:
    """A grid with a column for each listed item, and the place of each."""
    known = _SPREAD.setdefault(grid, {})
    if (column, separator) not in known:
        known[column, separator] = _spread(grid, column, separator)
    return known[column, separator]


def _plain_lists(cells: Sequence[str], separator: str | None) -> Grid | None:
    """Cells that hold nothing but names and separators are split all at once, which is far quicker."""
    text = "\n".join(cells)
    marks = ("=", "~", "\t", "\n[", "\n(", "\n1.", "\n1)", "\n1:")
    is_plain = not any(mark[-1] in text and mark in text for mark in marks)  # One character is found faster.
    if not (separator and is_plain and cells[1:]) or "\n" in separator or text.count("\n") >= len(cells):
        return None
    text = text.replace(separator, "\t").replace(separator.strip(" ") or " ", "\t")
    return grid_of_lines(text, "\t")


def _spread(grid: Grid, column: int, separator: str | None) -> tuple[Grid, Integers]:
    used = np.append(0, grid.distinct(grid.codes[:, column]))
    with_ties = {}

    def names(index: int, code: int) -> list[str]:
        cell = grid.words[code]
        if separator and not _MORE_THAN_NAMES.search(cell):
            return cell.split(separator.strip(" ") or " ")
        ties = places_in(cell, separator)
        if any(tie[1:] for tie in ties):
            with_ties[index] = [place for place, tie in enumerate(ties) for _ in tie]
        return [name for tie in ties for name in tie]

    lists = _plain_lists(list(map(grid.words.__getitem__, used.data)), separator)
    if lists is None:
        lists = grid_of_rows(starmap(names, enumerate(used.data)), "list")
    places = np.tile(np.arange(lists.width, dtype=np.int32), (len(used), 1))
    for index, own in with_ties.items():
        places[index, : len(own)] = own
    rows, header = np.searchsorted(used, grid.codes[:, column]), (grid.title(column),) * lists.width
    return replace(grid, codes=lists.codes[rows], words=lists.words, header=header), places[rows]
