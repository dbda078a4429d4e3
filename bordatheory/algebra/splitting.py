"""Runs a computation that asks for the signs of parameters, once for each case that the facts leave open."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import sympy
from sympy import Add, And, Eq, Mul, Ne, Not, S

from bordatheory.algebra.factoring import factored
from bordatheory.algebra.facts import Facts, operands
from bordatheory.algebra.provers import COUNTS
from bordatheory.algebra.tidying import length, tidy
from bordatheory.errors import NoFormError

Result = TypeVar("Result")

_MOST_CASES = 80
_MOST_POWER = 12
_LONGEST_ON_A_BORDER = 20


class Wobble(sympy.Dummy):  # type: ignore[misc]
    """A number from 0 to 1 that need not settle as the parameter moves, such as a fractional part."""


class WobbleError(NoFormError):
    """The answer depends on a `Wobble`."""


class BorderError(NoFormError):
    """A border between two cases would be split again by a long condition, so it is left out."""


class _OpenQuestion(BaseException):
    """Ends a run, so that it can start again for each option. No `except Exception` may catch it."""


class Decisions:
    """The answers of one run, each of which follows from `facts`."""

    def __init__(self, facts: Facts, path: Sequence[sympy.Basic], signs: dict[sympy.Expr, int]) -> None:
        self.facts, self.signs = facts.plus(path), signs
        self._is_on_border = any(isinstance(answer, Eq) for answer in path)

    def _choice(self, options: Sequence[sympy.Basic]) -> int:
        """The index of the one that holds. Exactly one does, whatever the parameters."""
        for index, option in enumerate(options):
            if option is S.true or set(operands(option)) <= set(self.facts.conditions):
                return index
        allowed = [option for option in options if self.facts.allows(option)]
        if len(allowed) != 1:
            if self._is_on_border and length(options[0]) > _LONGEST_ON_A_BORDER:
                raise BorderError
            raise _OpenQuestion(allowed)
        return options.index(allowed[0])

    def holds(self, condition: sympy.Basic) -> bool:
        """Whether the condition holds in this case. An open one splits the case."""
        if not condition.is_Relational:
            return not self._choice([condition, Not(condition)])
        if isinstance(condition, Eq | Ne):
            return self.is_zero(condition.lhs - condition.rhs) == isinstance(condition, Eq)
        return self.facts.implies(condition) or bool(
            condition.func(self.sign(condition.lhs - condition.rhs), 0)
        )

    def is_known_zero(self, value: sympy.Expr) -> bool:
        """Without a new case. It spares a search through terms that are all 0."""
        has_equation = any(isinstance(c, Eq) and c.has(*value.free_symbols) for c in self.facts.conditions)
        return has_equation and self.facts.implies(Eq(value, 0))

    def is_zero(self, value: sympy.Expr) -> bool:
        """Whether the value is 0 in this case. An open one splits the case."""
        if value.is_zero is not None:
            return bool(value.is_zero)
        if value in self.signs or value.has(Wobble):
            return not self.sign(value)
        value = _plain(tidy(value, self.facts) if value.has(*COUNTS) else value)
        if value.is_Mul:
            return any(map(self.is_zero, value.args))
        if value.is_Pow and not value.exp.is_zero:
            return not value.exp.is_negative and self.is_zero(value.base) and not self.is_zero(value.exp)
        return not self._choice([Eq(value, 0), Ne(value, 0)])

    def sign(self, value: sympy.Expr) -> int:
        """With a `Wobble` in it, a sign other than 0 means that the value stays away from 0."""
        if value not in self.signs:
            self.signs[value] = self._sign(value)
        return self.signs[value]

    def _sign(self, value: sympy.Expr) -> int:
        for way, is_known in ((1, value.is_positive), (-1, value.is_negative), (0, value.is_zero)):
            if is_known:
                return way
        value = _plain(tidy(value, self.facts) if value.has(*COUNTS) else value)
        if value.is_Mul:
            way = 1
            for factor in sorted(value.args, key=lambda factor: factor.has(Wobble)):
                if not (way := way * self.sign(factor)):
                    break
            return way
        if value.is_Pow:
            if (way := self.sign(value.base)) > 0:
                return 1
            if value.exp.is_Rational:
                return int(way ** abs(value.exp.p))
        if wobbles := sorted(value.atoms(Wobble), key=lambda wobble: wobble.dummy_index):
            return self._steady_sign(value, wobbles)
        if (fixed := self.facts.fixed(value)) and (rest := value.xreplace(fixed)).is_number:
            return self.sign(rest)
        return (1, -1, 0)[self._choice([value > 0, value < 0, Eq(value, 0)])]

    def _steady_sign(self, value: sympy.Expr, wobbles: list[Wobble]) -> int:
        facts = self.facts.plus(wobble <= 1 for wobble in wobbles)
        for way, condition in ((1, value > 0), (-1, value < 0), (0, Eq(value, 0))):
            if facts.implies(condition):
                return way
        raise WobbleError


def _plain(value: sympy.Expr) -> sympy.Expr:
    """A value of the same sign: factored, and without the logarithms and exponentials that z3 cannot see through."""
    value = factored(value) if value.is_Add else value
    terms = [term.as_coeff_Mul() for term in Add.make_args(value)]
    if all(isinstance(rest, sympy.log) for _, rest in terms):
        scale = sympy.ilcm(1, *(times.q for times, _ in terms))
        if all(abs(times * scale) <= _MOST_POWER for times, _ in terms):
            return _plain(Mul(*(rest.args[0] ** (times * scale) for times, rest in terms)) - 1)
    number, rest = value.as_coeff_Add()
    times, power = rest.as_coeff_Mul()
    if number * times < 0 and isinstance(power, sympy.exp):
        return times * (power.exp - sympy.log(-number / times))
    if number * times < 0 and isinstance(power, sympy.log):
        return times * (power.args[0] - sympy.exp(-number / times))
    return value


def in_each_case(work: Callable[[Decisions], Result], facts: Facts) -> Iterator[tuple[Result, sympy.Basic]]:
    """Each result with its condition. The conditions exclude each other, and together cover the facts."""
    waiting: list[tuple[tuple[sympy.Basic, ...], dict[sympy.Expr, int]]] = [((), {})]
    for _ in range(2 * _MOST_CASES):
        if not waiting:
            return
        path, signs = waiting.pop()
        try:
            yield work(Decisions(facts, path, signs)), And(*path)
        except _OpenQuestion as question:
            waiting += [((*path, option), dict(signs)) for option in reversed(question.args[0])]
    raise NoFormError(f"the answer falls into over {_MOST_CASES} cases; set or assume more")
