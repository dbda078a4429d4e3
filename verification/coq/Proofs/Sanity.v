(** * The statements say neither less nor more than they seem to

    The definitions are inhabited, the printed class of Theorem 4 is empty at tolerance 0, and the two
    cases that the upper bounds leave out are trivial. For the first of these, [D <= 0] forces every
    place to be worth 1 point and every subset to hold every item, so all true scores agree. *)

From Borda Require Import Statements.
From Borda.Proofs Require Import Model Order.
Set Implicit Arguments.
Unset Strict Implicit.

Section LeftOut.
Context {s : setting}.
Hypothesis s_valid : valid s.

Lemma degenerate_setting : D <= 0 -> beta m = 1 /\ m = n.
Proof.
move=> D_le0; have /andP[/INR_leq /= m_ge2 /INR_leq m_le] := m_range _ s_valid.
have scaled : D * (INR n - 1) = 2 * (1 - beta m) ^ 2 * (INR m - 1) + (INR n - INR m).
  by rewrite /D; field; lra.
have square_ge0 : 0 <= (1 - beta m) ^ 2 by apply: pow2_ge_0.
have first_term : (1 - beta m) ^ 2 * 1 <= (1 - beta m) ^ 2 * (INR m - 1) by apply: Rmult_le_compat_l; lra.
have scaled_le0 : D * (INR n - 1) <= 0 by nra.
have [square0 same] : (1 - beta m) ^ 2 <= 0 /\ INR m = INR n by lra.
by split; [nra | apply: INR_eq].
Qed.

Lemma degenerate_tau M a : D <= 0 -> is_model M -> a \in items ->
  tau M a = INR (size (subsets m items)) * 1 / rho.
Proof.
case/degenerate_setting => flat m_eq M_model a_in; rewrite tau_by_subsets //; congr (_ / _).
apply: Sum_eq_const => A A_in.
have A_all : A = items.
  by move: A_in; rewrite mem_subsets m_eq -size_items => /andP[/size_subseq_leqif[_ ->] /eqP].
rewrite -(mean_const (M_model A A_in) 1); apply: mean_eq => v v_in.
by have := score_range s_valid a A_in v_in; rewrite A_all a_in flat; lra.
Qed.

Lemma hamming_at_most A B : A \in subsets k items -> B \in subsets k items ->
  (hamming A B <= 2 * minn k (n - k))%N.
Proof.
move=> A_in B_in; rewrite (hamming_same_size A_in B_in) leq_mul2l leq_min /=.
apply/andP; split.
- by rewrite -(count_members A_in); apply: sub_count => a /andP[].
- by rewrite -(count_nonmembers B_in); apply: sub_count => a /andP[].
Qed.

Lemma error_at_large_tolerance M est tol top :
  (minn k (n - k) <= tol)%N -> top \in subsets k items -> error M est tol top = 0.
Proof.
move=> tol_large top_in; apply: Sum_eq0 => x _.
rewrite Sum_eq0 ?Rmult_0_r // => answer answer_in.
have near : (hamming answer top <= 2 * tol)%N by have := hamming_at_most answer_in top_in; lia.
by rewrite ltnNge near Rmult_0_r.
Qed.

End LeftOut.

Theorem printed_class_is_empty_proof : Statements.printed_class_is_empty.
Proof.
move=> s s_valid alpha M alpha_gt0 [_]; have := threshold_gt0 s_valid alpha_gt0.
by rewrite /printed_gap subn0 addn0; lra.
Qed.

Theorem nothing_is_left_out_proof : Statements.nothing_is_left_out.
Proof.
move=> s s_valid; split; last exact: error_at_large_tolerance.
by move=> D_le0 M a b M_model a_in b_in; rewrite !degenerate_tau.
Qed.

Theorem definitions_are_inhabited_proof : Statements.definitions_are_inhabited.
Proof.
move=> s s_valid; have k_le : (k <= n)%N by have := k_range _ s_valid; lia.
split.
- exact: borda_exists.
- by move=> f; exists (first_top f); apply: first_top_is_top.
- exact: chance_distribution.
- exact: error_range.
Qed.
