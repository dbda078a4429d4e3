"""What a set of rankings shows with no model, by the method that its design allows."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from bordatheory.confidence.balance import Balance, assess
from bordatheory.confidence.evidence import Evidence, needed_for, settles_cut, weigh
from bordatheory.confidence.forecast import Forecast, forecast
from bordatheory.confidence.observations import observe
from bordatheory.confidence.opponents import by_opponent
from bordatheory.confidence.tally import Tally, best_first, tally
from bordatheory.confidence.thresholds import Parts
from bordatheory.model.scoring import Scoring, scoring_vector
from bordatheory.reading.rankings import Flags, Rankings, Reals, Unranked

# Pairs have two rules, and the choice between them depends on the data, so they share the error.
_BY_OPPONENT_SHARE = Fraction(1, 8)


@dataclass(frozen=True, eq=False)
class Judgement:
    tally: Tally
    balance: Balance
    evidence: Evidence
    unmet_pairs: int | None
    """None unless the means are opponent by opponent."""
    beats: Flags
    certain: bool
    tied: list[int]
    """The items whose means tie across the cut."""
    more: Forecast

    @property
    def is_blocked(self) -> bool:
        """Whether the design allows no conclusion at all."""
        return bool(self.balance.obstacles) and self.unmet_pairs is None


def _has_two_rules(rankings: Rankings, missing: Unranked) -> bool:
    return missing is Unranked.UNSEEN and int(rankings.lengths.max()) == 2 < len(rankings.names)


def _by_showing(
    rankings: Rankings, k: int, error: Fraction, scores: Tally, missing: Unranked, only_cut: bool = False
) -> tuple[Evidence, Reals, Parts]:
    needed = needed_for(
        len(rankings.names), error * (1 - _BY_OPPONENT_SHARE * _has_two_rules(rankings, missing))
    )
    order = best_first(scores.means, scores.totals)
    return *weigh(observe(rankings, scores, missing), scores.means, order, k, needed, only_cut), needed


def _tied_at_cut(evidence: Evidence, k: int) -> list[int]:
    last_in, first_out = (evidence.means[item] for item in evidence.order[k - 1 : k + 1])
    is_tie = last_in == first_out and last_in is not None
    return [item for item in evidence.order if is_tie and evidence.means[item] == last_in]


def judge(rankings: Rankings, k: int, error: Fraction, beta: Scoring, missing: Unranked) -> Judgement:
    scores = tally(rankings, beta, missing)
    evidence, meetings, needed = _by_showing(rankings, k, error, scores, missing)
    balance = assess(rankings, scores, meetings) if missing is Unranked.UNSEEN else Balance()
    is_uneven, unmet = bool(balance.obstacles or balance.uneven_opponents), None
    if is_uneven and _has_two_rules(rankings, missing):
        needed = needed_for(len(rankings.names), error * _BY_OPPONENT_SHARE)
        evidence, unmet = by_opponent(rankings, scoring_vector(beta, 2)[1], scores.totals, k, needed)
    can_be_certain = not is_uneven or unmet is not None
    if can_be_certain:
        beats = evidence.beats(k, needed)
    else:
        # Leaving conclusions out never weakens the guarantee.
        beats = (evidence.strengths >= needed.pair) & (not balance.obstacles)
        beats[evidence.order[k - 1], evidence.order[k]] = False
    certain, tied = bool(beats[evidence.across(k)].all()), _tied_at_cut(evidence, k)
    more = (
        forecast(evidence.growth, len(rankings), needed)
        if can_be_certain and not (certain or tied)
        else Forecast()
    )
    return Judgement(scores, balance, evidence, unmet, beats, certain, tied, more)


def certain_top(
    rankings: Rankings, k: int, error: Fraction, beta: Scoring, missing: Unranked
) -> Sequence[int]:
    """For an even design: the top k if `rank` would call it certain. It looks only at the pairs across the cut."""
    evidence, _, needed = _by_showing(
        rankings, k, error, tally(rankings, beta, missing), missing, only_cut=True
    )
    return evidence.order[:k] if settles_cut(evidence.strengths[evidence.across(k)], needed) else ()
