(** * A packing defeats every estimator; Theorem 2

    An answer is near at most one top set of a packing, so an estimator guesses among their hard
    models, and Fano's inequality limits its success. The tilt [delta] is chosen just large enough to
    put those models in the class. Theorem 2 uses the packing by the n - k + 1 sets [star a]. *)

From Borda Require Import Statements.
From Borda.Proofs Require Export Fano HardDivergence Packing.
Set Implicit Arguments.
Unset Strict Implicit.

Section LowerBounds.
Context {s : setting}.
Hypothesis s_valid : valid s.

Lemma rph_gt0 : 0 < INR r * p * h.
Proof.
have [p_gt0 _] := p_range _ s_valid.
exact: Rmult_lt_0_compat (Rmult_lt_0_compat _ _ (r_gt0 s_valid) p_gt0) (h_gt0 s_valid).
Qed.

(** ** An estimator as a guess *)

Lemma near_at_most_one tol family answer :
  pairwise (far_apart tol) family -> (count (fun top => hamming answer top <= 2 * tol) family <= 1)%N.
Proof.
elim: family => //= A family IH /andP[/allP A_far /IH at_most_one].
case: (leqP (hamming answer A)) => // A_near.
rewrite (@eq_in_count _ _ pred0) ?count_pred0 // => B /A_far.
have via_answer : (hamming A B <= hamming answer A + hamming answer B)%N.
  by rewrite (hamming_sym answer A) hamming_triangle.
by rewrite /far_apart /=; lia.
Qed.

Section Guessing.
Variables (est : estimator) (tol : nat).
Hypothesis est_ok : is_estimator est.

Definition answers_near top (x : sample) :=
  probability (subsets k items) (est x) (fun answer => hamming answer top <= 2 * tol)%N.

Lemma Sum_answers_near family x :
  pairwise (far_apart tol) family -> x \in samples -> \sum_(top <- family) answers_near top x <= 1.
Proof.
move=> family_far x_in; rewrite -mean_Sum; apply: (mean_le_const (est_ok x_in)) => answer _.
by rewrite Sum_count; apply: (INR_leq (near_at_most_one answer family_far)).
Qed.

Lemma mean_answers_near M top :
  is_model M -> mean samples (chance M) (answers_near top) = 1 - error M est tol top.
Proof.
move=> M_model; rewrite -(mean_const (chance_distribution s_valid M_model) 1) error_as_mean -mean_sub.
apply: mean_eq => x x_in; rewrite -(mean_const (est_ok x_in) 1) -mean_sub.
by apply: mean_eq => answer _; case: leqP => _ /=; lra.
Qed.

Lemma some_hard_model_errs delta diameter family :
  0 <= delta < 1 -> is_packing tol diameter family -> (0 < size family)%N ->
  2 * INR diameter * (INR r * p * h * charge delta) + ln 2 < 6 / 7 * ln (INR (size family)) ->
  exists2 top, top \in family & 1 / 7 <= error (hard delta top) est tol top.
Proof.
move=> delta_range [family_sub family_far family_near] nonempty large.
case: (boolP (has (fun top => 1 / 7 <=? error (hard delta top) est tol top) family)).
  by case/hasP => top top_in /RlebP errs; exists top.
move/hasPn => rarely_errs; case: (Rlt_not_le _ _ large).
have centre_in := mem_nth [::] nonempty; set centre := nth _ _ _ in centre_in.
have hard_ok top : is_model (hard delta top) by apply: hard_is_model => //; lra.
have law_ok top := chance_distribution s_valid (hard_ok top).
apply: (fano (guess := answers_near) nonempty (law_ok centre) law_ok).
- by move=> top; apply: chance_same_support => //; apply: hard_gt0.
- move=> top top_in.
  apply: Rle_trans (hard_KL_le s_valid delta_range (family_sub _ top_in) (family_sub _ centre_in)) _.
  have unit_ge0 := Rmult_le_pos _ _ (Rlt_le _ _ rph_gt0) (charge_ge0 delta_range).
  by have := Rmult_le_compat_r _ _ _ unit_ge0 (INR_leq (family_near _ _ top_in centre_in)); lra.
- by move=> top x x_in; apply: (mean_ge_const (est_ok x_in)) => answer _; apply: indicator_ge0.
- by move=> x; apply: Sum_answers_near.
- by move=> top /rarely_errs /RlebP small; rewrite mean_answers_near //; lra.
Qed.

End Guessing.

(** ** The choice of the tilt *)

Section Tilt.
Variable c : R.
Hypothesis c_range : 0 < c < 1 / 2.
Hypothesis p_large : ln (INR n) / (4 * INR r * h) <= p.

Definition chosen_delta := c * sqrt (ln (INR n) / (INR r * p * h)).

Lemma chosen_delta_squared : INR r * p * h * chosen_delta ^ 2 = c ^ 2 * ln (INR n).
Proof.
rewrite Rpow_mult_distr pow2_sqrt; last exact/Rlt_le/Rdiv_lt_0_compat/rph_gt0/ln_n_gt0.
by move: (INR r * p * h) rph_gt0 => rph rph_pos; field; lra.
Qed.

Lemma chosen_delta_range : 0 < chosen_delta <= 2 * c.
Proof.
have ln_le : ln (INR n) <= 4 * (INR r * p * h).
  have r_pos := r_gt0 s_valid; have h_pos := h_gt0 s_valid.
  have -> : ln (INR n) = ln (INR n) / (4 * INR r * h) * (4 * (INR r * h)) by field; lra.
  by have := Rmult_lt_0_compat _ _ r_pos h_pos; nra.
