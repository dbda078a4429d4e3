"""Applies a reading to a table. Nothing here guesses, or knows a word that the reading does not give."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bordatheory.errors import InputError
from bordatheory.output.phrases import counted
from bordatheory.reading.bad_rows import BadRows
from bordatheory.reading.cells import BLANK, likeness, natural_order, whole_value
from bordatheory.reading.drafts import DraftError, Question
from bordatheory.reading.entries import NOBODY, TIE, Entries, numbers_in, picked_slots, read_entries
from bordatheory.reading.grid import Grid, factorise_texts
from bordatheory.reading.groups import determines, filled_down, first_rows, joint, ranking_of_rows, ranks_rise
from bordatheory.reading.rankings import Flags, Integers, Rankings, Unranked, assemble, reasons_text, repeats
from bordatheory.reading.reading import Reading, Role

_FEW_BAD = 0.1
_LARGEST_COUNT = 2 * 10**9


class _Rows(NamedTuple):
    entries: Entries
    rankings: Integers
    """For each row, numbered as they first appear."""
    counts: Integers
    outcomes: Integers | None
    """For each row, the first item's wins, the second's, and their ties."""


def _counts(bad_rows: BadRows, column: int) -> Integers:
    def value(text: str) -> int:
        whole = whole_value(text)
        return -1 if whole is None else min(whole, _LARGEST_COUNT)

    values: Integers = bad_rows.grid.translate(bad_rows.grid.codes[:, column], value, np.int64)
    bad_rows.refuse_cells(values < 0, column, "is no count. Write a whole number with no separators")
    return values


def _wins(bad_rows: BadRows, reading: Reading) -> Integers:
    outcomes = np.zeros((len(bad_rows.grid), 3), dtype=np.int64)
    for kind, column in (*enumerate(reading[Role.WINS]), *((2, ties) for ties in reading[Role.TIES])):
        values = numbers_in(bad_rows.grid, reading, column)
        is_count = np.isfinite(values) & (values >= 0) & (values == np.floor(values))
        bad_rows.refuse_cells(~is_count & (values != BLANK), column, "is no count. Write a whole number")
        outcomes[is_count, kind] += np.minimum(values[is_count], _LARGEST_COUNT).astype(np.int64)
    if not reading[Role.WINS]:
        bad_rows.refuse_cells(outcomes[:, 2] > 1, reading[Role.TIES][0], "is no flag for a draw")
        outcomes[:, 0] = outcomes[:, 2] == 0
    if reading.one_outcome:
        bad_rows.refuse(np.flatnonzero(outcomes.sum(axis=1) > 1), "more than one outcome is flagged")
    bad_rows.set_aside(outcomes.sum(axis=1) == 0, "with no winner")
    return outcomes


def _two_verdicts(bad_rows: BadRows, reading: Reading) -> Integers:
    """Each row's wins and ties. Two verdicts make one outcome, unless a win meets a tie; then all rows keep both."""
    verdicts = zip(reading[Role.BEST], (False, reading.layout == "both-orders"), strict=True)
    slots = np.column_stack([picked_slots(bad_rows, reading, *verdict) for verdict in verdicts])
    bad_rows.set_aside((slots == NOBODY).any(axis=1), "with no winner")
    outcomes = np.column_stack([(slots == kind).sum(axis=1) for kind in (0, 1, TIE)])
    if (outcomes[:, 2] == 1).any():
        return outcomes
    wins = outcomes[:, :2] // 2
    return np.column_stack([wins, 1 - wins.sum(axis=1)])


def unit_cells(grid: Grid, reading: Reading, column: int) -> Integers:
    """A number for each row's unit, and 0 where the cell names none."""
    spellings = dict.fromkeys(map(likeness, ("", *reading.anonymous)), 0)
    cells = filled_down(grid.codes[:, column]) if reading[Role.KEY] else grid.codes[:, column]
    return grid.translate(cells, lambda text: spellings.setdefault(likeness(text), len(spellings)), np.int32)


