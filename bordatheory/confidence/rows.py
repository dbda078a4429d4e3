"""One item's row in a verdict."""

from enum import StrEnum
from fractions import Fraction

from bordatheory.output.table import Row


class Status(StrEnum):
    IN = "in"
    OUT = "out"
    UNDECIDED = "undecided"

    @classmethod
    def of(cls, rank_low: int, rank_high: int, k: int) -> "Status":
        return cls.IN if rank_high <= k else cls.OUT if rank_low > k else cls.UNDECIDED


class RankRow(Row):
    item: str
    total: Fraction
    """The paper's cumulative score."""
    shown: int
    mean: Fraction | None
    """The score per showing, with each unit weighing the same; None for an item that was never shown."""
    rank_low: int
    rank_high: int
    status: Status
