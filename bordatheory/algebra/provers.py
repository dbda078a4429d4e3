"""Inequalities by z3 and identities by sympy, for all parameters. False says only that no proof was found."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import count, permutations
from typing import Any, NamedTuple

import sympy
import z3

from bordatheory.algebra.domain import domain

# A count of solver steps, unlike a timeout, gives the same answer on every machine.
_Z3_STEPS = 20_000_000
_FEW_STEPS = 100_000


class Effort(NamedTuple):
    steps: int
    degree: int = 4
    """A higher power is an unknown, since z3 is slow on polynomials of high degree."""
    seconds: int | None = None
    """For a user's text, on which a single step can be long."""


_RELATIONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_COMBINATIONS: dict[str, Callable[..., Any]] = {
    "Abs": lambda x: z3.If(x >= 0, x, -x),
    "Add": z3.Sum,
    "And": z3.And,
    "Equivalent": lambda first, *others: z3.And(*(first == other for other in others)),
    "ITE": z3.If,
    "Implies": z3.Implies,
    "Max": lambda *terms: reduce(lambda a, b: z3.If(a >= b, a, b), terms),
    "Min": lambda *terms: reduce(lambda a, b: z3.If(a <= b, a, b), terms),
    "Mul": z3.Product,
    "Not": z3.Not,
    "Or": z3.Or,
}
COUNTS = (sympy.binomial, sympy.ff, sympy.factorial)
# `domain` knows where each of these has a real value. Any other function ends the attempt.
_UNKNOWNS = (sympy.Symbol, sympy.Indexed, sympy.Pow, sympy.log, sympy.exp, *COUNTS)
_SIGN_ASSUMPTIONS = {"is_positive": ">", "is_nonnegative": ">=", "is_negative": "<", "is_nonpositive": "<="}
_NOT_EXACT_REALS = (sympy.Float, sympy.I, sympy.nan, sympy.oo, -sympy.oo, sympy.zoo)


class _UntranslatableError(Exception):
    pass


def _symbolic(value: Any) -> sympy.Basic:
    # `x != y` on sympy objects is Python's True whenever they are written differently.
    if isinstance(value, bool):
        raise TypeError("a proof got a Python bool; write Eq(x, y) or Ne(x, y) for x == y or x != y")
    expression = sympy.sympify(value, strict=True)
    if expression.has(*_NOT_EXACT_REALS):
        raise TypeError(f"a proof needs exact real numbers, but got {expression}")
    return expression


class _Translation:
    """sympy to z3's real arithmetic. A root, power, logarithm or count becomes an unknown, with facts on it."""

    def __init__(self, effort: Effort, is_strict: bool = True) -> None:
        self._degree, self._is_strict = effort.degree, is_strict
        self.facts: list[Any] = []
        self._terms: dict[sympy.Basic, Any] = {}
        self._unknowns = (z3.Real(f"x{number}") for number in count())

    def __call__(self, expression: sympy.Basic) -> Any:
        if expression not in self._terms:
            self._terms[expression] = self._translate(expression)
        return self._terms[expression]

    def _translate(self, expression: sympy.Basic) -> Any:
        if expression in (sympy.true, sympy.false):
            return z3.BoolVal(bool(expression))
        if expression.is_Rational:
            return z3.RealVal(str(expression))
        if expression.is_Relational:
            return _RELATIONS[expression.rel_op](*map(self, expression.args))
        if type(expression).__name__ in _COMBINATIONS:
            return _COMBINATIONS[type(expression).__name__](*map(self, expression.args))
        if isinstance(expression, sympy.Piecewise):
            branches = [(self(branch.cond), self(branch.expr)) for branch in reversed(expression.args)]
            return reduce(lambda rest, branch: z3.If(*branch, rest), branches, next(self._unknowns))
        if self._is_algebraic(expression):
            return self._power(expression.base, expression.exp)
        if self._is_strict and not isinstance(expression, _UNKNOWNS):
            raise _UntranslatableError
        unknown = next(self._unknowns)
        self.facts += self._facts_on(unknown, expression)
        return unknown

    def _facts_on(self, unknown: Any, expression: sympy.Basic) -> Iterator[Any]:
        for name, sign in _SIGN_ASSUMPTIONS.items():
            if getattr(expression, name):
                yield _RELATIONS[sign](unknown, 0)
        if expression.is_integer and expression.is_positive:
            yield unknown >= 1
        if expression.is_Symbol or expression.is_Indexed or not isinstance(expression, _UNKNOWNS):
            return
        first, *others = map(self, expression.args)
        if isinstance(expression, COUNTS):
            yield z3.Implies(z3.And(first >= 0, *(z3.And(j >= 0, j <= first) for j in others)), unknown > 0)
        elif isinstance(expression, sympy.log):
            yield z3.Implies(first > 0, z3.And(unknown <= first - 1, (first > 1) == (unknown > 0)))

    def _power(self, base: sympy.Expr, exponent: sympy.Rational) -> Any:
        term = self(base)
        if exponent.q == 2:
            if exponent != sympy.S.Half:
                term = self(sympy.Pow(base, sympy.S.Half, evaluate=False))
            else:
                term, radicand = next(self._unknowns), term
                self.facts.append(z3.Implies(radicand >= 0, z3.And(term >= 0, term * term == radicand)))
        product = z3.Product(*[term] * abs(exponent.p))
        return product if exponent > 0 else 1 / product

    def order_of_powers(self) -> Iterator[Any]:
        """For b > 1, b^x·b^j ≤ b^y exactly when x + j ≤ y. A bound's factor k(n − k) calls for j = 2."""
        powers = [term for term in self._terms if term.is_Pow and not self._is_algebraic(term)]
        for low, high in permutations(powers, 2):
            if low.base == high.base:
                base = self(low.base)
                for shift, factor in ((0, 1), (2, base * base)):
                    same = (self(low.exp) + shift <= self(high.exp)) == (self(low) * factor <= self(high))
                    yield z3.Implies(base > 1, same)

    def order_of_logarithms(self, low: sympy.Expr, high: sympy.Expr) -> Any:
        smaller, larger = (self(sympy.expand_log(sympy.log(side))) for side in (low, high))
        return z3.Implies(z3.And(self(low) > 0, self(low) <= self(high)), smaller <= larger)

    def _is_algebraic(self, term: sympy.Basic) -> bool:
        return bool(
            term.is_Pow and term.exp.is_Rational and term.exp.q <= 2 and abs(term.exp) <= self._degree
        )