def _refuse_misfits(bad_rows: BadRows, reading: Reading, rankings: Integers) -> None:
    """Cells that contradict the reading, whatever the layout."""
    grid, key, used = bad_rows.grid, reading[Role.KEY], reading.used
    # A cell beyond the header means that a separator inside a name has shifted the row.
    beyond = [column for column in range(grid.titled_width, grid.width) if column not in used]
    bad_rows.refuse(
        np.flatnonzero(grid.codes[:, beyond].any(axis=1)),
        f"there are more cells than the header's {grid.titled_width}. Give each column a title, and put "
        "quotation marks around a name that contains the separator",
    )
    for column in key:
        bad_rows.refuse_cells(
            grid.codes[:, column] == 0, column, "should say which ranking the row belongs to"
        )
    for column in (*reading[Role.COUNT], *reading[Role.UNIT]) if key else ():
        cells = unit_cells(grid, reading, column)
        differs = cells != cells[first_rows(rankings)][rankings]
        bad_rows.refuse_cells(differs, column, "differs within one ranking")
    for column in reading[Role.UNIT] if reading.unit_required else ():
        blank = unit_cells(grid, reading, column) == 0
        if joint(rankings[blank]).max(initial=0) > 0:
            advice = "Fill down any merged cells or, if all rankings are independent, pass --unit ranking"
            bad_rows.refuse_cells(blank, column, f"names no unit. {advice}")


def _read_rows(bad_rows: BadRows, reading: Reading) -> _Rows:
    grid, key = bad_rows.grid, reading[Role.KEY]
    rankings = ranking_of_rows(grid, key)
    if key:
        rankings = joint(first_rows(rankings))[rankings]
    counts: Integers = np.broadcast_to(np.int64(1), len(grid))
    for column in reading[Role.COUNT]:
        counts = _counts(bad_rows, column)
    _refuse_misfits(bad_rows, reading, rankings)
    rejected = set(map(likeness, reading.rejected))
    for column in reading[Role.STATUS]:
        is_rejected = grid.translate(grid.codes[:, column], lambda text: likeness(text) in rejected, bool)
        bad_rows.set_aside(is_rejected, f"marked as invalid under {grid.title(column)!r}")
    entries = read_entries(bad_rows, reading, rankings if key else None)
    if reading.layout == "maxdiff" and entries.ranks is not None:
        marks = np.bincount(rankings[entries.rows], entries.ranks != 0, len(grid))
        bad_rows.set_aside((marks == 0)[rankings], "with no winner")
    outcomes = None
    if reading[Role.WINS] or reading[Role.TIES]:
        outcomes = _wins(bad_rows, reading)
    elif reading[Role.BEST][1:]:
        outcomes = _two_verdicts(bad_rows, reading)
    return _Rows(entries, rankings, counts, outcomes)


def _refusal_of(bad_rows: BadRows, reading: Reading, spoilt: Flags) -> InputError:
    found, number = f"{bad_rows.complaints[min(bad_rows.complaints)].removesuffix('.')}.", int(spoilt.sum())
    is_ballot = not reading.lists_what_was_shown and reading.layout != "by-judge"
    if bad_rows.repeating == min(bad_rows.complaints) and is_ballot and spoilt.mean() <= 0.5:
        text = f"{found} The draft keeps the first mention of each name; --skip-bad-rows sets such rankings aside."
        return DraftError([Question(text, {"repeats": "first"})])
    if spoilt.mean() <= 0.5 and number <= max(1, _FEW_BAD * len(spoilt)):
        text = f"{found} Mend it, or set {counted(number, 'ranking')} aside, as the draft does."
        return DraftError([Question(text, {"skip_bad_rows": True})])
    more = " --skip-bad-rows sets at most half aside." if reading.skip_bad_rows else ""
    return InputError(f"{found} Of {len(spoilt):,} rankings, {number:,} cannot be read.{more}")


def _unusable(bad_rows: BadRows, reading: Reading, rankings: Integers) -> dict[str, Flags]:
    """The rows to set aside, by reason. A bad row takes its whole ranking with it."""
    reasons = dict(bad_rows.void)
    if bad_rows.complaints:
        spoilt = np.bincount(rankings, bad_rows.bad) > 0
        if not (reading.skip_bad_rows and spoilt.mean() <= 0.5):
            raise _refusal_of(bad_rows, reading, spoilt)
        reasons = {"that could not be read": spoilt[rankings], **reasons}
    unusable, taken = {}, np.zeros(len(bad_rows.grid), dtype=bool)
    for reason, flagged in reasons.items():
        if (flagged & ~taken).any():
            unusable[reason], taken = flagged & ~taken, taken | flagged
    return unusable


def _with_column(grid: Grid, column: int, cells: Integers) -> Grid:
    codes = grid.codes.copy(order="F")
    codes[:, column] = cells
    return replace(grid, codes=codes)


def _in_one_case(grid: Grid, column: int) -> Integers:
    """The column's cells, with one spelling for those that differ only in case."""
    cells = grid.codes[:, column]
    used = grid.distinct(cells)
    texts = list(map(grid.words.__getitem__, used.data))
    if (joined := "".join(texts)) == joined.casefold():
        return cells
    groups = factorise_texts(list(map(str.casefold, texts)))[1]
    spelling = np.zeros(len(grid.words), dtype=cells.dtype)
    spelling[used] = used[first_rows(groups)][groups]
    return spelling[cells]


