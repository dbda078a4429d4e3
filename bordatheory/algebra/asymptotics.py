"""Limits and series in one parameter, with the others held fixed."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from itertools import chain, count
from typing import NamedTuple

import sympy
from sympy import Add, Mul, S, bernoulli, oo

from bordatheory.algebra.branches import written_term_by_term
from bordatheory.algebra.domain import domain, sufficient_conditions
from bordatheory.algebra.expansions import ONE, Expander, Expansion, Monomial, Summand, X, single
from bordatheory.algebra.expressions import HeldPower
from bordatheory.algebra.factoring import factored
from bordatheory.algebra.splitting import Decisions, Wobble, WobbleError
from bordatheory.algebra.tidying import tidy
from bordatheory.errors import NoFormError, UndefinedError
from bordatheory.symbols import beta

_MOST_FACTORS = 12
_MOST_SYMBOLIC_TERMS = 3
_NO_VALUE = (
    *(sympy.Limit, sympy.AccumBounds, sympy.Derivative, sympy.Subs),
    *(S.NaN, S.ComplexInfinity, S.ImaginaryUnit),
)


class Approach(NamedTuple):
    """The parameter tends to `at`: from below if `side` is −1, and from above if it is 1."""

    parameter: sympy.Symbol
    at: sympy.Expr
    side: int

    @property
    def step(self) -> sympy.Expr:
        """What tends to 0 from above."""
        return 1 / self.parameter if self.at is oo else self.side * (self.parameter - self.at)


class Asymptote(NamedTuple):
    """scale·(terms + O(rest)), where a rest of 0 means none."""

    terms: sympy.Expr
    rest: sympy.Expr = S.Zero
    scale: sympy.Expr = S.One

    def written(self, approach: Approach) -> sympy.Expr:
        """As one sympy expression, with its rest as an O term."""
        if self.rest == 0:
            return self.terms if self.scale == 1 else sympy.powsimp(self.scale * self.terms)
        # Built unevaluated, since sympy orders powers with symbolic exponents by guessing.
        rest = sympy.Expr.__new__(sympy.Order, self.rest, sympy.Tuple(approach.parameter, approach.at))
        total = Add._from_args([*(term for term in Add.make_args(self.terms) if term != 0), rest], True)
        return total if self.scale == 1 else Mul._from_args([*Mul.make_args(self.scale), total], True)

    @classmethod
    def read(cls, written: sympy.Expr) -> "Asymptote":
        """The asymptote that `written` gave this expression for."""
        if not written.has(sympy.Order):
            return cls(written)
        (total,), scale = sympy.sift(Mul.make_args(written), lambda f: f.has(sympy.Order), binary=True)
        (rest,), terms = sympy.sift(Add.make_args(total), lambda term: term.is_Order, binary=True)
        return cls(Add(*terms), rest.expr, Mul(*scale))


def in_series(change: Callable[[sympy.Basic], sympy.Basic], written: sympy.Expr) -> sympy.Expr:
    """A series, or its cases, with each part changed apart, so that sympy absorbs no term into the rest."""
    if isinstance(written, sympy.Piecewise):
        cases = [(value, change(when)) for value, when in written.args]
        cases = [(in_series(change, value), when) for value, when in cases if when is not S.false]
        if not cases:
            raise UndefinedError("no case of the series applies here")
        return cases[0][0] if cases[0][1] is S.true else sympy.Piecewise(*cases, evaluate=False)
    for rest in written.atoms(sympy.Order):
        approach = Approach(rest.variables[0], change(rest.point[0]), 1)
        return Asymptote(*map(change, Asymptote.read(written))).written(approach)
    return change(written)


class _LogFactorial(sympy.Function):  # type: ignore[misc]
    """sympy's `loggamma` rewrites itself."""


