"""A user's pattern law, by name, as text or as a function, read into a weight for each pattern."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import accumulate
from typing import Any, TypeAlias

import sympy
from flint import fmpq
from sympy import Add, S

from bordatheory.algebra.domain import domain, necessary_conditions
from bordatheory.algebra.expressions import term_domain, to_sympy
from bordatheory.algebra.factoring import factored
from bordatheory.algebra.syntax import Call, Term, parse_term
from bordatheory.errors import InputError, UndefinedError
from bordatheory.model.formula import Formula
from bordatheory.model.pattern import Pattern, patterns
from bordatheory.model.scoring import Beta
from bordatheory.numerics.balls import at_start_precision, ball
from bordatheory.numerics.compiler import compile_expression
from bordatheory.numerics.searches import least_integer
from bordatheory.symbols import theta

Law: TypeAlias = str | Callable[[Pattern], Any]

_MOST_HALVINGS = 4000


def _eq_59(top: Pattern, _: Beta) -> sympy.Expr:
    return 1 + theta * (top[0] - top[-1]) * int(sum(top) == 1)


def _tilted(top: Pattern, beta: Beta) -> sympy.Expr:
    mean = sum(beta) / Fraction(len(beta))
    return 1 + theta * sum(held * (score - mean) for held, score in zip(top, beta, strict=True))


def _plackett_luce(top: Pattern, _: Beta) -> sympy.Expr:
    weights = [1 + theta * held for held in reversed(top)]
    return math.factorial(len(top)) * math.prod(weights) / math.prod(accumulate(weights))


NAMED_LAWS: Mapping[str, Callable[[Pattern, Beta], sympy.Expr]] = {
    "eq-59": _eq_59,
    "tilted": _tilted,
    "best": _tilted,
    "plackett-luce": _plackett_luce,
}


def _at_pattern(term: Term, values: Mapping[str, Fraction], vectors: Mapping[str, tuple[Any, ...]]) -> Term:
    """The term in theta alone. It is done on the text's own tree, since sympy would cancel 0/0."""

    def whole(part: Term, what: str) -> int:
        value = to_sympy(_at_pattern(part, values, vectors), {"theta": theta})
        if not value.is_Integer:
            raise InputError(f"{what} must be a whole number, not {value}")
        return int(value)

    if term == "top":
        raise InputError("`top` needs a place, as in top[1]")
    if not isinstance(term, Call):
        return values.get(term, term) if isinstance(term, str) else term
    if term.function in vectors:
        vector = vectors[term.function]
        if not 1 <= (place := whole(term.arguments[0], "a place")) <= len(vector):
            raise InputError(f"the law holds {term.function}[{place}], but the places are 1 to {len(vector)}")
        return Fraction(vector[place - 1])
    if term.function == "Sum":
        body, index, *ends = term.arguments
        first, last = (whole(end, "the end of a sum") for end in ends)
        if last - first > len(vectors["top"]):
            raise InputError("a sum in a law runs over the places, so it has m + 1 terms at most")
        terms = (
            _at_pattern(body, {**values, str(index): Fraction(i)}, vectors) for i in range(first, last + 1)
        )
        return Call("Add", (Fraction(0), *terms))
    return Call(term.function, tuple(_at_pattern(part, values, vectors) for part in term.arguments))


def _reader(law: Law, beta: Beta) -> Callable[[Pattern], tuple[sympy.Expr, list[sympy.Basic]]]:
    """For a pattern, its weight and the conditions under which that has a value."""
    if isinstance(law, str) and (name := law.strip().lower()) in NAMED_LAWS:
        return lambda top: (NAMED_LAWS[name](top, beta), [])
    if isinstance(law, str):
        term = parse_term(law, ("theta", "top", "m"))

        def from_text(top: Pattern) -> tuple[sympy.Expr, list[sympy.Basic]]:
            placed = _at_pattern(term, {"m": Fraction(len(top))}, {"top": top, "beta": beta})
            return to_sympy(placed, {"theta": theta}), list(term_domain(placed, {"theta": theta}))

        return from_text
    if not callable(law):
        raise InputError(f"a law is a text, a function of the pattern, or one of {', '.join(NAMED_LAWS)}")

    def from_function(top: Pattern) -> tuple[sympy.Expr, list[sympy.Basic]]:
        weight = Formula("law", law(top)).expression
        if strays := weight.free_symbols - {theta}:
            raise InputError(f"a law may hold no symbol but theta, and this holds {min(map(str, strays))}")
        if weight.has(S.NaN, S.ComplexInfinity, S.Infinity, S.NegativeInfinity, S.ImaginaryUnit):
            raise UndefinedError(f"{weight} is not a real number")
        return weight, domain(weight, necessary_conditions)

    return from_function


def mean_weight(weights: Mapping[Pattern, sympy.Expr], held: int) -> sympy.Expr:
    """The total chance of the orders of a subset with so many top items."""
    alike = [weight for top, weight in weights.items() if sum(top) == held]
    return factored(Add(*alike) / len(alike))


@at_start_precision
def theta_scale(weights: Mapping[Pattern, sympy.Expr]) -> Fraction:
    """About the θ at which some weight has moved by 1/2, or else 1. Searches start there, whatever θ's unit is."""
    moves = [compile_expression(weight) for weight in set(weights.values())]

    def is_near_start(halvings: int) -> bool:
        try:
            ends = [[ball(move({"theta": at})) for at in (fmpq(0), fmpq(2) ** -halvings)] for move in moves]
        except InputError:
            return False
        return all(abs(end - start) < 0.5 for start, end in ends)

    halvings = least_integer(is_near_start, -_MOST_HALVINGS, _MOST_HALVINGS, guess=1)
    return Fraction(1) if halvings in (None, -_MOST_HALVINGS) else Fraction(2) ** (1 - (halvings or 0))


def read_law(
    law: Law, beta: Beta, normalise: bool
) -> tuple[dict[Pattern, sympy.Expr], dict[Pattern, list[sympy.Basic]]]:
    """Each pattern's weight, and the conditions on theta under which it has one.

    With `normalise`, each is divided by the mean over the patterns with as many top items.
    """
    read, weights, needs = _reader(law, beta), {}, {}
    for top in patterns(len(beta)):
        try:
            weights[top], needs[top] = read(top)
        except (UndefinedError, ZeroDivisionError) as error:
            if len(set(top)) > 1:
                raise UndefinedError(f"the law has no value at top = {top}: {error}") from None
            # Its subsets have one pattern, so no other weight is possible.
            weights[top], needs[top] = S.One, []
    if normalise:
        means = [mean_weight(weights, held) for held in range(len(beta) + 1)]
        if 0 in means[1:-1]:
            raise UndefinedError(f"the weights with {means.index(0, 1)} top items sum to 0")
        weights = {top: w / means[sum(top)] if len(set(top)) > 1 else S.One for top, w in weights.items()}
        needs = {
            top: [*own, sympy.Ne(means[sum(top)], 0)] if len(set(top)) > 1 else []
            for top, own in needs.items()
        }
    return {top: factored(weight) for top, weight in weights.items()}, needs
