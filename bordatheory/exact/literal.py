"""Associated scores and divergences by visiting every ranking, straight from eqs 8, 11 and 84."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate
from operator import mul
from typing import Any

import sympy
from flint import fmpq

from bordatheory.errors import InputError, UndefinedError
from bordatheory.limits import Limit
from bordatheory.model.ranking_models import Ranking, RankingModel, check_model
from bordatheory.model.scoring import Beta, Scoring, scoring_vector
from bordatheory.model.setting import Setting, read_tolerance
from bordatheory.numerics.balls import to_fraction
from bordatheory.numerics.logsum import LogSum
from bordatheory.numerics.reading import Number
from bordatheory.output.cells import is_symbolic
from bordatheory.work.progress import track

# For each item, from 1 up: the chance of each place, averaged over the subsets that hold the item.
Places = list[list[Fraction]]


def check_enumerable(sizes: Iterable[tuple[int, int]]) -> None:
    """Refuses to enumerate models of these sizes (n, m) if their rankings are too many in all."""
    for total in accumulate(math.perm(n, m) for n, m in sizes):
        Limit.ENUMERATED.check(total)


def _subsets(model: RankingModel) -> Iterable[Ranking]:
    check_enumerable([(model.n, model.m)])
    return track(model.subsets(), "subsets", math.comb(model.n, model.m))


def place_probabilities(model: RankingModel) -> Places:
    """For each item, its chance of each place in a random subset that holds it."""
    totals = [[fmpq(0)] * model.m for _ in model.items]
    symbolic = defaultdict[tuple[int, int], list[sympy.Expr]](list)
    for subset in _subsets(model):
        bits = totals[0][0].height_bits() * math.perm(model.n, model.m) * model.m
        Limit.ENUMERATED_BITS.check(bits, "this model's fractions grow too long")
        # Equally likely rankings are counted together, which saves most of the rational additions.
        groups: defaultdict[tuple[int, int], list[Ranking]] = defaultdict(list)
        for ranking, chance in model.law(subset).items():
            if type(chance) is Fraction:
                groups[chance.as_integer_ratio()].append(ranking)
            else:
                for place, item in enumerate(ranking):
                    symbolic[item - 1, place].append(chance)
        for ratio, rankings in groups.items():
            probability = fmpq(*ratio)
            if len(rankings) == 1:
                for place, item in enumerate(rankings[0]):
                    totals[item - 1][place] += probability
                continue
            for place, items in enumerate(zip(*rankings, strict=True)):
                for item, count in Counter(items).items():
                    totals[item - 1][place] += probability * count
    subsets_per_item = math.comb(model.n - 1, model.m - 1)
    places = [[to_fraction(total / subsets_per_item) for total in row] for row in totals]
    for (index, place), chances in symbolic.items():
        places[index][place] += sympy.Add(*chances) / subsets_per_item
    return places


def scores_from_places(places: Places, beta: Beta) -> list[Fraction]:
    """Each item's associated score, from its chance of each place."""
    return [plain(sum(map(mul, beta, row), Fraction(0))) for row in places]


def plain(value: Any) -> Any:
    """A number as it is, and an expression tidied."""
    if not is_symbolic(value):
        return value
    from bordatheory.algebra.facts import Facts
    from bordatheory.algebra.tidying import tidy

    return tidy(sympy.expand(value) if value.is_polynomial() else value, Facts())


def associated_scores(model: RankingModel, beta: Scoring = "linear") -> list[Fraction]:
    """Each item's expected points in a ranking that holds it: τ of eq 11, exactly.

    Args:
        model: The ranking model.
        beta: A scoring rule by name, or the points of each place.

    Returns:
        One score for each item, from item 1 on.

    Raises:
        InputError: The model is no law, or is too large to enumerate.

    >>> import bordatheory as bt
    >>> bt.associated_scores(bt.PlackettLuce([3, 1], m=2))
    [Fraction(3, 4), Fraction(1, 4)]
    """
    check_model(model)
    vector = scoring_vector(beta, model.m)
    return scores_from_places(place_probabilities(model), vector)


