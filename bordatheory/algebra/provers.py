"""Inequalities by z3 and identities by sympy, for all parameters. False says only that no proof was found."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import permutations
from typing import Any, NamedTuple

import sympy
import z3
from flint import fmpz

from bordatheory.algebra.domain import domain

# A count of solver steps, unlike a timeout, gives the same answer on every machine.
_Z3_STEPS = 20_000_000
_FEW_STEPS = 100_000

# In SMT-LIB, by their names in sympy. z3 reads that text much faster than Python can build its terms.
_RELATIONS = {"==": "=", "!=": "distinct", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_SIGN_ASSUMPTIONS = {"is_positive": ">", "is_nonnegative": ">=", "is_negative": "<", "is_nonpositive": "<="}


class Effort(NamedTuple):
    """The most steps that z3 may take, and the highest degree that it is given."""

    steps: int
    """A step takes longer as the numbers grow, so work on a user's text needs a limit on its time as well."""
    degree: int = 4
    """A higher power is an unknown, since z3 is slow on polynomials of high degree."""


def _applied(operator: str) -> Callable[..., str]:
    return lambda *terms: f"({operator} {' '.join(terms)})"


def _extreme(relation: str) -> Callable[..., str]:
    return lambda *terms: reduce(lambda a, b: f"(let ((a {a}) (b {b})) (ite ({relation} a b) a b))", terms)


_COMBINATIONS: dict[str, Callable[..., str]] = {
    "Abs": lambda x: f"(let ((a {x})) (ite (>= a 0.0) a (- a)))",
    "Add": _applied("+"),
    "And": _applied("and"),
    "Equivalent": _applied("="),
    "ITE": _applied("ite"),
    "Implies": _applied("=>"),
    "Max": _extreme(">="),
    "Min": _extreme("<="),
    "Mul": _applied("*"),
    "Not": _applied("not"),
    "Or": _applied("or"),
}
COUNTS = (sympy.binomial, sympy.ff, sympy.factorial)
# `domain` knows where each of these has a real value. Any other function ends the attempt.
_UNKNOWNS = (sympy.Symbol, sympy.Indexed, sympy.Pow, sympy.log, sympy.exp, *COUNTS)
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
    """sympy to SMT-LIB's real arithmetic. A root, power, logarithm or count becomes an unknown, with facts on it."""

    def __init__(self, effort: Effort, is_strict: bool = True) -> None:
        self._degree, self._is_strict = effort.degree, is_strict
        self.facts: list[str] = []
        self._terms: dict[sympy.Basic, str] = {}
        self._unknowns: list[str] = []

    def __call__(self, expression: sympy.Basic) -> str:
        if expression not in self._terms:
            self._terms[expression] = self._translate(expression)
        return self._terms[expression]

    def _new_unknown(self) -> str:
        self._unknowns.append(f"x{len(self._unknowns)}")
        return self._unknowns[-1]

    def _translate(self, expression: sympy.Basic) -> str:
        if expression is sympy.true or expression is sympy.false:
            return str(expression).lower()
        if expression.is_Rational:
            size = f"(/ {fmpz(abs(expression.p))}.0 {fmpz(expression.q)}.0)"
            return f"(- {size})" if expression.p < 0 else size
        if expression.is_Relational:
            return _applied(_RELATIONS[expression.rel_op])(*map(self, expression.args))
        if type(expression).__name__ in _COMBINATIONS:
            return _COMBINATIONS[type(expression).__name__](*map(self, expression.args))
        if isinstance(expression, sympy.Piecewise):
            branches = [f"{self(branch.cond)} {self(branch.expr)}" for branch in reversed(expression.args)]
            return reduce(lambda rest, branch: f"(ite {branch} {rest})", branches, self._new_unknown())
        if self._is_algebraic(expression):
            return self._power(expression.base, expression.exp)
        if self._is_strict and not isinstance(expression, _UNKNOWNS):
            raise _UntranslatableError
        unknown = self._new_unknown()
        self.facts += list(self._facts_on(unknown, expression))
        return unknown

    def _facts_on(self, unknown: str, expression: sympy.Basic) -> Iterator[str]:
        for name, sign in _SIGN_ASSUMPTIONS.items():
            if getattr(expression, name):
                yield f"({sign} {unknown} 0.0)"
        if expression.is_integer and expression.is_positive:
            yield f"(>= {unknown} 1.0)"
        if expression.is_Symbol or expression.is_Indexed or not isinstance(expression, _UNKNOWNS):
            return
        first, *others = map(self, expression.args)
        if isinstance(expression, COUNTS):
            yield f"(=> (<= 0.0 {' '.join(others)} {first}) (> {unknown} 0.0))"
        elif isinstance(expression, sympy.log):
            known = f"(and (<= {unknown} (- {first} 1.0)) (= (> {first} 1.0) (> {unknown} 0.0)))"
            yield f"(=> (> {first} 0.0) {known})"

    def _power(self, base: sympy.Expr, exponent: sympy.Rational) -> str:
        term = self(base)
        if exponent.q == 2:
            if exponent != sympy.S.Half:
                term = self(sympy.Pow(base, sympy.S.Half, evaluate=False))
            else:
                term, radicand = self._new_unknown(), term
                is_root = f"(and (>= {term} 0.0) (= (* {term} {term}) {radicand}))"
                self.facts.append(f"(=> (>= {radicand} 0.0) {is_root})")
        product = f"(let ((a {term})) (* 1.0{' a' * abs(exponent.p)}))"
        return product if exponent > 0 else f"(/ 1.0 {product})"

    def order_of_powers(self) -> Iterator[str]:
        """For b > 1, b^x·b^j ≤ b^y exactly when x + j ≤ y. A bound's factor k(n − k) calls for j = 2."""
        powers = [term for term in self._terms if term.is_Pow and not self._is_algebraic(term)]
        for low, high in permutations(powers, 2):
            if low.base == high.base:
                base = self(low.base)
                for shift, factor in (("0.0", "1.0"), ("2.0", f"{base} {base}")):
                    exponents = f"(<= (+ {self(low.exp)} {shift}) {self(high.exp)})"
                    yield f"(=> (> {base} 1.0) (= {exponents} (<= (* {self(low)} {factor}) {self(high)})))"

    def order_of_logarithms(self, low: sympy.Expr, high: sympy.Expr) -> str:
        smaller, larger = (self(sympy.expand_log(sympy.log(side))) for side in (low, high))
        return f"(=> (and (> {self(low)} 0.0) (<= {self(low)} {self(high)})) (<= {smaller} {larger}))"

    def _is_algebraic(self, term: sympy.Basic) -> bool:
        return bool(
            term.is_Pow
            and term.exp.is_Rational
            and term.exp.q <= 2
            and abs(term.exp.p) <= self._degree * term.exp.q
        )

    def problem(self, constraints: Sequence[str]) -> str:
        declarations = (f"(declare-const {name} Real)" for name in self._unknowns)
        return "".join([*declarations, *(f"(assert {constraint})" for constraint in constraints)])


