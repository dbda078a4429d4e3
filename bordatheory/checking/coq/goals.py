"""Printed.v: the package's formulas and the ledger's statements, as Coq text."""

from collections.abc import Iterable, Mapping

import sympy

from bordatheory import symbols
from bordatheory.algebra.domain import domain
from bordatheory.checking.coq.printer import (
    applied,
    binders,
    is_natural,
    natural,
    parameters,
    proposition,
    real,
)
from bordatheory.checking.statement import Statement, Subject, formulas_used, sign_condition
from bordatheory.model.formula import Formula

_HEADER = """\
(** * The package's formulas and the ledger's statements

    `bordatheory prove` prints this file from their sympy expressions. Do not edit it.

    Given the parameters' signs, which are among each statement's hypotheses, [f_defined] says that the
    value of [f] depends on no division by 0, no logarithm or root out of its domain, and no difference
    cut off at 0. Each statement asserts that too, and Tie.v proves it from Results.v.
    [s_met] says that the hypotheses of [s] can be met, and Instances.v proves it. *)

From Borda Require Import Definitions RankDefinitions LiveDefinitions.
From Borda Require Import CoinDefinitions CountDefinitions PatternDefinitions.
#[local] Coercion INR : nat >-> R.
"""
_NO_SUBJECT = Subject(notation={}, meaning="")
_AND, _IMPLIES = " /\\\n  ", " ->\n  "


def _defined(expressions: Iterable[sympy.Basic]) -> list[str]:
    conditions = dict.fromkeys(condition for expression in expressions for condition in domain(expression))
    return [
        f"(forall {symbols.t} : nat, (0 < {symbols.t})%N -> {proposition(c)})"
        if symbols.t in c.free_symbols
        else proposition(c)
        for c in conditions
    ]


def _formula(formula: Formula) -> str:
    head = "{s : setting}" + binders(parameters([formula.printed]))
    body = (
        f"nat := ({natural(formula.printed).text})%N"
        if is_natural(formula.printed)
        else f"R :=\n  {real(formula.printed).text}"
    )
    return (
        f"(** {formula.source}. *)\nDefinition {formula.name} {head} : {body}.\n"
        f"Definition {formula.name}_defined {head} :=\n  {_AND.join(_defined([formula.printed])) or 'True'}.\n"
    )


def _statement(name: str, statement: Statement) -> str:
    subject, relations = statement.about or _NO_SUBJECT, [*statement.assuming, *statement.goals]
    used = [formula.symbol for formula in statement.formulas]
    free = [symbol for symbol in parameters([*relations, *used]) if symbol not in subject.definitions]
    variables = f"{binders(free)} {subject.variables}".rstrip()
    lets = "".join(f"let {symbol} := {term} in\n  " for symbol, term in subject.definitions.items())
    # sympy has used the symbols' signs already, so Coq may have them too.
    signs = (sign_condition(symbol) for symbol in free if symbol.is_nonnegative and not symbol.is_integer)
    premises = ["valid s", *subject.premises]
    premises += dict.fromkeys(map(proposition, [*signs, *statement.assuming]))
    conclusions = [*(applied(formula, "_defined") for formula in statement.formulas), *_defined(relations)]
    conclusions += [*map(proposition, statement.goals), *subject.meaningful]
    opening = f"(s : setting){variables},\n  {lets}"
    return (
        f"Definition {name} := forall {opening}{_IMPLIES.join([*premises, _AND.join(conclusions)])}.\n\n"
        f"Definition {name}_met := exists {opening}{_AND.join(premises)}.\n"
    )


def printed_text(statements: Mapping[str, Statement]) -> str:
    """`statements` are by their names in Statements.v."""
    formulas = formulas_used(f.symbol for statement in statements.values() for f in statement.formulas)
    goals = (_statement(name, statements[name]) for name in sorted(statements))
    return "\n".join([_HEADER, *map(_formula, formulas), *goals])
