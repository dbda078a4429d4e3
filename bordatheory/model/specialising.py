"""A formula with some of its parameters set, and the hypotheses that then remain."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import sympy
from sympy import And, S

from bordatheory import symbols
from bordatheory.algebra.asymptotics import in_series
from bordatheory.algebra.branches import (
    closed_form,
    essential,
    plain_condition,
    upright,
    written_term_by_term,
)
from bordatheory.algebra.confirming import disagreement, have_one_value
from bordatheory.algebra.domain import domain, necessary_conditions, wholeness
from bordatheory.algebra.expressions import HeldPower, real_power, with_indices_apart
from bordatheory.algebra.facts import RANGES, SIZES, Facts, operands, sign_facts
from bordatheory.algebra.printing import condition_text, described
from bordatheory.algebra.sampling import RegionSampler, Sample, evaluator, is_met
from bordatheory.errors import ImpossibleError, InputError, UndefinedError
from bordatheory.limits import Limit
from bordatheory.model.formula import (
    YOURS,
    Formula,
    Hypothesis,
    parameter_named,
    read_assumptions,
    read_value,
)
from bordatheory.model.point import flint_scores
from bordatheory.model.scoring import FAMILIES, places_scored, scoring_label, scoring_vector
from bordatheory.model.symbolic_rule import SymbolicRule, read_rule, rule_text
from bordatheory.model.symbolic_scores import with_scores
from bordatheory.numerics.operations import whole

_PLAIN_EXPONENT = 12


class Specialising:
    """A formula and new values for its parameters."""

    def __init__(self, formula: Formula, values: Mapping[str, Any], assume: Any) -> None:
        self.formula = formula
        given = {name: value for name, value in values.items() if value is not None}
        if repeated := given.keys() & formula.fixed.keys():
            raise InputError(f"{min(repeated)} is set already, to {formula.fixed[min(repeated)]}")
        rule = given.pop("beta", formula.fixed.get("beta"))
        self.rule = None if rule is None else read_rule(rule, formula.declared)
        scores = self.rule.scores if isinstance(self.rule, SymbolicRule) else self.rule
        if isinstance(scores, tuple) and "m" not in formula.fixed:
            given.setdefault("m", len(scores))
        self.earlier = {
            parameter_named(name, formula): value for name, value in formula.fixed.items() if name != "beta"
        }
        read = {parameter_named(name, formula): read_value(value, formula) for name, value in given.items()}
        self.values = _resolved({name: value.xreplace(self.earlier) for name, value in read.items()})
        self.size = (self.earlier | self.values).get(symbols.m, symbols.m)
        if symbols.m in self.earlier:
            self.size = self.size.xreplace(self.values)
        self._check_wholeness({symbols.m: self.size})
        of_rule = []
        if isinstance(self.rule, SymbolicRule):
            if self.size != len(self.rule.points):
                raise ImpossibleError(f"beta has {len(self.rule.points)} entries, but m = {self.size}")
            of_rule = self.rule.conditions_at(self.earlier, self.values)
            scores = tuple(score.xreplace(self.earlier).xreplace(self.values) for score in self.rule.scores)
        elif self.rule is not None and self.size.is_Integer:
            Limit.PLACES.check(int(self.size))
            scoring_vector(self.rule, int(self.size))
        self.scores = scores
        self.values = {name: self._scored(value) for name, value in self.values.items()}
        self.fixed = {name: self.put(value) for name, value in self.earlier.items()} | self.values
        self._check_wholeness(self.fixed)
        self.assumed = [self.put(c.xreplace(self.earlier)) for c in read_assumptions(assume, formula)]
        self._check_held_fixed()
        self.assumed += [c for c in of_rule if not c.has(*formula.moving)]
        self.context = self._context()
        self.facts = Facts().plus([*self.context, *self.assumed])
        if not self.facts.allows():
            raise ImpossibleError("no setting has these values and meets these assumptions")

    @staticmethod
    def _check_wholeness(values: Mapping[sympy.Symbol, sympy.Expr]) -> None:
        for name, value in values.items():
            if name.is_integer and wholeness(value) is S.false:
                raise InputError(f"{name} must be a whole number, not {value}")

    def _check_held_fixed(self) -> None:
        """A limit or series took the other parameters as fixed, so they cannot be tied to its own afterwards."""
        formula = self.formula
        for x in formula.moving:
            if sympy.Tuple(*self.values.values(), *self.assumed).has(x) or (
                x in self.values and self.is_series
            ):
                raise InputError(
                    f"this is {formula.meaning}; give any value or assumption in {x} before that"
                )

    @property
    def is_series(self) -> bool:
        """Whether the formula has an O term."""
        return bool(self.formula.expression.has(sympy.Order))

    def closed(self, facts: Facts, hypotheses: Iterable[Hypothesis] = ()) -> sympy.Expr:
        """The confirmed closed form. A series only gets the values."""
        return self.plain if self.is_series else self._confirmed(closed_form(self.plain, facts), hypotheses)

    @cached_property
    def plain(self) -> sympy.Expr:
        """The formula with the values put in, and nothing else done."""
        expression = self.formula.expression
        return in_series(self.put, expression) if self.is_series else self.put(expression)

    def _scored(self, expression: sympy.Basic) -> sympy.Basic:
        return expression if self.scores is None else with_scores(expression, self.scores, self.size)

    def put(self, expression: sympy.Basic) -> sympy.Basic:
        """With the values and the rule in it."""
        for count in expression.atoms(sympy.ff, sympy.factorial, sympy.binomial):
            if (factors := count.args[-1].xreplace(self.values)).is_Integer:
                Limit.WRITTEN_FACTORS.check(int(factors), "for a number, use `bounds`")
        # A power waits until its size is known, since sympy would multiply it out at once.
        held = expression.replace(_may_be_large, lambda power: HeldPower(*power.args))
        held = with_indices_apart(held, self.formula.declared)
        return written_term_by_term(self._scored(held.xreplace(self.values))).replace(HeldPower, real_power)

    def _context(self) -> list[sympy.Basic]:
        """What every setting has. In the second paper's formulas n counts comparisons, and m does not occur."""
        known = self.formula.context
        if known is None:
            names = self.formula.parameters | {name.name for name in self.values}
            known = (*(SIZES if names & {"m", "k", "beta"} else ()), *RANGES)
        if isinstance(self.rule, str) and self.rule not in FAMILIES:
            known = (*known, self.size >= places_scored(self.rule))
        context = [condition.xreplace(self.values) for condition in known]
        for condition, now in zip(known, context, strict=True):
            if now is S.false:
                raise ImpossibleError(f"every setting has {condition_text(condition)}")
        for name, value in self.values.items():
            if S.false in (signs := list(sign_facts({name: value}))):
                raise ImpossibleError(f"{name} cannot be {value}")
            context += signs
        # The symbols of a value have their ranges too, even one that it replaces.
        used = sympy.Tuple(*self.values.values()).free_symbols
        context += [c for c in RANGES if c.free_symbols <= used]
        return [condition for condition in dict.fromkeys(context) if condition is not S.true]

    def _hypotheses(self) -> Iterator[Hypothesis]:
        # A call does not test the ranges, so a hypothesis stays that only they imply.
        facts = Facts().plus([*(c for c in self.context if c not in RANGES[1:]), *self.assumed])
        for hypothesis in self.formula.hypotheses:
            before = self.formula.written_out(hypothesis.condition)
            condition = self.put(before)
            if not self.facts.allows(condition):
                raise UndefinedError(f"{self.formula.name} ({self.formula.source}) needs {hypothesis.text}")
            if condition != before:
                yield from as_hypotheses([condition], facts)
            elif not facts.implies(condition) or Facts().implies(condition):
                yield Hypothesis(hypothesis.text, condition)

    def _lost_domain(self, value: sympy.Expr, facts: Facts) -> list[Hypothesis]:
        """What a user's expression needed for a value, and its closed form no longer shows."""
        if self.formula.source != YOURS:
            return []
        named = [part.symbol for part in self.formula.parts.values()]
        own = (
            c for c in domain(self.formula.printed, necessary_conditions) if not c.has(sympy.Implies, *named)
        )
        needed = [self.put(condition) for condition in own]
        if not facts.allows(*needed):
            raise UndefinedError(f"{self.formula.name} has no value here")
        # A call finds the conditions that are left by itself.
        return as_hypotheses(needed, facts.plus(domain(value, necessary_conditions)))

    def result(self) -> Formula:
        """The closed form with the values put in, and the hypotheses that remain."""
        own = list(self._hypotheses())
        facts = with_hypotheses(self.facts, own)
        if not facts.allows():
            raise UndefinedError(f"the hypotheses of {self.formula.name} cannot all hold here")
        value = self.closed(facts, own)
        if value.has(S.NaN, S.ComplexInfinity) or (value.is_number and value.is_extended_real is False):
            raise UndefinedError(f"{self.formula.name} has no value here")
        usual = (*SIZES, *RANGES)
        narrowed = [c for c in self.context if c not in usual and c.free_symbols <= value.free_symbols]
        stated = essential([*self.assumed, *narrowed], Facts().plus(c for c in self.context if c in usual))
        stated += [wholeness(value) for name, value in self.values.items() if name.is_integer]
        fixed = {name.name: value for name, value in self.fixed.items()}
        return replace(
            self.formula,
            printed=value,
            uses=(),
            hypotheses=(
                *(Hypothesis(condition_text(upright(c)), c) for c in stated if c is not S.true),
                *own,
                *self._lost_domain(value, facts),
            ),
            fixed=fixed | ({} if self.rule is None else {"beta": rule_text(self.rule)}),
            context=tuple(self.context),
        )

    def _own_value(self, sample: Sample) -> Any:
        """The value of the formula as it was given, at a sample of the parameters that are left."""
        before = sample | {name.name: evaluator(value)(sample) for name, value in self.values.items()}
        if isinstance(self.rule, SymbolicRule):
            before["beta"] = [evaluator(score)(sample) for score in self.scores or ()]
        elif self.rule is not None and self.formula.expression.has(symbols.beta):
            Limit.PLACES.check(size := whole(evaluator(self.size)(sample)))
            before["beta"] = flint_scores(scoring_label(self.rule), size)
        return evaluator(self.formula.expression, on_borders=False)(before)

    def _confirmed(self, value: sympy.Expr, hypotheses: Iterable[Hypothesis]) -> sympy.Expr:
        """The closed form, if it has the formula's values. If none can be computed, the values are only put in."""
        original, met = self.formula.expression, And(*(h.condition for h in hypotheses))
        if value == original and not self.values:
            return value
        whens = [when for _, when in value.args] if isinstance(value, sympy.Piecewise) else [S.true]
        are_whole = And(*(wholeness(given) for name, given in self.values.items() if name.is_integer))
        about = [original, value, met, self.size, *self.values.values()]
        about += self.scores or () if isinstance(self.rule, SymbolicRule) else ()
        sampler = RegionSampler(about, sampled(self.facts.conditions), self.size)
        is_confirmed = False
        for sample in sampler.samples([met & when for when in whens], [are_whole]):
            if not is_met(met, sample):
                continue
            own, form = partial(self._own_value, sample), partial(evaluator(value), sample)
            agrees = have_one_value(own, form, may_lack_value=not is_met(are_whole, sample))
            if agrees is False:
                raise disagreement(f"the closed form of {self.formula.name}", sample, value)
            is_confirmed = is_confirmed or bool(agrees)
        return value if is_confirmed else self.plain


