"""A matrix of win probabilities, from a name, a file, a data frame or rows of numbers."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, pairwise
from pathlib import Path

from bordatheory.errors import InputError
from bordatheory.model.point import Point
from bordatheory.numerics.balls import to_fmpq
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.reading import Number, read_number
from bordatheory.output.cells import to_text
from bordatheory.output.files import FilePath
from bordatheory.reading.grid import grid_of_text
from bordatheory.reading.win_matrix import check_matrix_size, matrix_grid, read_chances
from bordatheory.sequential.formulas import REFERENCE, adjacent
from bordatheory.sequential.published import UPPER_TRIANGLES

TOLERANCE = Fraction(2, 1000)
EVEN = Fraction(1, 2)


@dataclass(frozen=True, repr=False)
class WinMatrix:
    """`chances[a][b]` is the probability that a beats b, with items counted from 0. It has no cycle."""

    label: str
    names: tuple[str, ...]
    chances: tuple[tuple[Fraction, ...], ...]
    order: tuple[int, ...]
    """No item is favoured over an earlier one. Only ties can leave a choice."""

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<win matrix {self.label} of {len(self)} items>"

    @cached_property
    def floats(self) -> list[list[float]]:
        """The chances as floats, for drawing."""
        return [[float(chance) for chance in row] for row in self.chances]

    def is_right(self, order: Sequence[int]) -> bool:
        """Whether each item is strictly favoured over the next."""
        return all(self.chances[a][b] > EVEN for a, b in pairwise(order))

    @property
    def ties(self) -> list[tuple[str, str]]:
        """Neighbours whose order nothing decides."""
        return [(self.names[a], self.names[b]) for a, b in pairwise(self.order) if self.chances[a][b] == EVEN]

    def reference(self, delta: Fraction) -> Enclosure | None:
        """H·log(1/δ). With tied neighbours it is infinite, and None is returned."""
        if self.ties:
            return None
        point = Point(K=len(self), delta=delta)
        point[adjacent.name] = [to_fmpq(self.chances[a][b]) for a, b in pairwise(self.order)]
        return point.real(REFERENCE)


def win_matrix(
    rows: Iterable[Iterable[Number]], names: Iterable[object] | None = None, label: str = "given"
) -> WinMatrix:
    """Checks a full matrix. Where P + Pᵀ misses 1 by a rounding error, the two entries count equally."""
    try:
        cells = [list(row) for row in rows]
    except TypeError:
        raise InputError("a matrix must be a list of rows, each a list of probabilities") from None
    size = len(cells)
    check_matrix_size(size)
    for number, row in enumerate(cells, start=1):
        if len(row) != size:
            raise InputError(
                f"the matrix is not square: it has {size} rows, and row {number} has length {len(row)}"
            )
    titles = tuple(map(str, range(1, size + 1) if names is None else names))
    if len(titles) != size or len(set(titles)) != size:
        raise InputError(f"the matrix needs {size} different names, one for each row")
    chances = [
        [_read_chance(cell, f"P[{a}, {b}]") for b, cell in zip(titles, row, strict=True)]
        for a, row in zip(titles, cells, strict=True)
    ]
    _make_complementary(chances, titles)
    return WinMatrix(label, titles, tuple(map(tuple, chances)), _order(chances, titles))


def _read_chance(cell: Number, where: str) -> Fraction:
    chance = read_number(cell, where)
    if not 0 <= chance <= 1:
        raise InputError(f"{where} = {to_text(chance)} is outside [0, 1], so it is no probability")
    return chance


def _make_complementary(chances: list[list[Fraction]], names: Sequence[str]) -> None:
    for a, b in combinations(range(len(names)), 2):
        if excess := chances[a][b] + chances[b][a] - 1:
            if abs(excess) > TOLERANCE:
                raise InputError(
                    f"P[{names[a]}, {names[b]}] = {to_text(chances[a][b])} and P[{names[b]}, {names[a]}] = "
                    f"{to_text(chances[b][a])} sum to {to_text(excess + 1)}, "
                    f"but P + Pᵀ must be 1 to within {to_text(TOLERANCE)}"
                )
            chances[a][b] -= excess / 2
            chances[b][a] -= excess / 2
    for a, name in enumerate(names):
        if abs(2 * chances[a][a] - 1) > TOLERANCE:
            raise InputError(
                f"P[{name}, {name}] = {to_text(chances[a][a])}, but P + Pᵀ = 1 needs 0.5 on the diagonal"
            )
        chances[a][a] = EVEN


def _order(chances: Sequence[Sequence[Fraction]], names: Sequence[str]) -> tuple[int, ...]:
    beaten_by = {a: [b for b, chance in enumerate(row) if chance < EVEN] for a, row in enumerate(chances)}
    try:
        return tuple(TopologicalSorter(beaten_by).static_order())
    except CycleError as error:
        cycle = " beats ".join(names[item] for item in error.args[1])
        raise InputError(f"the matrix has a cycle, so no order is right: {cycle}") from None


def from_upper_triangle(triangle: Sequence[Sequence[Fraction]], label: str) -> WinMatrix:
    """Row a holds the chances against the items after a."""
    rows = [
        [*(1 - triangle[b][a - b - 1] for b in range(a)), EVEN, *later]
        for a, later in enumerate([*triangle, ()])
    ]
    return win_matrix(rows, label=label)


def uniform(size: int, chance: Fraction) -> WinMatrix:
    """The better item of every pair wins with the same chance."""
    return from_upper_triangle([[chance] * later for later in range(size - 1, 0, -1)], f"uniform-{size}")


def named(name: str) -> WinMatrix:
    """One of the built-in matrices, such as `k3`."""
    return from_upper_triangle(
        [[Fraction(cell, 1000) for cell in row] for row in UPPER_TRIANGLES[name]], name
    )


MatrixSource = FilePath | WinMatrix | Iterable[Iterable[Number]]


def read_matrix(source: MatrixSource, encoding: str | None = None, sheet: str | None = None) -> WinMatrix:
    """`k3`, `k20` and `a` to `f` name the second paper's instances. Entry (i, j) is the chance that i beats j."""
    if isinstance(source, WinMatrix):
        return source
    if isinstance(source, str) and source.lower() in UPPER_TRIANGLES:
        return named(source.lower())
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        if not path.exists():
            raise InputError(
                f"{path} is no file, and no instance; the names are {', '.join(sorted(UPPER_TRIANGLES))}"
            )
        return win_matrix(*read_chances(matrix_grid(path, encoding, sheet)), path.name)
    if hasattr(source, "to_csv"):
        return win_matrix(*read_chances(grid_of_text(source.to_csv(lineterminator="\n"))), "given")
    return win_matrix(source)
