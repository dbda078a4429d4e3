"""What a set of comparisons shows about the order, also when it is not enough to finish."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bordatheory.sequential.pairs import HeadToHead, Order


@dataclass(frozen=True)
class PartialOrder:
    guess: Order
    """The likeliest order that agrees with every settled pair."""
    places: list[tuple[int, int]]
    """For each item, the best and the worst place that the settled pairs allow, from 1."""
    cycle: list[int]
    """Each is settled above the next, and the last above the first. Empty if there is no such circle."""


def partial_order(size: int, evidence: HeadToHead) -> PartialOrder:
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
