"""Workbooks and JSON as grids."""

import json
import posixpath
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial, reduce
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.reading.grid import Grid, grid_of_rows
from bordatheory.reading.objects import label_text
from bordatheory.reading.text import check_readable, pieces

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".jsonl", ".ndjson", ".json")

_FILLED_CELL = re.compile(rb'\sr="([A-Z]{1,3})([0-9]{1,9})"[^<>]*>\s*<(?:\w+:)?(?:v|is|f)\b')
_BLOCK_BYTES = 1 << 20
_OLD_ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!")


def _sheet_part(archive: ZipFile, name: str) -> str | None:
    """Where an .xlsx file keeps this sheet. None for other kinds of workbook."""
    try:
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    except KeyError:
        return None
    ids = [value for s in sheets if s.get("name") == name for key, value in s.items() if key.endswith("}id")]
    parts = (posixpath.join("/xl", link.get("Target", ""))[1:] for link in links if link.get("Id") in ids)
    return next((part for part in parts if part in archive.namelist()), None)


def _check_extent(path: Path, name: str) -> None:
    """calamine lays a sheet out up to its last cell, so one stray cell can take all the memory."""
    columns: set[bytes] = set()
    rows: set[bytes] = set()
    with ZipFile(path) as archive:
        if not (part := _sheet_part(archive, name)):
            return
        with archive.open(part) as xml:
            block = b""
            while more := xml.read(_BLOCK_BYTES):
                block = block[-1000:] + more  # A cell may lie across two blocks.
                cells = _FILLED_CELL.findall(block)
                columns.update(map(itemgetter(0), cells))
                rows.update(map(itemgetter(1), cells))
    height = max(map(int, rows), default=0)
    letters = max(columns, key=lambda column: (len(column), column), default=b"")
    width = reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)
    Limit.EMPTY_CELLS.check(
        height * width - len(rows) * len(columns),
        f"the sheet {name!r} reaches row {height} and column {letters.decode()}, so delete any stray cell",
    )
    Limit.CELLS.check(height * width)


def _loaded(path: Path, book: CalamineWorkbook, name: str) -> CalamineSheet:
    if is_zipfile(path):
        _check_extent(path, name)
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _chosen_sheet(path: Path, book: CalamineWorkbook, name: str | None) -> CalamineSheet | None:
    """The sheet that is named, or else the only visible one that is filled. None for an empty workbook."""
    load = partial(_loaded, path, book)
    if name and name in book.sheet_names:
        return load(name)
    visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    filled = [] if name else list(islice((sheet for sheet in map(load, visible) if sheet.height), 2))
    if len(filled) == 1 or not (name or filled or len(visible) < len(book.sheet_names)):
        return filled[0] if filled else None
    names = (repr(other) + ("" if other in visible else " (hidden)") for other in book.sheet_names)
    raise InputError(f"name the sheet to read with --sheet; {path} has {', '.join(names)}")


def _cell_text(cell: object) -> str:
    """An error reads as it does in a CSV file. Excel itself saves the newer ones, such as #SPILL!, as #VALUE!."""
    if isinstance(cell, CellError):
        return cell.value if cell.value in _OLD_ERRORS else "#VALUE!"
    return label_text(cell)


@contextmanager
def _opened(path: Path) -> Iterator[CalamineWorkbook]:
    check_readable(path)
    try:
        with CalamineWorkbook.from_path(path) as book:
            yield book
    except (CalamineError, BadZipFile, ElementTree.ParseError, zlib.error) as error:
        raise InputError(f"{path} is no workbook that can be read: {error}") from None


def _grid_of_sheet(sheet: CalamineSheet | None) -> Grid:
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True) if sheet else []
    grid = grid_of_rows((list(map(_cell_text, row)) for row in rows), "row")
    return replace(grid, sheet=sheet.name if sheet else "")


def grid_of_workbook(path: Path, sheet: str | None) -> Grid:
    """The grid of the named sheet, or of the only filled one."""
    with _opened(path) as book:
        return _grid_of_sheet(_chosen_sheet(path, book, sheet))


def grids_of_workbook(path: Path) -> list[Grid]:
    """Those of all its sheets of cells."""
    with _opened(path) as book:
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        return [_grid_of_sheet(_loaded(path, book, name)) for name in names]


def _parsed(text: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {first_line + error.lineno - 1} is not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(
            f"line {first_line}: the JSON is nested too deeply, or a number is too long"
        ) from None


def _fields(record: Any) -> Iterator[tuple[str, Any]]:
    """Titles and cells. An inner object gives `key [inner]`, a list of them `key inner 1`, a bare list `ranking`."""
    for key, value in record.items() if isinstance(record, dict) else [("ranking", record)]:
        if isinstance(value, dict):
            yield from ((f"{key} [{inner}]", entry) for inner, entry in value.items())
        elif isinstance(value, list) and value and all(isinstance(entry, dict) for entry in value):
            for slot, entry in enumerate(value, start=1):
                yield from ((f"{key} {inner} {slot}", cell) for inner, cell in entry.items())
        else:
            yield key, value


def grid_of_json(text: str, suffix: str) -> Grid:
    """The grid of one record on each line, or of one array of records. Its first row holds their keys."""
    if re.match(r"\s*\[" if suffix == ".json" else r"\s*\[\s*\{", text):
        records = _parsed(text)
    else:
        lines = chain.from_iterable(piece.split("\n")[:-1] for piece in pieces(text))
        records = (
            _parsed(line, number) if line.strip() else {} for number, line in enumerate(lines, start=1)
        )
    header: dict[str, None] = {}
    rows = []
    for record in records:
        fields = dict(_fields(record))
        header.update(dict.fromkeys(fields))
        rows.append([label_text(fields.get(key)) for key in header])
    return grid_of_rows([list(header), *rows], "record", first=0)
