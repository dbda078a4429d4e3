"""The chain method for a live judge: the same tests and the same stopping rule, with many pairs at a time.

An algorithm in waves yields a list of requests for different pairs, and is sent the wins of each.
"""

from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice, pairwise
from typing import Any

from bordatheory.sequential.chain import LOCAL_SWAPS, chain_boundary, leads, seems_better
from bordatheory.sequential.pairs import Asking, HeadToHead, Order, PairTest, Request, Result
from bordatheory.sequential.sorters import place_in

InWaves = Generator[list[Request], list[int], Result]


def alone(asking: Asking[Result]) -> InWaves[Result]:
    """An algorithm that asks about one pair at a time, as waves of one request each."""
    wins: Any = None
    try:
        while True:
            (wins,) = yield [asking.send(wins)]
    except StopIteration as finished:
        result: Result = finished.value
        return result


def together(parts: Iterable[InWaves[Result]]) -> InWaves[list[Result]]:
    """Runs algorithms that share no pair side by side."""
    running, results = dict(enumerate(parts)), dict[int, Result]()
    answers: dict[int, Any] = dict.fromkeys(running)
    while True:
        waves = {}
        for index, wins in answers.items():
            try:
                waves[index] = running[index].send(wins)
            except StopIteration as finished:
                results[index] = finished.value
        if not waves:
            return [results[index] for index in running]
        told = iter((yield [request for wave in waves.values() for request in wave]))
        answers = {index: list(islice(told, len(wave))) for index, wave in waves.items()}


def chain_in_waves(items: Sequence[int], delta: Fraction) -> InWaves[Order]:
    """The chain method, asking about many pairs at a time."""
    evidence = HeadToHead(chain_boundary(len(items), delta))
    tests = (partial(seems_better, evidence, lead) for lead in leads())
    order = yield from _sort(list(items), next(tests))
    while not evidence.settled.issuperset(pairwise(order)):
        order = yield from _repair(order, next(tests))
    return order


def _sort(order: Order, beats: PairTest) -> InWaves[Order]:
    if len(order) < 2:
        return order
    half = len(order) // 2
    return (yield from _insert_all((yield from _sort(order[:half], beats)), order[half:], beats))


def _insert_all(order: Order, newcomers: Order, beats: PairTest) -> InWaves[Order]:
    """Each newcomer finds its gap by bisection, and those that share a gap are then sorted."""
    gaps = defaultdict[int, Order](list)
    places = yield from together(alone(place_in(order, item, beats)) for item in newcomers)
    for item, place in zip(newcomers, places, strict=True):
        gaps[place].append(item)
    groups = yield from together(_sort(gaps[place], beats) for place in range(len(order) + 1))
    return [item for place, group in enumerate(groups) for item in (*group, *order[place : place + 1])]


def _repair(order: Order, beats: PairTest) -> InWaves[Order]:
    """Swaps neighbours that are the wrong way round. An item that keeps moving is placed by bisection."""
    swaps = Counter[int]()
    while not all(agree := (yield from together(alone(beats(a, b)) for a, b in pairwise(order)))):
        order, free = list(order), 0
        for place, agrees in enumerate(agree):
            if not agrees and place >= free:
                order[place], order[place + 1], free = order[place + 1], order[place], place + 2
                swaps.update(order[place:free])
        order = [item for item in order if swaps[item] <= LOCAL_SWAPS]
    return (yield from _insert_all(order, [item for item in swaps if swaps[item] > LOCAL_SWAPS], beats))
