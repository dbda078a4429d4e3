"""A file's text, in pieces that keep the memory small."""

import math
import unicodedata
from collections.abc import Iterator
from io import IncrementalNewlineDecoder
from pathlib import Path

from charset_normalizer import from_bytes

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.output.files import cause_of
from bordatheory.work.progress import track

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# By charset-normalizer's measure, Western names stay below this even with ® or ™, and other alphabets are near 2.
_GARBLED = 1.0
_PIECE = 1 << 19
_PADDING = " \t\n\r\xa0\u2009\u202f\u3000\u200b\ufeff"


def check_readable(path: Path) -> None:
    """Raises InputError unless the path is a file within the size limit."""
    try:
        size = path.stat().st_size
    except OSError as error:
        cause = "no such file" if isinstance(error, FileNotFoundError) else cause_of(error)
        raise InputError(f"cannot read {path}: {cause}") from None
    if path.is_dir():
        raise InputError(f"cannot read {path}: it is a folder")
    Limit.FILE_BYTES.check(size)


def read_text(path: Path, encoding: str | None) -> str:
    """The file's text, with no byte-order mark and with LF at the end of lines."""
    check_readable(path)
    try:
        text = path.read_bytes().decode(encoding) if encoding else _decode(path.read_bytes())
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    except UnicodeError:
        text = None
    if text is None:
        raise InputError(
            f"{path} is not text in {encoding or 'UTF-8 or UTF-16, and looks garbled in Windows-1252'}. "
            "Save it as CSV in UTF-8, or name its encoding, as in "
            "--encoding windows-1251 (Cyrillic), windows-1252 (Western) or shift-jis."
        )
    if "\0" in text:
        raise InputError(
            f"{path} is not text: line {line_at(text, text.index(chr(0)))} holds a NUL character. Save it as CSV in "
            "UTF-8, or name its encoding, as in --encoding utf-16-le."
        )
    return IncrementalNewlineDecoder(None, translate=True).decode(text.lstrip("\ufeff"), final=True)


def _decode(content: bytes) -> str | None:
    # Names and codes are no prose, so Unicode is right however odd it looks. But nearly all bytes fit Windows-1252.
    fitting = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = next((match for name in _ENCODINGS for match in fitting if match.encoding == name), None)
    return None if match is None or (match.encoding == "cp1252" and match.chaos > _GARBLED) else str(match)


def tidy(text: str) -> str:
    """The text without padding, in Unicode's composed form."""
    return unicodedata.normalize("NFKC" if text.isdecimal() else "NFC", text.strip(_PADDING))


def line_at(text: str, position: int) -> int:
    """The number of the line that holds this position."""
    return text.count("\n", 0, position) + 1


def pieces(text: str, start: int = 0) -> Iterator[str]:
    """The text from `start` on, in runs of whole lines that each end in a newline."""
    # Once it has freed a block this large, glibc reuses the memory of each piece, which saves a third of the time.
    bytes(32 * _PIECE)
    for position in track(range(start, len(text), _PIECE), "Reading"):
        if start < min(position + _PIECE, len(text)):
            stop = text.find("\n", position + _PIECE) + 1 or len(text)
            yield text[start:stop].removesuffix("\n") + "\n"
            start = stop
