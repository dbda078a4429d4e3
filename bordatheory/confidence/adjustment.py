"""Each item's mean score, adjusted for the opponents that it met and the sides on which it was shown.

The adjustment is approximate, so it only withholds conclusions. docs/proofs/guarantee.md describes it.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from bordatheory.confidence.balance import TEST_LEVEL, is_complete, is_linear
from bordatheory.confidence.covariates import Ease, by_strength, by_turn, due_weight, opponent_weights
from bordatheory.confidence.schedule import (
    blocks,
    by_row,
    draws,
    meetings_of,
    row_weights,
    subset_draws,
    turns_of,
    usual_draws,
)
from bordatheory.confidence.side_bias import side_biases
from bordatheory.confidence.tally import Tally, entry_scores, gathering
from bordatheory.model.scoring import Scoring
from bordatheory.numerics.randomness import binomials, random_stream
from bordatheory.reading.rankings import Flags, Integers, Rankings, Reals, factorise, row_of_entries

_TINY, _ROUNDING = 1e-12, 1e-6
# Below so many draws of an average subset, a proportional part of the correction for subsets is made.
_AMPLE_DRAWS, _LEAST_PART = 8, 0.002
_SAMPLED_ENTRIES, _SAMPLED_PER_ITEM, _SAMPLED_UNITS = 100_000, 1000, 200


class SideEffect(NamedTuple):
    """What an item gains by being shown on one side, with its standard error."""

    side: str
    gain: float
    error: float

    @property
    def is_clear(self) -> bool:
        """Whether chance can hardly explain it."""
        return bool(2 * special.ndtr(-abs(self.gain) / max(self.error, _TINY)) < 10 * TEST_LEVEL)


@dataclass(frozen=True, eq=False)
class Adjusted:
    """Each mean lies from `low` to `high`, which differ where some opponent or side is missing."""

    low: Reals
    high: Reals
    covariance: Reals
    doubt: Reals
    """A further standard error, where a few observations weigh so much that their residuals show too little."""
    low_variance: Reals | float = 0.0
    high_variance: Reals | float = 0.0
    """Further variances of the two ends, where it is only estimated how much is missing."""

    def leads(self, level: float) -> Flags:
        """Entry (a, b) says whether a is still ahead of b, by a one-sided test at this level."""
        own = np.diag(self.covariance)
        variances = (own + self.low_variance)[:, None] + own + self.high_variance - 2 * self.covariance
        errors = np.sqrt(np.maximum(variances, 0) + (self.doubt[:, None] + self.doubt) ** 2)
        return np.asarray(self.low[:, None] - self.high > -special.ndtri(level) * errors + _ROUNDING)


def _thinned(rankings: Rankings) -> tuple[Rankings, Integers | slice, float]:
    """A seeded sample of a large study, its rows there, and the share of the observations that it holds."""
    n, lengths, random = len(rankings.names), rankings.lengths, random_stream(0)
    wanted = max(_SAMPLED_ENTRIES, _SAMPLED_PER_ITEM * n)
    if len(rankings.items) <= 2 * wanted:
        return rankings, slice(None), 1.0
    if rankings.units is None:
        share = wanted / float(rankings.counts @ lengths)
        counts = binomials(random)(rankings.counts, share)
        rows = np.flatnonzero(counts)
        return rankings.taking(rows, counts[rows], None), rows, share
    units = rankings.units_and_sizes()[0]
    units_per_item = np.minimum(np.bincount(units, draws(rankings) * lengths) / n, 1).sum()
    share, sizes = (
        min(max(wanted / len(rankings.items), _SAMPLED_UNITS / units_per_item), 1),
        np.bincount(units, lengths),
    )
    # A very large unit is thinned too, which can only raise the variances.
    most = max(2 * wanted / (share * len(sizes)), wanted / _SAMPLED_UNITS)
    chances = np.where(random.random(len(sizes)) < share, most / sizes, 0)
    rows = np.flatnonzero(random.random(len(units)) < chances[units])
    return rankings.taking(rows, rankings.counts[rows], units[rows]), rows, float(share)


class _Entries:
    """One for each item of each ranking."""

    def __init__(self, rankings: Rankings, beta: Scoring) -> None:
        self.rankings, self.n, self.scores = rankings, len(rankings.names), entry_scores(rankings, beta)
        self.items, self.rows = rankings.items.astype(np.intp), row_of_entries(rankings.lengths)
        self.weights: Reals = row_weights(rankings)[self.rows]

    def by_item(self, values: Reals) -> Reals:
        return np.asarray(np.bincount(self.items, values, self.n), dtype=float)

    @cached_property
    def _to_units(self) -> sparse.csr_array:
        return gathering(self.rankings.units_and_sizes()[0])

    def by_observation(self, values: Reals) -> sparse.csr_array:
        """Each item's sum in each observation, scaled so that the squares add up to a variance."""
        if self.rankings.units is None:
            # A row that stands for several rankings is as many observations.
            return by_row(self.rankings, values / np.sqrt(self.weights))
        return sparse.csr_array(self._to_units @ by_row(self.rankings, values))

    def with_each_opponent(self, values: Reals) -> Reals:
        """Entry (a, b) adds up a's values in the rankings that show b."""
        return np.asarray(
            (by_row(self.rankings, values).T @ by_row(self.rankings, np.ones(len(values)))).toarray()
        )

    @cached_property
    def turns(self) -> Integers:
        turns = np.zeros(len(self.items), np.int16)
        if self.rankings.sides is not None:
            for _, entries in blocks(self.rankings):
                turns[entries] = turns_of(self.rankings.sides[entries])
        return turns

    def pair_cells(self, by_side: bool) -> Integers:
        """For pairs: the same number for the entries with one item and opponent and, if asked, one side."""
        keys = self.items * self.n + self.items.reshape(-1, 2)[:, ::-1].ravel()
        return factorise(2 * keys + self.turns if by_side else keys)[1]

    def regressed(
        self, weights: Reals, covariates: Reals, free: int, study: tuple[Reals, Reals, float] | None = None
    ) -> tuple[Adjusted, Reals]:
        """Each item's own regression, read off where every covariate is 0; and its weighted residuals.

        The slopes of all but the first `free` covariates are shrunk. If these entries are a sample, `study` has the
        means and tilts of the whole, and the sample's share.
        """
        items, size = self.items, len(covariates)
        shares = weights / np.maximum(self.by_item(weights), _TINY)[items]
        observations = 1 / np.maximum(self.by_item(shares**2 / self.rankings.counts[self.rows]), _TINY)
        means, tilts = self.by_item(shares * self.scores), np.zeros((self.n, size))
        residuals, gram, centred = self.scores - means[items], np.zeros((self.n, size, size)), []
        moments = np.zeros((self.n, size))
        for index, covariate in enumerate(covariates):
            tilts[:, index] = self.by_item(shares * covariate)
            centred.append(covariate - tilts[:, index].take(items))
            weighted = shares * centred[-1]
            moments[:, index] = self.by_item(weighted * residuals)
            for other, values in enumerate(centred):
                gram[:, index, other] = gram[:, other, index] = self.by_item(weighted * values)
        # One further observation keeps a slope small that the item's own rankings hardly show.
        prior = np.where(np.arange(size) < free, 0, np.square(covariates).mean(axis=1))
        ridge = np.eye(size) * (prior / observations[:, None] + 1e-9)[:, None]
        means, tilts, share = study or (means, tilts, 1.0)
        slopes, pulls = np.moveaxis(np.linalg.solve(gram + ridge, np.stack([moments, tilts], axis=2)), 2, 0)
        influence = np.ones(len(items))
        for index, values in enumerate(centred):
            residuals -= slopes[:, index].take(items) * values
            influence -= pulls[:, index].take(items) * values
        del centred
        influence *= shares
        scale = np.sqrt(observations / np.maximum(observations - size - 1, 1))
        doubt, terms = (
            self._doubt(influence) * share,
            self.by_observation(influence * residuals * scale[items]),
        )
        # A tilt whose effect cannot be seen, as of an item that was always on the left, may have any effect.
        unseen = np.abs(tilts - np.einsum("abc,ac->ab", gram, pulls))[:, :free].sum(axis=1)
        adjusted, covariance = means - (slopes * tilts).sum(axis=1), (terms.T @ terms).toarray() * share
        return Adjusted(adjusted - unseen, adjusted + unseen, covariance, doubt), shares * residuals

    def _doubt(self, weights: Reals) -> Reals:
        """An observation that weighs 1/8 of a mean gets the largest variance that a score can have, and others less."""
        if self.rankings.units is None:
            items, repeats, own = self.items, self.weights, np.abs(weights) / self.weights
        else:
            by_unit = self.by_observation(weights)
            items, repeats, own = by_unit.indices, np.ones(1), np.abs(by_unit.data)
        variances = np.bincount(items, repeats * own**2 * np.minimum(8 * own, 1), self.n)
        return np.asarray(np.sqrt(variances) * np.ptp(self.scores) / 2)


