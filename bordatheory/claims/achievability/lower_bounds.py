"""Theorems 2 and 4, against the least error that any estimator can have on their hard families."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from flint import arb

from bordatheory.checking.cases import case, compare, on_cases
from bordatheory.checking.claim import Case, Claim, Correction, Origin, Severity, SignedCase, Verdict
from bordatheory.checking.coq.record import Coq
from bordatheory.claims import subjects
from bordatheory.claims.achievability.approximate import every_split, printed_gap
from bordatheory.claims.achievability.construction import differing_pair
from bordatheory.exact.bayes import bayes_error, hard_family_bayes_error
from bordatheory.exact.symmetric import hard_divergence, hard_scores
from bordatheory.model.formula import Formula
from bordatheory.model.point import Point
from bordatheory.model.ranking_models import HardInstance
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import to_fmpq
from bordatheory.numerics.enclosure import Enclosure, Side, certify, round_to_digits
from bordatheory.paper import formulas as paper
from bordatheory.paper import packing, refinements
from bordatheory.paper.bounds import bounds
from bordatheory.symbols import n

_DIGITS = 4
_HALF = Fraction(1, 2)

# n, m, k, p, r. A rate of 7/50 is about the least that Theorem 2 allows at n = 7, and makes δ largest.
_EXACT = (
    (7, 2, 1, 1, 1),
    (7, 2, 2, 1, 1),
    (7, 2, 3, "7/50", 1),
    (7, 2, 3, 1, 1),
    (7, 2, 3, 1, 3),
    (7, 5, 3, 1, 1),
    (7, 7, 1, 1, 2),
    (7, 7, 2, 1, 6),
    (8, 2, 4, "1/2", 1),
    (8, 2, 4, 1, 2),
    (10, 2, 5, 1, 1),
    (12, 2, 6, 1, 1),
)
_EXACT_DEEP = ((7, 2, 1, "7/50", 1), (7, 2, 3, 1, 5), (7, 6, 3, 1, 2), (7, 7, 3, 1, 9), (11, 2, 2, 1, 1))

_DISJOINT = ((6, 2, 3, "1/4", 1), (6, 2, 3, 1, 2), (6, 3, 3, 1, 1), (6, 6, 3, 1, 5), (9, 2, 3, 1, 1))
_DISJOINT_DEEP = ((7, 4, 3, 1, 2), (9, 2, 3, "1/4", 1), (12, 2, 3, 1, 1))

# n, m, k, p, r, and the tolerance.
_LARGE = (
    (3000, 2, 100, 1, 1, 17),
    (3000, 3, 2900, "1/10", 1, 17),
    (10**6, 5, 500_000, "1/5", 3, 10),
    (10**6, 50, 999_970, 1, 10**6, 10),
    (10**57, 2, 3, "1/2", 1, 1),
    (10**300, 4, 10**299, 1, 1, 2),
)
# The least n with log n ≥ 32.
_LEAST_N = 78_962_960_182_681
_EXPLICIT = (
    (_LEAST_N, 2, 3, 1, 1, 1),
    (_LEAST_N, 3, _LEAST_N - 6, "1/2", 1, 2),
    (10**20, 5, 10**19, 1, 3, 3),
)
BAYES_ERROR = "exact Bayes error of eq 59's family at the largest α"
_FANO = "Fano's bound with exact divergences at large n"


def hardest(setting: Setting, alpha_bar: Formula, **values: Fraction | int) -> dict[str, Fraction]:
    """An α just below ᾱ, and a δ just large enough to put the hard instance in the class of ᾱ itself."""
    point = Point(setting, alpha=1, **values)
    top, rest = hard_scores(HardInstance.member(setting.n, setting.m, setting.k, 1), setting.beta)
    delta = certify(lambda: point.raw(alpha_bar) * point.raw(paper.THRESHOLD) / to_fmpq(top - rest))
    return {
        "alpha": Fraction(round_to_digits(point.real(alpha_bar).lower, _DIGITS, Side.DOWN)),
        "delta": Fraction(round_to_digits(delta.upper, _DIGITS, Side.UP)),
    }


def _out_of_reach(**inputs: Any) -> Case:
    """Each design here is meant to meet the theorem's hypotheses, so one that does not leaves it undecided."""
    return SignedCase(inputs=inputs, actual=0, relation=">=", printed=0, sign=None)


