"""Plackett-Luce by maximum likelihood, for rankings of any lengths, with ties."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from bordatheory.errors import UndecidedError
from bordatheory.limits import Limit
from bordatheory.reading.rankings import Integers, Rankings, Reals, row_of_entries
from bordatheory.work.progress import track

_CONVERGED = 1e-10
_LONGEST_STEP = 8
_MOST_STEPS = 200
_SLAB_ENTRIES = 1 << 18


class _Choices(NamedTuple):
    """Rankings of one length, by place and row. Each place is chosen from its own tie and all below it."""

    rows: Integers
    items: Integers
    chosen: Reals
    """How much of a choice each place is. A last tie is none, unless it is the whole ranking."""
    tie_starts: Integers | None
    tie_ends: Integers | None


def _choices(rankings: Rankings) -> Iterator[_Choices]:
    starts = rankings.starts
    for length in np.flatnonzero(np.bincount(rankings.lengths)).tolist():
        found, places = np.flatnonzero(rankings.lengths == length), np.arange(length)[:, None]
        for rows in np.array_split(found, 1 + len(found) * length // _SLAB_ENTRIES):
            items, tied = (part[starts[rows] + places] for part in (rankings.items, rankings.tied))
            first = np.maximum.accumulate(np.where(tied, 0, places))
            last = np.minimum.accumulate(np.where(np.roll(tied, -1, axis=0), length, places)[::-1])[::-1]
            chosen = np.where(last < length - 1, 1, np.where(first == 0, 1 / length, 0))
            yield _Choices(
                rows, items.astype(np.intp), chosen, *((first, last) if tied.any() else (None, None))
            )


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
    return replace(rankings, items=items.ravel(), tied=tied.ravel(), lengths=np.full(height, n))


def _at(values: Reals, places: Integers | None) -> Reals:
    return values if places is None else np.take_along_axis(values, places, axis=0)


def _running(logs: Reals) -> Reals:
    """log Σ exp over the places so far, since a long ranking's weights can span more than a double does."""
    shift = np.max(logs, axis=0, initial=-1e300)
    sums = np.cumsum(np.exp(logs - shift), axis=0)
    if sums[0].min() > 1e-250:
        return np.asarray(np.log(sums) + shift)
    return np.asarray(np.logaddexp.accumulate(logs, axis=0))


class Slab:
    """The terms of some rankings of one length, at given strengths."""

    def __init__(self, choices: _Choices, strengths: Reals) -> None:
        self.choices, self._own = choices, strengths[choices.items]
        self._rest = _at(_running(self._own[::-1])[::-1], choices.tie_starts)
        self.likelihoods = (choices.chosen * (self._own - self._rest)).sum(axis=0)

    def _so_far(self, power: int) -> Reals:
        with np.errstate(divide="ignore"):
            return _at(_running(np.log(self.choices.chosen) - power * self._rest), self.choices.tie_ends)

    def slopes(self) -> Reals:
        return np.asarray(self.choices.chosen - np.exp(self._own + self._so_far(1)))

    def add_links(self, links: Reals, weights: Reals) -> None:
        """Each pair's part of the information, under the better-placed of the two."""
        items, above = self.choices.items, self._own + self._so_far(2) + np.log(weights[self.choices.rows])
        for place in range(len(items) - 1):
            pairs = items[place] * len(links) + items[place + 1 :]
            np.add.at(links.reshape(-1), pairs.ravel(), np.exp(above[place] + self._own[place + 1 :]).ravel())


def _components(all_choices: Sequence[_Choices], n: int) -> tuple[Integers, bool]:
    """The groups that are linked by comparisons, and whether a finite maximum exists."""
    above = np.zeros((n, n), dtype=bool)
    for choices in all_choices:
        items, starts = choices.items, choices.tie_starts
        if starts is None:
            above[items[:-1], items[1:]] = True
            continue
        leaders, is_choice = np.take_along_axis(items, starts, axis=0), choices.chosen > 0
        above[np.take_along_axis(items, np.maximum(starts - 1, 0), axis=0), items] = True
        above[leaders[is_choice], items[is_choice]] = above[items[is_choice], leaders[is_choice]] = True
    graph = sparse.csr_array(above)
    return connected_components(graph, directed=False)[1], connected_components(graph, connection="strong")[
        0
    ] == 1


class Likelihood:
    def __init__(self, rankings: Rankings) -> None:
        self.n, self._choices = len(rankings.names), list(_choices(rankings))
        self.groups, has_maximum = _components(self._choices, self.n)
        self.is_anchored = not has_maximum
        """Each item then gets one drawn game against an item of strength 0, which keeps all strengths finite."""
        self.weights: Reals = rankings.counts.astype(float)
        """By row. Each unit weighs the same, and a ranking 1 on average."""
        if rankings.units is not None:
            units, sizes = rankings.units_and_sizes()
            self.weights *= sizes.mean() / sizes[units]

    def parts(self, strengths: Reals) -> list[Slab]:
        return [Slab(choices, strengths) for choices in self._choices]

    def _value(self, strengths: Reals, parts: Sequence[Slab]) -> float:
        drawn = (special.log_expit(strengths) + special.log_expit(-strengths)).sum() / 2
        return float(
            sum(part.likelihoods @ self.weights[part.choices.rows] for part in parts)
            + self.is_anchored * drawn
        )

    def _anchoring(self, strengths: Reals) -> Reals:
        """What makes the information invertible. Without anchors it changes no difference of strengths."""
        if self.is_anchored:
            return np.diag(special.expit(strengths) * special.expit(-strengths))
        return np.full((self.n, self.n), 1 / self.n)

    def information(self, strengths: Reals, parts: Sequence[Slab], weights: Reals) -> Reals:
        links = np.zeros((self.n, self.n))
        for part in parts:
            part.add_links(links, weights)
        links += links.T
        return np.asarray(np.diag(links.sum(axis=1)) - links + self._anchoring(strengths))

    def maximum(self) -> Reals:
        """The logarithms of the weights, by Newton's method, with each step halved until it gains."""
        strengths = np.zeros(self.n)
        parts = self.parts(strengths)
        for _ in track(iter(range(_MOST_STEPS)), "Fitting the model"):
            slope = self.is_anchored * (0.5 - special.expit(strengths))
            for part in parts:
                weighted = part.slopes() * self.weights[part.choices.rows]
                slope += np.bincount(part.choices.items.ravel(), weighted.ravel(), self.n)
            step, value = (
                np.linalg.solve(self.information(strengths, parts, self.weights), slope),
                self._value(strengths, parts),
            )
            if step @ slope < _CONVERGED * (1 + abs(value) / 1000):
                return np.asarray(strengths + step)
            step /= max(1, np.sqrt(np.square(step).mean()) / _LONGEST_STEP)
            while self._value(strengths + step, parts := self.parts(strengths + step)) < value:
                step /= 2
            strengths = strengths + step
        raise UndecidedError(f"the Plackett-Luce fit did not converge in {_MOST_STEPS} steps")
