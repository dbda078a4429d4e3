"""The results of ours that have a closed form."""

from sympy import Sum, Symbol, harmonic, sqrt

from bordatheory.model.formula import Formula, Hypothesis, formulas_in
from bordatheory.symbols import beta, m, n, t

kappa = Symbol("kappa", nonnegative=True)
centre = Symbol("centre", real=True)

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

_TOTAL = Sum(beta[t], (t, 1, m))
_SQUARED_DEVIATIONS = Sum(beta[t] ** 2, (t, 1, m)) - _TOTAL**2 / m
_COVARIATION = Sum(beta[t] * harmonic(m - t), (t, 1, m)) - (harmonic(m) - 1) * _TOTAL

EFFICIENCY = Formula(
    name="efficiency",
    notation=r"\mathrm{eff}",
    source="ours, docs/best-rule.md",
    meaning="the share of the Fisher information that the count keeps near equal Plackett-Luce weights, "
    "when it is centred at the mean score",
    printed=_COVARIATION**2 / ((m - harmonic(m)) * _SQUARED_DEVIATIONS),
    hypotheses=(Hypothesis("β_m < 1", beta[m] < 1),),
)

EFFICIENCY_AT_CENTRE = Formula(
    name="efficiency_at_centre",
    notation=r"\mathrm{eff}_c",
    source="ours, docs/best-rule.md",
    meaning="the same for rankings of random subsets, when `centre` is taken off each score; 0 is the plain count",
    printed=EFFICIENCY.symbol / (1 + m * (1 - m / n) * (_TOTAL / m - centre) ** 2 / _SQUARED_DEVIATIONS),
    uses=(EFFICIENCY,),
    hypotheses=EFFICIENCY.hypotheses,
)

FORMULAS = formulas_in(globals())
