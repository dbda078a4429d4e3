"""Evaluates a line of a printed proof, so that its cases read the expression that is shown."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

import sympy

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Check, Quantity
from bordatheory.checking.statement import Statement, formulas_used
from bordatheory.model.formula import Formula, Hypothesis
from bordatheory.model.point import Point
from bordatheory.numerics.logsum import LogSum

Evaluator = Callable[[Point], Quantity]


def _formula(expression: sympy.Expr) -> Formula:
    uses = tuple(formulas_used([expression]))
    # A point remembers formulas by name, so different expressions need different names.
    return Formula(name=f"({expression})", notation="", source="", meaning="", printed=expression, uses=uses)


def evaluator(expression: sympy.Expr) -> Evaluator:
    """`expression` may use the symbols of the paper's formulas. Its value is exact where rational."""
    return partial(Point.value, formula=_formula(expression))


def log_evaluator(expression: sympy.Expr) -> Evaluator:
    """Like `evaluator`, but a rational combination of logarithms stays exact, so that equality is decided."""
    unknowns = {term: sympy.Dummy() for term in expression.atoms(sympy.log)}
    linear = expression.xreplace(unknowns)
    factors = {term: linear.diff(unknown) for term, unknown in unknowns.items()}
    constant = linear.xreplace(dict.fromkeys(unknowns.values(), sympy.S.Zero))
    if constant != 0 or any(factor.has(*unknowns.values()) for factor in factors.values()):
        return evaluator(expression)
    terms = [(_formula(factor), _formula(term.args[0])) for term, factor in factors.items()]
    return lambda point: LogSum.of((point.rational(a), point.rational(b)) for a, b in terms)


_evaluator = lru_cache(maxsize=256)(evaluator)


def evaluated(relation: sympy.Rel, point: Point, inputs: Mapping[str, Any]) -> Case:
    """The relation at one point, with the actual value on its left and the printed one on its right."""
    actual, printed = (_evaluator(side)(point) for side in relation.args)
    return case(actual, relation.rel_op, printed, **inputs)


def _statement_cases(statement: Statement, grid: Iterable[Mapping[str, Any]]) -> Iterator[Case]:
    """Each goal at each point of the grid that meets the hypotheses. Any goal but a relation counts 1 if true."""
    scope = _formula(sympy.Tuple(*statement.goals, *statement.assuming))
    tests = {c: Hypothesis("", c.to_nnf(simplify=False)) for c in (*statement.goals, *statement.assuming)}
    for inputs in grid:
        point = Point(None, **inputs)
        if all(point.satisfies(tests[condition], scope) for condition in statement.assuming):
            for goal in statement.goals:
                if goal.is_Relational:
                    yield evaluated(goal, point, inputs)
                else:
                    yield case(int(point.satisfies(tests[goal], scope)), "==", 1, **inputs)


def on_grid(statement: Statement, grid: Callable[[bool], Iterable[Mapping[str, Any]]]) -> Check:
    """The check that evaluates the statement itself. `grid` gets `deep`."""
    return on_cases(lambda deep: _statement_cases(statement, grid(deep)), "certified values on a grid")
