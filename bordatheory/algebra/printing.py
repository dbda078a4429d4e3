"""An expression as text or LaTeX that reads well."""

from collections.abc import Mapping

import sympy
from sympy import S
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from bordatheory import symbols

_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}


def _positive_first(expression: sympy.Expr, order: str | None) -> list[sympy.Expr]:
    """n − k, not −k + n, and 1 + δ. A series stays in its order."""
    terms: list[sympy.Expr] = expression.as_ordered_terms(order)
    for rest in expression.atoms(sympy.Order):
        (x,), way = rest.variables, -1 if rest.point[0] is S.Infinity else 1
        return sorted(terms, key=lambda term: (term.is_Order, way * term.as_coeff_exponent(x)[1]))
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

    def _print_Mul(self, product: sympy.Mul) -> str:
        roots, radicand = _roots(product)
        if roots:
            rest = sympy.Mul(*(factor for factor in product.args if factor not in roots))
            product = rest * sympy.Symbol(f"sqrt({self._print(radicand)})")
        return str(super()._print_Mul(product) if product.is_Mul else self._print(product))


class _ConditionPrinter(_TextPrinter):
    def _print_Relational(self, relation: sympy.Rel) -> str:
        return f"{self._print(relation.lhs)} {_SIGNS.get(relation.rel_op, relation.rel_op)} {self._print(relation.rhs)}"

    def _print_And(self, both: sympy.And) -> str:
        return " and ".join(
            f"({self._print(a)})" if isinstance(a, sympy.Or) else self._print(a) for a in both.args
        )

    def _print_Or(self, either: sympy.Or) -> str:
        return " or ".join(map(self._print, either.args))


def sympy_text(expression: sympy.Basic) -> str:
    return str(_TextPrinter().doprint(expression))


def condition_text(condition: sympy.Basic) -> str:
    return str(_ConditionPrinter().doprint(condition))


class PaperPrinter(LatexPrinter):  # type: ignore[misc]
    """LaTeX in the paper's notation. `names` gives that of further symbols."""

    def __init__(self, names: Mapping[sympy.Symbol, str]) -> None:
        super().__init__({"symbol_names": {**symbols.LATEX_NAMES, **names}})

    def _as_ordered_terms(self, expression: sympy.Expr, order: str | None = None) -> list[sympy.Expr]:
        return _positive_first(expression, order)

    def _print_FallingFactorial(self, expression: sympy.Expr, exp: str | None = None) -> str:
        text = "A_{{{}}}^{{{}}}".format(*map(self._print, expression.args))
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"

    def _print_harmonic(self, expression: sympy.Expr, exp: str | None = None) -> str:
        return f"H_{{{self._print(expression.args[0])}}}" + (f"^{{{exp}}}" if exp else "")

    def _print_Mul(self, product: sympy.Mul) -> str:
        """sympy splits a root into its factors and sorts a power of n among them; the paper does neither."""
        roots, radicand = _roots(product)
        last = [
            f for f in product.args if isinstance(f, sympy.Piecewise) or (f.is_Pow and not f.exp.is_number)
        ]
        if not roots and not last:
            return str(super()._print_Mul(product))
        rest = sympy.Mul(*(factor for factor in product.args if factor not in roots + last))
        parts = [self.parenthesize(rest, PRECEDENCE["Mul"], strict=True)] * (rest != 1)
        parts += [rf"\sqrt{{{self._print(radicand)}}}"] * bool(roots)
        return " ".join([*parts, *map(self._print, last)])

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
