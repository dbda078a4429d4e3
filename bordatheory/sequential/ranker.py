"""Ranks real items, from a function that compares two of them or from results that arrive later."""

import json
import random
from collections.abc import Callable, Iterable
from itertools import count, islice
from typing import Any, Generic, TypeVar

import numpy as np

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.model.items import position_of, positions_of, restored_items, saved_state, stored_items
from bordatheory.numerics.randomness import random_stream, read_seed
from bordatheory.numerics.reading import Number, read_choice, read_integer
from bordatheory.output.files import FilePath, write_text
from bordatheory.sequential.boundary import read_error_level
from bordatheory.sequential.chain import chain_boundary
from bordatheory.sequential.cycles import default_tests, distant_pairs, places_to_test
from bordatheory.sequential.live import LiveRun
from bordatheory.sequential.methods import DEFAULT_METHOD, METHODS, condition_of
from bordatheory.sequential.outcome import Outcome, conclude
from bordatheory.sequential.pairs import HeadToHead, Sorter
from bordatheory.sequential.waves import alone, chain_in_waves
from bordatheory.work.progress import track

Item = TypeVar("Item")

DEFAULT_BUDGET = 1_000_000
# Loading replays the results through the method, so a change in what a method asks needs a new version.
STATE_VERSION = 2


class Ranker(Generic[Item]):
    """Finds the order of real items from noisy comparisons, which may arrive later and in batches.

    Call `run(compare)`, or alternate `ask` and `tell`. Raise `budget` to go on after an undecided result.

    Args:
        items: What to rank. Any objects will do.
        delta: The allowed chance of a wrong result.
        budget: The most comparisons to make.
        method: One of `sort`'s methods by name, or a sorter of your own.
        seed: Chooses the order of the questions, and which item of a pair is shown first.
        cycle_tests: How many pairs that are not neighbours to test, or "all". By default all, up to 12 items.

    >>> import bordatheory as bt
    >>> ranker = bt.Ranker([2, 3, 1])
    >>> while pair := ranker.ask():
    ...     ranker.tell(winner=max(pair), loser=min(pair))
    >>> ranker.result().order
    [3, 2, 1]
    """

    def __init__(
        self,
        items: Iterable[Item],
        delta: Number = "0.05",
        *,
        budget: Number = DEFAULT_BUDGET,
        method: str | Sorter = DEFAULT_METHOD,
        seed: int = 0,
        cycle_tests: Number | None = None,
    ) -> None:
        self.items = tuple(items)
        if not self.items:
            raise InputError("there are no items to rank")
        Limit.RANKER_ITEMS.check(len(self.items))
        self._positions = positions_of(self.items)
        self._delta = read_error_level(delta, "delta")
        self._method = method if callable(method) else read_choice(method, METHODS, "method")
        self._in_waves = self._method == DEFAULT_METHOD
        self._seed = read_seed(seed)
        self._sides = random.Random(self._seed)
        self._results: list[tuple[int, int]] = []
        self._run: LiveRun | None = None
        self.budget, self.cycle_tests = budget, cycle_tests

    @property
    def budget(self) -> int:
        """The most comparisons that it will ask for. It can be raised later."""
        return self._budget

    @budget.setter
    def budget(self, comparisons: Number) -> None:
        self._budget = read_integer(comparisons, "budget", minimum=0)

    @property
    def cycle_tests(self) -> int:
        """How many pairs that are not neighbours it tests for a cycle. It can be changed later."""
        return self._cycle_tests

    @cycle_tests.setter
    def cycle_tests(self, pairs: Number | None) -> None:
        most = distant_pairs(len(self.items))
        wanted = (
            default_tests(len(self.items))
            if pairs is None
            else most
            if str(pairs).lower() == "all"
            else pairs
        )
        self._cycle_tests = min(read_integer(wanted, "cycle_tests", minimum=0), most)
        self._run = None

    @property
    def comparisons(self) -> int:
        """How many results it has been told."""
        return len(self._results)

    @property
    def history(self) -> list[tuple[Item, Item]]:
        """Every result so far, as (winner, loser)."""
        return [(self.items[winner], self.items[loser]) for winner, loser in self._results]

    def _caught_up(self) -> LiveRun:
        # An interrupt can kill the generator. It is then not put back, and the results are replayed.
        run, self._run = self._run, None
        if run is None:
            size = len(self.items)
            sorter = self._method if callable(self._method) else METHODS[self._method]
            # Items that come nearly in order would all seek the same gap, one wave after another.
            method = (
                chain_in_waves(random_stream(self._seed).permutation(size).tolist(), self._delta)
                if self._in_waves
                else alone(sorter(range(size), self._delta))
            )
            places = places_to_test(size, self._cycle_tests, self._seed)
            run = LiveRun(method, places, HeadToHead(chain_boundary(size, self._delta)))
        for result in self._results[run.seen :]:
            run.take(*result)
        self._run = run
        return run

    def _next(self, most: int) -> list[tuple[int, int]]:
        wanted = islice(self._caught_up().wanted(), max(0, min(most, self._budget - len(self._results))))
        # A random side turns a judge's liking for the first or second position into plain noise.
        return [(a, b) if self._sides.getrandbits(1) else (b, a) for a, b in wanted]

    def ask(self) -> tuple[Item, Item] | None:
        """The pair to compare next, in random order; None when the run has ended or the budget is spent."""
        return next(iter(self.ask_batch(1)), None)

    def ask_batch(self, most: int = 1000) -> list[tuple[Item, Item]]:
        """Comparisons that are needed whatever their results, so they can run at the same time."""
        return [(self.items[a], self.items[b]) for a, b in self._next(read_integer(most, "most", minimum=1))]

    def tell(self, winner: Item, loser: Item) -> None:
        """Records one result, asked for or not. Which results are told, and when, must not depend on who won."""
        result = self._position(winner), self._position(loser)
        if result[0] == result[1]:
            raise InputError(f"{winner!r} cannot be compared with itself")
        self._results.append(result)

    def _position(self, item: Item) -> int:
        return position_of(item, self.items, self._positions)

    def run(self, compare: Callable[[Item, Item], bool]) -> Outcome[Item]:
        """`compare(a, b)` says whether a won. After an exception, call `run` again: nothing is repeated."""
        for _ in track(count(), "comparisons"):
            pairs = self._next(1)
            if not pairs:
                break
            ((a, b),) = pairs
            won = compare(self.items[a], self.items[b])
            if not isinstance(won, bool | np.bool_):
                raise InputError(f"compare(a, b) must return True if a wins and False if b wins, not {won!r}")
            self._results.append((a, b) if won else (b, a))
        return self.result()

    def result(self) -> Outcome[Item]:
        """What is known now."""
        run = self._caught_up()
        return conclude(
            self.items,
            run.order,
            run.tested,
            run.evidence,
            self._delta,
            condition_of(self._method),
            self.comparisons,
        )

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_run": None, "_positions": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _positions=positions_of(state["items"]))
        if "_in_waves" not in state:
            self._adopt_version_1()

    def _adopt_version_1(self) -> None:
        """Such a run asked for one pair at a time, and tested for no cycle. If it had ended, it stays so."""
        self._in_waves, self.cycle_tests = False, 0
        if self._caught_up().order is None:
            self.cycle_tests = default_tests(len(self.items))

    def __repr__(self) -> str:
        return f"<Ranker of {len(self.items)} items after {self.comparisons:,} comparisons>"

    def save(self, path: FilePath) -> None:
        """Writes JSON. Items other than text and whole numbers are not stored, and `load` needs them again."""
        state = {
            "version": STATE_VERSION,
            **stored_items(self.items),
            "delta": str(self._delta),
            "budget": self._budget,
            "method": None if callable(self._method) else self._method,
            "seed": self._seed,
            "in_waves": self._in_waves,
            "cycle_tests": self._cycle_tests,
            "results": self._results,
        }
        write_text(path, json.dumps(state) + "\n")

    @staticmethod
    def load(
        path: FilePath, items: Iterable[Any] | None = None, method: Sorter | None = None
    ) -> "Ranker[Any]":
        """`items`, in their first order, and `method` are needed only where `save` could not store them."""
        with saved_state(path, "Ranker", STATE_VERSION) as state:
            return _restore(state, restored_items(state, items), method)


