"""Reads a live study's sheets as they come back from a spreadsheet, and checks each row against what was asked."""

import codecs
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bordatheory.errors import InputError
from bordatheory.live.names import labels_of, quoted
from bordatheory.live.sheets import ITEM, JUDGE, NAME, RANK, SHEET, SHOWN
from bordatheory.live.study import LogRow, Sheet, Study
from bordatheory.output.phrases import listed
from bordatheory.reading import documents
from bordatheory.reading.cells import likeness, whole_value
from bordatheory.reading.grid import Grid, grid_of_text
from bordatheory.reading.guessing.words import is_no_value
from bordatheory.reading.live_marks import SHEET_ID
from bordatheory.reading.text import check_readable, read_text

_NEEDED = (SHEET, SHOWN, ITEM, RANK)
_SEPARATOR = re.compile(SHEET_ID.pattern + r'"? *(?P<separator>[,;\t|])')
_MARKED_ENCODINGS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_LOG_TITLES = re.compile(r"\W+".join(LogRow.__annotations__))
_TOTALS = ("total", "totals", "grand total", "sum")
_SORTED = "Was a column sorted on its own, or a cell edited?"


class FilledSheet(NamedTuple):
    """A sheet as one file has it."""

    ranks: list[int]
    """In the order of showing, each one more than the number of items that beat it. Empty for a blank sheet."""
    row: str
    """Its first, such as `row 2` or `tab 'Monday', row 2`."""
    names: list[str]
    """Of whoever filled it in, as far as the file says."""


def _holds_sheets(text: str) -> bool:
    return bool(SHEET_ID.search(text)) and not _LOG_TITLES.search(text)


def _grids_of(path: Path, encoding: str | None) -> list[Grid]:
    """Its tables that hold sheets of a live study, and are no log."""
    if path.suffix.lower() in documents.WORKBOOKS:
        tabs = [(grid, _holds_sheets("\n".join(grid.words))) for grid in documents.grids_of_workbook(path)]
        # Beside others, a tab that has lost its ids is an error and no stranger.
        has_any = any(has_ids for _, has_ids in tabs)
        return [grid for grid, has_ids in tabs if has_ids or (has_any and {RANK, SHOWN} <= {*grid.words})]
    check_readable(path)
    # One option serves all files, and those that we wrote ourselves say what they are.
    text = read_text(path, None if path.read_bytes().startswith(_MARKED_ENCODINGS) else encoding)
    if not _holds_sheets(text):
        return []
    # Long names are full of commas and semicolons, but what follows a sheet's id is the separator.
    found = _SEPARATOR.search(text)
    try:
        return [grid_of_text(text, found["separator"] if found else None)]
    except InputError as error:
        raise type(error)(f"{path}, {error}") from None


