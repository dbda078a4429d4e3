"""How far apart two models' whole samples are: in KL, in Hellinger distance and in total variation."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Any

import sympy
from flint import fmpq

from bordatheory.errors import InputError
from bordatheory.exact import literal
from bordatheory.exact.bayes import likelihood_classes
from bordatheory.exact.convolution import Budget, Vector
from bordatheory.inequalities import HELLINGER_LOWER, HELLINGER_UPPER, applied
from bordatheory.model.ranking_models import RankingModel, read_parameter
from bordatheory.numerics.balls import to_fmpq
from bordatheory.numerics.enclosure import Enclosure, certify
from bordatheory.numerics.logsum import LogSum
from bordatheory.numerics.operations import Value, power
from bordatheory.numerics.reading import Number
from bordatheory.output.cells import is_symbolic
from bordatheory.work.progress import track

# What it costs to sort or look up one outcome, in the steps of a convolution.
_SORTING_STEPS = 1000

# For each subset, the chance of each order. A rational is a pair of integers, since a Fraction is slow to hash.
Chances = list[list[Any]]
# The orders of one subset: how many have the chances a and b under two models.
Orders = tuple[tuple[int, Any, Any], ...]


def chances_of(model: RankingModel) -> Chances:
    """All of the model's probabilities."""
    literal.check_enumerable([(model.n, model.m)])
    return [
        [x.as_integer_ratio() if type(x) is Fraction else x for x in model.law(subset).values()]
        for subset in track(model.subsets(), "subsets", math.comb(model.n, model.m))
    ]


def _read(chance: Any) -> Any:
    return Fraction(*chance) if type(chance) is tuple else chance


@dataclass(frozen=True)
class Contrast:
    """Two models' samples, by the subsets on which they differ. Pairs that differ only in names are equal."""

    subsets: frozenset[tuple[frozenset[tuple[tuple[Any, Any], int]], int]]
    p: Any
    r: Any

    @classmethod
    def of(cls, first: Chances, second: Chances, p: Number, r: Number) -> "Contrast":
        """Of the models with these chances, at a p and an r that are known to be in range."""
        kinds = Counter(
            frozenset(Counter(zip(one, other, strict=True)).items())
            for one, other in zip(first, second, strict=True)
            if one != other
        )
        return cls(frozenset(kinds.items()), read_parameter(p, "p"), read_parameter(r, "r"))

    def reversed(self) -> "Contrast":
        """With the two models exchanged."""
        kinds = ((frozenset((pair[::-1], count) for pair, count in orders), n) for orders, n in self.subsets)
        return Contrast(frozenset(kinds), self.p, self.r)

    @cached_property
    def _kinds(self) -> list[tuple[Orders, int]]:
        """Each kind of subset, and how many there are, in an order that is the same in every run."""
        kinds = ((sorted(orders, key=str), subsets) for orders, subsets in self.subsets)
        return [
            (tuple((count, _read(a), _read(b)) for (a, b), count in orders), subsets)
            for orders, subsets in sorted(kinds, key=str)
        ]

    @property
    def is_symbolic(self) -> bool:
        """Whether a chance, p or r is no rational."""
        chances: Iterable[Any] = (x for orders, _ in self.subsets for pair, _ in orders for x in pair)
        return any(map(is_symbolic, (self.p, self.r, *chances)))

    def kl(self) -> LogSum:
        """Raises UndefinedError if it is infinite."""
        counts: Counter[tuple[Any, Any]] = Counter()
        for orders, subsets in self._kinds:
            for count, a, b in orders:
                counts[a, b] += count * subsets
        return literal.scaled(
            self.p * self.r, literal.divergence((count, *pair) for pair, count in counts.items())
        )

    def squared_hellinger(self) -> Any:
        """1 − Σ√(P·Q). That sum is a product over the independent rounds and subsets."""
        p, r, kinds = self.p, self.r, self._kinds
        if self.is_symbolic:
            return 1 - sympy.Mul(
                *((1 - p * (1 - _symbolic_affinity(orders))) ** (r * subsets) for orders, subsets in kinds)
            )

        def affinity(orders: Orders) -> Value:
            roots = (count * power(to_fmpq(a * b), fmpq(1, 2)) for count, a, b in orders)
            return to_fmpq(1 - p) + to_fmpq(p) * sum(roots, fmpq(0))

        return certify(
            lambda: 1 - math.prod(power(affinity(orders), to_fmpq(r * subsets)) for orders, subsets in kinds)
        )

    def total_variation(self, budget: Budget) -> Fraction:
        """½·Σ|P − Q|, from the law of the likelihood ratio. It needs numbers."""
        # Two halves of the sample have far fewer outcomes than the whole, and sorting joins them.
        halves: list[list[tuple[Orders, int]]] = [[], []]
        for orders, subsets in sorted(self._kinds, key=lambda kind: -len(kind[0])):
            half, odd = divmod(int(self.r) * subsets, 2)
            halves[0].append((orders, half + odd))
            halves[1].append((orders, half))
            if odd:
                halves.reverse()
        first = likelihood_classes(halves[0], 2, self.p, budget)
        second = first if halves[0] == halves[1] else likelihood_classes(halves[1], 2, self.p, budget)
        budget.spend(_SORTING_STEPS * (len(first[0]) + len(second[0])))
        return 1 - Fraction(_overlap(first[0], second[0]), first[1] * second[1])


