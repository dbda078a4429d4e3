"""The one result of ours that has a closed form."""

from sympy import Sum, Symbol, sqrt

from bordatheory.model.formula import Formula, Hypothesis, formulas_in
from bordatheory.symbols import beta, m, t

kappa = Symbol("kappa", nonnegative=True)

ALPHA_LIMIT = Formula(
    name="alpha_limit",
    notation=r"\alpha^*",
    source="ours, docs/threshold.md",
    meaning="as n grows with k = n^κ, the least error tends to 0 above this α and to 1 below it",
    printed=(1 - beta[m]) * (1 + sqrt(kappa)) / sqrt(2),
    hypotheses=(
        Hypothesis("κ < 1", kappa < 1),
        Hypothesis("β_m < 1", beta[m] < 1),
        Hypothesis("mean β ≤ (1 + β_m)/2", 2 * Sum(beta[t], (t, 1, m)) <= m * (1 + beta[m])),
    ),
)

FORMULAS = formulas_in(globals())
