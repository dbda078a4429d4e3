"""The families of ranking models that a search goes through."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, lru_cache
from itertools import accumulate, combinations, islice, pairwise, permutations, product

from flint import fmpq

from bordatheory.checking.conjectures.extents import NEAR_REACH, POSITIVE, SHARE
from bordatheory.checking.conjectures.genes import Genes
from bordatheory.checking.conjectures.simple_numbers import intricacy, plainer
from bordatheory.model.ranking_models import (
    HardInstance,
    PlackettLuce,
    ProbabilityTable,
    Ranking,
    RankingModel,
)
from bordatheory.model.tiered import TieredModel
from bordatheory.numerics.balls import to_fraction

FEW_ITEMS = 3
_MOST_RANKINGS = 720
_MOST_EXTREME = 64
_SHORT = 15
_DENOMINATORS = (1, 2, 3, 4, 5, 10, 20, 100, 1000, 10**4, 10**6)
_Law = tuple[tuple[Ranking, fmpq], ...]
# Where a tier may end. Those beside k give the extremes of the two scores.
_CUTS = ("k", "1", "n - 1", "k - 1", "k + 1")


class ModelFamily(Enum):
    """One search each. All models means all of these, in this order."""

    TABLES = "tables"
    TIERS = "tiers"
    HARD = "hard"
    PLACKETT_LUCE = "plackett-luce"
    HARD_BY_BOUNDS = "bounds"
    """Eq 59's at any size, where only a lower bound on Borda's error is known. It can refute, and no more."""

    @property
    def is_hard(self) -> bool:
        """Whether it is eq 59's family."""
        return self in (ModelFamily.HARD, ModelFamily.HARD_BY_BOUNDS)


def largest_size(n: int) -> int:
    """The largest m whose rankings are quick to enumerate."""
    return max(m for m in range(2, n + 1) if math.perm(n, m) <= _MOST_RANKINGS)


def literal(value: fmpq | int) -> str:
    """As Python. A long number is written with a power of ten, where that is shorter."""
    exact, written = fmpq(value), str(value)
    if len(written) <= _SHORT:
        return written if exact.q == 1 else f'"{written}"'
    if exact.q != 1:
        return f"Fraction({literal(int(exact.p))}, {literal(int(exact.q))})"
    digits = written.rstrip("0")
    return min(written, f"{digits}*10**{len(written) - len(digits)}".removeprefix("1*"), key=len)


def _rounded(weights: Mapping[Ranking, fmpq], denominator: int) -> _Law:
    """Chances in about these proportions, that sum to 1."""
    total = sum(weights.values())
    ends = [(part * denominator / total + fmpq(1, 2)).floor() for part in accumulate(weights.values())]
    shares = (fmpq(end - start, denominator) for start, end in pairwise([0, *ends]))
    return tuple((ranking, share) for ranking, share in zip(weights, shares, strict=True) if share)


@dataclass(frozen=True)
class AnyModel:
    """A model given by the law of each subset."""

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

    def resized(self, n: int, m: int, _k: int) -> "AnyModel | None":
        """The model on fewer items, or None if it cannot have these sizes."""
        if m != self.m or n > self.n:
            return None
        return AnyModel(n, m, tuple(law for law in self.laws if max(law[0][0]) <= n))

    @property
    def intricacy(self) -> int:
        """How hard it is to read. Shrinking lowers this."""
        return sum(int(chance.q) for law in self.laws for _, chance in law)

    def simpler(self) -> Iterator["AnyModel"]:
        """Nearby models with rounder chances."""
        for chosen, denominator in product([None, *range(len(self.laws))], _DENOMINATORS):
            laws = (
                _rounded(dict(law), denominator) if chosen in (None, i) else law
                for i, law in enumerate(self.laws)
            )
            yield AnyModel(self.n, self.m, tuple(laws))

    @cached_property
    def built(self) -> RankingModel:
        """The ranking model that it stands for."""
        return ProbabilityTable(
            {order: to_fraction(chance) for law in self.laws for order, chance in law}, self.n
        )

    @property
    def python(self) -> str:
        """The Python that builds that model."""
        entries = ", ".join(f"{order}: {literal(chance)}" for law in self.laws for order, chance in law)
        return f"bt.ProbabilityTable({{{entries}}})"


