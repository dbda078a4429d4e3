"""Proposes layouts in which a row is about one item: its rank or mark in one ranking, or its score from each judge."""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from bordatheory.reading.grid import Grid
from bordatheory.reading.groups import determines, ranking_of_rows
from bordatheory.reading.guessing import titles, words
from bordatheory.reading.guessing.columns import (
    MOST,
    Column,
    Columns,
    SourceTable,
    agree,
    indices,
    numbers_under,
    quoted,
    sampled_rankings,
)
from bordatheory.reading.guessing.families import side_by_side
from bordatheory.reading.guessing.layouts import Proposal, has_both_marks, is_verdict, marks_the_worst
from bordatheory.reading.guessing.patterns import fit, fit_of_rows
from bordatheory.reading.guessing.titles import Kind
from bordatheory.reading.rankings import Integers, repeats

_MOST_KEY_COLUMNS = 3
_MOST_CANDIDATES = 6
_MOST_RANK_COLUMNS = 4
_KEY_KINDS = (*titles.UNITS, Kind.CONTEST, Kind.LABEL, Kind.OCCASION, Kind.STAMP, Kind.NAME)
_OUTCOME_KINDS = (Kind.RANK, Kind.RATING, Kind.VERDICT, Kind.MEASURE)

_Quality = Callable[[Grid, Integers], float]
"""The share of rankings that look right, given some rows and the ranking of each."""


def _is_item(column: Column) -> bool:
    return column.kind is Kind.ITEM or column.words in (["name"], ["choice"])


def _is_known_key(column: Column) -> bool:
    is_duration = column.kind is Kind.STAMP and column.is_numeric and titles.is_cost(column.title)
    return (column.kind in _KEY_KINDS and not is_duration) or column.words == ["ranking"]


def _possible_keys(free: Columns) -> Iterator[list[Columns]]:
    """In groups, the likeliest first: those with known titles, and of these the shortest."""
    known = sorted(filter(_is_known_key, free), key=lambda c: (*_KEY_KINDS, c.kind).index(c.kind))[
        :_MOST_CANDIDATES
    ]
    others = [column for column in free if column not in known and column.kind not in _OUTCOME_KINDS]
    others = sorted(others, key=lambda column: column.is_numeric)[:_MOST_CANDIDATES]
    for columns in (known, known + others):
        for size in range(1, _MOST_KEY_COLUMNS + 1):
            yield [key for key in combinations(columns, size) if columns is known or key[-1] in others]


def _make_the_same_rankings(first: Columns, second: Columns) -> bool:
    one, other = (ranking_of_rows(key[0].grid, indices(key)) for key in (first, second))
    return determines(one, other) and determines(other, one)


def _keys(free: Columns, item: Column, quality: _Quality) -> tuple[float, list[Columns]]:
    """Of the keys under which few rankings repeat an item and most have two, the best, with their quality."""
    best, keys = -1.0, list[Columns]()
    for group in _possible_keys(free):
        shares = {}
        for key in group:
            sample, rankings = sampled_rankings(key)
            sizes, items = np.bincount(rankings), sample.codes[:, item.index]
            spoilt = np.unique(rankings[items != 0][repeats(rankings[items != 0], items[items != 0])])
            if len(spoilt) <= max(len(sizes) > 1, (1 - MOST) * len(sizes)) and np.mean(sizes > 1) >= 0.5:
                share = quality(sample, rankings)
                shares[key] = share if share >= 0.5 else 0
        if (top := max(shares.values(), default=-1)) > best:
            best, keys = top, [key for key in shares if shares[key] >= min(top, MOST)]
        if best >= MOST:
            break
    return best, keys[:1] + [key for key in keys[1:] if not _make_the_same_rankings(keys[0], key)]


