"""Tries points within a budget of work, and keeps account of what was found and covered."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from bordatheory.checking.conjectures.confirming import fails_for_any_larger_error
from bordatheory.checking.conjectures.conjecture import Conjecture
from bordatheory.checking.conjectures.models import ModelFamily
from bordatheory.checking.conjectures.relations import Relation
from bordatheory.checking.conjectures.space import Values
from bordatheory.checking.conjectures.user_claims import Margin
from bordatheory.errors import LimitError, UndecidedError, UndefinedError

# A point that costs this many times the average is dear, and dear points get only a share of the work.
_DEAR = 8
_DEAR_SHARE = 0.4
_LEAST_COST = 60
_UNDECIDED_COST = 100
_REFUSED_COST = 2000
_SECANT_EVALUATIONS = 4


@dataclass(frozen=True)
class Trial:
    """A point, and how each comparison of the statement came out there."""

    values: Values
    margins: list[Margin]

    @property
    def failure(self) -> int | None:
        """The index of the first comparison that fails, if any does."""
        return next((index for index, margin in enumerate(self.margins) if not margin.holds), None)


@dataclass
class Trials:
    """The points tried so far, and the work that they took."""

    conjecture: Conjecture
    spent: float = 0
    """In about microseconds."""
    most: float = math.inf
    """No point is begun that would take the work past this."""
    witness: Trial | None = None
    passed: list[Trial] = field(default_factory=list)
    undefined: list[Values] = field(default_factory=list)
    undecided: list[tuple[Values, str]] = field(default_factory=list)
    too_costly: int = 0
    """Points that met the hypotheses, but were not evaluated."""
    inconclusive: int = 0
    """Points that fail at a lower bound on the error, but perhaps not at the error."""
    _spent_dearly: float = 0
    _known: dict[Hashable, Trial | None] = field(default_factory=dict)

    def attempt(self, values: Values | None, kept: str = "", is_free: bool = False) -> Trial | None:
        """At this point, or where the premises move it. None if that gives no case, or is too dear just now."""
        self.spent += _LEAST_COST
        if values is None or (key := (kept, *values.values())) in self._known:
            return None if values is None else self._known[key]
        cost = self.conjecture.cost(values)
        is_dear = cost > _DEAR * self.spent / (len(self._known) + 1) and bool(self.passed)
        if is_dear and not is_free and self._spent_dearly + cost > _DEAR_SHARE * self.spent:
            return None
        before = self.spent
        self._known[key] = self._judged(values, kept, cost)
        self._spent_dearly += self.spent - before if is_dear else 0
        return self._known[key]

    def at_equality(self, values: Values, relation: Relation) -> Iterator[tuple[str, Values]]:
        """Points at and beside equality, each with the name that moved. Finding them adds up the sums again."""
        self.spent += _SECANT_EVALUATIONS * self.conjecture.cost_of_sums(values)
        return self.conjecture.premises.at_equality(values, relation, set())

    def _judged(self, values: Values, kept: str, cost: float) -> Trial | None:
        premises = self.conjecture.premises
        premises.cost = 0
        if self.conjecture.space.dear_sizes and not self.conjecture.assumes_error:
            cost = self.conjecture.cost(values, with_error=False)
        elif self.spent + cost > self.most:
            self.spent += _REFUSED_COST
            return None
        try:
            if (met := premises.met(values, kept)) is None:
                return None
            if self.conjecture.space.is_too_long(met) or self.spent + self.conjecture.cost(met) > self.most:
                self.too_costly += 1
                return None
            if (key := tuple(met.values())) not in self._known:
                values, self._known[key] = met, None
                margins, times = self.conjecture.claim.margins(met)
                self.spent += self.conjecture.cost(met) * times
                self._known[key] = self._noted(Trial(met, margins))
            return self._known[key]
        except UndefinedError:
            self.undefined.append(values)
            self.spent += cost
        except (UndecidedError, LimitError) as error:
            self.undecided.append((values, str(error)))
            self.spent += cost * _UNDECIDED_COST
        finally:
            self.spent += cost * premises.cost / 2
        return None

    def _noted(self, trial: Trial) -> Trial | None:
        if trial.failure is None:
            self.passed.append(trial)
            return trial
        if self.conjecture.family is ModelFamily.HARD_BY_BOUNDS and not fails_for_any_larger_error(
            self.conjecture, trial.values, trial.failure
        ):
            self.inconclusive += 1
            return None
        self.witness = self.witness or trial
        return trial
