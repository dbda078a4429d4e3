"""The limit or the series of a formula, in each case that its hypotheses leave open."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sympy
from sympy import And, Eq, Not, Or, S, oo

from bordatheory import symbols
from bordatheory.algebra.asymptotics import Approach, Asymptote, Asymptotics
from bordatheory.algebra.branches import Branch, branches, joined, merged
from bordatheory.algebra.confirming import disagreement, is_limit, is_series
from bordatheory.algebra.facts import Facts
from bordatheory.algebra.printing import condition_text, described, sympy_text
from bordatheory.algebra.sampling import RegionSampler, is_met, own_signs
from bordatheory.algebra.splitting import BorderError, Decisions, WobbleError, in_each_case
from bordatheory.algebra.tidying import length
from bordatheory.errors import InputError, NoFormError, UndefinedError
from bordatheory.model.formula import Formula, Hypothesis, parameter_named, read_value
from bordatheory.model.specialising import as_hypotheses, sampled, specialised, with_hypotheses
from bordatheory.numerics.reading import Number, read_integer

_UNBOUNDED = (symbols.alpha, symbols.gamma)
# With a smaller exponent, a power would not be seen to fall at the sizes that can be evaluated.
_REACH = 1000


def _read_point(at: Any, x: sympy.Symbol, formula: Formula) -> sympy.Expr:
    if at is None:
        return oo if x.is_integer or x in _UNBOUNDED else S.Zero
    text = str(at).strip().lower()
    if text.lstrip("+-−") not in ("oo", "inf", "infinity", "∞"):
        return read_value(at, formula)
    if text[0] in "-−":
        raise InputError(f"for {x} → −∞, change the variable: --set {x}=-{x} --at oo")
    return oo


class _Approaching:
    """The limit or, with an order, the series."""

    def __init__(self, formula: Formula, name: str, at: Any, order: int | None) -> None:
        self.formula, self.x, self.order = specialised(formula), parameter_named(name, formula), order
        formula, x = self.formula, self.x
        if name in formula.fixed and not formula.fixed[name].has(x):
            raise InputError(f"{name} is set to {formula.fixed[name]}, so it cannot tend to anything")
        self.at = _read_point(at, x, formula).xreplace(
            {parameter_named(key, formula): value for key, value in formula.fixed.items() if key != "beta"}
        )
        if self.at.has(x) or (x.is_integer and self.at is not oo):
            raise InputError(
                f"{name} cannot tend to {self.at}" + ("; it is a whole number" if x.is_integer else "")
            )
        ranges = Facts().plus(formula.context or ())
        sides = (
            [-1] if self.at is oo else [side for side in (1, -1) if ranges.allows(side * (x - self.at) > 0)]
        )
        self.approaches = [Approach(x, self.at, side) for side in sides or [1]]
        self.motion = f"{name} → {'∞' if self.at is oo else self.at}"
        self.what = f"the {'series' if order else 'limit'} of {formula.name} as {self.motion}"
        context, present = formula.context or (), formula.expression.free_symbols | {x}
        rules = [*own_signs(x), *(c for c in context if c.has(x) and c.free_symbols <= present)]
        self.demands = [Hypothesis(condition_text(c), c) for c in rules]
        self.demands += [h for h in formula.hypotheses if h.condition.has(x)]
        self.steady = [h for h in formula.hypotheses if not h.condition.has(x)]
        self.context = tuple(c for c in context if not c.has(x))
        self.facts = with_hypotheses(Facts().plus(self.context), self.steady)
        if not (size := formula.fixed.get("m", x)).has(x, symbols.m):
            # A score's place is held against m.
            self.facts = self.facts.plus([Eq(symbols.m, size)])
        self.undecided: dict[sympy.Basic, Hypothesis] = {}

    def _is_shown(self, hypothesis: Hypothesis, asymptotics: Asymptotics) -> bool:
        """Whether it is seen to hold in the end. Raises UndefinedError if it is seen to fail."""
        try:
            if not asymptotics.holds(hypothesis.condition):
                raise UndefinedError(f"{hypothesis.text} fails as {self.motion} with the rest held fixed")
        except BorderError:
            raise
        except NoFormError:
            return False
        return True

    def _from_side(self, approach: Approach, decisions: Decisions) -> Asymptote:
        asymptotics = Asymptotics(approach, decisions)
        undecided = [h for h in self.demands if not self._is_shown(h, asymptotics)]
        if self.order is None:
            found = Asymptote(asymptotics.limit(self.formula.expression))
        else:
            found = asymptotics.series(self.formula.expression, self.order)
        self.undecided |= {
            h.condition.canonical if h.condition.is_Relational else h.condition: h for h in undecided
        }
        return found

    def _outcome(self, decisions: Decisions) -> sympy.Expr | InputError:
        """The answer in one case, from each side on which the formula has values; or why there is none."""
        ends, failures = {}, []
        for approach in self.approaches:
            try:
                ends[approach] = self._from_side(approach, decisions)
            except UndefinedError as failure:
                failures.append(failure)
            except WobbleError:
                return WobbleError(
                    f"no closed form was found for {self.what}; a floor or a sign in it keeps changing"
                )
            except NoFormError as failure:
                return failure
        if not ends:
            return failures[0]
        (approach, first), *_ = ends.items()
        if not all(_is_same(first, other, self.x, decisions) for other in ends.values()):
            return UndefinedError(
                f"the two sides of {self.at} differ; assume {self.x} > {self.at} or {self.x} < {self.at}"
            )
        return first.written(approach)

    def _confirmed(self, found: Sequence[Branch], hypotheses: Sequence[Hypothesis]) -> set[Branch]:
        """The branches that some sample bears out. A sample that speaks against one raises an error."""
        expression, test = self.formula.expression, is_series if self.order else is_limit
        demands = And(*sampled(h.condition for h in self.demands), evaluate=False)
        whole = sympy.Tuple(expression, self.at, *(value for value, _ in found))
        sampler = RegionSampler(
            [whole, demands, *(when for _, when in found)],
            [*self.context, *sampled(h.condition for h in hypotheses)],
            self.formula.fixed.get("m", symbols.m),
        )
        rounded = sorted(joined(found).atoms(sympy.floor, sympy.ceiling), key=str)
        jumps = [Eq(value.args[0], integer) for value in rounded for integer in (1, 2)]
        names = sorted({symbol.name for symbol in whole.atoms(sympy.Symbol)} - {self.x.name})
        # Samples that differ only in what the formula does not hold need one test.
        tested: dict[str, Branch] = {}
        for sample in sampler.samples([when for _, when in found], jumps, _REACH):
            own = {name: sample[name] for name in names if name in sample}
            for branch in found:
                if is_met(branch.when, sample) and (key := repr((branch, own))) not in tested:
                    verdicts = [test(expression, branch.value, a, demands, sample) for a in self.approaches]
                    if False in verdicts:
                        raise disagreement(self.what, own, whole)
                    if True in verdicts:
                        tested[key] = branch
        return set(tested.values())

    def _coverage(self, cases: Sequence[Branch], left_out: Sequence[sympy.Basic]) -> list[Hypothesis]:
        """The shorter way to say where there is an answer."""
        if not left_out:
            return []
        ways = ([Or(*(when for _, when in cases))], [Not(when) for when in left_out])
        forms = (as_hypotheses(way, self.facts) for way in ways)
        return min(forms, key=lambda form: sum(length(h.condition) for h in form))

    def result(self) -> Formula:
        cases, failures = list[Branch](), dict[sympy.Basic, InputError]()
        # Borders come last, so that each can join a neighbour whose value is right for it too.
        for outcome, when in sorted(in_each_case(self._outcome, self.facts), key=lambda o: o[1].count(Eq)):
            if isinstance(outcome, InputError):
                failures[when] = outcome
            else:
                forms = [(outcome, S.true)] if self.order else branches(outcome, self.facts.plus([when]))
                cases += [Branch(value, when & also) for value, also in forms]
        while cases:
            covered = self._coverage(cases, list(failures))
            found = merged(cases, with_hypotheses(self.facts, covered))
            found = found if found[1:] else [Branch(found[0].value, S.true)]
            confirmed = self._confirmed(found, [*self.steady, *covered])
            if confirmed == set(found):
                return self._as_formula(found, [*self.steady, *covered])
            unconfirmed = NoFormError(f"{self.what} could not be confirmed by its values, so none is given")
            failures |= {branch.when: unconfirmed for branch in found if branch not in confirmed}
            inside = And(*(h.condition for h in covered))
            cases = [Branch(branch.value, branch.when & inside) for branch in found if branch in confirmed]
        # That no form was found says less than that there is none, so it comes first.
        raise max(
            failures.values(), key=lambda failure: isinstance(failure, NoFormError), default=NoFormError()
        )

    def _remark(self, choosing: Hypothesis) -> str:
        """n/2 is whole again and again, but n**kappa may never be. The answer did not rest on either."""
        value, word = described(choosing.condition) or (self.x, "")
        if word == "whole" and not _is_often_whole(value):
            names = [name for name, given in self.formula.fixed.items() if given == value]
            subject = " = ".join([*names, text := sympy_text(value)])
            return f"{subject} is taken as real, since it need never be whole; for a whole number, use floor({text})"
        return f"it holds along any {self.x} for which {choosing.text}"

    def _as_formula(self, found: Sequence[Branch], hypotheses: Sequence[Hypothesis]) -> Formula:
        notation = self.formula.notation
        # Wholeness and parity hold only now and then, so they say which values the parameter runs through.
        choosing, lasting = sympy.sift(
            self.undecided.values(), lambda h: bool(described(h.condition)), binary=True
        )
        target = r" \to ".join(map(self.formula.printer.doprint, (self.x, self.at)))
        return replace(
            self.formula,
            printed=joined(found),
            hypotheses=(*hypotheses, *(replace(h, text=f"{h.text}, in the end") for h in lasting)),
            remarks=(
                *self.formula.remarks,
                *map(self._remark, choosing),
            ),
            moving=(*self.formula.moving, self.x),
            notation=notation if self.order else rf"\lim_{{{target}}} {notation}",
            meaning=self.what,
            context=self.context,
        )


def _is_often_whole(value: sympy.Expr) -> bool:
    """Whether it is a sum of rational multiples of whole numbers and their roots, such as n/2 or √n."""
    terms = sympy.Add.make_args(value)
    powers = (f.as_base_exp() for term in terms for f in sympy.Mul.make_args(term) if not f.is_Rational)
    return all(
        base.is_Symbol and base.is_integer and power.is_Rational and power > 0 for base, power in powers
    )


def _is_same(a: Asymptote, b: Asymptote, x: sympy.Symbol, decisions: Decisions) -> bool:
    """Two series may differ in the sign of their rest."""
    if a == b:
        return True
    if a.terms.has(oo, -oo) or b.terms.has(oo, -oo) or sympy.expand(a.rest**2 - b.rest**2) != 0:
        return False
    difference = sympy.expand(a.scale * a.terms - b.scale * b.terms)
    return difference == 0 or (not difference.has(x) and decisions.is_zero(difference))


def limit(formula: Formula, name: str, at: Any) -> Formula:
    """The formula's limit as this parameter tends to `at`."""
    return _Approaching(formula, name, at, None).result()


def series(formula: Formula, name: str, at: Any, order: Number | None) -> Formula:
    """The formula's series in this parameter about `at`, up to a rest of this order."""
    usual = 2 if _read_point(at, parameter_named(name, formula), formula) is oo else 6
    return _Approaching(
        formula, name, at, read_integer(usual if order is None else order, "order", minimum=1)
    ).result()
