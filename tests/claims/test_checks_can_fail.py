"""Each check notices a small error. Those of the converse are in converse/test_converse_failures.py."""

import sys
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy

from bordatheory import catalogue
from bordatheory.checking.claim import Case, Verdict
from bordatheory.claims import converse
from bordatheory.claims.ledger import LEDGER
from bordatheory.live.verification import Verification
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.logsum import LogSum
from bordatheory.symbols import alpha, m, n

# For a refuted statement, the check that should pass is its correction's.
PASSING = {
    claim.id: claim.correction.check if claim.correction else claim.check
    for claim in LEDGER.values()
    if (claim.expected.passed or claim.correction) and claim not in converse.CLAIMS
}
# By what factor each inequality must be overstated for its cases to refute it. A check that grows slack fails here.
MARGINS = {
    "1.01": """gap-grows-with-m pairwise-class-inclusion eq-31 hoeffding-above-p0 theorem-3-overlap eq-36 eq-51 eq-52
        lemma-5 eq-71 eq-73 eq-74 eq-75 eq-76 eq-77 eq-78 eq-79 eq-80
        pair-tails place-budget largest-gap rank-wealth live-guarantee
        coins race-middle paired-middle blocks ladder paired-fano paired-two-point sorted-unseen""",
    "1.1": """theorem-1 gap-falls-with-p pairwise-gap-reduced proposition-1 proposition-2 eq-72 live-ending""",
    "2": """eq-24 theorem-3 lemma-2 theorem-4-delta eq-39 lemma-3 eq-56 lemma-4 eq-58 tail-lemma
        sharp-threshold sharp-ratio stopping-threshold algorithm-2 sorting-cost chain-cost
        theorem-2-error pattern-lower-bound""",
    # These statements are themselves that far from sharp, so no case could refute less.
    "2.2": "proposition-3 kl-any-top-sets item-tails item-variances chain-error",
    "3.4": "theorem-4 rank-guarantee algorithm-1",
    "4.2": "eq-26 theorem-2-alpha",
    "5.1": "theorem-2 eq-25 eq-38",
    "7.2": "eq-22 theorem-4-explicit",
    "8.6": "asymptotic-any-m",
    "10": "theorem-4-at-0",
}
MARGIN_OF = {name: Fraction(margin) for margin, names in MARGINS.items() for name in names.split()}
# These have a wrong method or model in a test of their own.
ELSEWHERE = {"lemma-1", "lemma-6", "fixed-threshold", "backtracking-walk", "table-1-reference"}


@pytest.mark.slow
@pytest.mark.parametrize("name", MARGIN_OF)
def test_the_cases_come_close_to_the_stated_side(name, monkeypatch):
    build, margin = Case.__init__, MARGIN_OF[name]

    def overstated(self, *, printed, relation, **rest):
        stated = printed.enclosure() if isinstance(printed, LogSum) else printed
        value = Fraction(stated.lower if isinstance(stated, Enclosure) else stated)
        tighter = value / margin if ("<" in relation) == (value > 0) else value * margin
        build(self, printed=printed if relation == "==" else tighter, relation=relation, **rest)

    monkeypatch.setattr(Case, "__init__", overstated)
    assert PASSING[name](False).verdict is Verdict.REFUTED


def modules():
    return [module for name, module in sys.modules.items() if name.startswith("bordatheory.")]


def everywhere(patch, right, wrong):
    for module in modules():
        for name in [name for name, value in vars(module).items() if value is right]:
            patch.setattr(module, name, wrong)


def function(module, name, change):
    """Replaces it by `change(original, *arguments)`, wherever it was imported."""
    right = getattr(sys.modules[f"bordatheory.{module}"], name)
    return lambda patch: everywhere(patch, right, lambda *given, **named: change(right, *given, **named))


