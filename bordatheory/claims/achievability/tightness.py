"""How close the exact error comes to each of the paper's bounds."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from bordatheory.checking.cases import examine
from bordatheory.checking.claim import Case, Quantity
from bordatheory.claims.achievability import lower_bounds, upper_bounds
from bordatheory.claims.achievability.upper_bounds import LEVELS, closest
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.output.layout import Layout
from bordatheory.output.table import Row, Table


class TightnessRow(Row):
    """The case in which the exact error comes closest to one bound."""

    claim: str
    bound_below: Fraction | None
    """An upper bound's row is the closest among the models whose bound is below this."""
    n: int
    m: int
    k: int
    p: Fraction
    r: int
    tolerance: int
    error: Quantity
    bound: Quantity
    tightness: Fraction | Enclosure | None
    cases: int


def _row(claim: str, level: Fraction | None, tested: Case, cases: Sequence[Case]) -> TightnessRow:
    return TightnessRow(
        claim=claim,
        bound_below=level,
        **{key: tested.inputs[key] for key in "nmkpr"},
        tolerance=tested.inputs.get("tolerance", 0),
        error=tested.actual,
        bound=tested.printed,
        tightness=examine([tested], "").tightness,
        cases=len(cases),
    )


def _rows(deep: bool) -> Iterator[TightnessRow]:
    for claim in upper_bounds.BOUNDS:
        cases = upper_bounds.worst_cases(claim, deep)
        for level in LEVELS:
            if (tested := closest(cases, level)) is not None:
                yield _row(claim, level, tested, cases)
    for claim, cases in (
        ("theorem-2", list(lower_bounds.theorem_2_cases(deep))),
        ("theorem-4", list(lower_bounds.disjoint_cases(deep))),
    ):
        yield _row(claim, None, min(cases, key=lambda tested: float(tested.actual)), cases)


def bound_tightness(deep: bool = False) -> Table[TightnessRow]:
    """For each bound, the instance found that comes closest to it, and the smaller side over the larger.

    `error` is exact: Borda's error for an upper bound, and the Bayes error of a hard family for a lower one.
    """
    layout = Layout(
        columns=["claim", "bound_below", "n", "m", "k", "p", "r", "tolerance", "error", "bound", "tightness"],
        decimals=["error", "bound", "tightness"],
    )
    return Table(list(_rows(deep)), "The paper's bounds against the exact error", layout)
