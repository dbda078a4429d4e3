"""What a point must meet, and how to move one that does not onto the border."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from flint import arb, fmpq

from bordatheory.checking.conjectures.relations import Decider, Named, Relation, Requirement, Scope
from bordatheory.checking.conjectures.rules import rule_scores, with_score
from bordatheory.checking.conjectures.space import Space, Values
from bordatheory.errors import InputError
from bordatheory.numerics.balls import working_precision
from bordatheory.numerics.huge import magnitude, whole

_MOST_MOVES = 3
_NUDGE = fmpq(1, 10**9)
_SECANT_BITS = 512
_MOST_NATS = 2500

_Mover = Callable[[fmpq], Values | None]


def _rational(value: Any) -> fmpq | None:
    if not isinstance(value, fmpq | arb) or (value != 0 and not abs(magnitude(value)) < _MOST_NATS):
        return None
    if isinstance(value, fmpq):
        return value
    middle, _, exponent = value.mid_rad_10exp(12) if value.is_finite() else (0, 0, 0)
    return middle * fmpq(10) ** int(exponent) if middle else None


@dataclass
class Premises:
    """The assumptions and hypotheses that a point must meet."""

    space: Space
    requirements: Sequence[Requirement]
    named: Named
    may_move: bool = True
    """A move takes several evaluations, which a dear exact error does not allow."""
    cost: float = 0
    """In plain evaluations, since it was last set to 0."""

    def _unmet(self, values: Values, requirements: Sequence[Requirement]) -> list[Relation]:
        decider = Decider(values, self.named)
        try:
            return decider.unmet(requirements)
        finally:
            self.cost += decider.cost

    def met(self, values: Values, kept: str = "") -> Values | None:
        """This point, or one near it on the border, with `kept` unchanged. It raises where nothing is decided."""
        moved = {kept}
        for _ in range(_MOST_MOVES + 1):
            if not self.requirements or not (unmet := self._unmet(values, self.requirements)):
                return values
            mended = (
                (name, point)
                for relation in unmet
                for name, point in self.at_equality(values, relation, moved)
                if not self._unmet(point, [relation])
            )
            if not self.may_move or not (found := next(mended, None)):
                break
            name, values = found
            moved.add(name)
        return None

    def at_equality(
        self, values: Values, relation: Relation, fixed: set[str]
    ) -> Iterator[tuple[str, Values]]:
        """Points at and beside equality, by a secant step in one parameter. That is exact for a linear relation."""
        for name, now, is_whole, move in self._movers(values, relation):
            root = None
            if name not in fixed:
                with suppress(InputError):
                    root = self._root(relation, now, is_whole, move)
            if root is None:
                continue
            if is_whole:
                near = [fmpq(root.floor() + step) for step in (0, 1, -1)]
            else:
                near = [root, root + (root or 1) * _NUDGE, root - (root or 1) * _NUDGE]
            yield from ((name, point) for point in map(move, near) if point is not None)

    def _movers(self, values: Values, relation: Relation) -> Iterator[tuple[str, fmpq, bool, _Mover]]:
        """Those that the relation names come first, and the sizes last."""
        quantities = (self.named[name].parameters for name in relation.names & self.named.keys())
        involved = relation.names.union(*quantities)
        if "beta" in involved and self.space.rule:
            involved = involved.union(self.space.rule_symbols) - {"beta"}
        scope, places = Scope(values, self.named), []
        for index in () if self.space.rule else relation.places:
            with suppress(InputError):
                places.append(whole(index(scope)))
        for place in places or ([int(values["m"])] if "beta" in involved else []):
            if 2 <= place <= values["m"]:
                score = rule_scores(values["beta"], int(values["m"]))[place - 1]
                if places or relation.names.isdisjoint(self.space.extents):
                    yield f"beta[{place}]", score, False, partial(self._with_score, values, place)
        for name in sorted(self.space.extents, key=relation.names.__contains__)[::-1]:
            if name in involved and not (extent := self.space.extents[name]).is_fixed:
                yield name, values[name], extent.is_whole, partial(self.space.changed, values, name)

    def _with_score(self, values: Values, place: int, score: fmpq) -> Values | None:
        rule = with_score(values["beta"], int(values["m"]), place, score)
        return None if rule is None else self.space.changed(values, "beta", rule)

    def _root(self, relation: Relation, now: fmpq, is_whole: bool, move: _Mover) -> fmpq | None:
        near = (now / 2, now * 2, now * (1 - _NUDGE), now + fmpq(1, 2), now - fmpq(1, 2))
        steps = (now + 1, now - 1) if is_whole else near
        other = next((step for step in steps if step != now and move(step)), None)
        if other is None:
            return None

        self.cost += 4
        with working_precision(_SECANT_BITS):
            here, there = (relation.difference(Scope(move(x) or {}, self.named)) for x in (now, other))
            if not all(isinstance(value, fmpq | arb) for value in (here, there)) or not abs(there - here) > 0:
                return None
            return _rational(now - here * (other - now) / (there - here))
