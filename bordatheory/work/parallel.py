"""An ordered map over worker processes."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from bordatheory.errors import InputError
from bordatheory.work.progress import track

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_JOBS = 1024


def worker_count(jobs: int) -> int:
    """`jobs=-1` means every core."""
    if jobs != -1 and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be from 1 to {MAX_JOBS}, or -1 for every core, not {jobs}")
    return (os.cpu_count() or 1) if jobs == -1 else jobs


def parallel_map(
    function: Callable[[Task], Result], tasks: Sequence[Task], jobs: int, label: str
) -> Iterable[Result]:
    """Results in the order of `tasks`, as they arrive. `jobs=-1` uses every core."""
    if worker_count(jobs) == 1 or len(tasks) <= 1:
        return track(map(function, tasks), label, len(tasks))
    from joblib import Parallel, delayed

    results = Parallel(n_jobs=jobs, return_as="generator")(delayed(function)(task) for task in tasks)
    return track(results, label, len(tasks))
