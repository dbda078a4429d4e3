"""Bound tables: Theorems 1 and 2, or with a tolerance Theorems 3 and 4."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from bordatheory.errors import InputError, UndefinedError
from bordatheory.limits import Limit
from bordatheory.model.formula import Formula, Point
from bordatheory.model.scoring import Scoring
from bordatheory.model.setting import SETTING_KEYS, Setting, SettingRow
from bordatheory.model.sweep import sweep
from bordatheory.numerics.balls import refine, sign
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.reading import Number, Numbers, read_integer, read_level
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.paper import formulas as paper
from bordatheory.paper import large_n, refinements

UNINFORMATIVE = (
    "with m = n and a constant beta all items always tie, so no model has a gap and eq 27 divides by 0"
)


class BoundRow(SettingRow):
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


def regime(point: Point) -> str:
    return "bernstein" if point.satisfies(paper.LOW_RATE, paper.THEOREM_1) else "hoeffding"


def needs(formula: Formula, hypotheses: list[str]) -> list[str]:
    """Each failed hypothesis with the statement that needs it."""
    return [f"{formula.source.partition(',')[0]} needs {text}" for text in hypotheses]


def bound_row(setting: Setting, alpha: Fraction, tolerance: int, nu1: Fraction, nu2: Fraction) -> BoundRow:
    if alpha <= 0:
        raise InputError(f"alpha must be positive, not {alpha}")
    Limit.ALPHA.check(alpha)
    point = Point(setting, alpha=alpha, tolerance=tolerance, nu1=nu1, nu2=nu2)
    theorems = _APPROXIMATE if tolerance else _EXACT
    upper_unmet, lower_unmet = point.unmet(theorems.upper), needs(theorems.lower, point.unmet(theorems.lower))
    least = large_n.threshold(tolerance, nu1, nu2) if tolerance else None
    route, lacking = large_n.route_at(point, least) if least else ("theorem-2", [])
    lower_unmet += lacking
    bernstein_unmet = point.unmet(paper.BERNSTEIN)
    return BoundRow(
        **setting.inputs,
        alpha=alpha,
        tolerance=tolerance,
        nu1=nu1 if tolerance else None,
        nu2=nu2 if tolerance else None,
        q=int(point.raw(paper.Q)),
        rho=point.rational(paper.RHO),
        g=point.rational(paper.G),
        h=point.rational(paper.H),
        p0=point.real(paper.P0),
        threshold=point.real(paper.THRESHOLD),
        regime=regime(point),
        hoeffding=point.real_if_met(paper.HOEFFDING),
        bernstein=None if bernstein_unmet else point.real(paper.BERNSTEIN),
        upper=None if upper_unmet else point.real(theorems.upper),
        vacuous=None if upper_unmet else refine(lambda: sign(point.raw(theorems.upper) - 1)) >= 0,
        alpha_bar=point.real(theorems.alpha_bar),
        lower=None if lower_unmet else point.rational(theorems.lower),
        lower_from=None if lower_unmet else route,
        min_n=least.n if least else None,
        min_n_log10=least.log10 if least else None,
        unmet=needs(theorems.upper, upper_unmet) + lower_unmet,
    )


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

    >>> import bordatheory as bt
    >>> bt.bounds(n=100, m=5, k=3, alpha=4, p=0.2, r=10)[0].upper.text(4)
    '3.759e-7'
    """
    allowed = read_integer(tolerance, "tolerance", minimum=0)
    nu1, nu2 = read_level(nu1, "nu1"), read_level(nu2, "nu2")
    make_row = partial(bound_row, tolerance=allowed, nu1=nu1, nu2=nu2)
    rows, notes = sweep(make_row, beta, {"n": n, "m": m, "k": k, "p": p, "r": r, "alpha": alpha})
    if all(row.hoeffding is None for row in rows):
        raise UndefinedError(UNINFORMATIVE)
    results = ["regime", "upper", "vacuous", "alpha_bar", "lower", *["lower_from"] * bool(allowed), "unmet"]
    details = ["q", "rho", "g", "h", "p0", "threshold"] if len(rows) == 1 else []
    layout = Layout(
        columns=[*details, *results],
        inputs=[*SETTING_KEYS, "alpha", *(["tolerance", "nu1", "nu2"] if allowed else [])],
        footnotes=["unmet"],
    )
    if not allowed:
        return Table(rows, "Error bounds of Theorems 1 and 2", layout, notes=notes)
    least = large_n.threshold(allowed, nu1, nu2)
    summary = f"Theorem 4 holds once {refinements.MANY_ITEMS.text}" + (
        f", which is from n = {least}."
        if least.route == large_n.EXPLICIT
        else f". At this tolerance the paper's argument, with the repairs in the errata, can give it from n = {least}, "
        "at those n for which Lemma 2's packing is certified."
    )
    return Table(rows, "Error bounds of Theorems 3 and 4", layout, summary=summary, notes=notes)
