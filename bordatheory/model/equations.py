"""The values of one parameter at which a formula equals something else."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import sympy
from sympy import And, Or, S

from bordatheory import symbols
from bordatheory.algebra.branches import Branch, branches, joined, merged, plain_condition
from bordatheory.algebra.confirming import are_all_roots, disagreement, is_root
from bordatheory.algebra.domain import domain, necessary_conditions, sufficient_conditions, wholeness
from bordatheory.algebra.facts import Facts, sign_facts
from bordatheory.algebra.printing import condition_text, sympy_text
from bordatheory.algebra.sampling import RegionSampler, is_met, own_signs
from bordatheory.algebra.solving import roots
from bordatheory.algebra.tidying import tidy
from bordatheory.errors import InputError, NoFormError, UndefinedError
from bordatheory.model.formula import Formula, Hypothesis, parameter_named
from bordatheory.model.point import Point
from bordatheory.model.specialising import (
    Specialising,
    as_hypotheses,
    sampled,
    specialised,
    with_hypotheses,
)
from bordatheory.numerics.enclosure import Side


class _Equation:
    """Its unknown is taken as real, so that a size can be solved for and then rounded."""

    def __init__(self, formula: Formula, name: str, equals: Any) -> None:
        self.unknown, target = (
            parameter_named(name, formula),
            Formula("the right side", equals, declared=formula.declared),
        )
        unknown = self.unknown
        if not (formula.expression - target.expression).has(unknown):
            raise InputError(f"this equation does not depend on {name}")
        self.formula, self.equals = specialised(formula), equals
        self.right = Specialising(target, self.formula.fixed, ()).result()
        self.sides = (self.formula.expression, self.right.expression)
        hypotheses = list({h.text: h for h in (*self.formula.hypotheses, *self.right.hypotheses)}.values())
        if self.right.expression.has(symbols.error) and not any(
            h.condition.has(symbols.error) for h in hypotheses
        ):
            hypotheses.append(Hypothesis("error < 1", symbols.error < 1))
        context = list(dict.fromkeys([*(self.formula.context or ()), *(self.right.context or ())]))
        self.known = with_hypotheses(Facts().plus(context), hypotheses)
        self.others = Facts().plus(c for c in self.known.conditions if not c.has(unknown))
        self.context = tuple(c for c in context if not c.has(unknown))
        self.kept = [h for h in hypotheses if not h.condition.has(unknown)]
        present = sympy.Tuple(*self.sides, *(h.condition for h in hypotheses)).free_symbols
        demands = [*(c for c in context if c.free_symbols <= present), *(h.condition for h in hypotheses)]
        # With m or k, there are two items at least.
        demands += [unknown >= 2] if unknown == symbols.n and self.known.implies(unknown >= 2) else []
        self.demands = sampled(c for c in demands if c.has(unknown))
        self.x = sympy.Dummy(
            name, real=True, positive=unknown.is_positive, nonnegative=unknown.is_nonnegative
        )

    def _candidates(self) -> Iterator[tuple[object, Branch]]:
        """Each root under a key. Those with one key hold in different cases, and so make one formula."""
        unknown, x = self.unknown, self.x
        facts = self.known.with_values({unknown: x})
        sides = [side.xreplace({unknown: x}) for side in self.sides]
        for (left, when), (right, also) in product(*(branches(side, facts) for side in sides)):
            here, number = facts.plus([when, also]), 0
            needed = [when, also, *(c.xreplace({unknown: x}) for c in self.demands)]
            defined = domain(sympy.Tuple(left, right), necessary_conditions)
            defined = [c for c in defined if c.has(x) and not here.implies(c)]
            needed += defined
            for root, real in dict.fromkeys(roots(left, right, x, here)) if here.allows() else ():
                if root == x:
                    if here.allows(real, *defined):
                        yield None, Branch(x, And(real, when, also, *defined))
                    continue
                root = tidy(root, here.plus([real]))
                if root.has(S.NaN, S.ComplexInfinity, S.ImaginaryUnit):
                    continue
                try:
                    met = And(
                        real,
                        *domain(root, sufficient_conditions),
                        *sign_facts({unknown: root}),
                        *(c.xreplace({x: root}) for c in needed),
                    )
                except TypeError:  # A condition has no value at this root.
                    continue
                if self.others.allows(met):
                    # Conditions on the unknown itself can leave a root in two branches at once.
                    yield (number, when & also if (when & also).has(x) else None), Branch(root, met)
                    number += 1

    def _cases(self, found: Sequence[Branch]) -> list[Branch]:
        cases = (
            Branch(final, when & also)
            for value, when in found
            for final, also in branches(value, self.others.plus([when]))
        )
        return [case for case in merged(cases, self.others) if case.when is not S.false]

    def _unconfirmed(self, solutions: Sequence[Sequence[Branch]], everywhere: sympy.Basic) -> list[Branch]:
        """The cases that no sample bears out. None may fail at a sample, and a scan may find no other root."""
        x, cases = self.x, [case for solution in solutions for case in solution]
        sides = [side.xreplace({self.unknown: x}) for side in self.sides]
        floor = [x >= 1] if self.unknown.is_integer and self.unknown.is_positive else []
        demands = And(
            *own_signs(x), *floor, *(c.xreplace({self.unknown: x}) for c in self.demands), evaluate=False
        )
        conditions = [*self.context, *sampled(h.condition for h in self.kept)]
        about = [*sides, demands, everywhere, *(part for case in cases for part in case)]
        sampler = RegionSampler(about, conditions, self.formula.fixed.get("m", symbols.m))
        what, unconfirmed, is_scanned = f"the solution for {self.unknown}", set(cases), False
        for sample in sampler.samples(
            [*(when for _, when in cases), *([everywhere & demands] if everywhere is not S.false else [])]
        ):
            if is_met(everywhere & demands, sample) and is_root(sides, x, x, demands, sample) is False:
                raise disagreement(what, sample, sympy.Tuple(*sides))
            sample.pop(x.name, None)
            applying = [case for case in cases if is_met(case.when, sample)]
            verdicts = {case: is_root(sides, x, case.value, demands, sample) for case in applying}
            unconfirmed -= {case for case, verdict in verdicts.items() if verdict}
            complete = are_all_roots(
                sides, x, [case.value for case in applying], demands & ~everywhere, sample
            )
            if False in (*verdicts.values(), complete):
                raise disagreement(what, sample, sympy.Tuple(*sides))
            is_scanned = is_scanned or bool(complete)
        if not is_scanned:
            raise NoFormError(f"{what} could not be confirmed by its values, so none is given")
        return [case for case in cases if case in unconfirmed]

    def solutions(self) -> list[Formula]:
        grouped = defaultdict[object, list[Branch]](list)
        for key, branch in self._candidates():
            grouped[key].append(branch)
        everywhere = plain_condition(
            Or(*(when for _, when in grouped.pop(None, []))), self.known.with_values({self.unknown: self.x})
        )
        solutions = _distinct(list(map(self._cases, grouped.values())))
        unconfirmed = self._unconfirmed(solutions, everywhere)
        solutions = [kept for found in solutions if (kept := [c for c in found if c not in unconfirmed])]
        remarks = []
        if everywhere is not S.false:
            when = condition_text(everywhere.xreplace({self.x: self.unknown}))
            remarks.append(
                f"every {self.unknown} is a root" + ("" if everywhere is S.true else f" if {when}")
            )
        if unconfirmed:
            when = condition_text(Or(*(when for _, when in unconfirmed)))
            remarks.append(f"no root could be confirmed, nor ruled out, if {when}")
        if whole := [found for found in solutions if self._may_be_whole(joined(found))]:
            return [self._as_formula(found, remarks) for found in whole]
        if remarks:
            otherwise = [] if everywhere is S.true else ["otherwise there is none"]
            raise (NoFormError if unconfirmed else UndefinedError)("; ".join([*remarks, *otherwise]))
        reason = (
            f"no {self.unknown} in its range makes {self.formula.name} equal to {sympy_text(self.sides[1])}"
        )
        real = " or ".join(
            f"{sympy_text(root)} ≈ {Point().real(Formula('root', root)).text(6)}"
            for root in map(joined, solutions)
        )
        raise UndefinedError(
            f"{reason}: {self.unknown} is whole, and would have to be {real}" if real else reason
        )

    def _may_be_whole(self, root: sympy.Expr) -> bool:
        return not (self.unknown.is_integer and root.is_number) or not is_met(~wholeness(root), {})

    def _as_formula(self, found: Sequence[Branch], remarks: Sequence[str]) -> Formula:
        name, root = self.unknown.name, joined(found)
        needed = [] if found[1:] else as_hypotheses([found[0].when], self.others)
        is_real = self.unknown.is_integer and not (root.is_number or root.is_integer)
        if is_real:
            needed.append(Hypothesis(f"{name} is taken as real, though a setting needs it whole", S.true))
        meaning = f"the {'real ' if is_real else ''}{name} at which {self.formula.name} equals {self.equals}"
        return replace(
            self.formula,
            name=f"{self.formula.name}_{name}",
            printed=root,
            hypotheses=(*self.kept, *needed),
            notation=self.formula.printer.doprint(self.unknown),
            meaning=meaning,
            remarks=tuple(remarks),
            safe=Side.NEAREST,
            context=self.context,
        )


def _distinct(solutions: Sequence[list[Branch]]) -> list[list[Branch]]:
    """A root that two routes reach, as on the border of a Max, is given once."""
    distinct: dict[object, list[Branch]] = {}
    for found in filter(None, solutions):
        key = tuple(value for value, _ in found)
        earlier = distinct.get(key, found)
        distinct[key] = [Branch(a.value, a.when | b.when) for a, b in zip(earlier, found, strict=True)]
    return list(distinct.values())


def solve(formula: Formula, name: str, equals: Any) -> list[Formula]:
    """A formula for each value of the parameter at which this one equals `equals`."""
    return _Equation(formula, name, equals).solutions()
