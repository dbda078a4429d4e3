"""The proof of Proposition 3, first and last: the divergence adds over subsets, and so do their bounds."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product

import sympy
from sympy import binomial

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Correction, Severity, Verdict
from bordatheory.checking.evaluation import evaluator
from bordatheory.claims.converse.instances import (
    BOTH_ENGINES,
    HALF,
    HardPair,
    divergences_by_subset,
    enumerable_pairs,
    symmetric_sizes,
)
from bordatheory.claims.converse.subset_divergences import UNIT
from bordatheory.exact.literal import divergence
from bordatheory.exact.observations import sample_law
from bordatheory.exact.symmetric import hard_divergence
from bordatheory.model.point import Point
from bordatheory.numerics.logsum import LogSum
from bordatheory.paper import formulas as paper
from bordatheory.paper.formulas import q
from bordatheory.symbols import k, m, n, r

# (n, m, r) whose joint law is small enough to list.
_JOINT_SIZES = ((2, 2, 1), (2, 2, 2), (2, 2, 3), (3, 2, 1), (3, 3, 1), (3, 3, 2), (4, 4, 1))
_DEEP_JOINT_SIZES = (*_JOINT_SIZES, (3, 2, 2), (3, 3, 3), (4, 2, 1), (4, 3, 1), (5, 5, 1))
_JOINT = "the joint law of the whole sample"


def _subsets(known: sympy.Expr, of_a_and_b: int) -> sympy.Expr:
    """How many subsets hold `known` of the first k − 1 items, and a given choice among a and b."""
    return binomial(k - 1, known) * binomial(n - k - 1, m - known - of_a_and_b)


EQ_93_BY_KIND = 4 * r * UNIT * (_subsets(q - 1, 1) + _subsets(q, 1) + 2 * _subsets(q - 1, 2))
EQ_93_MERGED = (
    4
    * r
    * UNIT
    * (binomial(k - 1, q - 1) * binomial(n - k, m - q) + binomial(k, q) * binomial(n - k - 1, m - q - 1))
)


def _one_round(pair: HardPair) -> LogSum:
    return LogSum.of(term for part in divergences_by_subset(pair).values() for term in part.terms)


def _additivity_cases(printed: bool, deep: bool) -> Iterator[Case]:
    for (items, places, rounds), p in product(
        _DEEP_JOINT_SIZES if deep else _JOINT_SIZES, (HALF, Fraction(1))
    ):
        for top in range(1, items):
            pair = HardPair(items, places, top, HALF, p, top, items)
            first, second = (sample_law(model, p, rounds) for model in pair.models())
            joint = divergence((1, chance, second[sample]) for sample, chance in first.items())
            yield case(
                joint, "==", _one_round(pair) * (rounds * p if printed else rounds), **pair.inputs, r=rounds
            )


ADDITIVITY = Claim(
    id="eq-84",
    source="proof of Proposition 3, eq 84",
    equations=(84,),
    statement=r"$D_{\mathrm{KL}}(P^a \| P^b) = r p \sum_{\mathcal{A}} D_{\mathrm{KL}}(P^a(V_{\mathcal{A}}) \| "
    r"P^b(V_{\mathcal{A}}))$.",
    hypotheses=(r"each subset's divergence has the factor $p$, as in eqs 85 to 92",),
    rests_on=("eq-59",),
    check=on_cases(partial(_additivity_cases, True), _JOINT),
    expected=Verdict.REFUTED,
    correction=Correction(
        statement=r"Leave out $p$ here, or else in $\mu$ and $\nu$.",
        check=on_cases(partial(_additivity_cases, False), _JOINT),
        downstream="None. The first line of eq 93 repeats this equation, but its bounds count $p$ once.",
        severity=Severity.TYPO,
    ),
    note=r"The factor $p$ stands here and again in $\mu$ and $\nu$. No reading makes both right, "
    "though either is right alone. We count the slip here, where it is one symbol.",
)


def _divergences(deep: bool) -> Iterator[tuple[HardPair, LogSum]]:
    yield from ((pair, _one_round(pair)) for pair in enumerable_pairs(deep))
    for items, places, top in symmetric_sizes(deep):
        pair = HardPair(items, places, top, Fraction(2, 7), HALF, top, items)
        yield pair, hard_divergence(*pair.models(), pair.p)


def _total_cases(deep: bool) -> Iterator[Case]:
    by_kind, merged, rounds = evaluator(EQ_93_BY_KIND), evaluator(EQ_93_MERGED), 3
    for pair, one_round in _divergences(deep):
        point, inputs = Point(**pair.parameters, r=rounds), {**pair.inputs, "r": rounds}
        yield case(one_round * rounds, "<=", by_kind(point), **inputs)
        yield case(by_kind(point), "==", merged(point), **inputs, part="the last two lines")
        yield case(merged(point), "==", point.value(paper.KL_BOUND), **inputs, part="the last line and eq 61")


TOTAL = Claim(
    id="eq-93",
    source="proof of Proposition 3, eq 93",
    equations=(93,),
    statement=r"$D_{\mathrm{KL}}(P^a \| P^b) \le r \frac{4 \delta^2 \omega_{m,q} p}{1-\delta^2} "
    r"\left[\binom{k-1}{q-1} \binom{n-k-1}{m-q} + \binom{k-1}{q} \binom{n-k-1}{m-q-1} + 2 \binom{k-1}{q-1} "
    r"\binom{n-k-1}{m-q-1}\right] \le r p h(n,m) \frac{4\delta^2}{1-\delta^2}$.",
    hypotheses=(r"$0 \le \delta < 1$",),
    rests_on=("eq-84", "eq-85", "eq-86", "eq-87", "eq-88", "eq-89", "eq-92", "proposition-3-zero-cases"),
    check=on_cases(_total_cases, BOTH_ENGINES),
    note="Its first line is eq-84, and is judged there. The last inequality is an equality, by Pascal's rule.",
)
