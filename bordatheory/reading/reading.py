"""A reading: a complete description of how a file holds its rankings. docs/saved-readings.md has its stored form."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields
from enum import StrEnum
from typing import Any

from bordatheory.output.phrases import listed

LISTING_WHAT_WAS_SHOWN = ("pairs", "both-orders", "item-rank", "best-worst", "maxdiff", "wins")
"""The layouts in which a missing item can only be one that was not shown."""
IN_ORDER = ("wide", "cell")
"""The layouts whose only answers are names."""


class Role(StrEnum):
    """What a column is used for."""

    KEY = "ranking"
    """Rows that agree here make one ranking. Without it, a row is one."""
    ITEM = "items"
    """Cells that each name an item. Without it or ORDER, the titles of the ranks do."""
    ORDER = "order"
    """A cell that lists several items."""
    RANK = "ranks"
    RESULT = "result"
    """How the first of two items fared."""
    MARK = "marks"
    """1 for the best, and −1 for the worst."""
    WORST_MARK = "worst_marks"
    """1 for the worst."""
    BEST = "best"
    """A cell that points at one of the row's items. Two such columns are two verdicts on one pair."""
    WORST = "worst"
    WINS = "wins"
    TIES = "ties"
    SHOWN = "shown"
    """The side on which a row's one item was shown, or its turn."""
    COUNT = "count"
    UNIT = "unit"
    SEGMENT = "by"
    """Each value has a result of its own."""
    UNRANKED = "unranked"
    """The file's own statement of what a missing item means."""
    STATUS = "status"
    """Marks some rows as previews, spam or rejected work."""
    IGNORED = "ignored"


class End(StrEnum):
    """Which end is best."""

    ONE = "1"
    LOW = "low"
    HIGH = "high"
    FIRST = "first"
    LAST = "last"

    @property
    def meaning(self) -> str:
        """In words, for a message."""
        return _MEANINGS[self]


_MEANINGS = {
    End.ONE: "rank 1 is best",
    End.LOW: "the smallest number is best",
    End.HIGH: "the largest number is best",
    End.FIRST: "the best comes first",
    End.LAST: "the best comes last",
}

Roles = Mapping[Role, Sequence[int]]


def possible_ends(roles: Collection[Role]) -> tuple[End, ...]:
    """The usual one comes first. There are none where the roles say who won."""
    if Role.RANK in roles:
        return End.ONE, End.LOW, End.HIGH
    if Role.RESULT in roles:
        return End.HIGH, End.LOW
    return (
        ()
        if {Role.BEST, Role.WORST, Role.MARK, Role.WORST_MARK, Role.WINS} & set(roles)
        else (End.FIRST, End.LAST)
    )


@dataclass(frozen=True)
class Reading:
    """The layout of a file, the role of each column, and what each word in its cells means."""

    layout: str
    roles: Roles
    best: End | None
    """None where the roles themselves say who won."""
    titles: Sequence[str] = ()
    """Of every column. One with no title of its own is `column 3`."""
    sheet: str | None = None
    encoding: str | None = None
    rows_above: int = 0
    header_rows: int = 1
    titles_from: str = "first"
    """Which row of the header: `first`, `second` or `both`."""
    no_subtitle: Sequence[str] = ()
    """Cells of the second row that add nothing to the first."""
    footers: Sequence[str] = ()
    """How each row below the table begins."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The item that a title stands for, where they differ."""
    separator: str | None = None
    """Between the items of one cell."""
    blanks: Sequence[str] = ()
    """Words for no answer."""
    no_item: Sequence[str] = ()
    """Words for no item, in the layouts whose answers are not names."""
    numbers: Mapping[str, float] = field(default_factory=dict)
    non_finishers: Sequence[str] = ()
    picks: Mapping[str, str] = field(default_factory=dict)
    """For each word for a side, the title of that side's column."""
    ties: Sequence[str] = ()
    rejected: Sequence[str] = ()
    anonymous: Sequence[str] = ()
    """Words for no unit."""
    constants: Mapping[str, str] = field(default_factory=dict)
    """What a column said throughout, and must still say."""
    one_outcome: bool = False
    """Whether the wins are flags, so that a row has only one."""
    unit_required: bool = False
    repeats: str | None = None
    """With `first`, a name that comes again in a ranking keeps its best place."""
    skip_bad_rows: bool = False
    unranked: str | None = None

    def __getitem__(self, role: Role) -> Sequence[int]:
        return self.roles.get(role, ())

    @property
    def used(self) -> set[int]:
        """The columns that have a role."""
        return {column for columns in self.roles.values() for column in columns}

    @property
    def lists_what_was_shown(self) -> bool:
        """Whether a missing item can only be one that was not shown."""
        return self.layout in LISTING_WHAT_WAS_SHOWN

    @property
    def columns(self) -> dict[str, list[str]]:
        """The titles in each role."""
        return {role.value: [self.titles[column] for column in self[role]] for role in Role if self[role]}

    def as_data(self) -> dict[str, Any]:
        """As JSON holds it, without what is as usual."""
        data = {
            "layout": self.layout,
            "columns": self.columns,
            "best": self.best,
            "blanks": list(self.blanks),
        }
        for key in fields(self)[4:]:
            value = getattr(self, key.name)
            if value != key.default and (value or key.default not in (MISSING, ())):
                data[key.name] = list(value) if isinstance(value, tuple) else value
        return data

    def __str__(self) -> str:
        parts = [f"Read in the {self.layout} layout" + (f", where {self.best.meaning}" if self.best else "")]
        named = {**self.columns, "blank": [*dict.fromkeys([*self.blanks, *self.no_item])]}
        return "; ".join(parts + [f"{role}: {listed(names)}" for role, names in named.items() if names]) + "."
