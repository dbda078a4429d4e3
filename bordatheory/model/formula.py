"""A formula is one sympy expression, its source, and hypotheses that can be evaluated."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import sympy
from flint import arb, ctx, fmpq
from sympy.printing.latex import LatexPrinter

from bordatheory import symbols
from bordatheory.errors import InputError, UndefinedError
from bordatheory.model.scoring import Scoring, scoring_label, scoring_vector
from bordatheory.model.setting import Setting, check_sizes
from bordatheory.numerics.balls import certify, enclose, refine, sharpen, to_fmpq, to_fraction
from bordatheory.numerics.compiler import Compiled, compile_expression
from bordatheory.numerics.enclosure import Enclosure, Side
from bordatheory.numerics.operations import Value
from bordatheory.numerics.reading import read_integer, read_number


@dataclass(frozen=True, eq=False)
class Hypothesis:
    text: str
    condition: sympy.Basic

    @cached_property
    def compiled(self) -> Compiled:
        return compile_expression(self.condition)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Formula:
    """`printed` is written as in its source, with the symbols of other formulas that it `uses`.

    `expression` is the same with those written out, in the parameters alone.
    """

    name: str
    notation: str
    """The LaTeX that stands for it in other formulas."""
    source: str
    meaning: str
    printed: sympy.Expr
    uses: tuple["Formula", ...] = ()
    hypotheses: tuple[Hypothesis, ...] = ()
    safe: Side = Side.NEAREST

    @cached_property
    def symbol(self) -> sympy.Symbol:
        return sympy.Symbol(self.name, real=True)

    @cached_property
    def parts(self) -> dict[str, "Formula"]:
        """Every formula that this one uses, directly or not."""
        return {name: part for used in self.uses for name, part in {**used.parts, used.name: used}.items()}

    @cached_property
    def expression(self) -> sympy.Expr:
        return self.written_out(self.printed)

    @cached_property
    def parameters(self) -> frozenset[str]:
        """The names on which the value or a hypothesis depends."""
        conditions = [self.written_out(hypothesis.condition) for hypothesis in self.hypotheses]
        free = sympy.Tuple(self.expression, *conditions).free_symbols
        return frozenset(symbol.name for symbol in free if isinstance(symbol, sympy.Symbol))

    def written_out(self, expression: sympy.Basic) -> sympy.Basic:
        """`expression`, such as a hypothesis's condition, in the parameters alone."""
        return expression.xreplace({part.symbol: part.expression for part in self.parts.values()})

    @cached_property
    def compiled(self) -> Compiled:
        return compile_expression(self.printed)

    @property
    def latex(self) -> str:
        names = {part.symbol: part.notation for part in self.parts.values()}
        latex: str = PaperPrinter(names).doprint(self.printed)
        return latex

    def subs(self, **values: Any) -> sympy.Expr:
        """The expression with some parameters set, by name. A `beta` needs `m`."""
        scoring = values.pop("beta", None)
        exact = {
            self._parameter(name): value if isinstance(value, sympy.Basic) else read_number(value, name)
            for name, value in values.items()
        }
        expression = self.expression.subs(exact, simultaneous=True)
        expression = expression.replace(lambda e: isinstance(e, sympy.Sum), written_term_by_term)
        if scoring is None:
            return expression
        if "m" not in values:
            raise InputError("beta can be substituted only together with m")
        vector = scoring_vector(scoring, read_integer(values["m"], "m"))
        return _with_scores(expression, vector)

    def diff(self, parameter: str) -> sympy.Expr:
        return self.expression.diff(self._parameter(parameter))

    def _parameter(self, name: str) -> sympy.Symbol:
        known = {str(symbol): symbol for symbol in self.expression.atoms(sympy.Symbol)}
        symbol = known.get(name, getattr(symbols, name, None))
        if not isinstance(symbol, sympy.Symbol):
            raise InputError(f"{self.name} has no parameter {name!r}")
        return symbol

    def unmet(self, setting: Setting | None = None, **values: Any) -> list[str]:
        """The hypotheses that fail at this point."""
        return Point(setting, **values).unmet(self)

    def __call__(self, setting: Setting | None = None, **values: Any) -> Fraction | Enclosure:
        """The value: exact where rational, otherwise certified. An unmet hypothesis is an error."""
        point = Point(setting, **values)
        if unmet := point.unmet(self):
            raise UndefinedError(f"{self.name} ({self.source}) needs {' and '.join(unmet)}")
        return point.value(self)

    def _sympy_(self) -> sympy.Expr:
        return self.expression

    def __repr__(self) -> str:
        return f"{self.name} = {self.printed}"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.notation} = {self.latex}$"


def formulas_in(namespace: Mapping[str, object]) -> dict[str, Formula]:
    """The formulas among a module's globals, by name and in the order written."""
    return {value.name: value for value in namespace.values() if isinstance(value, Formula)}


