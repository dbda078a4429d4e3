"""The guarantee of `Study`: its theorem, its computation and its ending, against the definitions."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from sympy import Eq, Symbol, cancel, symbols

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Origin
from bordatheory.checking.coq.record import Coq
from bordatheory.checking.statement import Statement, Subject
from bordatheory.checking.written import written_claim
from bordatheory.claims.confidence import true_wealth
from bordatheory.claims.rank_theorem import bet_cases
from bordatheory.claims.simulated import SEED
from bordatheory.claims.small_models import chances_of, shuffled, subsets
from bordatheory.confidence.betting import BETS, MARGIN, STEPS, exp_below, wealth
from bordatheory.exact.literal import associated_scores
from bordatheory.live.terms import Terms, error_share
from bordatheory.live.verification import Verification
from bordatheory.live.wave import LOST, Nominee, draw_sheets, showings_in
from bordatheory.model.ranking_models import ProbabilityTable, Ranking
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.randomness import random_stream
from bordatheory.reading.rankings import Integers
from bordatheory.symbols import error, t

PAGE = "docs/proofs/live-study.md"
_TASTES = 3

# For each of a judge's answered sheets, the score of each item on it. Items count from 0.
Scores = Sequence[dict[int, Fraction]]


class _Judges(NamedTuple):
    """Each has one of a few tastes: a ranking of every subset, which no order of the items need explain."""

    n: int
    m: int
    rule: str
    tastes: list[dict[Ranking, Ranking]]

    @property
    def scores(self) -> Sequence[Fraction]:
        chance = Fraction(1, len(self.tastes))
        chances = chances_of([(ranking, chance) for taste in self.tastes for ranking in taste.values()])
        return associated_scores(ProbabilityTable(dict(chances), self.n), self.rule)

    def visits(self, sheets: int, active: Sequence[int]) -> list[Integers]:
        """Everything that one judge can answer, all equally likely. A row is a ranking."""
        askable = [subset for subset in subsets(self.n, self.m) if any(item + 1 in subset for item in active)]
        deals = product(askable, repeat=sheets)
        return [np.array([taste[subset] for subset in deal]) - 1 for deal in deals for taste in self.tastes]


def _small_judges(deep: bool) -> Iterator[_Judges]:
    sizes = [(3, 2, "linear"), (4, 3, "dowdall"), (4, 2, "linear"), (5, 3, "plurality")]
    for n, m, rule in sizes if deep else sizes[:2]:
        generator = random.Random(f"{SEED} {n} {m}")
        tastes = [{subset: shuffled(subset, generator) for subset in subsets(n, m)} for _ in range(_TASTES)]
        yield _Judges(n, m, rule, tastes)


def _after(terms: Terms, nominee: Nominee, rankings: Integers, active: Sequence[int]) -> Verification:
    """The package's test, after one wave with these answers."""
    verification, places = Verification(terms, nominee), np.tile(np.arange(terms.m), (len(rankings), 1))
    verification.take(showings_in(terms, rankings, places), np.isin(np.arange(terms.n), active))
    return verification


def _edge_cases(judges: _Judges) -> Iterator[Case]:
    """The worst item is nominated, and the best is just the margin above it. No bet on that pair may gain."""
    n, m, rule, _ = judges
    scores = judges.scores
    a, *others, b = sorted(range(n), key=scores.__getitem__)
    for sheets, centre, active in product((1, 2), (0, 1), ([a], [a, b], [a, b, others[0]])):
        terms = Terms.read(n, m, 1, margin=scores[b] - scores[a], beta=rule, per_judge=sheets)
        nominee = Nominee(1, (a,), (centre * STEPS,) * n)
        tests = [_after(terms, nominee, visit, active) for visit in judges.visits(sheets, active)]
        factors = np.mean([exp_below(test.logs[test.outside == b]) for test in tests], axis=0)
        inputs: dict[str, Any] = {"n": n, "m": m, "beta": rule, "per_judge": sheets, "centre": centre}
        yield case(Enclosure.exactly(Fraction(factors.max() / MARGIN)), "<=", 1, **inputs, active=len(active))


