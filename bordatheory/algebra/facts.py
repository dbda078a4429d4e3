"""What is known of the parameters, and what z3 can show to follow from it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache, partial
from itertools import permutations

import sympy
from sympy import And, Eq, Equivalent, Ge, Gt, Implies, Le, Lt, Ne, Not, Or

from bordatheory.algebra.provers import is_contradictory
from bordatheory.errors import InputError
from bordatheory.numerics.compiler import compile_expression
from bordatheory.numerics.enclosure import Side, certify
from bordatheory.symbols import beta, delta, error, k, m, n, nu1, nu2, p

# What every setting has, beyond the symbols' signs. z3 takes integers as reals, so k < n has its margin.
SIZES = (m >= 2, m <= n, k + 1 <= n)
RANGES = (p <= 1, delta <= 1, error < 1, nu1 < 1, nu2 < 1)
SETTING = (*SIZES, p <= 1, Eq(beta[1], 1), beta[m] >= 0, beta[m] <= 1)
_CONSTANT_DIGITS = 12


def operands(condition: sympy.Basic, connective: type[sympy.Basic] = sympy.And) -> tuple[sympy.Basic, ...]:
    """The parts that the connective joins. sympy's `make_args` has them in an order that differs between runs."""
    return tuple(condition.args) if isinstance(condition, connective) else (condition,)


@lru_cache(maxsize=4096)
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
def _power_facts(condition: sympy.Basic) -> tuple[sympy.Basic, ...]:
    """On which side of 1 each power lies that z3 takes for an unknown, and about what each constant is."""
    known = []
    for part in dict.fromkeys(sympy.preorder_traversal(condition)):
        is_power = isinstance(part, sympy.exp) or (part.is_Pow and not (2 * part.exp).is_Integer)
        if part.is_number and (is_power or isinstance(part, sympy.log | sympy.NumberSymbol)):
            with suppress(InputError):
                ends = certify(partial(compile_expression(part), {}))
                if abs(ends.lower.adjusted() if isinstance(ends.lower, Decimal) else 0) < _CONSTANT_DIGITS:
                    low, high = (
                        sympy.Rational(ends.rounding(side).text(_CONSTANT_DIGITS))
                        for side in (Side.DOWN, Side.UP)
                    )
                    known += [Ge(part, low, evaluate=False), Le(part, high, evaluate=False)]
        elif is_power:
            base, exponent = (2, part.exp) if isinstance(part, sympy.exp) else part.args
            way = (base - 1) * exponent
            sides = (Equivalent(kind(part, 1), kind(way, 0)) for kind in (Gt, Lt))
            known.append(Implies(Gt(base, 0), And(Gt(part, 0), *sides)))
    return tuple(known)


@lru_cache(maxsize=4096)
def _symbols_in(condition: sympy.Basic) -> frozenset[sympy.Basic]:
    return frozenset(condition.free_symbols)


@lru_cache(maxsize=4096)
def _is_impossible(conditions: tuple[sympy.Basic, ...]) -> bool:
    known = [*conditions, *score_facts(sympy.Tuple(*conditions))]
    if sympy.false in conditions:
        return True
    about_powers = dict.fromkeys(fact for condition in conditions for fact in _power_facts(condition))
    return is_contradictory([*(tightened(c) for c in known if c is not sympy.true), *about_powers])


@dataclass(frozen=True)
class Facts:
    """Each answer errs only towards knowing less."""

    conditions: tuple[sympy.Basic, ...] = ()

    def plus(self, conditions: Iterable[sympy.Basic]) -> "Facts":
        """These facts together with further conditions."""
        parts = (part for condition in conditions for part in operands(condition))
        return Facts(tuple(dict.fromkeys([*self.conditions, *(c for c in parts if c is not sympy.true)])))

    def allows(self, *conditions: sympy.Basic) -> bool:
        """Whether the conditions may hold too. Without any, whether the facts themselves may."""
        known = self._about(conditions) if conditions else self
        return not _is_impossible(known.plus(conditions).conditions)

    def _about(self, conditions: Iterable[sympy.Basic]) -> "Facts":
        """The facts that are linked to the conditions by their symbols, since the others only slow z3 down."""
        linked, size = set().union(*map(_symbols_in, conditions)), -1
        while size != (size := len(linked)):
            linked.update(*(found for found in map(_symbols_in, self.conditions) if found & linked))
        return Facts(tuple(c for c in self.conditions if _symbols_in(c) & linked or not _symbols_in(c)))

    def implies(self, condition: sympy.Basic) -> bool:
        """Whether the condition can be shown to follow. False says only that no proof was found."""
        return condition is sympy.true or condition in self.conditions or not self.allows(Not(condition))

    def sign(self, value: sympy.Expr) -> int:
        """1 if the value is never negative, −1 if it is never positive, and otherwise 0."""
        # Term by term first, since sympy differentiates a long sum to find its sign.
        if all(term.is_nonnegative for term in sympy.Add.make_args(value)):
            return 1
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
    """What each symbol's own sign says of the value put in its place."""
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
