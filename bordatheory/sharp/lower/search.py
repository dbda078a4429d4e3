"""Looks for each method's best family, and certifies what it finds."""

from collections.abc import Iterable
from functools import cache
from itertools import product

from flint import arb

from bordatheory.model.design import Design
from bordatheory.model.setting import Setting, count_digits
from bordatheory.sharp.lower.bayes_bound import BayesBound
from bordatheory.sharp.lower.converse import Converse, Goal
from bordatheory.sharp.lower.family import Family
from bordatheory.sharp.lower.fano import Fano
from bordatheory.sharp.lower.from_paper import Theorem2
from bordatheory.sharp.lower.gaussian import MAX_TOLERANCE, Gaussian
from bordatheory.sharp.lower.hidden import Hidden
from bordatheory.sharp.lower.paired import Paired, widest
from bordatheory.sharp.lower.two_point import TwoPoint
from bordatheory.sharp.lower.unseen import Unseen

# Past these, the known items' exact scores cost too much, and every item is a candidate.
_MAX_M_WITH_KNOWN = 100
_MAX_DIGITS_WITH_KNOWN = 2000

# On larger samples, Fano's inequality is tried only where the normal comparison has nothing.
_SMALL_SAMPLE = 10**5
_TENTHS = (80, 20, 13)
_GAIN = 1 + 1e-4

# How many candidates are top, and how many are not.
Counts = tuple[int, int]


def _best_certified(tried: Iterable[Converse | None]) -> Converse | None:
    positive = [converse for converse in tried if converse and converse.gap > 0]
    ranked = sorted(positive, key=lambda converse: converse.gap, reverse=True)
    return next((converse for converse in ranked if converse.evidence is not None), None)


class _Families:
    """The paired families of one setting with at least `least` candidates of each kind."""

    def __init__(self, setting: Setting, least: Counts) -> None:
        self.family = cache(lambda counts: Family(setting, *counts))
        self.least, self.most = least, (setting.k, setting.n - setting.k)
        self.with_known = (
            setting.m <= _MAX_M_WITH_KNOWN and count_digits(setting.n, setting.m) <= _MAX_DIGITS_WITH_KNOWN
        )
        self._sparse = 1 + setting.n // (2 * setting.m)

    def clipped(self, top: int, rest: int) -> Counts:
        return min(max(top, self.least[0]), self.most[0]), min(max(rest, self.least[1]), self.most[1])

    def climb(self, kind: type[BayesBound], design: Design, goal: Goal) -> Converse | None:
        """A pattern search over the numbers of candidates."""
        tried: dict[Counts, Paired | None] = {}

        def gap(counts: Counts) -> arb:
            if counts not in tried:
                tried[counts] = widest(kind(self.family(counts), design, goal))
            paired = tried[counts]
            return paired.gap if paired else arb(0)

        here = max(self._starts(), key=gap)
        for tenths in _TENTHS if self.with_known else ():
            while gap(there := max(self._neighbours(here, tenths), key=gap)) > _GAIN * gap(here).max(0):
                here = there
        return _best_certified(tried.values())

    def _starts(self) -> list[Counts]:
        if not self.with_known:
            return [self.most]
        sizes = (
            (least, least + self._sparse, most) for least, most in zip(self.least, self.most, strict=True)
        )
        return [self.clipped(*counts) for counts in product(*sizes)]

    def _neighbours(self, counts: Counts, tenths: int) -> list[Counts]:
        """Either count or both, divided or multiplied by `tenths`/10."""
        tops, rests = ((size * 10 // tenths, -(-size * tenths // 10)) for size in counts)
        moves = [(top, counts[1]) for top in tops] + [(counts[0], rest) for rest in rests]
        return [self.clipped(*move) for move in (*moves, *zip(tops, rests, strict=True))]


class Search:
    """Keeps the families of one setting, since they serve every method and sample size."""

    def __init__(self, goal: Goal) -> None:
        self.goal, setting, tolerance = goal, goal.setting, goal.tolerance
        self._families = _Families(setting, (tolerance + 1, tolerance + 1))
        crowd = tolerance * (tolerance + 1) + 1
        hiding = [
            _Families(setting.with_changes(k=k), least)
            for k, least in ((setting.k - tolerance, (1, crowd)), (setting.k + tolerance, (crowd, 1)))
            if 0 < tolerance <= MAX_TOLERANCE
        ]
        self._hiding = [families for families in hiding if families.clipped(0, 0) == families.least]

    def finalists(self, design: Design) -> list[Converse]:
        """For each method that applies, its certified converse with the widest gap."""
        families, goal = self._families, self.goal
        normal = families.climb(Gaussian, design, goal) if goal.tolerance <= MAX_TOLERANCE else None
        found = [normal, *(hiding.climb(Hidden, design, goal) for hiding in self._hiding)]
        if not normal or design.exposure < _SMALL_SAMPLE:
            found.append(families.climb(Fano, design, goal))
        if families.with_known and not goal.tolerance:
            found.append(_best_certified([widest(TwoPoint(families.family((1, 1)), design, goal))]))
        found.append(_best_certified(Unseen(design, goal, *counts) for counts in self._unseen_counts()))
        found.append(_best_certified([Theorem2(design, goal)]))
        return [converse for converse in found if converse]

    def _unseen_counts(self) -> list[Counts]:
        least, most = self._families.least[0], self._families.most
        even = (self._families.clipped(factor * least, factor * least) for factor in (1, 2, 4, 16))
        return sorted({most, (least, most[1]), (most[0], least), *even})