@dataclass(frozen=True)
class WeightedModel:
    """A Plackett-Luce model, given by its weights."""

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
        """Evenly falling weights, and weights on two levels."""
        yield cls(n, m, tuple(map(fmpq, range(n, 0, -1))))
        for leaders, ratio in product(range(1, n), (2, 100)):
            yield cls(n, m, tuple(fmpq(ratio if item < leaders else 1) for item in range(n)))

    @classmethod
    def noisy(cls, n: int, m: int, k: int) -> "WeightedModel":
        """The places k and k + 1 are contested, and the others are settled."""
        return cls(n, m, tuple(map(fmpq, [*[4000] * (k - 1), 400, 100, *[1] * (n - k - 1)])))

    def resized(self, n: int, m: int, _k: int) -> "WeightedModel | None":
        """The model on its first n items, or None if it has fewer."""
        return WeightedModel(n, m, self.weights[:n]) if n <= self.n else None

    @property
    def intricacy(self) -> int:
        """How hard it is to read. Shrinking lowers this."""
        return sum(map(intricacy, self.weights))

    def simpler(self) -> Iterator["WeightedModel"]:
        """Nearby models with rounder weights."""
        for item, weight in enumerate(self.weights):
            for plain in (other for other in plainer(weight) if other >= 1):
                same = (plain if other == weight else other for other in self.weights)
                yield WeightedModel(self.n, self.m, tuple(same))
                yield WeightedModel(self.n, self.m, (*self.weights[:item], plain, *self.weights[item + 1 :]))

    @cached_property
    def built(self) -> RankingModel:
        """The ranking model that it stands for."""
        return PlackettLuce(list(map(to_fraction, self.weights)), self.m)

    @property
    def python(self) -> str:
        """The Python that builds that model."""
        return f"bt.PlackettLuce([{', '.join(map(literal, self.weights))}], m={self.m})"


@dataclass(frozen=True)
class ModelInTiers:
    """A model whose items keep to tiers, given by where the tiers are cut."""

    n: int
    m: int
    cuts: tuple[str, ...]
    strength: fmpq
    k: int = 1

    @classmethod
    def draw(cls, genes: Genes, n: int, m: int) -> "ModelInTiers":
        """The model that these genes pick."""
        cuts = tuple(cut for cut in _CUTS if genes["cut", cut] > (0.25 if cut == "k" else 0.6))
        return cls(n, m, cuts, SHARE.value(genes["strength"] * 1.5, genes.reach))

    @classmethod
    def plain(cls, n: int, m: int) -> Iterator["ModelInTiers"]:
        """For each cut, the model that always keeps to it."""
        return (cls(n, m, (cut,), fmpq(1)) for cut in _CUTS)

    @classmethod
    def noisy(cls, n: int, m: int, k: int) -> "ModelInTiers":
        """The model that keeps to the cut at k only part of the time."""
        return cls(n, m, ("k",), fmpq(3, 5), k)

    def resized(self, n: int, m: int, k: int) -> "ModelInTiers":
        """The same cuts at other sizes."""
        return ModelInTiers(n, m, self.cuts, self.strength, k)

    @property
    def intricacy(self) -> int:
        """How hard it is to read. Shrinking lowers this."""
        return len(self.cuts) + intricacy(self.strength)

    def simpler(self) -> Iterator["ModelInTiers"]:
        """Nearby models with fewer cuts, or a rounder strength."""
        yield from (replace(self, cuts=tuple(c for c in self.cuts if c != cut)) for cut in self.cuts)
        yield from (replace(self, strength=plain) for plain in plainer(self.strength) if plain in SHARE)

    @cached_property
    def built(self) -> TieredModel:
        """The ranking model that it stands for."""
        items = dict(zip(_CUTS, (self.k, 1, self.n - 1, self.k - 1, self.k + 1), strict=True))
        cuts = [items[cut] for cut in self.cuts if 0 < items[cut] < self.n]
        return TieredModel(self.n, self.m, cuts, to_fraction(self.strength))

    @property
    def python(self) -> str:
        """The Python that builds that model."""
        sizes = f"n={literal(self.n)}, m={self.m}, cuts=[{', '.join(map(literal, self.built.cuts))}]"
        return f"bt.TieredModel({sizes}, strength={literal(self.strength)})"


@dataclass(frozen=True)
class HardModel:
    """How a point of the hard family is shown among other models."""

    n: int
    m: int
    k: int
    delta: fmpq

    @cached_property
    def built(self) -> HardInstance:
        """The member of eq 59's family."""
        return HardInstance.member(self.n, self.m, self.k, to_fraction(self.delta))

    @property
    def python(self) -> str:
        """The Python that builds it."""
        sizes = f"n={literal(self.n)}, m={self.m}, k={literal(self.k)}"
        return f"bt.HardInstance.member({sizes}, delta={literal(self.delta)})"


DrawnModel = AnyModel | WeightedModel | ModelInTiers
MODELS: dict[ModelFamily, type[DrawnModel]] = {
    ModelFamily.TABLES: AnyModel,
    ModelFamily.TIERS: ModelInTiers,
    ModelFamily.PLACKETT_LUCE: WeightedModel,
}


@lru_cache(maxsize=4096)
def outcomes(n: int, m: int, r: int, span: int) -> int:
    """At most how many vectors of leads r rounds give, if the scores are whole numbers up to `span`."""
    by_rankings = math.comb(r + math.factorial(m), r) ** math.comb(n, m)
    return int(min(by_rankings, (2 * r * math.comb(n - 1, m - 1) * span + 1) ** (n - 1)))
