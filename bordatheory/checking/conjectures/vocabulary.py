"""What each name in a statement means, once the user has brought symbols and formulas of their own."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

import sympy
from flint import fmpq

from bordatheory import symbols
from bordatheory.algebra.branches import upright
from bordatheory.algebra.user_symbols import Declarations, read_symbols
from bordatheory.checking.conjectures.extents import EXTENTS, Extent
from bordatheory.checking.conjectures.models import ModelFamily
from bordatheory.checking.conjectures.quantities import BORDA_ERROR, is_of_numbers, quantities
from bordatheory.errors import InputError
from bordatheory.model.formula import Formula, Hypothesis

_RESERVED = (*EXTENTS, "beta", "beta_m", "model", "setting", BORDA_ERROR)
_SIGNS = {"positive": ">", "nonnegative": ">=", "negative": "<", "nonpositive": "<="}


def symbol_in(name: str, extent: Extent) -> sympy.Symbol:
    """The real symbol that has the extent's wholeness and sign."""
    signs = {sign: True for sign, relation in _SIGNS.items() if extent.narrowed(relation, fmpq(0)) == extent}
    return sympy.Symbol(name, real=True, integer=extent.is_whole or None, **signs)


def _extent(alike: Collection[sympy.Symbol]) -> Extent:
    """The values that each of these symbols of one name may take."""
    extent = Extent(None, is_whole=any(symbol.is_integer for symbol in alike))
    for sign, relation in _SIGNS.items():
        if any(symbol.assumptions0.get(sign) for symbol in alike):
            extent = extent.narrowed(relation, fmpq(0))
    for symbol in alike:
        if not symbol.assumptions0.items() <= symbol_in(symbol.name, extent).assumptions0.items():
            raise InputError(
                f"{symbol.name} may be real or whole, with a sign; say the rest in an assumption"
            )
    return extent


def _further_parameters(formula: Formula) -> Iterator[sympy.Symbol]:
    conditions = (formula.written_out(hypothesis.condition) for hypothesis in formula.hypotheses)
    free = sympy.Tuple(formula.expression, *conditions).free_symbols
    return (s for s in free if isinstance(s, sympy.Symbol) and s.name not in (*EXTENTS, "beta"))


@cache
def _catalogue_parameters() -> dict[str, set[sympy.Symbol]]:
    found: dict[str, set[sympy.Symbol]] = {}
    for formula in quantities(ModelFamily.TABLES).values():
        for symbol in _further_parameters(formula) if isinstance(formula, Formula) else ():
            found.setdefault(symbol.name, set()).add(symbol)
    return dict(sorted(found.items())) | {"theta": {symbols.theta}}


def self_contained(formula: Formula) -> Formula:
    """In its parameters alone, so that no other meaning of a part's name can reach it."""
    hypotheses = tuple(Hypothesis(h.text, formula.written_out(h.condition)) for h in formula.hypotheses)
    return replace(formula, printed=formula.expression, hypotheses=hypotheses, uses=())


@dataclass(frozen=True)
class Vocabulary:
    """The user's symbols and formulas. Each hides whatever else has its name."""

    declared: Mapping[str, sympy.Symbol]
    formulas: Mapping[str, Formula]

    @property
    def names(self) -> list[str]:
        """All that a text may use."""
        brought = sorted(s.name for formula in self.formulas.values() for s in _further_parameters(formula))
        ours = [*EXTENTS, *quantities(ModelFamily.HARD), *_catalogue_parameters()]
        return list(dict.fromkeys([*self.declared, *self.formulas, *brought, *ours]))

    def extents(self, used: Collection[str]) -> dict[str, Extent]:
        """The range of each symbol, beyond the core parameters, on which a text with these names depends."""
        named = {**quantities(ModelFamily.HARD), **self.formulas}
        found = {name: {symbol} for name, symbol in self.declared.items() if name in used}
        for name in sorted({*used} - self.declared.keys()):
            formula = named.get(name)
            for symbol in _further_parameters(formula) if isinstance(formula, Formula) else ():
                is_brought = symbol.name in self.declared and name not in self.formulas
                if is_brought or symbol.name in self.formulas:
                    raise InputError(f"{symbol.name} is a parameter of {name}; give yours another name")
                if symbol.name in used and symbol.name in named and symbol.name not in self.declared:
                    raise InputError(f"{symbol.name} is a parameter of {name}, and also names a quantity")
                found.setdefault(symbol.name, set()).add(symbol)
        for name in {*used} - {*found, *named, *_RESERVED}:
            theirs = {s for f in self.formulas.values() for s in _further_parameters(f) if s.name == name}
            found[name] = theirs or _catalogue_parameters()[name]
            if len(found[name]) > 1:
                raise InputError(
                    f"{name} has different ranges in different formulas; declare it with --symbol"
                )
        order = [*self.declared, *sorted(found)]
        return {name: _extent(found[name]) for name in order if name in found}


def read_vocabulary(symbol: Declarations, formulas: Formula | Iterable[Formula]) -> Vocabulary:
    """Raises InputError where a name would have two meanings."""
    own: dict[str, Formula] = {}
    for formula in formulas if isinstance(formulas, Iterable) else [formulas]:
        if not isinstance(formula, Formula):
            raise InputError(f"each of formulas must be a bt.Formula, not {formula!r:.60}")
        if formula.name in (*_RESERVED, *own) or not formula.name.isidentifier():
            raise InputError(f"a statement cannot name a formula {formula.name!r}; give it another name")
        if not is_of_numbers(formula):
            raise InputError(f"{formula.name} takes a list other than beta, which check cannot search")
        # A closed form holds only in what is left of the setting.
        said = {hypothesis.condition for hypothesis in formula.hypotheses}
        left = [
            condition
            for condition in map(upright, formula.context or ())
            if condition not in said and {s.name for s in condition.atoms(sympy.Symbol)} <= formula.parameters
        ]
        own[formula.name] = self_contained(replace(formula, hypotheses=(*formula.hypotheses, *left)))
    return Vocabulary(read_symbols(symbol, (*_RESERVED, *own)), own)
