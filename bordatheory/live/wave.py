"""One wave of a live study: its sheets, and what the answers give each item. Items count from 0."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bordatheory.confidence.betting import STEP_BITS
from bordatheory.live.terms import Terms
from bordatheory.model.scoring import Beta
from bordatheory.numerics.randomness import Random
from bordatheory.numerics.subsets import random_subsets
from bordatheory.reading.rankings import Flags, Integers

# In place of an answer's places, which count the items that are strictly better.
LOST, AWAITED = -1, -2

_GUARD_BITS = 20


class Nominee(NamedTuple):
    """A set that is put to the test, on sheets that are drawn afterwards."""

    number: int
    """From 1. A set that is nominated again gets a new number."""
    top: tuple[int, ...]
    levels: tuple[int, ...]
    """Each item's mean score at the time, in steps. A pair's scores are centred midway between its two."""


@dataclass(frozen=True, eq=False)
class Wave:
    """Sheets that are drawn together."""

    nominee: Nominee | None
    active: Flags
    """Each sheet is a uniform one among those that hold an active item."""
    sheets: Integers
    """A row for each, in the order of showing. A judge's rows are consecutive."""


def draw_sheets(count: int, m: int, active: Flags, random: Random) -> Integers:
    """Independent uniform subsets among those that hold an active item, each in a random order."""
    n, wanted, found = len(active), np.flatnonzero(active), list[Integers]()
    while (lacking := count - sum(map(len, found))) > 0:
        if len(wanted) * m >= n:
            drawn = random_subsets(lacking, n, m, random)
            found.append(drawn[active[drawn].any(axis=1)])
        else:
            # Starting from an active item favours a subset by how many it holds, which the thinning undoes.
            first, others = random.choice(wanted, (lacking, 1)), random_subsets(lacking, n - 1, m - 1, random)
            drawn = np.hstack([first, others + (others >= first)])
            found.append(drawn[random.integers(active[drawn].sum(axis=1)) == 0])
    return random.permuted(np.concatenate(found).astype(np.intp), axis=1)


class Showings(NamedTuple):
    """A row for each judge and each item that the judge ranked, by judge."""

    judges: Integers
    items: Integers
    totals: Integers
    """Of the item's scores, in steps. Each score is off by less than 1.001 steps."""
    times: Integers
    sheets: NDArray[np.uint64]
    """A bit for each of the judge's sheets that shows the item."""

    def only(self, rows: Flags | Integers) -> "Showings":
        """These rows."""
        return Showings(
            self.judges[rows], self.items[rows], self.totals[rows], self.times[rows], self.sheets[rows]
        )


@lru_cache(maxsize=8)
def _running_sums(beta: Beta) -> Integers:
    return np.array([int(total * 2 ** (STEP_BITS + _GUARD_BITS)) for total in accumulate(beta, initial=0)])


def showings_in(terms: Terms, sheets: Integers, places: Integers) -> Showings:
    """What these answers give each item. Tied items share the scores of their places."""
    rows = np.flatnonzero(places[:, 0] != LOST)
    sheets, places, sums = sheets[rows], places[rows], _running_sums(terms.beta)
    ties = np.arange(len(rows))[:, None] * terms.m + places
    sizes = np.bincount(ties.ravel())[ties]
    scores = (sums[places + sizes] - sums[places]) // sizes >> _GUARD_BITS
    judges, turns = np.divmod(np.repeat(rows, terms.m), terms.per_judge)
    keys, cells = np.unique(judges * terms.n + sheets.ravel(), return_inverse=True)
    bits = np.zeros((len(keys), -(-terms.per_judge // 64)), np.uint64)
    np.add.at(bits, (cells, turns // 64), np.uint64(1) << (turns % 64).astype(np.uint64))
    totals = np.bincount(cells, scores.ravel()).astype(np.int64)
    return Showings(keys // terms.n, keys % terms.n, totals, np.bincount(cells), bits)
