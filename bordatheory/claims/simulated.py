"""Cases whose actual side is the rate of an event in a simulation."""

from fractions import Fraction
from typing import Any

from bordatheory.checking.cases import Cases, case, on_cases
from bordatheory.checking.claim import Case, Check, Quantity
from bordatheory.numerics.enclosure import Enclosure, Side, round_to_digits
from bordatheory.numerics.intervals import binomial_interval

CONFIDENCE = Fraction(999, 1000)
SEED = 0
_DEEPER = 4


def trials_for(count: int, deep: bool) -> int:
    """So many trials, or more for a deep check."""
    return count * _DEEPER if deep else count


def outward(interval: tuple[float, float]) -> Enclosure:
    """To three digits. As a side of a case, it decides only what all of the interval shows."""
    low, high = map(Fraction, interval)
    return Enclosure(round_to_digits(low, 3, Side.DOWN), round_to_digits(high, 3, Side.UP))


def rate_case(events: int, trials: int, relation: str, bound: Quantity, **inputs: Any) -> Case:
    """The case that compares the whole interval of a simulated rate with a bound."""
    rate = outward(binomial_interval(events, trials, CONFIDENCE))
    return case(rate, relation, bound, **inputs, events=events, trials=trials, seed=SEED)


def simulation_method(intervals: str) -> str:
    """How the ledger describes a simulation with this kind of intervals."""
    return f"simulation with {intervals} {float(CONFIDENCE):.1%} intervals (seed {SEED})"


def simulated(cases: Cases, intervals: str = "exact") -> Check:
    """The check that runs cases from a simulation, and names its seed and confidence."""
    return on_cases(cases, simulation_method(intervals))
