"""Each item's mean score and its standard error. They steer a live study, and prove nothing."""

import numpy as np

from bordatheory.confidence.betting import STEPS
from bordatheory.live.terms import Terms
from bordatheory.live.wave import Showings
from bordatheory.reading.rankings import Flags, Integers, Reals


class Estimates:
    """From the waves in which an item was active, since only then are its opponents a fair sample."""

    def __init__(self, terms: Terms) -> None:
        # Each item starts with one made-up observation, of the largest variance.
        middle, reach = float(1 + terms.beta[-1]) / 2, float(1 - terms.beta[-1]) / 2
        self.counts, self._sums, self._squares = (
            np.full(terms.n, start) for start in (1.0, middle, middle**2 + reach**2)
        )
        self._middle = middle

    def take(self, seen: Showings, active: Flags) -> None:
        """Each judge's mean for an item is one observation."""
        seen = seen.only(active[seen.items])
        scores = seen.totals / (seen.times * STEPS)
        for power, total in enumerate((self.counts, self._sums, self._squares)):
            total += np.bincount(seen.items, scores**power, len(total))

    @property
    def means(self) -> Reals:
        """With the made-up observation."""
        return np.asarray(self._sums / self.counts)

    @property
    def observed_means(self) -> list[float | None]:
        """Without it."""
        return [
            (total - self._middle) / (count - 1) if count > 1 else None
            for total, count in zip(self._sums.tolist(), self.counts.tolist(), strict=True)
        ]

    @property
    def variances(self) -> Reals:
        """Of one observation."""
        return np.asarray(self._squares / self.counts - self.means**2)

    def gaps(self, inside: Integers, outside: Integers) -> tuple[Reals, Reals]:
        """For each of these pairs, the difference of the means and its standard error."""
        means, squares = self.means, self.variances / self.counts
        return means[inside] - means[outside], np.sqrt(squares[inside] + squares[outside])
