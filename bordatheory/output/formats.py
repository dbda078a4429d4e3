"""The output formats. Each escapes text, so that a user's words stay words."""

import csv
import html
import io
import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tabulate import tabulate

from bordatheory.errors import InputError
from bordatheory.output.cells import is_number, printable, to_data
from bordatheory.output.latex import as_latex
from bordatheory.output.layout import Sheet, all_keys
from bordatheory.output.mathematics import math_as_markdown, math_as_mathml, typeset
from bordatheory.output.terminal import as_terminal
from bordatheory.version import __version__

JSON_VERSION = 1

# Text that already looks guarded is guarded again, so that one apostrophe can always be taken off.
_SPREADSHEET_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_MARKDOWN_MARKUP = re.compile(r"[\\`*|<>$~]|&(?=#?\w+;)|\](?=\()|(?<![^\W_])_|_(?![^\W_])")


def as_json(rows: Sequence[Mapping[str, Any]], facts: Mapping[str, Any]) -> str:
    document = {"version": JSON_VERSION, "bordatheory": __version__, **facts, "rows": list(rows)}
    return json.dumps(to_data(document), indent=2, allow_nan=False) + "\n"


def as_csv(rows: Sequence[Mapping[str, Any]]) -> str:
    keys, buffer = all_keys(rows), io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(map(csv_cell, keys))
    writer.writerows([csv_cell(row.get(key)) for key in keys] for row in rows)
    return buffer.getvalue()


def csv_cell(value: object) -> object:
    data = to_data(value)
    if is_number(value) or data is None:
        return data
    if isinstance(data, list) and all(isinstance(entry, str) for entry in data):
        data = "; ".join(data)
    text = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
    return "'" + text if _SPREADSHEET_FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and _SPREADSHEET_FORMULA.match(cell) else cell


def escape_markdown(text: str) -> str:
    return _MARKDOWN_MARKUP.sub(r"\\\g<0>", printable(text))


def _escape_html(text: str) -> str:
    return html.escape(printable(text))


def typeset_markdown(text: str) -> str:
    return typeset(text, escape_markdown, math_as_markdown)


def typeset_html(text: str) -> str:
    return typeset(text, _escape_html, math_as_mathml)


def _grid(sheet: Sheet, style: str, escape: Callable[[str], str], with_math: Callable[[str], str]) -> str:
    return tabulate(
        sheet.lines(lambda column, cell: with_math(cell) if column.typeset else escape(cell)),
        headers=[escape(column.key) for column in sheet.columns],
        colalign=["right" if column.numeric else "left" for column in sheet.columns]
        if sheet.height
        else None,
        tablefmt=style,
        disable_numparse=True,
    )


def as_markdown(sheet: Sheet) -> str:
    before = [escape_markdown(text) for text in (sheet.caption, *sheet.summary.splitlines()) if text]
    after = [escape_markdown(footnote) for footnote in sheet.footnotes]
    return "\n\n".join([*before, _grid(sheet, "pipe", escape_markdown, typeset_markdown), *after]) + "\n"


def as_html(sheet: Sheet) -> str:
    before = [f"<p>{_escape_html(text)}</p>" for text in (sheet.caption, *sheet.summary.splitlines()) if text]
    after = [f"<p><small>{_escape_html(footnote)}</small></p>" for footnote in sheet.footnotes]
    return "\n".join([*before, _grid(sheet, "unsafehtml", _escape_html, typeset_html), *after]) + "\n"


_FOR_READING = {"table": as_terminal, "markdown": as_markdown, "latex": as_latex, "html": as_html}


def for_reading(format: str) -> Callable[[Sheet], str]:
    if format not in _FOR_READING:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(_FOR_READING)}, csv, json")
    return _FOR_READING[format]
