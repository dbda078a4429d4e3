"""`rank` against docs/proofs/guarantee.md, which is transcribed here. Only the last section looks inside the package.

Each statement is tried at the least error at which `rank` makes it. The page must allow it there, and not at a
slightly smaller error, so a constant that is a few percent off, either way, fails.
"""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations, permutations

import mpmath
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bordatheory import rank, read_rankings
from bordatheory.confidence import betting
from bordatheory.confidence.evidence import needed_for

BETS = 7 / 8 * 0.75 ** np.arange(32)
WEIGHTS = 1 / (16 + (np.arange(32) - 4) ** 2)
WEIGHTS /= WEIGHTS.sum()


def thresholds(n, error):
    """For an end of an interval, any pair, every pair across the cut, and all of those but one."""
    shares = (1 / 8, 1 / 4, 1 / 2, 1 / 8) if n > 2 else (1 / 16, 1 / 512, 239 / 256, 1 / 512)
    return [
        ways / (share * error) for ways, share in zip((2 * n, n * (n - 1), 2, 2 * n - 3), shares, strict=True)
    ]


class Study:
    """Counts observations. Each is a tuple of rankings, and the ranking "ab" puts a above b."""

    def __init__(self, observations, unranked="unseen"):
        self.observations, self.unranked = observations, unranked
        self.items = sorted({item for unit in observations for ranking in unit for item in ranking})
        self.n, self.counts = len(self.items), np.array(list(observations.values()))
        rankings = [ranking for unit in observations for ranking in unit]
        if len(rankings) == len(observations):
            rows, about = [[count, *unit[0]] for unit, count in observations.items()], "count"
        else:
            units = enumerate(Counter(observations).elements())
            rows, about = [[f"j{judge}", *ranking] for judge, unit in units for ranking in unit], "judge"
        longest = max(map(len, rankings))
        places = ["first", "second", "third", "fourth", "fifth", "sixth"][:longest]
        self.rankings = read_rankings(pd.DataFrame(rows, columns=[about, *places]))
        self.share = 7 / 8 if longest == 2 < self.n and unranked == "unseen" else 1

    def judged(self, k, error, **options):
        table = rank(self.rankings, k, 1 - Fraction(error), unranked=self.unranked, **options)
        return table, {row.item: row for row in table}

    def shown_and_score(self, ranking, item):
        m = self.n if self.unranked == "last" else len(ranking)
        if item in ranking:
            return 1, 1 - ranking.index(item) / (m - 1)
        return (1, (m - len(ranking) - 1) / 2 / (m - 1)) if self.unranked == "last" else (0, 0)

    @cached_property
    def shares_and_scores(self):
        """By item: x and y of each observation."""

        def of(unit, item):
            return np.mean([self.shown_and_score(ranking, item) for ranking in unit], axis=0)

        return {item: np.array([of(unit, item) for unit in self.observations]).T for item in self.items}

    def centred(self, item, centre):
        x, y = self.shares_and_scores[item]
        return y - centre * x

    def products(self, series):
        return np.exp(np.minimum(np.log1p(np.outer(BETS, series)) @ self.counts, 700))

    def end_evidence(self, item, low, high):
        return [
            WEIGHTS @ self.products(series) for series in (self.centred(item, low), -self.centred(item, high))
        ]

    def evidence(self, a, b):
        if a.mean_low > b.mean_high:
            return math.inf
        series = (self.centred(a.item, c) - self.centred(b.item, c) for c in (a.mean_low, b.mean_high))
        return WEIGHTS @ np.minimum(*map(self.products, series))

    def allowed(self, table, error):
        """The rank intervals that the page allows, by item."""
        _, any_pair, every, most = thresholds(self.n, error * self.share)
        strengths = np.array([[self.evidence(a, b) if a is not b else 0 for b in table] for a in table])
        beats, across = strengths >= any_pair, np.s_[: table.k, table.k :]
        beats[across] |= strengths[across].min() >= every and (strengths[across] < most).sum() <= 1
        return {row.item: (1 + beats[:, i].sum(), self.n - beats[i].sum()) for i, row in enumerate(table)}


