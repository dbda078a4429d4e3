(** * The printed formulas are the hand-written ones

    In a valid setting each formula of Printed.v equals its counterpart in Definitions.v, and stays
    inside the domain of every operation in it. A name without [Printed.] is the hand-written one. *)

From Borda.Proofs Require Import HardModel.
From Borda Require Printed.
#[local] Coercion INR : nat >-> R.
Set Implicit Arguments.
Unset Strict Implicit.

(** Proves an identity of fractions whose denominators the context shows to be nonzero. *)
Ltac same_fraction := field; repeat split; lra.

Section Agreement.
Context {s : setting}.
Hypothesis s_valid : valid s.

(** ** The ranges of the constants, in the reals *)

Lemma q_in_reals : [/\ 1 <= q, q + 1 <= m, q <= k & m + k <= n + q].
Proof.
have [q_ge1 q_lt_m q_le_k rest_fits] := q_bounds s_valid.
have k_bounds := k_range _ s_valid.
by rewrite -[1]/(INR 1) -!INR_add; split; apply: INR_leq; lia.
Qed.

Lemma splits_gt0 : 0 < 'C(m, q).
Proof. by apply: INR_gt0; rewrite bin_gt0 ltnW //; case: (q_bounds s_valid). Qed.

(** ** Equalities *)

Lemma q_agrees : Printed.q = q.
Proof. by rewrite /Printed.q /q; lia. Qed.

Lemma rho_agrees : Printed.rho = rho :> R.
Proof. by []. Qed.

Lemma g_agrees : Printed.g = g.
Proof.
have denominator_gt0 := @m_fact_gt0 s.
have [_ q_lt_m _ _] := q_bounds s_valid.
rewrite /Printed.g /g q_agrees (Sum_eq (g := fun t => beta t - beta (m - q + t))).
- by name_sums; same_fraction.
- by move=> t _; congr (beta _ - beta _); lia.
Qed.

Lemma h_agrees : Printed.h = h.
Proof.
have denominator_gt0 := splits_gt0.
by rewrite /Printed.h /h q_agrees; same_fraction.
Qed.

Lemma spread_agrees : Printed.spread = D.
Proof.
have n_large := n_ge2 s_valid.
by rewrite /Printed.spread /D; same_fraction.
Qed.

Lemma p0_agrees : Printed.p0 = p0.
Proof.
have n_large := n_ge2 s_valid.
by congr (Rmin _ (_ - sqrt _)); same_fraction.
Qed.

Lemma threshold_agrees alpha : Printed.threshold alpha = threshold alpha.
Proof.
have [p_pos _] := p_range _ s_valid.
have r_pos := r_gt0 s_valid.
have rho_pos := rho_gt0 s_valid.
rewrite /Printed.threshold /threshold rho_agrees !sqrt_div_alt //; last exact: observations_gt0.
rewrite sqrt_1 !sqrt_mult_alt; [| lra | nra].
by field; repeat split; apply/Rgt_not_eq/sqrt_lt_R0.
Qed.

Lemma inverse_h_rho : 1 / h / rho = 1 / (h * rho).
Proof. by have := h_gt0 s_valid; have := rho_gt0 s_valid => *; same_fraction. Qed.

Lemma alpha_bar_agrees : Printed.alpha_bar = sqrt 2 / 7 * g * sqrt (1 / (h * rho)).
Proof. by rewrite /Printed.alpha_bar g_agrees h_agrees rho_agrees inverse_h_rho; field. Qed.

Lemma alpha_bar_exact_agrees : Printed.alpha_bar_exact = sqrt 2 / 4 * g * sqrt (1 / (h * rho)).
Proof. by rewrite /Printed.alpha_bar_exact g_agrees h_agrees rho_agrees inverse_h_rho; field. Qed.

(** The package writes the indicator in [kl_exact] with a maximum and a minimum. *)
Lemma indicator_agrees : Rmax 0 (2 - Rmin q (m - q)) = indicator ((q == 1) || (q == m - 1))%N.
Proof.
have [q_gt0 q_lt_m _ _] := q_bounds s_valid.
rewrite -INR_sub ?(ltnW q_lt_m) // -INR_minn; case: (boolP (_ || _)) => [at_end|inside].
- have -> : minn q (m - q) = 1%N by lia.
  by rewrite Rmax_right /=; lra.
