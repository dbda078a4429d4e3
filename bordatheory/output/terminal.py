"""A table that fits the terminal."""

import shutil
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from bordatheory.output.cells import printable
from bordatheory.output.layout import Column, Sheet
from bordatheory.output.mathematics import math_as_text, typeset

_FALLBACK_SIZE = (100, 24)
_COLUMN_GAP = 2
_HEADER_PADDING = 2
_MIN_PROSE_WIDTH = 24


def as_terminal(sheet: Sheet) -> str:
    """The sheet as text that fits the terminal's width."""
    width = shutil.get_terminal_size(_FALLBACK_SIZE).columns
    sheet = replace(sheet, columns=[_plain(column) for column in sheet.columns])
    if sheet.height == 1:
        grids = [_record(sheet.columns, width)]
    else:
        blocks = sheet.blocks(lambda block: _span(list(map(_least_width, block))) <= width)
        grids = [_grid(block, width) for block in blocks]
    caption, summary, footnotes = (
        "\n".join(textwrap.fill(printable(line), width) for line in lines)
        for lines in ([sheet.caption(str, str)], sheet.summary.splitlines(), sheet.footnotes)
    )
    return "\n\n".join(part for part in (caption, summary, *grids, footnotes) if part) + "\n"


def _plain(column: Column) -> Column:
    if not column.typeset:
        return column
    return replace(column, cells=[typeset(cell, str, math_as_text) for cell in column.cells])


def _record(columns: Sequence[Column], width: int) -> str:
    indent = max(len(column.key) for column in columns) + _COLUMN_GAP
    return "\n".join(
        textwrap.fill(
            printable(line) or "-",
            max(width, indent + _MIN_PROSE_WIDTH),
            initial_indent=("" if number else column.key).ljust(indent),
            subsequent_indent=" " * indent,
            break_on_hyphens=False,
        )
        for column in columns
        for number, line in enumerate(column.cells[0].split("\n") if column.verbatim else column.cells)
    )


def _full_width(column: Column) -> int:
    return max([len(column.key) + _HEADER_PADDING, *map(len, column.cells)])


def _least_width(column: Column) -> int:
    if column.numeric:
        return _full_width(column)
    words = (len(word) for cell in column.cells for word in cell.split())
    longest = min(max(words, default=0), 2 * _MIN_PROSE_WIDTH)
    return min(_full_width(column), max(_MIN_PROSE_WIDTH, longest, len(column.key) + _HEADER_PADDING))


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + _COLUMN_GAP * (len(widths) - 1)


def _grid(columns: Sequence[Column], width: int) -> str:
    from tabulate import tabulate

    widths = [_least_width(column) for column in columns]
    for index, column in enumerate(columns):
        widths[index] = min(_full_width(column), widths[index] + max(0, width - _span(widths)))
    cells = [
        [_wrapped(printable(cell) or "-", room) for cell in column.cells]
        for column, room in zip(columns, widths, strict=True)
    ]
    return tabulate(
        list(zip(*cells, strict=True)),
        headers=[column.key for column in columns],
        colalign=["right" if column.numeric else "left" for column in columns] if any(cells) else None,
        disable_numparse=True,
    )


def _wrapped(text: str, width: int) -> str:
    return text if len(text) <= width else textwrap.fill(text, width, break_on_hyphens=False)
