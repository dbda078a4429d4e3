"""Seeded values of the parameters: across a region, on each of its borders, and on both sides of them."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Any

import sympy
from flint import arb, ctx, fmpq
from sympy import And, Or, S

from bordatheory.algebra.facts import operands
from bordatheory.errors import InputError, UndecidedError
from bordatheory.numerics import huge, operations
from bordatheory.numerics.balls import sign, to_fmpq, working_precision
from bordatheory.numerics.compiler import Compiled, compile_expression

Sample = dict[str, Any]

# What an expression can fail with, where it has no value or none that can be told.
NO_VALUE = (InputError, ZeroDivisionError, OverflowError)
BITS = 256
_BORDER_BITS = 9000
_HALVINGS = 80
_REACH = 10**12
_MOST_PRODUCT = 200
_MOST_ENTRIES = 10_000
_TRIES, _MOVES, _RANDOM_POINTS, _POINTS_OF_A_REGION = 6, 10, 6, 3
_SMALL = [fmpq(1, 10**power) for power in (300, 30, 9, 4, 2)]
_SHARES = [*_SMALL, *(fmpq(j, 12) for j in range(1, 12)), 1 - _SMALL[-1], 1 - _SMALL[-3]]
_WHOLE = [fmpq(j) for j in (*range(13), 20, 40, *(10**power for power in (2, 3, 4, 6, 9, 30, 300)))]
_ELEMENTARY = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc gamma zeta"


def _falling(top: Any, count: Any) -> Any:
    """Also of a top that is not whole, or too large to be known so."""
    if isinstance(count, fmpq) and count.q == 1 and 0 <= count <= _MOST_PRODUCT:
        return reduce(lambda total, index: total * (top + fmpq(-index)), range(int(count.p)), fmpq(1))
    return huge.falling_factorial(top, count)


def _binomial(top: Any, chosen: Any) -> Any:
    if isinstance(chosen, fmpq) and 0 <= chosen <= _MOST_PRODUCT:
        return _falling(top, chosen) * (1 / _falling(chosen, chosen))
    return huge.FUNCTIONS["binomial"](top, chosen)


def _on_balls(method: Callable[[arb], arb]) -> Callable[[Any], arb]:
    def function(value: Any) -> arb:
        if isinstance(value, huge.Huge):
            raise UndecidedError("a number is too large for a ball")
        return method(arb(value))

    return function


def _harmonic(count: Any, order: Any = None) -> arb:
    if order is None:
        return _on_balls(lambda size: (size + 1).digamma() + arb.const_euler())(count)
    return _on_balls(lambda size: arb(order).zeta() - arb(order).zeta(size + 1))(count)


def snapped(value: Any) -> Any:
    """The short fraction that a very thin ball holds, if there is one, and otherwise the value."""
    if isinstance(value, arb) and value.rad() < arb(2) ** (-BITS // 2) and abs(value) < 10**15:
        scaled = (value * 10**30).mid().floor().unique_fmpz()
        near = to_fmpq(Fraction(int(scaled), 10**30).limit_denominator(10**9))
        if value.overlaps(arb(near)):
            return near
    return value


_FUNCTIONS: operations.Functions = {
    **huge.FUNCTIONS,
    "EulerGamma": arb.const_euler,
    **{name: _on_balls(getattr(arb, name)) for name in _ELEMENTARY.split()},
    "FallingFactorial": _falling,
    "binomial": _binomial,
    "harmonic": _harmonic,
    "loggamma": _on_balls(arb.lgamma),
    "sign": lambda value: fmpq(sign(value)),
}
# A point on an irrational border is a ball, on which a floor would stay undecided.
_ON_BORDERS: operations.Functions = {
    **_FUNCTIONS,
    **{
        name: lambda *values, name=name: _FUNCTIONS[name](*map(snapped, values))
        for name in ("floor", "ceiling", "Mod")
    },
}


@lru_cache(maxsize=1024)
def evaluator(expression: sympy.Basic, on_borders: bool = True) -> Compiled:
    """It gives a rational, a ball or a huge number. With `on_borders`, a floor trusts a very thin ball."""
    try:
        return compile_expression(expression, _ON_BORDERS if on_borders else _FUNCTIONS)
    except InputError:

        def refuse(_: Any) -> Any:
            raise UndecidedError(f"cannot evaluate {expression}")

        return refuse


def near_sign(value: Any) -> int:
    """The sign, where a very thin ball around 0 counts as 0."""
    if isinstance(value, arb) and value.contains(0) and value.rad() < arb(2) ** (-BITS // 2):
        return 0
    return int(sign(value))


def side_of(relation: sympy.Rel, sample: Sample) -> int | None:
    """The sign of its left side less its right, or None where there is none."""
    try:
        with working_precision(max(BITS, ctx.prec)):
            return near_sign(evaluator(relation.lhs)(sample) + -evaluator(relation.rhs)(sample))
    except NO_VALUE:
        return None


def is_met(condition: sympy.Basic, sample: Sample) -> bool:
    """False also where it cannot be told."""
    if condition in (S.true, S.false):
        return bool(condition)
    if condition.is_Relational:
        return side_of(condition, sample) in operations.ACCEPTED_SIGNS[condition.rel_op]
    if not isinstance(condition, And | Or):
        return is_met(condition.to_nnf(simplify=False), sample)
    return (all if isinstance(condition, And) else any)(is_met(part, sample) for part in condition.args)


def _grid(symbol: sympy.Symbol) -> list[fmpq]:
    upper = _WHOLE if symbol.is_integer else sorted([*_WHOLE, *_SHARES, fmpq(5, 4), fmpq(3, 2), fmpq(5, 2)])
    return upper if symbol.is_nonnegative else [*(-value for value in upper[:0:-1]), *upper]


def _scan(function: Callable[[Any], Any], symbol: sympy.Symbol) -> Iterator[tuple[fmpq, int]]:
    """Values of the symbol, from the least, with the function's sign wherever that can be told."""
    for value in _grid(symbol):
        with suppress(*NO_VALUE):
            yield value, sign(function(value))


