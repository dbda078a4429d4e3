"""A live study that people answer through files. Its folder holds the saved study, and each wave's sheets."""

import hashlib
import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Any, get_args

import numpy as np

from bordatheory.errors import InputError
from bordatheory.live.inbox import Answers, Inbox, Removed
from bordatheory.live.names import Names, labels_of, quoted, read_names
from bordatheory.live.returns import SheetReader
from bordatheory.live.sheets import HOW_TO_FILL, NAME, RANK, chosen_seed, refuse_to_replace, write_sheet_file
from bordatheory.live.standing import Standing
from bordatheory.live.study import STUDY_VERSION, LogRow, Sheet, Study
from bordatheory.live.terms import DEFAULT_BUDGET
from bordatheory.model.items import saved_state
from bordatheory.model.scoring import Scoring
from bordatheory.numerics.reading import Number
from bordatheory.output.files import FilePath, check_folder, check_writable, is_stream
from bordatheory.output.folders import content_of
from bordatheory.output.phrases import counted
from bordatheory.output.table import Table
from bordatheory.reading.cells import likeness
from bordatheory.reading.documents import WORKBOOKS
from bordatheory.reading.live_marks import sheet_id

STUDY_FILE = "study.json"
# Each wave costs people a round of mail.
WAVES_FOR_PEOPLE = 8

_MOST_RUNS_LISTED = 40
# The most often that losses by chance are taken for uneven ones, at one look.
_UNEVEN_LEVEL = 0.01


def _runs(numbers: Iterable[int]) -> str:
    """Such as `3, 5 to 9, 12`."""
    groups = groupby(enumerate(sorted(set(numbers))), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in group] for _, group in groups]
    texts = [f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs]
    return ", ".join(texts[:_MOST_RUNS_LISTED]) + (" and others" if texts[_MOST_RUNS_LISTED:] else "")


def is_part_of_a_study(path: Path) -> bool:
    """Whether it has a name that a study's folder uses, or is a file with the column for answers."""
    if is_stream(path):
        return False
    content = content_of(path)
    is_workbook = bool(content) and path.suffix.lower() in WORKBOOKS
    has_answers = RANK.encode() in content.replace(b"\0", b"")  # Also in UTF-16.
    return is_workbook or has_answers or bool(re.fullmatch(r"study\.json|wave-\d+\.csv", path.resolve().name))


