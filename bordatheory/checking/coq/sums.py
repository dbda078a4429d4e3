"""The finite sums of CountDefinitions.v and CoinDefinitions.v, in ball arithmetic and at any size.

They share no code with `sharp`, whose figures they confirm. `prove` has Coq check them on small cases.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from itertools import accumulate, pairwise, product

from flint import arb, arb_poly, ctx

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


def _more_than(trials: int, chances: Iterable[arb], count: int) -> list[arb]:
    """Coq's `more_than` at each chance below 1, as a polynomial in the odds."""
    terms = arb_poly([arb.bin_uiui(trials, i) if i > count else 0 for i in range(trials + 1)])
    return [terms(chance / (1 - chance)) * (1 - chance) ** trials for chance in chances]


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
    p_in: Fraction
    p_out: Fraction

    def overlap_at_least(self, coins: int, tolerance: int, cells: range) -> arb:
        """A lower bound on Coq's `overlap`: the chance that its two counts also lie in different cells."""
        if cells.start < 0 or cells[-1] + (cells.step if cells.step > 1 else 0) > coins:
            return arb(0)
        inside, outside = (_cell_masses(coins, chance, cells) for chance in (self.p_in, self.p_out))
        reached = _more_than(self.n_in, accumulate(inside[:-1]), tolerance)
        beyond = _more_than(self.n_out, accumulate(outside[:0:-1]), tolerance)[::-1]
        steps = (now - before for before, now in pairwise([arb(0), *reached]))
        return sum((step * chance for step, chance in zip(steps, beyond, strict=True)), arb(0))

    def gap(self, setting: Setting) -> arb:
        """Coq's `coin_gap`. The coins put all n items in order, and the budget is the score of each place."""
        n, p_in, p_out = setting.n, ball(self.p_in), ball(self.p_out)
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
        # Only those two coins cancel, so the rest needs few bits however narrow the gap is.
        with working_precision(min(ctx.prec, _BUDGET_BITS + 2 * n.bit_length())):
            budget = PlaceBudget(n, setting.beta)
            others = inside ** (self.n_in - 1) * outside ** (self.n_out - 1)

            def value(score: _Score) -> arb:
                terms = (
                    chance
                    * budget.mean(n if last is None else ups + last, 0 if after is None else ups + after)
                    for (after, last), coins in score.items()
                    for ups, chance in enumerate((coins * others).coeffs())
                )
                return sum(terms, arb(0))

            return reduce(arb.min, map(value, leads))
