"""Small parameters to try a statement on, smallest first."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from bordatheory.model.scoring import Beta, scoring_vector


def sizes(max_n: int, min_n: int = 2) -> Iterator[tuple[int, int, int]]:
    """Every (n, m, k) with 2 ≤ m ≤ n and 1 ≤ k < n."""
    return ((n, m, k) for n in range(min_n, max_n + 1) for m in range(2, n + 1) for k in range(1, n))


@cache
def scoring_vectors(m: int) -> list[Beta]:
    """Symmetric and lopsided vectors, with and without ties, with β_m = 0 and β_m > 0. None is constant."""
    nearly_flat = (*[Fraction(1)] * (m - 1), Fraction(9, 10))
    rules = ("linear", "plurality", "dowdall", "quadratic", f"top-{m - 1}", nearly_flat)
    return list(dict.fromkeys(scoring_vector(rule, m) for rule in rules))
