"""Looks for a proof of a user's statement: by z3, by z3 on the closed forms, and by bisection."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

import sympy
from sympy import Eq, Ge, Le, Or

from bordatheory import symbols
from bordatheory.algebra.branches import branches, upright
from bordatheory.algebra.domain import domain, own_conditions
from bordatheory.algebra.expressions import condition_to_sympy, to_sympy
from bordatheory.algebra.facts import SIZES, Facts
from bordatheory.algebra.lemmas import proves
from bordatheory.algebra.printing import condition_text
from bordatheory.algebra.syntax import Comparison, Term
from bordatheory.checking.claim import ProofKind
from bordatheory.checking.conjectures.bisection import Bisection
from bordatheory.checking.conjectures.conjecture import Conjecture, conjuncts
from bordatheory.checking.conjectures.extents import EXTENTS
from bordatheory.checking.conjectures.quantities import HARD, HARD_QUANTITIES
from bordatheory.checking.conjectures.relations import calls_in
from bordatheory.errors import InputError
from bordatheory.work.deadline import within

_SECONDS = {False: 5, True: 50}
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
    method: str = ""
    is_whole: bool = False
    part: str = ""
    """Where it is not whole: what is proved, if anything."""
    rests_on: tuple[str, ...] = ()

    kind: ClassVar[ProofKind] = ProofKind.SOLVER
    given: ClassVar[tuple[str, ...]] = ()

    def flaw(self, *_: object, **__: object) -> str | None:
        return None if self.is_whole else self.part or "No proof was found."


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
    best: Argument = field(default_factory=Argument)

    @cached_property
    def _names(self) -> dict[str, sympy.Expr]:
        written = {name: formula.expression for name, formula in self.conjecture.formulas.items()}
        return {name: getattr(symbols, name) for name in EXTENTS} | written

    def _conditions(self, term: Term) -> Iterator[sympy.Basic]:
        """Under which it has a value. They come from the text, since sympy cancels x/x."""
        for call in calls_in(term):
            parts = [to_sympy(part, self._names) for part in call.arguments]
            if call.function in ("beta", *_COUNTS) and not all(part.is_integer for part in parts):
                raise NotImplementedError
            if call.function == "beta":
                yield from (Ge(parts[0], 1), Le(parts[0], symbols.m))
            elif call.function in ("Pow", "log", *_COUNTS):
                yield from own_conditions(getattr(sympy, call.function)(*parts, evaluate=False))

    @cached_property
    def _domain(self) -> list[sympy.Basic]:
        sides = (side for c in self.conjecture.statement for side in (c.left, c.right))
        needed = [condition for side in sides for condition in self._conditions(side)]
        needed += (c for formula in self.conjecture.formulas.values() for c in domain(formula.expression))
        return [condition for condition in dict.fromkeys(needed) if condition is not sympy.true]

    @cached_property
    def _premises(self) -> list[sympy.Basic]:
        conjecture = self.conjecture
        used = {getattr(symbols, name) for name in conjecture.space.extents}
        known = [c for name in conjecture.space.extents for c in _range(name)]
        known += [size for size in SIZES if size.free_symbols <= used]
        known += [f.written_out(h.condition) for f in conjecture.formulas.values() for h in f.hypotheses]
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

    def _by_solver(self, *more: sympy.Basic) -> bool:
        """Wherever each term has a value."""
        premises = [*self._premises, *more, *([] if self._is_total else self._domain)]
        return all(self._follows(comparison, premises) for comparison in self.conjecture.statement)

    @cached_property
    def _is_total(self) -> bool:
        return self.is_defined and proves(self._domain, self._premises)

    def _unsettled_domain(self) -> str:
        needed = [c for c in self._domain if not proves([c], self._premises)]
        short = needed and all(sympy.count_ops(c) < 12 for c in needed)
        return (
            "wherever each term has a value"
            + f": {', '.join(condition_text(upright(c)) for c in needed)}" * bool(short)
        )

    def _found(self, method: str, part: str = "") -> None:
        self.best = Argument(method, not part, f"Proved {part}." * bool(part))

    def _bisect(self) -> None:
        differences = None
        with suppress(*_GAVE_UP):
            differences = list(map(self._difference, self.conjecture.statement))
        if (strips := Bisection(self.conjecture, differences).open_strips()) is None:
            return
        method, left = "bisection in ball arithmetic", list(strips)
        self._found(method, _except(left))
        for strip in strips:
            if self._by_solver(strip):
                left.remove(strip)
                where = [_except(left), "" if self._is_total else self._unsettled_domain()]
                self._found(f"{method}, and z3", "; ".join(filter(None, where)))

    def run(self) -> bool:
        extents = self.conjecture.space.extents
        if not self.conjecture.space.has_rule and all(extent.is_fixed for extent in extents.values()):
            self._found("exact evaluation of the only case")
            return True
        with suppress(*_GAVE_UP):
            if self._by_solver():
                self._found("z3", "" if self._is_total else self._unsettled_domain())
                if self.best.is_whole or not self.is_defined:
                    return True
        with suppress(*_GAVE_UP):
            before = self.best
            self._bisect()
            self.best = before if before.method and not self.best.is_whole else self.best
        if not self.best.method and "m" in extents and not extents["m"].is_fixed:
            with suppress(*_GAVE_UP):
                for m in _SMALL_SIZES:
                    if not self._by_solver(Eq(symbols.m, m)):
                        break
                    where = "" if self._is_total else ", wherever each term has a value"
                    self._found("z3", f"for m {'=' if m == 2 else '≤'} {m}{where}")
        return True


def _except(strips: Sequence[sympy.Basic]) -> str:
    return f"except where {' or '.join(map(condition_text, strips))}" * bool(strips)


def argue(conjecture: Conjecture, is_defined: bool) -> Argument:
    """The most that could be proved."""
    prover = _Prover(conjecture, is_defined)
    is_finished = within(_SECONDS[conjecture.deep], prover.run)
    best = prover.best
    if not is_finished and not best.is_whole:
        best = replace(best, part=f"{best.part} The search for a proof ran out of time.".strip())
    hard = conjecture.names & HARD_QUANTITIES.keys() if conjecture.over == HARD and best.method else set()
    return replace(best, rests_on=tuple(sorted({HARD_QUANTITIES[name][1] for name in hard})))
