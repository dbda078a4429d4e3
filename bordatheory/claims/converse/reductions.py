"""The remarks on Theorem 2: the two forms of h, the cases q = 1 and m = 2, and the ratio of g to h."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import sympy
from sympy import Eq, factorial, ff

from bordatheory.checking.cases import case, not_checkable, on_cases
from bordatheory.checking.claim import Case, Claim, Origin, Verdict
from bordatheory.checking.evaluation import evaluator, log_evaluator
from bordatheory.checking.solver import Solver
from bordatheory.checking.statement import Statement
from bordatheory.claims.converse.instances import (
    BOTH_ENGINES,
    HardScores,
    counted_h,
    literal_sizes,
    scored_instances,
    symmetric_sizes,
)
from bordatheory.model.point import Point
from bordatheory.paper import formulas as paper
from bordatheory.paper.formulas import g, h, q
from bordatheory.symbols import beta, k, m, n, p

SINGLE_G = n * (beta[1] - beta[m]) * ff(n - k - 1, m - 2) / factorial(m)
SINGLE_H = (n + k * (m - 2)) * ff(n - k - 1, m - 2) / factorial(m)
PAIRWISE_G_AND_H = n / 2

_COUNTING = "counting the perturbed subsets, and Theorem 2's h for larger n"
_ONE_TOP_ITEM = (m - n + k <= 1,)
_PAIRS = (paper.PAIRWISE, Eq(beta[m], 0))


def _h_cases(deep: bool, form: sympy.Expr, applies: Callable[[int, int, int], bool]) -> Iterator[Case]:
    printed, enumerable = evaluator(form), literal_sizes(deep)
    for size in filter(lambda size: applies(*size), [*enumerable, *symmetric_sizes(deep)]):
        inputs = dict(zip("nmk", size, strict=True))
        point = Point(None, **inputs)
        if size in enumerable:
            yield case(counted_h(*size), "==", printed(point), **inputs)
        yield case(point.value(paper.H), "==", printed(point), **inputs)


H_TWO_FORMS = Claim(
    id="h-two-forms",
    source="after Theorem 2",
    statement=Statement(Eq(h, paper.H_PRODUCT.printed)),
    check=on_cases(lambda deep: _h_cases(deep, paper.H_PRODUCT.printed, lambda *_: True), _COUNTING),
    proof=Solver(),
)


def _has_one_top_item(n: int, m: int, k: int) -> bool:
    return m - n + k <= 1


H_AT_Q_1 = Claim(
    id="h-at-q-1",
    source="after Theorem 2",
    statement=Statement(Eq(h, SINGLE_H), assuming=_ONE_TOP_ITEM),
    check=on_cases(lambda deep: _h_cases(deep, SINGLE_H, _has_one_top_item), _COUNTING),
    proof=Solver(),
)


def _single_g_cases(deep: bool) -> Iterator[Case]:
    printed = evaluator(SINGLE_G)
    for scores in scored_instances(deep):
        if _has_one_top_item(scores.n, scores.m, scores.k):
            yield case(scores.g, "==", printed(Point(**scores.inputs)), **scores.inputs)


G_AT_Q_1 = Claim(
    id="g-at-q-1",
    source="after Theorem 2",
    statement=Statement(Eq(q, 1), Eq(g, SINGLE_G), assuming=_ONE_TOP_ITEM),
    check=on_cases(_single_g_cases, BOTH_ENGINES),
    proof=Solver(),
)


def _pairwise_instances(deep: bool) -> Iterator[HardScores]:
    return (scores for scores in scored_instances(deep) if scores.m == 2 and scores.beta[1] == 0)


def _pairwise_g_h_cases(deep: bool) -> Iterator[Case]:
    printed = evaluator(PAIRWISE_G_AND_H)
    for scores in _pairwise_instances(deep):
        value = printed(Point(**scores.inputs))
        yield case(scores.g, "==", value, **scores.inputs, part="g")
        yield case(counted_h(scores.n, 2, scores.k), "==", value, **scores.inputs, part="h")


G_H_AT_M_2 = Claim(
    id="g-h-at-m-2",
    source="used in Section III-B, item 2",
    statement=Statement(Eq(g, PAIRWISE_G_AND_H), Eq(h, PAIRWISE_G_AND_H), assuming=_PAIRS),
    check=on_cases(_pairwise_g_h_cases, BOTH_ENGINES),
    proof=Solver(),
)


def _pairwise_rate() -> sympy.Basic:
    return next(needs.condition for needs in paper.PAIRWISE_ALPHA_LOWER.hypotheses if needs.condition.has(p))


def _pairwise_alpha_cases(deep: bool) -> Iterator[Case]:
    # The square of ᾱ is rational, so that equality is decided.
    square, reduced = evaluator(paper.ALPHA_BAR.printed**2), evaluator(paper.PAIRWISE_ALPHA_LOWER.printed**2)
    rate, reduced_rate = log_evaluator(paper.ENOUGH_ROUNDS.condition.rhs), log_evaluator(_pairwise_rate().rhs)
    for scores in _pairwise_instances(deep):
        defined = Point(n=scores.n, r=3, g=scores.g, h=counted_h(scores.n, 2, scores.k), rho=scores.n - 1)
        yield case(square(defined), "==", reduced(defined), **scores.inputs, part="square of alpha_bar")
        yield case(rate(defined), "==", reduced_rate(defined), **scores.inputs, r=3, part="least p")


ALPHA_BAR_AT_M_2 = Claim(
    id="alpha-bar-at-m-2",
    source="Section III-B, item 2",
    statement=Statement(
        Eq(paper.ALPHA_BAR.symbol, paper.PAIRWISE_ALPHA_LOWER.printed),
        Eq(paper.ENOUGH_ROUNDS.condition.rhs, _pairwise_rate().rhs),
        assuming=_PAIRS,
    ),
    check=on_cases(_pairwise_alpha_cases, BOTH_ENGINES),
    proof=Solver(),
    note=r"These are the limits that Theorem 2 sets on $\alpha$ and on $p$.",
)


def _ratio_cases(deep: bool) -> Iterator[Case]:
    for scores in scored_instances(deep):
        weight = Point(**scores.inputs).rational(paper.H)
        yield case(scores.g, "<=", weight, **scores.inputs)
        yield case(scores.g, ">=", weight * (1 - scores.beta[-1]) / Fraction(scores.m - 1), **scores.inputs)


G_OVER_H = Claim(
    id="g-over-h",
    origin=Origin.OURS,
    source="our precise form of the remark after Theorem 2",
    statement=r"$\frac{1 - \beta_m}{m - 1} \le \frac{g(n,m,\beta)}{h(n,m)} \le 1$, whatever $n$ and $k$.",
    rests_on=("h-two-forms",),
    check=on_cases(_ratio_cases, BOTH_ENGINES),
)


CLAIMS = (
    H_TWO_FORMS,
    Claim(
        id="g-h-same-order",
        source="after Theorem 2",
        statement=r"$g(n,m,\beta)$ and $h(n,m)$ are roughly in the same order.",
        rests_on=("h-two-forms",),
        check=not_checkable(
            r"The remark is informal. It is true for fixed $m$ and $\beta_m < 1$: see g-over-h. With linear "
            r"$\beta$, $n = 100$ and $k = 50$, $g/h$ is $1$, $1/5$ and $1/25$ at $m = 2$, $10$ and $50$."
        ),
        expected=Verdict.NOT_CHECKABLE,
    ),
    G_OVER_H,
    G_AT_Q_1,
    H_AT_Q_1,
    G_H_AT_M_2,
    ALPHA_BAR_AT_M_2,
)
