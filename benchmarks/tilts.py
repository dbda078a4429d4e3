"""How often `rank` is wrongly certain on designs that are tilted in favour of one of two equal items."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

from benchmarks.harness import Measurement, share
from bordatheory.confidence.judgement import Judgement, judge
from bordatheory.reading.rankings import Integers, Rankings, Reals, Unranked
from bordatheory.work.parallel import parallel_map

_N, _HALF = 30, 14
_STRONG, _WEAK = np.arange(2, 2 + _HALF), np.arange(2 + _HALF, _N)
_STRENGTHS = np.array([0, 0, *[-0.6] * _HALF, *[-3] * _HALF])
_PER_JUDGE = 4
_SCREENING, _TRIALS, _WORST = 20, 200, 3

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


def _ranked(
    n: int, subsets: Integers, values: Reals, units: Integers | None, has_sides: bool = False
) -> Rankings:
    (size, m), places, names = subsets.shape, np.argsort(-values, axis=1), tuple(map(str, range(n)))
    items, lengths = np.take_along_axis(subsets, places, axis=1).ravel(), np.full(size, m)
    rankings = Rankings(
        names, items, np.zeros(size * m, bool), lengths, np.ones(size, dtype=int), units=units
    )
    return replace(rankings, sides=places.ravel(), side_names=names[:m]) if has_sides else rankings


def study(design: Design, size: int, random: np.random.Generator) -> Rankings:
    subsets, liking = _tilted_subsets(design, size, random), np.zeros(design.m)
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
    return _ranked(_N, subsets, values, units, has_sides=design.kind == "sides")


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
    return _ranked(n, subsets, values, np.arange(len(subsets)) // _PER_JUDGE if design.has_judges else None)


class Interplay(NamedTuple):
    """Items 0 and 1 of 20 are equal. A hidden sign of each ranking says whom a subset or the first side helps."""

    kind: str
    """`subsets`: the sign is a product over the opponents. `side by opponent`: a sum. `side by judge`: the judge's."""
    tilt: float
    m: int


def interplay_study(design: Interplay, random: np.random.Generator) -> Rankings:
    n, size = 20, 24_000 // design.m
    subsets = np.argsort(random.random((size, n)), axis=1)[:, : design.m]
    signs, units = np.append([1, 1], random.permutation(np.tile([1, -1], 9)))[subsets], None
    is_leader, is_tilted = subsets < 2, random.random((size, 1)) < design.tilt
    values = random.gumbel(size=subsets.shape)
    if design.kind == "subsets":
        sign = signs.prod(axis=1, keepdims=True)
        subsets = np.where(
            is_leader & is_tilted & (is_leader.sum(axis=1, keepdims=True) == 1), sign < 0, subsets
        )
        return _ranked(n, subsets, values + is_leader * (1.5 + 2 * sign), None)
    sign = np.sign(signs.sum(axis=1, where=~is_leader, keepdims=True))
    if design.kind == "side by judge":
        units = np.arange(size) // (2 * _PER_JUDGE)
        sign = random.choice([1, -1], (size, 1))[units]
    keys = random.random(subsets.shape) + is_tilted * sign * is_leader * (2 * subsets - 1)
    subsets = np.take_along_axis(subsets, np.argsort(keys, axis=1), axis=1)
    values += 1.2 * (subsets < 2) + sign * np.linspace(0.7, -0.7, design.m)
    return _ranked(n, subsets, values, units, has_sides=True)


AnyDesign = Design | Sparse | Interplay


def _judged(design: AnyDesign, random: np.random.Generator) -> Judgement:
    if isinstance(design, Design):
        rankings, beta = study(design, 48_000 // design.m, random), design.beta
    elif isinstance(design, Sparse):
        rankings, beta = sparse_study(design, random), "linear"
    else:
        rankings, beta = interplay_study(design, random), "linear"
    return judge(rankings, 1, Fraction(1, 20), beta, Unranked.UNSEEN)


def wrongly_certain(task: tuple[AnyDesign, int, int]) -> tuple[int, int]:
    """In how many of so many seeded studies, and in how many but for the adjustment."""
    design, trials, seed = task
    random = np.random.default_rng(seed)
    found = [_judged(design, random) for _ in range(trials)]
    return sum(one.certain for one in found), sum(one.certain or one.is_withheld for one in found)


def designs() -> list[AnyDesign]:
    rules = [(2, "linear"), (3, "plurality"), (4, "linear"), (6, "dowdall"), (10, "plurality")]
    kinds = product(("opponents", "clusters", "sides"), (0.05, 0.1, 0.2, 0.4, 1), rules, _MODELS)
    dense = [
        Design(kind, tilt, m, beta, model, has_judges=number % 4 == 3)
        for number, (kind, tilt, (m, beta), model) in enumerate(kinds)
        if kind != "clusters" or m > 2
    ]
    shapes = [(2, 100, 1), (2, 100, 3), (2, 300, 0.4), (3, 100, 2), (6, 200, 2)]
    sparse = product(("seeks", "hinders", "both"), (0.2, 0.4, 0.7, 1), shapes)
    interplays = [*product(["subsets"], (3, 4, 5)), *product(("side by opponent", "side by judge"), (2, 4))]
    return [
        *dense,
        *(Interplay(kind, tilt, m) for (kind, m), tilt in product(interplays, (0.1, 0.25, 0.5, 1))),
        *(Sparse(kind, tilt, *shape, number % 4 == 3) for number, (kind, tilt, shape) in enumerate(sparse)),
    ]


def measure() -> list[Measurement]:
    """It screens all the designs, and measures the worst ones again on fresh studies."""
    every = designs()
    screened = list(
        parallel_map(wrongly_certain, [(design, _SCREENING, 21) for design in every], -1, "designs")
    )
    ordered = sorted(zip(screened, every, strict=True), key=lambda found: found[0])[::-1]
    # Tilted subsets are a known miss, which must not hide another.
    worst = [ordered[0][1], *[design for _, design in ordered if design.kind != "subsets"][:_WORST]]
    fresh = parallel_map(
        wrongly_certain, [(design, _TRIALS, 22) for design in worst], -1, "the worst designs"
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
