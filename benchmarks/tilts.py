"""How often `rank` is wrongly certain on designs that are tilted in favour of one of two equal items."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

from benchmarks.harness import Measurement, share
from bordatheory.confidence.judgement import judge
from bordatheory.reading.rankings import Integers, Rankings, Reals, Unranked
from bordatheory.work.parallel import parallel_map

_N, _HALF = 30, 14
_STRONG, _WEAK = np.arange(2, 2 + _HALF), np.arange(2 + _HALF, _N)
_STRENGTHS = np.array([0, 0, *[-0.6] * _HALF, *[-3] * _HALF])
_PER_JUDGE = 4
_SCREENING, _TRIALS, _WORST = 20, 200, 4

Noise = Callable[[np.random.Generator, Integers], Reals]


def _plackett_luce(random: np.random.Generator, subsets: Integers) -> Reals:
    return np.asarray(_STRENGTHS[subsets] + random.gumbel(size=subsets.shape))


def _thurstone(random: np.random.Generator, subsets: Integers) -> Reals:
    """Every third of the others is far more erratic."""
    return np.asarray(
        _STRENGTHS[subsets] + random.normal(size=subsets.shape) * np.where(subsets % 3 == 2, 1.5, 0.5)
    )


def _specialists(random: np.random.Generator, subsets: Integers) -> Reals:
    """The others are equal, but the two leaders do well only against the second half of them."""
    easy = np.isin(subsets, _WEAK).sum(axis=1, keepdims=True) / (subsets.shape[1] - 1)
    return np.asarray(np.where(subsets < 2, 6 * easy - 1.5, 0) + random.gumbel(size=subsets.shape))


_MODELS: dict[str, Noise] = {
    "Plackett-Luce": _plackett_luce,
    "Thurstone": _thurstone,
    "specialists": _specialists,
}


class Design(NamedTuple):
    """Items 0 and 1 are equal, so a certain first place is wrong."""

    kind: str
    tilt: float
    m: int
    beta: str
    model: str
    has_judges: bool


def _tilted_subsets(design: Design, size: int, random: np.random.Generator) -> Integers:
    """Random subsets, a share of which go to the leader that the tilt favours there. Nothing else changes."""
    subsets = np.argsort(random.random((size, _N)), axis=1)[:, : design.m]
    is_leader = subsets < 2
    weak = np.isin(subsets, _WEAK).sum(axis=1) - (design.m - 1) / 2 + random.normal(0, 0.01, size)
    ease = np.abs(weak) if design.kind == "clusters" else weak
    changed = (is_leader.sum(axis=1) == 1) & (random.random(size) < design.tilt)
    if design.kind != "sides":
        subsets[is_leader & changed[:, None]] = (ease < np.median(ease[changed]))[changed]
    return subsets


def study(design: Design, size: int, random: np.random.Generator) -> Rankings:
    subsets, sides, liking = _tilted_subsets(design, size, random), None, np.zeros(design.m)
    if design.kind == "sides":
        early = (subsets == 1).astype(float) - (subsets == 0)
        order = np.argsort(
            early * (random.random((size, 1)) < design.tilt) + random.random(subsets.shape), axis=1
        )
        subsets, liking = np.take_along_axis(subsets, order, axis=1), np.linspace(1.5, 0, design.m)
    values = _MODELS[design.model](random, subsets) + liking
    units = np.arange(size) // _PER_JUDGE if design.has_judges else None
    if units is not None:
        values += random.normal(0, 0.5, (units[-1] + 1, _N))[units[:, None], subsets]
    places = np.argsort(-values, axis=1)
    if design.kind == "sides":
        sides = places.ravel()
    items, names = np.take_along_axis(subsets, places, axis=1).ravel(), tuple(map(str, range(_N)))
    lengths, counts = np.full(size, design.m), np.ones(size, dtype=int)
    return Rankings(
        names,
        items,
        np.zeros(len(items), bool),
        lengths,
        counts,
        units=units,
        sides=sides,
        side_names=names[: design.m],
    )


class Sparse(NamedTuple):
    """Items 0 and 1 are equal, and each does well against its own half of the others, who are equal too."""

    kind: str
    """Item 0 gets opponents that suit it (`seeks`), item 1 gets ones that do not (`hinders`), or `both`."""
    tilt: float
    m: int
    n: int
    meetings: float
    """Of an average pair."""
    has_judges: bool = False


def sparse_study(design: Sparse, random: np.random.Generator) -> Rankings:
    n, m = design.n, design.m
    size = round(design.meetings * n * (n - 1) / (m * (m - 1)))
    suits = np.pad(random.permuted(np.tile(np.arange(n - 2) % 2 == 0, (2, 1)), axis=1), [(0, 0), (2, 0)])
    subsets = random.integers(n, size=(2 * size, m))
    subsets = subsets[np.diff(np.sort(subsets), axis=1).all(axis=1)][:size]
    for leader in {"seeks": [0], "hinders": [1], "both": [0, 1]}[design.kind]:
        is_wanted = (suits[leader] == (leader == 0)) & (np.arange(n) > 1)
        is_swapped = (subsets == leader).any(axis=1, keepdims=True) & (subsets > 1) & ~is_wanted[subsets]
        is_swapped &= random.random(subsets.shape) < design.tilt
        subsets[is_swapped] = random.choice(np.flatnonzero(is_wanted), is_swapped.sum())
    subsets = subsets[np.diff(np.sort(subsets), axis=1).all(axis=1)]
    values = random.gumbel(size=subsets.shape)
    for leader in (0, 1):
        easy = suits[leader][subsets].sum(axis=1, keepdims=True) / (m - 1)
        values += np.where(subsets == leader, 6 * easy - 1.5, 0)
    items, size = np.take_along_axis(subsets, np.argsort(-values, axis=1), axis=1).ravel(), len(subsets)
    units = np.arange(size) // _PER_JUDGE if design.has_judges else None
    lengths, counts = np.full(size, m), np.ones(size, dtype=int)
    return Rankings(
        tuple(map(str, range(n))), items, np.zeros(len(items), bool), lengths, counts, units=units
    )


def wrongly_certain(task: tuple[Design | Sparse, int, int]) -> tuple[int, int]:
    """In how many of so many seeded studies, and in how many but for the adjustment."""
    design, trials, seed = task
    random = np.random.default_rng(seed)
    studies = (
        study(design, 48_000 // design.m, random)
        if isinstance(design, Design)
        else sparse_study(design, random)
        for _ in range(trials)
    )
    beta = design.beta if isinstance(design, Design) else "linear"
    found = [judge(rankings, 1, Fraction(1, 20), beta, Unranked.UNSEEN) for rankings in studies]
    return sum(one.certain for one in found), sum(one.certain or one.is_withheld for one in found)


def designs() -> list[Design | Sparse]:
    rules = [(2, "linear"), (3, "plurality"), (4, "linear"), (6, "dowdall"), (10, "plurality")]
    kinds = product(("opponents", "clusters", "sides"), (0.05, 0.1, 0.2, 0.4, 1), rules, _MODELS)
    dense = [
        Design(kind, tilt, m, beta, model, has_judges=number % 4 == 3)
        for number, (kind, tilt, (m, beta), model) in enumerate(kinds)
        if kind != "clusters" or m > 2
    ]
    shapes = [(2, 100, 1), (2, 100, 3), (2, 300, 0.4), (3, 100, 2), (6, 200, 2)]
    sparse = product(("seeks", "hinders", "both"), (0.2, 0.4, 0.7, 1), shapes)
    return [
        *dense,
        *(Sparse(kind, tilt, *shape, number % 4 == 3) for number, (kind, tilt, shape) in enumerate(sparse)),
    ]


def measure() -> list[Measurement]:
    """It screens all the designs, and measures the worst ones again on fresh studies."""
    every = designs()
    screened = list(
        parallel_map(wrongly_certain, [(design, _SCREENING, 11) for design in every], -1, "designs")
    )
    worst = [design for _, design in sorted(zip(screened, every, strict=True), reverse=True)[:_WORST]]
    fresh = parallel_map(
        wrongly_certain, [(design, _TRIALS, 12) for design in worst], -1, "the worst designs"
    )
    return [
        share(
            "wrongly certain, over all designs",
            sum(wrong for wrong, _ in screened),
            _SCREENING * len(every),
            most=0.05,
        ),
        *(
            share(f"wrongly certain: {design}", wrong, _TRIALS, most=0.05)
            for design, (wrong, _) in zip(worst, fresh, strict=True)
        ),
    ]
