"""Whether a stored report still says what the code computes."""

import re
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from bordatheory.errors import InputError
from bordatheory.output.folders import MANIFEST, content_of
from bordatheory.output.table import Table
from bordatheory.report.writing import LEDGER_FILE, write_report

_TEXT_SUFFIXES = (".json", ".csv", ".tex", ".md")
# A search in floats may stop at a slightly different point on another processor.
_TOLERANCE = Fraction(1, 200)
# What such a search finds: a decimal, a long fraction made from one, or the size of a study.
_REAL = r"\d+\.\d+(?:e[+-]?\d+)?|\d+/\d{15,}"
_SIZE = r"(?<![\d/.])\d{4,}(?![\d/])|(?<= )\d{1,3}(?:,\d{3})+(?=[ .])"
# A certificate's parameters can differ widely where the bound hardly depends on them.
_CERTIFICATES = re.compile(r'"\{""\w+"": \{""version"".*?\}\}"')


def _is_close(old: str, new: str) -> bool:
    first, second = (Fraction(text.replace(",", "")) for text in (old, new))
    return abs(first - second) <= max(first, second) * _TOLERANCE


def says_the_same(old: str, new: str, has_sizes: bool = True) -> bool:
    """Words, small counts and short fractions must be equal, and other numbers nearly so."""
    numbers = f"({_REAL}|{_SIZE})" if has_sizes else f"({_REAL})"
    before, after = (re.split(numbers, _CERTIFICATES.sub("", text)) for text in (old, new))
    words = [
        [re.sub(r"(?: |-{2,})+", " ", part).strip(" ") for part in parts[::2]] for parts in (before, after)
    ]
    return words[0] == words[1] and all(map(_is_close, before[1::2], after[1::2]))


def _text(file: Path) -> str:
    return content_of(file).decode(errors="replace").replace("\r\n", "\n")


def stale_files(folder: Path, *, full: bool = False, seed: int = 0, jobs: int = 1) -> Table[dict[str, str]]:
    """The report's text files that differ from a fresh one's. Any other file in the folder is the user's affair."""
    if not (folder / LEDGER_FILE).is_file():
        raise InputError(f"{folder} holds no report")
    with TemporaryDirectory() as scratch:
        write_report(scratch, full=full, seed=seed, jobs=jobs)
        files = (
            path
            for path in Path(scratch).rglob("*")
            if path.suffix in _TEXT_SUFFIXES and path.name != MANIFEST
        )
        fresh = {path.relative_to(scratch).as_posix(): _text(path) for path in files}
    rows = [
        {"file": name}
        for name in sorted(fresh)
        if not says_the_same(_text(folder / name), fresh[name], name != LEDGER_FILE)
    ]
    summary = (
        "Run `bordatheory report` to renew them." if rows else f"None of the {len(fresh)} files is stale."
    )
    return Table(rows, f"Stale files in {folder}", summary=summary)
