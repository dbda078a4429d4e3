"""The paper's quantities and bounds. Every number that the package quotes from it comes from here."""

from sympy import (
    Eq,
    Expr,
    Ge,
    Gt,
    Max,
    Min,
    Piecewise,
    Rational,
    Sum,
    binomial,
    ceiling,
    expand,
    factorial,
    ff,
    log,
    sqrt,
)

from bordatheory import inequalities
from bordatheory.inequalities import applied
from bordatheory.model.formula import Formula, Hypothesis, formulas_in
from bordatheory.numerics.enclosure import Side
from bordatheory.symbols import alpha, beta, delta, error, gamma, k, m, n, nu1, nu2, p, r, t, tolerance

Q = Formula(
    name="q",
    notation="q",
    source="Theorem 2",
    meaning="how many top items a perturbed subset of the hard instance holds",
    printed=Max(1, m - n + k),
)
q = Q.symbol

RHO = Formula(
    name="rho",
    notation=r"\rho",
    source="eq 12",
    meaning="how many m-subsets hold a given item",
    printed=binomial(n - 1, m - 1),
)
rho = RHO.symbol

G = Formula(
    name="g",
    notation="g",
    source="Theorem 2",
    meaning="the hard instance's gap, times ρ/δ",
    printed=n
    / factorial(m)
    * Sum(beta[t] - beta[m - q + t], (t, 1, q))
    * ff(k - 1, q - 1)
    * ff(n - k - 1, m - q - 1),
    uses=(Q,),
)
g = G.symbol

H = Formula(
    name="h",
    notation="h",
    source="Theorem 2",
    meaning="the weighted count of subsets that tell two hard instances apart",
    printed=(
        binomial(k - 1, q - 1) * binomial(n - k, m - q) + binomial(k, q) * binomial(n - k - 1, m - q - 1)
    )
    / binomial(m, q),
    uses=(Q,),
)
h = H.symbol

H_PRODUCT = Formula(
    name="h_product",
    notation="h",
    source="after Theorem 2",
    meaning="the second form of h",
    printed=(n * q + k * (m - 2 * q)) / factorial(m) * ff(k - 1, q - 1) * ff(n - k - 1, m - q - 1),
    uses=(Q,),
)

SPREAD = Formula(
    name="spread",
    notation="D",
    source="eq 27",
    meaning="the denominator of the Hoeffding exponent",
    printed=2 * (1 - beta[m]) ** 2 * (m - 1) / (n - 1) + (n - m) / (n - 1),
)
spread = SPREAD.symbol

P0 = Formula(
    name="p0",
    notation="p_0",
    source="eq 31",
    meaning="the rate at which Theorem 1 changes from Bernstein's bound to Hoeffding's",
    printed=Min(Rational(1, 2), 1 - sqrt(1 - (1 - beta[m]) ** 2 * (m - 1) / (n - 1) - (n - m) / (n - 1) / 2)),
)

# Left unevaluated, since sympy would settle these from the symbols' own assumptions.
POSITIVE_ALPHA = Hypothesis("α > 0", Gt(alpha, 0, evaluate=False))
DELTA_FROM_ZERO = Hypothesis("δ ≥ 0", Ge(delta, 0, evaluate=False))

DELTA_BELOW_ONE = Hypothesis("δ < 1", delta < 1)
INFORMATIVE = Hypothesis("m < n or β_m < 1", spread > 0)
LOW_RATE = Hypothesis("p ≤ p₀", p <= P0.symbol)
PAIRWISE = Hypothesis("m = 2", Eq(m, 2))
TOP_HALF = Hypothesis("2k ≤ n", 2 * k <= n)
SEVEN_ITEMS = Hypothesis("n ≥ 7", n >= 7)
ENOUGH_ROUNDS = Hypothesis("p ≥ log n/(4rh)", p >= log(n) / (4 * r * h))
SMALL_TOLERANCE = Hypothesis("tolerance < min(k, n − k)", tolerance < Min(k, n - k))


def _by_regime(low_rate: Expr, high_rate: Expr) -> Expr:
    return Piecewise((low_rate, LOW_RATE.condition), (high_rate, True))


THRESHOLD = Formula(
    name="threshold",
    notation=r"\Delta_{\min}",
    source="eq 17",
    meaning="the least gap Δ_k of a model in F_k(α)",
    printed=alpha * sqrt(log(n) / (r * p * rho)),
    uses=(RHO,),
    hypotheses=(POSITIVE_ALPHA,),
    safe=Side.UP,
)

# The least mean of W_a − W_b on F_k(α), for a top item a and any other b: eq 52.
_LEAD = r * p * rho * THRESHOLD.printed


def _over_all_pairs(tail: Expr) -> Expr:
    """The union bound, with the tail of one pair written as a power of n."""
    return k * (n - k) * n ** (-(alpha**2) / expand(-(alpha**2) * log(n) / tail.exp))


