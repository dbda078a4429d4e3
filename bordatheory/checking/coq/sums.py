"""The finite sums of CountDefinitions.v and CoinDefinitions.v, in ball arithmetic and at any size.

They share no code with `sharp`, whose figures they confirm. `prove` has Coq check them on small cases.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from itertools import accumulate, pairwise, product, starmap
from operator import mul
from typing import Any, NamedTuple

from flint import arb, arb_poly, ctx, fmpz

from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import ball, working_precision

# Keeps every sum of probabilities clear of 1.
_SHRINK = 1 - Fraction(1, 2**100)
_BUDGET_BITS = 384
# With this many successes and failures, two terms of Taylor's series give a log probability to over 100 bits.
_MANY = 2**300

# By run of places, the law of the ups among one candidate of each kind, times the chance of lying in that run.
# A run's ends count from all the ups, or are None for the ends of the order.
_Score = dict[tuple[int | None, int | None], arb_poly]


def _hypergeometric_mean(values: Sequence[arb], population: int, marked: int) -> arb:
    """The mean of values[j], where j of len(values) − 1 items drawn are marked."""
    draws, others = len(values) - 1, population - marked
    weight, weights, total = arb(1), arb(0), arb(0)
    for j in range(max(0, draws - others), min(draws, marked) + 1):
        weights, total = weights + weight, total + weight * values[j]
        weight = weight * ((marked - j) * (draws - j)) / ((j + 1) * (others - draws + j + 1))
    return total / weights


class PlaceBudget:
    """The place budget of n items, for these values of the places."""

    def __init__(self, n: int, values: Iterable[Fraction]) -> None:
        self._n, self._values = n, list(map(ball, sorted(values, reverse=True)))
        sums = [arb(0), *accumulate(self._values)]
        self._total = cache(lambda items: _hypergeometric_mean(sums, n, items) * n / len(self._values))

    def at(self, item: int) -> arb:
        """Coq's `budget`. It falls as the item's number rises."""
        return _hypergeometric_mean(self._values, self._n - 1, item - 1)

    def mean(self, last: int, after: int = 0) -> arb:
        """The mean budget of the items `after` + 1 to `last`."""
        return (self._total(last) - self._total(after)) / (last - after)


def _log_masses(trials: int, chance: Fraction, counts: Iterable[int]) -> list[arb]:
    """Of a binomial law. The terms are about as large as `trials`, and cancel."""
    with working_precision(ctx.prec + trials.bit_length()):
        whole, up, down = arb(trials + 1).lgamma(), ball(chance).log(), ball(1 - chance).log()
        return [
            whole - arb(i + 1).lgamma() - arb(trials - i + 1).lgamma() + i * up + (trials - i) * down
            for i in counts
        ]


def _nearby_log_masses(trials: int, chance: Fraction, counts: Sequence[int]) -> list[arb]:
    """The same for rising counts, with only the first at great precision. It uses 1/(x + 1) < ψ′(x + 1) < 1/x."""
    first, last = counts[0], counts[-1]
    if min(first, trials - last) < _MANY:
        return _log_masses(trials, chance, counts)
    (start,) = _log_masses(trials, chance, [first])
    with working_precision(ctx.prec + trials.bit_length()):
        slope = (
            arb(trials - first + 1).digamma() - arb(first + 1).digamma() + ball(chance / (1 - chance)).log()
        )
    bend = 1 / arb(first).union(arb(last + 1)) + 1 / arb(trials - last).union(arb(trials - first + 1))
    return [start + step * (slope - step * bend / 2) for step in (arb(count - first) for count in counts)]


def more_than_at_most(trials: int, chance: Fraction, count: int) -> arb:
    """An upper bound on Coq's `more_than`, since the terms fall faster than a geometric series."""
    if count >= trials:
        return arb(0)
    rising, falling = (trials - count - 1) * chance, (count + 2) * (1 - chance)
    if rising >= falling:
        return arb(1)
    return _log_masses(trials, chance, [count + 1])[0].exp() / ball(1 - rising / falling)


def _many_keys(size: int, free: int, chances: Iterable[tuple[arb, arb]]) -> list[arb]:
    """The chance that more than `free` of `size` events happen, at each pair of chances below 1.

    `free` of the events have the second chance, and the others the first. It is a polynomial in the two odds.
    """
    ways = [arb.bin_uiui(size - free, i) for i in range(size + 1)]
    enough = arb_poly([0] * (free + 1) + ways[free + 1 :])
    free_ways = [arb.bin_uiui(free, i) for i in range(free + 1)]

    def many(chance: arb, middle: arb) -> arb:
        odds = chance / (1 - chance)
        tails = accumulate((ways[i] * odds**i for i in range(free, 0, -1)), initial=enough(odds))
        terms = arb_poly([count * tail for count, tail in zip(free_ways, tails, strict=True)])
        return terms(middle / (1 - middle)) * (1 - chance) ** (size - free) * (1 - middle) ** free

    return list(starmap(many, chances))