def formula(name, change):
    def apply(patch):
        right = catalogue.FORMULAS[name]
        wrong = replace(right, printed=change(right.printed))
        everywhere(patch, right, wrong)
        patch.setitem(catalogue.FORMULAS, name, wrong)

    return apply


WRONG = {
    "ρ counts all subsets": (formula("rho", lambda _: sympy.binomial(n, m)), "eq-20 eq-55"),
    "the best law's signal lacks n/(n − 1)": (
        formula("best_pattern_signal", lambda printed: printed * (n - 1) / n),
        "best-pattern",
    ),
    "the gap is doubled": (formula("hard_gap", lambda printed: 2 * printed), "eq-37"),
    "no swap reverses a tilt": (
        formula("kl_exact", lambda printed: printed.replace(sympy.Max, lambda *_: sympy.S.Zero)),
        "kl-exact",
    ),
    "every swap can reverse a tilt": (
        formula("kl_exact", lambda printed: printed.replace(sympy.Max, lambda *_: sympy.S.One)),
        "kl-exact",
    ),
    "the divergence is off by a hair": (
        formula("kl_exact", lambda printed: printed * (1 + sympy.Rational(1, 10**100))),
        "kl-exact",
    ),
    "a pattern law's two scores are exchanged": (
        function("exact.pattern_sums", "pattern_scores", lambda right, *given: right(*given)[::-1]),
        "pattern-sums pattern-alpha",
    ),
    "no ranking holds both swapped items": (
        function(
            "exact.pattern_sums",
            "swap_changes",
            lambda right, m: {company: pairs for company, pairs in right(m).items() if sum(company) == m - 1},
        ),
        "pattern-sums",
    ),
    "the information is halved": (
        function("exact.pattern_sums", "pattern_information", lambda right, *given: right(*given) / 2),
        "pattern-alpha",
    ),
    "the larger error is 3/4": (
        formula("theorem_2_error", lambda _: sympy.Rational(3, 4)),
        "theorem-2-error",
    ),
    "Bernstein's bound has α doubled": (
        formula("bernstein", lambda printed: printed.subs(alpha, 2 * alpha)),
        "eq-29 eq-30",
    ),
    "the efficiency takes H_{m−1} for H_m": (
        formula("efficiency", lambda printed: printed.subs(sympy.harmonic(m), sympy.harmonic(m - 1))),
        "rule-efficiency",
    ),
    "the centre costs as much where m = n": (
        formula("efficiency_at_centre", lambda printed: printed.subs(n, sympy.oo)),
        "rule-efficiency",
    ),
    "D is tripled": (formula("spread", lambda printed: 3 * printed), "eq-23"),
    "p₀ is always 1/2": (formula("p0", lambda _: sympy.Rational(1, 2)), "pairwise-p0"),
    "α is four times as large": (
        formula("pairwise_upper", lambda printed: printed.subs(alpha, 4 * alpha)),
        "eq-21",
    ),
    "one pair too few": (formula("theorem_3", lambda printed: printed - 1), "theorem-3-pairs"),
    "n is one too large": (formula("min_n", lambda printed: printed + 1), "eq-40"),
    "the gap is taken a place early": (
        function(
            "exact.literal", "score_gap", lambda right, scores, k, h=0: right(scores, max(k - 1, h + 1), h)
        ),
        "delta-k-h",
    ),
    "a top set lacks an item": (
        function("claims.achievability.construction", "top_set", lambda right, *given: right(*given) - {1}),
        "theorem-4-construction",
    ),
    "an item that is not shown scores too": (
        function(
            "exact.observations",
            "points",
            lambda right, v, item, beta: right(v, item, beta) + 2 * item * (item not in v),
        ),
        "eq-46 eq-48 eq-49 eq-54",
    ),
    "the tail is of two rounds": (
        function("exact.pair_terms", "upper_tail", lambda right, terms, level: right(terms, level, 2)),
        "terms-independent",
    ),
    "the verdict pays for one pair too few": (
        function(
            "confidence.thresholds",
            "thresholds",
            lambda right, n, error, shares: right(n, error, shares)._replace(
                rest=(2 * n - 4) / (shares.rest * error)
            ),
        ),
        "rank-theorem",
    ),
    "the shares spend more than the error": (
        function(
            "confidence.thresholds", "shares_for", lambda right, n: right(n)._replace(band=Fraction(1, 7))
        ),
        "rank-theorem",
    ),
    "each later nominee spends as much as the second": (
        function("live.terms", "error_share", lambda right, error, number: right(error, min(number, 2))),
        "live-theorem",
    ),
    "a pair is bet on although one of its items is idle": (
        lambda patch: patch.setattr(
            Verification,
            "take",
            lambda self, seen, active, right=Verification.take: right(self, seen, active | True),
        ),
        "live-theorem live-guarantee",
    ),
    "a judge's sheets are added up, not averaged": (
        function(
            "live.wave",
            "showings_in",
            lambda right, *given: (seen := right(*given))._replace(sheets=seen.sheets * 0 + 1),
        ),
        "live-guarantee",
    ),
    "a group shares one place too few": (
        function(
            "claims.sharp.coins_theorem",
            "shared_points",
            lambda right, beta, ahead, beside: right(beta, ahead, max(beside - 1, 0)),
        ),
        "coins",
    ),
    "each candidate has a coin too few": (
        function(
            "claims.sharp.coins_theorem",
            "key_law",
            lambda right, coins, *rest: right(max(coins - 1, 0), *rest),
        ),
        "coins",
    ),
    "the normalised count picks the worst": (
        function("simulation.counting", "normalised", lambda right, *given: -right(*given)),
        "figs-5-6-normalised figs-5-6-noise-order",
    ),
    "the normalised count bends its scores": (
        function(
            "simulation.counting",
            "normalised",
            lambda right, studies, beta, k: right(studies, tuple(1 - (1 - b) ** 4 for b in beta), k),
        ),
        "fig-4-normalised",
    ),
    "the centre is too high": (
        function(
            "simulation.counting",
            "summed",
            lambda right, studies, beta, centre: right(studies, beta, 4 * centre),
        ),
        "centred-count-simulated",
    ),
    "spectral MLE picks the worst": (
        function("simulation.spectral", "spectral_mle", lambda right, *given: -right(*given)),
        "figs-5-6-high-rate",
    ),
    "Borda's count guesses when all items are shown equally": (
        function(
            "simulation.counting",
            "summed",
            lambda right, studies, *rest: right(studies, *rest) * bool(studies.shown().std()),
        ),
        "figs-5-6-cause",
    ),
    "the noise sharpens the model": (
        function(
            "simulation.models",
            "add_noise",
            lambda _, tables, *__: tables**3 / (tables**3).sum(-1, keepdims=True),
        ),
        "figs-5-6-noise",
    ),
}


@pytest.fixture
def uncached(monkeypatch):
    """Keeps what a wrong definition computes out of the caches, and the right values out of its checks."""
    claims = [module for module in modules() if module.__name__.split(".")[1] in ("claims", "checking")]
    cached = [value for module in claims for value in vars(module).values() if hasattr(value, "cache_clear")]
    for each in cached:
        each.cache_clear()
    yield monkeypatch
    for each in cached:
        each.cache_clear()


@pytest.mark.slow
@pytest.mark.parametrize(("spoil", "names"), WRONG.values(), ids=WRONG)
def test_a_wrong_definition_is_refuted(uncached, spoil, names):
    spoil(uncached)
    verdicts = {name: PASSING[name](False).verdict for name in names.split()}
    assert verdicts == dict.fromkeys(verdicts, Verdict.REFUTED)


def test_every_check_is_tried():
    spoiled = {name for _, names in WRONG.values() for name in names.split()}
    assert spoiled | MARGIN_OF.keys() | ELSEWHERE == PASSING.keys()
