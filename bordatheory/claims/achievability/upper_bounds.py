"""Theorems 1 and 3 and Propositions 1 and 2, against Borda's exact error on the worst models found."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from bordatheory.checking.cases import examine
from bordatheory.checking.claim import Case, Claim, Finding
from bordatheory.checking.coq.record import Coq
from bordatheory.claims import subjects
from bordatheory.claims.achievability.worst_case import LEVELS, climb, closeness, closest
from bordatheory.model.setting import Setting
from bordatheory.paper import formulas as paper

# n, m, k, p, the most rounds, and β.
_EXACT = (
    (2, 2, 1, "1/10", 60, "linear"),
    (2, 2, 1, "1/2", 200, "linear"),
    (2, 2, 1, 1, 250, "linear"),
    (2, 2, 1, "3/4", 60, "dowdall"),
    (3, 2, 1, "1/2", 10, "linear"),
    (3, 2, 2, 1, 16, "linear"),
    (3, 3, 1, "1/4", 12, "plurality"),
    (4, 3, 2, 1, 3, "linear"),
)
_EXACT_DEEP = (
    (2, 2, 1, "1/4", 120, "linear"),
    (3, 2, 1, "1/10", 8, "dowdall"),
    (3, 3, 2, "1/2", 20, "top-2"),
    (3, 3, 1, 1, 30, "dowdall"),
    (4, 2, 2, "2/5", 2, "linear"),
    (4, 2, 1, 1, 8, "linear"),
    (4, 4, 2, "1/2", 24, "top-2"),
    (5, 2, 2, 1, 2, "linear"),
)
_TOLERANT = (
    (4, 2, 2, 1, 6, "linear"),
    (4, 2, 2, "1/4", 1, "linear"),
    (4, 3, 2, 1, 4, "linear"),
    (4, 4, 2, 1, 60, "top-2"),
    (4, 4, 2, "1/4", 30, "linear"),
    (5, 5, 2, "1/2", 16, "linear"),
)
_TOLERANT_DEEP = (
    (4, 2, 2, "1/2", 3, "linear"),
    (4, 3, 2, "1/2", 3, "plurality"),
    (5, 2, 3, 1, 2, "linear"),
    (6, 6, 3, "3/4", 16, "top-3"),
)

BOUNDS = {
    "theorem-1": "theorem_1",
    "proposition-1": "hoeffding",
    "proposition-2": "bernstein",
    "theorem-3": "theorem_3",
}


def worst_cases(claim: str, deep: bool) -> list[Case]:
    tolerant = claim == "theorem-3"
    designs = _TOLERANT + _TOLERANT_DEEP * deep if tolerant else _EXACT + _EXACT_DEEP * deep
    settings = sorted((Setting(*design) for design in designs), key=lambda setting: (setting.n, setting.m))
    bound, steps = paper.FORMULAS[BOUNDS[claim]], 150 if deep else 20
    # Theorem 3 gets the largest tolerance that leaves room for an error.
    return [
        tested
        for setting in settings
        for tested in climb(bound, setting, tolerant * (min(setting.k, setting.n - setting.k) - 1), steps)
    ]


def _check(claim: str, deep: bool) -> Finding:
    cases = worst_cases(claim, deep)
    finding = examine(cases, "exact error by convolution, ties counted as errors, on an adversarial search")
    if not finding.verdict.passed:
        return finding
    found = {level: closest(cases, level) for level in LEVELS}
    ratios = [_ratio_text(level, tested) for level, tested in found.items() if tested is not None]
    return replace(
        finding, note=f"The largest share of the bound that the error reached was {'; '.join(ratios)}."
    )


def _ratio_text(level: Fraction, tested: Case) -> str:
    return f"{closeness(tested):.3g} where the bound is below {level}"


_INFORMATIVE = (
    r"$D > 0$ is not printed. It fails only at $m = n$ and $\beta_m = 1$, where the class is empty."
)

THEOREM_1 = Claim(
    id="theorem-1",
    source="Theorem 1",
    equations=(18,),
    statement=subjects.upper_bound(paper.THEOREM_1),
    rests_on=("proposition-1", "proposition-2"),
    printed_proof=("eq-31",),
    check=partial(_check, "theorem-1"),
    proof=Coq("theorem_1"),
    note=_INFORMATIVE,
)

PROPOSITION_1 = Claim(
    id="proposition-1",
    source="Proposition 1",
    equations=(27,),
    statement=subjects.upper_bound(paper.HOEFFDING),
    printed_proof=("eq-56",),
    check=partial(_check, "proposition-1"),
    proof=Coq("proposition_1"),
    note=f"{_INFORMATIVE} The event of eq 45 leaves out ties, which can also cause an error. Eq 52 includes "
    "them, so the bound holds for every tie rule.",
)

PROPOSITION_2 = Claim(
    id="proposition-2",
    source="Proposition 2",
    equations=(28,),
    statement=subjects.upper_bound(paper.BERNSTEIN),
    printed_proof=("eq-58",),
    check=partial(_check, "proposition-2"),
    proof=Coq("proposition_2"),
)

THEOREM_3 = Claim(
    id="theorem-3",
    source="Theorem 3",
    equations=(34,),
    statement=subjects.upper_bound(paper.THEOREM_3, subjects.TOLERANT_BORDA),
    printed_proof=("theorem-1", "theorem-3-pairs", "theorem-3-overlap", "delta-k-h"),
    check=partial(_check, "theorem-3"),
    proof=Coq("theorem_3"),
    note=f"{_INFORMATIVE} The limit on the tolerance is not printed either; past it no answer is wrong.",
)
