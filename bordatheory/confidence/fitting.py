"""Plackett-Luce by maximum likelihood, for rankings of any lengths, with ties."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from bordatheory.errors import UndecidedError
from bordatheory.limits import Limit
from bordatheory.reading.rankings import Integers, Rankings, Reals, row_of_entries
from bordatheory.work.progress import track

_SLAB_ENTRIES = 1 << 18
# The logarithm of the time at which the first item below a tie arrives is all but never less.
_EARLIEST = -16

_CONVERGED = 1e-5
# Within such a step no curvature doubles, so Newton's method gains.
_SAFE_STEP = 0.5
_LONGEST_STEP = 8
_MOST_STEPS = 200


class Evaluated(NamedTuple):
    """The log-likelihoods of some terms, with their first and second derivatives."""

    likelihoods: Reals
    """Their logarithms, by row."""
    slopes: Reals
    links: Iterator[Reals]
    """For each place in turn: the second derivatives with the later places."""


class Terms(Protocol):
    """Terms of the likelihood that have one shape."""

    @property
    def rows(self) -> Integers:
        """The ranking to which each term belongs."""

    @property
    def items(self) -> Integers:
        """The items of each term."""

    def at(self, strengths: Reals) -> Evaluated:
        """The terms at these strengths."""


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
    """The terms of the likelihood of these rankings."""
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


def with_missing_last(rankings: Rankings) -> Rankings:
    """Each ranking with its missing items in a tie at the end."""
    height, n = len(rankings.lengths), len(rankings.names)
    Limit.FITTED_ENTRIES.check(height * n)
    Limit.PAIR_WORK.check(height * n * n)
    is_listed, is_missing = np.arange(n) < rankings.lengths[:, None], np.ones((height, n), dtype=bool)
    is_missing[row_of_entries(rankings.lengths), rankings.items] = False
    items, tied = np.empty((height, n), np.int16), np.arange(n) > rankings.lengths[:, None]
    items[is_listed], items[~is_listed], tied[is_listed] = (
        rankings.items,
        np.nonzero(is_missing)[1],
        rankings.tied,
    )
    return replace(rankings, items=items.ravel(), tied=tied.ravel(), lengths=np.full(height, n), sides=None)


def _components(rankings: Rankings) -> tuple[Integers, bool]:
    """The groups that are linked by comparisons, and whether a finite maximum exists."""
    n, items, is_first = (
        len(rankings.names),
        rankings.items.astype(np.intp),
        np.zeros(len(rankings.items), bool),
    )
    is_first[rankings.starts[:-1]] = True
    if rankings.tied.any():
        # Each border between two places is a node, which the items above it beat, and which beats those below.
        places = np.cumsum(~rankings.tied)
        is_top, has_next = (
            is_first[~rankings.tied][places - 1],
            np.append(~is_first[~rankings.tied][1:], False)[places - 1],
        )
        drawn = rankings.starts[:-1][rankings.lengths == 2]
        drawn = drawn[rankings.tied[drawn + 1]]
        above = np.concatenate([items[has_next], n + places[~is_top] - 1, items[drawn], items[drawn + 1]])
        below = np.concatenate([n + places[has_next], items[~is_top], items[drawn + 1], items[drawn]])
        graph = sparse.csr_array((np.ones(len(above), bool), (above, below)), shape=(n + places[-1] + 1,) * 2)
    else:
        table = np.zeros((n, n), dtype=bool)
        table[items[:-1][~is_first[1:]], items[1:][~is_first[1:]]] = True
        graph = sparse.csr_array(table)
    groups, circles = (connected_components(graph, connection=kind)[1][:n] for kind in ("weak", "strong"))
    return groups, not np.ptp(circles)


class Likelihood:
    """Its parameters are the items' strengths and then, where sides are known, what each but the first adds to them."""

    def __init__(self, rankings: Rankings) -> None:
        self.n, sides = len(rankings.names), 1 if rankings.sides is None else int(rankings.sides.max()) + 1
        Limit.FITTED_SIDES.check(self.n * sides)
        by_item, by_side = (
            sparse.kron(sparse.eye_array(self.n), np.ones((sides, 1))),
            np.tile(np.eye(sides)[:, 1:], (self.n, 1)),
        )
        self.to_sides = sparse.csr_array(sparse.hstack([by_item, sparse.csr_array(by_side)]))
        """Takes the parameters to the strength of each item on each side, which is what the terms compare."""
        shown = (
            rankings
            if rankings.sides is None
            else replace(rankings, items=rankings.items.astype(np.intp) * sides + rankings.sides)
        )
        self.terms = list(terms_of(shown))
        self.groups, has_maximum = _components(rankings)
        self.is_anchored = not has_maximum
        """Each item then gets one drawn game against an item of strength 0, which keeps all strengths finite."""
        self.weights: Reals = rankings.counts.astype(float)
        """By row. Each unit weighs the same, and a ranking 1 on average."""
        if rankings.units is not None:
            units, sizes = rankings.units_and_sizes()
            self.weights *= sizes.mean() / sizes[units]

    @property
    def _is_drawn(self) -> Reals:
        """Which parameters get a drawn game. A side always does, since it may be hard to tell from the items."""
        return np.where(np.arange(self.to_sides.shape[1]) < self.n, float(self.is_anchored), 1.0)

    def _value(self, parameters: Reals) -> float:
        drawn = self._is_drawn @ (special.log_expit(parameters) + special.log_expit(-parameters)) / 2
        strengths = self.to_sides @ parameters
        return float(
            drawn + sum(terms.at(strengths).likelihoods @ self.weights[terms.rows] for terms in self.terms)
        )

    def expansion(self, parameters: Reals, weights: Reals) -> tuple[Reals, Reals]:
        """The slope and the information, with these weights for the rows."""
        strengths, chances, size = (
            self.to_sides @ parameters,
            special.expit(parameters),
            self.to_sides.shape[0],
        )
        slope, links = np.zeros(size), np.zeros(size**2)
        for terms in self.terms:
            found, items, counts = terms.at(strengths), terms.items, weights[terms.rows]
            slope += np.bincount(items.ravel(), (found.slopes * counts).ravel(), size)
            for place, link in enumerate(found.links):
                np.add.at(links, (items[place] * size + items[place + 1 :]).ravel(), (link * counts).ravel())
        both = links.reshape(size, size) + links.reshape(size, size).T
        information = np.diag(both.sum(axis=1)) - both
        if size > self.n:
            slope, information = self.to_sides.T @ slope, self.to_sides.T @ (self.to_sides.T @ information).T
        information += np.diag(self._is_drawn * chances * special.expit(-parameters))
        if not self.is_anchored:
            # A constant makes the information invertible, and changes no difference of strengths.
            information[: self.n, : self.n] += both.sum() / self.n**2
        return slope + self._is_drawn * (0.5 - chances), information

    def maximum(self) -> Reals:
        """The logarithms of the weights, by Newton's method, with a long step halved until it gains."""
        strengths = np.zeros(self.to_sides.shape[1])
        for _ in track(iter(range(_MOST_STEPS)), "Fitting the model"):
            slope, information = self.expansion(strengths, self.weights)
            step = np.linalg.solve(information, slope)
            if np.ptp(step) < _CONVERGED or step @ slope < _CONVERGED**2:
                return np.asarray(strengths + step)
            step /= max(1, np.sqrt(np.square(step).mean()) / _LONGEST_STEP)
            value = self._value(strengths) if np.ptp(step) > _SAFE_STEP else 0
            while np.ptp(step) > _SAFE_STEP and self._value(strengths + step) < value:
                step /= 2
            strengths = strengths + step
        raise UndecidedError(f"the Plackett-Luce fit did not converge in {_MOST_STEPS} steps")
