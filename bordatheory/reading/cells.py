"""The items that cells name."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from bordatheory.limits import Limit
from bordatheory.output.phrases import listed
from bordatheory.reading import words
from bordatheory.reading.grid import Grid
from bordatheory.reading.rankings import Integers


@dataclass(frozen=True)
class Named:
    names: list[str]
    items: Integers
    """Indices into `names`."""
    notes: list[str]


def natural_order(name: str) -> tuple[list[str | tuple[int, str]], str]:
    """Sorts `item 2` before `item 10`."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [(len(part), part) if index % 2 else part for index, part in enumerate(parts)], name


def name_items(grid: Grid, codes: Integers, rows: Integers) -> Named:
    """The items in `codes`, in an order that does not depend on the rows'. `rows` numbers their rankings."""
    used = grid.distinct(codes).tolist()
    if len(used) > 10 * Limit.RANKED_ITEMS.most:  # Too many to be spellings of fewer.
        Limit.RANKED_ITEMS.check(len(used))
    alike = defaultdict(list)
    for code in used:
        alike[words.likeness(grid.words[code])].append(code)
    spellings: dict[str, list[int]] = {}
    for group in alike.values():
        if len(group) == 1 or _meet(group, codes, rows):
            spellings |= {grid.words[code]: [code] for code in group}
        else:
            usual = min(group, key=lambda code: (-np.count_nonzero(codes == code), grid.words[code]))
            spellings[grid.words[usual]] = group
    names = sorted(spellings, key=natural_order)
    index = np.zeros(len(grid.words), dtype=np.int16)
    for item, name in enumerate(names):
        index[spellings[name]] = item
    merged = [" = ".join(repr(grid.words[c]) for c in group) for group in spellings.values() if group[1:]]
    return Named(names, index[codes], [f"Read as one item: {listed(merged)}."] if merged else [])


def _meet(group: Sequence[int], codes: Integers, rows: Integers) -> bool:
    """Spellings that share a ranking are different items."""
    seen = np.concatenate([np.unique(rows[codes == code]) for code in group])
    return len(np.unique(seen)) < len(seen)


def blank_out_placeholders(grid: Grid, codes: Integers) -> list[str]:
    """`NA` and its kin pad short rows. One that stands above an item, and never twice in a row, is a name."""
    placeholders = [code for code in grid.distinct(codes).tolist() if words.is_no_value(grid.words[code])]
    if not placeholders:
        return []
    is_item = (codes != 0) & ~np.isin(codes, placeholders)
    above_an_item = np.cumsum(is_item[:, ::-1], axis=1)[:, ::-1] > 0
    blanks = []
    for code in placeholders:
        here, text = codes == code, grid.words[code]
        could_be_name = text in ("NA", "Na", "None", "none", "Nan", "Null", "Blank")
        if not (could_be_name and (here & above_an_item).any() and here.sum(axis=1).max() == 1):
            codes[here] = 0
            blanks.append(repr(text))
    return [f"Read as an empty cell: {listed(blanks)}."] if blanks else []


def flaws_of_names(names: Collection[str]) -> dict[str, str]:
    """The texts that cannot be an item's name, each with the reason."""

    def flaw(name: str) -> str | None:
        if name in words.SPREADSHEET_ERRORS:
            return "is a spreadsheet's error, and no item"
        if "\n" in name and sum(bool(re.search("[,;\t]", line)) for line in name.split("\n")) > 1:
            return "holds several rows; is a quotation mark out of place?"
        parts = [part.strip() for part in re.split("[=|]", name)]
        if parts[1:] and all(part in names for part in parts):
            return "holds several items. For a tie, use equal ranks in the matrix or long layout"
        return None

    return {name: reason for name in names if (reason := flaw(name))}
