"""The answers to a study's open wave, as they gather in files that come, change and go."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from bordatheory.errors import InputError
from bordatheory.live.names import TABLES, quoted
from bordatheory.live.returns import FilledSheet, SheetReader
from bordatheory.live.sheets import RANK
from bordatheory.live.study import Study
from bordatheory.output.folders import content_of, digest
from bordatheory.output.phrases import counted, listed
from bordatheory.reading.cells import likeness
from bordatheory.reading.live_marks import sheet_id
from bordatheory.work.progress import track

Removed = Literal["keep", "drop"]
# By the sheet's number, each with its file.
Answers = dict[int, tuple[Path, FilledSheet]]

_READ = (*TABLES, ".txt")
# What the program itself writes beside the sheets.
_OURS = (".json", ".png", ".svg")


class _ReadFile(NamedTuple):
    """A file as it was when it was last read."""

    digest: str
    answers: dict[int, FilledSheet]
    """To sheets of the open wave."""


def _restored(answers: Any) -> dict[int, FilledSheet]:
    return {int(number): FilledSheet(*one) for number, one in dict(answers).items()}


def _entries_of(folder: Path) -> list[Path]:
    """Without hidden files, and those by which Excel locks an open one."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))


def _are_by_others(old: FilledSheet, new: FilledSheet) -> bool:
    return bool(old.names and new.names) and {*map(likeness, old.names)}.isdisjoint(map(likeness, new.names))


@dataclass
class Inbox:
    """What has been read for the open wave. The study is told it only when that closes, so it can be mended."""

    folder: Path
    study: Study[str]
    files: dict[str, _ReadFile] = field(default_factory=dict)
    """By their path, which is relative for those in the folder."""
    removed: dict[int, FilledSheet] = field(default_factory=dict)
    """Answers that a file once had, and none has now. They may have been withdrawn, or just overwritten."""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def restore(cls, folder: Path, study: Study[str], stored: Mapping[str, Any]) -> "Inbox":
        """From the keys that `stored` gave."""
        files = dict(stored.get("files", {}))
        read = {key: _ReadFile(seen, _restored(answers)) for key, (seen, answers) in files.items()}
        return cls(folder, study, read, _restored(stored.get("removed", {})))

    @property
    def stored(self) -> dict[str, Any]:
        """Its keys in the saved study."""
        return {"files": self.files, "removed": self.removed}

    @property
    def answers(self) -> Answers:
        """Those in files, and the removed ones. Raises InputError if two files disagree."""
        return {number: (self.folder, one) for number, one in self.removed.items()} | self._in_files()

    def _key(self, path: Path) -> str:
        real, folder = path.resolve(), self.folder.resolve()
        return (real.relative_to(folder) if real.is_relative_to(folder) else real).as_posix()

    def _in_files(self) -> Answers:
        answers: Answers = {}
        for key, file in self.files.items():
            for number, one in file.answers.items():
                first, other = answers.get(number, (path := self.folder / key, one))
                if other.ranks != one.ranks:
                    raise InputError(
                        f"{first}, {other.row} and {path}, {one.row} give different answers to "
                        f"{sheet_id(self.study.code, number)}. Mend, clear or delete the wrong one"
                    )
                answers[number] = first, other._replace(names=sorted({*other.names, *one.names}))
        return answers

    def read(
        self, named: Sequence[Path], reader: SheetReader, awaited: Collection[int], removed: Removed | None
    ) -> None:
        """Reads these files, and those in the folder that have changed. Any other file is read only when named."""
        self.removed = {number: one for number, (_, one) in self.answers.items()}
        self.files = {
            key: file
            for key, file in self.files.items()
            if (path := self.folder / key).is_file() and digest(content_of(path)) == file.digest
        }
        folders = [self.folder, *filter(Path.is_dir, named)]
        wanted = {self._key(path): path for path in named if not path.is_dir()}
        known = {*self.files, *wanted, *map(self._key, folders)}
        new = {
            key: path for one in folders for path in _entries_of(one) if (key := self._key(path)) not in known
        }
        tables = {key: path for key, path in new.items() if path.is_file() and path.suffix.lower() in _READ}
        settled = {one.number: (wave, ranks) for wave, one, ranks in self.study.history()}
        for key, path in track(list((tables | wanted).items()), "files"):
            seen, found = digest(content_of(path)), reader.read(path)
            fresh = {number: one for number, one in found.items() if number in awaited and one.ranks}
            self._remark(path, found, awaited, settled, key in wanted)
            if fresh or not Path(key).is_absolute():
                self.files[key] = _ReadFile(seen, fresh)
        self._replace(removed)
        answered = len(self.answers)
        if awaited and not answered and not wanted:
            self.notes.append(
                f"No answer to this wave was found under {RANK!r}, in the files of {self.folder}."
            )
        unread = [str(path) for path in new.values() if path.suffix.lower() not in (*_READ, *_OURS)]
        if unread and answered < len(awaited):
            self.notes.append(
                f"Not read: {listed(unread)}. Answers go in CSV files or workbooks, and a subfolder must be named."
            )

    def _remark(
        self,
        path: Path,
        found: Mapping[int, FilledSheet],
        awaited: Collection[int],
        settled: Mapping[int, tuple[int, list[int] | None]],
        is_named: bool,
    ) -> None:
        """Says what in a file cannot count. That is an error if the file was named, and has nothing else."""
        current = [one for number, one in found.items() if number in awaited]
        late = [n for n, one in found.items() if n not in awaited and one.ranks not in ([], settled[n][1])]
        if late:
            complaint = (
                f"{path}, {found[late[0]].row}: wave {settled[late[0]][0]} is closed, so "
                f"{counted(len(late), 'new or changed answer')} in this file cannot count"
            )
            if is_named and not current:
                raise InputError(complaint)
            self.notes.append(complaint + ".")
        elif not found and is_named:
            raise InputError(f"{path} holds no sheet of a live study")
        elif not found:
            self.notes.append(f"{path} holds no sheet of a live study, and was passed over.")
        elif not current and is_named:
            self.notes.append(f"{path} holds only sheets of a closed wave, and changes nothing.")
        elif current and not any(one.ranks for one in current):
            is_as_written = self._key(path) == f"wave-{settled[max(awaited)][0]}.csv"
            if not is_as_written:
                self.notes.append(f"{path} has no answer under {RANK!r}.")

    def _replace(self, removed: Removed | None) -> None:
        """An answer in a file takes the place of an earlier one, but not unasked of another person's."""
        now, changed = self._in_files(), 0
        for number in sorted(now.keys() & self.removed.keys()):
            (path, new), old = now[number], self.removed.pop(number)
            changed += new.ranks != old.ranks
            if new.ranks != old.ranks and _are_by_others(old, new) and removed != "drop":
                raise InputError(
                    f"{path}, {new.row}: {quoted(new.names[0])} answers a sheet that {quoted(old.names[0])} answered "
                    "before. Clear the new answers, or withdraw the earlier ones with `--removed drop`"
                )
        if changed:
            self.notes.append(f"New answers replace the earlier ones to {counted(changed, 'sheet')}.")
        if removed == "drop":
            self.removed = {}

    def empty(self) -> None:
        """For the next wave. The folder's files stay known, so that they are not read again."""
        inside = (key for key in self.files if not Path(key).is_absolute())
        self.files, self.removed = {key: _ReadFile(self.files[key].digest, {}) for key in inside}, {}