def entails(
    goals: Iterable[sympy.Basic],
    assuming: Sequence[sympy.Basic],
    logarithms: Iterable[Sequence[Any]] = (),
    effort: Effort | None = None,
    lemmas: Iterable[sympy.Basic] = (),
) -> bool:
    """True when z3 proves each goal, and that the assumptions are satisfiable and defined. Lemmas are always true."""
    effort = effort or Effort(_Z3_STEPS)
    translate = _Translation(effort)
    with suppress(_UntranslatableError):
        premises = [translate(assumption) for assumption in (*assuming, *lemmas)]
        conclusions = [translate(goal) for goal in (*goals, *domain(sympy.Tuple(*assuming)))]
        premises += [translate.order_of_logarithms(*map(_symbolic, pair)) for pair in logarithms]
        premises += [*translate.order_of_powers(), *translate.facts]
        return bool(
            all(_solve([*premises, z3.Not(c)], effort) == z3.unsat for c in conclusions)
            and _solve(premises, effort) == z3.sat
        )
    return False


def is_contradictory(conditions: Sequence[sympy.Basic]) -> bool:
    """True when a short search shows that no reals meet them all. What z3 has no word for is an unknown."""
    translate = _Translation(effort := Effort(_FEW_STEPS, seconds=2), is_strict=False)
    premises = [translate(condition) for condition in conditions]
    return bool(_solve([*premises, *translate.order_of_powers(), *translate.facts], effort) == z3.unsat)


def _solve(constraints: list[Any], effort: Effort) -> Any:
    # In a shared context, the solver's path would depend on the proofs that ran before.
    context = z3.Context()
    solver = z3.Solver(ctx=context)
    solver.set(rlimit=effort.steps, **({"timeout": 1000 * effort.seconds} if effort.seconds else {}))
    solver.add([constraint.translate(context) for constraint in constraints])
    return solver.check()


def follows(
    goal: sympy.Basic, assuming: Iterable[sympy.Basic] = (), logarithms: Iterable[Sequence[Any]] = ()
) -> bool:
    """True when z3 proves `goal` for all reals that meet the assumptions and the symbols' signs.

    Integers are relaxed to reals. For each pair (x, y) in `logarithms`, z3 is told that 0 < x ≤ y gives
    log x ≤ log y. A goal that is assumed is refused, and so is one that sympy has settled already: it
    turns x/x > 0 into True, and z3 would never see the division.
    """
    claimed, premises = _symbolic(goal), [_symbolic(assumption) for assumption in assuming]
    settled = not claimed.free_symbols or (claimed.is_Relational and claimed.lhs == claimed.rhs)
    if settled or claimed in premises:
        return False
    return entails([claimed, *domain(claimed)], premises, logarithms)


def is_identity(left: sympy.Expr, right: sympy.Expr, assuming: Iterable[sympy.Basic] = ()) -> bool:
    """True when the assumptions keep both sides defined, and sympy reduces `left − right` to 0.

    Sums, derivatives and the like are refused, since sympy's conventions for them make false identities.
    So are two constants, which are what sympy leaves when it has applied such a convention already.
    """
    sides = sympy.Tuple(_symbolic(left), _symbolic(right))
    allowed = (sympy.Tuple, sympy.Add, sympy.Mul, sympy.Rational, sympy.IndexedBase, *_UNKNOWNS)
    if not sides.free_symbols or not all(
        isinstance(part, allowed) for part in sympy.preorder_traversal(sides)
    ):
        return False
    steps = (sympy.expand, sympy.cancel, sympy.combsimp, sympy.simplify)
    defined = entails(domain(sides), [_symbolic(assumption) for assumption in assuming])
    return defined and any(step(sides[0] - sides[1]) == 0 for step in steps)
