"""One item's row in a verdict."""

from enum import StrEnum
from fractions import Fraction

from bordatheory.output.table import Row

TITLES = {
    "segment": "Segment",
    "item": "Item",
    "total": "Total score",
    "shown": "Times shown",
    "mean": "Mean score",
    "rank_low": "Best rank",
    "rank_high": "Worst rank",
    "status": "Status",
    "mean_low": "Mean at least",
    "mean_high": "Mean at most",
    "strength": "Strength",
    "strength_low": "Strength at least",
    "strength_high": "Strength at most",
}


class Status(StrEnum):
    """Whether an item is certainly in the top k, certainly out of it, or neither."""

    IN = "in"
    OUT = "out"
    UNDECIDED = "undecided"

    @classmethod
    def of(cls, rank_low: int, rank_high: int, k: int) -> "Status":
        """The status of an item whose rank lies in this interval."""
        return cls.IN if rank_high <= k else cls.OUT if rank_low > k else cls.UNDECIDED


class RankRow(Row):
    """An item's scores, with the intervals for its mean and its rank."""

    item: str
    total: Fraction
    """The paper's cumulative score."""
    shown: int
    mean: Fraction | None
    """The score per showing or per opponent, with each unit weighing the same; None if it was never shown."""
    rank_low: int
    rank_high: int
    status: Status
    mean_low: float
    mean_high: float


class ModelRow(RankRow):
    """The rank interval and the status are the model's."""

    strength: float | None
    """The logarithm of the item's weight. These average 0."""
    strength_low: float | None
    strength_high: float | None
