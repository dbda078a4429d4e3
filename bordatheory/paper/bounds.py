"""Bound tables: Theorems 1 and 2, or with a tolerance Theorems 3 and 4."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import chain
from typing import Any

from sympy import Ge

from bordatheory.algebra.user_symbols import Declarations
from bordatheory.errors import UndefinedError
from bordatheory.limits import Limit
from bordatheory.model.formula import YOURS, Formula, Hypothesis
from bordatheory.model.scoring import Scoring
from bordatheory.model.setting import SETTING_KEYS, SettingRow
from bordatheory.model.sweep import Sweep
from bordatheory.model.sweep_points import Points
from bordatheory.numerics.columns import Axis
from bordatheory.numerics.enclosure import Enclosure, Side
from bordatheory.numerics.reading import Number, Numbers, read_integer, read_level, read_positive
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.paper import formulas as paper
from bordatheory.paper import large_n, refinements
from bordatheory.paper.own_bounds import DEFINED, Additions, Assumptions, OwnBounds, TableTerms

UNINFORMATIVE = (
    "with m = n and a constant beta all items always tie, so no model has a gap and eq 27 divides by 0"
)


class BoundRow(SettingRow):
    """The paper's quantities and bounds in one setting."""

    alpha: Fraction
    tolerance: int
    nu1: Fraction | None
    nu2: Fraction | None
    q: int
    rho: Fraction
    g: Fraction
    h: Fraction
    p0: Enclosure
    threshold: Enclosure
    regime: str
    hoeffding: Enclosure | None
    bernstein: Enclosure | None
    upper: Enclosure | None
    vacuous: bool | None
    alpha_bar: Enclosure
    lower: Fraction | None
    lower_from: str | None
    """The ledger's claim that `lower` rests on."""
    min_n: int | None
    """With a tolerance, the least n that can have a `lower`; None also where it has thousands of digits."""
    min_n_log10: Enclosure | None
    unmet: list[str]


@dataclass(frozen=True)
class _Theorems:
    upper: Formula
    lower: Formula
    alpha_bar: Formula


_EXACT = _Theorems(paper.THEOREM_1, paper.THEOREM_2, paper.ALPHA_BAR)
_APPROXIMATE = _Theorems(paper.THEOREM_3, paper.THEOREM_4, paper.ALPHA_BAR_APPROXIMATE)


_AT_LARGE_N = Formula("lower", paper.THEOREM_4.printed, (*paper.THEOREM_4.hypotheses, refinements.MANY_ITEMS))


def regime(is_low_rate: bool) -> str:
    """The name of the inequality that Theorem 1 uses at this rate."""
    return "bernstein" if is_low_rate else "hoeffding"


def needs(formula: Formula, hypotheses: Iterable[str]) -> list[str]:
    """Each failed hypothesis with the statement that needs it."""
    subject = formula.name if formula.source == YOURS or formula.fixed else formula.source.partition(",")[0]
    return [f"{subject} needs {text}" for text in hypotheses]


def _is_vacuous(points: Points, theorem: Formula, bounds: Sequence[Enclosure | None]) -> list[bool | None]:
    reaches = points.satisfies(Hypothesis("", Ge(theorem.printed, 1, evaluate=False)), theorem)
    return [None if bound is None else vacuous for bound, vacuous in zip(bounds, reaches, strict=True)]


def _own_column(points: Points, formula: Formula) -> tuple[list[Enclosure | None], list[tuple[str, ...]]]:
    """A user's bound in each row, and what it lacks there."""
    values = points.reals(formula, lacking := points.unmet(formula))
    return values, [
        unmet or ((DEFINED,) if value is None else ()) for unmet, value in zip(lacking, values, strict=True)
    ]


def _rows(
    axes: Mapping[str, Axis], theorems: _Theorems, least: large_n.Threshold | None, own: Additions
) -> list[BoundRow]:
    # A user's names may hide the paper's, so each bound of theirs is evaluated apart.
    points = Points({name: axis for name, axis in axes.items() if name not in own.axes})
    yours = {formula.name: _own_column(Points(axes), formula) for formula, _ in own.bounds}
    height = len(points.given("n"))
    routes = (
        points.each("nk", partial(large_n.route_at, least=least)) if least else [("theorem-2", ())] * height
    )
    formulas = (theorems.upper, theorems.lower, *(formula for formula, _ in own.bounds))
    lacking = [*map(points.unmet, formulas[:2]), *(unmet for _, unmet in yours.values())]
    upper = points.reals(theorems.upper, lacking[0])
    is_open = [not unmet and route for unmet, (route, _) in zip(lacking[1], routes, strict=True)]

    @cache
    def reasons(route: tuple[str | None, tuple[str, ...]], *unmet: tuple[str, ...]) -> list[str]:
        upper, lower, *others = map(needs, formulas, unmet)
        return [*upper, *lower, *route[1], *chain.from_iterable(others)]

    columns: dict[str, Sequence[Any]] = {
        **{key: points.given(key) for key in (*SETTING_KEYS, "alpha", "tolerance")},
        **{key: points.given(key) if least else [None] * height for key in ("nu1", "nu2")},
        "q": list(map(int, points.rationals(paper.Q))),
        **{formula.name: points.rationals(formula) for formula in (paper.RHO, paper.G, paper.H)},
        **{formula.name: points.reals(formula) for formula in (paper.P0, paper.THRESHOLD)},
        "regime": list(map(regime, points.satisfies(paper.LOW_RATE, paper.THEOREM_1))),
        **{f.name: points.reals(f, points.unmet(f)) for f in (paper.HOEFFDING, paper.BERNSTEIN)},
        "upper": upper,
        "vacuous": _is_vacuous(points, theorems.upper, upper),
        "alpha_bar": points.reals(theorems.alpha_bar),
        "lower": [
            value if route else None
            for value, route in zip(points.rationals(theorems.lower), is_open, strict=True)
        ],
        "lower_from": [route or None for route in is_open],
        "min_n": [least.n if least else None] * height,
        "min_n_log10": [least.log10 if least else None] * height,
        "unmet": list(map(reasons, routes, *lacking)),
    }
    columns |= {name: [axes[name].values[index] for index in axes[name].chosen] for name in own.axes}
    return BoundRow.from_columns(columns | {name: values for name, (values, _) in yours.items()})