class Showings:
    """In a large study, slopes and variances come from a sample, and means, tilts and meetings from the whole."""

    def __init__(self, rankings: Rankings, tally: Tally, beta: Scoring) -> None:
        self._rankings, self._tally, self._beta, self._n = rankings, tally, beta, len(rankings.names)
        self._means = np.array([np.nan if mean is None else float(mean) for mean in tally.means])
        self._weights, self._longest = row_weights(rankings), int(rankings.lengths.max())
        self._strengths = None
        if not is_complete(rankings) and np.nanstd(self._means) > _TINY:
            self._strengths = np.nan_to_num((self._means - np.nanmean(self._means)) / np.nanstd(self._means))
        sample, self._sampled_rows, self._share = _thinned(rankings)
        self._sample, self._is_thinned = _Entries(sample, beta), sample is not rankings

    def _whole(self) -> _Entries:
        return _Entries(self._rankings, self._beta) if self._is_thinned else self._sample

    @cached_property
    def _fewest_observations(self) -> float:
        if self._rankings.units is None:
            return float(self._tally.shown.min())
        return float((self._sample.by_observation(self._sample.weights) > 0).sum(axis=0).min() / self._share)

    @cached_property
    def _ease(self) -> Ease | None:
        """None for pairs, and where it would be mostly noise."""
        sample = self._sample
        if self._longest < 3 or self._fewest_observations < 5 * self._n:
            return None
        met = meetings_of(sample.rankings, row_weights(sample.rankings))
        totals = sample.with_each_opponent(sample.weights * sample.scores)
        return Ease(np.where(met > 0, totals / np.maximum(met, _TINY), self._means[:, None]))

    @cached_property
    def _usual_shortness(self) -> float | None:
        """The mean over all showings of 1/length. None where length makes no difference to an item's mean score."""
        lengths = self._rankings.lengths
        if not np.ptp(lengths) or is_linear(self._beta, lengths):
            return None
        return float(self._weights.sum() / (self._weights @ lengths))

    def _covariates_of(self, rankings: Rankings, entries: Integers) -> tuple[list[Reals], list[Reals]]:
        """For a block: those of the sides, and those of the opponents."""
        items, opponents = rankings.items[entries].astype(np.intp), []
        if self._strengths is not None:
            opponents = by_strength(items, self._strengths)
            if self._usual_shortness is not None:
                opponents.append(np.full(items.shape, 1 / len(items) - self._usual_shortness))
            if self._ease is not None:
                # The powers hold the noise of the ease too, so they need more observations.
                opponents += self._ease.of(items)[: 1 if self._fewest_observations < self._n**2 / 2 else 3]
        if rankings.sides is None:
            return [], opponents
        sides = by_turn(turns_of(rankings.sides[entries]), self._longest)
        # A side counts most in close games.
        return [*sides, *(sides[0] * covariate for covariate in opponents[:2])], opponents

    @cached_property
    def _covariates(self) -> tuple[Reals, int]:
        """By covariate and entry of the sample, with how many of the first are those of the sides."""
        sample, values = self._sample.rankings, None
        for _, entries in blocks(sample):
            sides, opponents = self._covariates_of(sample, entries)
            if values is None:
                values = np.empty((len(sides) + len(opponents), len(sample.items)))
            for row, covariate in zip(values, sides + opponents, strict=True):
                row[entries] = covariate
        return np.asarray(values), len(sides)

    @cached_property
    def _sums(self) -> Reals:
        """By item, over the whole study: its weight, and then its weighted sum of each covariate."""
        sample, whole, covariates = self._sample, self._rankings, self._covariates[0]
        if not self._is_thinned:
            return np.array([sample.by_item(sample.weights * values) for values in (1, *covariates)])
        sums = np.zeros((1 + len(covariates), self._n))
        for rows, entries in blocks(whole):
            (sides, opponents), weights = self._covariates_of(whole, entries), self._weights[rows]
            items = whole.items[entries].astype(np.intp).ravel()
            for total, values in zip(sums, (np.ones(entries.shape), *sides, *opponents), strict=True):
                total += np.bincount(items, (weights * values).ravel(), self._n)
        return sums

    def _is_tilted(self, kinds: slice) -> bool:
        """Whether some item's sum of such a covariate is too far from 0 for chance, by a bound of Bernstein's form."""
        sample, covariates = self._sample, self._covariates[0][kinds]
        nats, sampled = (
            np.log(2 * self._n * max(len(covariates), 1) / TEST_LEVEL),
            sample.by_item(sample.weights),
        )
        for covariate, found in zip(covariates, self._sums[1:][kinds], strict=True):
            terms = sample.by_observation(sample.weights * covariate)
            squares = (
                np.bincount(terms.indices, terms.data**2, self._n)
                * self._sums[0]
                / np.maximum(sampled, _TINY)
            )
            largest = np.abs(covariate if self._rankings.units is None else terms.data).max(initial=0)
            if (np.abs(found) > np.sqrt(2 * squares * nats) + largest * nats + _ROUNDING)[sampled > 0].any():
                return True
        return False

    @cached_property
    def has_tilted_opponents(self) -> bool:
        """Whether some item's opponents differ from a random draw by more than chance allows."""
        return self._is_tilted(slice(self._covariates[1], None))

    @cached_property
    def has_tilted_sides(self) -> bool:
        """Whether some item's sides differ from a random draw by more than chance allows."""
        return self._rankings.sides is not None and self._is_tilted(slice(self._covariates[1]))

    def _less_side_biases(self, found: Adjusted, by_opponent: bool) -> Adjusted:
        whole = self._rankings
        if whole.sides is None or not (by_opponent or whole.units is not None):
            return found
        scores, means = entry_scores(whole, self._beta), np.nan_to_num(self._means)
        gain, variance = np.sum(side_biases(whole, whole.sides, scores, means, by_opponent), axis=0)
        return replace(
            found, low=found.low - gain, high=found.high - gain, low_variance=variance, high_variance=variance
        )

    def _by_subset(self, residuals: Reals, counts: Integers) -> tuple[Reals, Reals]:
        """What each item gained from subsets that came too often, and the variance of that as a multiple of its own."""
        whole, sample = self._rankings, self._sample
        usual = np.maximum(usual_draws(whole, counts), _TINY)[sample.rankings.lengths]
        part = np.minimum(usual * self._share / _AMPLE_DRAWS, 1) * (sample.rankings.lengths > 2)
        if part.max() < _LEAST_PART:
            return np.zeros(self._n), np.zeros(self._n)
        times, totals = (
            subset_draws(whole, counts)[self._sampled_rows],
            sample.by_item(sample.weights) + _TINY,
        )

        def centred(pulls: Reals) -> Reals:
            return np.asarray(pulls - (sample.by_item(sample.weights * pulls) / totals)[sample.items])

        full = ((1 - usual * due_weight(times, usual) / times) * (part >= _LEAST_PART))[sample.rows]
        gains = centred(full) * residuals
        # Where subsets seldom recur, the full correction is mostly noise, so it is made only if it is clear.
        errors = np.sqrt(2 * sample.by_item(gains**2 / counts[self._sampled_rows].clip(1)[sample.rows]))
        is_clear = np.abs(sample.by_item(gains)) > -special.ndtri(10 * TEST_LEVEL / self._n) * errors
        pulls = centred(full * np.where(is_clear[sample.items], 1, part[sample.rows]))
        return sample.by_item(pulls * residuals), sample.by_item(sample.weights * pulls**2) / (
            totals * self._share
        )

    def for_even_design(self) -> Adjusted:
        """By the covariates, and then opponent by opponent, for what the strengths do not explain."""
        whole, sample, totals = self._rankings, self._sample, np.maximum(self._sums[0], _TINY)[:, None]
        study = self._means, self._sums[1:].T / totals, self._share
        found, residuals = sample.regressed(sample.weights, *self._covariates, study)
        found = self._less_side_biases(found, by_opponent=not is_complete(whole))
        if is_complete(whole):
            return found
        meetings, counts = meetings_of(whole, self._weights), draws(whole)
        due, error = opponent_weights(meetings if whole.units is None else meetings_of(whole, counts))
        met, covered = meetings / totals, due.sum(axis=1)
        opponents = met.sum(axis=1, keepdims=True)
        excess = met - opponents * due / np.maximum(covered, 1)[:, None]
        # An opponent takes the place of another, which hides this share of its effect.
        visible = np.maximum((self._n - 1 - opponents) / (self._n - 2), _TINY)
        pulls = excess / (np.maximum(met, _TINY) * visible)
        shift = (pulls * sample.with_each_opponent(residuals)).sum(axis=1)
        noise = (pulls**2 * met * visible).sum(axis=1) / self._share
        if self._longest > 2:
            shift, noise = np.add((shift, noise), self._by_subset(residuals, counts))
        # What the weights do not cover stays open. A schedule that avoids repeats covers more, to no gain.
        unmet = 1 - np.count_nonzero(meetings, axis=1) / (self._n - 1)
        error = np.minimum(error, unmet)
        missing, low, high = np.clip(1 - covered, -error, unmet), found.low - shift, found.high - shift
        below, above = (
            self._means - float(min(self._tally.scores)),
            float(max(self._tally.scores)) - self._means,
        )
        return replace(
            found,
            low=low - missing * below,
            high=high + missing * above,
            covariance=found.covariance + np.diag(np.diag(found.covariance) * noise),
            low_variance=found.low_variance + (error * below) ** 2,
            high_variance=found.high_variance + (error * above) ** 2,
        )

    def for_uneven_pairs(self, loser_score: Fraction) -> Adjusted:
        """All opponents weigh the same, and both sides against each if those are tilted. What is missing stays open."""
        whole, by_side = self._whole(), self.has_tilted_sides
        cells = whole.pair_cells(by_side)
        weights = whole.weights / np.bincount(cells, whole.weights)[cells]
        free = int(self._rankings.sides is not None and not by_side)
        found, _ = whole.regressed(weights, 0.5 - whole.turns[None][:free].astype(float), free)
        seen = whole.by_item(weights) / ((self._n - 1) * (2 if by_side else 1))
        low, high = seen * found.low + (1 - seen) * float(loser_score), seen * found.high + 1 - seen
        found = Adjusted(low, high, found.covariance * np.outer(seen, seen), found.doubt * seen)
        return self._less_side_biases(found, by_opponent=not by_side)

    def side_effect(self) -> SideEffect | None:
        """The score that an item gains when it is shown first, for pairs against the same opponent."""
        if self._rankings.sides is None:
            return None
        entries = self._whole() if self._longest == 2 else self._sample
        cells = entries.pair_cells(by_side=False) if self._longest == 2 else factorise(entries.items)[1]
        weights, totals = entries.weights, np.bincount(cells, entries.weights)
        first, scores = (
            values - (np.bincount(cells, weights * values) / totals)[cells]
            for values in (entries.turns == 0, entries.scores)
        )
        if (spread := weights @ first**2) < 1:
            return None
        gain = weights @ (first * scores) / spread
        terms = entries.by_observation(weights * first * (scores - gain * first)).sum(axis=1)
        # Few observations can agree by chance, so the error is at least that of one more.
        error = np.sqrt(terms @ terms + 1) / spread
        return SideEffect(self._rankings.side_names[0], float(gain), float(error))
