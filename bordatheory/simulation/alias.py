"""Walker's alias method for many distributions at once, at a few array operations a draw."""

import numpy as np

from bordatheory.numerics.randomness import Random
from bordatheory.numerics.subsets import Array

_CELL_BITS = 40
_CELL = 1 << _CELL_BITS
_DRAWS_IN_CACHE = 1 << 14


def whole_shares(chances: Array, total: int) -> Array:
    """Each row as integers that add up to `total`. The largest entry takes what rounding leaves."""
    shares: Array = (chances / chances.sum(axis=1, keepdims=True) * total).astype(np.int64)
    shares[np.arange(len(shares)), shares.argmax(axis=1)] += total - shares.sum(axis=1)
    return shares


def fill_cells(shares: Array, capacity: int) -> tuple[Array, Array]:
    """How much of its cell each outcome keeps, and which outcome fills the rest.

    The heavy outcomes fill the light ones' cells in turn. One that gives too much is made up by the next.
    """
    kept, other = shares.copy(), np.arange(len(shares))
    light, heavy = np.flatnonzero(shares < capacity), np.flatnonzero(shares > capacity)
    if len(heavy):
        lack = capacity - shares[light]
        needed, spare = np.cumsum(lack), np.cumsum(shares[heavy] - capacity)
        other[light] = heavy[np.searchsorted(spare, needed - lack, side="right")]
        kept[heavy] = capacity - (needed[np.searchsorted(needed, spare)] - spare)
        other[heavy[:-1]] = heavy[1:]
    return kept, other


class AliasTable:
    """A distribution in each row of `chances`."""

    def __init__(self, chances: Array) -> None:
        self._rows, outcomes = chances.shape
        self._bits = (outcomes - 1).bit_length()
        width = 1 << self._bits
        shares = whole_shares(np.pad(chances, ((0, 0), (0, width - outcomes))), width * _CELL)
        kept, other = np.stack([fill_cells(row, _CELL) for row in shares], axis=1)
        # A point of cell c, plus its offset, lands in cell 2c if it is kept and in 2c + 1 if not.
        self._offsets = (np.arange(kept.size) + 1) * _CELL - kept.ravel()
        self._outcomes = np.empty((self._rows, width, 2), np.uint16 if self._bits <= 16 else np.int32)
        self._outcomes[..., 0], self._outcomes[..., 1] = np.arange(width), other

    def draw(self, count: int, random: Random) -> Array:
        """`count` outcomes from each row."""
        drawn = np.empty((self._rows, count), self._outcomes.dtype)
        row_bits = self._bits + _CELL_BITS
        starts = np.arange(self._rows)[:, None] << row_bits
        step = max(1, _DRAWS_IN_CACHE // count)
        for first in range(0, self._rows, step):
            part = drawn[first : first + step]
            raw = random.bit_generator.random_raw(part.shape)
            raw >>= 64 - row_bits
            points = raw.view(np.int64)
            points += starts[first : first + step]
            points += self._offsets.take(points >> _CELL_BITS, mode="clip")
            points >>= _CELL_BITS
            self._outcomes.take(points, out=part, mode="clip")
        return drawn
