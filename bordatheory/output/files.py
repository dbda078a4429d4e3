"""Writing that never leaves half a file, nor harms an input, a read-only file or another result."""

import errno
import os
import re
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from bordatheory.errors import InputError

STANDARD_OUTPUT, STANDARD_ERROR = Path("/dev/stdout"), Path("/dev/stderr")

_STANDARD = {STANDARD_OUTPUT: 1, STANDARD_ERROR: 2}
_DESCRIPTOR = re.compile(r"/(?:dev|proc/(?P<process>\d+)(?:/task/\d+)?)/fd/(?P<number>\d{1,9})")
_MOST_LINKS = 40


def status_of(path: Path) -> os.stat_result | None:
    """None where the path leads to nothing, whatever the cause."""
    try:
        return path.stat()
    except (OSError, ValueError):
        return None


def _named_descriptor(path: Path) -> tuple[int, int] | None:
    """The process and the number of the descriptor that the path names, itself or through links."""
    with suppress(OSError, ValueError):
        for _ in range(_MOST_LINKS):
            if path in _STANDARD:
                return os.getpid(), _STANDARD[path]
            path = Path(os.path.realpath(path.parent), path.name)
            if found := _DESCRIPTOR.fullmatch(str(path)):
                return int(found["process"] or os.getpid()), int(found["number"])
            path = path.parent / path.readlink()
    return None


def descriptor_of(path: Path) -> int | None:
    """Our descriptor that the path names. A file to which standard output or error is redirected counts as that."""
    if (named := _named_descriptor(path)) and named[0] == os.getpid():
        return named[1]
    if (status := status_of(path)) and stat.S_ISREG(status.st_mode):
        for number in _STANDARD.values():
            with suppress(OSError):
                if os.path.samestat(status, os.fstat(number)):
                    return number
    return None


def is_stream(path: Path) -> bool:
    """Whether the path is a device, a pipe or an open descriptor."""
    if _named_descriptor(path) or descriptor_of(path) is not None:
        return True
    status = status_of(path)
    return status is not None and not stat.S_ISREG(status.st_mode) and not stat.S_ISDIR(status.st_mode)


def _standard_stream(number: int | None) -> TextIO | None:
    """Python's own object, so that our output keeps its order with what was printed before."""
    return sys.stdout if number == 1 else sys.stderr if number == 2 else None


def check_stream(path: Path) -> None:
    """Refuses one that cannot be written. It opens nothing, since that would end a named pipe's reader."""
    number = descriptor_of(path)
    if number is None:
        if not os.access(path, os.W_OK) or path.is_socket():
            raise InputError(f"cannot write {path}: it cannot be opened for writing")
    elif not _standard_stream(number):
        try:
            os.write(number, b"")
        except BrokenPipeError:
            pass
        except OSError as error:
            raise InputError(f"cannot write {path}: it is not open for writing") from error


def write_stream(path: Path, content: bytes) -> None:
    """Adds to the stream. A reader that has left, as `head` does, is no error."""
    number = descriptor_of(path)
    with suppress(BrokenPipeError):
        if (standard := _standard_stream(number)) and hasattr(standard, "buffer"):
            _write_standard(standard, content)
        elif standard:  # One in memory, as in a notebook, takes only text.
            standard.write(content.decode(errors="backslashreplace"))
        else:
            with path.open("ab") if number is None else open(number, "wb", closefd=False) as stream:
                stream.write(content)


def _write_standard(stream: TextIO, content: bytes) -> None:
    try:
        stream.flush()
        rest = memoryview(content)
        while rest:  # An unbuffered stream may take only a part.
            rest = rest[stream.buffer.write(rest) :]
        stream.buffer.flush()
    except OSError:
        # Python would try the buffer again as it exits, and print the failure.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        raise


FilePath = str | os.PathLike[str]

_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_CAUSES: dict[int | None, str] = {
    errno.ELOOP: "its symbolic links form a loop",
    errno.ENOTDIR: "a part of its path is not a folder",
}


@dataclass
class _FilesInUse:
    """Each path, with the option that names it."""

    inputs: dict[Path, str] = field(default_factory=dict)
    outputs: dict[Path, str] = field(default_factory=dict)


_in_use = ContextVar[_FilesInUse | None]("files_in_use", default=None)


@contextmanager
def guarding_files() -> Iterator[None]:
    """Inside this block, `reserve` gives a path to one option alone."""
    token = _in_use.set(_FilesInUse())
    try:
        yield
    finally:
        _in_use.reset(token)


