"""Finds the rule and centre at which the count errs least on one model, by the normal approximation.

The error is taken as the sum of the normal tails of the leads of top items over others. That only steers:
the caller measures the result on fresh trials.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise, product
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_ndtr

from bordatheory.errors import ImpossibleError
from bordatheory.limits import Limit
from bordatheory.model.estimator import Estimator
from bordatheory.model.scoring import Beta
from bordatheory.numerics.randomness import bulk_stream
from bordatheory.numerics.searches import least_integer
from bordatheory.numerics.subsets import Array
from bordatheory.simulation.leads import lead_covariances, lead_means
from bordatheory.simulation.scenarios import Scenario
from bordatheory.simulation.trials import Stream
from bordatheory.simulation.truth import find_truth, true_order

_MOST_KNOTS = 12
_MOST_PAIRS = 144
# No trial would show a smaller error, and the search is ill-scaled there.
_LEAST_ERROR = 1e-6
_LEAST_VARIANCE = 1e-30
# A top item keeps this share of its lead over each other item, which matters where some misses are tolerated.
_KEPT_LEAD = 0.05
_DENOMINATORS = (10, 20, 100, 1000, 100_000)
# What shorter numbers may add to the logarithm of the error.
_ROUNDING_LOSS = 0.01


def _ramps(m: int) -> tuple[list[Beta], Array]:
    """Rules that fall from 1 to 0 between two knots, and the shares in which they add up to the linear rule.

    Every place is a knot, unless there are many. The knots are then closer at the two ends.
    """
    spread = (1 - np.cos(np.linspace(0, np.pi, _MOST_KNOTS))) / 2
    knots = range(m) if m <= _MOST_KNOTS else sorted({1, m - 2, *(round(x * (m - 1)) for x in spread)})
    ramps = [
        tuple(Fraction(min(max(end - place, 0), end - start), end - start) for place in range(m))
        for start, end in pairwise(knots)
    ]
    return ramps, np.diff(knots) / (m - 1)


def _representatives(side: list[int], tolerance: int, most: int) -> dict[int, int]:
    """Some items of a side, which starts at the boundary. Each has the number that it stands for in the error."""
    count = len(side) - tolerance
    starts = (
        range(count + 1)
        if count <= most
        else sorted({round(x) - 1 for x in np.geomspace(1, count + 1, most + 1)})
    )
    return {side[0]: 0} | {side[tolerance + start]: end - start for start, end in pairwise(starts)}


@dataclass(frozen=True)
class _Tails:
    """The pairs' leads. A count is given by the share of each rule, and last by its centre."""

    means: Array
    covariances: Array
    multiplicities: Array

    def log_error(self, count: Array, rankings: float) -> float:
        weights = np.append(count[:-1], -count[-1])
        variances = np.maximum(self.covariances @ weights @ weights, _LEAST_VARIANCE)
        tails = log_ndtr(-(self.means @ count[:-1]) * np.sqrt(rankings / variances))
        counted = self.multiplicities > 0
        return float(np.logaddexp.reduce(tails[counted] + np.log(self.multiplicities[counted])))

    def rankings(self, count: Array, error: float) -> int:
        most = Limit.STUDY_SIZE.most
        return least_integer(lambda size: self.log_error(count, size) <= math.log(error), 1, most) or most

    def best(self, count: Array, usual: Array, rankings: float, centres: tuple[float, float]) -> Array:
        """The least error near `count`, among the counts that keep a share of the leads of the usual one."""
        kept = self.means / np.maximum(self.means @ usual[:-1], _LEAST_VARIANCE)[:, None]
        constraints: list[Any] = [
            {"type": "eq", "fun": lambda x: x[:-1].sum() - 1},
            {"type": "ineq", "fun": lambda x: kept @ x[:-1] - _KEPT_LEAD},
        ]
        bounds = [*[(0.0, 1.0)] * (len(count) - 1), centres]
        found = minimize(
            self.log_error, count, (rankings,), "SLSQP", bounds=bounds, constraints=constraints
        ).x
        return min(count, found, key=lambda x: self.log_error(x, rankings))


def _tails(scenario: Scenario, rules: list[Beta], seed: int) -> _Tails:
    model, k = scenario.model, scenario.setting.k
    order = true_order(model, scenario.setting.beta, k)
    most = max(math.isqrt(_MOST_PAIRS), _MOST_PAIRS // min(k, model.n - k))
    leaders, trailers = (
        _representatives(side, scenario.tolerance, most) for side in (order[k - 1 :: -1], order[k:])
    )
    pairs, shown = list(product(leaders, trailers)), (Fraction(1),) * model.m
    return _Tails(
        lead_means(model, rules, pairs),
        lead_covariances(model, scenario.design, [*rules, shown], pairs, bulk_stream(seed, Stream.TUNING)),
        np.array([leaders[a] * trailers[b] for a, b in pairs]),
    )


def _rounded(count: Array, denominator: int) -> list[Fraction]:
    """The scores at the knots are rounded, and not their differences, so that they still run from 1 to 0."""
    running = np.cumsum(np.maximum(count[:-1], 0))
    ends = [Fraction(round(denominator * total / running[-1]), denominator) for total in (0, *running)]
    return [
        *(end - start for start, end in pairwise(ends)),
        Fraction(round(denominator * count[-1]), denominator),
    ]


def tune(scenario: Scenario, tunes_rule: bool, seed: int, error: Fraction | None = None) -> Scenario:
    """The scenario with the best centre, and if asked the best rule in place of the linear one. Its top k stays.

    It aims at the least size for `error`, or without one at the least error for the scenario's size.
    """
    setting, design = scenario.setting, scenario.design
    if not (tunes_rule or scenario.centre_matters):
        return scenario
    rules, shares = _ramps(setting.m) if tunes_rule else ([setting.beta], np.ones(1))
    middle, lowest = scenario.centre_of(Estimator.CENTRED), setting.beta[-1]
    centres = (float(lowest), 1.0) if scenario.centre_matters else (float(middle), float(middle))
    tails, usual = _tails(scenario, rules, seed), np.append(shares, float(middle))
    best = usual
    for _ in range(3):
        rankings = float(tails.rankings(best, max(float(error or 0), _LEAST_ERROR)))
        rankings = rankings if error else min(rankings, float(design.expected_rankings))
        best = tails.best(best, usual, rankings, centres)

    def candidates() -> Iterator[list[Fraction]]:
        """Short ones first. A rule that moves an item past the pairs' notice gives way to one nearer the usual."""
        for count in (best, (best + usual) / 2, (best + 3 * usual) / 4):
            allowed = tails.log_error(count, rankings) + _ROUNDING_LOSS
            for rounded in (_rounded(count, denominator) for denominator in _DENOMINATORS):
                if tails.log_error(np.array(rounded, float), rankings) <= allowed:
                    yield rounded

    if tails.log_error(usual, rankings) <= tails.log_error(best, rankings) + _ROUNDING_LOSS:
        return scenario
    for *mixture, centre in candidates():
        beta = tuple(np.array(mixture) @ np.array(rules))
        try:
            truth = find_truth(scenario.model, beta, setting.k, scenario.tolerance)
        except ImpossibleError:
            continue
        if set(truth.top) == set(scenario.truth.top):
            tuned = setting if beta == setting.beta else setting.with_changes(beta=beta)
            return replace(scenario, setting=tuned, truth=truth, centre=max(centre, lowest))
    return scenario
