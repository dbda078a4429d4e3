"""Re-checks the certificate of a lower bound. docs/proofs/lower-bounds.md has the theorems and the format.

The retired methods are here for their stored certificates. Their proofs are on that page as of commit 7a0adaf.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from typing import Any

from intervals import Interval
from lower_blocks import Ladder, TwoBlocks, failing_share, two_member_error
from lower_coins import TossedCandidates, counts_crossing, shown_more_often
from lower_functions import ZERO, exp, expm1, log1p, log_binomial
from lower_marks import Side
from lower_paired import Paired
from lower_race import Clocks, Racers
from lower_scores import FullRanking, drawn

VERSIONS = (1, 2)
_MAX_POINTS = 100_000
_MAX_COIN_CANDIDATES = 10_000

Certificate = dict[str, Any]


def _require(condition: bool, what: str) -> None:
    if not condition:
        raise ValueError(f"the certificate does not show that {what}")


def _whole(certificate: Certificate, key: str) -> int:
    value = certificate[key]
    if type(value) is not int or value < 0:
        raise ValueError(f"the certificate's {key} must be a whole number, not {value!r}")
    return value


def _digits(certificate: Certificate, key: str) -> int:
    value = certificate[key]
    if type(value) is not str or not value.isdecimal():
        raise ValueError(f"the certificate's {key} must be a whole number as text, not {value!r}")
    return int(Decimal(value))


@dataclass(frozen=True)
class _Problem:
    n: int
    m: int
    k: int
    beta: tuple[Fraction, ...]
    rate: Fraction | None
    """None for rankings of random subsets."""
    size: int
    error: Fraction
    tolerance: int

    @property
    def showings(self) -> tuple[int, Fraction]:
        """How many slots can show a given item, and the chance that one does."""
        if self.rate is None:
            return self.size, Fraction(self.m, self.n)
        return self.size * math.comb(self.n - 1, self.m - 1), self.rate

    @property
    def exposure(self) -> Fraction:
        slots, chance = self.showings
        return slots * chance


def _problem(certificate: Certificate) -> _Problem:
    n, m, k, tolerance = (_whole(certificate, key) for key in ("n", "m", "k", "tolerance"))
    beta, error = tuple(map(Fraction, certificate["beta"])), Fraction(certificate["error"])
    rate = None if "rankings" in certificate else Fraction(certificate["p"])
    _require(2 <= m <= n and 1 <= k < n and (rate is None or 0 < rate <= 1), "its setting is possible")
    ordered = list(beta) == sorted(beta, reverse=True)
    _require(len(beta) == m and ordered and beta[0] == 1 and beta[-1] >= 0, "β is a scoring rule")
    _require(0 < error < 1 and tolerance < min(k, n - k), "its error level and tolerance are possible")
    size = _whole(certificate, "rankings" if rate is None else "r")
    return _Problem(n, m, k, beta, rate, size, error, tolerance)


def _claimed_gap(problem: _Problem, certificate: Certificate) -> Interval:
    claim = certificate["claim"]
    if claim == "size":
        _require(_whole(certificate, "value") <= problem.size + 1, "so large a sample is necessary")
        return Interval.of(certificate["gap"])
    value = Interval.of(certificate["value"])
    if claim == "gap":
        return value
    _require(
        claim == "alpha" and problem.rate is not None and not problem.tolerance, "its claim is a known one"
    )
    return value * (Interval.of(problem.n).log() / problem.exposure).sqrt()


def _candidates(problem: _Problem, certificate: Certificate, k: int) -> tuple[int, int]:
    top, rest = _whole(certificate, "top"), _whole(certificate, "rest")
    _require(1 <= top <= k and 1 <= rest <= problem.n - k, "its candidates exist")
    return top, rest


def _family(problem: _Problem, certificate: Certificate, k: int | None = None) -> Paired:
    k = k or problem.k
    spread, offset = Interval.of(certificate["spread"]), Interval.of(certificate["offset"])
    _require(spread > 0, "the spread is positive")
    return Paired(problem.n, k, problem.beta, *_candidates(problem, certificate, k), spread, offset)


def _log_guess(top: int, rest: int, h: int) -> Interval:
    """At least the logarithm of the chance that a blind pick misses at most h."""
    _require(min(top, rest) > h and (top - h + 1) * (rest - h + 1) > h * h, "a blind pick can fail")
    ratio = Fraction(h * h, (top - h + 1) * (rest - h + 1))
    return (
        log_binomial(top, h)
        + log_binomial(rest, h)
        - log_binomial(top + rest, top)
        - Interval.of(1 - ratio).log()
    )


def _sides(
    family: Paired | TossedCandidates | Racers | Clocks, ranks: tuple[int, int], middles: int = 0
) -> tuple[Side, Side]:
    _require(ranks[0] <= family.u and ranks[1] <= family.v, "there are enough candidates")
    return Side(family.u, ranks[0], middles), Side(family.v, ranks[1], middles)


def _middle(certificate: Certificate) -> Fraction:
    middle = Fraction(certificate["middle"])
    _require(0 < middle < 1, "the middle lies between the other candidates")
    return middle


def _gap_around_middle(family: Paired | TossedCandidates | Clocks) -> Interval:
    above, below = family.margins
    if family.middles:
        rise = family.rise()
        is_between = (above is None or above > rise - family.between()) and (below is None or below > -rise)
        _require(is_between, "the middle lies between the known items")
    return family.gap()


def _compared_error(
    problem: _Problem, certificate: Certificate, family: Paired, ranks: tuple[int, int], middles: int = 0
) -> Interval:
    time, tilt, start, step = (Interval.of(certificate[key]) for key in ("time", "tilt", "start", "step"))
    points = _whole(certificate, "points")
    _require(time > 0 and tilt > 0 and step > 0 and points <= _MAX_POINTS, "its parameters are in range")
    grid = [start + step * index for index in range(points)]
    error = family.normal_error(time, grid, _sides(family, ranks, middles))
    return error - family.overflow(problem.exposure, problem.rate, time, tilt)


def _paired_middle(problem: _Problem, certificate: Certificate) -> Interval:
    h = problem.tolerance
    family = replace(_family(problem, certificate), middles=h, middle=_middle(certificate))
    error = _compared_error(problem, certificate, family, (h + 1, h + 1), h)
    _require(error > problem.error, "the error is that large")
    return _gap_around_middle(family)


def _gaussian(problem: _Problem, certificate: Certificate) -> Interval:
    family, rank = _family(problem, certificate), problem.tolerance + 1
    _require(
        _compared_error(problem, certificate, family, (rank, rank)) > problem.error, "the error is that large"
    )
    return family.gap()


def _leaders(problem: _Problem, certificate: Certificate) -> int:
    """The k that the family is built for."""
    if "leaders" not in certificate:
        return problem.k
    leaders = _whole(certificate, "leaders")
    _require(abs(leaders - problem.k) == problem.tolerance >= 1, "it hides as many items as the tolerance")
    return leaders


def _hiding(
    problem: _Problem, leaders: int, counts: tuple[int, int], margins: tuple[Interval | None, Interval | None]
) -> tuple[tuple[int, int], Fraction]:
    """The ranks of the two order statistics, and the share of their crossings that are errors."""
    h, among_rest = problem.tolerance, leaders < problem.k
    if leaders == problem.k:
        return (h + 1, h + 1), Fraction(1)
    margin, crowd = margins[among_rest], counts[among_rest]
    _require((margin is None or margin > 0) and crowd > 2 * h, "the items are hidden in a crowd")
    return (1, h + 1) if among_rest else (h + 1, 1), Fraction(
        math.comb(crowd - h, h + 1), math.comb(crowd, h + 1)
    )


def _hidden(problem: _Problem, certificate: Certificate) -> Interval:
    family = _family(problem, certificate, _leaders(problem, certificate))
    ranks, share = _hiding(problem, family.k, (family.u, family.v), family.margins)
    _require(
        _compared_error(problem, certificate, family, ranks) * share > problem.error,
        "the error is that large",
    )
    return family.gap()


def _coin_family(problem: _Problem, certificate: Certificate, k: int) -> TossedCandidates:
    low, spread = Fraction(certificate["chance"]), Fraction(certificate["spread"])
    _require(0 < low < low + spread < 1, "its coins have two chances")
    top, rest = _candidates(problem, certificate, k)
    _require(top + rest <= _MAX_COIN_CANDIDATES, "its parameters are in range")
    return TossedCandidates(FullRanking(problem.n, problem.beta), k, top, rest, low, low + spread)


def _counts(
    certificate: Certificate, sides: tuple[Side, Side], chances: tuple[Fraction, ...], key: str
) -> Interval:
    """At most the chance that the counts cross. Among `coins` they are binomial, and in a `time` Poisson."""
    size, start, step = (_digits(certificate, each) for each in (key, "start", "step"))
    points, parts = _whole(certificate, "points"), _whole(certificate, "parts")
    _require(step >= 1 and 1 <= points * parts <= _MAX_POINTS, "its parameters are in range")
    _require(start + step * points <= size + (step == 1) and 1 in (step, parts), "its cells are possible")
    return counts_crossing(
        sides, chances, size, range(start, start + step * points, step), parts, key == "time"
    )


def _crossing(
    certificate: Certificate, family: TossedCandidates | Racers, ranks: tuple[int, int]
) -> Interval:
    return _counts(certificate, _sides(family, ranks), (family.high, family.low, family.low), "coins")


def _coins_middle(problem: _Problem, certificate: Certificate) -> Interval:
    h, family = problem.tolerance, _coin_family(problem, certificate, problem.k)
    family = replace(family, middles=h, middle=family.low + _middle(certificate) * (family.high - family.low))
    chances = family.high, family.middle if h else family.low, family.low
    kept = 1 - shown_more_often(*problem.showings, _digits(certificate, "coins")) * (2 * h + 2)
    error = _counts(certificate, _sides(family, (h + 1, h + 1), h), chances, "coins") * kept.max(0)
    _require(error > problem.error, "the error is that large")
    return _gap_around_middle(family)


def _race_middle(problem: _Problem, certificate: Certificate) -> Interval:
    h, (high, spread, sink) = (
        problem.tolerance,
        (Fraction(certificate[key]) for key in ("high", "spread", "sink")),
    )
    _require(0 < spread < high and 0 <= sink <= 1, "its rates are positive, and its sink is a chance")
    low, sizes = high - spread, _candidates(problem, certificate, problem.k)
    rates = high, low + _middle(certificate) * spread if h else low, low
    family = Clocks(FullRanking(problem.n, problem.beta), problem.k, *sizes, h, rates, sink)
    error = _counts(certificate, _sides(family, (h + 1, h + 1), h), rates, "time")
    overflow = family.overflow(
        *problem.showings, _digits(certificate, "time"), Interval.of(certificate["tilt"])
    )
    _require(error - overflow > problem.error, "the error is that large")
    return _gap_around_middle(family)


def _coins(problem: _Problem, certificate: Certificate) -> Interval:
    family, rank = _coin_family(problem, certificate, problem.k), problem.tolerance + 1
    _require(certificate["parts"] == 1, "no tie counts as an error")
    overflow = shown_more_often(*problem.showings, _digits(certificate, "coins")) * (family.u + family.v)
    _require(
        _crossing(certificate, family, (rank, rank)) - overflow > problem.error, "the error is that large"
    )
    return family.gap()


def _revealed(problem: _Problem, certificate: Certificate) -> Interval:
    family = _coin_family(problem, certificate, _leaders(problem, certificate))
    ranks, share = _hiding(problem, family.k, (family.u, family.v), family.margins)
    kept = (1 - shown_more_often(*problem.showings, _digits(certificate, "coins")) * sum(ranks)).max(0)
    _require(_crossing(certificate, family, ranks) * kept * share > problem.error, "the error is that large")
    return family.gap()


def _race(problem: _Problem, certificate: Certificate) -> Interval:
    leaders, high, spread = (
        _leaders(problem, certificate),
        Fraction(certificate["high"]),
        Fraction(certificate["spread"]),
    )
    top, rest = _candidates(problem, certificate, leaders)
    _require(top == leaders, "no item is known to be top")
    _require(0 < spread < high < 1, "its coins have two chances")
    family = Racers(FullRanking(problem.n, problem.beta), top, rest, high - spread, high)
    ranks, share = _hiding(problem, leaders, (top, rest), (None, None))
    overflow = family.overflow(
        *problem.showings, _digits(certificate, "coins"), Interval.of(certificate["tilt"])
    )
    _require(
        (_crossing(certificate, family, ranks) - overflow) * share > problem.error, "the error is that large"
    )
    return family.gap()


def _blocks(problem: _Problem, certificate: Certificate) -> Interval:
    n, k, h = problem.n, problem.k, problem.tolerance
    block, middle, top, points = (_whole(certificate, key) for key in ("block", "middle", "top", "points"))
    rest = 2 * block + middle - top
    _require(h < top <= k and h < rest <= n - k, "its candidates exist")
    _require(max(top, rest) - h <= block, "the blocks hold the leaders and the trailers")
    _require(not middle or top == rest > 2 * h, "its two top sets can be disjoint")
    every = {"T": k - top, "W": block, "M": middle, "L": block, "B": n - k - rest}
    sizes, orders = {group: size for group, size in every.items() if size}, certificate["orders"]
    parts = {order: _whole(orders, order) for order in orders}
    lined_up = all(sorted(order) == sorted(sizes) and order.index("W") < order.index("L") for order in parts)
    _require(lined_up and sum(parts.values()) > 0, "its orders line up the groups")
    spread, step = Interval.of(certificate["spread"]), Interval.of(certificate["step"])
    _require(spread > 0 and step > 0 and points <= _MAX_POINTS, "its parameters are in range")
    weights = {order: Fraction(part, sum(parts.values())) for order, part in parts.items()}
    family = TwoBlocks(FullRanking(n, problem.beta), sizes, weights, spread)
    gap, centre = family.gap(), (family.score("W") + family.score("L")) / 2
    leads = {group: family.score(group) - centre for group in "TMB" if group in sizes}
    in_order = (
        leads.get("T", gap) >= gap / 2 >= abs(leads.get("M", ZERO)) and -leads.get("B", -gap) >= gap / 2
    )
    _require(in_order, "the groups' scores are in order")
    share = 1 if middle else failing_share(block, top, h)
    error = two_member_error(family.kinds(), problem.size, problem.rate, step, points)
    _require(error * share > problem.error, "the error is that large")
    return gap


def _ladder(problem: _Problem, certificate: Certificate) -> Interval:
    h, orders = problem.tolerance, certificate["orders"]
    tops, bottoms = problem.k - 2 * h - 1, problem.n - problem.k - 2 * h - 1
    _require(h > 0 and min(tops, bottoms) >= 0, "its two top sets can differ in 2h + 1 items")
    sizes = {"W": 1, "w": 1, **dict.fromkeys("HLhl", h), "T": tops, "B": bottoms}
    whole = sum(_whole(rung, "part") for rung in orders)
    _require(
        whole > 0 and all(sorted(rung["order"]) == sorted(sizes) for rung in orders),
        "its orders line up the groups",
    )
    step, points = Interval.of(certificate["step"]), _whole(certificate, "points")
    _require(step > 0 and points <= _MAX_POINTS, "its parameters are in range")
    rungs = [
        (Fraction(rung["part"], whole), rung["order"], [*map(Fraction, rung["spreads"])]) for rung in orders
    ]
    scores, kinds = Ladder(problem.beta, sizes, rungs).outcome
    high = reduce(Interval.min, (scores[group] for group in "TWH" if group in scores))
    low = reduce(Interval.max, (scores[group] for group in "lwB" if group in scores))
    _require(high.min(scores["L"]) >= low.max(scores["h"]), "the groups' scores are in order")
    _require(
        two_member_error(kinds, problem.size, problem.rate, step, points) > problem.error,
        "the error is that large",
    )
    return high - low


def _fano(problem: _Problem, certificate: Certificate) -> Interval:
    family, error = _family(problem, certificate), Interval.of(problem.error)
    log_guess, log_success = _log_guess(family.u, family.v, problem.tolerance), log1p(-error)
    _require(log_guess < log_success, "a blind pick fails")
    needed = (1 - error) * (log_success - log_guess) + error * (error / -expm1(log_guess)).log()
    _require(family.divergence() * problem.exposure < needed, "the error is that large")
    return family.gap()


def _two_point(problem: _Problem, certificate: Certificate) -> Interval:
    family, n, m = _family(problem, certificate), problem.n, problem.m
    _require(family.c == 2 and not problem.tolerance, "there are two hypotheses")
    (one, one_square), (both, both_square) = family.two_point_coins()
    if problem.rate is None:
        q1, q2 = Fraction(2 * m * (n - m), n * (n - 1)), Fraction(m * (m - 1), n * (n - 1))
        slots = [(problem.size, one * q1 + both * q2, one_square * q1 + both_square * q2)]
    else:
        slots = [
            (2 * problem.size * math.comb(n - 2, m - 1), one * problem.rate, one_square * problem.rate),
            (problem.size * math.comb(n - 2, m - 2), both * problem.rate, both_square * problem.rate),
        ]
    log_affinity = sum((count * log1p(-loss) for count, loss, _ in slots), ZERO)
    variance = sum((count * square / (1 - loss) for count, loss, square in slots), ZERO)
    _require(exp(log_affinity - variance.max(0).sqrt() / 2) / 2 > problem.error, "the error is that large")
    return family.gap()


def _unseen(problem: _Problem, certificate: Certificate) -> Interval:
    n, m, k, weight = problem.n, problem.m, problem.k, Interval.of(certificate["weight"])
    top, rest = _candidates(problem, certificate, k)
    _require(weight > 0 and weight <= 1, "the weight is a probability")
    touching = math.comb(n, m) - math.comb(n - top - rest, m)
    if problem.rate is None:
        trials, chance = problem.size, weight * touching / math.comb(n, m)
    else:
        trials, chance = problem.size * touching, weight * problem.rate
    unseen = exp(trials * log1p(-chance)) if trials else 1
    _require(
        -expm1(_log_guess(top, rest, problem.tolerance)) * unseen > problem.error, "the error is that large"
    )
    return weight * _sorted_gap(n, k, problem.beta)


def _sorted_gap(n: int, k: int, beta: tuple[Fraction, ...]) -> Interval:
    m, mean = len(beta), sum(beta) / Fraction(len(beta))
    leads = [Fraction(0), *accumulate(score - mean for score in beta)]
    lead = sum((chance * leads[i] for i, chance in drawn(n, k, m).items()), ZERO)
    return lead * Fraction(n * n, m * k * (n - k))


def _theorem_2(problem: _Problem, certificate: Certificate) -> Interval:
    n, m, k, beta, level = problem.n, problem.m, problem.k, problem.beta, Fraction(1, 7)
    _require(
        problem.rate is not None and not problem.tolerance and 2 * k <= n and n >= 7, "Theorem 2 applies"
    )
    at_level = problem.error == level and certificate["claim"] == "alpha"
    _require(problem.error < level or at_level, "the error level is within Theorem 2's")
    q, rho = max(1, m - n + k), math.comb(n - 1, m - 1)
    orders = Fraction(math.perm(k - 1, q - 1) * math.perm(n - k, m - q), (n - k) * math.factorial(m))
    g, h = n * (sum(beta[:q]) - sum(beta[-q:])) * orders, (n * q + k * (m - 2 * q)) * orders
    log_n = Interval.of(n).log()
    _require(log_n <= 4 * h * problem.exposure / rho, "there are enough rounds for Theorem 2")
    return (2 * log_n / (h * rho * problem.exposure)).sqrt() * g / 7


# Each checks its bound on the error, and returns the gap of its models.
_GAPS: dict[str, Callable[[_Problem, Certificate], Interval]] = {
    "coins-middle": _coins_middle,
    "race-middle": _race_middle,
    "paired-middle": _paired_middle,
    "blocks": _blocks,
    "ladder": _ladder,
    "paired-fano": _fano,
    "paired-two-point": _two_point,
    "sorted-unseen": _unseen,
    "theorem-2": _theorem_2,
    "coins": _coins,
    # Retired.
    "coins-revealed": _revealed,
    "race": _race,
    "paired-gaussian": _gaussian,
    "paired-hidden": _hidden,
}
METHODS = tuple(_GAPS)
COQ_METHODS = ("coins-middle", "coins", "theorem-2")


def recheck(certificate: Certificate) -> None:
    """Raises ValueError unless the certificate proves its claim."""
    try:
        _require(certificate["version"] in VERSIONS, "it is of a known version")
        _require(certificate["method"] in METHODS, "its method is a lower bound's")
        _require(
            certificate.get("proof") != "coq" or certificate["method"] in COQ_METHODS,
            "Coq has proved its method",
        )
        problem = _problem(certificate)
        claimed = _claimed_gap(problem, certificate)
        _require(claimed > 0, "its gap is positive")
        _require(_GAPS[certificate["method"]](problem, certificate) > claimed, "the gap is that wide")
    except (KeyError, TypeError, ArithmeticError) as fault:
        raise ValueError(f"the certificate is malformed: {fault!r}") from None
