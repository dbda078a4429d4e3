"""Question sheets as CSV, with a row for each item of each sheet."""

import os
import re
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.live.names import Names, labels_of, read_names
from bordatheory.live.wave import draw_sheets
from bordatheory.model.setting import check_sizes
from bordatheory.numerics.randomness import STREAM_FACTS, random_stream, read_seed
from bordatheory.numerics.reading import Number, read_integer
from bordatheory.output.files import FilePath, is_stream, write_text
from bordatheory.output.formats import as_csv
from bordatheory.output.phrases import counted
from bordatheory.output.table import Row, Table
from bordatheory.reading.guessing.words import is_no_value

JUDGE, SHEET, SHOWN, ITEM, RANK, NAME = "judge", "sheet id", "shown", "item", "rank (1 is best)", "your name"
HOW_TO_FILL = (
    "On each sheet, a judge gives the best item rank 1, the next 2, and so on. Equal ranks are a tie."
)


def chosen_seed(seed: Number | None) -> int:
    """A fresh one unless it is given, since two real studies must not share their sheets by default."""
    return secrets.randbelow(10**9) if seed is None else read_seed(seed)


def refuse_to_replace(path: Path) -> None:
    """Raises InputError if there is such a file."""
    if os.path.lexists(path) and not is_stream(path):
        raise InputError(f"{path} exists, and may hold answers. Move it away, or choose another name")


def write_sheet_file(
    path: Path, sheets: Sequence[tuple[int | str, int | str, Sequence[str]]], more: Mapping[str, str]
) -> None:
    """Each sheet is its judge, its id and its items. `more` has further titles, each with its text in every row."""
    rows = [
        (judge, sheet, shown, item, None, *more.values())
        for judge, sheet, items in sheets
        for shown, item in enumerate(items, start=1)
    ]
    columns: dict[str, Any] = dict(
        zip((JUDGE, SHEET, SHOWN, ITEM, RANK, *more), zip(*rows, strict=True), strict=True)
    )
    refuse_to_replace(path)
    # Excel takes a file for UTF-8 only if it has the byte-order mark.
    write_text(path, "\ufeff" + as_csv(columns))


class SheetsRow(Row):
    """The sheets of a study in one wave."""

    file: str
    n: int
    m: int
    rankings: int
    judges: int
    per_judge: int
    seed: int


def _for_rank(name: str) -> str:
    """`rank` would take a word such as `blank` for no item, and lines with separators in them for joined rows."""
    if is_no_value(name):
        return f"{name} (item)"
    return name.replace("\n", " ¶ ") if re.search("[,;\t|]", name) else name


def write_sheets(
    path: FilePath,
    items: Names,
    m: Number,
    *,
    per_judge: Number,
    rankings: Number | None = None,
    judges: Number | None = None,
    seed: Number | None = None,
) -> Table[SheetsRow]:
    """Writes all the sheets of an ordinary study, in one wave. `rank` reads the file once it is filled in.

    Args:
        path: A new CSV file.
        items: Their names, or a text file with one on each line.
        m: The items on one sheet.
        per_judge: The sheets that one person answers.
        rankings: The number of sheets.
        judges: The number of people, in place of `rankings`.
        seed: Chooses the sheets. By default it is a fresh one.

    Returns:
        One row, with the sizes and the seed.

    Raises:
        InputError: An argument is out of its range, or the file exists.

    >>> import bordatheory as bt
    >>> bt.write_sheets("sheets.csv", ["tea", "milk", "juice"], m=2, per_judge=5, judges=20).rankings
    100
    """
    labels = labels_of(list(map(_for_rank, read_names(items))))
    m, per_judge = read_integer(m, "m"), read_integer(per_judge, "per_judge", minimum=1)
    Limit.RANKED_ITEMS.check(len(labels))
    check_sizes(len(labels), m, 1)
    if rankings is not None and judges is None:
        count = read_integer(rankings, "rankings", minimum=1)
    elif judges is not None and rankings is None:
        count = read_integer(judges, "judges", minimum=1) * per_judge
    else:
        raise InputError("give the size of the study with either --rankings or --judges")
    Limit.SHEET_ROWS.check(count * m)
    seed = chosen_seed(seed)
    drawn = draw_sheets(count, m, np.ones(len(labels), bool), random_stream(seed)).tolist()
    sheets = [
        (at // per_judge + 1, at + 1, [labels[item] for item in shown]) for at, shown in enumerate(drawn)
    ]
    write_sheet_file(Path(path), sheets, {"unranked": "unseen"})
    row = SheetsRow(
        file=str(path),
        n=len(labels),
        m=m,
        rankings=count,
        judges=sheets[-1][0],
        per_judge=per_judge,
        seed=seed,
    )
    summary = (
        f"{path} has {counted(count, 'sheet')}, for {counted(row.judges, 'judge')}. "
        f"Give each judge number to a different person.\n{HOW_TO_FILL}\n"
        "`bordatheory rank` then reads the file as it is."
    )
    return Table([row], "Sheets for a study in one wave", summary=summary, facts=STREAM_FACTS)
