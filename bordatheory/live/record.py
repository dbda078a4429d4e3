"""A live study's waves with their answers, and how they are stored."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from bordatheory.confidence.betting import STEPS
from bordatheory.live.terms import Terms
from bordatheory.live.wave import AWAITED, LOST, Nominee, Wave

_STORED_AS = {AWAITED: None, LOST: "lost"}


class AskedWave:
    """A wave, and the answers that have come."""

    def __init__(self, wave: Wave, before: int) -> None:
        self.wave, self.places = wave, np.full(wave.sheets.shape, AWAITED, np.int16)
        self.numbers = range(before + 1, before + 1 + len(wave.sheets))
        """Of its sheets, which are counted through the whole study."""

    @property
    def awaited(self) -> list[int]:
        """The rows that have no answer yet."""
        return list(np.flatnonzero(self.places[:, 0] == AWAITED).tolist())

    @cached_property
    def _rows_by_subset(self) -> Mapping[tuple[int, ...], deque[int]]:
        rows = defaultdict[tuple[int, ...], deque[int]](deque)
        for row, subset in enumerate(np.sort(self.wave.sheets).tolist()):
            rows[tuple(subset)].append(row)
        return rows

    def rows_for(self, subset: Sequence[int]) -> Sequence[int] | None:
        """The rows that show these items, from the first that is awaited. None if there never was one."""
        rows = self._rows_by_subset.get(tuple(sorted(subset)))
        while rows and self.places[rows[0], 0] != AWAITED:
            rows.popleft()
        return rows


def stored_waves(waves: Sequence[AskedWave]) -> dict[str, Any]:
    """Everything that was drawn, decided and told, so that loading needs neither the seed nor the steering."""
    nominees = dict.fromkeys(asked.wave.nominee for asked in waves)
    return {
        "nominees": [{"top": nominee.top, "levels": nominee.levels} for nominee in nominees if nominee],
        "record": [
            {
                "nominee": asked.wave.nominee and asked.wave.nominee.number,
                "active": np.flatnonzero(asked.wave.active).tolist(),
                "sheets": asked.wave.sheets.tolist(),
                "places": [_STORED_AS.get(int(row[0]), row.tolist()) for row in asked.places],
            }
            for asked in waves
        ],
    }


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _whole_numbers(values: Any, below: int, *shape: int) -> Any:
    found = np.array(values)
    _require(found.shape == shape and found.dtype.kind == "i" and found.min() >= 0 and found.max() < below)
    return found


def _restored_wave(
    stored: Mapping[str, Any], nominee: Nominee | None, terms: Terms, before: int
) -> AskedWave:
    active, answers = np.zeros(terms.n, bool), stored["places"]
    active[_whole_numbers(stored["active"], terms.n, len(stored["active"]))] = True
    sheets = _whole_numbers(stored["sheets"], terms.n, len(answers), terms.m)
    _require(np.diff(np.sort(sheets)).all() and active[sheets].any(axis=1).all())
    _require(len(sheets) % terms.per_judge == 0)
    asked = AskedWave(Wave(nominee, active, sheets), before)
    asked.places[[answer == _STORED_AS[LOST] for answer in answers]] = LOST
    if rows := [row for row, answer in enumerate(answers) if answer not in _STORED_AS.values()]:
        asked.places[rows] = _whole_numbers([answers[row] for row in rows], terms.m, len(rows), terms.m)
        rising = np.sort(asked.places[rows])
        _require(((rising == np.arange(terms.m)) | (np.diff(rising, prepend=-1) == 0)).all())
    return asked


def restored_waves(state: Mapping[str, Any], terms: Terms) -> list[AskedWave]:
    """Raises ValueError, or the like, if no study can have this record."""
    nominees: dict[int | None, Nominee | None] = {None: None}
    for number, stored in enumerate(state["nominees"], start=1):
        top, levels = (
            _whole_numbers(stored["top"], terms.n, terms.k),
            _whole_numbers(stored["levels"], STEPS + 1, terms.n),
        )
        _require(len(set(top)) == terms.k)
        nominees[number] = Nominee(number, tuple(top.tolist()), tuple(levels.tolist()))
    tested = [stored["nominee"] for stored in state["record"] if stored["nominee"] is not None]
    _require(tested == sorted(tested) and len(set(tested)) == len(state["nominees"]))
    waves: list[AskedWave] = []
    for stored in state["record"]:
        _require(not waves or not waves[-1].awaited)
        waves.append(
            _restored_wave(stored, nominees[stored["nominee"]], terms, waves[-1].numbers[-1] if waves else 0)
        )
    return waves
