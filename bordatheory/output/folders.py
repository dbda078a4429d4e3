"""A folder in which we choose the files' names, and so replace only what we wrote ourselves."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from pathlib import Path

from bordatheory.errors import InputError
from bordatheory.output.files import check_folder, check_writable, is_stream, reserve, write_bytes, write_text
from bordatheory.output.phrases import counted

MANIFEST = ".bordatheory.json"
"""The digests of what we wrote in its folder."""

_MANIFEST_VERSION = 1


class Authorship(Enum):
    """Whether we wrote a file that is in the folder."""

    OURS = auto()
    LIKELY_OURS = auto()
    """It is replaced, but a copy is kept."""
    NOT_OURS = auto()


def digest(content: bytes) -> str:
    """SHA-256, whichever line ends git has given the file."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def content_of(path: Path) -> bytes:
    """Empty where there is no ordinary file."""
    return path.read_bytes() if path.is_file() else b""


@dataclass(frozen=True)
class ResultFolder:
    """A folder, and the names of the files that we put in it."""

    path: Path
    names: Sequence[str]
    """The files to write, relative to `path`."""
    recognise: Callable[[Path, str], Authorship]
    """Judges a file that the manifest does not vouch for, since earlier versions kept none."""

    def check(self) -> None:
        """Refuses if any file would be lost or cannot be written. Call before the long work."""
        files = [self.path / name for name in (MANIFEST, *self.names)]
        for folder in dict.fromkeys(file.parent for file in files):
            check_folder(folder)
        for file in files:
            if file.is_file():
                check_writable(file)
        self._existing()
        for file in files:
            reserve(file, "--out")

    def publish(self, scratch: Path) -> list[str]:
        """Copies the files in from `scratch`, and gives notes for the user."""
        fresh = {name: (scratch / name).read_bytes() for name in self.names}
        existing = self._existing()  # Again, since the work took time.
        old = {name: digest(content_of(self.path / name)) for name in existing}
        new = {name: digest(content) for name, content in fresh.items()}
        for name in self.names:
            check_folder((self.path / name).parent).mkdir(parents=True, exist_ok=True)
        unsure = [name for name in old if existing[name] is not Authorship.OURS and old[name] != new[name]]
        notes = [self._keep_copies(unsure)] if unsure else []
        # Until the last file is in place, either version is ours. So a run that is stopped here can be repeated.
        self._record({name: {new[name], old.get(name, new[name])} for name in self.names})
        for name, content in fresh.items():
            write_bytes(self.path / name, content)
        self._record({name: {new[name]} for name in self.names})
        return notes

    def _existing(self) -> dict[str, Authorship]:
        """The files that would be replaced, unless one of them must not be."""
        recorded = self._recorded()
        present = [
            name for name in self.names if (self.path / name).is_symlink() or (self.path / name).exists()
        ]
        found = {name: self._authorship(name, recorded) for name in present}
        if lost := [name for name in found if found[name] is Authorship.NOT_OURS]:
            lines = "".join(
                f"\n  {self.path / name}" + (" (changed since it was written)" if name in recorded else "")
                for name in lost
            )
            raise InputError(
                f"{counted(len(lost), 'file')} would be lost that bordatheory did not write, or not in this form:"
                f"{lines}\nNothing was written. Move or delete what is listed, or choose another folder."
            )
        return found

    def _authorship(self, name: str, recorded: Mapping[str, Sequence[str]]) -> Authorship:
        file = self.path / name
        if not file.is_file() or is_stream(file):
            return Authorship.NOT_OURS
        if digest(file.read_bytes()) in recorded.get(name, ()):
            return Authorship.OURS
        found = self.recognise(self.path, name)
        return Authorship.NOT_OURS if name in recorded and found is not Authorship.OURS else found

    def _recorded(self) -> dict[str, list[str]]:
        file = self.path / MANIFEST
        if not (file.is_symlink() or file.exists()):
            return {}
        try:
            manifest = json.loads(content_of(file))
            if manifest["version"] == _MANIFEST_VERSION:
                return {name: sorted(digests) for name, digests in manifest["sha256"].items()}
        except (ValueError, LookupError, TypeError, AttributeError):
            pass
        raise InputError(
            f"{file} is no list of files that this version wrote; move it, or choose another folder"
        )

    def _record(self, digests: Mapping[str, Iterable[str]]) -> None:
        files = {name: sorted(found) for name, found in sorted({**self._recorded(), **digests}.items())}
        manifest = {"version": _MANIFEST_VERSION, "sha256": files}
        write_text(self.path / MANIFEST, json.dumps(manifest, indent=1) + "\n")

    def _keep_copies(self, names: Sequence[str]) -> str:
        candidates = (self.path / f"replaced-{number}" for number in count(1))
        copies = next(folder for folder in candidates if not (folder.is_symlink() or folder.exists()))
        for name in names:
            (copies / name).parent.mkdir(parents=True, exist_ok=True)
            write_bytes(copies / name, content_of(self.path / name))
        return f"Kept {counted(len(names), 'file')} of an earlier version in {copies}, in case you had edited any."
