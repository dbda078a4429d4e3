"""How the chance of an error is shared among the things that `rank` says."""

from fractions import Fraction
from typing import Any, NamedTuple


class ErrorBudget(NamedTuple):
    """How the error is split between the intervals and the pairwise tests; or the threshold of each part."""

    band: Any
    """One end of an item's interval for its mean."""
    pair: Any
    """That one item beats another, whatever k is."""
    weakest: Any
    """The same for the weakest pair across the cut."""
    rest: Any
    """The same for the other pairs across it."""


_SHARES = ErrorBudget(Fraction(1, 8), Fraction(1, 4), Fraction(1, 2), Fraction(1, 8))
# Two items have only the pair across the cut.
_SHARES_OF_TWO = ErrorBudget(Fraction(1, 16), Fraction(1, 512), Fraction(239, 256), Fraction(1, 512))


def shares_for(n: int) -> ErrorBudget:
    """The share of the error that each part gets, among n items."""
    return _SHARES if n > 2 else _SHARES_OF_TWO


def thresholds(n: Any, error: Any, shares: ErrorBudget) -> ErrorBudget:
    """The evidence that each statement needs: its count of ways to be wrong, over its share of the error.

    It takes sympy symbols too, so that Coq proves these very formulas.
    """
    ways = 2 * n, n * (n - 1), 2, 2 * n - 3
    return ErrorBudget(*(count / (share * error) for count, share in zip(ways, shares, strict=True)))
