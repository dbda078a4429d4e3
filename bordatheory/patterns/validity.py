"""Where a pattern law is a model: conditions on theta, each of which matters only if its subsets occur."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from itertools import chain
from typing import Any

import sympy
from sympy import Eq, Ge, Gt, Or, S

from bordatheory.algebra.branches import essential, plain_condition, upright
from bordatheory.algebra.facts import Facts
from bordatheory.algebra.printing import sympy_text
from bordatheory.errors import InputError
from bordatheory.model.pattern import Pattern
from bordatheory.patterns.laws import mean_weight
from bordatheory.symbols import k, n, theta

Relation = Callable[..., Any]


def size_facts(m: int) -> Facts:
    """What every setting with this m has."""
    return Facts((n >= m, k + 1 <= n))


def _fewer_than(items: sympy.Expr, needed: int) -> sympy.Basic:
    return S.false if needed <= 1 else Eq(items, 1) if needed == 2 else items < needed


def _decisive(weights: list[sympy.Expr]) -> list[sympy.Expr]:
    """Of the weights 1 + aθ only the least, which spares the solver most of its work."""
    slopes = {weight: ((weight - 1) / theta).expand() for weight in weights if weight.is_polynomial()}
    lines = [weight for weight, slope in slopes.items() if slope.is_Rational]
    return [weight for weight in weights if weight not in lines] + sorted(lines, key=slopes.__getitem__)[:1]


class Validity:
    """The conditions under which a law is a model, and those under which no ranking is impossible."""

    def __init__(
        self, weights: Mapping[Pattern, sympy.Expr], needs: Mapping[Pattern, Iterable[sympy.Basic]]
    ) -> None:
        self._weights, self._needs, self._m = weights, needs, len(next(iter(weights)))
        self._facts = size_facts(self._m)
        totals = {held: mean_weight(weights, held) for held in range(self._m + 1)}
        self._wrong_totals = {
            held: total for held, total in totals.items() if total != 1 and sympy.simplify(total) != 1
        }
        self.faults = [
            f"with {held} top item{'' if held == 1 else 's'} in a subset, the chances sum to {sympy_text(total)}"
            for held, total in self._wrong_totals.items()
        ]
        """Why subsets with some numbers of top items must not occur."""
        if not self._facts.allows(*map(self._absent, self._wrong_totals)):
            raise InputError(
                f"this law is no model: {'; '.join(self.faults[:2])}. --normalise divides by these sums"
            )
        if self.model is None:
            raise InputError(
                "this law is no model: at every theta ≥ 0, some chance is negative or has no value"
            )

    def _absent(self, held: int) -> sympy.Basic:
        return Or(_fewer_than(k, held), _fewer_than(n - k, self._m - held))

    def _on_theta(self, held: int, relation: Relation) -> list[sympy.Basic]:
        tops = [top for top in self._weights if sum(top) == held]
        conditions = [relation(weight, 0) for weight in _decisive([self._weights[top] for top in tops])]
        conditions += [need for top in tops for need in self._needs[top]]
        if held in self._wrong_totals:
            conditions.append(Eq(self._wrong_totals[held], 1) if relation is Ge else S.false)
        return essential((upright(plain_condition(c, Facts())) for c in dict.fromkeys(conditions)), Facts())

    def _conditions(self, relation: Relation) -> list[sympy.Basic] | None:
        pairs = [
            (c, self._absent(held)) for held in range(self._m + 1) for c in self._on_theta(held, relation)
        ]
        whole = self._facts.plus(Or(*pair) for pair in pairs)
        if not whole.allows():
            return None
        return essential((c if whole.implies(c) else Or(c, absent) for c, absent in pairs), self._facts)

    @cached_property
    def model(self) -> list[sympy.Basic] | None:
        """It is a model exactly where these all hold. None if that is nowhere."""
        return self._conditions(Ge)

    @cached_property
    def positive(self) -> list[sympy.Basic] | None:
        """It is a model with a finite divergence where these all hold. None if that is nowhere."""
        return self._conditions(Gt)

    @cached_property
    def all_positive(self) -> list[sympy.Basic]:
        """The same with no condition on theta waived, so that each logarithm in the divergence has a value."""
        never = self._never(Gt)
        each = (
            [self._absent(held)] if held in never else self._on_theta(held, Gt) for held in range(self._m + 1)
        )
        return essential(chain.from_iterable(each), self._facts)

    def _without(self, excluded: Collection[int]) -> dict[Pattern, sympy.Expr]:
        """Subsets that never occur add nothing to any sum, so their weights may as well be 1."""
        return {top: S.One if sum(top) in excluded else weight for top, weight in self._weights.items()}

    def _never(self, relation: Relation) -> set[int]:
        constants = {held for held, total in self._wrong_totals.items() if total.is_number or relation is Gt}
        return constants | {
            sum(top) for top, weight in self._weights.items() if relation(weight, 0) is S.false
        }

    def usable(self, relation: Relation) -> dict[Pattern, sympy.Expr]:
        """The weights, with 1 for the subsets that `model` (for Ge) or `positive` (for Gt) rules out at every theta."""
        return self._without(self._never(relation))

    def for_small_theta(self) -> tuple[dict[Pattern, sympy.Expr], list[sympy.Basic]]:
        """The weights without those subsets that cannot serve for a range of theta, and that these do not occur."""
        excluded = sorted(self._never(Ge) | self._wrong_totals.keys())
        return self._without(excluded), essential(map(self._absent, excluded), self._facts)
