"""Looks for a proof of a user's statement, by z3 and by bisection, and confirms it on the text itself."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import ClassVar

import sympy
from sympy import And, Eq, Ge, Implies, Le, Or

from bordatheory import symbols
from bordatheory.algebra.branches import branches, upright, written_term_by_term
from bordatheory.algebra.domain import OwnConditions, domain, necessary_conditions, sufficient_conditions
from bordatheory.algebra.expressions import condition_to_sympy, sum_over, to_sympy
from bordatheory.algebra.facts import SIZES, Facts
from bordatheory.algebra.lemmas import THOROUGH, proves
from bordatheory.algebra.printing import condition_text
from bordatheory.algebra.syntax import Call, Comparison, Term
from bordatheory.checking.claim import ProofKind
from bordatheory.checking.conjectures.bisection import Bisection
from bordatheory.checking.conjectures.conjecture import Conjecture, conjuncts
from bordatheory.checking.conjectures.extents import EXTENTS, Extent
from bordatheory.checking.conjectures.models import ModelFamily
from bordatheory.checking.conjectures.quantities import BORDA_ERROR, HARD_QUANTITIES
from bordatheory.checking.conjectures.relations import calls_in
from bordatheory.checking.conjectures.search import edge_trials
from bordatheory.checking.conjectures.sums import summed_polynomials, termwise
from bordatheory.checking.conjectures.trials import Trials
from bordatheory.errors import InputError
from bordatheory.model.symbolic_scores import with_scores
from bordatheory.numerics.balls import at_start_precision
from bordatheory.numerics.compiler import sum_parts

# In about microseconds.
_CONFIRMING_WORK = 2e5
_WHERE_DEFINED = "wherever each term has a value"
_TOP, _REST = sympy.symbols("score_top score_rest", nonnegative=True, cls=sympy.Dummy)
# All that a proof knows of an arbitrary model.
_SCORES = {"score_top": _TOP, "score_rest": _REST, "gap": _TOP - _REST}
_SCORE_FACTS = (Le(symbols.beta[symbols.m], _REST), Le(_REST, _TOP), Le(_TOP, 1))
_SHOWN = {score: sympy.Symbol(score.name) for score in (_TOP, _REST)}
_SMALL_SIZES = (2, 3)
# sympy's work on a closed form has no count of steps, so a long expression is not begun.
_MOST_OPERATIONS = {False: 260, True: 1000}
_COUNTS = ("binomial", "FallingFactorial", "factorial")
_GAVE_UP = (
    InputError,
    NotImplementedError,
    TypeError,
    ValueError,
    OverflowError,
    RecursionError,
    sympy.PolynomialError,
)


@dataclass(frozen=True)
class Argument:
    """What was proved of a user's statement, and how."""

    method: str = ""
    """Empty if nothing is proved."""
    part: str = ""
    """What the proof is restricted to, in words."""
    region: tuple[Comparison, ...] = ()
    """The same, as far as it restricts the parameters."""
    needs_values: bool = False
    """Whether it leaves out the points where a term has no value."""
    rests_on: tuple[str, ...] = ()
    remark: str = ""

    kind: ClassVar[ProofKind] = ProofKind.SOLVER
    given: ClassVar[tuple[str, ...]] = ()

    @property
    def is_whole(self) -> bool:
        """Whether it covers the whole range."""
        return bool(self.method and not self.part)

    def failure_reason(self, *_: object, **__: object) -> str | None:
        """Why it is no proof of the whole statement, or None if it is one."""
        said = f"Proved {self.part}. {self.remark}" if self.part else self.remark or "No proof was found."
        return None if self.is_whole else said.strip()


def _range(symbol: sympy.Symbol, extent: Extent) -> Iterator[sympy.Basic]:
    """Beyond the symbol's own sign."""
    if extent.is_whole and extent.low is not None:
        yield symbol >= int(extent.low)
    if extent.high is not None:
        yield symbol <= int(extent.high) if extent.has_high else symbol < int(extent.high)


def _is_in_sum(condition: sympy.Basic) -> bool:
    return isinstance(condition, Implies) and any(index.is_integer for index in condition.atoms(sympy.Dummy))


