"""A row for each combination of listed values."""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import Any, TypeVar

from bordatheory.errors import ImpossibleError
from bordatheory.limits import Limit
from bordatheory.model.scoring import (
    Scoring,
    Scorings,
    read_scoring,
    read_scorings,
    scoring_label,
    scoring_vector,
)
from bordatheory.model.setting import SETTING_KEYS, Setting, check_rate, check_sizes, count_digits
from bordatheory.numerics.columns import Axis
from bordatheory.numerics.reading import Numbers, read_integer, read_numbers
from bordatheory.work.progress import track

RowType = TypeVar("RowType")
# The rule for a row's values. It raises ImpossibleError for a row that is to be skipped.
RuleOfRow = Callable[[Mapping[str, Any]], Scoring]

# About a second's work at a time, counted in rows and in the digits of their counts.
_BLOCK_ROWS = 20_000
_BLOCK_DIGITS = 1_000_000


class Sweep:
    """The possible combinations of n, m, k and any further axes, with the last axis changing fastest."""

    def __init__(self, beta: Scoring | RuleOfRow, axes: Mapping[str, Numbers]) -> None:
        self._rule = beta if callable(beta) else read_scoring(beta)
        names = [*(name for name in SETTING_KEYS if name in axes), *axes]
        self.values: dict[str, list[Any]] = {
            name: read_numbers(axes[name], name) for name in dict.fromkeys(names)
        }
        total = math.prod(map(len, self.values.values()))
        Limit.SWEEP.check(total)
        for name in self.values.keys() & set("nmkr"):
            self.values[name] = [
                read_integer(value, name, 1 if name == "r" else None) for value in self.values[name]
            ]
        self._reason, self.digits = "", 0.0
        others = list(product(*(self._possible(name) for name in self.values if name not in ("n", "m", "k"))))
        self.rows = [size + other for size in self._sizes(len(others)) for other in others]
        """Each holds an index into each axis."""
        if callable(beta):
            self.rows = [row for row in self.rows if self._passes(self._rule_in, row)]
        if not self.rows:
            raise ImpossibleError(
                self._reason if total == 1 else f"no combination is possible: {self._reason}"
            )
        skipped = total - len(self.rows)
        note = f"Skipped {skipped:,} of {total:,} combinations as impossible; in the first, {self._reason}."
        self.notes = [note] if skipped else []

    def _passes(self, check: Callable[..., object], *values: Any) -> bool:
        try:
            check(*values)
        except ImpossibleError as error:
            self._reason = self._reason or str(error)
            return False
        return True

    def _possible(self, name: str) -> list[int]:
        return [
            i for i, value in enumerate(self.values[name]) if name != "p" or self._passes(check_rate, value)
        ]

    def _sizes(self, rows_each: int) -> Iterator[tuple[int, ...]]:
        for (i, n), (j, m), (place, k) in product(*(enumerate(self.values[name]) for name in "nmk")):
            if self._passes(check_sizes, n, m, k) and self._passes(self._check_rule, m):
                self.digits += count_digits(n, m) * rows_each
                Limit.SWEEP_DIGITS.check(self.digits)
                yield i, j, place

    def _check_rule(self, m: int) -> None:
        if not callable(self._rule):
            scoring_vector(self._rule, m)

    def _given(self, row: tuple[int, ...]) -> dict[str, Any]:
        return {name: values[index] for (name, values), index in zip(self.values.items(), row, strict=True)}

    def _rule_in(self, row: tuple[int, ...]) -> Scoring:
        if not callable(self._rule):
            return self._rule
        scoring_vector(rule := self._rule(given := self._given(row)), given["m"])
        return rule

    def _rules(self, rows: list[tuple[int, ...]]) -> Axis:
        if not callable(self._rule):
            return Axis([scoring_label(self._rule)], [0] * len(rows))
        labels: dict[str, int] = {}
        chosen = [labels.setdefault(scoring_label(self._rule_in(row)), len(labels)) for row in rows]
        return Axis(list(labels), chosen)

    def settings(self) -> Iterator[tuple[Setting, dict[str, Fraction]]]:
        """Each row's setting, and its values of the axes that are no part of one."""
        for row in self.rows:
            given = self._given(row)
            yield (
                Setting(
                    **{key: given.pop(key) for key in SETTING_KEYS if key in given}, beta=self._rule_in(row)
                ),
                given,
            )

    def blocks(self, **constants: Any) -> Iterator[dict[str, Axis]]:
        """The rows as columns, some at a time."""
        step = max(1, min(_BLOCK_ROWS, int(_BLOCK_DIGITS * len(self.rows) / self.digits)))
        for first in track(range(0, len(self.rows), step), "blocks of rows"):
            chosen = list(zip(*(rows := self.rows[first : first + step]), strict=True))
            axes = dict(zip(self.values, map(Axis, self.values.values(), chosen), strict=True))
            axes["beta"] = self._rules(rows)
            yield axes | {name: Axis([value], [0] * len(chosen[0])) for name, value in constants.items()}


def sweep(
    make_row: Callable[..., RowType],
    beta: Scoring | RuleOfRow,
    axes: Mapping[str, Numbers],
    check_cost: Callable[[list[Setting]], None] | None = None,
) -> tuple[list[RowType], list[str]]:
    """The rows, and a note on the impossible combinations that were skipped.

    `make_row` gets a Setting, and by keyword a value of each axis that is no part of one.
    `check_cost` sees the settings of all rows before any is made, and may raise LimitError.
    """
    combinations = Sweep(beta, axes)
    tasks = list(combinations.settings())
    if check_cost:
        check_cost([setting for setting, _ in tasks])
    return [make_row(setting, **extra) for setting, extra in track(tasks, "rows")], combinations.notes


def sweep_rules(
    make_row: Callable[..., RowType],
    beta: Scorings,
    axes: Mapping[str, Numbers],
    check_cost: Callable[[list[Setting]], None],
) -> tuple[list[RowType], list[str]]:
    """`sweep` for each of several rules. A rule that fits no combination is an error."""
    rules = read_scorings(beta)
    values = {name: read_numbers(given, name) for name, given in axes.items()}
    tasks: list[tuple[Setting, dict[str, Fraction]]] = []
    notes: list[str] = []
    for rule in rules:
        combinations = Sweep(rule, values)
        tasks += combinations.settings()
        notes += (note for note in combinations.notes if note not in notes)
        check_cost([setting for setting, _ in tasks])
    return [make_row(setting, **extra) for setting, extra in track(tasks, "rows")], notes
