"""A formula is one sympy expression, its source, and hypotheses that can be evaluated."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import sympy

from bordatheory import symbols
from bordatheory.algebra.domain import domain, necessary_conditions
from bordatheory.algebra.expressions import condition_to_sympy, term_domain, to_sympy
from bordatheory.algebra.printing import PaperPrinter, condition_text, sympy_text
from bordatheory.algebra.syntax import names_in, parse_condition, parse_term
from bordatheory.errors import InputError, UndefinedError
from bordatheory.model.point import Point
from bordatheory.model.scoring import scoring_label
from bordatheory.model.setting import Setting
from bordatheory.numerics.compiler import Compiled, compile_expression
from bordatheory.numerics.enclosure import Enclosure, Side
from bordatheory.numerics.reading import Number, read_choice, read_number
from bordatheory.output.latex import escape_latex

YOURS = "yours"


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """A condition, with the text that stands for it."""

    text: str
    condition: sympy.Basic

    @cached_property
    def compiled(self) -> Compiled:
        """The condition as a function of a point."""
        return compile_expression(self.condition)

    def __getstate__(self) -> dict[str, Any]:
        return _without_caches(self)


def _without_caches(record: Any) -> dict[str, Any]:
    """Its fields alone, since a compiled expression cannot be pickled."""
    return {field.name: getattr(record, field.name) for field in fields(record)}


# The formulas that a user's text may name. Each module of formulas adds its own, and `catalogue` imports them all.
_NAMED: dict[str, "Formula"] = {}
_MODULES: list[str] = []
_PARAMETERS = {
    name: value for name, value in vars(symbols).items() if isinstance(value, sympy.Symbol) and name != "t"
}


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Formula:
    """A named expression with its hypotheses. Call it for a certified value, or ask it for a closed form.

    Args:
        name: Its key in a table.
        printed: Text as in `check`, which is parsed and never run, or a sympy expression. It may name other formulas.
        hypotheses: Conditions without which it has no value, as text or sympy relations.
        safe: `up` for an upper bound, `down` for a lower one, or `nearest`.
        notation: The LaTeX that stands for it.
        source: Where it is from.
        meaning: What it is, in words.
        uses: The formulas whose names it holds; by default those of the catalogue.
        fixed: The values that `specialise` has put in.
        context: What every setting has, after those values.
        moving: The parameters in which it is a limit or a series.
        remarks: What else a reader of it must know.

    >>> import bordatheory as bt
    >>> mine = bt.Formula("mine", "rho/h", hypotheses="2*k <= n", safe="up")
    >>> mine(n=10, m=2, k=3), mine.subs(m=2)
    (Fraction(9, 5), 2*(n - 1)/n)
    """

    name: str
    printed: sympy.Expr
    hypotheses: tuple[Hypothesis, ...]
    safe: Side
    notation: str
    source: str
    meaning: str
    uses: tuple["Formula", ...]
    fixed: Mapping[str, Any]
    context: tuple[sympy.Basic, ...] | None
    moving: tuple[sympy.Symbol, ...]
    remarks: tuple[str, ...]

    def __init__(
        self,
        name: str,
        printed: Any,
        hypotheses: Any = (),
        safe: Side | str = Side.NEAREST,
        *,
        notation: str | None = None,
        source: str = YOURS,
        meaning: str = "",
        uses: Iterable["Formula"] | None = None,
        fixed: Mapping[str, Any] | None = None,
        context: tuple[sympy.Basic, ...] | None = None,
        moving: tuple[sympy.Symbol, ...] = (),
        remarks: tuple[str, ...] = (),
    ) -> None:
        known = _NAMED if uses is None else {used.name: used for used in uses}
        expression, needed = _read_expression(printed, known)
        conditions, _ = read_hypotheses(hypotheses, expression, known)
        if uses is None or isinstance(printed, str):
            uses = _used([expression, *(h.condition for h in conditions)], known)
        vars(self).update(
            name=name,
            printed=expression,
            hypotheses=(*conditions, *needed),
            safe=safe
            if isinstance(safe, Side)
            else Side[read_choice(safe, ("up", "down", "nearest"), "side").upper()],
            notation=rf"\mbox{{{escape_latex(name)}}}" if notation is None else notation,
            source=source,
            meaning=meaning,
            uses=tuple(uses),
            fixed=fixed or {},
            context=context,
            moving=moving,
            remarks=remarks,
        )
        if name in _PARAMETERS or name in self.parts:
            raise InputError(f"a formula cannot be called {name}, since that name has another meaning in it")

    @cached_property
    def symbol(self) -> sympy.Symbol:
        """The symbol that stands for it in other formulas."""
        return sympy.Symbol(self.name, real=True)

    @cached_property
    def parts(self) -> dict[str, "Formula"]:
        """Every formula that this one uses, directly or not."""
        return {name: part for used in self.uses for name, part in {**used.parts, used.name: used}.items()}

    @cached_property
    def expression(self) -> sympy.Expr:
        """Its sympy expression in the parameters alone."""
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
        """Its expression as a function of a point."""
        return compile_expression(self.printed)

    @property
    def latex(self) -> str:
        """Its right side as LaTeX, with other formulas by their notation."""
        names = {part.symbol: part.notation for part in self.parts.values()}
        latex: str = PaperPrinter(names).doprint(self.printed)
        return latex

    def specialise(self, assume: Any = (), **values: Any) -> "Formula":
        """The closed form with some parameters set, to numbers or expressions, and the hypotheses that remain.

        `beta` takes a rule or a vector. Where `assume` does not settle a choice, the result is a Piecewise.
        """
        from bordatheory.model import closed_forms, specialising

        return closed_forms.attempt(
            self.name, lambda: specialising.Specialising(self, values, assume).result()
        )

    def subs(self, assume: Any = (), **values: Any) -> sympy.Expr:
        """The same closed form as a sympy expression, with no regard to the hypotheses."""
        from bordatheory.model import closed_forms

        return closed_forms.substituted(self, values, assume)

    def limit(self, parameter: str, at: Any = None) -> "Formula":
        """With the others held fixed. By default a whole number, α and γ tend to ∞, and the rest to 0."""
        from bordatheory.model import approaching, closed_forms

        what = f"the limit of {self.name} in {parameter}"
        return closed_forms.attempt(what, partial(approaching.limit, self, str(parameter), at))

    def series(self, parameter: str, at: Any = None, order: Number | None = None) -> "Formula":
        """About the same point as `limit`, up to a rest of the given order."""
        from bordatheory.model import approaching, closed_forms

        what = f"the series of {self.name} in {parameter}"
        return closed_forms.attempt(what, partial(approaching.series, self, str(parameter), at, order))

    def solve(self, parameter: str, equals: Any) -> list["Formula"]:
        """Each real value in the parameter's range at which this formula equals a number or an expression."""
        from bordatheory.model import closed_forms, equations

        what = f"{parameter} in {self.name} = {equals}"
        return closed_forms.attempt(what, partial(equations.solve, self, str(parameter), equals))

    def diff(self, parameter: str) -> sympy.Expr:
        """Its derivative in this parameter, as a sympy expression."""
        return self.expression.diff(parameter_named(parameter, self))

    def _point(self, setting: Setting | None, values: dict[str, Any]) -> "Point":
        if not self.fixed:
            return Point(setting, **values)
        given = {**(setting.inputs if setting else {}), **values}
        numbers = {
            name: Fraction(str(value))
            for name, value in self.fixed.items()
            if getattr(value, "is_Rational", False)
        }
        rule = {name: value for name, value in self.fixed.items() if name == "beta"}
        if rule and "beta" in given and scoring_label(given["beta"]) != rule["beta"]:
            raise InputError(f"this form of {self.name} is for beta = {rule['beta']}")
        point = Point(None, **{**numbers, **given, **rule})
        for name, tie in self.ties.items():
            can_tell = {symbol.name for symbol in tie.condition.atoms(sympy.Symbol)} <= {
                *point,
                "beta",
                "p",
                "r",
            }
            if name in given and not (can_tell and point.satisfies(tie, self)):
                raise InputError(f"this form of {self.name} is for {tie.text}")
        return point

    @cached_property
    def ties(self) -> dict[str, Hypothesis]:
        """For each parameter that is set, that it has its value. A change of variable, such as p = p/2, is none."""
        pairs = ((parameter_named(name, self), value) for name, value in self.fixed.items() if name != "beta")
        return {
            x.name: Hypothesis(f"{x} = {sympy_text(value)}", sympy.Eq(x, value))
            for x, value in pairs
            if not value.has(x)
        }

    def unmet(self, setting: Setting | None = None, **values: Any) -> list[str]:
        """The hypotheses that fail at this point."""
        return self._point(setting, values).unmet(self)

    def __call__(self, setting: Setting | None = None, **values: Any) -> Fraction | Enclosure:
        """The value: exact where rational, otherwise certified. An unmet hypothesis is an error."""
        point = self._point(setting, values)
        if unmet := point.unmet(self):
            raise UndefinedError(f"{self.name} ({self.source}) needs {' and '.join(unmet)}")
        return point.value(self)

    def __getstate__(self) -> dict[str, Any]:
        return _without_caches(self)

    def _sympy_(self) -> sympy.Expr:
        return self.expression

    def __repr__(self) -> str:
        return f"{self.name} = {sympy_text(self.printed)}"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.notation} = {self.latex}$"


