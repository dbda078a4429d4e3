"""Whether numbers have the pattern of ranks."""

import math
from typing import NamedTuple

import numpy as np

from bordatheory.reading.guessing.columns import Columns, numbers_under
from bordatheory.reading.rankings import Flags, Integers, Reals


class Fit(NamedTuple):
    """Each is a share of the rankings."""

    ranks: float = 0
    """1, 2, 3, …, where a tie takes its first or its middle place."""
    untied: float = 0
    dense: float = 0
    """As 1, 2, 2, 3."""
    from_the_top: float = 0
    """As 1, 3, 3, 4, which is what ranks look like when the largest is best."""
    with_a_first: float = 0
    with_one_zero: float = 0
    fractional: float = 0
    """With a number that is negative, or no multiple of a half."""


def fit(rankings: Integers, values: Reals) -> Fit:
    """`rankings` says to which ranking each value belongs."""
    finite = np.isfinite(values)
    rankings, values = rankings[finite], values[finite]
    present = np.bincount(rankings) > 0
    if not present.any():
        return Fit()
    with_one_zero = float(np.mean(np.bincount(rankings, values == 0)[present] == 1))
    order = np.lexsort((values, rankings))
    order = order[values[order] != 0]
    if not len(order):
        return Fit(with_one_zero=with_one_zero)
    rankings, values = rankings[order], values[order]
    opens = np.diff(rankings, prepend=-1) != 0
    new = opens | (np.diff(values, prepend=0) != 0)
    starts, ranking_of = np.flatnonzero(opens), np.cumsum(opens) - 1
    leaders, tie_of = np.flatnonzero(new), np.cumsum(new) - 1
    first = leaders[tie_of] - starts[ranking_of] + 1
    last = first + np.diff(leaders, append=len(values))[tie_of] - 1

    def share(holds: Flags) -> float:
        return float(np.logical_and.reduceat(holds, starts).mean())

    return Fit(
        ranks=max(share(values == first), share(2 * values == first + last)),
        untied=share(new),
        dense=share(values == tie_of - tie_of[starts][ranking_of] + 1),
        from_the_top=share(values == last),
        with_a_first=float(np.mean(values[starts] < 2)),
        with_one_zero=with_one_zero,
        fractional=1 - share((values > 0) & (2 * values % 1 == 0)),
    )


def fit_of_rows(columns: Columns, by_judge: bool = False, blank: float = math.nan) -> Fit:
    """Where each row is a ranking; or with `by_judge`, each column. The number `blank` is left out."""
    values = (
        numbers_under(columns, columns[0].grid.rows(slice(2000))).T if by_judge else numbers_under(columns)
    )
    rankings = np.repeat(np.arange(len(values)), values.shape[1])
    return fit(rankings, np.where(values == blank, math.nan, values).ravel())
