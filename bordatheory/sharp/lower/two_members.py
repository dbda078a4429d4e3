"""The Bayes error of two models that differ only in the sign of their coins' bias."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpz

from bordatheory.model.design import Design, Rounds
from bordatheory.numerics.balls import ball
from bordatheory.sharp.lower.converse import short_decimal

_POINTS = 400
_REACH = 3


def coin_terms(edges: Any) -> tuple[Any, Any]:
    """1 − sech and 2·edge²·sech, for an array of coins with the means ±tanh(edge)."""
    half, secant = np.sinh(edges / 2), 1 / np.cosh(edges)
    return 2 * half * half * secant, 2 * edges * edges * secant


class Transform(NamedTuple):
    """The Hellinger transform at 1/2 + it is at least exp(log_affinity)·(1 − largest·t²)^(total/largest)."""

    log_affinity: arb
    total: arb
    largest: arb

    def rough_log_error(self) -> float:
        """The logarithm of the Bayes error, in floats."""
        step = _REACH / _POINTS / math.sqrt(max(float(self.total), 1e-30))
        times, bend = step * np.arange(1, _POINTS + 1), max(float(self.largest), 1e-40)
        times = times[bend * times**2 < 1]
        heights = np.exp(np.log1p(-bend * times**2) * float(self.total) / bend) / (1 / 4 + times**2)
        return float(self.log_affinity) + math.log(max(step * heights.sum() / (2 * math.pi), 1e-300))

    def evidence(self, needed: arb) -> dict[str, Any] | None:
        """The grid of the integral, if it shows that the Bayes error is above `needed`."""
        text = short_decimal(_REACH / self.total.sqrt() / _POINTS)
        step, area = arb(text), arb(0)
        for index in range(1, _POINTS + 1):
            square = (index * step) ** 2
            if self.largest * square < 1:
                area += ((-self.largest * square).log1p() * self.total / self.largest).exp() / (
                    square + 1 / 4
                )
        error = self.log_affinity.exp() * area * step / (2 * arb.pi())
        return {"step": text, "points": _POINTS} if error > needed else None


def transform_of(
    design: Design, chances: Any, subsets: Callable[[], Iterable[int | fmpz]], terms: Sequence[Any]
) -> Transform:
    """Each kind of subset has a chance, a number of subsets, and the means of the two `coin_terms`."""
    if isinstance(design, Rounds):
        counts, rate = [count * design.size for count in subsets()], ball(design.p)
        losses, squares = ([rate * arb(term) for term in column] for column in terms)
    else:
        counts = [design.size]
        losses, squares = ([arb(chances @ column)] for column in terms)
    log_affinity = total = largest = arb(0)
    for count, loss, square in zip(counts, losses, squares, strict=True):
        even, curvature = count + count % 2, square / (1 - loss)
        log_affinity += even * (-loss).log1p()
        total, largest = total + even * curvature, largest.max(curvature)
    return Transform(log_affinity, total, largest)
