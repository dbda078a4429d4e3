"""Limits and series in one parameter, with the others held fixed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import sympy
from sympy import Add, And, Eq, Ne, S, binomial, factorial, ff, oo

from bordatheory.algebra.branches import Branch, branches
from bordatheory.algebra.domain import domain
from bordatheory.algebra.facts import Facts
from bordatheory.algebra.tidying import tidy
from bordatheory.errors import NoFormError

_LIMIT_TERMS = 2
_REST = sympy.Dummy("rest", real=True)
_STEP = sympy.Dummy("step", positive=True)
_GROWTH = sympy.Dummy("growth", positive=True)
_NO_VALUE = (
    sympy.Limit,
    sympy.AccumBounds,
    sympy.Derivative,
    sympy.Subs,
    S.NaN,
    S.ComplexInfinity,
    S.ImaginaryUnit,
    _REST,
)


def _falling(top: sympy.Expr, count: sympy.Expr, terms: int) -> sympy.Expr:
    """ff(top, count)/top^count in powers of 1/top, by Newton's identities, with a bounded rest."""
    i, j = sympy.symbols("i j", cls=sympy.Dummy)
    sums = [sympy.summation(i**power, (i, 0, j - 1)) for power in range(1, terms)]
    coefficients = [S.One]
    for size in range(1, terms):
        coefficients.append(
            sympy.factor(-Add(*(s * c for s, c in zip(sums, coefficients[::-1], strict=False))) / size)
        )
    rest = _REST * sympy.Dummy(real=True)
    return Add(*(c.xreplace({j: count}) / top**power for power, c in enumerate([*coefficients, rest])))


@dataclass(frozen=True)
class Approach:
    """The parameter tends to `at`: from below if `side` is −1, and from above if it is 1."""

    parameter: sympy.Symbol
    at: sympy.Expr
    side: int

    @cached_property
    def _by_step(self) -> sympy.Expr:
        return 1 / _STEP if self.at is oo else self.at + self.side * _STEP

    def _separated(self, value: sympy.Expr, terms: int) -> tuple[sympy.Expr, sympy.Expr]:
        """An exponent e and a rest, in which no exponent is unknown, with value = step^e·rest."""
        x, written, growths = self.parameter, {}, dict[sympy.Expr, sympy.Symbol]()

        def power(exponent: sympy.Expr) -> sympy.Expr:
            whole, unknown = exponent.as_coeff_Add()
            return x**whole * (growths.setdefault(unknown, sympy.Dummy(positive=True)) if unknown else 1)

        for count in (count for count in value.atoms(ff, binomial) if count.has(x)):
            top, chosen = count.args
            if chosen.is_Integer:
                written[count] = sympy.expand_func(count)
            elif self.at is oo and not chosen.has(x) and (slope := top.diff(x)).is_number and slope > 0:
                ratio = power(chosen) * slope**chosen * (top / x / slope).expand() ** chosen
                written[count] = (
                    ratio * _falling(top, chosen, terms) / (1 if count.func is ff else factorial(chosen))
                )
        value = value.xreplace(written)
        if growths:
            value = sympy.factor_terms(value)
        back = {name: x**unknown for unknown, name in growths.items()}
        exponent, factors = S.Zero, []
        for factor in sympy.Mul.make_args(value.xreplace(back)):
            base, own = factor.as_base_exp()
            if base == x and not own.is_Rational and self.at in (0, oo):
                final = sympy.limit(own.xreplace({x: self._by_step}), _STEP, 0)
                if final.is_finite is not False:
                    exponent += -final if self.at is oo else final
                    factor = sympy.exp((own - final) * sympy.log(x))
            factors.append(factor)
        return exponent, sympy.Mul(*factors).xreplace({x: self._by_step})

    def limit(self, value: sympy.Expr) -> Iterator[Branch]:
        if not value.has(self.parameter):
            yield Branch(value, S.true)
            return
        exponent, rest = self._separated(value, _LIMIT_TERMS)
        rest, regular = _leading_factors(rest)
        yield from (Branch(end, when & regular) for end, when in self._limit(exponent, rest))

    def _limit(self, exponent: sympy.Expr, rest: sympy.Expr) -> Iterator[Branch]:
        if exponent == 0:
            yield from _signed(_masked(lambda rest: sympy.limit(rest, _STEP, 0), rest))
            return
        leading, order = _masked(lambda rest: sympy.Tuple(*rest.leadterm(_STEP)), rest)
        size = _checked(leading).xreplace({sympy.log(_STEP): -_GROWTH})
        yield Branch(S.Zero, exponent + order > 0)
        for found, when in _signed(sympy.limit(size, _GROWTH, oo)):
            yield Branch(found, when & Eq(exponent + order, 0))
        for found, when in _signed(sympy.limit(size * sympy.exp(_GROWTH), _GROWTH, oo)):
            yield Branch(found, when & (exponent + order < 0))

    def series(self, order: int, value: sympy.Expr, facts: Facts) -> Iterator[Branch]:
        exponent, rest = self._separated(value, order + 1)
        constant, rest = rest.as_independent(_STEP, as_Add=False)
        expansion = _checked(_masked(lambda rest: sympy.series(rest, _STEP, 0, order), rest))
        step = 1 / self.parameter if self.at is oo else self.side * (self.parameter - self.at)
        by_power = sympy.collect(
            sympy.expand(expansion.removeO(), power_base=False, power_exp=False, log=False),
            _STEP,
            evaluate=False,
        )
        terms = [
            tidy(constant * c.xreplace({_STEP: step}), facts) * power.xreplace({_STEP: step})
            for power, c in by_power.items()
        ]
        if (error := expansion.getO()) is not None:
            terms.append(sympy.Order(error.expr.xreplace({_STEP: step}), (self.parameter, self.at)))
        scale = self.parameter ** tidy(-exponent if self.at is oo else exponent, facts)
        yield Branch(
            sympy.Mul(scale, Add(*terms), evaluate=scale == 1),
            And(*domain(Add(*by_power.values()).xreplace({_STEP: S.Half}))),
        )

    def eventually(self, condition: sympy.Basic, facts: Facts) -> sympy.Basic:
        """A condition on the other parameters under which this one holds from some point on."""
        if not condition.has(self.parameter):
            return condition
        if not condition.is_Relational:
            whole = condition.to_nnf(simplify=False)
            return whole.func(*(self.eventually(part, facts) for part in whole.args))
        ways = []
        for difference, when in branches(condition.lhs - condition.rhs, facts):
            if (open_ := self.eventually(when, facts)) is not S.false:
                ways.append(open_ & self._ends_as(condition, difference))
        return sympy.Or(*ways)

    def _ends_as(self, relation: sympy.Rel, difference: sympy.Expr) -> sympy.Basic:
        if not difference.has(self.parameter):
            return relation.func(difference, 0)
        ways = []
        for end, when in self.limit(difference):
            if end == 0:
                end = (
                    self._separated(difference, _LIMIT_TERMS)[1]
                    .leadterm(_STEP)[0]
                    .xreplace({sympy.log(_STEP): -1})
                )
            # Where the limit is 0 for some values of the others, it does not tell.
            strict = Ne if isinstance(relation, Ne) else getattr(relation, "strict", relation).func
            ways.append(S.false if strict is Eq else when & strict(_checked(end), 0))
        return sympy.Or(*ways)


