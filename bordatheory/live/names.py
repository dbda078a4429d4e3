"""The names of items or people, from a file or a list, and how a sheet shows them."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from bordatheory.errors import InputError
from bordatheory.output.files import FilePath, status_of
from bordatheory.output.phrases import listed
from bordatheory.reading import documents
from bordatheory.reading.cells import likeness, name_flaws
from bordatheory.reading.grid import Grid, grid_of_text
from bordatheory.reading.text import read_text, tidy

Names = FilePath | Iterable[object]

TABLES = (".csv", ".tsv", *documents.WORKBOOKS)

# A spreadsheet's cell holds 32,767.
_LONGEST_NAME = 32_000
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# What a spreadsheet may take for a formula, an error, a truth value, a number, a date or a time.
_NO_PLAIN_TEXT = re.compile(
    rf"[=+\-@'#].*|true|false|(?=.{{1,30}}$)(?![1-9][0-9]{{0,9}}$)(\W{{0,3}}|{_MONTH}\W{{0,2}})\d.*",
    re.IGNORECASE | re.DOTALL,
)


def quoted(name: str) -> str:
    """For a message: in quotation marks, and cut short."""
    return repr(name if len(name) <= 60 else name[:59] + "…")


def _column_of(grid: Grid, path: Path, column: str | None, header: bool) -> list[str]:
    rows = [row for row in map(grid.row, range(len(grid))) if any(row)]
    if not rows:
        return []
    titles, filled = rows[0], [at for at in range(grid.width) if grid.samples[at]]
    if not header and column is None and len(filled) == 1:
        return [row[filled[0]] for row in rows]
    if not header or not all(titles[at] for at in filled):
        raise InputError(
            f"{path} has several columns, and not each has a title. Give them titles and name one with --column. "
            "If the names were split at their commas, save them as a .txt file, one on each line"
        )
    chosen = [at for at in filled if column is not None and likeness(titles[at]) == likeness(column)]
    if len(chosen) != 1:
        first_row = listed([quoted(titles[at]) for at in filled])
        raise InputError(
            f"name the column of {path} with --column; its first row has {first_row}"
            + ("" if filled[1:] else ". If that is an item and no title, give --no-header")
        )
    return [row[chosen[0]] for row in rows[1:]]


def _given(
    source: Names, column: str | None, header: bool, sheet: str | None, encoding: str | None
) -> list[str]:
    is_list = isinstance(source, str) and "," in source and not status_of(Path(source))
    path = Path(source) if isinstance(source, str | os.PathLike) and not is_list else None
    if path and path.suffix.lower() in documents.WORKBOOKS:
        return _column_of(documents.grid_of_workbook(path, sheet), path, column, header)
    if path and path.suffix.lower() in TABLES:
        return _column_of(grid_of_text(read_text(path, encoding)), path, column, header)
    if column is not None:
        raise InputError("--column is for a table: a .csv or .tsv file, or a workbook")
    if path:
        return read_text(path, encoding).split("\n")
    assert isinstance(source, Iterable)
    return source.split(",") if isinstance(source, str) else list(map(str, source))


def read_names(
    source: Names,
    column: str | None = None,
    header: bool = True,
    sheet: str | None = None,
    encoding: str | None = None,
) -> list[str]:
    """From a list, text with commas, a file with one on each line, or a table's column. Blanks are left out."""
    texts = _given(source, column, header, sheet, encoding)
    names = [name for text in texts if (name := tidy(re.sub(r"\r\n?", "\n", text)))]
    seen = set[str]()
    for name, label in zip(names, labels_of(names), strict=True):
        if len(name) > _LONGEST_NAME or re.search("[\0\ud800-\udfff]", name):
            raise InputError(f"{quoted(name)} is too long for a spreadsheet's cell, or is no text")
        if not seen.isdisjoint(spellings := {likeness(name), likeness(label)}):
            raise InputError(
                f"{quoted(name)} is listed twice, or differs from another only in case or spacing"
            )
        seen |= spellings
    return names


def labels_of(names: Sequence[str]) -> list[str]:
    """The names as cells. One that a spreadsheet or `rank` would take for something else is put in quotes."""
    flawed = name_flaws(dict.fromkeys(name for name in names if "\n" not in name))
    return [f"“{name}”" if _NO_PLAIN_TEXT.fullmatch(name) or name in flawed else name for name in names]
