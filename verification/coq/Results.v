(** * The index of results

    Every proposition of Statements.v, in the same order, with the file that proves it. *)

From Borda Require Export Statements.
From Borda.Proofs Require Import PlackettLuce UpperBounds HardModel HardDivergence ExactDivergence.
From Borda.Proofs Require Import LowerBounds Approximate Rank Live Sanity.
From Borda.Proofs Require Import CoinBound Ties.
From Borda.Proofs Require Import Counts TailBounds PatternBounds BestPattern.

(** ** The paper's nine results *)

Theorem lemma_1 : Statements.lemma_1.
Proof. exact: lemma_1_proof. Qed. (* Proofs/PlackettLuce.v *)

Theorem proposition_1 : Statements.proposition_1.
Proof. exact: proposition_1_proof. Qed. (* Proofs/UpperBounds.v *)

Theorem proposition_2 : Statements.proposition_2.
Proof. exact: proposition_2_proof. Qed. (* Proofs/UpperBounds.v *)

Theorem theorem_1 : Statements.theorem_1.
Proof. exact: theorem_1_proof. Qed. (* Proofs/UpperBounds.v *)

Theorem theorem_3 : Statements.theorem_3.
Proof. exact: theorem_3_proof. Qed. (* Proofs/UpperBounds.v *)

Theorem lemma_6 : Statements.lemma_6.
Proof. exact: lemma_6_proof. Qed. (* Proofs/HardModel.v *)

Theorem proposition_3 : Statements.proposition_3.
Proof. exact: proposition_3_proof. Qed. (* Proofs/HardDivergence.v *)

Theorem theorem_2 : Statements.theorem_2.
Proof. exact: theorem_2_proof. Qed. (* Proofs/LowerBounds.v *)

Theorem theorem_4 : Statements.theorem_4.
Proof. exact: theorem_4_proof. Qed. (* Proofs/Approximate.v *)

(** ** Our own results *)

Theorem kl_any_top_sets : Statements.kl_any_top_sets.
Proof. exact: kl_any_top_sets_proof. Qed. (* Proofs/HardDivergence.v *)

Theorem theorem_4_explicit : Statements.theorem_4_explicit.
Proof. exact: theorem_4_explicit_proof. Qed. (* Proofs/Approximate.v *)

Theorem kl_exact : Statements.kl_exact.
Proof. exact: kl_exact_proof. Qed. (* Proofs/ExactDivergence.v *)

Theorem theorem_2_error : Statements.theorem_2_error.
Proof. exact: theorem_2_error_proof. Qed. (* Proofs/LowerBounds.v *)

Theorem theorem_2_alpha : Statements.theorem_2_alpha.
Proof. exact: theorem_2_alpha_proof. Qed. (* Proofs/LowerBounds.v *)

Theorem rank_theorem : Statements.rank_theorem.
Proof. exact: rank_theorem_proof. Qed. (* Proofs/Rank.v *)

Theorem live_theorem : Statements.live_theorem.
Proof. exact: live_theorem_proof. Qed. (* Proofs/Live.v *)

Theorem smaller_studies : Statements.smaller_studies.
Proof. exact: smaller_studies_proof. Qed. (* Proofs/CoinBound.v *)

Theorem ties_are_immaterial : Statements.ties_are_immaterial.
Proof. exact: ties_are_immaterial_proof. Qed. (* Proofs/Ties.v *)

Theorem coins_theorem : Statements.coins_theorem.
Proof. exact: coins_theorem_proof. Qed. (* Proofs/CoinBound.v *)

Theorem coins_scores : Statements.coins_scores.
Proof. exact: coins_scores_proof. Qed. (* Proofs/CoinBound.v *)

(** ** Our upper bounds *)

Theorem pair_tails : Statements.pair_tails.
Proof. exact: pair_tails_proof. Qed. (* Proofs/TailBounds.v *)

Theorem item_tails : Statements.item_tails.
Proof. exact: item_tails_proof. Qed. (* Proofs/TailBounds.v *)

Theorem centre_is_immaterial : Statements.centre_is_immaterial.
Proof. exact: centre_is_immaterial_proof. Qed. (* Proofs/Counts.v *)

(** ** Pattern families *)

Theorem pattern_sums : Statements.pattern_sums.
Proof. exact: pattern_sums_proof. Qed. (* Proofs/PatternBounds.v *)

Theorem pattern_lower_bound : Statements.pattern_lower_bound.
Proof. exact: pattern_lower_bound_proof. Qed. (* Proofs/PatternBounds.v *)

Theorem pattern_alpha : Statements.pattern_alpha.
Proof. exact: pattern_alpha_proof. Qed. (* Proofs/PatternBounds.v *)

Theorem best_pattern : Statements.best_pattern.
Proof. exact: best_pattern_proof. Qed. (* Proofs/BestPattern.v *)

(** ** Why the statements say neither less nor more than they seem to *)

Theorem printed_class_is_empty : Statements.printed_class_is_empty.
Proof. exact: printed_class_is_empty_proof. Qed. (* Proofs/Sanity.v *)

Theorem nothing_is_left_out : Statements.nothing_is_left_out.
Proof. exact: nothing_is_left_out_proof. Qed. (* Proofs/Sanity.v *)

Theorem definitions_are_inhabited : Statements.definitions_are_inhabited.
Proof. exact: definitions_are_inhabited_proof. Qed. (* Proofs/Sanity.v *)

Theorem constants_are_defined : Statements.constants_are_defined.
Proof. exact: constants_are_defined_proof. Qed. (* Proofs/HardModel.v *)