def _leading_factors(value: sympy.Expr) -> tuple[sympy.Expr, sympy.Basic]:
    """Each rational factor by its first term, which sympy's limit is slow to find; and when those terms are not 0."""
    factors, regular = [], []
    for factor in sympy.Mul.make_args(value):
        base, exponent = factor.as_base_exp()
        if base.has(_STEP) and base.is_rational_function(_STEP) and not exponent.has(_STEP):
            first, order = _masked(lambda part: sympy.Tuple(*sympy.together(part).leadterm(_STEP)), base)
            regular.append(Ne(_checked(first), 0))
            factor = first**exponent * _STEP ** (order * exponent)
        factors.append(factor)
    return sympy.Mul(*factors), And(*regular)


def _masked(find: Callable[[sympy.Expr], sympy.Basic], value: sympy.Expr) -> sympy.Basic:
    """sympy's limits do not take β's entries, so each gets a name meanwhile."""
    names = {
        part: sympy.Dummy(real=True) for part in value.atoms(sympy.Indexed, sympy.Sum) if not part.has(_STEP)
    }
    return find(value.xreplace(names)).xreplace({name: part for part, name in names.items()})


def _checked(value: sympy.Expr) -> sympy.Expr:
    if value.has(*_NO_VALUE):
        raise NoFormError
    return value


def _signed(limit: sympy.Expr) -> Iterator[Branch]:
    """sympy gives ∞ times a sign that it cannot tell."""
    if not _checked(limit).has(oo, -oo):
        yield Branch(limit, And(*domain(limit)))
        return
    if not any(factor.is_infinite for factor in sympy.Mul.make_args(limit)):
        raise NoFormError
    sign = limit.xreplace({oo: S.One, -oo: S.NegativeOne}).replace(sympy.sign, lambda part: part)
    yield from (Branch(oo, _checked(sign) > 0), Branch(-oo, sign < 0))


def in_the_end(expression: sympy.Expr, facts: Facts, approach: Approach, order: int | None) -> list[Branch]:
    """The limit or, with an order, the series of each branch that holds in the end."""
    found = []
    for value, when in branches(expression, facts):
        lasting = approach.eventually(when, facts)
        if facts.allows(lasting):
            known = facts.plus([when, lasting])
            ends = approach.limit(value) if order is None else approach.series(order, value, known)
            found += [Branch(end, lasting & also) for end, also in ends if known.allows(also)]
    return found
