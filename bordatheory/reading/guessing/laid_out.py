"""A table whose layout is known, and how any other column relates to its rankings."""

import math
import re
from functools import cached_property

import numpy as np

from bordatheory.reading import listing
from bordatheory.reading.groups import determines, joint, ranking_of_rows
from bordatheory.reading.guessing import instructions, titles, words
from bordatheory.reading.guessing.columns import Column, SourceTable, agree, indices, numbers_under
from bordatheory.reading.guessing.families import grid_questions, opposites
from bordatheory.reading.guessing.glossary import texts
from bordatheory.reading.guessing.titles import Kind
from bordatheory.reading.rankings import Integers
from bordatheory.reading.reading import Reading, Role

_ROWS_TO_TELL_AN_ALIAS = 8
_DIGITS_IN_A_CODE = 4


class LaidOut:
    """A table whose layout is known, and what can then be said of any other column."""

    def __init__(self, table: SourceTable, reading: Reading) -> None:
        self.table, self.grid, self.reading = table, table.grid, reading
        self.key, self.items, self.ranks = (self.columns(role) for role in (Role.KEY, Role.ITEM, Role.RANK))
        self.is_survey = bool(self.grid.codes_above) or any(
            titles.has(title, "^(timestamp|completion time|(date )?submitted|submi(t|ssion) date)")
            for title in self.grid.header
        )

    def columns(self, role: Role) -> list[Column]:
        """The columns in this role."""
        known = {column.index: column for column in (*self.table.free, *self.table.keys)}
        return [known.get(index) or Column(self.grid, index) for index in self.reading[role]]

    @cached_property
    def rankings(self) -> Integers:
        """The ranking of each row."""
        return ranking_of_rows(self.grid, self.reading[Role.KEY])

    @cached_property
    def has_tallies(self) -> bool:
        """Whether the wins are counted already, so that a row cannot have a count besides."""
        return any((words.tally_value(text) or 0) > 1 for text in texts(self.grid, self.reading[Role.WINS]))

    @property
    def answers(self) -> list[Integers]:
        """The cells of each column that the reading uses."""
        return [self.grid.codes[:, index] for index in self.reading.used - set(self.reading[Role.IGNORED])]

    def cells(self, column: Column) -> Integers:
        """The column's cells, with merged ones filled down where several rows make a ranking."""
        return column.filled_down if self.key else column.cells

    def is_per_ranking(self, column: Column) -> bool:
        """Whether it has one value within each ranking."""
        return not self.key or column in self.key or determines(self.rankings, self.cells(column))

    def repeats(self, column: Column) -> bool:
        """Whether several rankings share one of its values."""
        if column.values == len(self.grid) or not self.is_per_ranking(column):
            return False
        cells = self.cells(column)
        return not determines(cells[cells != 0], self.rankings[cells != 0])

    def is_row_number(self, column: Column) -> bool:
        """Whether it counts up by one from row to row."""
        values = numbers_under([column], self.grid.rows(slice(1000)))[:, 0]
        return (len(values) > 3 or values[0] == 0) and bool(
            np.isfinite(values).all() and (np.diff(values) == 1).all()
        )

    def is_alias(self, column: Column) -> bool:
        """Whether it follows from one of the row's items, as that item's id or maker does."""
        sample = self.grid.sample(20_000)
        return len(self.items) > 1 and any(
            len(sample) - len(sample.distinct(cells)) >= _ROWS_TO_TELL_AN_ALIAS
            and determines(cells, sample.codes[:, column.index])
            for cells in (sample.codes[:, item.index] for item in self.items)
        )

    def labels_the_items_shown(self, column: Column) -> bool:
        """Whether it has one value for each set of items, or for each order in which a set can be shown."""
        if not self.items[1:] or not self.reading.lists_what_was_shown:
            return False
        shown = np.sort(self.grid.codes[:, indices(self.items)], axis=1)
        sets = joint(*shown.T)
        size, orders = int(sets.max()) + 1, math.factorial(len(self.items))
        # Where each prompt has items of its own, the prompt is a unit after all.
        is_few = len(self.grid.distinct(shown)) <= size <= column.values <= size * orders
        return is_few and determines(self.cells(column), sets)

    def follows_the_ranks(self, column: Column) -> bool:
        """Whether it holds points or times that agree with the ranks, and so add nothing to them."""
        sign = -1 if titles.is_rating(column.title) else 1 if titles.is_cost(column.title) else None
        return bool(sign and self.key and self.ranks) and agree(self.key, self.ranks[0], column) == sign

    def is_total(self, column: Column) -> bool:
        """Whether it is the sum of the row's wins and ties."""
        if not (tallies := [*self.columns(Role.WINS), *self.columns(Role.TIES)]):
            return False
        values = np.nan_to_num(numbers_under([*tallies, column], self.grid), neginf=0, posinf=0)
        return bool((values[:, :-1].sum(axis=1) == values[:, -1]).all())

    def names_items(self, column: Column) -> bool:
        """Whether most of its cells name items, so that it may hold more of the ranking."""
        if self.ranks or self.key or column.is_numeric:
            return False
        items = {cell for item in self.items for cell in item.samples}
        items.update(
            *(listing.names_in(cell) for order in self.columns(Role.ORDER) for cell in order.samples)
        )
        cells = [cell for cell in column.samples if not words.is_no_value(cell)]
        return 2 * sum(not items.isdisjoint([cell, *listing.names_in(cell)]) for cell in cells) > len(cells)

    def is_another_question(self, column: Column) -> bool:
        """Whether a survey asked it. Where the titles are plain item names, a long one may be an item."""
        if not self.is_survey or column.kind is Kind.COUNT:
            return False
        are_names = not (self.items or self.reading[Role.ORDER] or grid_questions(self.table.free))
        return bool(self.grid.codes_above) or (
            "?" in column.title if are_names else titles.is_question(column.title)
        )

    def is_understood(self, column: Column) -> bool:
        """Whether it is known to have no bearing on who is best."""
        if column.kind is Kind.WEIGHT and column.is_numeric:
            return column.values == 1
        if not column.numbers or self.is_another_question(column):
            return True
        if not column.is_numeric:
            is_background = column.kind is Kind.BACKGROUND and not self.names_items(column)
            return is_background or column.kind in titles.BESIDE_THE_POINT
        if column.kind is Kind.RANK or titles.is_rating(column.title):
            return self.follows_the_ranks(column)
        # A `Number` for each ranking may be a count, and a `Round` that varies within one may be a mark.
        if column.words in (["number"], ["no"], ["nr"]):
            return not self.is_per_ranking(column) or self.is_row_number(column)
        if column.kind in (Kind.CONTEST, Kind.OCCASION) or column.words in (["sample"], ["repeat"], ["run"]):
            return self.is_per_ranking(column) or self.is_row_number(column)
        if column.kind in (*titles.BESIDE_THE_POINT, Kind.SHOWN, Kind.TRAIT) or titles.has(
            column.title, "precinct|ward|id$"
        ):
            return True
        is_derived = self.is_row_number(column) or self.is_total(column) or self.follows_the_ranks(column)
        return is_derived or (column.values > 1 and self.is_alias(column))

    def could_count(self, column: Column) -> bool:
        """Whether its numbers could say how many people gave each ranking."""
        lowest = min(filter(math.isfinite, column.numbers), default=-1)
        return column.is_numeric and lowest >= 0 and self.is_per_ranking(column) and not self.has_tallies

    def may_state_a_direction(self, column: Column) -> bool:
        """Whether a column that says one thing throughout could say which end is best."""
        said, title = column.samples[0], column.title
        if self.is_another_question(column) or column.kind is Kind.WEIGHT:
            return False
        is_against = titles.polarity(said) < 0 or instructions.puts_the_worst_first(said)
        if column.cells.all() and (is_against or (column.kind is Kind.REMARK and " " in said)):
            return True
        is_code = (
            sum(map(str.isdecimal, said)) >= _DIGITS_IN_A_CODE
            and not column.is_numeric
            and not instructions.names_an_end(said)
        )
        if is_code or self.is_understood(column) or self.names_items(column):
            return False
        if (
            not (self.items or self.reading[Role.ORDER])
            or instructions.speaks_of_ranks(title)
            or titles.is_rating(title)
        ):
            return column.kind is not Kind.SETTING or column.is_numeric
        if column.kind is Kind.SETTING:
            return False
        if column.polarity or instructions.names_an_end(title) or instructions.puts_the_worst_first(title):
            is_paired = titles.without_polarity(title) and any(
                column in pair for pair in opposites(self.table.free)
            )
            return bool(self.ranks) or not is_paired
        # An amount cannot state a direction. A flag can, and so can a number that is one of the ranks.
        flags = {-1, 0, 1, *(value for rank in self.ranks for value in rank.numbers)}
        return (
            not re.match(r"\W?\d[\W\d]*$", said)
            or words.number_value(said) in flags
            or titles.may_count(title)
        )