def _keys_and_items(
    table: SourceTable, outcomes: Columns, quality: _Quality, least: float = 0
) -> list[list[Column]]:
    """Each possible key, followed by the column of the items."""
    # Columns that stand side by side belong to a layout with a ranking in each row.
    sided = {column for family in side_by_side(table.filled) for column in family}
    if sided.intersection(outcomes):
        return []
    usable = [
        c for c in table.filled if c not in (*outcomes, *sided) and c.kind not in (Kind.COUNT, Kind.WEIGHT)
    ]
    free = sorted([*usable, *table.keys], key=lambda column: column.index)
    titled = sorted(
        filter(_is_item, usable),
        key=lambda c: (c.is_numeric, c.kind is not Kind.ITEM, titles.has(c.title, "team|no|number")),
    )
    untitled = [
        c for c in usable if c not in titled and not c.is_about_the_row and c.kind not in _OUTCOME_KINDS
    ]
    # A bare `name` may be the judge's.
    names = [c for c in untitled if not c.is_numeric and all(other.kind is Kind.NAME for other in titled)]
    for candidates in (titled + names, untitled):
        found = {i: _keys([c for c in free if c is not i], i, quality) for i in candidates[:_MOST_CANDIDATES]}
        top = max((share for share, _ in found.values()), default=-1)
        items = [
            item for item, (share, keys) in found.items() if keys and share >= max(least, min(top, MOST))
        ]
        # A column that follows from an earlier one, as a team does from a driver, adds nothing.
        items = [
            c
            for at, c in enumerate(items)
            if not any(determines(other.cells, c.cells) for other in items[:at])
        ]
        if items:
            return [[*key, item] for item in items for key in found[item][1]]
    # Reading with the likeliest columns names the line that is at fault.
    likeliest = next(_possible_keys([column for column in free if column not in titled[:1]]))
    return [[*likeliest[0], titled[0]]] if titled and likeliest and not least else []


def _is_titled_rank(column: Column) -> bool:
    return column.kind in (Kind.RANK, Kind.VERDICT) or titles.is_rating(column.title)


def _with_rank(table: SourceTable, rank: Column) -> Iterator[Proposal]:
    def quality(rows: Grid, rankings: Integers) -> float:
        return fit(rankings, numbers_under([rank], rows)[:, 0]).ranks

    def unlikeliness(columns: Columns) -> int:
        """There are more often fewer items than rankings. Of three columns, one with two values splits the study."""
        item = columns[-1]
        return 0 if _is_item(item) else len(table.grid) if item.values == 2 < len(columns) else item.values

    for *key, item in sorted(_keys_and_items(table, [rank], quality), key=unlikeliness):
        sample, rankings = sampled_rankings(key)
        is_leaderboard = table.numeric[3:] and item.values == len(table.grid)
        if is_leaderboard or (
            rank.kind is not Kind.RANK and determines(rankings, sample.codes[:, rank.index])
        ):
            continue
        is_titled = _is_item(item) or key[0].kind in titles.BESIDE_THE_POINT
        found, columns = fit(rankings, numbers_under([rank], sample)[:, 0]), [*key, item, rank]
        if not _is_titled_rank(rank):
            if is_titled or not item.is_numeric:
                yield Proposal("long", columns, f"the title {quoted(rank)} does not say that it holds ranks")
        elif is_titled or (min(found.ranks, found.untied) >= MOST and len(table.filled) == 3):
            yield Proposal("long", columns)
        else:
            yield Proposal("long", columns, "the titles do not say which column holds the items")


def _long(table: SourceTable) -> Iterator[Proposal]:
    def unlikeliness(column: Column) -> tuple[int, bool, int]:
        """Ranks come before scores, and those before costs. Of unknown numbers, the outcome usually stands last."""
        is_time = column.is_about_the_row or titles.has(column.title, r"\w*time")
        kind = len(_OUTCOME_KINDS) if is_time else (*_OUTCOME_KINDS, None, column.kind).index(column.kind)
        return (
            kind,
            not titles.has(column.title, "rank(ing)?"),
            column.index if column.kind in _OUTCOME_KINDS else -column.index,
        )

    numeric = [
        c
        for c in table.numeric
        if c.kind not in (Kind.SHOWN, Kind.ITEM) and (c.title or not table.grid.header)
    ]
    is_titled = any(map(_is_titled_rank, numeric))
    ranks = [c for c in numeric if not c.is_about_the_row or (titles.is_cost(c.title) and not is_titled)]
    # Many columns of numbers under titles that say nothing are another layout's.
    has_outcome = any(column.kind in _OUTCOME_KINDS for column in numeric)
    if has_outcome or any(map(_is_item, table.filled)) or len(table.filled) <= 4 or len(ranks) <= 2:
        for rank in sorted(ranks, key=unlikeliness)[:_MOST_RANK_COLUMNS]:
            yield from _with_rank(table, rank)


