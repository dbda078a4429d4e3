"""What follows from each ranking handing out each place once: a variance budget, and limits on the scores."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from flint import arb

from bordatheory.model.estimator import Estimator
from bordatheory.model.scoring import Beta
from bordatheory.model.setting import Setting, count_digits, read_tolerance
from bordatheory.numerics.balls import at_start_precision, ball, whole_multiples
from bordatheory.numerics.enclosure import Side, enclose, round_to_digits

LEVELS = 256
_CENTRE_DIGITS = 2

# The exact sums below have m terms of m·log10(n) digits.
_MAX_PROFILE_WORK = 300_000
_MAX_GAP_WORK = 30_000_000
_BLOCKS_PER_DOUBLING = 32
_FIRST_BLOCK_SHARE = 128

# How many items in a row have the same level.
Profile = tuple[tuple[int, int], ...]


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


@lru_cache(maxsize=64)
def variance_profile(n: int, scores: tuple[Fraction, ...]) -> Profile:
    """Lemma 5's budgets f₁ ≥ … ≥ fₙ for scores of size at most 1, rounded up to multiples of 1/LEVELS."""
    m = len(scores)
    if _work(n, m) > _MAX_PROFILE_WORK:
        return ((n, LEVELS),)
    squares, scale = whole_multiples(sorted((score * score for score in scores), reverse=True))
    whole = scale * math.comb(n - 1, m - 1)
    blocks, before = [], 0
    while before < n:
        size = min(n - before, max(1, before // _BLOCKS_PER_DOUBLING, n // (_FIRST_BLOCK_SHARE * m)))
        blocks.append((size, -(-LEVELS * _total_over_draws(squares, n - 1, before) // whole)))
        before += size
    return tuple(blocks)


def capped(profile: Profile, cap: int) -> Profile:
    """What the first items may not spend goes to the next ones."""
    excess, blocks = 0, []
    for size, level in profile:
        raised = size if level >= cap else min(size, excess // (cap - level))
        excess += raised * (level - cap)
        blocks.append((raised, cap))
        if raised < size:
            blocks += [(1, level + excess), (size - raised - 1, level)]
            excess = 0
    return tuple(blocks)


def level_counts(profile: Profile, items: int) -> list[int]:
    """How many of the first `items` budgets lie at each level from 0 to LEVELS."""
    counts = [0] * (LEVELS + 1)
    for size, level in profile:
        counts[level] += min(size, items)
        items -= min(size, items)
    return counts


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


def widest_scores(setting: Setting, tolerance: int) -> tuple[Fraction, Fraction]:
    """The worst leader's score is at most the first, and the best trailer's at least the second."""
    return _extremes(setting.n, setting.beta, setting.k - tolerance, setting.n - setting.k - tolerance)


@lru_cache(maxsize=64)
@at_start_precision
def _mean_score(n: int, places: Beta, items: int) -> arb:
    """That of so many items which always take these places first, as a ball, since the fraction can be vast."""
    m, sums = len(places), [arb(0), *accumulate(map(ball, places))]
    least = max(0, m - (n - items))
    ways, total, count = arb(1), arb(0), arb(0)
    for held in range(least, min(m, items) + 1):
        total, count = total + ways * sums[held], count + ways
        ways = ways * ((items - held) * (m - held)) / ((held + 1) * (n - items - m + held + 1))
    return total / count * n / (items * m)


def largest_gap(setting: Setting, tolerance: int = 0) -> Fraction:
    """No model has a larger gap. Some model has this one, or, where m is in the thousands, one within 10⁻²⁵ of it."""
    n, k, beta = setting.n, setting.k, setting.beta
    if _work(n, setting.m) <= _MAX_GAP_WORK:
        high, low = widest_scores(setting, tolerance)
        return high - low
    ends = (
        enclose(_mean_score(n, beta, k - tolerance)),
        enclose(_mean_score(n, beta[::-1], n - k - tolerance)),
    )
    return min(Fraction(ends[0].upper) - Fraction(ends[1].lower), beta[0] - beta[-1])


def boundary_scores(setting: Setting, tolerance: int) -> tuple[Fraction, Fraction]:
    """Every leader's score is at least the first, and every trailer's at most the second."""
    n, k = setting.n, setting.k
    return _extremes(n, setting.beta, k + tolerance + 1, n - k + tolerance + 1)[::-1]


def boundary_centre(setting: Setting, tolerance: int) -> Fraction:
    """The midpoint of the scores, unless the items at the boundary cannot score that much, or that little."""
    read_tolerance(setting.n, setting.k, tolerance)
    (low, high), middle = boundary_scores(setting, tolerance), Estimator.CENTRED.centre(setting.beta)
    if low <= middle <= high:
        return middle
    # Rounded in its distance from the midpoint, which may be tiny.
    shift = (high if high < middle else low) - middle
    return middle + Fraction(round_to_digits(abs(shift), _CENTRE_DIGITS, Side.DOWN)) * (
        1 if shift > 0 else -1
    )
