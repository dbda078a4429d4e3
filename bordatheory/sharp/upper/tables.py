"""What the bound needs of a problem, as floats or as balls: its scores, its budgets and its crowds."""

from fractions import Fraction
from functools import cached_property
from itertools import groupby

import numpy as np
from flint import arb

from bordatheory.sharp.upper.arithmetic import NumberKind, Real
from bordatheory.sharp.upper.places import blocks, budget_weights, highest_means
from bordatheory.sharp.upper.problem import Problem

_MAX_POINTS = 33


class Group:
    """So many items, less the first that are skipped, in blocks that share a budget."""

    def __init__(self, problem: Problem, items: int, using: NumberKind, skipped: int = 0) -> None:
        self.using = using
        self.blocks = blocks(problem.setting.n, problem.setting.m, items)
        sizes = [end - max(start, skipped) for start, end in self.blocks if end > skipped]
        self.log_sizes = using.array(arb(size).log() for size in sizes)
        self._span = slice(len(self.blocks) - len(sizes), len(self.blocks))

    def log_total(self, budgets: Real, offsets: Real = 0) -> Real:
        """The log of the sum over its items of exp(budget + offset)."""
        return self.using.log_sum(self.log_sizes + budgets[..., self._span] + offsets)


class Side(Group):
    """The trailers, with the sign 1, or the leaders, with −1. Each errs when sign times its score is too high."""

    def __init__(self, problem: Problem, sign: int, using: NumberKind) -> None:
        n, k, beta = problem.setting.n, problem.setting.k, problem.setting.beta
        own, others = (n - k - problem.tolerance, k - problem.tolerance)[::sign]
        super().__init__(problem, own, using)
        self.sign, self.name = sign, "trailer" if sign > 0 else "leader"
        crowds = tuple(n - own + start + 1 for start, _ in self.blocks)
        # On a scale that is the same for every centre, so that they share the sums.
        places = tuple((score - beta[-1]) / (1 - beta[-1]) for score in beta[::sign])
        last, first = map(using.number, (problem.scores[-1], problem.scores[0]))
        self._means = (using.array(highest_means(n, places, crowds)) * (first - last) + last) * sign
        self._shares = using.array(Fraction(others, crowd) for crowd in crowds)

    def limits(self, gap: Real) -> Real:
        """For each block, a bound on sign times the mean score of its items: H for trailers, −L for leaders."""
        return self._means - self._shares * gap


class Tables:
    """The numbers of one problem that no parameter changes."""

    def __init__(self, problem: Problem, using: NumberKind) -> None:
        self.problem, self.using = problem, using
        self.sides = Side(problem, -1, using), Side(problem, 1, using)
        self.everyone = Group(problem, sum(problem.sides), using)
        self.rest = Group(problem, sum(problem.sides), using, skipped=problem.sides[0])
        """Everyone beyond as many as the smaller side has."""
        self.smaller = int(2 * problem.setting.k > problem.setting.n)
        """The index of the side with fewer items."""
        self._scores = using.array(problem.scores)
        self._weights = np.array(
            [using.array(row) for row in budget_weights(problem.setting.n, problem.setting.m)]
        ).T
        first, last = problem.scores[0], problem.scores[-1]
        self.span = using.number(max(Fraction(1), first - last))
        """The range of what a ranking gives an item, which is 0 if it is absent."""
        points, spacing = [score for score, _ in groupby(problem.scores)], Fraction(0)
        if len(points) > _MAX_POINTS:
            spacing = (first - last) / (_MAX_POINTS - 1)
            points = [last + i * spacing for i in range(_MAX_POINTS)]
        self.points = using.array(points)
        """The scores or, where there are many, equally spaced points between their ends."""
        self._sag = using.number(spacing**2 / 4)

    def budgets(self, square: Real, linear: Real) -> Real:
        """Each block's f, for φ(y) = square·y² + linear·y."""
        values = (self._scores * square + linear) * self._scores
        return self.using.sort(values)[..., ::-1] @ self._weights

    def charges(self, square: Real, linear: Real) -> Real:
        """φ at the points, lowered so that its chords lie below φ at every score. The rest of a bracket is convex."""
        sag = self.using.larger(square, self.using.number(0)) * self._sag
        return (self.points * square + linear) * self.points - sag

    @cached_property
    def variance(self) -> float:
        """About the largest second moment of an item at the boundary, which sets the scale of the search."""
        first, last = float(self.problem.scores[0]), float(self.problem.scores[-1])
        means = (side.sign * float(side.limits(0)[0]) for side in self.sides)
        return max((first + last) * mean - first * last for mean in means)
