"""How an algorithm asks for comparisons, and the test of one pair.

An algorithm is a generator. It yields `(a, b, count)`, and is sent how many of those `count` comparisons
a won. So the same code serves a live judge, results that arrive later, and a simulation.
"""

from collections.abc import Callable, Generator, Sequence
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from bordatheory.sequential.boundary import Boundary

Result = TypeVar("Result")

Request = tuple[int, int, int]
Asking = Generator[Request, int, Result]
Order = list[int]
"""Items, best first."""
PairTest = Callable[[int, int], Asking[bool]]
"""Says whether the first item is the better."""
Sorter = Callable[[Sequence[int], Fraction], Asking[Order]]
"""Gets the items and a level, and returns the right order with probability at least 1 − level."""


def decide_pair(lead_needed: Boundary, a: int, b: int) -> Asking[bool]:
    """Algorithm 1, on fresh comparisons. No block is long enough to cross the boundary before its end."""
    played = lead = 0
    while (block := lead_needed(played) - abs(lead)) > 0:
        wins = yield a, b, block
        played += block
        lead += 2 * wins - block
    return lead > 0


class HeadToHead:
    """A running tally for each pair. A pair is settled, for good, when its lead reaches the boundary."""

    def __init__(self, lead_needed: Boundary) -> None:
        self.lead_needed = lead_needed
        self.tallies: dict[tuple[int, int], tuple[int, int]] = {}
        """For a < b: how often they met, and by how much a leads."""
        self.settled: set[tuple[int, int]] = set()
        """Pairs as (better, worse)."""

    def add(self, a: int, b: int, count: int, wins: int) -> None:
        """Records that a won `wins` of `count` further comparisons with b."""
        if a > b:
            a, b, wins = b, a, count - wins
        played, lead = self.tallies.get((a, b), (0, 0))
        played, lead = played + count, lead + 2 * wins - count
        self.tallies[a, b] = played, lead
        if abs(lead) >= self.lead_needed(played) and not self.is_settled(a, b):
            self.settled.add((a, b) if lead > 0 else (b, a))

    def is_settled(self, a: int, b: int) -> bool:
        """Whether the pair is settled, either way."""
        return (a, b) in self.settled or (b, a) in self.settled

    def tally(self, a: int, b: int) -> tuple[int, int]:
        """How often they met, and by how much a leads."""
        played, lead = self.tallies.get((min(a, b), max(a, b)), (0, 0))
        return played, lead if a < b else -lead

    def agrees_with(self, order: Order) -> bool:
        """Whether every settled pair stands that way round in the order."""
        place = {item: index for index, item in enumerate(order)}
        return all(place[better] < place[worse] for better, worse in self.settled)

    def has_cycle(self) -> bool:
        """Whether the settled pairs form a cycle."""
        above = TopologicalSorter[int]()
        for better, worse in self.settled:
            above.add(worse, better)
        try:
            above.prepare()
        except CycleError:
            return True
        return False
