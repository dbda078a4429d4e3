"""Re-checks a certificate that a count errs rarely, from the theorems of docs/proofs/upper-bounds.md."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import upper_retired
from intervals import Interval
from upper_bound import item_tails, item_variances, pair_tails
from upper_claim import Claim, require

VERSIONS = (1, 2)


def paper(claim: Claim) -> Interval:
    """Theorems 1 and 3: the better of eq 27 and, for p ≤ 1/2, eq 28."""
    require(claim.in_rounds and claim.covers(0), "the paper's bound is for the plain count in rounds")
    spread = 2 * (1 - claim.beta[-1]) ** 2 * claim.shared + 1 - claim.shared
    factor: Fraction = max(claim.p / spread, 1 / (4 - 2 * claim.p) if 2 * claim.p <= 1 else Fraction(0))
    exponent: Interval = claim.gap**2 * claim.exposure * factor
    return Interval.of(claim.sides[0] * claim.sides[1]).log() - exponent


def empty_class(claim: Claim) -> Interval:
    """No model has the gap, so the claim holds at any error level."""
    leading, trailing = claim.k - claim.tolerance, claim.n - claim.k - claim.tolerance
    require(
        claim.gap > 1 - claim.beta[-1]
        or claim.gap > claim.mean_score(claim.beta, leading) - claim.mean_score(claim.beta[::-1], trailing),
        "some model has this gap",
    )
    return claim.error.log() - 1


METHODS: dict[str, Callable[[Claim], Interval]] = {
    "pair-tails": pair_tails,
    "item-tails": item_tails,
    "item-variances": item_variances,
    "paper": paper,
    "empty-class": empty_class,
    **upper_retired.METHODS,
}
COQ_METHODS = ("pair-tails", "item-tails", "chernoff-pairs", "budgeted-chernoff", "paper")


def recheck(certificate: Mapping[str, Any]) -> None:
    """Raises ValueError unless the certificate proves what it claims."""
    try:
        require(certificate["version"] in VERSIONS, f"only the versions {VERSIONS} can be read")
        require(certificate["method"] in METHODS, f"unknown method {certificate['method']!r}")
        claim = Claim(certificate)
        require(not claim.is_coq or certificate["method"] in COQ_METHODS, "Coq has not proved this method")
        log_bound = METHODS[certificate["method"]](claim)
        require(log_bound <= claim.error.log(), "the bound is above the error that is claimed")
    except KeyError as missing:
        raise ValueError(f"the certificate lacks {missing}") from None
    except (TypeError, ArithmeticError) as error:
        raise ValueError(f"the certificate is malformed: {error!r}") from None
