"""Moves a trial uphill, towards the failure of one comparison."""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping
from random import Random

from bordatheory.checking.conjectures.genes import Genes
from bordatheory.checking.conjectures.trials import Trial, Trials

# Which comparison, and which measure of its closeness to failing.
Aim = tuple[int, int]

_FIRST_STEP = 0.05
_LEAST_STEP = 1e-10
_MOST_GENES = 14
_JUMPS = 3


def height(trial: Trial | None, aim: Aim) -> tuple[float, float]:
    """Where a ratio has no slope, the difference leads."""
    index, measure = aim
    if trial is None or index >= len(trial.margins) or not (closeness := trial.margins[index].closeness):
        return -math.inf, -math.inf
    return closeness[measure], closeness[-1]


class Climber:
    """A local search that moves one trial towards a tighter case."""

    def __init__(self, trials: Trials, random: Random, genes: Genes, trial: Trial, aim: Aim) -> None:
        self._trials, self._random, self._aim = trials, random, aim
        self.genes, self.trial = genes, trial
        self._steps = defaultdict[Hashable, float](lambda: _FIRST_STEP)
        self._stride, self._heading = _FIRST_STEP, dict[Hashable, float]()

    @property
    def height(self) -> tuple[float, float]:
        """How close its trial is to the aim."""
        return height(self.trial, self._aim)

    def _move(self, steps: Mapping[Hashable, float]) -> bool | None:
        """Whether that went uphill. None where it changed nothing."""
        if self._trials.witness:
            return False
        genes = self.genes.moved(steps)
        trial = self._trials.attempt(self._trials.conjecture.space.point(genes))
        if trial is None or height(trial, self._aim) <= self.height:
            return None if trial is not None and height(trial, self._aim) == self.height else False
        self.genes, self.trial = genes, trial
        return True

    def _along(self, key: Hashable) -> None:
        step, outcomes = self._steps[key], []
        for way in (step, -step):
            outcomes.append(self._move({key: way}))
            if outcomes[-1]:
                while abs(way) < 1 and self._move({key: 2 * way}):
                    way *= 2
                self._steps[key] = way
                return
        # On a plateau, such as a whole number's, only a longer step tells anything.
        is_flat = all(o is None or self.genes.given[key] in (0, 1) for o in outcomes) and None in outcomes
        self._steps[key] = (
            step * 2 if is_flat and abs(step) < 0.25 else math.copysign(max(abs(step) / 3, _LEAST_STEP), step)
        )

    def _across(self, keys: list[Hashable]) -> None:
        """Steps in several genes at once follow a ridge, where no single one rises."""
        for _ in range(2 * len(keys) if keys[1:] else 0):
            chosen = self._random.sample(keys, min(len(keys), self._random.choice((2, 2, 3, 5))))
            steps = {key: self._stride * self._random.gauss(0, 1) for key in chosen}
            if self._move(steps) or self._move(steps := {key: -step for key, step in steps.items()}):
                self._stride = min(self._stride * 2, 0.3)
                self._onwards(steps)
            else:
                self._stride = self._stride * 0.85 if self._stride > _LEAST_STEP else _FIRST_STEP

    def _onwards(self, steps: Mapping[Hashable, float]) -> None:
        while any(steps.values()) and self._move(steps):
            steps = {key: 2 * step for key, step in steps.items()}

    def round(self, jumps: bool) -> None:
        """One try of each gene. Jumps may leave the hill that it is on."""
        start, keys = dict(self.genes.read), list(self.genes.read)
        keys = self._random.sample(keys, min(len(keys), _MOST_GENES))
        for key in keys:
            for goal in (0, 1, *(self._random.random() for _ in range(_JUMPS))) if jumps else ():
                self._move({key: goal - self.genes.given[key]})
            self._along(key)
        self._across(keys)
        gained = {key: self.genes.given[key] - gene for key, gene in start.items()}
        self._heading = {key: step + self._heading.get(key, 0) / 2 for key, step in gained.items()}
        self._onwards(self._heading)
