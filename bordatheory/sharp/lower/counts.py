"""A pattern search over the numbers of candidates."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product

from flint import arb

_TENTHS = (80, 20, 13)
_GAIN = 1 + 1e-4

# How many candidates are top, and how many are not.
Counts = tuple[int, int]


@dataclass(frozen=True)
class CountRange:
    least: Counts
    most: Counts
    sparse: int
    """About how many candidates there can be before they meet in most rankings."""

    def clipped(self, top: int, rest: int) -> Counts:
        return min(max(top, self.least[0]), self.most[0]), min(max(rest, self.least[1]), self.most[1])

    def climb(self, gap: Callable[[Counts], arb], wide: bool) -> Counts:
        """The best counts found. A search that is not `wide` starts small, and takes no long steps."""
        gap = cache(gap)
        sizes = (
            (least, least + self.sparse, most)[: 2 + wide]
            for least, most in zip(self.least, self.most, strict=True)
        )
        here = max((self.clipped(*counts) for counts in product(*sizes)), key=gap)
        for tenths in _TENTHS[not wide :]:
            while gap(there := max(self._neighbours(here, tenths), key=gap)) > _GAIN * gap(here).max(0):
                here = there
        return here

    def _neighbours(self, counts: Counts, tenths: int) -> list[Counts]:
        """Either count or both, divided or multiplied by `tenths`/10."""
        tops, rests = ((size * 10 // tenths, -(-size * tenths // 10)) for size in counts)
        moves = [(top, counts[1]) for top in tops] + [(counts[0], rest) for rest in rests]
        return [self.clipped(*move) for move in (*moves, *zip(tops, rests, strict=True))]
