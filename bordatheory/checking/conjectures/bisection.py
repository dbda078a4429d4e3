"""Proves an inequality in a few parameters box by box, in ball arithmetic."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy
from flint import arb, fmpq

from bordatheory.checking.conjectures.conjecture import Conjecture
from bordatheory.checking.conjectures.extents import Extent, short_exp
from bordatheory.checking.conjectures.relations import Evaluation, Relation, Scope, compiled
from bordatheory.errors import InputError
from bordatheory.numerics.balls import at_start_precision, to_fraction
from bordatheory.numerics.huge import magnitude
from bordatheory.numerics.operations import ACCEPTED_SIGNS
from bordatheory.work.progress import track

# The two ends of each parameter, which belong to the box.
Box = Mapping[str, tuple[fmpq, fmpq]]

_MOST_PARAMETERS = 3
# In about microseconds.
_WORK = {False: 1.5e6, True: 20e6}
# How near to an end the core goes: the first that can be proved is taken.
_MARGINS = (fmpq(1, 10**9), fmpq(1, 1000))
_NARROWEST = fmpq(1, 10**14)
_SMOOTH = (sympy.Add, sympy.Mul, sympy.Pow, sympy.exp, sympy.log, sympy.Atom)


def _balls(box: Box) -> dict[str, Any]:
    return {name: low if low == high else arb(low).union(arb(high)) for name, (low, high) in box.items()}


def _signs(value: Any) -> set[int]:
    """Those that it may have."""
    if not isinstance(value, arb):
        return {(value > 0) - (value < 0)}
    return {
        way for way, is_out in ((1, value <= 0), (-1, value >= 0), (0, value > 0 or value < 0)) if not is_out
    }


def _bounded(extent: Extent, far: fmpq) -> tuple[fmpq, fmpq]:
    """Its ends, with a far number for each that it lacks."""
    low, high = extent.low, extent.high
    if low is None:
        low = -far if high is None or high > -far else high - far
    return low, (far if low < far else low + far) if high is None else high


@dataclass
class Bisection:
    """Proves inequalities by splitting the range into boxes until each is settled."""

    conjecture: Conjecture
    differences: Sequence[sympy.Expr] | None
    """Of the sides, for their slopes."""
    _left: float = 0

    @cached_property
    def _slopes(self) -> list[dict[str, Evaluation]]:
        def slopes(difference: sympy.Expr) -> dict[str, Evaluation]:
            if not all(isinstance(part, _SMOOTH) for part in sympy.preorder_traversal(difference)):
                return {}
            return {
                name: compiled(difference.diff(self.conjecture.sympy_symbols[name]))
                for name in self.conjecture.space.extents
            }

        return (
            list(map(slopes, self.differences)) if self.differences else [{}] * len(self.conjecture.statement)
        )

    def _on(self, box: Box, compute: Evaluation) -> Any:
        self._left -= self.conjecture.cost({}) / 2
        return compute(Scope(_balls(box), self.conjecture.named))

    def _is_outside(self, box: Box) -> bool:
        if "n" in box and any(box[name][0] + (name == "k") > box["n"][1] for name in box.keys() & {"m", "k"}):
            return True
        for needed in self.conjecture.premises.requirements:
            with suppress(InputError):
                if isinstance(needed, Relation) and _signs(self._on(box, needed.difference)).isdisjoint(
                    ACCEPTED_SIGNS[needed.relation]
                ):
                    return True
        return False

    def _holds(self, box: Box, relation: Relation, slopes: Mapping[str, Evaluation]) -> bool:
        """Evaluating the text itself shows that each term has a value throughout."""
        accepted = set(ACCEPTED_SIGNS[relation.relation])
        if _signs(whole := self._on(box, relation.difference)) <= accepted:
            return True
        if (
            not slopes
            or relation.relation in ("==", "!=")
            or not (isinstance(whole, arb) and whole.is_finite())
        ):
            return False
        worst, spread, bad = dict(box), arb(0), -1 if 1 in accepted else 1
        for name, (low, high) in box.items():
            slope = self._on(worst, slopes[name]) if low != high else fmpq(0)
            if not isinstance(slope, fmpq | arb):
                return False
            # Where it is monotone, one face is the worst. Elsewhere the mean value theorem bounds it.
            if slope >= 0 or slope <= 0:
                worst[name] = (high, high) if (slope >= 0) == (bad > 0) else (low, low)
            else:
                spread += abs(slope).upper() * (high - self._middle(name, low, high))
        middle = {name: (self._middle(name, *ends),) * 2 for name, ends in worst.items()}
        return (
            _signs(self._on(middle, relation.difference) + (bad * spread if spread != 0 else 0)) <= accepted
        )

    def _middle(self, name: str, low: fmpq, high: fmpq) -> fmpq:
        """Whole for a whole parameter, since sympy's form of the text may agree with it only there."""
        return (
            fmpq(((low + high) / 2).floor())
            if self.conjecture.space.extents[name].is_whole
            else (low + high) / 2
        )

    def _is_settled(self, box: Box) -> bool:
        with suppress(InputError):
            pairs = zip(self.conjecture.claim.relations, self._slopes, strict=True)
            return self._is_outside(box) or all(self._holds(box, *pair) for pair in pairs)
        return False

    def _halves(self, box: Box, name: str) -> list[Box]:
        """A range of many orders of magnitude is cut in the middle of those."""
        (low, high), extent = box[name], self.conjecture.space.extents[name]
        middle = fmpq(0) if low < 0 < high else (low + high) / 2
        for end, way in ((0, 1), (0, -1), *([] if extent.high is None else [(extent.high, -1)])):
            near, far = sorted((way * (low - end), way * (high - end)))
            if near > 0 and far > 8 * near:
                middle = end + way * short_exp((magnitude(near) + magnitude(far)) / 2)
        if extent.is_whole:
            return [
                {**box, name: (low, fmpq(middle.floor()))},
                {**box, name: (fmpq(middle.floor() + 1), high)},
            ]
        return [{**box, name: (low, middle)}, {**box, name: (middle, high)}]

    def _proves(self, start: Box, share: float) -> bool:
        self._left, pending = _WORK[self.conjecture.deep] * share, [(start, 0)]
        while pending:
            box, depth = pending.pop()
            if not self._is_settled(box):
                wide = [
                    name
                    for name, (low, high) in box.items()
                    if high - low > _NARROWEST * (start[name][1] - start[name][0])
                    or (high > low and self.conjecture.space.extents[name].is_whole)
                ]
                if not wide or self._left < 0:
                    return False
                pending += [(half, depth + 1) for half in self._halves(box, wide[depth % len(wide)])]
        return True

    def _cut(self, margin: fmpq) -> tuple[Box, dict[sympy.Basic, Box | None]]:
        """The core, and each strip along an end. A strip that has no bound has no box."""
        extents = self.conjecture.space.extents
        whole = {name: _bounded(extent, 1 / margin) for name, extent in extents.items()}
        core, strips = dict(whole), dict[sympy.Basic, Box | None]()
        for name, (low, high) in whole.items():
            extent, symbol = extents[name], self.conjecture.sympy_symbols[name]
            width = margin * min(high - low, 1)
            if extent.high is None:
                strips[symbol > to_fraction(high)] = None
            elif not (extent.is_whole or extent.is_fixed):
                core[name] = (low, high - width)
                strips[symbol > to_fraction(high - width)] = {**whole, name: (high - width, high)}
            if extent.low is None:
                strips[symbol < to_fraction(low)] = None
            elif not (extent.is_whole or extent.is_fixed):
                core[name] = (low + width, core[name][1])
                strips[symbol < to_fraction(low + width)] = {**whole, name: (low, low + width)}
        return core, strips

    @at_start_precision
    def open_strips(self) -> list[sympy.Basic] | None:
        """The strips along the ends in which it is not proved, or None if the rest is not proved either."""
        space = self.conjecture.space
        free = sum(not extent.is_fixed for extent in space.extents.values())
        if space.has_rule or self.conjecture.has_open_sums or free > _MOST_PARAMETERS:
            return None
        for core, strips in track(list(map(self._cut, _MARGINS)), "bisections"):
            if self._proves(core, 0.4):
                return [strip for strip, box in strips.items() if box is None or not self._proves(box, 0.1)]
        return None
