"""Finds the top k of real items, from a function that ranks a few of them or from answers that arrive later."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from itertools import compress, count
from operator import attrgetter
from typing import Any, Generic, TypeVar

import numpy as np

from bordatheory.errors import InputError
from bordatheory.live.course import Course
from bordatheory.live.record import AskedWave, restored_waves, stored_waves
from bordatheory.live.standing import Stage, Standing, StandingRow, judges_forecast
from bordatheory.live.terms import DEFAULT_BUDGET, DEFAULT_WAVES, Terms
from bordatheory.live.wave import AWAITED, LOST
from bordatheory.model.items import (
    confirm_items,
    position_of,
    positions_of,
    restored_items,
    saved_state,
    stored_items,
)
from bordatheory.model.scoring import Scoring
from bordatheory.numerics.randomness import random_stream, read_seed
from bordatheory.numerics.reading import Number, read_integer
from bordatheory.output.files import FilePath, write_text
from bordatheory.output.table import Row, Table
from bordatheory.reading.live_marks import CODE_LENGTH, CODE_LETTERS, SAVED_KIND, sheet_id
from bordatheory.work.progress import track

Item = TypeVar("Item")
# Best first. An entry is an item, or a set or list of items that tie.
Answer = Iterable[Any]

STUDY_VERSION = 1


class Sheet(list[Item]):
    """One question: a list of items, in the order in which to show them."""

    def __init__(self, items: Iterable[Item], number: int, judge: int) -> None:
        super().__init__(items)
        self.number, self.judge = number, judge


class LogRow(Row):
    """One item of a sheet that was answered."""

    wave: int
    judge: int | str
    sheet: str
    shown: int
    """Its place in the order of showing."""
    item: str
    rank: int
    """One more than the number of items that beat it."""


class Study(Generic[Item]):
    """Finds the top k of real items by their mean score, and asks only about those that are still undecided.

    Call `run(judge)`, or alternate `ask_batch` and `tell`. docs/proofs/live-study.md has its guarantee.

    Args:
        items: What to choose from. Any objects will do.
        m: The items on one sheet.
        k: The size of the top set.
        error: The allowed chance that a wrong set is called certain.
        margin: A set will do if no other item's mean score is this much above a member's. It lets a tie end.
        seed: Chooses the sheets, and the order on each.
        budget: The most sheets to ask for.
        beta: A scoring rule by name, or the points of each place.
        per_judge: The sheets that one judge answers. They count as one observation.
        waves: About how many waves to take. Fewer cost more rankings.

    >>> import bordatheory as bt
    >>> study = bt.Study(range(8), m=3, k=2)
    >>> while batch := study.ask_batch():
    ...     for sheet in batch:
    ...         study.tell(sorted(sheet, reverse=True))
    >>> study.result().certain, sorted(study.result().top)
    (True, [6, 7])
    """

    def __init__(
        self,
        items: Iterable[Item],
        m: Number,
        k: Number,
        error: Number = "0.05",
        margin: Number = 0,
        *,
        seed: Number = 0,
        budget: Number = DEFAULT_BUDGET,
        beta: Scoring = "linear",
        per_judge: Number = 1,
        waves: Number = DEFAULT_WAVES,
    ) -> None:
        if not isinstance(items, Iterable):
            raise InputError(f"items is a list, such as range(30) or ['tea', 'milk'], and not {items!r}")
        self.items = tuple(items)
        self._terms = Terms.read(len(self.items), m, k, error, margin, beta, per_judge, waves)
        self._positions, self._seed, self.budget = positions_of(self.items), read_seed(seed), budget
        self._waves: list[AskedWave] = []
        self._course: Course | None = None

    @property
    def terms(self) -> Terms:
        """What was fixed at the start."""
        return self._terms

    @property
    def budget(self) -> int:
        """The most sheets that it will ask for. It can be raised later."""
        return self._budget

    @budget.setter
    def budget(self, sheets: Number) -> None:
        self._budget = read_integer(sheets, "budget", minimum=0)

    @property
    def code(self) -> str:
        """A few letters that tell this study's sheets from another's. They follow from its items, terms and seed."""
        terms = self._terms
        fixed = (self._seed, terms.m, terms.k, terms.per_judge, str(terms.error), str(terms.margin))
        digest = hashlib.sha256(
            json.dumps([*fixed, terms.beta_label, *map(str, self.items)]).encode()
        ).digest()
        return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:CODE_LENGTH])

    def _caught_up(self) -> Course:
        # An interrupt can leave the course half changed. It is then not put back, and the waves are replayed.
        course, self._course = self._course or Course(self._terms), None
        for asked in self._waves[course.waves :]:
            # Only a whole wave is weighed, so the order in which answers arrive cannot matter.
            if (asked.places[:, 0] == AWAITED).any():
                course.follow(asked.wave)
            else:
                course.take(asked.wave, asked.places)
        self._course = course
        return course

    def ask_batch(self) -> list[Sheet[Item]]:
        """The sheets that await an answer or, once none does, a new wave. It is empty at the end.

        Calling it again gives the same sheets, less those that were told or given up.
        """
        course = self._caught_up()
        if course.waves == len(self._waves):
            wave = course.next_wave(self._budget, random_stream(self._seed, course.waves))
            if wave is None:
                return []
            self._waves.append(AskedWave(wave, course.sheets))
        return self._sheets(self._waves[-1], self._waves[-1].awaited)

    def _sheets(self, asked: AskedWave, rows: Sequence[int]) -> list[Sheet[Item]]:
        first, per_judge = asked.numbers[0], self._terms.per_judge
        return [
            Sheet(map(self.items.__getitem__, shown), first + row, (first + row - 1) // per_judge + 1)
            for row, shown in zip(rows, asked.wave.sheets[rows].tolist(), strict=True)
        ]

    def _tied_at(self, entry: Any) -> list[int]:
        try:
            return [position_of(entry, self.items, self._positions)]
        except InputError:
            if not isinstance(entry, AbstractSet | list | tuple) or not entry:
                raise
        return [position_of(item, self.items, self._positions) for item in entry]

    def _places_in(self, ranking: Answer) -> dict[int, int]:
        """For each item's position, how many others beat it."""
        if isinstance(ranking, str | bytes | AbstractSet | Mapping) or not isinstance(ranking, Iterable):
            raise InputError(f"a ranking is a list of a sheet's items with the best first, not {ranking!r}")
        places: dict[int, int] = {}
        for entry in ranking:
            above = len(places)
            for position in self._tied_at(entry):
                if position in places:
                    raise InputError(f"{self.items[position]!r} is twice in this ranking")
                places[position] = above
        if len(places) != self._terms.m:
            raise InputError(
                f"a ranking must have all {self._terms.m} items of its sheet, but this has {len(places)}"
            )
        return places

    def _named(self, positions: Iterable[int]) -> list[Item]:
        return [self.items[position] for position in positions]

    def _row_of(self, sheet: object) -> int:
        """Raises InputError unless that sheet is awaited."""
        number = sheet.number if isinstance(sheet, Sheet) else sheet
        if isinstance(number, bool) or not isinstance(number, int | np.integer):
            raise InputError(f"a sheet is one from ask_batch, or its number as an int, and not {sheet!r}")
        asked = next((asked for asked in reversed(self._waves) if number in asked.numbers), None)
        if asked is None:
            raise InputError(f"sheet {number} was not asked for")
        if (state := asked.places[number - asked.numbers[0], 0]) != AWAITED:
            raise InputError(f"sheet {number} was already {'given up' if state == LOST else 'told'}")
        return int(number) - asked.numbers[0]

    def _row_showing(self, subset: list[int]) -> int:
        rows = self._waves[-1].rows_for(subset) if self._waves else None
        if rows is None:
            raise InputError(f"no sheet of this wave asks for {self._named(subset)!r}")
        if not rows:
            raise InputError(
                f"every sheet that asks for {self._named(subset)!r} was already told or given up"
            )
        if self._terms.per_judge > 1:
            judges = {
                row // self._terms.per_judge for row in rows if self._waves[-1].places[row, 0] == AWAITED
            }
            if len(judges) > 1:
                raise InputError(
                    f"several judges were asked for {self._named(subset)!r}; say which with sheet="
                )
        return rows[0]

    def tell(self, ranking: Answer, sheet: Sheet[Item] | int | None = None) -> None:
        """Records the answer to an awaited sheet, best first. A set or list inside it is a tie.

        `sheet` is the sheet or its number. Without it, the answer goes to an awaited sheet with these items.
        An error changes nothing.
        """
        places = self._places_in(ranking)
        row = self._row_showing(list(places)) if sheet is None else self._row_of(sheet)
        asked = self._waves[-1]
        if set(shown := asked.wave.sheets[row].tolist()) != places.keys():
            raise InputError(
                f"sheet {asked.numbers[row]} asks for {self._named(shown)!r}, and not {self._named(places)!r}"
            )
        asked.places[row] = [places[position] for position in shown]

    def give_up(self, sheets: Sheet[Item] | int | Iterable[Sheet[Item] | int] | None = None) -> None:
        """Goes on without this sheet, these sheets, or all that are awaited. It cannot be undone.

        The guarantee then assumes that the losses had nothing to do with any sheet's items or answer.
        """
        if sheets is None:
            rows = self._waves[-1].awaited if self._waves else []
        elif isinstance(sheets, Sheet | str) or not isinstance(sheets, Iterable):
            rows = [self._row_of(sheets)]
        else:
            rows = list(map(self._row_of, sheets))
        if rows:
            self._waves[-1].places[rows] = LOST

    def run(self, judge: Callable[[list[Item]], Answer]) -> Standing[Item]:
        """`judge(sheet)` returns the ranking. After an exception, call `run` again: nothing is repeated."""
        for _ in track(count(), "waves"):
            if not (batch := self.ask_batch()):
                break
            for sheet in track(batch, "sheets"):
                self.tell(judge(sheet), sheet)
        return self.result()

    def result(self) -> Standing[Item]:
        """What the finished waves show."""
        course, terms = self._caught_up(), self._terms
        top, is_open, means = course.top.tolist(), course.active, course.estimates.observed_means
        inside, states = set(top), np.concatenate([[], *(asked.places[:, 0] for asked in self._waves)])
        order = sorted(range(terms.n), key=lambda item: (item not in inside, -(means[item] or 0)))
        rows = [
            StandingRow(
                item=str(self.items[item]),
                top=item in inside and course.rankings > 0,
                mean=means[item],
                seen_by=int(course.estimates.counts[item]) - 1,
                open=bool(is_open[item]),
            )
            for item in order
        ]
        told = np.cumsum(states >= 0)
        stages = [
            Stage(
                int(told[asked.numbers[-1] - 1]),
                list(compress(self.items, asked.wave.active)),
                self._named(asked.wave.nominee.top) if asked.wave.nominee else None,
            )
            for asked in self._waves[: course.waves]
        ]
        return Standing(
            certain=course.is_certain,
            top=self._named(order[: terms.k] if course.rankings else []),
            open=self._named(item for item in order if is_open[item]),
            rankings=int((states >= 0).sum()),
            judges=int((states >= 0).reshape(-1, terms.per_judge).any(axis=1).sum()),
            lost=int((states == LOST).sum()),
            awaited=int((states == AWAITED).sum()),
            is_over_budget=len(states) == course.sheets and course.sheets + terms.per_judge > self._budget,
            more_judges=judges_forecast(course),
            stages=stages,
            nominee=self._named(course.verification.nominee.top) if course.verification else None,
            rows=rows,
            terms=terms,
        )

    def history(self) -> Iterator[tuple[int, Sheet[Item], list[int] | None]]:
        """Every sheet so far, after its wave's number and before its items' ranks, if they were told."""
        for wave, asked in enumerate(self._waves, start=1):
            sheets = self._sheets(asked, range(len(asked.numbers)))
            for sheet, places in zip(sheets, map(np.ndarray.tolist, asked.places), strict=True):
                yield wave, sheet, [place + 1 for place in places] if places[0] >= 0 else None

    def log(self, judge_of: Callable[[Sheet[Item]], int | str] = attrgetter("judge")) -> Table[LogRow]:
        """Every answer so far. It is no uniform sample, so `rank` refuses it. `judge_of` names a sheet's judge."""
        code = self.code
        rows = [
            LogRow(
                wave=wave,
                judge=judge_of(sheet),
                sheet=sheet_id(code, sheet.number),
                shown=shown,
                item=str(item),
                rank=rank,
            )
            for wave, sheet, ranks in self.history()
            if ranks
            for shown, (item, rank) in enumerate(zip(sheet, ranks, strict=True), start=1)
        ]
        return Table(rows, "The answers of a live study, where rank 1 is best")

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_course": None, "_positions": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _positions=positions_of(state["items"]))

    def __repr__(self) -> str:
        return f"<Study of the top {self._terms.k} of {len(self.items):,} items, in wave {len(self._waves)}>"

    def save(self, path: FilePath, extra: Mapping[str, Any] | None = None) -> None:
        """Writes JSON, whole or not at all. Items other than text and whole numbers are not stored.

        `extra` is any JSON of the caller's, which is kept under that key and which `load` passes over.
        """
        terms = self._terms
        state = {
            "kind": SAVED_KIND,
            "version": STUDY_VERSION,
            **stored_items(self.items),
            **{key: getattr(terms, key) for key in ("m", "k", "per_judge", "waves")},
            "error": str(terms.error),
            "margin": str(terms.margin),
            "beta": terms.beta_label,
            "seed": self._seed,
            "budget": self._budget,
            **stored_waves(self._waves),
            **({"extra": extra} if extra else {}),
        }
        write_text(path, json.dumps(state, separators=(",", ":")) + "\n")

    @staticmethod
    def load(path: FilePath, items: Iterable[Any] | None = None, check_items: bool = True) -> "Study[Any]":
        """`items`, in their first order, are needed only where `save` could not store them.

        Each must then have the repr that it had, unless `check_items` is False.
        """
        with saved_state(path, "Study", STUDY_VERSION) as state:
            keys = ("m", "k", "error", "margin", "seed", "budget", "beta", "per_judge", "waves")
            options = {key: state[key] for key in keys}
            study = Study(restored_items(state, items), **options)
            if check_items:
                confirm_items(state, study.items)
            study._waves = restored_waves(state, study._terms)
            return study


