"""A user's comparisons and the formulas' hypotheses, made ready to decide at any point."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy
from flint import fmpq

from bordatheory.algebra.expressions import as_typed
from bordatheory.algebra.syntax import Call, Comparison, Condition, Term, names_in
from bordatheory.checking.conjectures.extents import EXTENTS
from bordatheory.checking.conjectures.quantities import Computed
from bordatheory.checking.conjectures.rules import rule_scores
from bordatheory.checking.conjectures.space import Values
from bordatheory.errors import InputError, UndecidedError, UndefinedError
from bordatheory.model.formula import Formula
from bordatheory.numerics import huge, identities
from bordatheory.numerics.balls import START_BITS, sign, working_precision
from bordatheory.numerics.compiler import Compiled, compile_expression
from bordatheory.numerics.operations import ACCEPTED_SIGNS, harmonic

Named = Mapping[str, Formula | Computed]

_ARITHMETICS = [{"harmonic": harmonic, **table} for table in (huge.FUNCTIONS, identities.FUNCTIONS)]
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MOST_BITS = 12_000
_HIGHEST_ORDER = 5
# What a finer evaluation costs, in plain ones.
_BITS_PER_COST = 500
_EXACT_COST = 15


class Scope(dict[str, Any]):
    """The values at one point, in one arithmetic and at one precision. A quantity is computed when it is read."""

    def __init__(self, values: Values, named: Named, is_exact: bool = False) -> None:
        super().__init__(item for item in values.items() if item[0] != "beta")
        self._values, self._named, self.is_exact = values, named, is_exact

    def __missing__(self, name: str) -> Any:
        if name == "beta":
            self[name] = rule_scores(self._values[name], int(self["m"]))
        elif isinstance(quantity := self._named[name], Computed):
            self[name] = quantity.value(self._values)
        else:
            self[name] = compiled(quantity.printed)(self)
        return self[name]


Evaluation = Callable[[Scope], Any]


@lru_cache(maxsize=4096)
def compiled(expression: sympy.Basic) -> Evaluation:
    """The expression as a function of a scope, in that scope's arithmetic."""
    forms: list[Compiled] = [compile_expression(expression, functions) for functions in _ARITHMETICS]
    return lambda scope: forms[scope.is_exact](scope)


def evaluation(term: Term) -> Evaluation:
    """The text as it stands: sympy would cancel a term that has no value."""
    return compiled(as_typed(term))


def _summands(term: Term) -> Iterator[Term]:
    match term:
        case Call("Add", parts):
            yield from (summand for part in parts for summand in _summands(part))
        case Call("Mul", (Fraction() as factor, Call("Add") as total)):
            yield from (Call("Mul", (factor, summand)) for summand in _summands(total))
        case _:
            yield term


def total(values: Sequence[Any]) -> Any:
    """The rationals are added first, so that they cancel before they swamp a small rest."""
    return sum(sorted(values, key=lambda value: not isinstance(value, fmpq)), fmpq(0))


@dataclass(frozen=True, eq=False)
class Relation:
    """A comparison of two sums, ready to be evaluated."""

    left: Sequence[Evaluation]
    """Each side is a sum."""
    relation: str
    right: Sequence[Evaluation]
    names: frozenset[str]
    places: tuple[Evaluation, ...] = ()
    """Those of β that it names."""

    def terms(self, scope: Scope) -> tuple[list[Any], list[Any]]:
        """The values of the terms on each side."""
        return [term(scope) for term in self.left], [term(scope) for term in self.right]

    def difference(self, scope: Scope) -> Any:
        """The left side less the right."""
        left, right = self.terms(scope)
        return total([*left, *(-value for value in right)])


@dataclass(frozen=True)
class Either:
    """At least one of the parts holds, and each part is a list of requirements."""

    parts: Sequence[Sequence["Requirement"]]


Requirement = Relation | Either


def calls_in(term: Term) -> Iterator[Call]:
    """Every call of a function in the term, outside the bodies of its sums."""
    if isinstance(term, Call):
        yield term
        arguments = term.arguments[2:] if term.function == "Sum" else term.arguments
        yield from (call for argument in arguments for call in calls_in(argument))


def relation_of(comparison: Comparison, is_negated: bool = False) -> Relation:
    """The comparison, or its negation, ready to be evaluated."""
    sides = comparison.left, comparison.right
    left, right = (list(map(evaluation, _summands(side))) for side in sides)
    places = (call.arguments[0] for side in sides for call in calls_in(side) if call.function == "beta")
    relation = _OPPOSITES[comparison.relation] if is_negated else comparison.relation
    names = frozenset(names_in(sides[0]) | names_in(sides[1]))
    return Relation(left, relation, right, names, tuple(map(evaluation, dict.fromkeys(places))))