def _cell_masses(trials: int, chance: Fraction, cells: range) -> list[arb]:
    """At most the probability of each run of `cells.step` counts, since a binomial law is log-concave."""
    step = cells.step
    if step == 1:
        logs = _log_masses(trials, chance, cells)
    else:
        ends = _nearby_log_masses(trials, chance, [*cells, cells[-1] + step])
        logs = [first + (last - first) * (step - 1) / (2 * step) for first, last in pairwise(ends)]
    return [log.exp() * step * ball(_SHRINK) for log in logs]


@dataclass(frozen=True)
class CoinSums:
    """The sums for Coq's `coins`, with chances strictly between 0 and 1."""

    n_in: int
    n_out: int
    n_free: int
    p_in: Fraction
    p_mid: Fraction
    p_out: Fraction

    def overlap_at_least(self, coins: int, parts: int, cells: range) -> arb:
        """A lower bound on Coq's `overlap`: the chance that its two keys also lie in different parts of the cells."""
        if cells.start < 0 or cells[-1] + (cells.step if cells.step > 1 else 0) > coins:
            return arb(0)
        cuts = parts if cells.step == 1 else 1

        def masses(chance: Fraction) -> list[arb]:
            return [mass / cuts for mass in _cell_masses(coins, chance, cells) for _ in range(cuts)]

        inside, outside = masses(self.p_in), masses(self.p_out)
        middle = masses(self.p_mid) if self.n_free else inside
        below = zip(accumulate(inside[:-1]), accumulate(middle[:-1]), strict=True)
        above = zip(accumulate(outside[:0:-1]), accumulate(middle[:0:-1]), strict=True)
        reached, beyond = (
            _many_keys(self.n_in, self.n_free, below),
            _many_keys(self.n_out, self.n_free, above),
        )
        steps = (now - before for before, now in pairwise([arb(0), *reached]))
        return sum((step * chance for step, chance in zip(steps, reversed(beyond), strict=True)), arb(0))

    def gap(self, setting: Setting) -> arb:
        """Coq's `coin_gap`."""
        return reduce(arb.min, self._leads(setting, self.p_in, self.p_out))

    def margin(self, setting: Setting) -> arb:
        """Coq's `coin_margin`."""
        pair = (self.p_mid, self.p_mid) if self.n_free else (self.p_in, self.p_out)
        return reduce(arb.min, self._leads(setting, *pair)[1:3], arb(1))

    def _leads(self, setting: Setting, first: Fraction, second: Fraction) -> list[arb]:
        """By how much a top candidate, and then a known top item, leads another candidate and a known bottom item.

        The two candidates have these chances. The coins put all n items in order, and the budget scores each place.
        """
        n, p_in, p_out = setting.n, ball(first), ball(second)
        top, known = setting.k - self.n_in, n - self.n_in - self.n_out
        inside, outside = arb_poly([1 - p_in, p_in]), arb_poly([1 - p_out, p_out])
        up, down = (None, 1), (known, None)
        leaders: list[_Score] = [{up: outside * p_in, down: outside * (1 - p_in)}]
        trailers: list[_Score] = [{up: inside * p_out, down: inside * (1 - p_out)}]
        if top:
            leaders.append({(0, top): inside * outside})
        if known > top:
            trailers.append({(top, known): inside * outside})
        leads = [
            {run: high.get(run, arb_poly()) - low.get(run, arb_poly()) for run in high | low}
            for high, low in product(leaders, trailers)
        ]
        chances = Counter({self.p_in: self.n_in - self.n_free})
        chances.update({self.p_mid: 2 * self.n_free})
        chances.update({self.p_out: self.n_out - self.n_free})
        chances.subtract([first, second])
        # Only those two coins cancel, so the rest needs few bits however narrow the gap is.
        with working_precision(min(ctx.prec, _BUDGET_BITS + 2 * n.bit_length())):
            budget = PlaceBudget(n, setting.beta)
            others = reduce(mul, (arb_poly([ball(1 - x), ball(x)]) ** count for x, count in chances.items()))

            def value(score: _Score) -> arb:
                terms = (
                    chance
                    * budget.mean(n if last is None else ups + last, 0 if after is None else ups + after)
                    for (after, last), coins in score.items()
                    for ups, chance in enumerate((coins * others).coeffs())
                )
                return sum(terms, arb(0))

            return list(map(value, leads))


class CoinCertificate(NamedTuple):
    """The free parameters of the coin theorem, and the counts over which to sum."""

    sums: CoinSums
    coins: int
    parts: int
    cells: range

    @classmethod
    def read(cls, given: Mapping[str, Any], tolerance: int) -> "CoinCertificate":
        """From a figure's certificate."""
        low, spread, middle = (Fraction(given[key]) for key in ("chance", "spread", "middle"))
        sums = CoinSums(given["top"], given["rest"], tolerance, low + spread, low + middle * spread, low)
        coins, start, step = (int(fmpz(given[key])) for key in ("coins", "start", "step"))
        return cls(sums, coins, given["parts"], range(start, start + step * given["points"], step))
