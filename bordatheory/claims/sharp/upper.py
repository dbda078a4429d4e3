"""The theorems of docs/upper-bounds.md, each against exact probabilities."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate, product
from operator import mul

import sympy
from flint import arb

from bordatheory.checking.cases import case
from bordatheory.checking.claim import Case, Claim, Origin
from bordatheory.checking.evaluation import on_grid
from bordatheory.checking.solver import Solver
from bordatheory.checking.statement import Statement
from bordatheory.checking.written import written_claim
from bordatheory.claims.small_models import Instance, noisy_order, small_instances, small_models
from bordatheory.exact.error_probability import error_probability
from bordatheory.exact.literal import place_probabilities
from bordatheory.model.design import read_design
from bordatheory.model.estimator import SUMS
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import START_BITS, ball, working_precision
from bordatheory.numerics.enclosure import certify, enclose
from bordatheory.sharp.upper.arithmetic import BALLS
from bordatheory.sharp.upper.budgeted import BUDGETED_PAIRS, BUDGETED_SPLIT
from bordatheory.sharp.upper.error_bound import ErrorBound, log_tail
from bordatheory.sharp.upper.pairs import BERNSTEIN_PAIRS, CHERNOFF_PAIRS
from bordatheory.sharp.upper.places import (
    LEVELS,
    boundary_centre,
    boundary_scores,
    largest_gap,
    variance_profile,
)
from bordatheory.sharp.upper.problem import Problem
from bordatheory.sharp.upper.search import prove

PAGE = "docs/upper-bounds.md"
# A setting, the rankings (None for the setting's rounds), and the tolerance.
_STUDIES = (
    (Setting(2, 2, 1, 1, 1000), None, 0),
    (Setting(2, 2, 1, "1/2", 300, "dowdall"), None, 0),
    (Setting(2, 2, 1, "1/1000", 40), None, 0),
    (Setting(3, 2, 1, 1, 1), None, 0),
    (Setting(3, 2, 2, "1/2", 10), None, 0),
    (Setting(3, 2, 1, beta="dowdall"), 30, 0),
    (Setting(3, 3, 2, "3/4", 20, "plurality"), None, 0),
    (Setting(3, 3, 2, beta="plurality"), 60, 0),
    (Setting(4, 3, 3, beta="plurality"), 14, 0),
    (Setting(4, 3, 1, "1/2", 4, "top-2"), None, 0),
    (Setting(4, 3, 2, 1, 3), None, 0),
    (Setting(4, 4, 2, 1, 30, "top-2"), None, 1),
)
_STUDIES_DEEP = (
    (Setting(3, 2, 1, 1, 40), None, 0),
    (Setting(3, 2, 2), 60, 0),
    (Setting(3, 3, 1, 1, 60, "dowdall"), None, 0),
    (Setting(4, 2, 3, 1, 8), None, 0),
    (Setting(4, 3, 2, beta="top-2"), 12, 1),
)


_y, _mu = sympy.symbols("y mu", real=True)
_POINTWISE = Statement(
    abs(_y - _mu) ** 3 <= _y**2 - (3 * _mu + _mu**3 / (1 + _mu)) * (_y - _mu),
    assuming=(abs(_y) <= 1, _mu >= 0, _mu <= 1),
)


def _third_moment_cases(deep: bool) -> Iterator[Case]:
    steps = 12 if deep else 6
    grid = [Fraction(step, steps) for step in range(-steps, steps + 1)]
    for low, high, chance in product(grid, grid, grid[steps + 1 :]):
        if low < high:
            law, mean = ((low, 1 - chance), (high, chance)), low + chance * (high - low)
            third, square = sum(w * abs(y - mean) ** 3 for y, w in law), sum(w * y * y for y, w in law)
            yield case(third, "<=", square, low=low, high=high, chance=chance)


_ours = partial(written_claim, PAGE)


THIRD_MOMENT = _ours(
    "third-moment",
    "Theorem 1",
    r"If $|Y| \le 1$, then $\mathbb{E}|Y - \mathbb{E}Y|^3 \le \mathbb{E}Y^2$.",
    _third_moment_cases,
    "exact two-point laws",
    rests_on=("third-moment-pointwise",),
)


def _pointwise_grid(deep: bool) -> Iterator[dict[str, Fraction]]:
    steps = 24 if deep else 6
    grid = [Fraction(step, steps) for step in range(-steps, steps + 1)]
    return ({"y": y, "mu": mean} for y, mean in product(grid, repeat=2))


THIRD_MOMENT_POINTWISE = Claim(
    id="third-moment-pointwise",
    origin=Origin.OURS,
    source=f"{PAGE}, Theorem 1",
    statement=_POINTWISE,
    check=on_grid(_POINTWISE, _pointwise_grid),
    proof=Solver(),
)


def tail_cases(deep: bool, bound: Callable[..., arb] = log_tail) -> Iterator[Case]:
    """Sums of terms that are ±1, with z from the exact Chernoff exponent."""
    sizes = (10, 100, 1000, 5000) if deep else (10, 100, 1000)
    for size, up, sigmas in product(sizes, (Fraction(1, 2), Fraction(1, 5), Fraction(9, 10)), (1, 2, 4)):
        least = math.ceil(size * up + sigmas * math.isqrt(math.ceil(size * up * (1 - up))))
        if least < size:
            good, bad, share = up.numerator, up.denominator - up.numerator, Fraction(least, size)
            ways = sum(math.comb(size, i) * good**i * bad ** (size - i) for i in range(least, size + 1))

            def value(size: int = size, up: Fraction = up, share: Fraction = share) -> arb:
                nats = sum(ball(a) * ball(a / b).log() for a, b in ((share, up), (1 - share, 1 - up)))
                deviation = ball(2 * size * (share - up))
                return bound(arb(2 * size * nats).sqrt(), deviation, arb(1), arb(size), BALLS).exp()

            exact = Fraction(ways, up.denominator**size)
            yield case(exact, "<=", certify(value), terms=size, chance=up, least=least)


TAIL_BOUND = _ours(
    "tail-bound",
    "Theorem 1",
    r"Where Chernoff's bound on a sum of small independent terms is $e^{-z^2/2}$, the tail is at most the "
    r"normal tail $Q(z)$, up to two explicit corrections.",
    tail_cases,
    "exact binomial tails",
    "the Berry-Esseen inequality with Shevtsova's constant 0.56",
    rests_on=("third-moment",),
)


def _centres(setting: Setting, tolerance: int) -> list[Fraction]:
    return list(
        dict.fromkeys([*(count.centre(setting.beta) for count in SUMS), boundary_centre(setting, tolerance)])
    )


def budget_cases(deep: bool, share: Fraction = Fraction(1)) -> Iterator[Case]:
    """The mean squared scores of the first items, against their budgets."""
    for instance in small_instances(deep):
        setting = instance.setting
        for centre in _centres(setting, 0) if setting.p == 1 and setting.k == 1 else ():
            scores = Problem(setting, read_design(setting), 0, centre).scores
            rows = place_probabilities(instance.model)
            squares = [sum(s * s * chance for s, chance in zip(scores, row, strict=True)) for row in rows]
            levels = [level for size, level in variance_profile(setting.n, scores) for _ in range(size)]
            totals = zip(accumulate(sorted(squares, reverse=True)), accumulate(levels), strict=True)
            for items, (spent, budget) in enumerate(totals, start=1):
                allowed = share * Fraction(budget, LEVELS)
                yield case(spent, "<=", allowed, **instance.inputs, centre=centre, items=items)


VARIANCE_BUDGET = _ours(
    "variance-budget",
    "Lemma 5",
    r"The mean squared scores of any $j$ items add up to at most $f_1 + \dots + f_j$, since a ranking hands out "
    "each place once.",
    budget_cases,
    "literal enumeration",
)


def _largest_gap_cases(deep: bool) -> Iterator[Case]:
    for instance in small_instances(deep):
        setting = instance.setting
        for tolerance in range(min(setting.k, setting.n - setting.k)) if setting.p == 1 else ():
            most = largest_gap(setting, tolerance)
            yield case(instance.gap(tolerance), "<=", most, **instance.inputs, tolerance=tolerance)
            low, high = boundary_scores(setting, tolerance)
            leader, trailer = (
                instance.scores[instance.order[setting.k + i]] for i in (-tolerance - 1, tolerance)
            )
            yield case(leader, ">=", low, **instance.inputs, tolerance=tolerance)
            yield case(trailer, "<=", high, **instance.inputs, tolerance=tolerance)


LARGEST_GAP = _ours(
    "largest-gap",
    "Lemma 9",
    "Any $j$ items have the highest mean score when they always come first, and the lowest when they always come "
    "last. That limits the gap, and the scores at the boundary.",
    _largest_gap_cases,
    "literal enumeration",
)


def _cap_cases(deep: bool) -> Iterator[Case]:
    for instance in small_instances(deep):
        setting = instance.setting
        if setting.p != 1 or not instance.gap(0):
            continue
        rows, ranked = place_probabilities(instance.model), sorted(instance.scores.values(), reverse=True)
        for centre in _centres(setting, 0):
            problem = Problem(setting, read_design(setting), 0, centre)
            for item, row in enumerate(rows, start=1):
                score = sum(map(mul, setting.beta, row))
                distance = max(score - ranked[setting.k], ranked[setting.k - 1] - score)
                square = sum(s * s * chance for s, chance in zip(problem.scores, row, strict=True))
                allowed = problem.variance_cap * distance / instance.gap(0)
                yield case(square, "<=", allowed, **instance.inputs, centre=centre, item=item)


VARIANCE_CAP = _ours(
    "variance-cap",
    "Lemma 10",
    r"A leader's or trailer's mean squared score is at most $\bar v$ times its distance from the other "
    "side, counted in gaps.",
    _cap_cases,
    "literal enumeration",
    rests_on=("largest-gap",),
)


@cache
def _exact_errors(deep: bool) -> list[tuple[Instance, Problem, Fraction]]:
    """Every method is tried on the same instances: one order with little to much noise, and random models."""
    found = []
    for setting, rankings, tolerance in _STUDIES + (_STUDIES_DEEP if deep else ()):
        n, m, design = setting.n, setting.m, read_design(setting, rankings)
        models = [noisy_order(n, m, Fraction(parts, 20)) for parts in (11, 12, 19)] + small_models(n, m, deep)
        for chances, centre in product(models, _centres(setting, tolerance)):
            instance, problem = Instance(setting, chances), Problem(setting, design, tolerance, centre)
            if instance.gap(tolerance) and problem == problem.equivalents[0]:
                error = error_probability(
                    instance.model,
                    setting,
                    centre=problem.centre,
                    tolerance=tolerance,
                    rankings=rankings,
                    top=instance.order[: setting.k],
                )
                found.append((instance, problem, error))
    return found


def error_cases(method: ErrorBound, deep: bool) -> Iterator[Case]:
    """This method's bound, against the exact error of the count."""
    for instance, problem, error in _exact_errors(deep):
        with working_precision(START_BITS):
            proof = prove(problem, ball(instance.gap(problem.tolerance)), (method,))
            bound = enclose(proof.log_bound.exp()) if proof else None
        if bound is not None:
            study = {
                problem.design.unit: problem.design.size,
                "centre": problem.centre,
                "tolerance": problem.tolerance,
            }
            yield case(error, "<=", bound, **instance.inputs, **study)


