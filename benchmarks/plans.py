"""How close a plan's two sizes are, on settings that nothing was tuned on."""

import time
from typing import Any

from benchmarks.harness import Measurement, within
from bordatheory.output.table import Table
from bordatheory.planning.gaps import reference_gaps
from bordatheory.planning.survey import random_plans

_SETTINGS, _SEED = 600, 26


def _survey(proof: str) -> tuple[Table[dict[str, Any]], float]:
    start = time.process_time()
    drawn = random_plans(_SETTINGS, seed=_SEED, proof=proof)
    return drawn, (time.process_time() - start) / _SETTINGS


def measure() -> list[Measurement]:
    (drawn, seconds), (in_coq, _) = _survey("any"), _survey("coq")
    return [
        within("sufficient over necessary, geometric mean", "ratio", drawn.mean_ratio, 1, 2),
        within("the same, 95th percentile", "ratio", drawn.ratio_95, 1, 4.2),
        within("the same, largest", "ratio", drawn.largest_ratio, 1, 10),
        within("the geometric mean with --proof coq", "ratio", in_coq.mean_ratio, 1, 3),
        within("a row of plan, against a second", "s", seconds, 1, 1.5),
        within("the reference settings, in α", "ratio", float(reference_gaps().mean_sharp_ratio), 1, 1.25),
    ]