def top_items(
    items: Iterable[Item],
    judge: Callable[[list[Item]], Answer],
    m: Number,
    k: Number,
    error: Number = "0.05",
    margin: Number = 0,
    *,
    seed: Number = 0,
    budget: Number = DEFAULT_BUDGET,
    beta: Scoring = "linear",
    per_judge: Number = 1,
    waves: Number = DEFAULT_WAVES,
) -> Standing[Item]:
    """Finds the top k of real items by calling a noisy judge, who ranks m at a time.

    An exception passes through with an attribute `study`, and `error.study.run(judge)` goes on from there.

    Args:
        items: What to choose from. Any objects will do.
        judge: Gets a list of m items, and returns them with the best first. A set among them is a tie.
        m: The items on one sheet.
        k: The size of the top set.
        error: The allowed chance that a wrong set is called certain.
        margin: A set will do if no other item's mean score is this much above a member's. It lets a tie end.
        seed: Chooses the sheets, and the order on each.
        budget: The most sheets to ask for.
        beta: A scoring rule by name, or the points of each place.
        per_judge: The sheets that count as one observation. Each list's attribute `judge` says whose it is.
        waves: About how many waves to take.

    Returns:
        The standing at the end. Its `top` is only a guess unless it is `certain`.

    Raises:
        InputError: An argument is out of its range, or the judge answers with something else than it should.

    >>> import bordatheory as bt
    >>> bt.top_items([2, 4, 3, 1], lambda sheet: sorted(sheet, reverse=True), m=2, k=1).top
    [4]
    """
    study = Study(
        items, m, k, error, margin, seed=seed, budget=budget, beta=beta, per_judge=per_judge, waves=waves
    )
    try:
        return study.run(judge)
    except BaseException as stop:
        vars(stop)["study"] = study
        stop.add_note("Every answer so far is kept; error.study.run(judge) continues.")
        raise
