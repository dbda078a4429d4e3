"""Ranking models: a distribution over the orders of each m-subset (eq 1). Items are numbered from 1."""

import math
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, combinations, permutations
from numbers import Rational
from operator import truediv
from typing import Any

import sympy
from flint import fmpq

from bordatheory.errors import InputError
from bordatheory.model.scoring import Scoring, scoring_vector
from bordatheory.model.setting import check_sizes
from bordatheory.numerics.balls import to_fraction, whole_multiples
from bordatheory.numerics.reading import Number, Numbers, read_integer, read_number, read_numbers
from bordatheory.output.cells import is_symbolic, to_text

Ranking = tuple[int, ...]


# Floats such as 1/3 may miss a total of 1 by this much, and are then scaled to it.
_FLOAT_SLACK = Fraction(1, 10**9)
_FLOAT_TIE = Fraction(1, 10**12)


def read_parameter(value: Any, name: str) -> Any:
    """A Fraction, or a sympy expression that is no rational. Its floats are read as they are written."""
    if is_symbolic(value) and not (value.is_Rational or value.is_Float):
        return value.replace(lambda part: part.is_Float, lambda part: sympy.Rational(str(part)))
    return read_number(int(value) if isinstance(value, bool) else value, name)


def _check_symbolic_law(law: Mapping[Ranking, Any]) -> None:
    if negative := [ranking for ranking, chance in law.items() if sympy.S(chance).is_negative]:
        raise InputError(f"the probability of {negative[0]} is negative")
    total = sympy.Add(*law.values())
    if sympy.expand(total) != 1 and sympy.cancel(total) != 1 and sympy.simplify(total) != 1:
        raise InputError(f"the probabilities of the subset {min(law)} sum to {sympy.simplify(total)}, not 1")


def _read_law(given: Mapping[Ranking, Any]) -> dict[Ranking, Fraction]:
    law = {
        ranking: value if type(value) is Fraction else read_parameter(value, f"the probability of {ranking}")
        for ranking, value in given.items()
    }
    if not all(type(chance) is Fraction for chance in law.values()):
        _check_symbolic_law(law)
        return law
    counts = Counter(map(Fraction.as_integer_ratio, law.values()))
    if min(counts)[0] < 0:
        raise InputError(f"the probability of {min(law, key=law.__getitem__)} is negative")
    total = to_fraction(sum((fmpq(*ratio) * count for ratio, count in counts.items()), fmpq(0)))
    if total == 1:
        return law
    if abs(total - 1) > _FLOAT_SLACK or all(isinstance(value, Rational | str) for value in given.values()):
        raise InputError(
            f"the probabilities of the subset {min(law)} sum to {to_text(total, digits=17)}, not 1"
        )
    return {ranking: chance / total for ranking, chance in law.items()}


def check_numbers(values: Iterable[object]) -> None:
    """Raises InputError if a value is symbolic."""
    if symbolic := [value for value in values if not isinstance(value, int | Fraction)]:
        raise InputError(
            f"this computation needs a model in rational numbers, and this one holds {symbolic[0]}"
        )


class RankingModel(ABC):
    """A law on the orders of each m-subset. Subclass it, with `probability`, for a model of your own.

    A computation refuses a model whose probabilities are negative, or do not sum to 1 on a subset.
    For scores and divergences they may be sympy expressions.

    Args:
        n: The number of items.
        m: The items in one ranking.

    >>> import bordatheory as bt
    >>> class Sorted(bt.RankingModel):
    ...     def probability(self, ranking):
    ...         return int(list(ranking) == sorted(ranking))
    >>> bt.associated_scores(Sorted(n=3, m=2))
    [Fraction(1, 1), Fraction(1, 2), Fraction(0, 1)]
    """

    has_floats = False
    """Whether it has given a probability as a float, so that scores which differ by rounding alone are a tie."""
    pilot: Any = None
    """The pilot study that it was made from, if any."""

    def __init__(self, n: Number, m: Number) -> None:
        self.n, self.m = read_integer(n, "n"), read_integer(m, "m")
        check_sizes(self.n, self.m)

    @abstractmethod
    def probability(self, ranking: Ranking) -> Fraction:
        """M_v: the chance that the items of `ranking` come in that order, best first."""

    @property
    def items(self) -> range:
        """The items, numbered from 1."""
        return range(1, self.n + 1)

    def subsets(self) -> Iterator[Ranking]:
        """Every m-subset of the items, in lexicographic order."""
        return combinations(self.items, self.m)

    def law(self, subset: Iterable[int]) -> dict[Ranking, Any]:
        """The chance of each order of the subset, checked. Computations read a model through this."""
        given = {ranking: self.probability(ranking) for ranking in permutations(subset)}
        self.has_floats |= any(isinstance(chance, float) for chance in given.values())
        return _read_law(given)

    def distribution(self, subset: Iterable[int]) -> dict[Ranking, Fraction]:
        """The same, for a computation that needs numbers."""
        law = self.law(subset)
        check_numbers(law.values())
        return law

    def _read_top(self, top: Iterable[int]) -> frozenset[int]:
        chosen = frozenset(top)
        if not all(item in self.items for item in chosen):
            raise InputError(f"the top items must be numbers from 1 to {self.n}")
        return chosen


