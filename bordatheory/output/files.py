"""Writing that never leaves half a file, nor harms an input, a read-only file or another result."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from bordatheory.errors import InputError

FilePath = str | os.PathLike[str]

_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


@dataclass
class _FilesInUse:
    """Each path, with what a message says of it."""

    named: dict[Path, str] = field(default_factory=dict)
    protected: dict[Path, str] = field(default_factory=dict)


_in_use = ContextVar[_FilesInUse | None]("files_in_use", default=None)


@contextmanager
def guarding_files() -> Iterator[None]:
    """Inside this block, no file is written that is reserved as an input, or that was written already."""
    token = _in_use.set(_FilesInUse())
    try:
        yield
    finally:
        _in_use.reset(token)


def _is_stream(path: Path) -> bool:
    """A device or pipe, such as /dev/stdout."""
    return path.exists() and not path.is_file() and not path.is_dir()


def _use_of(path: Path, uses: dict[Path, str]) -> str | None:
    def is_same(other: Path) -> bool:
        return path.samefile(other) if path.exists() and other.exists() else path.resolve() == other.resolve()

    return None if _is_stream(path) else next((use for other, use in uses.items() if is_same(other)), None)


def reserve(path: Path, option: str, is_input: bool) -> None:
    """Gives the path to one option alone. Call before long work, so that a clash does not cost the result."""
    in_use = _in_use.get() or _FilesInUse()
    if other := _use_of(path, in_use.named):
        raise InputError(
            f"{other} and {option} both name {path}, which would be overwritten; use different files"
        )
    in_use.named[path] = option
    if is_input:
        in_use.protected[path] = f"it is the input given as {option}"
    else:
        check_writable(path)


def _is_read_only(path: Path) -> bool:
    # The mode counts too, since an administrator may write anything.
    return not (os.access(path, os.W_OK) and path.stat().st_mode & _WRITE_BITS)


def check_writable(path: FilePath) -> Path:
    """Call before long work, so that a mistyped path does not cost the result."""
    target, in_use = Path(path), _in_use.get()
    if _is_stream(target):
        return target
    folder = target.resolve().parent
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not folder.is_dir():
        raise InputError(f"cannot write {path}: the folder {folder} does not exist")
    if _is_read_only(folder):
        raise InputError(f"cannot write {path}: the folder {folder} is read-only")
    if target.exists() and _is_read_only(target):
        raise InputError(f"cannot write {path}: it is read-only")
    if in_use and (use := _use_of(target, in_use.protected)):
        raise InputError(f"cannot write {path}: {use}")
    return target


def check_folder(path: FilePath) -> Path:
    """That files can be written there, once it is made."""
    nearest = next(folder for folder in (Path(path), *Path(path).absolute().parents) if folder.exists())
    if not nearest.is_dir() or _is_read_only(nearest):
        raise InputError(
            f"cannot write into {nearest}: it is {'read-only' if nearest.is_dir() else 'not a folder'}"
        )
    return Path(path)


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yields a draft path, which replaces `path` only if the block completes."""
    target = check_writable(path)
    if _is_stream(target):
        yield target
        return
    target = target.resolve()
    draft = target.with_name(f".draft-{os.getpid()}-{target.name[-50:]}")
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    if in_use := _in_use.get():
        in_use.protected[target] = "this command has just written another result there"


def write_text(path: FilePath, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