def _may_be_large(part: sympy.Basic) -> bool:
    return bool(part.is_Pow and not (part.exp.is_Rational and abs(part.exp) <= _PLAIN_EXPONENT))


def _resolved(values: dict[sympy.Symbol, sympy.Expr]) -> dict[sympy.Symbol, sympy.Expr]:
    """With each value put into the others. One that names its own parameter, as in p = p/2, changes the variable."""
    plain = [name for name, value in values.items() if not value.has(name)]
    for name in plain:
        if values[name].has(name):
            raise InputError(f"the value of {name} depends on itself, through the other values")
        values = {other: value.xreplace({name: values[name]}) for other, value in values.items()}
    return values


def is_wholeness(condition: sympy.Basic) -> bool:
    """Whether the condition says that something is a whole number."""
    return (found := described(condition)) is not None and found[1] == "whole"


def sampled(conditions: Iterable[sympy.Basic]) -> list[sympy.Basic]:
    """Those that a sample must meet. A value such as log n is never whole, yet its form can be tested."""
    return [condition for condition in conditions if not is_wholeness(condition)]


def with_hypotheses(facts: Facts, hypotheses: Iterable[Hypothesis]) -> Facts:
    """Only the short ones, since z3 would be slow on the others."""
    return facts.plus(
        h.condition for h in hypotheses if not h.condition.has(sympy.Piecewise, sympy.ff, sympy.binomial)
    )


def as_hypotheses(conditions: Iterable[sympy.Basic], facts: Facts) -> list[Hypothesis]:
    """In plain form, less what the facts imply."""
    parts = (part for condition in conditions for part in operands(condition))
    plain = (
        p for part in parts for p in operands(part if is_wholeness(part) else plain_condition(part, facts))
    )
    return [Hypothesis(condition_text(condition), condition) for condition in essential(plain, facts)]


def specialised(formula: Formula) -> Formula:
    """The formula as a closed form, which it may be already."""
    return formula if formula.context is not None else Specialising(formula, {}, ()).result()
