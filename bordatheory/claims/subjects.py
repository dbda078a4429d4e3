"""What the paper's results are about, for a reader and in the terms of Definitions.v."""

from dataclasses import replace

from sympy import Basic, Symbol, symbols

from bordatheory.checking.statement import Statement, Subject
from bordatheory.model.formula import Formula, Hypothesis
from bordatheory.paper import formulas as paper

borda_error, worst_error, model_gap, kl, constant = symbols(
    "borda_error worst_error model_gap divergence constant", real=True
)
w_a, w_b, tau_a, tau_b = symbols("w_a w_b tau_a tau_b", real=True)
distance = Symbol("distance", integer=True, nonnegative=True)

IN_CLASS = model_gap >= paper.THRESHOLD.symbol

_KL = r"D_{\mathrm{KL}}"
_WRONG = r"\mathbb{{P}}_M[{}{{S}}_k \ne S_k^*]"
_FAR = r"\mathbb{{P}}_M[D_H({}{{S}}_k, S_k^*) > 2h_{{\mathrm{{tol}}}}]"
_TILDE, _HAT = r"\tilde", r"\hat"
_MEMBER = r"eq 59's model with the top set $\{1, \dots, k-1, a\}$, for $k \le a \le n$"

BORDA = Subject(
    notation={borda_error: _WRONG.format(_TILDE), model_gap: r"\Delta_k"},
    meaning=r"$M$ is any model, with the gap $\Delta_k$ and the top set $S_k^*$, and $\tilde{S}_k$ is Borda's "
    "answer under any rule for ties",
    variables="borda M top",
    premises=("is_borda borda", "is_model M", "is_top (tau M) top"),
    definitions={borda_error: "error M borda 0 top", model_gap: "gap M"},
)

TOLERANT_BORDA = Subject(
    notation={borda_error: _FAR.format(_TILDE), model_gap: r"\Delta_{k,h}"},
    meaning=r"$M$ is any model, with a top set $S_k^*$, $\tilde{S}_k$ is Borda's answer under any rule for ties, "
    r"and $\Delta_{k,h}$ is eq 32's gap, as printed or as corrected",
    variables="Delta borda M top",
    premises=(r"(Delta = printed_gap tolerance \/ Delta = corrected_gap tolerance)", *BORDA.premises),
    definitions={borda_error: "error M borda tolerance top", model_gap: "Delta M"},
)


def _bounds_every_error(gap: str, tolerance: str) -> str:
    """The supremum is at least a value exactly when every upper bound is."""
    return (
        f"(forall M top, is_model M -> Printed.threshold alpha <= {gap} M -> 0 < gap M -> is_top (tau M) top ->\n"
        f"    error M est {tolerance} top <= worst_error)"
    )


ANY_ESTIMATOR = Subject(
    notation={worst_error: r"\sup_M " + _WRONG.format(_HAT)},
    meaning=r"$\hat{S}_k$ is any estimator, randomised or not, and $M$ runs over the models with "
    r"$\Delta_k \ge \Delta_{\min}$",
    uses=(paper.THRESHOLD,),
    variables="est",
    premises=("is_estimator est", _bounds_every_error("gap", "0")),
)

TOLERANT_ESTIMATOR = Subject(
    notation={worst_error: r"\sup_M " + _FAR.format(_HAT)},
    meaning=r"$\hat{S}_k$ is any estimator, randomised or not, $M$ runs over the models with "
    r"$\Delta_{k,h} \ge \Delta_{\min}$, and $\Delta_{k,h}$ is eq 32's gap, as corrected or, for a tolerance "
    "of at least 1, as printed",
    uses=(paper.THRESHOLD,),
    variables="Delta est",
    premises=(
        r"(Delta = printed_gap tolerance /\ (1 <= tolerance)%N \/ Delta = corrected_gap tolerance)",
        "is_estimator est",
        _bounds_every_error("Delta", "tolerance"),
    ),
)

TOLERANT_ESTIMATOR_AT_LARGE_N = replace(
    TOLERANT_ESTIMATOR,
    notation={**TOLERANT_ESTIMATOR.notation, constant: r"c(\nu_1, \nu_2)"},
    meaning=TOLERANT_ESTIMATOR.meaning + r"; $c$ is a constant that depends on $\nu_1$ and $\nu_2$ alone",
    definitions={constant: "exp (8 / (nu1 * nu2))"},
)

PLACKETT_LUCE = Subject(
    notation={w_a: "w_a", w_b: "w_b", tau_a: r"\tau_a", tau_b: r"\tau_b"},
    meaning="$a$ and $b$ are any two items of a Plackett-Luce model with positive weights $w$, under any scoring "
    "vector",
    variables="w a b",
    premises=(r"(forall x, x \in items -> 0 < w x)", r"a \in items", r"b \in items"),
    definitions={w_a: "w a", w_b: "w b", tau_a: "tau (plackett_luce w) a", tau_b: "tau (plackett_luce w) b"},
)

HARD_MEMBER = Subject(
    notation={model_gap: r"\Delta_k"},
    meaning=rf"$\Delta_k$ is the gap of {_MEMBER}",
    variables="a",
    premises=(r"a \in range k n",),
    definitions={model_gap: "gap (hard delta (star a))"},
)

TWO_MEMBERS = Subject(
    notation={kl: _KL + r"(P^a \| P^b)"},
    meaning=rf"$P^a$ is the law of the sample under {_MEMBER}, and $b$ is another such item",
    variables="a b",
    premises=(r"a \in range k n", r"b \in range k n", "a != b"),
    definitions={kl: "KL (hard delta (star a)) (hard delta (star b))"},
    meaningful=("KL_is_finite (hard delta (star a)) (hard delta (star b))",),
)

TWO_TOP_SETS = Subject(
    notation={kl: _KL + r"(P^A \| P^B)", distance: "D_H(A, B)"},
    meaning="$P^A$ is the law of the sample under eq 59's model with the top set $A$, and $A$ and $B$ are any two "
    "sets of $k$ items",
    variables="A B",
    premises=(r"A \in subsets k items", r"B \in subsets k items"),
    definitions={kl: "KL (hard delta A) (hard delta B)", distance: "hamming A B"},
    meaningful=("KL_is_finite (hard delta A) (hard delta B)",),
)


def upper_bound(bound: Formula, about: Subject = BORDA) -> Statement:
    """The statement that Borda's error is at most this formula, under its hypotheses."""
    return Statement(borda_error <= bound.printed, assuming=(*bound.hypotheses, IN_CLASS), about=about)


def lower_bound(bound: Formula, about: Subject, *further: Basic | Hypothesis) -> Statement:
    """The statement that every estimator's worst error is at least this formula, under its hypotheses."""
    assuming = (paper.POSITIVE_ALPHA, *bound.hypotheses, *further)
    return Statement(worst_error >= bound.printed, assuming=assuming, about=about)
