"""`plan`: reads the question, answers it for each combination, and lays out the answers."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from bordatheory.errors import ImpossibleError, InputError
from bordatheory.model.design import read_design
from bordatheory.model.scoring import Scorings
from bordatheory.model.setting import Setting
from bordatheory.model.sweep import sweep_rules
from bordatheory.numerics.reading import (
    Number,
    Numbers,
    read_integer,
    read_level,
    read_numbers,
    read_positive,
)
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.planning.proofs import Confirmer
from bordatheory.planning.rows import PlanRow, check_cost, error_plan_row, gap_plan_row, size_row
from bordatheory.planning.wording import summary

_READERS: dict[str, Callable[[Fraction, str], int | Fraction]] = {
    "gap": read_positive,
    "error": read_level,
    "rankings": partial(read_integer, minimum=1),
}


def plan(
    n: Numbers,
    m: Numbers,
    k: Numbers,
    gap: Numbers | None = None,
    error: Numbers | None = None,
    *,
    rankings: Numbers | None = None,
    r: Numbers | None = None,
    p: Numbers | None = None,
    beta: Scorings = "linear",
    tolerance: Number = 0,
    proof: str = "any",
) -> Table[PlanRow]:
    """Give two of the gap, the error and the study's size, and get the third, certified.

    Lists and ranges give a row for each combination.

    Args:
        n, m, k: The number of items, the items in one ranking, and the size of the top set.
        gap: The lead of the k-th best item over the next, in average points.
        error: The chance of a wrong answer.
        rankings: The size, in rankings of random subsets.
        r: The size, in the paper's rounds.
        p: Plans in rounds, each ranking being observed with this probability.
        beta: A scoring rule by name, or the points of each place; or a list of rules.
        tolerance: How many of the top k may be missed.
        proof: With `coq`, each figure is confirmed against a theorem that Coq has proved. A stale record of the
            proofs is then an error.

    Returns:
        A row for each combination of the values. A figure that cannot be given is None, and `reasons` says why.

    Raises:
        InputError: Not exactly two of the three are given, no model has the gap, or a value is out of range.

    >>> import bordatheory as bt
    >>> row = bt.plan(n=20, m=4, k=3, gap=0.05, error=0.05)[0]
    >>> row.rankings_necessary < row.rankings < 11_000
    True
    """
    if rankings is not None and (r is not None or p is not None):
        raise InputError(
            "rankings is for a study of random subsets, and r and p for one in rounds: give one kind"
        )
    size = "rankings" if r is None and p is None else "rounds"
    unknown = _unknown(gap, error, rankings if r is None else r, size)
    given = {"n": n, "m": m, "k": k, "p": p, "r": r, "gap": gap, "error": error, "rankings": rankings}
    axes = {name: _read_axis(values, name) for name, values in given.items() if values is not None}
    if unknown == "rankings":
        axes["rankings"] = [Fraction(1)]  # Names the design, whose size is to be found.
    solvers: dict[str, Callable[..., PlanRow]] = {"gap": gap_plan_row, "error": error_plan_row}
    solve = solvers.get(unknown, size_row)
    allowed = read_integer(tolerance, "tolerance", minimum=0)
    confirmer = Confirmer(proof)
    rows, notes = _answers(partial(solve, tolerance=allowed, only_coq=confirmer.only_coq), beta, axes)
    rows = list(map(confirmer.confirmed, rows))
    layout = _layout(unknown, size, allowed, compares_m=len({row.m for row in rows}) > 1)
    facts = {"solved_for": unknown, "proof": "coq" if confirmer.only_coq else "any"}
    return Table(rows, "Study plan", layout, summary(rows, unknown), notes, facts)


def _unknown(gap: object, error: object, budget: object, size: str) -> str:
    values = {"gap": gap, "error": error, size: budget}
    missing = [name for name, value in values.items() if value is None]
    if len(missing) != 1:
        raise InputError(
            "give exactly two of gap, error and a budget (rankings, or r rounds); the plan finds the third"
        )
    return missing[0]


def _read_axis(values: Numbers, name: str) -> list[Fraction]:
    """Checks every value before any row is worked out."""
    numbers = read_numbers(values, name)
    for number in numbers:
        if name in _READERS:
            _READERS[name](number, name)
    return numbers


def _answers(
    solve: Callable[..., PlanRow], beta: Scorings, axes: dict[str, list[Fraction]]
) -> tuple[list[PlanRow], list[str]]:
    """A gap or a tolerance may be impossible in some settings only, and those are skipped too."""

    def answer(setting: Setting, rankings: Fraction | None = None, **given: Any) -> PlanRow | ImpossibleError:
        try:
            return solve(setting, read_design(setting, rankings), **given)
        except ImpossibleError as refusal:
            return refusal

    answers, notes = sweep_rules(answer, beta, axes, check_cost)
    rows = [row for row in answers if isinstance(row, PlanRow)]
    refusals = [refusal for refusal in answers if isinstance(refusal, ImpossibleError)]
    if not rows:
        raise refusals[0]
    if refusals:
        notes.append(f"Skipped {len(refusals):,} of the possible settings; in the first, {refusals[0]}.")
    return rows, notes


def _layout(unknown: str, size: str, tolerance: int, compares_m: bool) -> Layout:
    columns = [unknown, *([] if unknown == "error" else [f"{unknown}_necessary"]), f"{unknown}_plain"]
    if size == "rounds":
        columns.append(f"{unknown}_paper")
    if unknown == "rounds":
        columns += ["expected_rankings", "rankings"]
    if unknown == "rankings" and compares_m:
        columns.append("items_ranked")
    given = [key for key in ("gap", "error", size) if key != unknown]
    return Layout(
        columns=[*columns, "reasons"],
        inputs=["n", "m", "k", "p", "beta", *(["tolerance"] if tolerance else []), *given, "centre"],
        footnotes=["reasons"],
    )
