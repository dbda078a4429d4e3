"""The upper bound against the simulated error of the hardest mixtures of a few orders that a search finds."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from bordatheory import Setting
from bordatheory.model.design import read_design
from bordatheory.sharp.upper.guarantees import planned_centre, sufficient_size

ERROR = Fraction(1, 10)


def awards(setting, order, centre):
    """For each subset, what each item gets when the subset is ranked in this order."""
    subsets = list(combinations(order, setting.m))
    found = np.zeros((len(subsets), setting.n))
    for row, subset in zip(found, sorted(subsets, key=sorted), strict=True):
        row[list(subset)] = [float(score - centre) for score in setting.beta]
    return found


def worst_error(setting, in_rounds, tolerance, gap, models=60, trials=400):
    """At the size that the bound finds sufficient for ERROR. Ties count as errors."""
    n, k, random = setting.n, setting.k, np.random.default_rng(0)
    centre, design = planned_centre(setting, tolerance), read_design(setting, None if in_rounds else 1)
    size = sufficient_size(setting, design, Fraction(gap), ERROR, tolerance, centre).value

    def simulated(tables, weights, top, trials):
        subsets = tables.shape[1]
        if in_rounds:
            chances = [*(weights * float(setting.p)), 1 - float(setting.p)]
            counts = random.multinomial(size, chances, (trials, subsets))[..., :-1].transpose(0, 2, 1)
        else:
            counts = random.multinomial(size, np.repeat(weights, subsets) / subsets, trials)
        totals = counts.reshape(trials, -1) @ tables.reshape(-1, n)
        inside, outside = np.sort(totals[:, top]), np.sort(np.delete(totals, top, axis=1))
        return np.mean(inside[:, tolerance] <= outside[:, -1 - tolerance] + 1e-9)

    found = []
    for _ in range(models):
        orders = [random.permutation(n) for _ in range(random.integers(1, 3))]
        tables = np.array([awards(setting, way, centre) for order in orders for way in (order, order[::-1])])
        weights = random.dirichlet(np.ones(len(tables)), 3000)
        scores = weights @ tables.mean(axis=1) * n / setting.m
        ranked = -np.sort(-scores)
        excess = ranked[:, k - tolerance - 1] - ranked[:, k + tolerance] - float(gap)
        if (excess >= 0).any():
            hardest = np.where(excess >= 0, excess, np.inf).argmin()
            model = tables, weights[hardest], np.argsort(-scores[hardest])[:k]
            found.append((simulated(*model, trials), model))
    return simulated(*max(found, key=lambda pair: pair[0])[1], 50 * trials)


@pytest.mark.parametrize(
    ("setting", "in_rounds", "tolerance", "gap"),
    [
        (Setting(2, 2, 1), False, 0, "0.02"),
        (Setting(4, 4, 2), False, 1, "0.05"),
        (Setting(3, 2, 1, "1/2"), True, 0, "0.05"),
        (Setting(4, 3, 1, beta="plurality"), False, 0, "0.1"),
    ],
)
def test_the_hardest_model_found_comes_near_the_bound_and_stays_below(setting, in_rounds, tolerance, gap):
    assert ERROR / 10 < worst_error(setting, in_rounds, tolerance, gap) < ERROR
