"""Our guarantee for a file of rankings, against exact chances and simulated studies."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Origin
from bordatheory.checking.written import Written
from bordatheory.claims.simulated import SEED, rate_case, simulated, trials_for
from bordatheory.confidence.betting import BETS, STEPS, WEIGHTS, wealth
from bordatheory.confidence.duels import Duels, find_bands
from bordatheory.confidence.observations import observe
from bordatheory.confidence.rows import RankRow
from bordatheory.confidence.tally import tally
from bordatheory.confidence.verdict import rank
from bordatheory.exact.literal import associated_scores
from bordatheory.model.ranking_models import PlackettLuce
from bordatheory.model.scoring import scoring_vector
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.randomness import random_stream
from bordatheory.numerics.searches import least_integer
from bordatheory.reading.entry import read_rankings
from bordatheory.reading.rankings import Unranked

PAGE = "docs/proofs/guarantee.md"
# A loose level, at which a few trials can tell coverage from its absence.
ERROR = Fraction(1, 5)
# Plackett-Luce weights, the items in a ranking, the rankings in a study, and the rule.
STUDIES = {
    "all equal": ((1, 1, 1, 1), 4, 300, "linear"),
    "a tie at the boundary": ((2, 2, 1, 1, 1), 3, 600, "linear"),
    "all equal, few rankings": ((1, 1, 1), 2, 20, "linear"),
    "all equal, with skewed scores": ((1,) * 6, 5, 60, "plurality"),
}
_HALF = Fraction(1, 2)

Study = Sequence[Sequence[Any]]
Judge = Callable[[Study, str], Sequence[RankRow]]


def _judge(study: Study, rule: str) -> Sequence[RankRow]:
    return rank(study, 1, 1 - ERROR, rule, "unseen")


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


def _covers(rows: Sequence[RankRow], scores: Sequence[Fraction]) -> bool:
    """Each interval must hold the true mean, and every place that its item can take when ties are broken."""
    return all(
        row.rank_low <= 1 + sum(other > own for other in scores)
        and row.rank_high >= sum(other >= own for other in scores)
        and row.mean_low <= own <= row.mean_high
        for row, own in ((row, scores[int(row.item)]) for row in rows)
    )


def _coin_error(tosses: int, judge: Judge) -> Fraction:
    """The exact chance of naming a winner between two equal items."""

    def decides(wins: int) -> bool:
        return judge([[0, 1]] * wins + [[1, 0]] * (tosses - wins), "linear")[0].rank_high == 1

    least = least_integer(decides, tosses // 2 + 1, tosses) or tosses + 1
    return Fraction(2 * sum(math.comb(tosses, wins) for wins in range(least, tosses + 1)), 2**tosses)


def _watched_coin_error(horizon: int, judge: Judge) -> Fraction:
    """The same for one who looks after every toss, and stops at a winner."""
    chances, error, least = {0: Fraction(1)}, Fraction(0), 1
    for tosses in range(1, horizon + 1):
        least = max(least, tosses // 2 + 1)
        while (
            least <= tosses
            and judge([[0, 1]] * least + [[1, 0]] * (tosses - least), "linear")[0].rank_high > 1
        ):
            least += 1
        grown = {
            wins: (chances.get(wins, Fraction(0)) + chances.get(wins - 1, 0)) / 2
            for wins in range(tosses + 1)
        }
        chances = {wins: chance for wins, chance in grown.items() if max(wins, tosses - wins) < least}
        error = 1 - sum(chances.values(), Fraction(0))
    return error


def _skewed_tie(size: int, rng: np.random.Generator) -> Study:
    """Item 0 is mostly just above item 1, and now and then far below it, so that their means are equal."""
    return [[1, 2, 3, 4, 5, 0] if rare else [0, 1, 2, 3, 4, 5] for rare in rng.random(size) < 1 / 6]


def _with_ties(size: int, rng: np.random.Generator) -> Study:
    return [
        [set(order[:2]), order[2]] if rng.random() < 0.5 else order for order in _draw((1,) * 4, 3, size, rng)
    ]


def _one_weak_opponent(rng: np.random.Generator) -> Study:
    """Items 0 to 2 are equal, but item 0 plays the weak item 3 fifty times as often."""
    games = {(a, b): 500 if (a, b) == (0, 3) else 10 for a, b in combinations(range(4), 2)}
    pairs = [pair for pair, count in games.items() for _ in range(count)]
    return [[a, b] if rng.random() < (0.9 if b == 3 else 0.5) else [b, a] for a, b in pairs]


def _hard_studies() -> Iterator[tuple[str, Callable[[np.random.Generator], Study], str, Sequence[Fraction]]]:
    """The least favourable that we know, each with its rule and its true scores."""
    for label, (weights, m, size, rule) in STUDIES.items():
        yield label, partial(_draw, weights, m, size), rule, associated_scores(PlackettLuce(weights, m), rule)
    skewed = [Fraction(5, 6)] * 2 + [Fraction(19 - 6 * place, 30) for place in range(4)]
    yield "a skewed tie for first place, in 30 rankings", partial(_skewed_tie, 30), "linear", skewed
    yield "all equal, with tied places", partial(_with_ties, 100), "linear", [_HALF] * 4
    yield "uneven pairs", _one_weak_opponent, "linear", [Fraction(19, 30)] * 3 + [Fraction(1, 10)]


def coverage_cases(deep: bool, judge: Judge = _judge) -> Iterator[Case]:
    """How often `rank` is wrong, against its stated error: exactly for two items, and then by simulation."""
    for tosses in (3, 10, 30, 100, 1000):
        yield case(_coin_error(tosses, judge), "<=", ERROR, n=2, rankings=tosses)
    horizon = 1000 if deep else 100
    yield case(_watched_coin_error(horizon, judge), "<=", ERROR, n=2, looks=horizon)
    rng, trials = random_stream(SEED), trials_for(100, deep)
    for label, draw, rule, scores in _hard_studies():
        misses = sum(not _covers(judge(draw(rng), rule), scores) for _ in range(trials))
        yield rate_case(misses, trials, "<=", ERROR, study=label, beta=rule)
    misses = sum(not _covers(_with_repeating_judges(rng), [_HALF] * 3) for _ in range(trials))
    yield rate_case(
        misses, trials, "<=", ERROR, study="all equal, 12 judges who each repeat one ranking up to 60 times"
    )


RANK_GUARANTEE = Claim(
    id="rank-guarantee",
    origin=Origin.OURS,
    source=PAGE,
    statement="The verdict of `rank` and all its intervals hold at once, with at least the stated confidence, at "
    "any sample size.",
    hypotheses=(
        "independent units, which are the rankings unless a judge or a prompt repeats",
        "a fixed set of items",
        "k named in advance",
        "for uneven pairs, one look and a design that does not depend on the results",
    ),
    rests_on=("rank-theorem", "rank-wealth"),
    check=simulated(coverage_cases),
    proof=Written(PAGE, ("Hoeffding's inequality",)),
    note="The cases with two items are exact.",
)


def _centred(unit: Sequence[Sequence[int]], rule: str, item: int, centre: Fraction) -> Fraction:
    held = (ranking for ranking in unit if item in ranking)
    return Fraction(
        sum(scoring_vector(rule, len(ranking))[ranking.index(item)] - centre for ranking in held), len(unit)
    )


def true_wealth(*series: Sequence[Fraction]) -> Fraction:
    """Each bet counts the worst of the series of differences."""
    products = (min(math.prod(1 + bet * d for d in differences) for differences in series) for bet in BETS)
    return Fraction(sum(weight * product for weight, product in zip(WEIGHTS, products, strict=True)))


def wealth_cases(deep: bool, slack: float = 1 - 1e-9) -> Iterator[Case]:
    """The wealth that `rank` computes, against the exact product."""
    rng, threshold = random_stream(SEED), 2
    for rule, has_units in product(("linear", "dowdall", "plurality") * (4 if deep else 1), (False, True)):
        study = [ranking for m in (2, 3, 4) for ranking in _draw((9, 3, 2, 1), m, 8, rng)]
        labels = rng.integers(7, size=len(study)) if has_units else np.arange(len(study))
        rankings = replace(read_rankings(study, items=range(4)), units=labels if has_units else None)
        units = [[study[row] for row in np.flatnonzero(labels == label)] for label in set(labels.tolist())]
        seen = observe(rankings, tally(rankings, rule, Unranked.UNSEEN), Unranked.UNSEEN)
        bands, inputs = (
            find_bands(seen, threshold / slack),
            {"beta": rule, "rankings": len(study), "units": len(units)},
        )
        duels, (low, high) = (
            Duels(seen, bands),
            ([Fraction(int(end), STEPS) for end in ends] for ends in bands),
        )
        for a in range(4):
            for end, way in ((end, way) for end, way in ((low[a], 1), (high[a], -1)) if 0 < end < 1):
                true = true_wealth([way * _centred(unit, rule, a, end) for unit in units])
                yield case(threshold, "<=", Enclosure.exactly(true), **inputs, item=a, end=end)
            duels.screen_opponents(a)
            others = np.arange(4) != a
            for b, found in zip(
                np.flatnonzero(others).tolist(), wealth(duels.log_wealth(a, others)), strict=True
            ):
                series = (
                    [_centred(unit, rule, a, c) - _centred(unit, rule, b, c) for unit in units]
                    for c in (low[a], high[b])
                )
                computed, true = Fraction(found * slack), true_wealth(*series)
                yield case(Enclosure.exactly(computed), "<=", Enclosure.exactly(true), **inputs, a=a, b=b)


RANK_WEALTH = Claim(
    id="rank-wealth",
    origin=Origin.OURS,
    source=PAGE,
    statement=r"The wealth that `rank` computes, less its margin of $10^{-9}$, is at most the true wealth "
    r"$\sum_j w_j \prod_i (1 + \lambda_j d_i)$.",
    check=on_cases(wealth_cases, "exact products"),
    proof=Written(PAGE, ("IEEE 754 arithmetic",)),
)


CLAIMS = (RANK_GUARANTEE, RANK_WEALTH)