def _records(grid: Grid, path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place and its cells by title. Files may have been joined, each with its own header."""
    title_of = {title.replace(" ", ""): title for title in (*_NEEDED, JUDGE, NAME)}
    titles = grid.translate(grid.codes, lambda text: title_of.get("".join(text.casefold().split())), object)
    columns, tab = dict[str, int](), f"tab {grid.sheet!r}, " if grid.sheet else ""
    for at, found in enumerate(titles.tolist()):
        cells = grid.row(at)
        if all(title in found for title in _NEEDED):
            if twice := [title for title in _NEEDED if found.count(title) > 1]:
                raise InputError(f"{path}, {tab}row {at + 1}: two columns have the title {twice[0]!r}")
            columns = {title: column for column, title in enumerate(found) if title}
        elif columns:
            record = {title: cells[column] for title, column in columns.items()}
            is_total = any(cell.casefold().strip(": ") in _TOTALS for cell in cells)
            if any(map(SHEET_ID.search, cells)) or ((record[RANK] or record[ITEM]) and not is_total):
                yield f"{tab}row {at + 1}", record
        elif any(map(SHEET_ID.fullmatch, cells)):
            break
    if not columns:
        raise InputError(
            f"{path}, {tab}row 1: keep the titles {listed(list(map(repr, _NEEDED)))} above the sheets"
        )


def _is_narrowed(cell: str, text: str) -> bool:
    """Whether saving in an 8-bit encoding may have made this cell of the text, with ? or l for ł."""
    # Excel gives a character beyond 16 bits two question marks.
    doubled = re.sub("[\U00010000-\U0010ffff]", r"\g<0>\g<0>", text)
    return any(
        len(cell) == len(form)
        and all(
            new == old or (new.isascii() and not old.isascii()) for new, old in zip(cell, form, strict=True)
        )
        for form in (text, doubled)
    )


def _names_someone(text: str) -> bool:
    return not is_no_value(text) and text.casefold() != "anonymous"


def _standard_ranks(ranks: Sequence[int]) -> list[int] | None:
    """None unless they run as 1, 2, 2, 4 or as 1, 2, 2, 3."""
    rising = sorted(ranks)
    standard = [rising.index(rank) + 1 for rank in ranks]
    return standard if standard == list(ranks) or rising[-1] == len(set(ranks)) else None


class SheetReader:
    """Reads files of one study's sheets. `judge_of` gives what a sheet was written with under `judge`."""

    def __init__(
        self, study: Study[str], judge_of: Callable[[Sheet[str]], int | str], encoding: str | None
    ) -> None:
        self._encoding = encoding
        self._code, self._judge_of, self._m = study.code, judge_of, study.terms.m
        self._sheets = [sheet for _, sheet, _ in study.history()]
        self._labels = dict(zip(study.items, labels_of(list(map(str, study.items))), strict=True))
        self._item_of = {
            likeness(text): item for item, label in self._labels.items() for text in (str(item), label)
        }

    def _sheet_of(self, cell: str) -> Sheet[str]:
        if not (found := SHEET_ID.fullmatch(cell.casefold())):
            raise InputError(f"{quoted(cell)} under {SHEET!r} is no sheet's id. {_SORTED}")
        if found[1] != self._code:
            raise InputError(f"{cell} is a sheet of another study; this one's begin with live-{self._code}")
        if not 1 <= int(found[2]) <= len(self._sheets):
            raise InputError(f"this study has not asked for {cell}")
        return self._sheets[int(found[2]) - 1]

    def _place_of(self, record: dict[str, str], sheet: Sheet[str]) -> int:
        shown, cell = whole_value(record[SHOWN]), record[ITEM]
        if shown is None or not 1 <= shown <= self._m:
            raise InputError(f"{quoted(record[SHOWN])} under {SHOWN!r} is no place on a sheet. {_SORTED}")
        label, named = self._labels[sheet[shown - 1]], self._item_of.get(likeness(cell))
        if named != sheet[shown - 1] and not (named is None and _is_narrowed(cell, label)):
            raise InputError(
                f"the item is {quoted(cell)}, but this row was written with {quoted(label)}. {_SORTED}"
            )
        return shown - 1

    def _names_in(self, record: dict[str, str], sheet: Sheet[str]) -> set[str]:
        judge, cell = self._judge_of(sheet), record.get(JUDGE, "")
        if not cell or likeness(cell) == likeness(str(judge)):
            return {record.get(NAME, "")}
        if isinstance(judge, int) and whole_value(cell) is None:  # A name was typed over the number.
            return {record.get(NAME, ""), cell}
        if isinstance(judge, str) and _is_narrowed(cell, judge):
            return set()
        raise InputError(f"the judge is {quoted(cell)}, but this sheet is for judge {judge}. {_SORTED}")

    def _rank_in(self, cell: str) -> int:
        rank = whole_value(cell)
        if rank is None or not 1 <= rank <= self._m:
            raise InputError(
                f"{quoted(cell)} is no rank; write a whole number from 1, the best, to {self._m}"
            )
        return rank

    def _whole(self, given: dict[int, int]) -> list[int]:
        if not given:
            return []
        if len(given) < self._m:
            raise InputError(
                f"the sheet that starts here has ranks for only {len(given)} of its {self._m} items. "
                "Rank them all, or leave all blank"
            )
        ranks = [given[place] for place in range(self._m)]
        if (standard := _standard_ranks(ranks)) is None:
            raise InputError(
                f"this sheet's ranks are {', '.join(map(str, ranks))}. They must count up from 1, and skip a number "
                "only after a tie, as in 1, 2, 2, 4. Is one mistyped, or was the column sorted on its own?"
            )
        return standard

    def read(self, path: Path) -> dict[int, FilledSheet]:
        """The file's sheets, by number. An error names the file and the row."""
        ranks, names = defaultdict[int, dict[int, int]](dict), defaultdict[int, set[str]](set)
        firsts: dict[int, str] = {}
        records, filled = (
            [one for grid in _grids_of(path, self._encoding) for one in _records(grid, path)],
            {},
        )
        try:
            for row, record in records:
                asked = self._sheet_of(record[SHEET])
                number, place = asked.number, self._place_of(record, asked)
                names[number].update(filter(_names_someone, self._names_in(record, asked)))
                if not ranks[number] and (record[RANK] or number not in firsts):
                    firsts[number] = row
                if record[RANK]:
                    rank = self._rank_in(record[RANK])
                    if ranks[number].setdefault(place, rank) != rank:
                        raise InputError(f"this sheet has another answer from {firsts[number]} on; keep one")
            for number, row in firsts.items():
                filled[number] = FilledSheet(self._whole(ranks[number]), row, sorted(names[number]))
        except InputError as error:
            raise InputError(f"{path}, {row}: {error}") from None
        return filled