def requirements_of(condition: Condition, is_negated: bool = False) -> list[Requirement]:
    """The condition, or its negation, as requirements that must all hold."""
    if isinstance(condition, Comparison):
        return [relation_of(condition, is_negated)]
    parts = [requirements_of(part, is_negated != (condition.connective == "not")) for part in condition.parts]
    if condition.connective == ("and" if is_negated else "or"):
        return [Either(parts)]
    return [requirement for part in parts for requirement in part]


def _requirement(condition: sympy.Basic) -> Requirement:
    if isinstance(condition, sympy.Or):
        return Either([[_requirement(part)] for part in condition.args])
    if isinstance(condition, sympy.And):
        return Either([list(map(_requirement, condition.args))])
    if condition in (sympy.true, sympy.false):
        return _requirement(sympy.Eq(int(bool(condition)), 1, evaluate=False))
    if not condition.is_Relational:
        raise InputError(f"cannot evaluate the hypothesis {condition}")
    names = frozenset(symbol.name for symbol in condition.free_symbols if isinstance(symbol, sympy.Symbol))
    return Relation([compiled(condition.lhs)], condition.rel_op, [compiled(condition.rhs)], names)


def hypothesis_relations(formula: Formula) -> Iterator[tuple[sympy.Basic, Requirement]]:
    """Each part of the formula's hypotheses, as written and ready to be evaluated."""
    for hypothesis in formula.hypotheses:
        for part in sympy.ordered(sympy.And.make_args(hypothesis.condition)):
            yield part, _requirement(part if part.is_Relational else sympy.to_nnf(part, simplify=False))


class Decider:
    """Decides relations at one point: by balls, then by finer ones, then exactly. It counts what that costs."""

    def __init__(self, values: Values, named: Named) -> None:
        self._values, self._named = values, named
        self.scope, self.cost = Scope(values, named), 1.0
        """The scope is for the starting precision, which the caller sets."""

    @property
    def fine_bits(self) -> int:
        """Enough to see a term of the third order in the smallest number."""
        rule = self._values.get("beta", ())
        numbers = [*self._values.values(), *([] if isinstance(rule, str) else (score for _, score in rule))]
        height = max((x.height_bits() for x in numbers if isinstance(x, fmpq)), default=0)
        return int(min(2 * START_BITS + 3 * height, _MOST_BITS))

    def evaluate_at_precision(self, compute: Evaluation, bits: int, is_exact: bool = False) -> Any:
        """The value at so many bits, in balls or exactly. Its cost is added to `cost`."""
        self.cost += (1 + (bits / _BITS_PER_COST) ** 1.5) * (2 if is_exact else 1) + (
            _EXACT_COST if is_exact else 0
        )
        with working_precision(bits):
            if is_exact:
                return identities.exactly(lambda: compute(Scope(self._values, self._named, is_exact=True)))
            return compute(Scope(self._values, self._named))

    def sign(self, relation: Relation) -> int:
        """Of the left side less the right. It may raise UndefinedError, UndecidedError or LimitError."""

        def decided(scope: Scope) -> int:
            return sign(relation.difference(scope))

        with suppress(UndecidedError):
            return decided(self.scope)
        for is_exact in (False, True):
            with suppress(UndecidedError):
                return int(self.evaluate_at_precision(decided, self.fine_bits, is_exact))
        # A product of several extreme symbols is longer than any of them.
        own = (x for name, x in self._values.items() if name not in EXTENTS and isinstance(x, fmpq))
        bits = _HIGHEST_ORDER * sum(x.height_bits() for x in own)
        return int(self.evaluate_at_precision(decided, min(max(bits, _MOST_BITS), 4 * _MOST_BITS)))

    def unmet(self, requirements: Sequence[Requirement]) -> list[Relation]:
        """Relations that would mend the first requirement that fails. One that has no value fails."""
        for requirement in requirements:
            if isinstance(requirement, Either):
                failing = []
                for part in requirement.parts:
                    failing.append(self.unmet(part))
                    if not failing[-1]:
                        break
                else:
                    return [relation for relations in failing for relation in relations]
            else:
                with suppress(UndefinedError):
                    if self.sign(requirement) in ACCEPTED_SIGNS[requirement.relation]:
                        continue
                return [requirement]
        return []
