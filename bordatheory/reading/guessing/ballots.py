"""Proposes layouts in which a row is a whole ranking: names at places, ranks under items, or a list in one cell."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from bordatheory.reading import listing
from bordatheory.reading.guessing import titles, words
from bordatheory.reading.guessing.columns import (
    MOST,
    Column,
    Columns,
    SourceTable,
    numbers_under,
    quoted,
    sharing_values,
)
from bordatheory.reading.guessing.families import as_family, grid_questions, question_and_items, side_by_side
from bordatheory.reading.guessing.layouts import Proposal
from bordatheory.reading.guessing.patterns import fit_of_rows
from bordatheory.reading.guessing.picks import Sides
from bordatheory.reading.guessing.titles import Kind

_NAMED_PLACES = {"gold": 1, "top": 1, "silver": 2, "runner up": 2, "middle": 2, "bronze": 3}
_ROWS_TO_TELL_AN_ID = 10
_MOST_COLUMNS_TRIED = 100
_ITEMS_OR_RANKS = "the numbers could be items in order, or the ranks of each column's item"


def _named_place(column: Column) -> float | None:
    if column.polarity and titles.without_polarity(column.title) in ("", "choice", "item", "option", "pick"):
        return 1 if column.polarity > 0 else math.inf
    return _NAMED_PLACES.get(titles.plain(column.title).removesuffix(" choice"))


def _by_place(table: SourceTable) -> list[dict[float, Column]]:
    """The columns of each question. Where a place comes twice, the titles' other words tell the questions apart."""
    places = {column: found for column in table.free if (found := titles.place(column.title))}
    named = {
        place: column for column in table.free if column not in places and (place := _named_place(column))
    }
    for parts in range(3):
        groups = defaultdict(list)
        for column, found in places.items():
            groups[found[1 : 1 + parts]].append((found.number, column))
        if all(len(dict(group)) == len(group) for group in groups.values()):
            return [named | dict(group) for group in list(groups.values()) or [[]]]
    return []


def _doubt_of_places(table: SourceTable, places: Sequence[float], columns: Columns) -> str:
    counted = [place for place in places if place < math.inf]
    if counted not in (list(range(len(counted))), list(range(1, len(counted) + 1))) or len(counted) < 2:
        return f"the titles {quoted(*columns)} leave out some places"
    cells = {cell for column in columns for cell in column.samples}
    are_numbers = all(column.is_numeric for column in columns if column.samples)
    for shown in side_by_side([column for column in table.filled if column not in columns]):
        sides = Sides(shown)
        point_there = sum(sides.slot(cell) is not None for cell in cells) > len(cells) / 2
        if point_there or (are_numbers and len(shown) == len(columns)):
            return f"the cells under {quoted(*columns)} may be about {quoted(*shown)}"
    # A saved study says what a missing item means, and its numbers are items.
    if are_numbers and not titles.has_ordinal(columns[0].title) and "unranked" not in table.grid.header:
        values = [value for column in columns for value in column.numbers if value < math.inf]
        if sum(value <= len(columns) for value in values) >= MOST * len(values):
            return f"the numbers under {quoted(*columns)} could be items or ranks"
    return ""


def _untitled_places(table: SourceTable) -> Iterator[Proposal]:
    grid, names = table.grid, [column for column in table.names if column.kind is not Kind.BACKGROUND]
    names = names if names[1:] else table.names
    names = [column for column in names if column.values > 1] or names
    if not names[1:]:
        columns = [c for c in table.numeric if (c.title or not grid.header) and not c.is_about_the_row]
        if columns[1:] and all(titles.is_generic(column.title) for column in columns):
            yield Proposal("wide", columns, _ITEMS_OR_RANKS)
        return
    names = list(as_family(names).values()) or names
    shared = sharing_values(names)
    if grid.header:
        doubt = (
            f"the titles {quoted(*shared or names)} do not say which is best, and no column is the winner's"
        )
    else:
        if names[0] not in shared and names[0].values == len(grid) >= _ROWS_TO_TELL_AN_ID:
            names = names[1:]
        strangers = [column for column in names if column not in shared]
        is_plain = not strangers or (grid.codes == grid.codes[0]).all()
        doubt = "" if is_plain else f"the values in {quoted(*strangers)} stand in no other column"
    if shared[1:]:
        yield Proposal("wide", shared, doubt)
    if names[1:] and (len(names) == len(shared) + 1 or not shared):
        yield Proposal("wide", names, doubt)


