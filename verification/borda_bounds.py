"""The paper's four upper bounds, as functions from a case's inputs to Borda's exact error and the bound."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import permutations
from math import comb
from typing import Any

from definitions import Model, scores, subsets
from intervals import Interval
from second_opinion import Side, Sides
from witnesses import Listing, listed, require, score, spread

Totals = tuple[Fraction, ...]


def _totals(model: Model, n: int, p: Fraction, r: int, beta: Sequence[Fraction]) -> dict[Totals, Fraction]:
    """The law of all the items' totals."""
    law = {(Fraction(0),) * n: Fraction(1)}
    for subset in list(subsets(n, len(beta))) * r:
        outcomes = [((), 1 - p), *((v, p * model(v)) for v in permutations(subset))]
        before, law = law, defaultdict(Fraction)
        for ranking, chance in (outcome for outcome in outcomes if outcome[1]):
            for totals, mass in before.items():
                law[tuple(t + score(a, ranking, beta) for a, t in enumerate(totals, start=1))] += (
                    mass * chance
                )
    return law


def _sides(
    regime: str,
    n: int,
    m: int,
    k: int,
    p: Fraction,
    r: int,
    beta: Sequence[Fraction],
    model: Listing,
    alpha: Fraction,
    tolerance: int,
    **_: Any,
) -> tuple[Side, Side]:
    chances, log_n = listed(model, n, m), Interval.of(n).log()
    tau = scores(chances, n, beta)
    order = sorted(range(n), key=lambda item: -tau[item])
    gap = tau[order[k - tolerance - 1]] - tau[order[k + tolerance]]
    require(log_n * alpha**2 <= gap**2 * r * p * comb(n - 1, m - 1), "the model is not in the class")
    top, error = set(order[:k]), Fraction(0)
    for totals, mass in _totals(chances, n, p, r, beta).items():
        # Ties go against the truth.
        answer = sorted(range(n), key=lambda item: (-totals[item], item in top))[:k]
        error += mass * (len(top.difference(answer)) > tolerance)
    hoeffding, bernstein = p / spread(n, m, beta), 1 / (4 - 2 * p)
    best = max(hoeffding, bernstein) if 2 * p <= 1 else hoeffding
    decay = {"hoeffding": hoeffding, "bernstein": bernstein, "best": best}[regime]
    return error, (log_n * (-(alpha**2) * decay)).exp() * ((k - tolerance) * (n - k - tolerance))


BOUNDS: dict[str, Sides] = {
    "theorem-1": partial(_sides, "best"),
    "proposition-1": partial(_sides, "hoeffding"),
    "proposition-2": partial(_sides, "bernstein"),
    "theorem-3": partial(_sides, "best"),
}
