"""A statement's sums: how long they are at a point, and how to compare them term by term."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import sympy

from bordatheory.checking.conjectures.relations import Named, Scope, compiled
from bordatheory.checking.conjectures.space import Values
from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.numerics.compiler import sum_parts
from bordatheory.numerics.huge import magnitude

MOST_TERMS = Limit.PLACES.most
_PRODUCTS = ("Pow", "binomial", "factorial", "FallingFactorial", "harmonic")
# A term such as x**t or t! counts as this many, since it needs ever more digits.
_PRODUCT_WEIGHT = 50


def term_counter(expression: sympy.Basic, named: Named) -> Callable[[Values], float]:
    """About how many terms the expression's sums have at a point. An inner one counts at its longer end."""

    def counter(part: sympy.Basic) -> Callable[[Mapping[str, Any]], float]:
        if not isinstance(part, sympy.Sum):
            counters = [counter(argument) for argument in part.args if argument.has(sympy.Sum)]
            return lambda values: max((count(values) for count in counters), default=0)
        body, index, *limits = sum_parts(part)
        in_body, in_limits, ends = counter(body), counter(sympy.Tuple(*limits)), list(map(compiled, limits))

        products = (x for x in sympy.preorder_traversal(body) if type(x).__name__ in _PRODUCTS)
        weight = _PRODUCT_WEIGHT if any(x.args[-1].has(index) for x in products) else 1

        def count(values: Values) -> float:
            if in_limits(values) > MOST_TERMS:
                return math.inf
            with suppress(InputError):
                first, last = (end(Scope(values, named)) for end in ends)
                if not last < first:
                    inner = max(1, *(in_body({**values, index.name: end}) for end in (first, last)))
                    return round(math.exp(min(magnitude(last - first + 1), 100))) * inner * weight
            return 0

        return count

    return counter(expression)


def summed_polynomials(expression: sympy.Basic) -> sympy.Basic:
    """Each sum of a polynomial in closed form. None may run backwards."""

    def closed(total: sympy.Sum) -> sympy.Expr:
        body, index, first, last = sum_parts(total)
        if body.has(sympy.Sum) or any(entry.has(index) for entry in body.atoms(sympy.Indexed)):
            return total
        if not body.is_polynomial(index):
            return total
        end = sympy.Dummy(integer=True)
        powers = sympy.Poly(body, index).terms()
        partial = sympy.Add(*(c * sympy.summation(index**power, (index, 1, end)) for (power,), c in powers))
        return partial.xreplace({end: last}) - partial.xreplace({end: first - 1})

    return expression.replace(lambda part: isinstance(part, sympy.Sum), closed)


def termwise(difference: sympy.Expr) -> Iterator[tuple[sympy.Expr, sympy.Symbol, sympy.Expr, sympy.Expr]]:
    """Ways to write the difference as one sum, if that is not empty: its body, index, and first and last index.

    What stands outside the sums is spread over the terms. The second way counts the first term as outside.
    """
    names = {total: sympy.Dummy(real=True) for total in sympy.ordered(difference.atoms(sympy.Sum))}
    limits = {total.limits[0][1:] for total in names}
    if len(limits) != 1 or any(total.limits[1:] or total.function.has(sympy.Sum) for total in names):
        return
    ((first, last),), index = limits, sympy.Dummy(integer=True)
    form = difference.xreplace(names).as_poly(*names.values())
    if form is None or form.total_degree() > 1:
        return
    terms = {name: total.function.xreplace({total.variables[0]: index}) for total, name in names.items()}
    body = sympy.Add(*(form.coeff_monomial(name) * term for name, term in terms.items()))
    rest = form.coeff_monomial(1)
    yield body + rest / (last - first + 1), index, first, last
    yield body + (rest + body.xreplace({index: first})) / (last - first), index, first + 1, last
