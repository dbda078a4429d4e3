"""Rankings as flat arrays, and the checks that every source goes through."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.output.phrases import counted
from bordatheory.reading.reading import Reading

Integers = NDArray[np.signedinteger[Any]]
Reals = NDArray[np.float64]
Flags = NDArray[np.bool_]

_LOOKUP_SIZE = 1 << 24


class Unranked(StrEnum):
    """What a missing item means: that it was not shown, or that it ranks below the rest."""

    UNSEEN = "unseen"
    LAST = "last"


@dataclass(frozen=True, eq=False, repr=False)
class Rankings:
    """Row i lists `lengths[i]` items, best first, and stands for `counts[i]` equal rankings."""

    names: tuple[str, ...]
    items: Integers
    """Indices into `names`, row after row."""
    tied: Flags
    """For each entry of `items`, whether it ties with the entry before it."""
    lengths: Integers
    counts: Integers
    set_aside: Mapping[str, int] = field(default_factory=dict)
    """How many rows were not used, by reason."""
    notes: tuple[str, ...] = ()
    """What was mended in reading."""
    reading: Reading | None = None
    """None for lists of labels."""
    unranked: Unranked | None = None
    """What a missing item means, where the source says so."""
    lists_what_was_shown: bool = False
    """Whether the layout leaves a missing item no meaning but `unseen`."""
    units: Integers | None = None
    """For each row, a number for its judge or prompt. None if each ranking is its own unit."""
    sides: Integers | None = None
    """For each entry of `items`, the side on which it was shown, or its turn, from 0. None if that is unknown."""
    side_names: tuple[str, ...] = ()
    """What the source calls each side."""

    def __len__(self) -> int:
        return int(self.counts.sum())

    def __repr__(self) -> str:
        return f"<{len(self):,} rankings of {len(self.names):,} items>"

    @property
    def observations(self) -> int:
        """How many independent units there are."""
        return len(self) if self.units is None else len(factorise(self.units)[0])

    def units_and_sizes(self) -> tuple[Integers, Integers]:
        """The unit of each row, numbered from 0, and how many rankings each unit has."""
        units = np.arange(len(self.counts)) if self.units is None else factorise(self.units)[1]
        return units, np.bincount(units, self.counts).astype(np.int64)

    @property
    def starts(self) -> Integers:
        """Row i is `items[starts[i] : starts[i + 1]]`."""
        return np.concatenate([[0], np.cumsum(self.lengths)])

    def without(self, rows: Flags, reason: str) -> "Rankings":
        """The other rows. These are counted as set aside."""
        if not rows.any():
            return self
        units = None if self.units is None else self.units[~rows]
        kept = self.taking(np.flatnonzero(~rows), self.counts[~rows], units)
        return kept.setting_aside({reason: int(np.maximum(self.counts[rows], 1).sum())})

    def taking(self, rows: Integers, counts: Integers, units: Integers | None) -> "Rankings":
        """These rows, which may repeat, with new counts and units."""
        lengths = self.lengths[rows]
        entries = spans(self.starts[rows], lengths)
        return replace(
            self,
            items=self.items[entries],
            tied=self.tied[entries],
            lengths=lengths,
            counts=counts,
            units=units,
            sides=None if self.sides is None else self.sides[entries],
        )

    def setting_aside(self, rows: Mapping[str, int]) -> "Rankings":
        """The same rankings, with these numbers of rows added to `set_aside`."""
        return replace(self, set_aside=dict(Counter(self.set_aside) + Counter(rows)))

    def noting(self, *notes: str) -> "Rankings":
        """The same with further notes."""
        return replace(self, notes=(*self.notes, *notes))

    def orders(self) -> Integers:
        """One row for each ranking, best first. The rankings must have one length and no ties."""
        if self.tied.any() or np.ptp(self.lengths):
            raise InputError("the rankings must all have the same length, and no ties")
        return np.repeat(self.items.reshape(len(self.lengths), -1), self.counts, axis=0)

    def _places(self, start: int, length: int) -> list[str | frozenset[str]]:
        row = slice(start, start + length)
        places = np.split(self.items[row], np.flatnonzero(~self.tied[row])[1:])
        names = [[self.names[item] for item in place] for place in places]
        return [tie[0] if len(tie) == 1 else frozenset(tie) for tie in names]

    @property
    def first(self) -> list[str | frozenset[str]]:
        """The source's first ranking, as it was read."""
        return self._places(0, self.lengths[0])

    def as_lists(self) -> list[list[str | frozenset[str]]]:
        """One list of names for each ranking, with tied names in a set. `read_rankings` reads it back."""
        rows = zip(map(self._places, self.starts, self.lengths), self.counts, strict=True)
        return [list(places) for places, count in rows for _ in range(count)]


def factorise(keys: Integers) -> tuple[Integers, Integers]:
    """The distinct keys, which are not negative, and each key's index among them."""
    if keys.max(initial=0) >= min(_LOOKUP_SIZE, 64 * len(keys)):
        return np.unique(keys, return_inverse=True)
    seen = np.zeros(keys.max() + 1, dtype=bool)
    seen[keys] = True
    return np.flatnonzero(seen), (np.cumsum(seen, dtype=np.int32) - 1)[keys]


def reasons_text(set_aside: Mapping[str, int]) -> str:
    """Clauses such as `; 2 rows with no winner`, to follow a message that no ranking is left."""
    return "".join(f"; {counted(rows, 'row')} {why}" for why, rows in set_aside.items())


def spans(starts: Integers, lengths: Integers) -> Integers:
    """The ranges that begin at `starts`, one after another."""
    return np.asarray(np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths))


def row_of_entries(lengths: Integers) -> Integers:
    """For each entry of rows with these lengths, the index of its row."""
    return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


def assemble(
    names: Sequence[str],
    items: Integers,
    tied: Flags,
    lengths: Integers,
    counts: Integers,
    units: Integers | None = None,
    sides: Integers | None = None,
) -> Rankings:
    """Rankings within the limits, and without empty rows. No row may hold an item twice."""
    Limit.RANKED_ITEMS.check(len(names))
    Limit.RANKINGS.check(counts.sum(dtype=float))
    items = items.astype(np.int16, copy=False)
    rankings = Rankings(tuple(names), items, tied, lengths, counts, units=units, sides=sides)
    rankings = rankings.without(counts == 0, "with a count of 0")
    return rankings.without(rankings.lengths == 0, "with no ranked item")


def repeats(rows: Integers, items: Integers) -> Integers:
    """The entries whose item stands earlier in the same row, in rising order."""
    n = int(items.max(initial=0)) + 1
    keys: Integers = rows.astype(np.int32 if (int(rows.max(initial=0)) + 1) * n < 2**31 else np.int64)
    keys = keys * n + items
    ordered = np.sort(keys)
    again = ordered[1:] == ordered[:-1]
    return np.sort(np.argsort(keys, kind="stable")[1:][again]) if again.any() else np.zeros(0, dtype=int)


def refuse_repeats(
    names: Sequence[str], items: Integers, lengths: Integers, locate: Callable[[int], str]
) -> None:
    """Raises an error if a row holds an item twice. `locate` says where a row stands in the source."""
    rows = row_of_entries(lengths)
    for entry in repeats(rows, items)[:1]:
        raise InputError(f"{locate(rows[entry])}: {names[items[entry]]!r} appears twice in one ranking")
