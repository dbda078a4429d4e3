"""What is tried at a point: a statement in text, or a function of the user's."""

import inspect
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from flint import arb, ctx, fmpq

from bordatheory.checking.cases import compare
from bordatheory.checking.claim import Case, Quantity, SignedCase
from bordatheory.checking.conjectures.relations import Decider, Named, Relation, Scope, total
from bordatheory.checking.conjectures.rules import rule_scores
from bordatheory.checking.conjectures.space import Values, inputs_of, model_of, setting_of
from bordatheory.errors import InputError, LimitError, UndecidedError, UndefinedError
from bordatheory.numerics import huge
from bordatheory.numerics.balls import SHARP_BITS, ball, refine, sign, to_fmpq, to_fraction
from bordatheory.numerics.enclosure import enclose
from bordatheory.numerics.identities import approximation
from bordatheory.numerics.operations import ACCEPTED_SIGNS
from bordatheory.output.cells import to_text
from bordatheory.output.phrases import counted

_SHOWN_NATS = 1e12
_CLIMBING_BITS = 30


class Margin(NamedTuple):
    """One comparison at one point."""

    relation: str
    sign: int
    closeness: tuple[float, ...] = ()
    """To failing: by the ratio of the sides, by that of the terms for and against, and by the difference."""
    has_ratio: bool = False
    """Whether its larger side is positive."""

    @property
    def holds(self) -> bool:
        """Whether the comparison holds."""
        return self.sign in ACCEPTED_SIGNS[self.relation]


def _margin(relation: str, outcome: int, left: Sequence[Any], right: Sequence[Any]) -> Margin:
    with suppress(UndecidedError, LimitError):
        smaller, larger = (left, right) if outcome <= 0 else (right, left)
        low, high = total(smaller), total(larger)
        if not outcome:
            return Margin(relation, outcome, has_ratio=bool(high > 0))
        terms = [*smaller, *(-value for value in larger)]
        distance = huge.magnitude(total(terms))
        ratio = huge.magnitude(low if low > 0 else high) - distance if low > 0 or high < 0 else -math.inf
        against = huge.magnitude(total([value for value in terms if value > 0])) - distance
        return Margin(relation, outcome, (ratio, against, -distance), bool(high > 0))
    return Margin(relation, outcome)


class UserClaim(Protocol):
    """A statement that can be tried at a point."""

    @property
    def relations(self) -> Sequence[Relation]:
        """Its comparisons, where it has them as text."""

    def margins(self, values: Values) -> tuple[list[Margin], float]:
        """With the cost in plain evaluations. It may raise UndefinedError, UndecidedError or LimitError."""

    def case(self, values: Values, index: int) -> tuple[Case, str]:
        """One comparison to show, with a remark if it needs one."""


def _quantity(value: Any) -> Quantity:
    if isinstance(value, fmpq):
        return to_fraction(value)
    return enclose(
        arb(0, 1) * arb(-_SHOWN_NATS).exp()
        if huge.magnitude(value) < -_SHOWN_NATS and abs(value) > 0
        else value
    )


