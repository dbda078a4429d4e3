"""An expression as a mathematician would write it: factored where that is no longer, with each factor positive."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import combinations, permutations

import sympy
from sympy import Add, Mul, S, binomial, factorial, ff, harmonic
from sympy.core.mul import _keep_coeff

from bordatheory.algebra.factoring import factored
from bordatheory.algebra.facts import Facts

# A factored form is preferred until it is this much longer.
_SLACK = 1.1
_SWELLING = 1.3
_MOST_SHIFT = 12
_MOST_FACTORS = 100

Powers = defaultdict[sympy.Expr, sympy.Expr]


def length(expression: sympy.Basic) -> int:
    """How long the expression is to read, in symbols."""
    return sum(
        1 + part.is_Function
        for part in sympy.preorder_traversal(expression)
        if not part.is_Pow and part != -1
    )


def tidy(expression: sympy.Expr, facts: Facts) -> sympy.Expr:
    """Equal to the expression wherever that is defined and the facts hold. A long one may stay as it is."""
    original = expression
    short = (
        count
        for count in expression.atoms(binomial)
        if count.args[1].is_Integer and count.args[1] <= _MOST_FACTORS
    )
    expression = expression.xreplace({count: ff(*count.args) / factorial(count.args[1]) for count in short})
    expression = _with_common_bases(
        expression, harmonic, lambda base, more: Add(base, *(1 / x for x in more))
    )
    forms = [_tidy(expression, facts)]
    if (opened := _as_factorials(expression, facts)) != expression:
        opened = _with_common_bases(opened, factorial, lambda base, more: Mul(base, *more))
        forms.append(_as_counts(_tidy(opened, facts), facts))
    # sympy turns (−1)^(x/2) into a power of i.
    return min((form for form in forms if not form.has(S.ImaginaryUnit)), key=length, default=original)


@lru_cache(maxsize=4096)
def _tidy(expression: sympy.Expr, facts: Facts) -> sympy.Expr:
    if expression.is_Atom or isinstance(
        expression, sympy.Indexed | sympy.Sum | sympy.Order | sympy.Piecewise
    ):
        return expression
    kept = expression.func(*(_tidy(part, facts) for part in expression.args))
    if not (kept.is_Add or kept.is_Mul or kept.is_Pow) or kept.has(
        S.Infinity, S.NegativeInfinity, sympy.Order
    ):
        return kept
    other = product(powers_of(kept, facts), facts)
    # It may have turned a negative logarithm round.
    is_better = other.atoms(sympy.log) - kept.atoms(sympy.log) or length(other) <= _SLACK * length(kept)
    return other if is_better else kept


def powers_of(expression: sympy.Expr, facts: Facts) -> Powers:
    """Each irreducible factor with its exponent. Only a factor that is never negative is taken out of a root."""
    powers: Powers = defaultdict(lambda: S.Zero)

    def add(part: sympy.Expr, exponent: sympy.Expr, is_factored: bool = False) -> None:
        if part.is_Mul:
            for factor in part.args:
                add(factor, exponent, is_factored)
        elif part.is_Pow and part.exp.is_Integer:
            add(part.base, exponent * part.exp, is_factored)
        elif part.is_Pow and part.exp.is_Rational and not part.is_number:
            inner = powers_of(part.base, facts)
            for base in [base for base in inner if facts.sign(base) > 0]:
                powers[base] += inner.pop(base) * part.exp * exponent
            powers[product(inner, facts)] += part.exp * exponent
        elif part.is_Add and not is_factored:
            other = factored(part)
            add(other if length(other) <= _SWELLING * length(part) + 2 else part, exponent, is_factored=True)
        elif (part.is_Add or part.is_Rational) and (
            facts.sign(part) or 1 - 2 * part.could_extract_minus_sign()
        ) < 0:
            powers[-part] += exponent
            powers[S.NegativeOne] = (powers[S.NegativeOne] + exponent) % 2
        elif isinstance(part, sympy.log) and facts.sign(part) < 0:
            powers[sympy.log(_tidy(1 / part.args[0], facts))] += exponent
            powers[S.NegativeOne] = (powers[S.NegativeOne] + exponent) % 2
        else:
            powers[part] += exponent

    add(expression, S.One)
    for base in [base for base, exponent in powers.items() if not exponent or base == 1]:
        del powers[base]
    return powers


def product(powers: Powers, facts: Facts) -> sympy.Expr:
    """Joins factors such as 1 − δ and 1 + δ, and lets one of unknown sign take up a leading minus."""
    sums = [base for base in powers if base.is_Add]
    for a, b in combinations(sums, 2):
        if (
            powers[a] == powers[b] != 0
            and a.is_polynomial()
            and length(both := sympy.expand_mul(a * b)) <= length(a) + 1
        ):
            powers[both], powers[a], powers[b] = powers[both] + powers[a], S.Zero, S.Zero
    if powers.get(S.NegativeOne) == 1:
        for base in [base for base in powers if base.is_Add and powers[base].is_odd and not facts.sign(base)][
            :1
        ]:
            powers[-base] += powers.pop(base)
            del powers[S.NegativeOne]
    return _multiplied(powers)


def _multiplied(powers: Powers) -> sympy.Expr:
    """sympy would spread a number over a lone sum."""
    factors = [_collected(base) ** exponent for base, exponent in powers.items()]
    number, rest = Mul(*(f for f in factors if not f.is_Add)).as_coeff_Mul()
    return _keep_coeff(number, rest * Mul(*(f for f in factors if f.is_Add)))


def _collected(total: sympy.Expr) -> sympy.Expr:
    """n + k(m − 2), not km − 2k + n."""
    if not total.is_Add or len(total.args) < 3:
        return total
    forms = [total]
    for name in sorted(total.atoms(sympy.Symbol), key=str):
        with_it = [term for term in total.args if name in Mul.make_args(term)]
        if 1 < len(with_it) < len(total.args):
            forms.append(name * Add(*(term / name for term in with_it)) + _collected(total - Add(*with_it)))
    return min(forms, key=length)


def _with_common_bases(
    expression: sympy.Expr, function: type, shifted: Callable[[sympy.Expr, list[sympy.Expr]], sympy.Expr]
) -> sympy.Expr:
    """Writes f(x + 2) through f(x), where both occur."""
    plain = (call for call in expression.atoms(function) if len(call.args) == 1)
    calls = sorted(plain, key=lambda call: call.args[0].as_coeff_Add()[0])
    written = {}
    for call in calls:
        shifts = ((base, call.args[0] - base.args[0]) for base in calls)
        base, shift = next((b, s) for b, s in shifts if s.is_Integer and 0 <= s <= _MOST_SHIFT)
        written[call] = shifted(base, [base.args[0] + step for step in range(1, shift + 1)])
    return expression.xreplace(written)


def _as_factorials(expression: sympy.Expr, facts: Facts) -> sympy.Expr:
    written = {}
    for count in expression.atoms(ff, binomial):
        top, chosen = count.args
        if facts.implies((chosen >= 0) & (chosen <= top)):
            written[count] = (
                factorial(top) / factorial(top - chosen) / (1 if count.func is ff else factorial(chosen))
            )
    return expression.xreplace(written)


def _as_counts(expression: sympy.Expr, facts: Facts) -> sympy.Expr:
    """The reverse: each factorial takes up the factors that continue it, and a ratio of two becomes one count."""

    def joined(whole: sympy.Expr) -> sympy.Expr:
        powers = powers_of(whole, facts)

        def move(old: dict[sympy.Expr, int], new: sympy.Expr, exponent: sympy.Expr) -> bool:
            if not exponent or any(
                powers.get(base, S.Zero) / (exponent * way) < 1 for base, way in old.items()
            ):
                return False
            for base, way in old.items():
                powers[base] -= exponent * way
            powers[new] += exponent
            return True

        def factorials() -> list[sympy.Expr]:
            return sorted((base for base in powers if isinstance(base, factorial) and powers[base]), key=str)

        while any(move({f: 1, f.args[0] + 1: 1}, factorial(f.args[0] + 1), powers[f]) for f in factorials()):
            pass
        pairs = [(a, b, a.args[0] - b.args[0]) for a, b in permutations(factorials(), 2)]
        for a, b, count in sorted(pairs, key=lambda pair: length(pair[2])):
            if length(count) <= length(b) and facts.implies(count >= 0):
                move({a: 1, b: -1, factorial(count): -1}, binomial(a.args[0], count), powers[a])
                move({a: 1, b: -1}, ff(a.args[0], count), powers[a])
        return product(powers, facts)

    return expression.replace(lambda part: part.is_Mul and part.has(factorial), joined)
