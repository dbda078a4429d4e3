"""A statement as sympy relations. The text that is shown and the goal that is proved are printed from it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import sympy

from bordatheory import catalogue
from bordatheory.algebra.printing import PaperPrinter
from bordatheory.errors import UndefinedError
from bordatheory.model.formula import Formula, Hypothesis
from bordatheory.numerics.compiler import compile_expression
from bordatheory.numerics.operations import Value


@dataclass(frozen=True, eq=False, kw_only=True)
class Subject:
    """Quantities that no formula gives, such as an error probability."""

    notation: Mapping[sympy.Symbol, str]
    meaning: str
    uses: tuple[Formula, ...] = ()
    variables: str = ""
    """In Coq: what the quantities range over, what is asked of that, and their definitions."""
    premises: tuple[str, ...] = ()
    definitions: Mapping[sympy.Symbol, str] = field(default_factory=dict)
    meaningful: tuple[str, ...] = ()
    """In Coq: what must be proved for those definitions to mean what they say."""


def formulas_used(expressions: Iterable[sympy.Basic]) -> list[Formula]:
    """The formulas whose symbols occur, directly or not, each after those that it uses."""
    names = {symbol.name for expression in expressions for symbol in expression.atoms(sympy.Symbol)}
    named = [formula for name, formula in catalogue.FORMULAS.items() if name in names]
    return list(dict.fromkeys(f for formula in named for f in (*formulas_used([formula.printed]), formula)))


def sign_condition(symbol: sympy.Symbol) -> sympy.Basic:
    """What sympy assumes of a symbol that is not negative."""
    return (sympy.Gt if symbol.is_positive else sympy.Ge)(symbol, 0, evaluate=False)


def _premise_and_relation(goal: sympy.Basic) -> tuple[sympy.Basic, ...]:
    return goal.args if isinstance(goal, sympy.Implies) else (sympy.true, goal)


class _Scope(dict[str, Any]):
    def __getitem__(self, name: str) -> Any:
        value = super().__getitem__(name)
        return value(self) if callable(value) else value


_compiled = cache(compile_expression)


def _is_met(condition: sympy.Basic, scope: _Scope) -> bool:
    premise, relation = _premise_and_relation(condition)
    return not _compiled(premise)(scope) or bool(_compiled(relation)(scope))


class Statement:
    """All the goals hold in every setting that meets the assumptions."""

    def __init__(
        self,
        *goals: sympy.Basic,
        assuming: Iterable[sympy.Basic | Hypothesis] = (),
        about: Subject | None = None,
    ) -> None:
        self.goals, self.about = goals, about
        self.assuming = tuple(a.condition if isinstance(a, Hypothesis) else a for a in assuming)
        if not goals or not all(isinstance(goal, sympy.Basic) and goal.free_symbols for goal in goals):
            raise TypeError(f"a goal must be a relation that sympy has not settled already, but got {goals}")

    @property
    def formulas(self) -> list[Formula]:
        """The named formulas that it uses."""
        implicit = [formula.symbol for formula in self.about.uses] if self.about else []
        return formulas_used([*self.goals, *self.assuming, *implicit])

    def bound_on(self, quantity: str, values: Mapping[str, Any]) -> Value:
        """The right side of the goal about `quantity`, at these flint numbers and the working precision.

        An assumed equation defines a symbol that has no value yet. Any other assumption that fails, a symbol's
        sign among them, raises UndefinedError. A value that depends on such a symbol is a function of the scope.
        """
        (goal,) = (g for g in self.goals if str(_premise_and_relation(g)[1].lhs) == quantity)
        premise, relation = _premise_and_relation(goal)
        scope, conditions = _Scope(values), [*self.assuming, premise]
        for formula in self.formulas:
            scope[formula.name] = _compiled(formula.printed)(scope)
        symbols = sympy.Tuple(*conditions, relation).atoms(sympy.Symbol)
        signs = (sign_condition(s) for s in symbols if s.is_nonnegative and s.name in values)
        for condition in (*signs, *conditions):
            if (
                isinstance(condition, sympy.Eq)
                and condition.lhs.is_Symbol
                and condition.lhs.name not in scope
            ):
                scope[condition.lhs.name] = _compiled(condition.rhs)(scope)
            elif not _is_met(condition, scope):
                raise UndefinedError(f"its hypothesis {condition} fails")
        bound: Value = _compiled(relation.rhs)(scope)
        return bound

    def _printer(self) -> "_Printer":
        names = {formula.symbol: formula.notation for formula in self.formulas}
        return _Printer({**names, **(self.about.notation if self.about else {})})

    @property
    def text(self) -> str:
        """A goal that starts where the last one ended continues its chain."""
        printer, chains, end = self._printer(), list[str](), None
        for goal in self.goals:
            whole: str = printer.doprint(goal)
            if goal.is_Relational and goal.lhs == end:
                chains[-1] += whole.removeprefix(printer.doprint(end))
            else:
                chains.append(whole)
            end = goal.rhs if goal.is_Relational else None
        return ", and ".join(f"${chain}$" for chain in chains) + "."

    @property
    def hypotheses(self) -> tuple[str, ...]:
        """Each hypothesis as LaTeX."""
        return tuple(f"${self._printer().doprint(condition)}$" for condition in self.assuming)

    @property
    def glossary(self) -> tuple[str, ...]:
        """What each symbol stands for, beyond the parameters."""
        printer = self._printer()
        formulas = (f"${f.notation} = {printer.doprint(f.printed)}$" for f in reversed(self.formulas))
        return (*([self.about.meaning] if self.about else []), *formulas)


class _Printer(PaperPrinter):
    """Keeps to one line, so that a statement reads in a terminal and in a table's cell."""

    def doprint(self, expression: sympy.Basic) -> str:
        """Brackets that stretch would make a line of prose tall."""
        return re.sub(r"\\(?:left|right)(?=[()])", "", super().doprint(expression))

    def _print_Piecewise(self, expression: sympy.Piecewise) -> str:
        branches = (
            self._print(value)
            + ("" if condition is sympy.true else rf"\text{{ if }} {self._print(condition)}")
            for value, condition in expression.args
        )
        return "[" + r",\text{ else } ".join(branches) + "]"

    def _print_Implies(self, expression: sympy.Implies) -> str:
        return r"\text{{if }} {} \text{{ then }} {}".format(*map(self._print, expression.args))

    def _print_Equivalent(self, expression: sympy.Equivalent) -> str:
        return r" \text{ exactly when } ".join(map(self._print, expression.args))

    def _print_And(self, expression: sympy.And) -> str:
        parts = (self._print(a) if a.is_Relational else f"({self._print(a)})" for a in expression.args)
        return r" \text{ and } ".join(parts)
