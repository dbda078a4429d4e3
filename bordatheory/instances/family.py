"""A user's own family of models: its gap, and how often every estimator errs on it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import permutations
from typing import Any

import sympy

from bordatheory.errors import InputError
from bordatheory.exact import literal
from bordatheory.exact.error_probability import read_top
from bordatheory.instances.information import fano_bound, real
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
from bordatheory.output.table import Row, Table
from bordatheory.work.progress import track


class FamilyRow(Row):
    """The scores, the divergence and Fano's bound of a user's family."""

    scores: list[Fraction]
    """Each item's, under the first model."""
    gap: Fraction
    """The least lead, in any model, of an item of its top set over any other."""
    kl: Enclosure
    """The mean over all ordered pairs of different models."""
    fano_exact: Enclosure


def _least(values: Iterable[Any]) -> Any:
    distinct = list(dict.fromkeys(values))
    if not any(map(is_symbolic, distinct)):
        return min(distinct)
    from bordatheory.algebra.branches import closed_form
    from bordatheory.algebra.facts import Facts

    return closed_form(sympy.Min(*distinct), Facts())


def family_instance(
    models: Sequence[RankingModel],
    top_sets: Sequence[Iterable[int]],
    p: Number = 1,
    r: Number = 1,
    beta: Scoring = "linear",
) -> Table[FamilyRow]:
    """The gap and the divergence of a family of your own, and Fano's bound on every estimator's error over it.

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
    pairs = list(permutations(models, 2))
    parts = [literal.kl_divergence(first, second, p, r) for first, second in track(pairs, "pairs of models")]
    if any(map(is_symbolic, parts)):
        kl = sympy.Add(
            *(part * Fraction(count, len(pairs)) for part, count in Counter(map(sympy.S, parts)).items())
        )
    else:
        kl = sum(parts, LogSum()) * Fraction(1, len(pairs))
    scores = [literal.associated_scores(model, beta) for model in models]
    leads = (
        (own[a - 1], own[b - 1])
        for model, own, top in zip(models, scores, tops, strict=True)
        for a in read_top(top, model.n, len(tops[0]))
        for b in set(model.items) - top
    )
    gap = _least(literal.plain(high - low) for high, low in dict.fromkeys(leads))
    row = FamilyRow(scores=scores[0], gap=gap, kl=real(kl), fano_exact=fano_bound(kl, len(models)))
    return Table([row], f"A family of {len(models):,} models")
