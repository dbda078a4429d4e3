"""The items of each row and their ranks, from the reading alone."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.output.phrases import counted
from bordatheory.reading import listing
from bordatheory.reading.bad_rows import BadRows
from bordatheory.reading.cells import BLANK, likeness, name_flaws, name_items, number_reader, without_blanks
from bordatheory.reading.grid import Grid
from bordatheory.reading.rankings import Flags, Integers, Reals, repeats
from bordatheory.reading.reading import IN_ORDER, End, Reading, Role

NOBODY, TIE, UNKNOWN = -1, -2, -3
"""What a cell picks, if none of its row's items."""


class Entries(NamedTuple):
    """One entry for each item of each row."""

    names: list[str]
    rows: Integers
    items: Integers
    ranks: Reals | None
    """The smallest is best, and BLANK is not ranked. None where each row is in order already."""
    notes: list[str]
    slots: Integers | None = None
    """Which of its row's item columns each entry stands in, unless their order is that of merit."""


def numbers_in(grid: Grid, reading: Reading, column: int) -> Reals:
    """The column as `number_reader` reads it."""
    return grid.translate(grid.codes[:, column], number_reader(reading), float)


def _ranks(bad_rows: BadRows, reading: Reading, column: int, largest: float = np.inf) -> Reals:
    """The column's numbers, turned so that the smallest is best."""
    grid, number = bad_rows.grid, number_reader(reading)
    if reading.best is not End.ONE:
        values = numbers_in(grid, reading, column)
        bad_rows.refuse_cells(np.isnan(values), column, "is no number")
        return np.where(np.isfinite(values), -values, values) if reading.best is End.HIGH else values

    def rank(text: str) -> float:
        value = number(text)
        return (value or BLANK) if np.isinf(value) or (value >= 0 and value % 0.5 == 0) else np.nan

    ranks: Reals = grid.translate(grid.codes[:, column], rank, float)
    advice = "If it means not ranked, name it as a blank"
    bad_rows.refuse_cells(
        np.isnan(ranks), column, f"is no rank from 1, nor a known code such as DNF. {advice}"
    )
    is_large = np.isfinite(ranks) & (ranks > largest)
    bad_rows.refuse_cells(is_large, column, f"is too large for a rank among {largest} items")
    return ranks


def _matrix_entries(bad_rows: BadRows, reading: Reading) -> Entries:
    grid, columns = bad_rows.grid, reading[Role.RANK]
    Limit.RANKED_ITEMS.check(len(columns))
    names = [reading.names.get(reading.titles[column], reading.titles[column]) for column in columns]
    if len(set(names)) < len(names):
        raise InputError(
            f"the header names the item {max(names, key=names.count)!r} twice; each item needs one column of ranks"
        )
    # The user may have kept only some of the items.
    number = number_reader(reading)
    largest = len(columns) + sum(
        all(number(cell) <= grid.width for cell in grid.samples[column]) for column in reading[Role.IGNORED]
    )
    rows, ranks = [], []
    for column in columns:
        values = _ranks(bad_rows, reading, column, largest)
        rows.append(np.flatnonzero(values != BLANK).astype(np.int32))
        ranks.append(values[rows[-1]])
    items = np.repeat(np.arange(len(columns), dtype=np.int16), list(map(len, rows)))
    has_zero = reading.best is End.ONE and any("0" in grid.samples[column] for column in columns)
    notes = ["A rank of 0 was read as not ranked."] if has_zero else []
    return Entries(names, np.concatenate(rows), items, np.concatenate(ranks), notes)


def named_slots(grid: Grid, items: Sequence[int], column: int) -> Integers:
    """For each row, which of its items the cell names, or UNKNOWN."""
    cells = grid.codes[:, [column, *items]]
    spellings: dict[str, int] = {}
    alike = grid.translate(cells, lambda text: spellings.setdefault(likeness(text), len(spellings)), np.int32)
    slots = np.full(len(grid), UNKNOWN, dtype=np.int16)
    for table in (alike, cells):
        for slot in range(len(items)):
            slots[(table[:, 0] == table[:, slot + 1]) & (cells[:, 0] != 0)] = slot
    return slots


