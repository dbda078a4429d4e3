"""Arithmetic on asymptotic expansions in a large variable X, whose exponents may hold parameters.

An expansion is a sum of ever smaller terms. Each is found only when it is asked for, so that a limit asks about
the parameters no more than it must. After any term, the rest is O of the next monomial.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import NamedTuple, TypeAlias

import sympy
from sympy import Add, S

from bordatheory.algebra.domain import wholeness
from bordatheory.algebra.factoring import factored
from bordatheory.algebra.splitting import Decisions, Wobble
from bordatheory.errors import NoFormError, UndefinedError

# Terms can cancel for ever.
_MOST_ZEROS = 14
_MOST_LARGE_TERMS = 6


class Summand(NamedTuple):
    """One term of an expansion."""

    coefficient: sympy.Expr
    """It may be 0."""
    monomial: "Monomial"


class Expansion:
    """Summands in falling order of growth, remembered as they are found."""

    def __init__(self, terms: Iterable[Summand] = ()) -> None:
        self._source, self._found = iter(terms), list[Summand]()
        self._failure: Exception | None = None

    def __iter__(self) -> Iterator[Summand]:
        for index in count():
            if index == len(self._found):
                # A generator that has failed would seem to have ended.
                if self._failure:
                    raise self._failure
                try:
                    self._found.append(next(self._source))
                except StopIteration:
                    return
                except Exception as failure:
                    self._failure = failure
                    raise
            yield self._found[index]

    def times(self, coefficient: sympy.Expr, monomial: "Monomial | None" = None) -> "Expansion":
        """The expansion multiplied by one term."""
        return Expansion(Summand(coefficient * c, own * monomial if monomial else own) for c, own in self)


@dataclass(frozen=True, eq=False)
class Exponent:
    """An exponent that is kept whole, since how many of its terms are large depends on the parameters."""

    expansion: Expansion
    written: sympy.Expr


# A number d stands for the logarithm taken d times of X. Anything else stands for its exponential.
Base: TypeAlias = "int | Monomial | Exponent"


@dataclass(frozen=True)
class Monomial:
    """A product of powers of bases."""

    powers: tuple[tuple[Base, sympy.Expr], ...] = ()

    def __mul__(self, other: "Monomial") -> "Monomial":
        powers = dict(self.powers)
        for base, exponent in other.powers:
            powers[base] = powers.get(base, S.Zero) + exponent
        ordered = sorted(powers.items(), key=lambda power: power[0] if isinstance(power[0], int) else -1)
        return Monomial(tuple(power for power in ordered if power[1] != 0))

    def __pow__(self, times: sympy.Expr | int) -> "Monomial":
        return Monomial(tuple((base, exponent * times) for base, exponent in self.powers))

    def __truediv__(self, other: "Monomial") -> "Monomial":
        return self * other**-1

    @property
    def has_exponentials(self) -> bool:
        """Whether it holds more than powers of X and of its logarithms."""
        return not all(isinstance(base, int) for base, _ in self.powers)

    @property
    def has_parameters(self) -> bool:
        """Whether its size depends on a parameter."""
        return any(
            isinstance(base, Exponent)
            or not exponent.is_number
            or (isinstance(base, Monomial) and base.has_parameters)
            for base, exponent in self.powers
        )

    def written(self, step: sympy.Expr) -> sympy.Expr:
        """As an expression, where `step` is 1/X."""

        def power(base: Base, exponent: sympy.Expr) -> sympy.Expr:
            if isinstance(base, int):
                # sympy turns 1/x round only if it knows that x is positive.
                size, way = (step.base, 1) if step.is_Pow and step.exp == -1 else (step, -1)
                if not base:
                    return size ** (way * exponent)
                value = way * sympy.expand_log(sympy.log(size), deep=False)
                for _ in range(base - 1):
                    value = sympy.log(value)
                return value**exponent
            size = base.written if isinstance(base, Exponent) else base.written(step)
            rate = sympy.exp(sympy.expand(sympy.expand_log(exponent, factor=True)))
            return sympy.exp(exponent * size) if rate.has(sympy.exp, S.Exp1) else rate**size

        return sympy.Mul(*(power(*pair) for pair in self.powers))


ONE = Monomial()
X = Monomial(((0, S.One),))


def single(coefficient: sympy.Expr, monomial: Monomial = ONE) -> Expansion:
    """The expansion with just this term."""
    return Expansion([Summand(coefficient, monomial)] if coefficient != 0 else [])


def _patiently(terms: Iterable[Summand]) -> Iterator[Summand]:
    """For a search through terms that may be 0 without end."""
    patience = _MOST_ZEROS
    for term in terms:
        yield term
        # A term that only the facts make 0 is far more work than one that cancels.
        if (patience := patience - (1 if term.coefficient == 0 else 4)) < 0:
            raise NoFormError


class Expander:
    """The operations, under the decisions of one case.

    A negative number has a power where the exponent is whole. That case is opened only if `is_two_sided`, where to
    miss it would pass off one side's answer for both. Otherwise it is left out.
    """

    def __init__(self, decisions: Decisions, is_two_sided: bool) -> None:
        self._is_two_sided = is_two_sided
        self.decisions, self._growths = decisions, dict[Monomial, int]()

    def growth(self, monomial: Monomial) -> int:
        """1 if it tends to ∞, −1 if it tends to 0, and 0 if it stays between."""
        if monomial not in self._growths:
            exponents: Iterable[sympy.Expr] = (exponent for _, exponent in monomial.powers)
            if monomial.has_exponentials:
                exponents = self._large_coefficients(self._log_of(monomial))
            self._growths[monomial] = next(filter(None, map(self.decisions.sign, exponents)), 0)
        return self._growths[monomial]

    def _large_coefficients(self, value: Expansion) -> Iterator[sympy.Expr]:
        for coefficient, monomial in _patiently(value):
            if self.growth(monomial) <= 0:
                return
            yield coefficient

    def _log_of(self, monomial: Monomial) -> Expansion:
        def log(base: Base) -> Expansion:
            if isinstance(base, Exponent):
                return base.expansion
            return single(S.One, Monomial(((base + 1, S.One),)) if isinstance(base, int) else base)

        return self.sum([log(base).times(exponent) for base, exponent in monomial.powers])

    def sum(self, parts: Sequence[Expansion]) -> Expansion:
        """The sum of the expansions."""
        return parts[0] if len(parts) == 1 else Expansion(self._merged(parts, ()))

    def _merged(self, parts: Iterable[Expansion], later: Iterable[Expansion]) -> Iterator[Summand]:
        """The sum of both. Each of `later` starts below the one before, so it can wait until that has started."""
        heads: dict[Iterator[Summand], Summand] = {}
        queue, newest = iter(later), None

        def advance(terms: Iterator[Summand]) -> None:
            nonlocal newest
            if (term := next(terms, None)) is None:
                heads.pop(terms, None)
            else:
                heads[terms] = term
            if terms is newest:
                start_next()

        def start_next() -> None:
            nonlocal newest
            newest = None
            if (part := next(queue, None)) is not None and (head := next(terms := iter(part), None)):
                heads[terms], newest = head, terms

        for part in parts:
            advance(iter(part))
        start_next()
        while heads:
            largest = self._largest(heads)
            common = min((heads[terms].monomial for terms in largest), key=lambda own: len(own.powers))
            coefficients, corrections = [], []
            for coefficient, monomial in (heads[terms] for terms in largest):
                if (ratio := monomial / common).has_exponentials and coefficient != 0:
                    # They grow alike without being equal, so the ratio has an expansion of its own.
                    correction = iter(self._exp_of_bounded(self._log_of(ratio)).times(coefficient, common))
                    coefficient = next(correction).coefficient
                    corrections.append(correction)
                coefficients.append(coefficient)
            total = Add(*coefficients)
            yield Summand(factored(total) if total.is_Add and coefficients[1:] else total, common)
            for terms in (*largest, *corrections):
                advance(terms)

    def _largest(self, heads: dict[Iterator[Summand], Summand]) -> list[Iterator[Summand]]:
        first, *others = heads
        largest = [first]
        for terms in others:
            way = self.growth(heads[terms].monomial / heads[largest[0]].monomial)
            largest = [terms] if way > 0 else largest if way < 0 else [*largest, terms]
        return largest

    def product(self, a: Expansion, b: Expansion) -> Expansion:
        """The product of two expansions."""
        return Expansion(self._merged((), (b.times(*term) for term in a)))

    def composed(self, coefficients: Iterable[sympy.Expr], small: Expansion) -> Expansion:
        """The power series with these coefficients, at an expansion that tends to 0."""

        def rows() -> Iterator[Expansion]:
            power = single(S.One)
            for coefficient in coefficients:
                yield power.times(coefficient)
                power = self.product(small, power)

        return Expansion(self._merged((), rows()))

    def leading(self, value: Expansion) -> tuple[Summand, Expansion] | None:
        """The first term that is not 0, and the rest. None if the value is 0 in the end."""
        terms = iter(value)
        first = next(
            (term for term in _patiently(terms) if not self.decisions.is_zero(term.coefficient)), None
        )
        return first and (first, Expansion(terms))

    def sign(self, value: Expansion) -> int:
        """The sign that the value has in the end."""
        return next(filter(None, (self.decisions.sign(term.coefficient) for term in _patiently(value))), 0)

    def with_constant(self, value: Expansion) -> Iterator[Summand]:
        """The large terms, then one whose monomial is `ONE`, and then the small ones."""
        return iter(self.sum([Expansion([Summand(S.Zero, ONE)]), value]))

    def limit(self, value: Expansion) -> tuple[sympy.Expr, Expansion]:
        """The limit and, if that is finite, the rest."""
        terms = self.with_constant(value)
        for coefficient, monomial in _patiently(terms):
            if monomial == ONE:
                break
            if way := self.decisions.sign(coefficient):
                return way * S.Infinity, Expansion()
        return coefficient, Expansion(terms)

    def power(self, value: Expansion, exponent: sympy.Expr) -> Expansion:
        """To an exponent that does not depend on X."""
        if exponent.is_Integer and 0 < exponent <= 3:
            return value if exponent == 1 else self.product(value, self.power(value, exponent - 1))
        if (found := self.leading(value)) is None:
            if (way := self.decisions.sign(exponent)) < 0:
                raise UndefinedError("in the end, the formula divides by 0")
            return single(S(1 - way))
        (coefficient, monomial), rest = found
        if exponent.is_integer or self.decisions.sign(coefficient) >= 0:
            factor = coefficient**exponent
        elif self._is_two_sided and exponent.free_symbols and self.decisions.holds(wholeness(exponent)):
            # Its sign depends on the exponent's parity, which is left open.
            way = 1 if self.decisions.is_zero(exponent) else 2 * Wobble(nonnegative=True) - 1
            factor = way * (-coefficient) ** exponent
        else:
            raise UndefinedError("in the end, the formula takes a root of a negative number")
        binomials = _coefficients(lambda j: (exponent - j + 1) / j)
        ratio = self.composed(binomials, rest.times(1 / coefficient, monomial**-1))
        return ratio.times(factor, ONE * monomial**exponent)

    def log(self, value: Expansion) -> Expansion:
        """The logarithm's expansion. Raises UndefinedError unless the value is positive in the end."""
        found = self.leading(value)
        if found is None or self.decisions.sign(found[0].coefficient) < 0:
            raise UndefinedError(
                "in the end, the formula takes the logarithm of a number that is not positive"
            )
        (coefficient, monomial), rest = found
        small = rest.times(1 / coefficient, monomial**-1)
        ratio = self.product(small, self.composed((S.NegativeOne**j / (j + 1) for j in count()), small))
        return self.sum([self._log_of(monomial), single(sympy.log(coefficient)), ratio])

    def exp(self, value: Expansion, written: sympy.Expr, step: sympy.Expr) -> Expansion:
        """The exponential of `value`, which is the expansion of `written`."""
        terms, growth = self.with_constant(value), ONE
        for index, (coefficient, monomial) in enumerate(terms):
            rest = Expansion(chain([Summand(coefficient, monomial)], terms))
            if monomial == ONE:
                break
            if index == _MOST_LARGE_TERMS or (monomial.has_parameters and coefficient != 0):
                return single(S.One, growth * Monomial(((Exponent(rest, written), S.One),)))
            growth *= Monomial(((_exponential_of(monomial), coefficient),))
            written -= coefficient * monomial.written(step)
        return self._exp_of_bounded(rest).times(S.One, growth)

    def _exp_of_bounded(self, value: Expansion) -> Expansion:
        terms = self.with_constant(value)
        constant = next(coefficient for coefficient, monomial in terms if monomial == ONE)
        return self.composed(_coefficients(lambda j: S.One / j), Expansion(terms)).times(sympy.exp(constant))


def _exponential_of(monomial: Monomial) -> Base:
    ((base, exponent), *others) = monomial.powers
    return base - 1 if isinstance(base, int) and base and exponent == 1 and not others else monomial


def _coefficients(ratio: Callable[[int], sympy.Expr]) -> Iterator[sympy.Expr]:
    """From 1, each times `ratio` of its index, until one is 0."""
    coefficient = S.One
    for index in count(1):
        yield coefficient
        if (coefficient := coefficient * ratio(index)) == 0:
            return
