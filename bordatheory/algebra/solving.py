"""Solves an equation for one parameter over the reals, with the conditions under which each root is one."""

from collections.abc import Iterator

import sympy
from sympy import Ne, S

from bordatheory.algebra.branches import Branch
from bordatheory.algebra.facts import Facts
from bordatheory.algebra.tidying import tidy
from bordatheory.errors import NoFormError


def roots(left: sympy.Expr, right: sympy.Expr, x: sympy.Symbol, facts: Facts) -> Iterator[Branch]:
    """Undoes the steps of `left` from the outside in. sympy's `solve` would not say where a root is real."""
    if right.has(x):
        left, right = tidy(left - right, facts), S.Zero
    if left == x:
        yield Branch(right, S.true)
        return
    for inner, target, when in _undone(left, right, x, facts):
        if facts.allows(when):
            yield from (Branch(root, when & also) for root, also in roots(inner, target, x, facts))


def _undone(
    left: sympy.Expr, right: sympy.Expr, x: sympy.Symbol, facts: Facts
) -> list[tuple[sympy.Expr, sympy.Expr, sympy.Basic]]:
    """Simpler equations, each with the condition under which it gives a root."""
    if not left.has(x):
        raise NoFormError
    if left.is_Add or left.is_Mul:
        constant, rest = left.as_independent(x)
        if left.is_Add and constant != 0:
            return [(rest, right - constant, S.true)]
        if left.is_Mul and constant != 1:
            return [(rest, right / constant, Ne(constant, 0))]
    if isinstance(left, sympy.log):
        return [(left.args[0], sympy.exp(right), S.true)]
    base, exponent = left.as_base_exp()
    if not base.has(x):
        return (
            [(exponent, sympy.log(right) / sympy.log(base), (right > 0) & (base > 0) & Ne(base, 1))]
            if right.is_positive is not False
            else []
        )
    if exponent != 1 and not exponent.has(x):
        return _unpowered(base, exponent, right, facts)
    return _by_degree(left, right, x, facts)


def _unpowered(
    base: sympy.Expr, exponent: sympy.Expr, right: sympy.Expr, facts: Facts
) -> list[tuple[sympy.Expr, sympy.Expr, sympy.Basic]]:
    if right == 0:
        return [(base, right, exponent > 0)]
    root = right ** (1 / exponent)
    if exponent == -1:
        return [(base, root, Ne(right, 0))]
    if right.is_negative and not exponent.is_odd:
        return []
    found = (
        []
        if right.is_negative
        else [(base, root, (right >= 0 if exponent.is_positive else right > 0) & Ne(exponent, 0))]
    )
    if exponent.is_integer and not facts.implies(base >= 0) and not (exponent.is_odd and right.is_positive):
        mirrored = right if exponent.is_even else -right
        found.append((base, -(mirrored ** (1 / exponent)), mirrored > 0))
    return found


def _by_degree(
    left: sympy.Expr, right: sympy.Expr, x: sympy.Symbol, facts: Facts
) -> list[tuple[sympy.Expr, sympy.Expr, sympy.Basic]]:
    """For an equation that is linear or quadratic in one power or function of x, once its roots are squared away."""
    factors = [factor.as_base_exp() for factor in sympy.Mul.make_args(left)]
    if left.is_Mul and any(exponent.is_Rational and exponent.q == 2 for _, exponent in factors):
        if not (sign := facts.sign(left)):
            raise NoFormError
        return [
            (sympy.Mul(*(base ** (2 * exponent) for base, exponent in factors)), right**2, sign * right >= 0)
        ]
    constants: dict[sympy.Expr, sympy.Symbol] = {}

    def masked(part: sympy.Expr) -> sympy.Expr:
        if part.has(x):
            return (
                part.func(*map(masked, part.args))
                if part.is_Add or part.is_Mul or (part.is_Pow and part.exp.is_Integer)
                else part
            )
        return part if part.is_Rational else constants.setdefault(part, sympy.Dummy())

    top = sympy.numer(sympy.together(masked(left) - masked(right)))
    unknowns = [generator for generator in sympy.Poly(top).gens if generator.has(x)]
    if len(unknowns) != 1:
        raise NoFormError
    back = {name: part for part, name in constants.items()}
    (stride,), polynomial = sympy.Poly(top, *unknowns).deflate()
    coefficients = [tidy(c.xreplace(back), facts) for c in polynomial.all_coeffs()]
    unknown = unknowns[0] ** stride
    if len(coefficients) > 3 or unknown == left:
        raise NoFormError
    if len(coefficients) == 2:
        return [(unknown, -coefficients[1] / coefficients[0], Ne(coefficients[0], 0))]
    a, b, c = coefficients
    square = tidy(b**2 - 4 * a * c, facts)
    if square.is_negative:
        return []
    return [(unknown, (-b + way * sympy.sqrt(square)) / (2 * a), Ne(a, 0) & (square >= 0)) for way in (1, -1)]
