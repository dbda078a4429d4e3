"""What every benchmark shares. A benchmark is a module here with `measure() -> list[Measurement]`."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple


class Measurement(NamedTuple):
    name: str
    unit: str
    ours: float
    baseline: float
    ratio: float
    target: str
    met: bool


def faster(name: str, unit: str, ours: float, baseline: float, times: float) -> Measurement:
    """The target that ours takes at most 1/`times` of the baseline."""
    ratio = baseline / ours
    return Measurement(name, unit, ours, baseline, ratio, f"≥ {times:g}", ratio >= times)


def within(name: str, unit: str, ours: float, baseline: float, times: float) -> Measurement:
    """The target that ours takes at most `times` the baseline."""
    ratio = ours / baseline
    return Measurement(name, unit, ours, baseline, ratio, f"≤ {times:g}", ratio <= times)


def share(name: str, count: int, total: int, least: float = 0, most: float = 1) -> Measurement:
    target = f"≥ {least:g}" if least else f"≤ {most:g}" if most < 1 else "none"
    return Measurement(name, "cases", count, total, count / total, target, least <= count / total <= most)


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least processor time of a few runs, which other load on the machine disturbs little."""

    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def command_seconds(*arguments: str) -> float:
    """The same for a whole Python process."""

    def once() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return min(once() for _ in range(3))
