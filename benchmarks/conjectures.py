"""How often `check` refutes an inequality whose constant is 0.1% too tight."""

import time
from collections import Counter
from random import Random

import bordatheory as bt
from benchmarks.harness import Measurement, within
from benchmarks.inequalities import inequality
from bordatheory.work.parallel import parallel_map

_STATEMENTS = 200
_SLACK = 0.001


def verdicts(seed: str) -> tuple[str, str, float]:
    """On the false statement and the true one, and the seconds of the slower."""
    statement, assumptions = inequality(Random(seed))
    found, seconds = [], []
    for times in (1 - _SLACK, 1 + _SLACK):
        start = time.process_time()
        found.append(bt.check(statement(times), assumptions)[0].verdict.value)
        seconds.append(time.process_time() - start)
    return found[0], found[1], max(seconds)


def _share(name: str, count: int, least: float = 0, most: float = 1) -> Measurement:
    share, target = count / _STATEMENTS, f"≥ {least}" if least else "0" if not most else "none"
    return Measurement(name, "statements", count, _STATEMENTS, share, target, least <= share <= most)


def measure() -> list[Measurement]:
    seeds = [f"held out {number}" for number in range(_STATEMENTS)]
    *found, seconds = zip(*parallel_map(verdicts, seeds, -1, "statements"), strict=True)
    false, true = map(Counter, found)
    return [
        _share("false statements that are refuted", false["refuted"], least=0.95),
        _share("false statements that are proved", false["proved"], most=0),
        _share("true statements that are refuted", true["refuted"], most=0),
        _share("true statements that are proved", true["proved"]),
        _share("true statements that are undecided", true["undecided"]),
        within("the slowest check, against 15 s", "s", max(seconds), 15, 1),
    ]
