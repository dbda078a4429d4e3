"""A formula with some parameters set, in a limit, as a series, or solved; each with the hypotheses that remain."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, TypeVar

import sympy
from sympy import And, Or, S, oo

from bordatheory import symbols
from bordatheory.algebra.asymptotics import Approach, in_the_end
from bordatheory.algebra.branches import (
    Branch,
    branches,
    closed_form,
    essential,
    joined,
    plain_condition,
    upright,
    written_term_by_term,
)
from bordatheory.algebra.domain import domain
from bordatheory.algebra.facts import SIZES, Facts, sign_facts
from bordatheory.algebra.printing import PaperPrinter, condition_text, sympy_text
from bordatheory.algebra.solving import roots
from bordatheory.algebra.tidying import tidy
from bordatheory.errors import ImpossibleError, InputError, NoFormError, UndefinedError
from bordatheory.limits import Limit
from bordatheory.model.formula import Formula, Hypothesis, parameter_named, read_hypotheses
from bordatheory.model.scoring import FAMILIES, places_scored, read_scoring, scoring_label, scoring_vector
from bordatheory.model.symbolic_scores import with_scores
from bordatheory.numerics.reading import Number, read_integer
from bordatheory.work.deadline import within

Result = TypeVar("Result")

_SECONDS = 8
_UNBOUNDED = (symbols.alpha, symbols.gamma)
_GAVE_UP = (
    NotImplementedError,
    sympy.PoleError,
    sympy.PolynomialError,
    ValueError,
    TypeError,
    RecursionError,
)


def _attempt(what: str, work: Callable[[], Result]) -> Result:
    try:
        found = within(_SECONDS, work)
    except _GAVE_UP as error:
        if isinstance(error, InputError) and not isinstance(error, NoFormError):
            raise
        raise NoFormError(f"no closed form was found for {what}; set or assume more") from None
    if found is None:
        raise NoFormError(f"no closed form was found for {what} in {_SECONDS} seconds; set or assume more")
    return found


class _Specialising:
    """A formula and new values for its parameters."""

    def __init__(self, formula: Formula, values: Mapping[str, Any], assume: Any) -> None:
        self.formula = formula
        given = {name: value for name, value in values.items() if value is not None}
        if repeated := given.keys() & formula.fixed.keys():
            raise InputError(f"{min(repeated)} is set already, to {formula.fixed[min(repeated)]}")
        self.rule = (
            read_scoring(rule) if (rule := given.pop("beta", formula.fixed.get("beta"))) is not None else None
        )
        if isinstance(self.rule, tuple) and "m" not in formula.fixed:
            given.setdefault("m", len(self.rule))
        self.earlier = {
            self._parameter(name): value for name, value in formula.fixed.items() if name != "beta"
        }
        read = {self._parameter(name): self._value(value, name) for name, value in given.items()}
        numbers = {name: value for name, value in read.items() if value.is_number}
        self.values = {name: value.xreplace(self.earlier).xreplace(numbers) for name, value in read.items()}
        self.size = self.values.get(symbols.m, self.earlier.get(symbols.m, symbols.m))
        if self.rule is not None and self.size.is_Integer:
            Limit.PLACES.check(int(self.size))
            scoring_vector(self.rule, int(self.size))
        self.values = {name: self._scored(value) for name, value in self.values.items()}
        self.assumed = [
            self.put(formula.written_out(h.condition).xreplace(self.earlier))
            for h in _written(assume, formula)
        ]
        self.context = self._context()
        self.facts = Facts().plus([*self.context, *self.assumed])
        if not self.facts.allows():
            raise ImpossibleError("no setting has these values and meets these assumptions")

    def _parameter(self, name: str) -> sympy.Symbol:
        return parameter_named(name, self.formula)

    def _value(self, value: Any, name: str) -> sympy.Expr:
        read = Formula("value", value).expression
        if read.is_number and name in ("n", "m", "k", "tolerance"):
            read_integer(str(read), name)
        return read

    def _scored(self, expression: sympy.Basic) -> sympy.Basic:
        return expression if self.rule is None else with_scores(expression, self.rule, self.size)

    def put(self, expression: sympy.Basic) -> sympy.Basic:
        for count in expression.atoms(sympy.ff, sympy.factorial, sympy.binomial):
            if (factors := count.args[-1].xreplace(self.values)).is_Integer:
                Limit.WRITTEN_FACTORS.check(int(factors), "for a number, use `bounds`")
        return written_term_by_term(self._scored(expression.xreplace(self.values)))

    def _context(self) -> list[sympy.Basic]:
        """What every setting has. In the second paper's formulas n counts comparisons, and m does not occur."""
        known = self.formula.context
        if known is None:
            names = self.formula.parameters | {name.name for name in self.values}
            known = (*(SIZES if names & {"m", "k", "beta"} else ()), symbols.p <= 1)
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
        return [condition for condition in context if condition is not S.true]

    def hypotheses(self) -> Iterator[Hypothesis]:
        for hypothesis in self.formula.hypotheses:
            before = self.formula.written_out(hypothesis.condition)
            condition = self.put(before)
            if not self.facts.allows(condition):
                raise UndefinedError(f"{self.formula.name} ({self.formula.source}) needs {hypothesis.text}")
            if condition != before:
                yield from _as_hypotheses([condition], self.facts)
            elif not self.facts.implies(condition) or Facts().implies(condition):
                yield Hypothesis(hypothesis.text, condition)

    def result(self) -> Formula:
        own = list(self.hypotheses())
        facts = _with_hypotheses(self.facts, own)
        if not facts.allows():
            raise UndefinedError(f"the hypotheses of {self.formula.name} cannot all hold here")
        value = closed_form(self.put(self.formula.expression), facts)
        if value.has(S.NaN, S.ComplexInfinity):
            raise UndefinedError(f"{self.formula.name} has no value here")
        usual = (*SIZES, symbols.p <= 1)
        narrowed = [c for c in self.context if c not in usual and c.free_symbols <= value.free_symbols]
        stated = essential([*self.assumed, *narrowed], Facts().plus(c for c in self.context if c in usual))
        fixed = {name.name: value.xreplace(self.values) for name, value in self.earlier.items()}
        fixed |= {name.name: value for name, value in self.values.items()}
        return replace(
            self.formula,
            printed=value,
            uses=(),
            hypotheses=(*(Hypothesis(condition_text(upright(c)), c) for c in stated), *own),
            fixed=fixed | ({} if self.rule is None else {"beta": scoring_label(self.rule)}),
            context=tuple(self.context),
        )


