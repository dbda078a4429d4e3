(** * A packing defeats every estimator; Theorem 2

    An answer is near at most one top set of a packing, so an estimator guesses among their hard
    models, and Fano's inequality limits its success. The tilt [delta] is chosen just large enough to
    put those models in the class. Theorem 2 uses the packing by the n - k + 1 sets [star a].
    Its two sharper forms use the same packing, with the exact divergence. *)

From Borda Require Import Statements.
From Borda.Proofs Require Export Fano HardDivergence ExactDivergence.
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

(** ** Some hard model defeats an estimator *)

Section Guessing.
Variables (est : estimator) (tol : nat).
Hypothesis est_ok : is_estimator est.

Lemma some_hard_model_errs delta radius bound family :
  0 <= delta < 1 -> pairwise (far_apart tol) family -> (0 < size family)%N ->
  {in family &, forall A B, KL (hard delta A) (hard delta B) <= radius} ->
  radius + ln 2 < (1 - bound) * ln (INR (size family)) ->
  exists2 top, top \in family & bound <= error (hard delta top) est tol top.
Proof.
move=> delta_range family_far nonempty close large.
case: (boolP (has (fun top => bound <=? error (hard delta top) est tol top) family)).
  by case/hasP => top top_in /RlebP errs; exists top.
move/hasPn => rarely_errs; case: (Rlt_not_le _ _ large).
have centre_in := mem_nth [::] nonempty; set centre := nth _ _ _ in centre_in.
have hard_ok top : is_model (hard delta top) by apply: hard_is_model => //; lra.
have law_ok top := chance_distribution s_valid (hard_ok top).
apply: (fano (guess := answers_near est tol) nonempty (law_ok centre) law_ok).
- by move=> top; apply: chance_same_support => //; apply: hard_gt0.
- by move=> top top_in; apply: close.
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

(** ** The lemma behind Theorems 2 and 4

    [slope] bounds the divergences within the family, in units of r p h delta^2. *)

Theorem family_lower_bound alpha i j tol diameter family slope bound :
  beta m < 1 -> alpha <= c * g * sqrt (1 / (h * rho)) -> (1 <= i <= k)%N -> (k < j <= n)%N ->
  is_packing tol diameter family -> (0 < size family)%N ->
  (forall delta, 0 < delta <= 2 * c ->
    {in family &, forall A B, KL (hard delta A) (hard delta B) <= slope * (INR r * p * h * delta ^ 2)}) ->
  slope * (c ^ 2 * ln (INR n)) + ln 2 < (1 - bound) * ln (INR (size family)) ->
  all_err_at_least (F (gap_between i j) alpha) tol bound.
Proof.
move=> beta_varies /chosen_delta_gap wide i_range j_range [family_sub family_far _] nonempty.
move=> /(_ _ chosen_delta_range) close; rewrite -chosen_delta_squared => large est est_ok.
have [delta_gt0 delta_le] := chosen_delta_range; have delta_ge0 := Rlt_le _ _ delta_gt0.
have [|top /family_sub top_in errs] := some_hard_model_errs est_ok _ family_far nonempty close large.
  lra.
