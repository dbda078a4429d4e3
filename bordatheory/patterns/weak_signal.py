"""A law near θ = 0: its slopes, and a constant c with KL ≤ rp·I·θ²/(1 − cθ) for 0 ≤ θ < 1/c."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import sympy
from flint import arb_series, ctx, fmpq

from bordatheory.algebra.printing import sympy_text
from bordatheory.errors import InputError, NoFormError
from bordatheory.exact.pattern_sums import company_information, swap_changes
from bordatheory.model.pattern import Pattern
from bordatheory.numerics.balls import at_start_precision, ball, integer_above
from bordatheory.numerics.compiler import compile_expression
from bordatheory.numerics.operations import FUNCTIONS, Functions
from bordatheory.patterns.laws import theta_scale
from bordatheory.symbols import theta

Weights = Mapping[Pattern, sympy.Expr]

_PIECES = 64
_HALVINGS = 6
_GRAIN = Fraction(1, 2**16)


def _power(base: Any, exponent: Any) -> Any:
    return base ** (int(exponent) if isinstance(exponent, fmpq) and exponent.q == 1 else exponent)


def _series(value: Any) -> arb_series:
    return value if isinstance(value, arb_series) else arb_series([value], prec=4)


# Only functions that are smooth wherever they give a finite series.
_TAYLOR: Functions = {
    "Pow": lambda base, exponent: _power(_series(base), exponent),
    "exp": lambda x: _series(x).exp(),
    "log": lambda x: _series(x).log(),
    **{name: FUNCTIONS[name] for name in ("Exp1", "Pi")},
}


class WeakSignal(NamedTuple):
    """The law is 1 + θ·slopes, up to terms in θ²."""

    slopes: dict[Pattern, sympy.Expr]
    is_affine: bool
    """There are no such terms, and the slopes are rational."""
    c: sympy.Rational


def weak_signal(weights: Weights) -> WeakSignal:
    """Raises NoFormError, with the reason, unless the law starts smoothly from the uniform one."""
    for top, weight in weights.items():
        if (start := weight.xreplace({theta: sympy.S.Zero})) != 1:
            raise NoFormError(f"at theta = 0 the law must be 1, but at top = {top} it is {sympy_text(start)}")
    slopes = {top: weight.diff(theta).xreplace({theta: sympy.S.Zero}) for top, weight in weights.items()}
    if not all(slope.is_number and slope.is_real for slope in slopes.values()):
        raise NoFormError("the law has no slope at theta = 0")
    if not any(slopes.values()):
        raise NoFormError("the law does not change at first order in theta")
    if all(s.is_Rational and (weights[top] - 1 - theta * s).expand() == 0 for top, s in slopes.items()):
        return WeakSignal(slopes, True, -min(slopes.values()))
    return WeakSignal(slopes, False, _by_third_derivatives(weights, slopes))


def _by_third_derivatives(weights: Weights, slopes: Weights) -> sympy.Rational:
    """Each company adds f(θ) = aθ² + …, and f‴ ≤ 6ac up to 1/c gives f ≤ aθ²(1 + cθ) ≤ aθ²/(1 − cθ)."""
    scale = theta_scale(weights)
    for halvings in range(_HALVINGS):
        if found := _constants(weights, slopes, scale / 2 ** (6 + 2 * halvings)):
            return sympy.Rational(min(found))
    raise NoFormError("the divergence could not be held to its term in theta**2")


@at_start_precision
def _constants(weights: Weights, slopes: Weights, width: Fraction) -> list[Fraction]:
    """A constant that serves, for each number of pieces of this width."""
    found, largest = [], Fraction(0)
    terms, ctx.cap = ctx.cap, 4  # flint cuts every series off there.
    try:
        for pieces, ratio in enumerate(_third_over_second(weights, slopes, width), start=1):
            largest = max(largest, ratio)
            found.append(_rounded_up(max(largest, 1 / (pieces * width))))
            if largest * pieces * width >= 1:
                break
    finally:
        ctx.cap = terms
    return found


def _rounded_up(value: Fraction) -> Fraction:
    step = Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - 3)
    return math.ceil(value / step) * step


def _third_over_second(weights: Weights, slopes: Weights, width: Fraction) -> Iterator[Fraction]:
    """On each piece from 0 on, a bound on f‴/6a over the companies. It ends where a weight may not be positive."""
    m = len(next(iter(weights)))
    try:
        compiled = {w: compile_expression(w, _TAYLOR) for w in set(weights.values())}
    except InputError:
        raise NoFormError("the law must be smooth in theta: made of powers, exp and log") from None
    index = {top: list(compiled).index(w) for top, w in weights.items()}
    changes = {
        company: [(index[a], index[b]) for a, b in pairs if index[a] != index[b]]
        for company, pairs in swap_changes(m).items()
    }
    second = {
        company: ball(compile_expression(sympy.S(part))({})) * math.factorial(m)
        for company, part in company_information(slopes, m).items()
        if changes[company]
    }
    if not all(part > 0 for part in second.values()):
        raise NoFormError("in some subsets a swap changes the law only at second order in theta")
    for piece in range(_PIECES):
        at = {"theta": arb_series([ball(piece * width).union(ball((piece + 1) * width)), 1], prec=4)}
        try:
            values = [_series(function(at)) for function in compiled.values()]
        except (ValueError, ZeroDivisionError):
            return
        if not all(value[0] > 0 for value in values):
            return
        logs = [value.log() for value in values]
        # Each change has its reverse, so half of the symmetric sum is the same, and its balls are narrower.
        ratios = [
            sum(((values[a] - values[b]) * (logs[a] - logs[b]))[3] for a, b in changes[company]) / (2 * part)
            for company, part in second.items()
        ]
        if not all(ratio.is_finite() for ratio in ratios):
            return
        yield max(integer_above(ratio * ball(width / _GRAIN)) for ratio in ratios) * _GRAIN / width
