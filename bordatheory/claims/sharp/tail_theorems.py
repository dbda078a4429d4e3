"""The two forms of the upper bound, as they are printed for Coq. A figure is confirmed against these."""

from sympy import And, Eq, Implies, Max, Min, Or, exp, symbols

from bordatheory.checking.statement import Statement, Subject
from bordatheory.symbols import beta, k, m, n, tolerance

c, least_gap, model_gap, count_error = symbols("c least_gap model_gap count_error", real=True)
w = symbols("w", positive=True)
lead, E, ell, F1, F2, F_all = symbols("lead E ell F1 F2 F_all", real=True)

_CLASS = (
    tolerance < Min(k, n - k),
    least_gap <= model_gap,
    1 - c <= w,
    c - beta[m] <= w,
    Eq(lead, least_gap / w),
    Eq(ell, Max(1, (1 - beta[m]) / w)),
)
_PREMISES = ("is_count d c est", "is_model M", "is_top (tau M) top")
_NOTATION = {
    least_gap: r"\Delta",
    model_gap: r"\Delta_M",
    count_error: r"\mathbb{P}[\text{error}]",
    lead: "D",
    ell: r"\ell",
    F_all: "F",
}
_MEANING = (
    r"$M$ is any model and $\Delta_M$ its corrected gap; the count gives $\beta_t - c$ for place $t$, with any "
    r"rule for ties; $E$ is the exposure; $F_1$, $F_2$ and $F$ add up the weights of the leaders, the trailers "
    "and both; "
)
_ABOUT = {count_error: "error_in d M est tolerance top", model_gap: "corrected_gap tolerance M"}
_SCORES, _LEADERS, _TRAILERS = "(scaled c w)", "(k - tolerance)", "(n - (k + tolerance))"
_HIGH = f"(score_limit {_SCORES} lead {_TRAILERS} {_LEADERS})"
_MINUS_LOW = f"(score_limit (fun t => - scaled c w t) lead {_LEADERS} {_TRAILERS})"


def _weights(phi: str, items: str, price: str = "0 (fun=> 0)") -> str:
    return rf"weights E ({phi} \o scaled c w) {price} {items}"


lam, omega, mu_leader, mu_trailer = symbols("lambda omega mu_leader mu_trailer", nonnegative=True)
nu, c1, c2, c3, sampled, step, high, low = symbols("nu c1 c2 c3 sampled step High Low", real=True)
overlap, exponent, K, B1, B2, B3, F0 = symbols("overlap Lambda K B1 B2 B3 F0", real=True)
_PHI = "quadratic square linear"


def _kind(shift: str, largest: str) -> str:
    bracket = f"pair_bracket (excess lambda omega) ({_PHI}) nu mu_leader mu_trailer {shift}"
    return f"idle d (2 - eta) * excess lambda omega (- {shift}) + over_places {_SCORES} ({largest.format(bracket)})"


_BRACKETS = overlap * B1 + (1 - overlap) * (B2 + B3)
PAIR_TAILS = Statement(
    count_error <= K * exp(E * exponent) * Min(F1 * F2, F0 * (F_all - F0)),
    assuming=(
        *_CLASS,
        lam + nu >= 0,
        Implies(sampled > 0, Eq(c2, c1) & Eq(c3, c1)),
        Eq(step, (2 - sampled) * ell),
        Implies(omega > 0, step < E * lead),
        Eq(overlap, (m - 1) / (n - 1)),
        Eq(exponent, mu_trailer * high - mu_leader * low - (lam + nu) * lead + _BRACKETS),
        Eq(F0, Min(F1, F2, F_all / 2)),
    ),
    about=Subject(
        notation=_NOTATION
        | {overlap: r"\eta", step: "b", high: "H_1", low: "L_1", sampled: r"\mathbb{1}_N"}
        | {mu_leader: r"\mu", mu_trailer: r"\mu'"},
        meaning=_MEANING
        + r"$\mathbb{1}_N$ is 1 for $N$ rankings, where $E$ counts one more if $\omega > 0$, and "
        r"0 in rounds; $K$ is the tail lemma's factor; $H_1$ and $L_1$ limit the scores; and $B_j$ is the largest "
        r"bracket of the rankings of kind $j$, with the shift $c_j$",
        variables="square linear d est M top",
        premises=_PREMISES,
        definitions=_ABOUT
        | {
            sampled: "if d is at_random _ then 1 else 0",
            E: "pair_exposure d omega",
            K: "overshoot lambda omega (E * lead) step (2 * ell)",
            high: f"{_HIGH} 1",
            low: f"- {_MINUS_LOW} 1",
            B1: _kind("c1", f"fun y => over_places {_SCORES} ({{}} y)"),
            B2: _kind("c2", "{} 0"),
            B3: _kind("c3", "fun y => {} y 0"),
            F1: _weights(_PHI, _LEADERS, f"mu_leader {_MINUS_LOW}"),
            F2: _weights(_PHI, _TRAILERS, f"mu_trailer {_HIGH}"),
            F_all: _weights(_PHI, f"({_LEADERS} + {_TRAILERS})"),
        },
    ),
)

lam1, lam2, omega1, omega2 = symbols("lambda1 lambda2 omega1 omega2", nonnegative=True)
nu1, nu2, share, joint, A, A1, A2 = symbols("nu1 nu2 share joint A A1 A2", real=True)
square1, square2, linear1, linear2 = symbols("square1 square2 linear1 linear2", real=True)
_PHI1, _PHI2 = "quadratic square1 linear1", "quadratic square2 linear2"
_H, _L = f"{_HIGH} 1", f"- {_MINUS_LOW} 1"

ITEM_TAILS = Statement(
    count_error <= A * F_all + (A1 - A) * F1 + (A2 - A) * F2,
    assuming=(
        *_CLASS,
        lam1 + nu1 >= 0,
        lam2 + nu2 >= 0,
        Implies(omega1 > 0, ell < E * share * lead),
        Implies(omega2 > 0, ell < E * (1 - share) * lead),
        Or(Eq(joint, 0), And(Eq(joint, 1), Eq(square2, square1), Eq(linear2, linear1))),
        Eq(A, joint * Min(A1, A2)),
    ),
    about=Subject(
        notation=_NOTATION
        | {share: r"\gamma", joint: "J", square1: r"\varphi_2", linear1: r"\varphi_1"}
        | {square2: r"\varphi'_2", linear2: r"\varphi'_1"},
        meaning=_MEANING
        + r"and $A_1$ and $A_2$ are the factors of a leader's and of a trailer's tail, up to a "
        r"line that leaves the leaders the share $\gamma$ of the gap",
        variables="c1 c2 d est M top",
        premises=_PREMISES,
        definitions=_ABOUT
        | {
            E: "exposure d",
            A1: f"item_factor d {_SCORES} ({_PHI1}) (-1) (share * lead) (- ({_L})) (- {_H} - lead) "
            "lambda1 omega1 nu1 c1",
            A2: f"item_factor d {_SCORES} ({_PHI2}) 1 ((1 - share) * lead) ({_L} - lead) ({_H}) "
            "lambda2 omega2 nu2 c2",
            F1: _weights(_PHI1, _LEADERS),
            F2: _weights(_PHI2, _TRAILERS),
            F_all: _weights(_PHI1, f"({_LEADERS} + {_TRAILERS})"),
        },
    ),
)