def _used(expressions: Iterable[sympy.Basic], known: Mapping[str, Formula]) -> list[Formula]:
    names = {symbol.name for expression in expressions for symbol in expression.atoms(sympy.Symbol)}
    return [formula for name, formula in known.items() if name in names]


def _names(known: Mapping[str, Formula]) -> dict[str, sympy.Expr]:
    theirs = {
        s.name: s
        for formula in _NAMED.values()
        for s in formula.printed.free_symbols
        if type(s) is sympy.Symbol
    }
    parameters = {name: symbol for name, symbol in theirs.items() if symbol.is_real and name not in _NAMED}
    return parameters | _PARAMETERS | {name: formula.symbol for name, formula in known.items()}


def _with_our_symbols(value: Any, known: Mapping[str, Formula]) -> sympy.Basic:
    """A user's `Symbol("n")` is our n, and a float is read as it is written."""
    expression = sympy.sympify(value, strict=True)
    named = {name: formula.symbol for name, formula in known.items()} | _PARAMETERS
    ours = {
        s: named[s.name]
        for s in expression.atoms(sympy.Symbol)
        if type(s) is sympy.Symbol and named.get(s.name, s) != s
    }
    return expression.xreplace(ours | {x: sympy.Rational(str(x)) for x in expression.atoms(sympy.Float)})


