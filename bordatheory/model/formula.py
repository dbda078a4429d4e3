"""A formula is one sympy expression, its source, and hypotheses that can be evaluated."""

import importlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import sympy

from bordatheory import symbols
from bordatheory.algebra.domain import domain, necessary_conditions
from bordatheory.algebra.expressions import Names, condition_to_sympy, term_domain, to_sympy
from bordatheory.algebra.printing import PaperPrinter, condition_text, sympy_text
from bordatheory.algebra.syntax import names_in, parse_condition, parse_term
from bordatheory.algebra.user_symbols import Declarations, check_value, read_symbols
from bordatheory.errors import InputError, UndefinedError
from bordatheory.model.point import Point
from bordatheory.model.scoring import scoring_label
from bordatheory.model.setting import Setting
from bordatheory.model.symbolic_rule import SymbolicRule, read_rule
from bordatheory.numerics.compiler import Compiled, compile_expression
from bordatheory.numerics.enclosure import Enclosure, Side
from bordatheory.numerics.reading import Number, read_choice, read_number
from bordatheory.output.latex import escape_latex
from bordatheory.output.notation import latex_names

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
# No symbol of a user's can have one of these names. It may hide any other, such as a formula's.
RESERVED_NAMES = (*_PARAMETERS, "beta", "beta_m", "pi")


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Formula:
    """A named expression with its hypotheses. Call it for a certified value, or ask it for a closed form.

    Args:
        name: Its key in a table.
        printed: Text as in `check`, which is parsed and never run, or a sympy expression. It may name other formulas.
        hypotheses: Conditions without which it has no value, as text or sympy relations.
        safe: `up` for an upper bound, `down` for a lower one, or `nearest`.
        symbol: Symbols of your own, such as `C,b,L:integer`. Each is real or whole, and has no sign.
        notation: The LaTeX that stands for it.
        source: Where it is from.
        meaning: What it is, in words.
        uses: The formulas whose names it holds; by default those of the catalogue.
        declared: The symbols of your own that it has already, by name.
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
    declared: Mapping[str, sympy.Symbol]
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
        symbol: Declarations = (),
        notation: str | None = None,
        source: str = YOURS,
        meaning: str = "",
        uses: Iterable["Formula"] | None = None,
        declared: Mapping[str, sympy.Symbol] | None = None,
        fixed: Mapping[str, Any] | None = None,
        context: tuple[sympy.Basic, ...] | None = None,
        moving: tuple[sympy.Symbol, ...] = (),
        remarks: tuple[str, ...] = (),
    ) -> None:
        known = _NAMED if uses is None else {used.name: used for used in uses}
        sources = [*known.values(), *([printed] if isinstance(printed, Formula) else [])]
        earlier = [*(declared or {}).values(), *(s for source in sources for s in source.declared.values())]
        own = read_symbols([*earlier, *read_symbols(symbol, RESERVED_NAMES).values()], ())
        known = {key: formula for key, formula in known.items() if key not in own}
        expression, needed = _read_expression(printed, known, own)
        conditions = _read_hypotheses(hypotheses, expression, known, own)
        is_found = uses is None or isinstance(printed, str)
        used = _used([expression, *(h.condition for h in conditions)], known) if is_found else known.values()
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
            uses=tuple(formula._apart_from(own) for formula in used),
            declared=own,
            fixed=fixed or {},
            context=context,
            moving=moving,
            remarks=remarks,
        )
        if name in _PARAMETERS or name in self.parts or name in own:
            raise InputError(f"a formula cannot be called {name}, since that name has another meaning in it")

    def _apart_from(self, own: Mapping[str, sympy.Symbol]) -> "Formula":
        """The same, where a user's symbols are about. None may be called like one of its parameters."""
        if not (new := own.keys() - self.declared.keys()):
            return self
        values = sympy.Tuple(*(value for name, value in self.fixed.items() if name != "beta"))
        if shared := new & {*self.parameters, *self.fixed, *map(str, values.free_symbols)}:
            raise InputError(
                f"{self.name} has a parameter {min(shared)} already; "
                "use it without declaring it, or give your symbol another name"
            )
        return self.without(new)

    def without(self, hidden: Collection[str]) -> "Formula":
        """The same, written out if it uses a formula whose name now means something else."""
        if self.parts.keys().isdisjoint(hidden):
            return self
        hypotheses = tuple(self._written_hypothesis(h, hidden) for h in self.hypotheses)
        return replace(self, printed=self.expression, hypotheses=hypotheses, uses=())

    def _written_hypothesis(self, hypothesis: Hypothesis, hidden: Collection[str]) -> Hypothesis:
        """In the parameters alone. Its text stays, unless that names a formula which is hidden."""
        condition = self.written_out(hypothesis.condition)
        names = map(str, hypothesis.condition.free_symbols)
        is_unclear = any(name in hidden and name in self.parts for name in names)
        return Hypothesis(condition_text(condition) if is_unclear else hypothesis.text, condition)

    def declaring(self, symbol: Declarations, values: Iterable[Any] = ()) -> "Formula":
        """The same formula, with these symbols of your own, and those of any formula among the values."""
        theirs = (s for value in values if isinstance(value, Formula) for s in value.declared.values())
        own = read_symbols([*read_symbols(symbol, ()).values(), *theirs], RESERVED_NAMES)
        return replace(self._apart_from(own), symbol=own.values()) if own else self  # type: ignore[call-arg]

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
    def printer(self) -> PaperPrinter:
        """It writes LaTeX in which other formulas have their notation, and a user's long names are text."""
        indices = {index for total in self.printed.atoms(sympy.Sum) for index in total.variables}
        own = [*self.declared.values(), *(index for index in indices if len(index.name) > 1)]
        others = symbols.LATEX_NAMES | {part.symbol: part.notation for part in self.parts.values()}
        return PaperPrinter(latex_names(own, others))

    @property
    def latex(self) -> str:
        """Its right side as LaTeX."""
        return str(self.printer.doprint(self.printed))

    def specialise(self, assume: Any = (), symbol: Declarations = (), **values: Any) -> "Formula":
        """The closed form with some parameters set, to numbers or expressions, and the hypotheses that remain.

        `beta` takes a rule or a vector. Where `assume` does not settle a choice, the result is a Piecewise.
        `symbol` declares symbols of your own.
        """
        from bordatheory.model import closed_forms, specialising

        return closed_forms.attempt(
            self.name,
            lambda: specialising.Specialising(
                self.declaring(symbol, values.values()), values, assume
            ).result(),
        )

    def subs(self, assume: Any = (), symbol: Declarations = (), **values: Any) -> sympy.Expr:
        """The same closed form as a sympy expression, with no regard to the hypotheses."""
        from bordatheory.model import closed_forms

        return closed_forms.substituted(self.declaring(symbol, values.values()), values, assume)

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
        return closed_forms.attempt(
            what, partial(equations.solve, self.declaring((), [equals]), str(parameter), equals)
        )

    def diff(self, parameter: str) -> sympy.Expr:
        """Its derivative in this parameter, as a sympy expression."""
        return self.expression.diff(parameter_named(parameter, self))

    def _point(self, setting: Setting | None, values: dict[str, Any]) -> "Point":
        if self.declared:
            values = self._with_own_values(values)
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

    def _with_own_values(self, values: dict[str, Any]) -> dict[str, Any]:
        """The user's symbols are checked, and put into a rule that holds them."""
        numbers = {name: read_number(values[name], name) for name in self.declared if name in values}
        for name, number in numbers.items():
            check_value(self.declared[name], number)
        if "beta" in values and isinstance(rule := read_rule(values["beta"], self.declared), SymbolicRule):
            if str(rule) == self.fixed.get("beta"):
                return {name: value for name, value in values.items() if name != "beta"}
            return values | {"beta": rule.at(numbers)}
        return values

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
    names = {str(symbol) for expression in expressions for symbol in expression.free_symbols}
    return [formula for name, formula in known.items() if name in names]