exists (hard chosen_delta top), top; split=> //.
- by split; [apply: hard_is_model => //; lra | rewrite hard_gap_between].
- rewrite hard_gap //; apply: Rmult_lt_0_compat delta_gt0.
  exact: Rdiv_lt_0_compat (g_gt0 s_valid beta_varies) (rho_gt0 s_valid).
- exact: hard_is_top.
Qed.

(** The case in which only the diameter of the family is known. *)
Theorem packing_lower_bound alpha i j tol diameter family :
  beta m < 1 -> alpha <= c * g * sqrt (1 / (h * rho)) -> (1 <= i <= k)%N -> (k < j <= n)%N ->
  is_packing tol diameter family -> (0 < size family)%N ->
  2 * INR diameter * (c ^ 2 / (1 - 4 * c ^ 2) * ln (INR n)) + ln 2 < 6 / 7 * ln (INR (size family)) ->
  all_err_at_least (F (gap_between i j) alpha) tol (1 / 7).
Proof.
move=> beta_varies alpha_small i_range j_range packing nonempty large.
apply: (family_lower_bound (slope := 2 * INR diameter / (1 - 4 * c ^ 2))
  beta_varies alpha_small i_range j_range packing nonempty); last lra.
move=> delta delta_small A B A_in B_in; have [family_sub _ family_near] := packing.
have delta_range : 0 <= delta < 1 by lra.
apply: Rle_trans (hard_KL_le s_valid delta_range (family_sub _ A_in) (family_sub _ B_in)) _.
have charge_le : charge delta <= delta ^ 2 / (1 - 4 * c ^ 2).
  by apply: Rmult_le_compat_l (pow2_ge_0 _) _; apply: Rinv_le_contravar; nra.
have := Rmult_le_compat _ _ _ _ (pos_INR _) (charge_ge0 delta_range)
  (INR_leq (family_near _ _ A_in B_in)) charge_le.
by move/(Rmult_le_compat_l _ _ _ (Rlt_le _ _ rph_gt0)); lra.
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

(** ** Theorem 2 with the exact divergence *)

(** Eq 64 for other constants. The worst case is n = 8 with 5 sets, where ln 2 <= 10/23 ln 5 is used. *)
Lemma stars_outweigh rate success : (2 * k <= n)%N -> (7 <= n)%N ->
  0 <= 2 * rate <= success -> (1 + 3 * rate) * (10 / 23) < success ->
  rate * ln (INR n) + ln 2 < success * ln (INR (size (range k n))).
Proof.
move=> k_small n_large rate_range worst_case.
have /INR_leq : (5 <= size (range k n))%N by rewrite size_range; lia.
have /INR_leq : (n + 2 <= 2 * size (range k n))%N by rewrite size_range; lia.
rewrite INR_add INR_mul [INR 2]/= [INR 5]/=; move: (INR (size _)) => L over_half L_ge5.
have ln5_le : ln 5 <= ln L by apply: ln_mono; lra.
have : ln (INR n) <= ln (2 ^ 3 * (L / 5) ^ 2) by apply: ln_mono; have := n_ge2 s_valid; nra.
rewrite ln_mult ?ln_pow ?ln_quot ?[INR 2]/= ?[INR 3]/=; try nra.
by have := ln2_le_ln5; have := ln_lt_2; nra.
Qed.

Theorem stars_lower_bound c bound alpha (rate := 2 * c ^ 2 * artanh_slope (4 * c ^ 2)) :
  0 < c < 1 / 2 -> 0 <= 2 * rate <= 1 - bound -> (1 + 3 * rate) * (10 / 23) < 1 - bound ->
  beta m < 1 -> (2 * k <= n)%N -> (7 <= n)%N -> ln (INR n) / (4 * INR r * h) <= p ->
  alpha <= c * g * sqrt (1 / (h * rho)) -> all_err_at_least (F gap alpha) 0 bound.
Proof.
move=> c_range rate_range worst_case beta_varies k_small n_large p_large alpha_small.
have k_bounds := k_range _ s_valid.
apply: (family_lower_bound c_range p_large (slope := 2 * artanh_slope (4 * c ^ 2))
  beta_varies alpha_small _ _ stars_are_packing); try lia.
- by rewrite size_map size_range; lia.
- move=> delta delta_small _ _ /mapP[a a_in ->] /mapP[b b_in ->].
  apply: Rle_trans (stars_KL_le s_valid _ a_in b_in) _; first lra.
  have odds_le : ln ((1 + delta) / (1 - delta)) <= 2 * delta * artanh_slope (4 * c ^ 2).
    by apply: ln_odds_le; nra.
  have factor_gt0 := Rmult_lt_0_compat _ _ rph_gt0 (proj1 delta_small).
  by have := Rmult_le_compat_l _ _ _ (Rlt_le _ _ factor_gt0) odds_le; lra.
- by rewrite size_map; have := stars_outweigh k_small n_large rate_range worst_case; rewrite /rate; lra.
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

Theorem theorem_2_error_proof : Statements.theorem_2_error.
Proof.
move=> s s_valid alpha.
have c_squared : (sqrt 2 / 7) ^ 2 = 2 / 49 by rewrite Rpow_mult_distr pow2_sqrt; lra.
apply: (stars_lower_bound s_valid); first by have := sqrt_pos 2; nra.
all: by rewrite c_squared /artanh_slope; lra.
Qed.

Theorem theorem_2_alpha_proof : Statements.theorem_2_alpha.
Proof.
move=> s s_valid alpha.
have c_squared : (sqrt 2 / 4) ^ 2 = 1 / 8 by rewrite Rpow_mult_distr pow2_sqrt; lra.
apply: (stars_lower_bound s_valid); first by have := sqrt_pos 2; nra.
all: by rewrite c_squared /artanh_slope; lra.
Qed.