def _read_expression(value: Any, known: Mapping[str, Formula]) -> tuple[sympy.Expr, list[Hypothesis]]:
    """With what a text needs to have a value: its domain, and the hypotheses of the formulas that it names."""
    if isinstance(value, sympy.Basic | Formula):
        return _with_our_symbols(value, known), []
    if not isinstance(value, str):
        return sympy.Rational(read_number(value, "a value")), []
    names = _names(known)
    term = parse_term(value, names)
    conditions = [c for c in dict.fromkeys(term_domain(term, names)) if c is not sympy.true]
    inherited = (h for name in sorted(names_in(term) & known.keys()) for h in known[name].hypotheses)
    expression = to_sympy(term, names)
    # Evaluation finds a condition by itself, unless sympy has cancelled the term.
    lost = [
        Hypothesis(condition_text(c), c)
        for c in conditions
        if c not in domain(expression, necessary_conditions)
    ]
    written = {h.text: Hypothesis(h.text, _in_parameters(h.condition)) for h in inherited}
    return expression, [*written.values(), *lost]


def _in_parameters(condition: sympy.Basic) -> sympy.Basic:
    return condition.xreplace({used.symbol: used.expression for used in _used([condition], _NAMED)})


def read_hypotheses(
    given: Any, about: sympy.Basic, known: Mapping[str, Formula] = _NAMED
) -> tuple[list[Hypothesis], list[Formula]]:
    """One or several, each a text, a sympy relation or a Hypothesis; and the formulas that they name."""

    def read(one: Any) -> Hypothesis:
        if isinstance(one, Hypothesis):
            return one
        if not isinstance(one, str):
            condition = _with_our_symbols(one, known)
            return Hypothesis(condition_text(condition), condition)
        names = _names(known) | {
            s.name: s for s in about.free_symbols if type(s) is sympy.Symbol and s.name != "beta"
        }
        return Hypothesis(one.strip(), condition_to_sympy(parse_condition(one, names), names))

    hypotheses = list(map(read, [given] if isinstance(given, str | sympy.Basic) else given))
    return hypotheses, _used((h.condition for h in hypotheses), known)


def parameter_named(name: str, formula: Formula) -> sympy.Symbol:
    """The symbol of this parameter. Raises InputError if there is none."""
    own = {symbol.name: symbol for symbol in formula.expression.atoms(sympy.Symbol)}
    known = {key: symbol for key, symbol in _names({}).items() if key not in _NAMED} | own
    if name not in known or name == "beta":
        raise InputError(f"{formula.name} has no parameter {name!r}")
    return known[name]


def named_formulas() -> dict[str, Formula]:
    """The formulas that a user's text may name so far."""
    return dict(_NAMED)


def formula_modules() -> list[str]:
    """The modules that have named formulas so far."""
    return list(_MODULES)


def formulas_in(namespace: Mapping[str, object]) -> dict[str, Formula]:
    """The formulas among a module's globals, by name and in the order written. A user's text may then name them."""
    found = {value.name: value for value in namespace.values() if isinstance(value, Formula)}
    _NAMED.update(found)
    _MODULES.append(str(namespace["__name__"]))
    return found