def picked_slots(bad_rows: BadRows, reading: Reading, column: int, is_swapped: bool = False) -> Integers:
    """For each row, which of its items the cell picks, or NOBODY, TIE or UNKNOWN."""
    grid, items = bad_rows.grid, reading[Role.ITEM]
    sides = [reading.titles[item] for item in items][:: -1 if is_swapped else 1]
    known: Mapping[str, int] = {
        **dict.fromkeys(map(likeness, reading.ties), TIE),
        **{likeness(word): sides.index(title) for word, title in reading.picks.items()},
        **dict.fromkeys(map(likeness, ("", *reading.blanks)), NOBODY),
    }
    slots = grid.translate(grid.codes[:, column], lambda text: known.get(likeness(text), UNKNOWN), np.int16)
    if not reading[Role.RESULT] and (slots < 0).any():
        named = named_slots(grid, items, column)  # A name overrules a word for a tie or a blank.
        slots = np.where((slots < 0) & (named >= 0), named, slots)
    complaint = "is no result such as 1, 0 or 0.5" if reading[Role.RESULT] else "is none of the row's items"
    bad_rows.refuse_cells(slots == UNKNOWN, column, f"{complaint}, nor a known word for a side or a tie")
    return slots


def _ranks_of_picks(bad_rows: BadRows, reading: Reading, present: Flags) -> Reals:
    """The best gets −1 and the worst 1. The others tie at 0."""
    ranks, rows = np.zeros(present.shape), np.arange(len(present))
    is_answered = np.zeros(len(present), dtype=bool)
    for role, rank in ((Role.BEST, -1), (Role.WORST, 1), (Role.RESULT, 1 if reading.best is End.LOW else -1)):
        for column in reading[role]:
            slots = picked_slots(bad_rows, reading, column)
            chosen = rows, np.maximum(slots, 0)
            bad_rows.refuse_cells((slots >= 0) & ~present[chosen], column, "is none of the row's items")
            bad_rows.refuse_cells((slots >= 0) & (ranks[chosen] != 0), column, "is the best as well")
            ranks[rows[slots >= 0], slots[slots >= 0]] = rank
            is_answered |= slots != NOBODY
    bad_rows.set_aside(~is_answered, "with no winner")
    return ranks


def _ranks_of_marks(bad_rows: BadRows, reading: Reading) -> Reals:
    ranks = np.zeros(len(bad_rows.grid))
    for role, sign in ((Role.MARK, -1), (Role.WORST_MARK, 1)):
        for column in reading[role]:
            values = numbers_in(bad_rows.grid, reading, column)
            bad_rows.refuse_cells(
                ~np.isin(values, (BLANK, -1, 0, 1)), column, "is no mark such as 1, 0 or -1"
            )
            ranks += sign * np.where(np.isfinite(values), values, 0)
    return ranks[:, None]


def _ranks_of_cells(bad_rows: BadRows, reading: Reading, present: Flags) -> Reals | None:
    if reading[Role.RANK]:
        ranks = np.column_stack([_ranks(bad_rows, reading, column) for column in reading[Role.RANK]])
        for slot, column in enumerate(reading[Role.ITEM]):
            is_empty = bad_rows.grid.codes[:, column] == 0
            bad_rows.refuse_cells((ranks[:, slot] != BLANK) & is_empty, column, "should name an item")
        return ranks
    if reading.lists_what_was_shown:
        for slot, column in enumerate(reading[Role.ITEM][:2]):
            bad_rows.refuse_cells(~present[:, slot], column, "should name an item")
    if reading[Role.MARK] or reading[Role.WORST_MARK]:
        return _ranks_of_marks(bad_rows, reading)
    picks = len(reading[Role.BEST]) == 1 or reading[Role.WORST] or reading[Role.RESULT]
    return _ranks_of_picks(bad_rows, reading, present) if picks else None


