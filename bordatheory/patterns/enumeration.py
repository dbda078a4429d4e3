"""The second route to a pattern family's closed forms: every ranking of a small model, from the definitions."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial

import sympy
from flint import fmpq

from bordatheory import symbols
from bordatheory.errors import InputError, UnconfirmedError, UndefinedError
from bordatheory.exact import literal
from bordatheory.exact.pattern_sums import pattern_divergence, pattern_scores
from bordatheory.model.pattern import Pattern, PatternModel
from bordatheory.model.scoring import Beta
from bordatheory.numerics.balls import at_start_precision, ball, integer_above, refine, to_fmpq
from bordatheory.numerics.compiler import compile_expression
from bordatheory.numerics.operations import Value
from bordatheory.patterns.laws import theta_scale
from bordatheory.patterns.validity import Validity

_SHARES = [Fraction(2, 7) * Fraction(2) ** (way * step) for step in range(40) for way in (-1, 1)][1:]
_MOST_RANKINGS = 50_000
# A weight that is no rational is rounded to so many bits, and the two routes must agree to half as many.
_BITS = 96
_LARGE = {"n": 1009, "k": 307}


def _sizes(m: int) -> Iterator[tuple[int, int]]:
    """With m + 1 items, each k brings in two more of the sums' terms, and all k bring in all."""
    sizes = [(n, k) for n in (m + 1, m, m + 2) for k in range(1, n)]
    spent = 0
    for n, k in sizes:
        if spent + math.perm(n, m) <= _MOST_RANKINGS:
            spent += math.perm(n, m) * (1 if n == m + 1 else 8)
            yield n, k


def _rational_law(
    weights: Mapping[Pattern, sympy.Expr], n: int, k: int, theta: Fraction
) -> dict[Pattern, Fraction]:
    """The weights of the patterns that occur, rounded, and scaled so that they still sum as they should."""
    m = len(next(iter(weights)))
    law = {}
    for top, weight in weights.items():
        occurs = sum(top) <= k and m - sum(top) <= n - k
        value = _compiled(weight)({"theta": to_fmpq(theta)}) if occurs else fmpq(1)
        # Upwards, so that no positive weight becomes 0.
        law[top] = Fraction(integer_above(ball(value) * 2**_BITS))
    totals = [sum(w for top, w in law.items() if sum(top) == held) for held in range(m + 1)]
    return {top: w * math.comb(m, sum(top)) / totals[sum(top)] for top, w in law.items()}


def _first_theta(conditions: Sequence[sympy.Basic], n: int, k: int, scale: Fraction) -> Fraction | None:
    holds = compile_expression(sympy.And(*conditions))
    for theta in (share * scale for share in _SHARES):
        try:
            if refine(partial(holds, {"n": fmpq(n), "k": fmpq(k), "theta": to_fmpq(theta)})):
                return theta
        except InputError:
            continue
    return None


_compiled = lru_cache(maxsize=256)(compile_expression)


def _value(form: sympy.Expr, n: int, k: int, theta: Fraction) -> Value:
    scope = {"n": fmpq(n), "k": fmpq(k), "theta": to_fmpq(theta)}
    try:
        return _compiled(form)(scope)
    except UndefinedError:
        # A weight may be negative for subsets that do not occur, and sympy drops their terms.
        return compile_expression(form.xreplace({symbols.n: sympy.S(n), symbols.k: sympy.S(k)}))(scope)


@at_start_precision
def confirm_by_enumeration(
    weights: Mapping[Pattern, sympy.Expr],
    validity: Validity,
    beta: Beta,
    scores: Sequence[sympy.Expr],
    divergence: sympy.Expr | None,
) -> list[tuple[int, int, Fraction]]:
    """The values of n, k and θ at which the two scores, the gap and the divergence were confirmed.

    Raises UnconfirmedError if one disagrees, or if no model was found to try.
    """
    m, tried, scale = len(beta), [], theta_scale(weights)
    forms = [*scores, *([] if divergence is None else [divergence])]
    for n, k in [*_sizes(m), tuple(_LARGE.values())]:
        if (
            theta := _first_theta(
                (validity.model if divergence is None else validity.positive) or (), n, k, scale
            )
        ) is None:
            continue
        law = _rational_law(weights, n, k, theta)
        if n == _LARGE["n"]:
            top, rest = pattern_scores(law, beta, n, k)
            kl = partial(pattern_divergence, law, m, n, k)
        else:
            first, second = (PatternModel(n, m, [*range(1, k), last], law) for last in (k, n))
            top, *_, rest = literal.associated_scores(first, beta)
            kl = partial(literal.kl_divergence, first, second)
            tried.append((n, k, theta))
        expected = [top, rest, top - rest, *([] if divergence is None else [kl()])]
        for form, value in zip(forms, map(ball, expected), strict=True):
            found = ball(_value(form, n, k, theta))
            if not abs(found - value) <= (1 + abs(value)) / 2 ** (_BITS // 2):
                raise UnconfirmedError(f"a closed form fails at n = {n}, k = {k} and theta = {theta}")
    if not tried:
        raise UnconfirmedError(
            "no theta was found at which this law is a model, so nothing could be confirmed"
        )
    return tried
