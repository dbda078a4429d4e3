"""The theorem behind `rank`, with its thresholds as the package computes them."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, permutations

from sympy import Eq, Symbol, symbols

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Origin
from bordatheory.checking.coq.record import Coq
from bordatheory.checking.statement import Statement, Subject
from bordatheory.confidence.betting import BETS, WEIGHTS
from bordatheory.confidence.thresholds import ErrorBudget, shares_for, thresholds
from bordatheory.symbols import error, n

coverage = Symbol("coverage", real=True)
_SHARES = ErrorBudget(*symbols("s1:5", positive=True))
_NEEDED = ErrorBudget(*(Symbol(f"T_{kind}", real=True) for kind in ErrorBudget._fields))

_ANY_STUDY = Subject(
    notation={
        coverage: r"\mathbb{P}[\text{never wrong}]",
        **{share: f"s_{index}" for index, share in enumerate(_SHARES, start=1)},
        **{needed: rf"T_{{\mathrm{{{kind}}}}}" for kind, needed in _NEEDED._asdict().items()},
    },
    meaning="the observations are independent and finitely many, each with finitely many outcomes; the bets and "
    r"the positive shares $s_i$ are fixed in advance; and never wrong means that at every fair look each justified "
    r"band holds its item's mean, each pair with the evidence $T_{\mathrm{pair}}$ is in its true order, and a "
    "certain set is the one top set",
    variables="(u : study)",
    premises=("valid_study u",),
    definitions={coverage: f"chance_that (never_wrong {' '.join(map(str, _NEEDED))})"},
)


def bet_cases() -> Iterator[Case]:
    """That the bets and their weights are in the ranges that the proofs need."""
    for j, (bet, weight) in enumerate(zip(BETS, WEIGHTS, strict=True)):
        yield case(bet, ">=", 0, bet=j)
        yield case(bet, "<", 1, bet=j)
        yield case(weight, ">=", 0, weight=j)
    yield case(sum(WEIGHTS), "<=", 1, total="weights")


def _share_cases(items: int) -> Iterator[Case]:
    shares = shares_for(items)
    yield case(min(shares), ">", 0, n=items, least="share")
    yield case(sum(shares), "<=", 1, n=items, total="shares")


def _covering_cases(items: int) -> Iterator[Case]:
    """The items are in their true order. Each threshold must pay for every bet that the proof lists."""
    pairs = list(permutations(range(items), 2))
    near = [(a, b) for a, b in pairs if 0 < b - a <= 2]
    listed = ErrorBudget(band=2 * items, pair=len(pairs), weakest=2, rest=len(near))
    paid = thresholds(items, Fraction(1), ErrorBudget(1, 1, 1, 1))
    for kind, count, price in zip(ErrorBudget._fields, listed, paid, strict=True):
        yield case(count, "==", price, n=items, ways=kind)
    for k in range(1, items):
        at_the_cut = {(*range(k - 1), last) for last in (k - 1, k)}
        for top in combinations(range(items), k):
            if top not in at_the_cut:
                inverted = sum(a not in top and b in top for a, b in near)
                yield case(inverted, ">=", 2, n=items, top=tuple(item + 1 for item in top))


def _coin_error(tosses: int, level: Fraction) -> Fraction:
    """The exact chance that either of two equal items is ever certain, with the bands [0, 1]."""
    needed = thresholds(2, level, shares_for(2)).weakest

    def wealth(wins: int, losses: int) -> Fraction:
        stakes = zip(BETS, WEIGHTS, strict=True)
        return Fraction(sum(w * (1 + bet) ** wins * (1 - bet) ** losses for bet, w in stakes))

    undecided = Counter({(0, 0): 1})
    for _ in range(tosses):
        paths = Counter[tuple[int, int]]()
        for (wins, losses), count in undecided.items():
            paths.update({(wins + 1, losses): count, (wins, losses + 1): count})
        undecided = Counter(
            {end: count for end, count in paths.items() if wealth(max(end), min(end)) < needed}
        )
    return 1 - Fraction(undecided.total(), 2**tosses)


def rank_theorem_cases(deep: bool) -> Iterator[Case]:
    """That our bets, shares and thresholds meet the theorem's premises; and exact errors for two items."""
    yield from bet_cases()
    for items in range(2, 13 if deep else 9):
        yield from _share_cases(items)
        yield from _covering_cases(items)
    tosses = 60 if deep else 20
    for level in (Fraction(1, 2), Fraction(1, 20)):
        yield case(_coin_error(tosses, level), "<=", level, n=2, rankings=tosses, error=level)


CLAIMS = (
    Claim(
        id="rank-theorem",
        origin=Origin.OURS,
        source="docs/proofs/guarantee.md",
        statement=Statement(
            coverage >= 1 - error,
            assuming=(sum(_SHARES) <= 1, *map(Eq, _NEEDED, thresholds(n, error, _SHARES))),
            about=_ANY_STUDY,
        ),
        check=on_cases(
            rank_theorem_cases, "the package's bets and shares, all small top sets, and exact chances"
        ),
        proof=Coq("rank_theorem"),
        note="It holds for any such bets and shares. It does not cover how `rank` computes the wealths.",
    ),
)
