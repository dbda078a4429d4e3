"""The symbols that a user declares, such as the constant C of another paper's bound."""

import keyword
import unicodedata
from collections.abc import Collection, Iterable
from fractions import Fraction
from typing import TypeAlias

import sympy

from bordatheory.algebra.syntax import FUNCTIONS
from bordatheory.errors import InputError

Declarations: TypeAlias = str | sympy.Symbol | Iterable[str | sympy.Symbol]

_KINDS = {"real": {"real": True}, "integer": {"integer": True}}


def read_symbols(given: Declarations, taken: Collection[str]) -> dict[str, sympy.Symbol]:
    """The symbols of a text such as `C,b,L:integer`, by name. Each is real unless declared whole, and has no sign.

    A sympy symbol stays as it is. Raises InputError for a name in `taken`, or one that a text could not hold.
    """
    declared: dict[str, sympy.Symbol] = {}
    for entry in [given] if isinstance(given, str | sympy.Symbol) else given:
        for symbol in [entry] if isinstance(entry, sympy.Symbol) else map(_read_symbol, entry.split(",")):
            if symbol.name in taken or symbol.name.lower() in (*FUNCTIONS, "sum"):
                raise InputError(f"a symbol cannot be called {symbol.name}, since that name has a meaning")
            if declared.setdefault(symbol.name, symbol) != symbol:
                raise InputError(f"the symbol {symbol.name} is declared in two ways")
    return declared


def check_value(symbol: sympy.Symbol, value: Fraction) -> None:
    """Raises InputError unless the value is whole, and has a sign, as far as the symbol is declared to."""
    number = sympy.Rational(value)
    for kind in ("integer", "positive", "nonnegative", "negative", "nonpositive", "nonzero", "even", "odd"):
        if symbol.assumptions0.get(kind) and not getattr(number, f"is_{kind}"):
            raise InputError(
                f"{symbol} must be {'a whole number' if kind == 'integer' else kind}, not {value}"
            )


def _read_symbol(text: str) -> sympy.Symbol:
    # Python's parser normalises the names in a statement in the same way.
    name, _, kind = (part.strip() for part in unicodedata.normalize("NFKC", text).partition(":"))
    if not name.isidentifier() or keyword.iskeyword(name):
        raise InputError(f"{name!r} cannot name a symbol; use letters and digits, and no word of Python")
    if (kind or "real") not in _KINDS:
        raise InputError(f"a symbol is real or integer, not {kind!r}; give its sign with an assumption")
    return sympy.Symbol(name, **_KINDS[kind or "real"])
