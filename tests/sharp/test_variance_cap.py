import random
from itertools import accumulate

import numpy as np
from scipy import stats

from bordatheory.sharp.upper.arithmetic import FLOATS
from bordatheory.sharp.upper.budgeted import _item_tails
from bordatheory.sharp.upper.error_bound import Scale
from bordatheory.sharp.upper.places import LEVELS, capped


def levels(profile):
    return [level for size, level in profile for _ in range(size)]


def test_capped_sums_are_the_smaller_of_the_two_limits():
    draw = random.Random(10)
    for _ in range(300):
        profile = [(draw.randint(1, 6), level) for level in sorted(draw.sample(range(257), 5), reverse=True)]
        cap = draw.randint(1, 256)
        wanted = [min(j * cap, total) for j, total in enumerate(accumulate(levels(profile)), start=1)]
        found = levels(capped(tuple(profile), cap))
        assert list(accumulate(found)) == wanted
        assert found == sorted(found, reverse=True)


def test_the_tail_at_a_level_covers_every_variance_below_the_next():
    """Against the exact tail of a million fair terms ±√(variance/10⁶)."""
    terms, distance = 10**6, 0.2
    variances = (np.arange(LEVELS) + 0.99) / LEVELS
    exact = stats.binom.logsf((terms + distance * np.sqrt(terms / variances)) // 2, terms, 0.5)
    assert (_item_tails(distance, Scale(distance, terms**-0.5), FLOATS)[:-1] >= exact).all()
