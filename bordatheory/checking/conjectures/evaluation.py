"""Decides a user's comparison at one point: by balls, and symbolically where the two sides may be equal."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any

import sympy
from flint import arb, ctx, fmpq

from bordatheory import symbols
from bordatheory.algebra.syntax import Call, Comparison, Condition, Term
from bordatheory.catalogue import FORMULAS
from bordatheory.checking.claim import Quantity, SignedCase
from bordatheory.errors import UndecidedError, UndefinedError
from bordatheory.exact.symmetric import hard_divergence, hard_scores
from bordatheory.instances import fano_from, hard_pair
from bordatheory.model.formula import Formula, Hypothesis, Point
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import START_BITS, refine, sharpen, sign, to_fmpq, to_fraction
from bordatheory.numerics.enclosure import enclose
from bordatheory.numerics.logsum import LogSum
from bordatheory.numerics.operations import ACCEPTED_SIGNS, FUNCTIONS, Value, entry
from bordatheory.paper import formulas as paper

NAMED_FORMULAS = {**FORMULAS, "upper": paper.THEOREM_1, "lower": paper.THEOREM_2}

# The exact quantities of eq 59's hard instance, and the parameters that each depends on.
EXACT_QUANTITIES = {
    **dict.fromkeys(("score_top", "score_rest", "gap"), ("n", "m", "k", "beta", "delta")),
    **dict.fromkeys(("kl", "fano_exact"), ("n", "m", "k", "p", "r", "delta")),
}

_MAX_SYMBOLIC_EXPONENT = 10_000
_TRIAL_DIVISION_LIMIT = 10_000


@lru_cache(maxsize=256)
def _scores(n: int, m: int, k: int, delta: Fraction, beta: str) -> dict[str, fmpq]:
    top, rest = map(to_fmpq, hard_scores(hard_pair(Setting(n, m, k), delta)[0], beta))
    return {"score_top": top, "score_rest": rest, "gap": top - rest}


@lru_cache(maxsize=256)
def _one_round_divergence(n: int, m: int, k: int, delta: Fraction) -> LogSum:
    return hard_divergence(*hard_pair(Setting(n, m, k), delta))


class Evaluator:
    """Raises UndefinedError where a term has no value, or a named formula's hypothesis fails."""

    def __init__(self, inputs: Mapping[str, Any]) -> None:
        self.inputs = inputs
        self._point = Point(**inputs)

    def satisfies(self, condition: Condition) -> bool:
        if isinstance(condition, Comparison):
            outcome = self._sign(condition)
            if outcome is None:
                raise UndecidedError("an assumption could not be decided")
            return outcome in ACCEPTED_SIGNS[condition.relation]
        truths = map(self.satisfies, condition.parts)
        return all(truths) if condition.connective == "and" else any(truths) == (condition.connective == "or")

    def case(self, comparison: Comparison) -> SignedCase:
        left, right = (sharpen(partial(self._value, side)) for side in (comparison.left, comparison.right))
        try:
            outcome: int | None = sign(left - right)
        except UndecidedError:
            outcome = self._sign(comparison)
        return SignedCase(
            inputs=self.inputs,
            actual=_quantity(left),
            relation=comparison.relation,
            printed=_quantity(right),
            sign=outcome,
        )

    def _sign(self, comparison: Comparison) -> int | None:
        def by_balls() -> int:
            return sign(self._value(comparison.left) - self._value(comparison.right))

        with suppress(UndecidedError), ctx.workprec(START_BITS):
            return by_balls()
        with suppress(UndecidedError):
            if self._sides_are_equal(comparison):
                return 0
        with suppress(UndecidedError):
            return refine(by_balls)
        return None

    def _value(self, term: Term) -> Value:
        if isinstance(term, Fraction):
            return to_fmpq(term)
        if isinstance(term, Call):
            arguments = [self._value(argument) for argument in term.arguments]
            if term.function == "beta":
                return entry(self._point["beta"], arguments[0], "beta")
            return FUNCTIONS[term.function](*arguments)
        if term in EXACT_QUANTITIES:
            return self._exact_quantity(term)
        if term not in NAMED_FORMULAS:
            return self._point[term]
        if self._point.unmet(NAMED_FORMULAS[term]):
            raise UndefinedError(f"a hypothesis of {term} fails")
        return self._point.raw(NAMED_FORMULAS[term])

    def _instance(self, *more: str) -> list[Any]:
        return [self.inputs[name] for name in ("n", "m", "k", "delta", *more)]

    def _exact_quantity(self, name: str) -> Value:
        if name not in ("kl", "fano_exact"):
            return _scores(*self._instance("beta"))[name]
        one_round = _one_round_divergence(*self._instance())
        kl = one_round.ball() * self._point["p"] * self._point["r"] if one_round.terms else fmpq(0)
        return kl if name == "kl" else fano_from(self.inputs["n"], self.inputs["k"], kl)

    def _sides_are_equal(self, comparison: Comparison) -> bool:
        """Tries with symbols first, since one such expansion serves many points."""
        difference = self._symbolic(comparison.left) - self._symbolic(comparison.right)
        if _is_zero(difference):
            return True
        return _is_zero(
            difference.xreplace({leaf: self._exact(leaf) for leaf in difference.atoms(sympy.Symbol)})
        )

    def _exact(self, leaf: sympy.Symbol) -> sympy.Expr:
        if leaf.name == "kl":
            terms = (_one_round_divergence(*self._instance()) * (self.inputs["p"] * self.inputs["r"])).terms
            return sympy.Add(*(sympy.Rational(c) * sympy.log(sympy.Rational(a)) for c, a in terms))
        return sympy.Rational(to_fraction(refine(partial(self._value, leaf.name))))

    def _symbolic(self, term: Term) -> sympy.Expr:
        """The term with its irrational formulas written out. Rational quantities and `kl` stay symbols."""
        if isinstance(term, Fraction):
            return sympy.Rational(term)
        value = refine(partial(self._value, term))
        if isinstance(term, str):
            if isinstance(value, fmpq) or term == "kl":
                return _leaf(term)
            return self._written(
                paper.FANO if term == "fano_exact" else NAMED_FORMULAS[term], term == "fano_exact"
            )
        if isinstance(value, fmpq):
            return sympy.Rational(to_fraction(value))
        if term.function == "Pow" and abs(self._value(term.arguments[1])) > _MAX_SYMBOLIC_EXPONENT:
            raise UndecidedError("a power is too large to write out")
        if not term.arguments:
            return getattr(sympy.S, term.function)
        return getattr(sympy, term.function)(*map(self._symbolic, term.arguments))

    def _written(self, formula: Formula, with_exact_kl: bool) -> sympy.Expr:
        written = formula.printed
        for piecewise in written.atoms(sympy.Piecewise):
            applies = (b.expr for b in piecewise.args if self._point.satisfies(_branch(b.cond), formula))
            written = written.xreplace({piecewise: next(applies)})
        values = {}
        if written.has(symbols.beta[symbols.m]):
            values[symbols.beta[symbols.m]] = self._symbolic(Call("beta", ("m",)))
        for symbol in written.free_symbols & {part.symbol for part in formula.parts.values()}:
            values[symbol] = _leaf("kl") if with_exact_kl else self._symbolic(symbol.name)
        return written.xreplace(values)


def _leaf(name: str) -> sympy.Symbol:
    return (
        NAMED_FORMULAS[name].symbol if name in NAMED_FORMULAS else getattr(symbols, name, sympy.Symbol(name))
    )


@cache
def _branch(condition: sympy.Basic) -> Hypothesis:
    return Hypothesis(str(condition), condition)


def _quantity(value: Value) -> Quantity:
    return enclose(value) if isinstance(value, arb) else to_fraction(value)


def _split_logarithm(logarithm: sympy.log) -> sympy.Expr:
    factors = sympy.factorrat(logarithm.args[0], limit=_TRIAL_DIVISION_LIMIT)
    return sympy.Add(*(power * sympy.log(factor) for factor, power in factors.items()))


@lru_cache(maxsize=4096)
def _is_zero(difference: sympy.Expr) -> bool:
    """Expansion settles sums of roots and logarithms of rationals. False says only that it did not."""
    opened = sympy.expand_log(difference)
    split = opened.replace(lambda e: isinstance(e, sympy.log) and e.args[0].is_Rational, _split_logarithm)
    return bool(sympy.expand(split.as_numer_denom()[0]) == 0)
