"""Draws which subsets a design observes."""

import math

import numpy as np

from bordatheory.model.design import Design, Rounds
from bordatheory.numerics.randomness import Random, binomials, multinomials
from bordatheory.simulation.subsets import Array, all_subsets, random_subsets, row_keys


def draw_subsets(design: Design, trials: int, random: Random) -> tuple[Array, Array]:
    """The trial and the subset of each observed ranking."""
    if not isinstance(design, Rounds):
        trial = np.repeat(np.arange(trials), design.size)
        return trial, random_subsets(len(trial), design.n, design.m, random)
    if 2 * design.p * design.size < 1:
        return _draw_rare_subsets(design, trials, random)
    # Listing the subsets costs at most twice as much as the rankings themselves.
    subsets = all_subsets(design.n, design.m)
    observed = binomials(random)(design.size, float(design.p), trials * len(subsets))
    trial, index = np.divmod(np.repeat(np.arange(len(observed)), observed), len(subsets))
    return trial, subsets[index]


def _draw_rare_subsets(design: Rounds, trials: int, random: Random) -> tuple[Array, Array]:
    """Poisson darts at rate −log(1 − p) hit each round of each subset with probability exactly p."""
    p = float(design.p)
    darts = float(design.expected_rankings) * (-math.log1p(-p) / p if p else 1)
    trial = np.repeat(np.arange(trials), random.poisson(darts, trials))
    subsets = random_subsets(len(trial), design.n, design.m, random)
    keys = row_keys([trial, *subsets.T, random.integers(design.size, size=len(trial))])
    distinct = np.unique(keys, return_index=True)[1]
    return trial[distinct], subsets[distinct]


def draw_counts(design: Design, tables: Array, trials: int, random: Random) -> Array:
    """How often each order of each subset is observed, in each trial."""
    subsets = tables.shape[-2]
    if isinstance(design, Rounds):
        observed = binomials(random)(design.size, float(design.p), (trials, subsets))
    else:
        observed = multinomials(np.full(trials, design.size), np.ones(subsets), random)
    return multinomials(observed, tables, random)