def check_model(model: object) -> None:
    """Raises InputError unless this is a RankingModel that was set up."""
    if not isinstance(model, RankingModel):
        raise InputError("the model must be an instance of RankingModel, such as PlackettLuce([3, 1], m=2)")
    if not hasattr(model, "m"):
        raise InputError(f"{type(model).__name__}.__init__ must call super().__init__(n, m)")


def is_tie(model: RankingModel, higher: Fraction, lower: Fraction) -> bool:
    """Whether two scores are equal or, for a model in floats, differ only by rounding."""
    return higher - lower <= (_FLOAT_TIE if model.has_floats else 0)


class HardInstance(RankingModel):
    """Eq 59's model: uniform, except on the orders in which q top items all lead or all trail.

    Args:
        n: The number of items.
        m: The items in one ranking.
        top: The top items, numbered from 1.
        delta: The share by which those orders' probabilities rise and fall, from 0 to 1.
        first: The items 1 to `first` are top items too, and need no listing, so k may be huge.

    >>> import bordatheory as bt
    >>> bt.HardInstance(n=3, m=2, top={1}, delta="1/2").probability((1, 2))
    Fraction(3, 4)
    """

    def __init__(self, n: Number, m: Number, top: Iterable[int], delta: Number, first: int = 0) -> None:
        super().__init__(n, m)
        self.delta = read_delta(delta)
        self._first, self._listed = first, frozenset(item for item in self._read_top(top) if item > first)
        self.k = first + len(self._listed)
        check_sizes(self.n, self.m, self.k)
        self.q = max(1, self.m - self.n + self.k)
        self.uniform = Fraction(1, math.factorial(self.m))
        leading = (True,) * self.q + (False,) * (self.m - self.q)
        # A pattern says which places hold a top item.
        self.perturbed = {
            leading: self.uniform * (1 + self.delta),
            leading[::-1]: self.uniform * (1 - self.delta),
        }

    @classmethod
    def member(cls, n: int, m: int, k: int, delta: Number, a: int | None = None) -> "HardInstance":
        """The paper's M^a, whose top set is {1, …, k−1, a}. By default a = k."""
        check_sizes(n, m, k)
        if a is not None and not k <= a <= n:
            raise InputError(f"a must satisfy k ≤ a ≤ n, but a = {a}")
        return cls(n, m, [a or k], delta, first=k - 1)

    @cached_property
    def top(self) -> frozenset[int]:
        """The top set."""
        return self._listed.union(range(1, self._first + 1))

    def shared_top_count(self, other: "HardInstance") -> int:
        """How many items are in both top sets."""
        fewer, more = sorted((self, other), key=lambda model: model._first)
        return fewer._first + sum(item <= more._first or item in more._listed for item in fewer._listed)

    def probability(self, ranking: Ranking) -> Fraction:
        return self.perturbed.get(tuple(map(self.top.__contains__, ranking)), self.uniform)


def read_delta(delta: Number) -> Fraction:
    """Eq 59's δ, which may be symbolic. Raises InputError for a number outside [0, 1]."""
    value: Fraction = read_parameter(delta, "delta")
    if not is_symbolic(value) and not 0 <= value <= 1:
        raise InputError(f"delta must lie between 0 and 1, not {delta}")
    return value


