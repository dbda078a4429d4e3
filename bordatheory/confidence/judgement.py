"""What a set of rankings shows with no model, by the method that its design allows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from bordatheory.confidence.adjustment import Adjusted, Showings, SideEffect
from bordatheory.confidence.balance import Balance, assess, is_complete
from bordatheory.confidence.evidence import Evidence, Forecast, forecast, needed_for, settles_cut, weigh
from bordatheory.confidence.observations import observe
from bordatheory.confidence.opponents import by_opponent
from bordatheory.confidence.tally import Tally, best_first, tally
from bordatheory.confidence.thresholds import ErrorBudget
from bordatheory.model.scoring import Scoring, scoring_vector
from bordatheory.reading.rankings import Flags, Rankings, Reals, Unranked

# Pairs have two rules, and the choice between them depends on the data, so they share the error.
_BY_OPPONENT_SHARE = Fraction(1, 8)
# The adjusted leads are tested well inside the error, since the adjustment leaves a little of a tilt.
_CUT_SHARE = Fraction(1, 4)
# For each item, as a multiple of the number of items.
_DENSE_SHOWINGS = 10
_UNEVEN_TURNS = "the items were not shown in a random order"


@dataclass(frozen=True, eq=False)
class Judgement:
    """All that is concluded from a set of rankings, before it is put into words."""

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
    is_withheld: bool
    """Whether the top k would be certain but for the adjustment for opponents and sides."""
    side_effect: SideEffect | None

    @property
    def is_blocked(self) -> bool:
        """Whether the design allows no conclusion at all."""
        return bool(self.balance.obstacles) and self.unmet_pairs is None


def _has_two_rules(rankings: Rankings, missing: Unranked) -> bool:
    return missing is Unranked.UNSEEN and int(rankings.lengths.max()) == 2 < len(rankings.names)


def _by_showing(
    rankings: Rankings, k: int, error: Fraction, scores: Tally, missing: Unranked, only_cut: bool = False
) -> tuple[Evidence, Reals, ErrorBudget]:
    needed = needed_for(
        len(rankings.names), error * (1 - _BY_OPPONENT_SHARE if _has_two_rules(rankings, missing) else 1)
    )
    order = best_first(scores.means, scores.totals)
    return *weigh(observe(rankings, scores, missing), scores.means, order, k, needed, only_cut), needed


def _tied_at_cut(evidence: Evidence, k: int) -> list[int]:
    last_in, first_out = (evidence.means[item] for item in evidence.order[k - 1 : k + 1])
    is_tie = last_in == first_out and last_in is not None
    return [item for item in evidence.order if is_tie and evidence.means[item] == last_in]


def _needs_adjustment(rankings: Rankings, missing: Unranked) -> bool:
    """Not where all items meet in every ranking and no sides are known."""
    return rankings.sides is not None if is_complete(rankings) else missing is Unranked.UNSEEN


def _balance(
    rankings: Rankings, scores: Tally, beta: Scoring, meetings: Reals, showings: Showings | None
) -> Balance:
    if showings is None:
        return Balance()
    balance = assess(rankings, scores, beta, meetings)
    if not balance.obstacles and showings.has_tilted_opponents:
        balance = replace(balance, uneven_opponents=True)
    if showings.has_tilted_sides:
        # Only pairs can be judged side by side.
        obstacles = [_UNEVEN_TURNS] if rankings.lengths.max() > 2 else []
        balance = replace(balance, uneven_sides=True, obstacles=[*balance.obstacles, *obstacles])
    return balance


def _surviving(adjusted: Adjusted, evidence: Evidence, k: int, error: Fraction) -> tuple[Flags, bool]:
    """Which leads survive the adjustment as one of all pairs, and whether all those across the cut do."""
    n, at_cut = len(evidence.order), error * _CUT_SHARE
    anywhere = adjusted.leads(float(min(error / (n * (n - 1)), at_cut)))
    return anywhere, bool(adjusted.leads(float(at_cut))[evidence.across(k)].all())


def judge(rankings: Rankings, k: int, error: Fraction, beta: Scoring, missing: Unranked) -> Judgement:
    """Which items certainly beat which, and whether the top k is certain, with this chance of any error."""
    scores = tally(rankings, beta, missing)
    evidence, meetings, needed = _by_showing(rankings, k, error, scores, missing)
    showings = Showings(rankings, scores, beta) if _needs_adjustment(rankings, missing) else None
    balance = _balance(rankings, scores, beta, meetings, showings)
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
    across = evidence.across(k)
    was_certain = bool(beats[across].all())
    # Opponent by opponent, only the sides are left to adjust for.
    if showings and beats.any() and (unmet is None or rankings.sides is not None):
        is_even = unmet is None and not balance.uneven_sides
        adjusted = (
            showings.for_even_design() if is_even else showings.for_uneven_pairs(scoring_vector(beta, 2)[1])
        )
        survives, cut_survives = _surviving(adjusted, evidence, k, error)
        beats &= survives & (evidence.strengths >= needed.pair)
        beats[across] |= was_certain and cut_survives
    certain, tied = bool(beats[across].all()), _tied_at_cut(evidence, k)
    more = (
        forecast(evidence.growth, len(rankings), needed)
        if can_be_certain and not (was_certain or tied or balance.uneven_sides)
        else Forecast()
    )
    side_effect = showings.side_effect() if showings else None
    return Judgement(
        scores, balance, evidence, unmet, beats, certain, tied, more, was_certain and not certain, side_effect
    )


def certain_top(
    rankings: Rankings, k: int, error: Fraction, beta: Scoring, missing: Unranked
) -> Sequence[int]:
    """For an even design: the top k if `rank` would call it certain. It looks only at the pairs across the cut.

    Where the subsets were random and each item has many, the adjustment hardly ever withholds, so it is left out.
    """
    scores = tally(rankings, beta, missing)
    evidence, _, needed = _by_showing(rankings, k, error, scores, missing, only_cut=True)
    if not settles_cut(evidence.strengths[evidence.across(k)], needed):
        return ()
    is_plain = rankings.units is None and rankings.sides is None
    is_dense = is_plain and scores.shown.min() >= _DENSE_SHOWINGS * len(rankings.names)
    if is_dense or not _needs_adjustment(rankings, missing):
        return evidence.order[:k]
    _, cut_survives = _surviving(Showings(rankings, scores, beta).for_even_design(), evidence, k, error)
    return evidence.order[:k] if cut_survives else ()