split; first exact/(Rmult_lt_0_compat _ _ (proj1 c_range))/sqrt_lt_R0/Rdiv_lt_0_compat/rph_gt0/ln_n_gt0.
suff : chosen_delta ^ 2 <= 4 * c ^ 2 by nra.
by apply: (Rmult_le_reg_l _ _ _ rph_gt0); rewrite chosen_delta_squared; nra.
Qed.

Lemma chosen_delta_charge : INR r * p * h * charge chosen_delta <= c ^ 2 / (1 - 4 * c ^ 2) * ln (INR n).
Proof.
have delta_range := chosen_delta_range.
have inverse_le : / (1 - chosen_delta ^ 2) <= / (1 - 4 * c ^ 2) by apply: Rinv_le_contravar; nra.
have factor_ge0 : 0 <= c ^ 2 * ln (INR n) by have := ln_n_gt0 s_valid; nra.
rewrite /charge /Rdiv -Rmult_assoc chosen_delta_squared.
by have := Rmult_le_compat_l _ _ _ factor_ge0 inverse_le; lra.
Qed.

Lemma chosen_delta_gap alpha :
  alpha <= c * g * sqrt (1 / (h * rho)) -> threshold alpha <= g / rho * chosen_delta.
Proof.
move=> alpha_le; apply: Rle_trans (Rmult_le_compat_r _ _ _ (sqrt_pos _) alpha_le) _.
have h_pos := h_gt0 s_valid; have rho_pos := rho_gt0 s_valid.
rewrite Rmult_assoc -sqrt_mult_alt; last by apply: Rle_mult_inv_pos; nra.
have -> : 1 / (h * rho) * (ln (INR n) / (INR r * p * rho)) = ln (INR n) / (INR r * p * h) / (rho * rho).
  by field; have := r_gt0 s_valid; have := p_range _ s_valid; lra.
rewrite sqrt_div_alt ?sqrt_square /chosen_delta; nra.
Qed.

(** ** The lemma behind Theorems 2 and 4 *)

Theorem packing_lower_bound alpha i j tol diameter family :
  beta m < 1 -> alpha <= c * g * sqrt (1 / (h * rho)) -> (1 <= i <= k)%N -> (k < j <= n)%N ->
  is_packing tol diameter family -> (0 < size family)%N ->
  2 * INR diameter * (c ^ 2 / (1 - 4 * c ^ 2) * ln (INR n)) + ln 2 < 6 / 7 * ln (INR (size family)) ->
  all_err_at_least (F (gap_between i j) alpha) tol (1 / 7).
Proof.
move=> beta_varies /chosen_delta_gap wide i_range j_range packing nonempty large est est_ok.
have [delta_gt0 delta_le] := chosen_delta_range; have delta_ge0 := Rlt_le _ _ delta_gt0.
have [||top top_in errs] := @some_hard_model_errs est tol est_ok chosen_delta _ _ _ packing nonempty.
- lra.
- by have := chosen_delta_charge; have := pos_INR diameter; nra.
have {}top_in : top \in subsets k items by case: packing => family_sub _ _; apply: family_sub.
exists (hard chosen_delta top), top; split=> //.
- by split; [apply: hard_is_model => //; lra | rewrite hard_gap_between].
- rewrite hard_gap //; apply: Rmult_lt_0_compat delta_gt0.
  exact: Rdiv_lt_0_compat (g_gt0 s_valid beta_varies) (rho_gt0 s_valid).
- exact: hard_is_top.
Qed.

End Tilt.

(** ** Theorem 2 *)

Lemma stars_are_packing : is_packing 0 2 (map star (range k n)).
Proof.
split.
- by move=> _ /mapP[a a_in ->]; apply: star_in_subsets.
- have : uniq (range k n) by apply: range_uniq.
  rewrite pairwise_map uniq_pairwise.
  apply: (sub_in_pairwise (P := mem (range k n))); last exact/allP.
  by move=> a b a_in b_in /= a_neq_b; rewrite /far_apart hamming_star // a_neq_b.
- by move=> _ _ /mapP[a a_in ->] /mapP[b b_in ->]; rewrite hamming_star //; case: (a != b).
Qed.

(** Eq 64. *)
Lemma stars_are_many : (2 * k <= n)%N -> (7 <= n)%N ->
  8 / 41 * ln (INR n) + ln 2 < 6 / 7 * ln (INR (size (range k n))).
Proof.
move=> k_small /INR_leq /= n_large.
have ln7_le : ln 7 <= ln (INR n) by apply: ln_mono; lra.
have over_half : ln (INR n / 2) < ln (INR (size (range k n))).
  have /INR_leq : (n + 1 <= 2 * size (range k n))%N by rewrite size_range; lia.
  by rewrite INR_add INR_mul [INR 1]/= [INR 2]/= => size_large; apply: ln_increasing; lra.
rewrite ln_quot in over_half; try lra.
by have := ln2_le_ln7; have := ln_lt_2; lra.
Qed.

End LowerBounds.

Theorem theorem_2_proof : Statements.theorem_2.
Proof.
move=> s s_valid alpha beta_varies k_small n_large p_large alpha_small; have k_bounds := k_range _ s_valid.
have c_squared : (sqrt 2 / 7) ^ 2 = 2 / 49 by rewrite Rpow_mult_distr pow2_sqrt; lra.
have c_range : 0 < sqrt 2 / 7 < 1 / 2 by have := sqrt_pos 2; nra.
apply: (packing_lower_bound s_valid c_range p_large beta_varies alpha_small _ _ (stars_are_packing s_valid));
  try lia.
- by rewrite size_map size_range; lia.
- by rewrite size_map c_squared [INR 2]/=; have := stars_are_many k_small n_large; lra.
Qed.
