"""Where a seed becomes random numbers. docs/simulation.md says what a seeded result depends on."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bordatheory.numerics.reading import Number, read_integer

Random = np.random.Generator
# Numpy may change what a generator draws in any release, so a seeded table names the one that it had.
STREAM_FACTS = {"numpy": np.__version__}


def read_seed(seed: Number) -> int:
    """The seed as a whole number from 0. Raises InputError otherwise."""
    return read_integer(seed, "seed", minimum=0)


def random_stream(*key: int) -> Random:
    """The generator for this key. Each key gives an independent stream."""
    return np.random.default_rng(key)


def bulk_stream(seed: int, *key: int) -> Random:
    """A faster generator, for whole batches of studies. Each key gives an independent stream."""
    return Random(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=key)))


def binomials(random: Random) -> Callable[..., Any]:
    """Numpy's frozen sampler, on this stream. The generator's own draws other numbers from numpy 2.5 on."""
    return np.random.RandomState(random.bit_generator).binomial


def multinomials(counts: NDArray[Any], chances: NDArray[Any], random: Random) -> NDArray[Any]:
    """Deals each count over the last axis of `chances`, by halving with `binomials`. Numpy's own has changed too."""
    sums = [chances]
    while (width := sums[-1].shape[-1]) > 1:
        sums.append(np.add.reduceat(sums[-1], np.arange(0, width, 2), axis=-1))
    dealt, draw = counts[..., None], binomials(random)
    for whole, parts in pairwise(reversed(sums)):
        pairs = parts.shape[-1] // 2
        first = np.divide(
            parts[..., : 2 * pairs : 2],
            whole[..., :pairs],
            where=whole[..., :pairs] > 0,
            out=np.zeros_like(whole[..., :pairs]),
        )
        left = draw(dealt[..., :pairs], first)
        dealt = np.repeat(dealt, 2, axis=-1)[..., : parts.shape[-1]]
        dealt[..., : 2 * pairs : 2] = left
        dealt[..., 1::2] -= left
    return dealt
