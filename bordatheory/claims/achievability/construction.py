"""Section IV's combinatorics: Lemma 2's packing, and the top sets that Theorem 4 builds from it."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, product

from flint import arb

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Correction, Severity, Verdict
from bordatheory.claims.small_models import subsets
from bordatheory.model.point import Point
from bordatheory.model.ranking_models import HardInstance
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import ball
from bordatheory.numerics.enclosure import certify
from bordatheory.paper import packing

# The places of a binary string's ones, from 1.
Word = frozenset[int]

# Lemma 2 is tried from where ν₁ν₂·log n reaches this.
LARGE_N = 7

_HALF, _QUARTER = Fraction(1, 2), Fraction(1, 4)


def greedy_packing(length: int, weight: int, tolerance: int) -> list[Word]:
    """Sets of `weight` among `length` items that differ pairwise in more than 4·tolerance, picked greedily."""
    chosen: list[Word] = []
    for word in map(frozenset, subsets(length, weight)):
        if all(len(word ^ other) > 4 * tolerance for other in chosen):
            chosen.append(word)
    return chosen


def printed_top_set(n: int, k: int, word: Word) -> frozenset[int]:
    """A ∪ B, where A is the first k − |B| items, and the word marks B among the last ⌊n/2⌋."""
    return frozenset(range(1, k - len(word) + 1)) | {n - n // 2 + place for place in word}


def top_set(n: int, k: int, word: Word) -> frozenset[int]:
    """The corrected construction."""
    if 2 * k <= n:
        return printed_top_set(n, k, word)
    return frozenset(range(1, n + 1)) - printed_top_set(n, n - k, word)


def differing_pair(setting: Setting, delta: Fraction, swaps: int) -> tuple[HardInstance, HardInstance]:
    """Up to the items' names, any two members of Theorem 4's family whose top sets are `swaps` swaps apart."""
    shared = setting.k - swaps
    first, second = (
        HardInstance(setting.n, setting.m, range(start + 1, start + swaps + 1), delta, first=shared)
        for start in (shared, setting.k)
    )
    return first, second


def _small_points(deep: bool) -> Iterator[tuple[dict[str, int | Fraction], int, int]]:
    """Theorem 4's regime at tolerance 1 and ν₁ = 1/4, with the length and weight rounded."""
    for items, share in product(range(2, 19 if deep else 15), (_HALF, _QUARTER, 1 - _QUARTER)):
        for top in range(1, items):
            inputs: dict[str, int | Fraction] = {
                "n": items,
                "k": top,
                "tolerance": 1,
                "nu1": _QUARTER,
                "nu2": share,
            }
            if 2 * (1 + share) <= min(top, items - top) and (2 * (1 + share)) ** 4 <= items**3:
                point = Point(None, **inputs)
                length, weight = (point.rational(f) for f in (packing.PACKING_LENGTH, packing.PACKING_WEIGHT))
                yield inputs, int(length), int(weight)


def _greedy_size(length: int, weight: int) -> arb:
    return packing.greedy_nats(length, weight, 1).exp()


def _greedy_bound_cases(deep: bool) -> Iterator[Case]:
    for length, weight in product(range(8, 21 if deep else 15, 3), (3, 4)):
        bound = certify(partial(_greedy_size, length, weight))
        yield case(
            len(greedy_packing(length, weight, 1)), ">=", bound, length=length, weight=weight, tolerance=1
        )


def _largest_tolerance(items: int, first: Fraction, second: Fraction) -> arb:
    return arb(items) ** ball(1 - first) / ball(2 * (first + second))


def _large_n_cases(first: Fraction, second: Fraction) -> Iterator[Case]:
    least = math.ceil(certify(lambda: ball(LARGE_N / (first * second)).exp()).upper)
    for items in (least, least**2):
        most = math.floor(certify(partial(_largest_tolerance, items, first, second)).lower)
        for allowed in sorted({1, math.isqrt(most), most} if most else ()):
            inputs: dict[str, int | Fraction] = {
                "n": items,
                "tolerance": allowed,
                "nu1": first,
                "nu2": second,
            }
            point = Point(None, **inputs)
            found = certify(partial(packing.packing_nats, point))
            yield case(found, ">=", point.real(packing.PACKING_NATS), **inputs)


def _lemma_2_cases(deep: bool) -> Iterator[Case]:
    yield from _greedy_bound_cases(deep)
    shares = [Fraction(tenths, 10) for tenths in (range(2, 10) if deep else (2, 5, 9))]
    for first, second in product(shares, repeat=2):
        yield from _large_n_cases(first, second)


