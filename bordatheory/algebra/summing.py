"""Closed forms for sums whose limits are symbols. No sum here may end more than one step before it starts."""

import sympy
from sympy import Add, Eq, Max, Min, S, Sum, harmonic

from bordatheory.algebra.facts import Facts
from bordatheory.numerics.compiler import sum_parts

_MOST_DEGREE = 30


def outermost_sums(expression: sympy.Basic) -> set[Sum]:
    """The sums that stand in no other."""
    if isinstance(expression, Sum):
        return {expression}
    return {total for part in expression.args for total in outermost_sums(part)}


def with_simpler_sums(expression: sympy.Basic, facts: Facts) -> sympy.Basic:
    """One step towards closing each sum. It may bring in choices, which are to be settled before the next."""
    return expression.xreplace({total: _simpler(total, facts) for total in outermost_sums(expression)})


def _simpler(total: Sum, facts: Facts) -> sympy.Expr:
    body, index, first, last = sum_parts(total)
    if not (last - first).is_integer or not first.is_integer:
        return total
    if facts.implies(last < first):
        return S.Zero
    inside = facts.plus([index >= first, index <= last])
    # An inner sum's index may hide this one, and the facts would then be about the wrong symbol.
    inner = [variable for each in body.atoms(Sum) for variable in each.variables]
    if index in inner:
        return total
    for choice in sorted(body.atoms(Max, Min, sympy.Abs), key=sympy.default_sort_key):
        if (
            choice.has(index)
            and not choice.has(*inner)
            and (split := _split(total, choice, inside)) is not None
        ):
            return split
    if (simpler := with_simpler_sums(body, inside)) != body:
        return Sum(simpler, (index, first, last))
    closed, left = [], []
    for term in Add.make_args(body):
        factor, rest = term.as_independent(index, as_Add=False)
        if (found := _closed(rest, index, first, last, facts)) is None:
            left.append(term)
        else:
            closed.append(factor * found)
    factor, rest = Add(*left).as_independent(index, as_Add=False)
    return Add(*closed, factor * Sum(rest, (index, first, last)) if left else 0)


def _split(total: Sum, choice: sympy.Expr, inside: Facts) -> sympy.Expr | None:
    """Without a Max, Min or Abs: in two sums, if it changes sides at a whole index."""
    body, index, first, last = sum_parts(total)
    a, b = (
        (choice.args[0], -choice.args[0])
        if choice.func is sympy.Abs
        else (choice.args[0], choice.func(*choice.args[1:]))
    )
    # What it is where a ≥ b, and where a ≤ b.
    above, below = (body.xreplace({choice: value}) for value in ((b, a) if choice.func is Min else (a, b)))
    if way := inside.sign(a - b):
        return Sum(above if way > 0 else below, (index, first, last))
    slope = (a - b).diff(index)
    if not (slope.is_Rational and slope and (cut := sympy.expand(index - (a - b) / slope)).is_integer):
        return None
    early, late, cut = *((below, above) if slope > 0 else (above, below)), Max(first - 1, Min(cut, last))
    return Sum(early, (index, first, cut)) + Sum(late, (index, cut + 1, last))


def _closed(
    term: sympy.Expr, index: sympy.Symbol, first: sympy.Expr, last: sympy.Expr, facts: Facts
) -> sympy.Expr | None:
    """For a polynomial, alone or times a geometric term, and for a quotient whose poles are whole."""
    if term.has(Sum, sympy.Indexed):
        return None
    ratio, start, rest = S.One, S.One, S.One
    for factor in sympy.Mul.make_args(term):
        base, exponent = factor.as_base_exp()
        slope = exponent.diff(index)
        if (
            exponent.has(index)
            and not base.has(index)
            and not slope.has(index)
            and exponent.is_polynomial(index)
        ):
            if not (facts.implies(base > 0) or (exponent - index).is_Integer):
                return None
            ratio, start = ratio * base**slope, start * base ** exponent.xreplace({index: first})
        else:
            rest *= factor
    if not rest.is_rational_function(index) or any(
        power.exp.is_Integer and abs(power.exp) > _MOST_DEGREE for power in rest.atoms(sympy.Pow)
    ):
        return None
    if rest.is_polynomial(index):
        return start * _polynomial_sum(rest.xreplace({index: index + first}), index, ratio, last - first + 1)
    if ratio != 1:
        return None
    parts = [
        _fraction_sum(part, index, first, last, facts) for part in Add.make_args(sympy.apart(rest, index))
    ]
    return None if None in parts else start * Add(*parts)


def _polynomial_sum(
    polynomial: sympy.Expr, index: sympy.Symbol, ratio: sympy.Expr, count: sympy.Expr
) -> sympy.Expr:
    """Σ polynomial·ratio^index over 0 ≤ index < count."""
    x, size = sympy.Dummy(), sympy.Dummy(integer=True, positive=True)
    plain, geometric, moment = S.Zero, S.Zero, (1 - x**size) / (1 - x)
    for degree, factor in enumerate(reversed(sympy.Poly(polynomial, index, domain="EX").all_coeffs())):
        plain += factor * (sympy.bernoulli(degree + 1, count) - sympy.bernoulli(degree + 1, 0)) / (degree + 1)
        if ratio != 1:
            geometric += factor * moment.xreplace({x: ratio, size: count})
            moment = sympy.together(x * moment.diff(x))
    return sympy.Piecewise((plain, Eq(ratio, 1)), (geometric, True))


def _fraction_sum(
    part: sympy.Expr, index: sympy.Symbol, first: sympy.Expr, last: sympy.Expr, facts: Facts
) -> sympy.Expr | None:
    """For one term of a decomposition into partial fractions."""
    if part.is_polynomial(index):
        return _closed(part, index, first, last, facts)
    factor, power = part.as_independent(index, as_Add=False)
    base, exponent = power.as_base_exp()
    slope = base.diff(index)
    if (
        slope.has(index)
        or not slope.is_Rational
        or not (shift := sympy.expand(base / slope - index)).is_integer
    ):
        return None
    for way, low, high in ((1, first + shift, last + shift), (-1, -last - shift, -first - shift)):
        if facts.implies(low >= 1):
            order = () if exponent == -1 else (-exponent,)
            return factor * (way * slope) ** exponent * (harmonic(high, *order) - harmonic(low - 1, *order))
    return None
