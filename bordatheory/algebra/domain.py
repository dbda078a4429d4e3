"""Where an expression has a value. z3 and Coq both give x/0 one, so each must prove these conditions."""

from collections.abc import Callable, Iterator

import sympy
from sympy import And, Ge, Gt, Implies, Le, Ne, Not, Or

from bordatheory.numerics.compiler import sum_parts
from bordatheory.symbols import m

# The conditions of an expression's last step.
OwnConditions = Callable[[sympy.Basic], Iterator[sympy.Basic]]


def domain(expression: sympy.Basic, own: OwnConditions | None = None) -> list[sympy.Basic]:
    """The conditions, less those that the symbols' own signs settle. `own` is `own_conditions` by default."""
    conditions = _conditions(expression, own or own_conditions)
    return [condition for condition in dict.fromkeys(conditions) if condition is not sympy.true]


def _conditions(expression: sympy.Basic, own: OwnConditions) -> Iterator[sympy.Basic]:
    def where(guard: sympy.Basic, part: sympy.Basic) -> Iterator[sympy.Basic]:
        return (Implies(guard, condition) for condition in domain(part, own))

    if isinstance(expression, sympy.Piecewise):
        earlier: list[sympy.Basic] = []
        for value, condition in expression.args:
            yield from _conditions(condition, own)
            yield from where(And(condition, *map(Not, earlier)), value)
            earlier.append(condition)
        yield Or(*earlier)
    elif isinstance(expression, Implies):
        yield from _conditions(expression.args[0], own)
        yield from where(*expression.args)
    elif isinstance(expression, sympy.Sum):
        body, index, first, last = sum_parts(expression)
        if own is own_conditions:
            # sympy gives a sum that runs backwards a negative value.
            yield from (Ge(first, 0), Le(first, last))
        for condition in domain(body, own):
            plain = None if own is own_conditions else at_every_index(condition, index, first, last)
            yield Implies(Ge(index, first) & Le(index, last), condition) if plain is None else plain
    elif isinstance(expression, sympy.Indexed):
        yield from (Ge(expression.indices[0], 1), Le(expression.indices[0], m))
    else:
        for argument in expression.args:
            yield from _conditions(argument, own)
        yield from own(expression)


def at_every_index(
    condition: sympy.Basic, index: sympy.Symbol, first: sympy.Expr, last: sympy.Expr
) -> sympy.Basic | None:
    """That it holds from first to last, said without the index. None unless it is linear in the index."""
    if not condition.has(index):
        return Or(last < first, condition)
    if not condition.is_Relational or any(entry.has(index) for entry in condition.atoms(sympy.Indexed)):
        return None
    difference = condition.lhs - condition.rhs
    if not difference.is_polynomial(index) or (slope := difference.diff(index)).has(index):
        return None
    if not isinstance(condition, Ne):
        return Or(last < first, And(*(condition.xreplace({index: end}) for end in (first, last))))
    if slope.is_zero is False and (pole := sympy.expand(index - difference / slope)).is_integer:
        return Or(pole < first, pole > last)
    return None


def wholeness(value: sympy.Expr) -> sympy.Basic:
    """The condition that the value is whole."""
    return sympy.Eq(sympy.floor(value), value) if value.is_integer is None else sympy.S(value.is_integer)


def own_conditions(expression: sympy.Basic) -> Iterator[sympy.Basic]:
    """Enough for a value under any convention. They are too strict to say where there is none."""
    if isinstance(expression, sympy.Pow):
        base, exponent = expression.args
        if not exponent.is_integer:
            yield Ge(base, 0) if exponent.is_Rational and exponent > 0 else Gt(base, 0)
        elif not exponent.is_nonnegative:
            yield Ne(base, 0)
    elif isinstance(expression, sympy.log):
        yield Gt(expression.args[0], 0)
    elif isinstance(expression, sympy.factorial):
        yield Ge(expression.args[0], 0)
    elif isinstance(expression, sympy.binomial | sympy.ff):
        yield from (Ge(expression.args[1], 0), Le(expression.args[1], expression.args[0]))


def sufficient_conditions(expression: sympy.Basic) -> Iterator[sympy.Basic]:
    """Where `numerics.operations` is sure to give a value, if the arguments of a count are whole.

    There 0⁰ = 1, and C(a, b) = 0 for b < 0 or 0 ≤ a < b.
    """
    yield from necessary_conditions(expression)
    if isinstance(expression, sympy.Pow) and expression.exp.is_integer is None:
        yield Ge(expression.base, 0)


def necessary_conditions(expression: sympy.Basic) -> Iterator[sympy.Basic]:
    """Without which it gives none. A negative base has a power wherever the exponent happens to be whole."""
    if isinstance(expression, sympy.Pow):
        base, exponent = expression.args
        if exponent.is_integer is False:
            yield Gt(base, 0) if exponent.is_negative else Ge(base, 0)
        yield Or(Ne(base, 0), Ge(exponent, 0))
    elif isinstance(expression, sympy.ff):
        yield Ge(expression.args[1], 0)
    elif not isinstance(expression, sympy.binomial):
        yield from own_conditions(expression)
