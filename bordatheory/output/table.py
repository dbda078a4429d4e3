"""What every command returns: a table of typed rows."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, dataclass_transform, overload

from bordatheory.output import formats
from bordatheory.output.cells import to_text
from bordatheory.output.layout import Layout, lay_out


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, eq=False, repr=False)
class Row(Mapping[str, Any]):
    """A subclass lists its keys as annotated fields. Read them as attributes or as a mapping."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True, eq=False, repr=False)(cls)

    def __iter__(self) -> Iterator[str]:
        return iter(self.__dataclass_fields__)

    def __len__(self) -> int:
        return len(self.__dataclass_fields__)

    def __getitem__(self, key: str) -> Any:
        return self.__dict__[key]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({to_text(self)})"

    def _repr_html_(self) -> str:
        return Table([self], type(self).__name__).render("html")


RowType = TypeVar("RowType", bound=Mapping[str, Any], covariant=True)


@dataclass(frozen=True, repr=False)
class Table(Sequence[RowType], Generic[RowType]):
    """A result: a sequence of rows that renders in any format.

    Args:
        rows: Mappings from keys to values.
        title: The caption.
        layout: Which columns a reader sees.
        summary: The answer in plain words. It stands with the table, and in JSON.
        notes: Remarks on the run. They go to standard error, and into JSON.
        facts: Values for the whole table. They stand beside `rows` in JSON, and read as attributes.

    >>> import bordatheory as bt
    >>> print(bt.Table([{"n": 2}, {"n": 3}], "Sizes").render("csv"), end="")
    n
    2
    3
    """

    rows: Sequence[RowType]
    title: str
    layout: Layout = field(default_factory=Layout)
    summary: str = ""
    notes: Sequence[str] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)

    @overload
    def __getitem__(self, index: int) -> RowType: ...
    @overload
    def __getitem__(self, index: slice) -> "Table[RowType]": ...
    def __getitem__(self, index: int | slice) -> "RowType | Table[RowType]":
        return (
            dataclasses.replace(self, rows=self.rows[index]) if isinstance(index, slice) else self.rows[index]
        )

    def __len__(self) -> int:
        return len(self.rows)

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["facts"][name]
        except KeyError:
            raise AttributeError(f"a table has no attribute {name!r}; its rows are table[0], …") from None

    def render(self, format: str = "table") -> str:
        if format == "json":
            remarks = {"summary": self.summary, "notes": self.notes}
            return formats.as_json(self.rows, {**self.facts, **{k: v for k, v in remarks.items() if v}})
        if format == "csv":
            return formats.as_csv(self.rows)
        return formats.for_reading(format)(lay_out(self.rows, self.layout, self.title, self.summary))

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return self.render("html")
