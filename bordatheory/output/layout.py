"""Arranges rows for a reader: chosen columns, shared inputs in the caption, reasons as footnotes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bordatheory.output.cells import is_number, to_text


@dataclass(frozen=True)
class Layout:
    """How a table looks to a reader. CSV and JSON ignore it, and carry every key in full."""

    columns: Sequence[str] = ()
    """The keys to show, in order; all of them if empty."""
    inputs: Sequence[str] = ()
    """Keys that lead the table, or move to its caption when all rows share the value."""
    decimals: Sequence[str] = ()
    """Keys whose rationals read better as decimals."""
    footnotes: Sequence[str] = ()
    """Keys that hold reasons; a cell shows their numbers, and the text follows the table."""
    typeset: Sequence[str] = ()
    """Keys whose text is ours and has $LaTeX$ in it. Never a user's text."""
    verbatim: Sequence[str] = ()
    """Keys that hold code, whose lines a single row keeps in a terminal."""


@dataclass(frozen=True)
class Column:
    key: str
    cells: Sequence[str]
    numeric: bool
    typeset: bool
    verbatim: bool


@dataclass(frozen=True)
class Sheet:
    """A table as plain text, before any format's escaping."""

    title: str
    summary: str
    shared: Mapping[str, str]
    columns: Sequence[Column]
    leading: int
    """How many of the first columns identify a row."""
    footnotes: Sequence[str]

    def lines(self, show: Callable[[Column, str], str]) -> list[tuple[str, ...]]:
        return list(
            zip(*([show(column, cell) for cell in column.cells] for column in self.columns), strict=True)
        )

    def blocks(self, fit: Callable[[Sequence[Column]], bool]) -> Iterator[list[Column]]:
        """Columns that do not fit continue in a further block, after the ones that identify a row."""
        leading = list(self.columns[: self.leading])
        block = list(leading)
        for column in self.columns[self.leading :]:
            if len(block) > len(leading) and not fit([*block, column]):
                yield block
                block = list(leading)
            block.append(column)
        yield block

    @property
    def height(self) -> int:
        return len(self.columns[0].cells) if self.columns else 0

    @property
    def caption(self) -> str:
        return self.title + (f": {to_text(self.shared)}" if self.shared else "")


def all_keys(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(key for row in rows for key in row))


def lay_out(rows: Sequence[Mapping[str, Any]], layout: Layout, title: str, summary: str) -> Sheet:
    reasons: dict[str, int] = {}

    def cell(key: str, value: Any) -> str:
        if key not in layout.footnotes or not value:
            return to_text(value, key in layout.decimals)
        texts = [value] if isinstance(value, str) else value
        numbers = sorted(reasons.setdefault(text, len(reasons) + 1) for text in texts)
        return "[" + ",".join(map(str, numbers)) + "]"

    shared, columns, leading = {}, [], 0
    for key in dict.fromkeys([*layout.inputs, *(layout.columns or all_keys(rows))]):
        values = [row.get(key) for row in rows]
        cells = [cell(key, value) for value in values]
        if not any(cells) and key in (*layout.inputs, *layout.footnotes):
            continue
        if key in layout.inputs and all(value == values[0] for value in values):
            shared[key] = cells[0]
        else:
            numeric = all(is_number(value) for value in values if value is not None)
            columns.append(Column(key, cells, numeric, key in layout.typeset, key in layout.verbatim))
            leading += key in layout.inputs
    footnotes = [f"[{number}] {text}" for text, number in reasons.items()]
    return Sheet(title, summary, shared, columns, leading or 1, footnotes)