def bounds(
    n: Numbers,
    m: Numbers,
    k: Numbers,
    alpha: Numbers,
    p: Numbers = 1,
    r: Numbers = 1,
    beta: Scoring = "linear",
    tolerance: Number = 0,
    nu1: Number = "1/2",
    nu2: Number = "1/2",
    *,
    with_: OwnBounds = (),
    with_lower: OwnBounds = (),
    symbol: Declarations = (),
    assume: Assumptions = (),
    **values: Numbers,
) -> Table[BoundRow]:
    """The paper's bounds on the error probability over F_k(α).

    Lists and ranges give a row for each combination. `upper` bounds Borda's error and `lower` that of every
    estimator.

    Args:
        n, m, k: The number of items, the items in one ranking, and the size of the top set.
        alpha: The gap, on the scale of eq 17.
        p, r: Each subset is ranked in r rounds, and each ranking is observed with probability p.
        beta: A scoring rule by name, or the points of each place.
        tolerance: How many of the top k may be missed. Above 0, the bounds are Theorems 3 and 4.
        nu1: Theorem 4's ν₁.
        nu2: Theorem 4's ν₂.
        with_: Your own upper bounds, each a `Formula` or the text `NAME=EXPRESSION`, which adds the key NAME.
        with_lower: The same for lower bounds, which are rounded down.
        symbol: Symbols of your own, such as `C,b,L:integer`, for your bounds and for `beta`.
        assume: Conditions without which your bounds are left out. One on a symbol of `beta` skips rows.
        values: The values of each symbol, as in `C="3,5"`, which add an input column.

    Returns:
        A row for each combination of the values. A bound whose hypotheses fail is None, and `unmet` says why.

    Raises:
        InputError: An argument is out of its range, or past a limit.

    >>> import bordatheory as bt
    >>> bt.bounds(n=100, m=5, k=3, alpha=4, p=0.2, r=10)[0].upper.text(4)
    '3.759e-7'
    """
    allowed = read_integer(tolerance, "tolerance", minimum=0)
    nu1, nu2 = read_level(nu1, "nu1"), read_level(nu2, "nu2")
    theorems, least = (_APPROXIMATE, large_n.threshold(allowed, nu1, nu2)) if allowed else (_EXACT, None)
    columns = {"upper": theorems.upper, "lower": theorems.lower if not least else _AT_LARGE_N}
    terms = TableTerms(
        (*SETTING_KEYS, "alpha", "tolerance", "nu1", "nu2"), columns, BoundRow.__dataclass_fields__
    )
    own = Additions(terms, {Side.UP: with_, Side.DOWN: with_lower}, beta, symbol, assume, values)
    combinations = Sweep(own.rule, {"n": n, "m": m, "k": k, "p": p, "r": r, "alpha": alpha, **own.axes})
    read_positive(min(combinations.values["alpha"]), "alpha")
    Limit.ALPHA.check(max(combinations.values["alpha"]))
    blocks = combinations.blocks(tolerance=allowed, nu1=nu1, nu2=nu2)
    rows = [row for axes in blocks for row in _rows(axes, theorems, least, own)]
    if all(row.hoeffding is None for row in rows):
        raise UndefinedError(UNINFORMATIVE)
    results = ["regime", "upper", "vacuous", "alpha_bar", "lower", *(["lower_from"] if allowed else [])]
    details = ["q", "rho", "g", "h", "p0", "threshold"] if len(rows) == 1 else []
    layout = Layout(
        columns=[*details, *results, *own.names, "unmet"],
        inputs=[*SETTING_KEYS, "alpha", *(["tolerance", "nu1", "nu2"] if allowed else []), *own.axes],
        footnotes=["unmet"],
        narrow=["regime", "vacuous", "lower_from"],
        together=[*own.names, "unmet"] if own.names else [],
    )
    notes = list(combinations.notes)
    if any(row.threshold.lower > 1 for row in rows):
        notes.append(
            "Where `threshold`, the gap that α asks for, is above 1, the class has no model. Raise r or p."
        )
    if not least:
        return Table(rows, "Error bounds of Theorems 1 and 2", layout, notes=notes)
    summary = f"Theorem 4 holds once {refinements.MANY_ITEMS.text}" + (
        f", which is from n = {least}."
        if least.route == large_n.EXPLICIT
        else f". At this tolerance the paper's argument, with the repairs in the errata, can give it from n = {least}, "
        "at those n for which Lemma 2's packing is certified."
    )
    return Table(rows, "Error bounds of Theorems 3 and 4", layout, summary=summary, notes=notes)
