"""A table's columns as the guesser sees them: what each title means, and what kind of cells stand under it."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bordatheory.output.phrases import listed
from bordatheory.reading.cells import BLANK
from bordatheory.reading.drafts import column_list
from bordatheory.reading.grid import Grid
from bordatheory.reading.groups import filled_down, joint
from bordatheory.reading.guessing import titles, words
from bordatheory.reading.guessing.titles import Kind
from bordatheory.reading.rankings import Integers, Reals

MOST = 0.9
"""The share of rows that must fit a pattern. Real files have a few slips."""
_SHARED_ENOUGH = 0.25
_ROWS_COMPARED = 20_000
_ROWS_SAMPLED = 4_000


class Column:
    """One column of a grid."""

    def __init__(self, grid: Grid, index: int) -> None:
        self.grid, self.index = grid, index
        self.title = grid.heading(index)
        self.words = titles.plain(self.title).split()
        self.kind = titles.kind(self.title)
        self.polarity = titles.polarity(self.title)
        self.cells: Integers = grid.codes[:, index]
        self.samples = grid.samples[index]

    @cached_property
    def filled_down(self) -> Integers:
        """Its cells, with each merged one in all of its rows."""
        return filled_down(self.cells)

    @cached_property
    def numbers(self) -> list[float]:
        """Of the samples that are not blank. NaN stands for text."""
        return [value for value in map(words.number_value, self.samples) if value != BLANK]

    @cached_property
    def numeric_share(self) -> float:
        """The share of its samples that are numbers."""
        return 1 - sum(map(math.isnan, self.numbers)) / len(self.numbers) if self.numbers else 0

    @property
    def is_numeric(self) -> bool:
        """Whether at least half of its samples are numbers."""
        return self.numeric_share >= 0.5

    @cached_property
    def values(self) -> int:
        """How many different texts it holds."""
        return len(self.grid.distinct(self.cells))

    @property
    def is_about_the_row(self) -> bool:
        """Whether its title rules out that it holds items or ranks."""
        return self.kind in titles.ABOUT_THE_ROW


Columns = Sequence[Column]


@dataclass(frozen=True)
class SourceTable:
    """A grid, and those of its columns that are free to take a role in a layout."""

    grid: Grid
    free: Columns
    keys: Columns = ()
    """What the user named as the unit or the segment. These may still tell rankings apart."""

    @classmethod
    def of(cls, grid: Grid, reserved: Collection[int] = (), keys: Collection[int] = ()) -> "SourceTable":
        """With every column under the header free, except the reserved ones."""
        free = [Column(grid, index) for index in range(grid.titled_width) if index not in reserved]
        return cls(grid, free, [Column(grid, index) for index in keys])

    @cached_property
    def filled(self) -> list[Column]:
        """The free columns that are not empty."""
        return [column for column in self.free if column.samples]

    @cached_property
    def numeric(self) -> list[Column]:
        """The free columns that hold numbers."""
        return [column for column in self.filled if column.is_numeric]

    @cached_property
    def names(self) -> list[Column]:
        """The columns of text that may name items."""
        return [c for c in self.filled if c.numbers and not c.is_numeric and not c.is_about_the_row]

    def of_kind(self, *kinds: Kind) -> list[Column]:
        """The filled columns of these kinds, in the order of the kinds."""
        return [column for kind in kinds for column in self.filled if column.kind is kind]


def indices(columns: Iterable[Column]) -> list[int]:
    """Where the columns stand in their grid."""
    return [column.index for column in columns]


def quoted(*columns: Column) -> str:
    """Their titles, for a message."""
    return listed([repr(column.grid.title(column.index)[:60]) for column in columns])


def as_option(*columns: Column) -> str:
    """Their titles or numbers, for an option such as --ignore."""
    return column_list(columns[0].grid, indices(columns))


def numbers_under(columns: Columns, rows: Grid | None = None) -> Reals:
    """The cells of these columns as numbers, in the given rows or else in a sample."""
    grid = columns[0].grid.sample() if rows is None else rows
    return grid.translate(grid.codes[:, indices(columns)], words.number_value, float)


def sharing_values(columns: Columns) -> list[Column]:
    """Those whose values also stand in the others, as items do."""
    if not columns:
        return []
    sample = columns[0].grid.sample(_ROWS_COMPARED)
    cells = [codes[codes != 0] for codes in sample.codes[:, indices(columns)].T]
    homes = np.bincount(np.concatenate([np.unique(codes) for codes in cells]).astype(int), minlength=1)
    shares = ((homes[codes] > 1).sum() / max(1, len(codes)) for codes in cells)
    return [column for column, share in zip(columns, shares, strict=True) if share >= _SHARED_ENOUGH]


def sampled_rows(key: Columns) -> Integers:
    """The rows of whole rankings from all over the table."""
    size = len(key[0].grid)
    mixed = np.zeros(size, dtype=np.uint32)
    for column in key:
        mixed += column.filled_down.astype(np.uint32)
        mixed *= np.uint32(2654435761)
    return np.flatnonzero(mixed <= max(int(mixed.min()), min(2**32 - 1, 2**32 * _ROWS_SAMPLED // size)))


def sampled_rankings(key: Columns) -> tuple[Grid, Integers]:
    """Whole rankings from all over the table, and the ranking of each of their rows."""
    rows = sampled_rows(key)
    return key[0].grid.rows(rows), joint(*(column.filled_down[rows] for column in key))


def agree(key: Columns, first: Column, second: Column) -> int:
    """1 if the two rise together within the rankings of this key, −1 if one falls as the other rises, or else 0."""
    sample, rankings = sampled_rankings(key)
    x, y = numbers_under([first, second], sample).T
    order = np.lexsort((x, rankings))
    order = order[np.isfinite(x[order]) & np.isfinite(y[order])]
    steps = np.sign(np.diff(y[order]))[(np.diff(rankings[order]) == 0) & (np.diff(x[order]) > 0)]
    return next((sign for sign in (1, -1) if sign in steps and np.mean(steps != -sign) >= 0.98), 0)
