"""What choosing comparisons saves over the first paper's design, which compares every pair equally often."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise

import numpy as np

from bordatheory.model.point import Point
from bordatheory.numerics.intervals import binomial_interval
from bordatheory.numerics.randomness import STREAM_FACTS, binomials, random_stream
from bordatheory.numerics.reading import Number, Numbers, read_integer
from bordatheory.numerics.searches import least_integer
from bordatheory.output.layout import Layout
from bordatheory.output.phrases import listed
from bordatheory.output.table import Row, Table
from bordatheory.paper.formulas import THEOREM_1, THRESHOLD
from bordatheory.sequential.matrices import EVEN, MatrixSource, WinMatrix, read_matrix
from bordatheory.sequential.methods import DEFAULT_METHOD
from bordatheory.sequential.published import TABLE_1, UPPER_TRIANGLES
from bordatheory.sequential.studies.summaries import MIN_TRIALS, whole_interval
from bordatheory.sequential.trials import Cell, SortRow, measure, read_deltas
from bordatheory.work.progress import track

_MAX_ROUNDS = 10**15
_MAX_DRAWS = 20_000_000

_SAMPLES_PER_TRIAL = 50
_LEAST_EXPECTED_ERRORS = 10
_STEPS_PER_DOUBLING = 16


class PassiveRow(Row):
    """The comparisons that one matrix takes, adaptively and over all pairs."""

    delta: Fraction
    matrix: str
    adaptive: int
    adaptive_low: int
    adaptive_high: int
    undecided: int
    passive: int | None
    """The fewest comparisons, in whole rounds, at which simulated Borda counting errs at most δ of the time."""
    passive_low: int | None
    passive_high: int | None
    passive_paper: int | None
    """The comparisons at which the first paper's Theorem 1, summed over k, gives δ."""
    saving: float | None
    saving_paper: float | None
    same_order: bool
    pairwise_order: list[str]
    borda_order: list[str]


def borda_scores(matrix: WinMatrix) -> list[Fraction]:
    """The first paper's associated scores for m = 2: the mean chance of beating another item."""
    return [(sum(row) - EVEN) / (len(matrix) - 1) for row in matrix.chances]


def guaranteed_rounds(scores: Sequence[Fraction], delta: Fraction) -> int | None:
    """The whole order is right when the top k is right for every k. Tied scores give None."""
    gaps = [higher - lower for higher, lower in pairwise(sorted(scores, reverse=True))]

    def suffices(rounds: int) -> bool:
        unit = Fraction(Point(n=len(scores), m=2, r=rounds, alpha=1).real(THRESHOLD).upper)
        points = (Point(n=len(scores), m=2, k=k, alpha=gap / unit) for k, gap in enumerate(gaps, start=1))
        return sum(Fraction(float(point.real(THEOREM_1))) for point in points) <= delta

    return least_integer(suffices, 1, _MAX_ROUNDS, math.ceil(min(gaps) ** -2)) if all(gaps) else None


def borda_errors(matrix: WinMatrix, order: Sequence[int], rounds: int, samples: int, seed: int) -> int:
    """In how many samples the totals do not fall strictly along `order`."""
    rng = random_stream(seed, rounds)
    totals = np.zeros((len(matrix), samples), dtype=np.int64)
    for a, row in enumerate(matrix.floats[:-1]):
        wins = binomials(rng)(rounds, np.array(row[a + 1 :])[:, None], (len(row) - a - 1, samples))
        totals[a] += wins.sum(axis=0)
        totals[a + 1 :] += rounds - wins
    return int((np.diff(totals[list(order)], axis=0) >= 0).any(axis=0).sum())


def _measured_rounds(errors: Callable[[int], int], samples: int, delta: Fraction, most: int) -> list[int]:
    """Where on a geometric grid the error rate, and the two ends of its 95% interval, come down to δ."""

    def rounds(step: int) -> int:
        return min(math.ceil(2 ** (step / _STEPS_PER_DOUBLING)), most)

    last = math.ceil(math.log2(most) * _STEPS_PER_DOUBLING)

    def first_step(rate: Callable[[int], float | Fraction], guess: int) -> int:
        found = least_integer(lambda step: rate(errors(rounds(step))) <= delta, 0, last, guess)
        return last if found is None else found

    middle = first_step(lambda wrong: Fraction(wrong, samples), last - 2 * _STEPS_PER_DOUBLING)
    low = first_step(lambda wrong: binomial_interval(wrong, samples)[0], middle)
    high = first_step(lambda wrong: binomial_interval(wrong, samples)[1], middle)
    return [rounds(middle), rounds(min(low, middle)), rounds(max(high, middle))]


