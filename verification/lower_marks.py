"""The chance that the marks of the top candidates and of the others cross, as in docs/proofs/lower-bounds.md."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from intervals import Interval
from lower_functions import ZERO, binomial_at_least, exp, log1p

_SUREST = 1 - Interval.of("1e-20")
_MOST_EXACT = 101

# The chance that a strong or weak candidate's mark passes a cut, and that a middle one's does.
Chances = tuple[Interval, Interval]


def _least(x: Interval) -> Interval:
    return Interval(x.low, x.low).max(0)


def _law(size: int, most: int, chance: Interval) -> list[Interval]:
    """P(Bin(size, chance) = i), for i up to `most` and `size`."""
    odds, terms = chance / (1 - chance), [exp(size * log1p(-chance))]
    for count in range(min(most, size)):
        terms.append(terms[-1] * odds * (size - count) / (count + 1))
    return terms


class Side(NamedTuple):
    """`size` candidates, of which `middles` are in the middle. It is reached if `rank` of them pass a cut."""

    size: int
    rank: int
    middles: int = 0

    def reached(self, chances: Chances) -> Interval:
        """A point below the chance of that."""
        outer, (x, y) = self.size - self.middles, (_least(chance.min(_SUREST)) for chance in chances)
        if self.middles and self.rank > _MOST_EXACT:
            lead = x * outer + y * self.middles - (self.rank - 1)
            variance = x * (1 - x) * outer + y * (1 - y) * self.middles
            return _least(lead**2 / (lead**2 + variance)) if lead > 0 else ZERO
        total = binomial_at_least(outer, self.rank, x, 1 - x) if self.rank <= outer else ZERO
        if self.middles:
            # With j too few of the others, it takes at least j middle ones.
            tails = [*accumulate(reversed(_law(self.middles, self.middles, y)))][::-1]
            for passed, chance in enumerate(_law(outer, self.rank - 1, x)):
                if self.rank - passed <= self.middles:
                    total += chance * tails[self.rank - passed]
        return _least(total)


def crossing(sides: tuple[Side, Side], below: Iterable[Chances], above: Iterable[Chances]) -> Interval:
    """At most the chance that at some cut the top side is reached below it, and the other above. The cuts rise."""
    tops = [*accumulate(map(sides[0].reached, below), Interval.max, initial=ZERO)]
    steps = zip(tops, tops[1:], map(sides[1].reached, above), strict=False)
    return sum(((now - before) * beyond for before, now, beyond in steps), ZERO)
