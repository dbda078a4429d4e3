"""Our guarantee for a file of rankings, against exact chances and simulated studies."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import permutations

import numpy as np
from flint import arb

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Origin
from bordatheory.checking.written import Written
from bordatheory.claims.simulated import SEED, rate_case, simulated, trials_for
from bordatheory.confidence.betting import BETS, WEIGHTS, duels, observe, wealth
from bordatheory.confidence.rows import RankRow
from bordatheory.confidence.tally import tally
from bordatheory.confidence.verdict import rank
from bordatheory.model.scoring import scoring_vector
from bordatheory.numerics.balls import ball
from bordatheory.numerics.enclosure import Enclosure, certify
from bordatheory.numerics.inversion import least_integer
from bordatheory.numerics.randomness import random_stream
from bordatheory.reading.entry import read_rankings
from bordatheory.reading.rankings import Unranked

PAGE = "docs/guarantee.md"
# A loose level, at which a few trials can tell coverage from its absence.
ERROR = Fraction(1, 5)
# Plackett-Luce weights, the items in a ranking, and the rankings in a study.
STUDIES = {
    "all equal": ((1, 1, 1, 1), 4, 300),
    "a tie at the boundary": ((4, 2, 2, 1, 1), 3, 600),
    "all equal, few rankings": ((1, 1, 1), 2, 20),
}

Study = Sequence[Sequence[int]]
Judge = Callable[[Study], Sequence[RankRow]]


def _judge(study: Study) -> Sequence[RankRow]:
    return rank(study, 1, 1 - ERROR, unranked="unseen")


def _draw(weights: Sequence[int], m: int, size: int, rng: np.random.Generator) -> Study:
    members = rng.random((size, len(weights))).argsort(axis=1)[:, :m]
    arrivals = rng.standard_exponential(members.shape) / np.array(weights)[members]
    return list(np.take_along_axis(members, arrivals.argsort(axis=1), axis=1).tolist())


def _with_repeating_judges(rng: np.random.Generator, unit: str | None = None) -> Sequence[RankRow]:
    opinions = enumerate(_draw((1, 1, 1), 3, 12, rng))
    rows = [[f"judge {judge}", *opinion] for judge, opinion in opinions for _ in range(rng.integers(1, 61))]
    return rank(
        [["judge", "1st", "2nd", "3rd"], *rows], 1, 1 - ERROR, layout="wide", columns="1st,2nd,3rd", unit=unit
    )


def _covers(rows: Sequence[RankRow], weights: Sequence[int]) -> bool:
    """Each interval must hold every place that its item can take when ties are broken."""
    return all(
        row.rank_low <= 1 + sum(other > weights[int(row.item)] for other in weights)
        and row.rank_high >= sum(other >= weights[int(row.item)] for other in weights)
        for row in rows
    )


def _coin_error(tosses: int, judge: Judge) -> Fraction:
    """The exact chance of naming a winner between two equal items."""

    def decides(wins: int) -> bool:
        return judge([[0, 1]] * wins + [[1, 0]] * (tosses - wins))[0].rank_high == 1

    least = least_integer(decides, tosses // 2 + 1, tosses) or tosses + 1
    return Fraction(2 * sum(math.comb(tosses, wins) for wins in range(least, tosses + 1)), 2**tosses)


def coverage_cases(deep: bool, judge: Judge = _judge) -> Iterator[Case]:
    for tosses in (3, 10, 30, 100, 1000):
        yield case(_coin_error(tosses, judge), "<=", ERROR, n=2, rankings=tosses)
    rng, trials = random_stream(SEED), trials_for(100, deep)
    for label, (weights, m, size) in STUDIES.items():
        misses = sum(not _covers(judge(_draw(weights, m, size, rng)), weights) for _ in range(trials))
        yield rate_case(misses, trials, "<=", ERROR, study=label, weights=weights, m=m, rankings=size)
    misses = sum(not _covers(_with_repeating_judges(rng), (1, 1, 1)) for _ in range(trials))
    yield rate_case(
        misses, trials, "<=", ERROR, study="all equal, 12 judges who each repeat one ranking up to 60 times"
    )


def _true_wealth(units: Sequence[Study], rule: str, a: int, b: int) -> arb:
    def advantage(item: int, ranking: Sequence[int]) -> Fraction:
        beta = scoring_vector(rule, len(ranking))
        return beta[ranking.index(item)] - Fraction(sum(beta), len(beta)) if item in ranking else Fraction(0)

    differences = [
        Fraction(sum(advantage(a, one) - advantage(b, one) for one in unit), len(unit)) for unit in units
    ]
    stakes = (w * math.prod(1 + bet * d for d in differences) for bet, w in zip(BETS, WEIGHTS, strict=True))
    return ball(Fraction(sum(stakes)))


def wealth_cases(deep: bool, slack: float = 1 - 1e-9) -> Iterator[Case]:
    rng = random_stream(SEED)
    for rule in ("linear", "dowdall", "plurality") * (4 if deep else 1):
        study = [ranking for m in (2, 3, 4) for ranking in _draw((9, 3, 2, 1), m, 8, rng)]
        for units in (None, rng.integers(7, size=len(study))):
            rankings = replace(read_rankings(study), units=units)
            scores = tally(rankings, rule, Unranked.UNSEEN)
            found = [wealth(duel.log_wealth) for duel in duels(scores, observe(rankings, scores))]
            labels = range(len(study)) if units is None else units.tolist()
            groups = [
                [one for one, label in zip(study, labels, strict=True) if label == unit]
                for unit in set(labels)
            ]
            for a, b in permutations(range(4), 2):
                true = certify(partial(_true_wealth, groups, rule, a, b))
                computed = Enclosure.exactly(Fraction(found[a][b] * slack))
                yield case(computed, "<=", true, beta=rule, a=a, b=b, rankings=len(study), units=len(groups))


CLAIMS = (
    Claim(
        id="rank-guarantee",
        origin=Origin.OURS,
        source=PAGE,
        statement="All the rank intervals that `rank` gives hold at once, with at least the stated confidence, at "
        "any sample size.",
        hypotheses=(
            "independent units, which are the rankings unless a judge or a prompt repeats",
            "a fixed set of items",
        ),
        rests_on=("rank-wealth",),
        check=simulated(coverage_cases),
        proof=Written(PAGE),
        note="The cases with two items are exact.",
    ),
    Claim(
        id="rank-wealth",
        origin=Origin.OURS,
        source=PAGE,
        statement=r"The wealth that `rank` computes, less its margin of $10^{-9}$, is at most the true wealth "
        r"$\sum_j w_j \prod_i (1 + \lambda_j d_i)$.",
        check=on_cases(wealth_cases, "exact products"),
        proof=Written(PAGE, ("IEEE 754 arithmetic",)),
    ),
)
