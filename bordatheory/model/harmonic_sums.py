"""Closed forms for sums over the places whose terms are polynomials in the place t and in H_{m−t}."""

import sympy
from sympy import Add, harmonic

_BEHIND = sympy.Dummy(integer=True, nonnegative=True)
_END = sympy.Dummy(integer=True, nonnegative=True)
_HARMONIC = sympy.Dummy()


def _by_parts(polynomial: sympy.Expr, power: int) -> sympy.Expr:
    """Σ polynomial(i)·H_i^power over 0 ≤ i < _END, for a power of at most 2."""
    running = sympy.expand(sympy.summation(polynomial, (_BEHIND, 0, _END - 1)))
    if not power:
        return running
    # H_i − H_{i−1} = 1/i, and the running sum is a multiple of i.
    quotient = sympy.expand(running / _END)
    rest = power * _by_parts(quotient.xreplace({_END: _BEHIND + 1}), power - 1)
    if power == 2:
        # H_i² − H_{i−1}² has the further term 1/i².
        whole, remainder = sympy.div(quotient, _END, _END)
        rest += _by_parts(whole.xreplace({_END: _BEHIND + 1}), 0) + remainder * harmonic(_END)
    return running * harmonic(_END) ** power - rest


def sum_of_first(
    term: sympy.Expr, place: sympy.Symbol, size: sympy.Expr, last: sympy.Expr
) -> sympy.Expr | None:
    """Σ term over the places 1 to `last` ≤ `size`. None unless it is such a polynomial, at most quadratic in H."""
    backwards = term.xreplace({harmonic(size - place): _HARMONIC}).xreplace({place: size - _BEHIND})
    if not backwards.is_polynomial(_BEHIND, _HARMONIC) or backwards.has(sympy.Sum, sympy.Piecewise):
        return None
    terms = sympy.Poly(backwards, _BEHIND, _HARMONIC, domain="EX").terms()
    if any(power > 2 for (_, power), _ in terms):
        return None
    total = Add(*(factor * _by_parts(_BEHIND**degree, power) for (degree, power), factor in terms))
    return total.xreplace({_END: size}) - total.xreplace({_END: size - last})
