"""sympy expressions as Coq terms, in the setting of Definitions.v."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import reduce
from typing import NamedTuple

import sympy

from bordatheory import symbols
from bordatheory.checking.statement import formulas_used
from bordatheory.model.formula import Formula

# Definitions.v holds these in its `setting`, so they are no arguments of a formula.
_SETTING = {"n", "m", "k", "r", "p", "beta"}
_CONNECTIVES = {sympy.And: (" /\\ ", " && "), sympy.Or: (" \\/ ", " || "), sympy.Implies: (" -> ", " ==> ")}
_RELATIONS = {"<=": "{0} <= {1}", "<": "{0} < {1}", ">=": "{1} <= {0}", ">": "{1} < {0}"}
_RELATIONS |= {"==": "{0} = {1} :> R", "!=": "{0} <> {1} :> R"}
_TESTS = {"<=": "{0} <=? {1}", ">=": "{1} <=? {0}", "<": "~~ ({1} <=? {0})", ">": "~~ ({0} <=? {1})"}
_FUNCTIONS = {sympy.log: "ln", sympy.exp: "exp"}


class UnprintableError(ValueError):
    """The expression has no faithful Coq form here."""


class _Level(IntEnum):
    """How loosely a term binds."""

    ATOM = 0
    CALL = 10
    POWER = 30
    PRODUCT = 40
    SUM = 50
    OPEN = 200


class CoqTerm(NamedTuple):
    """Coq text, with the level of its outermost operator."""

    text: str
    level: _Level

    def at(self, level: _Level) -> str:
        """The text for a place of this level, in brackets if it needs them."""
        return self.text if self.level <= level else f"({self.text})"


def _call(function: str, *arguments: CoqTerm) -> CoqTerm:
    return CoqTerm(" ".join([function, *(argument.at(_Level.ATOM) for argument in arguments)]), _Level.CALL)


def parameters(expressions: Iterable[sympy.Basic]) -> list[sympy.Symbol]:
    """The free symbols outside the setting, with those of the formulas used."""
    given = list(expressions)
    formulas = formulas_used(given)
    free = sympy.Tuple(*given, *(formula.printed for formula in formulas)).free_symbols
    known = _SETTING | {formula.name for formula in formulas}
    return sorted((s for s in free if isinstance(s, sympy.Symbol) and s.name not in known), key=str)


def binders(names: Iterable[sympy.Symbol]) -> str:
    """The symbols as Coq's typed variables."""
    return "".join(f" ({name} : {'nat' if name.is_integer else 'R'})" for name in names)


def applied(formula: Formula, suffix: str = "") -> str:
    """The formula's definition in Printed.v, applied to its parameters."""
    return " ".join([f"Printed.{formula.name}{suffix}", *map(str, parameters([formula.printed]))])


def _formula(symbol: sympy.Symbol) -> Formula | None:
    return next(reversed(formulas_used([symbol])), None)


def is_natural(expression: sympy.Expr) -> bool:
    """Whether the expression is known to be a whole number from 0."""
    return bool(expression.is_integer and expression.is_nonnegative)


def _sorted(arguments: Iterable[sympy.Basic]) -> list[sympy.Basic]:
    return sorted(arguments, key=sympy.default_sort_key)


def _symbol(symbol: sympy.Symbol) -> CoqTerm:
    formula = _formula(symbol)
    text = applied(formula) if formula else str(symbol)
    return CoqTerm(text, _Level.CALL if " " in text else _Level.ATOM)


def _signed_sum(total: sympy.Expr, term: Callable[[sympy.Expr], CoqTerm]) -> CoqTerm:
    """The positive terms come first, so that a natural difference is cut off only if it is negative."""
    parts = sorted(_sorted(total.args), key=lambda part: bool(part.is_Number))
    negative, positive = sympy.sift(parts, lambda part: part.could_extract_minus_sign(), binary=True)
    added = " + ".join(term(part).at(_Level.PRODUCT) for part in positive) or "0"
    return CoqTerm(" - ".join([added, *(term(-part).at(_Level.PRODUCT) for part in negative)]), _Level.SUM)


