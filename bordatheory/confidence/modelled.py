"""What the Plackett-Luce model says of the order. It is approximate, and rests on the model."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy import sparse, special

from bordatheory.confidence.adjustment import SideEffect
from bordatheory.confidence.fitting import Likelihood
from bordatheory.reading.rankings import Flags, Integers, Rankings, Reals

_FULL_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class ModelEvidence:
    """The fitted strengths, their uncertainty, and which items beat which under the model."""

    strengths: Reals
    """The logarithms of the weights, with a mean of 0."""
    widths: Reals
    """Half those of their intervals."""
    beats: Flags
    groups: Integers
    has_full_ties: bool
    """Whether a ranking of over two items is all one tie, which links no groups."""
    is_anchored: bool
    side_effects: list[SideEffect]
    """What each later side adds to an item's strength, against the first."""


def _unit_slopes(rankings: Rankings, likelihood: Likelihood, parameters: Reals) -> sparse.csr_array:
    """By unit and parameter. A row that stands for several rankings is scaled so that its square counts them."""
    units = rankings.units_and_sizes()[0]
    scales = np.sqrt(likelihood.weights) if rankings.units is None else likelihood.weights
    parts, strengths = likelihood.terms, likelihood.to_sides @ parameters
    values = np.concatenate([(part.at(strengths).slopes * scales[part.rows]).ravel() for part in parts])
    rows = np.concatenate([np.tile(units[part.rows], len(part.items)) for part in parts])
    items = np.concatenate([part.items.ravel() for part in parts])
    slopes = sparse.csr_array((values, (rows, items)), shape=(units.max() + 1, len(strengths)))
    return slopes if rankings.sides is None else slopes @ likelihood.to_sides


def _of_differences(covariance: Reals) -> Reals:
    own = np.diag(covariance)
    return np.asarray(own[:, None] + own - 2 * covariance)


def _of_centred(covariance: Reals) -> Reals:
    return np.asarray(np.diag(covariance) - 2 * covariance.mean(axis=1) + covariance.mean())


def _critical(freedom: Integers, level: float) -> Reals:
    distinct, kinds = np.unique(freedom, return_inverse=True)
    return np.asarray(
        np.where(distinct > 0, abs(special.stdtrit(np.maximum(distinct, 1), level)), np.inf)[kinds]
    )


def weigh_model(rankings: Rankings, error: Fraction) -> ModelEvidence:
    """Each variance is the larger of the model's own and the units' sandwich, with Bonferroni and Student's t."""
    likelihood, n, observations = Likelihood(rankings), len(rankings.names), rankings.observations
    strengths = likelihood.maximum()
    inverse = np.linalg.inv(likelihood.expansion(strengths, likelihood.weights)[1])
    modelled: Reals = np.asarray(inverse, dtype=float)
    slopes, freedom = _unit_slopes(rankings, likelihood, strengths), np.full(n, observations - 1)
    if rankings.units is not None:
        modelled = (
            inverse @ likelihood.expansion(strengths, likelihood.weights**2 / rankings.counts)[1] @ inverse
        )
        # An item that few units have seen tells little of how units differ.
        freedom = np.bincount(slopes.indices, minlength=n)[:n] - 1
    full = slopes.toarray() if slopes.nnz > _FULL_SHARE * n * slopes.shape[0] > n * n else slopes
    sandwich = inverse @ (full.T @ full) @ inverse * observations / max(observations - 1, 1)
    side_errors = np.sqrt(np.maximum(np.diag(modelled), np.diag(sandwich))[n:])
    sides = list(map(SideEffect, rankings.side_names[1:], strengths[n:].tolist(), side_errors.tolist()))
    strengths, modelled, sandwich = strengths[:n], modelled[:n, :n], sandwich[:n, :n]
    errors, own_errors = (
        np.sqrt(np.maximum(np.maximum(variances(modelled), variances(sandwich)), 1e-300))
        for variances in (_of_differences, _of_centred)
    )
    # The error is shared among all ordered pairs, and both ends of each item's interval.
    critical = _critical(freedom, float(error) / (n * (n + 1)))
    beats = strengths[:, None] - strengths > np.maximum(critical[:, None], critical) * errors
    places = np.add.reduceat(~rankings.tied, rankings.starts[:-1], dtype=np.int32)
    return ModelEvidence(
        strengths - strengths.mean(),
        critical * own_errors,
        beats & (likelihood.groups[:, None] == likelihood.groups),
        likelihood.groups,
        bool(((places == 1) & (rankings.lengths > 2)).any()),
        likelihood.is_anchored,
        sides,
    )
