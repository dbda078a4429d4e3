"""Writes into a reading what the words of its table mean, so that applying it needs no vocabulary."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from bordatheory.reading import listing
from bordatheory.reading.cells import BLANK, NON_FINISHER, likeness, plain_number
from bordatheory.reading.entries import NOBODY, TIE, name_cells
from bordatheory.reading.grid import Grid
from bordatheory.reading.guessing import picks, titles, words
from bordatheory.reading.guessing.columns import Column
from bordatheory.reading.guessing.families import question_and_items
from bordatheory.reading.reading import IN_ORDER, Reading, Role

_COULD_BE_NAMES = ("NA", "Na", "None", "none", "Nan", "Null", "Blank")
_USUAL_BLANKS = ("NA", "N/A", "undervote", "overvote", "skipped")
_USUAL_REJECTIONS = ("Survey Preview", "preview", "Spam", "Rejected")


def texts(grid: Grid, columns: Sequence[int]) -> list[str]:
    """The different texts in these columns."""
    return [grid.words[code] for code in grid.distinct(grid.codes[:, columns]).tolist()]


def _placeholders(grid: Grid, reading: Reading) -> list[str]:
    """`NA` and its kin pad short rows. One that stands above an item, and never twice in a row, is a name."""
    source, columns, _ = name_cells(grid, reading)
    if reading.layout not in IN_ORDER and len(columns) < 3:
        return [text for text in texts(source, columns) if words.is_spelled_blank(text) and reading[Role.KEY]]
    codes = source.codes[:, columns]
    found = [code for code in source.distinct(codes).tolist() if words.is_no_value(source.words[code])]

    def is_name(code: int) -> bool:
        here, is_item = codes == code, (codes != 0) & ~np.isin(codes, found)
        above_an_item = np.cumsum(is_item[:, ::-1], axis=1)[:, ::-1] > 0
        return bool((here & above_an_item).any() and here.sum(axis=1).max() == 1)

    return [
        source.words[code] for code in found if not (source.words[code] in _COULD_BE_NAMES and is_name(code))
    ]


def _with_numbers(grid: Grid, reading: Reading) -> Reading:
    readers: dict[Role, Callable[[str], float | None]] = {
        Role.RANK: words.number_value,
        **dict.fromkeys((Role.MARK, Role.WORST_MARK), words.mark_value),
        **dict.fromkeys((Role.WINS, Role.TIES), words.tally_value),
    }
    values = {}
    for role, reader in readers.items():
        for text in texts(grid, reading[role]) if reading[role] else ():
            value = BLANK if words.is_no_value(text) else reader(text)
            if value is not None and not math.isnan(value) and value != plain_number(text):
                values[text] = value
    return replace(
        reading,
        blanks=(*reading.blanks, *(text for text in values if values[text] == BLANK)),
        non_finishers=tuple(text for text in values if values[text] == NON_FINISHER),
        numbers={text: value for text, value in values.items() if math.isfinite(value)},
    )


def _results(cells: Sequence[str]) -> dict[str, int]:
    """As if the largest were a win for the first item."""
    values = {text: words.result_value(text) for text in cells}
    middle = words.middle_grade(set(values.values()))
    return {
        text: NOBODY if value == BLANK else TIE if value in (middle, 0.5) else int(value < middle)
        for text, value in values.items()
        if value <= (1 if middle == 0.5 else math.inf)
    }


def _with_picks(grid: Grid, reading: Reading) -> Reading:
    items, slots = reading[Role.ITEM], dict[str, int]()
    for column in (*reading[Role.BEST], *reading[Role.WORST]):
        slots |= picks.meanings(grid, [Column(grid, item) for item in items], Column(grid, column))
    for column in reading[Role.RESULT]:
        slots |= _results(texts(grid, [column]))
    return replace(
        reading,
        blanks=(*reading.blanks, *(text for text in slots if slots[text] == NOBODY)),
        ties=tuple(text for text in slots if slots[text] == TIE),
        picks={text: reading.titles[items[slot]] for text, slot in slots.items() if slot >= 0},
    )


def with_glossary(grid: Grid, reading: Reading) -> Reading:
    """`reading.blanks` holds the user's own codes."""
    own = tuple(reading.blanks)
    if reading[Role.ORDER]:
        reading = replace(reading, separator=listing.separator_in(grid, reading[Role.ORDER][0]))
    if not reading[Role.ITEM] and not reading[Role.ORDER]:
        names = zip(
            reading[Role.RANK],
            question_and_items([Column(grid, c) for c in reading[Role.RANK]])[1],
            strict=True,
        )
        reading = replace(
            reading, names={reading.titles[c]: name for c, name in names if name != reading.titles[c]}
        )
    elif reading.layout in IN_ORDER:
        reading = replace(reading, blanks=(*own, *_placeholders(grid, reading)))
    else:
        codes = [code for code in own if not reading[Role.RANK] or math.isnan(plain_number(code))]
        reading = replace(reading, no_item=(*codes, *_placeholders(grid, reading)))
    reading = _with_picks(grid, _with_numbers(grid, reading))
    if wins := reading[Role.WINS]:
        are_flags = {words.tally_value(text) for text in texts(grid, [*wins, *reading[Role.TIES]])} <= {
            0,
            1,
            None,
        }
        reading = replace(
            reading, one_outcome=are_flags and "wins" not in titles.plain(grid.heading(wins[0]))
        )
    return replace(reading, blanks=tuple(dict.fromkeys(reading.blanks)))


def with_usual_words(reading: Reading, names: Sequence[str]) -> Reading:
    """For a reading that is saved. In a later file, these words would otherwise pass as items or as good rows."""

    def extended(own: Sequence[str], usual: Sequence[str]) -> tuple[str, ...]:
        taken = set(map(likeness, (*own, *names)))
        return (*own, *(word for word in usual if likeness(word) not in taken))

    if reading[Role.STATUS]:
        reading = replace(reading, rejected=extended(reading.rejected, _USUAL_REJECTIONS))
    if reading.layout in IN_ORDER:
        return replace(reading, blanks=extended(reading.blanks, _USUAL_BLANKS))
    return (
        replace(reading, no_item=extended(reading.no_item, _USUAL_BLANKS)) if reading[Role.ITEM] else reading
    )