class UnevenPairs(Study):
    def __init__(self, observations):
        super().__init__(observations)
        self.share, holders = 1 / 8, Counter()
        for unit, count in observations.items():
            holders.update(dict.fromkeys(map(frozenset, unit), count))
        self.sums, self.reach = Counter(), defaultdict(lambda: np.zeros(len(observations)))
        for index, (unit, count) in enumerate(observations.items()):
            for ranking in unit:
                pair = frozenset(ranking)
                weight = 1 / holders[pair] / sum(set(other) == pair for other in unit)
                self.sums[ranking[0]] += count * weight
                for item in pair:
                    self.reach[item][index] += weight
        self.unmet = {item: self.n - 1 - sum(item in pair for pair in holders) for item in self.items}

    def evidence(self, a, b):
        lead = max(0, self.sums[a.item] - self.sums[b.item] - self.unmet[b.item])
        return math.exp(
            min(2 * lead**2 / (self.counts @ (self.reach[a.item] + self.reach[b.item]) ** 2), 700)
        )


def expected(weights, m, size, often=None):
    """Each ranking as often as Plackett-Luce expects in `size` of each subset, or in `often` times as many."""
    weight, found = dict(zip("abcdef", weights, strict=False)), {}
    for order in permutations(weight, m):
        chance = math.prod(weight[item] / sum(map(weight.get, order[i:])) for i, item in enumerate(order))
        found["".join(order),] = round(size * chance * (often or {}).get("".join(sorted(order)), 1))
    return {unit: count for unit, count in found.items() if count}


def cut_short(observations):
    ballots = Counter()
    for (ranking,), count in observations.items():
        ballots[ranking[:2],] += count
    return ballots


def in_units(observations):
    """Half of the judges give one ranking twice, and the rest two rankings."""
    rankings = [ranking for (ranking,) in Counter(observations).elements()]
    others = np.random.default_rng(0).permutation(rankings).tolist()
    return Counter(
        (own, other if i % 2 else own) for i, (own, other) in enumerate(zip(rankings, others, strict=True))
    )


UNEVEN = {"ab": 3, "cd": 5}
# From the weights of all items but a: the study, and by what factor its evidence may fall short of the page's.
DESIGNS = {
    "complete": lambda rest: (Study(expected([1.02, *rest], 4, 300_000)), 1.07),
    "a billion": lambda rest: (Study(expected([1.0004, *rest], 4, 999_000_000)), 4),
    "few": lambda rest: (Study(expected([6, *rest], 4, 50)), 3),
    "subsets": lambda rest: (Study(expected([1.02, *rest], 3, 150_000)), 1.07),
    "a shown more": lambda rest: (Study(expected([1.02, *rest], 3, 150_000, {"acd": 1.008})), 1.07),
    "b shown more": lambda rest: (Study(expected([1.02, *rest], 3, 150_000, {"bcd": 1.008})), 1.07),
    "three items": lambda rest: (Study(expected([1.02, *rest[:2]], 3, 300_000)), 1.07),
    "pairs": lambda rest: (Study(expected([1.02, *rest], 2, 200_000)), 1.03),
    "cut ballots": lambda rest: (Study(cut_short(expected([1.02, *rest], 4, 300_000)), "last"), 1.03),
    "units": lambda rest: (Study(in_units(expected([1.3, *rest], 3, 700, {"acd": 1.1}))), 1.8),
    "uneven pairs": lambda rest: (UnevenPairs(expected([1.1, *rest], 2, 12_000, UNEVEN)), 1.01),
    "uneven units": lambda rest: (UnevenPairs(in_units(expected([1.9, *rest], 2, 350, UNEVEN))), 1.01),
}
ONE_RIVAL, TWO_RIVALS = (1, 0.2, 0.1), (1, 1, 0.1)


