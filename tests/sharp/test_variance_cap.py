import random
from itertools import accumulate

from bordatheory.sharp.upper.places import capped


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