def _names(known: Mapping[str, Formula], own: Names) -> dict[str, sympy.Expr]:
    theirs = {
        s.name: s
        for formula in _NAMED.values()
        for s in formula.printed.free_symbols
        if type(s) is sympy.Symbol
    }
    parameters = {name: symbol for name, symbol in theirs.items() if symbol.is_real and name not in _NAMED}
    return parameters | _PARAMETERS | {name: formula.symbol for name, formula in known.items()} | dict(own)


def _with_our_symbols(value: Any, known: Mapping[str, Formula], own: Names) -> sympy.Basic:
    """A user's `Symbol("n")` is our n, and a float is read as it is written."""
    expression = sympy.sympify(value, strict=True)
    named = {name: formula.symbol for name, formula in known.items()} | _PARAMETERS | dict(own)
    ours = {
        s: named[s.name]
        for s in expression.free_symbols
        if type(s) is sympy.Symbol and named.get(s.name, s) != s
    }
    return expression.xreplace(ours | {x: sympy.Rational(str(x)) for x in expression.atoms(sympy.Float)})


def _read_expression(
    value: Any, known: Mapping[str, Formula], own: Names
) -> tuple[sympy.Expr, list[Hypothesis]]:
    """With what a text needs to have a value: its domain, and the hypotheses of the formulas that it names."""
    if isinstance(value, sympy.Basic | Formula):
        return _with_our_symbols(value, known, own), []
    if not isinstance(value, str):
        return sympy.Rational(read_number(value, "a value")), []
    names = _names(known, own)
    term = parse_term(value, names)
    conditions = [c for c in dict.fromkeys(term_domain(term, names)) if c is not sympy.true]
    named = [known[name] for name in sorted(names_in(term) & known.keys())]
    inherited = (formula._written_hypothesis(h, own) for formula in named for h in formula.hypotheses)
    expression = to_sympy(term, names)
    if sympy.false in conditions:
        raise UndefinedError(f"{value} never has a value")
    # Evaluation finds a condition by itself, unless sympy has cancelled the term.
    lost = [
        Hypothesis(condition_text(c), c)
        for c in conditions
        if c not in domain(expression, necessary_conditions)
    ]
    return expression, [*{h.text: h for h in inherited}.values(), *lost]


