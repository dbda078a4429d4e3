"""Measures of an item's opponents and turn in a ranking. Each has the mean 0 in a random design.

They take a block of rankings of one length, by place and row.
"""

import numpy as np

from bordatheory.reading.rankings import Integers, Reals

_TINY = 1e-12
_MOST_TURNS = 9


def by_strength(items: Integers, strengths: Reals) -> list[Reals]:
    """The opponents' mean strength, the square and the cube of that, and their mean square strength."""
    others, drawn = len(strengths) - 1, len(items) - 1
    first, second, third = (((strengths**power).sum() - strengths**power) / others for power in (1, 2, 3))

    def among_opponents(values: Reals) -> Reals:
        own = values.take(items) / drawn
        # What is expected of the opponents falls as the item's own value rises.
        return np.asarray((own.sum(axis=0) - values.sum() / others) - own * (1 - drawn / others))

    # The moments of the mean of a sample that is drawn without replacement.
    mean, left = among_opponents(strengths), (others - drawn) / (drawn * (others - 1))
    skew, square = left * (others - 2 * drawn) / (drawn * max(others - 2, 1)), mean * mean
    return [
        mean,
        square - ((second - first**2) * left).take(items),
        square * mean - ((third - 3 * first * second + 2 * first**3) * skew).take(items),
        among_opponents(strengths**2),
    ]


class Ease:
    """How easy the opponents are for this very item, from its mean score beside each."""

    def __init__(self, scores: Reals) -> None:
        is_other = ~np.eye(len(scores), dtype=bool)
        centred = (scores - scores.mean(axis=1, where=is_other, keepdims=True)) * is_other
        spread = np.sqrt(np.square(centred).mean(axis=1, where=is_other, keepdims=True))
        self._table = centred / np.where(spread > 1e-6, spread, np.inf)
        self._second, self._third = ((self._table**power).mean(axis=1, where=is_other) for power in (2, 3))

    def of(self, items: Integers) -> list[Reals]:
        """With its square and cube."""
        n, drawn = len(self._table), len(items) - 1
        left, rows, sums = drawn * (n - 1 - drawn) / (n - 2), items * n, np.zeros(items.shape)
        if not left:
            return [sums] * 3
        for others in items:
            sums += self._table.take(rows + others)
        sums /= np.sqrt(left)
        squares, third = sums * sums, self._third * (n - 1 - 2 * drawn) / (max(n - 3, 1) * np.sqrt(left))
        return [sums, squares - self._second.take(items), squares * sums - third.take(items)]


def by_turn(turns: Integers, longest: int) -> list[Reals]:
    """How early the item was shown. The rest tell every turn apart, or the ends and stretches of a long ranking."""
    late, kinds = np.linspace(0, 1, len(turns)), min(longest - 1, _MOST_TURNS)
    marks = [np.round(late * kinds) == kind for kind in range(1, kinds)]
    if longest - 1 > kinds:
        marks += [late == 0, late == 1]
    return [(values - values.mean()).take(turns) for values in (-late, *marks)]


def due_weight(draws: Reals, usual: Reals) -> Reals:
    """The weight of an opponent or a subset, from how often it was drawn, and how often an average one was.

    If its rate is w times the average λ, the weight has the expectation 1 − (1 − w)² exp(−wλ²/(1 + λ)).
    That is 1 at w = 1, and no tilt raises it.
    """
    scale = 1 + 1 / usual
    return np.asarray(1 - (1 + usual) ** -draws * (1 - draws * scale * (2 - (draws - 1) * scale)))


def opponent_weights(draws: Reals) -> tuple[Reals, Reals]:
    """The shares that are due to each item's opponents, and the standard error of their sum."""
    others, is_other = len(draws) - 1, ~np.eye(len(draws), dtype=bool)
    usual = np.maximum(draws.sum(axis=1, keepdims=True) / others, _TINY)
    weights = due_weight(draws, usual) / others
    # An item's number of draws is given, so what is linear in them does not vary.
    excess, rest = (draws - usual) * is_other, weights - weights.sum(axis=1, keepdims=True) / others
    explained = (excess * rest).sum(axis=1) ** 2 / np.maximum(np.square(excess).sum(axis=1), _TINY)
    return weights, np.sqrt(np.maximum(np.square(rest).sum(axis=1, where=is_other) - explained, 0))
