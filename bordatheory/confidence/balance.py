"""Whether who was shown with whom can support a verdict. These checks can only withhold conclusions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import special
from scipy.sparse.csgraph import connected_components

from bordatheory.confidence.schedule import blocks, by_row, draws, meetings_of, row_weights, subset_draws
from bordatheory.confidence.tally import Tally, gathering
from bordatheory.errors import InputError
from bordatheory.model.scoring import Scoring, scoring_vector
from bordatheory.output.phrases import counted, listed
from bordatheory.reading.drafts import DraftError
from bordatheory.reading.guessing.missing import about_missing_items
from bordatheory.reading.rankings import Integers, Rankings, Reals, Unranked

TEST_LEVEL = 0.001
_MAX_DISTORTION = 0.4

_CHI_SQUARE_NEEDS = 5


@dataclass(frozen=True)
class Balance:
    """What is uneven about a design, and what stands in the way of any verdict."""

    obstacles: Sequence[str] = ()
    """Reasons why no conclusion can be drawn."""
    uneven_opponents: bool = False
    groups: Sequence[Sequence[str]] = ()
    """Where the items fall into groups that were never compared."""
    uneven_sides: bool = False


def _is_extreme(counts: Integers | Reals, trials: int, level: float) -> bool:
    """Whether one of these sums of `trials` terms in [0, 1] is far from their mean, by Chernoff's bound."""
    shares, mean = np.clip([counts.min() / trials, counts.max() / trials], 0, 1), counts.mean() / trials
    divergence = special.rel_entr(shares, mean) + special.rel_entr(1 - shares, 1 - mean)
    return bool(trials * divergence.max() > np.log(2 * counts.size / level))


class _Exposure(NamedTuple):
    """Sums of `trials` independent terms, each between 0 and 1."""

    shown: Integers | Reals
    trials: int
    spread: float
    """The sum over the trials of the squared deviations among the items."""


def _exposure(rankings: Rankings) -> _Exposure:
    n, lengths = len(rankings.names), rankings.lengths
    weights = np.repeat(rankings.counts.astype(float), lengths) if rankings.counts.max() > 1 else None
    shown = np.bincount(rankings.items, weights, minlength=n)
    return _Exposure(shown, len(rankings), float((rankings.counts * (lengths * (1 - lengths / n))).sum()))


def _is_uneven(exposure: _Exposure) -> bool:
    """Half of the level looks for one item far out, and half for many that are a little out."""
    shown, trials, spread = exposure
    if _is_extreme(shown, trials, TEST_LEVEL / 2):
        return True
    if min(shown.mean(), trials - shown.mean()) < _CHI_SQUARE_NEEDS or spread < 1e-9:
        return False
    statistic = (len(shown) - 1) * np.square(shown - shown.mean()).sum() / spread
    return bool(special.chdtrc(len(shown) - 1, statistic) < TEST_LEVEL / 2)


def _range(counts: Integers | Reals) -> str:
    return f"{counts.min():,.0f} to {counts.max():,.0f}"


def is_complete(rankings: Rankings) -> bool:
    """Whether every ranking holds every item."""
    return bool(rankings.lengths.min() == len(rankings.names))


def _without_single_items(rankings: Rankings) -> Rankings:
    """An item that was shown alone was compared with nothing."""
    rankings = rankings.without(rankings.lengths == 1, "with only one item")
    if not len(rankings):
        raise InputError("no ranking has two items. If missing items rank last, pass --unranked last.")
    return rankings


def _meaning_of_missing(rankings: Rankings, named: Unranked | None) -> Unranked:
    """The user's word, or else the source's. Nothing in the rankings themselves can settle it."""
    if is_complete(rankings):
        return named or Unranked.UNSEEN
    if named is Unranked.LAST and rankings.lists_what_was_shown:
        raise InputError(
            "--unranked last does not fit this layout: each row lists the items that were shown, so a missing "
            "item was not. Leave the option out."
        )
    meaning = named or rankings.unranked
    if meaning is None:
        raise DraftError(about_missing_items(rankings))
    return meaning


def with_meaning(rankings: Rankings, unranked: str | None) -> tuple[Rankings, Unranked]:
    """The rankings that count, and what a missing item means."""
    if unranked not in (None, *Unranked):
        raise InputError(f"unranked must be unseen or last, not {unranked!r}")
    missing = _meaning_of_missing(rankings, Unranked(unranked) if unranked else None)
    return _without_single_items(rankings) if missing is Unranked.UNSEEN else rankings, missing


def _groups(names: Sequence[str], meetings: Integers | Reals, shown: Integers) -> list[list[str]]:
    labels = connected_components(meetings > 0, directed=False)[1]
    groups: dict[int, list[str]] = {}
    for item in np.flatnonzero(shown).tolist():
        groups.setdefault(labels[item], []).append(names[item])
    return list(groups.values()) if len(groups) > 1 else []


def _opponents(meetings: Integers | Reals, trials: int, longest: int) -> tuple[bool, float]:
    """Whether pairs met unevenly, and by how much: the largest relative error of the Laplacian's spectrum.

    Where all pairs meet equally often, its n − 1 largest eigenvalues are equal. Leagues that hardly meet give
    a small one, and two sides that only play each other give a large one.
    """
    spectrum = np.linalg.eigvalsh(np.diag(meetings.sum(axis=1)) - meetings)[1:] / longest
    pairs = meetings[np.triu(np.ones(meetings.shape, dtype=bool), 1)]
    uneven = any(_is_extreme(counts, trials, TEST_LEVEL / 2) for counts in (pairs, spectrum))
    return uneven, float(np.abs(spectrum / spectrum.mean() - 1).max())


