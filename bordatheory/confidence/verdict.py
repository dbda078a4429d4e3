"""Is the top k of these rankings certain? If not, how many more would it take?"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Unpack

import numpy as np

from bordatheory.confidence import wording
from bordatheory.confidence.balance import is_complete, with_meaning
from bordatheory.confidence.evidence import Forecast
from bordatheory.confidence.fitting import with_missing_last
from bordatheory.confidence.judgement import Judgement, judge
from bordatheory.confidence.modelled import ModelEvidence, weigh_model
from bordatheory.confidence.observations import check_work
from bordatheory.confidence.rows import TITLES, ModelRow, RankRow, Status
from bordatheory.confidence.segments import by_segment
from bordatheory.errors import ImpossibleError, InputError
from bordatheory.model.scoring import Scoring, read_scoring, scoring_label
from bordatheory.model.setting import check_sizes
from bordatheory.numerics.reading import Number, read_choice, read_integer, read_level
from bordatheory.output.layout import Layout
from bordatheory.output.phrases import counted
from bordatheory.output.table import Table
from bordatheory.reading.entry import ReadingOptions, Source, read_segments, segment_column
from bordatheory.reading.rankings import Flags, Rankings, Unranked

MODEL = "plackett-luce"
_TIED_DIGITS = 9


def rank(
    source: Source,
    k: Number,
    confidence: Number = "0.95",
    beta: Scoring = "linear",
    unranked: str | None = None,
    *,
    model: str | None = None,
    by: str | int | None = None,
    **options: Unpack[ReadingOptions],
) -> Table[RankRow]:
    """Orders the items by mean score, with rank intervals that all hold at once, and says if the top k is certain.

    The units, or else the rankings, must be independent; docs/proofs/guarantee.md has the theorem.

    Args:
        source: A file, a data frame, or lists of labels with the best first.
        k: The size of the top set. Choose it before you see the result.
        confidence: The chance that all the intervals hold.
        beta: A scoring rule by name, or the points of each place.
        unranked: What a missing item means: `unseen` or `last`.
        model: With `plackett-luce`, the order, the rank intervals and the fact `settled` come from that model, and
            are approximate. It suits any connected design.
        by: A column, such as a trait or a segment. Each of its values gets a result, and they share the error.
        options: The keywords of `read_rankings`.

    Returns:
        A row for each item, best first. The fact `certain` is the verdict.

    Raises:
        InputError: The source cannot be read, or leaves a question open; then `options` has the best draft.

    >>> import bordatheory as bt
    >>> bt.rank([["tea", "milk"]] * 12, k=1).certain
    True
    """
    k, confidence, rule = (
        read_integer(k, "k", minimum=1),
        read_level(confidence, "confidence"),
        read_scoring(beta),
    )
    is_modelled = model is not None and bool(read_choice(model, [MODEL], "model"))
    segments = read_segments(source, by, unranked=unranked, **options)

    def judged(rankings: Rankings) -> Table[RankRow]:
        if len(rankings.names) < 2:
            raise InputError(f"there is only one item, {rankings.names[0]!r}")
        check_sizes(len(rankings.names), 2, k)
        check_work(rankings)
        rankings, missing = with_meaning(rankings, unranked)
        return _table(rankings, k, confidence, (1 - confidence) / len(segments), rule, missing, is_modelled)

    if by is None and segment_column(**options) is None:
        return judged(*segments.values())
    return by_segment(segments, judged)


def _rows(
    names: Sequence[str], judged: Judgement, beats: Flags, order: Sequence[int], k: int
) -> list[RankRow]:
    lows, highs = (1 + beats.sum(axis=0)).tolist(), (len(names) - beats.sum(axis=1)).tolist()
    return [
        RankRow(
            item=names[item],
            total=judged.tally.totals[item],
            shown=int(judged.tally.shown[item]),
            mean=judged.evidence.means[item],
            mean_low=float(judged.evidence.low[item]),
            mean_high=float(judged.evidence.high[item]),
            rank_low=lows[item],
            rank_high=highs[item],
            status=Status.of(lows[item], highs[item], k),
        )
        for item in order
    ]


def _model_rows(names: Sequence[str], judged: Judgement, model: ModelEvidence, k: int) -> list[RankRow]:
    def with_strength(row: RankRow, item: int) -> ModelRow:
        strength, width = float(model.strengths[item]), float(model.widths[item])
        low, high = (
            (strength - width, strength + width)
            if np.isfinite(width) and not model.groups.any()
            else (None, None)
        )
        return ModelRow(**row, strength=strength if row.shown else None, strength_low=low, strength_high=high)

    order = sorted(judged.evidence.order, key=lambda item: -round(float(model.strengths[item]), _TIED_DIGITS))
    return list(map(with_strength, _rows(names, judged, model.beats, order, k), order))


def _table(
    rankings: Rankings,
    k: int,
    confidence: Fraction,
    error: Fraction,
    beta: Scoring,
    missing: Unranked,
    is_modelled: bool,
) -> Table[RankRow]:
    """`error` is this table's share of the chance that `confidence` leaves."""
    names, has_units = rankings.names, rankings.units is not None
    judged = judge(rankings, k, error, beta, missing)
    rows, tied = (
        _rows(names, judged, judged.beats, judged.evidence.order, k),
        [names[item] for item in judged.tied],
    )
    model_facts, layout = {}, Layout(decimals=["mean"], titles=TITLES)
    more = Forecast() if is_modelled else judged.more
    if is_modelled:
        if len(set(judged.tally.scores)) == 1 and not rankings.tied.any() and missing is Unranked.UNSEEN:
            raise ImpossibleError("this beta gives every item the same score, so no model can order them")
        whole = with_missing_last(rankings) if missing is Unranked.LAST else rankings
        model = weigh_model(whole, error)
        certain_rows, rows = rows[:k] * judged.certain, _model_rows(names, judged, model, k)
        verdict = wording.model_verdict(rows, k, confidence, model, certain_rows)
        verdict += wording.modelled_sides(model.side_effects, rankings.side_names)
        model_facts = {
            "model": MODEL,
            "settled": all(row.status is not Status.UNDECIDED for row in rows),
            "side_strengths": [effect._asdict() for effect in model.side_effects],
        }
        layout = Layout(
            ["item", "shown", "strength", "strength_low", "strength_high", "rank_low", "rank_high", "status"],
            titles=TITLES,
        )
    else:
        has_subsets = missing is Unranked.UNSEEN and not is_complete(rankings)
        assumed = wording.assumption(judged, has_units, has_subsets)
        verdict = [
            wording.verdict(rows, k, confidence, judged, assumed),
            *wording.side_effect(judged.side_effect),
            *wording.by_opponent(judged, len(names)),
            *([] if judged.certain else wording.outlook(judged, tied, k, rankings)),
            *(wording.totals_against_means(rows, k, has_units) if judged.unmet_pairs is None else []),
        ]
    unranked = None if is_complete(rankings) else missing
    summary = [
        *verdict,
        *wording.units(rankings),
        *wording.omissions(unranked, (rankings.lengths.min(), rankings.lengths.max()), rankings.set_aside),
        *wording.reading(rankings),
    ]
    facts = {
        "rankings": len(rankings),
        "observations": rankings.observations,
        "certain": judged.certain,
        **model_facts,
        "k": k,
        "confidence": confidence,
        "beta": scoring_label(beta),
        "unranked": unranked,
        "mean_per": "showing" if judged.unmet_pairs is None else "opponent",
        "more_rankings_estimate": more.estimate,
        "more_rankings_low": more.least,
        "more_rankings_high": more.most,
        "tied": tied,
        "obstacles": list(judged.balance.obstacles),
        "groups": list(judged.balance.groups),
        "uneven_opponents": judged.balance.uneven_opponents,
        "uneven_sides": judged.balance.uneven_sides,
        "withheld": judged.is_withheld,
        "side_effect": judged.side_effect and judged.side_effect._asdict(),
        "set_aside": sum(rankings.set_aside.values()),
        "set_aside_reasons": dict(rankings.set_aside),
        "reading": rankings.reading and rankings.reading.as_data(),
        "first_ranking": [
            sorted(place) if isinstance(place, frozenset) else place for place in rankings.first
        ],
    }
    title = f"{counted(len(rankings), 'ranking')} of {len(rows):,} items, with beta = {facts['beta']}"
    return Table(rows, title, layout, "\n".join(summary), rankings.notes, facts)
