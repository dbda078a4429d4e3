"""What follows from each ranking handing out each place once: a budget for the places, and limits on the scores."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from operator import mul

from flint import arb

from bordatheory.model.estimator import Estimator
from bordatheory.model.scoring import Beta
from bordatheory.model.setting import Setting, count_digits, read_tolerance
from bordatheory.numerics.balls import at_start_precision, ball, whole_multiples
from bordatheory.numerics.enclosure import Side, enclose, round_to_digits

_CENTRE_DIGITS = 2

# The exact sums below have m terms of m·log10(n) digits.
_MAX_PROFILE_WORK = 300_000
_MAX_GAP_WORK = 30_000_000
_BLOCKS_PER_DOUBLING = 32
_FIRST_BLOCK_SHARE = 128


def _work(n: int, m: int) -> float:
    return m * count_digits(n, m)


def _total_over_draws(values: Sequence[int], population: int, marked: int) -> int:
    """The sum of values[j] over all ways to draw len(values) − 1 items, where j of them are marked."""
    draws, rest = len(values) - 1, population - marked
    least = max(0, draws - rest)
    ways, total = math.comb(marked, least) * math.comb(rest, draws - least), 0
    for held in range(least, min(draws, marked) + 1):
        total += ways * values[held]
        ways = ways * ((marked - held) * (draws - held)) // ((held + 1) * (rest - draws + held + 1))
    return total


def blocks(n: int, m: int, items: int) -> list[tuple[int, int]]:
    """So many items in runs, each as its start and its end. A run takes the budget of its first item."""
    found, start = [], 0
    while start < items:
        size = max(1, start // _BLOCKS_PER_DOUBLING, n // (_FIRST_BLOCK_SHARE * m))
        found.append((start, min(start + size, items) if _work(n, m) <= _MAX_PROFILE_WORK else items))
        start = found[-1][1]
    return found


def _chances_held(population: int, marked: int, draws: int) -> list[arb]:
    """The chances of drawing 0, 1, … of the marked items. Balls, since the fractions can be vast."""
    rest = population - marked
    least, ways = max(0, draws - rest), [arb(0)] * (draws + 1)
    ways[least] = arb(1)
    for held in range(least, min(draws, marked)):
        ways[held + 1] = (
            ways[held] * ((marked - held) * (draws - held)) / ((held + 1) * (rest - draws + held + 1))
        )
    total = sum(ways, arb(0))
    return [way / total for way in ways]


@lru_cache(maxsize=8)
@at_start_precision
def budget_weights(n: int, m: int) -> list[list[arb]]:
    """For each block, the weight in its budget of the largest value of a place, the second largest, and so on."""
    return [_chances_held(n - 1, start, m - 1) for start, _ in blocks(n, m, n)]


@lru_cache(maxsize=64)
@at_start_precision
def highest_means(n: int, places: Beta, groups: tuple[int, ...]) -> list[arb]:
    """For each size of group, the mean score of so many items that always take the first of these places."""
    m, sums = len(places), [arb(0), *accumulate(map(ball, places))]
    return [sum(map(mul, _chances_held(n, items, m), sums), arb(0)) * n / (items * m) for items in groups]


@lru_cache(maxsize=256)
def _extremes(n: int, beta: Beta, most: int, fewest: int) -> tuple[Fraction, Fraction]:
    """The highest mean score that `most` items can have, and the lowest that `fewest` can."""
    m = len(beta)
    if _work(n, m) > _MAX_GAP_WORK:
        return beta[0], beta[-1]

    def mean(places: Sequence[Fraction], items: int) -> Fraction:
        points, scale = whole_multiples(places)
        sums = [0, *accumulate(points)]
        return Fraction(_total_over_draws(sums, n, items), items * scale * math.comb(n - 1, m - 1))

    return mean(beta, most), mean(beta[::-1], fewest)


def largest_gap(setting: Setting, tolerance: int = 0) -> Fraction:
    """No model has a larger gap. Some model has this one, or, where m is in the thousands, one within 10⁻²⁵ of it."""
    n, k, beta = setting.n, setting.k, setting.beta
    if _work(n, setting.m) <= _MAX_GAP_WORK:
        high, low = _extremes(n, beta, k - tolerance, n - k - tolerance)
        return high - low
    ends = (
        enclose(highest_means(n, beta, (k - tolerance,))[0]),
        enclose(highest_means(n, beta[::-1], (n - k - tolerance,))[0]),
    )
    return min(Fraction(ends[0].upper) - Fraction(ends[1].lower), beta[0] - beta[-1])


def boundary_scores(setting: Setting, tolerance: int) -> tuple[Fraction, Fraction]:
    """Every leader's score is at least the first, and every trailer's at most the second."""
    n, k = setting.n, setting.k
    return _extremes(n, setting.beta, k + tolerance + 1, n - k + tolerance + 1)[::-1]


def short_centre(beta: Beta, centre: Fraction) -> Fraction:
    """The centre, rounded in its distance from the midpoint, which may be tiny."""
    middle = Estimator.CENTRED.centre(beta)
    if centre == middle:
        return middle
    distance = Fraction(round_to_digits(abs(centre - middle), _CENTRE_DIGITS, Side.DOWN))
    return middle + distance if centre > middle else middle - distance


def boundary_centre(setting: Setting, tolerance: int) -> Fraction:
    """The midpoint of the scores, unless the items at the boundary cannot score that much, or that little."""
    read_tolerance(setting.n, setting.k, tolerance)
    (low, high), middle = boundary_scores(setting, tolerance), Estimator.CENTRED.centre(setting.beta)
    return short_centre(setting.beta, min(max(middle, low), high))