class Asymptotics:
    """What expressions do along one approach, in one case."""

    def __init__(self, approach: Approach, decisions: Decisions) -> None:
        self._approach, self._x, self._decisions = approach, approach.parameter, decisions
        self._expander, self._expansions = (
            Expander(decisions, approach.at is not oo),
            dict[sympy.Expr, Expansion](),
        )

    def holds(self, condition: sympy.Basic) -> bool:
        """Whether it holds from some point on."""
        if not condition.has(self._x):
            return self._decisions.holds(condition)
        if condition.is_Relational:
            return bool(condition.func(self._sign(self._settled(condition.lhs - condition.rhs)), 0))
        whole = condition.to_nnf(simplify=False)
        return (all if isinstance(whole, sympy.And) else any)(map(self.holds, whole.args or [whole]))

    def limit(self, expression: sympy.Expr) -> sympy.Expr:
        """The expression's limit. Raises WobbleError if it keeps oscillating."""
        settled = self._settled(expression)
        try:
            end, _ = self._expander.limit(self._expanded(settled))
        except WobbleError:
            raise
        except NoFormError:
            return self._by_sympy(settled, None).terms
        if end.has(Wobble) and (end := sympy.simplify(end)).has(Wobble):
            raise WobbleError
        return end

    def series(self, expression: sympy.Expr, order: int) -> Asymptote:
        """The expression's series up to a rest of this order."""
        settled = self._settled(expression)
        try:
            return self._truncated(self._expanded(settled), order)
        except WobbleError:
            raise
        except NoFormError:
            return self._by_sympy(settled, order)

    def _by_sympy(self, expression: sympy.Expr, order: int | None) -> Asymptote:
        """For other functions, and terms that cancel without end. sympy is asked only about known exponents."""
        x, at, side = self._approach
        powers = [part for part in expression.atoms(sympy.Pow, sympy.exp) if part.has(x)]
        if any(part.exp.free_symbols - {x} for part in powers) or expression.has(sympy.Indexed, sympy.Sum):
            raise NoFormError
        step = sympy.Dummy("step", positive=True)
        value = expression.xreplace({x: 1 / step if at is oo else at + side * step})
        try:
            found = sympy.limit(value, step, 0) if order is None else sympy.series(value, step, 0, order)
        except (NotImplementedError, sympy.PoleError, sympy.PolynomialError, ValueError, TypeError):
            raise NoFormError from None
        if found.has(*_NO_VALUE) or (found.has(oo, -oo) and found not in (oo, -oo)):
            raise NoFormError
        return Asymptote(*(part.xreplace({step: self._approach.step}) for part in Asymptote.read(found)))

    def _truncated(self, expansion: Expansion, order: int) -> Asymptote:
        """A rest of the given order, once whatever is no plain power is taken out of the first term."""
        kept, scale, rest, least = list[Summand](), None, None, X**-order
        zeros = 0
        for coefficient, whole in expansion:
            coefficient = sympy.simplify(coefficient) if coefficient.has(Wobble) else coefficient
            zeros = zeros + 1 if coefficient == 0 and whole.has_parameters else 0
            if scale is None and coefficient != 0:
                scale = _scale_of(whole)
            monomial = whole / (scale or ONE)
            power = dict(monomial.powers).get(0, S.Zero)
            if monomial.has_exponentials or self._decisions.facts.implies(power <= -order):
                if self._expander.growth(monomial / least) <= 0:
                    rest = least
                    break
                if not monomial.has_exponentials:
                    rest = monomial
                    break
            is_enough = (
                zeros > _MOST_SYMBOLIC_TERMS if coefficient == 0 else _is_enough(kept, monomial, order)
            )
            if is_enough or coefficient.has(Wobble):
                rest = monomial
                break
            if coefficient != 0:
                kept.append(Summand(coefficient, monomial))
        step, facts = self._approach.step, self._decisions.facts
        found = Asymptote(
            Add(*(tidy(coefficient, facts) * monomial.written(step) for coefficient, monomial in kept)),
            S.Zero if rest is None else rest.written(step).as_coeff_Mul()[1],
            sympy.powsimp((scale or ONE).written(step)),
        )
        if sympy.Tuple(*found).has(Wobble):
            raise WobbleError
        if sympy.Tuple(*found).has(_LogFactorial):
            raise NoFormError
        return found

    def _sign(self, value: sympy.Expr) -> int:
        """Factoring shows a rational function that is 0, whose expansion would never end."""
        way = 1
        for factor in Mul.make_args(factored(value) if value.is_Add else value):
            way = way and way * self._expander.sign(self._expanded(factor))
        return way

    def _settled(self, value: sympy.Expr) -> sympy.Expr:
        """With each choice made as it is in the end, and each floor that comes to rest at its value."""
        if not value.has(self._x) or value == self._x:
            return value
        if isinstance(value, sympy.Piecewise):
            for option, condition in value.args:
                if self.holds(condition):
                    return self._settled(option)
            raise UndefinedError("in the end, no case of the formula applies")
        if isinstance(value, sympy.Sum):
            choices = (part for part in value.atoms(sympy.Max, sympy.Min) if not part.has(*value.variables))
            total = written_term_by_term(
                value.xreplace({choice: self._settled(choice) for choice in choices})
            )
            return total if total.has(sympy.Sum) else self._settled(total.xreplace({beta[1]: S.One}))
        first, *others = parts = [self._settled(part) for part in value.args]
        if isinstance(value, sympy.Max | sympy.Min):
            way = 1 if isinstance(value, sympy.Max) else -1
            return reduce(lambda a, b: b if self._sign(b - a) == way else a, others, first)
        if isinstance(value, sympy.Abs | sympy.sign):
            return self._sign(first) * (first if isinstance(value, sympy.Abs) else S.One)
        if isinstance(value, sympy.floor | sympy.ceiling):
            return self._rounded(value.func, first)
        if parts != list(value.args) and (value := value.func(*parts)).has(
            S.NaN, S.ComplexInfinity, S.ImaginaryUnit
        ):
            raise UndefinedError("in the end, the formula has no value")
        return value

    def _rounded(self, rounding: type[sympy.Function], value: sympy.Expr) -> sympy.Expr:
        with suppress(WobbleError):
            end, rest = self._expander.limit(self._expanded(value))
            if end not in (oo, -oo) and not end.has(Wobble):
                side = 0 if end.is_integer is False else self._expander.sign(rest)
                if rounding is sympy.floor:
                    return sympy.ceiling(end) - 1 if side < 0 else sympy.floor(end)
                return sympy.floor(end) + 1 if side > 0 else sympy.ceiling(end)
        return rounding(value)

    def _expanded(self, value: sympy.Expr) -> Expansion:
        if value not in self._expansions:
            self._expansions[value] = self._expand(value)
        return self._expansions[value]

    def _expand(self, value: sympy.Expr) -> Expansion:
        expander, (x, at, side) = self._expander, self._approach
        if not value.has(x):
            needed = domain(value, sufficient_conditions)
            indices = [index for total in value.atoms(sympy.Sum) for index in total.variables]
            # No case can be opened on a sum's index.
            if any(c.free_symbols & {*indices} and not self._decisions.facts.implies(c) for c in needed):
                raise NoFormError
            if not all(map(self._decisions.holds, needed)):
                raise UndefinedError(f"{value} has no value")
            return Expansion() if self._decisions.is_known_zero(value) else single(value)
        if value == x:
            return single(S.One, X) if at is oo else expander.sum([single(at), single(S(side), X**-1)])
        if value.is_Add or value.is_Mul:
            constant, rest = value.as_independent(x, as_Add=value.is_Add)
            parts = [self._expanded(part) for part in (constant, *value.func.make_args(rest))]
            return expander.sum(parts) if value.is_Add else reduce(expander.product, parts)
        first, last = value.args[0], value.args[-1]
        match value:
            case sympy.Pow() | HeldPower():
                return self._power(first, last)
            case sympy.exp():
                return self._exp(first)
            case sympy.log():
                return expander.log(self._expanded(first))
            case sympy.floor() | sympy.ceiling():
                way = -1 if isinstance(value, sympy.floor) else 1
                return expander.sum([self._expanded(first), single(way * Wobble(nonnegative=True))])
            case sympy.ff():
                return self._falling(first, last)
            case sympy.binomial():
                chosen = min(last, first - last, key=lambda count: count.has(x))
                return expander.product(
                    self._falling(first, chosen), self._expanded(1 / sympy.factorial(chosen))
                )
            case sympy.factorial():
                return self._exp(_LogFactorial(first))
            case _LogFactorial():
                stirling = (first + S.Half) * sympy.log(first) - first + sympy.log(2 * sympy.pi) / 2
                return self._with_tail(first, stirling, (bernoulli(j + 1) / (j * (j + 1)) for j in count(1)))
            case sympy.harmonic() if len(value.args) == 1:
                tail = (S.Half if j == 1 else -bernoulli(j) / j for j in count(1))
                return self._with_tail(first, sympy.log(first) + S.EulerGamma, tail)
            case sympy.harmonic() if last.is_Integer and last > 1:
                # Euler and Maclaurin's series, which starts at the power last − 1.
                terms = (
                    (-1) ** (j + 1) * bernoulli(j) * sympy.rf(last, j - 1) / sympy.factorial(j)
                    for j in count()
                )
                return self._with_tail(first, sympy.zeta(last), chain([S.Zero] * int(last - 2), terms))
        raise NoFormError

    def _exp(self, exponent: sympy.Expr) -> Expansion:
        return self._expander.exp(self._expanded(exponent), exponent, self._approach.step)

    def _power(self, base: sympy.Expr, exponent: sympy.Expr) -> Expansion:
        if not exponent.has(self._x):
            self._expanded(exponent)
            return self._expander.power(self._expanded(base), exponent)
        if (way := self._expander.sign(self._expanded(base))) == 0:
            return self._expander.power(Expansion(), S(self._sign(exponent)))
        if way < 0 and not exponent.is_rational:
            raise UndefinedError("in the end, the formula takes a root of a negative number")
        logarithm = self._expander.log(self._expanded(base).times(S(way)))
        product = self._expander.product(logarithm, self._expanded(exponent))
        size = self._expander.exp(product, exponent * sympy.log(way * base), self._approach.step)
        return size if way > 0 else size.times(2 * Wobble(nonnegative=True) - 1)

    def _with_tail(self, large: sympy.Expr, start: sympy.Expr, tail: Iterator[sympy.Expr]) -> Expansion:
        """`start`, plus a power series in 1/`large` whose coefficients begin with the first power."""
        if self._expander.limit(self._expanded(large))[0] is not oo:
            raise NoFormError
        small = self._expander.power(self._expanded(large), S.NegativeOne)
        rest = self._expander.product(small, self._expander.composed(tail, small))
        return self._expander.sum([self._expanded(start), rest])

    def _falling(self, top: sympy.Expr, factors: sympy.Expr) -> Expansion:
        if factors.is_Integer and 0 <= factors <= _MOST_FACTORS:
            return self._expanded(Mul(*(top - index for index in range(factors))))
        if not self.holds(sympy.And(factors >= 0, top >= factors)):
            raise NoFormError
        if factors.has(self._x):
            lower = top - factors
            below = _LogFactorial(lower) if lower.has(self._x) else sympy.log(sympy.factorial(lower))
            return self._exp(_LogFactorial(top) - below)
        # The logarithm of Π(1 − i/top) is a series whose coefficients are sums of powers of i.
        sums = (-(bernoulli(j + 1, factors) - bernoulli(j + 1)) / (j * (j + 1)) for j in count(1))
        ratio = self._expander.exp(self._with_tail(top, S.Zero, map(factored, sums)), S.Zero, S.One)
        return self._expander.product(self._power(top, factors), ratio)


def _scale_of(monomial: Monomial) -> Monomial:
    """Without its rational powers of X and of the logarithms."""
    return ONE * Monomial(
        tuple(
            (base, exponent.expand().as_coeff_Add()[1] if isinstance(base, int) else exponent)
            for base, exponent in monomial.powers
        )
    )


def _is_enough(kept: list[Summand], monomial: Monomial, order: int) -> bool:
    """Whether to stop before a term that comes no nearer to the order by a known power."""
    if monomial.has_parameters or monomial.has_exponentials:
        return len(kept) >= min(order, _MOST_SYMBOLIC_TERMS)
    power = dict(monomial.powers).get(0)
    return sum(dict(term.monomial.powers).get(0) == power for term in kept) > order
