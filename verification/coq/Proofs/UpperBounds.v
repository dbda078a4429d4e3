(** * Propositions 1 and 2, and Theorems 1 and 3

    Take the k - tol best members of the true top set and the n - k - tol worst non-members. An answer
    further than 2 tol from the top set drops one of the first and admits one of the second. If it is
    Borda's answer, the second has caught up with the first. A union bound over these pairs leaves
    only the chance for one pair. *)

From Borda Require Import Statements.
From Borda.Proofs Require Import Order PairBounds.
Set Implicit Arguments.
Unset Strict Implicit.

Section UnionBound.
Context {s : setting}.
Hypothesis s_valid : valid s.

(** Pigeonhole: if [P] has no room for [xs] beside its members in [Q], then [xs] meets [Q]. *)
Lemma crowded_out (P Q : pred nat) xs :
  uniq xs -> (forall a, a \in xs -> a \in items /\ P a) ->
  (count P items < size xs + count (fun a => P a && Q a) items)%N -> exists2 a, a \in xs & Q a.
Proof.
move=> xs_uniq xs_in crowded; apply/hasP; apply: contraTT crowded => /hasPn none.
rewrite -leqNgt -[count P _]size_filter -(count_predC Q (filter _ _)) !count_filter addnC.
apply: leq_add; first by apply: sub_count => a; rewrite /= andbC.
rewrite -size_filter; apply: uniq_leq_size => // a a_in; have [a_item Pa] := xs_in a a_in.
by rewrite mem_filter /= none // Pa.
Qed.

Section FarAnswer.
Variables (tol : nat) (top answer : seq nat).
Hypotheses (top_in : top \in subsets k items) (answer_in : answer \in subsets k items).
Hypothesis far : (2 * tol < hamming answer top)%N.

Lemma far_answer_drops best :
  uniq best -> size best = (k - tol)%N -> (forall a, a \in best -> a \in items /\ a \in top) ->
  exists2 a, a \in best & a \notin answer.
Proof.
move=> best_uniq best_size best_in; apply: (crowded_out (P := fun a => a \in top)) => //.
move: far; rewrite hamming_sym (hamming_same_size top_in answer_in) (count_members top_in) best_size.
by move: (count _ _) => dropped; lia.
Qed.

Lemma far_answer_admits worst :
  uniq worst -> size worst = (n - (k + tol))%N -> (forall b, b \in worst -> b \in items /\ b \notin top) ->
  exists2 b, b \in worst & b \in answer.
Proof.
move=> worst_uniq worst_size worst_in; apply: (crowded_out (P := fun b => b \notin top)) => //.
move: far; rewrite (hamming_same_size answer_in top_in) (count_nonmembers top_in) worst_size.
rewrite (eq_count (fun b => andbC (b \in answer) _)).
by move: (count _ _) => admitted; lia.
Qed.

End FarAnswer.

Section Pairs.
Variables (tol : nat) (top best worst : seq nat).
Hypothesis top_in : top \in subsets k items.
Hypotheses (best_uniq : uniq best) (best_size : size best = (k - tol)%N).
Hypotheses (worst_uniq : uniq worst) (worst_size : size worst = (n - (k + tol))%N).
Hypothesis best_in : forall a, a \in best -> a \in items /\ a \in top.
Hypothesis worst_in : forall b, b \in worst -> b \in items /\ b \notin top.

Lemma far_answer_has_upset x answer : is_top (W x) answer ->
  indicator (2 * tol < hamming answer top)%N <=
  \sum_(a <- best) \sum_(b <- worst) indicator (catches_up a b x).
Proof.
case=> answer_in answer_leads.
have row_ge0 a : 0 <= \sum_(b <- worst) indicator (catches_up a b x).
  by apply: Sum_ge0 => b _; apply: indicator_ge0.
case: ltnP => [far|_]; last exact: Sum_ge0.
have [a a_best a_dropped] := far_answer_drops top_in answer_in far best_uniq best_size best_in.
have [b b_worst b_admitted] := far_answer_admits top_in answer_in far worst_uniq worst_size worst_in.
have upset : catches_up a b x by apply/RlebP/answer_leads => //; case: (best_in a_best).
apply: Rle_trans (term_le_Sum a_best (fun a _ => row_ge0 a)).
apply: Rle_trans (term_le_Sum b_worst (fun b _ => indicator_ge0 _)).
by rewrite upset; apply: Rle_refl.
Qed.

Lemma error_le_upsets M borda : is_model M -> is_borda borda ->
  error M borda tol top <=
  \sum_(a <- best) \sum_(b <- worst) probability samples (chance M) (catches_up a b).
