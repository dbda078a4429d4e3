"""PrefLib's soc, soi, toc and toi files, in the current format and the one before September 2022."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.reading.rankings import Flags, Integers, Rankings, Unranked, assemble, refuse_repeats
from bordatheory.reading.reading import End, Reading
from bordatheory.reading.text import line_at, pieces, tidy

SUFFIXES = (".soc", ".soi", ".toc", ".toi")
OTHER_SUFFIXES = (".cat", ".wmd", ".tog", ".mjg", ".wmg", ".pwg")

_GAP = r"[ \t\xa0]*+"
_NUMBER = rf"[0-9]{{1,18}}+{_GAP}"
_PLACE = rf"{_GAP}(?:{_NUMBER}|\{{{_GAP}(?:{_NUMBER}(?:,{_GAP}{_NUMBER})*+)?\}}{_GAP})"
_AFTER_COUNT = rf"(?:{_PLACE}(?:,{_PLACE})*+)?[, \t\xa0]*+"
_DATA_LINES = {mark: re.compile(rf"(?:{_GAP}(?:{_NUMBER}{mark}{_AFTER_COUNT})?+\n)*+") for mark in ":,"}
_COMMENT = re.compile(r"#.*")
_HEAD = re.compile(r"(?:[^\S\n]*+(?:#.*+)?\n)*+")
_NAME = re.compile(r"#\s*ALTERNATIVE\s+NAME\s+(\d{1,9})\s*:(.*)", re.IGNORECASE)
_DATA_TYPE = re.compile(r"#\s*DATA\s+TYPE\s*:[^\S\n]*(\w+)", re.IGNORECASE)
_STATEMENT = re.compile(r"#\s*DESCRIPTION\s*:.*\bunranked: (unseen|last)\b")
_OLD_START = re.compile(r"\s*(\d{1,9})[ \t,]*\n(?=\s*[01]\s*,)")
_OLD_NAME = re.compile(r"\s*(\d{1,9})[ \t]*,(.*)\n")
_OLD_TOTALS = re.compile(r"\s*\d+[ \t]*,[ \t]*(\d{1,18})[ \t]*,[ \t]*(\d{1,18})[ \t,]*(?:\n|\Z)")

# Punctuation becomes negative numbers, so that numpy reads a whole piece of the file in one call.
_END, _OPEN, _CLOSE = -1, -2, -3
_AS_NUMBERS = {"\n": f" {_END} ", "{": f" {_OPEN} ", "}": f" {_CLOSE} ", ",": " ", ":": " ", "\xa0": " "}


@dataclass(frozen=True)
class _Head:
    names: dict[int, str]
    """By id. Empty where the file declares no items."""
    voters: int | None
    orders: int | None
    """How many different ones there are."""
    end: int
    after_count: str


def looks_like_preflib(text: str) -> bool:
    """Whether the text begins with a PrefLib header, in either format."""
    comments = _top_comments(text)
    try:
        return bool(_NAME.search(comments) or _declared(comments, "ALTERNATIVES") or _old_head(text))
    except InputError:
        return False


def _top_comments(text: str) -> str:
    found = _HEAD.match(text)
    return found[0] if found else ""


def _declared(head: str, what: str) -> int | None:
    found = re.search(rf"#\s*NUMBER\s+{what}\s*:[^\S\n]*(\d{{1,18}})", head, re.IGNORECASE)
    return int(found[1]) if found else None


def _current_head(text: str) -> _Head:
    head = _top_comments(text)
    n = _declared(head, "ALTERNATIVES")
    Limit.RANKED_ITEMS.check(n or 0)
    names: dict[int, str] = {}
    for found in _NAME.finditer(head):
        if int(found[1]) in names or int(found[1]) > (n or Limit.RANKED_ITEMS.most):
            raise InputError(
                f"line {line_at(text, found.start())}: the id {found[1]} is named twice, "
                "or exceeds the number of alternatives"
            )
        names[int(found[1])] = tidy(found[2])
    first = 0 if 0 in names else 1
    unnamed = dict.fromkeys(range(first, first + (n or 0)), "")
    voters, orders = _declared(head, "VOTERS"), _declared(head, r"UNIQUE\s+ORDERS")
    return _Head(dict(sorted((unnamed | names).items())), voters, orders, len(head), ":")


def _old_head(text: str) -> _Head | None:
    start = _OLD_START.match(text, len(_top_comments(text)))
    if not start:
        return None
    Limit.RANKED_ITEMS.check(int(start[1]))
    names, position = {}, start.end()
    for _ in range(int(start[1])):
        found = _OLD_NAME.match(text, position)
        if not found or int(found[1]) in names or int(found[1]) > int(start[1]):
            raise InputError(f"line {line_at(text, position)}: expected a new id and its name, as in 3,Oslo")
        names[int(found[1])], position = tidy(found[2].rstrip(" \t,")), found.end()
    totals = _OLD_TOTALS.match(text, position)
    if not totals:
        raise InputError(f"line {line_at(text, position)}: expected the three totals that follow the names")
    return _Head(dict(sorted(names.items())), int(totals[1]), int(totals[2]), totals.end(), ",")


def _numbers(piece: str, first_line: int, after_count: str) -> Integers:
    piece = _COMMENT.sub("", piece) if "#" in piece else piece
    valid = _DATA_LINES[after_count].match(piece)
    if valid and valid.end() < len(piece):
        line = piece[valid.end() :].partition("\n")[0]
        raise InputError(
            f"line {first_line + line_at(piece, valid.end()) - 1}: expected a count and item ids, "
            f"as in '7{after_count} 2,{{1,4}},3', not {line[:60]!r}"
        )
    for mark, number in _AS_NUMBERS.items():
        piece = piece.replace(mark, number)
    return np.fromstring(piece, dtype=np.int64, sep=" ")


def _rows(numbers: Integers, first_line: int) -> tuple[Integers, Flags, Integers, Integers, Integers]:
    """The ids, ties, lengths, counts and line numbers of one piece."""
    firsts = np.concatenate([[0], np.flatnonzero(numbers == _END)[:-1] + 1])
    is_id = numbers >= 0
    is_id[firsts] = False
    opens = numbers == _OPEN
    tied = np.zeros(len(numbers), dtype=bool)
    if opens.any():
        tied = (np.cumsum(opens) > np.cumsum(numbers == _CLOSE)) & ~np.roll(opens, 1)
    filled = np.flatnonzero(numbers[firsts] >= 0)
    lengths = np.add.reduceat(is_id, firsts, dtype=np.int32)[filled]
    return numbers[is_id], tied[is_id], lengths, numbers[firsts[filled]], filled + first_line


def _check_ids(ids: Integers, lengths: Integers, lines: Integers, head: _Head) -> None:
    known = list(head.names) or range(1, Limit.RANKED_ITEMS.most + 1)
    unknown = ~np.isin(ids, known)
    if unknown.any():
        line, item = np.repeat(lines, lengths)[unknown.argmax()], ids[unknown.argmax()]
        raise InputError(f"line {line}: there is no item {item}; ids run from {min(known)} to {max(known)}")


def _distinct_names(names: dict[int, str]) -> list[str]:
    uses = Counter(name or str(number) for number, name in names.items())
    return [
        f"{name} ({number})" if name and uses[name] > 1 else name or str(number)
        for number, name in names.items()
    ]


def _data_type(head: str, suffix: str) -> str:
    """The header's, or else the suffix. A file that declares none may hold any rankings."""
    declared = _DATA_TYPE.search(head)
    if not declared and suffix not in SUFFIXES + OTHER_SUFFIXES:
        return ".toi"
    kind = "." + declared[1].lower() if declared else suffix
    if kind not in SUFFIXES:
        raise InputError(
            f"PrefLib's data type {kind} holds no rankings; those that do are {', '.join(SUFFIXES)}"
        )
    return kind


