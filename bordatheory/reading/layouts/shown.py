"""Where a row lists the items that were shown: which columns those are."""

from collections.abc import Sequence

from bordatheory.reading import pointers, titles
from bordatheory.reading.columns import is_numeric, name_columns, sharing_values
from bordatheory.reading.grid import Grid
from bordatheory.reading.sides import families


def item_sets(grid: Grid, taken: Sequence[int]) -> list[list[int]]:
    """Names come before numbers, and columns that share their values before texts such as `answer_a`."""
    free = [column for column in grid.columns if column not in taken]
    sided = [list(family.values()) for family in families(grid.header, free)]
    sided = [columns for columns in sided if not any(titles.polarity(grid.header[c]) for c in columns)]
    if not sided:
        names = [column for column in name_columns(grid) if column in free]
        plain = [column for column in free if not titles.is_about_the_row(grid.heading(column))]
        found = sharing_values(grid, names) or (names if names[1:] else plain)
        return [found] if found[1:] else []

    def merit(columns: Sequence[int]) -> tuple[bool, bool, bool]:
        words = set(titles.plain(grid.header[columns[0]]).split())
        is_shared = bool(sharing_values(grid, columns))
        return is_shared and not is_numeric(grid, columns[0]), not words.isdisjoint(titles.ITEM), is_shared

    top = max(map(merit, sided))
    return [columns for columns in sided if merit(columns) == top]


def sets_picked_from(grid: Grid, pickers: Sequence[int]) -> list[list[int]]:
    """The item sets whose names the first picker gives, or else those of `item_sets`."""
    sample, free = grid.sample(), [column for column in grid.columns if column not in pickers]
    candidates = [list(family.values()) for family in families(grid.header, free)]
    named = [c for c in candidates if pointers.share_picked(pointers.by_name(sample, c, pickers[0])) > 0.9]
    return named if named and not is_numeric(grid, pickers[0]) else item_sets(grid, pickers)


def opposite_columns(grid: Grid) -> list[tuple[int, int]]:
    """Pairs such as `winner` and `loser`, or `yield_best` and `yield_worst`."""

    def ends(sign: int) -> dict[str, int]:
        found = {}
        for column in grid.columns:
            title = grid.heading(column)
            tricot = titles.plain(title).endswith(" pos" if sign > 0 else " neg")
            if tricot or titles.polarity(title) == sign:
                found[titles.plain(title)[:-4] if tricot else titles.without_polarity(title)] = column
        return found

    best, worst = ends(1), ends(-1)
    return [(best[stem], worst[stem]) for stem in best if stem in worst]
