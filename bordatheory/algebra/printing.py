"""An expression as text or LaTeX that reads well."""

import re
from collections.abc import Mapping
from functools import cache, reduce

import sympy
from flint import fmpq
from sympy import S
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from bordatheory import symbols
from bordatheory.numerics.balls import integer_text

_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}


def _degrees(term: sympy.Expr, x: sympy.Symbol) -> list[float]:
    """The power of x, or of its distance from a point, and that of its logarithm. Any other symbol counts as 1."""
    powers = [factor.as_base_exp() for factor in sympy.Mul.make_args(term) if factor.has(x)]
    totals = (
        sympy.Add(*(exponent for base, exponent in powers if is_kind(base)))
        for is_kind in (
            lambda base: base.has(x) and base.is_polynomial(x),
            lambda base: base.func is sympy.log,
        )
    )
    numbers = (total.xreplace(dict.fromkeys(total.free_symbols, S.One)) for total in totals)
    return [float(number) if number.is_comparable else 0 for number in numbers]


def described(condition: sympy.Basic) -> tuple[sympy.Expr, str] | None:
    """A value and a word, where the condition says that the value is whole, even or odd."""
    for left, right in (condition.args, condition.args[::-1]) if isinstance(condition, sympy.Eq) else ():
        if isinstance(left, sympy.floor) and left.args[0] == right:
            return right, "whole"
        if isinstance(left, sympy.Mod) and left.args[1] == 2 and right in (0, 1):
            return left.args[0], "odd" if right else "even"
    return None


def _positive_first(expression: sympy.Expr, order: str | None) -> list[sympy.Expr]:
    """n − k, not −k + n, and 1 + δ. A series stays in its order."""
    for rest in (term for term in expression.args if term.is_Order):
        (x,), way = rest.variables, -1 if rest.point[0] is S.Infinity else 1
        degrees = {term: _degrees(term, x) for term in expression.args}
        return sorted(degrees, key=lambda term: (term.is_Order, way * degrees[term][0], -degrees[term][1]))
    terms: list[sympy.Expr] = expression.as_ordered_terms(order)
    if len(terms) == 2 and terms[1].is_Rational and not any(x.is_integer for x in terms[0].free_symbols):
        terms.reverse()
    return sorted(terms, key=lambda term: term.could_extract_minus_sign())


def _roots(product: sympy.Mul) -> tuple[list[sympy.Expr], sympy.Expr]:
    """The square roots in a product that has several, and what stands under them when they are one."""
    roots = [f for f in product.args if f.is_Pow and f.free_symbols and abs(f.exp) == S.Half]
    roots *= len(roots) > 1
    return roots, sympy.Mul(*(root.base ** (2 * root.exp) for root in roots))


class _TextPrinter(StrPrinter):  # type: ignore[misc]
    def _as_ordered_terms(self, expression: sympy.Expr, order: str | None = None) -> list[sympy.Expr]:
        return _positive_first(expression, order)

    def doprint(self, expression: sympy.Basic) -> str:
        names = {symbol.name for symbol in sympy.S(expression).atoms(sympy.Symbol)}
        self._euler = "E" if names.isdisjoint("Ee") else "exp(1)"
        # A value that was put into a formula recurs all over it.
        self._print_Add = cache(super()._print_Add)
        return str(super().doprint(expression))

    def _print_Exp1(self, _: sympy.Expr) -> str:
        return self._euler

    def _print_Rational(self, number: sympy.Rational) -> str:
        """Python refuses to write an integer of over 4,300 digits."""
        return str(fmpq(number.p, number.q))

    _print_Integer = _print_Rational

    def _print_Mul(self, product: sympy.Mul) -> str:
        roots, radicand = _roots(product)
        if roots:
            rest = sympy.Mul(*(factor for factor in product.args if factor not in roots))
            product = rest * sympy.Symbol(f"sqrt({self._print(radicand)})")
        return str(super()._print_Mul(product) if product.is_Mul else self._print(product))


