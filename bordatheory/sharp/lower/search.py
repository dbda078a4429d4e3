"""Looks for each method's best family, by a pattern search over the numbers of candidates."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

from flint import arb

from bordatheory.model.design import Design
from bordatheory.model.setting import Setting, count_digits
from bordatheory.sharp.lower.blocks import Programme, shapes
from bordatheory.sharp.lower.coins import CoinFamily, Coins, RevealedCoins
from bordatheory.sharp.lower.converse import Converse, Goal
from bordatheory.sharp.lower.from_paper import Theorem2
from bordatheory.sharp.lower.paired import (
    MAX_TOLERANCE,
    BayesBound,
    Fano,
    Gaussian,
    Hidden,
    Paired,
    TwoPoint,
    widest,
)
from bordatheory.sharp.lower.paired_family import PairedFamily
from bordatheory.sharp.lower.race import Race, RaceFamily
from bordatheory.sharp.lower.sorted_family import Unseen

_TENTHS = (80, 20, 13)
_GAIN = 1 + 1e-4

# How many candidates are top, and how many are not.
Counts = tuple[int, int]

# The known items' scores cost about m terms for each candidate in a ranking, so a larger m gets fewer candidates.
_PAIRED_TERMS, _COIN_TERMS = 10**4, 4 * 10**4
_MOST_COIN_CANDIDATES = 1000
# A tolerance may need more candidates than `_COIN_TERMS` allows, and gets them up to this many terms.
_MOST_COIN_TERMS = 3 * 10**5
# The race family's table has a term for each pair of numbers of top and other candidates in a ranking.
_RACE_TERMS = 2000
# Past this the paired family's exact scores cost too much, and it makes every item a candidate.
_MAX_DIGITS_WITH_KNOWN = 2000
# On larger samples, Fano's inequality is tried only where the normal comparison has nothing.
_SMALL_SAMPLE = 10**5


@dataclass(frozen=True)
class CountRange:
    """The numbers of top and other candidates that a search may try."""

    least: Counts
    most: Counts
    sparse: int
    """About how many candidates there can be before they meet in most rankings."""

    def clipped(self, top: int, rest: int) -> Counts:
        """The nearest counts within the range."""
        return min(max(top, self.least[0]), self.most[0]), min(max(rest, self.least[1]), self.most[1])

    def climb(self, gap: Callable[[Counts], arb], wide: bool) -> Counts:
        """The best counts found. A search that is not `wide` starts small, and takes no long steps."""
        gap = cache(gap)
        sizes = (
            (least, least + self.sparse, most) if wide else (least, least + self.sparse)
            for least, most in zip(self.least, self.most, strict=True)
        )
        here = max((self.clipped(*counts) for counts in product(*sizes)), key=gap)
        for tenths in _TENTHS if wide else _TENTHS[1:]:
            while gap(there := max(self._neighbours(here, tenths), key=gap)) > _GAIN * gap(here).max(0):
                here = there
        return here

    def _neighbours(self, counts: Counts, tenths: int) -> list[Counts]:
        """Either count or both, divided or multiplied by `tenths`/10."""
        tops, rests = ((size * 10 // tenths, -(-size * tenths // 10)) for size in counts)
        moves = [(top, counts[1]) for top in tops] + [(counts[0], rest) for rest in rests]
        return [self.clipped(*move) for move in (*moves, *zip(tops, rests, strict=True))]


def best_certified(tried: Iterable[Converse | None]) -> Converse | None:
    """Of these converses, the one with the widest gap whose error can be certified."""
    positive = [converse for converse in tried if converse and converse.gap > 0]
    ranked = sorted(positive, key=lambda converse: converse.gap, reverse=True)
    return next((converse for converse in ranked if converse.evidence is not None), None)


class _Families:
    """The families of one setting with at least `least` candidates of each kind."""

    def __init__(self, setting: Setting, least: Counts) -> None:
        self.paired = cache(lambda counts: PairedFamily(setting, *counts))
        self._coins = cache(lambda counts: CoinFamily(setting, *counts))
        self.counts = CountRange(least, (setting.k, setting.n - setting.k), 1 + setting.n // (2 * setting.m))
        self.with_known = count_digits(setting.n, setting.m) <= _MAX_DIGITS_WITH_KNOWN
        self._races = cache(lambda rest: RaceFamily(setting, rest))
        self._m, self._width = setting.m, min(setting.m, setting.n - setting.m) + 1

    def _up_to(self, most: int) -> CountRange:
        return CountRange(self.counts.least, self.counts.clipped(most, most), self.counts.sparse)

    def best_paired(self, kind: type[BayesBound], design: Design, goal: Goal) -> Converse | None:
        tried: dict[Counts, Paired | None] = {}

        def gap(counts: Counts) -> arb:
            paired = tried[counts] = widest(kind(self.paired(counts), design, goal))
            return paired.gap if paired else arb(0)

        if self.with_known:
            most = _PAIRED_TERMS // self._m
            (self.counts if self._m <= most else self._up_to(most)).climb(gap, wide=True)
        if self.counts.most not in tried:
            gap(self.counts.most)
        return best_certified(tried.values())

    def best_coins(self, kind: type[Coins], design: Design, goal: Goal) -> Converse | None:
        least = max(self.counts.least)
        if (
            least > _MOST_COIN_CANDIDATES
            or least * min(self._width - 1, *self.counts.most) > _MOST_COIN_TERMS
        ):
            return None
        tried = cache(lambda counts: kind(self._coins(counts), design, goal))
        counts = self._up_to(min(_MOST_COIN_CANDIDATES, _COIN_TERMS // self._m))
        return tried(counts.climb(lambda counts: tried(counts).estimate.mid(), wide=False))

    def best_race(self, design: Design, goal: Goal) -> Converse | None:
        k, tried = self.counts.most[0], cache(lambda counts: Race(self._races(counts[1]), design, goal))
        most = _RACE_TERMS // min(k, self._width)
        if min(self.counts.least[1], self._width) > most:
            return None
        rests = self.counts if self._width <= most else self._up_to(most)
        counts = CountRange((k, rests.least[1]), (k, rests.most[1]), rests.sparse)
        return tried(counts.climb(lambda counts: tried(counts).estimate.mid(), wide=False))


class Search:
    """Keeps the families of one setting, since they serve every method and sample size."""

    def __init__(self, goal: Goal, only_coq: bool = False) -> None:
        self.goal, self.only_coq, setting, tolerance = goal, only_coq, goal.setting, goal.tolerance
        self._families = _Families(setting, (tolerance + 1, tolerance + 1))
        crowd = 2 * tolerance + 1
        hiding = [
            _Families(setting.with_changes(k=k), least)
            for k, least in ((setting.k - tolerance, (1, crowd)), (setting.k + tolerance, (crowd, 1)))
            if 0 < tolerance <= MAX_TOLERANCE
        ]
        self._hiding = [each for each in hiding if each.counts.clipped(0, 0) == each.counts.least]

    def finalists(self, design: Design) -> list[Converse]:
        """For each method that applies, its converse with the widest gap. Its evidence may still fail."""
        found = [Theorem2(design, self.goal), self._families.best_coins(Coins, design, self.goal)]
        if not self.only_coq:
            found += self._beyond_coq(design)
        return [converse for converse in found if converse and converse.gap > 0]

    def _beyond_coq(self, design: Design) -> Iterator[Converse | None]:
        families, goal = self._families, self.goal
        normal = families.best_paired(Gaussian, design, goal) if goal.tolerance <= MAX_TOLERANCE else None
        yield normal
        yield from (hiding.best_paired(Hidden, design, goal) for hiding in self._hiding)
        if not normal or design.exposure < _SMALL_SAMPLE:
            yield families.best_paired(Fano, design, goal)
        if families.with_known and not goal.tolerance:
            yield widest(TwoPoint(families.paired((1, 1)), design, goal))
        yield from (each.best_coins(RevealedCoins, design, goal) for each in (families, *self._hiding))
        beta = goal.setting.beta
        if 2 * sum(beta) < len(beta) * (1 + beta[-1]) and goal.tolerance <= MAX_TOLERANCE:
            yield from (each.best_race(design, goal) for each in (families, *self._hiding))
        yield from (programme.widest(design) for programme in self._programmes)
        yield best_certified(Unseen(design, goal, *counts) for counts in self._unseen_counts())

    @cached_property
    def _programmes(self) -> list[Programme]:
        return [Programme(self.goal, shape) for shape in shapes(self.goal)]

    def _unseen_counts(self) -> list[Counts]:
        counts = self._families.counts
        least, most = counts.least[0], counts.most
        even = (counts.clipped(factor * least, factor * least) for factor in (1, 2, 4, 16))
        return sorted({most, (least, most[1]), (most[0], least), *even})
