"""A user's bounds in a table of α. A sample size becomes the α at which it equals the row's own."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import takewhile
from typing import Any, TypeVar

import sympy

from bordatheory.errors import UndecidedError, UndefinedError
from bordatheory.model.formula import Formula, Hypothesis
from bordatheory.model.point import Point
from bordatheory.model.setting import SETTING_KEYS, Setting
from bordatheory.numerics.enclosure import Enclosure, Side, enclose
from bordatheory.output.table import Row
from bordatheory.paper import formulas as paper
from bordatheory.paper.bounds import needs
from bordatheory.paper.own_bounds import DEFINED, GAP, Additions, OwnBound, TableTerms, lacking
from bordatheory.symbols import alpha, error, gamma, m, n, p, r

AnyRow = TypeVar("AnyRow", bound=Row)

# The row's sample size in each unit.
_SIZES = {"rounds": r, "rankings": p * r * sympy.binomial(n, m)}
_OCTAVES = 64
_HALVINGS = 70
_SHORT_DENOMINATOR = 10**6


def alpha_terms(row_type: type[Row], has_error: bool) -> TableTerms:
    """What a table with these rows offers. Its level is given as an error, or else as γ."""
    level = (
        [Hypothesis("an error level of at most 1/7", error <= paper.THEOREM_2.printed)] if has_error else []
    )
    lower = Formula(
        "alpha_lower", paper.ALPHA_BAR.symbol, (*paper.CONVERSE_SETTING, *level), uses=(paper.ALPHA_BAR,)
    )
    columns = {"alpha_upper": paper.ALPHA_AT_ERROR if has_error else paper.ALPHA_UPPER, "alpha_lower": lower}
    return TableTerms((*SETTING_KEYS, "gamma", "error"), columns, row_type.__dataclass_fields__, _SIZES)


def with_own_alphas(
    make_row: Callable[[Setting], AnyRow], own: Additions, has_error: bool
) -> Callable[..., AnyRow]:
    """A function of a setting and the symbols' values, whose rows have those values and the user's bounds too."""
    if not own.axes and not own.bounds:
        return make_row
    plain_row, bounds = cache(make_row), [_in_alpha(bound, has_error) for bound in own.bounds]

    def extended(setting: Setting, /, **values: Fraction) -> AnyRow:
        row = plain_row(setting)
        given = {key: row[key] for key in (*SETTING_KEYS, "error" if has_error else "gamma")} | values
        found = {bound.formula.name: _alpha(bound, given) for bound in bounds}
        reasons = [
            text
            for (f, _), (_, unmet) in zip(bounds, found.values(), strict=True)
            for text in needs(f, unmet)
        ]
        keys = {
            **row,
            "unmet": [*row["unmet"], *reasons],
            **values,
            **{key: value for key, (value, _) in found.items()},
        }
        return type(row).from_columns({key: [value] for key, value in keys.items()})[0]

    return extended


def conversion_sentence(own: Additions) -> str:
    """What the column of each sample size holds."""
    sizes = {"rounds": "the row's r", "rankings": "the row's p·r·C(n, m)"}
    return " ".join(
        f"{formula.name} is the α at which its number of {unit} reaches {sizes[unit]}."
        for formula, unit in own.bounds
        if unit
    )


def _in_alpha(bound: OwnBound, has_error: bool) -> OwnBound:
    """With the level in the form that the table has, and a sample size's gap as eq 17's."""
    formula = bound.formula
    values = {gamma: sympy.log(1 / error) / sympy.log(n)} if has_error else {error: n**-gamma}
    if bound.unit:
        gaps = {*(s for s in formula.expression.free_symbols if str(s) == GAP.name), GAP}
        values |= dict.fromkeys(gaps, paper.THRESHOLD.expression)
    if formula.parameters.isdisjoint(map(str, values)):
        return bound
    hypotheses = tuple(
        Hypothesis(h.text, formula.written_out(h.condition).xreplace(values)) for h in formula.hypotheses
    )
    written = replace(formula, printed=formula.expression.xreplace(values), hypotheses=hypotheses, uses=())
    if not bound.unit:
        return OwnBound(written, None)
    relation, way = (sympy.Le, "at most") if formula.safe is Side.UP else (sympy.Ge, "at least")
    fits = Hypothesis(
        f"a gap at which it is {way} the row's {bound.unit}", relation(written.printed, _SIZES[bound.unit])
    )
    return OwnBound(replace(written, hypotheses=(*hypotheses, fits)), bound.unit)


def _alpha(bound: OwnBound, given: Mapping[str, Any]) -> tuple[Enclosure | None, list[str]]:
    """The bound in one row, or the hypotheses that fail there."""
    formula = bound.formula
    if bound.unit:
        return _crossing(formula, partial(Point, None, **given))
    if unmet := lacking(formula, point := Point(None, **given)):
        return None, unmet
    try:
        return point.real(formula), []
    except UndefinedError:
        return None, [DEFINED]


def _crossing(size: Formula, point: Callable[..., Point]) -> tuple[Enclosure | None, list[str]]:
    """The least α found at which the row has enough for an upper bound, or the largest at which a lower one applies.

    Every hypothesis is certified at the α that is given, so it is safe even where the size is not monotone.
    """

    def holds(value: Fraction) -> bool:
        with suppress(UndecidedError):
            return not lacking(size, point(alpha=value))
        return False

    steady = tuple(h for h in size.hypotheses[:-1] if not h.condition.has(alpha))
    if unmet := [h.text for h in steady if h.text in lacking(size, point(alpha=Fraction(1, 3)))]:
        return None, unmet
    # From the smallest gap, since a size is often meaningless for gaps above 1.
    rising = (Fraction(2) ** power for power in range(-_OCTAVES, _OCTAVES + 1))
    if (good := next(filter(holds, rising), None)) is None:
        return None, [" and ".join(h.text for h in reversed(size.hypotheses) if h not in steady)]
    if size.safe is Side.DOWN:
        good = max([good, *takewhile(holds, rising)])
    bad = good * 2 if size.safe is Side.DOWN else good / 2
    for _ in range(_HALVINGS):
        middle = (good + bad) / 2
        good, bad = (middle, bad) if holds(middle) else (good, middle)
    short = good.limit_denominator(_SHORT_DENOMINATOR)
    is_short = min(good, bad) <= short <= max(good, bad) and holds(short)
    return enclose(short if is_short else good, size.safe), []