def _wide(table: SourceTable) -> list[Proposal]:
    found = []
    for series in _by_place(table):
        columns = [series[place] for place in sorted(series)]
        if columns[1:] and any(column.samples for column in columns):
            found.append(Proposal("wide", columns, _doubt_of_places(table, sorted(series), columns)))
    return found or list(_untitled_places(table))


def _rank_columns(table: SourceTable) -> list[Column]:
    """The numbers that are not about the row. `Weight` or `Time` is an item if the rows need it to be rankings."""
    grid, numeric = table.grid, table.numeric
    spelled = [c for c in numeric if all(words.spelled_place(t) or words.is_no_value(t) for t in c.samples)]
    if spelled[1:]:
        return spelled
    # Several titles with one ending, as `Cost weight` and `Risk weight` have, are about the items.
    endings = Counter(
        column.words[-1] for column in numeric if column.words[1:] and column.kind is not Kind.LABEL
    )
    about = [
        c
        for c in numeric
        if (grid.header and not c.title) or (c.is_about_the_row and endings[c.words[-1]] < 4)
    ]
    plain = [c for c in numeric if c not in about or any(map(words.spelled_place, c.samples))]
    small = [
        c for c in numeric if 2 * sum(grid.width < value < math.inf for value in c.numbers) <= len(c.numbers)
    ]
    core, extras = (
        [c for c in small if c in plain],
        [c for c in small if c not in plain][:_MOST_COLUMNS_TRIED],
    )
    choices = [core, *([c for c in small if c in core or c is extra] for extra in extras), small]
    stems = Counter(column.words[0] for column in core if column.words[1:])
    choices[:0] = [[c for c in core if c.words[:1] == [stem]] for stem, uses in stems.items() if uses > 2]
    if 2 < len(core) <= _MOST_COLUMNS_TRIED and fit_of_rows(core).ranks < 0.5:
        choices += [[column for column in core if column is not stranger] for stranger in core]
    shares = [fit_of_rows(columns).ranks if columns[1:] else 0 for columns in choices]
    return choices[int(np.argmax(shares))] if max(shares) >= MOST else plain


def _with_items_never_ranked(table: SourceTable, columns: Columns) -> list[Column]:
    """An empty column is an item if it stands among the items, or if the rows leave items out."""
    sample = table.grid.sample().codes
    is_full = all(sample[:, column.index].all() for column in columns)

    def is_item(column: Column) -> bool:
        is_name = column.title and not column.is_about_the_row and not titles.is_question(column.title)
        is_among = columns[0].index < column.index < columns[-1].index
        return bool(is_name) and not column.numbers and (is_among or not is_full)

    return [column for column in table.free if column in columns or is_item(column)]


def _doubt_of_ranks(table: SourceTable, columns: Columns) -> str:
    values, fit = numbers_under(columns), fit_of_rows(columns)
    others = [column for column in table.filled if column not in columns]
    if all(titles.place(column.title) for column in columns):
        return f"the titles {quoted(*columns)} look like places"
    if np.isin(values[np.isfinite(values)], (-1, 0, 1)).all():
        return f"the numbers under {quoted(*columns)} look like flags"
    shown = [items for items in side_by_side(others) if len(items) == len(columns) or sharing_values(items)]
    shown += [
        [c] for c in others if c.kind is Kind.ITEM and titles.has(c.title, titles.TESTED) and c.values > 1
    ]
    if shown:
        return f"the numbers may be about the items under {quoted(*shown[0])}"
    if columns[2:] and any(len(pair) == 2 and "left" in pair[0].words for pair in side_by_side(columns)):
        return f"some of {quoted(*columns)} look like the sides of a comparison"
    if len(columns) == 2 < len(table.numeric) and fit.untied < MOST:
        return f"{quoted(*columns)} tie so often that they may be no ranking"
    has_gaps = ((values[:, 1:] > 0) & (values[:, :-1] <= 0)).any()
    is_generic = all(map(titles.is_generic, question_and_items(columns)[1]))
    return (
        _ITEMS_OR_RANKS
        if is_generic and not has_gaps and fit.untied == 1 and not table.grid.codes_above
        else ""
    )


