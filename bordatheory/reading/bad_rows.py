"""Collects the rows that cannot be used, so that one place decides what becomes of them."""

import numpy as np

from bordatheory.reading.grid import Grid
from bordatheory.reading.rankings import Flags, Integers


class BadRows:
    """The bad and the empty rows of a grid, as they are found."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.bad = np.zeros(len(grid), dtype=bool)
        self.complaints: dict[int, str] = {}
        """For the first bad row of each kind."""
        self.repeating: int | None = None
        """The first row that names an item twice."""
        self.void: dict[str, Flags] = {}
        """Rows that are well formed but rank nothing, by reason."""

    def refuse(self, rows: Integers, complaint: str) -> None:
        """The complaint is about the first of the rows."""
        if len(rows):
            self.bad[rows] = True
            self.complaints.setdefault(int(rows[0]), f"{self.grid.where(rows[0])}: {complaint}")

    def refuse_cells(self, bad: Flags, column: int, complaint: str) -> None:
        """The complaint follows the text and the column of the first bad cell."""
        if len(rows := np.flatnonzero(bad)):
            text = self.grid.row(rows[0])[column]
            cell = repr(text[:60]) if text else "the empty cell"
            self.refuse(rows, f"{cell} under {self.grid.title(column)!r} {complaint}")

    def set_aside(self, rows: Flags, reason: str) -> None:
        """Marks rows that are well formed but rank nothing."""
        if rows.any():
            self.void[reason] = rows