@dataclass
class _Fieldwork:
    """A study in its folder, with who answers it."""

    folder: Path
    study: Study[str]
    inbox: Inbox
    panel: list[str]
    judges: dict[str, int] = field(default_factory=dict)
    """The judge's number for each name in a closed wave."""

    def __post_init__(self) -> None:
        self._code, self._members = self.study.code, labels_of(self.panel)

    @classmethod
    def load(cls, folder: Path) -> "_Fieldwork":
        if not (path := folder / STUDY_FILE).is_file():
            raise InputError(
                f"{folder} holds no study, since it has no {STUDY_FILE}; `study start` begins one"
            )
        study = Study.load(path)
        with saved_state(path, "Study", STUDY_VERSION) as state:
            extra = {"panel": [], "judges": {}} | state.get("extra", {})
            inbox = Inbox.restore(folder, study, extra)
            return cls(folder, study, inbox, list(extra["panel"]), dict(extra["judges"]))

    def judge_of(self, sheet: Sheet[str]) -> int | str:
        """A panel's member is drawn by a hash, which no release of numpy can change."""
        if not self.panel:
            return sheet.judge
        draw = hashlib.sha256(sheet_id(self._code, sheet.number).encode()).digest()
        return self._members[int.from_bytes(draw) % len(self._members)]

    @property
    def awaited(self) -> list[Sheet[str]]:
        """The sheets of the open wave. Unlike `ask_batch`, this draws none."""
        return self.study.ask_batch() if self.study.result().awaited else []

    @property
    def wave_file(self) -> Path:
        return self.folder / f"wave-{self.study.result().waves + 1}.csv"

    def _judges_with(self, answers: Answers, sheets: Sequence[Sheet[str]]) -> dict[str, int]:
        """Raises InputError if one person has answered as two judges."""
        judges = dict(self.judges)
        for sheet in sheets:
            path, one = answers[sheet.number]
            for name in () if self.panel else one.names:
                if (first := judges.setdefault(likeness(name), sheet.judge)) != sheet.judge:
                    raise InputError(
                        f"{path}, {one.row}: {quoted(name)} is judge {sheet.judge} here, and also judge {first}. "
                        "The guarantee needs a new person for each number. If they are two people, tell the names "
                        "apart; if not, clear these answers and give the sheets to someone new"
                    )
        return judges

    def _check_losses(self, answered: Collection[int]) -> None:
        """Raises InputError if a panel's missing sheets, in all waves, fall on its members too unevenly for chance."""
        from scipy.stats import hypergeom  # Slow to import.

        dealt, lost = Counter[int | str](), Counter[int | str]()
        for _, sheet, ranks in self.study.history():
            dealt[member := self.judge_of(sheet)] += 1
            lost[member] += not ranks and sheet.number not in answered
        law = hypergeom(dealt.total(), lost.total(), np.array(list(dealt.values())))
        counts = np.array(list(lost.values()))
        if 2 * len(dealt) * np.minimum(law.cdf(counts), law.sf(counts - 1)).min() < _UNEVEN_LEVEL:
            least, *_, most = sorted(dealt, key=lambda member: lost[member] / dealt[member])
            raise InputError(
                f"these sheets are not missing by chance: in all waves, {most} would lack {lost[most]:,} of "
                f"{dealt[most]:,}, and {least} {lost[least]:,} of {dealt[least]:,}. The result would not be about the "
                "whole panel. Get more of the answers, or start a study with the members who remain"
            )

    def _about_removed(self) -> str:
        sheets = [sheet for sheet in self.awaited if sheet.number in self.inbox.removed]
        return (
            f"the answers to {counted(len(sheets), 'sheet')}, from {self._whose(sheets)}, were in a file that has "
            "since changed or gone. `study next --removed keep` counts them, and `--removed drop` withdraws them"
        )

    def close_wave(self, give_up: bool, removed: Removed | None) -> None:
        """Tells the study the answers, if that leaves no sheet awaited."""
        answers, awaited = self.inbox.answers, self.awaited
        answered = [sheet for sheet in awaited if sheet.number in answers]
        judges = self._judges_with(answers, answered)
        if give_up and awaited and not answered:
            raise InputError(
                f"no sheet of {self.wave_file} has an answer yet, so --give-up would drop them all"
            )
        if len(answered) < len(awaited) and not give_up:
            return
        if self.inbox.removed and not removed:
            raise InputError(f"{self._about_removed()}. Nothing was saved, so name the same files again")
        if len(answered) < len(awaited) and self.panel:
            self._check_losses(answers)
        for sheet in answered:
            tied = defaultdict(set)
            for item, rank in zip(sheet, answers[sheet.number][1].ranks, strict=True):
                tied[rank].add(item)
            self.study.tell([tied[rank] for rank in sorted(tied)], sheet)
        self.study.give_up()
        self.inbox.empty()
        self.judges = judges

    def save(self) -> None:
        """The study goes first, with its new wave. After a crash before the sheets, the next call writes them."""
        is_new, sheets, path = not self.awaited, self.study.ask_batch(), self.wave_file
        if is_new and sheets:
            refuse_to_replace(check_writable(path))
        extra = {"panel": self.panel, "judges": self.judges, **self.inbox.stored}
        self.study.save(self.folder / STUDY_FILE, extra)
        if sheets and not os.path.lexists(path):
            labels = dict(zip(self.study.items, labels_of(list(map(str, self.study.items))), strict=True))
            rows = [
                (self.judge_of(sheet), sheet_id(self._code, sheet.number), [labels[item] for item in sheet])
                for sheet in sorted(sheets, key=self.judge_of)
            ]
            write_sheet_file(path, rows, {} if self.panel else {NAME: ""})

    def _whose(self, sheets: Sequence[Sheet[str]]) -> str:
        if self.panel:
            shares = sorted(Counter(map(self.judge_of, sheets)).items())
            return ", ".join(f"{member} ({count:,})" for member, count in shares)
        judges = {sheet.judge for sheet in sheets}
        return f"{counted(len(judges), 'judge')}, with the number{'s' if len(judges) > 1 else ''} {_runs(judges)}"

    def standing(self) -> Standing[str]:
        result, awaited = self.study.result(), self.awaited
        answered = self.inbox.answers
        missing, wave = (
            [sheet for sheet in awaited if sheet.number not in answered],
            f"Wave {result.waves + 1}",
        )
        if not awaited:
            errand = (
                "The budget is spent; `study next --budget` raises it."
                if result.is_over_budget and not result.certain
                else ""
            )
        elif len(missing) < len(awaited):
            errand = (
                f"{wave} still lacks {len(missing):,} of its {counted(len(awaited), 'sheet')}, from "
                f"{self._whose(missing)}. It counts only once it is whole; "
                "`study next --give-up` goes on without them, if they are missing by chance."
            )
        elif not self.wave_file.exists():
            errand = f"`study next` reads the answers to {wave.lower()}, or writes its sheets again."
        else:
            who = "Each member answers only their own." if self.panel else "Each number needs a new person."
            errand = (
                f"{wave} is in {self.wave_file}: {counted(len(awaited), 'sheet')}, for {self._whose(awaited)}. {who} "
                f"{'' if result.waves else HOW_TO_FILL + ' '}Then run `study next`."
            )
        choice = (
            [f"When this wave closes, you must choose: {self._about_removed()}."]
            if self.inbox.removed
            else []
        )
        return replace(
            result, awaited=len(missing), panel=self.panel, errand=errand, notes=self.inbox.notes + choice
        )


