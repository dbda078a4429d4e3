"""The result of ranking real items."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Generic, TypeVar

from bordatheory.output.cells import to_text
from bordatheory.output.phrases import counted, listed
from bordatheory.output.table import Row, Table
from bordatheory.sequential.pairs import Evidence, Order
from bordatheory.sequential.standings import standings

Item = TypeVar("Item")


class PlaceRow(Row):
    item: str
    rank_low: int
    rank_high: int


@dataclass(frozen=True, repr=False, kw_only=True)
class Outcome(Generic[Item]):
    order: list[Item] | None
    """Best first, wrong with probability at most `delta`; None while undecided."""
    guess: list[Item]
    """The order if it is decided, and otherwise the best guess, which has no guarantee."""
    places: list[tuple[int, int]]
    """For each item of `guess`, the best and the worst place that it may have."""
    settled: list[tuple[Item, Item]]
    """Pairs whose own tally decides them, as (better, worse)."""
    unsettled: list[tuple[Item, Item]]
    """Neighbours in `guess` that are not yet told apart."""
    cycle: list[Item]
    """Items whose settled pairs go round in a circle, which shows that no order is right."""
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
        return Table(rows, title, summary=self._summary(), facts=facts)

    def _summary(self) -> str:
        if self.cycle:
            return f"No order is right: the results for {listed(list(map(str, self.cycle)))} form a cycle."
        if self.decided:
            return f"The chance of ending on a wrong order is at most {to_text(self.delta)}, if {self.condition}."
        pairs = listed([f"{a} against {b}" for a, b in self.unsettled])
        ranges = f"The ranges hold with error at most {to_text(self.delta)}, or twice that if items tie."
        return f"The rows are a guess. {ranges}" + (f" Still open: {pairs}." if pairs else "")

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return self.table.render("html")


def conclude(
    items: Sequence[Item],
    order: Order | None,
    evidence: Evidence,
    delta: Fraction,
    condition: str,
    comparisons: int,
) -> Outcome[Item]:
    """`order` is the method's answer, if it has finished. It is withheld if the results contradict it."""
    known = standings(len(items), evidence)
    if order is not None:
        place = {item: index + 1 for index, item in enumerate(order)}
        if any(place[better] > place[worse] for better, worse in evidence.settled):
            order = None
    guess = order or known.guess
    return Outcome(
        order=None if order is None else [items[item] for item in order],
        guess=[items[item] for item in guess],
        places=[(place[item], place[item]) if order else known.places[item] for item in guess],
        settled=[(items[a], items[b]) for a, b in sorted(evidence.settled)],
        unsettled=[
            (items[a], items[b]) for a, b in pairwise(guess) if not order and not evidence.is_settled(a, b)
        ],
        cycle=[items[item] for item in known.cycle],
        comparisons=comparisons,
        delta=delta,
        condition=condition,
    )
