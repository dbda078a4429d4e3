(** * Theorem 4: the lower bound with a tolerance

    Pack the top sets that differ from a base set in w items, where w is 2 (1 + nu2) tol rounded up,
    or 1 if tol = 0. Once nu1 nu2 ln n >= 8, the logarithm of their number outweighs the divergence
    between their hard models. *)

From Borda Require Import Statements.
From Borda.Proofs Require Export LowerBounds.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma ceiling_exists x j : 0 < x <= INR j -> exists2 w, (0 < w <= j)%N & x <= INR w < x + 1.
Proof.
elim: j => [/=|j IH x_range]; first lra.
case: (Rle_dec x (INR j)) => [x_le|x_gt].
- by have [|w w_range w_near] := IH; [lra | exists w => //; lia].
- by exists j.+1; [lia | rewrite S_INR in x_range *; lra].
Qed.

(** ** The hypothesis on the tolerance *)

Definition tolerance_is_small {s : setting} (nu1 nu2 : R) (tol : nat) :=
  2 * INR tol <= 1 / (1 + nu2) * Rmin (INR n - INR k) (Rmin (INR k) (INR n ^^ (1 - nu1))).

Section Tolerance.
Context {s : setting}.
Hypothesis s_valid : valid s.
Variables (nu1 nu2 : R) (tol : nat).
Hypothesis nu2_range : 0 < nu2 < 1.
Hypothesis tol_small : tolerance_is_small nu1 nu2 tol.

Lemma tolerance_bounds (x := 2 * INR tol * (1 + nu2)) :
  x <= INR (minn k (n - k)) /\ x <= INR n ^^ (1 - nu1).
Proof.
have x_le : x <= Rmin (INR n - INR k) (Rmin (INR k) (INR n ^^ (1 - nu1))).
  apply: Rle_trans (Rmult_le_compat_r (1 + nu2) _ _ _ tol_small) _; first lra.
  by right; field; lra.
have x_le_rest := Rle_trans _ _ _ x_le (Rmin_r _ _).
split; last exact: Rle_trans x_le_rest (Rmin_r _ _).
case: leqP => _; first exact: Rle_trans x_le_rest (Rmin_l _ _).
rewrite INR_sub; first exact: Rle_trans x_le (Rmin_l _ _).
by have := k_range _ s_valid; lia.
Qed.

Lemma twice_tolerance_le : (2 * tol <= minn k (n - k))%N.
Proof.
apply/leP/INR_le; rewrite INR_mul [INR 2]/=.
by have [x_le _] := tolerance_bounds; have := pos_INR tol; nra.
Qed.

End Tolerance.

Section Approximate.
Context {s : setting}.
Hypothesis s_valid : valid s.
Variables nu1 nu2 : R.
Hypotheses (nu1_range : 0 < nu1 < 1) (nu2_range : 0 < nu2 < 1).
Hypothesis n_large : 8 <= nu1 * nu2 * ln (INR n).

(** ** The choice of w *)

(** Fano's condition for the packing of weight w: on the left a bound on the divergence, and on the
    right the logarithm of the size that [top_set_packing] gives. *)
Definition outweighs (tol w : nat) :=
  4 * INR w * (nu1 * nu2 * ln (INR n) / 94) + ln 2 <
  6 / 7 * ((INR w - 2 * INR tol) * ln (INR (maxn k (n - k)) / INR w) - 2 * INR w).

Lemma ln2_le1 : ln 2 <= 1.
Proof. by have := ln_le_sub1 2; lra. Qed.

Lemma ln_larger_side w : 0 < INR w -> ln (INR n) - 1 - ln (INR w) <= ln (INR (maxn k (n - k)) / INR w).
Proof.
move=> w_gt0; have n_pos := n_ge2 s_valid.
have /INR_leq : (n <= 2 * maxn k (n - k))%N by lia.
rewrite INR_mul [INR 2]/= => over_half.
have : ln (INR n) <= ln (2 * INR (maxn k (n - k))) by apply: ln_mono; lra.
by rewrite ln_quot ?ln_mult; have := ln2_le1; lra.
Qed.

Lemma one_outweighs : outweighs 0 1.
Proof.
have ln_large : nu1 * nu2 * ln (INR n) <= ln (INR n).
  have nu_le1 : nu1 * nu2 <= 1 by nra.
  by have := ln_n_gt0 s_valid; nra.
by have := @ln_larger_side 1; have := ln2_le1; rewrite /outweighs /= ln_1; lra.
Qed.

Lemma ceiling_outweighs tol w (x := 2 * INR tol * (1 + nu2)) :
  (0 < tol)%N -> x <= INR n ^^ (1 - nu1) -> x <= INR w < x + 1 -> outweighs tol w.
Proof.
rewrite {}/x => /INR_leq /= tol_ge1 tol_small w_near.
have tol_nu2 : 0 <= INR tol * nu2 <= INR tol by nra.
have ln_w : ln (INR w) <= 1 + (1 - nu1) * ln (INR n).
  have : ln (INR w) <= ln (2 * INR n ^^ (1 - nu1)) by apply: ln_mono; lra.
  by rewrite ln_mult ?ln_Rpower; have := ln2_le1; lra.
have ln_ratio : nu1 * ln (INR n) - 2 <= ln (INR (maxn k (n - k)) / INR w).
  by have := @ln_larger_side w; lra.
have ln_ratio_large : 8 <= nu1 * ln (INR n).
  by have := Rmult_lt_0_compat _ _ (proj1 nu1_range) (ln_n_gt0 s_valid); nra.
have gain : 2 * INR tol * nu2 * (nu1 * ln (INR n) - 2) <=
            (INR w - 2 * INR tol) * ln (INR (maxn k (n - k)) / INR w).
  by apply: Rmult_le_compat; lra.
have w_le : INR w <= 4 * INR tol.
  have /ltP : (w < (4 * tol).+1)%coq_nat by apply: INR_lt; rewrite S_INR INR_mul /=; lra.
  by rewrite ltnS => /INR_leq; rewrite INR_mul /=; lra.
have cost : INR w * (nu1 * nu2 * ln (INR n)) <= 4 * INR tol * (nu1 * nu2 * ln (INR n)) by nra.
have margin : 8 * INR tol <= INR tol * (nu1 * nu2 * ln (INR n)) by nra.
by have := ln2_le1; rewrite /outweighs; lra.
Qed.

Variable tol : nat.
Hypothesis tol_small : tolerance_is_small nu1 nu2 tol.

Lemma some_weight_outweighs : exists2 w, (0 < w <= minn k (n - k))%N & outweighs tol w.
Proof.
case: (posnP tol) => [->|tol_gt0].
  by exists 1%N; [have := k_range _ s_valid; lia | apply: one_outweighs].
have [x_le_side x_le_power] := tolerance_bounds s_valid nu2_range tol_small.
have x_gt0 : 0 < 2 * INR tol * (1 + nu2) by have := INR_gt0 tol_gt0; nra.
have [w w_range w_near] := ceiling_exists (conj x_gt0 x_le_side).
by exists w => //; apply: ceiling_outweighs.
Qed.

(** ** The bound, for any gap that straddles place k *)

Let c := sqrt 2 / 14 * sqrt (nu1 * nu2).

Lemma constant_bounds : 0 < c < 1 / 2 /\ c ^ 2 / (1 - 4 * c ^ 2) <= nu1 * nu2 / 94.
Proof.
have nu_range : 0 < nu1 * nu2 < 1 by nra.
have c_squared : c ^ 2 = nu1 * nu2 / 98 by rewrite /c /Rdiv !Rpow_mult_distr !pow2_sqrt; lra.
have c_ge0 : 0 <= c by have := sqrt_pos 2; have := sqrt_pos (nu1 * nu2); rewrite /c; nra.
split; first nra.
have inverse_le : / (1 - 4 * c ^ 2) <= / (94 / 98) by apply: Rinv_le_contravar; lra.
by apply: Rle_trans (Rmult_le_compat_l _ _ _ (pow2_ge_0 c) inverse_le) _; lra.
Qed.

Lemma approximate_lower_bound alpha i j : beta m < 1 ->
  ln (INR n) / (4 * h * INR r) <= p -> alpha <= sqrt 2 / 14 * g * sqrt (nu1 * nu2 / (h * rho)) ->
  (1 <= i <= k)%N -> (k < j <= n)%N -> all_err_at_least (F (gap_between i j) alpha) tol (1 / 7).
Proof.
move=> beta_varies p_large alpha_small i_range j_range; have [c_range c_small] := constant_bounds.
have [w w_range w_outweighs] := some_weight_outweighs.
have [family packing many] := top_set_packing tol w_range.
apply: (packing_lower_bound s_valid c_range _ beta_varies _ i_range j_range packing).
- by rewrite Rmult_assoc (Rmult_comm (INR r)) -Rmult_assoc.
- by move: alpha_small; rewrite /c /Rdiv Rmult_1_l (sqrt_mult_alt (nu1 * nu2)); [lra | nra].
- exact/ltP/INR_lt/(Rlt_le_trans _ _ _ (exp_pos _) many).
- have := ln_mono _ _ (exp_pos _) many; rewrite ln_exp INR_mul [INR 2]/=.
  have factor_ge0 := Rmult_le_pos _ _ (pos_INR w) (Rlt_le _ _ (ln_n_gt0 s_valid)).
  by have := Rmult_le_compat_l _ _ _ factor_ge0 c_small; rewrite /outweighs in w_outweighs; lra.
Qed.

End Approximate.

Theorem theorem_4_explicit_proof : Statements.theorem_4_explicit.
Proof.
move=> nu1 nu2 nu1_range nu2_range s s_valid alpha tol Delta beta_varies n_large tol_small p_large alpha_small.
have k_bounds := k_range _ s_valid.
have tol_le := twice_tolerance_le s_valid nu2_range tol_small.
have lower_bound :=
  approximate_lower_bound s_valid nu1_range nu2_range n_large tol_small beta_varies p_large alpha_small.
by case=> [[-> tol_gt0]|->]; apply: lower_bound; lia.
Qed.

Theorem theorem_4_proof : Statements.theorem_4.
Proof.
move=> nu1 nu2 nu1_range nu2_range; exists (exp (8 / (nu1 * nu2))).
move=> s s_valid alpha tol Delta beta_varies n_large; apply: theorem_4_explicit_proof => //.
have nu_gt0 : 0 < nu1 * nu2 by nra.
have -> : 8 = nu1 * nu2 * ln (exp (8 / (nu1 * nu2))) by rewrite ln_exp; field; lra.
by apply/Rmult_le_compat_l/ln_mono; [lra | apply: exp_pos | lra].
Qed.
