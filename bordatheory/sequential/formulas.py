"""The second paper's quantities, and the stopping threshold that we chose in place of its lost one."""

from sympy import Eq, Expr, IndexedBase, Min, Piecewise, Rational, Sum, Symbol, log, sqrt, symbols

from bordatheory.model.formula import Formula, Hypothesis, formulas_in
from bordatheory.numerics.enclosure import Side
from bordatheory.symbols import alpha, delta, n, t

K = Symbol("K", integer=True, positive=True)
delta0, delta1 = symbols("delta0 delta1", positive=True)
adjacent = IndexedBase("P", positive=True)
"""`P[t]` is the chance that the item in place t beats the item in place t + 1."""

PRIOR_PRECISION = 30
LINE_SHARE = Rational(1, 8)

LEVEL = Hypothesis("0 < α < 1", alpha * (1 - alpha) > 0)
ERROR_LEVEL = Hypothesis("0 < δ < 1", delta * (1 - delta) > 0)


def _mixture(level: Expr) -> Expr:
    return sqrt(2 * (n + PRIOR_PRECISION) * log(1 + sqrt(1 + n / PRIOR_PRECISION) / (2 * level)))


def _line(level: Expr) -> Expr:
    return (log(1 / level) + n * log(Rational(5, 3))) / log(3)


def _inverse_divergence(chance: Expr) -> Expr:
    divergence = chance * log(2 * chance) + (1 - chance) * log(2 * (1 - chance))
    return Piecewise((1 / log(2), Eq(chance, 1)), (1 / divergence, True))


STOPPING_THRESHOLD = Formula(
    name="stopping_threshold",
    notation=r"s'_n(\alpha)",
    source="ours, for the second paper's Algorithm 1",
    meaning="the worse item of a pair ever leads by this much, after n comparisons, with probability at most α",
    printed=Min(_mixture((1 - LINE_SHARE) * alpha), _line(LINE_SHARE * alpha)),
    hypotheses=(LEVEL,),
    safe=Side.UP,
)

FIXED_THRESHOLD = Formula(
    name="fixed_threshold",
    notation=r"s^{\mathrm{fix}}_n(\alpha)",
    source="Hoeffding's inequality",
    meaning="the same for one n chosen in advance; it fails as a stopping rule",
    printed=sqrt(2 * n * log(1 / alpha)),
    hypotheses=(LEVEL,),
    safe=Side.UP,
)

UNION_THRESHOLD = Formula(
    name="union_threshold",
    notation=r"s^{\mathrm{union}}_n(\alpha)",
    source="the baselines of the second paper's Table 1",
    meaning="Hoeffding's threshold made valid for every n by a union bound",
    printed=FIXED_THRESHOLD.printed.subs(alpha, alpha / (4 * n**2)),
    hypotheses=(LEVEL,),
    safe=Side.UP,
)

CHAIN_LEVEL = Formula(
    name="chain_level",
    notation=r"\alpha_K",
    source="ours, the chain method",
    meaning="the level at which the chain method settles a pair",
    printed=delta / (K * (K - 1) / 2 + 1),
    hypotheses=(ERROR_LEVEL,),
    safe=Side.DOWN,
)

VERIFICATION_LEVEL = Formula(
    name="verification_level",
    notation=r"\delta_2",
    source="second paper, Algorithm 2",
    meaning="the level at which Algorithm 2 accepts a pair of neighbours",
    printed=(1 - delta0) * (1 - delta1) * delta / delta0,
    hypotheses=(ERROR_LEVEL, Hypothesis("δ₀ < 1", delta0 < 1), Hypothesis("δ₁ < 1", delta1 < 1)),
    safe=Side.DOWN,
)

HARDNESS = Formula(
    name="hardness",
    notation="H",
    source="second paper, Table 1 (inferred)",
    meaning="the sum of 1/KL(P_t, 1/2), where the item in place t beats the next with chance P_t > 1/2",
    printed=Sum(_inverse_divergence(adjacent[t]), (t, 1, K - 1)),
)

REFERENCE = Formula(
    name="reference",
    notation=r"H \log(1/\delta)",
    source="second paper, Table 1 (inferred)",
    meaning="the yardstick for the number of comparisons",
    printed=HARDNESS.symbol * log(1 / delta),
    uses=(HARDNESS,),
    hypotheses=(ERROR_LEVEL,),
)

FORMULAS = formulas_in(globals())
