"""Looks for each method's best family, by a pattern search over the numbers of candidates."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

from flint import arb

from bordatheory.model.design import Design
from bordatheory.model.setting import count_digits
from bordatheory.sharp.lower.blocks import Programme, shapes
from bordatheory.sharp.lower.coins import CoinFamily, Coins
from bordatheory.sharp.lower.converse import Converse, Goal
from bordatheory.sharp.lower.from_paper import Theorem2
from bordatheory.sharp.lower.ladder import LadderProgramme, has_ladder
from bordatheory.sharp.lower.paired import Paired
from bordatheory.sharp.lower.paired_family import PairedFamily
from bordatheory.sharp.lower.race import Race, RaceFamily
from bordatheory.sharp.lower.roles import Picking
from bordatheory.sharp.lower.small_samples import Fano, TwoPoint, Unseen

_TENTHS = (80, 20, 13)
_GAIN = 1 + 1e-4

# How many candidates are top, and how many are not.
Sizes = tuple[int, int]

# The known items' scores cost about m terms for each candidate in a ranking, so a larger m gets fewer candidates.
_PAIRED_TERMS, _COIN_TERMS = 10**4, 4 * 10**4
_MOST_COIN_CANDIDATES = 1000
# A tolerance may need more candidates than `_COIN_TERMS` allows, and gets them up to this many terms.
_MOST_COIN_TERMS = 3 * 10**5
_RACE_TERMS = 6000
# Past this the paired family's exact scores cost too much, and it makes every item a candidate.
_MAX_DIGITS_WITH_KNOWN = 2000
# Where an item is shown more often, two small-sample bounds are tried only if the normal comparison has nothing.
_SMALL_SAMPLE = 300
# The ladder about halves the information of two blocks at best, so its gap is seldom this many times theirs.
_MOST_BY_LADDER = 1.4


@dataclass(frozen=True)
class SizeRange:
    """The numbers of top and other candidates that a search may try."""

    least: Sizes
    most: Sizes
    sparse: int
    """About how many candidates there can be before they meet in most rankings."""

    def clipped(self, top: int, rest: int) -> Sizes:
        """The nearest counts within the range."""
        return min(max(top, self.least[0]), self.most[0]), min(max(rest, self.least[1]), self.most[1])

    def up_to(self, most: int) -> "SizeRange":
        """The range with at most so many of each kind, or its least."""
        return SizeRange(self.least, self.clipped(most, most), self.sparse)

    def climb(self, gap: Callable[[Sizes], arb], wide: bool) -> Sizes:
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

    def _neighbours(self, counts: Sizes, tenths: int) -> list[Sizes]:
        """Either count or both, divided or multiplied by `tenths`/10."""
        tops, rests = ((size * 10 // tenths, -(-size * tenths // 10)) for size in counts)
        moves = [(top, counts[1]) for top in tops] + [(counts[0], rest) for rest in rests]
        return [self.clipped(*move) for move in (*moves, *zip(tops, rests, strict=True))]


def best_certified(tried: Iterable[Converse | None]) -> Converse | None:
    """Of these converses, the one with the widest gap whose error can be certified."""
    positive = [converse for converse in tried if converse and converse.gap > 0]
    ranked = sorted(positive, key=lambda converse: converse.gap, reverse=True)
    return next((converse for converse in ranked if converse.evidence is not None), None)


class Search:
    """Keeps the families of one setting, since they serve every sample size."""

    def __init__(self, goal: Goal, only_coq: bool = False) -> None:
        self.goal, self.only_coq, setting, least = goal, only_coq, goal.setting, goal.tolerance + 1
        self._sizes = SizeRange(
            (least, least), (setting.k, setting.n - setting.k), 1 + setting.n // (2 * setting.m)
        )
        self._has_known = count_digits(setting.n, setting.m) <= _MAX_DIGITS_WITH_KNOWN
        self._family = cache(lambda kind, sizes, middles=goal.tolerance: kind(setting, *sizes, middles))

    def finalists(self, design: Design) -> list[Converse]:
        """For each method that applies, its converse with the widest gap. Its evidence may still fail."""
        found = [Theorem2(design, self.goal), self._coins(design)]
        if not self.only_coq:
            found += self._beyond_coq(design)
        return [converse for converse in found if converse and converse.gap > 0]

    def _beyond_coq(self, design: Design) -> Iterator[Converse | None]:
        normal = self._paired(Paired, design)
        blocks = [found for programme in self._programmes if (found := programme.widest(design))]
        yield from (normal, self._race(design), *blocks)
        if self._ladder and not (blocks and all(_MOST_BY_LADDER * each.gap < normal.gap for each in blocks)):
            yield self._ladder.widest(design)
        if design.exposure < _SMALL_SAMPLE or not normal.gap > 0:
            yield from (self._paired(Fano, design), self._unseen(design))
        if self._has_known and not self.goal.tolerance:
            yield TwoPoint(self._family(PairedFamily, (1, 1), 0), design, self.goal)

    def _unseen(self, design: Design) -> Converse | None:
        least, (top, rest) = self._sizes.least[0], self._sizes.most
        even = ((factor * least, factor * least) for factor in (1, 2, 4, 16))
        tried = [(top, rest), (least, rest), (top, least), *even]
        return best_certified(Unseen(design, self.goal, *self._sizes.clipped(*sizes)) for sizes in tried)

    def _coins(self, design: Design) -> Converse | None:
        n, m, least = design.n, design.m, self._sizes.least[0]
        if least > _MOST_COIN_CANDIDATES or least * min(m, n - m, *self._sizes.most) > _MOST_COIN_TERMS:
            return None
        tried = cache(
            lambda sizes: Coins(self._family(CoinFamily, sizes, self.goal.tolerance), design, self.goal)
        )
        within = self._sizes.up_to(min(_MOST_COIN_CANDIDATES, _COIN_TERMS // m))
        return tried(within.climb(lambda sizes: tried(sizes).estimate.mid(), wide=design.exposure < 1))

    def _paired(self, kind: type[Picking[PairedFamily]], design: Design) -> Converse:
        middles = self.goal.tolerance if kind.has_middle else 0
        tried = cache(lambda sizes: kind(self._family(PairedFamily, sizes, middles), design, self.goal))
        best, most = [self._sizes.most], _PAIRED_TERMS // design.m
        if self._has_known:
            within = self._sizes if design.m <= most else self._sizes.up_to(most)
            best.append(within.climb(lambda sizes: tried(sizes).estimate.mid(), wide=True))
        return max(map(tried, best), key=lambda paired: paired.estimate.mid())

    def _race(self, design: Design) -> Converse | None:
        """Only for a rule that favours the first place."""
        beta = self.goal.setting.beta
        if not 2 * sum(beta) < len(beta) * (1 + beta[-1]):
            return None
        tried = cache(lambda sizes: Race(self._family(RaceFamily, sizes), design, self.goal))

        def estimate(sizes: Sizes) -> arb:
            return tried(sizes).estimate.mid() if tried(sizes).family.terms <= _RACE_TERMS else arb(0)

        best = self._sizes.climb(estimate, wide=True)
        return tried(best) if estimate(best) > 0 else None

    @cached_property
    def _programmes(self) -> list[Programme]:
        return [Programme(self.goal, shape) for shape in shapes(self.goal)]

    @cached_property
    def _ladder(self) -> LadderProgramme | None:
        return LadderProgramme(self.goal) if has_ladder(self.goal) else None