class StudyFolder:
    """A live study that people answer through CSV files, as in the command `study`. An error changes nothing.

    Args:
        path: The folder of the saved study, and of its waves' sheets.

    >>> import bordatheory as bt
    >>> folder = bt.StudyFolder("tasting")
    >>> folder.start(["tea", "milk", "juice"], m=2, k=1, per_judge=5).certain
    False
    >>> sorted(file.name for file in folder.path.iterdir())
    ['study.json', 'wave-1.csv']
    """

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)

    def __repr__(self) -> str:
        return f"StudyFolder({str(self.path)!r})"

    def start(
        self,
        items: Names,
        m: Number,
        k: Number,
        error: Number = "0.05",
        margin: Number = 0,
        *,
        per_judge: Number | None = None,
        panel: Names | None = None,
        seed: Number | None = None,
        budget: Number = DEFAULT_BUDGET,
        beta: Scoring = "linear",
        waves: Number = WAVES_FOR_PEOPLE,
    ) -> Standing[str]:
        """Saves a new study, and writes wave-1.csv. The terms are those of `Study`, but the seed is fresh by default.

        Give either `per_judge`, the sheets that each new person answers, or `panel`, the people from whom one is
        drawn for each sheet. `items` and `panel` are lists of names, or text files with one on each line.
        """
        if (per_judge is None) == (panel is None):
            raise InputError(
                "say who answers, with either --per-judge, the number of sheets for each new person, or --panel, the "
                "names of people who answer throughout. One person's sheets must not count as many judges"
            )
        members = [] if panel is None else read_names(panel)
        if panel is not None and not members:
            raise InputError("the panel has no members")
        options: dict[str, Any] = {"budget": budget, "beta": beta, "waves": waves, "seed": chosen_seed(seed)}
        study = Study(
            read_names(items), m, k, error, margin, per_judge=1 if per_judge is None else per_judge, **options
        )
        if study.budget < study.terms.per_judge:
            raise InputError(f"a budget of {counted(study.budget, 'sheet')} is not enough for one judge")
        if os.path.lexists(self.path / STUDY_FILE):
            raise InputError(f"{self.path} already holds a study. `study next` goes on with it")
        check_folder(self.path).mkdir(parents=True, exist_ok=True)
        (fieldwork := _Fieldwork(self.path, study, Inbox(self.path, study), members)).save()
        return fieldwork.standing()

    def next(
        self,
        *files: FilePath,
        give_up: bool = False,
        budget: Number | None = None,
        removed: Removed | None = None,
        encoding: str | None = None,
    ) -> Standing[str]:
        """Reads the filled sheets in the folder and in `files`. If the wave is then whole, it writes the next one.

        `give_up` closes the wave without its missing sheets, and assumes that they went missing by chance. `budget`
        sets the most sheets of the whole study anew. `removed` says whether answers that have since left their files
        count, and `encoding` is as for `rank`.
        """
        if removed not in (None, *get_args(Removed)):
            raise InputError(f"removed is keep or drop, and not {removed!r}")
        fieldwork = _Fieldwork.load(self.path)
        if budget is not None:
            fieldwork.study.budget = budget
        reader = SheetReader(fieldwork.study, fieldwork.judge_of, encoding)
        awaited = {sheet.number for sheet in fieldwork.awaited}
        fieldwork.inbox.read(list(map(Path, files)), reader, awaited, removed)
        fieldwork.close_wave(give_up, removed)
        fieldwork.save()
        return fieldwork.standing()

    def status(self) -> Standing[str]:
        """Where the study stood after the last `next`. It reads no sheets, and changes nothing."""
        return _Fieldwork.load(self.path).standing()

    def log(self) -> Table[LogRow]:
        """The answers of the closed waves."""
        fieldwork = _Fieldwork.load(self.path)
        return fieldwork.study.log(fieldwork.judge_of)