- have /INR_leq /= two_le : (2 <= minn q (m - q))%N by lia.
  by rewrite Rmax_left /=; lra.
Qed.

Lemma alpha_bar_approximate_agrees nu1 nu2 : 0 < nu1 -> 0 < nu2 ->
  Printed.alpha_bar_approximate nu1 nu2 = sqrt 2 / 14 * g * sqrt (nu1 * nu2 / (h * rho)).
Proof.
move=> nu1_pos nu2_pos.
rewrite /Printed.alpha_bar_approximate g_agrees h_agrees rho_agrees inverse_h_rho.
have -> : nu1 * nu2 / (h * rho) = nu1 * (nu2 * (1 / (h * rho))) by lra.
by rewrite (sqrt_mult_alt nu1) ?(sqrt_mult_alt nu2); lra.
Qed.

(** ** Domains *)

Lemma q_is_defined : Printed.q_defined.
Proof. by []. Qed.

Lemma rho_is_defined : Printed.rho_defined.
Proof.
have /andP[_ /INR_leq m_le_n] := m_range _ s_valid.
by rewrite /Printed.rho_defined; lra.
Qed.

Lemma g_is_defined : Printed.g_defined.
Proof.
have [q_ge1 q_lt_m q_le_k rest_fits] := q_in_reals.
rewrite /Printed.g_defined q_agrees.
by repeat split; try move=> t /INR_leq /= t_ge1; lra.
Qed.

Lemma h_is_defined : Printed.h_defined.
Proof.
have [q_ge1 q_lt_m q_le_k rest_fits] := q_in_reals.
have denominator_gt0 := splits_gt0.
by rewrite /Printed.h_defined q_agrees; repeat split; lra.
Qed.

Lemma spread_is_defined : Printed.spread_defined.
Proof. by have := n_ge2 s_valid; rewrite /Printed.spread_defined; lra. Qed.

Lemma p0_is_defined : Printed.p0_defined.
Proof.
have n_large := n_ge2 s_valid.
by have := D_le2 s_valid; rewrite /D; split; lra.
Qed.

Lemma threshold_is_defined alpha : Printed.threshold_defined alpha.
Proof.
have rho_pos := rho_gt0 s_valid.
have inverse_pos := Rinv_0_lt_compat _ rho_pos.
by rewrite /Printed.threshold_defined rho_agrees; split; lra.
Qed.

Lemma alpha_bar_is_defined : Printed.alpha_bar_defined.
Proof.
have h_pos := h_gt0 s_valid.
have rho_pos := rho_gt0 s_valid.
have radicand_pos : 0 < 1 / h / rho by do 2!apply: Rdiv_lt_0_compat => //; lra.
by rewrite /Printed.alpha_bar_defined h_agrees rho_agrees; repeat split; lra.
Qed.

Lemma alpha_bar_exact_is_defined : Printed.alpha_bar_exact_defined.
Proof. exact: alpha_bar_is_defined. Qed.

Lemma alpha_bar_approximate_is_defined nu1 nu2 : Printed.alpha_bar_approximate_defined nu1 nu2.
Proof. exact: alpha_bar_is_defined. Qed.

Lemma rho_nonzero : Printed.rho <> 0 :> R.
Proof. by rewrite rho_agrees; apply/Rgt_not_eq/rho_gt0. Qed.

Lemma h_nonzero : Printed.h <> 0.
Proof. by rewrite h_agrees; apply/Rgt_not_eq/h_gt0. Qed.

End Agreement.

(** [auto with domains] finds these facts in any order. *)
#[export] Hint Resolve q_is_defined rho_is_defined g_is_defined h_is_defined spread_is_defined
  p0_is_defined threshold_is_defined alpha_bar_is_defined alpha_bar_approximate_is_defined
  alpha_bar_exact_is_defined rho_nonzero h_nonzero : domains.