Proof.
move=> M_model [borda_dist borda_top]; rewrite error_as_mean.
under [X in _ <= X]Sum_eq => a _ do rewrite -mean_Sum.
rewrite -mean_Sum; apply: (mean_le (chance_distribution s_valid M_model)) => x x_in.
rewrite -[X in _ <= X](mean_const (borda_dist x x_in)); apply: Sum_le => answer answer_in.
case: (Req_dec (borda x answer) 0) => [->|possible]; first lra.
apply: Rmult_le_compat_l; first exact: (proj1 (borda_dist x x_in)).
exact/far_answer_has_upset/borda_top.
Qed.

End Pairs.

(** No item catches up with one that leads it by the threshold, except with chance [bound]. *)
Definition pairs_err_at_most (alpha bound : R) :=
  forall M a b, is_model M -> a \in items -> b \in items -> threshold alpha <= tau M a - tau M b ->
  probability samples (chance M) (catches_up a b) <= bound.

Theorem union_bound alpha tol bound : (tol < minn k (n - k))%N -> pairs_err_at_most alpha bound ->
  borda_errs_at_most (F (corrected_gap tol) alpha) tol
    ((INR k - INR tol) * (INR n - INR k - INR tol) * bound).
Proof.
move=> tol_small pair_bound borda M top borda_ok [M_model wide] top_ok.
have [best [best_uniq best_size best_in]] := best_members top_ok (leq_subr tol k).
have [worst [worst_uniq worst_size worst_in]] := worst_nonmembers top_ok (leq_addr tol k).
apply: Rle_trans (error_le_upsets (proj1 top_ok) best_uniq best_size worst_uniq worst_size _ _ _ _) _ => //.
- by move=> a /best_in[].
- by move=> b /worst_in[].
have -> : INR k - INR tol = INR (size best) by rewrite best_size INR_sub //; lia.
have -> : INR n - INR k - INR tol = INR (size worst) by rewrite worst_size INR_sub ?INR_add; [lra | lia].
rewrite Rmult_assoc -!Sum_const.
apply: Sum_le => a /best_in[a_in _ a_high]; apply: Sum_le => b /worst_in[b_in _ b_low].
by apply: pair_bound => //; move: wide; rewrite /corrected_gap addn1; lra.
Qed.

Corollary union_bound_exact alpha bound : pairs_err_at_most alpha bound ->
  borda_errs_at_most (F gap alpha) 0 (INR k * (INR n - INR k) * bound).
Proof.
move=> pair_bound borda M top borda_ok M_in top_ok.
have room : (0 < minn k (n - k))%N by have := k_range _ s_valid; lia.
have := union_bound room pair_bound borda_ok _ top_ok.
by rewrite /F corrected_gap0 !Rminus_0_r; apply.
Qed.

Lemma pairs_hoeffding alpha :
  0 < alpha -> 0 < D -> pairs_err_at_most alpha (INR n ^^ (- (alpha ^ 2 * p / D))).
Proof. by move=> alpha_gt0 D_gt0 M a b M_model a_in b_in a_leads; apply: catch_up_hoeffding. Qed.

Lemma pairs_chernoff alpha :
  0 < alpha -> p <= 1 / 2 -> pairs_err_at_most alpha (INR n ^^ (- (alpha ^ 2 / (4 - 2 * p)))).
Proof. by move=> alpha_gt0 p_small M a b M_model a_in b_in a_leads; apply: catch_up_chernoff. Qed.

Lemma le_p0_le_half : p <= p0 -> p <= 1 / 2.
Proof. by move=> p_small; apply: Rle_trans p_small (Rmin_l _ _). Qed.

End UnionBound.

Theorem proposition_1_proof : Statements.proposition_1.
Proof. by move=> s s_valid alpha alpha_gt0 D_gt0; apply/union_bound_exact/pairs_hoeffding. Qed.

Theorem proposition_2_proof : Statements.proposition_2.
Proof. by move=> s s_valid alpha alpha_gt0 p_small; apply/union_bound_exact/pairs_chernoff. Qed.

Theorem theorem_1_proof : Statements.theorem_1.
Proof.
move=> s s_valid alpha alpha_gt0 D_gt0; case: RlebP => [/le_p0_le_half p_small|_].
- exact: proposition_2_proof.
- exact: proposition_1_proof.
Qed.

Theorem theorem_3_proof : Statements.theorem_3.
Proof.
move=> s s_valid alpha tol Delta alpha_gt0 D_gt0 tol_small which_gap borda M top borda_ok [M_model wide].
have corrected_wide : threshold alpha <= corrected_gap tol M.
  apply: Rle_trans wide _; case: which_gap => ->; last exact: Rle_refl.
  by apply: printed_gap_le_corrected; lia.
apply: (union_bound s_valid (alpha := alpha)) => //.
case: RlebP => [/le_p0_le_half p_small|_].
- exact: pairs_chernoff.
- exact: pairs_hoeffding.
Qed.
