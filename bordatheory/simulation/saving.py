"""One simulated study, as a file that `rank` reads."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TextIO

import numpy as np

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.numerics.randomness import bulk_stream
from bordatheory.numerics.subsets import Array, row_keys
from bordatheory.output.files import FilePath, check_writable, is_stream, replacing
from bordatheory.output.formats import csv_cell
from bordatheory.reading.entry import read_rankings
from bordatheory.reading.rankings import Unranked
from bordatheory.simulation.laws import law_of
from bordatheory.simulation.samplers import OneByOne
from bordatheory.simulation.scenarios import Scenario
from bordatheory.simulation.trials import Stream
from bordatheory.simulation.truth import item_names
from bordatheory.work.progress import track

_ENTRIES_AT_A_TIME = 100_000
_SUFFIXES = (".csv", ".soi", ".soc")


def _suffix(path: Path) -> str:
    """A stream takes CSV, unless its name asks for another format."""
    suffix = path.suffix.lower()
    return ".csv" if suffix not in _SUFFIXES and is_stream(path) else suffix


def check_savable(scenarios: Sequence[Scenario], path: FilePath) -> None:
    """Raises InputError, before any work, if a study cannot be saved at this path."""
    suffix = _suffix(check_writable(path))
    if suffix not in _SUFFIXES:
        raise InputError(f"cannot write {path}: a study's name must end in .csv, .soi or .soc")
    if len(scenarios) > 1:
        raise InputError(f"only one study can be saved, but the values given make {len(scenarios):,} designs")
    n, m = scenarios[0].setting.n, scenarios[0].setting.m
    if suffix == ".soc" and m < n:
        raise InputError(f"cannot write {path}: .soc is for complete rankings, and m < n; use .soi or .csv")
    Limit.SAVED_ENTRIES.check(scenarios[0].design.expected_rankings * m)


def draw_study(scenario: Scenario, seed: int) -> Array:
    """A row for each ranking, best first, with items from 0. The rows come in random order."""
    random = bulk_stream(seed, Stream.SAVED_STUDY)
    study = OneByOne(law_of(scenario.model), scenario.design).draw(1, random)
    return random.permutation(study.orders())


def _rows(orders: Array) -> Iterator[list[int]]:
    starts = range(0, len(orders), step := 1 + _ENTRIES_AT_A_TIME // orders.shape[1])
    for first in track(starts, "writing"):
        yield from orders[first : first + step].tolist()


def _write_csv(file: TextIO, orders: Array, names: Sequence[str]) -> None:
    cells, writer = list(map(csv_cell, names)), csv.writer(file, lineterminator="\n")
    writer.writerow([*(f"rank{place}" for place in range(1, orders.shape[1] + 1)), "unranked"])
    writer.writerows([*map(cells.__getitem__, order), Unranked.UNSEEN] for order in _rows(orders))


def _write_preflib(file: TextIO, orders: Array, names: Sequence[str], path: Path, title: str) -> None:
    _, firsts, counts = np.unique(row_keys(orders.T), return_index=True, return_counts=True)
    header = {
        "FILE NAME": path.name,
        "TITLE": title,
        "DESCRIPTION": "Each ranking orders a random subset (unranked: unseen).",
        "DATA TYPE": "soc" if orders.shape[1] == len(names) else "soi",
        "MODIFICATION TYPE": "synthetic",
        # The dates stay empty, so that one seed always gives the same bytes.
        **dict.fromkeys(("RELATES TO", "RELATED FILES", "PUBLICATION DATE", "MODIFICATION DATE"), ""),
        "NUMBER ALTERNATIVES": len(names),
        "NUMBER VOTERS": len(orders),
        "NUMBER UNIQUE ORDERS": len(firsts),
        **{f"ALTERNATIVE NAME {number}": name for number, name in enumerate(names, start=1)},
    }
    file.writelines(f"# {key}: {' '.join(str(value).splitlines())}\n" for key, value in header.items())
    by_count = np.argsort(-counts, kind="stable")
    rows = _rows(np.column_stack([counts[by_count], orders[firsts[by_count]] + 1]))
    file.writelines(f"{count}: {','.join(map(str, order))}\n" for count, *order in rows)


def _check_names(draft: Path, is_csv: bool, names: set[str]) -> None:
    """A name such as `NA` is a blank in a table, and one with a line break cannot stand in a PrefLib header."""
    advice = f"save the study as {'.soi' if is_csv else '.csv'}, or rename the item"
    try:
        lost = names - set(read_rankings(draft, layout="wide" if is_csv else "preflib").names)
    except InputError as error:
        raise InputError(f"the file would not read back ({error}); {advice}") from None
    if lost:
        raise InputError(f"the name {min(lost)!r} would not read back; {advice}")


def save_study(scenario: Scenario, seed: int, path: FilePath) -> str:
    """Writes the file, and gives a note on it."""
    orders, names, target = draw_study(scenario, seed), item_names(scenario.model), Path(path)
    if not len(orders):
        return f"The simulated study has no observed ranking, so {path} was not written."
    note = f"Wrote {len(orders):,} rankings to {path}."
    is_csv = _suffix(target) == ".csv"
    title = f"Simulated from {scenario.label}, seed {seed}"
    with replacing(target) as draft:
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            if is_csv:
                _write_csv(file, orders, names)
            else:
                _write_preflib(file, orders, names, target, title)
        if not all(map(str.isdecimal, names)):
            _check_names(draft, is_csv, {names[item] for item in np.unique(orders)})
    if is_csv and (unseen := len(names) - len(np.unique(orders))):
        note += f" No ranking holds {unseen:,} of the items; a .soi file would list them too."
    return note
