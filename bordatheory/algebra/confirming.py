"""The second route for a closed form: the expression that it came from is evaluated in ball arithmetic.

Each test gives True where the two agree at a sample, False where they do not, and None where it cannot tell.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import sympy
from flint import arb, fmpq
from sympy import oo

from bordatheory.algebra.asymptotics import Approach, Asymptote
from bordatheory.algebra.sampling import (
    BITS,
    NO_VALUE,
    Sample,
    evaluator,
    has_values,
    is_met,
    near_sign,
    snapped,
    zeros,
)
from bordatheory.errors import UnconfirmedError, UndecidedError, UndefinedError
from bordatheory.numerics import huge
from bordatheory.numerics.balls import sign, working_precision

# The sizes at which a limit is tested: whole numbers of so many bits, and then exp(2^60), exp(2^400) and two towers.
_NEAR_BITS = (1024, 128, 16, 8, 5)
_SLOW_BITS = 8192
_FAR_BITS = 1024
_DIVISIBLE = 252_000
_VANISHED = 1e12

Distance = Callable[[Sample], Any]


def _differ(a: Any, b: Any) -> bool:
    """Raises UndecidedError where the balls are too wide to tell."""
    if (way := near_sign(a)) and way == near_sign(b):
        a, b = huge.log(abs(a)), huge.log(abs(b))
        if isinstance(a, huge.Huge):
            return _differ(a, b)
    return near_sign(a + -b) != 0


def have_one_value(
    original: Callable[[], Any], form: Callable[[], Any], may_lack_value: bool = True
) -> bool | None:
    """Unless it `may_lack_value`, the form must have a value wherever the original has."""
    for bits in (BITS, 16 * BITS):
        with working_precision(bits), suppress(*NO_VALUE):
            value = original()
            try:
                return not _differ(value, form())
            except UndefinedError:
                return None if may_lack_value else False
    return None


def disagreement(what: str, sample: Sample, form: sympy.Basic) -> UnconfirmedError:
    """The error for a closed form that its values contradict at this sample."""
    names = sorted({symbol.name for symbol in form.atoms(sympy.Symbol)} & sample.keys() - {"beta"})
    values = ", ".join(f"{name} = {_short(sample[name])}" for name in names)
    where = f" at {values}" if values else ""
    return UnconfirmedError(f"{what} was not confirmed by its values{where}, so none is given")


def _short(value: Any) -> str:
    return str(value.str(6, radius=False) if isinstance(value, arb) else value)[:40]


def _nats(distance: Any) -> float:
    """Its logarithm, with −∞ for what is negligible. Raises UndecidedError if it is not known to a few bits."""
    if not near_sign(distance):
        return -math.inf
    if isinstance(distance, arb) and distance.rel_accuracy_bits() < 6:
        raise UndecidedError
    nats = huge.magnitude(distance)
    return nats if abs(nats) < _VANISHED else math.copysign(math.inf, nats)


def _rungs(near_bits: Sequence[int]) -> Iterator[tuple[list[Any], tuple[int, ...]]]:
    """From the largest down: some sizes that are about equal, and the precisions to try."""
    with working_precision(_FAR_BITS):
        tower = huge.exp(huge.exp(fmpq(2**60)))
        far = [huge.exp(tower), tower, huge.exp(fmpq(2**400)), huge.exp(fmpq(2**60))]
    yield from (([size], (_FAR_BITS,)) for size in far)
    for bits in near_bits:
        draw = random.Random(bits)
        # One is a sixth power with many divisors, at which n/2 and √n are whole; the other is odd.
        root = _DIVISIBLE * draw.getrandbits(max(bits // 6 - 17, 1)) or _DIVISIBLE
        even = root**6 if bits > 100 else 12 * (2**bits // 12)
        odd = draw.getrandbits(bits) | 1 << bits | 1
        yield (
            [fmpq(even), fmpq(odd)],
            tuple(times * bits + 2 * BITS for times in (3, 10, 32) if times * bits < 40_000),
        )


def _descent(
    distance: Distance, approach: Approach, demands: sympy.Basic, sample: Sample, near_bits: Sequence[int]
) -> list[float]:
    """The logarithm of the distance at the three largest sizes at which it can be told, from the largest down."""
    x, at, side = approach

    def at_size(size: Any, precisions: tuple[int, ...]) -> Iterator[float]:
        for bits in precisions:
            try:
                with working_precision(bits):
                    value = size if at is oo else evaluator(at)(sample) + side * huge.power(size, fmpq(-1))
                    if is_met(demands, moved := sample | {x.name: value}):
                        yield _nats(distance(moved))
                return
            except UndecidedError:
                continue
            except NO_VALUE:
                return

    found = []
    for sizes, precisions in _rungs(near_bits):
        if nats := [nats for size in sizes for nats in at_size(size, precisions)]:
            found.append(max(nats))
        if len(found) == 3 or (found and found[0] == -math.inf):
            break
    return found


def _verdict(
    descent: Callable[[Sequence[int]], list[float]], is_right: Callable[[list[float]], bool | None]
) -> bool | None:
    """What fails at the usual sizes is tried at a larger one, since it may only be slow."""
    verdict = None
    for near_bits in (_NEAR_BITS, (_SLOW_BITS, *_NEAR_BITS)):
        if not (nats := descent(near_bits)):
            return None
        if verdict := nats[0] == -math.inf or (is_right(nats) if nats[1:] else None):
            break
    return verdict


def is_limit(
    expression: sympy.Expr, end: sympy.Expr, approach: Approach, demands: sympy.Basic, sample: Sample
) -> bool | None:
    """The distance from the limit must be small, and still be falling, at the largest sizes that meet `demands`."""
    function = evaluator(expression, on_borders=False)

    def distance(moved: Sample) -> Any:
        value = function(moved)
        if end in (oo, -oo):
            return huge.power(value, fmpq(-1)) if sign(value) == (1 if end is oo else -1) else fmpq(1)
        limit = evaluator(end)(moved)
        return (value + -limit) * huge.power(1 + abs(limit), fmpq(-1))

    def is_right(nats: list[float]) -> bool | None:
        fall = nats[1] - nats[0]
        return True if fall > 0.3 and nats[0] < -2 else None if fall > 0.01 else False

    return _verdict(partial(_descent, distance, approach, demands, sample), is_right)


def is_series(
    expression: sympy.Expr, written: sympy.Expr, approach: Approach, demands: sympy.Basic, sample: Sample
) -> bool | None:
    """What the terms leave must not grow against the stated rest. With no rest, they must leave nothing."""
    function, series = evaluator(expression, on_borders=False), Asymptote.read(written)
    terms, rest, scale = map(evaluator, series)

    def distance(moved: Sample) -> Any:
        if series.rest == 0:
            # Of a huge number only the logarithm is known, which hides a missing term.
            if isinstance(moved[approach.parameter.name], huge.Huge):
                raise UndecidedError
            return fmpq(int(_differ(function(moved), terms(moved))))
        left = function(moved) * huge.power(scale(moved), fmpq(-1)) + -terms(moved)
        return left * huge.power(rest(moved), fmpq(-1))

    def is_right(nats: list[float]) -> bool:
        return bool(series.rest != 0 and nats[0] < math.inf and nats[0] <= max(0, *nats[1:]) + 1)

    return _verdict(partial(_descent, distance, approach, demands, sample), is_right)


def is_root(
    sides: Sequence[sympy.Expr], unknown: sympy.Symbol, root: sympy.Expr, demands: sympy.Basic, sample: Sample
) -> bool | None:
    """Whether it meets the demands on the unknown, and gives both sides one value."""
    try:
        with working_precision(32 * BITS):
            moved = sample | {unknown.name: snapped(evaluator(root)(sample))}
            values = [evaluator(side)(moved) for side in sides]
            return is_met(demands, moved) and not _differ(*values)
    except UndecidedError:
        return None
    except NO_VALUE:
        return False


def are_all_roots(
    sides: Sequence[sympy.Expr],
    unknown: sympy.Symbol,
    roots: Sequence[sympy.Expr],
    demands: sympy.Basic,
    sample: Sample,
) -> bool | None:
    """Whether a scan of the unknown's range finds no other."""
    left, right = map(evaluator, sides)

    def difference(value: Any) -> Any:
        moved = sample | {unknown.name: value}
        return left(moved) + -right(moved)

    def is_known(zero: Any) -> bool:
        return any(
            have_one_value(lambda: zero, partial(evaluator(root), sample)) is not False for root in roots
        )

    with working_precision(BITS):
        found = list(zeros(difference, unknown))
        if not found and not has_values(difference, unknown):
            return None
        return all(is_known(zero) for zero in found if is_met(demands, sample | {unknown.name: zero}))
