"""Lemma 5, the bound on the variance of one round, and its proof: eqs 57 and 71 to 80."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache, partial
from typing import Any

from sympy import Abs, Eq, Rational, symbols

from bordatheory.checking.cases import on_cases
from bordatheory.checking.claim import Case, Claim
from bordatheory.checking.evaluation import evaluated
from bordatheory.checking.solver import Solver
from bordatheory.checking.statement import Statement, Subject
from bordatheory.claims.achievability.decomposition import PAIR, expected_points, gap, scores_of, tau_a, tau_b
from bordatheory.claims.small_models import Pair, pairs
from bordatheory.model.point import Point
from bordatheory.paper import formulas as paper
from bordatheory.symbols import p

rho = paper.rho

# For one subset: a term's variance, an item's Σβ_t·R(t) and Σβ_t²·R(t), and the mean S of a cross-score.
variance, x, x_of_squares, s = symbols("variance x x_of_squares s", real=True)
# Sums over the subsets that hold a alone, b alone, or both.
total, alone, both, sum_a, sum_a_squared, sum_b = symbols(
    "total alone both sum_a sum_a_squared sum_b", real=True
)
sum_s, sum_s_squared, shared_a = symbols("sum_s sum_s_squared shared_a", real=True)

_SQUARES = p**2 * sum_a_squared
PRINTED = {
    57: total <= (2 * p - p**2) * rho - p * rho * gap,
    71: variance <= p * x - (p * x) ** 2,
    72: variance <= p * x,
    73: variance <= p - s**2,
    74: total <= p * sum_a - _SQUARES + p * sum_b + p * both - sum_s_squared,
    75: total <= p * rho * (tau_a + tau_b) - _SQUARES + sum_s - sum_s_squared - 2 * p * shared_a + p * both,
    76: total <= 2 * p * sum_a - _SQUARES - p * rho * gap + sum_s - sum_s_squared + p * both,
    77: Abs(s) <= p,
    78: s - s**2 <= p - p**2,
    79: 2 * p * x - (p * x) ** 2 <= 2 * p - p**2,
    80: total <= alone * (2 * p - p**2) - p * rho * gap + p * both + both * (p - p**2),
}
_ONE_SCORE = Eq(variance, p * x_of_squares - (p * x) ** 2)
_LOW_RATE = p <= Rational(1, 2)

Located = tuple[dict[str, Any], Point]


def _subset_values(pair: Pair, items: tuple[int, ...]) -> list[dict[str, Fraction]]:
    """For each subset that holds just these of a and b."""
    rate, first = pair.instance.setting.p, items[0]
    return [
        {
            "variance": pair.leads[v].variance,
            "x": (own := expected_points(pair, first, v)),
            "x_of_squares": expected_points(pair, first, v, power=2),
            "s": rate * (own - expected_points(pair, items[-1], v)),
        }
        for v in pair.holding(*items)
    ]


@cache
def _points(deep: bool) -> dict[str, list[Located]]:
    """Values from the definitions: for each distinct subset of kind a, b or ab, and for each whole pair."""
    found: dict[str, dict[object, Located]] = {"a": {}, "b": {}, "ab": {}, "pair": {}}
    for pair in pairs(deep):
        rate, kinds = pair.instance.setting.p, {"a": (pair.a,), "b": (pair.b,), "ab": (pair.a, pair.b)}
        terms = {kind: _subset_values(pair, items) for kind, items in kinds.items()}
        for kind in kinds:
            for values in terms[kind]:
                found[kind].setdefault((rate, *values.values()), (pair.inputs, Point(None, p=rate, **values)))
        sums = {**scores_of(pair), **_sums(terms)}
        found["pair"].setdefault((rate, *sums.values()), (pair.inputs, Point(None, p=rate, **sums)))
    return {kind: list(located.values()) for kind, located in found.items()}


def _sums(terms: Mapping[str, list[dict[str, Fraction]]]) -> dict[str, Fraction | int]:
    def added(kind: str, name: str, power: int = 1) -> Fraction:
        return sum((values[name] ** power for values in terms[kind]), Fraction(0))

    return {
        "total": sum(added(kind, "variance") for kind in terms),
        "alone": len(terms["a"]),
        "both": len(terms["ab"]),
        "sum_a": added("a", "x"),
        "sum_a_squared": added("a", "x", 2),
        "sum_b": added("b", "x"),
        "sum_s": added("ab", "s"),
        "sum_s_squared": added("ab", "s", 2),
        "shared_a": added("ab", "x"),
    }


def _model_cases(number: int, kind: str, deep: bool, low_rate: bool = False) -> Iterator[Case]:
    relations = [_ONE_SCORE, PRINTED[71]] if number == 71 else [PRINTED[number]]
    for inputs, point in _points(deep)[kind]:
        if not low_rate or inputs["p"] <= Fraction(1, 2):
            yield from (evaluated(relation, point, inputs) for relation in relations)


_METHOD = "exact moments of small models"


def _step(
    number: int, kind: str, statement: str | Statement, uses: tuple[int, ...] = (), note: str = ""
) -> Claim:
    """The last steps are plain algebra, and have a Statement."""
    low_rate, solved = number in (78, 80), isinstance(statement, Statement)
    earlier = tuple(f"eq-{used}" for used in uses)
    return Claim(
        id=f"eq-{number}",
        source="Proof of Lemma 5",
        equations=(number,),
        statement=statement,
        hypotheses=()
        if solved
        else (PAIR if number in (76, 80) else ()) + ((r"$p \le 1/2$",) if low_rate else ()),
        rests_on=() if solved else earlier,
        printed_proof=earlier if solved else (),
        check=on_cases(partial(_model_cases, number, kind, low_rate=low_rate), _METHOD),
        proof=Solver() if solved else None,
        note=note,
    )


LEMMA_5 = Claim(
    id="lemma-5",
    source="Lemma 5",
    equations=(57,),
    statement=r"The variances of one round's centred scores and cross-scores add up to"
    r" $\Sigma \le (2p - p^2)\rho_{n,m} - p\rho_{n,m}\Delta_k$.",
    hypotheses=(*PAIR, r"$p \le 1/2$"),
    rests_on=("eq-80",),
    check=on_cases(partial(_model_cases, 57, "pair", low_rate=True), _METHOD),
    note=r"The lemma does not repeat $p \le 1/2$, which holds where it stands, in the proof of Proposition 2. For"
    " every larger $p$ it fails on two items.",
)

_X = r"where $x_a = \sum_t \beta_t R_{a,A}(t)$"
_MEANS = Subject(
    notation={s: "S", x: "x_a"},
    meaning=r"$S$ is the mean of a cross-score, and $x_a = \sum_t \beta_t R_{a,A}(t)$",
)
_SUMS = (
    "Sums of $x_a$ and $x_b$ run over the subsets that hold only that one of the pair, and sums of $S$ over "
    "those with both."
)
_BOTH = r"p\binom{n-2}{m-2}"

PROOF_OF_LEMMA_5 = (
    _step(
        71,
        "a",
        rf"A score of $a$ has the variance $p\sum_t \beta_t^2 R_{{a,A}}(t) - (px_a)^2 \le px_a - (px_a)^2$, {_X}.",
    ),
    _step(72, "b", r"A score of $b$ has a variance of at most $p\sum_t \beta_t R_{b,A}(t)$.", (71,)),
    _step(73, "ab", r"A cross-score has a variance of at most $p - S^2$, where $S$ is its mean."),
    _step(
        74,
        "pair",
        rf"$\Sigma \le p\sum x_a - \sum (px_a)^2 + p\sum x_b + {_BOTH} - \sum S^2$. {_SUMS}",
        (71, 72, 73),
    ),
    _step(
        75,
        "pair",
        rf"$\Sigma \le p\rho_{{n,m}}(\tau_a + \tau_b) - \sum (px_a)^2 + \sum (S - S^2) - 2p\sum y_a + {_BOTH}$, where"
        r" $y_a$ is $x_a$ for a subset that holds both items.",
        (74,),
    ),
    _step(
        76,
        "pair",
        rf"$\Sigma \le 2p\sum x_a - \sum (px_a)^2 - p\rho_{{n,m}}\Delta_k + \sum (S - S^2) + {_BOTH}$.",
        (75,),
    ),
    _step(77, "ab", r"The mean $S$ of a cross-score has $-p \le S \le p$."),
    _step(
        78,
        "ab",
        Statement(PRINTED[78], assuming=(PRINTED[77], _LOW_RATE), about=_MEANS),
        (77,),
        note='"Lemma 2" before this equation means Proposition 2.',
    ),
    _step(79, "a", Statement(PRINTED[79], assuming=(x >= 0, x <= 1), about=_MEANS)),
    _step(
        80,
        "pair",
        rf"$\Sigma \le \binom{{n-2}}{{m-1}}(2p - p^2) - p\rho_{{n,m}}\Delta_k + {_BOTH} + \binom{{n-2}}{{m-2}}(p - p^2)"
        r" = (2p - p^2)\rho_{n,m} - p\rho_{n,m}\Delta_k$.",
        (76, 78, 79),
    ),
)
