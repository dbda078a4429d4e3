"""Puts a scoring rule into an expression, also where m or a sum's limits are symbols."""

from fractions import Fraction
from functools import cache
from itertools import pairwise

import sympy
from sympy import Add, Min, harmonic

from bordatheory.algebra.branches import written_term_by_term
from bordatheory.errors import UndefinedError
from bordatheory.model.harmonic_sums import sum_of_first
from bordatheory.model.scoring import FAMILIES, Beta, places_scored, scoring_vector
from bordatheory.numerics.compiler import sum_parts
from bordatheory.symbols import beta, m, t

_LAST = sympy.Dummy(integer=True, nonnegative=True)


@cache
def _family_total(name: str) -> sympy.Expr:
    def summed(term: sympy.Expr) -> sympy.Expr:
        top, bottom = term.as_numer_denom()
        if not top.has(t) and bottom.diff(t) == 1:
            return top * (harmonic(bottom.xreplace({t: _LAST})) - harmonic(bottom.xreplace({t: 0})))
        if term.has(harmonic):
            return sum_of_first(term, t, m, _LAST)
        return sympy.summation(term, (t, 1, _LAST))

    return Add(*map(summed, Add.make_args(FAMILIES[name](t, m))))


def _total(rule: str | Beta, size: sympy.Expr, last: sympy.Expr) -> sympy.Expr:
    """β₁ + … + β_last."""
    if not isinstance(rule, str):
        steps = enumerate(pairwise([*rule, Fraction(0)]), 1)
        return Add(*((high - low) * Min(last, place) for place, (high, low) in steps))
    return (
        _family_total(rule).xreplace({_LAST: last, m: size})
        if rule in FAMILIES
        else Min(last, places_scored(rule))
    )


def with_scores(expression: sympy.Basic, rule: str | Beta, size: sympy.Expr) -> sympy.Basic:
    """The expression with this rule's scores in place of β, for rankings of `size` items."""

    def entry(indexed: sympy.Indexed) -> sympy.Expr:
        (place,) = indexed.indices
        if place.is_Integer and (place < 1 or (size.is_Integer and place > size)):
            raise UndefinedError(f"beta has no entry {place}")
        if place.is_Integer and not isinstance(rule, str):
            return sympy.S(rule[place - 1] if place <= len(rule) else 0)
        if place.is_Integer and size.is_Integer:
            return sympy.Rational(scoring_vector(rule, int(size))[place - 1])
        if isinstance(rule, str) and rule in FAMILIES:
            return FAMILIES[rule](place, size)
        return _total(rule, size, place) - _total(rule, size, place - 1)

    def closed(total: sympy.Sum) -> sympy.Expr:
        body, index, first, last = sum_parts(total)
        sums = []
        for term in Add.make_args(body):
            factor, score = term.as_independent(index, as_Add=False)
            if not is_score(score) or (shift := score.indices[0] - index).has(index):
                return over_all_places(total) if (first, last) == (1, size) and total.has(beta) else total
            sums.append(factor * (_total(rule, size, last + shift) - _total(rule, size, first - 1 + shift)))
        return Add(*sums)

    def over_all_places(total: sympy.Sum) -> sympy.Expr:
        found = sum_of_first(total.function.replace(is_score, entry), total.limits[0][0], size, size)
        return total if found is None or len(total.limits) > 1 else found

    def is_score(part: sympy.Basic) -> bool:
        return isinstance(part, sympy.Indexed) and part.base == beta

    summed = written_term_by_term(expression).replace(lambda part: isinstance(part, sympy.Sum), closed)
    return summed.replace(is_score, entry)
