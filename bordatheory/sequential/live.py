"""A method in progress against a live judge, whose results may come in any order."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any

from bordatheory.sequential.cycles import look_for_cycles
from bordatheory.sequential.pairs import HeadToHead, Order, Request
from bordatheory.sequential.waves import InWaves


def _pair(a: int, b: int) -> tuple[int, int]:
    return (a, b) if a < b else (b, a)


class LiveRun:
    """Its state depends on the results alone. Each waits in its pair's queue until the method asks for that pair."""

    def __init__(self, method: InWaves[Order], places: list[tuple[int, int]], evidence: HeadToHead) -> None:
        self.evidence, self.seen = evidence, 0
        self.order: Order | None = None
        """The method's answer, once the tests for a cycle at `places` have ended too."""
        self.tested: list[tuple[int, int]] = []
        self._queues = defaultdict[tuple[int, int], deque[int]](deque)
        self._wave: list[Request] = []
        self._lacking: dict[tuple[int, int], int] = {}
        self._steps = self._sort_and_test(method, places)
        self._advance(None)

    def _sort_and_test(self, method: InWaves[Order], places: list[tuple[int, int]]) -> InWaves[None]:
        order = yield from method
        self.tested = [(order[a], order[b]) for a, b in places]
        yield from look_for_cycles(order, self.tested, self.evidence)
        self.order = order

    def _wins(self) -> list[int]:
        return [
            sum(self._queues[_pair(a, b)].popleft() == a for _ in range(count)) for a, b, count in self._wave
        ]

    def _advance(self, wins: Any) -> None:
        while True:
            try:
                self._wave = self._steps.send(wins)
            except StopIteration:
                return
            short = ((_pair(a, b), count - len(self._queues[_pair(a, b)])) for a, b, count in self._wave)
            self._lacking = {pair: count for pair, count in short if count > 0}
            if self._lacking:
                return
            wins = self._wins()

    def take(self, winner: int, loser: int) -> None:
        """Records one result, and lets the method go on once it has all that it asked for."""
        pair = _pair(winner, loser)
        self.seen += 1
        self.evidence.add(winner, loser, 1, 1)
        played, lead = self.evidence.tally(winner, loser)
        if lead >= self.evidence.lead_needed(played):
            self.evidence.settled.add((winner, loser))  # Also where it was settled the other way before.
        if self.seen.bit_count() == 1 and self.evidence.has_cycle():
            self._lacking = {}
        self._queues[pair].append(winner)
        if pair in self._lacking:
            self._lacking[pair] -= 1
            if not self._lacking[pair]:
                del self._lacking[pair]
            if not self._lacking:
                self._advance(self._wins())

    def wanted(self) -> Iterator[tuple[int, int]]:
        """The comparisons that the method is waiting for."""
        return (pair for pair, count in self._lacking.items() for _ in range(count))
