"""The rankings at which `rank` is certain in half of all studies, against a prototype and an asymptotic test."""

import math
from collections.abc import Callable
from statistics import geometric_mean
from typing import NamedTuple

import bordatheory as bt
from benchmarks.harness import Measurement, within

_TRIALS = 500


class Study(NamedTuple):
    n: int
    m: int
    k: int
    strength: Callable[[int], float]
    planned: int
    """What a floating-point prototype of the procedure needed."""
    asymptotic: int
    """What a step-down max-t test needed, which has no guarantee at a finite size."""


STUDIES = {
    "A": Study(8, 4, 3, lambda i: -0.3 * i, 1141, 728),
    "B": Study(10, 2, 1, lambda i: -0.4 * i, 5614, 3601),
    "C": Study(20, 4, 3, lambda i: -0.2 * i, 9214, 8184),
    "D": Study(20, 20, 5, lambda i: -0.15 * i, 1439, 1328),
    "E": Study(30, 6, 5, lambda i: 0.5 * (i <= 5), 3259, 2479),
    "F": Study(50, 5, 5, lambda i: -0.06 * i + 0.3 * (i <= 5), 8338, 6984),
    "G": Study(100, 5, 10, lambda i: -0.03 * i + 0.4 * (i <= 10), 15952, 13572),
}


def _needed(study: Study) -> float:
    weights = [f"{math.exp(study.strength(item)):.6g}" for item in range(1, study.n + 1)]
    model = bt.PlackettLuce(weights, study.m)
    return bt.verdict_size(model, study.k, "0.5", trials=_TRIALS, seed=1, jobs=-1)[0].rankings or math.inf


def measure() -> list[Measurement]:
    ours = {name: _needed(study) for name, study in STUDIES.items()}
    asymptotic = geometric_mean(study.asymptotic for study in STUDIES.values())
    return [
        *(
            within(f"study {name}, against the prototype", "rankings", ours[name], s.planned, 1.1)
            for name, s in STUDIES.items()
        ),
        within(
            "their geometric mean, against the asymptotic test",
            "rankings",
            geometric_mean(ours.values()),
            asymptotic,
            1,
        ),
    ]
