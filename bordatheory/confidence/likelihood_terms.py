"""The terms of the Plackett-Luce likelihood, in slabs of equal shape: places by rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy import special

from bordatheory.limits import Limit
from bordatheory.reading.rankings import Integers, Rankings, Reals, row_of_entries

_SLAB_ENTRIES = 1 << 18
# The logarithm of the time at which the first item below a tie arrives is all but never less.
_EARLIEST = -16


class Evaluated(NamedTuple):
    likelihoods: Reals
    """Their logarithms, by row."""
    slopes: Reals
    links: Iterator[Reals]
    """For each place in turn: the second derivatives with the later places."""


class Terms(Protocol):
    @property
    def rows(self) -> Integers: ...

    @property
    def items(self) -> Integers: ...

    def at(self, strengths: Reals) -> Evaluated: ...


def _running(logs: Reals) -> Reals:
    """log Σ exp over the places so far, since a long ranking's weights can span more than a double does."""
    shift = np.max(logs, axis=0, initial=-1e300)
    sums = np.cumsum(np.exp(logs - shift), axis=0)
    if sums[0].min() > 1e-250:
        return np.asarray(np.log(sums) + shift)
    return np.asarray(np.logaddexp.accumulate(logs, axis=0))


@dataclass(frozen=True, eq=False)
class _Choices:
    """Each item that ties with none is chosen from itself and all below it."""

    rows: Integers
    items: Integers
    chosen: Reals
    """How much of a choice each place is."""

    def at(self, strengths: Reals) -> Evaluated:
        own = strengths[self.items]
        rest = _running(own[::-1])[::-1]

        def so_far(power: int) -> Reals:
            with np.errstate(divide="ignore"):
                return np.asarray(own + _running(np.log(self.chosen) - power * rest))

        def links() -> Iterator[Reals]:
            for place, above in enumerate(so_far(2)[:-1]):
                yield np.exp(above + own[place + 1 :])

        return Evaluated((self.chosen * (own - rest)).sum(axis=0), self.chosen - np.exp(so_far(1)), links())


@dataclass(frozen=True, eq=False)
class _Ties:
    """The first `size` items all come before the others, in an order that was not seen.

    In a race of exponential times, that has the chance ∫ Π(1 − exp(−t·w/W))·exp(−t) dt, where the others weigh W.
    """

    rows: Integers
    items: Integers
    size: int

    def at(self, strengths: Reals) -> Evaluated:
        tied, others = np.split(strengths[self.items], [self.size])
        total, step = special.logsumexp(others, axis=0), min(0.4, 0.7 / np.sqrt(self.size))
        shares, times = np.exp(others - total), np.arange(_EARLIEST, np.log(4 * self.size + 40), step)
        rates = np.exp(np.clip((tied - total)[..., None] + times, -600, 6))
        logs = np.log(-np.expm1(-rates)).sum(axis=0) + times - np.exp(times)
        likelihoods, gains = special.logsumexp(logs, axis=1), rates / np.expm1(rates)
        posterior = np.exp(logs - likelihoods[:, None])
        slopes = (gains * posterior).sum(axis=2)

        def links() -> Iterator[Reals]:
            centred = gains - slopes[..., None]
            sums = ((centred * centred.sum(axis=0) + gains * (1 - gains - rates)) * posterior).sum(axis=2)
            for place in range(self.size):
                within = (centred[place] * posterior * centred[place + 1 :]).sum(axis=2)
                yield np.concatenate([within, -sums[place] * shares])
            for place in range(len(shares) - 1):
                yield (sums + slopes).sum(axis=0) * shares[place] * shares[place + 1 :]

        return Evaluated(
            likelihoods + np.log(step), np.concatenate([slopes, -slopes.sum(axis=0) * shares]), links()
        )


def _slabs(found: Integers, entries: int) -> list[Integers]:
    return np.array_split(found, min(len(found), 1 + len(found) * entries // _SLAB_ENTRIES))


def _ties(rankings: Rankings) -> Iterator[Terms]:
    """A tie for the last places says nothing more."""
    leaders = np.flatnonzero(~rankings.tied)
    sizes, rows = np.diff(leaders, append=len(rankings.tied)), row_of_entries(rankings.lengths)[leaders]
    lengths = rankings.starts[rows + 1] - leaders
    counts = (sizes > 1) & (sizes < lengths)
    Limit.PAIR_WORK.check(np.square(lengths[counts], dtype=float).sum())
    shapes = np.where(counts, sizes * (len(rankings.names) + 1) + lengths, 0)
    for shape in np.unique(shapes[counts]).tolist():
        size, length = divmod(shape, len(rankings.names) + 1)
        for part in _slabs(np.flatnonzero(shapes == shape), 16 * size + length):
            yield _Ties(
                rows[part], rankings.items[leaders[part] + np.arange(length)[:, None]].astype(np.intp), size
            )


def terms_of(rankings: Rankings) -> Iterator[Terms]:
    starts = rankings.starts
    for length in np.flatnonzero(np.bincount(rankings.lengths)).tolist():
        for rows in _slabs(np.flatnonzero(rankings.lengths == length), length):
            entries = starts[rows] + np.arange(length)[:, None]
            items, tied = rankings.items[entries].astype(np.intp), rankings.tied[entries]
            chosen = 1.0 - (tied | np.roll(tied, -1, axis=0))
            if length == 2 and (drawn := tied[1]).any():
                # A drawn pair is half a win each.
                chosen[:, drawn] = 0.5
                yield _Choices(rows[drawn], items[::-1, drawn], chosen[:, drawn])
            yield _Choices(rows, items, chosen)
    if rankings.tied.any():
        yield from _ties(rankings)
