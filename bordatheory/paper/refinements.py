"""Our sharper forms of the paper's statements."""

from sympy import Max, Min, Rational, Sum, ceiling, exp, factorial, ff, log, sqrt

from bordatheory.model.formula import Formula, Hypothesis, formulas_in
from bordatheory.numerics.enclosure import Side
from bordatheory.paper import formulas as paper
from bordatheory.paper.formulas import q
from bordatheory.symbols import beta, delta, k, m, n, nu1, nu2, p, r, t

_ENOUGH_NATS = 8

KL_PER_ITEM = Formula(
    name="kl_per_item",
    notation=r"K_1",
    source="ours, sharpening eq 38",
    meaning="two hard instances diverge by at most this for each item that is in only one of their top sets",
    printed=2 * r * p * paper.h * delta**2 / (1 - delta**2),
    uses=(paper.H,),
    hypotheses=paper.KL_BOUND.hypotheses,
    safe=Side.UP,
)

# 1 if q is 1 or m − 1, where one swap turns a favoured ranking into a disfavoured one; otherwise 0.
_ONE_SWAP_REVERSES = Max(0, 2 - Min(q, m - q))

KL_EXACT = Formula(
    name="kl_exact",
    notation=r"K_{\mathrm{exact}}",
    source="ours, sharpening Proposition 3",
    meaning="the divergence between two members of eq 59's family",
    printed=r
    * p
    * delta
    * log((1 + delta) / (1 - delta))
    * ff(k - 1, q - 1)
    * ff(n - k - 1, m - q - 1)
    / factorial(m)
    * (n * q + k * (m - 2 * q) - q * (m - q) + _ONE_SWAP_REVERSES),
    uses=(paper.Q,),
    hypotheses=paper.KL_BOUND.hypotheses,
)

THEOREM_2_ERROR = Formula(
    name="theorem_2_error",
    notation="B_2'",
    source="ours, sharpening Theorem 2",
    meaning="every estimator errs with at least this probability somewhere on F_k(α)",
    printed=Rational(9, 20),
    uses=paper.THEOREM_2.uses,
    hypotheses=paper.THEOREM_2.hypotheses,
    safe=Side.DOWN,
)

ALPHA_BAR_EXACT = Formula(
    name="alpha_bar_exact",
    notation=r"\bar{\alpha}_{\mathrm{exact}}",
    source="ours, sharpening Theorem 2",
    meaning="the α up to which the exact divergence gives Theorem 2's error of 1/7",
    printed=sqrt(2) / 4 * paper.g * sqrt(1 / (paper.h * paper.rho)),
    uses=(paper.G, paper.H, paper.RHO),
    safe=Side.DOWN,
)

LOG_MIN_N_EXPLICIT = Formula(
    name="log_min_n_explicit",
    notation=r"\log c",
    source="ours, the constant of Theorem 4",
    meaning="Theorem 4 holds for every tolerance once log n is at least this",
    printed=_ENOUGH_NATS / (nu1 * nu2),
    safe=Side.UP,
)

MIN_N_EXPLICIT = Formula(
    name="min_n_explicit",
    notation="c",
    source="ours, the constant of Theorem 4",
    meaning="Theorem 4 holds for every tolerance from this n",
    printed=ceiling(exp(LOG_MIN_N_EXPLICIT.symbol)),
    uses=(LOG_MIN_N_EXPLICIT,),
)

_MEAN_SCORE, _MEAN_SQUARE = (Sum(beta[t] ** power, (t, 1, m)) / m for power in (1, 2))

BEST_PATTERN_SIGNAL = Formula(
    name="best_pattern_signal",
    notation="S^*",
    source="ours, the best pattern law",
    meaning="the largest ρG²/I of a pattern law with the gap Gθ and the divergence rpIθ²",
    printed=n / (n - 1) * (_MEAN_SQUARE - _MEAN_SCORE**2),
)

FORMULAS = formulas_in(globals())

MANY_ITEMS = Hypothesis(f"ν₁ν₂·log n ≥ {_ENOUGH_NATS}", log(n) >= LOG_MIN_N_EXPLICIT.printed)