@cache
def study_of(design, rest):
    return DESIGNS[design](rest)


def check_first_place(study, k, shortfall):
    """At the least error at which `rank` says that a is first."""
    low, high = 1e-12, 0.99
    while high > 1.002 * low:
        error = math.sqrt(low * high)
        low, high = (low, error) if study.judged(k, error)[1]["a"].rank_high == 1 else (error, high)
    assert 2e-12 < high < 0.9
    table, rows = study.judged(k, high)
    assert rows["a"].rank_high == 1 and (table.certain or k > 1)
    assert table.mean_per == ("opponent" if isinstance(study, UnevenPairs) else "showing")
    for item, (first, last) in study.allowed(table, high).items():
        assert rows[item].rank_low <= first and last <= rows[item].rank_high
    assert study.allowed(table, high / shortfall)["a"] != (1, 1)


@pytest.mark.parametrize("design", DESIGNS)
def test_the_top_is_certain_when_the_weakest_pair_has_its_evidence(design):
    study, shortfall = study_of(design, ONE_RIVAL)
    check_first_place(study, 1, shortfall)


@pytest.mark.parametrize("design", ["complete", "pairs", "uneven pairs"])
@pytest.mark.parametrize(("rest", "k"), [(TWO_RIVALS, 1), (ONE_RIVAL, 2)])
def test_a_second_close_pair_and_a_pair_away_from_the_cut_need_more(design, rest, k):
    study, shortfall = study_of(design, rest)
    check_first_place(study, k, shortfall)


@pytest.mark.parametrize(("won", "lost", "shortfall"), [(101_000, 99_000, 1.03), (20, 0, 1.5), (30, 4, 1.5)])
def test_two_items_have_their_own_shares(won, lost, shortfall):
    check_first_place(
        Study({unit: n for unit, n in {("ab",): won, ("ba",): lost}.items() if n}), 1, shortfall
    )


def test_a_pair_needs_the_same_evidence_where_the_top_is_never_certain():
    study = Study(expected([1.02, 1, 0.2, 0.1, 0.1, 0.1], 3, 50_000, {"abc": 1.2, "def": 1.2}))
    assert study.judged(2, 0.05)[0].uneven_opponents
    check_first_place(study, 2, 1.07)


def test_a_draw_is_half_a_win_by_opponent():
    games = [[{"a", "b"}]] * 300 + [["a", "c"]] * 10 + [["b", "c"], ["c", "b"]] * 5
    table = rank(games, 1, unranked="unseen")
    assert table.mean_per == "opponent" and [row.mean for row in table] == [0.75, 0.5, 0.25]


def test_a_pair_that_never_met_counts_against_the_leader():
    check_first_place(UnevenPairs(expected([4, 1, 1, 1], 2, 75, {"ab": 3, "cd": 0})), 1, 1.01)


@pytest.mark.parametrize("design", [*(name for name in DESIGNS if "uneven" not in name), "two items"])
def test_each_end_of_an_interval_has_the_wealth_that_it_needs(design):
    two = Study({("ab",): 120_000, ("ba",): 80_000}), 1.03
    study, shortfall = two if design == "two items" else study_of(design, ONE_RIVAL)
    needed = thresholds(study.n, 0.05 * study.share)[0]
    rows = [row for row in study.judged(1, 0.05)[0] if row.mean_low > 0 and row.mean_high < 1]
    ratios = np.array([study.end_evidence(row.item, row.mean_low, row.mean_high) for row in rows]) / needed
    assert 1 <= ratios.min() <= 1.05 * shortfall


