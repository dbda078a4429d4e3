"""A table of text, held as one small integer for each cell. Each distinct text is then examined once."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.output.formats import unguarded
from bordatheory.reading.rankings import Flags, Integers
from bordatheory.reading.text import pieces, tidy

_SEPARATORS = "\t;,|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_SAMPLE_CHARACTERS = 100_000
_CELLS_SAMPLED = 300
_BATCH = 512  # Small batches die young, which spares the garbage collector.


@dataclass(frozen=True, eq=False)
class Grid:
    codes: Integers
    """Indices into `words`. An empty cell is 0."""
    words: Sequence[str]
    lines: Integers
    """Where each row stands in the source."""
    row_noun: str = "line"
    header: tuple[str, ...] = ()
    codes_above: tuple[str, ...] = ()
    """A survey's export gives each column a code, in a row above the question."""
    captions: tuple[str, ...] = ()
    """The text above the header."""
    reserved: frozenset[int] = frozenset()
    """Columns to which the user has given another role, or none."""
    units: frozenset[int] = frozenset()
    """The one that the user named as the unit. It is reserved, but may still tell rankings apart."""

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def width(self) -> int:
        return int(self.codes.shape[1])

    @property
    def titled_width(self) -> int:
        return max((column + 1 for column, title in enumerate(self.header) if title), default=self.width)

    @cached_property
    def samples(self) -> list[list[str]]:
        """For each column, filled cells from all over it."""
        filled = (cells[cells != 0] for cells in self.codes.T)
        return [[self.words[code] for code in cells[:: len(cells) // _CELLS_SAMPLED + 1]] for cells in filled]

    @property
    def unreserved(self) -> list[int]:
        """The columns that are free to take a role, filled or not."""
        return [column for column in range(self.width) if column not in self.reserved]

    @cached_property
    def columns(self) -> list[int]:
        """Those that are filled, stand under the header, and are free to take a role."""
        return [
            column
            for column in range(self.titled_width)
            if self.samples[column] and column not in self.reserved
        ]

    def heading(self, column: int) -> str:
        return self.header[column] if self.header else ""

    def where(self, row: int | np.integer[Any]) -> str:
        return f"{self.row_noun} {self.lines[row]}"

    def row(self, row: int) -> list[str]:
        return [self.words[code] for code in self.codes[row]]

    def title(self, column: int) -> str:
        return self.heading(column) or f"column {column + 1}"

    def rows(self, chosen: slice | Flags | Integers) -> "Grid":
        return replace(self, codes=self.codes[chosen], lines=self.lines[chosen])

    def sample(self, size: int = 400) -> "Grid":
        """Rows from all over the table, since files come sorted and grouped."""
        return self.rows(slice(None, None, len(self) // size + 1))

    def distinct(self, codes: Integers) -> Integers:
        """The codes that occur, without the empty cell's."""
        seen = np.zeros(len(self.words), dtype=bool)
        seen[codes] = True
        return np.flatnonzero(seen[1:]) + 1

    def translate(self, codes: Integers, meaning: Callable[[str], object], dtype: type) -> NDArray[Any]:
        """`meaning` of every cell, computed once for each distinct text."""
        used = [0, *self.distinct(codes).tolist()]
        meanings: NDArray[Any] = np.zeros(len(self.words), dtype=dtype)
        meanings[used] = [meaning(self.words[code]) for code in used]
        translated: NDArray[Any] = meanings[codes]
        return translated


def grid_of_rows(rows: Iterable[Sequence[str]], row_noun: str = "line", first: int = 1) -> Grid:
    code_of: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
    cells, lengths = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
    height, width, remaining = 0, 1, iter(rows)
    while batch := list(islice(remaining, _BATCH)):
        lengths.append(np.fromiter(map(len, batch), np.int32))
        cells.append(np.fromiter(map(code_of.__getitem__, chain.from_iterable(batch)), np.int32))
        height, width = height + len(batch), max(width, int(lengths[-1].max()))
        Limit.CELLS.check(height * width)
    codes = np.zeros((height, width), dtype=np.int32)
    codes[np.arange(width) < np.concatenate(lengths)[:, None]] = np.concatenate(cells)
    raw = list(code_of)
    del cells, code_of
    lines = np.arange(first, first + height)
    if row_noun == "line" and any("\n" in word for word in raw):
        breaks = np.array([word.count("\n") for word in raw], dtype=np.int32)[codes].sum(axis=1)
        lines += np.cumsum(breaks) - breaks
    words = [word if word.isascii() and word.isalnum() else unguarded(tidy(word)) for word in raw]
    if words != raw:
        merged = {word: code for code, word in enumerate(dict.fromkeys(words))}
        codes, words = np.array([merged[word] for word in words], dtype=np.int32)[codes], list(merged)
    return Grid(codes, words, lines, row_noun)


def _separator(text: str) -> str:
    """The one that splits the most rows. A comma loses a draw, since it also occurs in names and numbers."""

    def rows_split(separator: str) -> int:
        sample = io.StringIO(text[:_SAMPLE_CHARACTERS])
        rows = csv.reader(sample, delimiter=separator, skipinitialspace=True)
        return sum(sum(bool(cell.strip()) for cell in row) > 1 for row in rows)

    return max(_SEPARATORS, key=rows_split)


def _refuse_stray_quotes(grid: Grid, text: str, separator: str) -> None:
    """Two stray quotation marks swallow the rows between them, and the second seldom ends a cell."""
    spanning = np.flatnonzero(np.diff(grid.lines) > 1)
    lines = text.split("\n") if len(spanning) else []
    for row in spanning:
        record = lines[grid.lines[row] - 1 : grid.lines[row + 1] - 1]
        try:
            list(csv.reader(map(str.rstrip, record), delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            raise InputError(
                f"{grid.where(row)}: a stray quotation mark joins {len(record):,} lines into one cell"
            ) from None


def grid_of_text(text: str) -> Grid:
    declared = _DECLARED_SEPARATOR.match(text)
    separator = declared[1] if declared else _separator(text)
    lines = chain.from_iterable(map(io.StringIO, pieces(text, declared.end() if declared else 0)))
    # An open quotation mark swallows the empty line that is added here, and so gives itself away.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=separator, skipinitialspace=True)
    try:
        grid = grid_of_rows(reader, first=2 if declared else 1)
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}; is a quotation mark left open above?") from None
    if grid.codes[-1].any():
        raise InputError(f"{grid.where(-1)}: a quotation mark is opened and never closed")
    _refuse_stray_quotes(grid, text, separator)
    return grid.rows(slice(-1))