def has_values(function: Callable[[Any], Any], symbol: sympy.Symbol) -> bool:
    """Whether the function has a value anywhere on the symbol's grid."""
    return any(_scan(function, symbol))


def zeros(function: Callable[[Any], Any], symbol: sympy.Symbol) -> Iterator[Any]:
    """Those that a scan of the symbol's values finds: exact if they are short fractions, and else thin balls."""
    sides = list(_scan(function, symbol))
    yield from (value for value, way in sides if way == 0)
    for (low, below), (high, above) in pairwise(sides):
        if below * above < 0:
            with suppress(*NO_VALUE):
                yield from list(_zero_between(function, low, high, below))


def _zero_between(function: Callable[[Any], Any], low: fmpq, high: fmpq, below: int) -> Iterator[Any]:
    """Nothing at a jump or a pole."""
    a, b = arb(low), arb(high)
    for _ in range(_HALVINGS):
        middle = ((a * b).sqrt() * a.sgn() if a * b > 0 else (a + b) / 2).mid()
        a, b = (middle, b) if near_sign(function(middle)) == below else (a, middle)
    near = _short_between(a, b)
    if near is not None and near_sign(function(near)) == 0:
        yield near
        return
    with working_precision(_BORDER_BITS + BITS):
        radius, (at_a, at_b) = abs(b) * arb(2) ** -_BORDER_BITS, (function(a), function(b))
        for _ in range(16):
            if isinstance(at_a, huge.Huge) or isinstance(at_b, huge.Huge) or not abs(b - a) > radius:
                break
            a, b = b, (b - at_b * (b - a) / (at_b - at_a)).mid()
            if not b.is_finite():
                return
            at_a, at_b = at_b, function(b)
        zero = b + arb(0, 1) * radius
        if low < zero < high and not isinstance(at_b, huge.Huge) and near_sign(function(zero)) == 0:
            yield zero


def _short_between(a: arb, b: arb) -> fmpq | None:
    mantissa, exponent = map(int, b.mid().man_exp())
    near = to_fmpq((mantissa * Fraction(2) ** exponent).limit_denominator(10**8))
    return near if abs(near - b) <= 2 * abs(b - a) else None