class _OfThisThread(threading.local):
    context: z3.Context | None = None


_reused = _OfThisThread()


def _solve(problem: str, steps: int, context: z3.Context | None = None) -> Any:
    """In a new context by default, since in a used one the solver's path depends on what ran before."""
    # z3's default solver goes from one method to the next by the clock.
    solver = z3.Tactic("qfnra-nlsat", context or z3.Context()).solver()
    solver.set(rlimit=steps, ctrl_c=False)
    solver.from_string(problem)
    return solver.check()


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
        negations = (translate.problem([*premises, f"(not {c})"]) for c in conclusions)
        return bool(
            all(_solve(negation, effort.steps) == z3.unsat for negation in negations)
            and _solve(translate.problem(premises), effort.steps) == z3.sat
        )
    return False


def is_contradictory(conditions: Sequence[sympy.Basic]) -> bool:
    """True when a short search shows that no reals meet them all. What z3 has no word for is an unknown."""
    translate = _Translation(Effort(_FEW_STEPS), is_strict=False)
    premises = [translate(condition) for condition in conditions]
    problem = translate.problem([*premises, *translate.order_of_powers(), *translate.facts])
    # A new context costs more than most problems do, so only one that is far from easy gets it.
    _reused.context = _reused.context or z3.Context()
    outcome = _solve(problem, _FEW_STEPS // 4, _reused.context)
    return bool((_solve(problem, _FEW_STEPS) if outcome == z3.unknown else outcome) == z3.unsat)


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
