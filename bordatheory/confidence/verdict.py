"""Is the top k of these rankings certain? If not, how many more would it take?"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Unpack

import numpy as np

from bordatheory.confidence import wording
from bordatheory.confidence.balance import (
    Balance,
    assess,
    is_complete,
    meaning_of_missing,
    without_single_items,
)
from bordatheory.confidence.betting import check_work, observe
from bordatheory.confidence.evidence import weigh
from bordatheory.confidence.rows import RankRow, Status
from bordatheory.confidence.tally import Tally, tally
from bordatheory.errors import InputError
from bordatheory.model.scoring import Scoring, read_scoring, scoring_label
from bordatheory.model.setting import check_sizes
from bordatheory.numerics.reading import Number, read_integer, read_level
from bordatheory.output.layout import Layout
from bordatheory.output.phrases import counted
from bordatheory.output.table import Table
from bordatheory.reading.entry import ReadingOptions, Source, read_rankings
from bordatheory.reading.rankings import Flags, Rankings, Unranked


def rank(
    source: Source,
    k: Number,
    confidence: Number = "0.95",
    beta: Scoring = "linear",
    unranked: str | None = None,
    **options: Unpack[ReadingOptions],
) -> Table[RankRow]:
    """Orders the items by mean score, with rank intervals that all hold at once, and says if the top k is certain.

    The units, or else the rankings, must be independent; docs/guarantee.md has the theorem.

    Args:
        source: A file, a data frame, or lists of labels with the best first.
        k: The size of the top set.
        confidence: The chance that all the intervals hold.
        beta: A scoring rule by name, or the points of each place.
        unranked: What a missing item means: `unseen` or `last`.
        options: The keywords of `read_rankings`.

    >>> import bordatheory as bt
    >>> bt.rank([["tea", "milk"]] * 12, k=1).certain
    True
    """
    k, confidence, rule = (
        read_integer(k, "k", minimum=1),
        read_level(confidence, "confidence"),
        read_scoring(beta),
    )
    if unranked not in (None, *Unranked):
        raise InputError(f"unranked must be unseen or last, not {unranked!r}")
    rankings = read_rankings(source, **options)
    if len(rankings.names) < 2:
        raise InputError(f"there is only one item, {rankings.names[0]!r}")
    check_sizes(len(rankings.names), 2, k)
    check_work(rankings)
    missing = meaning_of_missing(rankings, Unranked(unranked) if unranked else None)
    if missing is Unranked.UNSEEN:
        rankings = without_single_items(rankings)
    return _judge(rankings, k, confidence, rule, missing)


def _best_first(scores: Tally) -> list[int]:
    def standing(item: int) -> tuple[bool, Fraction, Fraction]:
        mean = scores.means[item]
        return mean is None, -(mean or Fraction(0)), -scores.totals[item]

    return sorted(range(len(scores.totals)), key=standing)


def _supported(beats: Flags, balance: Balance, boundary: Sequence[int]) -> Flags:
    """The conclusions that the design can bear. Leaving some out never weakens the guarantee."""
    kept = np.zeros_like(beats) if balance.obstacles else beats.copy()
    if balance.uneven_opponents:
        kept[tuple(boundary)] = False
    return kept


def _rows(names: Sequence[str], scores: Tally, beats: Flags, order: Sequence[int], k: int) -> list[RankRow]:
    lows, highs = (1 + beats.sum(axis=0)).tolist(), (len(names) - beats.sum(axis=1)).tolist()
    return [
        RankRow(
            item=names[item],
            total=scores.totals[item],
            shown=int(scores.shown[item]),
            mean=scores.means[item],
            rank_low=lows[item],
            rank_high=highs[item],
            status=Status.of(lows[item], highs[item], k),
        )
        for item in order
    ]


def _tied_at_boundary(rows: Sequence[RankRow], k: int) -> list[RankRow]:
    mean = rows[k].mean
    return [row for row in rows if row.mean == mean] if mean is not None and rows[k - 1].mean == mean else []


def _judge(
    rankings: Rankings, k: int, confidence: Fraction, beta: Scoring, missing: Unranked
) -> Table[RankRow]:
    scores = tally(rankings, beta, missing)
    order = _best_first(scores)
    evidence = weigh(scores, observe(rankings, scores), order[:k], 1 - confidence)
    balance = assess(rankings, scores.shown, evidence.meetings) if missing is Unranked.UNSEEN else Balance()
    rows = _rows(rankings.names, scores, _supported(evidence.beats, balance, order[k - 1 : k + 1]), order, k)
    certain, tied = all(row.status is not Status.UNDECIDED for row in rows), _tied_at_boundary(rows, k)
    can_be_settled = not (certain or tied or balance.obstacles or balance.uneven_opponents)
    more = evidence.more_rankings(len(rankings)) if can_be_settled else None
    unranked = None if is_complete(rankings) else missing
    summary = [
        wording.verdict(rows, k, confidence, balance),
        *([] if certain else wording.outlook(more, tied, k, balance, rankings.units is not None)),
        *wording.totals_against_means(rows, k, rankings.units is not None),
        *wording.units(rankings),
        *wording.omissions(unranked, (rankings.lengths.min(), rankings.lengths.max()), rankings.set_aside),
        *wording.reading(rankings),
    ]
    facts = {
        "rankings": len(rankings),
        "observations": rankings.observations,
        "certain": certain,
        "k": k,
        "confidence": confidence,
        "beta": scoring_label(beta),
        "unranked": unranked,
        "more_rankings_estimate": more,
        "tied": [row.item for row in tied],
        "obstacles": list(balance.obstacles),
        "groups": list(balance.groups),
        "uneven_opponents": balance.uneven_opponents,
        "set_aside": sum(rankings.set_aside.values()),
        "set_aside_reasons": dict(rankings.set_aside),
        "reading": rankings.reading and rankings.reading.as_data(),
        "first_ranking": [
            sorted(place) if isinstance(place, frozenset) else place for place in rankings.first
        ],
    }
    title = f"{counted(len(rankings), 'ranking')} of {len(rows):,} items, with beta = {facts['beta']}"
    return Table(rows, title, Layout(decimals=["mean"]), "\n".join(summary), rankings.notes, facts)
