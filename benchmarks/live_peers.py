"""What other methods need for a top k at 95%, under the linear rule.

The two active ones are bandits, in which pulling an item shows it among uniform opponents. Each returns the pulls
by study and item, and is simulated from each item's law of places, as if the items' pulls were independent.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import count

import numpy as np
from scipy.special import rel_entr
from scipy.stats import hypergeom

import bordatheory as bt
from bordatheory.confidence.judgement import certain_top
from bordatheory.model.scoring import scoring_vector
from bordatheory.numerics.randomness import Random, random_stream
from bordatheory.numerics.subsets import Array, inverse, random_subsets
from bordatheory.reading.rankings import Rankings, Unranked
from bordatheory.simulation.laws import law_of
from bordatheory.simulation.size_search import search_size
from bordatheory.simulation.truth import find_truth

ERROR = 0.05

_STUDIES = 41
_RANK_STUDIES = 100
# An item is looked at again once its pulls have grown by this share.
_GROWTH = 0.02
_LUCB_GROWTH = 0.05
_LOOKS_TO_A_REFRESH = 20
_BISECTIONS = 10

# A function of n and of the round.
Constant = Callable[[int, Array], Array]


def heckel_distance(n: int, t: Array) -> Array:
    """The lead at which an item leaves: rule 7 of the authors' code, which their comparisons use."""
    level = math.log(n / ERROR)
    return np.asarray(np.sqrt(2 * (level + 0.75 * math.log(level) + 1.5 * np.log(1 + np.log(t / 2))) / t))


def heckel_tuned_distance(n: int, t: Array) -> Array:
    """Their rule 4, the tightest for small n, whose error they measure by simulation."""
    return np.asarray(np.sqrt(np.log(n / 3 * (np.log(t) + 1) / ERROR) / t))


def lucb_rate(n: int, t: Array) -> Array:
    """Kaufmann and Kalyanakrishnan's (2013), less the term in log log that their theorem adds."""
    return np.asarray(np.log(405.5 * n * t**1.1 / ERROR))


def lucb_tuned_rate(_: int, t: Array) -> Array:
    """The rate of Garivier and Kaufmann's experiments (2016). It has no guarantee."""
    return np.asarray(np.log((np.log(t) + 1) / ERROR))


def place_chances(model: bt.CompleteRankings) -> Array:
    """By item and place."""
    n, m = model.n, model.m
    positions = np.array([np.bincount(column, model.counts, n) for column in model.positions.T])
    chances = positions @ hypergeom.pmf(np.arange(m), n - 1, np.arange(n)[:, None], m - 1)
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def _scores(pulls: Array, chances: Array, random: Random) -> Array:
    return random.multinomial(pulls, chances) @ np.linspace(1, 0, chances.shape[-1])


def active_ranking(chances: Array, k: int, distance: Constant, random: Random) -> Array:
    """Heckel, Shah, Ramchandran and Wainwright (2019): pull all that are left, and drop those far from the cut."""
    n = len(chances)
    pulls = np.zeros((_STUDIES, n), int)
    for own in pulls:
        left, totals, wanted, t = np.arange(n), np.zeros(n), k, 0
        while 0 < wanted < len(left):
            t += (step := math.ceil(_GROWTH * t) or 1)
            totals[left] += _scores(np.array(step), chances[left], random)
            own[left], means, far = t, totals[left] / t, distance(n, np.array(t))
            first_out, last_in = np.sort(means)[-wanted - 1 :][:2]
            is_in, is_out = means - first_out > far, last_in - means > far
            left, wanted = left[~is_in & ~is_out], wanted - is_in.sum()
    return pulls


def _kl_bounds(means: Array, divergence: Array) -> Array:
    """The lower bounds, and then the upper ones."""
    chances = np.stack([1 - means, means]).clip(0, 1)
    low, width = chances, np.minimum(np.sqrt(divergence / 2), 1 - chances)
    for _ in range(_BISECTIONS):
        middle = low + (width := width / 2)
        is_near = rel_entr(chances, middle) + rel_entr(1 - chances, 1 - middle) <= divergence
        low = np.where(is_near, middle, low)
    return np.stack([1 - low[0], low[1]])


def kl_lucb(chances: Array, k: int, rate: Constant, random: Random) -> Array:
    """Pull the leader with the least lower bound and the other item with the highest upper one, until they part."""
    n, studies = len(chances), np.arange(_STUDIES)[:, None]
    pulls, rounds = np.ones((_STUDIES, n), int), np.ones((_STUDIES, 1), int)
    totals, is_running = _scores(pulls, chances, random), np.ones((_STUDIES, 1), bool)
    for look in count():
        # In between, the bounds of items that are not pulled stay a little too tight, which favours the peer.
        if look % _LOOKS_TO_A_REFRESH == 0:
            bounds = _kl_bounds(totals / pulls, rate(n, rounds) / pulls)
        is_leader = inverse((-totals / pulls).argsort(axis=1)) < k
        lows, highs = np.where(is_leader, bounds[0], np.inf), np.where(is_leader, -np.inf, bounds[1])
        is_running &= (lows.min(axis=1) <= highs.max(axis=1))[:, None]
        if not is_running.any():
            break
        pair = studies, np.stack([lows.argmin(axis=1), highs.argmax(axis=1)], axis=1)
        step = np.ceil(_LUCB_GROWTH * pulls[pair].min(axis=1, keepdims=True)).astype(int) * is_running
        rounds += step
        pulls[pair] += step
        totals[pair] += _scores(step, chances[pair[1]], random)
        bounds[:, *pair] = _kl_bounds(totals[pair] / pulls[pair], rate(n, rounds) / pulls[pair])
    return pulls


def shared_rankings(pulls: Array, m: int) -> Array:
    """The rankings that give these pulls, if each is uniform among those that hold an item which still needs some.

    One ranking then pulls every such item in it. That is how a live study asks; KL-LUCB could do so only in hindsight.
    """
    n = pulls.shape[1]
    asked = hypergeom.sf(0, n, np.arange(n, 0, -1), m)
    return np.asarray(np.diff(np.sort(pulls, axis=1), axis=1, prepend=0) @ asked * n / m)


def rank_needs(model: bt.RankingModel, k: int, seed: int) -> float:
    """Where `rank` is certain in half of all studies. `verdict_size` would first tabulate every voter's subsets."""
    n, m, law = model.n, model.m, law_of(model)
    truth, names = find_truth(model, scoring_vector("linear", m), k), tuple(map(str, model.items))

    def fails(size: int, random: Random) -> bool:
        subsets = random_subsets(size, n, m, random)
        orders = np.take_along_axis(subsets, inverse(law.draw_places(subsets, random)), axis=1).ravel()
        study = Rankings(
            names, orders, np.zeros(orders.size, bool), np.full(size, m), np.ones(size, np.int64)
        )
        top = certain_top(study, k, Fraction(str(ERROR)), "linear", Unranked.UNSEEN)
        return {item + 1 for item in top} != set(truth.top)

    def failures(size: int, trials: int, stream: int) -> int:
        return sum(fails(size, random_stream(seed, stream, trial)) for trial in range(trials))

    assert truth.gap is not None
    found = search_size(failures, 0.5, math.ceil(2 * n / m / float(truth.gap) ** 2), 10**6, _RANK_STUDIES)
    if found is None:
        raise RuntimeError("rank needs over a million rankings")
    return found.size
