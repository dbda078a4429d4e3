"""A user's mathematics as LaTeX. A statement keeps the form in which it was typed, and a name stays text."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from sympy import Symbol
from sympy import latex as sympy_latex
from sympy.printing.latex import greek_letters_set

from bordatheory import symbols
from bordatheory.algebra.printing import PaperPrinter
from bordatheory.algebra.syntax import Call, Comparison, Condition, Logic, Term, parse_condition
from bordatheory.errors import InputError
from bordatheory.output.cells import fraction_text, to_text
from bordatheory.output.latex import NOTATION, escape_latex

# A letter, perhaps with an index: w, w1, w_a, theta_{1,2}.
_LETTER = rf"[A-Za-z]|\\?(?:{'|'.join(sorted(greek_letters_set - {'omicron'}))})|Delta|Gamma|Lambda|Omega|Sigma|Theta"
_PLAIN_NAME = re.compile(rf"(?:{_LETTER})\d*(?:_[A-Za-z\d]+|_\{{[A-Za-z\d,]+\}})?", re.ASCII)
_NAMES = NOTATION | {symbol.name: latex for symbol, latex in symbols.LATEX_NAMES.items()}
_RELATIONS = {"==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge"}
_FORMS = {
    "Exp1": "e",
    "Pi": r"\pi",
    "beta": r"\beta_{{{}}}",
    "Abs": r"\left|{}\right|",
    "floor": r"\left\lfloor {}\right\rfloor",
    "ceiling": r"\left\lceil {}\right\rceil",
    "binomial": r"\binom{{{}}}{{{}}}",
    "FallingFactorial": "A_{{{}}}^{{{}}}",
}
# How tightly each form binds. One that is looser than its place needs is put in brackets.
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def _as_text(name: str) -> str:
    return rf"\text{{{escape_latex(name)}}}"


def expression_latex(expression: Any) -> str:
    """Of a sympy expression. sympy would pass any character of a symbol's name on to LaTeX."""
    odd = {
        symbol: _as_text(symbol.name)
        for symbol in expression.atoms(Symbol)
        if not _PLAIN_NAME.fullmatch(symbol.name) and symbol not in symbols.LATEX_NAMES
    }
    return str(PaperPrinter(odd).doprint(expression))


def latex_names(own: Iterable[Symbol], others: Mapping[Symbol, str]) -> dict[Symbol, str]:
    """The LaTeX of a user's symbols, and of the `others`, which give way to them and are then written as text."""
    theirs = {
        s: sympy_latex(Symbol(s.name)) if _PLAIN_NAME.fullmatch(s.name) else _as_text(s.name) for s in own
    }
    return {s: _as_text(s.name) if text in theirs.values() else text for s, text in others.items()} | theirs


def _at(level: int, term: Term) -> str:
    own, latex = _term(term)
    return latex if own >= level else rf"\left({latex}\right)"


def _term(term: Term) -> tuple[int, str]:
    match term:
        case str():
            return _ATOM, _NAMES.get(term) or _as_text(term)
        case Fraction():
            decimal = to_text(term, as_decimal=True)
            if "e" in decimal:
                digits, _, power = decimal.partition("e")
                if Fraction(decimal) == term:
                    return _PRODUCT, rf"{digits} \times 10^{{{int(power)}}}".removeprefix(r"1 \times ")
            elif Fraction(decimal) == term:
                return _ATOM, decimal
            return _ATOM if term.denominator == 1 else _SUM, fraction_text(term)
        case Call("Add", (left, Call("Mul", (-1, right)))):
            return _SUM, f"{_at(_SUM, left)} - {_at(_PRODUCT, right)}"
        case Call("Add", (left, right)):
            return _SUM, f"{_at(_SUM, left)} + {_at(_PRODUCT, right)}"
        case Call("Mul", (-1, right)):
            return _SUM, f"-{_at(_PRODUCT, right)}"
        case Call("Mul", (left, Call("Pow", (right, -1)))):
            return _PRODUCT, rf"\frac{{{_at(_SUM, left)}}}{{{_at(_SUM, right)}}}"
        case Call("Mul", (left, right)):
            # A minus sign that leads the first factor leads the whole product.
            is_negated = _is_negated(left)
            first, second = _at(_SUM if is_negated else _PRODUCT, left), _at(_PRODUCT, right)
            sign = r" \cdot " if re.match(r"\d|\\frac", second) or "\\text" in first + second else r"\,"
            return _SUM if is_negated else _PRODUCT, first + sign + second
        case Call("Pow", (base, power)) if power == Fraction(1, 2):
            return _POWER, rf"\sqrt{{{_at(_SUM, base)}}}"
        case Call("Pow", (base, power)):
            return _POWER, f"{_at(_ATOM, base)}^{{{_at(_SUM, power)}}}"
        case Call("Sum", (body, index, first, last)):
            return (
                _SUM,
                rf"\sum_{{{_at(_SUM, index)} = {_at(_SUM, first)}}}^{{{_at(_SUM, last)}}} {_at(_PRODUCT, body)}",
            )
        case Call("factorial", (argument,)):
            return _POWER, f"{_at(_ATOM, argument)}!"
    arguments = [_at(_SUM, argument) for argument in term.arguments]
    if term.function in _FORMS:
        return _POWER if term.function == "FallingFactorial" else _ATOM, _FORMS[term.function].format(
            *arguments
        )
    return _POWER, rf"\{term.function.lower()}\left({', '.join(arguments)}\right)"


def _is_negated(term: Term) -> bool:
    match term:
        case Call("Mul", (left, _)):
            return left == -1 or _is_negated(left)
    return False


def _condition(condition: Condition) -> str:
    if isinstance(condition, Comparison):
        relation = _RELATIONS.get(condition.relation, condition.relation)
        return f"{_at(_SUM, condition.left)} {relation} {_at(_SUM, condition.right)}"
    parts = [
        f"({_condition(part)})" if _needs_brackets(part, condition) else _condition(part)
        for part in condition.parts
    ]
    if condition.connective == "not":
        return rf"\text{{not }} {parts[0]}"
    return rf" \text{{ {condition.connective} }} \allowbreak ".join(parts)


def _needs_brackets(part: Condition, whole: Logic) -> bool:
    is_compound = isinstance(part, Logic) and len(part.parts) > 1
    return whole.connective == "not" or (
        isinstance(part, Logic) and is_compound and part.connective != whole.connective
    )


def statement_latex(text: str) -> str | None:
    """Of a condition in the syntax of `check`; None for any other text."""
    names = {*re.findall(r"\w+", text), *NOTATION} - {"e", "pi"}
    try:
        return _condition(parse_condition(text, names))
    except InputError:
        return None
