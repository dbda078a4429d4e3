"""W_a − W_b as a sum of independent terms, in either design: its moments and its generating function."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations, islice
from typing import Any

import sympy
from flint import fmpq

from bordatheory.exact.literal import plain
from bordatheory.exact.observations import points
from bordatheory.exact.pair_terms import Copies, Term, one_round
from bordatheory.limits import Limit
from bordatheory.model.ranking_models import HardInstance, Ranking, RankingModel, TiltedInstance
from bordatheory.model.scoring import Beta
from bordatheory.numerics.balls import to_fmpq, to_fraction
from bordatheory.output.cells import is_symbolic
from bordatheory.symbols import General
from bordatheory.work.progress import track


def _companies(model: RankingModel, pair: set[int], size: int) -> Iterator[tuple[Ranking, int]]:
    """Sets of so many other items, each with how many sets it stands for."""
    others = (item for item in model.items if item not in pair)
    if not _has_two_kinds(model):
        yield from ((company, 1) for company in combinations(others, size))
        return
    top: frozenset[int] = model.top  # type: ignore[attr-defined]
    high, low = sorted(top - pair), list(islice((item for item in others if item not in top), size))
    for tops in range(size + 1):
        if count := math.comb(len(high), tops) * math.comb(model.n - 2 - len(high), size - tops):
            yield (*high[:tops], *low[: size - tops]), count


def _has_two_kinds(model: RankingModel) -> bool:
    """Whether a ranking's chance depends only on which places hold top items. A subclass may have another law."""
    return type(model) in (HardInstance, TiltedInstance)


def rounds_terms(model: RankingModel, a: int, b: int, scores: Beta, p: Fraction) -> Copies:
    """What one round adds to W_a − W_b: a term for each subset that holds a or b, with equal ones counted together."""
    n, m = model.n, model.m
    subsets = 3 * m if _has_two_kinds(model) else math.comb(n, m) - math.comb(n - 2, m)
    # A hard instance may have more top items than can be listed.
    Limit.ENUMERATED.check(max(subsets * math.factorial(m), model.k if type(model) is HardInstance else 0))
    slots = (
        (tuple(sorted(held + company)), count)
        for held in ((a,), (b,), (a, b))
        for company, count in _companies(model, {a, b}, m - len(held))
    )

    @cache
    def lead(places: Ranking) -> Fraction:
        return points(places, a, scores) - points(places, b, scores)

    def lead_in(ranking: Ranking) -> Fraction:
        return lead(tuple(item if item in (a, b) else 0 for item in ranking))

    laws: Counter[frozenset[tuple[Fraction, Fraction]]] = Counter()
    for subset, count in track(slots, "subsets", None if _has_two_kinds(model) else subsets):
        laws[frozenset(one_round(model, subset, p, lead_in).law.items())] += count
    return [(_tidied(law), count) for law, count in laws.items()]


def _tidied(law: Iterable[tuple[Fraction, Any]]) -> Term:
    """Without the values that cannot occur."""
    chances = ((value, plain(chance)) for value, chance in law)
    return Term(dict(sorted((value, chance) for value, chance in chances if chance != 0)))


def random_subset_term(model: RankingModel, one_of_each: Copies) -> Term:
    """What one ranking of a random subset adds, from the terms of a round in which every subset is seen."""
    subsets = math.comb(model.n, model.m)
    parts = defaultdict(list, {Fraction(0): [(Fraction(1), math.comb(model.n - 2, model.m))]})
    for term, count in one_of_each:
        for value, chance in term.law.items():
            parts[value].append((chance, count))
    return _tidied((value, total(chances) / subsets) for value, chances in parts.items())


def total(parts: Iterable[tuple[Any, int]]) -> Any:
    """Σ value·count, as a Fraction or a sympy expression."""
    number, symbolic = fmpq(0), []
    for value, count in parts:
        if is_symbolic(value):
            symbolic.append(value * count)
        else:
            number += to_fmpq(value) * count
            # Python reduces a fraction in quadratic time.
            Limit.ENUMERATED_BITS.check(number.height_bits() ** 2, "this model's fractions grow too long")
    return sympy.Add(to_fraction(number), *symbolic) if symbolic else to_fraction(number)


def generating_function(copies: Copies, size: Any = 1) -> sympy.Lambda:
    """λ ↦ E exp(λ·S), where S adds up `size` times as many copies."""
    Limit.MGF_FACTORS.check(len(copies))
    given = sympy.Tuple(size, *(chance for term, _ in copies for chance in term.law.values()))
    names, lamda = {symbol.name for symbol in given.free_symbols}, General.lamda
    while lamda.name in names:
        lamda = sympy.Symbol(f"{lamda.name}0", real=True)
    growth = cache(lambda value: sympy.exp(lamda * value))
    factors = (
        sympy.Add(*(growth(value) * chance for value, chance in term.law.items())) ** (size * count)
        for term, count in copies
    )
    return sympy.Lambda(lamda, sympy.Mul(*factors))