def written_term_by_term(total: sympy.Sum) -> sympy.Expr:
    ((_, first, last),) = total.limits
    return total.doit(deep=False) if first.is_Integer and last.is_Integer else total


def _with_scores(expression: sympy.Expr, vector: Iterable[Fraction]) -> sympy.Expr:
    scores = dict(enumerate(map(sympy.Rational, vector), start=1))

    def score(entry: sympy.Indexed) -> sympy.Expr:
        (place,) = entry.indices
        return sympy.Piecewise(*((value, sympy.Eq(place, t)) for t, value in scores.items()), (0, True))

    return expression.replace(lambda e: isinstance(e, sympy.Indexed), score)


class PaperPrinter(LatexPrinter):  # type: ignore[misc]
    """LaTeX in the paper's notation. `names` gives that of further symbols."""

    def __init__(self, names: Mapping[sympy.Symbol, str]) -> None:
        super().__init__({"symbol_names": {**symbols.LATEX_NAMES, **names}})

    def _as_ordered_terms(self, expression: sympy.Expr, order: str | None = None) -> list[sympy.Expr]:
        """n − k, not −k + n."""
        return sorted(expression.as_ordered_terms(order), key=lambda term: term.could_extract_minus_sign())

    def _print_FallingFactorial(self, expression: sympy.Expr, exp: str | None = None) -> str:
        text = "A_{{{}}}^{{{}}}".format(*map(self._print, expression.args))
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"


@lru_cache(maxsize=64)
def _flint_scores(scoring: str, m: int) -> list[fmpq]:
    return [to_fmpq(score) for score in scoring_vector(scoring, m)]


class Point(dict[str, Any]):
    """Values of the parameters. Formulas evaluated at one point share their rational parts.

    Its methods ignore hypotheses unless they say otherwise, so that a claim can probe beyond them.
    """

    def __init__(self, setting: Setting | None = None, **values: Any) -> None:
        given = {**(setting.inputs if setting else {}), **values}
        self._scoring: Scoring = given.pop("beta", "linear")
        super().__init__({name: _read_value(value, name) for name, value in given.items()})
        self._formulas: dict[str, Formula] = {}
        self._balls: dict[tuple[str, int], arb] = {}
        if values.keys() & {"n", "m", "k"} and given.keys() >= {"n", "m"}:
            check_sizes(*(read_integer(given.get(name, 1), name) for name in "nmk"))
        if "p" in values and not 0 < self["p"] <= 1:
            raise InputError(f"p must satisfy 0 < p ≤ 1, but p = {values['p']}")

    def __missing__(self, name: str) -> Any:
        if name == "beta":
            self[name] = _flint_scores(scoring_label(self._scoring), int(self["m"]))
            return self[name]
        if name in ("p", "r"):
            return fmpq(1)
        if name not in self._formulas:
            raise InputError(f"a value for {name} is needed")
        if (name, ctx.prec) not in self._balls:
            value = self._formulas[name].compiled(self)
            if not isinstance(value, arb):
                self[name] = value
                return value
            self._balls[name, ctx.prec] = value
        return self._balls[name, ctx.prec]

    def raw(self, formula: Formula) -> Value:
        """A flint rational, or a ball at the working precision: for use inside `certify`."""
        self._learn(formula)
        return self[formula.name]

    def _learn(self, formula: Formula) -> None:
        if formula.name not in self._formulas:
            self._formulas.update(formula.parts)
            self._formulas[formula.name] = formula

    def value(self, formula: Formula) -> Fraction | Enclosure:
        value = sharpen(lambda: self.raw(formula))
        return to_fraction(value) if isinstance(value, fmpq) else enclose(value, formula.safe)

    def rational(self, formula: Formula) -> Fraction:
        value = self.value(formula)
        if not isinstance(value, Fraction):
            raise TypeError(f"{formula.name} is not rational")
        return value

    def real(self, formula: Formula) -> Enclosure:
        return certify(lambda: self.raw(formula), formula.safe)

    def satisfies(self, hypothesis: Hypothesis, formula: Formula) -> bool:
        """Decides a hypothesis that is written in the parts of `formula`."""
        self._learn(formula)
        return refine(lambda: bool(hypothesis.compiled(self)))

    def unmet(self, formula: Formula) -> list[str]:
        return [
            hypothesis.text for hypothesis in formula.hypotheses if not self.satisfies(hypothesis, formula)
        ]

    def real_if_met(self, formula: Formula) -> Enclosure | None:
        return None if self.unmet(formula) else self.real(formula)


def _read_value(value: Any, name: str) -> fmpq:
    if isinstance(value, Fraction) or type(value) is int:
        return to_fmpq(value)
    return to_fmpq(read_number(value, name))