def _bound(method: ErrorBound, number: int, how: str, *given: str, rests_on: tuple[str, ...] = ()) -> Claim:
    return _ours(
        method.name,
        f"Theorem {number}",
        f"For any centre, either design and any tolerance, the error is at most the bound from {how}.",
        partial(error_cases, method),
        "exact error by convolution, ties counted as errors",
        *given,
        rests_on=("tail-bound", *rests_on),
    )


BERNSTEIN_PAIRS_CLAIM = _bound(
    BERNSTEIN_PAIRS, 3, "Bernstein's exponent for each pair of items", rests_on=("variance-cap",)
)


CHERNOFF_PAIRS_CLAIM = _bound(
    CHERNOFF_PAIRS,
    4,
    "the worst-case Chernoff exponent for each pair of items",
    rests_on=("largest-gap", "variance-cap"),
)


BUDGETED_SPLIT_CLAIM = _bound(
    BUDGETED_SPLIT,
    6,
    "a threshold between the two sides and the variance budget",
    rests_on=("variance-budget", "variance-cap"),
)


BUDGETED_PAIRS_CLAIM = _bound(
    BUDGETED_PAIRS,
    7,
    "pairs of items and the variance budget",
    rests_on=("variance-budget", "variance-cap"),
)


CLAIMS = (
    THIRD_MOMENT_POINTWISE,
    THIRD_MOMENT,
    TAIL_BOUND,
    BERNSTEIN_PAIRS_CLAIM,
    CHERNOFF_PAIRS_CLAIM,
    VARIANCE_BUDGET,
    BUDGETED_SPLIT_CLAIM,
    BUDGETED_PAIRS_CLAIM,
    LARGEST_GAP,
    VARIANCE_CAP,
)