@dataclass(frozen=True)
class TextClaim:
    """A statement that the user wrote as text."""

    relations: Sequence[Relation]
    named: Named
    wholes: Collection[str] = ()

    def margins(self, values: Values) -> tuple[list[Margin], float]:
        """How each comparison comes out at this point, and what that cost."""
        decider = Decider(values, self.named)
        return [self._margin(relation, decider) for relation in self.relations], decider.cost

    def _margin(self, relation: Relation, decider: Decider) -> Margin:
        def read(scope: Scope) -> Margin:
            left, right = relation.terms(scope)
            difference = total([*left, *(-value for value in right)])
            if isinstance(difference, arb) and difference.rel_accuracy_bits() < _CLIMBING_BITS:
                raise UndecidedError
            return _margin(relation.relation, sign(difference), left, right)

        with suppress(UndecidedError):
            return read(decider.scope)
        with suppress(UndecidedError):
            return decider.evaluate_at_precision(read, decider.fine_bits)  # type: ignore[no-any-return]
        outcome = decider.sign(relation)
        with suppress(UndecidedError):
            if not outcome:
                return _margin(relation.relation, outcome, *relation.terms(decider.scope))
        return Margin(relation.relation, outcome)

    def case(self, values: Values, index: int) -> tuple[Case, str]:
        """One comparison as a case to show, with a remark on it."""
        decider, relation = Decider(values, self.named), self.relations[index]

        def shown(scope: Scope) -> tuple[Quantity, Quantity, int]:
            sides, times = [approximation(total(side)) for side in relation.terms(scope)], 0
            if not scope.is_exact and any(
                isinstance(x, arb) and x.rel_accuracy_bits() < SHARP_BITS for x in sides
            ):
                with suppress(UndecidedError):
                    return decider.evaluate_at_precision(shown, ctx.prec, is_exact=True)  # type: ignore[no-any-return]
            while any(huge.magnitude(x) > _SHOWN_NATS for x in sides):
                sides, times = [sign(x) * huge.log(1 + abs(x)) for x in sides], times + 1
            return _quantity(sides[0]), _quantity(sides[1]), times

        left, right, times = refine(
            lambda: decider.evaluate_at_precision(shown, max(ctx.prec, decider.fine_bits))
        )
        tested = SignedCase(
            inputs=inputs_of(values, self.wholes),
            actual=left,
            relation=relation.relation,
            printed=right,
            sign=decider.sign(relation),
        )
        remark = f"The sides are huge, so each x is shown as ±log(1 + |x|), taken {counted(times, 'time')}."
        return tested, remark if times else ""


@dataclass(frozen=True)
class FunctionClaim:
    """A function that takes parameters by name, and returns a case, several, or None to pass over the point."""

    function: Callable[..., Any]
    relations: Sequence[Relation] = ()
    wholes: Collection[str] = ()

    @property
    def names(self) -> list[str]:
        """The names of the function's parameters."""
        return list(inspect.signature(self.function).parameters)

    def _cases(self, values: Values) -> list[Case]:
        inputs = inputs_of(values, self.wholes)
        special: dict[str, Callable[[], Any]] = {
            "beta": lambda: tuple(map(to_fraction, rule_scores(values["beta"], int(values["m"])))),
            "model": lambda: model_of(values),
            "setting": lambda: setting_of(values),
        }
        try:
            result = self.function(
                **{name: special[name]() if name in special else inputs[name] for name in self.names}
            )
            cases = (
                []
                if result is None
                else [result]
                if isinstance(result, Case) or not isinstance(result, Iterable)
                else list(result)
            )
        except ZeroDivisionError as error:
            raise UndefinedError(str(error)) from None
        except OverflowError as error:
            raise UndecidedError(str(error)) from None
        except Exception as error:
            error.add_note(f"The claim was tried at {to_text(inputs)}.")
            raise
        if wrong := [tested for tested in cases if not isinstance(tested, Case)]:
            raise InputError(
                f"a claim must return cases, as in `return case(left, '<=', right)`, not {wrong[0]!r:.60}"
            )
        if not cases:
            raise UndefinedError("the function gave no case")
        return [Case(**{**tested, "inputs": {**inputs, **tested.inputs}}) for tested in cases]

    def margins(self, values: Values) -> tuple[list[Margin], float]:
        """How each of the function's cases comes out at this point, and what that cost."""
        margins = []
        for tested in self._cases(values):
            if (outcome := compare(tested.actual, tested.printed)) is None:
                raise UndecidedError("two enclosures overlap")
            left, right = (
                [to_fmpq(x) if isinstance(x, int | Fraction) else ball(x)]
                for x in (tested.actual, tested.printed)
            )
            margins.append(_margin(tested.relation, outcome, left, right))
        return margins, 1

    def case(self, values: Values, index: int) -> tuple[Case, str]:
        """One of the function's cases, with no remark."""
        return self._cases(values)[index], ""