def _restore(state: dict[str, Any], items: list[Any], method: Sorter | None) -> Ranker[Any]:
    chosen = state["method"] or method
    if chosen is None:
        raise InputError("the run used a method of your own; pass it again as method=")
    ranker = Ranker(items, state["delta"], budget=state["budget"], method=chosen, seed=state["seed"])
    # So that the sides shown do not repeat those of the first comparisons.
    ranker._sides.seed(ranker._seed + len(state["results"]))
    by_position = dict(enumerate(items))
    for winner, loser in state["results"]:
        ranker.tell(by_position[winner], by_position[loser])
    if state["version"] == 1:
        ranker._adopt_version_1()
    else:
        ranker._in_waves, ranker.cycle_tests = bool(state["in_waves"]), state["cycle_tests"]
    return ranker


def rank_items(
    items: Iterable[Item],
    compare: Callable[[Item, Item], bool],
    delta: Number = "0.05",
    *,
    budget: Number = DEFAULT_BUDGET,
    method: str | Sorter = DEFAULT_METHOD,
    seed: int = 0,
    cycle_tests: Number | None = None,
) -> Outcome[Item]:
    """Finds the order of real items, best first, by calling a noisy judge; or a cycle in its preferences.

    An exception passes through with an attribute `ranker`, and `error.ranker.run(compare)` goes on from there.

    Args:
        items: What to rank. Any objects will do.
        compare: Gets two items, and returns True if the first wins.
        delta: The allowed chance of a wrong result.
        budget: The most comparisons to make.
        method: One of `sort`'s methods by name, or a sorter of your own.
        seed: Chooses the order of the questions, and which item of a pair is shown first.
        cycle_tests: How many pairs that are not neighbours to test, or "all". By default all, up to 12 items.

    Returns:
        The outcome. Its `order` is None unless it is decided.

    Raises:
        InputError: An argument is out of its range, or the judge answers with something else than it should.

    >>> import bordatheory as bt
    >>> bt.rank_items([2, 3, 1], lambda a, b: a > b).order
    [3, 2, 1]
    """
    ranker = Ranker(items, delta, budget=budget, method=method, seed=seed, cycle_tests=cycle_tests)
    try:
        return ranker.run(compare)
    except BaseException as error:
        vars(error)["ranker"] = ranker
        error.add_note(f"{ranker.comparisons:,} comparisons are kept; error.ranker.run(compare) continues.")
        raise