def _with_keys_mended(grid: Grid, reading: Reading) -> tuple[Grid, list[str]]:
    """Merged cells are filled down. Keys that differ in case are one, unless an item would then come twice."""
    key, notes, continued = reading[Role.KEY], [], np.zeros(len(grid), dtype=bool)
    for column in (*key, *reading[Role.COUNT], *reading[Role.UNIT]) if key else ():
        cells = filled_down(grid.codes[:, column])
        if (changed := cells != grid.codes[:, column]).any():
            grid, continued = _with_column(grid, column, cells), continued | changed
    if continued.any():
        notes.append(f"{counted(int(continued.sum()), 'row')} continued the ranking above.")
    for column in key:
        if ((cells := _in_one_case(grid, column)) != grid.codes[:, column]).any():
            folded, items = _with_column(grid, column, cells), grid.codes[:, reading[Role.ITEM][0]]
            before, after = (len(repeats(ranking_of_rows(table, key), items)) for table in (grid, folded))
            if before == after:
                grid = folded
                notes.append(f"Values of {grid.title(column)!r} that differ only in case were read as one.")
    return grid, notes


def _sides(grid: Grid, reading: Reading, rows: _Rows) -> tuple[Integers | None, tuple[str, ...]]:
    """The side on which each entry was shown, if that is known, and the names of the sides."""
    _, at, items, ranks, _, slots = rows.entries
    for column in reading[Role.SHOWN]:
        cells = grid.codes[:, column]
        bad_rows = BadRows(grid)
        bad_rows.refuse_cells(cells == 0, column, "should say where the item was shown")
        for complaint in bad_rows.complaints.values():
            raise InputError(complaint)
        names = tuple(sorted(_texts(grid, column), key=natural_order))
        side_of = {name: side for side, name in enumerate(("", *names), -1)}
        return grid.translate(cells, side_of.get, np.int32)[at], names
    # Two verdicts cover both orders, and tallies of wins do not say which item stood where.
    if slots is None or (rows.outcomes is not None and not reading.one_outcome):
        return None, ()
    if reading[Role.RANK] and ranks is not None:
        is_roster = grid.row_noun == "record" and determines(items, slots)
        if ranks_rise(at, ranks) or is_roster:
            return None, ()
    return slots, tuple(map(grid.title, reading[Role.ITEM]))


def _units(grid: Grid, reading: Reading, firsts: Integers) -> Integers:
    """The unit of each ranking, given its first row. A ranking with none is a unit by itself."""
    own = unit_cells(grid, reading, reading[Role.UNIT][0])[firsts].astype(np.int64)
    alone = firsts if reading[Role.BEST][1:] else np.arange(len(own))
    return joint(np.where(own == 0, own.max(initial=0) + 1 + alone, own))


def _assembled(grid: Grid, reading: Reading, rows: _Rows) -> Rankings:
    names, at, items, ranks, notes, _ = rows.entries
    sides, side_names = _sides(grid, reading, rows)
    owners = rows.rankings[at] if reading[Role.KEY] else at
    firsts = first_rows(rows.rankings)
    counts, units = rows.counts[firsts], None
    if rows.outcomes is not None:
        firsts, kinds = np.nonzero(rows.outcomes)
        counts = counts[firsts] * rows.outcomes[firsts, kinds]
        items, owners = items.reshape(-1, 2)[firsts].ravel(), np.repeat(np.arange(len(firsts)), 2)
        sides = None if sides is None else sides.reshape(-1, 2)[firsts].ravel()
        ranks = np.array([[1.0, 2], [2, 1], [1, 1]])[kinds].ravel()
        if reading[Role.BEST]:
            units = firsts if rows.outcomes.sum() > len(grid) else None
            weight = "each has half the weight" if units is None else "the totals count both"
            notes = [*notes, f"The two verdicts on a pair are one observation, and {weight}."]
    tied, unranked_rows = np.zeros(len(items), dtype=bool), 0
    if ranks is not None:
        order: Integers | slice = slice(None)
        if not ((owners[1:] >= owners[:-1]).all() and ranks_rise(owners, ranks)) or BLANK in ranks:
            order = np.lexsort((ranks, owners)).astype(np.int32)
            order = order[(ranks != BLANK)[order]]
        owners, items, ranks = owners[order], items[order], ranks[order]
        sides = None if sides is None else sides[order]
        tied, unranked_rows = tied[order], len(grid) - len(items) if reading[Role.KEY] else 0
        tied[1:] = (owners[1:] == owners[:-1]) & (ranks[1:] == ranks[:-1])
    lengths = np.bincount(owners, minlength=len(firsts))
    if unranked_rows:
        firsts, counts, lengths = firsts[lengths > 0], counts[lengths > 0], lengths[lengths > 0]
    units = _units(grid, reading, firsts) if reading[Role.UNIT] else units
    rankings = replace(assemble(names, items, tied, lengths, counts, units, sides), side_names=side_names)
    return rankings.setting_aside({"with no rank": unranked_rows}).noting(*notes)