def _coin_error(tosses: int, terms: Terms, number: int) -> Fraction:
    """The exact chance that a nominee which ties with its one rival is ever certain, in waves of one judge."""
    nominee, undecided = Nominee(number, (0,), (STEPS // 2,) * 2), Counter({0: 1})
    for toss in range(1, tosses + 1):
        undecided += Counter({wins + 1: paths for wins, paths in undecided.items()})
        most = max(undecided)
        rankings = np.array([[0, 1]] * most + [[1, 0]] * (toss - most))
        if not len(_after(terms, nominee, rankings, [0, 1]).inside):
            del undecided[most]
    return 1 - Fraction(undecided.total(), 2**tosses)


def live_theorem_cases(deep: bool) -> Iterator[Case]:
    """The premises on bets and shares; the mean of the package's factors for a wrong pair; and exact errors."""
    yield from bet_cases()
    level, tosses = Fraction(1, 5), 200 if deep else 40
    for count in (1, 2, 3, 100):
        spent = sum(error_share(level, number) for number in range(1, count + 1))
        yield case(spent, "<=", level, error=level, nominees=count)
    for judges in _small_judges(deep):
        yield from _edge_cases(judges)
    for number in (1, 2):
        chance = _coin_error(tosses, Terms.read(2, 2, 1, level), number)
        yield case(chance, "<=", error_share(level, number), n=2, rankings=tosses, nominee=number)


wrongly_certain = Symbol("wrongly_certain", real=True)
_FIRST, _LATER = symbols("first later", positive=True)

_ANY_STEERING = Subject(
    notation={
        wrongly_certain: r"\mathbb{P}[\text{wrongly certain}]",
        error: r"\delta",
        _FIRST: r"\alpha_1",
        _LATER: r"\alpha_+",
    },
    meaning="the steering is any function of the past, over finitely many judges; how many sheets a judge answers "
    "does not depend on their subsets, which are independent and uniform among those that hold an active item; "
    "given the past and all those subsets, each sheet gives its items the mean points of one model; nominee "
    r"$j > 1$ has the share $\alpha_+/(j(j - 1))$; and wrongly certain means that every pair of some nominee "
    "closes, although an item outside it has a score at least the margin above a member's",
    variables="(z : live_study) M",
    premises=("valid_live z", "is_model M", "judges_follow M"),
    definitions={wrongly_certain: f"live_chance (is_wrongly_certain M (nominee_share {_FIRST} {_LATER}))"},
)

LIVE_THEOREM = Claim(
    id="live-theorem",
    origin=Origin.OURS,
    source=PAGE,
    statement=Statement(
        wrongly_certain <= error,
        assuming=(Eq(_FIRST, error_share(error, 1)), Eq(_LATER, cancel(error_share(error, t) * t * (t - 1)))),
        about=_ANY_STEERING,
    ),
    check=on_cases(
        live_theorem_cases, "the package's bets on every answer of small models, and exact chances"
    ),
    proof=Coq("live_theorem"),
    note="It does not cover how `Study` draws its sheets, scores ties or computes the wealths.",
)


def _scores_on(terms: Terms, sheet: Sequence[int], places: Sequence[int]) -> dict[int, Fraction]:
    shared = {place: terms.beta[place : place + places.count(place)] for place in places}
    means = (Fraction(sum(shared[place]), len(shared[place])) for place in places)
    return dict(zip(sheet, means, strict=True))


def _lead(sheets: Scores, a: int, b: int, centre: Fraction, margin: Fraction) -> Fraction:
    """One judge's d, by its definition."""
    leads = [
        (sheet[a] - centre + margin / 2 if a in sheet else 0)
        - (sheet[b] - centre - margin / 2 if b in sheet else 0)
        for sheet in sheets
        if a in sheet or b in sheet
    ]
    return min(Fraction(1), Fraction(sum(leads), max(len(leads), 1)))


def live_wealth_cases(deep: bool) -> Iterator[Case]:
    """The computed wealths against exact products, over waves with ties, lost sheets and idle items."""
    rng, n, m = random_stream(SEED), 5, 3
    for rule, per_judge, margin in product(("linear", "dowdall") * (4 if deep else 1), (1, 3), ("0", "1/3")):
        terms = Terms.read(n, m, 2, "1e-6", margin, rule, per_judge)
        levels = rng.integers(STEPS + 1, size=n).tolist()
        verification = Verification(terms, Nominee(1, (0, 1), tuple(levels)))
        judged: list[tuple[Scores, set[int]]] = []
        for active in (np.arange(n) >= 0, np.arange(n) % 3 == 0, np.arange(n) != 2):
            sheets = draw_sheets(3 * per_judge, m, active, rng)
            marks = rng.integers(m + 1, size=sheets.shape)
            places = (marks[:, :, None] < marks[:, None, :]).sum(axis=2)
            places[rng.random(len(sheets)) < 1 / 5] = LOST
            verification.take(showings_in(terms, sheets, places), active)
            for rows in np.arange(len(sheets)).reshape(-1, per_judge):
                told = rows[places[rows, 0] != LOST]
                answers = [_scores_on(terms, sheets[row].tolist(), places[row].tolist()) for row in told]
                judged.append((answers, set(np.flatnonzero(active).tolist())))
        pairs = zip(verification.inside.tolist(), verification.outside.tolist(), strict=True)
        for (a, b), found in zip(pairs, wealth(verification.logs), strict=True):
            centre = Fraction((levels[a] + levels[b]) // 2, STEPS)
            series = [_lead(scores, a, b, centre, terms.margin) for scores, live in judged if {a, b} <= live]
            computed, true = map(Enclosure.exactly, (Fraction(found / MARGIN), true_wealth(series)))
            yield case(computed, "<=", true, beta=rule, per_judge=per_judge, margin=terms.margin, a=a, b=b)


_ONE_POPULATION = (
    "given the earlier judges and all of a judge's subsets, each sheet has the mean scores of one fixed model",
    "no answer depends on a later judge's sheets",
)

LIVE_GUARANTEE = written_claim(
    PAGE,
    "live-guarantee",
    "The computation errs on the safe side",
    "`Study` calls a wrong set certain with at most the stated error, whenever it is stopped.",
    live_wealth_cases,
    "exact products",
    "IEEE 754 arithmetic",
    rests_on=("live-theorem", "rank-wealth"),
    hypotheses=(
        *_ONE_POPULATION,
        "losses that depend on none of the wave's subsets and answers",
        "a generator whose draws are taken as random",
    ),
)

_LEAST_GAMMA, _ENOUGH_MARGIN = Fraction("0.00012"), Fraction("0.022")


def live_ending_cases(deep: bool) -> Iterator[Case]:
    """The constants, and the mean of d among the judges who see a pair, wherever γ is positive."""
    yield case(min(BETS) / (1 - min(BETS)), "<", _LEAST_GAMMA, least="bet")
    yield case(_LEAST_GAMMA, "<", _ENOUGH_MARGIN**2 / 4, margin=_ENOUGH_MARGIN)
    for judges, sheets, margin in product(_small_judges(deep), (1, 2), (_ENOUGH_MARGIN, Fraction(1, 2))):
        n, m, rule, _ = judges
        terms, scores = Terms.read(n, m, 1, margin=margin, beta=rule), judges.scores
        visits = [
            [_scores_on(terms, ranking, range(m)) for ranking in visit.tolist()]
            for visit in judges.visits(sheets, range(n))
        ]
        for (a, b), centre in product(((0, 1), (1, 0)), map(Fraction, (0, 1))):
            if (gamma := (scores[a] - scores[b]) * (1 - margin / 2) + margin / 2) > 0:
                seeing = [visit for visit in visits if any(a in sheet or b in sheet for sheet in visit)]
                mean = Fraction(sum(_lead(visit, a, b, centre, margin) for visit in seeing), len(seeing))
                yield case(
                    mean, ">=", gamma / 2, n=n, m=m, per_judge=sheets, margin=margin, a=a, b=b, c=centre
                )


LIVE_ENDING = written_claim(
    PAGE,
    "live-ending",
    "When it ends",
    "With a margin of at least 0.022, `Study` ends with probability 1, for any rule and any number of sheets a judge.",
    live_ending_cases,
    "the constants, and every answer of small models",
    "the strong law for martingales",
    hypotheses=(
        *_ONE_POPULATION,
        "no budget and no lost sheet",
        "exact means and wealths",
    ),
)

CLAIMS = (LIVE_THEOREM, LIVE_GUARANTEE, LIVE_ENDING)