def _holds_in_sum(condition: sympy.Basic, premises: Sequence[sympy.Basic]) -> bool:
    """The index's range is a premise, since β has no entry outside it."""
    if isinstance(condition, Implies):
        return _holds_in_sum(condition.args[1], [*premises, condition.args[0]])
    return proves([condition], premises)


def _score(points: Sequence[sympy.Expr], place: sympy.Expr) -> sympy.Expr:
    """Outside the places it is arbitrary, since the conditions for a value cover that."""
    inner = ((point / points[0], Eq(place, at)) for at, point in enumerate(points[:-1], 1))
    return sympy.Piecewise(*inner, (points[-1] / points[0], True))


@dataclass
class _Prover:
    conjecture: Conjecture
    is_defined: bool
    """Whether each term had a value at every point of the search."""

    @cached_property
    def _names(self) -> dict[str, sympy.Expr]:
        written = {name: self._in_symbols(used.expression) for name, used in self.conjecture.formulas.items()}
        return _SCORES | self.conjecture.sympy_symbols | written

    def _in_symbols(self, part: sympy.Basic) -> sympy.Basic:
        """Two formulas may give one name different signs, so each gets the statement's symbol."""
        named = self.conjecture.sympy_symbols
        free = (s for s in part.free_symbols if isinstance(s, sympy.Symbol))
        return part.xreplace({s: named[s.name] for s in free if s.name in self.conjecture.symbols})

    def _specialised(self, part: sympy.Basic) -> sympy.Basic:
        """With the given rule put in, and the user's sums written out where that can be done."""
        rule, extents = self.conjecture.rule, self.conjecture.space.extents
        if not (rule or self.conjecture.has_sums):
            return part
        fixed = {
            self._names[name]: sympy.Integer(str(extent.low))
            for name, extent in extents.items()
            if extent.is_fixed and extent.is_whole
        }
        part = written_term_by_term(part.xreplace(fixed))
        part = part.replace(lambda x: isinstance(x, sympy.Sum), lambda x: sum_over(*sum_parts(x)))
        if rule and rule.points:
            points = [to_sympy(point, self._names).xreplace(fixed) for point in rule.points]
            part = part.replace(lambda x: isinstance(x, sympy.Indexed), lambda x: _score(points, *x.indices))
        elif rule:
            part = with_scores(part, rule.label, symbols.m.xreplace(fixed))
        return summed_polynomials(part)

    def _conditions_of_sum(
        self, total: Call, own: OwnConditions, names: Mapping[str, sympy.Expr]
    ) -> Iterator[sympy.Basic]:
        """Each holds for every value of an index that is new to the proof."""
        body, name, *ends = total.arguments
        (first, last), index = (to_sympy(end, names) for end in ends), sympy.Dummy(integer=True)
        if not (first.is_integer and last.is_integer):
            raise NotImplementedError
        for condition in self._conditions(body, own, {**names, str(name): index}):
            yield Implies(And(Ge(index, first), Le(index, last)), condition)

    def _conditions(
        self, term: Term, own: OwnConditions, names: Mapping[str, sympy.Expr]
    ) -> Iterator[sympy.Basic]:
        """Under which it has a value. They come from the text, since sympy cancels x/x."""
        for call in calls_in(term):
            if call.function == "Sum":
                yield from self._conditions_of_sum(call, own, names)
                continue
            parts = [to_sympy(part, names) for part in call.arguments]
            if call.function in ("beta", *_COUNTS) and not all(part.is_integer for part in parts):
                raise NotImplementedError
            if call.function == "beta":
                yield from (Ge(parts[0], 1), Le(parts[0], symbols.m))
            elif call.function in ("Pow", "log", *_COUNTS):
                yield from own(getattr(sympy, call.function)(*parts, evaluate=False))

    def _domain(self, own: OwnConditions) -> list[sympy.Basic]:
        sides = (side for c in self.conjecture.statement for side in (c.left, c.right))
        needed = [condition for side in sides for condition in self._conditions(side, own, self._names)]
        needed += (c for name in self.conjecture.formulas for c in domain(self._names[name], own))
        return [c for c in dict.fromkeys(map(self._specialised, needed)) if c is not sympy.true]

    @cached_property
    def _premises(self) -> list[sympy.Basic]:
        conjecture = self.conjecture
        used, extents = (
            {self._names[name] for name in conjecture.space.extents},
            EXTENTS | dict(conjecture.symbols),
        )
        known = [c for name in conjecture.space.extents for c in _range(self._names[name], extents[name])]
        known += [size for size in SIZES if size.free_symbols <= used]
        needed = (f.written_out(h.condition) for f in conjecture.formulas.values() for h in f.hypotheses)
        known += map(self._in_symbols, needed)
        known += _SCORE_FACTS if conjecture.space.model else ()
        known += [condition_to_sympy(assumption, self._names) for assumption in conjecture.assumptions]
        sides = (side for c in conjuncts(conjecture.assumptions) for side in (c.left, c.right))
        places = (
            to_sympy(call, self._names)
            for side in sides
            for call in calls_in(side)
            if call.function == "beta"
        )
        known += (c for place in places for c in domain(place))
        return list(Facts().plus(map(self._specialised, known)).conditions)

    def _difference(self, comparison: Comparison) -> sympy.Expr:
        left, right = (to_sympy(side, self._names) for side in (comparison.left, comparison.right))
        return self._specialised(left - right)

    def _follows_termwise(
        self, difference: sympy.Expr, relation: str, premises: Sequence[sympy.Basic]
    ) -> bool:
        return relation != "!=" and any(
            proves([Le(first, last)], premises)
            and proves([sympy.Rel(body, 0, relation)], [*premises, Ge(index, first), Le(index, last)])
            for body, index, first, last in termwise(difference)
        )

    def _follows(self, comparison: Comparison, premises: Sequence[sympy.Basic]) -> bool:
        difference = self._difference(comparison)
        if proves([sympy.Rel(difference, 0, comparison.relation)], premises):
            return True
        if self.conjecture.has_sums and self._follows_termwise(difference, comparison.relation, premises):
            return True
        if sympy.count_ops(difference) > _MOST_OPERATIONS[self.conjecture.deep]:
            return False
        found = branches(difference, Facts().plus(premises))
        return proves([Or(*(when for _, when in found))], premises) and all(
            proves([sympy.Rel(value, 0, comparison.relation)], [*premises, when]) for value, when in found
        )

    @cached_property
    def _given(self) -> list[sympy.Basic]:
        """True at each point where the hypotheses hold and the terms have values."""
        needed = [] if self._is_total else self._domain(necessary_conditions)
        return [*self._premises, *(c for c in needed if not _is_in_sum(c))]

    def _by_solver(self, *more: sympy.Basic) -> bool:
        return all(self._follows(c, [*self._given, *more]) for c in self.conjecture.statement)

    def _by_long_search(self) -> bool:
        goals = [sympy.Rel(self._difference(c), 0, c.relation) for c in self.conjecture.statement]
        return proves(goals, self._given, THOROUGH)

    @cached_property
    def _is_total(self) -> bool:
        if not self.is_defined:
            return False
        in_sums, others = sympy.sift(self._domain(sufficient_conditions), _is_in_sum, binary=True)
        return proves(others, self._premises) and all(_holds_in_sum(c, self._premises) for c in in_sums)

    def _solved(self, method: str = "z3", part: str = "", region: Sequence[Comparison] = ()) -> Argument:
        """With the conditions for a value, unless they always hold."""
        if self._is_total:
            return Argument(method, part, tuple(region))
        needed = [c for c in self._domain(sufficient_conditions) if not proves([c], self._premises)]
        where = _WHERE_DEFINED
        if needed and all(sympy.count_ops(c) < 12 and c.is_Relational for c in needed):
            where += f": {', '.join(condition_text(upright(c.xreplace(_SHOWN))) for c in needed)}"
        return Argument(method, f"{part}, {where}" if part else where, tuple(region), needs_values=True)

    def _bisections(self) -> Iterator[Argument]:
        differences = None
        with suppress(*_GAVE_UP):
            differences = list(map(self._difference, self.conjecture.statement))
        if (strips := Bisection(self.conjecture, differences).open_strips()) is None:
            return
        method = "bisection in ball arithmetic"
        yield Argument(method, *_without(strips))
        if (left := [strip for strip in strips if not self._by_solver(strip)]) != strips:
            yield self._solved(f"{method}, and z3", *_without(left))

    def _small_sizes(self) -> Iterator[Argument]:
        sizes = self.conjecture.space.extents.get("m")
        for m in _SMALL_SIZES if sizes and not sizes.is_fixed else ():
            if not self._by_solver(Eq(symbols.m, m)):
                return
            yield self._solved(
                "z3", f"for m {'=' if m == 2 else '≤'} {m}", [Comparison("m", "<=", Fraction(m))]
            )

    def arguments(self) -> Iterator[Argument]:
        """Each is better than the last, and none follows a whole one."""
        space, best = self.conjecture.space, None
        if not space.has_rule and all(extent.is_fixed for extent in space.extents.values()):
            yield Argument("exact evaluation of the only case")
            return
        with suppress(*_GAVE_UP):
            if self._by_solver():
                yield (best := self._solved())
        rule = self.conjecture.rule
        if not best and rule and not rule.points:
            # What is known of every rule may serve better than a named one's formula.
            with suppress(*_GAVE_UP):
                if (general := _Prover(replace(self.conjecture, rule=None), self.is_defined))._by_solver():
                    yield (best := general._solved())
        is_solved = best is not None
        if best and (best.is_whole or not self.is_defined):
            return
        with suppress(*_GAVE_UP):
            for argument in self._bisections():
                if argument.is_whole or not is_solved:
                    yield (best := argument)
                if argument.is_whole:
                    return
        with suppress(*_GAVE_UP):
            if not is_solved and self._by_long_search():
                yield self._solved()
            elif not best and not space.model:
                yield from self._small_sizes()


