"""The theorems of docs/proofs/upper-bounds.md, each against exact probabilities."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate, cycle, product
from operator import mul

import numpy as np
from flint import arb

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Origin
from bordatheory.checking.coq.record import Coq
from bordatheory.checking.statement import Statement
from bordatheory.checking.written import written_claim
from bordatheory.claims.sharp import tail_theorems
from bordatheory.claims.small_models import Instance, noisy_order, small_instances, small_models
from bordatheory.exact.error_probability import error_probability
from bordatheory.exact.literal import place_probabilities
from bordatheory.exact.pair_terms import Term, upper_tail
from bordatheory.model.design import read_design
from bordatheory.model.estimator import SUMS
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import START_BITS, ball, working_precision
from bordatheory.numerics.enclosure import certify, enclose
from bordatheory.numerics.searches import least_point
from bordatheory.sharp.upper.arithmetic import BALLS, Scale
from bordatheory.sharp.upper.bound import Form, ItemTails, PairTails
from bordatheory.sharp.upper.places import boundary_centre, boundary_scores, largest_gap
from bordatheory.sharp.upper.problem import Problem
from bordatheory.sharp.upper.search import FORMS, Prover, prove
from bordatheory.sharp.upper.tables import Tables
from bordatheory.sharp.upper.tail import log_factor
from bordatheory.sharp.upper.variances import ItemVariances

PAGE = "docs/proofs/upper-bounds.md"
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


# Covers the width of a ball where a bound is met with equality.
_HAIR = Fraction(1, 10**25)

_ours = partial(written_claim, PAGE)


def _tail_bound(term: Term, copies: int, reach: Fraction, factor: Callable[..., arb]) -> arb:
    """For the sum of so many copies, at about the best λ, and at the ω of their variance."""
    floats = [(float(value), float(chance)) for value, chance in term.law.items()]
    tilt = arb(least_point(lambda tilt: sum(chance * math.exp(tilt * y) for y, chance in floats), 0, 5))
    generating = sum((ball(chance) * (tilt * ball(y)).exp() for y, chance in term.law.items()), arb(0))
    scale, width = Scale(ball(-copies * term.mean), arb(1)), ball(max(term.law) - min(term.law))
    omega = 1 / (2 * (ball(copies * term.variance) + width * scale.lead))
    log_rest = factor(scale, tilt, omega, ball(reach), width, BALLS) + omega * ball(copies * term.variance)
    return generating**copies * log_rest.exp()


def tail_cases(deep: bool, factor: Callable[..., arb] = log_factor) -> Iterator[Case]:
    """Sums of terms that are 1 or negative, in both uses of the lemma."""
    sizes = (30, 300, 3000, 10_000) if deep else (30, 300, 3000)
    for size, low, sigmas in product(sizes, map(Fraction, ("-1", "-1/4", "-3")), (1, 2, 4)):
        even = -low / (1 - low)
        up = even - Fraction(round(1000 * sigmas * math.sqrt(even * (1 - even) / size)), 1000)
        term = Term({Fraction(1): up, low: 1 - up})
        if up > 0 and -size * term.mean > 1 - low:
            # The fraction has thousands of digits, which no ledger should print.
            exact = certify(partial(ball, upper_tail([term], Fraction(0), size)))
            for copies, reach in ((size, 1 - low), (size + 1, -low)):
                bound = certify(partial(_tail_bound, term, copies, reach, factor))
                yield case(exact, "<=", bound, terms=size, low=low, chance=up, b=reach)


TAIL_LEMMA = _ours(
    "tail-lemma",
    "Lemma 1",
    r"For a sum of small independent terms, Chernoff's bound on the tail may be multiplied by about "
    r"$\sqrt{V/6}/x$, where $V$ is the variance and $x$ the distance from the mean.",
    tail_cases,
    "exact binomial tails",
)


def _centres(setting: Setting, tolerance: int) -> list[Fraction]:
    return list(
        dict.fromkeys([*(count.centre(setting.beta) for count in SUMS), boundary_centre(setting, tolerance)])
    )


def _once(deep: bool) -> Iterator[Instance]:
    """The small instances, at one rate."""
    return (instance for instance in small_instances(deep) if instance.setting.p == 1)


def budget_cases(deep: bool, share: Fraction = Fraction(1)) -> Iterator[Case]:
    """The items with the highest means of φ(y) = y² − y/2, against their budgets."""
    for instance in _once(deep):
        setting = instance.setting
        for centre in _centres(setting, 0) if setting.k == 1 else ():
            problem = Problem(setting, read_design(setting), 0, centre)
            values = [score * (score - Fraction(1, 2)) for score in problem.scores]
            means = [sum(map(mul, values, row)) for row in place_probabilities(instance.model)]
            with working_precision(START_BITS):
                budgets = Tables(problem, BALLS).budgets(arb(1), arb(-1) / 2)
                allowed = [enclose(total * ball(share) + ball(_HAIR)) for total in np.cumsum(budgets)]
            for items, spent in enumerate(accumulate(sorted(means, reverse=True)), start=1):
                yield case(spent, "<=", allowed[items - 1], **instance.inputs, centre=centre, items=items)


PLACE_BUDGET = _ours(
    "place-budget",
    "Lemma 2",
    r"For any function of the place, the means of any $j$ items add up to at most $f_1 + \dots + f_j$, since a "
    "ranking hands out each place once.",
    budget_cases,
    "literal enumeration",
)


def _largest_gap_cases(deep: bool) -> Iterator[Case]:
    for instance in _once(deep):
        setting, ranked = instance.setting, sorted(instance.scores.values(), reverse=True)
        for tolerance in range(min(setting.k, setting.n - setting.k)):
            inputs, gap = {**instance.inputs, "tolerance": tolerance}, instance.gap(tolerance)
            yield case(gap, "<=", largest_gap(setting, tolerance), **inputs)
            low, high = boundary_scores(setting, tolerance)
            leaders, trailers = ranked[: setting.k - tolerance][::-1], ranked[setting.k + tolerance :]
            yield case(leaders[0], ">=", low, **inputs)
            yield case(trailers[0], "<=", high, **inputs)
            with working_precision(START_BITS):
                sides = Tables(Problem(setting, read_design(setting), tolerance, Fraction(0)), BALLS).sides
                limits = [[enclose(x + ball(_HAIR)) for x in side.limits(ball(gap))] for side in sides]
            for side, scores, most in zip(sides, (leaders, trailers), limits, strict=True):
                for rank, score in enumerate(scores):
                    yield case(side.sign * score, "<=", most[rank], **inputs, **{side.name: rank + 1})


LARGEST_GAP = _ours(
    "largest-gap",
    "Lemma 3",
    "Any $j$ items have the highest mean score when they always come first, and the lowest when they always come "
    "last. That limits the gap, and the scores at the boundary.",
    _largest_gap_cases,
    "literal enumeration",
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
            if instance.gap(tolerance) and (not problem.is_even or not centre):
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


def error_cases(prover: Prover, deep: bool) -> Iterator[Case]:
    """The prover's bound, against the exact error of the count."""
    for instance, problem, error in _exact_errors(deep):
        with working_precision(START_BITS):
            proof = prover(problem, ball(instance.gap(problem.tolerance)))
            bound = enclose(proof.log_bound.exp()) if proof else None
        if bound is not None:
            study = {
                problem.design.unit: problem.design.size,
                "centre": problem.centre,
                "tolerance": problem.tolerance,
            }
            yield case(error, "<=", bound, **instance.inputs, **study)