def _check_type(kind: str, n: int, tied: Flags, lengths: Integers, lines: Integers) -> None:
    if kind in (".soc", ".toc") and (lengths < n).any():
        row = (lengths < n).argmax()
        raise InputError(
            f"line {lines[row]} ranks {lengths[row]:,} of the {n:,} items, but a {kind} file ranks them all. The file "
            f"may be cut short; if rankings may leave items out, its suffix and DATA TYPE must be {kind[1:3]}i."
        )
    if kind in (".soc", ".soi") and tied.any():
        raise InputError(
            f"line {np.repeat(lines, lengths)[tied.argmax()]} has a tie, but a {kind} file has none. "
            f"If ties are meant, its suffix and DATA TYPE must be t{kind[2:]}."
        )


def _check_totals(head: _Head, counts: Integers, rankings: Rankings, last_line: int) -> None:
    advice = "The file may be cut short; if it was edited, correct the header."
    if head.voters not in (None, counts.sum()):
        raise InputError(
            f"the header declares {head.voters:,} voters, but the counts up to line {last_line} add up to "
            f"{counts.sum():,}. {advice}"
        )
    orders = len(counts)
    if head.orders is not None and orders > head.orders:  # One order may stand on several lines.
        orders = len(set(map(tuple, replace(rankings, counts=np.ones_like(rankings.counts)).as_lists())))
    if head.orders not in (None, orders):
        raise InputError(
            f"the header declares {head.orders:,} unique orders, but there are {orders:,} up to line "
            f"{last_line}. {advice}"
        )


def read_preflib(text: str, suffix: str) -> Rankings:
    """The rankings of a PrefLib file, checked against all that its header or suffix declares."""
    comments = _top_comments(text)
    kind = _data_type(comments, suffix)
    head = _old_head(text) or _current_head(text)
    parts, line = [], line_at(text, head.end)
    for piece in pieces(text, head.end):
        ids, tied, lengths, counts, lines = _rows(_numbers(piece, line, head.after_count), line)
        _check_ids(ids, lengths, lines, head)
        parts.append((ids.astype(np.int16), tied, lengths, counts, lines))
        line += piece.count("\n")
    if not parts:
        raise InputError("the file holds no rankings")
    ids, tied, lengths, counts, lines = map(np.concatenate, zip(*parts, strict=True))
    del parts
    names = head.names or dict.fromkeys(range(1, ids.max(initial=0) + 1), "")
    index = np.zeros(Limit.RANKED_ITEMS.most + 1, dtype=np.int16)
    index[list(names)] = range(len(names))
    labels, items = _distinct_names(names), index[ids]
    refuse_repeats(labels, items, lengths, lambda row: f"line {lines[row]}")
    _check_type(kind, len(labels), tied, lengths, lines)
    rankings = assemble(labels, items, tied, lengths, counts)
    _check_totals(head, counts, rankings, line - 1)
    stated = _STATEMENT.search(comments)
    unranked = Unranked(stated[1]) if stated else None
    return replace(rankings, reading=Reading("preflib", {}, End.FIRST), unranked=unranked)
