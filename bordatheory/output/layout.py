"""Arranges rows for a reader: chosen columns, shared inputs in the caption, reasons as footnotes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from functools import partial
from itertools import chain
from operator import methodcaller
from typing import Any

from bordatheory.numerics.enclosure import Side
from bordatheory.output.cells import ConditionText, is_number, is_symbolic, once_each, to_text

# The ends of a simulated interval are floats, and are rounded outwards.
_INTERVAL_ENDS = {"low": Side.DOWN, "high": Side.UP}
_FORWARDED = ("markdown", "html")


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
    narrow: Sequence[str] | None = None
    """If given, the LaTeX is made for one column of a two-column page, and leaves out these keys."""
    statements: Sequence[str] = ()
    """Keys whose text is a user's, and is typeset where it reads as a statement of `check`."""
    together: Sequence[str] = ()
    """Neighbouring keys that a reader compares, so that a wide table is split before them and not between them."""
    typesets_symbols: bool = False
    qualified: Mapping[str, str] = field(default_factory=dict)
    """For a key, another whose text follows in the same cell."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """Plain words for keys. In Markdown and HTML, which get forwarded, they head the columns, and the rationals
    under them are decimals."""

    def showing(self, keys: Sequence[str], values: "ValuesByKey") -> "Layout":
        """Exactly these columns. An input that all rows share stays in the caption."""
        shared = [
            key for key in self.inputs if key not in keys and len(set(map(repr, values.get(key, ())))) == 1
        ]
        return replace(self, columns=keys, inputs=shared, narrow=None if self.narrow is None else ())

    def for_format(self, format: str) -> "Layout":
        """The layout as it applies to this format."""
        left_out = self.narrow or () if format == "latex" else ()
        return replace(
            self,
            columns=[key for key in self.columns if key not in left_out],
            decimals=[*self.decimals, *(self.titles if format in _FORWARDED else ())],
            typesets_symbols=format != "table",
        )


@dataclass(frozen=True)
class Column:
    """A column's title and cells, as text."""

    key: str
    title: str
    cells: Sequence[str]
    numeric: bool
    typeset: bool
    verbatim: bool
    has_formulas: bool
    """Whether whole formulas stand in its cells, and not prose with some in it."""


@dataclass(frozen=True)
class Sheet:
    """A table as plain text, before any format's escaping."""

    title: str
    summary: str
    shared: Sequence[Column]
    """The inputs that all rows share, each with one cell."""
    columns: Sequence[Column]
    leading: int
    """How many of the first columns identify a row."""
    footnotes: Sequence[str]
    label: str
    is_narrow: bool
    together: Sequence[str]

    def lines(self, show: Callable[[Column, str], str]) -> list[tuple[str, ...]]:
        """The cells row by row, each as `show` writes it."""
        return list(
            zip(*([show(column, cell) for cell in column.cells] for column in self.columns), strict=True)
        )

    def blocks(self, fit: Callable[[Sequence[Column]], bool]) -> Iterator[list[Column]]:
        """Columns that do not fit continue in a further block, after the ones that identify a row."""
        leading = list(self.columns[: self.leading])
        block = list(leading)
        group = [column for column in self.columns[self.leading :] if column.key in self.together]
        for column in self.columns[self.leading :]:
            opens_group = bool(group) and column is group[0] and fit([*leading, *group])
            if len(block) > len(leading) and not fit([*block, *(group if opens_group else [column])]):
                yield block
                block = list(leading)
            block.append(column)
        yield block

    @property
    def height(self) -> int:
        """How many rows it has."""
        return len(self.columns[0].cells) if self.columns else 0

    def caption(self, escape: Callable[[str], str], with_math: Callable[[str], str]) -> str:
        """The title, and the inputs that all rows share."""
        shared = (
            f"{escape(column.key)} = {(with_math if column.typeset else escape)(column.cells[0])}"
            for column in self.shared
        )
        return escape(self.title) + (f": {', '.join(shared)}" if self.shared else "")


ValuesByKey = Mapping[str, Sequence[Any]]


def by_key(rows: Sequence[Mapping[str, Any]], keys: Sequence[str] = ()) -> ValuesByKey:
    """The values of these keys, or of all. A row that lacks a key has None."""
    plain = [vars(row) if is_dataclass(row) else dict(row) for row in rows]
    known = dict.fromkeys(chain.from_iterable(dict.fromkeys(map(tuple, plain))))
    return {key: list(map(methodcaller("get", key), plain)) for key in keys or known}


def _entries(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else [value]


def _typeset_cells(values: Sequence[Any], are_statements: bool, digits: int) -> list[str] | None:
    """The cells with their mathematics as $LaTeX$; None if they have none, or a dollar sign that must stay text."""
    if not are_statements and not any(
        once_each(lambda value: any(map(is_symbolic, _entries(value))), values)
    ):
        return None
    from bordatheory.output.notation import expression_latex, statement_latex

    def entry(value: Any) -> str:
        if is_symbolic(value):
            return f"${expression_latex(value)}$"
        if isinstance(value, ConditionText):
            return f"${expression_latex(value.condition)}$"
        latex = statement_latex(value) if are_statements and isinstance(value, str) else None
        return f"${latex}$" if latex else to_text(value, digits=digits)

    if any("$" in to_text(value) for value in values):
        return None
    return [("; " if are_statements else ", ").join(map(entry, _entries(value))) for value in values]


def lay_out(
    rows: Sequence[Mapping[str, Any]], layout: Layout, title: str, summary: str, digits: int, label: str
) -> Sheet:
    """The rows as a sheet of text, with this layout."""
    reasons: dict[str, int] = {}

    def cell(key: str, value: Any) -> str:
        if key in layout.verbatim and isinstance(value, list):
            return "\n".join(value)
        if key not in layout.footnotes or not value:
            return to_text(
                value,
                key in layout.decimals,
                digits,
                _INTERVAL_ENDS.get(key.rpartition("_")[2], Side.NEAREST),
            )
        texts = [value] if isinstance(value, str) else value
        numbers = sorted(reasons.setdefault(text, len(reasons) + 1) for text in texts)
        return "[" + ",".join(map(str, numbers)) + "]"

    shared, columns, leading = [], [], 0
    for key, values in by_key(rows, [*layout.inputs, *(layout.columns or by_key(rows))]).items():
        formulas = (
            _typeset_cells(values, key in layout.statements, digits) if layout.typesets_symbols else None
        )
        cells = formulas or once_each(partial(cell, key), values)
        if other := layout.qualified.get(key):
            cells = [f"{text} {row[other]}".rstrip() for text, row in zip(cells, rows, strict=True)]
        if not any(cells) and key in (*layout.inputs, *layout.footnotes):
            continue
        numeric = all(once_each(lambda value: value is None or is_number(value), values))
        column = Column(
            key,
            layout.titles.get(key, key),
            cells,
            numeric,
            key in layout.typeset or bool(formulas),
            key in layout.verbatim,
            bool(formulas),
        )
        if key in layout.inputs and all(value == values[0] for value in values):
            shared.append(replace(column, cells=cells[:1]))
        else:
            columns.append(column)
            leading += key in layout.inputs
    footnotes = [f"[{number}] {text}" for text, number in reasons.items()]
    is_narrow = layout.narrow is not None
    return Sheet(title, summary, shared, columns, leading or 1, footnotes, label, is_narrow, layout.together)
