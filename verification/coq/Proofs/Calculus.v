(** * Inequalities for exp and ln

    All the calculus of the development. Each inequality follows from a tangent to exp, or from the
    fact that a function with a nonnegative derivative rises. *)

From Coq Require Import Reals Lra Psatz.
Open Scope R_scope.

(** ** Monotonicity and convexity *)

Lemma exp_mono x y : x <= y -> exp x <= exp y.
Proof.
  intros [less | ->]; [| lra].
  now apply Rlt_le, exp_increasing.
Qed.

Lemma ln_mono x y : 0 < x -> x <= y -> ln x <= ln y.
Proof.
  intros x_pos [less | ->]; [| lra].
  now apply Rlt_le, ln_increasing.
Qed.

Lemma ln_nonneg x : 1 <= x -> 0 <= ln x.
Proof. rewrite <- ln_1; apply ln_mono; lra. Qed.

Lemma ln_quot x y : 0 < x -> 0 < y -> ln (x / y) = ln x - ln y.
Proof.
  intros x_pos y_pos; unfold Rdiv.
  rewrite ln_mult, ln_Rinv; auto with real.
Qed.

Lemma ln_le_sub1 x : 0 < x -> ln x <= x - 1.
Proof.
  intros x_pos.
  generalize (exp_ineq1_le (ln x)); rewrite exp_ln; lra.
Qed.

(** exp lies above its tangent at [y]. *)
Lemma exp_tangent x y : exp y * (1 + x - y) <= exp x.
Proof.
  replace (exp x) with (exp y * exp (x - y)) by (rewrite <- exp_plus; f_equal; lra).
  generalize (exp_pos y) (exp_ineq1_le (x - y)); nra.
Qed.

Lemma exp_convex t x y : 0 <= t <= 1 -> exp ((1 - t) * x + t * y) <= (1 - t) * exp x + t * exp y.
Proof.
  intros t_range.
  set (z := (1 - t) * x + t * y).
  replace (exp z) with ((1 - t) * (exp z * (1 + x - z)) + t * (exp z * (1 + y - z))) by (unfold z; ring).
  apply Rplus_le_compat; apply Rmult_le_compat_l; try apply exp_tangent; lra.
Qed.

(** ** Derivatives *)

Lemma derivative_eq f x l l' : derivable_pt_lim f x l -> l = l' -> derivable_pt_lim f x l'.
Proof. now intros derivative <-. Qed.

(** Applies the rules of differentiation, and leaves their side conditions. *)
Ltac derivative_rules :=
  lazymatch goal with
  | |- derivable_pt_lim (fun _ => ?c) _ _ => apply (derivable_pt_lim_const c)
  | |- derivable_pt_lim (fun x => x) _ _ => apply derivable_pt_lim_id
  | |- derivable_pt_lim (fun x => @?f x + @?g x) _ _ => apply (derivable_pt_lim_plus f g); derivative_rules
  | |- derivable_pt_lim (fun x => @?f x - @?g x) _ _ => apply (derivable_pt_lim_minus f g); derivative_rules
  | |- derivable_pt_lim (fun x => @?f x * @?g x) _ _ => apply (derivable_pt_lim_mult f g); derivative_rules
  | |- derivable_pt_lim (fun x => @?f x / @?g x) _ _ =>
      apply (derivable_pt_lim_div f g); [derivative_rules | derivative_rules |]
  | |- derivable_pt_lim (fun x => exp (@?f x)) _ _ =>
      apply (derivable_pt_lim_comp f exp); [derivative_rules | apply derivable_pt_lim_exp]
  | |- derivable_pt_lim (fun x => ln (@?f x)) _ _ =>
      apply (derivable_pt_lim_comp f ln); [derivative_rules | apply derivable_pt_lim_ln]
  end.

(** Checks a claimed derivative. *)
Ltac differentiate :=
  eapply derivative_eq; [derivative_rules; cbv beta; lra | unfold Rsqr; field; lra].