def _read_hypotheses(
    given: Any, about: sympy.Basic, known: Mapping[str, Formula], own: Names
) -> list[Hypothesis]:
    """One or several, each a text, a sympy relation or a Hypothesis."""

    def read(one: Any) -> Hypothesis:
        if isinstance(one, Hypothesis):
            return one
        if not isinstance(one, str):
            condition = _with_our_symbols(one, known, own)
            return Hypothesis(condition_text(condition), condition)
        names = _names(known, own) | {
            s.name: s for s in about.free_symbols if type(s) is sympy.Symbol and s.name != "beta"
        }
        return Hypothesis(one.strip(), condition_to_sympy(parse_condition(one, names), names))

    return list(map(read, [given] if isinstance(given, str | sympy.Basic) else given))


def read_value(value: Any, formula: Formula) -> sympy.Expr:
    """A number or an expression in the parameters alone, which may hold the formula's declared symbols."""
    return Formula("a value", value, declared=formula.declared).expression


def read_assumptions(given: Any, formula: Formula) -> list[sympy.Basic]:
    """Conditions in the parameters alone, which may hold any symbol of the formula's."""
    free = sympy.Add(*(s for s in formula.expression.free_symbols if type(s) is sympy.Symbol))
    holder = Formula("an assumption", free, given, declared=formula.declared)
    return [holder.written_out(hypothesis.condition) for hypothesis in holder.hypotheses]


def parameter_named(name: str, formula: Formula) -> sympy.Symbol:
    """The symbol of this parameter. Raises InputError if there is none."""
    own = {s.name: s for s in formula.expression.free_symbols if isinstance(s, sympy.Symbol)}
    known = _names({}, formula.declared) | own
    if name not in known or name == "beta":
        raise InputError(f"{formula.name} has no parameter {name!r}; --symbol declares one of your own")
    return known[name]


def named_formulas() -> dict[str, Formula]:
    """Every formula that a user's text may name."""
    # They add themselves when the catalogue is imported, which a bound table does not otherwise need.
    importlib.import_module("bordatheory.catalogue")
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
