"""Section IV's gap Δ_{k,h}, and the steps from Theorem 1 to Theorem 3."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import permutations, product

from sympy import Eq, Symbol

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Correction, Severity, Verdict
from bordatheory.checking.evaluation import evaluated
from bordatheory.claims.small_models import Instance, noisy_order, sizes, small_models
from bordatheory.exact.literal import score_gap
from bordatheory.model.point import Point
from bordatheory.model.setting import Setting
from bordatheory.paper import formulas as paper
from bordatheory.symbols import alpha


def printed_gap(scores: Iterable[Fraction], k: int, tolerance: int) -> Fraction:
    """τ_(k−h) − τ_(k+h)."""
    ordered = sorted(scores, reverse=True)
    return ordered[k - tolerance - 1] - ordered[k + tolerance - 1]


def _splits(largest: int) -> Iterator[tuple[int, int, int]]:
    for items in range(2, largest + 1):
        yield from ((items, top, h) for top in range(1, items) for h in range(min(top, items - top)))


def every_split(deep: bool) -> Iterator[Instance]:
    """Small models, each with every k."""
    for items, size in sizes(6 if deep else 4):
        models = dict.fromkeys([noisy_order(items, size, Fraction(3, 4)), *small_models(items, size, deep)])
        yield from (
            Instance(Setting(items, size, top), model) for top, model in product(range(1, items), models)
        )


def _next_score_gap(instance: Instance) -> Fraction:
    """Δ_k of eq 16."""
    last_in, first_out = instance.order[instance.setting.k - 1 : instance.setting.k + 1]
    return instance.scores[last_in] - instance.scores[first_out]


def _printed_gap_cases(deep: bool) -> Iterator[Case]:
    for instance in every_split(deep):
        printed = printed_gap(instance.scores.values(), instance.setting.k, 0)
        yield case(_next_score_gap(instance), "==", printed, **instance.inputs, tolerance=0)


def _corrected_gap_cases(deep: bool) -> Iterator[Case]:
    for instance in every_split(deep):
        scores, top = instance.scores.values(), instance.setting.k
        yield case(_next_score_gap(instance), "==", score_gap(scores, top, 0), **instance.inputs, tolerance=0)
        for h in range(min(top, instance.setting.n - top)):
            yield case(
                printed_gap(scores, top, h), "<=", score_gap(scores, top, h), **instance.inputs, tolerance=h
            )


DELTA_K_H = Claim(
    id="delta-k-h",
    source="After eq 32",
    statement=r"With $\Delta_{k,h} = \tau_{(k-h)} - \tau_{(k+h)}$, the case $h = 0$ gives $\Delta_{k,0} = \Delta_k$.",
    check=on_cases(_printed_gap_cases, "exact scores of small models"),
    expected=Verdict.REFUTED,
    correction=Correction(
        statement=r"Eq 32's gap should be $\Delta_{k,h} = \tau_{(k-h)} - \tau_{(k+h+1)}$, not"
        r" $\tau_{(k-h)} - \tau_{(k+h)}$. It then equals $\Delta_k$ at $h = 0$,"
        " and is never below the printed value.",
        check=on_cases(_corrected_gap_cases, "exact scores of small models"),
        downstream=r"Theorems 3 and 4 hold under either definition for $h \ge 1$; the proof of Theorem 3 already uses"
        r" item $k+h+1$. At $h = 0$ the printed class is empty, so Theorem 3 says nothing and Theorem 4 fails.",
        severity=Severity.GAP,
    ),
    note=r"In the witness, the actual value is $\Delta_k$, and the stated one is the printed $\Delta_{k,0}$.",
)


def _pair_count_cases(deep: bool) -> Iterator[Case]:
    # At α = 0 the bound for one pair is 1.
    counted = Eq(Symbol("pairs"), paper.THEOREM_3.printed.subs(alpha, 0))
    for items, top, h in _splits(20 if deep else 8):
        pairs = sum(a <= top - h and b > top + h for a, b in permutations(range(1, items + 1), 2))
        inputs = {"n": items, "k": top, "tolerance": h}
        yield evaluated(counted, Point(None, pairs=pairs, **inputs), inputs)


_SMALL = (r"$h < \min(k, n-k)$",)


THEOREM_3_PAIRS = Claim(
    id="theorem-3-pairs",
    source="Proof of Theorem 3",
    statement=r"There are $(k-h)(n-k-h)$ pairs of an item of $\{1, \dots, k-h\}$ and one of $\{k+h+1, \dots, n\}$,"
    " which is the factor of the union bound.",
    hypotheses=_SMALL,
    check=on_cases(_pair_count_cases, "counting the pairs"),
)


def _overlap_cases(deep: bool) -> Iterator[Case]:
    for items, top, h in _splits(8 if deep else 6):
        overlaps = [
            sum(item <= top for item in order[:top])
            for order in permutations(range(1, items + 1))
            if max(map(order.index, range(1, top - h + 1)))
            < min(map(order.index, range(top + h + 1, items + 1)))
        ]
        yield case(min(overlaps), ">=", top - h, n=items, k=top, tolerance=h)


THEOREM_3_OVERLAP = Claim(
    id="theorem-3-overlap",
    source="Proof of Theorem 3",
    statement=r"If every item of $\{1, \dots, k-h\}$ is ranked above every item of $\{k+h+1, \dots, n\}$, then"
    r" $|\tilde{S}_k \cap [k]| \ge k-h$.",
    hypotheses=_SMALL,
    check=on_cases(_overlap_cases, "every order of the items"),
)

THEOREM_3_STEPS = (THEOREM_3_PAIRS, THEOREM_3_OVERLAP)