def cause_of(error: OSError) -> str:
    """Why a path failed, for the end of a message."""
    return _CAUSES.get(error.errno) or (error.strerror or str(error)).lower()


@contextmanager
def _naming_failures(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {cause_of(error)}") from error


def _real(path: FilePath) -> Path:
    """Unlike `Path.resolve`, this does not fail on a loop of links."""
    if "\0" in str(path):
        raise InputError(f"a path cannot hold a null character, as {str(path)!r} does")
    return Path(os.path.realpath(path))


def _collide(first: Path, second: Path) -> bool:
    """Whether writing one would harm the other. A device such as /dev/null can be shared."""
    if None not in (numbers := (descriptor_of(first), descriptor_of(second))):
        return numbers[0] == numbers[1]
    one, other = status_of(_real(first)) or status_of(first), status_of(_real(second)) or status_of(second)
    if one and other:
        return stat.S_ISREG(one.st_mode) and os.path.samestat(one, other)
    return _real(first) == _real(second)


def _option_for(path: Path, options: dict[Path, str]) -> str | None:
    return next((option for other, option in options.items() if _collide(path, other)), None)


def reserve(path: Path, option: str, is_input: bool = False) -> None:
    """Gives the path to one option alone. Call before long work, so that a clash does not cost the result."""
    in_use = _in_use.get() or _FilesInUse()
    if other := _option_for(path, in_use.inputs | in_use.outputs):
        harm = "would mix the two" if is_stream(path) else "would be overwritten"
        raise InputError(f"{other} and {option} both name {path}, which {harm}; use different files")
    (in_use.inputs if is_input else in_use.outputs)[path] = option


def is_reserved_for_output(path: Path) -> bool:
    """Whether some option of the running command writes to this path."""
    return _option_for(path, (_in_use.get() or _FilesInUse()).outputs) is not None


def _is_read_only(path: Path) -> bool:
    # The mode counts too, since an administrator may write anything.
    return not (os.access(path, os.W_OK) and path.stat().st_mode & _WRITE_BITS)


def _exists(path: Path) -> bool:
    """Unlike `Path.exists`, this fails on a path that can never be made."""
    try:
        path.stat()
    except FileNotFoundError:
        return False
    return True


def check_writable(path: FilePath) -> Path:
    """Call before long work, so that a mistyped path does not cost the result."""
    if is_stream(Path(path)):
        check_stream(Path(path))
        return Path(path)
    with _naming_failures(path):
        target = _real(path)
        if _exists(target) and target.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if not target.parent.is_dir():
            raise InputError(f"cannot write {path}: the folder {target.parent} does not exist")
        if _is_read_only(target.parent):
            raise InputError(f"cannot write {path}: the folder {target.parent} is read-only")
        if target.exists() and _is_read_only(target):
            raise InputError(f"cannot write {path}: it is read-only")
    return Path(path)


def check_folder(path: FilePath) -> Path:
    """The folder with its links followed, if files can be written there once it is made."""
    folder = _real(path)
    with _naming_failures(f"into {path}"):
        nearest = next(filter(_exists, (folder, *folder.parents)))
        if not nearest.is_dir() or _is_read_only(nearest):
            raise InputError(
                f"cannot write into {nearest}: it is {'read-only' if nearest.is_dir() else 'not a folder'}"
            )
    return folder


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yields a draft path. Only if the block completes does the draft replace the file, or go into the stream."""
    target = check_writable(path)
    with _naming_failures(path):
        if is_stream(target):
            with TemporaryDirectory() as scratch:
                yield (draft := Path(scratch, target.name))
                write_stream(target, draft.read_bytes())
            return
        target = _real(target)
        draft = target.with_name(f".draft-{secrets.token_hex(8)}-{target.name[-50:]}")
        old = status_of(target)
        try:
            # The draft of a private file is private from the start.
            draft.touch(0o600 if old else 0o666, exist_ok=False)
            yield draft
            if old:
                draft.chmod(stat.S_IMODE(old.st_mode))
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_bytes(path: FilePath, content: bytes) -> None:
    """Writes the whole file or none of it. A stream is written to where it stands."""
    if is_stream(check_writable(path)):
        with _naming_failures(path):
            write_stream(Path(path), content)
    else:
        with replacing(path) as draft:
            draft.write_bytes(content)


def write_text(path: FilePath, text: str) -> None:
    """The same for text, in UTF-8."""
    write_bytes(path, text.encode("utf-8", "backslashreplace"))
