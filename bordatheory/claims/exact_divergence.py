"""Our exact form of Proposition 3, and the two sharper forms of Theorem 2 that follow from it."""

from collections.abc import Iterator
from dataclasses import replace

from sympy import Eq

from bordatheory.checking.cases import on_cases
from bordatheory.checking.claim import Case, Claim, Origin
from bordatheory.checking.coq.record import Coq
from bordatheory.checking.evaluation import log_evaluator
from bordatheory.checking.statement import Statement
from bordatheory.claims import subjects
from bordatheory.claims.achievability.lower_bounds import BAYES_ERROR, theorem_2_cases
from bordatheory.claims.main_lemmas import divergence_cases, enumerating
from bordatheory.model.formula import Formula, Hypothesis
from bordatheory.paper import formulas as paper
from bordatheory.paper import refinements
from bordatheory.symbols import alpha


def _theorem_2_up_to(alpha_bar: Formula) -> Formula:
    hypotheses = (*paper.CONVERSE_SETTING, Hypothesis(f"α ≤ {alpha_bar.name}", alpha <= alpha_bar.symbol))
    return replace(paper.THEOREM_2, uses=(alpha_bar,), hypotheses=hypotheses)


def kl_exact_cases(deep: bool) -> Iterator[Case]:
    """Our exact form of the divergence, against the definition."""
    return divergence_cases(deep, "==", log_evaluator(refinements.KL_EXACT.printed))


KL_EXACT = Claim(
    id="kl-exact",
    origin=Origin.OURS,
    source="Proposition 3, as an equality",
    statement=Statement(
        Eq(subjects.kl, refinements.KL_EXACT.printed),
        assuming=refinements.KL_EXACT.hypotheses,
        about=subjects.TWO_MEMBERS,
    ),
    check=enumerating(kl_exact_cases, by_symmetry=True),
    proof=Coq("kl_exact"),
    note=r"The maximum is 1 if $q = 1$ or $q = m - 1$, and otherwise 0. The divergence is at most "
    r"$2rph\delta \,\mathrm{artanh}(\delta)$, and so at most half of eq 61's bound.",
)


def _larger_error_cases(deep: bool) -> Iterator[Case]:
    return theorem_2_cases(deep, bound=refinements.THEOREM_2_ERROR)


THEOREM_2_ERROR = Claim(
    id="theorem-2-error",
    origin=Origin.OURS,
    source="Theorem 2, with a larger error",
    statement=subjects.lower_bound(refinements.THEOREM_2_ERROR, subjects.ANY_ESTIMATOR),
    rests_on=("lemma-6", "kl-exact"),
    check=on_cases(_larger_error_cases, BAYES_ERROR),
    proof=Coq("theorem_2_error"),
    note="The hypotheses and the hard family are the paper's. Fano's inequality is given the exact divergence.",
)


def _larger_alpha_cases(deep: bool) -> Iterator[Case]:
    return theorem_2_cases(deep, refinements.ALPHA_BAR_EXACT, _theorem_2_up_to(refinements.ALPHA_BAR_EXACT))


THEOREM_2_ALPHA = Claim(
    id="theorem-2-alpha",
    origin=Origin.OURS,
    source="Theorem 2, for a larger α",
    statement=subjects.lower_bound(_theorem_2_up_to(refinements.ALPHA_BAR_EXACT), subjects.ANY_ESTIMATOR),
    rests_on=("lemma-6", "kl-exact"),
    check=on_cases(_larger_alpha_cases, BAYES_ERROR),
    proof=Coq("theorem_2_alpha"),
    note=r"This limit on $\alpha$ is $7/4$ of the paper's. It is not claimed to be the largest possible.",
)


CLAIMS = (KL_EXACT, THEOREM_2_ERROR, THEOREM_2_ALPHA)
