"""A proof by sympy and z3 of a claim's own statement, from its hypotheses and the claims that it rests on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, ClassVar

import sympy
from sympy import And, Eq, Implies

from bordatheory.algebra.branches import written_term_by_term
from bordatheory.algebra.domain import domain
from bordatheory.algebra.facts import SETTING
from bordatheory.algebra.provers import COUNTS, entails, follows, is_identity
from bordatheory.checking.claim import Claim, ProofKind
from bordatheory.checking.statement import Statement, formulas_used
from bordatheory.symbols import k, m, n


@dataclass(frozen=True)
class Solver:
    """A proof by sympy and z3. `logarithms` are pairs of numbers whose logarithms it may compare."""

    logarithms: Sequence[tuple[Any, Any]] = ()
    """Pairs whose logarithms z3 may compare. It must still prove that the first is at most the second."""

    kind: ClassVar[ProofKind] = ProofKind.SOLVER
    method: ClassVar[str] = "machine-checked proof (sympy and z3)"
    given: ClassVar[tuple[str, ...]] = ()

    def failure_reason(self, claim: Claim, ledger: Mapping[str, Claim]) -> str | None:
        """Why the solver does not prove the claim, or None if it does."""
        statement = claim.statement
        if not isinstance(statement, Statement):
            return "A solver cannot prove a statement in words."
        supports = [ledger[name].statement for name in claim.rests_on if name in ledger]
        known = [
            Implies(And(*support.assuming), And(*support.goals))
            for support in supports
            if isinstance(support, Statement) and support.about in (None, statement.about)
        ]
        problem = _Problem(statement, known, self.logarithms)
        if problem.is_well_posed() and all(map(problem.proves, statement.goals)):
            return None
        return "The solver's proof did not go through."


def _fixed_values(conditions: Sequence[sympy.Basic]) -> list[dict[sympy.Basic, sympy.Basic]]:
    """Two substitutions: first the parameters that equal a number, since they index β, and then β's entries."""
    equal = dict(c.args for c in conditions if isinstance(c, Eq) and c.rhs.is_Rational)
    plain = {name: value for name, value in equal.items() if isinstance(name, sympy.Symbol)}
    return [plain, {name.xreplace(plain): value for name, value in equal.items() if name.is_Indexed}]


class _Problem:
    """Puts in the values that the hypotheses fix, and writes out each formula that is then elementary.

    A formula that still counts subsets stays an unknown real, which is positive where that can be shown.
    """

    def __init__(
        self, statement: Statement, known: Sequence[sympy.Basic], logarithms: Sequence[tuple[Any, Any]]
    ) -> None:
        self._logarithms = logarithms
        conditions = [*SETTING, *statement.assuming]
        self._fixed = _fixed_values(conditions)
        self._elementary: dict[sympy.Symbol, sympy.Expr] = {}
        self._counts: dict[sympy.Symbol, sympy.Expr] = {}
        sizes = [self._plain(c) for c in conditions if c.free_symbols <= {n, m, k}]
        formulas = formulas_used([*conditions, *statement.goals, *known])
        for formula in formulas:
            value = self._plain(formula.printed)
            if isinstance(value, sympy.Max) and follows(Eq(value, 1, evaluate=False), sizes):
                value = sympy.S.One
            (self._counts if value.has(sympy.Sum, *COUNTS) else self._elementary)[formula.symbol] = value
        positive = [name > 0 for name, value in self._counts.items() if follows(value > 0, sizes)]
        self._premises = [*map(self._plain, [*conditions, *known]), *positive]
        self._premises += [Eq(name, value) for name, value in self._fixed[0].items()]
        # Taken before anything is put in, since sympy then cancels what it can.
        terms = sympy.Tuple(*conditions, *statement.goals, *(formula.printed for formula in formulas))
        self._domain = [self._plain(condition) for condition in domain(terms)]

    def _plain(self, expression: sympy.Basic) -> sympy.Basic:
        expression = expression.xreplace(self._elementary)
        expression = written_term_by_term(expression)
        return reduce(lambda whole, values: whole.xreplace(values), self._fixed, expression)

    def is_well_posed(self) -> bool:
        """The hypotheses can be met, and keep every term defined."""
        return entails(self._domain, self._premises, self._logarithms)

    def proves(self, goal: sympy.Basic) -> bool:
        plain = self._plain(goal)
        if plain is sympy.true:
            return True
        if isinstance(plain, Eq) and self._is_identity(sympy.Tuple(*plain.args).xreplace(self._counts)):
            return True
        return follows(plain, self._premises, self._logarithms)

    def _is_identity(self, sides: sympy.Tuple) -> bool:
        """sympy cannot cancel factorials of a Max, so it gets a name."""
        names = {term: sympy.Dummy(integer=term.is_integer, real=True) for term in sides.atoms(sympy.Max)}
        premises = [*self._premises, *(Eq(name, term) for term, name in names.items())]
        left, right = (side.xreplace(names) for side in sides)
        return is_identity(left, right, premises)