def _written(assume: Any, formula: Formula) -> list[Hypothesis]:
    hypotheses, used = read_hypotheses(assume, formula.expression)
    whole = Formula("assumed", 0, uses=used)
    return [Hypothesis(h.text, whole.written_out(h.condition)) for h in hypotheses]


def _with_hypotheses(facts: Facts, hypotheses: Iterable[Hypothesis]) -> Facts:
    """Only the short ones, since z3 would be slow on the others."""
    return facts.plus(
        h.condition for h in hypotheses if not h.condition.has(sympy.Piecewise, sympy.ff, sympy.binomial)
    )


def _as_hypotheses(conditions: Iterable[sympy.Basic], facts: Facts) -> list[Hypothesis]:
    plain = (
        part
        for c in conditions
        for whole in And.make_args(c)
        for part in And.make_args(plain_condition(whole, facts))
    )
    return [Hypothesis(condition_text(condition), condition) for condition in essential(plain, facts)]


def specialise(formula: Formula, values: Mapping[str, Any], assume: Any = ()) -> Formula:
    return _attempt(formula.name, lambda: _Specialising(formula, values, assume).result())


def substituted(formula: Formula, values: Mapping[str, Any], assume: Any) -> sympy.Expr:
    """Without regard to the hypotheses. Where time runs out, the values are only put in."""
    given = _Specialising(formula, values, assume)
    plain = given.put(formula.expression)
    found = within(_SECONDS, lambda: closed_form(plain, given.facts))
    return plain if found is None else found


def _from_branches(
    formula: Formula, found: Sequence[Branch], facts: Facts, hypotheses: Sequence[Hypothesis], **changes: Any
) -> Formula:
    conditions = defaultdict[sympy.Expr, list[sympy.Basic]](list)
    for value, when in found:
        known = facts.plus([when])
        for final, also in [(value, S.true)] if value.has(sympy.Order) else branches(value, known):
            conditions[final].append(when & also)
    if not conditions:
        raise NoFormError
    merged = [Branch(value, plain_condition(Or(*whens), facts)) for value, whens in conditions.items()]
    needed = _as_hypotheses([merged[0].when], facts) if len(merged) == 1 else []
    return replace(formula, printed=joined(merged), hypotheses=(*hypotheses, *needed), **changes)


def _approached(formula: Formula, name: str, at: Any, order: int | None) -> Formula:
    """The limit or, with an order, the series."""
    formula, x = _Specialising(formula, {}, ()).result(), parameter_named(name, formula)
    if name in formula.fixed:
        raise InputError(f"{name} is set to {formula.fixed[name]}, so it cannot tend to anything")
    point = (oo if x.is_integer or x in _UNBOUNDED else S.Zero) if at is None else _read_point(at)
    context = formula.context or ()
    facts = _with_hypotheses(Facts().plus(context), formula.hypotheses)
    sides = [-1] if point is oo else [side for side in (1, -1) if facts.allows(side * (x - point) > 0)]
    if not sides or (x.is_integer and point is not oo):
        raise InputError(f"{name} cannot tend to {point}" + "; it is a whole number" * bool(x.is_integer))
    present = formula.expression.free_symbols | {x}
    rules = [Hypothesis(condition_text(c), c) for c in context if c.has(x) and c.free_symbols <= present]
    others = Facts().plus(c for c in facts.conditions if not c.has(x))
    results = []
    for approach in (Approach(x, point, side) for side in sides):
        hypotheses = [
            kept for h in (*rules, *formula.hypotheses) for kept in _lasting(h, approach, facts, others)
        ]
        found = in_the_end(formula.expression, facts, approach, order)
        target = PaperPrinter({}).doprint(x) + r" \to " + sympy.latex(point)
        end = "∞" if point is oo else point
        changes = {
            "notation": formula.notation if order else rf"\lim_{{{target}}} {formula.notation}",
            "meaning": f"the {'series' if order else 'limit'} of {formula.name} as {name} → {end}",
            "context": tuple(c for c in context if not c.has(x)),
        }
        results.append(
            _from_branches(formula, found, _with_hypotheses(others, hypotheses), hypotheses, **changes)
        )
    above, below = (
        result.printed.replace(sympy.Order, lambda *_: S.Zero) for result in (results[0], results[-1])
    )
    if above != below and sympy.expand(above - below) != 0:
        raise UndefinedError(f"the two sides of {point} differ; assume {name} > {point} or {name} < {point}")
    return results[0]