LEMMA_2 = Claim(
    id="lemma-2",
    source="Lemma 2, quoted from Shah and Wainwright",
    statement=r"There are at least $L^* = e^{\frac{9}{10}\nu_1\nu_2 h \log n}$ binary strings of length $n/2$, each"
    r" with $2(1+\nu_2)h$ ones, whose pairwise Hamming distances exceed $4h$.",
    hypotheses=(
        r"$0 < \nu_1, \nu_2 < 1$",
        r"$2h(\nu_1+\nu_2) \le \min(n^{1-\nu_1}, k, n-k)$",
        rf"$n$ is large: we take $\nu_1\nu_2 \log n \ge {LARGE_N}$",
        "the number of ones is rounded up, and the length down",
    ),
    check=on_cases(_lemma_2_cases, "greedy packings, built when small and bounded when large"),
    note=r"The paper leaves the rounding unsaid, as is usual. Theorem 4 has $1+\nu_2$ where the lemma has"
    r" $\nu_1+\nu_2$; its regime lies inside the lemma's.",
)


def _construction_cases(deep: bool) -> Iterator[Case]:
    for inputs, length, weight in _small_points(deep):
        if inputs["n"] == 2 * length and weight == 2 * (1 + inputs["nu2"]):
            for word in subsets(length, weight):
                built = printed_top_set(int(inputs["n"]), int(inputs["k"]), frozenset(word))
                yield case(len(built), "==", inputs["k"], **inputs, ones=word)


def _corrected_construction_cases(deep: bool) -> Iterator[Case]:
    for inputs, length, weight in _small_points(deep):
        words = [frozenset(word) for word in subsets(length, weight)]
        built = {word: top_set(int(inputs["n"]), int(inputs["k"]), word) for word in words}
        yield case(sum(len(top) != inputs["k"] for top in built.values()), "==", 0, **inputs)
        changed = sum(len(built[a] ^ built[b]) != len(a ^ b) for a, b in combinations(words, 2))
        yield case(changed, "==", 0, **inputs)


_REGIME = r"$2h(1+\nu_2) \le \min(n-k, k, n^{1-\nu_1})$"


THEOREM_4_CONSTRUCTION = Claim(
    id="theorem-4-construction",
    source="Proof of Theorem 4",
    statement=r"Let $A = \{1, \dots, k - 2(1+\nu_2)h\}$, and let $B_i$ be the items of the second half that string"
    r" $i$ marks. Then $A \cup B_i$ has $k$ items.",
    hypotheses=(_REGIME,),
    rests_on=("lemma-2",),
    check=on_cases(_construction_cases, "building the sets"),
    expected=Verdict.REFUTED,
    correction=Correction(
        statement=r"The top sets in the proof of Theorem 4 can have fewer than $k$ items if $2k > n$. In that case,"
        r" build the bottom $n-k$ items in the same way, and take the complement. The distances stay the same.",
        check=on_cases(_corrected_construction_cases, "building the sets"),
        downstream="Theorem 4 then holds for every $k$.",
        severity=Severity.GAP,
    ),
    note=r"The witness is small, but a large $n$ does not help: $A$ reaches into the second half whenever $k$ is "
    r"near $n$. The range of $B_i$ is printed as $\{n/2+1, \dots, n/2\}$, and is read as ending at $n$.",
)


def _eq_36_cases(deep: bool) -> Iterator[Case]:
    for inputs, length, weight in _small_points(deep):
        items, top = int(inputs["n"]), int(inputs["k"])
        family = [top_set(items, top, word) for word in greedy_packing(length, weight, 1)]
        if len(family) > 1 and min(top, items - top) <= weight + 1:
            near = (
                sum(len(member.symmetric_difference(s)) <= 2 for member in family)
                for s in subsets(items, top)
            )
            yield case(max(near), "<=", 1, **inputs)


EQ_36 = Claim(
    id="eq-36",
    source="Proof of Theorem 4, property 1",
    equations=(36,),
    statement=r"Every set of $k$ items is within Hamming distance $2h$ of at most one of the top sets $S_k^i$.",
    hypotheses=(_REGIME,),
    rests_on=("lemma-2", "theorem-4-construction"),
    check=on_cases(_eq_36_cases, "every set of k items against a greedy packing"),
)

CLAIMS = (LEMMA_2, THEOREM_4_CONSTRUCTION, EQ_36)
