"""Looks for a proof of a user's statement, by z3 and by bisection, and confirms it on the text itself."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import ClassVar

import sympy
from sympy import Eq, Ge, Le, Or

from bordatheory import symbols
from bordatheory.algebra.branches import branches, upright
from bordatheory.algebra.domain import OwnConditions, domain, necessary_conditions, sufficient_conditions
from bordatheory.algebra.expressions import condition_to_sympy, to_sympy
from bordatheory.algebra.facts import SIZES, Facts
from bordatheory.algebra.lemmas import THOROUGH, proves
from bordatheory.algebra.printing import condition_text
from bordatheory.algebra.syntax import Comparison, Term
from bordatheory.checking.claim import ProofKind
from bordatheory.checking.conjectures.bisection import Bisection
from bordatheory.checking.conjectures.conjecture import Conjecture, conjuncts
from bordatheory.checking.conjectures.extents import EXTENTS
from bordatheory.checking.conjectures.models import ModelFamily
from bordatheory.checking.conjectures.quantities import BORDA_ERROR, HARD_QUANTITIES
from bordatheory.checking.conjectures.relations import calls_in
from bordatheory.checking.conjectures.search import edge_trials
from bordatheory.checking.conjectures.trials import Trials
from bordatheory.errors import InputError
from bordatheory.numerics.balls import at_start_precision

# In about microseconds.
_CONFIRMING_WORK = 2e5
_WHERE_DEFINED = "wherever each term has a value"
_TOP, _REST = sympy.symbols("score_top score_rest", nonnegative=True)
# All that a proof knows of an arbitrary model.
_SCORES = {"score_top": _TOP, "score_rest": _REST, "gap": _TOP - _REST}
_SCORE_FACTS = (Le(symbols.beta[symbols.m], _REST), Le(_REST, _TOP), Le(_TOP, 1))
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


def _range(name: str) -> Iterator[sympy.Basic]:
    """Beyond the symbol's own sign."""
    extent, symbol = EXTENTS[name], getattr(symbols, name)
    if extent.is_whole:
        yield symbol >= int(extent.low)
    if extent.high is not None:
        yield symbol <= int(extent.high) if extent.has_high else symbol < int(extent.high)


@dataclass
class _Prover:
    conjecture: Conjecture
    is_defined: bool
    """Whether each term had a value at every point of the search."""

    @cached_property
    def _names(self) -> dict[str, sympy.Expr]:
        written = {name: formula.expression for name, formula in self.conjecture.formulas.items()}
        return {name: getattr(symbols, name) for name in EXTENTS} | _SCORES | written

    def _conditions(self, term: Term, own: OwnConditions) -> Iterator[sympy.Basic]:
        """Under which it has a value. They come from the text, since sympy cancels x/x."""
        for call in calls_in(term):
            parts = [to_sympy(part, self._names) for part in call.arguments]
            if call.function in ("beta", *_COUNTS) and not all(part.is_integer for part in parts):
                raise NotImplementedError
            if call.function == "beta":
                yield from (Ge(parts[0], 1), Le(parts[0], symbols.m))
            elif call.function in ("Pow", "log", *_COUNTS):
                yield from own(getattr(sympy, call.function)(*parts, evaluate=False))

    def _domain(self, own: OwnConditions) -> list[sympy.Basic]:
        sides = (side for c in self.conjecture.statement for side in (c.left, c.right))
        needed = [condition for side in sides for condition in self._conditions(side, own)]
        needed += (
            c for formula in self.conjecture.formulas.values() for c in domain(formula.expression, own)
        )
        return [condition for condition in dict.fromkeys(needed) if condition is not sympy.true]

    @cached_property
    def _premises(self) -> list[sympy.Basic]:
        conjecture = self.conjecture
        used = {getattr(symbols, name) for name in conjecture.space.extents}
        known = [c for name in conjecture.space.extents for c in _range(name)]
        known += [size for size in SIZES if size.free_symbols <= used]
        known += [f.written_out(h.condition) for f in conjecture.formulas.values() for h in f.hypotheses]
        known += _SCORE_FACTS if conjecture.space.model else ()
        known += [condition_to_sympy(assumption, self._names) for assumption in conjecture.assumptions]
        sides = (side for c in conjuncts(conjecture.assumptions) for side in (c.left, c.right))
        places = (
            to_sympy(call, self._names)
            for side in sides
            for call in calls_in(side)
            if call.function == "beta"
        )
        return list(Facts().plus([*known, *(c for place in places for c in domain(place))]).conditions)

    def _difference(self, comparison: Comparison) -> sympy.Expr:
        return to_sympy(comparison.left, self._names) - to_sympy(comparison.right, self._names)

    def _follows(self, comparison: Comparison, premises: Sequence[sympy.Basic]) -> bool:
        difference = self._difference(comparison)
        if proves([sympy.Rel(difference, 0, comparison.relation)], premises):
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
        return [*self._premises, *([] if self._is_total else self._domain(necessary_conditions))]

    def _by_solver(self, *more: sympy.Basic) -> bool:
        return all(self._follows(c, [*self._given, *more]) for c in self.conjecture.statement)

    def _by_long_search(self) -> bool:
        goals = [sympy.Rel(self._difference(c), 0, c.relation) for c in self.conjecture.statement]
        return proves(goals, self._given, THOROUGH)

    @cached_property
    def _is_total(self) -> bool:
        return self.is_defined and proves(self._domain(sufficient_conditions), self._premises)

    def _solved(self, method: str = "z3", part: str = "", region: Sequence[Comparison] = ()) -> Argument:
        """With the conditions for a value, unless they always hold."""
        if self._is_total:
            return Argument(method, part, tuple(region))
        needed = [c for c in self._domain(sufficient_conditions) if not proves([c], self._premises)]
        where = _WHERE_DEFINED
        if needed and all(sympy.count_ops(c) < 12 and c.is_Relational for c in needed):
            where += f": {', '.join(condition_text(upright(c)) for c in needed)}"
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
    hard = conjecture.names & HARD_QUANTITIES.keys() if conjecture.family.is_hard else set()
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