def _at_least(estimate: Fraction | Enclosure, bound: Fraction, **inputs: Any) -> Case:
    """An estimate from below, or a size under the theorem's constant, can support it but never refute it."""
    supports = compare(estimate, bound) in (0, 1)
    return case(estimate, ">=", bound, **inputs) if supports else _out_of_reach(**inputs)


def theorem_2_cases(
    deep: bool, alpha_bar: Formula | None = None, bound: Formula | None = None, **values: Fraction
) -> Iterator[Case]:
    """By default, ᾱ and the bound are the paper's."""
    bound = bound or paper.THEOREM_2
    for setting in (Setting(*design) for design in _EXACT + (_EXACT_DEEP if deep else ())):
        chosen = hardest(setting, alpha_bar or paper.ALPHA_BAR, **values)
        point, inputs = Point(setting, **chosen), {**setting.inputs, **values, **chosen}
        if chosen["delta"] >= 1 or point.unmet(bound):
            yield _out_of_reach(**inputs)
            continue
        error = hard_family_bayes_error(setting, chosen["delta"])
        yield case(error, ">=", point.rational(bound), **inputs)


THEOREM_2 = Claim(
    id="theorem-2",
    source="Theorem 2",
    equations=(19,),
    statement=subjects.lower_bound(paper.THEOREM_2, subjects.ANY_ESTIMATOR),
    rests_on=("lemma-6", "kl-any-top-sets"),
    printed_proof=("proposition-3", "eq-62", "eq-63", "eq-64"),
    check=on_cases(theorem_2_cases, BAYES_ERROR),
    proof=Coq("theorem_2"),
    note=r"$\alpha > 0$ is printed only in Theorem 1. The Coq statement covers every $\alpha$, if $\beta_m < 1$.",
)


def disjoint_cases(deep: bool) -> Iterator[Case]:
    """Sizes far below the theorem's constant, where disjoint top sets still make a packing."""
    constants: dict[str, Fraction | int] = {"tolerance": 1, "nu1": Fraction(1, 3), "nu2": _HALF}
    for setting in (Setting(*design) for design in _DISJOINT + (_DISJOINT_DEEP if deep else ())):
        chosen = hardest(setting, paper.ALPHA_BAR_APPROXIMATE, **constants)
        point = Point(setting, **chosen, **constants)
        if chosen["delta"] >= 1 or point.unmet(paper.THEOREM_4):
            yield _out_of_reach(**setting.inputs, **chosen)
            continue
        ends = range(setting.k, setting.n + 1, setting.k)
        tops = tuple(tuple(range(end - setting.k + 1, end + 1)) for end in ends)
        models = [HardInstance(setting.n, setting.m, top, chosen["delta"]) for top in tops]
        error = bayes_error(models, tops, setting.p, setting.r, tolerance=1)
        inputs = {**setting.inputs, **constants, **chosen, "top_sets": tops}
        yield _at_least(error, point.rational(paper.THEOREM_4), **inputs)


def _fano_with_exact_divergence(setting: Setting, delta: Fraction, point: Point) -> Enclosure:
    swaps = range(1, int(point.rational(packing.PACKING_WEIGHT)) + 1)
    divergences = [hard_divergence(*differing_pair(setting, delta, d), setting.p, setting.r) for d in swaps]
    largest = max(divergences, key=float)
    return certify(lambda: 1 - (largest.ball() + arb(2).log()) / packing.packing_nats(point), Side.DOWN)


def _large_cases(designs: Iterable[tuple[Any, ...]]) -> Iterator[Case]:
    """Sizes at which `bounds` gives the theorem's lower bound."""
    for *design, tolerance in designs:
        setting = Setting(*design)
        constants: dict[str, Fraction | int] = {"tolerance": tolerance, "nu1": _HALF, "nu2": _HALF}
        chosen = hardest(setting, paper.ALPHA_BAR_APPROXIMATE, **constants)
        lower = bounds(**setting.inputs, alpha=chosen["alpha"], tolerance=tolerance)[0].lower
        if lower is None or chosen["delta"] >= 1:
            yield _out_of_reach(**setting.inputs, **chosen)
            continue
        error = _fano_with_exact_divergence(setting, chosen["delta"], Point(setting, **constants))
        yield _at_least(error, lower, **setting.inputs, **constants, **chosen)


