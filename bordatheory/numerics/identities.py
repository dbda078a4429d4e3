"""Exact arithmetic with roots, powers and logarithms, for two numbers that no ball tells apart.

A number is a sum of products of powers of positive atoms. Whole numbers are split over a coprime base, so that
√8 = 2√2 and log 6 = log 2 + log 3. Every step is an identity. So a sum that cancels is 0, and one that does not
gets its sign from balls.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias, TypeVar

from flint import arb, fmpq, fmpz

from bordatheory.errors import UndecidedError, UndefinedError
from bordatheory.numerics import huge, operations
from bordatheory.numerics.balls import sign
from bordatheory.numerics.coprime import CoprimeBase

Result = TypeVar("Result")

_MOST_BITS = 100_000
_MOST_TERMS = 400
_MOST_FACTORS = 12
_NEAR = 100
_ONE = fmpq(1)


class _Atom(NamedTuple):
    """A `whole` number or its `factorial`, a `sum` of terms, `exp` of a product, |`log`| of an atom, or `pi`."""

    kind: str
    of: Any


_Product: TypeAlias = frozenset[tuple[_Atom, fmpq]]
Exact: TypeAlias = "fmpq | Form"
_EMPTY: _Product = frozenset()


class _Base(CoprimeBase):
    """What the atoms of one computation are made of."""

    def __init__(self) -> None:
        super().__init__()
        self.factorials: list[int] = []

    def powers(self, number: fmpz) -> dict[_Atom, fmpq]:
        self.add(number)
        return {_Atom("whole", factor): fmpq(times) for factor, times in self.exponents(number).items()}


_base = ContextVar[_Base]("coprime_base")


def exactly(compute: Callable[[], Result]) -> Result:
    """Runs a computation with `FUNCTIONS`, and again if it has shown that the base was too coarse."""
    token = _base.set(base := _Base())
    try:
        while True:
            base.was_split = False
            try:
                result = compute()
            except UndecidedError:
                if not base.was_split:
                    raise
            if not base.was_split:
                return result
    finally:
        _base.reset(token)


@dataclass(frozen=True, eq=False)
class Form:
    """A sum that is not seen to be rational. A comparison raises UndecidedError where it is not settled."""

    terms: Mapping[_Product, fmpq]

    def __add__(self, other: Exact) -> Exact:
        return _sum([*self.terms.items(), *_terms(other)])

    def __mul__(self, other: Exact) -> Exact:
        for fraction, total in ((self, other), (other, self)) if isinstance(other, Form) else ():
            atom, factor = _as_sum(total)
            if all(dict(product).get(atom, 0) < 0 for product, _ in _terms(fraction)):
                return _sum(_term(c * factor, [*product, (atom, _ONE)]) for product, c in _terms(fraction))
        return _sum(_term(c * d, [*a, *b]) for a, c in self.terms.items() for b, d in _terms(other))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Form":
        return Form({product: -c for product, c in self.terms.items()})

    def __sub__(self, other: Exact) -> Exact:
        return self + -other

    def __rsub__(self, other: Exact) -> Exact:
        return -self + other

    def __abs__(self) -> Exact:
        return self * fmpq(self.sign)

    @cached_property
    def sign(self) -> int:
        """1, 0 or −1. Raises UndecidedError if the precision does not settle it."""
        if len(signs := {sign(c) for c in self.terms.values()}) == 1:
            return signs.pop()
        return sign(approximation(_cleared(self)))

    def _against(self, other: Any) -> int:
        return self.sign if isinstance(other, int) and not other else sign(self - other)

    def __gt__(self, other: Any) -> bool:
        return self._against(other) > 0

    def __lt__(self, other: Any) -> bool:
        return self._against(other) < 0

    def __eq__(self, other: object) -> bool:
        return self._against(other) == 0


def _terms(value: Any) -> Iterable[tuple[_Product, fmpq]]:
    return value.terms.items() if isinstance(value, Form) else [(_EMPTY, fmpq(value))]


def _sum(terms: Iterable[tuple[_Product, fmpq]]) -> Exact:
    merged = defaultdict[_Product, fmpq](fmpq)
    for product, coefficient in terms:
        merged[product] += coefficient
        if len(merged) > _MOST_TERMS:
            raise UndecidedError("a sum is too long to write out")
    kept = {product: c for product, c in merged.items() if c}
    return Form(kept) if kept.keys() - {_EMPTY} else merged[_EMPTY]


def _term(coefficient: fmpq, powers: Iterable[tuple[_Atom, fmpq]]) -> tuple[_Product, fmpq]:
    merged = defaultdict[_Atom, fmpq](fmpq)
    for atom, exponent in powers:
        merged[atom] += exponent
    for atom, exponent in merged.items():
        if atom.kind == "whole" and abs(exponent) * atom.of.bit_length() <= _MOST_BITS:
            coefficient *= fmpq(atom.of) ** int(exponent.floor())
            merged[atom] -= exponent.floor()
    return frozenset(power for power in merged.items() if power[1]), coefficient


def _atom(kind: str, of: Any) -> Form:
    return Form({frozenset([(_Atom(kind, of), _ONE)]): _ONE})


def _cleared(value: Exact) -> Exact:
    """Times a positive number, so that the terms share no factor and the sums in them are multiplied out."""
    while isinstance(value, Form):
        products = [dict(product) for product in value.terms]
        atoms = {atom for product in products for atom in product}
        common = [(atom, -min(product.get(atom, fmpq(0)) for product in products)) for atom in atoms]
        terms, is_done = list[tuple[_Product, fmpq]](), True
        for product, coefficient in (_term(c, [*a, *common]) for a, c in value.terms.items()):
            sums = [(a, fmpq(e.floor())) for a, e in product if a.kind == "sum" and 1 <= e <= _MOST_FACTORS]
            opened = (Form(dict(atom.of)) for atom, times in sums for _ in range(int(times)))
            rest = _sum([_term(coefficient, [*product, *((atom, -times) for atom, times in sums)])])
            terms += _terms(math.prod(opened, start=rest))
            is_done &= not sums
        value = _sum(terms)
        if is_done:
            break
    return value


def _value(form: Form) -> Any:
    return sum(c * _product_value(product) for product, c in form.terms.items())


def approximation(value: Exact) -> Any:
    """The value as a rational, a ball or a huge number."""
    return _value(value) if isinstance(value, Form) else value


def _product_value(product: _Product) -> Any:
    return math.prod((huge.power(_atom_value(atom), exponent) for atom, exponent in product), start=_ONE)


def _atom_value(atom: _Atom) -> Any:
    match atom.kind:
        case "whole":
            return fmpq(atom.of)
        case "sum":
            return _value(Form(dict(atom.of)))
        case "exp":
            return huge.exp(_product_value(atom.of))
        case "log":
            return abs(huge.log(_atom_value(atom.of)))
        case "factorial":
            return huge.falling_factorial(fmpq(atom.of), fmpq(atom.of))
    return arb.pi()


def _as_sum(value: Exact) -> tuple[_Atom, fmpq]:
    """As a positive multiple of one atom, which a product may hold only if the value is positive."""
    factor = min(abs(c) for _, c in _terms(value))
    return _Atom("sum", frozenset((a, c / factor) for a, c in _terms(value))), factor


def _as_powers(positive: Exact) -> list[tuple[_Atom, fmpq]]:
    (product, coefficient), *others = _terms(positive)
    if others:
        atom, coefficient = _as_sum(positive)
        product = frozenset([(atom, _ONE)])
    above, below = (_base.get().powers(part) for part in (coefficient.p, coefficient.q))
    return [*product, *above.items(), *((atom, -exponent) for atom, exponent in below.items())]


def _log_sign(atom: _Atom) -> int:
    return sign(Form(dict(atom.of)) - _ONE if atom.kind == "sum" else huge.log(_atom_value(atom)))


def log(value: Exact) -> Exact:
    """The natural logarithm. Raises UndefinedError unless the value is positive."""
    if sign(value) <= 0:
        raise UndefinedError("the logarithm needs a positive number")
    return _sum(
        (atom.of, exponent)
        if atom.kind == "exp"
        else (frozenset([(_Atom("log", atom), _ONE)]), exponent * _log_sign(atom))
        for atom, exponent in _as_powers(value)
        if exponent
    )


def exp(value: Exact) -> Exact:
    """The exponential, with the logarithms in it undone."""

    def raised(product: _Product, times: fmpq) -> tuple[_Atom, fmpq]:
        match list(product):
            case [(_Atom("log", atom), exponent)] if exponent == 1:
                return atom, times * _log_sign(atom)
        return _Atom("exp", product), times

    return _sum([_term(_ONE, (raised(*term) for term in _terms(value)))])


def _rational(value: Exact) -> fmpq:
    if isinstance(value, Form):
        if value == (below := _floor(value)):
            return below
        raise UndefinedError("a whole number is needed")
    return value


def power(base: Exact, exponent: Exact) -> Exact:
    """The real power. Raises UndefinedError where there is none."""
    if not (way := sign(base)):
        return operations.power(fmpq(0), fmpq(sign(exponent)))
    if way < 0:
        return power(-base, exponent) * (-1 if _whole(exponent) % 2 else 1)
    if isinstance(exponent, Form):
        return exp(exponent * log(base))
    if isinstance(base, fmpq) and exponent.q == 1 and base.height_bits() * abs(exponent) <= _MOST_BITS:
        return base ** int(exponent)
    return _sum([_term(_ONE, ((atom, times * exponent) for atom, times in _as_powers(base)))])


def _factorial(count: int) -> Exact:
    """A long one is an atom, or a multiple of one that is near."""
    if count * count.bit_length() <= _MOST_BITS:
        return operations.falling_factorial(fmpq(count), fmpq(count))
    known = _base.get().factorials
    if all(abs(other - count) > _NEAR for other in known):
        known.append(count)
    near = next(other for other in known if abs(other - count) <= _NEAR)
    between = operations.falling_factorial(fmpq(max(near, count)), fmpq(abs(near - count)))
    return _atom("factorial", near) * (between if count > near else 1 / between)


def _falling_factorial(top: Exact, count: Exact) -> Exact:
    first, factors = _whole(top), _whole(count)
    if 0 <= first < factors:
        return fmpq(0)
    if first < 0 or factors <= _NEAR:
        return operations.falling_factorial(fmpq(first), fmpq(factors))
    return _factorial(first) * power(_factorial(first - factors), -_ONE)


def _floor(value: Exact) -> fmpq:
    if not isinstance(value, Form):
        return operations.floor(value)
    if not isinstance(nearest := huge.floor(_value(value) + fmpq(1, 2)), fmpq):
        raise UndecidedError("a floor is not decided at this precision")
    return nearest - int(value < nearest)


def _larger(a: Exact, b: Exact) -> Exact:
    return a if sign(a - b) >= 0 else b


def _whole(value: Exact) -> int:
    return operations.whole(_rational(value))


FUNCTIONS = operations.function_table(
    operations.Arithmetic(
        _whole, _larger, power, exp, log, _floor, _falling_factorial, lambda: _atom("pi", None)
    )
)
