"""Section VII: Fano's inequality on the hard family, and the choice of δ that gives 1/7."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import sympy
from sympy import Eq, Ge, Rational, log, sqrt

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim
from bordatheory.checking.evaluation import evaluator, log_evaluator
from bordatheory.checking.grid import sizes
from bordatheory.checking.solver import Solver
from bordatheory.checking.statement import Statement
from bordatheory.claims.converse.instances import (
    BOTH_ENGINES,
    HALF,
    scored_instances,
)
from bordatheory.exact.bayes import hard_family_bayes_error
from bordatheory.model.point import Point
from bordatheory.model.setting import Setting
from bordatheory.paper import formulas as paper
from bordatheory.paper.formulas import h
from bordatheory.symbols import alpha, delta, k, n, p, r

CHOSEN_DELTA = sqrt(2) / 7 * sqrt(log(n) / (r * p * h))
LARGEST_DELTA = 2 * sqrt(2) / 7
_LAST_LINE = 1 - (Rational(8, 41) * log(n) + log(2)) / (log(n) - log(2))


def _affordable(items: int, places: int, top: int, rounds: int, deep: bool) -> bool:
    """The work for a Bayes error grows fast with the observations and the members of the family."""
    observations, members = rounds * math.comb(items, places), items - top + 1
    if observations <= 2 or (places == 2 and rounds == 1):
        return True
    return observations <= (10 if deep else 8) and members <= (6 if deep else 4)


def _bayes_cases(deep: bool) -> Iterator[Case]:
    designs = ((Fraction(1, 20), Fraction(1), 1), (Fraction(1, 10), HALF, 2))
    for (items, places, top), (shift, rate, rounds) in product(sizes(7), designs):
        if _affordable(items, places, top, rounds, deep):
            setting = Setting(items, places, top, rate, rounds)
            bound = Point(setting, delta=shift).value(paper.FANO)
            inputs = {"n": items, "m": places, "k": top, "p": rate, "r": rounds, "delta": shift}
            yield case(hard_family_bayes_error(setting, shift), ">=", bound, **inputs)


EQ_62 = Claim(
    id="eq-62",
    source="Section VII, eq 62",
    equations=(62,),
    statement=r"If $a^*$ is uniform on $\{k, \dots, n\}$, every estimator errs with probability at least "
    r"$1 - \frac{r p h(n,m) \frac{4\delta^2}{1-\delta^2} + \log 2}{\log(n-k+1)}$.",
    hypotheses=(r"$0 \le \delta < 1$",),
    rests_on=("eq-59", "proposition-3"),
    check=on_cases(_bayes_cases, "the exact Bayes error"),
)


def _largest_threshold() -> sympy.Expr:
    return paper.THRESHOLD.printed.subs(alpha, paper.ALPHA_BAR.printed)


def _least_rounds(size: dict[str, int], p: Fraction) -> int:
    return int(Point(None, **size, p=p).rational(paper.MIN_ROUNDS))


def _chosen_delta_cases(deep: bool) -> Iterator[Case]:
    # Squares are rational multiples of log n, so that equality is decided.
    slope = sympy.Symbol("slope", positive=True)
    needed, chosen = log_evaluator(_largest_threshold() ** 2 / slope**2), log_evaluator(CHOSEN_DELTA**2)
    largest = evaluator(LARGEST_DELTA**2)
    for scores in scored_instances(deep):
        if 2 * scores.k <= scores.n:
            size = {"n": scores.n, "m": scores.m, "k": scores.k}
            inputs = {**size, "p": HALF, "r": _least_rounds(size, HALF)}
            point = Point(None, **inputs, beta=scores.beta, slope=scores.slope)
            yield case(needed(point), "==", chosen(point), **inputs, beta=scores.beta, part="square of delta")
            yield case(chosen(point), "<=", largest(point), **inputs, part="square of delta")


EQ_63 = Claim(
    id="eq-63",
    source="Section VII, eq 63",
    equations=(63,),
    statement=Statement(
        delta <= CHOSEN_DELTA,
        CHOSEN_DELTA <= LARGEST_DELTA,
        assuming=(
            alpha <= paper.ALPHA_BAR.symbol,
            paper.ENOUGH_ROUNDS,
            Eq(paper.HARD_GAP.printed, paper.THRESHOLD.symbol),
        ),
    ),
    printed_proof=("lemma-6",),
    check=on_cases(_chosen_delta_cases, BOTH_ENGINES),
    proof=Solver(),
    note=r"The last hypothesis makes $\delta$ the least that puts the hard instance in the class, by Lemma 6.",
)


def _one_seventh_cases(deep: bool) -> Iterator[Case]:
    at_chosen = paper.KL_BOUND.printed.subs(delta, CHOSEN_DELTA)
    fano = evaluator(paper.FANO.printed.subs(paper.KL_BOUND.symbol, at_chosen))
    last_line = evaluator(_LAST_LINE)
    for items in range(2, 61 if deep else 13):
        for places, top in product((2, min(3, items), items), range(1, items)):
            size = {"n": items, "m": places, "k": top}
            inputs = {**size, "p": HALF, "r": _least_rounds(size, HALF)}
            point = Point(None, **inputs)
            if all(point.satisfies(hypothesis, paper.THEOREM_2) for hypothesis in paper.CONVERSE_SETTING):
                yield case(fano(point), ">=", last_line(point), **inputs)
                yield case(last_line(point), ">=", point.value(paper.THEOREM_2), **inputs)


EQ_64 = Claim(
    id="eq-64",
    source="Section VII, eq 64, from the bound of eq 62",
    equations=(64,),
    statement=Statement(
        paper.FANO.symbol >= _LAST_LINE,
        Ge(_LAST_LINE, paper.THEOREM_2.printed),
        assuming=(paper.TOP_HALF, paper.SEVEN_ITEMS, delta <= CHOSEN_DELTA, delta <= LARGEST_DELTA),
    ),
    printed_proof=("eq-62", "eq-63"),
    check=on_cases(_one_seventh_cases, "certified evaluation"),
    proof=Solver(logarithms=((n / 2, n - k + 1), (7, n), (2**101, 7**36))),
    note=r"The last step is $n^{190} \ge 2^{533}$, so 7 is the least $n$ for which it holds.",
)


CLAIMS = (EQ_62, EQ_63, EQ_64)