def _row(matrix: WinMatrix, run: SortRow) -> PassiveRow:
    scores, pairs = borda_scores(matrix), math.comb(len(matrix), 2)
    by_score = sorted(matrix.order, key=lambda item: -scores[item])
    guaranteed = guaranteed_rounds(scores, run.delta)
    samples = min(_SAMPLES_PER_TRIAL * run.trials, _MAX_DRAWS // pairs)
    passive = low = high = None
    if guaranteed and samples * run.delta >= _LEAST_EXPECTED_ERRORS:
        errors = cache(lambda rounds: borda_errors(matrix, by_score, rounds, samples, run.seed))
        passive, low, high = (pairs * r for r in _measured_rounds(errors, samples, run.delta, guaranteed))
    adaptive, adaptive_low, adaptive_high = whole_interval(run)
    return PassiveRow(
        delta=run.delta,
        matrix=run.matrix,
        adaptive=adaptive,
        adaptive_low=adaptive_low,
        adaptive_high=adaptive_high,
        undecided=run.undecided,
        passive=passive,
        passive_low=low,
        passive_high=high,
        passive_paper=guaranteed and pairs * guaranteed,
        saving=passive and round(passive / run.mean_comparisons, 2),
        saving_paper=guaranteed and round(pairs * guaranteed / run.mean_comparisons, 2),
        same_order=tuple(by_score) == matrix.order,
        pairwise_order=[matrix.names[item] for item in matrix.order],
        borda_order=[matrix.names[item] for item in by_score],
    )


def passive_savings(
    matrix: MatrixSource | None = None,
    delta: Numbers = tuple(TABLE_1),
    trials: Number = 60,
    seed: int = 0,
    jobs: int = 1,
) -> Table[PassiveRow]:
    """The default method against Borda counting over all pairs, on one matrix or the eight named ones."""
    matrices = [read_matrix(source) for source in (UPPER_TRIANGLES if matrix is None else [matrix])]
    runs = read_integer(trials, "trials", minimum=MIN_TRIALS)
    cells = [Cell(one, level, DEFAULT_METHOD, runs) for level in read_deltas(delta) for one in matrices]
    measured = zip(cells, measure(cells, seed, jobs=jobs), strict=True)
    rows = [_row(cell.matrix, run) for cell, run in track(measured, "passive counts", len(cells))]
    layout = Layout(
        inputs=["delta", "matrix"],
        columns=[
            *("adaptive", "passive", "saving", "passive_paper", "saving_paper", "same_order"),
            *("adaptive_low", "adaptive_high", "passive_low", "passive_high"),
        ],
    )
    title = f"Adaptive against passive comparisons, with 95% intervals ({runs:,} trials, seed {seed})"
    return Table(rows, title, layout, _summary(rows), facts={**STREAM_FACTS, "seed": seed, "trials": runs})


def _summary(rows: Sequence[PassiveRow]) -> str:
    lines = [
        "A saving is the passive count over the adaptive one. Both passive counts need the matrix in advance, "
        "and the adaptive method does not. The first is the least that works in simulation, and the second is "
        "what the first paper's Theorem 1 guarantees."
    ]
    for label, row in {row.matrix: row for row in rows if not row.same_order}.items():
        moved = [(a, b) for a, b in zip(row.pairwise_order, row.borda_order, strict=True) if a != b]
        direct, by_score = (", ".join(names) for names in zip(*moved, strict=True))
        lines.append(
            f"On {label} the targets differ: head to head gives {direct}, and Borda scores {by_score}."
        )
    if tied := [row.matrix for row in rows if row.passive_paper is None]:
        lines.append(
            f"On {listed(list(dict.fromkeys(tied)))} two Borda scores tie, so no passive count suffices."
        )
    if any(row.passive is None and row.passive_paper for row in rows):
        lines.append(
            "A simulated count is left out where the samples are too few to show a rate as small as δ."
        )
    if any(row.undecided for row in rows):
        lines.append("Some adaptive runs ended undecided, and count as their whole budget.")
    return "\n".join(lines)
