"""A user's statement with its assumptions, and the space in which to try it."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import sympy
from flint import fmpq

from bordatheory import symbols as core
from bordatheory.algebra.expressions import as_typed
from bordatheory.algebra.syntax import (
    Comparison,
    Condition,
    Term,
    comparisons,
    names_in,
)
from bordatheory.checking.conjectures.error_sizes import ErrorSizes, Size, error_cost, error_sizes
from bordatheory.checking.conjectures.extents import EXTENTS, Extent
from bordatheory.checking.conjectures.given_rule import GivenRule
from bordatheory.checking.conjectures.models import MODELS, ModelFamily
from bordatheory.checking.conjectures.premises import Premises
from bordatheory.checking.conjectures.quantities import BORDA_ERROR, HARD_QUANTITIES, OF_MODELS, quantities
from bordatheory.checking.conjectures.relations import (
    Decider,
    Either,
    Named,
    Requirement,
    Scope,
    calls_in,
    evaluation,
    hypothesis_relations,
    relation_of,
    requirements_of,
)
from bordatheory.checking.conjectures.space import Space, Values, error_bits, outcomes_at
from bordatheory.checking.conjectures.sums import MOST_TERMS, term_counter
from bordatheory.checking.conjectures.user_claims import FunctionClaim, TextClaim, UserClaim
from bordatheory.checking.conjectures.vocabulary import self_contained, symbol_in
from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.model.formula import Formula
from bordatheory.model.setting import SETTING_KEYS
from bordatheory.numerics.balls import at_start_precision

# What `over` may be, and the families that are searched for it.
SEARCHED = {
    "hard": (ModelFamily.HARD, ModelFamily.HARD_BY_BOUNDS),
    "plackett-luce": (ModelFamily.PLACKETT_LUCE,),
    "models": tuple(ModelFamily),
}
_MOST_PLACES = {ModelFamily.TIERS: 100, ModelFamily.HARD_BY_BOUNDS: 40}
_LONGEST_HARMONIC = 100
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_BITS_OF_A_STEP = 1000
# What a sum of harmonic numbers costs, in plain sums.
_HARMONIC = 8
# Costs, in about microseconds.
_POINT, _STEP, _PLACE, _RANKING, _CALL, _BOUND = 45, 3.5, 5, 35, 1000, 900


@at_start_precision
def _constant(term: Term) -> fmpq | None:
    with suppress(InputError):
        if not names_in(term) and isinstance(value := evaluation(term)(Scope({}, {})), fmpq):
            return value
    return None


def conjuncts(conditions: Iterable[Condition]) -> Iterator[Comparison]:
    """The comparisons that must each hold."""
    for condition in conditions:
        if isinstance(condition, Comparison):
            yield condition
        elif condition.connective == "and":
            yield from conjuncts(condition.parts)


def _names_of(requirement: Requirement) -> set[str]:
    if isinstance(requirement, Either):
        return {name for part in requirement.parts for inner in part for name in _names_of(inner)}
    return set(requirement.names)


@dataclass(frozen=True)
class Conjecture:
    """A user's statement with its assumptions, over one family of models."""

    statement: Sequence[Comparison]
    """Empty for a function."""
    function: FunctionClaim | None
    assumptions: Sequence[Condition]
    over: str
    deep: bool
    family: ModelFamily
    """The one that this object searches. `searches` has them all."""
    symbols: Mapping[str, Extent] = field(default_factory=dict)
    """Those beyond the core parameters, the user's or a formula's, before the assumptions narrow them."""
    own_formulas: Mapping[str, Formula] = field(default_factory=dict)
    rule: GivenRule | None = None
    """Its conditions are among the assumptions."""

    @property
    def searches(self) -> list["Conjecture"]:
        """A family is searched alike under each `over`, so all models include what the others would find."""
        families = [
            family
            for family in SEARCHED[self.over]
            if family is not ModelFamily.HARD_BY_BOUNDS or (BORDA_ERROR in self.names and not self.function)
        ]
        return [replace(self, family=family) for family in families] if self.has_model else [self]

    @property
    def _takes_model(self) -> bool:
        return bool(self.function and "model" in self.function.names)

    @property
    def has_model(self) -> bool:
        """Whether it says something that every model has."""
        return self._takes_model or not self.our_names.isdisjoint(OF_MODELS)

    @property
    def is_about_models(self) -> bool:
        """Whether it needs a ranking model, or a quantity of one."""
        return self.has_model or not self.our_names.isdisjoint(HARD_QUANTITIES)

    @cached_property
    def named(self) -> Named:
        """The quantities and formulas that its text may name."""
        hiding = {*self.symbols, *self.own_formulas}
        found = {name: used for name, used in quantities(self.family).items() if name not in hiding}
        for name in self.names & found.keys():
            if isinstance(used := found[name], Formula) and not hiding.isdisjoint(used.parts):
                found[name] = self_contained(used)
        return {**found, **self.own_formulas}

    @cached_property
    def terms(self) -> list[Term]:
        """Both sides of every comparison in the statement and the assumptions."""
        stated = [*self.statement, *(c for assumption in self.assumptions for c in comparisons(assumption))]
        return [side for comparison in stated for side in (comparison.left, comparison.right)]

    @cached_property
    def names(self) -> set[str]:
        """The names that those terms use."""
        return {name for term in self.terms for name in names_in(term)}

    @cached_property
    def our_names(self) -> set[str]:
        """Those of them that no symbol or formula of the user's hides."""
        return self.names - {*self.symbols, *self.own_formulas}

    @cached_property
    def formulas(self) -> dict[str, Formula]:
        """The named formulas that it uses."""
        return {
            name: used
            for name, used in self.named.items()
            if name in self.names and isinstance(used, Formula)
        }

    def _parameters_of(self, names: Iterable[str]) -> set[str]:
        return {p for name in names for p in (self.named[name].parameters if name in self.named else [name])}

    @cached_property
    def parameters(self) -> set[str]:
        """What a point must give a value to."""
        used = self._parameters_of(self.names)
        taken = set(self.function.names if self.function else ())
        used |= (taken - {"setting"}) | set(SETTING_KEYS if "setting" in taken else ())
        if "model" in used:
            used |= {"n", "m"}
            used = (used - {"model"}) | {"k", "delta"} if self.family.is_hard else used
        return used | ({"m"} if "beta" in used else set())

    @cached_property
    def _needs_error(self) -> bool:
        """A function that takes a model and a setting may well compute it."""
        takes_both = bool(self.function and {"model", "setting"} <= set(self.function.names))
        return (BORDA_ERROR in self.names or takes_both) and self.family is not ModelFamily.HARD_BY_BOUNDS

    @cached_property
    def _is_enumerated(self) -> bool:
        has_no_formula = self.has_model and self.family in (ModelFamily.TABLES, ModelFamily.PLACKETT_LUCE)
        return has_no_formula or self._needs_error or self._takes_model

    @cached_property
    def ranges(self) -> dict[str, Extent]:
        """As the assumptions leave them, whatever the search can reach."""
        extents = {name: extent for name, extent in EXTENTS.items() if name in self.parameters}
        extents |= self.symbols
        for c in conjuncts(self.assumptions):
            for name, relation, other in (
                (c.left, c.relation, c.right),
                (c.right, _MIRRORED[c.relation], c.left),
            ):
                if isinstance(name, str) and name in extents and (bound := _constant(other)) is not None:
                    extents[name] = extents[name].narrowed(relation, bound)
        if "n" in extents:
            for name in extents.keys() & {"m", "k"}:
                extents["n"] = extents["n"].narrowed(">=" if name == "m" else ">", extents[name].low)
        return extents

    @cached_property
    def sympy_symbols(self) -> dict[str, sympy.Symbol]:
        """For the proofs. A symbol has the sign that the assumptions give it, unless it would pass for an index."""
        found = {name: symbol_in(name, self.ranges[name]) for name in self.symbols}
        if found.get("t") == core.t:
            found["t"] = sympy.Symbol("t", integer=True)
        return {name: getattr(core, name) for name in EXTENTS} | found

    def _extents(self) -> dict[str, Extent]:
        if not self._is_enumerated:
            return self.ranges
        most = self._error_sizes.most_items if self._error_sizes else Limit.EXACT_ITEMS.most
        return self.ranges | {"n": self.ranges["n"].narrowed("<=", fmpq(most))}

    @cached_property
    def _requirements(self) -> list[Requirement]:
        needed = dict(pair for formula in self.formulas.values() for pair in hypothesis_relations(formula))
        assumed = (r for condition in self.assumptions for r in requirements_of(condition))
        return [*needed.values(), *assumed]

    @cached_property
    def _size_requirements(self) -> list[Requirement]:
        return [r for r in self._requirements if self._parameters_of(_names_of(r)) <= set("nmkr")]

    @at_start_precision
    def allowed_ks(self, size: Size) -> list[int]:
        """Those that no hypothesis on the sizes alone rules out."""

        def is_allowed(k: int) -> bool:
            values = {name: fmpq(value) for name, value in {**size._asdict(), "k": k}.items()}
            with suppress(InputError):
                return not Decider(values, self.named).unmet(self._size_requirements)
            return True

        return list(filter(is_allowed, range(1, size.n)))

    @cached_property
    def _error_sizes(self) -> ErrorSizes | None:
        return error_sizes(lambda size: bool(self.allowed_ks(size)), self.deep) if self._needs_error else None

    def _is_in_range(self, condition: sympy.Basic) -> bool:
        """Whether a parameter's range already says as much."""
        if not condition.is_Relational:
            return False
        condition = condition.canonical
        name, bound = str(condition.lhs), condition.rhs
        if name not in self.ranges or not bound.is_Rational or condition.rel_op == "!=":
            return False
        return self.ranges[name].narrowed(condition.rel_op, fmpq(bound.p, bound.q)) == self.ranges[name]

    @property
    def restrictions(self) -> dict[str, list[str]]:
        """For each formula that has any, the hypotheses that may narrow the statement."""
        found = {
            name: [
                hypothesis.text
                for hypothesis in formula.hypotheses
                if not all(self._is_in_range(c) for c in sympy.And.make_args(hypothesis.condition))
            ]
            for name, formula in self.formulas.items()
        }
        return {name: texts for name, texts in found.items() if texts}

    @cached_property
    def named_places(self) -> list[fmpq]:
        """The fixed places of β that it names."""
        calls = (call for term in self.terms for call in calls_in(term) if call.function == "beta")
        return [
            place
            for place in dict.fromkeys(_constant(call.arguments[0]) for call in calls)
            if place is not None
        ]

    @cached_property
    def space(self) -> Space:
        """All the points at which it can be tried."""
        return Space(
            extents=self._extents(),
            has_rule="beta" in self.parameters,
            named_places=tuple(map(int, self.named_places)),
            model=MODELS[self.family] if "model" in self.parameters else None,
            error_sizes=self._error_sizes,
            is_setting=bool(self.function or self.names - {*EXTENTS, *self.symbols}),
            is_enumerated=self._is_enumerated,
            most_places=min(_MOST_PLACES.get(self.family, Limit.PLACES.most), self._longest_rule),
            scales_delta=self.family is ModelFamily.HARD_BY_BOUNDS,
            rule=self.rule.at if self.rule else None,
            rule_symbols=tuple(sorted(self.rule.names)) if self.rule else (),
            is_in_reach=lambda values: self._terms_at(values) <= MOST_TERMS,
        )

    @property
    def _longest_rule(self) -> int:
        """A harmonic number, as in each score of Savage's rule, has about m digits."""
        is_savage = self.rule and self.rule.label == "savage"
        is_harmonic = is_savage or any(part.has(sympy.harmonic) for part in self._parts)
        return _LONGEST_HARMONIC if is_harmonic else Limit.PLACES.most

    @cached_property
    def _own_sums(self) -> sympy.Tuple:
        """The sides, and the user's formulas, that hold sums."""
        own = [self.own_formulas[name] for name in sorted(self.names & self.own_formulas.keys())]
        parts = [*map(as_typed, self.terms), *(formula.printed for formula in own)]
        parts += (hypothesis.condition for formula in own for hypothesis in formula.hypotheses)
        return sympy.Tuple(*(part for part in parts if part.has(sympy.Sum)))

    @property
    def has_sums(self) -> bool:
        """Whether the user has written a sum."""
        return bool(self._own_sums)

    @property
    def has_open_sums(self) -> bool:
        """Whether the length of one varies."""
        return any(
            end.free_symbols
            for total in self._own_sums.atoms(sympy.Sum)
            for _, *ends in total.limits
            for end in ends
        )

    @cached_property
    def _terms_at(self) -> Callable[[Values], float]:
        return term_counter(self._own_sums, self.named)

    @cached_property
    def _term_cost(self) -> float:
        parts = (total.function for total in self._own_sums.atoms(sympy.Sum))
        return _STEP * sum(1 for part in parts for _ in sympy.preorder_traversal(part))

    @cached_property
    def claim(self) -> UserClaim:
        """What is tried at each point."""
        wholes = [name for name, extent in self.symbols.items() if extent.is_whole]
        if self.function:
            return replace(self.function, wholes=wholes)
        return TextClaim(list(map(relation_of, self.statement)), self.named, wholes)

    @cached_property
    def premises(self) -> Premises:
        """What a point must meet before it is tried."""
        may_move = not (self.space.dear_sizes and self.assumes_error)
        return Premises(self.space, self._requirements, self.named, may_move)

    @cached_property
    def _parts(self) -> list[sympy.Expr]:
        parts = {part for formula in self.formulas.values() for part in (formula, *formula.parts.values())}
        return [part.printed for part in parts]

    @cached_property
    def _plain_cost(self) -> float:
        steps = sum(sympy.count_ops(part) for part in self._parts)
        steps += sum(1 for term in self.terms for _ in calls_in(term))
        return float(_POINT + _STEP * (steps + 3 * len(self.space.extents)) + (_CALL if self.function else 0))

    @cached_property
    def _sums(self) -> int:
        return sum(
            _HARMONIC if part.has(sympy.harmonic) else 1 for part in self._parts if part.has(sympy.Sum)
        )

    @cached_property
    def assumes_error(self) -> bool:
        """Whether an assumption uses Borda's error, which is costly to compute."""
        return any(BORDA_ERROR in _names_of(requirement) for requirement in self._requirements)

    def cost_of_sums(self, values: Values) -> float:
        """The part of `cost` that the user's sums take."""
        return self._term_cost * self._terms_at(values) if values else 0

    def cost(self, values: Values, with_error: bool = True) -> float:
        """Of one plain evaluation, in about microseconds. It is estimated, so that no answer depends on a clock."""
        cost = self._plain_cost + self.cost_of_sums(values)
        if "beta" in values:
            cost += (
                int(values["m"])
                * _PLACE
                * (0.02 + self._sums + isinstance(values["beta"], str) + bool(self.function))
            )
        if values and self.family in _MOST_PLACES and not self._is_enumerated:
            m, bits = int(values["m"]), int(values["m"]) * values["n"].height_bits()
            cost += m * (50 + 4 * (bits / 1000) ** 1.5) * (0.25 if self.family.is_hard else 1)
            cost += _BOUND if self.family.is_hard else 0
        if self._is_enumerated:
            cost += (700 + _RANKING * math.perm(int(values["n"]), int(values["m"]))) * (1 + self._needs_error)
        if self._needs_error and with_error:
            # The usual sizes are all cheap, so only the dear ones need the finer estimate.
            is_dear = bool(self.space.dear_sizes)
            steps = error_cost(outcomes_at(values), int(values["r"]), is_dear and values["p"] == 1)
            cost += steps * (max(1, error_bits(values) / _BITS_OF_A_STEP) if is_dear else 1)
        return cost
