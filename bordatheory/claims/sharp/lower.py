"""The theorems of docs/proofs/lower-bounds.md."""

from functools import partial

from bordatheory.checking.written import written_claim
from bordatheory.claims.sharp.lower_finite import (
    PAIR,
    PAIRED,
    block_cases,
    error_cases,
    ladder_cases,
    paired_cases,
    race_cases,
    unseen_cases,
)
from bordatheory.sharp.lower.small_samples import Fano, TwoPoint

_ours = partial(written_claim, "docs/proofs/lower-bounds.md")
_EXACT = "exact scores and Bayes errors"
_ERRS = "and every estimator errs at least as often as"
_PICKS = f"the gap is as stated, {_ERRS} one that picks the largest of independent"
_INTEGRAL = f"the gap is at least as stated, {_ERRS} an integral of the Hellinger transform says."
_IN_ORDER = ("the scores are in the order that the theorem asks for",)

CLAIMS = (
    _ours(
        "race-middle",
        "Theorem 4",
        f"In the race family {_PICKS} Poisson counts, less the chance that time runs out.",
        race_cases,
        _EXACT,
        hypotheses=_IN_ORDER,
    ),
    _ours(
        "paired-middle",
        "Theorem 5",
        f"In the paired family {_PICKS} normal variables, less the chance that time runs out.",
        paired_cases,
        _EXACT,
        "Girsanov's theorem",
        "Tropp's master tail bound",
        hypotheses=_IN_ORDER,
    ),
    _ours(
        "blocks",
        "Theorem 7",
        f"Where two blocks of items change places, {_INTEGRAL}",
        block_cases,
        _EXACT,
        hypotheses=_IN_ORDER,
    ),
    _ours("ladder", "Theorem 8", f"On the ladder {_INTEGRAL}", ladder_cases, _EXACT, hypotheses=_IN_ORDER),
    _ours(
        "paired-fano",
        "Theorem 9",
        r"On the paired family, every estimator errs at least with probability $\varepsilon$ if the sample's "
        "divergence is below that of a success at this level from the success of a blind guess.",
        partial(error_cases, PAIRED, Fano),
        _EXACT,
        hypotheses=_IN_ORDER,
        rests_on=("paired-middle",),
    ),
    _ours(
        "paired-two-point",
        "Theorem 9",
        "With two candidates, every estimator errs at least as often as the Bhattacharyya affinity and a second "
        "moment of the log-likelihood ratio say.",
        partial(error_cases, PAIR, TwoPoint),
        _EXACT,
        hypotheses=_IN_ORDER,
        rests_on=("paired-middle",),
    ),
    _ours(
        "sorted-unseen",
        "Theorem 9",
        "On the sorted family, every estimator errs at least as often as a blind guess does when no sorted ranking "
        "shows a candidate.",
        unseen_cases,
        _EXACT,
    ),
)
