"""What a set of rankings shows with no model, by the method that its design allows."""

from dataclasses import dataclass
from fractions import Fraction

from bordatheory.confidence.balance import Balance, assess
from bordatheory.confidence.evidence import Evidence, needed_for, settles_cut, weigh
from bordatheory.confidence.forecast import Forecast, forecast
from bordatheory.confidence.observations import observe
from bordatheory.confidence.opponents import by_opponent
from bordatheory.confidence.tally import Tally, best_first, tally
from bordatheory.model.scoring import Scoring, scoring_vector
from bordatheory.reading.rankings import Flags, Rankings, Unranked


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


def _tied_at_cut(evidence: Evidence, k: int) -> list[int]:
    last_in, first_out = (evidence.means[item] for item in evidence.order[k - 1 : k + 1])
    is_tie = last_in == first_out and last_in is not None
    return [item for item in evidence.order if is_tie and evidence.means[item] == last_in]


def judge(rankings: Rankings, k: int, error: Fraction, beta: Scoring, missing: Unranked) -> Judgement:
    scores, needed = tally(rankings, beta, missing), needed_for(len(rankings.names), error)
    order = best_first(scores.means, scores.totals)
    evidence, meetings = weigh(observe(rankings, scores, missing), scores.means, order, k, needed)
    balance = assess(rankings, scores, meetings) if missing is Unranked.UNSEEN else Balance()
    is_uneven, unmet = bool(balance.obstacles or balance.uneven_opponents), None
    if is_uneven and rankings.lengths.max() == 2:
        evidence, unmet = by_opponent(rankings, scoring_vector(beta, 2)[1], scores.totals, k, needed)
    can_be_certain = not is_uneven or unmet is not None
    if can_be_certain:
        beats = evidence.beats(k, needed)
    else:
        # Leaving conclusions out never weakens the guarantee.
        beats = (evidence.strengths >= needed.pair) & (not balance.obstacles)
        beats[order[k - 1], order[k]] = False
    certain, tied = bool(beats[evidence.across(k)].all()), _tied_at_cut(evidence, k)
    more = (
        forecast(evidence.growth, len(rankings), needed)
        if can_be_certain and not (certain or tied)
        else Forecast()
    )
    return Judgement(scores, balance, evidence, unmet, beats, certain, tied, more)


def certain_top(rankings: Rankings, k: int, error: Fraction, beta: Scoring) -> list[int] | None:
    """For random subsets: the top k if `rank` would call it certain. It looks only at the pairs across the cut."""
    scores, needed = tally(rankings, beta, Unranked.UNSEEN), needed_for(len(rankings.names), error)
    order = best_first(scores.means, scores.totals)
    evidence, _ = weigh(
        observe(rankings, scores, Unranked.UNSEEN), scores.means, order, k, needed, only_cut=True
    )
    return order[:k] if settles_cut(evidence.strengths[evidence.across(k)], needed) else None