def form_cases(kind: type[Form], deep: bool) -> Iterator[Case]:
    """The instances take turns at a joint budget and one for each side, so that neither hides the other."""
    groups = ([form for form in FORMS if type(form) is kind and form.is_joint == x] for x in (True, False))
    turns = cycle(filter(None, groups))
    return error_cases(lambda problem, gap: prove(problem, gap, next(turns)), deep)


def _bound(kind: type[Form], statement: Statement) -> Claim:
    return Claim(
        id=kind.method,
        origin=Origin.OURS,
        source="docs/proofs/upper-bounds.md, Theorem",
        statement=statement,
        check=on_cases(partial(form_cases, kind), "exact error by convolution, ties counted as errors"),
        proof=Coq(kind.method.replace("-", "_")),
        note="It holds for any centre, either design and any multipliers.",
    )


PAIR_TAILS = _bound(PairTails, tail_theorems.PAIR_TAILS)
ITEM_TAILS = _bound(ItemTails, tail_theorems.ITEM_TAILS)
ITEM_VARIANCES = _ours(
    ItemVariances.method,
    "A tilt for each item",
    "The error is at most the sum, over the budgets of the variances, of a convex function that lies above an "
    "item's tail at each variance.",
    partial(form_cases, ItemVariances),
    "exact error by convolution, ties counted as errors",
    rests_on=("tail-lemma", "place-budget", "largest-gap"),
)

CLAIMS = (TAIL_LEMMA, PLACE_BUDGET, LARGEST_GAP, PAIR_TAILS, ITEM_TAILS, ITEM_VARIANCES)
