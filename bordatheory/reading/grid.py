"""A table of text, held as one small integer for each cell. Each distinct text is then examined once."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import chain, compress, count, islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.output.formats import unguarded
from bordatheory.reading.rankings import Flags, Integers
from bordatheory.reading.text import line_at, pieces, tidy

_SEPARATORS = "\t;,|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_PLAINLY_QUOTED = re.compile(r'(?:(?:"[^"\n]*+")++\n|[^"\n]*+\n)*+')
_SAMPLE_CHARACTERS = 100_000
_CELLS_SAMPLED = 300
_ROWS_SAMPLED = 1_000
_GOLDEN_RATIO = (1 + 5**0.5) / 2
_BATCH = 512  # Small batches die young, which spares the garbage collector.
_BYTES_COMPARED = 48
_FIRST_BYTES = np.array([256**size - 1 for size in range(9)], dtype=np.uint64)
_HASH_BITS = 16
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)

_Value = TypeVar("_Value")
_Batch = tuple[Integers, Integers]
"""Some rows of a table: an index of a text for each cell, and how many cells each row has."""


@dataclass(frozen=True, eq=False)
class Grid:
    """A table of text, with its header and where each row came from."""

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
    sheet: str = ""
    """Its name, in a workbook."""

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def width(self) -> int:
        """How many columns it has."""
        return int(self.codes.shape[1])

    @property
    def titled_width(self) -> int:
        """How many columns there are up to the last heading."""
        return max((column + 1 for column, title in enumerate(self.header) if title), default=self.width)

    @cached_property
    def samples(self) -> list[list[str]]:
        """For each column, filled cells from all over it."""
        filled = (cells if cells.all() else cells[cells != 0] for cells in self.codes.T)
        return [[self.words[code] for code in cells[_spread(len(cells), _CELLS_SAMPLED)]] for cells in filled]

    @property
    def filled(self) -> list[int]:
        """The columns that stand under the header, and are not empty."""
        return [column for column in range(self.titled_width) if self.samples[column]]

    def heading(self, column: int) -> str:
        """The column's cell of the header, which may be empty."""
        return self.header[column] if self.header else ""

    def where(self, row: int | np.integer[Any]) -> str:
        """A row's place in the source, such as `line 7`."""
        return f"{self.row_noun} {self.lines[row]}"

    def row(self, row: int) -> list[str]:
        """The texts of one row."""
        return [self.words[code] for code in self.codes[row]]

    def title(self, column: int) -> str:
        """The heading, or else a name such as `column 3`."""
        return self.heading(column) or f"column {column + 1}"

    def rows(self, chosen: slice | Flags | Integers) -> "Grid":
        """The grid with only these rows."""
        return replace(self, codes=self.codes[chosen], lines=self.lines[chosen])

    def sample(self, size: int = 400) -> "Grid":
        """Rows from all over the table, since files come sorted and grouped."""
        return self.rows(_spread(len(self), size))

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


def _spread(total: int, size: int) -> slice | Integers:
    """Up to `size` indices below `total`. A fixed step would see only some of the rows of each ranking."""
    if total <= size:
        return slice(None)
    return np.unique((np.arange(size) * _GOLDEN_RATIO % 1 * total).astype(np.int64))


def factorise_texts(texts: list[str]) -> tuple[list[str], Integers]:
    """The distinct texts in order of first appearance, and each text's index among them."""
    # A dict of a million ids is slow, so it gets only the texts whose hash may come twice.
    hashes = np.fromiter(map(hash, texts), np.int64, len(texts))
    ordered, firsts = np.sort(hashes), np.arange(len(texts), dtype=np.int32)
    twice, low_bits = ordered[1:][ordered[1:] == ordered[:-1]], (1 << _HASH_BITS) - 1
    shared = np.flatnonzero(np.isin(hashes & low_bits, twice & low_bits, kind="table"))
    if not len(shared):
        return texts, firsts
    first_of: dict[str, int] = {}
    firsts[shared] = [first_of.setdefault(texts[index], index) for index in shared.tolist()]
    is_first = firsts == np.arange(len(texts))
    return list(compress(texts, is_first.tobytes())), (np.cumsum(is_first, dtype=np.int32) - 1)[firsts]


def _tidied(texts: list[str]) -> list[str]:
    joined = "".join(texts)
    is_tidy = joined.isascii() and "'" not in joined and list(map(str.strip, texts)) == texts
    return texts if is_tidy else list(map(unguarded, map(tidy, texts)))


def _batched(values: Iterable[_Value]) -> Iterator[list[_Value]]:
    remaining = iter(values)
    return iter(lambda: list(islice(remaining, _BATCH)), [])


def _grid(batches: Iterable[_Batch], texts: Collection[str], row_noun: str, first: int) -> Grid:
    """Pads short rows, and gives one code to texts that are the same once tidy. `texts` grows with each batch."""
    parts, height, width = [], 0, 1
    for cells, lengths in batches:
        height, width = height + len(lengths), max(width, int(lengths.max()))
        Limit.CELLS.check(height * width)
        parts.append((cells, lengths))
    codes = np.zeros((height, width), dtype=np.int32, order="F")  # Most work is on columns.
    lines = np.arange(first, first + height, dtype=np.int32)
    while parts:
        cells, lengths = parts.pop()
        block, height = codes[height - len(lengths) : height], height - len(lengths)
        if len(cells) == block.size:
            block[:] = cells.reshape(block.shape)
        else:
            block[np.arange(width) < lengths[:, None]] = cells
    if row_noun == "line" and "\n" in "".join(texts):
        breaks = np.array([text.count("\n") for text in texts], dtype=np.int32)[codes].sum(axis=1)
        lines += np.cumsum(breaks) - breaks
    words, code_of = factorise_texts(list(chain.from_iterable(map(_tidied, _batched(texts)))))
    for column in codes.T:
        column[:] = code_of[column]
    return Grid(codes, words, lines, row_noun)


