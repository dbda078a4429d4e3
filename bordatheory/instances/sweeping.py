"""A row for each setting and each value of a family's parameter."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bordatheory import symbols
from bordatheory.model.scoring import Scoring
from bordatheory.model.setting import Setting
from bordatheory.model.sweep import RowType, sweep
from bordatheory.numerics.reading import Numbers
from bordatheory.output.cells import is_symbolic


def swept(
    make_row: Callable[..., RowType],
    beta: Scoring,
    axes: dict[str, Numbers],
    name: str,
    values: Any,
    check_cost: Callable[[list[Setting]], None],
) -> tuple[list[RowType], list[str]]:
    """The family's parameter is one more axis; or it stays a symbol, which it does by default."""
    if values is None or (is_symbolic(values) and not values.is_Number):
        symbol = getattr(symbols, name) if values is None else values
        return sweep(partial(make_row, **{name: symbol}), beta, axes, check_cost)
    return sweep(make_row, beta, {**axes, name: values}, check_cost)
