"""A seeded search for the models on which Borda's exact error comes closest to an upper bound."""

import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice, permutations, product

from bordatheory.checking.cases import case
from bordatheory.checking.claim import Case
from bordatheory.claims.small_models import Instance, chances_of, largest_alpha, shuffled, subsets
from bordatheory.exact.error_probability import error_probability
from bordatheory.model.formula import Formula, Point
from bordatheory.model.ranking_models import Ranking
from bordatheory.model.setting import Setting

# A bound near 1 is trivially close to the truth, so the search keeps a best model below each of these.
LEVELS = (Fraction(1), Fraction(1, 10), Fraction(1, 1000))

_PARTS = 32
_MAX_EXTREME_POINTS = 8


@dataclass(frozen=True)
class TrialModel:
    """Each subset has two rankings, and the first has the chance `parts`/32."""

    rounds: int
    mixtures: tuple[tuple[Ranking, Ranking, int], ...]

    def instance(self, design: Setting) -> Instance:
        weighted = [
            pair
            for first, second, parts in self.mixtures
            for pair in ((first, Fraction(parts, _PARTS)), (second, 1 - Fraction(parts, _PARTS)))
        ]
        return Instance(design.with_changes(r=self.rounds), chances_of(weighted))

    def neighbour(self, generator: random.Random) -> "TrialModel":
        index = generator.randrange(len(self.mixtures))
        first, second, parts = self.mixtures[index]
        moved = min(max(parts + generator.choice((-8, -2, -1, 1, 2, 8)), 0), _PARTS)
        options = [(first, second, moved), (first, second, _PARTS // 2)]
        options += [(shuffled(first, generator), second, parts), (first, shuffled(first, generator), moved)]
        return replace(
            self, mixtures=(*self.mixtures[:index], generator.choice(options), *self.mixtures[index + 1 :])
        )


def _starts(design: Setting) -> Iterator[TrialModel]:
    """Models with no noise, which are the extreme points of all models, then one order at several noise levels."""
    groups = subsets(design.n, design.m)
    for rankings in islice(product(*map(permutations, groups)), _MAX_EXTREME_POINTS):
        yield TrialModel(1, tuple((v, v[::-1], _PARTS) for v in rankings))
    for parts in (18, 20, 24, 28, 31):
        yield TrialModel(1, tuple((v, v[::-1], parts) for v in groups))


def against_bound(bound: Formula, instance: Instance, tolerance: int) -> Case | None:
    """The exact error beside the bound at the largest α that the model allows; None outside the hypotheses."""
    setting, gap = instance.setting, instance.gap(tolerance)
    if not gap:
        return None
    alpha = largest_alpha(setting, gap)
    value = Point(setting, alpha=alpha, tolerance=tolerance).real_if_met(bound)
    if value is None:
        return None
    error = error_probability(instance.model, setting, tolerance=tolerance, top=instance.order[: setting.k])
    return case(error, "<=", value, **instance.inputs, alpha=alpha, tolerance=tolerance)


def closeness(tested: Case) -> float:
    return float(tested.actual) / float(tested.printed)


def closest(cases: Iterable[Case], level: Fraction) -> Case | None:
    """Among the cases whose bound is below `level`, the one that comes closest to it."""
    return max((tested for tested in cases if float(tested.printed) < level), key=closeness, default=None)


@dataclass
class _Search:
    bound: Formula
    design: Setting
    tolerance: int
    tried: dict[TrialModel, Case | None] = field(default_factory=dict)
    best: dict[Fraction, tuple[float, TrialModel]] = field(default_factory=dict)

    def attempt(self, candidate: TrialModel) -> Case | None:
        if candidate not in self.tried:
            self.tried[candidate] = against_bound(self.bound, candidate.instance(self.design), self.tolerance)
        if (tested := self.tried[candidate]) is not None:
            for level in (level for level in LEVELS if float(tested.printed) < level):
                if level not in self.best or closeness(tested) >= self.best[level][0]:
                    self.best[level] = closeness(tested), candidate
        return tested

    def attempt_just_below(self, level: Fraction, candidate: TrialModel) -> None:
        """With the fewest rounds that bring the bound below `level`. Its logarithm is linear in the rounds."""
        if (once := self.attempt(replace(candidate, rounds=1))) is None:
            return
        at_zero = Point(self.design, alpha=0, tolerance=self.tolerance).real(self.bound)
        decay = math.log(float(at_zero) / float(once.printed))
        if 0 <= (needed := math.log(float(at_zero) / level)) < decay * self.design.r:
            self.attempt(replace(candidate, rounds=1 + math.floor(needed / decay)))


def climb(bound: Formula, design: Setting, tolerance: int, steps: int) -> list[Case]:
    """Every model that a local search tried. The r of `design` is the most rounds to try."""
    generator, search = random.Random(repr((design, tolerance))), _Search(bound, design, tolerance)
    for start, level in product(_starts(design), LEVELS):
        search.attempt_just_below(level, start)
    for _ in range(steps):
        parents = [(level, parent) for level, (_, parent) in search.best.items()]
        level, parent = generator.choice(parents or [(LEVELS[0], start) for start in search.tried])
        search.attempt_just_below(level, parent.neighbour(generator))
    return [tested for tested in search.tried.values() if tested is not None]
