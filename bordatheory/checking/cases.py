"""Runs a statement's cases, and reaches a verdict that they support."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

from flint import arb

from bordatheory.checking.claim import Case, Check, Finding, Quantity, SignedCase, Verdict
from bordatheory.errors import InputError, UndecidedError
from bordatheory.numerics.balls import at_start_precision, ball, refine, sign
from bordatheory.numerics.enclosure import Enclosure, enclose
from bordatheory.numerics.logsum import LogSum
from bordatheory.numerics.operations import ACCEPTED_SIGNS
from bordatheory.numerics.reading import Number, read_number

# Gets `deep`, and gives the cases, smallest first.
Cases = Callable[[bool], Iterable[Case]]


def _quantity(value: Quantity | Number, name: str) -> Quantity:
    return value if isinstance(value, Quantity) else read_number(value, name)


def case(actual: Quantity | Number, relation: str, printed: Quantity | Number, /, **inputs: Any) -> Case:
    """One instance of a claim. A float is read as it is written.

    Args:
        actual: The left side.
        relation: One of ==, !=, <, <=, > and >=.
        printed: The right side.
        inputs: The values at which it is tried, to be shown with a counterexample.

    Returns:
        The case, for a claim to yield.

    Raises:
        InputError: The relation is unknown, or a side is no number.

    >>> import bordatheory as bt
    >>> bt.case(0, "<=", 0.5, n=3).as_text()
    'actual 0, stated as ≤ 0.5, at n = 3'
    """
    if relation not in ACCEPTED_SIGNS:
        raise InputError(f"the relation must be one of {', '.join(ACCEPTED_SIGNS)}, not {relation!r}")
    sides = {"actual": _quantity(actual, "the left side"), "printed": _quantity(printed, "the right side")}
    return Case(inputs=inputs, relation=relation, **sides)


def _enclosure(quantity: Quantity) -> Enclosure:
    if isinstance(quantity, LogSum):
        return quantity.enclosure()
    return quantity if isinstance(quantity, Enclosure) else Enclosure.exactly(quantity)


def compare(left: Quantity, right: Quantity) -> int | None:
    """The sign of `left − right`, or None where it cannot be certified."""
    if isinstance(left, int | Fraction) and isinstance(right, int | Fraction):
        return (left > right) - (left < right)
    if isinstance(left, Enclosure) or isinstance(right, Enclosure):
        return _enclosure(left).compare(_enclosure(right))
    if isinstance(left, LogSum) and isinstance(right, LogSum):
        return (left - right).sign()
    left, right = (0 if isinstance(side, LogSum) and side.is_zero() else side for side in (left, right))
    if not isinstance(left, LogSum) and not isinstance(right, LogSum):
        return compare(left, right)
    try:
        return refine(lambda: sign(ball(left) - ball(right)))
    except UndecidedError:
        return None


def _ratio(tested: Case) -> Fraction | arb | None:
    smaller, larger = (
        (tested.actual, tested.printed) if "<" in tested.relation else (tested.printed, tested.actual)
    )
    if isinstance(smaller, int | Fraction) and isinstance(larger, int | Fraction):
        return Fraction(smaller) / larger if larger > 0 else None
    return ball(smaller) / ball(larger) if ball(larger) > 0 else None


@at_start_precision
def _higher_ratio(tested: Case, is_equal: bool, highest: Fraction | arb | None) -> Fraction | arb | None:
    """The ratio of the case's sides, if it is above `highest`."""
    ratio = _ratio(tested)
    if ratio is None:
        return None
    ratio = Fraction(1) if is_equal else ratio
    return ratio if highest is None or ball(ratio) > ball(highest) else None


@at_start_precision
def examine(cases: Iterable[Case], method: str) -> Finding:
    """For our own cases, whose generators compute with balls at the working precision."""
    return examine_user_cases(cases, method)


def examine_user_cases(cases: Iterable[Case], method: str) -> Finding:
    """The first failing case is the witness, so give the smallest first. No cases means undecided.

    The generator runs outside the lock on the precision, so it may wait for other threads.
    """
    count, undecided = 0, []
    tightest, highest = None, None
    for count, tested in enumerate(cases, start=1):
        if not isinstance(tested, Case):
            raise InputError(
                f"a claim must yield cases, as in `yield case(left, '<=', right)`, not {tested!r:.60}"
            )
        outcome = tested.sign if isinstance(tested, SignedCase) else compare(tested.actual, tested.printed)
        if outcome is None:
            undecided.append(tested)
        elif outcome not in ACCEPTED_SIGNS[tested.relation]:
            return Finding(verdict=Verdict.REFUTED, method=method, cases=count, witness=tested)
        elif tested.relation not in ("==", "!="):
            ratio = _higher_ratio(tested, outcome == 0, highest)
            if ratio is not None:
                tightest, highest = tested, ratio
    if undecided or not count:
        note = (
            f"{len(undecided)} of the cases could not be decided." if count else "No case met the hypotheses."
        )
        return Finding(verdict=Verdict.UNDECIDED, method=method, cases=count, note=note)
    tightness = enclose(highest) if isinstance(highest, arb) else highest
    return Finding(verdict=Verdict.HOLDS, method=method, cases=count, tightness=tightness, tightest=tightest)


def on_cases(cases: Cases, method: str) -> Check:
    """The check that runs a generator of cases."""
    return lambda deep: examine(cases(deep), method)


def not_checkable(reason: str) -> Check:
    """The check of a claim that asserts nothing testable, with the reason."""
    return lambda _: Finding(verdict=Verdict.NOT_CHECKABLE, method="none", note=reason)
