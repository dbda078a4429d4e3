"""Formulas on the rows of a sweep. What the columns leave open is settled by that row's own Point."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

import sympy
from flint import arb

from bordatheory.errors import UndefinedError
from bordatheory.model.formula import Formula, Hypothesis
from bordatheory.model.point import Point, flint_scores
from bordatheory.numerics.balls import SHARP_BITS, at_start_precision, to_fmpq, to_fraction
from bordatheory.numerics.columns import Axis, Columns
from bordatheory.numerics.enclosure import Enclosure, Side, enclose
from bordatheory.numerics.operations import Value

Result = TypeVar("Result")


class Points:
    """Each method gives a value for each row. Rows that share a value share the object too."""

    def __init__(self, axes: Mapping[str, Axis]) -> None:
        self._axes, self._definitions = axes, dict[str, sympy.Basic]()
        numbers = {
            name: Axis(list(map(to_fmpq, axis.values)), axis.chosen)
            for name, axis in axes.items()
            if name != "beta"
        }
        rules, sizes, pairs = axes["beta"], axes["m"], dict[tuple[int, int], int]()
        chosen = [pairs.setdefault(pair, len(pairs)) for pair in zip(rules.chosen, sizes.chosen, strict=True)]
        vectors = [flint_scores(rules.values[rule], sizes.values[size]) for rule, size in pairs]
        self._columns = Columns(numbers | {"beta": Axis(vectors, chosen)}, self._definitions)
        self._enclosures: dict[Side, dict[int, Enclosure]] = {side: {} for side in Side}

    def given(self, name: str) -> list[Any]:
        """A parameter's value in each row."""
        values, chosen = self._axes[name]
        return list(map(values.__getitem__, chosen))

    def point(self, row: int) -> Point:
        """One row's values."""
        return Point(None, **{name: values[chosen[row]] for name, (values, chosen) in self._axes.items()})

    def each(self, names: Iterable[str], compute: Callable[[Point], Result]) -> list[Result]:
        """`compute` must depend on these axes alone."""
        groups, rows = self._columns.groups(names)
        return list(map([compute(self.point(row)) for row in rows].__getitem__, groups))

    @at_start_precision
    def _column(
        self, expression: sympy.Basic, formula: Formula, finish: Callable[[Any, int], Result]
    ) -> list[Result]:
        self._definitions.update({name: part.printed for name, part in formula.parts.items()})
        axes, values = self._columns(expression)
        groups, rows = self._columns.groups(axes)
        return list(map(list(map(finish, values, rows)).__getitem__, groups))

    def satisfies(self, hypothesis: Hypothesis, formula: Formula) -> list[bool]:
        """One that has no truth value fails."""

        def decided(truth: bool | None, row: int) -> bool:
            try:
                return self.point(row).satisfies(hypothesis, formula) if truth is None else truth
            except UndefinedError:
                return False

        return self._column(hypothesis.condition, formula, decided)

    def unmet(self, formula: Formula) -> list[tuple[str, ...]]:
        """For each row, the formula's hypotheses that fail there."""
        truths = list(
            zip(*(self.satisfies(hypothesis, formula) for hypothesis in formula.hypotheses), strict=True)
        )
        texts = {
            met: tuple(
                hypothesis.text
                for hypothesis, holds in zip(formula.hypotheses, met, strict=True)
                if not holds
            )
            for met in set(truths)
        }
        return list(map(texts.__getitem__, truths)) or [()] * len(self._axes["m"].chosen)

    def rationals(self, formula: Formula) -> list[Fraction]:
        """For each row, the value of a formula that is known to be rational."""
        return self._column(formula.printed, formula, lambda value, _: to_fraction(value))

    def _raw(self, formula: Formula, row: int) -> Value:
        return self.point(row).raw(formula)

    def reals(self, formula: Formula, unmet: Sequence[object] = ()) -> list[Enclosure | None]:
        """None where the formula has no value, or the row's entry of `unmet` is not empty."""
        known, safe = self._enclosures[formula.safe], formula.safe

        def real(value: Value | None, row: int) -> Enclosure | None:
            if value is None or (isinstance(value, arb) and value.rel_accuracy_bits() < SHARP_BITS):
                try:
                    return self.point(row).real(formula)
                except UndefinedError:
                    return None
            if (key := id(value)) not in known:
                known[key] = enclose(value, safe, partial(self._raw, formula, row))
            return known[key]

        values = self._column(formula.printed, formula, real)
        return (
            [None if lacking else value for value, lacking in zip(values, unmet, strict=True)]
            if any(unmet)
            else values
        )
