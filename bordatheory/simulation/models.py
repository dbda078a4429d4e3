"""Ranking models that rest on random or observed data."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from bordatheory.errors import InputError
from bordatheory.exact.literal import Places, check_enumerable
from bordatheory.limits import Limit
from bordatheory.model.ranking_models import PlackettLuce, Ranking, RankingModel
from bordatheory.model.scoring import Beta
from bordatheory.numerics.balls import whole_multiples
from bordatheory.numerics.randomness import Random, random_stream, read_seed
from bordatheory.numerics.reading import Number, Numbers, read_integer, read_positive
from bordatheory.numerics.subsets import (
    Array,
    all_orders,
    all_places,
    all_subsets,
    inverse,
    occurrences,
    order_numbers,
    subset_numbers,
)
from bordatheory.simulation.alias import whole_shares

_NOISY_DENOMINATOR = 1 << 40


def log_weights(model: PlackettLuce) -> Array:
    """The logarithms of the weights, as floats."""
    return np.array([math.log(weight) for weight in model.whole_weights])


def plackett_luce_table(model: PlackettLuce) -> Array:
    """The chance of each order of each subset, in floating point."""
    logs = log_weights(model)[all_subsets(model.n, model.m)][:, all_orders(model.m)[:, ::-1]]
    # The last bit of numpy's own exp depends on the processor, and can change all that a seed gives.
    table: Array = np.vectorize(math.exp, otypes=[float])(
        (logs - np.logaddexp.accumulate(logs, axis=2)).sum(axis=2)
    )
    return table


def read_sigma(sigma: Number) -> Fraction:
    """Eq 44's σ. Raises InputError if it is out of range."""
    value = read_positive(sigma, "the noise σ")
    Limit.NOISE.check(value)
    return value


def add_noise(tables: Array, sigma: float, random: Random) -> Array:
    """Eq 44, along the last axis. A subset that the noise leaves with no possible order is drawn again."""
    noisy: Array = np.maximum(random.standard_normal(tables.shape) * sigma + tables, 0)
    totals = noisy.sum(axis=-1)
    if (empty := totals == 0).any():
        noisy[empty], totals[empty] = add_noise(tables[empty], sigma, random), 1
    noisy /= totals[..., None]
    return noisy


class NoisyPlackettLuce(RankingModel):
    """Eq 44's model: Plackett-Luce with normal noise on each probability, rounded to a multiple of 2⁻⁴⁰.

    Args:
        weights: A positive weight for each item.
        m: The items in one ranking.
        sigma: The noise's standard deviation.
        seed: Which draw of the noise to take.

    >>> import bordatheory as bt
    >>> round(float(bt.NoisyPlackettLuce([3, 1], m=2, sigma=0.01).probability((1, 2))), 1)
    0.8
    """

    def __init__(self, weights: Numbers, m: Number, sigma: Number, seed: int = 0) -> None:
        plain = PlackettLuce(weights, m)
        super().__init__(plain.n, plain.m)
        check_enumerable([(self.n, self.m)])
        self.sigma, self.seed = read_sigma(sigma), read_seed(seed)
        noisy = add_noise(plackett_luce_table(plain), float(self.sigma), random_stream(self.seed))
        self.shares = whole_shares(noisy, _NOISY_DENOMINATOR)

    def probability(self, ranking: Ranking) -> Fraction:
        items = np.array(ranking) - 1
        subset = subset_numbers(np.sort(items)[None], self.n)[0]
        return Fraction(int(self.shares[subset, order_numbers(items)]), _NOISY_DENOMINATOR)

    def place_probabilities(self) -> Places:
        """For each item, its chance of each place in a subset that holds it."""
        members = occurrences(self.n, self.m, 1)
        columns = [
            (self.shares @ (all_places(self.m) == t)).ravel()[members].sum(axis=1) for t in range(self.m)
        ]
        scale = _NOISY_DENOMINATOR * members.shape[1]
        return [[Fraction(total, scale) for total in row] for row in np.transpose(columns).tolist()]


class CompleteRankings(RankingModel):
    """A model that orders a subset as in one of the given complete rankings, drawn with replacement.

    Args:
        rankings: Orders of all the items, which are numbered from 1. The best comes first.
        m: The items in one ranking.
        counts: How many people gave each ranking.
        names: What the items are called.

    >>> import bordatheory as bt
    >>> bt.CompleteRankings([(1, 2, 3), (3, 1, 2)], m=2).probability((1, 3))
    Fraction(1, 2)
    """

    def __init__(
        self,
        rankings: Iterable[Sequence[int]],
        m: Number,
        counts: Iterable[int] | None = None,
        names: Sequence[str] | None = None,
    ) -> None:
        orders = [tuple(ranking) for ranking in rankings]
        if not orders:
            raise InputError("there are no rankings")
        super().__init__(max(map(len, orders)), m)
        for number, order in enumerate(orders, start=1):
            if sorted(order) != list(self.items):
                raise InputError(f"ranking {number} is not a complete order of the items 1 to {self.n}")
        given = [1] * len(orders) if counts is None else [read_integer(c, "a count", 1) for c in counts]
        self.names = tuple(map(str, self.items) if names is None else names)
        if (len(given), len(self.names)) != (len(orders), self.n):
            raise InputError("give one count for each ranking, and one name for each item")
        self.voters = sum(given)
        Limit.VOTERS.check(self.voters)
        self.counts, self.positions = np.array(given), inverse(np.array(orders, np.intp) - 1)

    def probability(self, ranking: Ranking) -> Fraction:
        agree = (np.diff(self.positions[:, np.array(ranking) - 1], axis=1) > 0).all(axis=1)
        return Fraction(int(self.counts[agree].sum()), self.voters)

    @cached_property
    def _position_counts(self) -> Array:
        counts = np.zeros((self.n, self.n), np.int64)
        np.add.at(counts, (np.arange(self.n), self.positions), self.counts[:, None])
        return counts

    def scores(self, beta: Beta) -> list[Fraction]:
        """An item with j others above it takes place t + 1 in C(j, t)·C(n−1−j, m−1−t) subsets."""
        n, m, points = self.n, self.m, whole_multiples(beta)[0]
        worth = [
            sum(point * math.comb(j, t) * math.comb(n - 1 - j, m - 1 - t) for t, point in enumerate(points))
            for j in range(n)
        ]
        totals = self._position_counts.astype(object) @ np.array(worth, object)
        return [Fraction(total, points[0] * self.voters * math.comb(n - 1, m - 1)) for total in totals]
