"""The result of ranking real items."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Generic, TypeVar

from bordatheory.output.cells import to_text
from bordatheory.output.phrases import counted, listed
from bordatheory.output.table import Row, Table
from bordatheory.sequential.pairs import HeadToHead, Order
from bordatheory.sequential.partial_order import partial_order

Item = TypeVar("Item")


class PlaceRow(Row):
    item: str
    rank_low: int
    rank_high: int


@dataclass(frozen=True, repr=False, kw_only=True)
class Outcome(Generic[Item]):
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
        return self.order is not None

    @property
    def status(self) -> str:
        return "decided" if self.decided else "undecided"

    @property
    def table(self) -> Table[PlaceRow]:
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
            untested = f" {counted(self.untested, 'pair')} went untested, and may hide a cycle." * bool(
                self.untested
            )
            return f"The rows are a guess. {ranges}" + f" Still open: {pairs}." * bool(pairs) + untested
        total = math.comb(len(self.guess), 2)
        guarantee = f"The chance of ending on a wrong order is at most {risk}, if {self.condition}."
        if len(self.settled) == total:
            return f"Every pair is settled head to head, and none goes against this order. {guarantee}"
        return (
            f"Settled head to head, all in this order: {len(self.settled):,} of the {counted(total, 'pair')}."
            + f" Tested and too close to call: {pairs}." * bool(pairs)
            + f" Not tested: {counted(self.untested, 'pair')}." * bool(self.untested)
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
