"""What the comparisons of real items show about their order, also when they are too few to finish."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from bordatheory.output.cells import to_text
from bordatheory.output.phrases import counted, listed
from bordatheory.output.table import Row, Table
from bordatheory.sequential.pairs import HeadToHead, Order


@dataclass(frozen=True)
class PartialOrder:
    """A best guess at the order, each item's possible places, and any cycle."""

    guess: Order
    """The likeliest order that agrees with every settled pair."""
    places: list[tuple[int, int]]
    """For each item, the best and the worst place that the settled pairs allow, from 1."""
    cycle: list[int]
    """Each is settled above the next, and the last above the first. Empty if there is no such circle."""


def partial_order(size: int, evidence: HeadToHead) -> PartialOrder:
    """What the settled pairs imply, with the other tallies used for the guess."""
    above = _closure(size, evidence.settled)
    cycle = _shortest_cycle(np.flatnonzero(above.diagonal()), size, evidence.settled) if above.trace() else []
    above &= ~above.T
    places = list(zip((above.sum(axis=0) + 1).tolist(), (size - above.sum(axis=1)).tolist(), strict=True))
    strengths, waiting_for, guess = _strengths(size, evidence), above.sum(axis=0), []
    for _ in range(size):
        best = int(np.where(waiting_for == 0, strengths, -np.inf).argmax())
        guess.append(best)
        waiting_for -= above[best]
        waiting_for[best] = -1
    return PartialOrder(guess, places, cycle)


def _shortest_cycle(among: NDArray[np.intp], size: int, settled: set[tuple[int, int]]) -> list[int]:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import shortest_path

    graph = csr_array((np.ones(len(settled)), tuple(np.array(sorted(settled), np.int32).T)), (size, size))
    graph = graph[among][:, among]
    steps, before = shortest_path(graph, unweighted=True, return_predecessors=True)
    last, first = min(zip(*graph.nonzero(), strict=True), key=lambda pair: steps[pair[::-1]])
    path = [last]
    while path[-1] != first:
        path.append(before[first, path[-1]])
    return list(among[path[::-1]].tolist())


def _closure(size: int, settled: Iterable[tuple[int, int]]) -> NDArray[np.bool_]:
    above = np.zeros((size, size), dtype=bool)
    for pair in settled:
        above[pair] = True
    for middle in range(size):
        above[above[:, middle]] |= above[middle]
    return above


def _strengths(size: int, evidence: HeadToHead) -> NDArray[np.float64]:
    """Least squares: differences in strength match the mean outcomes, with a light pull towards 0."""
    system, leads = np.eye(size) / size, np.zeros(size)
    for (a, b), (played, lead) in evidence.tallies.items():
        system[[a, b, a, b], [a, b, b, a]] += played, played, -played, -played
        leads[[a, b]] += lead, -lead
    return np.linalg.solve(system, leads).astype(np.float64).round(9)


Item = TypeVar("Item")


class PlaceRow(Row):
    """The best and the worst place that an item can still have."""

    item: str
    rank_low: int
    rank_high: int


