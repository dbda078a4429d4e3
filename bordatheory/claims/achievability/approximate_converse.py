"""The proof of Theorem 4, from the hard family's gap to Fano's inequality: eqs 37 to 40."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product

from sympy import Eq, Equivalent, Expr, log, sqrt

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Origin
from bordatheory.checking.coq.record import Coq
from bordatheory.checking.evaluation import evaluated, evaluator
from bordatheory.checking.solver import Solver
from bordatheory.checking.statement import Statement
from bordatheory.claims import subjects
from bordatheory.claims.achievability.approximate import printed_gap
from bordatheory.claims.achievability.construction import differing_pair, top_set
from bordatheory.claims.achievability.lower_bounds import hardest
from bordatheory.exact.literal import associated_scores, kl_divergence, score_gap
from bordatheory.exact.symmetric import hard_divergence
from bordatheory.limits import Limit
from bordatheory.model.formula import Hypothesis
from bordatheory.model.point import Point
from bordatheory.model.ranking_models import HardInstance
from bordatheory.model.setting import Setting
from bordatheory.numerics.searches import least_integer
from bordatheory.paper import formulas as paper
from bordatheory.paper import packing, refinements
from bordatheory.symbols import alpha, delta, n, nu1, nu2, tolerance

_SHARES = (Fraction(1, 4), Fraction(1, 2), Fraction(9, 10))
_LARGEST_DELTA = sqrt(2) / 7


def _roomy_settings(items: range, largest_m: int, rate: str = "1", rounds: int = 1) -> Iterator[Setting]:
    """Those with room for three swaps, the least that a tolerance of 1 needs."""
    for size in items:
        for ranked, top in product(range(2, min(size, largest_m) + 1), range(3, size - 2)):
            yield Setting(size, ranked, top, rate, rounds)


def _eq_37_cases(deep: bool) -> Iterator[Case]:
    tilt = Fraction(1, 3)
    for setting in _roomy_settings(range(6, 10 if deep else 8), 6 if deep else 5):
        top = top_set(setting.n, setting.k, frozenset({1, 2, 3}))
        scores = associated_scores(HardInstance(setting.n, setting.m, top, tilt), setting.beta)
        inputs = {**setting.inputs, "delta": tilt, "top": tuple(sorted(top)), "tolerance": 1}
        gaps = (
            printed_gap(scores, setting.k, 1),
            score_gap(scores, setting.k, 1),
            score_gap(scores, setting.k),
        )
        yield from (case(gap, "==", paper.HARD_GAP(setting, delta=tilt), **inputs) for gap in gaps)


_SOURCE = "Proof of Theorem 4"


EQ_37 = Claim(
    id="eq-37",
    source=_SOURCE,
    equations=(37,),
    statement=r"Each member of the family has $\Delta_{k,h} = \Delta_k = g(n,m,\beta)\delta/\rho_{n,m}$.",
    hypotheses=(r"$1 \le h < \min(k, n-k)$",),
    rests_on=("lemma-6", "theorem-4-construction"),
    check=on_cases(_eq_37_cases, "literal enumeration, under both definitions of the gap"),
)


def _divergence_cases(bound: Expr, deep: bool) -> Iterator[Case]:
    """Top sets that are up to four swaps apart, the most that a tolerance of 1 needs."""
    evaluate = evaluator(bound)
    for setting in _roomy_settings(range(6, 21 if deep else 10), 20, "1/2", 2):
        most = min(4, setting.k, setting.n - setting.k)
        for tilt, swaps in product((Fraction(1, 100), Fraction(9, 10)), (2, most)):
            values = {"delta": tilt, "tolerance": 1, "nu2": _SHARES[0], "distance": 2 * swaps}
            pair = differing_pair(setting, tilt, swaps)
            divergence = (kl_divergence if setting.n == 6 else hard_divergence)(*pair, setting.p, setting.r)
            printed = evaluate(Point(setting, **values))
            yield case(divergence, "<=", printed, **setting.inputs, **values)


_DIVERGENCES = "exact divergences, literally at n = 6 and then by symmetry"
_ANY_TOP_SETS = subjects.distance * refinements.KL_PER_ITEM.printed


KL_ANY_TOP_SETS = Claim(
    id="kl-any-top-sets",
    origin=Origin.OURS,
    source="Proposition 3 and eq 38, for any two top sets",
    statement=Statement(
        subjects.kl <= _ANY_TOP_SETS,
        assuming=refinements.KL_PER_ITEM.hypotheses,
        about=subjects.TWO_TOP_SETS,
    ),
    check=on_cases(partial(_divergence_cases, _ANY_TOP_SETS), _DIVERGENCES),
    proof=Coq("kl_any_top_sets"),
    note=r"At $D_H = 2$ this is Proposition 3. At $D_H = 4(1+\nu_2)h$ it is a quarter of eq 38.",
)
# Each top set of the family has at most ⌈2(1 + ν₂)h⌉ ≤ 4h items that another lacks.
_IN_FAMILY = subjects.distance <= 8 * tolerance


EQ_38 = Claim(
    id="eq-38",
    source=_SOURCE,
    equations=(38,),
    statement=Statement(
        subjects.kl <= packing.KL_BOUND_APPROXIMATE.printed,
        assuming=(_IN_FAMILY, paper.DELTA_BELOW_ONE),
        about=subjects.TWO_TOP_SETS,
    ),
    rests_on=("kl-any-top-sets",),
    printed_proof=("eq-92", "theorem-4-construction"),
    check=on_cases(partial(_divergence_cases, packing.KL_BOUND_APPROXIMATE.printed), _DIVERGENCES),
    proof=Solver(),
    omission="Eq 38 reuses eq 92's bound on each subset, which the paper shows only for top sets one swap "
    "apart. Those of Theorem 4 differ by more. Our kl-any-top-sets covers any two, and gives a quarter of eq 38.",
    note=r"The limit on $D_H$ covers any two members of the family, also where $2(1+\nu_2)h$ is rounded up.",
)


def _hardest_points(deep: bool) -> Iterator[tuple[dict[str, object], Point]]:
    """Theorem 4's largest α, at the least r that it allows."""
    for items, rate, share in product((6, 10, 100, 10**6), ("1/100", "1"), _SHARES):
        for size in sorted({2, 3, min(items, 10), *range(2, (7 if deep else 0))}):
            setting = Setting(items, size, items // 2, rate)
            setting = setting.with_changes(r=paper.MIN_ROUNDS(setting))
            values: dict[str, Fraction | int] = {"tolerance": 1, "nu1": share, "nu2": share}
            values |= hardest(setting, paper.ALPHA_BAR_APPROXIMATE, **values)
            yield {**setting.inputs, **values}, Point(setting, **values)


def _delta_cases(deep: bool) -> Iterator[Case]:
    return (evaluated(delta <= _LARGEST_DELTA, point, inputs) for inputs, point in _hardest_points(deep))


_LEAST_DELTA = (
    nu1 < 1,
    nu2 < 1,
    paper.ENOUGH_ROUNDS,
    alpha <= paper.ALPHA_BAR_APPROXIMATE.symbol,
    Eq(paper.HARD_GAP.printed, paper.THRESHOLD.symbol),
)
_WHICH_DELTA = r"The last hypothesis makes $\delta$ the least that puts the family in the class, by eq 37."


THEOREM_4_DELTA = Claim(
    id="theorem-4-delta",
    source="Before eq 39",
    statement=Statement(delta <= _LARGEST_DELTA, assuming=_LEAST_DELTA),
    printed_proof=("eq-37",),
    check=on_cases(_delta_cases, "δ from exact scores"),
    proof=Solver(),
    note=_WHICH_DELTA,
)


def _eq_39_cases(deep: bool) -> Iterator[Case]:
    for inputs, point in _hardest_points(deep):
        yield evaluated(packing.KL_BOUND_APPROXIMATE.printed <= packing.KL_BUDGET.printed, point, inputs)


EQ_39 = Claim(
    id="eq-39",
    source=_SOURCE,
    equations=(39,),
    statement=Statement(
        subjects.kl <= packing.KL_BUDGET.printed,
        assuming=(_IN_FAMILY, *_LEAST_DELTA),
        about=subjects.TWO_TOP_SETS,
    ),
    rests_on=("eq-38", "theorem-4-delta"),
    check=on_cases(_eq_39_cases, "eq 38 at the δ from exact scores"),
    proof=Solver(),
    note=_WHICH_DELTA,
)


def _reaches_one_seventh(values: dict[str, Fraction | int], items: int) -> bool:
    enough = Hypothesis("", paper.FANO_APPROXIMATE.symbol >= paper.THEOREM_4.printed)
    return Point(None, n=items, **values).satisfies(enough, paper.FANO_APPROXIMATE)


def _eq_40_cases(deep: bool) -> Iterator[Case]:
    for allowed, first, second in product(range(1, 30 if deep else 4), _SHARES, _SHARES):
        values: dict[str, Fraction | int] = {"tolerance": allowed, "nu1": first, "nu2": second}
        solved = int(Point(None, **values).rational(packing.MIN_N))
        found = least_integer(partial(_reaches_one_seventh, values), 2, Limit.ITEMS.most, guess=solved)
        yield case(found or 0, "==", solved, **values)


EQ_40 = Claim(
    id="eq-40",
    source=f"{_SOURCE}, the second inequality of eq 40",
    equations=(40,),
    statement=Statement(
        Equivalent(
            paper.FANO_APPROXIMATE.printed >= paper.THEOREM_4.printed,
            log(n) >= packing.MIN_N_BITS.printed * log(2),
        ),
        assuming=(paper.POSITIVE_TOLERANCE,),
    ),
    printed_proof=("eq-39", "lemma-2"),
    check=on_cases(_eq_40_cases, "searching for the least n at which it holds"),
    proof=Solver(),
    note="The paper asks only for a large $n$. The first inequality is Fano's, with eq 39 and Lemma 2. Our "
    "proof of Theorem 4 does without it. In property 2, the error $1 - 1/7$ is read as $1/7$.",
)

CLAIMS = (EQ_37, KL_ANY_TOP_SETS, EQ_38, THEOREM_4_DELTA, EQ_39, EQ_40)
