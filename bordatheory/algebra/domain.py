"""Where an expression has a value. z3 and Coq both give x/0 one, so each must prove these conditions."""

from collections.abc import Iterator

import sympy
from sympy import And, Ge, Gt, Implies, Le, Ne, Not, Or

from bordatheory.symbols import m


def domain(expression: sympy.Basic) -> list[sympy.Basic]:
    """The conditions, less those that the symbols' own signs settle."""
    return [condition for condition in dict.fromkeys(_conditions(expression)) if condition is not sympy.true]


def _where(guard: sympy.Basic, expression: sympy.Basic) -> Iterator[sympy.Basic]:
    return (Implies(guard, condition) for condition in domain(expression))


def _conditions(expression: sympy.Basic) -> Iterator[sympy.Basic]:
    if isinstance(expression, sympy.Piecewise):
        earlier: list[sympy.Basic] = []
        for value, condition in expression.args:
            yield from _conditions(condition)
            yield from _where(And(condition, *map(Not, earlier)), value)
            earlier.append(condition)
        yield Or(*earlier)
    elif isinstance(expression, Implies):
        yield from _conditions(expression.args[0])
        yield from _where(*expression.args)
    elif isinstance(expression, sympy.Sum):
        ((index, first, last),) = expression.limits
        # sympy gives a sum that runs backwards a negative value.
        yield from (Ge(first, 0), Le(first, last))
        yield from _where(Ge(index, first) & Le(index, last), expression.function)
    elif isinstance(expression, sympy.Indexed):
        yield from (Ge(expression.indices[0], 1), Le(expression.indices[0], m))
    else:
        for argument in expression.args:
            yield from _conditions(argument)
        yield from own_conditions(expression)


def own_conditions(expression: sympy.Basic) -> Iterator[sympy.Basic]:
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
