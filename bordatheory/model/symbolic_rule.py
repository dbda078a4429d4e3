"""A scoring rule whose points hold a user's symbols, such as 1,b,0."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import Any

import sympy

from bordatheory.algebra.expressions import term_domain, to_sympy
from bordatheory.algebra.printing import condition_text, sympy_text
from bordatheory.algebra.syntax import parse_term
from bordatheory.errors import ImpossibleError, InputError
from bordatheory.model.scoring import Beta, read_scoring, scoring_label

# A name, and not the e of 1e-3.
_NAME = re.compile(r"(?<![\w.])[^\W\d]")


@dataclass(frozen=True)
class SymbolicRule:
    """Its text is what `--beta` reads back as the same rule."""

    points: tuple[sympy.Expr, ...]
    conditions: tuple[sympy.Basic, ...]
    """Where the points make a rule: they start above 0, never rise, and end at 0 or above."""

    @property
    def scores(self) -> tuple[sympy.Expr, ...]:
        """β₁ … β_m, which are the points divided by the first."""
        return tuple(point / self.points[0] for point in self.points)

    @property
    def names(self) -> list[str]:
        """Those of its symbols."""
        return sorted(symbol.name for symbol in sympy.Tuple(*self.points, *self.conditions).free_symbols)

    def conditions_at(self, *values: Mapping[sympy.Symbol, sympy.Expr]) -> list[sympy.Basic]:
        """Its conditions, with each set of values put in, in turn. Raises ImpossibleError if one fails."""
        left = []
        for condition in self.conditions:
            left.append(reduce(lambda part, given: part.xreplace(given), values, condition))
            if left[-1] is sympy.false:
                raise ImpossibleError(f"beta = {self} needs {condition_text(condition)}")
        return left

    def at(self, values: Mapping[str, Fraction]) -> Beta:
        """The scores at these values. Raises ImpossibleError where they make no rule."""
        if missing := [name for name in self.names if name not in values]:
            raise InputError(f"a value for {missing[0]} is needed")
        whole = sympy.Tuple(*self.points, *self.conditions)
        numbers = {symbol: sympy.Rational(values[symbol.name]) for symbol in whole.free_symbols}
        self.conditions_at(numbers)
        scores = [score.xreplace(numbers) for score in self.scores]
        if irrational := [score for score in scores if not score.is_Rational]:
            raise InputError(f"a score must be rational here, and beta = {self} gives {irrational[0]}")
        return tuple(Fraction(score.p, score.q) for score in scores)

    def __str__(self) -> str:
        return ",".join(map(sympy_text, self.points))


def read_rule(given: Any, symbols: Mapping[str, sympy.Symbol]) -> str | Beta | SymbolicRule:
    """As `read_scoring`, but the points of a vector may be expressions in these symbols, as text or in sympy."""
    if isinstance(given, SymbolicRule):
        return given
    if not isinstance(given, Iterable):
        return read_scoring(given)
    entries = list(_entries(given) if isinstance(given, str) else given)
    if len(entries) < 2 or not any(isinstance(e, str | sympy.Expr) and _NAME.search(str(e)) for e in entries):
        return read_scoring(given if isinstance(given, str) else entries)
    # They load z3, which a table with a plain rule has no use for.
    from bordatheory.algebra.branches import upright
    from bordatheory.algebra.facts import Facts

    terms = [parse_term(str(entry), symbols) for entry in entries]
    points = tuple(to_sympy(term, symbols) for term in terms)
    if any(point.has(sympy.Indexed) for point in points):
        raise InputError("a point of beta cannot name beta")
    defined = [condition for term in terms for condition in term_domain(term, symbols)]
    order = (points[0] > 0, *(lower <= higher for higher, lower in pairwise(points)), points[-1] >= 0)
    rule = SymbolicRule(
        points, tuple(upright(c) for c in dict.fromkeys([*defined, *order]) if c is not sympy.true)
    )
    if not Facts().allows(*rule.conditions):
        raise InputError(
            f"beta must start with a positive score, never rise, and end at 0 or above, unlike {rule}"
        )
    return rule if rule.names else rule.at({})


def rule_text(rule: str | Beta | SymbolicRule) -> str:
    """What `--beta` reads back as the same rule."""
    return str(rule) if isinstance(rule, SymbolicRule) else scoring_label(rule)


def _entries(text: str) -> Iterator[str]:
    """The parts between the commas that no bracket encloses."""
    depth = start = 0
    for place, character in enumerate(text):
        depth += (character in "([") - (character in ")]")
        if character == "," and not depth:
            yield text[start:place]
            start = place + 1
    yield text[start:]
