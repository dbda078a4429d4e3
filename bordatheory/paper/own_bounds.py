"""A user's bounds, symbols and assumptions, made ready to stand in a table beside the paper's."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import sympy

from bordatheory.algebra.user_symbols import Declarations, check_value, read_symbols
from bordatheory.errors import ImpossibleError, InputError, UndefinedError
from bordatheory.model.formula import RESERVED_NAMES, Formula, Hypothesis, named_formulas, parameter_named
from bordatheory.model.point import Point
from bordatheory.model.scoring import Scoring
from bordatheory.model.sweep import RuleOfRow
from bordatheory.model.symbolic_rule import SymbolicRule, read_rule, rule_text
from bordatheory.numerics.enclosure import Side
from bordatheory.numerics.reading import Numbers, read_choice, read_numbers
from bordatheory.output.table import Row

OwnBounds = str | Formula | Iterable[str | Formula]
Assumptions = str | Iterable[str]

DEFINED = "each of its terms to be defined"

_DEFINITION = re.compile(r"\s*([^\W\d]\w*(?:\s*:\s*\w+)?)\s*=(?!=)(.+?)(?:\sif\s(.+))?", re.DOTALL)


class TableTerms(NamedTuple):
    """What a table offers to a user's bounds."""

    parameters: Collection[str]
    columns: Mapping[str, Formula]
    """Those that a text may name."""
    keys: Collection[str]
    units: Collection[str] = ()
    """What may follow a bound's name after a colon. Such a bound is a function of `gap`."""


class OwnBound(NamedTuple):
    """A user's bound."""

    formula: Formula
    unit: str | None


GAP = sympy.Symbol("gap", positive=True)


