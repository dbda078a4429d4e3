"""Section III-B at m = 2: the comparison with the bounds that the paper quotes from Shah and Wainwright."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from sympy import Eq, Implies, Le, Piecewise, Rational, log, sqrt

from bordatheory.checking.cases import case, not_checkable, on_cases
from bordatheory.checking.claim import Case, Claim, Correction, Severity, Verdict
from bordatheory.checking.evaluation import evaluated, on_grid
from bordatheory.checking.solver import Solver
from bordatheory.checking.statement import Statement
from bordatheory.claims import subjects
from bordatheory.claims.small_models import Instance, largest_alpha, noisy_order, subsets
from bordatheory.exact.error_probability import error_probability
from bordatheory.model.point import Point
from bordatheory.model.setting import Setting
from bordatheory.paper import formulas as paper
from bordatheory.paper.gaps import PAPER_GAMMA
from bordatheory.symbols import alpha, beta, k, m, n, p, r

_ROOT = sqrt(1 - n / (2 * (n - 1)))
_EQ_23_MIDDLE = k * (n - k) * n ** (-(alpha**2) / (2 * (1 + _ROOT)))
_PAIRWISE = (paper.PAIRWISE, Eq(beta[m], 0))
_SHAH = paper.PAIRWISE_UPPER.printed
_HIGH_RATE = p > paper.P0.symbol
_ENOUGH_ALPHA = Piecewise(
    (4 * sqrt(4 - 2 * p), paper.LOW_RATE.condition), (4 * sqrt(n / (p * (n - 1))), True)
)

_INCLUSION = Statement(paper.THRESHOLD.symbol <= paper.PAIRWISE_THRESHOLD.symbol, assuming=_PAIRWISE[:1])
_EQ_22 = Statement(paper.BERNSTEIN.printed <= _SHAH, assuming=(*_PAIRWISE, paper.LOW_RATE))
_EQ_23 = Statement(Eq(paper.HOEFFDING.printed, _EQ_23_MIDDLE), assuming=(*_PAIRWISE, n >= 3, _HIGH_RATE))
_EQ_23_CORRECTED = Statement(
    Implies(n >= 3, (paper.HOEFFDING.printed <= _EQ_23_MIDDLE) & (_EQ_23_MIDDLE <= _SHAH)),
    paper.HOEFFDING.printed <= _SHAH,
    assuming=(*_PAIRWISE, _HIGH_RATE),
)


def _grid(deep: bool) -> Iterator[dict[str, Any]]:
    items = (*range(2, 40 if deep else 8), 100, 10**6)
    for size, rate in product(items, ("1/10", "3/10", "1/2", "3/4", "1")):
        yield {**Setting(size, 2, size // 2, rate).inputs, "beta": (1, 0), "alpha": 8}


_on_grid = partial(on_grid, grid=_grid)


PAIRWISE_CLASS_INCLUSION = Claim(
    id="pairwise-class-inclusion",
    source="After eq 21",
    statement=_INCLUSION,
    check=_on_grid(_INCLUSION),
    proof=Solver(),
    note=r"So $\mathcal{F}_k^{(1)}(\alpha)$, Shah and Wainwright's class, lies inside $\mathcal{F}_k(\alpha)$.",
)


EQ_22 = Claim(
    id="eq-22",
    source="Section III-B, item 1",
    equations=(22,),
    statement=_EQ_22,
    check=_on_grid(_EQ_22),
    proof=Solver(),
)


EQ_23 = Claim(
    id="eq-23",
    source="Section III-B, item 1, the first step of eq 23",
    equations=(23,),
    statement=_EQ_23,
    rests_on=("pairwise-p0",),
    check=_on_grid(_EQ_23),
    expected=Verdict.REFUTED,
    correction=Correction(
        statement=_EQ_23_CORRECTED,
        check=_on_grid(_EQ_23_CORRECTED),
        proof=Solver(),
        downstream="None. Only the outer inequality is used.",
        severity=Severity.TYPO,
    ),
    note=r"The $=$ should be $\le$, since equality needs $p = p_0$.",
)


PAIRWISE_GAP_REDUCED = Claim(
    id="pairwise-gap-reduced",
    source="Section III-B, item 3, and the remarks on Figs 1 to 3",
    statement=Statement(
        subjects.borda_error < n**-PAPER_GAMMA,
        _ENOUGH_ALPHA < 8,
        assuming=(*_PAIRWISE, alpha >= _ENOUGH_ALPHA, subjects.IN_CLASS),
        about=subjects.BORDA,
    ),
    rests_on=("theorem-1",),
    check=_on_grid(Statement(_ENOUGH_ALPHA < 8)),
    proof=Solver(),
    note=r"Shah and Wainwright need $\alpha \ge 8$ for the same error.",
)


def _eq_20_cases(deep: bool) -> Iterator[Case]:
    for size in range(2, 60 if deep else 12):
        yield case(sum(1 in pair for pair in subsets(size, 2)), "==", paper.RHO(n=size, m=2), n=size)


EQ_20 = Claim(
    id="eq-20",
    source="Section III-B, item 1",
    equations=(20,),
    statement=Statement(
        Eq(paper.THRESHOLD.symbol, alpha * sqrt(log(n) / (r * p * (n - 1)))), assuming=_PAIRWISE[:1]
    ),
    check=on_cases(_eq_20_cases, "counting the pairs that hold an item"),
    proof=Solver(),
)


def _eq_21_cases(deep: bool) -> Iterator[Case]:
    chances = (Fraction(1), Fraction(19, 20), Fraction(9, 10))
    for rate, rounds, chance in product(("1", "3/4", "1/2"), (100, 200, 400)[: 2 + deep], chances):
        instance = Instance(Setting(2, 2, 1, rate, rounds), noisy_order(2, 2, chance))
        largest = largest_alpha(instance.setting, instance.gap(), paper.PAIRWISE_THRESHOLD)
        bound = Point(instance.setting, alpha=largest).real_if_met(paper.PAIRWISE_UPPER)
        if bound is not None:
            error = error_probability(instance.model, instance.setting)
            yield case(error, "<=", bound, **instance.inputs, alpha=largest)


EQ_21 = Claim(
    id="eq-21",
    source="Section III-B, item 1",
    equations=(21,),
    statement=Statement(
        subjects.borda_error <= _SHAH,
        Le(_SHAH, n**-PAPER_GAMMA),
        assuming=(*_PAIRWISE, alpha >= 8, subjects.model_gap >= paper.PAIRWISE_THRESHOLD.symbol),
        about=subjects.BORDA,
    ),
    rests_on=("theorem-1", "pairwise-class-inclusion"),
    check=on_cases(_eq_21_cases, "exact error by convolution at n = 2"),
    proof=Solver(),
    note="The paper quotes this from Shah and Wainwright. The inequality is checked here, not the attribution.",
)


def _p0_cases(deep: bool) -> Iterator[Case]:
    """At these n the root is rational, so that equality can be decided."""
    relation = Eq(paper.P0.symbol, 1 - _ROOT)
    for size in range(3, 10**6 if deep else 10**4):
        square = 2 * (size - 1) * (size - 2)
        if math.isqrt(square) ** 2 == square:
            yield evaluated(relation, Point(n=size, m=2), {"n": size})


PAIRWISE_P0 = Claim(
    id="pairwise-p0",
    source="Around eq 23",
    statement=Statement(
        Implies(n >= 3, Eq(paper.P0.symbol, 1 - _ROOT)),
        Implies(Eq(n, 2), Eq(paper.P0.symbol, Rational(1, 2))),
        paper.P0.symbol >= 1 - sqrt(Rational(1, 2)),
        assuming=_PAIRWISE,
    ),
    check=on_cases(_p0_cases, "exact values where the root is rational"),
    proof=Solver(),
)


def _eq_24_cases(_: bool) -> Iterator[Case]:
    for value in (Fraction(tenths, 10) for tenths in range(20, 40)):
        small, large = (Point(n=size, alpha=value).real(paper.PAIRWISE_UPPER) for size in (10, 10**6))
        yield case(large, "<" if value**2 > 8 else ">", small, alpha=value)


_PAIRS = (r"$m = 2$", r"$\beta = (1, 0)$")
_QUOTED = r"n^{-\alpha^2/4+2}"


EQ_24 = Claim(
    id="eq-24",
    source="Section III-B, item 4",
    equations=(24,),
    statement=rf"The bound ${_QUOTED}$ of eq 21 makes the error tend to 0 exactly when $\alpha > 2\sqrt{{2}}$.",
    hypotheses=_PAIRS,
    rests_on=("eq-21",),
    check=on_cases(_eq_24_cases, "certified values at two n"),
    note=r"This uses the bound below $\alpha = 8$, where eq 21 does not state it."
    r" Theorem 1 gives it for every $\alpha$.",
)

CLAIMS = (EQ_20, PAIRWISE_CLASS_INCLUSION, EQ_21, EQ_22, PAIRWISE_P0, EQ_23, PAIRWISE_GAP_REDUCED, EQ_24)

APPROXIMATE_COMPARISON = Claim(
    id="pairwise-approximate",
    source="After Theorem 4",
    statement="For pairs, Theorem 3 is slightly stronger than the result of Shah and Wainwright, and Theorem 4 is"
    " the same as theirs.",
    hypotheses=_PAIRS,
    rests_on=("theorem-3", "theorem-4"),
    check=not_checkable("The paper does not restate their results, and their text was not available."),
    expected=Verdict.NOT_CHECKABLE,
)