def name_cells(grid: Grid, reading: Reading) -> tuple[Grid, Sequence[int], Integers | None]:
    """The grid and the columns that hold the names, and each name's place if a cell lists them."""
    if not reading[Role.ORDER]:
        return grid, reading[Role.ITEM][:: -1 if reading.best is End.LAST else 1], None
    source, places = listing.spread(grid, reading[Role.ORDER][0], reading.separator)
    return source, range(source.width), places


def _later_mentions(entries: Entries, rankings: Integers) -> Integers:
    if entries.ranks is None:
        return repeats(rankings, entries.items)
    order = np.argsort(np.where(entries.ranks == BLANK, np.inf, entries.ranks), kind="stable")
    return order[repeats(rankings[order], entries.items[order])]


def _without_repeats(bad_rows: BadRows, reading: Reading, entries: Entries, rankings: Integers) -> Entries:
    names, rows, items, ranks, notes, slots = entries
    again = repeats(rankings, items)
    if not len(again):
        return entries
    if len(reading[Role.ITEM]) == 2 and reading.lists_what_was_shown:
        bad_rows.set_aside(np.isin(np.arange(len(bad_rows.grid)), rows[again]), "with one item on both sides")
    elif reading.repeats:
        kept = np.delete(np.arange(len(rows)), _later_mentions(entries, rankings))
        note = f"In {counted(len(np.unique(rankings[again])), 'ranking')}, a repeated name kept its first mention."
        ranks, slots = None if ranks is None else ranks[kept], None if slots is None else slots[kept]
        return Entries(names, rows[kept], items[kept], ranks, [*notes, note], slots)
    else:
        bad_rows.refuse(rows[again], f"{names[items[again[0]]]!r} appears twice in one ranking")
        bad_rows.repeating = int(rows[again[0]])
    return entries


def read_entries(bad_rows: BadRows, reading: Reading, ranking_of_rows: Integers | None) -> Entries:
    """The entries of all rows. Bad rows go to the bad_rows. `ranking_of_rows` is None where each row is a ranking."""
    if not reading[Role.ITEM] and not reading[Role.ORDER]:
        return _matrix_entries(bad_rows, reading)
    source, columns, places = name_cells(bad_rows.grid, reading)
    blanks = reading.blanks if reading.layout in IN_ORDER else reading.no_item
    codes, used = without_blanks(source, np.ascontiguousarray(source.codes[:, columns]), blanks)
    for name, complaint in name_flaws(used).items():
        bad_rows.refuse(np.flatnonzero((codes == used[name]).any(axis=1)), f"{name[:60]!r} {complaint}")
    present, notes = codes != 0, []
    ranks = _ranks_of_cells(bad_rows, reading, present)
    has_sides = len(reading[Role.ITEM]) > 1 and reading.best not in (End.FIRST, End.LAST)
    if places is not None:
        is_in_order = reading.best is End.FIRST and (places == np.arange(places.shape[1])).all()
        ranks = None if is_in_order else places.astype(float) * (-1 if reading.best is End.LAST else 1)
    elif reading.best is End.FIRST and (gaps := present[:, 1:] & ~present[:, :-1]).any():
        moved = counted(int(gaps.any(axis=1).sum()), "row")
        notes.append(f"In {moved}, the items after an empty cell moved up to close the gap.")
    # Where no cell is empty, a slice spares the copies.
    filled = slice(None) if present.all() else present.ravel()
    rows = np.repeat(np.arange(len(codes), dtype=np.int32), len(columns))[filled]
    slots = np.tile(np.arange(len(columns), dtype=np.int16), len(codes))[filled] if has_sides else None
    rankings = rows if ranking_of_rows is None else ranking_of_rows[rows]
    names, items, merged = name_items(used, codes.ravel()[filled], rankings)
    ranks = None if ranks is None else ranks.ravel()[filled]
    entries = Entries(names, rows, items, ranks, notes + merged, slots)
    return _without_repeats(bad_rows, reading, entries, rankings)