class _ConditionPrinter(_TextPrinter):
    def _print_Relational(self, relation: sympy.Rel) -> str:
        if found := described(relation):
            return f"{self._print(found[0])} is {found[1]}"
        return f"{self._print(relation.lhs)} {_SIGNS.get(relation.rel_op, relation.rel_op)} {self._print(relation.rhs)}"

    def _print_And(self, both: sympy.And) -> str:
        return " and ".join(
            f"({self._print(a)})" if isinstance(a, sympy.Or) else self._print(a) for a in both.args
        )

    def _print_Or(self, either: sympy.Or) -> str:
        return " or ".join(map(self._print, either.args))


def sympy_text(expression: sympy.Basic) -> str:
    """The expression as text that can be typed back in."""
    return str(_TextPrinter().doprint(expression))


def condition_text(condition: sympy.Basic) -> str:
    """The condition as text for a reader."""
    return str(_ConditionPrinter().doprint(condition))


def _side_by_side(left: str, right: str) -> str:
    """Two factors in LaTeX, with a dot where they would run together, as in 3·2^m or log n·n^m."""
    runs_together = right[0].isdigit() or re.search(r"\\log \\?\w+$", left)
    return rf"{left} \cdot {right}" if runs_together else f"{left} {right}"


class PaperPrinter(LatexPrinter):  # type: ignore[misc]
    """LaTeX in the paper's notation. `names` gives that of further symbols."""

    def __init__(self, names: Mapping[sympy.Symbol, str]) -> None:
        super().__init__({"symbol_names": {**symbols.LATEX_NAMES, **names}})
        self._is_e_taken = "e" in names.values()

    def _print_Exp1(self, _: sympy.Expr) -> str:
        return r"\exp(1)" if self._is_e_taken else "e"

    def _print_ExpBase(self, power: sympy.exp, exp: str | None = None) -> str:
        if not self._is_e_taken:
            return str(super()._print_ExpBase(power, exp))
        return rf"\exp\left({self._print(power.exp)}\right)" + (f"^{{{exp}}}" if exp else "")

    def _as_ordered_terms(self, expression: sympy.Expr, order: str | None = None) -> list[sympy.Expr]:
        return _positive_first(expression, order)

    def _print_Relational(self, relation: sympy.Rel) -> str:
        if found := described(relation):
            return rf"{self._print(found[0])} \mbox{{ is {found[1]}}}"
        return str(super()._print_Relational(relation))

    def _print_Rational(self, number: sympy.Rational) -> str:
        if number.q == 1:
            return integer_text(number.p)
        return (
            rf"{'- ' if number < 0 else ''}\frac{{{integer_text(abs(number.p))}}}{{{integer_text(number.q)}}}"
        )

    def _print_FallingFactorial(self, expression: sympy.Expr, exp: str | None = None) -> str:
        text = "A_{{{}}}^{{{}}}".format(*map(self._print, expression.args))
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"

    def _print_harmonic(self, expression: sympy.Expr, exp: str | None = None) -> str:
        count, *order = map(self._print, expression.args)
        text = f"H_{{{count}}}^{{({order[0]})}}" if order else f"H_{{{count}}}"
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}" if order else f"{text}^{{{exp}}}"

    def _print_Mul(self, product: sympy.Mul) -> str:
        """sympy splits a root into its factors and sorts a power of n among them; the paper does neither."""
        roots, radicand = _roots(product)
        last = [
            f for f in product.args if isinstance(f, sympy.Piecewise) or (f.is_Pow and not f.exp.is_number)
        ]
        if not roots and not last:
            return str(super()._print_Mul(product))
        rest = sympy.Mul(*(factor for factor in product.args if factor not in roots + last))
        parts = [self.parenthesize(rest, PRECEDENCE["Mul"], strict=True)] if rest != 1 else []
        parts += [rf"\sqrt{{{self._print(radicand)}}}"] if roots else []
        return str(reduce(_side_by_side, [*parts, *map(self._print, last)]))

    def _print_binomial(self, expression: sympy.binomial, exp: str | None = None) -> str:
        return r"\binom{{{}}}{{{}}}".format(*map(self._print, expression.args)) + (
            f"^{{{exp}}}" if exp else ""
        )

    def _print_log(self, expression: sympy.log, exp: str | None = None) -> str:
        (argument,) = expression.args
        text = (
            rf"\log {self._print(argument)}"
            if argument.is_Atom
            else rf"\log\left({self._print(argument)}\right)"
        )
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"
