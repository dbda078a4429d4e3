"""One simulated study, as a file that `rank` reads."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bordatheory.errors import InputError, LimitError
from bordatheory.output.files import FilePath, check_writable, replacing
from bordatheory.output.formats import as_csv
from bordatheory.reading.entry import read_rankings
from bordatheory.reading.rankings import Unranked
from bordatheory.simulation.laws import law_of
from bordatheory.simulation.samplers import OneByOne
from bordatheory.simulation.scenarios import Scenario
from bordatheory.simulation.subsets import Array, inverse, row_keys
from bordatheory.simulation.trials import Stream, random_stream
from bordatheory.simulation.truth import item_names

MAX_SAVED_ENTRIES = 10_000_000


def check_savable(scenarios: Sequence[Scenario], path: FilePath) -> None:
    suffix = check_writable(path).suffix.lower()
    if suffix not in (".csv", ".soi", ".soc"):
        raise InputError(f"cannot write {path}: a study's name must end in .csv, .soi or .soc")
    if len(scenarios) > 1:
        raise InputError(f"only one study can be saved, but the values given make {len(scenarios):,} designs")
    n, m = scenarios[0].setting.n, scenarios[0].setting.m
    if suffix == ".soc" and m < n:
        raise InputError(f"cannot write {path}: .soc is for complete rankings, and m < n; use .soi or .csv")
    if scenarios[0].design.expected_rankings(n, m) * m > MAX_SAVED_ENTRIES:
        raise LimitError(f"a saved study may hold at most {MAX_SAVED_ENTRIES // m:,} rankings of {m} items")


def draw_study(scenario: Scenario, seed: int) -> Array:
    """A row for each ranking, best first, with items from 0. The rows come in random order."""
    random = random_stream(seed, Stream.SAVED_STUDY)
    study = OneByOne(law_of(scenario.model), scenario.design).draw(1, random)
    return random.permutation(np.take_along_axis(study.subsets, inverse(study.places), axis=1))


def _csv_text(orders: Array, names: Sequence[str]) -> str:
    titles = [f"rank{place}" for place in range(1, orders.shape[1] + 1)]
    rows = (dict(zip(titles, map(names.__getitem__, order), strict=True)) for order in orders)
    return as_csv([row | {"unranked": Unranked.UNSEEN} for row in rows])


def _preflib_text(orders: Array, names: Sequence[str], path: Path, title: str) -> str:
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
    lines = [f"# {key}: {' '.join(str(value).splitlines())}" for key, value in header.items()]
    for index in np.argsort(-counts, kind="stable"):
        lines.append(f"{counts[index]}: {','.join(map(str, (orders[firsts[index]] + 1).tolist()))}")
    return "\n".join(lines) + "\n"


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
    is_csv = target.suffix.lower() == ".csv"
    title = f"Simulated from {scenario.label}, seed {seed}"
    with replacing(target) as draft:
        text = _csv_text(orders, names) if is_csv else _preflib_text(orders, names, target, title)
        draft.write_text(text, encoding="utf-8", newline="")
        if not all(map(str.isdecimal, names)):
            _check_names(draft, is_csv, {names[item] for item in np.unique(orders)})
    if is_csv and (unseen := len(names) - len(np.unique(orders))):
        note += f" No ranking holds {unseen:,} of the items; a .soi file would list them too."
    return note
