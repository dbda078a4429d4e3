"""The scoring vectors that the paper names, in Section II-B and in eq 41, meet its standing assumption."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise

import sympy

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Check, Claim
from bordatheory.checking.evaluation import evaluator
from bordatheory.model.point import Point
from bordatheory.model.scoring import scoring_vector
from bordatheory.symbols import m, t

i = sympy.Symbol("i", integer=True, positive=True)

# The score of place t as printed, under the name that `--beta` gives the rule.
POPULAR_RULES = {"linear": (m - t) / (m - 1), "dowdall": 1 / t}
EQ_41_RULES = {
    "top-i": sympy.Piecewise((1, t <= i), (0, True)),
    "hyperbolic": (2 * m - 2) / (t + m - 2) - 1,
    "dowdall": 1 / t,
    "linear": 1 - (t - 1) / (m - 1),
    "linear-positive": 1 - (t - 1) / m,
    "quadratic": (m**2 - t**2) / (m**2 - 1),
}

_METHOD = "evaluation, against the vectors that --beta names"


def _cases(rules: Mapping[str, sympy.Expr], deep: bool) -> Iterator[Case]:
    scores = {name: evaluator(rule) for name, rule in rules.items()}
    for size in (*range(2, 21), 60) if deep else range(2, 8):
        for name, score in scores.items():
            for cut in range(1, size) if rules[name].has(i) else (1,):
                rule = name.replace("top-i", f"top-{cut}")
                printed = [score(Point(m=size, t=place, i=cut)) for place in range(1, size + 1)]
                inputs = {"m": size, "rule": rule}
                yield case(printed[0], "==", 1, **inputs, place=1)
                for place, (higher, lower) in enumerate(pairwise([*printed, 0]), start=1):
                    yield case(higher, ">=", lower, **inputs, place=place)
                    yield case(scoring_vector(rule, size)[place - 1], "==", higher, **inputs, place=place)


def _check(rules: Mapping[str, sympy.Expr]) -> Check:
    return on_cases(partial(_cases, rules), _METHOD)


CLAIMS = (
    Claim(
        id="beta-order",
        source="Section II-B",
        statement=r"A scoring vector has $1 = \beta_1 \ge \dots \ge \beta_m \ge 0$. Two popular ones are the "
        r"tournament system $\beta_i = m - i$ and the Dowdall system $\beta_i = 1/i$.",
        hypotheses=(r"the tournament scores are divided by $m - 1$, which changes no ranking",),
        check=_check(POPULAR_RULES),
        note="The text calls the vector non-decreasing, but the formula in the same sentence shows what is meant.",
    ),
    Claim(
        id="eq-41",
        source="Section V-A, eq 41",
        equations=(41,),
        statement=r"These $m + 4$ functions of the place $j$ are scoring vectors: $1(j \le i)$ for $i < m$, "
        r"$\frac{2m-2}{j+m-2} - 1$, $\frac{1}{j}$, $1 - \frac{j-1}{m-1}$, $1 - \frac{j-1}{m}$ and "
        r"$\frac{m^2-j^2}{m^2-1}$.",
        check=_check(EQ_41_RULES),
        note=r"In our copy several families share the accent $\tilde{\beta}$, and Section V uses "
        r"$\beta^{(1)}$ and $\hat{\beta}^{(1)}$, which eq 41 does not define. The text extraction is the "
        "likely cause.",
    ),
)