class RegionSampler:
    """Draws values of some symbols that meet some conditions. `size` is the m that gives β its length."""

    def __init__(
        self, about: Iterable[sympy.Basic], conditions: Iterable[sympy.Basic], size: sympy.Expr
    ) -> None:
        stated = [part for condition in conditions for part in operands(condition)]
        whole = sympy.Tuple(*about, *stated)
        self._lists = sorted({entry.base.name for entry in whole.atoms(sympy.Indexed)})
        free = whole.free_symbols | (size.free_symbols if self._lists else set())
        self._symbols = sorted(
            (s for s in free if s.is_Symbol and not s.is_Indexed and s.name not in self._lists), key=str
        )
        self._conditions = [*stated, *(c for symbol in self._symbols for c in own_signs(symbol))]
        self._size, self._random = size, random.Random(0)

    def _drawn(self, symbol: sympy.Symbol) -> fmpq:
        draw = self._random
        if symbol.is_integer:
            value = fmpq(draw.randint(1, draw.choice([4, 12, 30])))
        else:
            parts = draw.choice([2, 4, 10, 23])
            value = fmpq(draw.randint(1, parts * draw.choice([1, 1, 3, 10])), parts)
        return value if symbol.is_nonnegative else value * draw.choice([1, -1])

    def _with_lists(self, sample: Sample) -> Sample:
        """With new scores, and new entries for any other list."""
        lists = {name: [fmpq(self._random.randint(13, 23), 24) for _ in range(64)] for name in self._lists}
        if "beta" in lists:
            try:
                size = min(operations.whole(evaluator(self._size)(sample)), _MOST_ENTRIES)
            except NO_VALUE:
                size = 1
            parts = self._random.choice([2, 6, 12])
            scores = sorted((self._random.randint(0, parts) for _ in range(size - 1)), reverse=True)
            lists["beta"] = [fmpq(score, parts) for score in (parts, *scores)]
        return sample | lists

    def _borders(self, sample: Sample, symbol: sympy.Symbol, relations: Iterable[sympy.Rel]) -> list[Any]:
        """The values of one symbol at which a relation's two sides meet."""
        borders: list[Any] = []
        for relation in (relation for relation in relations if symbol in relation.free_symbols):
            difference = evaluator(relation.lhs - relation.rhs)

            def along(value: Any, difference: Compiled = difference) -> Any:
                return difference(sample | {symbol.name: value})

            borders += _linear_zero(along) if _is_linear(relation, symbol) else list(zeros(along, symbol))[:4]
        return [border for border in borders if not isinstance(border, huge.Huge) and arb(border).is_finite()]

    def _along(self, sample: Sample, symbol: sympy.Symbol, relations: Iterable[sympy.Rel]) -> list[Sample]:
        """Moves one symbol onto each border, to both sides of it, and between any two."""
        borders = self._borders(sample, symbol, relations)
        marks = sorted({_fraction_near(border) for border in borders})
        if symbol.is_integer:
            values = list({fmpq(mark.floor() + shift) for mark in marks for shift in (-1, 0, 1, 5)})
        else:
            ends = [marks[0] - 1, *marks, 2 * abs(marks[-1]) + 1] if marks else []
            values = [*borders, *(a + (b - a) * fmpq(j, 4) for a, b in pairwise(ends) for j in (1, 3))]
        return self._moved(sample, symbol, [*values, self._drawn(symbol)])

    def _extremes(
        self, sample: Sample, symbol: sympy.Symbol, relations: Iterable[sympy.Rel], reach: int
    ) -> list[Sample]:
        """Moves one symbol to 0, ±1 and ±reach, and to within 1/reach of 0 and of each border."""
        values = [fmpq(value) for value in (0, 1, -1, reach, -reach)]
        if not symbol.is_integer:
            marks = sorted({fmpq(0), *map(_fraction_near, self._borders(sample, symbol, relations))})
            values += [mark + fmpq(way, reach) for mark in marks for way in (1, -1)]
        return self._moved(sample, symbol, values)

    def _moved(self, sample: Sample, symbol: sympy.Symbol, values: Iterable[Any]) -> list[Sample]:
        moved = [sample | {symbol.name: value} for value in values]
        return list(map(self._with_lists, moved)) if symbol in self._size.free_symbols else moved

    def _inside(self, region: sympy.Basic) -> Sample | None:
        """From a random start, it moves one symbol at a time, so as to fail fewer conditions."""
        chosen = self._random.choice(operands(region, Or))
        conditions = [*self._conditions, *operands(chosen)]
        relations = _relations(conditions)

        def failing(sample: Sample) -> list[sympy.Basic]:
            return [condition for condition in conditions if not is_met(condition, sample)]

        sample = self._with_lists({symbol.name: self._drawn(symbol) for symbol in self._symbols})
        for _ in range(_MOVES + len(self._symbols)):
            if not (failed := failing(sample)):
                return sample
            condition = self._random.choice(failed)
            movable = [symbol for symbol in self._symbols if symbol in condition.free_symbols]
            options = [self._with_lists(sample) for _ in range(8 if condition.has(sympy.Indexed) else 0)]
            if movable:
                options += self._along(sample, self._random.choice(movable), relations)
            self._random.shuffle(options)
            sample = min([*options, sample], key=lambda option: len(failing(option)))
        return None

    def samples(
        self, regions: Sequence[sympy.Basic], borders: Iterable[sympy.Basic] = (), reach: int = _REACH
    ) -> list[Sample]:
        """Some anywhere, some in each region, and one on each side of each border, as far as they are found.

        A symbol that has no sign, such as a user's, also takes 0, and values as large as `reach` and as small.
        """
        relations = _relations([*regions, *borders, *self._conditions])
        with working_precision(BITS):
            found = [sample for _ in range(_RANDOM_POINTS) if (sample := self._inside(S.true)) is not None]
            starts = found[:1]
            for region in regions:
                inside = [sample for sample in found if is_met(region, sample)]
                for _ in range(_TRIES):
                    if len(inside) < _POINTS_OF_A_REGION and (sample := self._inside(region)) is not None:
                        inside.append(sample)
                        found.append(sample)
                starts += inside[:1]
            seen = {(relation, side_of(relation, sample)) for sample in found for relation in relations}
            for start in {id(start): start for start in starts}.values():
                for symbol in self._symbols:
                    for sample in self._along(start, symbol, relations):
                        if all(is_met(condition, sample) for condition in self._conditions):
                            sides = {(relation, side_of(relation, sample)) for relation in relations}
                            if not sides <= seen:
                                found.append(sample)
                                seen |= sides
            for symbol in (symbol for symbol in self._symbols if symbol.is_nonnegative is None):
                extremes = {
                    repr(sample[symbol.name]): sample
                    for start in starts
                    for sample in self._extremes(start, symbol, relations, reach)
                    if all(is_met(condition, sample) for condition in self._conditions)
                }
                found += extremes.values()
        return list({repr(sample): sample for sample in found}.values())


