"""One ranking a row, listed in a single cell."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from bordatheory.reading import listing, titles, words
from bordatheory.reading.columns import quoted
from bordatheory.reading.grid import Grid
from bordatheory.reading.layouts.layout import FileLayout, Proposal
from bordatheory.reading.reading import Role, Roles

_COUNT_IN_FRONT = re.compile(r"\d+\s*[:*×]")


def _doubt(grid: Grid, column: int, separator: str, lists: Sequence[Sequence[str]]) -> str:
    title, cells, where = grid.heading(column), grid.samples[column], quoted(grid, [column])
    if all(
        (words.whole_value(name) or 0) <= len(names) and name.isdecimal() for names in lists for name in names
    ):
        return f"the numbers listed under {where} could be items or ranks"
    if "<" in separator or titles.is_presentation(title):
        return f"{where} may not list the best first"
    if ">" in separator or (titles.asks_to_rank(title) and "select all" not in title.casefold()):
        return ""
    # Microsoft Forms ends each item with a semicolon. Its tick boxes do too, but they list only some items.
    are_orders = len(set(map(frozenset, lists))) == 1 < len(set(cells))
    if not grid.header or (are_orders and all(cell.endswith(";") for cell in cells)):
        return ""
    return f"the title {where} does not say that its lists are rankings"


def _propose(grid: Grid) -> Iterator[Proposal]:
    for column in grid.columns:
        cells = grid.samples[column]
        separator = listing.separator_of(cells)
        if not separator or any(_COUNT_IN_FRONT.match(cell) and not cell.startswith("1: ") for cell in cells):
            continue
        lists = [listing.names_in(cell, separator) for cell in cells]
        uses = Counter(name for names in lists for name in names)
        are_lists = 4 * sum(len(names) > 1 for names in lists) >= len(lists)
        is_prose = len(lists) > 3 and 2 * sum(count == 1 for count in uses.values()) > uses.total()
        # In a column of names such as `Smith, Ann`, no part ever changes its place.
        moves = {names[0] for names in lists if names} & {name for names in lists for name in names[1:]}
        if are_lists and not is_prose and (moves or separator != "," or titles.is_rank(grid.heading(column))):
            yield Proposal([column], _doubt(grid, column, separator, lists))


def _roles(_: Grid, columns: Sequence[int]) -> Roles | None:
    return {Role.ORDER: columns} if len(columns) == 1 else None


LAYOUT = FileLayout("cell", _propose, _roles, "the one column that lists each ranking")