HOEFFDING = Formula(
    name="hoeffding",
    notation=r"B_{\mathrm{H}}",
    source="Proposition 1, eq 27",
    meaning="Borda's error probability on F_k(α) is at most this",
    # By eq 55, the squares of the terms' widths add up to 2rρD.
    printed=_over_all_pairs(
        applied(inequalities.HOEFFDING_TAIL, deviation=_LEAD, terms=r * rho, width=sqrt(2 * spread))
    ),
    uses=(SPREAD,),
    hypotheses=(POSITIVE_ALPHA, INFORMATIVE),
    safe=Side.UP,
)

BERNSTEIN = Formula(
    name="bernstein",
    notation=r"B_{\mathrm{B}}",
    source="Proposition 2, eq 28",
    meaning="Borda's error probability on F_k(α) is at most this",
    # Lemma 5 takes the whole lead off the variance. Eq 58's last step takes only 2/3 of it, which then cancels.
    printed=_over_all_pairs(
        applied(
            inequalities.BERNSTEIN_TAIL,
            deviation=_LEAD,
            variance=r * p * (2 - p) * rho - 2 * _LEAD / 3,
            excess=2,
        )
    ),
    hypotheses=(POSITIVE_ALPHA, Hypothesis("p ≤ 1/2", p <= Rational(1, 2))),
    safe=Side.UP,
)

THEOREM_1 = Formula(
    name="theorem_1",
    notation="B_1",
    source="Theorem 1, eq 18",
    meaning="Borda's error probability on F_k(α) is at most this",
    printed=_by_regime(BERNSTEIN.printed, HOEFFDING.printed),
    uses=(P0, SPREAD),
    hypotheses=(POSITIVE_ALPHA, INFORMATIVE),
    safe=Side.UP,
)

ALPHA_BAR = Formula(
    name="alpha_bar",
    notation=r"\bar{\alpha}",
    source="Theorem 2",
    meaning="the α up to which Theorem 2 applies",
    printed=sqrt(2) / 7 * g * sqrt(1 / (h * rho)),
    uses=(G, H, RHO),
    safe=Side.DOWN,
)

CONVERSE_SETTING = (TOP_HALF, SEVEN_ITEMS, ENOUGH_ROUNDS)

THEOREM_2 = Formula(
    name="theorem_2",
    notation="B_2",
    source="Theorem 2, eq 19",
    meaning="every estimator errs with at least this probability somewhere on F_k(α)",
    printed=Rational(1, 7),
    uses=(ALPHA_BAR,),
    hypotheses=(*CONVERSE_SETTING, Hypothesis("α ≤ ᾱ", alpha <= ALPHA_BAR.symbol)),
    safe=Side.DOWN,
)

MIN_ROUNDS = Formula(
    name="min_rounds",
    notation=r"r_{\min}",
    source="Theorem 2",
    meaning="the least r that Theorem 2 allows",
    printed=ceiling(log(n) / (4 * p * h)),
    uses=(H,),
)

THEOREM_3 = Formula(
    name="theorem_3",
    notation="B_3",
    source="Theorem 3, eq 34",
    meaning="on F_{k,h}(α), Borda misses more than `tolerance` top items with at most this probability",
    printed=(k - tolerance)
    * (n - k - tolerance)
    * _by_regime(n ** (-(alpha**2) / (4 - 2 * p)), n ** (-(alpha**2) * p / spread)),
    uses=(P0, SPREAD),
    hypotheses=(POSITIVE_ALPHA, INFORMATIVE, SMALL_TOLERANCE),
    safe=Side.UP,
)

ALPHA_BAR_APPROXIMATE = Formula(
    name="alpha_bar_approximate",
    notation=r"\bar{\alpha}_{\nu}",
    source="Theorem 4",
    meaning="the α up to which Theorem 4 applies",
    printed=sqrt(2) / 14 * g * sqrt(nu1 * nu2 / (h * rho)),
    uses=(G, H, RHO),
    safe=Side.DOWN,
)

POSITIVE_TOLERANCE = Hypothesis("tolerance ≥ 1", tolerance >= 1)
_nats = nu1 * nu2 * tolerance * log(n)

FANO_APPROXIMATE = Formula(
    name="fano_approximate",
    notation=r"F_{\nu}",
    source="eq 40",
    meaning="Fano's bound on the error over Theorem 4's family",
    printed=1 - (Rational(3, 4) * _nats + log(2)) / (Rational(9, 10) * _nats),
    hypotheses=(POSITIVE_TOLERANCE,),
    safe=Side.DOWN,
)

THEOREM_4 = Formula(
    name="theorem_4",
    notation="B_4",
    source="Theorem 4, eq 35",
    meaning="for large n, every estimator misses more than `tolerance` top items with at least this probability",
    printed=Rational(1, 7),
    uses=(ALPHA_BAR_APPROXIMATE,),
    hypotheses=(
        Hypothesis("ν₁, ν₂ < 1", (nu1 < 1) & (nu2 < 1)),
        Hypothesis(
            "2·tolerance·(1 + ν₂) ≤ min(n − k, k, n^(1−ν₁))",
            2 * tolerance * (1 + nu2) <= Min(n - k, k, n ** (1 - nu1), evaluate=False),
        ),
        ENOUGH_ROUNDS,
        Hypothesis("α ≤ ᾱ", alpha <= ALPHA_BAR_APPROXIMATE.symbol),
    ),
    safe=Side.DOWN,
)

