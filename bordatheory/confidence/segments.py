"""One table from the results for each value of a column, such as a trait."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from bordatheory.confidence import wording
from bordatheory.confidence.rows import RankRow
from bordatheory.errors import InputError
from bordatheory.output.cells import printable
from bordatheory.output.phrases import counted
from bordatheory.output.table import Table
from bordatheory.reading.rankings import Rankings
from bordatheory.reading.reading import Role
from bordatheory.work.progress import track


def by_segment(
    segments: Mapping[str, Rankings], judged: Callable[[Rankings], Table[RankRow]]
) -> Table[RankRow]:
    """Each row has its `segment`. The fact `segments` has each result's own facts, and `certain` says if all are."""
    tables: dict[str, Table[RankRow]] = {}
    for name, rankings in track(segments.items(), "segments"):
        try:
            tables[name] = judged(rankings)
        except InputError as error:
            raise type(error)(f"for {name!r}: {error}") from None
    first, rankings = next(iter(tables.values())), next(iter(segments.values()))
    (column,) = rankings.reading.columns[Role.SEGMENT] if rankings.reading else ("",)
    columns = {key: [row[key] for table in tables.values() for row in table] for key in first[0]}
    rows = type(first[0]).from_columns(
        columns | {"segment": [name for name, table in tables.items() for _ in table]}
    )
    summary = [
        printable(
            f"Each value of {column!r} has its own result, and they all hold at once with the stated confidence."
        )
    ]
    for name, table in tables.items():
        own = [line for line in table.summary.splitlines() if line not in wording.reading(segments[name])]
        summary.append(f"{printable(name)}: {' '.join(own)}")
    facts = {
        "by": column,
        "rankings": sum(table.rankings for table in tables.values()),
        **{
            key: all(table.facts[key] for table in tables.values())
            for key in ("certain", "settled")
            if key in first.facts
        },
        **{key: first.facts[key] for key in ("k", "confidence", "beta", "reading")},
        "segments": [{"segment": name, **table.facts} for name, table in tables.items()],
    }
    return Table(
        rows,
        f"{counted(facts['rankings'], 'ranking')} in {counted(len(tables), 'segment')}, with beta = {first.beta}",
        replace(
            first.layout, columns=["segment", *(first.layout.columns or first[0])], inputs=["segment", "item"]
        ),
        "\n".join([*summary, *wording.reading(rankings)]),
        tuple(dict.fromkeys(note for table in tables.values() for note in table.notes)),
        facts,
    )
