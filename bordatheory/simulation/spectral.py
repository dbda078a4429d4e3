"""Spectral MLE on pairwise wins, for a batch of trials: Rank Centrality, then coordinate-wise likelihood.

`wins[trial, a, b]` is how often a beat b. docs/simulation.md gives the sources, and the choices made here.
"""

import numpy as np

from bordatheory.numerics.randomness import Random
from bordatheory.numerics.subsets import Array
from bordatheory.simulation.studies import Studies

SWEEPS = 15
THRESHOLD = 1e-4
_HEADROOM = 1.2

# The walk restarts at this rate, which gives it one stationary law also when the wins do not connect.
_RESTART = 1e-6
_FLOOR = 1e-15
_NEWTON_STEPS = 100
_CONVERGED = 1e-10
# Weights this close, relatively, count as tied: rounding must not order items that the data do not.
_TIED = 1e-7
_PAIRS_IN_BATCH = 1 << 20


def rank_centrality(wins: Array) -> Array:
    """The stationary law of the walk that moves from b to a at the rate of a's share of their wins."""
    trials, n, _ = wins.shape
    met = wins + wins.transpose(0, 2, 1)
    balance = -np.divide(wins, met, out=np.zeros_like(met), where=met > 0)
    balance[:, np.arange(n), np.arange(n)] = _RESTART - balance.sum(axis=1)
    weights: Array = np.linalg.solve(balance, np.ones((trials, n, 1)))[..., 0]
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def refine(wins: Array, start: Array, sweeps: int = SWEEPS, threshold: float = THRESHOLD) -> Array:
    """In each sweep, every weight moves to its likeliest value given the others, if that is far enough."""
    met, won, lost = wins + wins.transpose(0, 2, 1), wins.sum(axis=2), wins.sum(axis=1)
    ceiling = _HEADROOM * start.max(axis=1, keepdims=True)
    weights, moving = start.copy(), np.arange(len(start))
    for _ in range(sweeps):
        old = weights[moving]
        likeliest = _likeliest(met[moving], won[moving], lost[moving], old, ceiling[moving])
        far = abs(likeliest - old) > threshold
        weights[moving] = np.where(far, likeliest, old)
        moving = moving[far.any(axis=1)]
        if not len(moving):
            break
    return weights


def _likeliest(met: Array, won: Array, lost: Array, weights: Array, ceiling: Array) -> Array:
    """Solves expected wins = wins for each item. The left side is concave, so Newton's method converges."""
    own = np.where(won > 0, np.where(lost > 0, weights, ceiling), np.where(lost > 0, _FLOOR, weights))
    free, rows = (won > 0) & (lost > 0), np.arange(len(own))
    for _ in range(_NEWTON_STEPS):
        old, others = own[rows], weights[rows]
        inverse = 1 / (old[:, :, None] + others[:, None, :])
        terms = met[rows] * inverse
        slope = np.einsum("tab,tab,tb->ta", terms, inverse, others)
        step = np.divide(won[rows] - old * terms.sum(axis=2), slope, out=np.zeros_like(old), where=free[rows])
        own[rows] = np.clip(old + step, _FLOOR, ceiling[rows])
        rows = rows[(abs(own[rows] - old) > _CONVERGED * old).any(axis=1)]
        if not len(rows):
            break
    return own


def spectral_mle(studies: Studies, k: int, random: Random) -> Array:
    """Each trial's weights, with those that tie at the k-th place made equal."""
    batches = -(-studies.trials * studies.n**2 // _PAIRS_IN_BATCH)
    parts = np.array_split(np.arange(studies.trials), min(batches, studies.trials))
    all_wins = ((studies.select(part) if len(parts) > 1 else studies).pair_wins(random) for part in parts)
    weights = np.concatenate([refine(wins, rank_centrality(wins)) for wins in all_wins])
    last_in = np.sort(weights, axis=1)[:, -k, None]
    return np.where(abs(weights - last_in) <= _TIED * last_in, last_in, weights)