class TiltedInstance(RankingModel):
    """Our hard model: m!·M_v = 1 + θ·Σ(β_t − mean β), over the places t that hold a top item.

    Args:
        n: The number of items.
        m: The items in one ranking.
        top: The top items, numbered from 1.
        theta: The strength of the tilt. It must leave no probability negative.
        beta: A scoring rule by name, or the points of each place.

    >>> import bordatheory as bt
    >>> bt.TiltedInstance(n=3, m=2, top={1}, theta=1).probability((1, 2))
    Fraction(3, 4)
    """

    def __init__(
        self, n: Number, m: Number, top: Iterable[int], theta: Number, beta: Scoring = "linear"
    ) -> None:
        super().__init__(n, m)
        self.top, self.theta = self._read_top(top), read_parameter(theta, "theta")
        self.beta = scoring_vector(beta, self.m)
        mean = sum(self.beta) / Fraction(self.m)
        self.tilts = tuple(self.theta * (score - mean) for score in self.beta)
        counts = range(max(0, self.m - self.n + len(self.top)), min(len(self.top), self.m) + 1)
        if is_symbolic(self.theta):
            return
        if self.theta < 0 or any(sum(self.tilts[self.m - count :]) < -1 for count in counts):
            raise InputError(f"theta = {theta} must be non-negative, and leave no probability negative")

    def probability(self, ranking: Ranking) -> Fraction:
        tilt = sum(
            (tilt for item, tilt in zip(ranking, self.tilts, strict=True) if item in self.top), Fraction(1)
        )
        return tilt / math.factorial(self.m)


class PlackettLuce(RankingModel):
    """The model of eqs 65 and 66: each place goes to a remaining item with a chance proportional to its weight.

    Args:
        weights: A positive weight for each item.
        m: The items in one ranking.
        names: What a simulation calls the items.

    >>> import bordatheory as bt
    >>> bt.PlackettLuce([3, 2, 1], m=3).probability((1, 2, 3))
    Fraction(1, 3)
    """

    def __init__(self, weights: Numbers, m: Number, names: Sequence[str] = ()) -> None:
        listed: list[Any] = (
            list(weights) if isinstance(weights, Iterable) and not isinstance(weights, str) else []
        )
        self.is_symbolic = any(is_symbolic(weight) and not weight.is_Number for weight in listed)
        read: Sequence[Any] = (
            [read_parameter(weight, "weights") for weight in listed]
            if self.is_symbolic
            else read_numbers(listed or weights, "weights")
        )
        self.weights = tuple(read)
        if wrong := [w for w in self.weights if (w.is_positive is False if is_symbolic(w) else w <= 0)]:
            raise InputError(f"weights must be positive, not {wrong[0]}")
        super().__init__(len(self.weights), m)
        self.names = tuple(names)
        if names and len(names) != self.n:
            raise InputError("give one name for each weight")

    @cached_property
    def whole_weights(self) -> tuple[int, ...]:
        """The weights scaled to coprime integers, which give the same model."""
        check_numbers(self.weights)
        scaled, _ = whole_multiples(self.weights)
        common = math.gcd(*scaled)
        return tuple(weight // common for weight in scaled)

    def probability(self, ranking: Ranking) -> Fraction:
        if self.is_symbolic:
            own = [self.weights[item - 1] for item in reversed(ranking)]
            return math.prod(map(truediv, own, accumulate(own)), start=Fraction(1))
        weights = [self.whole_weights[item - 1] for item in reversed(ranking)]
        return Fraction(math.prod(weights), math.prod(accumulate(weights)))


class ProbabilityTable(RankingModel):
    """Any model, as a table. An unlisted order has probability 0, and the orders of each subset must sum to 1.

    Args:
        probabilities: For each ranking of items numbered from 1, best first, its probability.
        n: The number of items; by default the highest that is named.

    >>> import bordatheory as bt
    >>> bt.ProbabilityTable({(1, 2): 0.75, (2, 1): 0.25}).probability((2, 1))
    Fraction(1, 4)
    """

    def __init__(self, probabilities: Mapping[Ranking, Number], n: int | None = None) -> None:
        if not probabilities:
            raise InputError("the table of probabilities is empty")
        given = {
            tuple(read_integer(item, "an item", minimum=1) for item in ranking): value
            for ranking, value in probabilities.items()
        }
        super().__init__(n or max(map(max, given)), len(next(iter(given))))
        by_subset: defaultdict[Ranking, dict[Ranking, Number]] = defaultdict(dict)
        for ranking, value in given.items():
            if not len(ranking) == len(set(ranking)) == self.m or max(ranking) > self.n:
                raise InputError(f"{ranking} is not a ranking of {self.m} different items from 1 to {self.n}")
            by_subset[tuple(sorted(ranking))][ranking] = value
        self._table: dict[Ranking, Fraction] = {}
        for subset in self.subsets():
            self._table |= _read_law({subset: 0} | by_subset[subset])

    def probability(self, ranking: Ranking) -> Fraction:
        return self._table.get(ranking, Fraction(0))
