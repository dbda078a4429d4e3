"""The layouts of a table, and the roles that each gives to the columns that --columns names."""

from collections.abc import Callable
from typing import NamedTuple

from bordatheory.errors import InputError
from bordatheory.reading import listing
from bordatheory.reading.guessing import picks, titles, words
from bordatheory.reading.guessing.columns import Column, Columns, quoted
from bordatheory.reading.guessing.titles import Kind
from bordatheory.reading.reading import Role

ColumnRoles = dict[Role, Columns]


class Proposal(NamedTuple):
    """A layout and its columns, which a table may have."""

    layout: str
    columns: Columns
    """In the order that --columns takes."""
    doubt: str = ""
    """Why the file alone does not establish it. Such a proposal serves only as a draft."""


class FileLayout(NamedTuple):
    """What a layout makes of a list of columns."""

    takes: str
    """What --columns must name."""
    sizes: range
    """How many columns that can be."""
    roles: Callable[[Columns], ColumnRoles]


def is_verdict(column: Column) -> bool:
    """Whether its title says that it picks an item."""
    return bool(column.polarity) or column.kind is Kind.VERDICT


def flags_draws(column: Column) -> bool:
    """Whether it says of each row with a winner and a loser whether they really drew."""
    is_titled = titles.has(column.title, "^(is |was )?(draw|drawn|tie|tied)$")
    return is_titled and set(map(words.tally_value, column.samples)) <= {0, 1}


def has_both_marks(column: Column) -> bool:
    """Whether it marks the worst with −1, as well as the best with 1."""
    return -1 in map(words.mark_value, column.samples)


def marks_the_worst(column: Column) -> bool:
    """Whether a 1 in it is for the worst item."""
    return column.polarity < 0 and not has_both_marks(column)


def _pairs(columns: Columns) -> ColumnRoles:
    items, verdicts = columns[:2], columns[2:]
    if len(verdicts) != 1:
        return {Role.ITEM: items, Role.BEST: verdicts}
    if flags_draws(verdicts[0]):
        return {Role.ITEM: items, Role.TIES: verdicts}
    if picks.are_results(items, verdicts[0]):
        return {Role.ITEM: items, Role.RESULT: verdicts}
    return {Role.ITEM: items, Role.WORST if verdicts[0].polarity < 0 else Role.BEST: verdicts}


def _cell(columns: Columns) -> ColumnRoles:
    (column,) = columns
    if all(" " in cell for cell in column.samples) and not listing.separator_in(column.grid, column.index):
        raise InputError(f"nothing separates the items under {quoted(column)}; put ; or > between them")
    return {Role.ORDER: columns}


def _best_worst(columns: Columns) -> ColumnRoles:
    *items, best, worst = columns
    if is_verdict(worst) and min(best.polarity, worst.polarity) >= 0:
        return {Role.ITEM: columns[:-1], Role.BEST: columns[-1:]}
    if best.polarity < 0:
        best, worst = worst, best
    return {Role.ITEM: items, Role.BEST: [best], Role.WORST: [worst]}


def _maxdiff(columns: Columns) -> ColumnRoles:
    if columns[3:] and columns[-2].polarity > 0 and marks_the_worst(columns[-1]):
        marks: ColumnRoles = {Role.MARK: columns[-2:-1], Role.WORST_MARK: columns[-1:]}
    else:
        marks = {Role.WORST_MARK if marks_the_worst(columns[-1]) else Role.MARK: columns[-1:]}
    *key, item = columns[: -len(marks)]
    return {Role.KEY: key, Role.ITEM: [item], **marks}


def _at_least(size: int, step: int = 1) -> range:
    return range(size, 10**9, step)


LAYOUTS = {
    "wide": FileLayout("two or more columns of places, best first", _at_least(2), lambda c: {Role.ITEM: c}),
    "matrix": FileLayout(
        "two or more columns of ranks, one for each item", _at_least(2), lambda c: {Role.RANK: c}
    ),
    "long": FileLayout(
        "the columns of the ranking, the item and the rank",
        _at_least(3),
        lambda c: {Role.KEY: c[:-2], Role.ITEM: c[-2:-1], Role.RANK: c[-1:]},
    ),
    "pairs": FileLayout(
        "two columns of items and the winner's; or the winner and the loser", range(2, 5), _pairs
    ),
    "cell": FileLayout("the one column that lists each ranking", range(1, 2), _cell),
    "item-rank": FileLayout(
        "the columns of the items, then as many of their ranks",
        _at_least(4, step=2),
        lambda c: {Role.ITEM: c[: len(c) // 2], Role.RANK: c[len(c) // 2 :]},
    ),
    "best-worst": FileLayout(
        "the columns of the items, then of the best and the worst", _at_least(4), _best_worst
    ),
    "maxdiff": FileLayout("the columns of the ranking, the item and the mark", _at_least(3), _maxdiff),
    "wins": FileLayout(
        "two columns of items, the wins of each, and any ties",
        _at_least(4),
        lambda c: {Role.ITEM: c[:2], Role.WINS: c[2:4], Role.TIES: c[4:]},
    ),
    "by-judge": FileLayout(
        "the column of the items, then one for each judge or task",
        _at_least(2),
        lambda c: {Role.ITEM: c[:1], Role.RANK: c[1:]},
    ),
    "both-orders": FileLayout(
        "two columns of items, a verdict, and the verdict with the items swapped", range(4, 5), _pairs
    ),
}


def roles_of(proposal: Proposal) -> ColumnRoles:
    """The columns in each role. Raises InputError if the layout cannot take them."""
    name, columns, _ = proposal
    layout = LAYOUTS[name]
    if len(columns) not in layout.sizes or len({column.index for column in columns}) < len(columns):
        raise InputError(f"the {name} layout needs {layout.takes}, but has {quoted(*columns)}")
    return {role: own for role, own in layout.roles(columns).items() if own}
