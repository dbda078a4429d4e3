"""Our sharper forms of two of the paper's statements, which its proof in Coq gives."""

from sympy import ceiling, exp, log

from bordatheory.model.formula import Formula, Hypothesis, formulas_in
from bordatheory.numerics.enclosure import Side
from bordatheory.paper import formulas as paper
from bordatheory.symbols import delta, n, nu1, nu2, p, r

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

FORMULAS = formulas_in(globals())

MANY_ITEMS = Hypothesis(f"ν₁ν₂·log n ≥ {_ENOUGH_NATS}", log(n) >= LOG_MIN_N_EXPLICIT.printed)