THEOREM_4_EXPLICIT = Claim(
    id="theorem-4-explicit",
    origin=Origin.OURS,
    source="Theorem 4, with our constant",
    statement=subjects.lower_bound(paper.THEOREM_4, subjects.TOLERANT_ESTIMATOR, refinements.MANY_ITEMS),
    rests_on=("lemma-6", "kl-any-top-sets"),
    check=on_cases(lambda _: _large_cases(_EXPLICIT), _FANO),
    proof=Coq("theorem_4_explicit"),
    note=r"At $\nu_1 = \nu_2 = 1/2$ this asks for $n \ge 7.9 \cdot 10^{13}$, where eq 40 asks for "
    r"$1.56 \cdot 10^{56}$ at a tolerance of 1.",
)


def theorem_4_cases(deep: bool) -> Iterator[Case]:
    """Theorem 4's bound against small families, and then at large n."""
    yield from disjoint_cases(deep)
    yield from _large_cases(_LARGE)


THEOREM_4 = Claim(
    id="theorem-4",
    source="Theorem 4",
    equations=(35,),
    statement=subjects.lower_bound(
        paper.THEOREM_4,
        subjects.TOLERANT_ESTIMATOR_AT_LARGE_N,
        paper.POSITIVE_TOLERANCE,
        n > subjects.constant,
    ),
    rests_on=("theorem-4-explicit",),
    printed_proof=("lemma-2", "theorem-4-construction", "eq-36", "eq-37", "eq-40"),
    check=on_cases(theorem_4_cases, f"exact Bayes error at small n, and {_FANO}"),
    proof=Coq("theorem_4"),
    note="A tolerance of at least 1 is not printed, and is needed only with the printed gap: see theorem-4-at-0. "
    "The constant is not stated; theorem-4-explicit gives one.",
)


def _empty_class_cases(deep: bool) -> Iterator[Case]:
    """The theorem needs a model in its class, and so one whose printed gap is above 0."""
    for instance in every_split(deep):
        gap = printed_gap(instance.scores.values(), instance.setting.k, 0)
        yield case(gap, ">", 0, **instance.inputs, tolerance=0)


THEOREM_4_AT_0 = Claim(
    id="theorem-4-at-0",
    source="Theorem 4, with the gap of eq 32",
    statement=r"Every estimator has $\sup_{M \in \mathcal{F}_{k,h}(\alpha)} \mathbb{P}_M[D_H(\hat{S}_k, S_k^*) > 2h] "
    r"\ge 1/7$.",
    hypotheses=(
        "those of Theorem 4, which allow $h = 0$",
        r"$h = 0$ and $\alpha > 0$",
        "eq 32's gap as printed",
    ),
    rests_on=("delta-k-h",),
    check=on_cases(_empty_class_cases, "exact scores of small models"),
    expected=Verdict.REFUTED,
    correction=Correction(
        statement=r"Ask for $h \ge 1$, or correct the gap. With $\Delta_{k,h} = \tau_{(k-h)} - \tau_{(k+h+1)}$, "
        r"Theorem 4 holds at $h = 0$ too.",
        check=on_cases(
            lambda deep: theorem_2_cases(deep, paper.ALPHA_BAR_APPROXIMATE, nu1=_HALF, nu2=_HALF),
            BAYES_ERROR,
        ),
        downstream="This is the one case in which a main result fails as printed. The Coq statement of theorem-4 "
        "covers both repairs.",
        severity=Severity.GAP,
        same_slip_as="delta-k-h",
    ),
    note=r"The witness tests what the bound needs: a member of the class, and so $\Delta_{k,0} > 0$. It is one "
    r"model, but $\tau_{(k)} - \tau_{(k)}$ is "
    "0 in all of them. So the class is empty, as Coq confirms, and no supremum over it reaches $1/7$.",
)
