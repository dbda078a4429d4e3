"""Our answer to which pattern law is hardest: the tilted one."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations, product

from flint import fmpq_mat

from bordatheory.checking.cases import case
from bordatheory.checking.claim import Case
from bordatheory.checking.written import written_claim
from bordatheory.exact.literal import associated_scores
from bordatheory.model.pattern import Pattern, PatternModel, patterns
from bordatheory.model.point import Point
from bordatheory.model.scoring import scoring_vector
from bordatheory.numerics.balls import to_fmpq, to_fraction
from bordatheory.paper import refinements


def _directions(m: int, n: int, k: int) -> list[dict[Pattern, int]]:
    """A basis of the slopes: on the patterns that occur, each less the first with as many top items."""
    found = []
    for held in range(max(0, m - n + k), min(k, m) + 1):
        first, *others = (top for top in patterns(m) if sum(top) == held)
        found += [{top: (top == other) - (top == first) for top in patterns(m)} for other in others]
    return found


def _most_signal(n: int, m: int, k: int, rule: str) -> Fraction:
    """The largest ρG²/I over all slopes, as the quadratic programme gᵀQ⁻¹g with g and Q from every ranking."""
    directions, tops = _directions(m, n, k), [{*range(1, k), last} for last in (k, n)]
    gaps = []
    for slopes in directions:
        scores = associated_scores(PatternModel(n, m, tops[0], {x: 1 + s for x, s in slopes.items()}), rule)
        gaps.append([to_fmpq(scores[0] - scores[-1])])
    seen = [[tuple(int(a in top) for a in v) for top in tops] for v in permutations(range(1, n + 1), m)]
    changes = fmpq_mat([[slopes[before] - slopes[after] for before, after in seen] for slopes in directions])
    g, information = fmpq_mat(gaps), changes * changes.transpose() / (2 * math.factorial(m))
    return math.comb(n - 1, m - 1) * to_fraction((g.transpose() * information.solve(g))[0, 0])


def _cases(deep: bool) -> Iterator[Case]:
    for m, extra, rule in product(range(2, 6 if deep else 5), range(3), ("linear", "dowdall", "plurality")):
        for k in range(1, n := m + extra):
            beta = scoring_vector(rule, m)
            printed = Point(n=n, m=m, k=k, beta=beta).rational(refinements.BEST_PATTERN_SIGNAL)
            yield case(_most_signal(n, m, k, rule), "==", printed, n=n, m=m, k=k, beta=rule)


BEST_PATTERN = written_claim(
    "docs/proofs/patterns.md",
    "best-pattern",
    "the best law",
    r"Among pattern laws with the gap $G\theta$ and the divergence $rpI\theta^2$ near $\theta = 0$, the largest "
    r"$\rho G^2/I$ is $\mathrm{Var}(\beta)\,n/(n-1)$, and the tilted law attains it.",
    _cases,
    "the exact optimum over all slopes, from every ranking",
    "the Cauchy-Schwarz inequality",
)

CLAIMS = (BEST_PATTERN,)