def grid_of_rows(rows: Iterable[Sequence[str]], row_noun: str = "line", first: int = 1) -> Grid:
    """The grid of these rows, numbered from `first`. Where they are lines, breaks inside cells count too."""
    index_of: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})

    def batch(some: list[Sequence[str]]) -> _Batch:
        cells = np.fromiter(map(index_of.__getitem__, chain.from_iterable(some)), np.int32)
        return cells, np.fromiter(map(len, some), np.int32)

    return _grid(map(batch, _batched(rows)), index_of, row_noun, first)


def _first_copies(eights: NDArray[np.uint64], starts: Integers, sizes: Integers, width: int) -> Integers:
    """For each cell of up to `width` bytes, an earlier copy if one is found. Every other cell gets its own index."""
    keys = [eights[at:][starts] & _FIRST_BYTES.take(sizes - at, mode="clip") for at in range(0, width, 8)]
    hashes = reduce(lambda mixed, key: mixed * _HASH_FACTOR ^ key, keys) * _HASH_FACTOR
    slots, own = (hashes >> np.uint64(64 - _HASH_BITS)).view(np.int64), np.arange(len(starts))
    first_in_slot = np.full(1 << _HASH_BITS, len(starts))
    np.minimum.at(first_in_slot, slots, own)
    firsts, same = first_in_slot.take(slots), sizes <= width
    for key in keys:
        same &= key.take(firsts) == key
    return np.where(same, firsts, own)


def _split(piece: str, separator: str, has_quotes: bool) -> tuple[str, Integers, Integers]:
    """Texts, each on a line; each cell's index among them; and how many cells each row has."""
    # Making a string of each cell would take most of the time, so cells are first compared as bytes.
    content = piece.encode(errors="surrogatepass")
    characters = np.frombuffer(content, np.uint8)
    padded = content + bytes(_BYTES_COMPARED + 7)
    eights = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))  # The eight bytes from each position.
    separates = characters == ord(separator)
    if has_quotes:
        separates &= ~np.logical_xor.accumulate(characters == ord('"'))
    ends = np.flatnonzero(separates | (characters == ord("\n")))
    starts = np.append(0, ends[:-1] + 1)
    sizes = ends - starts + 1  # With its end mark, a cell differs from any longer one that begins like it.
    firsts = _first_copies(eights, starts, sizes, 8)
    if len(long := np.flatnonzero((sizes > 8) & (sizes <= _BYTES_COMPARED))):
        firsts[long] = long[_first_copies(eights, starts[long], sizes[long], int(sizes[long].max()))]
    is_new = firsts == np.arange(len(ends))
    kept = characters[np.repeat(is_new, sizes)]
    kept[np.cumsum(sizes[is_new]) - 1] = ord("\n")
    cells = (np.cumsum(is_new, dtype=np.int32) - 1).take(firsts)
    lengths = np.diff(np.flatnonzero(characters.take(ends) == ord("\n")), prepend=-1).astype(np.int32)
    return kept.tobytes().decode(errors="surrogatepass"), cells, lengths


def grid_of_lines(text: str, separator: str, start: int = 0, has_quotes: bool = False) -> Grid:
    """The grid of the lines from `start` on, split at one ASCII character.

    With `has_quotes`, a cell may be quoted as a whole and on one line. Any other quotation mark is a `csv.Error`.
    """
    texts = [""]

    def batch(piece: str) -> _Batch:
        found, cells, lengths = _split(piece, separator, has_quotes)
        if has_quotes:
            if not _PLAINLY_QUOTED.fullmatch(found):
                raise csv.Error
            found = found.removeprefix('"').replace('\n"', "\n").replace('"\n', "\n").replace('""', '"')
        distinct, indices = factorise_texts(found.split("\n")[:-1])
        indices += len(texts)
        texts.extend(distinct)
        return indices.take(cells), lengths

    return _grid(map(batch, pieces(text, start)), texts, "line", line_at(text, start))


def _separator(text: str) -> str:
    """The one that splits the most rows. A comma loses a draw, since it also occurs in names and numbers."""

    def rows_split(separator: str) -> int:
        sample = io.StringIO(text[:_SAMPLE_CHARACTERS])
        rows = csv.reader(sample, delimiter=separator, skipinitialspace=True)
        return sum(sum(bool(cell.strip()) for cell in row) > 1 for row in islice(rows, _ROWS_SAMPLED))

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
            complaint = f"a stray quotation mark joins {len(record):,} lines into one cell"
            raise InputError(f"{grid.where(row)}: {complaint}") from None


def grid_of_text(text: str, separator: str | None = None) -> Grid:
    """The grid of a text whose cells are separated by commas, semicolons, tabs or bars."""
    declared = _DECLARED_SEPARATOR.match(text)
    separator, start = (declared[1], declared.end()) if declared else (separator or _separator(text), 0)
    if separator in _SEPARATORS:
        with suppress(csv.Error):
            return grid_of_lines(text, separator, start, has_quotes='"' in text)
    lines = chain.from_iterable(map(io.StringIO, pieces(text, start)))
    # An open quotation mark swallows the empty line that is added here, and so gives itself away.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=separator, skipinitialspace=True)
    try:
        grid = grid_of_rows(reader, first=line_at(text, start))
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}; is a quotation mark left open above?") from None
    if grid.codes[-1].any():
        raise InputError(f"{grid.where(-1)}: a quotation mark is opened and never closed")
    _refuse_stray_quotes(grid, text, separator)
    return grid.rows(slice(-1))