def _overlap(first: Counter[Vector], second: Counter[Vector]) -> int:
    """Σ min(a·c, b·d), over the weighted likelihoods (a, b) of one half and (c, d) of the other."""
    ordered = sorted((fmpq(c, c + d), c * weight, d * weight) for (c, d), weight in second.items())
    shares, under_first, under_second = zip(*ordered, strict=True)
    lows, highs = (list(accumulate(chances, initial=0)) for chances in (under_first, under_second))
    overlap = 0
    for (a, b), weight in first.items():
        cut = bisect(shares, fmpq(b, a + b))  # a·c ≤ b·d just if c/(c + d) ≤ b/(a + b).
        overlap += weight * (a * lows[cut] + b * (highs[-1] - highs[cut]))
    return overlap


def _symbolic_affinity(orders: Orders) -> sympy.Expr:
    """Σ√(a·b), wherever no chance is negative."""

    def root(square: Any) -> sympy.Expr:
        number, rest = sympy.S(literal.plain(square)).as_content_primitive()
        return sympy.sqrt(number) * sympy.sqrt(rest)

    return sympy.Add(*(count * (a if a == b else root(a * b)) for count, a, b in orders))


def _contrast(first: RankingModel, second: RankingModel, p: Number, r: Number) -> Contrast:
    literal.expected_observations(first, second, p, r)
    return Contrast.of(chances_of(first), chances_of(second), p, r)


def squared_hellinger(first: RankingModel, second: RankingModel, p: Number = 1, r: Number = 1) -> Enclosure:
    """H² = 1 − Σ√(P·Q) = ½·Σ(√P − √Q)² between the laws P and Q of the whole sample. It lies between 0 and 1.

    It is a sympy expression if a model, p or r holds a symbol.

    Args:
        first, second: Two models with the same n and m.
        p, r: Each subset is ranked in r rounds, and each ranking is observed with probability p.

    Returns:
        The square of the Hellinger distance, certified.

    Raises:
        InputError: The models do not fit together, or are too large to enumerate.

    >>> import bordatheory as bt
    >>> bt.squared_hellinger(bt.PlackettLuce([9, 1], 2), bt.PlackettLuce([1, 9], 2), r=2).text()
    '0.64'
    """
    found: Enclosure = _contrast(first, second, p, r).squared_hellinger()
    return found


def total_variation(first: RankingModel, second: RankingModel, p: Number = 1, r: Number = 1) -> Fraction:
    """½·Σ|P − Q| between the laws P and Q of the whole sample: the most by which they differ on any event.

    Args:
        first, second: Two models with the same n and m.
        p, r: Each subset is ranked in r rounds, and each ranking is observed with probability p.

    Returns:
        The exact distance, from 0 to 1.

    Raises:
        InputError: The models do not fit together, or hold symbols. Past a limit, the message gives bounds.

    >>> import bordatheory as bt
    >>> bt.total_variation(bt.PlackettLuce([3, 1], 2), bt.PlackettLuce([1, 3], 2), r=3)
    Fraction(11, 16)
    """
    contrast = _contrast(first, second, p, r)
    route = "the formulas hellinger_lower and hellinger_upper of squared_hellinger"
    if contrast.is_symbolic:
        raise InputError(f"the total variation needs rational numbers; in symbols, it lies between {route}")
    h2 = contrast.squared_hellinger()
    bounds = (applied(bound, squared_hellinger=h2) for bound in (HELLINGER_LOWER, HELLINGER_UPPER))
    low, high = (bound.text(6) if bound.safe_end < 1 else "1" for bound in bounds)
    return contrast.total_variation(
        Budget(advice=f"the total variation lies between {low} and {high}, by {route}")
    )
