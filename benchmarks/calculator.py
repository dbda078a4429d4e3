"""The exact engines and start-up."""

from collections.abc import Sequence
from itertools import combinations

from flint import fmpq

from benchmarks.harness import Measurement, command_seconds, cpu_seconds, faster, within
from bordatheory.exact.plackett_luce import exact_scores, plackett_luce_scores
from bordatheory.model.ranking_models import PlackettLuce
from bordatheory.model.scoring import Beta, scoring_vector
from bordatheory.numerics.balls import to_fmpq


def _hard_instance_seconds(n: str, m: str) -> float:
    return command_seconds(*f"-m bordatheory instance hard --n {n} --m {m} --k 2 --delta 1/3".split())


def _pattern_families() -> list[Measurement]:
    laws = ("eq-59", "best", "plackett-luce", "1 + theta*(3*top[1] - top[2] - 2*top[5])")
    command = ["-m", "bordatheory", "instance", "pattern", "--m", "6", "--beta", "dowdall", "--law"]
    return [
        within(f"the law {law} at m = 6, against 5 s", "s", command_seconds(*command, law), 5, 1)
        for law in laws
    ]


def _by_permutations(weights: Sequence[int], beta: Beta) -> list[fmpq]:
    """As a careful user would write it: flint's rationals, and the rankings' shared beginnings visited once."""
    totals, scores = [fmpq(0)] * len(weights), list(map(to_fmpq, beta))

    def visit(rest: tuple[int, ...], chance: fmpq) -> None:
        whole = sum(weights[item] for item in rest)
        for index, item in enumerate(rest):
            first = chance * weights[item] / whole
            totals[item] += scores[-len(rest)] * first
            visit(rest[:index] + rest[index + 1 :], first)

    for subset in combinations(range(len(weights)), len(beta)):
        visit(subset, fmpq(1))
    return totals


def _plackett_luce() -> list[Measurement]:
    # Dowdall's rule needs sets of every size; the linear rule would need pairs alone.
    small, large = PlackettLuce("16:27", 6), PlackettLuce([1.01**item for item in range(200)], 10)
    enumeration = cpu_seconds(
        lambda: _by_permutations(small.whole_weights, scoring_vector("dowdall", 6)), repeats=1
    )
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
    help_time = command_seconds("-m", "bordatheory", "--help")
    return [
        faster("--help against importing sympy", "s", help_time, command_seconds("-c", "import sympy"), 1),
        within("instance hard at n = 10^6, m = 50, against n = 6", "s", large, small, 3),
        *_plackett_luce(),
        *_pattern_families(),
    ]
