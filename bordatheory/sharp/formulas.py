"""The results of ours that have a closed form."""

from sympy import Eq, Expr, Ge, Max, Min, Piecewise, Sum, Symbol, binomial, harmonic, sqrt

from bordatheory.model.formula import Formula, Hypothesis, formulas_in
from bordatheory.symbols import beta, m, n, t

kappa = Symbol("kappa", nonnegative=True)
centre = Symbol("centre", real=True)
top_share = Symbol("top_share", nonnegative=True)

_TOTAL = Sum(beta[t], (t, 1, m))
_MIDPOINT = (1 + beta[m]) / 2
_LIMIT_HYPOTHESES = (
    Hypothesis("0 ≤ κ ≤ 1", Ge(kappa, 0, evaluate=False) & (kappa <= 1)),
    Hypothesis("β_m < 1", beta[m] < 1),
)


def _limit(score: Expr) -> Expr:
    """The threshold, where the items at the boundary have this score."""
    return sqrt(2 * (1 - score) * (score - beta[m])) * (1 + sqrt(kappa))


ALPHA_LIMIT = Formula(
    name="alpha_limit",
    notation=r"\alpha^*",
    source="ours, docs/proofs/threshold.md",
    meaning="as n grows with m fixed, k = n^κ and k/n → 0, the least error tends to 0 above this α and to 1 below it",
    printed=Piecewise(
        ((1 - beta[m]) * (1 + sqrt(kappa)) / sqrt(2), _TOTAL / m <= _MIDPOINT), (_limit(_TOTAL / m), True)
    ),
    hypotheses=_LIMIT_HYPOTHESES,
)

# An item's place among the others, if j − 1 of them are top items and those come first.
_j = Symbol("j", integer=True, positive=True)
_CHANCE = binomial(m - 1, _j - 1) * top_share ** (_j - 1) * (1 - top_share) ** (m - _j)
_HIGHEST = Sum(_CHANCE * Sum(beta[t], (t, 1, _j)) / _j, (_j, 1, m))
_LOWEST = Sum(_CHANCE * Sum(beta[t], (t, _j, m)) / (m - _j + 1), (_j, 1, m))

BOUNDARY_SCORE = Formula(
    name="boundary_score",
    notation="c^*",
    source="ours, docs/proofs/threshold.md",
    meaning="as n grows with k/n → top_share, the score nearest the midpoint that the k-th best item can have",
    printed=Min(Max(_MIDPOINT, _LOWEST, evaluate=False), _HIGHEST, evaluate=False),
    hypotheses=(Hypothesis("0 ≤ top_share ≤ 1", Ge(top_share, 0, evaluate=False) & (top_share <= 1)),),
)

ALPHA_LIMIT_AT_SHARE = Formula(
    name="alpha_limit_at_share",
    notation=r"\alpha^*",
    source="ours, docs/proofs/threshold.md",
    meaning="the same threshold for any k, with k/n → top_share and min(k, n − k) = n^κ",
    printed=_limit(BOUNDARY_SCORE.symbol),
    uses=(BOUNDARY_SCORE,),
    hypotheses=(
        *_LIMIT_HYPOTHESES,
        *BOUNDARY_SCORE.hypotheses,
        Hypothesis("κ = 1, unless top_share is 0 or 1", Eq((1 - kappa) * top_share * (1 - top_share), 0)),
    ),
)

_SQUARED_DEVIATIONS = Sum(beta[t] ** 2, (t, 1, m)) - _TOTAL**2 / m
_COVARIATION = Sum(beta[t] * harmonic(m - t), (t, 1, m)) - (harmonic(m) - 1) * _TOTAL

EFFICIENCY = Formula(
    name="efficiency",
    notation=r"\mathrm{eff}",
    source="ours, docs/proofs/efficiency.md",
    meaning="the share of the Fisher information that the count keeps near equal Plackett-Luce weights, "
    "when it is centred at the mean score",
    printed=_COVARIATION**2 / ((m - harmonic(m)) * _SQUARED_DEVIATIONS),
    hypotheses=(Hypothesis("β_m < 1", beta[m] < 1),),
)

EFFICIENCY_AT_CENTRE = Formula(
    name="efficiency_at_centre",
    notation=r"\mathrm{eff}_c",
    source="ours, docs/proofs/efficiency.md",
    meaning="the same for rankings of random subsets, when `centre` is taken off each score; 0 is the plain count",
    printed=EFFICIENCY.symbol / (1 + m * (1 - m / n) * (_TOTAL / m - centre) ** 2 / _SQUARED_DEVIATIONS),
    uses=(EFFICIENCY,),
    hypotheses=EFFICIENCY.hypotheses,
)

FORMULAS = formulas_in(globals())
