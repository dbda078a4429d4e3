"""What every command returns: a table of typed rows."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar, dataclass_transform, overload

from bordatheory.errors import InputError
from bordatheory.numerics.enclosure import FULL_DIGITS
from bordatheory.numerics.reading import Number, read_digits
from bordatheory.output import formats
from bordatheory.output.cells import READABLE_DIGITS, to_text
from bordatheory.output.latex import read_label
from bordatheory.output.layout import Layout, ValuesByKey, by_key, lay_out


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, eq=False, repr=False)
class Row(Mapping[str, Any]):
    """A subclass lists its keys as annotated fields. Read them as attributes or as a mapping."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True, eq=False, repr=False)(cls)

    @classmethod
    def from_columns(cls, columns: ValuesByKey) -> list[Self]:
        """Many rows, quickly. The keys must be the fields, in order, and may go on with others."""
        rows = []
        for values in zip(*columns.values(), strict=True):
            rows.append(row := object.__new__(cls))
            row.__dict__.update(zip(columns, values, strict=False))
        return rows

    def __iter__(self) -> Iterator[str]:
        return iter(self.__dict__)

    def __len__(self) -> int:
        return len(self.__dict__)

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

    A table of one row has that row's keys as attributes.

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

    def _attributes(self) -> dict[str, Any]:
        # Unpickling asks for attributes before the fields are there.
        rows, facts = self.__dict__.get("rows", ()), self.__dict__.get("facts", {})
        return {**(rows[0] if len(rows) == 1 else {}), **facts}

    def __getattr__(self, name: str) -> Any:
        try:
            return self._attributes()[name]
        except KeyError:
            raise AttributeError(f"this table has no attribute {name!r}; its rows are table[0], …") from None

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self._attributes()]

    def render(
        self,
        format: str = "table",
        digits: Number | None = None,
        show: str | Iterable[str] = (),
        label: str = "",
    ) -> str:
        """As `table`, `markdown`, `latex`, `html`, `csv` or `json`.

        `digits` is for the reals, which stay rounded to their safe side. `show` picks the keys, in order. `label` is
        what LaTeX refers to the table by.
        """
        count, keys, layout = read_digits(digits), self._shown(show), self.layout
        if format == "json":
            remarks = {key: text for key, text in (("summary", self.summary), ("notes", self.notes)) if text}
            return formats.as_json(by_key(self.rows, keys), {**self.facts, **remarks}, count or FULL_DIGITS)
        if format == "csv":
            return formats.as_csv(by_key(self.rows, keys), count or FULL_DIGITS)
        layout = (layout.showing(keys, by_key(self.rows)) if keys else layout).for_format(format)
        sheet = lay_out(
            self.rows, layout, self.title, self.summary, count or READABLE_DIGITS, read_label(label)
        )
        return formats.for_reading(format)(sheet)

    def _shown(self, show: str | Iterable[str]) -> list[str]:
        keys = [key.strip() for key in (show.split(",") if isinstance(show, str) else show) if key.strip()]
        if keys and self.rows and (unknown := [key for key in keys if key not in self.rows[0]]):
            raise InputError(f"this table has no key {unknown[0]!r}; its keys are {', '.join(self.rows[0])}")
        return keys

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        return self.render("html")
