"""Cells that pick one of a row's items, by its name or by its side."""

import math
import re

import numpy as np

from bordatheory.errors import InputError
from bordatheory.reading.entries import NOBODY, TIE, UNKNOWN, named_slots
from bordatheory.reading.grid import Grid
from bordatheory.reading.guessing import titles, words
from bordatheory.reading.guessing.columns import Column, Columns, indices, quoted
from bordatheory.reading.guessing.families import COUNTING, SIDE_WORDS, TEAMS, TWO_SIDES, as_family
from bordatheory.reading.rankings import Integers

_FILLER = re.compile(
    f"{titles.ITEMS}|name|response|answer|side|the|is|was|prefer|much|far|slightly|somewhat|significantly|strongly|clearly"
)
_COMPARISON = re.compile(r"\W*?(\w[\w ]*?) ?(>+|<+) ?(\w[\w ]*?)\W*")


class Sides:
    """Which of some columns a cell such as `left`, `B` or `model_a` points at."""

    def __init__(self, items: Columns) -> None:
        self.own = {word: items.index(column) for word, column in as_family(items).items()}
        order = list(self.own.values()) or list(range(len(items)))
        teams = [pair for pair in TEAMS if tuple(self.own) in (pair, (pair[0][0], pair[1][0]))]
        self.is_match = bool(teams)
        if teams:
            spellings = (("1", "2"), teams[0], [team[0] for team in teams[0]])
            self._slots = {word: slot for pair in spellings for word, slot in zip(pair, order, strict=True)}
        else:
            # Other words keep their usual order, unless the titles count from 0 or `A` could mean `away`.
            usual = [*COUNTING, *(TWO_SIDES if len(items) == 2 else ()), *(() if self.own else TEAMS[:1])]
            pairs = (pair for series in usual for pair in zip(series, order, strict=False))
            self._slots = {} if "0" in self.own else dict(pairs)
        self._slots |= self.own | {
            " ".join(item.words): slot for slot, item in enumerate(items) if item.words
        }
        self._title_words = {word for item in items for word in item.words} - SIDE_WORDS

    def slot(self, text: str) -> int | None:
        """The index of the column that the text points at, if any."""
        if compared := _COMPARISON.fullmatch(text):
            left, right = self.slot(compared[1]), self.slot(compared[3])
            if left is None or right is None or left == right:
                return None
            return left if ">" in compared[2] else right
        # `plain` drops a sign, and −1 is not the first side.
        if text.startswith(("-", "−")) or titles.polarity(text) < 0:
            return None
        rest = titles.without_polarity(text).split()
        side = " ".join(
            word for word in rest if word not in self._title_words and not _FILLER.fullmatch(word)
        )
        return self._slots.get(
            titles.plain(text), self._slots.get(side.removesuffix(" 0").removeprefix("arrow").strip())
        )


def _no_item(text: str) -> int:
    return TIE if words.is_tie(text) else NOBODY if words.is_no_value(text) else UNKNOWN


def by_name(rows: Grid, items: Columns, picker: Column) -> Integers:
    """For each row, the index of the item whose name the picker gives; or TIE, NOBODY or UNKNOWN."""
    named = named_slots(rows, indices(items), picker.index)
    return np.where(named >= 0, named, rows.translate(rows.codes[:, picker.index], _no_item, np.int16))


def by_side(rows: Grid, items: Columns, picker: Column) -> Integers:
    """For each row, the index of the item whose side the picker gives; or TIE, NOBODY or UNKNOWN."""
    sides = Sides(items)

    def slot(text: str) -> int:
        is_halfway = text == "1.5" and len(items) == 2 and sides.slot("2") is not None
        if is_halfway or (sides.is_match and text.casefold() in ("d", "x")):
            return TIE
        found = sides.slot(text) if _no_item(text) == UNKNOWN else None
        return _no_item(text) if found is None else found

    return rows.translate(rows.codes[:, picker.index], slot, np.int16)


def _share(slots: Integers) -> float:
    return float((slots >= 0).sum() / max(1, ((slots >= 0) | (slots == UNKNOWN)).sum()))


def share_named(items: Columns, picker: Column) -> float:
    """Of the cells that are meant to pick an item, the share that give its name."""
    return _share(by_name(picker.grid.sample(), items, picker))


def share_understood(items: Columns, picker: Column) -> float:
    """Of the cells that are meant to pick an item, the share that give its name, or else its side."""
    return max(share_named(items, picker), _share(by_side(picker.grid.sample(), items, picker)))


def are_results(items: Columns, picker: Column) -> bool:
    """Whether cells such as 0 and 1, or W and L, say how one side fared, but not which side."""
    values = set(map(words.result_value, picker.samples))
    if any(map(math.isnan, values)) or all(_no_item(cell) != UNKNOWN for cell in picker.samples):
        return False
    return (max(values) <= 1 or words.middle_grade(values) != 0.5) and share_named(items, picker) < 1


def meanings(grid: Grid, items: Columns, picker: Column) -> dict[str, int]:
    """Each word of the picker that is no name: an index into `items`, NOBODY or TIE. Names and sides do not mix."""
    named, sided, cells = (
        by_name(grid, items, picker),
        by_side(grid, items, picker),
        grid.codes[:, picker.index],
    )
    lost_by_name, lost_by_side = np.count_nonzero(named == UNKNOWN), np.count_nonzero(sided == UNKNOWN)
    differing = np.flatnonzero((named != sided) & (named >= 0) & (sided >= 0))
    if lost_by_name == lost_by_side and len(differing):
        # Among items called A and B, the winner A is a side only if the titles have such sides.
        text = grid.words[cells[differing[0]]]
        if text.isdecimal() or text.casefold()[-1] in Sides(items).own:
            raise InputError(
                f"{grid.where(differing[0])}: {text!r} under {quoted(picker)} could name an item or a side. "
                "Give the items other names, or write the title of the winner's column."
            )
    slots = sided if lost_by_side < lost_by_name else np.where(named >= 0, UNKNOWN, named)
    meaning = np.full(len(grid.words), UNKNOWN, dtype=np.int16)
    np.maximum.at(meaning, cells, slots)
    return {
        grid.words[code]: int(meaning[code]) for code in np.flatnonzero(meaning != UNKNOWN).tolist() if code
    }
