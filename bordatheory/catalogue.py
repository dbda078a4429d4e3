"""Every named formula: the paper's, ours, the second paper's, and the general inequalities."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import sympy

from bordatheory import inequalities, symbols
from bordatheory.algebra.user_symbols import Declarations, read_symbols
from bordatheory.errors import InputError
from bordatheory.model.formula import RESERVED_NAMES
from bordatheory.model.formula import (
    Formula as Formula,  # A text may name any formula, so users import it from here.
)
from bordatheory.model.formula_table import FormulaRow, formula_table
from bordatheory.numerics.reading import Number
from bordatheory.output.table import Table
from bordatheory.paper import formulas as paper
from bordatheory.paper import packing, refinements
from bordatheory.sequential import formulas as sequential
from bordatheory.sharp import formulas as sharp

FORMULAS: dict[str, Formula] = {
    name: entry
    for module in (paper, packing, refinements, sharp, sequential, inequalities)
    for name, entry in module.FORMULAS.items()
}


def formula(name: str) -> Formula:
    """A named formula, to evaluate or to work with in sympy.

    Args:
        name: As `formulas` lists it; `theorem-1` and `theorem_1` are the same.

    Returns:
        The Formula.

    Raises:
        InputError: There is no formula of that name.

    >>> import bordatheory as bt
    >>> bt.formula("rho")(n=10, m=4)
    Fraction(84, 1)
    """
    key = name.strip().lower().replace("-", "_")
    if key not in FORMULAS:
        close = difflib.get_close_matches(key, FORMULAS) or FORMULAS
        raise InputError(f"unknown formula {name!r}; try {', '.join(close)}")
    return FORMULAS[key]


def _named_or_written(
    given: str | Formula, own: Mapping[str, sympy.Symbol], is_changed: bool = False
) -> Formula:
    if isinstance(given, Formula):
        return given.declaring(own.values())
    is_name = (
        re.fullmatch(r"[^\W\d]\w*", given.strip()) or given.strip().lower().replace("-", "_") in FORMULAS
    )
    if given.strip() in own.keys() & FORMULAS.keys():
        raise InputError(f"{given} names both a formula and your symbol; give your symbol another name")
    is_own = any(word in own for word in re.findall(r"\w+", given))
    if is_name and not is_own and not isinstance(getattr(symbols, given.strip(), None), sympy.Symbol):
        return formula(given).declaring(own.values())
    written = Formula("result", given, meaning=given, declared=own)
    return replace(written, notation=written.latex) if is_changed else replace(written, notation="f")


def formulas(
    name: str | Formula | None = None,
    typeset: bool = False,
    assume: str | Iterable[str] = (),
    *,
    symbol: Declarations = (),
    limit: str | None = None,
    series: str | None = None,
    at: Number | None = None,
    order: Number | None = None,
    solve: str | None = None,
    equals: Number | None = None,
    **values: Any,
) -> Table[FormulaRow]:
    """A table of the formulas, or of one in closed form. One formula renders in LaTeX as an equation.

    Args:
        name: A formula, its name, or an expression in several; all by default.
        typeset: Whether readers see mathematics in place of sympy's text.
        assume: Hypotheses, such as `2*k <= n`.
        symbol: Symbols of your own, such as `C,b,L:integer`. Each is real or whole, and has no sign.
        limit, series: The parameter in which to take the limit, or the series.
        at, order: The point of either, and the order of a series' rest.
        solve, equals: The parameter to find, and what the formula is to equal. Each root is a row.
        values: Parameters to set, each to a number or an expression; `beta` to a rule.

    Returns:
        A row for each formula.

    Raises:
        InputError: A name or a value is wrong, or no closed form could be confirmed.

    >>> import bordatheory as bt
    >>> bt.formulas("alpha_bar", m=3, beta="linear", limit="n")[0].expression
    'sqrt(6)/21'
    """
    values = {key: value for key, value in values.items() if value is not None}
    own = read_symbols(symbol, RESERVED_NAMES)
    if (solve is None) != (equals is None):
        raise InputError("solve and equals go together, as in --solve alpha --equals error")
    if (limit and series) or (at is not None and not (limit or series)) or (order is not None and not series):
        raise InputError("give limit or series, not both; at goes with either, and order with series")
    if not (values or assume or limit or series or solve):
        if not name:
            return formula_table(list(FORMULAS.values()), typeset, False)
        shown = _named_or_written(name, own)
        # A sum that the user typed is a question, whereas a named formula is shown as printed.
        if not (shown.meaning == name and shown.printed.has(sympy.Sum)):
            return formula_table([shown], typeset, True)
    if not name:
        raise InputError("name a formula to set its parameters")
    from bordatheory.model import approaching, closed_forms, equations, specialising

    def steps() -> list[Formula]:
        given = _named_or_written(name, own, is_changed=True).declaring((), [*values.values(), equals])
        found = specialising.Specialising(given, values, assume).result()
        results = equations.solve(found, solve, equals) if solve else [found]
        if limit:
            return [approaching.limit(each, limit, at) for each in results]
        return [approaching.series(each, series, at, order) for each in results] if series else results

    assume = [assume] if isinstance(assume, str) or not isinstance(assume, Iterable) else list(assume)
    what = name.name if isinstance(name, Formula) else name
    what = f"{solve} in {what} = {equals}" if solve else what
    what = f"the {'limit' if limit else 'series'} of {what} in {limit or series}" if limit or series else what
    return formula_table(closed_forms.attempt(what, steps), typeset, True)
