"""The one rule that a statement is about, if the user names one. Its scores may hold the user's symbols."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

import sympy
from flint import fmpq

from bordatheory.algebra.printing import sympy_text
from bordatheory.algebra.syntax import Comparison, Term, names_in, parse_term
from bordatheory.checking.conjectures.relations import Evaluation, Scope, evaluation
from bordatheory.checking.conjectures.rules import Rule, steps_of
from bordatheory.checking.conjectures.space import Values
from bordatheory.errors import InputError, UndefinedError
from bordatheory.model.scoring import FAMILIES, Scoring, places_scored, scoring_label
from bordatheory.model.symbolic_rule import SymbolicRule, read_rule
from bordatheory.numerics.balls import working_precision

# So fine that a power of a rational stays exact.
_BITS = 1 << 20
_MOST_POWER = 100


@dataclass(frozen=True)
class GivenRule:
    """A rule by its name, or by the points of each place."""

    label: str
    conditions: Sequence[Comparison]
    """Under which it is a rule."""
    points: Sequence[Term] = ()
    """Empty for a name. The scores are these over the first."""

    @property
    def names(self) -> set[str]:
        """The symbols that it holds."""
        return {name for point in self.points for name in names_in(point)}

    @cached_property
    def _evaluations(self) -> list[Evaluation]:
        return list(map(evaluation, self.points))

    def at(self, values: Values) -> Rule:
        """Where the conditions fail, some other rule stands in, so that the point can be moved to meet them."""
        with suppress(UndefinedError), working_precision(_BITS):
            points = [point(Scope(values, {})) for point in self._evaluations]
            if points and points[0] > 0:
                scores = accumulate((max(point / points[0], fmpq(0)) for point in points), min)
                return steps_of(enumerate(scores, 1))
        return () if self.points else self.label


def _is_rational(part: sympy.Basic) -> bool:
    if part.is_Pow:
        return bool(part.exp.is_Integer and abs(part.exp) <= _MOST_POWER)
    return bool(part.is_Add or part.is_Mul or part.is_Symbol or part.is_Rational)


def given_rule(beta: Scoring, declared: Mapping[str, sympy.Symbol]) -> GivenRule:
    """Raises InputError unless it is a rule whose scores are rational wherever its symbols are."""
    rule = read_rule(beta, declared)
    if isinstance(rule, str):
        return GivenRule(
            rule, [] if rule in FAMILIES else [Comparison("m", ">=", Fraction(places_scored(rule)))]
        )
    if not isinstance(rule, SymbolicRule):
        return GivenRule(scoring_label(rule), [Comparison("m", "==", Fraction(len(rule)))], rule)
    if not all(c.is_Relational for c in rule.conditions) or not all(
        _is_rational(part) for point in rule.points for part in sympy.preorder_traversal(point)
    ):
        raise InputError("each score of beta must be a fraction in your symbols, such as b or b**2/(1 + b)")

    def term(expression: sympy.Expr) -> Term:
        return parse_term(sympy_text(expression), declared)

    points = list(map(term, rule.points))
    needed = [Comparison(term(c.lhs), c.rel_op, term(c.rhs)) for c in rule.conditions]
    # These follow, and give each symbol its range at once.
    for point in filter(names_in, points[1:]):
        needed += [Comparison(point, "<=", points[0]), Comparison(point, ">=", Fraction(0))]
    size = Comparison("m", "==", Fraction(len(points)))
    return GivenRule(str(rule), [size, *dict.fromkeys(needed)], points)
