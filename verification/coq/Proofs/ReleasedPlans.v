(** * The methods in the plan files of earlier releases

    Two Chernoff bounds in fractions, rounded upwards. [plan] no longer writes them. *)

From Borda.Proofs Require Export PlanSetting.
From Borda.Proofs Require Import ChernoffPairs BudgetedChernoff.
Set Implicit Arguments.
Unset Strict Implicit.

Section Plan.
Variable P : plan.
Notation n' := (plan_n P).
Notation m' := (plan_m P).
Notation k' := (plan_k P).
Notation tol := (plan_tolerance P).
Notation points_at := (points_at P).
Notation unit_of := (unit_of P).
Notation value_at := (value_at P).
Notation rational_eta := (rational_eta P).
Notation rational_exposure := (rational_exposure P).
Notation budgets := (budgets P).
Notation plan_design := (plan_design P).

Definition mean_of_budgets u j := (Qsum (budgets u j) id / Qnat j)%Q.

Definition cost_up (lambda on_trailer on_leader theta1 theta2 theta3 : Q) :=
  let cost theta :=
    let offset := ((ln_up (bits P) theta + 1 / theta - 1) / plan_p P)%Q in
    fun xa xb => (offset + (exp_up (bits P) (lambda * (xb - xa)) - 1) / theta - on_trailer * xb + on_leader * xa)%Q in
  let worst f := larger (f (value_at m')) (f (value_at 1)) in
  let both := cost theta1 in
  let leader := cost theta3 in
  (rational_eta * worst (fun xa => worst (both xa))
   + (1 - rational_eta) * (worst (cost theta2 0) + worst (fun xa => leader xa 0)))%Q.

Definition high (mu : Q) := if is_positive mu then mean_of_budgets value_at (k' + tol + 1) else value_at 1.
Definition low (mu : Q) :=
  if is_positive mu then Qopp (mean_of_budgets (fun t => Qopp (value_at t)) (n' - k' + tol + 1)) else value_at m'.

Definition exponent_up (lambda nu mu_high mu_low theta1 theta2 theta3 : Q) :=
  (- nu * (plan_gap P / unit_of) + mu_high * high mu_high - mu_low * low mu_low
   + cost_up lambda (nu + mu_high) (nu + mu_low) theta1 theta2 theta3)%Q.

Definition accepts_chernoff_pairs (lambda nu mu_high mu_low theta1 theta2 theta3 : Q) :=
  let pairs := ((Qnat k' - Qnat tol) * (Qnat n' - Qnat k' - Qnat tol))%Q in
  let Lambda := exponent_up lambda nu mu_high mu_low in
  [&& Qle_bool 0 lambda, Qle_bool 0 nu, Qle_bool 0 mu_high, Qle_bool 0 mu_low &
   if plan_rankings P is Some N then
     let base := (1 + Qnat m' / Qnat n' * Lambda 1 1 1)%Q in
     is_positive base &&
     is_within pairs (inject_Z N * ln_up (bits P) (round_up (bits P) base)) (plan_error P)
   else
     [&& is_positive theta1, is_positive theta2, is_positive theta3 &
      is_within pairs (rational_exposure * Lambda theta1 theta2 theta3) (plan_error P)]].

Definition accepts_budgeted_chernoff (lambda kappa : Q) :=
  let E := rational_exposure in
  let psi := round_up 60 ((exp_up (bits P) (2 * lambda) - 1 - 2 * lambda) / 4) in
  let rate := (E * psi * (1 + kappa))%Q in
  let factors := [seq exp_up 34 (rate * b) | b <- budgets (fun t => value_at t * value_at t)%Q n'] in
  let first j := sum_up 50 (take j factors) in
  let both := first (n' - 2 * tol)%N in
  let fewer := smaller (first (minn k' (n' - k') - tol)%N) (both / 2) in
  [&& Qle_bool 0 lambda, Qle_bool 0 kappa, Qle_bool kappa 1 &
   is_within (fewer * (both - fewer))
     (- lambda * E * (plan_gap P / unit_of) + E * psi * 2 * rational_eta * (1 - kappa)) (plan_error P)].

(** ** What it computes *)

#[local] Hint Extern 0 setting => exact (plan_setting P) : typeclass_instances.
Hypothesis P_valid : is_valid_plan P.
Let c := Q2R (analysed P).
Let w := Q2R unit_of.
Let s_valid : valid (plan_setting P) := plan_setting_valid P_valid.
Let tol_small : (tol < minn k (n - k))%N := plan_tolerance_small P_valid.
Let w_pos : 0 < w := unit_pos P_valid.

Lemma mean_of_budgets_exact u u' j : (forall t, Q2R (u' t) = u t) -> Q2R (mean_of_budgets u' j) = mean_budget u j.
Proof.
move=> same; rewrite /mean_of_budgets; to_reals.
by rewrite Q2R_sum -(Sum_map Q2R _ id) (budgets_exact P_valid j same) Sum_map.
Qed.

Lemma cost_up_above lambda on_trailer on_leader theta1 theta2 theta3 :
  [/\ 0 < Q2R theta1, 0 < Q2R theta2 & 0 < Q2R theta3] ->
  pair_cost (scaled c w) (Q2R lambda) (Q2R on_trailer) (Q2R on_leader) (Q2R theta1) (Q2R theta2) (Q2R theta3) <=
  Q2R (cost_up lambda on_trailer on_leader theta1 theta2 theta3).
Proof.
case=> pos1 pos2 pos3; have eta_bounds := eta_range s_valid.
have max_le x y x' y' : x <= Q2R x' -> y <= Q2R y' -> Rmax x y <= Q2R (larger x' y').
  by rewrite Q2R_larger /Rmax; do 2!case: Rle_dec; lra.
have weighted x y z x' y' z' : x <= Q2R x' -> y <= Q2R y' -> z <= Q2R z' ->
    eta * x + (1 - eta) * y + (1 - eta) * z <= Q2R (rational_eta * x' + (1 - rational_eta) * (y' + z')).
  by to_reals; rewrite eta_exact; nra.
have cost_le theta xa xb : 0 < Q2R theta ->
    (ln (Q2R theta) + 1 / Q2R theta - 1) / p + (exp (Q2R lambda * (Q2R xb - Q2R xa)) - 1) / Q2R theta
    - Q2R on_trailer * Q2R xb + Q2R on_leader * Q2R xa <=
    Q2R ((ln_up (bits P) theta + 1 / theta - 1) / plan_p P + (exp_up (bits P) (lambda * (xb - xa)) - 1) / theta
         - on_trailer * xb + on_leader * xa).
  move=> theta_pos; have := ln_up_above (bits P) theta_pos; have := exp_up_above (bits P) (lambda * (xb - xa)).
  have [/Rinv_0_lt_compat + _] := p_range _ s_valid; have := Rinv_0_lt_compat _ theta_pos.
  by to_reals; rewrite -[p]/(Q2R (plan_p P)); nra.
rewrite /pair_cost -!value_at_exact -(Q2R_integer 0).
by apply: weighted; do 1?apply: (max_le); [apply: (max_le) | apply: (max_le) | ..]; apply: cost_le.
Qed.

Let errs_rarely := count_errs_at_most plan_design c tol (Q2R (plan_gap P)) (Q2R (plan_error P)).

Lemma chernoff_pairs_sound lambda nu mu_high mu_low theta1 theta2 theta3 :
  accepts_chernoff_pairs lambda nu mu_high mu_low theta1 theta2 theta3 -> errs_rarely.
Proof.
case/and5P => /Qle_boolP + /Qle_boolP + /Qle_boolP + /Qle_boolP; rewrite Q2R_integer => sign1 sign2 sign3 sign4.
have signs := And4 sign1 sign2 sign3 sign4.
have High_ok : Rmin (scaled c w 1) (mean_budget (scaled c w) (k + tol + 1)) <= Q2R (high mu_high).
  rewrite /high; case: ifP => _; rewrite ?(mean_of_budgets_exact _ (value_at_exact P)) ?value_at_exact.
  - exact: Rmin_r.
  - exact: Rmin_l.
have Low_ok : Q2R (low mu_low) <= Rmax (scaled c w m) (- mean_budget (fun t => - scaled c w t) (n - k + tol + 1)).
  rewrite /low; case: ifP => _; last by rewrite value_at_exact; apply: Rmax_l.
  rewrite Q2R_opp (@mean_of_budgets_exact (fun t => - scaled c w t)); first exact: Rmax_r.
  by move=> t; rewrite Q2R_opp value_at_exact.
have exponent_le t1 t2 t3 : [/\ 0 < Q2R t1, 0 < Q2R t2 & 0 < Q2R t3] ->
    - Q2R nu * (Q2R (plan_gap P) / w) + Q2R mu_high * Q2R (high mu_high) - Q2R mu_low * Q2R (low mu_low)
    + pair_cost (scaled c w) (Q2R lambda) (Q2R nu + Q2R mu_high) (Q2R nu + Q2R mu_low) (Q2R t1) (Q2R t2) (Q2R t3)
    <= Q2R (exponent_up lambda nu mu_high mu_low t1 t2 t3).
  move/(cost_up_above lambda (nu + mu_high) (nu + mu_low)); rewrite /exponent_up; to_reals.
  exact: Rplus_le_compat_l.
have := (exposure_exact P_valid); case/and4P: P_valid => /and4P[_ _ _ /Z.leb_le] + _ _ _; rewrite /errs_rarely /PlanSetting.plan_design.
case: plan_rankings => [N N_ge0 _|_ exposure_eq].
- case/andP => /is_positiveP; set base := (1 + _)%Q => base_pos /is_within_sound within.
  have := exponent_le 1%Q 1%Q 1%Q; rewrite Q2R_integer => /(_ (And3 Rlt_0_1 Rlt_0_1 Rlt_0_1)) L_above.
  apply: errs_at_most_weaken (chernoff_at_random s_valid w_pos tol_small signs High_ok Low_ok L_above) _.
  rewrite (_ : 1 + _ = Q2R base); last by rewrite /base; to_reals.
  move: (within (INR (Z.to_nat N) * ln (Q2R base))); to_reals; rewrite -Rpower_pow //; apply.
  rewrite INR_IZR_INZ Z2Nat.id //; apply: Rmult_le_compat_l; first exact: IZR_le.
  have rounded := round_up_above (bits P) base.
  exact: Rle_trans (ln_mono _ _ base_pos rounded) (ln_up_above _ (Rlt_le_trans _ _ _ base_pos rounded)).
- case/and4P => /is_positiveP pos1 /is_positiveP pos2 /is_positiveP pos3 /is_within_sound; to_reals => within.
  have thetas_pos := And3 pos1 pos2 pos3.
  apply: errs_at_most_weaken
    (chernoff_in_rounds s_valid w_pos tol_small signs High_ok Low_ok thetas_pos) _.
  apply: within; rewrite exposure_eq; apply: Rmult_le_compat_l; last exact: exponent_le.
  exact: (exposure_ge0 s_valid in_rounds).
Qed.

Lemma budgeted_chernoff_sound lambda kappa : accepts_budgeted_chernoff lambda kappa -> errs_rarely.
Proof.
rewrite /accepts_budgeted_chernoff; set psi := round_up _ _; set factors := map _ (budgets _ _).
case/and4P => /Qle_boolP + /Qle_boolP + /Qle_boolP + /is_within_sound/(_ (Rle_refl _)); to_reals.
rewrite (exposure_exact P_valid) eta_exact => lambda_ge0 kappa_ge0 kappa_le1 within.
have unit_ok t : t \in range 1 m -> - w <= beta t - c <= w.
  rewrite mem_range => /(beta_range s_valid); rewrite /w /PlanSetting.unit_of; to_reals.
  rewrite -/c (_ : beta m = Q2R (points_at m')) //.
  by rewrite /Rmax; case: Rle_dec; lra.
have psi_ok : bennett (Q2R lambda) <= Q2R psi.
  apply: Rle_trans (round_up_above _ _); have := exp_up_above (bits P) (2 * lambda).
  by rewrite /bennett; to_reals; lra.
apply: errs_at_most_weaken (budgeted s_valid (d := plan_design) w_pos unit_ok tol_small lambda_ge0
  (conj kappa_ge0 kappa_le1) psi_ok (first := fun j => Q2R (sum_up 50 (take j factors))) _) _; last first.
  by apply: Rle_trans within; rewrite Rmult_assoc Rmult_comm; apply: Rle_refl.
move=> j j_le; apply: Rle_trans (sum_up_above _ _); rewrite /factors -map_take Sum_map.
have -> : range 1 j = take j (range 1 n') by rewrite /range !subn1 take_iota (minn_idPl j_le).
rewrite -(Sum_map (budget _) _ (fun b => exp (_ * b))) map_take.
rewrite -(@budgets_exact _ P_valid _ (fun t => value_at t * value_at t)%Q); last first.
  by move=> t; to_reals; rewrite value_at_exact -/c -/w; lra.
rewrite -map_take Sum_map; elim: (take _ _) => [|b rest IH]; [exact: Rle_refl | apply: Rplus_le_compat IH].
by apply: Rle_trans (exp_up_above _ _); to_reals; rewrite (exposure_exact P_valid); apply: Rle_refl.
Qed.

End Plan.
