"""What the exact engines and `sums` compute, as Coq examples about the very definitions that the theorems use."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations

from flint import arb

from bordatheory.checking.coq.sums import CoinSums, PlaceBudget, more_than_at_most
from bordatheory.exact.error_probability import Ties, error_probability, true_top
from bordatheory.exact.literal import associated_scores, kl_divergence, score_gap
from bordatheory.exact.pattern_sums import pattern_divergence, pattern_information, pattern_scores
from bordatheory.exact.plackett_luce import exact_scores
from bordatheory.exact.symmetric import hard_divergence, hard_scores
from bordatheory.model.pattern import patterns
from bordatheory.model.point import Point
from bordatheory.model.ranking_models import (
    HardInstance,
    PlackettLuce,
    ProbabilityTable,
    Ranking,
    RankingModel,
    TiltedInstance,
)
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import START_BITS, ball, integer_above, working_precision
from bordatheory.numerics.logsum import LogSum
from bordatheory.paper.refinements import BEST_PATTERN_SIGNAL

_HEADER = """(** The package's exact values, checked against Definitions.v. This file is generated. *)

From Borda Require Import CoinDefinitions PatternDefinitions.
From Borda.Proofs Require Import Evaluation Plan.

Ltac add_up := cbv -[Rplus Rminus Rmult Rdiv Rinv Ropp IZR Rle Rle_dec]; repeat case: Rle_dec; intros; lra.
"""
_WIDTH = Fraction(1, 10**12)


def cross_check() -> str:
    """A Coq text that compiles only if every value agrees with the definitions."""
    engines = [
        *_score_examples(),
        *_gap_examples(),
        *_kl_examples(),
        *_error_examples(),
        *_pattern_examples(),
    ]
    with working_precision(START_BITS):
        return "\n".join([_HEADER, *engines, *_budget_examples(), *_coin_examples()])


def in_parts(text: str, parts: int) -> dict[str, str]:
    """The examples dealt out to that many files, by name. As one file they would keep one core busy at the end."""
    header, *examples = re.split(r"^(?=Example )", text, flags=re.MULTILINE)
    shares = (examples[start::parts] for start in range(min(parts, len(examples))))
    return {f"CrossCheck{number}.v": header + "".join(share) for number, share in enumerate(shares, start=1)}


def _ends(value: arb) -> tuple[Fraction, Fraction]:
    """Short fractions on either side."""
    above = integer_above(value / ball(_WIDTH))
    return (above - 2) * _WIDTH, (above + 1) * _WIDTH


def _budget_examples() -> Iterator[str]:
    """PlanSetting.v proves that its `budgets` are those of CountDefinitions.v."""
    values = [Fraction(1, 3), Fraction(-1), Fraction(1), Fraction(0)]
    for n, item in ((4, 3), (9, 2), (9, 7), (200, 41)):
        plan = f"(Build_plan {n} {len(values)} 1 0 {_list(values)} 1 1 None 0 0 0 0 (by_budgeted_chernoff 0 0) 0)%Q"
        budget, given = PlaceBudget(n, values), f"P (points_at P) {item}"
        terms = {"budget": (f"last 0 (budgets {given})", budget.at(item))}
        terms["mean_budget"] = (f"Qsum (budgets {given}) id / {item}", budget.mean(item))
        for name, (term, value) in terms.items():
            low, high = _ends(value)
            yield (
                f"Example {name}_n{n}_i{item} (P := {plan}) :\n"
                f"  (Qle_bool ({low}) ({term}) && Qle_bool ({term}) ({high}))%Q.\nProof. by vm_compute. Qed.\n"
            )


def _coin_examples() -> Iterator[str]:
    high, middle, low = Fraction(5, 7), Fraction(1, 2), Fraction(1, 3)
    for setting, n_in, n_out, tolerance in ((Setting(6, 3, 3), 1, 1, 0), (Setting(5, 2, 3), 2, 2, 1)):
        sums = CoinSums(n_in, n_out, tolerance, high, middle, low)
        terms = {
            "coin_gap": _ends(sums.gap(setting)),
            "coin_margin": _ends(sums.margin(setting)),
            "overlap 1 2": _ends(sums.overlap_at_least(1, 2, range(2))),
            f"more_than 5 ({low}) {n_in + 1}": (0, _ends(more_than_at_most(5, low, n_in + 1))[1]),
        }
        scores = (
            f"{{| n := {setting.n}; m := {setting.m}; k := {setting.k}; r := 1; p := 1; "
            f"beta t := nth 0 {_list(setting.beta)} (t - 1) |}}"
        )
        for term, (least, most) in terms.items():
            yield (
                f"Example {term.split()[0]}_u{n_in}_v{n_out} (s := {scores})\n"
                f"  (c := Build_coins {n_in} {n_out} {tolerance} ({high}) ({middle}) ({low})) :\n"
                f"  {least} <= {term} <= {most}.\n"
                "Proof. add_up. Qed.\n"
            )


def _score_examples() -> Iterator[str]:
    for setting in (
        Setting(5, 2, 2),
        Setting(5, 3, 2, beta="dowdall"),
        Setting(4, 3, 3, beta="quadratic"),  # q = 2
        Setting(5, 4, 4, beta="7,4,4,1"),  # q = 3
        Setting(4, 4, 2, beta="top-2"),  # q = 2
    ):
        hard, luce = _hard(setting), _luce(setting)
        for model in (hard, luce, _irregular(setting)):
            yield _scores("literal", setting, model, associated_scores(model, setting.beta))
        for symmetric in (hard, TiltedInstance(setting.n, setting.m, hard.top, "1/2", setting.beta)):
            high, low = hard_scores(symmetric, setting.beta)
            scores = [high if item in hard.top else low for item in hard.items]
            yield _scores("symmetric", setting, symmetric, scores)
        yield _scores("closed_form", setting, luce, exact_scores(luce, setting.beta) or [])


def _gap_examples() -> Iterator[str]:
    for setting in (Setting(5, 3, 2, beta="dowdall"), Setting(5, 4, 3)):
        for model in (_hard(setting), _luce(setting), _irregular(setting)):
            scores = associated_scores(model, setting.beta)
            yield _example("gap", setting, model, f"gap M = {score_gap(scores, setting.k)}")
            corrected = score_gap(scores, setting.k, tolerance=1)
            yield _example("corrected_gap", setting, model, f"corrected_gap 1 M = {corrected}")


def _kl_examples() -> Iterator[str]:
    # Coq visits all (m! + 1)^(r·C(n, m)) samples, so these settings and those of the errors are tiny.
    for setting in (
        Setting(4, 2, 2),
        Setting(3, 2, 1, p="2/3", r=2),
        Setting(3, 3, 2, p="1/4", r=3),  # q = 2
        Setting(4, 4, 2, p="3/5"),  # q = 2
    ):
        first, second = _hard(setting), HardInstance.member(setting.n, setting.m, setting.k, "1/5")
        yield _kl("symmetric", setting, first, second, hard_divergence(first, second, setting.p, setting.r))
        for model in (first, _luce(setting), _irregular(setting)):
            yield _kl("literal", setting, model, second, kl_divergence(model, second, setting.p, setting.r))


def _error_examples() -> Iterator[str]:
    for setting, build, tolerance in (
        (Setting(3, 2, 1, p="2/3", r=2), _hard, 0),
        (Setting(3, 3, 2, p="1/2", r=3, beta="3,1,0"), _irregular, 0),
        (Setting(4, 3, 3, p="3/4", beta="linear-positive"), _hard, 0),
        (Setting(4, 4, 2, p="3/4", beta="top-2"), _luce, 0),
        (Setting(4, 2, 2, p="1/2"), _luce, 1),
    ):
        model = build(setting)
        top = _naturals(sorted(true_top(model, setting)))
        for ties, borda in ((Ties.RANDOM, "borda_random_ties"), (Ties.ERROR, f"(borda_worst_ties {top})")):
            error = error_probability(model, setting, tolerance=tolerance, ties=ties)
            claims = (
                f"is_borda {borda}",
                f"is_top (tau M) {top}",
                f"error M {borda} {tolerance} {top} = {error}",
            )
            yield _example(f"error_ties_{ties}_tolerance{tolerance}", setting, model, *claims)


def _pattern_examples() -> Iterator[str]:
    """The sums are defined for any values. These have no symmetry, and only primes whose logarithms Coq knows."""
    for setting in (Setting(5, 2, 2), Setting(7, 3, 3, beta="dowdall"), Setting(5, 4, 2, beta="7,4,4,1")):
        n, m, k = setting.n, setting.m, setting.k
        law = {
            pattern: Fraction(1 + 3 * index**2 % 13, 1 + index % 3)
            for index, pattern in enumerate(patterns(m))
        }
        top, other = pattern_scores(law, setting.beta, n, k)
        signal = Point(setting).rational(BEST_PATTERN_SIGNAL)
        terms = _list(
            f"({factor}, {argument})" for factor, argument in pattern_divergence(law, m, n, k).terms
        )
        yield (
            f"Example pattern_sums_n{n}_m{m}_k{k} :\n"
            f"  let s := rational_setting {n} {m} {k} 1 1 {_list(setting.beta)}%Q in\n"
            f"  let w := listed_law (map Q2R {_list(law.values())}%Q) in\n"
            f"  top_score w = {top} /\\ other_score w = {other} /\\ best_signal = {signal} /\\\n"
            f"  information w = {pattern_information(law, m, n, k)} /\\ pattern_KL w = log_sum {terms}%Q.\n"
            "Proof. evaluate. Qed.\n"
        )


def _hard(setting: Setting) -> HardInstance:
    """Its top items are the last k, so that no engine can rely on their being the first."""
    return HardInstance(setting.n, setting.m, range(setting.n - setting.k + 1, setting.n + 1), "1/3")


def _luce(setting: Setting) -> PlackettLuce:
    return PlackettLuce([2, 5, 1, 3, 2][: setting.n], setting.m)


def _irregular(setting: Setting) -> ProbabilityTable:
    """A model with no symmetry, in which some rankings are impossible."""
    table: dict[Ranking, Fraction] = {}
    for offset, subset in enumerate(combinations(range(1, setting.n + 1), setting.m)):
        weights = {ranking: (offset + 3 * index) % 5 for index, ranking in enumerate(permutations(subset))}
        table |= {ranking: Fraction(weight, sum(weights.values())) for ranking, weight in weights.items()}
    return ProbabilityTable(table)


def _scores(engine: str, setting: Setting, model: RankingModel, scores: Sequence[Fraction]) -> str:
    claims = (f"tau M {item} = {score}" for item, score in zip(model.items, scores, strict=True))
    return _example(f"scores_{engine}", setting, model, *claims)


def _kl(engine: str, setting: Setting, first: RankingModel, second: RankingModel, value: LogSum) -> str:
    terms = _list(f"({coefficient}, {argument})" for coefficient, argument in value.terms)
    return _example(f"kl_{engine}", setting, first, f"KL M ({_model(second)}) = log_sum {terms}%Q")


def _example(check: str, setting: Setting, model: RankingModel, *claims: str) -> str:
    n, m, k, r = setting.n, setting.m, setting.k, setting.r
    statement = " /\\\n  ".join(["valid s", *claims])
    return (
        f"Example {check}_{type(model).__name__}_n{n}_m{m}_k{k}_r{r} :\n"
        f"  let s := rational_setting {n} {m} {k} {r} ({setting.p}) {_list(setting.beta)}%Q in\n"
        f"  let M := {_model(model)} in\n"
        f"  {statement}.\n"
        "Proof. evaluate. Qed.\n"
    )


def _model(model: RankingModel) -> str:
    """The paper's two families are given by their parameters, so that Coq finds the probabilities itself."""
    if isinstance(model, HardInstance):
        return f"hard ({model.delta}) {_naturals(sorted(model.top))}"
    if isinstance(model, PlackettLuce):
        return f"plackett_luce (listed {_list(model.weights)}%Q)"
    rankings = list(permutations(model.items, model.m))
    return f"tabulated {_naturals(map(_list, rankings))} {_list(map(model.probability, rankings))}%Q"


def _naturals(entries: Iterable[object]) -> str:
    return f"{_list(entries)}%N"


def _list(entries: Iterable[object]) -> str:
    return f"[:: {'; '.join(map(str, entries))}]"
