"""The one evaluator: turns a sympy expression into a function over any of our arithmetics."""

import operator
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import sympy
from flint import fmpq

from bordatheory.errors import InputError, UndefinedError
from bordatheory.limits import Limit
from bordatheory.numerics.balls import sign
from bordatheory.numerics.operations import (
    ACCEPTED_SIGNS,
    FUNCTIONS,
    Functions,
    Value,
    whole,
)

# Symbol names to values; the name of an indexed symbol maps to a sequence, indexed from 1.
Scope = Mapping[str, Any]
Compiled = Callable[[Scope], Any]


class Operation(NamedTuple):
    """A function, and the expressions whose values it takes."""

    function: Callable[..., Any]
    arguments: Sequence[sympy.Basic]
    folds: bool = False
    """The function takes two at a time, in any order."""


class RootOfProduct(sympy.Function):  # type: ignore[misc]
    """Several square roots taken as one, which may then be exact."""


def operation_of(expression: sympy.Basic, functions: Functions = FUNCTIONS) -> Operation | None:
    """The last step of an expression that needs the values of all its arguments."""
    kind, arguments = type(expression).__name__, expression.args
    if expression.is_Relational:
        accepted = ACCEPTED_SIGNS[expression.rel_op]
        return Operation(lambda left, right: sign(left - right) in accepted, arguments)
    if expression.is_Mul:
        roots = [
            factor for factor in arguments if factor.is_Pow and factor.exp.is_Rational and factor.exp.q == 2
        ]
        if len(roots) > 1 and RootOfProduct.__name__ in functions:
            radicands = (
                root.base if root.exp.p == 1 else sympy.Pow(root.base, root.exp.p, evaluate=False)
                for root in roots
            )
            arguments = (*(factor for factor in arguments if factor not in roots), RootOfProduct(*radicands))
        return Operation(operator.mul, arguments, folds=True)
    if expression.is_Add:
        return Operation(operator.add, arguments, folds=True)
    return Operation(functions[kind], arguments) if kind in functions else None


def compile_expression(expression: sympy.Basic, functions: Functions = FUNCTIONS) -> Compiled:
    """A function from a scope to the value, or for a condition to a bool. It may raise UndecidedError."""
    if expression.is_Rational:
        constant = fmpq(int(expression.p), int(expression.q))
        return lambda _: constant
    if expression in (sympy.true, sympy.false):
        truth = bool(expression)
        return lambda _: truth
    if isinstance(expression, sympy.Symbol):
        name = expression.name
        return lambda scope: scope[name]
    if type(expression).__name__ in _STRUCTURES:
        return _STRUCTURES[type(expression).__name__](expression, functions)
    if not (operation := operation_of(expression, functions)):
        raise InputError(f"cannot evaluate {expression}")
    function, arguments = operation.function, _compile_all(operation.arguments, functions)
    if operation.folds:
        return lambda scope: reduce(function, [argument(scope) for argument in arguments])
    return lambda scope: function(*[argument(scope) for argument in arguments])


def _compile_all(expressions: Any, functions: Functions) -> list[Compiled]:
    return [compile_expression(expression, functions) for expression in expressions]


def _entry(indexed: sympy.Indexed, functions: Functions) -> Compiled:
    name, place = indexed.base.name, compile_expression(indexed.indices[0], functions)
    return lambda scope: functions["entry"](scope[name], place(scope), name)


def sum_parts(total: sympy.Sum) -> tuple[sympy.Expr, sympy.Symbol, sympy.Expr, sympy.Expr]:
    """Its body, index, and first and last index. sympy joins nested sums, and this takes the outermost off again."""
    *inner, (index, first, last) = total.limits
    return sympy.Sum(total.function, *inner) if inner else total.function, index, first, last


class _InsideSum(ChainMap[str, Any]):
    """A scope with an index."""

    repeats = 1
    """How many terms the sums around it have together."""


def _sum(total: sympy.Sum, functions: Functions) -> Compiled:
    body, variable, *limits = sum_parts(total)
    term, first, last = _compile_all([body, *limits], functions)

    def add_up(scope: Any) -> Value:
        start, end = whole(first(scope)), whole(last(scope))
        repeats = (end - start + 1) * (scope.repeats if isinstance(scope, _InsideSum) else 1)
        Limit.TERMS.check(repeats)

        def at(index: int) -> Any:
            inside = _InsideSum({variable.name: fmpq(index)}, scope)
            inside.repeats = repeats
            return term(inside)

        return sum(map(at, range(start, end + 1)), fmpq(0))

    return add_up


def _piecewise(piecewise: sympy.Piecewise, functions: Functions) -> Compiled:
    branches = [_compile_all(branch.args, functions) for branch in piecewise.args]

    def choose(scope: Scope) -> Value:
        for value, condition in branches:
            if condition(scope):
                return value(scope)
        raise UndefinedError("no branch of a piecewise expression applies")

    return choose


def _connective(combine: Callable[[Any], bool]) -> Callable[[sympy.Basic, Functions], Compiled]:
    def build(expression: sympy.Basic, functions: Functions) -> Compiled:
        conditions = _compile_all(expression.args, functions)
        return lambda scope: combine(condition(scope) for condition in conditions)

    return build


def _infinite(infinity: sympy.Expr, _functions: Functions) -> Compiled:
    def refuse(_: Scope) -> Value:
        raise UndefinedError(f"the value is {infinity}")

    return refuse


_STRUCTURES: dict[str, Callable[[Any, Functions], Compiled]] = {
    "Infinity": _infinite,
    "NegativeInfinity": _infinite,
    "And": _connective(all),
    "Indexed": _entry,
    "Not": _connective(lambda truths: not any(truths)),
    "Or": _connective(any),
    "Piecewise": _piecewise,
    "Sum": _sum,
}