def _texts(grid: Grid, column: int) -> set[str]:
    return {grid.words[code] for code in grid.distinct(grid.codes[:, column])}


def _missing_items(grid: Grid, reading: Reading) -> Unranked | None:
    if reading.lists_what_was_shown:
        return Unranked.UNSEEN
    stated = {text for column in reading[Role.UNRANKED] for text in _texts(grid, column)}
    if len(stated) > 1 or not stated <= set(Unranked):
        raise InputError("the column 'unranked' must say unseen throughout, or last throughout")
    return next((Unranked(word) for word in (reading.unranked, *stated) if word), None)


def _as_long_table(grid: Grid, reading: Reading) -> tuple[Grid, Reading]:
    """A table with a column for each judge, laid out with a row for each judge and item."""
    (item,), judges = reading[Role.ITEM], reading[Role.RANK]
    if reading[Role.COUNT] or reading[Role.UNIT]:
        raise InputError(
            "in the by-judge layout each column is one ranking, so no column can be a count or a unit"
        )
    _refuse_misfits(bad_rows := BadRows(grid), reading, np.arange(len(grid)))
    for complaint in bad_rows.complaints.values():
        raise InputError(complaint)
    kept = [item, *reading[Role.STATUS]]
    keys = np.repeat(len(grid.words) + np.arange(len(judges)), len(grid))
    ranks, others = grid.codes[:, judges].T.ravel(), np.tile(grid.codes[:, kept], (len(judges), 1))
    header = ("judge", "the judges' columns", *map(grid.title, kept))
    words = [*grid.words, *(f"column {judge + 1}" for judge in judges)]
    roles = {Role.KEY: [0], Role.RANK: [1], Role.ITEM: [2], Role.STATUS: range(3, len(header))}
    codes = np.column_stack([keys, ranks, others])
    long = Grid(codes, words, np.tile(grid.lines, len(judges)), grid.row_noun, header)
    return long, replace(reading, roles=roles, titles=header)


def apply(grid: Grid, reading: Reading) -> Rankings:
    """The rankings that a table's body holds under this reading."""
    for title, said in reading.constants.items():
        if other := _texts(grid, reading.titles.index(title)) - {said}:
            raise InputError(
                f"the reading is for a file that says {said!r} under {title!r}, not {min(other)!r}"
            )
    unranked = _missing_items(grid, reading)
    grid, used = _as_long_table(grid, reading) if reading.layout == "by-judge" else (grid, reading)
    grid, notes = _with_keys_mended(grid, used)
    bad_rows = BadRows(grid)
    rows = _read_rows(bad_rows, used)
    unusable = _unusable(bad_rows, used, rows.rankings)
    aside = {
        reason: int(flagged.sum() if used[Role.KEY] else np.maximum(rows.counts[flagged], 1).sum())
        for reason, flagged in unusable.items()
    }
    if unusable:
        # An item that stands only in such rows is no item, so the rest is read afresh.
        grid = grid.rows(~np.any(list(unusable.values()), axis=0))
        if not len(grid):
            raise InputError(f"there are no rankings{reasons_text(aside)}")
        rows = _read_rows(BadRows(grid), used)
    rankings = _assembled(grid, used, rows).setting_aside(aside).noting(*notes)
    was_shown = reading.lists_what_was_shown
    return replace(rankings, reading=reading, unranked=unranked, lists_what_was_shown=was_shown)


def apply_to_segments(grid: Grid, reading: Reading) -> dict[str, Rankings]:
    """The rankings of each segment, in order of first appearance. With no such column, the one key is empty."""
    if not reading[Role.SEGMENT]:
        return {"": apply(grid, reading)}
    grid, notes = _with_keys_mended(grid, reading)
    (column,) = reading[Role.SEGMENT]
    cells, segments = _in_one_case(grid, column), {}
    for first in np.sort(first_rows(joint(cells))):
        name = grid.words[grid.codes[first, column]] or "(blank)"
        try:
            segments[name] = apply(grid.rows(cells == cells[first]), reading).noting(*notes)
        except DraftError:
            raise
        except InputError as error:
            raise type(error)(f"where {grid.title(column)!r} is {name!r}: {error}") from None
    return segments
