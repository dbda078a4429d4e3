"""What a certificate of an upper bound claims, read and validated."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import comb
from operator import mul
from typing import Any

from intervals import Interval


def require(condition: bool, message: str) -> None:
    if not condition:
        raise ValueError(message)


def _whole(certificate: Mapping[str, Any], key: str) -> int:
    value = certificate[key]
    require(type(value) is int, f"{key} must be an integer")
    return int(value)


class Claim:
    """What a certificate says, on the scale on which first place scores 1."""

    def __init__(self, certificate: Mapping[str, Any]) -> None:
        self.certificate = certificate
        self.n, self.m, self.k, self.tolerance = (
            _whole(certificate, key) for key in ("n", "m", "k", "tolerance")
        )
        self.beta = [Fraction(score) for score in certificate["beta"]]
        self.in_rounds = "r" in certificate
        self.p = Fraction(certificate["p"]) if self.in_rounds else Fraction(1)
        size = _whole(certificate, "r" if self.in_rounds else "rankings")
        self.sides = sorted((self.k - self.tolerance, self.n - self.k - self.tolerance))
        self.error = Interval.of(certificate["error"])
        self._validate(size)
        shown = self.p * comb(self.n - 1, self.m - 1) if self.in_rounds else Fraction(self.m, self.n)
        self.exposure: Interval = Interval.of(shown) * size
        if "alpha" in certificate:
            self.gap: Interval = (Interval.of(self.n).log() / self.exposure).sqrt() * certificate["alpha"]
        else:
            self.gap = Interval.of(certificate["gap"])
        require(self.gap > 0, "the gap must be positive")
        self.shared = Fraction(self.m - 1, self.n - 1)
        self.is_coq = certificate.get("proof") == "coq"
        self.centre = self.read_centre("count" if certificate["version"] == 1 else "centre")
        require(
            (certificate["count"] == "plain") == (self.centre == 0), "only the plain count has the centre 0"
        )

    def _validate(self, size: int) -> None:
        keys, beta = self.certificate.keys(), self.beta
        require(2 <= self.m <= self.n and size >= 1 and 0 < self.p <= 1, "the setting is impossible")
        require(self.tolerance >= 0 and self.sides[0] >= 1, "k or the tolerance is out of range")
        require(len(beta) == self.m and beta[0] == 1 > beta[-1] >= 0, "beta must fall from 1, in m places")
        require(all(a >= b for a, b in pairwise(beta)), "beta must not increase")
        require(self.error > 0, "the error must be positive")
        require(self.certificate["count"] in ("centred", "plain"), "the count must be centred or plain")
        require(not keys >= {"r", "rankings"} and not keys >= {"alpha", "gap"}, "the claim is ambiguous")

    def read_centre(self, key: str) -> Fraction:
        """Version 1 names one of two."""
        if self.certificate["version"] == 1:
            return {"plain": Fraction(0), "centred": (1 + self.beta[-1]) / 2}[self.certificate[key]]
        return Fraction(self.certificate[key])

    def covers(self, centre: Fraction | int) -> bool:
        """Whether a bound for the count with this centre is one for the count that is claimed."""
        return centre == self.centre or self.m == self.n or (self.in_rounds and self.p == 1)

    def parameter(self, name: str, may_be_zero: bool = False) -> Fraction:
        value = Fraction(self.certificate[name])
        require(value > 0 or (may_be_zero and value == 0), f"{name} must be positive")
        return value

    def mean_score(self, places: Sequence[Fraction], items: int) -> Fraction:
        """Of so many items that always take the first of these places."""
        sums = [Fraction(0), *accumulate(places)]
        return mean_over_draws(sums, self.n, items) * self.n / (self.m * items)


def _binomials(top: int, most: int) -> list[int]:
    return list(accumulate(range(most), lambda last, j: last * (top - j) // (j + 1), initial=1))


def mean_over_draws(values: Sequence[Fraction], population: int, marked: int) -> Fraction:
    """The mean of values[j], where j counts the marked among len(values) − 1 items drawn."""
    draws = len(values) - 1
    ways = list(map(mul, _binomials(marked, draws), reversed(_binomials(population - marked, draws))))
    return Fraction(sum(map(mul, values, ways))) / sum(ways)
