"""The output formats. Each escapes text, so that a user's words stay words."""

import csv
import html
import io
import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import starmap
from json.encoder import encode_basestring_ascii
from typing import Any

from bordatheory.errors import InputError
from bordatheory.numerics.enclosure import FULL_DIGITS
from bordatheory.output.cells import is_number, once_each, printable, to_data
from bordatheory.output.latex import as_latex
from bordatheory.output.layout import Sheet, ValuesByKey
from bordatheory.output.mathematics import math_as_markdown, math_as_mathml, typeset
from bordatheory.output.terminal import as_terminal
from bordatheory.version import __version__

JSON_VERSION = 1

# Text that already looks guarded is guarded again, so that one apostrophe can always be taken off.
_SPREADSHEET_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_MARKDOWN_MARKUP = re.compile(r"[\\`*|<>$~]|&(?=#?\w+;)|\](?=\()|(?<![^\W_])_|_(?![^\W_])")


def _json_text(value: object, digits: int, depth: int) -> str:
    data = to_data(value, digits)
    if type(data) is str:
        return encode_basestring_ascii(data)
    return json.dumps(data, indent=2 if isinstance(data, list | dict) else None, allow_nan=False).replace(
        "\n", "\n" + "  " * depth
    )


def as_json(columns: ValuesByKey, facts: Mapping[str, Any], digits: int) -> str:
    """What `json.dumps` gives with an indent, which it would write in slow Python for each row anew."""
    head = _json_text({"version": JSON_VERSION, "bordatheory": __version__, **facts, "rows": []}, digits, 0)

    def lines(key: str, values: Sequence[Any]) -> list[str]:
        start = f"      {json.dumps(key)}: "
        return once_each(lambda value: start + _json_text(value, digits, 3), values)

    rows = "\n    },\n    {\n".join(map(",\n".join, zip(*starmap(lines, columns.items()), strict=True)))
    return (head.removesuffix("[]\n}") + f"[\n    {{\n{rows}\n    }}\n  ]\n}}" if rows else head) + "\n"


def as_csv(columns: ValuesByKey, digits: int = FULL_DIGITS) -> str:
    """The columns as CSV, with a header."""
    writer = csv.writer(buffer := io.StringIO(), lineterminator="\n")
    writer.writerow(map(csv_cell, columns))
    writer.writerows(
        zip(
            *(once_each(partial(csv_cell, digits=digits), values) for values in columns.values()), strict=True
        )
    )
    return buffer.getvalue()


def csv_cell(value: object, digits: int = FULL_DIGITS) -> object:
    """One value for CSV. Text that a spreadsheet would run gets a leading apostrophe."""
    data = to_data(value, digits)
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
    """The text with nothing left that Markdown would act on."""
    return _MARKDOWN_MARKUP.sub(r"\\\g<0>", printable(text))


def _escape_html(text: str) -> str:
    return html.escape(printable(text))


def typeset_markdown(text: str) -> str:
    """Prose with LaTeX in it, as Markdown."""
    return typeset(text, escape_markdown, math_as_markdown)


def typeset_html(text: str) -> str:
    """Prose with LaTeX in it, as HTML."""
    return typeset(text, _escape_html, math_as_mathml)


def _grid(sheet: Sheet, style: str, escape: Callable[[str], str], with_math: Callable[[str], str]) -> str:
    from tabulate import tabulate

    return tabulate(
        sheet.lines(lambda column, cell: with_math(cell) if column.typeset else escape(cell)),
        headers=[escape(column.title) for column in sheet.columns],
        colalign=["right" if column.numeric else "left" for column in sheet.columns]
        if sheet.height
        else None,
        tablefmt=style,
        disable_numparse=True,
    )


def as_markdown(sheet: Sheet) -> str:
    """The sheet as Markdown."""
    lines = (
        sheet.caption(escape_markdown, typeset_markdown),
        *map(escape_markdown, sheet.summary.splitlines()),
    )
    before = filter(None, lines)
    after = [escape_markdown(footnote) for footnote in sheet.footnotes]
    return "\n\n".join([*before, _grid(sheet, "pipe", escape_markdown, typeset_markdown), *after]) + "\n"


def as_html(sheet: Sheet) -> str:
    """The sheet as HTML."""
    lines = (sheet.caption(_escape_html, typeset_html), *map(_escape_html, sheet.summary.splitlines()))
    before = [f"<p>{line}</p>" for line in lines if line]
    after = [f"<p><small>{_escape_html(footnote)}</small></p>" for footnote in sheet.footnotes]
    return "\n".join([*before, _grid(sheet, "unsafehtml", _escape_html, typeset_html), *after]) + "\n"


_FOR_READING = {"table": as_terminal, "markdown": as_markdown, "latex": as_latex, "html": as_html}


def for_reading(format: str) -> Callable[[Sheet], str]:
    """The function that writes a sheet in this format. Raises InputError for an unknown one."""
    if format not in _FOR_READING:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(_FOR_READING)}, csv, json")
    return _FOR_READING[format]
