"""Models in which a ranking's chance depends only on which places hold top items."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

from bordatheory.errors import InputError
from bordatheory.model.ranking_models import Ranking, RankingModel, read_parameter
from bordatheory.numerics.reading import Number

# For each place, 1 if it holds a top item and otherwise 0.
Pattern: TypeAlias = tuple[int, ...]
# For each pattern, m! times the chance of a ranking that has it.
PatternLaw: TypeAlias = Mapping[Pattern, Any]


def patterns(m: int) -> list[Pattern]:
    """Every pattern of m places."""
    return list(product((1, 0), repeat=m))


class PatternModel(RankingModel):
    """The model that a pattern law gives around one top set.

    Args:
        n: The number of items.
        m: The items in one ranking.
        top: The top items, numbered from 1.
        law: For each tuple of m ones and zeros, m! times the chance of a ranking with top items where the ones are.

    >>> import bordatheory as bt
    >>> law = {(1, 1): 1, (1, 0): "3/2", (0, 1): "1/2", (0, 0): 1}
    >>> bt.PatternModel(n=3, m=2, top={1}, law=law).probability((1, 2))
    Fraction(3, 4)
    """

    def __init__(self, n: Number, m: Number, top: Iterable[int], law: PatternLaw) -> None:
        super().__init__(n, m)
        self.top = self._read_top(top)
        self._chances = {
            tuple(pattern): read_parameter(weight, f"the law at {pattern}") / math.factorial(self.m)
            for pattern, weight in law.items()
        }

    def probability(self, ranking: Ranking) -> Fraction:
        pattern = tuple(int(item in self.top) for item in ranking)
        if pattern not in self._chances:
            raise InputError(f"the law has no entry for the pattern {pattern}")
        chance: Fraction = self._chances[pattern]
        return chance
