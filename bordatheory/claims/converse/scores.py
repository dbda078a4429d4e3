"""Section II: the ranking model, the two examples, and the law and mean of the scores."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import Any

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Correction, Severity, Verdict
from bordatheory.checking.grid import scoring_vectors
from bordatheory.claims.converse.instances import HALF
from bordatheory.exact import observations
from bordatheory.exact.literal import associated_scores
from bordatheory.model.point import Point
from bordatheory.model.ranking_models import PlackettLuce, ProbabilityTable, Ranking, RankingModel
from bordatheory.model.scoring import Beta, scoring_vector
from bordatheory.paper import formulas as paper

EXAMPLE_SUBSETS = ((2, 3, 4), (1, 3, 4), (1, 2, 4), (1, 2, 3))
EXAMPLE_PERCENTAGES = {
    (1, 3, 4): 35,
    (1, 4, 3): 10,
    (3, 1, 4): 10,
    (3, 4, 1): 10,
    (4, 1, 3): 15,
    (4, 3, 1): 20,
}
EXAMPLE_RANKINGS = ((2, 1, 3), (2, 3, 1), (3, 2, 4), (3, 4, 1), (1, 2, 4))
EXAMPLE_SCORES = (Fraction(3, 2), Fraction(3), Fraction(5, 2), HALF)
EXAMPLE_ORDER = (2, 3, 1, 4)

_LAWS = "exact laws of the scores, in Plackett-Luce and random models"


def _random_table(n: int, m: int) -> dict[Ranking, Fraction]:
    generator = random.Random(100 * n + m)
    table: dict[Ranking, Fraction] = {}
    for subset in combinations(range(1, n + 1), m):
        masses = {ranking: generator.randrange(1, 10) for ranking in permutations(subset)}
        table |= {ranking: Fraction(mass, sum(masses.values())) for ranking, mass in masses.items()}
    return table


def _models(deep: bool) -> Iterator[tuple[RankingModel, dict[str, Any]]]:
    for n in range(2, 6 if deep else 5):
        for m in range(2, n + 1):
            weights, table = tuple(range(n, 0, -1)), _random_table(n, m)
            yield PlackettLuce(weights, m), {"n": n, "m": m, "weights": weights}
            yield ProbabilityTable(table), {"n": n, "m": m, "probabilities": tuple(table.items())}


@dataclass(frozen=True)
class _Scored:
    """One item of one model."""

    model: RankingModel
    item: int
    beta: Beta
    p: Fraction
    inputs: dict[str, Any]

    def subsets(self) -> list[Ranking]:
        return observations.subsets_holding(self.model, self.item)

    def law(self, subset: Ranking) -> observations.ScoreLaw:
        return observations.score_law(self.model, self.item, subset, self.beta, self.p)

    def masses(self, subset: Ranking) -> list[tuple[Fraction, Fraction]]:
        """β_t with p·R(t), for each place."""
        chances = observations.place_chances(self.model, self.item, subset)
        return [(score, self.p * chance) for score, chance in zip(self.beta, chances, strict=True)]

    def printed_mean(self, subset: Ranking) -> Fraction:
        return sum((score * mass for score, mass in self.masses(subset)), Fraction(0))

    def expected_total(self, r: int) -> Fraction:
        return observations.mean(observations.total_law(self.model, self.item, self.beta, self.p, r))

    def rho(self) -> Fraction:
        return Point(n=self.model.n, m=self.model.m).rational(paper.RHO)


def _scored_items(deep: bool) -> Iterator[_Scored]:
    for model, described in _models(deep):
        for beta, (item, p) in product(scoring_vectors(model.m), ((1, HALF), (model.n, Fraction(1)))):
            yield _Scored(model, item, beta, p, {**described, "beta": beta, "p": p, "item": item})


def _total_probability_cases(deep: bool) -> Iterator[Case]:
    for model, inputs in _models(deep):
        yield case(len(set(model.subsets())), "==", math.comb(model.n, model.m), **inputs)
        for subset in model.subsets():
            yield case(sum(model.distribution(subset).values()), "==", 1, **inputs, subset=subset)


EQ_2 = Claim(
    id="eq-2",
    source="Section II-A, eq 2",
    equations=(2,),
    statement=r"$\sum_{\vec{v} \doteq \mathcal{A}} M_{\vec{v}} = 1$ on each of the $\binom{n}{m}$ subsets.",
    check=on_cases(_total_probability_cases, "enumeration, in Plackett-Luce and random models"),
)


def _example_1_cases(_: bool) -> Iterator[Case]:
    yield case(len(set(combinations(range(1, 5), 3)) ^ set(EXAMPLE_SUBSETS)), "==", 0, part="subsets")
    yield case(len(set(permutations((1, 3, 4))) ^ set(EXAMPLE_PERCENTAGES)), "==", 0, part="rankings")
    yield case(Fraction(sum(EXAMPLE_PERCENTAGES.values()), 100), "==", 1, part="total")
    chances = {ranking: Fraction(percentage, 100) for ranking, percentage in EXAMPLE_PERCENTAGES.items()}
    likeliest = chances.pop((1, 3, 4))
    for ranking, chance in chances.items():
        yield case(chance, "<", likeliest, ranking=ranking)


EXAMPLE_1 = Claim(
    id="example-1",
    source="Example 1, eqs 3 and 4",
    equations=(3, 4),
    statement=r"For $n = 4$ and $m = 3$ there are four subsets. The probabilities 0.35, 0.1, 0.1, 0.1, "
    r"0.15 and 0.2 are a distribution on the orders of $\{1, 3, 4\}$, and $(1, 3, 4)$ is the likeliest.",
    check=on_cases(_example_1_cases, "direct computation"),
)


def _example_2_cases(_: bool) -> Iterator[Case]:
    totals = observations.cumulative_scores(EXAMPLE_RANKINGS, 4, scoring_vector("1,1/2,0", 3))
    for item, (total, printed) in enumerate(zip(totals, EXAMPLE_SCORES, strict=True), start=1):
        yield case(total, "==", printed, item=item)
    for place, item in enumerate(EXAMPLE_ORDER, start=1):
        yield case(sum(total >= totals[item - 1] for total in totals), "==", place, place_of=item)


EXAMPLE_2 = Claim(
    id="example-2",
    source="Example 2, eqs 5 and 6",
    equations=(5, 6),
    statement=r"With $\beta = (1, 0.5, 0)$, the rankings $(2,1,3)$, $(2,3,1)$, $(3,2,4)$, $(3,4,1)$ and "
    r"$(1,2,4)$ give the scores $(1.5, 3, 2.5, 0.5)$ and the order $(2, 3, 1, 4)$.",
    check=on_cases(_example_2_cases, "direct computation"),
)


def _expected_score_cases(deep: bool, counts_rounds: bool) -> Iterator[Case]:
    for scored in _scored_items(deep):
        one_round = sum(map(scored.printed_mean, scored.subsets()), Fraction(0))
        for r in (1, 2):
            printed = one_round * (r if counts_rounds else 1)
            yield case(scored.expected_total(r), "==", printed, **scored.inputs, r=r)


_R = r"R_{a,\mathcal{A}^-}(t)"


EQ_9 = Claim(
    id="eq-9",
    source="Section II-C, eq 9",
    equations=(9,),
    statement=rf"The expected cumulative score is $S_a = p \sum_{{\mathcal{{A}}^-}} \sum_t \beta_t {_R}$.",
    rests_on=("eq-14",),
    check=on_cases(lambda deep: _expected_score_cases(deep, counts_rounds=False), _LAWS),
    expected=Verdict.REFUTED,
    correction=Correction(
        statement="$S_a$ is the expected score of one round. The cumulative score has the mean $r S_a$.",
        check=on_cases(lambda deep: _expected_score_cases(deep, counts_rounds=True), _LAWS),
        downstream="None. Eq 10 uses $S_a$ for one round.",
        severity=Severity.TYPO,
        same_slip_as="eq-15",
    ),
)


def _round_bound_cases(deep: bool) -> Iterator[Case]:
    for scored in _scored_items(deep):
        yield case(scored.expected_total(1), "<=", scored.p * scored.rho(), **scored.inputs)


EQ_10 = Claim(
    id="eq-10",
    source="Section II-C, eq 10",
    equations=(10,),
    statement=r"The expected score of one round has $S_a \le p \binom{n-1}{m-1}$.",
    hypotheses=(r"$\beta_t \le 1$",),
    rests_on=("eq-2", "eq-9", "eq-12"),
    check=on_cases(_round_bound_cases, _LAWS),
)


def _subset_count_cases(deep: bool) -> Iterator[Case]:
    for n in range(2, 15 if deep else 10):
        for m in range(2, n + 1):
            count = sum(n in subset for subset in combinations(range(1, n + 1), m))
            yield case(count, "==", Point(n=n, m=m).value(paper.RHO), n=n, m=m)


EQ_12 = Claim(
    id="eq-12",
    source="Section II-C, eq 12",
    equations=(12,),
    statement=r"$\rho_{n,m} = \binom{n-1}{m-1}$, the number of subsets in eq 11's sum.",
    check=on_cases(_subset_count_cases, "counting the subsets"),
)


def _merged_law_cases(deep: bool) -> Iterator[Case]:
    for scored in _scored_items(deep):
        for subset in scored.subsets():
            lines = [(Fraction(0), 1 - scored.p), *scored.masses(subset)]
            for value, chance in scored.law(subset).items():
                merged = sum(mass for score, mass in lines if score == value)
                yield case(chance, "==", merged, **scored.inputs, subset=subset, value=value)


_X = r"X^{(\ell)}_{a,\mathcal{A}^-}"


EQ_13 = Claim(
    id="eq-13",
    source="Section II-C, eq 13",
    equations=(13,),
    statement=rf"$\Pr({_X} = \beta)$ is $p {_R}$ at $\beta = \beta_t$, and $1 - p$ at $\beta = 0$.",
    hypotheses=("masses at equal values add up",),
    check=on_cases(_merged_law_cases, _LAWS),
    note=r"The adding is left unsaid. It matters where two $\beta_t$ are equal, or $\beta_m = 0$.",
)


def _mean_cases(deep: bool) -> Iterator[Case]:
    for scored in _scored_items(deep):
        for subset in scored.subsets():
            actual = observations.mean(scored.law(subset))
            yield case(actual, "==", scored.printed_mean(subset), **scored.inputs, subset=subset)


EQ_14 = Claim(
    id="eq-14",
    source="Section II-C, eq 14",
    equations=(14,),
    statement=rf"$\mathbb{{E}} {_X} = p \sum_t \beta_t {_R}$.",
    rests_on=("eq-13",),
    check=on_cases(_mean_cases, _LAWS),
)


def _total_mean_cases(deep: bool, counts_rounds: bool) -> Iterator[Case]:
    for scored in _scored_items(deep):
        one_round = scored.p * scored.rho() * associated_scores(scored.model, scored.beta)[scored.item - 1]
        for r in (1, 2, 3):
            printed = one_round * (r if counts_rounds else 1)
            yield case(scored.expected_total(r), "==", printed, **scored.inputs, r=r)


EQ_15 = Claim(
    id="eq-15",
    source="Section II-C, eq 15",
    equations=(15,),
    statement=r"$\mathbb{E} W_a = p \rho_{n,m} \tau_a$.",
    rests_on=("eq-12", "eq-14"),
    check=on_cases(lambda deep: _total_mean_cases(deep, counts_rounds=False), _LAWS),
    expected=Verdict.REFUTED,
    correction=Correction(
        statement=r"$\mathbb{E} W_a = r p \rho_{n,m} \tau_a$.",
        check=on_cases(lambda deep: _total_mean_cases(deep, counts_rounds=True), _LAWS),
        downstream="None. Eqs 48 and 49, where this mean is used, have the factor $r$.",
        severity=Severity.TYPO,
    ),
    note=r"Exact as printed when $r = 1$.",
)

CLAIMS = (EQ_2, EXAMPLE_1, EXAMPLE_2, EQ_9, EQ_10, EQ_12, EQ_13, EQ_14, EQ_15)