def _views(rankings: Rankings, meetings: Reals) -> list[tuple[_Exposure, Integers | Reals]]:
    """Who was shown and who met: by ranking and, where there are units, with each unit weighing 1."""
    if rankings.units is None:
        return [(_exposure(rankings), meetings)]
    n, (units, sizes), weights = len(rankings.names), rankings.units_and_sizes(), row_weights(rankings)
    shares = gathering(units) @ by_row(rankings, np.repeat(weights, rankings.lengths))
    spread = float(shares.data @ shares.data - np.square(shares.sum(axis=1)).sum() / n)
    by_unit = _Exposure(shares.sum(axis=0), len(sizes), spread), meetings_of(rankings, weights)
    # Where each unit keeps to one subset, its further rankings are no further draws of a subset.
    if np.isclose(shares.data.min(), 1):
        return [by_unit]
    return [(_exposure(rankings), meetings_of(rankings, rankings.counts)), by_unit]


def _is_favoured_by_length(tally: Tally) -> bool:
    """Under a rule such as Dowdall's, a short ranking hands out more points to each item."""
    if len(set(tally.baselines)) == 1:
        return False
    baselines, counts = np.array(tally.baselines, dtype=float)[tally.cell_levels], tally.cell_counts
    excess = baselines - np.average(baselines, weights=counts)
    sums = np.bincount(tally.cell_items, excess * counts, len(tally.shown))
    # Bernstein's bound, for a sum of so many draws.
    variances = tally.shown * np.average(excess**2, weights=counts) + np.abs(excess).max() * np.abs(sums) / 3
    return bool((sums**2 > 2 * variances * np.log(2 * len(sums) / TEST_LEVEL)).any())


def is_linear(beta: Scoring, lengths: Integers) -> bool:
    """Whether a score is the share of opponents beaten, on one scale. Only who met whom in pairs then matters."""
    vectors = [scoring_vector(beta, length) for length in np.flatnonzero(np.bincount(lengths)).tolist()]
    steps = ({high - low for high, low in pairwise(vector)} for vector in vectors)
    return all(len(sizes) == 1 for sizes in steps) and len({vector[-1] for vector in vectors}) == 1


def _repeats_subsets(rankings: Rankings, allows_blocks: bool) -> bool:
    """Whether far more pairs of observations share a subset than would by chance, in all or among one item's.

    A block design repeats those of all items alike. Where that is allowed, an item must stand out from the others.
    """
    n, lengths = len(rankings.names), rankings.lengths
    if lengths.max() < 3:
        return False
    counts, distinct = draws(rankings), np.flatnonzero(np.bincount(lengths))
    shared, nats = (
        counts * (subset_draws(rankings, counts) - 1) / 2,
        np.log((n + 1) * len(distinct) / TEST_LEVEL),
    )
    by_item = np.zeros((distinct[-1] + 1, 2, n))
    for rows, entries in blocks(rankings):
        items = rankings.items[entries].astype(np.intp).ravel()
        by_item[len(entries)] += [
            np.bincount(items, np.tile(part[rows], len(entries)), n) for part in (counts, shared)
        ]

    def is_many(shown: Reals, found: Reals, rate: float) -> bool:
        expected = rate * shown * (shown - 1) / 2
        return bool((found > expected + np.sqrt(2 * expected * nats) + nats * (1 + rate * shown)).any())

    for length in distinct[(distinct > 2) & (distinct < n)].tolist():
        (shown, found), chance = by_item[length], 1 / min(math.comb(n - 1, length - 1), 10**30)
        if not allows_blocks and is_many(shown.sum() / length, found.sum() / length, chance * length / n):
            return True
        if is_many(shown, found, max(chance, np.median(2 * found / np.maximum(shown * (shown - 1), 1)))):
            return True
    return False


def assess(rankings: Rankings, tally: Tally, beta: Scoring, meetings: Reals) -> Balance:
    """For rankings whose missing items were not shown."""
    if is_complete(rankings):
        return Balance()
    views, shown = _views(rankings, meetings), tally.shown
    obstacles, groups = [], _groups(rankings.names, views[0][1], shown)
    unseen = [rankings.names[item] for item in np.flatnonzero(shown == 0)]
    if unseen:
        obstacles.append(f"{listed(unseen)} {'were' if unseen[1:] else 'was'} never shown")
    if groups:
        members = listed([f"({listed(group)})" for group in groups])
        obstacles.append(f"{counted(len(groups), 'group')} of items were never compared: {members}")
    if not obstacles and _is_uneven(views[0][0]):
        obstacles.append(f"items were shown {_range(shown)} times, which is too uneven for random subsets")
    if not obstacles and views[1:] and _is_uneven(views[1][0]):
        obstacles.append("some items were shown to far more units than others")
    if not obstacles and _is_favoured_by_length(tally):
        obstacles.append(
            "some items were shown in shorter rankings than others, which this rule scores higher"
        )
    if obstacles:
        return Balance(obstacles, groups=groups)
    found = [_opponents(met, exposure.trials, int(rankings.lengths.max())) for exposure, met in views]
    if any(uneven and distortion > _MAX_DISTORTION for uneven, distortion in found):
        return Balance(["items met very different opponents, so their scores cannot be compared"])
    in_blocks = _repeats_subsets(rankings, allows_blocks=is_linear(beta, rankings.lengths))
    return Balance(uneven_opponents=in_blocks or any(uneven for uneven, _ in found))