@pytest.mark.parametrize("loser", [0, 0.25])
@pytest.mark.parametrize("design", ["uneven pairs", "uneven units", "unmet"])
def test_an_interval_by_opponent_is_hoeffdings_and_a_millionth_more(design, loser):
    unmet = UnevenPairs(expected([2, 1, 1, 1], 2, 900, {"ab": 3, "cd": 0}))
    study = unmet if design == "unmet" else study_of(design, ONE_RIVAL)[0]
    needed = thresholds(study.n, 0.05 * study.share)[0]
    for item, row in study.judged(1, 0.05, beta=[1, loser])[1].items():
        width = math.sqrt(math.log(needed) / 2 * (study.counts @ study.reach[item] ** 2))
        low, high = ((end - loser) / (1 - loser) * (study.n - 1) for end in (row.mean_low, row.mean_high))
        assert 1e-6 <= study.sums[item] - width - low < 1e-5
        assert 1e-6 <= high - study.sums[item] - study.unmet[item] - width < 1e-5


@pytest.mark.parametrize(("more", "is_blocked"), [(4.9, False), (5.1, True)])
def test_an_eigenvalue_40_percent_from_the_mean_decides_nothing(more, is_blocked):
    """Two leagues of three. If each is ranked x more times, the least eigenvalue is 24 and the mean 24 + 2.4x."""
    often = dict.fromkeys(["abc", "def"], 1 + more * 4 / 3)
    table, _ = Study(expected([9, 1, 1, 1, 1, 1], 3, 3000, often)).judged(1, 0.05)
    assert bool(table.obstacles) == is_blocked == (1 - 24 / (24 + 2.4 * more * 4 / 3) > 0.4)
    assert not table.certain and (table[0].rank_high < 6) != is_blocked


@pytest.mark.parametrize(("chance", "is_blocked"), [(0.00052, False), (0.00048, True)])
def test_uneven_showings_are_found_at_half_the_level_by_chi_square(chance, is_blocked):
    """Each ranking of five leaves out one of six items, so Pearson's test applies to who is left out."""
    size = 10**6
    more = round(math.sqrt(stats.chi2.isf(chance, 5) * size / 6))
    subsets = map("".join, combinations("abcdef", 5))
    study = Study({(subset,): size + more * (-1) ** i for i, subset in enumerate(subsets)})
    assert bool(study.judged(1, 0.05)[0].obstacles) == is_blocked


def test_the_models_intervals_are_walds_with_bonferroni_and_student():
    won, lost = 660, 540
    study, deviation = Study({("ab",): won, ("ba",): lost}), math.sqrt((1 / won + 1 / lost) * 1200 / 1199)
    least = 6 * stats.t.sf(math.log(won / lost) / deviation, 1199)
    below, above = (study.judged(1, least * factor, model="plackett-luce")[0] for factor in (0.99, 1.01))
    assert (below.settled, above.settled) == (False, True)
    assert below[0].strength_low < 0 < above[0].strength_low


# The allowances for rounding, and two items' other shares, are too small to show in a verdict.


@pytest.mark.parametrize("steps", [*range(-(2**22), 2**22 + 1, 2**19), 2047])
def test_a_log_wealth_is_at_most_that_of_a_difference_five_steps_lower(steps):
    """At the edge of a bin, and near 0, the quadratic bound is tight, so nothing hides a missing step."""
    step = mpmath.mpf(2) ** -22
    (logs,) = betting.log_wealth(np.array([0]), np.array([steps + 4]), np.array([1]), 1)
    for log, bet in zip(logs, BETS, strict=True):
        assert log <= mpmath.log1p(bet * steps * step) - 0.999 * bet * step


def test_the_exponential_is_from_below():
    points = np.array([-700, -600, -30, -1e-3, 0, 1e-3, 1, 30, 600, 700])
    assert (betting.exp_below(points) <= np.exp(points) * (1 + 1e-10)).all()


@pytest.mark.parametrize("n", [2, 3, 50])
def test_each_threshold_is_raised_by_a_billionth(n):
    assert min(np.divide(needed_for(n, Fraction(1, 20)), thresholds(n, 0.05))) > 1 + 0.99e-9
