"""Searches a grid of parameters for the smallest counterexample to a user's statement."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import permutations, product
from random import Random
from typing import Any

from bordatheory.algebra.syntax import (
    Comparison,
    Condition,
    comparisons,
    names_in,
    parse_condition,
    parse_statement,
)
from bordatheory.checking.cases import examine
from bordatheory.checking.claim import Case, Claim, Finding, Origin, SignedCase
from bordatheory.checking.conjectures.evaluation import EXACT_QUANTITIES, NAMED_FORMULAS, Evaluator
from bordatheory.checking.grid import scoring_vectors, sizes
from bordatheory.checking.runner import ClaimRow, run_claim
from bordatheory.checking.tables import claim_table
from bordatheory.errors import InputError, LimitError, UndecidedError, UndefinedError
from bordatheory.model.scoring import scoring_label
from bordatheory.model.setting import check_sizes
from bordatheory.numerics.reading import read_numbers
from bordatheory.output.table import Table
from bordatheory.work.progress import track

# Each parameter's values, plainest first, and the test of a value that an assumption names.
_AXES: dict[str, tuple[str, Callable[[Fraction], bool]]] = {
    "p": ("1,1/2,1/100,9/10", lambda p: 0 < p <= 1),
    "r": ("1,3,1000", lambda r: r >= 1),
    "delta": ("1/2,1/3,1/100,9/10,999/1000", lambda delta: 0 <= delta <= 1),
    "alpha": ("1,3,1/10,1/100,10", lambda alpha: 0 < alpha <= 1000),
    "gamma": ("14,1,0", lambda gamma: gamma >= 0),
    "error": ("1/7,1/2,1/1000", lambda error: 0 < error < 1),
    "tolerance": ("0,1,2", lambda tolerance: tolerance >= 0),
    "nu1": ("1/2,1/4,9/10", lambda nu: 0 < nu < 1),
    "nu2": ("1/2,1/4,9/10", lambda nu: 0 < nu < 1),
}
_WHOLE = ("n", "m", "k", "r", "tolerance")
PARAMETERS = ("n", "m", "k", *_AXES)

_LARGE_ITEMS = (12, 20, 60, 1000, 10**6)
_LARGE_SIZES = (2, 3, 5, 10, 50)
_MAX_NAMED_SIZE = 1000


@dataclass(frozen=True)
class _Depth:
    every_size_to: int
    points_per_size: int


_DEPTHS = {False: _Depth(9, 60), True: _Depth(20, 200)}


def _parameters_of(name: str) -> Collection[str]:
    if name in NAMED_FORMULAS:
        return NAMED_FORMULAS[name].parameters
    return EXACT_QUANTITIES.get(name, (name,))


NAMES = [
    name
    for name in (*PARAMETERS, *EXACT_QUANTITIES, *NAMED_FORMULAS)
    if set(_parameters_of(name)) <= {*PARAMETERS, "beta"}
]


def _named_values(all_comparisons: Sequence[Comparison]) -> dict[str, list[Fraction]]:
    """Values at and beside each constant that a parameter is compared with, as in `n >= 100`."""
    named: dict[str, list[Fraction]] = {name: [] for name in PARAMETERS}
    for comparison in all_comparisons:
        for name, other in permutations((comparison.left, comparison.right)):
            if isinstance(name, str) and name in named and not names_in(other):
                value = Evaluator({}).case(Comparison(other, "==", other)).actual
                if isinstance(value, Fraction) and name in _WHOLE:
                    named[name] += [Fraction(math.floor(value) + step) for step in (0, 1, -1)]
                elif isinstance(value, Fraction):
                    named[name] += [value, value * Fraction(999, 1000), value * Fraction(1001, 1000)]
    return named


def _sizes(depth: _Depth, named: dict[str, list[Fraction]]) -> list[tuple[int, int, int]]:
    found = set(sizes(depth.every_size_to))
    for n in (*_LARGE_ITEMS, *map(int, named["n"])):
        ms = (*_LARGE_SIZES, *([n - 1, n] if n <= max(_LARGE_SIZES) else []), *map(int, named["m"]))
        for m, k in product(ms, (1, 3, n // 2, n - 1, *map(int, named["k"]))):
            with suppress(InputError):
                check_sizes(n, m, k)
                found.add((n, m, k))
    return sorted(size for size in found if size[1] <= _MAX_NAMED_SIZE)


def _grid(all_comparisons: Sequence[Comparison], depth: _Depth) -> Iterator[dict[str, Any]]:
    """Points in order of n, m and k, with only the parameters that matter."""
    names = {name for c in all_comparisons for name in names_in(c.left) | names_in(c.right)}
    used = {parameter for name in names for parameter in _parameters_of(name)}
    used |= {"m"} if "beta" in used else set()
    named = _named_values(all_comparisons)
    axes: dict[str, Sequence[Any]] = {
        name: list(dict.fromkeys(filter(valid, read_numbers(values, name) + named[name])))
        for name, (values, valid) in _AXES.items()
        if name in used
    }
    seen = {
        tuple((name, value) for name, value in zip("nmk", size, strict=True) if name in used): size
        for size in _sizes(depth, named)
    }
    random = Random(0)
    for size in track(list(map(dict, seen)), "sizes"):
        if "beta" in used:
            axes["beta"] = [scoring_label(beta) for beta in scoring_vectors(size["m"])]
        points = list(product(*axes.values()))
        if len(points) > depth.points_per_size and size.get("n", 0) > 3:
            points = [points[i] for i in sorted(random.sample(range(len(points)), depth.points_per_size))]
        for point in points:
            chosen = zip(axes, point, strict=True)
            yield size | {name: int(value) if name in _WHOLE else value for name, value in chosen}


def _search(statement: Sequence[Comparison], assumptions: Sequence[Condition], deep: bool) -> Finding:
    depth = _DEPTHS[deep]
    skipped: Counter[str] = Counter()

    def cases() -> Iterator[Case]:
        for inputs in _grid([*statement, *(c for a in assumptions for c in comparisons(a))], depth):
            evaluator = Evaluator(inputs)
            try:
                if all(map(evaluator.satisfies, assumptions)):
                    yield from [evaluator.case(comparison) for comparison in statement]
            except UndefinedError:
                skipped["a term is undefined or a formula's hypothesis fails"] += 1
            except LimitError:
                skipped["a term is too large to evaluate"] += 1
            except UndecidedError:
                yield SignedCase(inputs=inputs, actual=0, relation="==", printed=0, sign=None)

    method = f"search of a grid: every (n, m, k) to n = {depth.every_size_to}, and some to n = 10^6"
    finding = examine(cases(), method)
    notes = [f"Skipped {count:,} points where {reason}." for reason, count in skipped.items()]
    return replace(finding, note=" ".join([finding.note, *notes]).strip())


def check(statement: str, assume: str | Iterable[str] = (), deep: bool = False) -> Table[ClaimRow]:
    """Searches for a counterexample to a statement of your own.

    Args:
        statement: Such as `kl <= 2*r*p*h*delta**2/(1-delta**2)`. The left side is reported as `actual`.
        assume: Hypotheses, such as `2*k <= n`.
        deep: Whether to try more and larger cases.

    >>> import bordatheory as bt
    >>> bt.check("g <= h", assume="m == 2")[0].verdict.passed
    True
    """
    hypotheses = (assume,) if isinstance(assume, str) else tuple(assume)
    parsed = parse_statement(statement, NAMES)
    assumptions = [parse_condition(text, NAMES) for text in hypotheses]
    claim = Claim(
        id="conjecture",
        origin=Origin.USER,
        statement=statement,
        hypotheses=hypotheses,
        check=partial(_search, parsed, assumptions),
    )
    return claim_table([run_claim(claim, deep)])