def own_signs(symbol: sympy.Symbol) -> Iterator[sympy.Rel]:
    """What its own assumptions say. They are unevaluated, since sympy knows them to be true."""
    for name, relation in (
        ("positive", ">"),
        ("nonnegative", ">="),
        ("negative", "<"),
        ("nonpositive", "<="),
    ):
        if symbol.assumptions0.get(name):
            yield sympy.Rel(symbol, 0, relation, evaluate=False)
    for name, remainder in (("even", 0), ("odd", 1)):
        if symbol.assumptions0.get(name):
            yield sympy.Eq(sympy.Mod(symbol, 2, evaluate=False), remainder, evaluate=False)


def _relations(conditions: Iterable[sympy.Basic]) -> list[sympy.Rel]:
    parts = (part for condition in conditions for part in sympy.preorder_traversal(condition))
    return list(dict.fromkeys(part for part in parts if part.is_Relational))


@lru_cache(maxsize=1024)
def _is_linear(relation: sympy.Rel, symbol: sympy.Symbol) -> bool:
    terms = sympy.Add.make_args(relation.lhs - relation.rhs)
    return all(
        term.as_independent(symbol, as_Add=False)[1] in (1, symbol) for term in terms if term.has(symbol)
    )


def _linear_zero(function: Callable[[Any], Any]) -> list[Any]:
    try:
        with working_precision(_BORDER_BITS):
            start, end = function(fmpq(0)), function(fmpq(1))
            return [start * huge.power(start + -end, fmpq(-1))]
    except NO_VALUE:
        return []


def _fraction_near(value: Any) -> fmpq:
    if isinstance(value, fmpq):
        return value
    mantissa, exponent = map(int, arb(value.mid().str(20, radius=False)).mid().man_exp())
    return fmpq(mantissa) * fmpq(2) ** max(min(exponent, 2000), -2000)
