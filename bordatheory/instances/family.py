"""A user's own family of models: its gap, and how often every estimator errs on it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from typing import Any

import sympy

from bordatheory.errors import InputError, LimitError, UndefinedError
from bordatheory.exact import literal
from bordatheory.exact.convolution import Budget
from bordatheory.exact.distances import Contrast, chances_of
from bordatheory.exact.error_probability import read_top
from bordatheory.inequalities import FANO_INEQUALITY, HELLINGER_UPPER, LE_CAM, PINSKER, applied
from bordatheory.instances.information import fano_bound, real
from bordatheory.limits import Limit
from bordatheory.model.ranking_models import (
    RankingModel,
    check_model,
)
from bordatheory.model.scoring import Scoring
from bordatheory.model.setting import check_sizes
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.logsum import LogSum
from bordatheory.numerics.reading import Number
from bordatheory.output.cells import is_symbolic
from bordatheory.output.layout import Layout
from bordatheory.output.table import Row, Table
from bordatheory.work.progress import track

# The steps of a convolution that the exact total variation gets here, where bounds can stand in for it.
_QUICK_STEPS = 10**8


class FamilyRow(Row):
    """The scores and the distances of a user's family, and lower bounds on every estimator's worst error over it."""

    scores: list[Fraction]
    """Each item's, under the first model."""
    gap: Fraction
    """The least lead, in any model, of an item of its top set over any other."""
    kl: Enclosure | None
    """The mean over all ordered pairs of different models."""
    fano_exact: Enclosure | None
    squared_hellinger: Enclosure
    """The least between two models. The next two keys are about that pair."""
    total_variation: Fraction | None
    le_cam: Enclosure
    lower: Enclosure | None
    """The larger of `fano_exact` and `le_cam`."""
    method: str
    """The formulas that give `lower`."""
    unmet: list[str]
    """Why a value is missing."""


def _least(values: Iterable[Any]) -> Any:
    distinct = list(dict.fromkeys(values))
    if not any(map(is_symbolic, distinct)):
        return min(distinct)
    from bordatheory.algebra.branches import closed_form
    from bordatheory.algebra.facts import Facts

    return closed_form(sympy.Min(*distinct), Facts())


def _mean_kl(contrasts: Counter[Contrast]) -> Any:
    parts = [(contrast.kl(), Fraction(count, contrasts.total())) for contrast, count in contrasts.items()]
    if any(is_symbolic(kl) for kl, _ in parts):
        return sympy.Add(*(sympy.S(kl) * share for kl, share in parts))
    return LogSum.of(term for kl, share in parts for term in (kl * share).terms)


def _two_points(contrasts: Counter[Contrast], unmet: list[str]) -> tuple[Any, Fraction | None, Any, str]:
    """For the closest pair: H², the total variation if it can be had, Le Cam's bound, and the formulas behind it."""
    if any(contrast.is_symbolic for contrast in contrasts):
        # A number that stands among symbols must stay exact.
        exact = (replace(contrast, p=sympy.S(contrast.p)).squared_hellinger() for contrast in contrasts)
        h2 = sympy.Min(*exact, evaluate=False)
        unmet.append("no total_variation: it needs rational numbers")
        return h2, None, *_by_distance(h2, None)
    squares = {
        contrast: contrast.squared_hellinger() for contrast in track(list(contrasts), "pairs of models")
    }
    closest = min(squares, key=lambda contrast: squares[contrast].upper)
    try:
        distance = closest.total_variation(Budget(Limit.EXACT_STEPS.most - _QUICK_STEPS))
    except LimitError:
        unmet.append("no total_variation: it would take long; the function total_variation tries harder")
        return squares[closest], None, *_by_distance(squares[closest], closest)
    return squares[closest], distance, applied(LE_CAM, total_variation=distance), LE_CAM.name


