"""A row for each combination of listed values."""

import math
from collections.abc import Callable, Mapping
from itertools import product
from typing import Any, TypeVar

from bordatheory.errors import ImpossibleError
from bordatheory.limits import Limit
from bordatheory.model.scoring import Scoring, read_scoring
from bordatheory.model.setting import SETTING_KEYS, Setting, count_digits
from bordatheory.numerics.reading import Numbers, read_numbers
from bordatheory.work.progress import track

RowType = TypeVar("RowType")


def sweep(
    make_row: Callable[..., RowType],
    beta: Scoring,
    axes: Mapping[str, Numbers],
    check_cost: Callable[[list[Setting]], None] | None = None,
) -> tuple[list[RowType], list[str]]:
    """The rows, and a note on the impossible combinations that were skipped.

    `make_row` gets a Setting, and by keyword a value of each axis that is no part of one.
    `check_cost` sees the settings of all rows before any is made, and may raise LimitError.
    """
    rule = read_scoring(beta)
    values = {name: read_numbers(axis, name) for name, axis in axes.items()}
    total = math.prod(map(len, values.values()))
    Limit.SWEEP.check(total)
    own = {name: values.pop(name) for name in SETTING_KEYS if name in values}
    extras = _combinations(values)
    settings, reason, digits = [], "", 0.0
    for combination in _combinations(own):
        try:
            settings.append(Setting(**combination, beta=rule))
        except ImpossibleError as error:
            reason = reason or str(error)
            continue
        digits += count_digits(settings[-1].n, settings[-1].m) * len(extras)
        Limit.SWEEP_DIGITS.check(digits)
    if not settings:
        raise ImpossibleError(reason if total == 1 else f"no combination is possible: {reason}")
    tasks = list(product(settings, extras))
    if check_cost:
        check_cost([setting for setting, _ in tasks])
    rows = [make_row(setting, **extra) for setting, extra in track(tasks, "rows")]
    skipped = total - len(rows)
    note = f"Skipped {skipped:,} of {total:,} combinations as impossible; in the first, {reason}."
    return rows, [note] if skipped else []


def _combinations(values: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]
