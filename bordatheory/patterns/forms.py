"""Expressions in n, k and θ as a reader wants them: factored, with n − k − 1 and not k + 1 − n."""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from typing import Any

import sympy
from sympy import Add, And, Mul, S, log

from bordatheory.algebra.branches import plain_condition, upright
from bordatheory.algebra.factoring import factored
from bordatheory.algebra.facts import Facts
from bordatheory.algebra.tidying import length
from bordatheory.exact.pattern_sums import Company, swap_changes
from bordatheory.model.pattern import Pattern
from bordatheory.symbols import k, n, theta

# For the argument of each logarithm, its coefficient.
Logarithms = Mapping[sympy.Expr, sympy.Expr]
# With more, the form by logarithm is slow to factor, and seldom the shorter.
_MOST_LOGARITHMS = 11
# A longer condition takes seconds to tidy, and stays unreadable.
_LONGEST_TIDIED = 300


def _is_upside_down(factor: sympy.Expr) -> bool:
    return bool(factor.xreplace({theta: S.Zero, n: S(10**6), k: S(10**3)}).is_negative)


def _factors(expression: Any) -> tuple[sympy.Rational, list[tuple[sympy.Expr, sympy.Expr]]]:
    number, rest = factored(S(expression)).as_coeff_Mul()
    factors = []
    for part in Mul.make_args(rest):
        base, power = part.args if part.is_Pow and part.exp.is_Integer else (part, S.One)
        sign = -1 if base.is_Add and _is_upside_down(base) else 1
        number *= S(sign) ** power
        factors.append((sign * base, power))
    return number, factors


def in_factors(expression: Any) -> sympy.Expr:
    """Factored, each factor with a positive leading term."""
    number, factors = _factors(expression)
    return Mul(number, *(base**power for base, power in factors))


def _from_some_size(product: sympy.Expr, size: sympy.Expr) -> sympy.Basic | None:
    """For a product of terms such as size − 3 that is 0 up to some size and then positive, that condition."""
    x = sympy.Dummy()
    polynomial = sympy.Poly(product.xreplace({k: x} if size == k else {n: k + x}), x)
    least = next(i for i in count(1) if polynomial.eval(i) != 0)
    return size >= least if polynomial.count_roots(least) == 0 and polynomial.eval(least) > 0 else None


def is_long(expression: sympy.Basic) -> bool:
    """Whether it is left as it stands."""
    return length(expression) > _LONGEST_TIDIED


def where_positive(expression: sympy.Expr, facts: Facts) -> sympy.Basic:
    """A short condition that holds, given the facts, exactly where the expression is positive."""
    number, factors = _factors(expression)
    conditions = []
    for size, step in ((k, {n: n + 1}), (n - k, {n: n + 1, k: k + 1})):
        own = [
            (base, power)
            for base, power in factors
            if power > 0
            and base.free_symbols <= {n, k}
            and base.has(k)
            and (base.xreplace(step) - base).expand() == 0
        ]
        if own and (found := _from_some_size(Mul(*(base**power for base, power in own)), size)) is not None:
            conditions.append(found)
            factors = [factor for factor in factors if factor not in own]
    for base, power in list(factors):
        if not is_long(base) and facts.sign(base) > 0:
            conditions.append(base > 0)
            factors.remove((base, power))
    conditions.append(Mul(number, *(base**power for base, power in factors)) > 0)
    long, short = sympy.sift(conditions, is_long, binary=True)
    if not facts.allows(*short):
        return S.false
    return And(*map(upright, long), *(upright(plain_condition(c, facts)) for c in short))


def _logarithms(weight: sympy.Expr) -> Logarithms:
    """The logarithm of a positive weight, split into those of its factors if each is known to be positive."""
    number, factors = _factors(weight)
    if not (number > 0 and all(base.is_positive for base, _ in factors)):
        return {weight.expand() if weight.is_polynomial() else weight: S.One}
    parts: defaultdict[sympy.Expr, sympy.Expr] = defaultdict(lambda: S.Zero)
    for base, power in factors:
        start = base.xreplace({theta: S.Zero})
        scale = start if start.is_Rational and start > 0 else S.One
        number *= scale**power
        parts[base / scale] += power
    parts[number] += 1
    return parts


def _gathered(coefficients: Logarithms) -> sympy.Expr:
    """Logarithms whose coefficients are in proportion share one, and those with opposite ones become a quotient."""
    groups = defaultdict[sympy.Expr, dict[sympy.Expr, sympy.Expr]](dict)
    exponents = []
    for argument, coefficient in coefficients.items():
        if isinstance(argument, sympy.exp):
            exponents.append(coefficient * argument.exp)
        elif argument != 1 and (weight := in_factors(coefficient)) != 0:
            number, shape = weight.as_coeff_Mul()
            groups[shape][argument] = number
    terms = [in_factors(Add(*exponents))]
    for shape, numbers in groups.items():
        quotients = defaultdict[sympy.Expr, sympy.Expr](lambda: S.One)
        for argument, number in numbers.items():
            quotients[abs(number)] *= argument if number > 0 else 1 / argument
        logs = (-x * log(1 / q) if sympy.numer(q) == 1 else x * log(q) for x, q in quotients.items())
        terms.append(shape * Add(*logs))
    return Add(*terms)


def divergence_form(weights: Mapping[Pattern, sympy.Expr]) -> sympy.Expr:
    """`pattern_divergence` in symbols: by logarithm or by company, whichever is shorter."""
    m = len(next(iter(weights)))
    logarithms = {weight: _logarithms(weight) for weight in set(weights.values())}
    by_company: dict[Company, Logarithms] = {}
    for company, pairs in swap_changes(m).items():
        counts = defaultdict[sympy.Expr, defaultdict[sympy.Expr, int]](lambda: defaultdict(int))
        for before, after in pairs:
            for pattern, sign in ((before, 1), (after, -1)):
                for argument, power in logarithms[weights[pattern]].items():
                    counts[argument][weights[before]] += sign * int(power)
        by_company[company] = {
            argument: factored(Add(*(times * weight for weight, times in own.items())))
            for argument, own in counts.items()
        }
    shares = {company: S(company.rankings(n, k)) / math.factorial(m) for company in by_company}
    by_logarithm = defaultdict[sympy.Expr, list[sympy.Expr]](list)
    for company, own in by_company.items():
        for argument, coefficient in own.items():
            by_logarithm[argument].append(shares[company] * coefficient)
    forms = [Add(*(in_factors(shares[company]) * _gathered(own) for company, own in by_company.items()))]
    if len(by_logarithm) <= _MOST_LOGARITHMS:
        forms.insert(0, _gathered({argument: Add(*terms) for argument, terms in by_logarithm.items()}))
    return min(forms, key=length)
