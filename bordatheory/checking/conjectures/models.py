"""Small ranking models to search over, and their exact scores and error."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, combinations, islice, pairwise, permutations, product

from flint import fmpq

from bordatheory.checking.conjectures.extents import NEAR_REACH, POSITIVE, SHARE
from bordatheory.checking.conjectures.genes import Genes
from bordatheory.checking.conjectures.simple_numbers import intricacy, plainer
from bordatheory.model.ranking_models import PlackettLuce, ProbabilityTable, Ranking, RankingModel
from bordatheory.numerics.balls import to_fraction

FEW_ITEMS = 3
_MOST_RANKINGS = 720
_MOST_EXTREME = 64
_DENOMINATORS = (1, 2, 3, 4, 5, 10, 20, 100, 1000, 10**4, 10**6)
_Law = tuple[tuple[Ranking, fmpq], ...]


def largest_size(n: int) -> int:
    """The largest m whose rankings are quick to enumerate."""
    return max(m for m in range(2, n + 1) if math.perm(n, m) <= _MOST_RANKINGS)


def _literal(value: fmpq) -> str:
    return str(value) if value.q == 1 else f'"{value}"'


def _rounded(weights: Mapping[Ranking, fmpq], denominator: int) -> _Law:
    """Chances in about these proportions, that sum to 1."""
    total = sum(weights.values())
    ends = [(part * denominator / total + fmpq(1, 2)).floor() for part in accumulate(weights.values())]
    shares = (fmpq(end - start, denominator) for start, end in pairwise([0, *ends]))
    return tuple((ranking, share) for ranking, share in zip(weights, shares, strict=True) if share)


@dataclass(frozen=True)
class AnyModel:
    n: int
    m: int
    laws: tuple[_Law, ...]
    """For each subset, the orders that can occur."""

    @classmethod
    def draw(cls, genes: Genes, n: int, m: int) -> "AnyModel":
        """Each subset has a leading order. With no noise, the model is an extreme point."""
        noise, laws = SHARE.value(genes["noise"], NEAR_REACH), []
        for subset in combinations(range(1, n + 1), m):
            orders = list(permutations(subset))
            lead = orders[genes.choice(("lead", subset), len(orders))]
            # Many orders are absent, since a few at odds with each other give the most variance.
            spread = 1 + min(len(orders) - 2, 8) / 4
            shares = {o: 1 - spread * (1 - genes["weight", o]) for o in orders if o != lead and noise}
            weights = {order: noise * SHARE.value(share, NEAR_REACH) for order, share in shares.items()}
            laws.append(_rounded(dict(sorted({**weights, lead: fmpq(1)}.items())), _DENOMINATORS[-1]))
        return cls(n, m, tuple(laws))

    @classmethod
    def plain(cls, n: int, m: int) -> Iterator["AnyModel"]:
        """Extreme points: all of them where they are few. Of three items, also the points halfway between two."""
        choices = [list(permutations(subset)) for subset in combinations(range(1, n + 1), m)]
        for orders in islice(product(*choices), _MOST_EXTREME):
            yield cls(n, m, tuple(((order, fmpq(1)),) for order in orders))
        for orders in product(*choices) if n <= FEW_ITEMS else ():
            halves = (
                {first[0]: fmpq(1), order: fmpq(1)} for first, order in zip(choices, orders, strict=True)
            )
            yield cls(n, m, tuple(_rounded(weights, 2) for weights in halves))

    @classmethod
    def noisy(cls, n: int, m: int, _k: int) -> "AnyModel":
        """Each subset in rising order, or else reversed, which gives the most variance."""
        subsets = combinations(range(1, n + 1), m)
        return cls(n, m, tuple(((subset, fmpq(4, 5)), (subset[::-1], fmpq(1, 5))) for subset in subsets))

    def resized(self, n: int, m: int) -> "AnyModel | None":
        if m != self.m or n > self.n:
            return None
        return AnyModel(n, m, tuple(law for law in self.laws if max(law[0][0]) <= n))

    @property
    def intricacy(self) -> int:
        return sum(int(chance.q) for law in self.laws for _, chance in law)

    def simpler(self) -> Iterator["AnyModel"]:
        for chosen, denominator in product([None, *range(len(self.laws))], _DENOMINATORS):
            laws = (
                _rounded(dict(law), denominator) if chosen in (None, i) else law
                for i, law in enumerate(self.laws)
            )
            yield AnyModel(self.n, self.m, tuple(laws))

    @cached_property
    def built(self) -> RankingModel:
        return ProbabilityTable(
            {order: to_fraction(chance) for law in self.laws for order, chance in law}, self.n
        )

    @property
    def python(self) -> str:
        entries = ", ".join(f"{order}: {_literal(chance)}" for law in self.laws for order, chance in law)
        return f"bt.ProbabilityTable({{{entries}}})"


@dataclass(frozen=True)
class WeightedModel:
    n: int
    m: int
    weights: tuple[fmpq, ...]

    @classmethod
    def draw(cls, genes: Genes, n: int, m: int) -> "WeightedModel":
        """Each weight is a multiple of the next, so that ties and lone leaders lie at the ends."""
        weights = [fmpq(1)]
        for item in range(1, n):
            gene = genes["ratio", item]
            grown = weights[-1] * (1 + (POSITIVE.value(gene, NEAR_REACH) if gene else 0))
            weights.append(fmpq((grown * 10**4).floor(), 10**4))
        return cls(n, m, tuple(reversed(weights)))

    @classmethod
    def plain(cls, n: int, m: int) -> Iterator["WeightedModel"]:
        yield cls(n, m, tuple(map(fmpq, range(n, 0, -1))))
        for leaders, ratio in product(range(1, n), (2, 100)):
            yield cls(n, m, tuple(fmpq(ratio if item < leaders else 1) for item in range(n)))

    @classmethod
    def noisy(cls, n: int, m: int, k: int) -> "WeightedModel":
        """The places k and k + 1 are contested, and the others are settled."""
        return cls(n, m, tuple(map(fmpq, [*[4000] * (k - 1), 400, 100, *[1] * (n - k - 1)])))

    def resized(self, n: int, m: int) -> "WeightedModel | None":
        return WeightedModel(n, m, self.weights[:n]) if n <= self.n else None

    @property
    def intricacy(self) -> int:
        return sum(map(intricacy, self.weights))

    def simpler(self) -> Iterator["WeightedModel"]:
        for item, weight in enumerate(self.weights):
            for plain in (other for other in plainer(weight) if other >= 1):
                same = (plain if other == weight else other for other in self.weights)
                yield WeightedModel(self.n, self.m, tuple(same))
                yield WeightedModel(self.n, self.m, (*self.weights[:item], plain, *self.weights[item + 1 :]))

    @cached_property
    def built(self) -> RankingModel:
        return PlackettLuce(list(map(to_fraction, self.weights)), self.m)

    @property
    def python(self) -> str:
        return f"bt.PlackettLuce([{', '.join(map(_literal, self.weights))}], m={self.m})"


SmallModel = AnyModel | WeightedModel
MODELS: dict[str, type[SmallModel]] = {"plackett-luce": WeightedModel, "models": AnyModel}


@lru_cache(maxsize=4096)
def outcomes(n: int, m: int, r: int, span: int) -> int:
    """At most how many vectors of leads r rounds give, if the scores are whole numbers up to `span`."""
    by_rankings = math.comb(r + math.factorial(m), r) ** math.comb(n, m)
    return int(min(by_rankings, (2 * r * math.comb(n - 1, m - 1) * span + 1) ** (n - 1)))
