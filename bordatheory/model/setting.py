"""The problem's parameters, validated once."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from bordatheory.errors import ImpossibleError
from bordatheory.limits import Limit
from bordatheory.model.scoring import Beta, Scoring, read_scoring, scoring_label, scoring_vector
from bordatheory.numerics.reading import Number, read_integer, read_number
from bordatheory.output.table import Row

SETTING_KEYS = ("n", "m", "k", "p", "r", "beta")


def count_digits(n: int, m: int) -> float:
    """About the length of the largest exact count in a formula."""
    return m * math.log10(n)


def check_sizes(n: int, m: int, k: int = 1) -> None:
    """Raises InputError unless 2 ≤ m ≤ n and 1 ≤ k < n, within the limits."""
    Limit.ITEMS.check(n)
    if not 2 <= m <= n:
        raise ImpossibleError(f"m must satisfy 2 ≤ m ≤ n, but m = {m} and n = {n}")
    if not 1 <= k < n:
        raise ImpossibleError(f"k must satisfy 1 ≤ k < n, but k = {k} and n = {n}")
    Limit.PLACES.check(m)
    Limit.COUNT_DIGITS.check(count_digits(n, m))


def check_rate(p: Fraction) -> None:
    """Raises ImpossibleError unless 0 < p ≤ 1."""
    if not 0 < p <= 1:
        raise ImpossibleError(f"p must satisfy 0 < p ≤ 1, but p = {p}")


def read_tolerance(n: int, k: int, tolerance: Number) -> int:
    """The tolerance. Raises ImpossibleError if any k items would meet it."""
    allowed = read_integer(tolerance, "tolerance", minimum=0)
    if allowed >= min(k, n - k):
        raise ImpossibleError(
            f"tolerance must be below min(k, n − k) = {min(k, n - k)}, since any {k} items miss no more than that"
        )
    return allowed


@dataclass(frozen=True, init=False)
class Setting:
    """The parameters of a problem, checked once.

    Args:
        n, m, k: The number of items, the items in one ranking, and the size of the top set.
        p, r: Each subset is ranked in r rounds, and each ranking is observed with probability p.
        beta: A scoring rule by name, or the points of each place.

    >>> import bordatheory as bt
    >>> bt.Setting(n=10, m=3, k=2, beta="dowdall").beta
    (Fraction(1, 1), Fraction(1, 2), Fraction(1, 3))
    """

    n: int
    m: int
    k: int
    p: Fraction
    r: int
    beta: Beta
    beta_label: str = field(compare=False, repr=False)

    def __init__(
        self, n: Number, m: Number, k: Number, p: Number = 1, r: Number = 1, beta: Scoring = "linear"
    ) -> None:
        n, m, k = read_integer(n, "n"), read_integer(m, "m"), read_integer(k, "k")
        p, r, rule = read_number(p, "p"), read_integer(r, "r", minimum=1), read_scoring(beta)
        check_sizes(n, m, k)
        check_rate(p)
        vars(self).update(
            n=n, m=m, k=k, p=p, r=r, beta=scoring_vector(rule, m), beta_label=scoring_label(rule)
        )

    @property
    def inputs(self) -> dict[str, Any]:
        """The keys of a SettingRow. `Setting(**inputs)` gives this setting back."""
        return {"n": self.n, "m": self.m, "k": self.k, "p": self.p, "r": self.r, "beta": self.beta_label}

    def with_changes(self, **changes: Any) -> "Setting":
        """The setting with some parameters changed."""
        return Setting(**{**self.inputs, **changes})


class SettingRow(Row):
    """A result row that echoes its setting."""

    n: int
    m: int
    k: int
    p: Fraction
    r: int
    beta: str
