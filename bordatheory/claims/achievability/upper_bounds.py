"""Theorems 1 and 3 and Propositions 1 and 2, against Borda's exact error on the worst models found."""

import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import islice, permutations, product

from bordatheory.checking.cases import case, examine
from bordatheory.checking.claim import Case, Claim, Finding
from bordatheory.checking.coq.record import Coq
from bordatheory.claims import subjects
from bordatheory.claims.small_models import Instance, chances_of, largest_alpha, shuffled, subsets
from bordatheory.exact.error_probability import error_probability
from bordatheory.model.formula import Formula
from bordatheory.model.point import Point
from bordatheory.model.ranking_models import Ranking
from bordatheory.model.setting import Setting
from bordatheory.paper import formulas as paper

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
        """The model in this setting."""
        weighted = [
            pair
            for first, second, parts in self.mixtures
            for pair in ((first, Fraction(parts, _PARTS)), (second, 1 - Fraction(parts, _PARTS)))
        ]
        return Instance(design.with_changes(r=self.rounds), chances_of(weighted))

    def neighbour(self, generator: random.Random) -> "TrialModel":
        """The model with one subset's law changed at random."""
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
    """The exact error as a share of the bound."""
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


# n, m, k, p, the most rounds, and β.
_EXACT = (
    (2, 2, 1, "1/10", 60, "linear"),
    (2, 2, 1, "1/2", 200, "linear"),
    (2, 2, 1, 1, 250, "linear"),
    (2, 2, 1, "3/4", 60, "dowdall"),
    (3, 2, 1, "1/2", 10, "linear"),
    (3, 2, 2, 1, 16, "linear"),
    (3, 3, 1, "1/4", 12, "plurality"),
    (4, 3, 2, 1, 3, "linear"),
)
_EXACT_DEEP = (
    (2, 2, 1, "1/4", 120, "linear"),
    (3, 2, 1, "1/10", 8, "dowdall"),
    (3, 3, 2, "1/2", 20, "top-2"),
    (3, 3, 1, 1, 30, "dowdall"),
    (4, 2, 2, "2/5", 2, "linear"),
    (4, 2, 1, 1, 8, "linear"),
    (4, 4, 2, "1/2", 24, "top-2"),
    (5, 2, 2, 1, 2, "linear"),
)
_TOLERANT = (
    (4, 2, 2, 1, 6, "linear"),
    (4, 2, 2, "1/4", 1, "linear"),
    (4, 3, 2, 1, 4, "linear"),
    (4, 4, 2, 1, 60, "top-2"),
    (4, 4, 2, "1/4", 30, "linear"),
    (5, 5, 2, "1/2", 16, "linear"),
)
_TOLERANT_DEEP = (
    (4, 2, 2, "1/2", 3, "linear"),
    (4, 3, 2, "1/2", 3, "plurality"),
    (5, 2, 3, 1, 2, "linear"),
    (6, 6, 3, "3/4", 16, "top-3"),
)

BOUNDS = {
    "theorem-1": "theorem_1",
    "proposition-1": "hoeffding",
    "proposition-2": "bernstein",
    "theorem-3": "theorem_3",
}


def worst_cases(claim: str, deep: bool) -> list[Case]:
    """The claim's bound against Borda's exact error, on the worst models that a search finds."""
    tolerant = claim == "theorem-3"
    designs = (
        _TOLERANT + (_TOLERANT_DEEP if deep else ()) if tolerant else _EXACT + (_EXACT_DEEP if deep else ())
    )
    settings = sorted((Setting(*design) for design in designs), key=lambda setting: (setting.n, setting.m))
    bound, steps = paper.FORMULAS[BOUNDS[claim]], 150 if deep else 20
    # Theorem 3 gets the largest tolerance that leaves room for an error.
    return [
        tested
        for setting in settings
        for tested in climb(bound, setting, tolerant * (min(setting.k, setting.n - setting.k) - 1), steps)
    ]


def _check(claim: str, deep: bool) -> Finding:
    cases = worst_cases(claim, deep)
    finding = examine(cases, "exact error by convolution, ties counted as errors, on an adversarial search")
    if not finding.verdict.passed:
        return finding
    found = {level: closest(cases, level) for level in LEVELS}
    ratios = [_ratio_text(level, tested) for level, tested in found.items() if tested is not None]
    return replace(
        finding, note=f"The largest share of the bound that the error reached was {'; '.join(ratios)}."
    )


def _ratio_text(level: Fraction, tested: Case) -> str:
    return f"{closeness(tested):.3g} where the bound is below {level}"


_INFORMATIVE = (
    r"$D > 0$ is not printed. It fails only at $m = n$ and $\beta_m = 1$, where the class is empty."
)

THEOREM_1 = Claim(
    id="theorem-1",
    source="Theorem 1",
    equations=(18,),
    statement=subjects.upper_bound(paper.THEOREM_1),
    rests_on=("proposition-1", "proposition-2"),
    printed_proof=("eq-31",),
    check=partial(_check, "theorem-1"),
    proof=Coq("theorem_1"),
    note=_INFORMATIVE,
)

PROPOSITION_1 = Claim(
    id="proposition-1",
    source="Proposition 1",
    equations=(27,),
    statement=subjects.upper_bound(paper.HOEFFDING),
    printed_proof=("eq-56",),
    check=partial(_check, "proposition-1"),
    proof=Coq("proposition_1"),
    note=f"{_INFORMATIVE} The event of eq 45 leaves out ties, which can also cause an error. Eq 52 includes "
    "them, so the bound holds for every tie rule.",
)

PROPOSITION_2 = Claim(
    id="proposition-2",
    source="Proposition 2",
    equations=(28,),
    statement=subjects.upper_bound(paper.BERNSTEIN),
    printed_proof=("eq-58",),
    check=partial(_check, "proposition-2"),
    proof=Coq("proposition_2"),
)

THEOREM_3 = Claim(
    id="theorem-3",
    source="Theorem 3",
    equations=(34,),
    statement=subjects.upper_bound(paper.THEOREM_3, subjects.TOLERANT_BORDA),
    printed_proof=("theorem-1", "theorem-3-pairs", "theorem-3-overlap", "delta-k-h"),
    check=partial(_check, "theorem-3"),
    proof=Coq("theorem_3"),
    note=f"{_INFORMATIVE} The limit on the tolerance is not printed either; past it no answer is wrong.",
)
