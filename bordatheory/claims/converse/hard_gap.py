"""The proof of Lemma 6: the two scores of the hard instance, and their difference."""

from collections.abc import Iterator
from functools import partial

import sympy
from sympy import Sum, binomial, factorial, ff

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Correction, Severity, Verdict
from bordatheory.checking.evaluation import evaluator
from bordatheory.claims.converse.instances import BOTH_ENGINES, scored_instances
from bordatheory.model.point import Point
from bordatheory.paper import formulas as paper
from bordatheory.paper.formulas import q, rho
from bordatheory.symbols import beta, delta, k, m, n, t


def _scores(first: sympy.Expr, last: sympy.Expr) -> sympy.Expr:
    return Sum(beta[t], (t, first, last))


PRINTED_BASE = binomial(n, m - 1) / (m * rho) * _scores(1, m)
CORRECT_BASE = _scores(1, m) / m

_unit = delta / (rho * factorial(m))
# What δ adds to the score of a top item (eq 81) and of any other (eq 82).
SHIFTS = {
    "top": _unit * Sum(beta[t] - beta[m - q + t], (t, 1, q)) * ff(k - 1, q - 1) * ff(n - k, m - q),
    "rest": _unit * Sum(beta[t] - beta[t - q], (t, q + 1, m)) * ff(k, q) * ff(n - k - 1, m - 1 - q),
}


def _score_cases(kind: str, corrected: bool, deep: bool) -> Iterator[Case]:
    printed = evaluator((CORRECT_BASE if corrected else PRINTED_BASE) + SHIFTS[kind])
    for scores in scored_instances(deep):
        yield case(getattr(scores, kind), "==", printed(Point(**scores.inputs)), **scores.inputs)


def _score_claim(equation: int, kind: str, score: str, shift: str) -> Claim:
    shift = rf"\frac{{\delta}}{{\binom{{n-1}}{{m-1}} m!}} {shift}"
    return Claim(
        id=f"eq-{equation}",
        source=f"proof of Lemma 6, eq {equation}",
        equations=(equation,),
        statement=rf"${score} = \frac{{\binom{{n}}{{m-1}}}}{{m \binom{{n-1}}{{m-1}}}} \sum_{{t=1}}^m \beta_t "
        rf"+ {shift}$.",
        rests_on=("eq-59",),
        check=on_cases(partial(_score_cases, kind, False), BOTH_ENGINES),
        expected=Verdict.REFUTED,
        correction=Correction(
            statement=r"$\binom{n}{m-1}$ should be $\binom{n-1}{m-1}$, so that "
            rf"${score} = \frac{{1}}{{m}} \sum_{{t=1}}^m \beta_t + {shift}$.",
            check=on_cases(partial(_score_cases, kind, True), BOTH_ENGINES),
            downstream=r"None. Eqs 81 and 82 share the term, so it cancels in $\Delta_k$ and Lemma 6 stands.",
            severity=Severity.TYPO,
            same_slip_as=None if kind == "top" else "eq-81",
        ),
    )


EQ_81 = _score_claim(
    81, "top", r"\tau_{(k)}", r"\sum_{t=1}^q (\beta_t - \beta_{m-q+t}) A_{k-1}^{q-1} A_{n-k}^{m-q}"
)


EQ_82 = _score_claim(
    82, "rest", r"\tau_{(k+1)}", r"\sum_{t=q+1}^m (\beta_t - \beta_{t-q}) A_k^q A_{n-k-1}^{m-1-q}"
)


def _difference_cases(deep: bool) -> Iterator[Case]:
    difference = evaluator(SHIFTS["top"] - SHIFTS["rest"])
    for scores in scored_instances(deep):
        point, gap = Point(**scores.inputs), scores.top - scores.rest
        yield case(gap, "==", difference(point), **scores.inputs, part="eq 81 minus eq 82")
        yield case(gap, "==", point.value(paper.HARD_GAP), **scores.inputs, part="eq 60")


EQ_83 = Claim(
    id="eq-83",
    source="proof of Lemma 6, eq 83",
    equations=(83,),
    statement=r"In $\Delta_k = \tau_{(k)} - \tau_{(k+1)}$ the first terms of eqs 81 and 82 cancel, and "
    r"the rest is $\frac{g(n,m,\beta)}{\rho_{n,m}} \delta$.",
    rests_on=("eq-81", "eq-82"),
    check=on_cases(_difference_cases, BOTH_ENGINES),
)


CLAIMS = (EQ_81, EQ_82, EQ_83)
