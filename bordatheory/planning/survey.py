"""How far apart a plan's sufficient and necessary sizes are, on settings drawn at random."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from random import Random
from statistics import geometric_mean
from typing import Any

from bordatheory.limits import Limit
from bordatheory.model.setting import Setting
from bordatheory.numerics.randomness import read_seed
from bordatheory.numerics.reading import Number, read_integer
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.planning.table import plan
from bordatheory.sharp.upper.places import largest_gap
from bordatheory.work.progress import track

_RULES = ("linear", "dowdall", "quadratic", "plurality")
_ERRORS = ("0.1", "0.05", "0.01", "1e-3", "1e-6")
_MOST_IN_FULL = 33


def _between(random: Random, low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))


def random_questions(seed: int) -> Iterator[dict[str, Any]]:
    """A quarter rank all of at most 33 items, and a third have a tolerance."""
    random = Random(f"plans {seed}")
    while True:
        is_full, tolerance = random.random() < 1 / 4, random.choice((0, 0, 0, 0, 0, 0, 1, 1, 2))
        n = round(_between(random, 5 + tolerance, _MOST_IN_FULL if is_full else 500))
        m, beta = n if is_full else random.randint(2, min(n, 10)), random.choice(_RULES)
        k = random.choice([k for k in (1, 3, 5, 10, n // 2, n - 1) if tolerance < k < n - tolerance])
        setting = Setting(n, m, k, beta=beta)
        gap = f"{_between(random, 0.01, 0.2) * float(1 - setting.beta[-1]):.3g}"
        question = {"n": n, "m": m, "k": k, "tolerance": tolerance, "beta": beta, "gap": gap}
        if 2 * Fraction(gap) < largest_gap(setting):
            yield {**question, "error": random.choice(_ERRORS)}


def random_plans(random: Number, seed: Number = 0, proof: str = "any") -> Table[dict[str, Any]]:
    """The plans for so many seeded random settings, with how far apart their two sizes are."""
    count = read_integer(random, "random", minimum=1)
    Limit.CERTIFIED_ROWS.check(count)
    rows = []
    for question in track(list(islice(random_questions(read_seed(seed)), count)), "settings"):
        (row,) = plan(**question, proof=proof)
        sizes = {key: row[key] for key in (*question, "rankings", "rankings_necessary")}
        # Where a guess suffices, both sizes are 0, and they agree.
        rows.append({**sizes, "ratio": round(max(row["rankings"], 1) / (row["rankings_necessary"] or 1), 2)})
    ratios = sorted(row["ratio"] for row in rows)
    facts = {
        "seed": read_seed(seed),
        "mean_ratio": round(geometric_mean(ratios), 2),
        "ratio_90": ratios[math.ceil(0.9 * count) - 1],
        "ratio_95": ratios[math.ceil(0.95 * count) - 1],
        "largest_ratio": ratios[-1],
    }
    summary = (
        "The sufficient size is {mean_ratio} times the necessary one as a geometric mean, {ratio_90} times at the "
        "90th percentile, and at most {largest_ratio} times (seed {seed})."
    )
    return Table(
        rows,
        f"Plans for {count:,} random settings",
        Layout(decimals=["gap", "error"]),
        summary.format(**facts),
        facts=facts,
    )
