"""Re-checks a certificate that a count errs rarely, from the theorems of docs/upper-bounds.md."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate, pairwise, product
from math import ceil, comb, log10
from operator import mul
from typing import Any

from intervals import Interval
from upper_tail import bernstein, log_tail

VERSIONS = (1, 2)
LEVELS = 256

# Below this rate, log(1 + rate·y)/rate is bounded by y, since 60 digits would not resolve it.
_TINY = Fraction(1, 10**25)
_ZERO = Interval.of(0)


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise ValueError(message)


def _whole(certificate: Mapping[str, Any], key: str) -> int:
    value = certificate[key]
    _require(type(value) is int, f"{key} must be an integer")
    return int(value)


class Claim:
    """What a certificate says, on the scale on which first place scores 1."""

    def __init__(self, certificate: Mapping[str, Any]) -> None:
        self.certificate = certificate
        self.n, self.m, self.k, self.tolerance = (
            _whole(certificate, key) for key in ("n", "m", "k", "tolerance")
        )
        self.beta = [Fraction(score) for score in certificate["beta"]]
        self.in_rounds = "r" in certificate
        self.p = Fraction(certificate["p"]) if self.in_rounds else Fraction(1)
        size = _whole(certificate, "r" if self.in_rounds else "rankings")
        self.sides = sorted((self.k - self.tolerance, self.n - self.k - self.tolerance))
        self.error = Interval.of(certificate["error"])
        self._validate(size)
        shown = self.p * comb(self.n - 1, self.m - 1) if self.in_rounds else Fraction(self.m, self.n)
        self.exposure = Interval.of(shown) * size
        if "alpha" in certificate:
            self.gap = (Interval.of(self.n).log() / self.exposure).sqrt() * certificate["alpha"]
        else:
            self.gap = Interval.of(certificate["gap"])
        _require(self.gap > 0, "the gap must be positive")
        self.shared = Fraction(self.m - 1, self.n - 1)
        self.is_coq = certificate.get("proof") == "coq"
        self.centre = self.read_centre("count" if certificate["version"] == 1 else "centre")
        _require(
            (certificate["count"] == "plain") == (self.centre == 0), "only the plain count has the centre 0"
        )

    def _validate(self, size: int) -> None:
        keys, beta = self.certificate.keys(), self.beta
        _require(2 <= self.m <= self.n and size >= 1 and 0 < self.p <= 1, "the setting is impossible")
        _require(self.tolerance >= 0 and self.sides[0] >= 1, "k or the tolerance is out of range")
        _require(len(beta) == self.m and beta[0] == 1 > beta[-1] >= 0, "beta must fall from 1, in m places")
        _require(all(a >= b for a, b in pairwise(beta)), "beta must not increase")
        _require(self.error > 0, "the error must be positive")
        _require(self.certificate["count"] in ("centred", "plain"), "the count must be centred or plain")
        _require(not keys >= {"r", "rankings"} and not keys >= {"alpha", "gap"}, "the claim is ambiguous")

    def read_centre(self, key: str) -> Fraction:
        """Version 1 names one of two."""
        if self.certificate["version"] == 1:
            return {"plain": Fraction(0), "centred": (1 + self.beta[-1]) / 2}[self.certificate[key]]
        return Fraction(self.certificate[key])

    def covers(self, centre: Fraction | int) -> bool:
        """Whether a bound for the count with this centre is one for the count that is claimed."""
        return centre == self.centre or self.m == self.n or (self.in_rounds and self.p == 1)

    def parameter(self, name: str, may_be_zero: bool = False) -> Fraction:
        value = Fraction(self.certificate[name])
        _require(value > 0 or (may_be_zero and value == 0), f"{name} must be positive")
        return value

    def mean_score(self, places: Sequence[Fraction], items: int) -> Fraction:
        """Of so many items that always take the first of these places."""
        sums = [Fraction(0), *accumulate(places)]
        return _mean_over_draws(sums, self.n, items) * self.n / (self.m * items)


class Analysis:
    """A claim in the units of the count that its proof analyses."""

    def __init__(self, claim: Claim) -> None:
        centre = claim.read_centre("analysed")
        _require(claim.covers(centre), "the bound is for another count")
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
        _require(claim.in_rounds or touch == 1, "for random subsets each theta must be 1")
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


def _binomials(top: int, most: int) -> list[int]:
    return list(accumulate(range(most), lambda last, j: last * (top - j) // (j + 1), initial=1))


def _mean_over_draws(values: Sequence[Fraction], population: int, marked: int) -> Fraction:
    """The mean of values[j], where j counts the marked among len(values) − 1 items drawn."""
    draws = len(values) - 1
    ways = list(map(mul, _binomials(marked, draws), reversed(_binomials(population - marked, draws))))
    return Fraction(sum(map(mul, values, ways))) / sum(ways)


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
        level = ceil(LEVELS * _mean_over_draws(squares, n - 1, start)) if exact else LEVELS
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
    _require(tilt < Fraction(3, 2) and cross <= 1, "lambda or cross is too large")
    curvature = claim.exposure * (tilt**2 / (2 - 4 * tilt / 3))
    exponent: Interval = curvature * (2 * claim.shared * (1 - cross)) - analysis.lead * tilt
    return exponent + _log_pairs(claim, analysis, curvature * (1 + cross))


def _convex_above(values: Sequence[Interval]) -> list[Interval]:
    rises = accumulate((after - before for before, after in pairwise(values)), Interval.max, initial=_ZERO)
    return list(accumulate(rises, initial=values[0]))[1:]


def budgeted_split(claim: Claim) -> Interval:
    analysis, share = Analysis(claim), claim.parameter("share")
    _require(share < 1, "share must be below 1")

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


def paper(claim: Claim) -> Interval:
    """Theorems 1 and 3: the better of eq 27 and, for p ≤ 1/2, eq 28."""
    _require(claim.in_rounds and claim.covers(0), "the paper's bound is for the plain count in rounds")
    spread = 2 * (1 - claim.beta[-1]) ** 2 * claim.shared + 1 - claim.shared
    factor: Fraction = max(claim.p / spread, 1 / (4 - 2 * claim.p) if 2 * claim.p <= 1 else Fraction(0))
    exponent: Interval = claim.gap**2 * claim.exposure * factor
    return Interval.of(claim.sides[0] * claim.sides[1]).log() - exponent


def empty_class(claim: Claim) -> Interval:
    """No model has the gap, so the claim holds at any error level."""
    leading, trailing = claim.k - claim.tolerance, claim.n - claim.k - claim.tolerance
    _require(
        claim.gap > 1 - claim.beta[-1]
        or claim.gap > claim.mean_score(claim.beta, leading) - claim.mean_score(claim.beta[::-1], trailing),
        "some model has this gap",
    )
    return claim.error.log() - 1


METHODS: dict[str, Callable[[Claim], Interval]] = {
    "bernstein-pairs": bernstein_pairs,
    "chernoff-pairs": chernoff_pairs,
    "budgeted-pairs": budgeted_pairs,
    "budgeted-split": budgeted_split,
    "budgeted-chernoff": budgeted_chernoff,
    "paper": paper,
    "empty-class": empty_class,
}
COQ_METHODS = ("chernoff-pairs", "budgeted-chernoff", "paper")


def recheck(certificate: Mapping[str, Any]) -> None:
    """Raises ValueError unless the certificate proves what it claims."""
    try:
        _require(certificate["version"] in VERSIONS, f"only the versions {VERSIONS} can be read")
        _require(certificate["method"] in METHODS, f"unknown method {certificate['method']!r}")
        claim = Claim(certificate)
        _require(not claim.is_coq or certificate["method"] in COQ_METHODS, "Coq has not proved this method")
        log_bound = METHODS[certificate["method"]](claim)
        _require(log_bound <= claim.error.log(), "the bound is above the error that is claimed")
    except KeyError as missing:
        raise ValueError(f"the certificate lacks {missing}") from None
    except (TypeError, ArithmeticError) as error:
        raise ValueError(f"the certificate is malformed: {error!r}") from None
