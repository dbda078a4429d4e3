"""The sizes at which a search computes Borda's error exactly."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple

from bordatheory.checking.conjectures.models import largest_size, outcomes
from bordatheory.limits import Limit

_MOST_OUTCOMES = {False: 7000, True: 60_000}
_ITEMS, _ROUNDS = 5, 400
# Where the hypotheses rule out all of those: how many sizes are taken instead, and how dear they may be.
_CHEAPEST = 3
_DEAREST = {False: 3e5, True: 3e6}
_DEAREST_OUTCOMES, _DEAREST_ROUNDS = 6 * 10**6, 1000
# In about microseconds. With p = 1 the totals have a fixed sum, so most of the outcomes cannot occur.
_OUTCOME, _SHARE_IF_ALL_SEEN = 0.6, 0.2


def error_cost(terms: int, r: int, is_all_seen: bool) -> float:
    """About what an exact error costs, in plain evaluations."""
    return _OUTCOME * terms * (1 + r / 4) * (_SHARE_IF_ALL_SEEN if is_all_seen else 1)


class Size(NamedTuple):
    """The items, the length of a ranking, and the rounds of one exact computation."""

    n: int
    m: int
    r: int

    @property
    def outcomes(self) -> int:
        """With the linear rule."""
        return outcomes(*self, span=self.m - 1)

    @property
    def cost(self) -> float:
        """About what its exact error costs, in plain evaluations."""
        return error_cost(self.outcomes, self.r, is_all_seen=True)


@dataclass(frozen=True)
class ErrorSizes:
    """The sizes at which a search computes Borda's error."""

    most_items: int
    most_rounds: int
    most_outcomes: int
    dear: tuple[Size, ...] = ()
    """The cheapest that the hypotheses allow, if they allow none of the usual ones."""

    def __contains__(self, size: Size) -> bool:
        return (
            size.n <= self.most_items and size.r <= self.most_rounds and size.outcomes <= self.most_outcomes
        )


def affordable_sizes(deep: bool) -> Iterator[Size]:
    """Every size whose exact error is within the budget."""
    for n in range(2, Limit.EXACT_ITEMS.most + 1):
        for m in range(2, largest_size(n) + 1):
            yield from takewhile(
                lambda size: size.cost <= _DEAREST[deep] and size.outcomes <= _DEAREST_OUTCOMES,
                (Size(n, m, r) for r in range(1, _DEAREST_ROUNDS + 1)),
            )


def error_sizes(is_allowed: Callable[[Size], bool], deep: bool) -> ErrorSizes:
    """The usual sizes or, if the assumptions allow none of those, the cheapest that they do allow."""
    usual = ErrorSizes(_ITEMS + deep, _ROUNDS, _MOST_OUTCOMES[deep])
    if any(size in usual and is_allowed(size) for size in affordable_sizes(deep)):
        return usual
    by_cost = sorted(affordable_sizes(deep), key=lambda size: size.cost)
    if not (dear := tuple(islice(filter(is_allowed, by_cost), _CHEAPEST))):
        return usual
    return ErrorSizes(
        max(size.n for size in dear),
        max(size.r for size in dear),
        max(usual.most_outcomes, *(size.outcomes for size in dear)),
        dear,
    )
