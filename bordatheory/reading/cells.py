"""Cells as numbers and as items. Only a reading gives a word a meaning here."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from bordatheory.limits import Limit
from bordatheory.output.phrases import listed
from bordatheory.reading.grid import Grid
from bordatheory.reading.rankings import Integers
from bordatheory.reading.reading import Reading

BLANK = -math.inf
NON_FINISHER = math.inf

_SPREADSHEET_ERRORS = ("#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")
_WHOLE = re.compile(r"([1-9]\d{0,17}|0)(?:[.,]00?)?|(\d(?:\.\d{1,14})?e\+\d{1,2})")
_PLAIN_NUMBER = re.compile(
    r"([-+]?\d{1,15}(?:\.\d{1,20}|,\d{1,2})?(?:[eE][+-]\d{1,2})?)(?: ?%|\*+| ?(?:±|\+/-) ?[\d.]+)?"
)


def whole_value(text: str) -> int | None:
    """A whole number, also as a spreadsheet writes it: 12, 12.0 or 1.2E+01."""
    found = _WHOLE.fullmatch(text.casefold())
    if found and (found[1] or (float(found[2]).is_integer() and float(found[2]) < 1e15)):
        return int(found[1] or float(found[2]))
    return None


def likeness(name: str) -> str:
    """A key shared by spellings that differ in case, spacing, width, a final full stop or a number's format."""
    folded = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")
    whole = whole_value(folded)
    return folded if whole is None else str(whole)


def plain_number(text: str) -> float:
    """The value of a text such as 3, −0.5, 7,5, 63% or 63.1 ± 0.4; NaN for any other text."""
    found = _PLAIN_NUMBER.fullmatch(text.replace("−", "-"))
    return float(found[1].replace(",", ".")) if found else math.nan


def number_reader(reading: Reading) -> Callable[[str], float]:
    """A function from a cell to its number, BLANK, NON_FINISHER, or NaN if the reading does not account for it."""
    known = {likeness(word): float(value) for word, value in reading.numbers.items()}
    known |= dict.fromkeys(map(likeness, reading.non_finishers), NON_FINISHER)
    known |= dict.fromkeys(map(likeness, ("", *reading.blanks)), BLANK)
    return lambda text: known.get(likeness(text), plain_number(text))


def blanked(grid: Grid, columns: Sequence[int], blanks: Collection[str]) -> Grid:
    """The grid with these texts emptied in these columns."""
    if not blanks:
        return grid
    codes = grid.codes.copy(order="F")
    codes[:, columns] = without_blanks(grid, codes[:, columns], blanks)[0]
    return replace(grid, codes=codes)


def without_blanks(grid: Grid, codes: Integers, blanks: Collection[str]) -> tuple[Integers, dict[str, int]]:
    """The codes with 0 for these texts, and the code of each text that is left."""
    spellings, used = set(map(likeness, blanks)), grid.distinct(codes).tolist()
    left = {grid.words[code]: code for code in used if likeness(grid.words[code]) not in spellings}
    if len(left) < len(used):
        codes = np.where(np.isin(codes, list(left.values())), codes, 0)
    return codes, left


def natural_order(name: str) -> tuple[list[str | tuple[int, str]], str]:
    """A key that sorts `item 2` before `item 10`."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [(len(part), part) if index % 2 else part for index, part in enumerate(parts)], name


def name_items(
    code_of: Mapping[str, int], codes: Integers, rankings: Integers
) -> tuple[list[str], Integers, list[str]]:
    """The items' names in natural order, the item of each of `codes`, and a note on any spellings that were merged."""
    if len(code_of) > 10 * Limit.RANKED_ITEMS.most:  # Too many to be spellings of fewer.
        Limit.RANKED_ITEMS.check(len(code_of))
    alike = defaultdict(list)
    for text in code_of:
        alike[likeness(text)].append(text)
    spellings: dict[str, list[str]] = {}
    for group in alike.values():
        seen = [np.unique(rankings[codes == code_of[text]]) for text in group if group[1:]]
        # Spellings that share a ranking are different items.
        if not seen or len(np.unique(np.concatenate(seen))) < sum(map(len, seen)):
            spellings |= {text: [text] for text in group}
        else:
            spellings[min(group, key=lambda text: (-np.count_nonzero(codes == code_of[text]), text))] = group
    names = sorted(spellings, key=natural_order)
    item_of = np.zeros(max(code_of.values(), default=0) + 1, dtype=np.int16)
    for item, name in enumerate(names):
        item_of[[code_of[text] for text in spellings[name]]] = item
    merged = [" = ".join(map(repr, group)) for group in spellings.values() if group[1:]]
    return names, item_of[codes], [f"Read as one item: {listed(merged)}."] if merged else []


def name_flaws(names: Collection[str]) -> dict[str, str]:
    """The texts that cannot be an item's name, each with the reason."""

    def flaw(name: str) -> str | None:
        if name in _SPREADSHEET_ERRORS:
            return "is a spreadsheet's error, and no item"
        if "\n" in name and sum(bool(re.search("[,;\t]", line)) for line in name.split("\n")) > 1:
            return "holds several rows; is a quotation mark out of place?"
        parts = [part.strip() for part in re.split("[=|]", name)]
        if parts[1:] and all(part in names for part in parts):
            return "holds several items. For a tie, use equal ranks in the matrix or long layout"
        return None

    return {name: reason for name in names if (reason := flaw(name))}
