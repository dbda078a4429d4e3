"""Sums of logarithms whose chances hold symbols, in closed form."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import sympy
from sympy import Add, Mul, S, log

from bordatheory.algebra.facts import Facts
from bordatheory.algebra.tidying import tidy

_MOST_FACTS = 12


def _positive_factors(part: sympy.Expr) -> list[tuple[sympy.Expr, sympy.Expr]]:
    factors = [factor.as_base_exp() for factor in Mul.make_args(part)]
    return factors if all(base.is_positive for base, _ in factors) else [(part, S.One)]


def symbolic_divergence(outcomes: Sequence[tuple[int, Any, Any]]) -> sympy.Expr:
    """Σ count·a·log(a/b), wherever every chance is positive. Logarithms with opposite weights become one."""
    weights = defaultdict[sympy.Expr, list[sympy.Expr]](list)
    for count, a, b in outcomes:
        for chance, sign in ((a, 1), (b, -1)):
            # The number is positive, and so then is the rest.
            for part in sympy.together(S(chance)).as_content_primitive():
                for base, power in _positive_factors(part):
                    weights[base].append(sign * count * power * S(a))
    facts = Facts().plus([part > 0 for part in weights if part.free_symbols][:_MOST_FACTS])
    grouped = defaultdict[sympy.Expr, list[sympy.Expr]](list)
    for part, terms in weights.items():
        weight = sympy.cancel(Add(*terms))
        is_negative = weight.could_extract_minus_sign()
        grouped[-weight if is_negative else weight].append(1 / part if is_negative else part)
    return Add(
        *(
            tidy(weight, facts) * log(tidy(Mul(*parts), facts))
            for weight, parts in grouped.items()
            if weight != 0
        )
    )
