"""What is known of the parameters, and what z3 can show to follow from it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations

import sympy
from sympy import Eq, Ge, Implies, Le, Lt, Ne, Not, Or

from bordatheory.algebra.provers import is_contradictory
from bordatheory.symbols import beta, k, m, n, p

# What every setting has, beyond the symbols' signs. z3 takes integers as reals, so k < n has its margin.
SIZES = (m >= 2, m <= n, k + 1 <= n)
SETTING = (*SIZES, p <= 1, Eq(beta[1], 1), beta[m] >= 0, beta[m] <= 1)


def tightened(condition: sympy.Basic) -> sympy.Basic:
    """Between integers, a strict inequality has a margin of 1."""

    def weak(relation: sympy.Rel) -> sympy.Basic:
        if isinstance(relation, Ne):
            return Or(*(Le(a + 1, b) for a, b in permutations(relation.args)))
        return Le(relation.lts + 1, relation.gts)

    def is_strict(part: sympy.Basic) -> bool:
        return isinstance(part, Lt | sympy.Gt | Ne) and bool((part.lhs - part.rhs).is_integer)

    return (condition if condition.is_Relational else condition.to_nnf(simplify=False)).replace(
        is_strict, weak
    )


def score_facts(expression: sympy.Basic) -> Iterator[sympy.Basic]:
    """That the scores which occur lie between 0 and 1, and never rise."""
    entries = sorted((e for e in expression.atoms(sympy.Indexed) if e.base == beta), key=str)
    for entry in entries:
        yield from (Ge(entry, 0), Le(entry, 1), Implies(Eq(entry.indices[0], 1), Eq(entry, 1)))
    for a, b in permutations(entries, 2):
        yield Implies(Le(a.indices[0], b.indices[0]), Ge(a, b))


@lru_cache(maxsize=4096)
def _is_impossible(conditions: tuple[sympy.Basic, ...]) -> bool:
    known = [*conditions, *score_facts(sympy.Tuple(*conditions))]
    return sympy.false in conditions or is_contradictory([tightened(c) for c in known if c is not sympy.true])


@dataclass(frozen=True)
class Facts:
    """Each answer errs only towards knowing less."""

    conditions: tuple[sympy.Basic, ...] = ()

    def plus(self, conditions: Iterable[sympy.Basic]) -> "Facts":
        parts = (part for condition in conditions for part in sympy.And.make_args(condition))
        return Facts(tuple(dict.fromkeys([*self.conditions, *(c for c in parts if c is not sympy.true)])))

    def allows(self, *conditions: sympy.Basic) -> bool:
        return not _is_impossible(self.plus(conditions).conditions)

    def implies(self, condition: sympy.Basic) -> bool:
        return condition is sympy.true or condition in self.conditions or not self.allows(Not(condition))

    def sign(self, value: sympy.Expr) -> int:
        """1 if the value is never negative, −1 if it is never positive, and otherwise 0."""
        if value.is_nonpositive and not value.is_zero:
            return -1
        return 1 if self.implies(value >= 0) else -1 if self.implies(value <= 0) else 0

    def fixed(self, expression: sympy.Basic) -> dict[sympy.Basic, sympy.Expr]:
        """One of the expression's symbols that the facts fix in terms of the others, if there is one."""
        for condition in map(tightened, self.conditions):
            if not isinstance(condition, Eq | Le | Ge):
                continue
            difference = condition.lhs - condition.rhs
            solved = _solved(
                difference, [condition.lhs, k, m, *sorted(difference.free_symbols, key=str)], expression
            )
            if solved and (
                isinstance(condition, Eq) or (difference.is_integer and self.implies(Eq(difference, 0)))
            ):
                return solved
        return {}

    def with_values(self, values: dict[sympy.Basic, sympy.Expr]) -> "Facts":
        """The signs of the symbols that go become facts about what replaces them."""
        return Facts().plus([*(c.xreplace(values) for c in self.conditions), *sign_facts(values)])


def sign_facts(values: dict[sympy.Basic, sympy.Expr]) -> Iterator[sympy.Basic]:
    for name, value in values.items():
        if name.is_positive:
            yield value >= 1 if name.is_integer else value > 0
        elif name.is_nonnegative:
            yield value >= 0


def _solved(
    zero: sympy.Expr, preferred: list[sympy.Basic], within: sympy.Basic
) -> dict[sympy.Basic, sympy.Expr]:
    for name in preferred:
        if isinstance(name, sympy.Symbol | sympy.Indexed) and name in within.free_symbols - {beta.label}:
            rest, term = zero.as_independent(name, as_Add=True)
            slope = term / name
            if slope.is_Rational and slope:
                return {name: -rest / slope}
    return {}
