"""Scoring rules: named families, such as those of eq 41, and vectors of points."""

import re
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

from flint import fmpq

from bordatheory.errors import ImpossibleError, InputError
from bordatheory.numerics.balls import to_fraction
from bordatheory.numerics.reading import Number, read_numbers

Beta = tuple[Fraction, ...]
Scoring = str | Iterable[Number]
Scorings = Scoring | Iterable[Scoring]


@lru_cache(maxsize=1)
def _harmonic_numbers(count: int) -> list[fmpq]:
    return list(accumulate((fmpq(1, term) for term in range(1, count)), initial=fmpq(0)))


def _savage(j: Any, m: Any) -> Any:
    """H_{m−j}/H_{m−1}, where H_i = 1 + 1/2 + … + 1/i."""
    if isinstance(j, Fraction):
        harmonic = _harmonic_numbers(m)
        return to_fraction(harmonic[m - int(j)] / harmonic[-1])
    import sympy

    return sympy.harmonic(m - j) / sympy.harmonic(m - 1)


# The score of place j among m, for fractions or symbols.
FAMILIES: dict[str, Callable[[Any, Any], Any]] = {
    "linear": lambda j, m: (m - j) / (m - 1),
    "linear-positive": lambda j, m: (m - j + 1) / m,
    "dowdall": lambda j, _: 1 / j,
    "hyperbolic": lambda j, m: (2 * m - 2) / (j + m - 2) - 1,
    "quadratic": lambda j, m: (m * m - j * j) / (m * m - 1),
    "savage": _savage,
}
_TOP = re.compile(r"plurality|top-([1-9]\d{0,8})")


def read_scoring(scoring: Scoring) -> str | Beta:
    """A family's name, or a vector divided by its first entry. Neither depends on m yet."""
    if isinstance(scoring, str):
        name = scoring.strip().lower()
        if name in FAMILIES or _TOP.fullmatch(name):
            return name
        if "," not in name:
            raise InputError(
                f"unknown beta {scoring!r}; use {', '.join(FAMILIES)}, plurality, top-i, or a vector such as 1,1/2,0"
            )
    points = read_numbers(scoring, "beta")
    for place, (higher, lower) in enumerate(pairwise(points), start=2):
        if lower > higher:
            raise InputError(f"beta must not increase, but place {place} scores {lower}, after {higher}")
    if points[0] <= 0 or points[-1] < 0:
        raise InputError("beta must start with a positive score and have no negative one")
    return tuple(point / points[0] for point in points)


def read_scorings(scorings: Scorings) -> list[str | Beta]:
    """One rule or several, each once: names with commas between them, or a list of rules. Numbers are one vector."""
    given: Any = list(scorings) if isinstance(scorings, Iterator) else scorings
    parts = given.split(",") if isinstance(given, str) else list(given) if isinstance(given, Iterable) else []
    are_rules = [
        "," in part or part.strip()[:1].isalpha() if isinstance(part, str) else isinstance(part, Iterable)
        for part in parts
    ]
    if not (parts and are_rules[0]):
        return [read_scoring(given)]
    if not all(are_rules):
        raise InputError("beta mixes rules and numbers; give each vector as a --beta, or a list, of its own")
    return list(dict.fromkeys(map(read_scoring, parts)))


def scoring_vector(scoring: Scoring, m: int) -> Beta:
    """β₁ … β_m, with 1 = β₁ ≥ … ≥ β_m ≥ 0."""
    rule = read_scoring(scoring)
    if isinstance(rule, str):
        return _family_vector(rule, m)
    if len(rule) != m:
        raise ImpossibleError(f"beta has {len(rule)} entries, but m = {m}")
    return rule


@lru_cache(maxsize=256)
def _family_vector(name: str, m: int) -> Beta:
    if m < 2:
        raise ImpossibleError(f"m must be at least 2, not {m}")
    if name in FAMILIES:
        return tuple(FAMILIES[name](Fraction(place), m) for place in range(1, m + 1))
    if (scored := places_scored(name)) > m:
        raise ImpossibleError(f"beta = {name} scores more places than a ranking of m = {m} has")
    return tuple(Fraction(place <= scored) for place in range(1, m + 1))


def places_scored(name: str) -> int:
    """The i of top-i."""
    return int(name.partition("-")[2] or 1)


def scoring_label(scoring: Scoring) -> str:
    """Text that `--beta` reads back as the same rule."""
    rule = read_scoring(scoring)
    return rule if isinstance(rule, str) else ",".join(map(str, rule))
