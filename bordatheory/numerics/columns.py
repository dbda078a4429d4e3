"""Evaluates an expression on many rows at once. Each part is computed once for all the rows that share its inputs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import sympy

from bordatheory.errors import InputError
from bordatheory.numerics.compiler import compile_expression, operation_of


class Axis(NamedTuple):
    """The values that one parameter takes over the rows."""

    values: Sequence[Any]
    chosen: Sequence[int]
    """For each row, the index of its value."""


class _Column(NamedTuple):
    axes: frozenset[str]
    values: list[Any]
    """One for each group of rows that agree on those axes."""


def _or_none(function: Callable[..., Any], columns: Sequence[Sequence[Any]]) -> list[Any]:
    def attempt(*arguments: Any) -> Any:
        try:
            return None if any(argument is None for argument in arguments) else function(*arguments)
        except InputError:
            return None

    return list(map(attempt, *columns))


def _first_branch(*parts: Any) -> Any:
    return next(
        (
            None if met is None else value
            for value, met in zip(parts[::2], parts[1::2], strict=True)
            if met is not False
        ),
        None,
    )


class Columns:
    """Evaluates expressions on all rows. A value is None where it has none, or where the precision leaves it open."""

    def __init__(self, axes: Mapping[str, Axis], definitions: Mapping[str, sympy.Basic]) -> None:
        self._axes, self._definitions = axes, definitions
        self._height = len(next(iter(axes.values())).chosen)
        self._groups: dict[frozenset[str], tuple[list[int], list[int]]] = {}
        self._columns: dict[sympy.Basic, _Column] = {}
        self._has_none = False

    def groups(self, names: Iterable[str]) -> tuple[list[int], list[int]]:
        """For the rows that agree on these axes: the group of each row, and a row of each group."""
        axes = frozenset(names)
        if axes not in self._groups:
            keys = list(zip(*(self._axes[name].chosen for name in axes), strict=True)) or [()] * self._height
            rows = dict(zip(keys, range(self._height), strict=True))
            numbers = dict(zip(rows, range(len(rows)), strict=True))
            self._groups[axes] = list(map(numbers.__getitem__, keys)), list(rows.values())
        return self._groups[axes]

    def __call__(self, expression: sympy.Basic) -> _Column:
        if expression not in self._columns:
            self._columns[expression] = self._compute(expression)
        return self._columns[expression]

    def _axis(self, name: str) -> _Column:
        if name in self._definitions:
            return self(self._definitions[name])
        if name not in self._axes:
            raise InputError(f"a value for {name} is needed")
        values, chosen = self._axes[name]
        axes = frozenset([name] if len(values) > 1 else [])
        return _Column(axes, [values[chosen[row]] for row in self.groups(axes)[1]])

    def _compute(self, expression: sympy.Basic) -> _Column:
        if isinstance(expression, sympy.Symbol):
            return self._axis(expression.name)
        if isinstance(expression, sympy.Piecewise):
            axes, parts = self._aligned([self(part) for branch in expression.args for part in branch.args])
            values = list(map(_first_branch, *parts))
            self._has_none |= any(value is None for value in values)
            return _Column(axes, values)
        if not expression.free_symbols or not (operation := operation_of(expression)):
            return self._row_by_row(expression)
        function, columns = operation.function, list(map(self, operation.arguments))
        if not operation.folds:
            return self._apply(function, columns)
        columns.sort(key=lambda column: (len(column.values), sorted(column.axes)))
        return reduce(lambda a, b: self._apply(function, [a, b]), columns)

    def _row_by_row(self, expression: sympy.Basic) -> _Column:
        names = [symbol.name for symbol in expression.free_symbols if isinstance(symbol, sympy.Symbol)]
        compiled = compile_expression(expression)
        columns = [*map(self._axis, names), _Column(frozenset(), [0])]
        return self._apply(lambda *values: compiled(dict(zip(names, values, strict=False))), columns)

    def _aligned(self, columns: Sequence[_Column]) -> tuple[frozenset[str], list[list[Any]]]:
        axes = frozenset[str]().union(*(column.axes for column in columns))
        rows = self.groups(axes)[1]
        return axes, [
            values
            if own == axes
            else list(map(values.__getitem__, map(self.groups(own)[0].__getitem__, rows)))
            for own, values in columns
        ]

    def _apply(self, function: Callable[..., Any], columns: Sequence[_Column]) -> _Column:
        axes, arguments = self._aligned(columns)
        if not self._has_none:
            try:
                return _Column(axes, list(map(function, *arguments)))
            except InputError:
                self._has_none = True
        return _Column(axes, _or_none(function, arguments))