def _matrices(table: SourceTable) -> Iterator[Proposal]:
    asked: set[Column] = set()
    for question in grid_questions(table.free):
        columns = [column for column in question if column.is_numeric or not column.numbers]
        if sum(column.is_numeric for column in columns) > 1:
            asked |= set(columns)
            are_places = all(map(titles.place, question_and_items(columns)[1]))
            yield Proposal(
                "matrix", columns, f"the titles {quoted(*columns)} look like places" if are_places else ""
            )
    columns = _rank_columns(table)
    # `Tea [hot]` and `Tea [cold]` may be two items among others, but no question is ever taken in part.
    is_survey = any(
        titles.is_rating(c.title) or titles.asks_to_rank(c.title) or "?" in c.title for c in asked
    )
    is_wider = asked.isdisjoint(columns) or (asked < set(columns) and not is_survey)
    if columns[1:] and (not asked or (is_wider and fit_of_rows(columns).ranks >= MOST)):
        yield Proposal("matrix", _with_items_never_ranked(table, columns), _doubt_of_ranks(table, columns))


def _doubt_of_lists(column: Column, separator: str, lists: Sequence[Sequence[str]]) -> str:
    is_asked = titles.asks_to_rank(column.title) and "select all" not in column.title.casefold()
    if all(name.isdecimal() and float(name) <= len(names) for names in lists for name in names):
        return f"the numbers listed under {quoted(column)} could be items or ranks"
    if column.values == 1 < len(column.samples) and column.grid.header and not is_asked:
        return f"{quoted(column)} says the same in every row"
    if "<" in separator or column.kind is Kind.SHOWN:
        return f"{quoted(column)} may not list the best first"
    if separator == " " and not is_asked:
        return f"the words under {quoted(column)} may be no items"
    # Microsoft Forms ends each item with a semicolon. Its tick boxes do too, but they list only some items.
    are_orders = len(set(map(frozenset, lists))) == 1 < len(set(column.samples))
    is_from_forms = are_orders and all(cell.endswith(";") for cell in column.samples)
    if ">" in separator or is_asked or is_from_forms or not column.grid.header:
        return ""
    return f"the title {quoted(column)} does not say that its lists are rankings"


def _lists(table: SourceTable) -> Iterator[Proposal]:
    for column in table.filled:
        cells, separator = column.samples, listing.separator_in(table.grid, column.index)
        if not separator or any(re.match(r"(?!1: )\d+\s*[:*×]", cell) for cell in cells):
            continue
        lists = [listing.names_in(cell, separator) for cell in cells]
        uses = Counter(name for names in lists for name in names)
        are_single = 4 * sum(len(names) > 1 for names in lists) < len(lists)
        is_prose = len(lists) > 3 and 2 * sum(count == 1 for count in uses.values()) > uses.total()
        are_verdicts = table.filled[2:] and all(
            re.fullmatch(r"\W*[AB12] ?[<>=~]+ ?[AB12]\W*", c) for c in cells
        )
        is_aside = table.filled[3:] and not titles.asks_to_rank(column.title)
        are_words = is_aside and (column.values == 1 or (separator == " " and min(map(len, lists)) < 3))
        # In a column of names such as `Smith, Ann`, no part ever changes its place.
        moves = {names[0] for names in lists if names} & {name for names in lists for name in names[1:]}
        are_names = separator == "," and not moves and column.kind is not Kind.RANK
        if not (are_single or is_prose or are_verdicts or are_words or are_names):
            yield Proposal("cell", [column], _doubt_of_lists(column, separator, lists))


def proposals(table: SourceTable) -> list[Proposal]:
    """Of the layouts wide, matrix and cell."""
    return [*_wide(table), *_matrices(table), *_lists(table)]