def _read_point(at: Any) -> sympy.Expr:
    return oo if str(at).strip().lower() in ("oo", "inf", "infinity", "∞") else Formula("at", at).expression


def _lasting(hypothesis: Hypothesis, approach: Approach, facts: Facts, others: Facts) -> list[Hypothesis]:
    """What the hypothesis asks of the other parameters."""
    if not hypothesis.condition.has(approach.parameter):
        return [hypothesis]
    try:
        lasting = approach.eventually(
            hypothesis.condition, Facts().plus(c for c in facts.conditions if c != hypothesis.condition)
        )
    except _GAVE_UP:
        return [replace(hypothesis, text=f"{hypothesis.text}, in the end")]
    if not others.allows(lasting):
        raise UndefinedError(
            f"{hypothesis.text} fails as {approach.parameter} → {approach.at} with the rest held fixed"
        )
    return _as_hypotheses([lasting], others)


def limit(formula: Formula, name: str, at: Any) -> Formula:
    return _attempt(f"the limit of {formula.name} in {name}", partial(_approached, formula, name, at, None))


def series(formula: Formula, name: str, at: Any, order: Number | None) -> Formula:
    at_infinity = parameter_named(name, formula).is_integer
    terms = read_integer((2 if at_infinity else 6) if order is None else order, "order", minimum=1)
    return _attempt(f"the series of {formula.name} in {name}", partial(_approached, formula, name, at, terms))


def _solutions(formula: Formula, name: str, equals: Any) -> list[Formula]:
    unknown, target = parameter_named(name, formula), Formula("equals", equals)
    if not (formula.expression - target.expression).has(unknown):
        raise InputError(f"this equation does not depend on {name}")
    formula = _Specialising(formula, {}, ()).result()
    right = _Specialising(target, formula.fixed, ()).result()
    # A root need not be whole.
    x = sympy.Dummy(name, positive=unknown.is_positive or None, nonnegative=unknown.is_nonnegative, real=True)
    hypotheses = [
        *formula.hypotheses,
        *(h for h in right.hypotheses if h.text not in [g.text for g in formula.hypotheses]),
    ]
    if right.expression.has(symbols.error) and not any(h.condition.has(symbols.error) for h in hypotheses):
        hypotheses.append(Hypothesis("error < 1", symbols.error < 1))
    known = _with_hypotheses(Facts().plus(formula.context or ()), hypotheses)
    facts, others = (
        known.with_values({unknown: x}),
        Facts().plus(c for c in known.conditions if not c.has(unknown)),
    )
    present = (formula.expression - right.expression).free_symbols
    demands = [c for c in formula.context or () if c.free_symbols <= present] + [
        h.condition for h in hypotheses
    ]
    demands = [c.xreplace({unknown: x}) for c in demands if c.has(unknown)]
    grouped = defaultdict[object, list[Branch]](list)
    sides = (branches(side.expression.xreplace({unknown: x}), facts) for side in (formula, right))
    for (left, when), (value, also) in product(*sides):
        here, number = facts.plus([when, also]), 0
        for root, real in dict.fromkeys(roots(left, value, x, here)) if here.allows() else ():
            root = tidy(root, here.plus([real]))
            met = And(
                real,
                *domain(root),
                *sign_facts({unknown: root}),
                *(c.xreplace({x: root}) for c in (when, also, *demands)),
            )
            if others.allows(met):
                # Conditions on the unknown itself can leave a root in two branches at once.
                grouped[number, when & also if (when & also).has(x) else None].append(Branch(root, met))
                number += 1
    if not grouped:
        raise UndefinedError(
            f"no {name} in its range makes {formula.name} equal to {sympy_text(right.expression)}"
        )
    changes = {
        "name": f"{formula.name}_{name}",
        "notation": PaperPrinter({}).doprint(unknown),
        "meaning": f"the {'real ' * bool(unknown.is_integer)}{name} at which {formula.name} equals {equals}",
        "safe": "nearest",
        "context": tuple(c for c in formula.context or () if not c.has(unknown)),
    }
    kept = [h for h in hypotheses if not h.condition.has(unknown)]
    return [_from_branches(formula, found, others, kept, **changes) for found in grouped.values()]


def solve(formula: Formula, name: str, equals: Any) -> list[Formula]:
    return _attempt(f"{name} in {formula.name} = {equals}", partial(_solutions, formula, name, equals))