def _by_distance(h2: Any, contrast: Contrast | None) -> tuple[Any, str]:
    """Le Cam's bound, with the least of the upper bounds on the total variation."""
    distances = {HELLINGER_UPPER.name: applied(HELLINGER_UPPER, squared_hellinger=h2)}
    for way in (contrast, contrast.reversed()) if contrast else ():
        with suppress(UndefinedError):
            # Bretagnolle and Huber's bound is never below Hellinger's, since 1 − H² ≥ exp(−KL/2).
            found = applied(PINSKER, divergence=way.kl())
            if found.upper < min(distance.upper for distance in distances.values()):
                distances = {PINSKER.name: found}
    ((name, distance),) = distances.items()
    bound = applied(LE_CAM, total_variation=distance)
    if not is_symbolic(bound) and bound.lower < 0:  # It is too small to be told from 0.
        bound = Enclosure(Fraction(0), bound.upper, bound.safe)
    return bound, f"{LE_CAM.name} with {name}"


def _lower_bounds(contrasts: Counter[Contrast], members: int) -> dict[str, Any]:
    unmet: list[str] = []
    try:
        kl = _mean_kl(contrasts)
        found = {"kl": real(kl), "fano_exact": fano_bound(kl, members)}
    except UndefinedError:
        found = {"kl": None, "fano_exact": None}
        unmet.append("no kl or fano_exact: KL is infinite, since one model rules out a ranking of another")
    h2, distance, le_cam, method = _two_points(contrasts, unmet)
    lower, fano = le_cam, found["fano_exact"]
    # For two members Fano's bound is never positive.
    if fano is not None and members > 2:
        if is_symbolic(le_cam):
            lower, method = sympy.Max(fano, le_cam, evaluate=False), f"{FANO_INEQUALITY.name}, or {method}"
        elif fano.lower > le_cam.lower:
            lower, method = fano, FANO_INEQUALITY.name
    found |= {"squared_hellinger": h2, "total_variation": distance, "le_cam": le_cam}
    return found | {"lower": lower, "method": method, "unmet": unmet}


def family_instance(
    models: Sequence[RankingModel],
    top_sets: Sequence[Iterable[int]],
    p: Number = 1,
    r: Number = 1,
    beta: Scoring = "linear",
) -> Table[FamilyRow]:
    """The gap and the distances of a family of your own, and lower bounds on every estimator's worst error over it.

    `lower` is the better of Fano's bound and Le Cam's, and `method` says which.
    Where the models, p or r hold sympy symbols, so do the results.

    Args:
        models: The family, of at least two.
        top_sets: The right answer under each model. No two may be the same.
        p, r: Each subset is ranked in r rounds, and each ranking is observed with probability p.
        beta: A scoring rule by name, or the points of each place.

    Returns:
        A table of one row.

    Raises:
        InputError: The models and top sets do not fit together, or are too large to enumerate.

    >>> import bordatheory as bt
    >>> family = [bt.TiltedInstance(3, 2, {a}, bt.symbols.theta) for a in (1, 2, 3)]
    >>> bt.family_instance(family, [{1}, {2}, {3}])[0].gap
    3*theta/8
    """
    for model in models:
        check_model(model)
    tops = [frozenset(top) for top in top_sets]
    if not 2 <= len(models) == len(tops) == len(set(tops)):
        raise InputError("a family needs at least two models, and a different top set for each")
    check_sizes(models[0].n, models[0].m, len(tops[0]))
    literal.check_enumerable([(models[0].n, models[0].m)] * len(models) ** 2)
    for model in models[1:]:
        literal.expected_observations(models[0], model, p, r)
    chances = list(map(chances_of, models))
    contrasts = Counter(Contrast.of(*pair, p, r) for pair in permutations(chances, 2))
    scores = [literal.associated_scores(model, beta) for model in models]
    leads = (
        (own[a - 1], own[b - 1])
        for model, own, top in zip(models, scores, tops, strict=True)
        for a in read_top(top, model.n, len(tops[0]))
        for b in set(model.items) - top
    )
    gap = _least(literal.plain(high - low) for high, low in dict.fromkeys(leads))
    bounds, summary = _lower_bounds(contrasts, len(models)), ""
    if sympy.S(gap).is_nonpositive:
        bounds["lower"] = None
        bounds["unmet"].append("no lower: the gap is not positive, so a given set is not its model's top set")
    elif is_symbolic(gap) and not gap.is_positive:
        summary = "The bounds are on finding the top set only where the gap is positive."
    row = FamilyRow(scores=scores[0], gap=gap, **bounds)
    return Table([row], f"A family of {len(models):,} models", Layout(footnotes=["unmet"]), summary)
