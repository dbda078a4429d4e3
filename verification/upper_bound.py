"""The forms of the bound in docs/proofs/upper-bounds.md, each as the log of a bound on the error."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import accumulate, pairwise, product
from math import log10
from operator import mul

from intervals import Interval
from upper_claim import Claim, require

_ZERO = Interval.of(0)
_POINTS = 33
_MAX_WORK = 300_000
_LEVELS = 128


def _total(terms: Iterable[Interval]) -> Interval:
    return sum(terms, _ZERO)


def _mean_over_draws(values: Sequence[Interval], population: int, marked: int) -> Interval:
    """The mean of values[j], where j counts the marked among len(values) − 1 items drawn."""
    draws, rest = len(values) - 1, population - marked
    held = range(max(0, draws - rest), min(draws, marked) + 1)
    ratios = (Fraction((marked - j) * (draws - j), (j + 1) * (rest - draws + j + 1)) for j in held[:-1])
    ways = list(accumulate(ratios, mul, initial=Interval.of(1)))
    return _total(map(mul, ways, values[held.start :])) / _total(ways)


class _Study:
    """A claim in the units of the count that its proof analyses."""

    def __init__(self, claim: Claim) -> None:
        require(claim.certificate["version"] > 1, "this method has no certificate of version 1")
        centre = claim.read_centre("analysed")
        require(claim.covers(centre), "the bound is for another count")
        unit = max(1 - centre, centre - claim.beta[-1])
        self.n, self.m, self.gap = claim.n, claim.m, claim.gap / unit
        self.scores = [(score - centre) / unit for score in claim.beta]
        self.span = max(Fraction(1), self.scores[0] - self.scores[-1])
        self.sizes = {-1: claim.k - claim.tolerance, 1: claim.n - claim.k - claim.tolerance}
        """Of the leaders and of the trailers, by the sign of the scores that harm them."""
        self._sums = {
            sign: list(accumulate((Interval.of(sign * s) for s in self.scores[::sign]), initial=_ZERO))
            for sign in self.sizes
        }

    def blocks(self, items: int) -> list[tuple[int, int]]:
        """Runs of items, as the number before each and its size. The first of a run bounds the others."""
        found, before, is_fine = [], 0, self.m * (self.m * log10(self.n)) <= _MAX_WORK
        while before < items:
            size = max(1, before // 32, self.n // (128 * self.m)) if is_fine else items
            found.append((before, min(size, items - before)))
            before += size
        return found

    def limit(self, sign: int, rank: int = 1) -> Interval:
        """H of this rank for the sign 1, and −L for −1."""
        crowd = self.n - self.sizes[sign] + rank
        total = _mean_over_draws(self._sums[sign], self.n, crowd) * Fraction(self.n, self.m)
        return (total - self.gap * self.sizes[-sign]) / crowd


class _Phi:
    """φ, with its budgets."""

    def __init__(self, claim: Claim, study: _Study, ending: str = "") -> None:
        square, linear = (Fraction(claim.certificate[f"phi_{name}{ending}"]) for name in ("square", "linear"))
        self.study, self.coefficients = study, (square, linear)
        values = sorted(((square * s + linear) * s for s in study.scores), reverse=True)
        highest = [Interval.of(value) for value in values]
        self._budget = cache(lambda before: _mean_over_draws(highest, study.n - 1, before))
        points, sag = set(study.scores), Fraction(0)
        if len(points) > _POINTS:
            spacing = (study.scores[0] - study.scores[-1]) / (_POINTS - 1)
            points, sag = (
                {study.scores[-1] + i * spacing for i in range(_POINTS)},
                max(square, Fraction(0)) * spacing**2 / 4,
            )
        self.present = [(y, (square * y + linear) * y - sag) for y in points]
        """Points (y, value) whose chords lie below φ. The rest of a bracket is convex, so it is largest at one."""

    def weights(
        self, exposure: Interval, items: int, sign: int = 1, price: Fraction = Fraction(0)
    ) -> Interval:
        """The sum F for so many items. With a price on their means, they are the side of this sign."""
        study, first = self.study, self.study.limit(sign) if price else _ZERO
        return _total(
            (
                (self._budget(before) + (price and (study.limit(sign, before + 1) - first) * price))
                * exposure
            ).exp()
            * size
            for before, size in study.blocks(items)
        )


class _Tail:
    """The tail lemma for one λ and ω, with the price ν of the mean."""

    def __init__(self, claim: Claim, ending: str = "") -> None:
        self.tilt, self.omega = (
            claim.parameter(name + ending, may_be_zero=True) for name in ("lambda", "omega")
        )
        self.price = Fraction(claim.certificate[f"nu{ending}"])
        require(self.tilt + self.price >= 0, "nu must be at least −lambda")

    def cost(self, value: Fraction) -> Interval:
        """G, from above."""
        u = self.tilt * value
        excess = u * u * (Fraction(1, 2) + abs(u)) if abs(u) < 1e-15 else Interval.of(u).exp() - 1 - u
        return Interval.of(excess) + self.omega * value**2

    def log_factor(self, x: Interval, reach: Fraction, width: Fraction) -> Interval:
        """K."""
        if not self.omega:
            return _ZERO
        require(x > reach, "the study is too small for the tail lemma")
        sharper = Interval.of(Fraction(2, 3)).log() / 2 + Interval.of(3 * self.omega).sqrt() * width
        below = (Interval.of(8 * self.omega).log() + 1) / 2 + (x - reach).log()
        return x * (self.omega * width) + self.tilt * reach + sharper.min(0) - below


def pair_tails(claim: Claim) -> Interval:
    study, tail, shown = _Study(claim), _Tail(claim), Fraction(claim.m, claim.n)
    phi, cost, absent = _Phi(claim, study), cache(tail.cost), [(Fraction(0), Fraction(0))]
    prices = {-1: claim.parameter("mu_leader", True), 1: claim.parameter("mu_trailer", True)}
    shifts = [Fraction(claim.certificate[f"shift_{kind}"]) for kind in ("both", "trailer", "leader")]
    require(claim.in_rounds or len(set(shifts)) == 1, "for random subsets the shifts must be equal")
    idle = 1 / (claim.p if claim.in_rounds else shown * (2 - claim.shared)) - 1
    exposure = claim.exposure + (shown if tail.omega and not claim.in_rounds else 0)
    exponent = _total(study.limit(sign) * price for sign, price in prices.items()) - study.gap * (
        tail.tilt + tail.price
    )
    kinds = ((phi.present, phi.present), (absent, phi.present), (phi.present, absent))
    for share, shift, kind in zip(
        (claim.shared, 1 - claim.shared, 1 - claim.shared), shifts, kinds, strict=True
    ):
        brackets = (
            cost(b - a - shift) + (prices[-1] * a - prices[1] * b - tail.price * (b - a) - paid_a - paid_b)
            for (a, paid_a), (b, paid_b) in product(*kind)
        )
        exponent += (cost(-shift) * idle + reduce(Interval.max, brackets)) * share
    leaders, trailers = (
        phi.weights(exposure, study.sizes[sign], sign, price) for sign, price in prices.items()
    )
    everyone = phi.weights(exposure, sum(study.sizes.values()))
    fewer = leaders.min(trailers).min(everyone / 2)
    pairs = (leaders * trailers).min(fewer * (everyone - fewer))
    factor = tail.log_factor(exposure * study.gap, study.span * (2 if claim.in_rounds else 1), 2 * study.span)
    return factor + exposure * exponent + pairs.log()


def item_tails(claim: Claim) -> Interval:
    study, share = _Study(claim), claim.parameter("share")
    require(share < 1, "share must be below 1")
    idle = 1 / (claim.p if claim.in_rounds else Fraction(claim.m, claim.n)) - 1
    tails, totals, phis = [], [], []
    for sign, ending, distance in (
        (-1, "_leader", study.gap * share),
        (1, "_trailer", study.gap * (1 - share)),
    ):
        tail, phi, shift = (
            _Tail(claim, ending),
            _Phi(claim, study, ending),
            Fraction(claim.certificate[f"shift{ending}"]),
        )
        level = (study.limit(sign) * tail.price).max((study.limit(-sign) + study.gap) * -tail.price)
        brackets = (tail.cost(sign * y - shift) - (tail.price * sign * y + paid) for y, paid in phi.present)
        exponent = level - distance * tail.tilt + tail.cost(-shift) * idle + reduce(Interval.max, brackets)
        tails.append(
            (
                claim.exposure * exponent + tail.log_factor(claim.exposure * distance, study.span, study.span)
            ).exp()
        )
        totals.append(phi.weights(claim.exposure, study.sizes[sign]))
        phis.append(phi)
    bound = _total(map(mul, tails, totals))
    if phis[0].coefficients == phis[1].coefficients:
        least, everyone = tails[0].min(tails[1]), phis[0].weights(claim.exposure, sum(study.sizes.values()))
        bound = bound.min(
            least * everyone + _total((a - least).max(0) * f for a, f in zip(tails, totals, strict=True))
        )
    return bound.log()


def _convex_above(values: Sequence[Interval]) -> list[Interval]:
    """A convex, non-decreasing sequence that is nowhere below the values."""
    rises = accumulate(((after - before).max(0) for before, after in pairwise(values)), Interval.max)
    return list(accumulate(rises, initial=values[0]))


def _convex_total(values: Sequence[Interval], runs: Sequence[tuple[int, int, Interval]]) -> Interval:
    """Of the function with these values at 0, 1, …, for runs of items with their budgets in the same steps."""
    totals = accumulate(budget * size for _, size, budget in runs)
    spent = [
        (before + 1, total.min((before + size) * _LEVELS))
        for (before, size, _), total in zip(runs, totals, strict=True)
    ]
    rises = [_ZERO, *(after - before for before, after in pairwise(values))]
    return values[0] * sum(size for _, size, _ in runs) + _total(
        (after - before) * reduce(Interval.max, (total - level * first for first, total in spent), _ZERO)
        for level, (before, after) in enumerate(pairwise(rises))
    )


def item_variances(claim: Claim) -> Interval:
    study, share = _Study(claim), claim.parameter("share")
    require(share < 1, "share must be below 1")
    rate, span = claim.p if claim.in_rounds else Fraction(claim.m, claim.n), study.span
    first, last = study.scores[0], study.scores[-1]
    shift = Fraction(claim.certificate["shift"]) + rate * sum(study.scores) / claim.m
    squares = sorted(((s - shift) ** 2 + (1 / rate - 1) * shift**2 for s in study.scores), reverse=True)
    highest = [Interval.of(square) for square in squares]
    budget = cache(lambda before: _mean_over_draws(highest, claim.n - 1, before))
    high = study.limit(1)
    mean = (
        high.min(_ZERO - study.limit(-1) - study.gap).max((first + last) / (2 * rate)).min(high + study.gap)
    )
    step = (mean * (first + last) - mean * mean * rate - first * last).min(budget(0)) / _LEVELS
    require(step > 0, "no item has a variance")

    def log_tail(distance: Interval, variance: Interval) -> Interval:
        x, tilt = claim.exposure * distance, distance / (variance + distance * span / 3)
        if not x > span:
            return x * tilt / -2
        tilted = claim.exposure * variance + x * span
        sharper = Interval.of(Fraction(2, 3)).log() / 2 + (Interval.of(Fraction(3, 2)) / tilted).sqrt() * span
        factor = tilt * span + sharper.min(0) + tilted.log() / 2 - ((x - span) * 2).log()
        return factor.min(0) - x * tilt / 2

    fewer = 1 if 2 * claim.k > claim.n else -1
    few, many = (
        [
            log_tail(study.gap * (share if sign < 0 else 1 - share), step * (level + 1))
            for level in range(_LEVELS)
        ]
        for sign in (fewer, -fewer)
    )
    peak = few[-1].max(many[-1])
    for_all = _convex_above([(tail - peak).exp() for tail in many])
    for_few = _convex_above([(tail - peak).exp() - paid for tail, paid in zip(few, for_all, strict=True)])
    totals = (
        _convex_total(values, [(before, size, budget(before) / step) for before, size in study.blocks(items)])
        for values, items in ((for_all, sum(study.sizes.values())), (for_few, study.sizes[fewer]))
    )
    return peak + _total(totals).log()