def score_gap(scores: Iterable[Fraction], k: int, tolerance: int = 0) -> Fraction:
    """τ_(k−tolerance) − τ_(k+tolerance+1): Δ_k of eq 16, and the corrected Δ_{k,h}."""
    ordered = sorted(scores, reverse=True)
    read_tolerance(len(ordered), k, tolerance)
    return ordered[k - tolerance - 1] - ordered[k + tolerance]


def subset_divergence(first: RankingModel, second: RankingModel, subsets: Iterable[Ranking]) -> LogSum:
    """KL(first ‖ second) of one observed ranking of each given subset."""
    chances = (
        pair
        for subset in subsets
        for pair in zip(first.law(subset).values(), second.law(subset).values(), strict=True)
    )
    # A Fraction is slow to hash.
    pairs = Counter(
        tuple(x.as_integer_ratio() if type(x) is Fraction else x for x in pair) for pair in chances
    )
    read: Iterable[list[Any]] = ([Fraction(*x) if type(x) is tuple else x for x in pair] for pair in pairs)
    return divergence((count, a, b) for (a, b), count in zip(read, pairs.values(), strict=True))


def divergence(outcomes: Iterable[tuple[int, Fraction, Fraction]]) -> LogSum:
    """Σ a·log(a/b), from triples: how many outcomes have the chances a and b."""
    possible = [(count, a, b) for count, a, b in outcomes if count and a != 0]
    if any(b == 0 for _, _, b in possible):
        raise UndefinedError("the divergence is infinite: the second model rules out a ranking of the first")
    if any(is_symbolic(a) or is_symbolic(b) for _, a, b in possible):
        from bordatheory.exact.symbolic import symbolic_divergence

        return symbolic_divergence(possible)  # type: ignore[no-any-return]
    return LogSum.of((count * a, a / b) for count, a, b in possible)


def expected_observations(first: RankingModel, second: RankingModel, p: Number, r: Number) -> Fraction:
    """How often each subset is seen on average: the factor between one round's divergence and the sample's."""
    check_model(first)
    check_model(second)
    if (first.n, first.m) != (second.n, second.m):
        raise InputError("a divergence needs two models with the same n and m")
    given: dict[str, Any] = {"p": p, "r": r}
    symbolic = {name: x for name, x in given.items() if is_symbolic(x) and x.free_symbols}
    numbers = given | dict.fromkeys(symbolic, 1)
    setting = Setting(first.n, first.m, 1, numbers["p"], numbers["r"])
    return math.prod(symbolic.values(), start=setting.p * setting.r)


def scaled(factor: Fraction, kl: LogSum) -> LogSum:
    """The divergence times a factor, which may be symbolic."""
    return factor * (sympy.S(kl) if is_symbolic(factor) else kl)


def kl_divergence(first: RankingModel, second: RankingModel, p: Number = 1, r: Number = 1) -> LogSum:
    """The Kullback-Leibler divergence KL(first ‖ second) of the whole sample, as an exact sum of logarithms.

    It is a sympy expression if a model, p or r holds a symbol.

    Args:
        first: The model that the sample comes from.
        second: Another, with the same n and m.
        p, r: Each subset is ranked in r rounds, and each ranking is observed with probability p.

    Returns:
        The divergence. `float` gives its value, and `==` is exact.

    Raises:
        InputError: The models do not fit together, or are too large to enumerate.

    >>> import bordatheory as bt
    >>> round(float(bt.kl_divergence(bt.PlackettLuce([3, 1], 2), bt.PlackettLuce([1, 3], 2))), 4)
    0.5493
    """
    return scaled(
        expected_observations(first, second, p, r), subset_divergence(first, second, _subsets(first))
    )
