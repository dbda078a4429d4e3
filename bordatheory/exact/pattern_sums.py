"""The scores and the divergence of a pattern law, as sums over its patterns. n and k may be sympy symbols."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from bordatheory.exact.literal import divergence
from bordatheory.model.pattern import Pattern, PatternLaw, patterns
from bordatheory.model.scoring import Beta
from bordatheory.numerics.logsum import LogSum


def _falling(x: Any, factors: int) -> Any:
    return math.prod((x - i for i in range(factors)), start=Fraction(1))


def pattern_scores(law: PatternLaw, beta: Beta, n: Any, k: Any) -> tuple[Any, Any]:
    """The associated score of a top item, and that of any other."""
    m = len(beta)

    def score(kind: int, alike: Any, unlike: Any) -> Any:
        points: dict[int, Any] = dict.fromkeys(range(1, m + 1), 0)
        for pattern in patterns(m):
            if kind in pattern:
                own = sum(score for score, held in zip(beta, pattern, strict=True) if held == kind)
                points[pattern.count(kind)] += law[pattern] * own
        total = sum(_falling(alike - 1, j - 1) * _falling(unlike, m - j) * x for j, x in points.items())
        return total / (m * _falling(n - 1, m - 1))

    return score(1, k, n - k), score(0, n - k, k)


class Company(NamedTuple):
    """The items of a ranking besides the two that a swap of top sets exchanges."""

    top: int
    rest: int

    def rankings(self, n: Any, k: Any) -> Any:
        """The ways to fill their places."""
        return _falling(k - 1, self.top) * _falling(n - k - 1, self.rest)


Changes = Mapping[Company, list[tuple[Pattern, Pattern]]]


def swap_changes(m: int) -> Changes:
    """For each company, a ranking's patterns before and after a swap, once for each placing of the swapped items."""

    def changed(pattern: Pattern, *places: int) -> Pattern:
        return tuple(1 - held if place in places else held for place, held in enumerate(pattern))

    def placings(pattern: Pattern) -> Iterator[tuple[int, ...]]:
        yield from ((place,) for place in range(m))
        yield from ((a, b) for a in range(m) for b in range(m) if pattern[a] > pattern[b])

    changes: dict[Company, list[tuple[Pattern, Pattern]]] = {}
    for pattern in patterns(m):
        for places in placings(pattern):
            others = [held for place, held in enumerate(pattern) if place not in places]
            company = Company(others.count(1), others.count(0))
            changes.setdefault(company, []).append((pattern, changed(pattern, *places)))
    return changes


def pattern_divergence(law: PatternLaw, m: int, n: Any, k: Any) -> LogSum:
    """KL between top sets one swap apart, for one observed ranking of each subset. It is sympy's if they are."""
    counts = {company: company.rankings(n, k) / math.factorial(m) for company in swap_changes(m)}
    return divergence(
        (counts[company], law[before], law[after])
        for company, pairs in swap_changes(m).items()
        for before, after in pairs
    )


def company_information(slopes: PatternLaw, m: int) -> dict[Company, Any]:
    """Under the law 1 + θ·slopes, what one company adds to the coefficient of θ² in that divergence."""
    return {
        company: sum((slopes[before] - slopes[after]) ** 2 for before, after in pairs)
        / Fraction(2 * math.factorial(m))
        for company, pairs in swap_changes(m).items()
    }


def pattern_information(slopes: PatternLaw, m: int, n: Any, k: Any) -> Any:
    """That coefficient, I."""
    return sum(company.rankings(n, k) * part for company, part in company_information(slopes, m).items())
