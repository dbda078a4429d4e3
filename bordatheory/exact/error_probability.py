"""The exact error probability of the Borda count, by convolving every ranking's points."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from fractions import Fraction

from bordatheory.errors import InputError, UndefinedError
from bordatheory.exact.convolution import Budget, Law, Vector, convolve
from bordatheory.exact.literal import associated_scores
from bordatheory.limits import Limit
from bordatheory.model.design import Rounds, read_design
from bordatheory.model.ranking_models import RankingModel, check_model, check_numbers, is_tie
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import whole_multiples
from bordatheory.numerics.reading import Number, read_integer, read_number


class Ties(StrEnum):
    """What happens when items with equal totals compete for the last places of the top k."""

    ERROR = "error"
    """The tie is broken in the worst way, so the result bounds the error of every tie rule."""
    RANDOM = "random"
    """The tie is broken uniformly at random."""


def check_small(n: int, m: int, copies: int = 1) -> None:
    """Raises LimitError if the model has too many items or orders for an exact error."""
    Limit.EXACT_ITEMS.check(n)
    Limit.EXACT_ORDERS.check(copies * math.perm(n, m))


def true_top(model: RankingModel, setting: Setting) -> frozenset[int]:
    """S*_k: the k items with the highest associated scores."""
    scores = associated_scores(model, setting.beta)
    check_numbers(scores)
    last_in, first_out = sorted(scores, reverse=True)[setting.k - 1 : setting.k + 1]
    if is_tie(model, last_in, first_out):
        raise UndefinedError("the scores tie at place k, so the true top k is not unique; give it as `top`")
    return frozenset(item for item in model.items if scores[item - 1] >= last_in)


def error_probability(
    model: RankingModel,
    setting: Setting,
    *,
    centre: Number = 0,
    tolerance: Number = 0,
    ties: Ties | str = Ties.ERROR,
    rankings: Number | None = None,
    top: Iterable[int] | None = None,
) -> Fraction:
    """The exact chance that adding up points misses more than `tolerance` of the true top k.

    Args:
        model: The ranking model.
        setting: Gives k, the scoring rule and the rounds.
        centre: Taken off each score: 0 for the paper's count, and (1 + β_m)/2 for the centred one.
        tolerance: How many of the top k may be missed.
        ties: `error` breaks a tie in the worst way, and `random` at random.
        rankings: This many rankings of random subsets, in place of the rounds.
        top: The right answer; by default the k highest associated scores.

    Returns:
        The exact probability.

    Raises:
        InputError: The model has no single top k, or the work is past a limit.

    >>> import bordatheory as bt
    >>> bt.error_probability(bt.PlackettLuce([3, 1], m=2), bt.Setting(n=2, m=2, k=1, r=3))
    Fraction(5, 32)
    """
    check_model(model)
    if (model.n, model.m) != (setting.n, setting.m):
        raise InputError("the model and the setting must have the same n and m")
    if ties not in tuple(Ties):
        raise InputError(f"ties must be {' or '.join(Ties)}, not {ties!r}")
    check_small(model.n, model.m)
    allowed = read_integer(tolerance, "tolerance", minimum=0)
    truth = true_top(model, setting) if top is None else read_top(top, model.n, setting.k)
    points, _ = whole_multiples([score - read_number(centre, "centre") for score in setting.beta])
    design = read_design(setting, rankings, least=0)
    if isinstance(design, Rounds):
        draws = [(_leads(model, [subset], points, design.p), design.size) for subset in model.subsets()]
    else:
        draws = [(_leads(model, list(model.subsets()), points, Fraction(1)), design.size)]
    outcomes, denominator = convolve({(0,) * model.n: 1}, draws, Budget())
    boundaries: Counter[tuple[int, int, int, int]] = Counter()
    inside = [item - 1 for item in truth]
    for totals, weight in outcomes:
        boundaries[_boundary(totals, inside)] += weight
    errors = (weight * _chance_of_error(*found, allowed, Ties(ties)) for found, weight in boundaries.items())
    return sum(errors, Fraction(0)) / denominator


def read_top(top: Iterable[int], n: int, k: int) -> frozenset[int]:
    """The top set. Raises InputError unless it holds k different items."""
    chosen = frozenset(top)
    if len(chosen) != k or not chosen <= frozenset(range(1, n + 1)):
        raise InputError(f"a top set must hold k = {k} different items from 1 to {n}")
    return chosen


def _leads(model: RankingModel, subsets: Sequence[Vector], points: Sequence[int], rate: Fraction) -> Law:
    """Each item's lead over item n from one chance to see one of `subsets`, shifted to be non-negative.

    Only the order of the totals matters, so outcomes that differ by a constant are merged.
    """
    shift = max(0, *points) - min(0, *points)
    law: defaultdict[Vector, Fraction] = defaultdict(Fraction)
    law[(shift,) * model.n] = 1 - rate
    for subset in subsets:
        for ranking, chance in model.distribution(subset).items():
            won = dict(zip(ranking, points, strict=True))
            base = shift - won.get(model.n, 0)
            law[tuple(base + won.get(item, 0) for item in model.items)] += chance * rate / len(subsets)
    return law


def _boundary(totals: Vector, inside: Sequence[int]) -> tuple[int, int, int, int]:
    """At the k-th highest total: top items below it, top items at it, all items at it, and those left out."""
    ordered = sorted(totals, reverse=True)
    cut = ordered[len(inside) - 1]
    own = [totals[index] for index in inside]
    return (
        sum(total < cut for total in own),
        own.count(cut),
        ordered.count(cut),
        ordered[len(inside) :].count(cut),
    )


def _chance_of_error(
    below: int, tied_top: int, tied: int, left_out: int, tolerance: int, ties: Ties
) -> Fraction:
    failing = [lost for lost in range(min(tied_top, left_out) + 1) if below + lost > tolerance]
    if ties is Ties.ERROR:
        return Fraction(bool(failing))
    ways = sum(math.comb(tied_top, lost) * math.comb(tied - tied_top, left_out - lost) for lost in failing)
    return Fraction(ways, math.comb(tied, left_out))