@dataclass(frozen=True, repr=False, kw_only=True)
class Outcome(Generic[Item]):
    """What a sort of real items has found."""

    order: list[Item] | None
    """Best first. None while undecided, and where there is a cycle."""
    guess: list[Item]
    """The order if it is decided, and otherwise the best guess, which has no guarantee."""
    places: list[tuple[int, int]]
    """For each item of `guess`, the best and the worst place that it may have."""
    settled: list[tuple[Item, Item]]
    """Pairs whose own tally decides them, as (better, worse)."""
    unsettled: list[tuple[Item, Item]]
    """Pairs that were to be told apart and are not: neighbours in `guess`, and pairs tested for a cycle."""
    cycle: list[Item]
    """Items of which each beats the next, and the last the first, so that no order agrees with every pair."""
    untested: int
    """How many pairs are neither settled, nor neighbours, nor tested for a cycle."""
    comparisons: int
    delta: Fraction
    condition: str
    """What the guarantee needs."""

    @property
    def decided(self) -> bool:
        """Whether the whole order is known."""
        return self.order is not None

    @property
    def status(self) -> str:
        """`decided` or `undecided`."""
        return "decided" if self.decided else "undecided"

    @property
    def table(self) -> Table[PlaceRow]:
        """Each item with the places that it can still have."""
        rows = [
            PlaceRow(item=str(item), rank_low=low, rank_high=high)
            for item, (low, high) in zip(self.guess, self.places, strict=True)
        ]
        title = f"{self.status.capitalize()} after {counted(self.comparisons, 'comparison')}"
        facts = {"status": self.status, "comparisons": self.comparisons, "delta": self.delta}
        facts |= {
            "cycle": list(map(str, self.cycle)),
            "settled": len(self.settled),
            "untested": self.untested,
        }
        return Table(rows, title, summary=self._summary(), facts=facts)

    def _summary(self) -> str:
        risk, pairs = to_text(self.delta), listed([f"{a} against {b}" for a, b in self.unsettled])
        if len(self.cycle) == 2:
            return f"No order fits: {listed(list(map(str, self.cycle)))} were settled both ways."
        if self.cycle:
            circle = " beats ".join(map(str, [*self.cycle, self.cycle[0]]))
            return (
                f"No order fits, since the preferences go round in a cycle: {circle}. If they had no cycle, the "
                f"chance of this finding would be at most {risk}. The rows are a guess."
            )
        if not self.decided:
            ranges = f"If there is no cycle, the ranges hold with error at most {risk}, or twice that if items tie."
            untested = (
                f" {counted(self.untested, 'pair')} went untested, and may hide a cycle."
                if self.untested
                else ""
            )
            return f"The rows are a guess. {ranges}" + (f" Still open: {pairs}." if pairs else "") + untested
        total = math.comb(len(self.guess), 2)
        guarantee = f"The chance of ending on a wrong order is at most {risk}, if {self.condition}."
        if len(self.settled) == total:
            return f"Every pair is settled head to head, and none goes against this order. {guarantee}"
        return (
            f"Settled head to head, all in this order: {len(self.settled):,} of the {counted(total, 'pair')}."
            + (f" Tested and too close to call: {pairs}." if pairs else "")
            + (f" Not tested: {counted(self.untested, 'pair')}." if self.untested else "")
            + f" A cycle through a pair that is not settled would go unnoticed. {guarantee}"
        )

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return self.table.render("html")


def conclude(
    items: Sequence[Item],
    order: Order | None,
    tested: list[tuple[int, int]],
    evidence: HeadToHead,
    delta: Fraction,
    condition: str,
    comparisons: int,
) -> Outcome[Item]:
    """`order` is the method's answer, if it has finished. It is withheld if the results contradict it.

    `tested` holds the pairs that were chosen to look for a cycle.
    """
    known = partial_order(len(items), evidence)
    if order is not None and not evidence.agrees_with(order):
        order = None
    guess = order or known.guess
    unsettled = [
        pair for pair in (*pairwise(() if order else guess), *tested) if not evidence.is_settled(*pair)
    ]
    looked_at = set(map(frozenset, (*pairwise(guess), *tested, *evidence.settled)))
    return Outcome(
        order=None if order is None else [items[item] for item in order],
        guess=[items[item] for item in guess],
        places=[(place, place) if order else known.places[item] for place, item in enumerate(guess, start=1)],
        settled=[(items[a], items[b]) for a, b in sorted(evidence.settled)],
        unsettled=[(items[a], items[b]) for a, b in dict.fromkeys(unsettled)],
        untested=math.comb(len(items), 2) - len(looked_at),
        cycle=[items[item] for item in known.cycle],
        comparisons=comparisons,
        delta=delta,
        condition=condition,
    )
