"""Workbooks and JSON as grids."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from bordatheory.errors import InputError
from bordatheory.reading.grid import Grid, grid_of_rows
from bordatheory.reading.objects import label_text
from bordatheory.reading.text import check_readable, pieces

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".jsonl", ".ndjson", ".json")


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def grid_of_workbook(path: Path, sheet: str | None) -> Grid:
    check_readable(path)
    try:
        with CalamineWorkbook.from_path(path) as book:
            filled = [name for name in book.sheet_names if _sheet(book, name).height]
            if sheet not in filled and (sheet or filled[1:]):
                raise InputError(
                    f"name the sheet to read with --sheet; {path} has {', '.join(map(repr, filled))}"
                )
            rows = _sheet(book, sheet or filled[0]).to_python(skip_empty_area=False) if filled else []
    except CalamineError as error:
        raise InputError(f"{path} is no workbook that can be read: {error}") from None
    return grid_of_rows(([label_text(cell) for cell in row] for row in rows), "row")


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
    """An inner object is laid out like a survey's grid, and a list of them side by side. A bare list is a ranking."""
    for key, value in record.items() if isinstance(record, dict) else [("ranking", record)]:
        if isinstance(value, dict):
            yield from ((f"{key} [{inner}]", entry) for inner, entry in value.items())
        elif isinstance(value, list) and value and all(isinstance(entry, dict) for entry in value):
            for slot, entry in enumerate(value, start=1):
                yield from ((f"{key} {inner} {slot}", cell) for inner, cell in entry.items())
        else:
            yield key, value


def grid_of_json(text: str, suffix: str) -> Grid:
    """From one record on each line, or from one array of records."""
    lines = chain.from_iterable(piece.split("\n")[:-1] for piece in pieces(text))
    parsed: Iterator[Any] = (
        _parsed(line, number) if line.strip() else {} for number, line in enumerate(lines, start=1)
    )
    is_one_document = re.match(r"\s*\[" if suffix == ".json" else r"\s*\[\s*\{", text)
    records = _parsed(text) if is_one_document else parsed
    header: dict[str, None] = {}
    rows = []
    for record in records:
        fields = dict(_fields(record))
        header.update(dict.fromkeys(fields))
        rows.append([label_text(fields.get(key)) for key in header])
    return grid_of_rows([list(header), *rows], "record", first=0)