HARD_GAP = Formula(
    name="hard_gap",
    notation=r"\Delta_k",
    source="Lemma 6, eq 60",
    meaning="the gap of eq 59's hard instance",
    printed=g / rho * delta,
    uses=(G, RHO),
    hypotheses=(DELTA_FROM_ZERO, Hypothesis("δ ≤ 1", delta <= 1)),
)

KL_BOUND = Formula(
    name="kl_bound",
    notation=r"K",
    source="Proposition 3, eq 61",
    meaning="the divergence between two members of eq 59's family is at most this",
    printed=r * p * h * 4 * delta**2 / (1 - delta**2),
    uses=(H,),
    hypotheses=(DELTA_FROM_ZERO, DELTA_BELOW_ONE),
    safe=Side.UP,
)

FANO = Formula(
    name="fano",
    notation="F",
    source="eq 62",
    meaning="Fano's bound on the error over eq 59's family",
    printed=applied(inequalities.FANO_INEQUALITY, divergence=KL_BOUND.symbol, members=n - k + 1),
    uses=(KL_BOUND,),
    hypotheses=KL_BOUND.hypotheses,
    safe=Side.DOWN,
)

ALPHA_ASYMPTOTIC = Formula(
    name="alpha_asymptotic",
    notation=r"\alpha_{\infty}",
    source="eq 25",
    meaning="above this α, Borda's error vanishes as n grows with m fixed",
    printed=_by_regime(2 * sqrt(2 - p), sqrt(2 / p)),
    uses=(P0,),
    safe=Side.UP,
)

ALPHA_UPPER = Formula(
    name="alpha_upper",
    notation=r"\alpha_{\gamma}",
    source="eq 26",
    meaning="above this α, Borda's error is below n^(−γ)",
    printed=_by_regime(sqrt((2 + gamma) * (4 - 2 * p)), sqrt((2 + gamma) / p * spread)),
    uses=(P0, SPREAD),
    hypotheses=(INFORMATIVE,),
    safe=Side.UP,
)

ALPHA_AT_ERROR = Formula(
    name="alpha_at_error",
    notation=r"\alpha_{\varepsilon}",
    source="eq 18, solved for α",
    meaning="the α at which Theorem 1 equals `error`",
    printed=sqrt(log(k * (n - k) / error) / log(n) * _by_regime(4 - 2 * p, spread / p)),
    uses=(P0, SPREAD),
    hypotheses=(INFORMATIVE, Hypothesis("error < 1", error < 1)),
    safe=Side.UP,
)

PAIRWISE_THRESHOLD = Formula(
    name="pairwise_threshold",
    notation=r"\Delta_{\min}^{(1)}",
    source="Shah and Wainwright, as quoted before eq 21",
    meaning="the least gap of a model in their class F_k^(1)(α)",
    printed=alpha * sqrt(log(n) / (r * p * (n - 1))) * sqrt(n / (n - 1)),
    hypotheses=(PAIRWISE, POSITIVE_ALPHA),
    safe=Side.UP,
)

PAIRWISE_UPPER = Formula(
    name="pairwise_upper",
    notation=r"B_{\mathrm{SW}}",
    source="Shah and Wainwright, as quoted in eq 21",
    meaning="Borda's error probability on F_k^(1)(α) is at most this",
    printed=n ** (-(alpha**2) / 4 + 2),
    hypotheses=(PAIRWISE, Hypothesis("α ≥ 8", alpha >= 8)),
    safe=Side.UP,
)

PAIRWISE_ALPHA_UPPER = Formula(
    name="pairwise_alpha_upper",
    notation=r"\alpha_{\mathrm{SW}}",
    source="Shah and Wainwright, as quoted in Section III-B",
    meaning="their α = 8, for an error below n^(−14), on the scale of F_k(α)",
    printed=8 * sqrt(n / (n - 1)),
    hypotheses=(PAIRWISE,),
    safe=Side.UP,
)

PAIRWISE_ALPHA_LOWER = Formula(
    name="pairwise_alpha_lower",
    notation=r"\bar{\alpha}_{\mathrm{SW}}",
    source="Shah and Wainwright, as quoted in Section III-B",
    meaning="their α = 1/7, for an error of at least 1/7, on the scale of F_k(α)",
    printed=sqrt(n / (n - 1)) / 7,
    hypotheses=(PAIRWISE, SEVEN_ITEMS, Hypothesis("p ≥ log n/(2rn)", p >= log(n) / (2 * r * n))),
    safe=Side.DOWN,
)

FORMULAS = formulas_in(globals())