def _without(strips: Sequence[sympy.Rel]) -> tuple[str, tuple[Comparison, ...]]:
    """The rest of the range, in words and as conditions."""
    rest = (strip.negated for strip in strips)
    region = tuple(Comparison(c.lhs.name, c.rel_op, Fraction(c.rhs.p, c.rhs.q)) for c in rest)
    return f"except where {' or '.join(map(condition_text, strips))}" if strips else "", region


@at_start_precision
def _tried_on_its_region(conjecture: Conjecture, argument: Argument) -> Trials:
    """By certified evaluation of the text, which owes nothing to sympy's algebra or to z3."""
    trials = Trials(replace(conjecture, assumptions=[*conjecture.assumptions, *argument.region]))
    for _ in edge_trials(trials, Random(1)):
        if trials.witness or trials.spent > _CONFIRMING_WORK:
            break
    return trials


def _confirmed(conjecture: Conjecture, is_defined: bool) -> Iterator[Argument | Trials]:
    hard = conjecture.our_names & HARD_QUANTITIES.keys() if conjecture.family.is_hard else set()
    rests_on = tuple(sorted({HARD_QUANTITIES[name][1] for name in hard}))
    for argument in _Prover(conjecture, is_defined).arguments():
        trials = _tried_on_its_region(conjecture, argument)
        if trials.witness:
            yield from (Argument(), trials)
            return
        if trials.undefined and not argument.needs_values:
            yield Argument(remark="A proof was dropped, since a term has no value somewhere in its range.")
            return
        yield replace(argument, rests_on=rests_on)


def findings_of_proof(conjecture: Conjecture, is_defined: bool) -> Iterator[Argument | Trials]:
    """Confirmed arguments, of which the last counts. If one is contradicted, it ends with that witness's trials.

    `is_defined` says whether each term had a value at every point of the search.
    """
    if conjecture.function or BORDA_ERROR in conjecture.names:
        return
    if conjecture.family.is_hard or not conjecture.has_model:
        yield from _confirmed(conjecture, is_defined)
        return
    # Tiers reach the extremes of the scores at every n, so they are the ones to confirm on.
    tried = (
        conjecture
        if conjecture.family is ModelFamily.PLACKETT_LUCE
        else replace(conjecture, family=ModelFamily.TIERS)
    )
    found = None
    for found in _confirmed(tried, is_defined):
        yield found
    if not found and conjecture.family is ModelFamily.TABLES:
        for found in _confirmed(replace(conjecture, family=ModelFamily.HARD), is_defined):
            if isinstance(found, Argument) and found.method:
                yield replace(found, part=", ".join(filter(None, ["for eq 59's family", found.part])))
            else:
                yield found
