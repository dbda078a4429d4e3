"""Bound tables, the exact engines, and start-up."""

import resource
import subprocess
import sys
from collections.abc import Sequence
from fractions import Fraction
from itertools import permutations

import sympy

from benchmarks.harness import Measurement, cpu_seconds, faster, within
from bordatheory import symbols
from bordatheory.exact.plackett_luce import exact_scores, plackett_luce_scores
from bordatheory.model.ranking_models import PlackettLuce
from bordatheory.model.scoring import Beta, scoring_vector
from bordatheory.paper import formulas as paper
from bordatheory.paper.bounds import BoundRow, bounds

# Every formula whose value stands in a row of the bound table.
_ROW_FORMULAS = ["q", "rho", "g", "h", "p0", "threshold", "hoeffding", "bernstein", "theorem_1", "alpha_bar"]


def _by_sympy(row: BoundRow) -> list[sympy.Expr]:
    point = {getattr(symbols, name): sympy.Rational(row[name]) for name in ("n", "m", "k", "p", "r", "alpha")}
    scores = {
        symbols.beta[t]: sympy.Rational(b) for t, b in enumerate(scoring_vector(row.beta, row.m), start=1)
    }
    return [
        paper.FORMULAS[name].expression.subs(point).doit().subs(scores).evalf(17) for name in _ROW_FORMULAS
    ]


def _table() -> Measurement:
    def table() -> Sequence[BoundRow]:
        return bounds(n="10:259", m="2:6", k=3, p="0.2,1", r=10, alpha="1:4")

    rows = table()
    sample = rows[::199]
    ours = cpu_seconds(table, repeats=2) / len(rows)
    baseline = cpu_seconds(lambda: [_by_sympy(row) for row in sample], repeats=1) / len(sample)
    return faster(
        f"{len(rows):,}-row bound table against sympy subs and evalf",
        "ms a row",
        1e3 * ours,
        1e3 * baseline,
        20,
    )


def _command_seconds(*arguments: str) -> float:
    def once() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return min(once() for _ in range(3))


def _hard_instance_seconds(n: str, m: str) -> float:
    return _command_seconds(*f"-m bordatheory instance hard --n {n} --m {m} --k 2 --delta 1/3".split())


def _by_permutations(model: PlackettLuce, beta: Beta) -> list[Fraction]:
    totals = [Fraction(0)] * model.n
    for ranking in permutations(model.items, model.m):
        probability = model.probability(ranking)
        for item, score in zip(ranking, beta, strict=True):
            totals[item - 1] += score * probability
    return totals


def _plackett_luce() -> list[Measurement]:
    # Dowdall's rule needs sets of every size; the linear rule would need pairs alone.
    small, large = PlackettLuce("16:27", 6), PlackettLuce([1.01**item for item in range(200)], 10)
    enumeration = cpu_seconds(lambda: _by_permutations(small, scoring_vector("dowdall", 6)), repeats=1)
    exact = cpu_seconds(lambda: exact_scores(small, "dowdall"))
    certified = cpu_seconds(lambda: plackett_luce_scores(large, "dowdall"))
    return [
        faster(
            "exact Plackett-Luce scores, n = 12, m = 6, against permutations", "s", exact, enumeration, 50
        ),
        faster(
            "certified Plackett-Luce scores, n = 200, m = 10, against the same",
            "s",
            certified,
            enumeration,
            5,
        ),
    ]


def measure() -> list[Measurement]:
    large, small = _hard_instance_seconds("1e6", "50"), _hard_instance_seconds("6", "3")
    help_time = _command_seconds("-m", "bordatheory", "--help")
    return [
        _table(),
        faster("--help against importing sympy", "s", help_time, _command_seconds("-c", "import sympy"), 1),
        within("instance hard at n = 10^6, m = 50, against n = 6", "s", large, small, 3),
        *_plackett_luce(),
    ]
