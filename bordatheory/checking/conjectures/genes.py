"""A search's position: a number from 0 to 1 for each choice that a point needs."""

from collections.abc import Hashable, Mapping
from random import Random


class Genes:
    """A gene is drawn when it is first read, since the sizes decide how many a point has."""

    def __init__(
        self, random: Random, reach: float, given: Mapping[Hashable, float], at_ends: float = 0
    ) -> None:
        self.reach, self.given = reach, dict(given)
        self.read: dict[Hashable, float] = {}
        self._random, self._at_ends = random, at_ends

    def __getitem__(self, key: Hashable) -> float:
        if key not in self.given:
            gene = self._random.random()
            self.given[key] = float(gene < 0.5) if self._random.random() < self._at_ends else gene
        self.read[key] = self.given[key]
        return self.given[key]

    def choice(self, key: Hashable, count: int) -> int:
        """One of `count` options, as this gene picks it."""
        return min(int(self[key] * count), count - 1)

    def moved(self, steps: Mapping[Hashable, float]) -> "Genes":
        """The genes with these steps added, and kept between 0 and 1."""
        changed = {key: min(max(self.given[key] + step, 0.0), 1.0) for key, step in steps.items()}
        return Genes(self._random, self.reach, self.given | changed, self._at_ends)
