"""The upper bounds that earlier releases certified. The docs/upper-bounds.md of those releases has their proofs."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate, pairwise, product
from math import ceil, log10

from intervals import Interval
from upper_claim import Claim, mean_over_draws, require
from upper_tail import bernstein, log_tail

LEVELS = 256

# Below this rate, log(1 + rate·y)/rate is bounded by y, since 60 digits would not resolve it.
_TINY = Fraction(1, 10**25)
_ZERO = Interval.of(0)


class Analysis:
    """A claim in the units of the count that its proof analyses."""

    def __init__(self, claim: Claim) -> None:
        centre = claim.read_centre("analysed")
        require(claim.covers(centre), "the bound is for another count")
        unit = max(1 - centre, centre - claim.beta[-1])
        self.scores = [(score - centre) / unit for score in claim.beta]
        self.gap = claim.gap / unit
        self.lead = self.gap * claim.exposure
        high, low, alone = self.scores[0], self.scores[-1], 1 - claim.shared
        kinds = [(claim.shared, low - high, high - low), (alone, low, high), (alone, -high, -low)]
        self.crossing, self.reach = (
            2 * claim.shared * max(Fraction(0), -high * low),
            max(Fraction(1), high - low),
        )
        self.cap = Fraction(1)
        if (
            claim.certificate["version"] > 1
            and not claim.is_coq
            and claim.m * claim.m * log10(claim.n) <= 3e7
        ):
            places, items = (
                (self.scores, claim.k) if high + low >= 0 else (self.scores[::-1], claim.n - claim.k)
            )
            self.cap = (high + low) * claim.mean_score(places, items - claim.tolerance) - high * low
        self.kinds = [kind for kind in kinds if kind[0]]
        self.size = max(max(-low, high) for _, low, high in self.kinds)


def _union(claim: Claim, analysis: Analysis, z: Interval) -> Interval:
    sizes = [(weight, max(-low, high)) for weight, low, high in analysis.kinds]
    third = sum(weight * size**2 * (size if claim.in_rounds else analysis.size) for weight, size in sizes)
    third = min(
        third, max(analysis.size, Fraction(1)) * (2 * analysis.cap + min(2 * analysis.cap, analysis.crossing))
    )
    pairs = Interval.of(claim.sides[0] * claim.sides[1])
    if claim.is_coq:
        return pairs.log() - z * z / 2
    return pairs.log() + log_tail(z, analysis.lead, analysis.size, claim.exposure * third)


def bernstein_pairs(claim: Claim) -> Interval:
    analysis, variance = Analysis(claim), Fraction(0)
    rate = claim.p if claim.in_rounds else 0
    for weight, low, high in analysis.kinds:
        means = [low, high, *([(low + high) / (2 * rate)] if rate else [])]
        variance += weight * max(
            (low + high) * mean - low * high - rate * mean**2 for mean in means if low <= mean <= high
        )
    return _union(claim, analysis, bernstein(analysis.lead, claim.exposure * variance, 2 * analysis.size))


def _worst_term(low: Fraction, high: Fraction, tilt: Fraction, price: Fraction, rate: Fraction) -> Interval:
    """The logarithm lies below each of its tangents, which leaves a linear function of the mean."""
    heights = {end: Interval.of(tilt * end).exp() - 1 for end in (low, high)}
    offset, touch = Interval.of(0), Interval.of(1)
    if rate > _TINY:
        slope = (heights[high] - heights[low]) / (high - low)
        point = (slope / price).min(1 + rate * heights[high]).max(1 + rate * heights[low]).low
        touch = Interval(point, point)
        offset = (touch.log() + 1 / touch - 1) / rate
    first, second = (height / touch - price * end for end, height in heights.items())
    return offset + first.max(second)


def _worst_corners(claim: Claim, scores: Sequence[Fraction], tilt: Fraction, price: Fraction) -> Interval:
    for_high, for_low = claim.parameter("mu_high", True), claim.parameter("mu_low", True)
    total, ends, absent = _ZERO, (scores[0], scores[-1]), (Fraction(0),)
    if for_high:
        total += for_high * claim.mean_score(scores, claim.k + claim.tolerance + 1)
    if for_low:
        total -= for_low * claim.mean_score(scores[::-1], claim.n - claim.k + claim.tolerance + 1)
    for name, leader, trailer in (("both", ends, ends), ("trailer", absent, ends), ("leader", ends, absent)):
        touch = claim.parameter(f"theta_{name}")
        require(claim.in_rounds or touch == 1, "for random subsets each theta must be 1")
        corners = (
            (Interval.of(tilt * (b - a)).exp() - 1) / touch - (price + for_high) * b + (price + for_low) * a
            for a, b in product(leader, trailer)
        )
        offset = (Interval.of(touch).log() + 1 / touch - 1) / claim.p if touch != 1 else _ZERO
        total += (claim.shared if name == "both" else 1 - claim.shared) * (
            offset + reduce(Interval.max, corners)
        )
    return total


def chernoff_pairs(claim: Claim) -> Interval:
    analysis, tilt, price = (
        Analysis(claim),
        claim.parameter("lambda"),
        claim.parameter("nu", claim.certificate["version"] > 1),
    )
    rate = claim.p if claim.in_rounds else Fraction(0)
    exponent = -price * analysis.gap
    if claim.certificate["version"] == 1:
        exponent += sum(
            weight * _worst_term(low, high, tilt, price, rate) for weight, low, high in analysis.kinds
        )
    else:
        exponent += _worst_corners(claim, analysis.scores, tilt, price)
    shown = Fraction(claim.m, claim.n)
    if not claim.in_rounds and shown > _TINY:
        exponent = (1 + shown * exponent).log() / shown
    return _union(claim, analysis, (-2 * exponent * claim.exposure).max(0).sqrt())


def _budget_levels(claim: Claim, analysis: Analysis) -> list[dict[int, int]]:
    """How many budgets round up to each level: on the smaller side, and on both sides."""
    n, m = claim.n, claim.m
    squares = sorted((score**2 for score in analysis.scores), reverse=True)
    exact = m * (m * log10(n)) <= 300_000
    limits = (claim.sides[0], sum(claim.sides))
    levels: list[dict[int, int]] = [{}, {}]
    start, unspent, cap = 0, 0, ceil(LEVELS * analysis.cap)
    while start < limits[1]:
        stop = start + max(1, start // 32, n // (128 * m)) if exact else n
        level = ceil(LEVELS * mean_over_draws(squares, n - 1, start)) if exact else LEVELS
        split = stop if level >= cap else min(stop, start + unspent // (cap - level))
        unspent += (split - start) * (level - cap)
        runs = [(start, split, cap)]
        if split < stop:
            runs += [(split, split + 1, level + unspent), (split + 1, stop, level)]
            unspent = 0
        for (counts, limit), (first, end, held) in product(zip(levels, limits, strict=True), runs):
            counts[held] = counts.get(held, 0) + max(0, min(end, limit) - first)
        start = stop
    return levels


def _log_pairs(claim: Claim, analysis: Analysis, slope: Interval) -> Interval:
    few, both = (
        sum(((slope * level / LEVELS).exp() * count for level, count in counts.items()), _ZERO)
        for counts in _budget_levels(claim, analysis)
    )
    smaller = few.min(both / 2)
    return (smaller * (both - smaller)).log()


def budgeted_pairs(claim: Claim) -> Interval:
    analysis, slope, shared = Analysis(claim), claim.parameter("slope"), claim.shared
    heights = []
    for level in range(LEVELS):
        own, size = Fraction(2 * level + 2, LEVELS), analysis.reach
        variance = own + min(own, analysis.crossing)
        third = variance + (size - 1) * (min(variance, size**2 * shared) if claim.in_rounds else variance)
        z = bernstein(analysis.lead, claim.exposure * variance, size)
        heights.append(log_tail(z, analysis.lead, size, claim.exposure * third) - slope * 2 * level / LEVELS)
    return max(heights, key=lambda height: height.high) + _log_pairs(claim, analysis, Interval.of(slope))


def budgeted_chernoff(claim: Claim) -> Interval:
    analysis, tilt, cross = Analysis(claim), claim.parameter("lambda"), claim.parameter("cross", True)
    require(tilt < Fraction(3, 2) and cross <= 1, "lambda or cross is too large")
    curvature = claim.exposure * (tilt**2 / (2 - 4 * tilt / 3))
    exponent: Interval = curvature * (2 * claim.shared * (1 - cross)) - analysis.lead * tilt
    return exponent + _log_pairs(claim, analysis, curvature * (1 + cross))


def _convex_above(values: Sequence[Interval]) -> list[Interval]:
    rises = accumulate((after - before for before, after in pairwise(values)), Interval.max, initial=_ZERO)
    return list(accumulate(rises, initial=values[0]))[1:]


def budgeted_split(claim: Claim) -> Interval:
    analysis, share = Analysis(claim), claim.parameter("share")
    require(share < 1, "share must be below 1")

    def tails(distance: Interval) -> list[Interval]:
        variances = [claim.exposure * level / LEVELS for level in range(1, LEVELS + 1)]
        found = [log_tail(bernstein(distance, v, 1), distance, 1, v).exp() for v in variances]
        return [*found, found[-1]]

    everyone = _convex_above(tails(analysis.lead * (1 - share)))
    extra = _convex_above([a - b for a, b in zip(tails(analysis.lead * share), everyone, strict=True)])
    total = _ZERO
    for bounds, counts in zip((extra, everyone), _budget_levels(claim, analysis), strict=True):
        total = sum((bounds[level] * count for level, count in counts.items()), total)
    return total.log()


METHODS: dict[str, Callable[[Claim], Interval]] = {
    "bernstein-pairs": bernstein_pairs,
    "chernoff-pairs": chernoff_pairs,
    "budgeted-pairs": budgeted_pairs,
    "budgeted-split": budgeted_split,
    "budgeted-chernoff": budgeted_chernoff,
}