def _with_marks(table: SourceTable, marks: Columns) -> Iterator[Proposal]:
    def quality(rows: Grid, rankings: Integers) -> float:
        values = rows.translate(rows.codes[:, indices(marks)], lambda t: words.mark_value(t) or 0, np.int64)
        total = values @ [-1 if marks_the_worst(column) else 1 for column in marks]
        return float(
            np.mean((np.bincount(rankings, total > 0) == 1) & (np.bincount(rankings, total < 0) <= 1))
        )

    is_known = is_verdict(marks[0]) or (has_both_marks(marks[0]) and marks[0].kind is not Kind.RANK)
    for *key, item in _keys_and_items(table, marks, quality, least=MOST):
        # A flag for the winner says less than the scores that it follows from.
        outcomes = [
            c for c in table.of_kind(*_OUTCOME_KINDS) if c.is_numeric and c.values > 2 and marks[0].is_numeric
        ]
        scores = [column for column in outcomes if column not in marks and agree(key, column, marks[0])]
        if marks[1:] or not scores:
            yield Proposal(
                "maxdiff", [*key, item, *marks], "" if is_known else f"{quoted(*marks)} may not mark the best"
            )


def _maxdiff(table: SourceTable) -> Iterator[Proposal]:
    marked = [
        c for c in table.filled if c.kind not in titles.UNITS and None not in map(words.mark_value, c.samples)
    ]
    best, worst = ([column for column in marked if column.polarity == sign] for sign in (1, -1))
    if len(best) == len(worst) == 1:
        yield from _with_marks(table, best + worst)
    else:
        for column in sorted(marked, key=lambda column: not is_verdict(column))[:_MOST_CANDIDATES]:
            yield from _with_marks(table, [column])


def _is_total(column: Column, parts: Columns) -> bool:
    """Whether it holds the sum or the mean of the parts, up to rounding."""
    own, values = numbers_under([column])[:, 0], np.nan_to_num(numbers_under(parts), neginf=0, posinf=0)
    return any(np.allclose(own, values.sum(axis=1) / divisor, atol=0.006) for divisor in (1, len(parts)))


def _by_judge(table: SourceTable) -> Iterator[Proposal]:
    def is_numbered_judge(column: Column) -> bool:
        return titles.has(
            column.title, rf"^({titles.JUDGES}|task|dataset|fold|run|race|round|[jr]) (\d+|\w)$"
        )

    grid, summaries = (
        table.grid,
        f"{titles.SUMMARIES}|overall|rank|params|parameters|size|tokens|cost|price|elo",
    )
    judges = [c for c in table.numeric if not titles.has(c.title, summaries) and not c.is_about_the_row]
    numbered = list(filter(is_numbered_judge, table.numeric))
    are_judges = 2 * len(numbered) > len(judges)
    judges = numbered if are_judges else judges
    if judges[2:] and _is_total(judges[-1], judges[:-1]):
        judges = judges[:-1]
    names = [
        column
        for column in table.filled
        if judges[1:] and not column.is_numeric and column.values == len(grid)
    ]
    if not (names and grid.header and len(grid) > 1):
        return
    titled = [column for column in names if column.kind is Kind.ITEM]
    are_rankings = (
        len(grid) > 2 and fit_of_rows(judges, by_judge=True).ranks >= MOST > fit_of_rows(judges).ranks
    )
    if titled or are_judges or are_rankings or len(grid) < len(judges):
        item = (titled or names)[0]
        yield Proposal(
            "by-judge",
            [item, *judges],
            f"the items may be the rows, named under {quoted(item)}, or the columns",
        )


def proposals(table: SourceTable) -> list[Proposal]:
    """Of the layouts long, maxdiff and by-judge."""
    return [*_long(table), *_maxdiff(table), *_by_judge(table)]
