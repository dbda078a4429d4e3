"""A parsed term as a sympy expression."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

import sympy
from sympy import S

from bordatheory import symbols
from bordatheory.algebra.domain import own_conditions
from bordatheory.algebra.syntax import Call, Comparison, Condition, Term
from bordatheory.errors import UndefinedError
from bordatheory.limits import Limit

Names = Mapping[str, sympy.Expr]

_LOGIC = {"and": sympy.And, "or": sympy.Or, "not": sympy.Not}


def _check_size(function: str, arguments: list[sympy.Expr]) -> None:
    """sympy computes with numbers at once, and with no limit."""
    first, last = arguments[0], arguments[-1]
    if function == "Pow" and last.is_number and last.is_finite:
        digits = (
            sum(max(abs(x.p), x.q).bit_length() for x in first.atoms(sympy.Rational) if abs(x) != 1) * 0.3
        )
        Limit.WRITTEN_DIGITS.check(min(abs(float(last)) * digits, 1e300) if digits else 0)
    if function in ("factorial", "FallingFactorial", "binomial") and last.is_Integer:
        Limit.WRITTEN_FACTORS.check(int(last))
    if function in ("exp", "floor", "ceiling") and first.is_number:
        Limit.WRITTEN_DIGITS.check(min(abs(float(first)) * 0.4, 1e300) if function == "exp" else 0)


def to_sympy(term: Term, names: Names) -> sympy.Expr:
    if isinstance(term, Fraction):
        return sympy.Rational(term)
    if isinstance(term, str):
        return names[term]
    arguments = [to_sympy(argument, names) for argument in term.arguments]
    if not arguments:
        return getattr(S, term.function)
    if term.function == "beta":
        return symbols.beta[arguments[0]]
    _check_size(term.function, arguments)
    value = getattr(sympy, term.function)(*arguments)
    if value.has(S.NaN, S.ComplexInfinity, S.ImaginaryUnit) or value.is_extended_real is False:
        raise UndefinedError(f"{getattr(sympy, term.function)(*arguments, evaluate=False)} has no real value")
    return value


def condition_to_sympy(condition: Condition, names: Names) -> sympy.Basic:
    if isinstance(condition, Comparison):
        return sympy.Rel(
            to_sympy(condition.left, names), to_sympy(condition.right, names), condition.relation
        )
    return _LOGIC[condition.connective](*(condition_to_sympy(part, names) for part in condition.parts))


def term_domain(term: Term, names: Names) -> Iterator[sympy.Basic]:
    """Where each root, quotient and logarithm is defined. It is read from the text, since sympy cancels x/x."""
    if isinstance(term, Call):
        for argument in term.arguments:
            yield from term_domain(argument, names)
        if term.function in ("Pow", "log"):
            arguments = (to_sympy(argument, names) for argument in term.arguments)
            yield from own_conditions(getattr(sympy, term.function)(*arguments, evaluate=False))