class Additions:
    """All that a user adds to a table."""

    def __init__(
        self,
        table: TableTerms,
        bounds: Mapping[Side, OwnBounds],
        beta: Scoring,
        symbol: Declarations,
        assume: Assumptions,
        values: Mapping[str, Numbers],
    ) -> None:
        given = [(safe, bound) for safe, several in bounds.items() for bound in _listed(several)]
        theirs = (s for _, bound in given if isinstance(bound, Formula) for s in bound.declared.values())
        self._table, self._declared = table, read_symbols([*_listed(symbol), *theirs], RESERVED_NAMES)
        self._rule = read_rule(beta, self._declared)
        self._of_rule = self._rule.names if isinstance(self._rule, SymbolicRule) else []
        self.bounds: list[OwnBound] = []
        for safe, bound in given:
            self.bounds.append(self._read(bound, safe, values))
        assumptions = [
            Formula("an assumption", "0", text, uses=self._known(), declared=self._declared)
            for text in _listed(assume)
        ]
        self._of_rows = [each for each in assumptions if not self._narrows_bounds(each)]
        self.axes = self._axes(values, assumptions)
        """The values of each symbol."""
        self._scores = cache(self._scores_at)

    def _known(self) -> list[Formula]:
        """The formulas that a text may name. An earlier bound hides one of the catalogue."""
        earlier = {formula.name: formula for formula, _ in self.bounds}
        columns = {key: replace(formula, name=key) for key, formula in self._table.columns.items()}
        others = [f.without(earlier) for key, f in (named_formulas() | columns).items() if key not in earlier]
        return [*others, *(formula for formula, unit in self.bounds if not unit)]

    def _from_text(self, text: str) -> Formula:
        if not (found := _DEFINITION.fullmatch(text)):
            raise InputError(
                f"write a bound as NAME=EXPRESSION, with `if CONDITION` after it if need be, not {text!r}; "
                "a NAME has only letters, digits and underscores"
            )
        name, expression, condition = found.groups()
        if re.search(r"\selse\s", text):
            raise InputError(
                f"{name} can have `if CONDITION`, but no `else`; give two bounds, or use min and max"
            )
        if (
            self._table.units
            and ":" not in name
            and re.search(r"\bgap\b", expression)
            and "gap" not in self._declared
        ):
            raise InputError(
                f"say what {name} counts: {' or '.join(f'{name}:{unit}=…' for unit in self._table.units)}"
            )
        declared = self._declared | ({GAP.name: GAP} if ":" in name else {})
        return Formula(
            name, expression, [condition] if condition else [], uses=self._known(), declared=declared
        )

    def _read(self, bound: Any, safe: Side, values: Collection[str]) -> OwnBound:
        if not isinstance(bound, str | Formula):
            raise InputError(f"a bound needs a name, as in Formula('mine', {bound})")
        formula = bound if isinstance(bound, Formula) else self._from_text(bound)
        name, has_unit, unit = (part.strip() for part in formula.name.partition(":"))
        if has_unit and not self._table.units:
            raise InputError(f"a bound on the error has no unit; write {name} for {formula.name}")
        if name in (*self._table.keys, *values, *(other.name for other, _ in self.bounds)):
            raise InputError(f"the table has a key {name} already; give your bound another name")
        if has_unit and (GAP.name in values or formula.parameters.isdisjoint([GAP.name, "alpha"])):
            raise InputError(
                f"{name} is a sample size, so it must depend on gap, which is left without a value"
            )
        # A closed form holds only at the values that were put into it.
        ties = [tie for key, tie in formula.ties.items() if key in (*self._table.parameters, *values)]
        if beta := formula.fixed.get("beta"):
            ties.append(Hypothesis(f"beta = {beta}", sympy.S(beta == rule_text(self._rule))))
        ready = replace(formula, name=name, hypotheses=(*ties, *formula.hypotheses), safe=safe)
        ready = ready.declaring(s for s in self._declared.values() if s.name not in ready.parameters)
        return OwnBound(ready, read_choice(unit, self._table.units, "unit") if has_unit else None)

    def _narrows_bounds(self, assumption: Formula) -> bool:
        """Adds it to each bound that it is about. One on the rule, or on no bound, picks the rows instead."""
        own = assumption.parameters - {*self._table.parameters}
        if own.intersection(self._of_rule):
            return False
        written = [Hypothesis(h.text, assumption.written_out(h.condition)) for h in assumption.hypotheses]
        chosen = [i for i, (formula, _) in enumerate(self.bounds) if not own or own & formula.parameters]
        for i in chosen:
            formula, unit = self.bounds[i]
            self.bounds[i] = OwnBound(replace(formula, hypotheses=(*written, *formula.hypotheses)), unit)
        return bool(chosen)

    def _axes(self, values: Mapping[str, Numbers], assumptions: list[Formula]) -> dict[str, list[Fraction]]:
        users = [*self.bounds, *(OwnBound(assumption, None) for assumption in assumptions)]
        for formula, unit in users:
            offered = {*self._table.parameters, *values, *([GAP.name, "alpha"] if unit else [])}
            if strays := sorted(formula.parameters - offered):
                raise InputError(
                    f"{formula.name} uses {strays[0]}, but this table has only "
                    f"{', '.join(self._table.parameters)}; give it values, as in --set {strays[0]}=1,2"
                )
        if unset := [name for name in self._of_rule if name not in values]:
            raise InputError(f"beta uses {unset[0]}; give it values, as in --set {unset[0]}=0,1/2")
        axes = {}
        for name, given in values.items():
            if name in (*self._table.keys, *self._table.parameters):
                raise InputError(f"the table has a key {name} already; give your symbol another name")
            holders = (parameter_named(name, f) for f, _ in users if name in f.parameters)
            if (symbol := self._declared.get(name, next(holders, None))) is None:
                raise InputError(f"nothing here has a parameter {name!r}; --symbol declares one of your own")
            axes[name] = read_numbers(given, name)
            for value in axes[name]:
                check_value(symbol, value)
        return axes

    @property
    def rule(self) -> Scoring | RuleOfRow:
        """For a `Sweep`."""
        return self._rule_of_row if self._of_rows or isinstance(self._rule, SymbolicRule) else self._rule

    def _scores_at(self, *values: Fraction) -> Scoring:
        rule = self._rule
        return (
            rule.at(dict(zip(self._of_rule, values, strict=True))) if isinstance(rule, SymbolicRule) else rule
        )

    def _rule_of_row(self, row: Mapping[str, Any]) -> Scoring:
        scores = self._scores(*(row[name] for name in self._of_rule))
        for assumption in self._of_rows:
            if unmet := lacking(assumption, Point(None, **row, beta=scores)):
                raise ImpossibleError(f"the assumption {unmet[0]} fails")
        return scores

    @property
    def names(self) -> list[str]:
        """The keys of the bounds."""
        return [formula.name for formula, _ in self.bounds]


def lacking(formula: Formula, point: Point) -> list[str]:
    """The hypotheses that fail here, or have no truth value."""

    def is_met(hypothesis: Hypothesis) -> bool:
        try:
            return point.satisfies(hypothesis, formula)
        except UndefinedError:
            return False

    return [hypothesis.text for hypothesis in formula.hypotheses if not is_met(hypothesis)]


def added_keys(row: Row) -> tuple[list[str], list[str]]:
    """The keys that a user has added to a row: the symbols, whose values are exact, and the bounds."""
    added = [key for key in row if key not in getattr(row, "__dataclass_fields__", row)]
    symbols = [key for key in added if isinstance(row[key], Fraction)]
    return symbols, [key for key in added if key not in symbols]


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
