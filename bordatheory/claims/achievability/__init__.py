"""The paper's theorems and the proofs of its upper bounds: Sections III, IV and VI, and the proof of Lemma 5."""

from bordatheory.checking.claim import Claim
from bordatheory.claims.achievability import (
    alpha_gap,
    approximate,
    approximate_converse,
    concentration,
    construction,
    decomposition,
    lower_bounds,
    pairwise,
    regimes,
    upper_bounds,
    variance,
)

CLAIMS: tuple[Claim, ...] = (
    upper_bounds.THEOREM_1,
    lower_bounds.THEOREM_2,
    *alpha_gap.FIGURE_CLAIMS,
    *pairwise.CLAIMS,
    *alpha_gap.CLAIMS,
    upper_bounds.PROPOSITION_1,
    upper_bounds.PROPOSITION_2,
    *regimes.CLAIMS,
    approximate.DELTA_K_H,
    upper_bounds.THEOREM_3,
    lower_bounds.THEOREM_4,
    lower_bounds.THEOREM_4_AT_0,
    lower_bounds.THEOREM_4_EXPLICIT,
    pairwise.APPROXIMATE_COMPARISON,
    *approximate.THEOREM_3_STEPS,
    *construction.CLAIMS,
    *approximate_converse.CLAIMS,
    *decomposition.UP_TO_EQ_52,
    concentration.LEMMA_3,
    *decomposition.AFTER_LEMMA_3,
    concentration.EQ_56,
    concentration.LEMMA_4,
    variance.LEMMA_5,
    concentration.EQ_58,
    *variance.PROOF_OF_LEMMA_5,
)

DEFINITIONS: dict[int, str] = {
    32: r"the class $\mathcal{F}_{k,h}(\alpha)$",
    33: r"the Hamming distance $D_H$ between two sets",
    45: r"the event that $W_b > W_a$",
    47: "the centred scores and cross-scores",
    50: r"their sum $\Delta\bar{X}_{a,b}$",
}