Lemma rises_up_to f f' x :
  0 <= x -> (forall y, 0 <= y <= x -> derivable_pt_lim f y (f' y)) -> (forall y, 0 <= y <= x -> 0 <= f' y) ->
  f 0 <= f x.
Proof.
  intros [x_pos | <-] derivative nonneg; [| lra].
  destruct (MVT_cor2 f f' 0 x x_pos derivative) as (c & mean_value & c_range).
  specialize (nonneg c); nra.
Qed.

Lemma rises_from_0 f f' x :
  0 <= x -> (forall y, 0 <= y -> derivable_pt_lim f y (f' y)) -> (forall y, 0 <= y -> 0 <= f' y) ->
  f 0 <= f x.
Proof. intros x_nonneg derivative nonneg; apply (rises_up_to f f'); intuition. Qed.

(** ** Hoeffding's lemma for a coin *)

Lemma coin_mgf_pos t u : 0 <= t <= 1 -> 0 < 1 - t + t * exp u.
Proof. generalize (exp_pos u); nra. Qed.

(** The tilted coin's mean grows at the rate of its variance, which is at most 1/4. *)
Lemma tilted_mean_le t u : 0 <= t <= 1 -> 0 <= u -> t * exp u / (1 - t + t * exp u) <= t + u / 4.
Proof.
  intros t_range u_nonneg.
  pose (slack y := t + y / 4 - t * exp y / (1 - t + t * exp y)).
  assert (slack_0 : slack 0 = 0) by (unfold slack; rewrite exp_0; field; lra).
  enough (rises : slack 0 <= slack u) by (rewrite slack_0 in rises; unfold slack in rises; lra).
  apply (rises_from_0 slack (fun y => (t * exp y / (1 - t + t * exp y) - 1 / 2) ^ 2) u u_nonneg).
  - intros y _; pose proof (coin_mgf_pos t y t_range).
    unfold slack; differentiate.
  - intros y _; apply pow2_ge_0.
Qed.

Lemma hoeffding_core t u : 0 <= t <= 1 -> 0 <= u -> 1 - t + t * exp u <= exp (t * u + u * u / 8).
Proof.
  intros t_range u_nonneg.
  rewrite <- (exp_ln _ (coin_mgf_pos t u t_range)); apply exp_mono.
  pose (slack y := t * y + y * y / 8 - ln (1 - t + t * exp y)).
  assert (slack_0 : slack 0 = 0).
  { unfold slack; rewrite exp_0.
    replace (1 - t + t * 1) with 1 by ring.
    rewrite ln_1; lra. }
  enough (rises : slack 0 <= slack u) by (rewrite slack_0 in rises; unfold slack in rises; lra).
  apply (rises_from_0 slack (fun y => t + y / 4 - t * exp y / (1 - t + t * exp y)) u u_nonneg).
  - intros y _; pose proof (coin_mgf_pos t y t_range).
    unfold slack; differentiate.
  - intros y y_nonneg; pose proof (tilted_mean_le t y t_range y_nonneg); lra.
Qed.

(** ** Bounds on ln *)

(** The first two terms of the series of ln (1 - x). *)
Lemma one_minus_le_exp x : 0 <= x -> 1 - x <= exp (- (x + x * x / 2)).
Proof.
  intros x_nonneg.
  apply (Rmult_le_reg_r _ _ _ (exp_pos (x + x * x / 2))).
  rewrite <- exp_plus, Rplus_opp_l, exp_0.
  pose (f y := (y - 1) * exp (y + y * y / 2)).
  assert (f_0 : f 0 = -1).
  { unfold f; replace (0 + 0 * 0 / 2) with 0 by lra.
    rewrite exp_0; lra. }
  enough (rises : f 0 <= f x) by (rewrite f_0 in rises; unfold f in rises; lra).
  apply (rises_from_0 f (fun y => y * y * exp (y + y * y / 2)) x x_nonneg).
  - intros y _; unfold f; differentiate.
  - intros y _; generalize (exp_pos (y + y * y / 2)); nra.
Qed.

(** This is u <= sinh u, at u = ln y. *)
Lemma ln_le_sinh y : 1 <= y -> ln y <= (y - 1 / y) / 2.
Proof.
  intros y_large.
  pose (slack x := (1 + x - 1 / (1 + x)) / 2 - ln (1 + x)).
  assert (rises : slack 0 <= slack (y - 1)).
  { apply (rises_from_0 slack (fun x => (x / (1 + x)) ^ 2 / 2)); [lra | |].
    - intros x x_nonneg; unfold slack; differentiate.
    - intros x _; generalize (pow2_ge_0 (x / (1 + x))); lra. }
  unfold slack in rises.
  replace (1 + (y - 1)) with y in rises by ring.
  rewrite Rplus_0_r, ln_1 in rises; lra.
Qed.

(** Two terms of the series of artanh x / x, and a geometric bound on the rest, where x^2 <= b. *)
Definition artanh_slope b := 1 + b / 3 + b ^ 2 / (5 * (1 - b)).

Lemma ln_odds_le x b : 0 <= x -> x * x <= b < 1 -> ln ((1 + x) / (1 - x)) <= 2 * x * artanh_slope b.
Proof.
  intros x_nonneg b_range.
  assert (x_lt1 : x < 1) by nra.
  pose (tail := / (1 - b)).
  assert (tail_pos : 0 < tail) by (apply Rinv_0_lt_compat; lra).
  pose (slack y := 2 * y * (1 + y * y / 3 + y * y * (y * y) * tail / 5) - (ln (1 + y) - ln (1 - y))).
  assert (rises : slack 0 <= slack x).
  { apply (rises_up_to slack (fun y => 2 * (y * y) ^ 2 * (tail - / ((1 + y) * (1 - y)))) x x_nonneg).
    - intros y y_range; unfold slack; differentiate.
    - intros y y_range.
      assert (/ ((1 + y) * (1 - y)) <= tail) by (apply Rinv_le_contravar; nra).
      generalize (pow2_ge_0 (y * y)); nra. }
  unfold slack in rises; rewrite Rplus_0_r, Rminus_0_r, ln_1 in rises.
  replace (artanh_slope b) with (1 + b / 3 + b * b * tail / 5) by (unfold artanh_slope, tail; field; lra).
  assert (fourth : x * x * (x * x) * tail <= b * b * tail).
  { apply Rmult_le_compat_r; [| apply Rmult_le_compat]; nra. }
  rewrite ln_quot by lra.
  apply Rle_trans with (2 * x * (1 + x * x / 3 + x * x * (x * x) * tail / 5)); [lra |].
  apply Rmult_le_compat_l; lra.
Qed.

(** From 2^23 <= 5^10. *)
Lemma ln2_le_ln5 : 23 * ln 2 <= 10 * ln 5.
Proof.
  assert (powers : 2 ^ 23 <= 5 ^ 10) by lra.
  apply ln_mono in powers; [| apply pow_lt; lra].
  now rewrite !ln_pow, !INR_IZR_INZ in powers by lra.
Qed.

(** The numerical fact behind eq 64, from 2^101 <= 7^36. *)
Lemma ln2_le_ln7 : 101 * ln 2 <= 36 * ln 7.
Proof.
  assert (powers : 2 ^ 101 <= 7 ^ 36) by (rewrite !pow_IZR; apply IZR_le; now vm_compute).
  apply ln_mono in powers; [| apply pow_lt; lra].
  now rewrite !ln_pow, !INR_IZR_INZ in powers by lra.
Qed.