def natural(expression: sympy.Expr) -> CoqTerm:
    """A term in nat's scope. Coq cuts a difference off at 0, so use it only where `domain` rules that out."""
    if expression.is_Integer and expression >= 0:
        return CoqTerm(str(expression), _Level.ATOM)
    if isinstance(expression, sympy.Symbol):
        formula = _formula(expression)
        if is_natural(formula.printed if formula else expression):
            return _symbol(expression)
    elif expression.is_Add:
        return _signed_sum(expression, natural)
    elif expression.is_Mul and not any(factor.is_Add for factor in expression.args):
        return CoqTerm(
            " * ".join(natural(f).at(_Level.POWER) for f in _sorted(expression.args)), _Level.PRODUCT
        )
    elif isinstance(expression, sympy.binomial):
        return CoqTerm(
            "'C({}, {})".format(*(natural(a).at(_Level.SUM) for a in expression.args)), _Level.ATOM
        )
    elif isinstance(expression, sympy.ff):
        return CoqTerm(" ^_ ".join(natural(a).at(_Level.ATOM) for a in expression.args), _Level.POWER)
    elif isinstance(expression, sympy.factorial):
        return CoqTerm(natural(expression.args[0]).at(_Level.ATOM) + "`!", _Level.CALL)
    elif isinstance(expression, sympy.Max) and is_natural(expression):
        # One argument is not negative, so cutting another off at 0 changes nothing.
        return reduce(lambda a, b: _call("maxn", a, b), map(natural, _sorted(expression.args)))
    elif isinstance(expression, sympy.Piecewise):
        return _branches(expression, natural)
    raise UnprintableError(f"{expression} is not a natural number")


def _in_nat_scope(expression: sympy.Expr) -> CoqTerm:
    return CoqTerm(
        natural(expression).at(_Level.ATOM) + ("%N" if not expression.is_Symbol else ""), _Level.ATOM
    )


def real(expression: sympy.Expr) -> CoqTerm:
    """A term in R's scope, where a natural number is coerced."""
    if expression.is_Integer and expression >= 0:
        return CoqTerm(str(expression), _Level.ATOM)
    if isinstance(expression, sympy.Symbol):
        return _symbol(expression)
    if isinstance(expression, sympy.Indexed) and expression.base == symbols.beta:
        return _call("beta", _in_nat_scope(expression.indices[0]))
    if isinstance(expression, sympy.binomial | sympy.ff | sympy.factorial):
        return _in_nat_scope(expression)
    if expression.func in _FUNCTIONS:
        return _call(_FUNCTIONS[expression.func], real(expression.args[0]))
    if isinstance(expression, sympy.Min | sympy.Max):
        name = "Rmin" if isinstance(expression, sympy.Min) else "Rmax"
        return reduce(lambda a, b: _call(name, a, b), map(real, _sorted(expression.args)))
    if isinstance(expression, sympy.Piecewise):
        return _branches(expression, real)
    if isinstance(expression, sympy.Sum):
        ((index, *limits),) = expression.limits
        places = _call("range", *map(_in_nat_scope, limits)).text
        return CoqTerm(
            rf"\sum_({index} <- {places}) {real(expression.function).at(_Level.CALL)}", _Level.OPEN
        )
    if expression.is_Add:
        return _signed_sum(expression, real)
    if expression.is_Mul or expression.is_Pow or expression.is_Rational:
        return _product(expression)
    raise UnprintableError(f"{expression} has no form in Coq")


def _product(product: sympy.Expr) -> CoqTerm:
    if product.could_extract_minus_sign():
        return CoqTerm(f"- {real(-product).at(_Level.POWER)}", _Level.SUM)
    coefficient, rest = product.as_coeff_Mul(rational=True)
    above, below = (([str(part)] if part != 1 else []) for part in (coefficient.p, coefficient.q))
    for factor in _sorted(sympy.Mul.make_args(rest)) if rest != 1 else ():
        base, exponent = factor.args if factor.is_Pow else (factor, sympy.S.One)
        if exponent.is_Rational and exponent.q <= 2:
            text = (real(base) if exponent.q == 1 else _call("sqrt", real(base))).at(_Level.CALL)
            (above if exponent > 0 else below).append(
                text + (f" ^ {abs(exponent.p)}" if abs(exponent.p) > 1 else "")
            )
        else:
            above.append(f"{real(base).at(_Level.CALL)} ^^ {real(exponent).at(_Level.CALL)}")
    return CoqTerm(" / ".join([" * ".join(above) or "1", *below]), _Level.PRODUCT)


def _branches(piecewise: sympy.Piecewise, term: Callable[[sympy.Expr], CoqTerm]) -> CoqTerm:
    *earlier, (last, otherwise) = piecewise.args
    if otherwise is not sympy.true:
        raise UnprintableError(f"{piecewise} does not cover every case")
    tests = (
        f"if ({proposition(test, decided=True)})%R then {term(value).text} else " for value, test in earlier
    )
    return CoqTerm("".join(tests) + term(last).text, _Level.OPEN)


def proposition(condition: sympy.Basic, decided: bool = False) -> str:
    """A Prop or, if `decided`, a bool. Both sides of a relation are real, so nothing is cut off."""
    forms = _TESTS if decided else _RELATIONS
    if condition.is_Relational and condition.rel_op in forms:
        return forms[condition.rel_op].format(*(real(side).at(_Level.SUM) for side in condition.args))
    if condition.func in _CONNECTIVES:
        parts = (
            f"({proposition(part, decided)})" if decided else proposition(part) for part in condition.args
        )
        return f"({_CONNECTIVES[condition.func][decided].join(parts)})"
    raise UnprintableError(f"{condition} has no form in Coq")
