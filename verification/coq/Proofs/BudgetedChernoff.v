(** * Bennett's bound for each pair, with the budget of the squares

    A pair's bound is a product of one factor for the leader and one for the trailer, each the
    exponential of a second moment. The place budget bounds the sums of those factors.
    Only ReleasedPlans.v needs this. *)

From Borda.Proofs Require Export Counts.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma bennett_core t z : t <= 1 -> 0 <= z -> exp (t * z) - 1 - t * z <= t ^ 2 * (exp z - 1 - z).
Proof.
move=> t_le z_ge0; pose slope y := t * t * (exp y - 1) - t * (exp (t * y) - 1).
pose slack y := t * t * (exp y - 1 - y) - (exp (t * y) - 1 - t * y).
suff : slack 0 <= slack z by rewrite /slack Rmult_0_r exp_0; lra.
apply: (rises_from_0 slack slope) => // y y_ge0; first by rewrite /slack /slope; differentiate.
suff : slope 0 <= slope y by rewrite /slope Rmult_0_r exp_0; lra.
apply: (rises_from_0 slope (fun x => t * t * (exp x - exp (t * x)))) => // x x_ge0.
- by rewrite /slope; differentiate.
- have : exp (t * x) <= exp x by apply: exp_mono; nra.
  by nra.
Qed.

Definition bennett lambda := (exp (2 * lambda) - 1 - 2 * lambda) / 4.

Lemma bennett_ge0 lambda : 0 <= bennett lambda.
Proof. by rewrite /bennett; have := exp_ineq1_le (2 * lambda); lra. Qed.

Lemma bennett_bound lambda y : 0 <= lambda -> y <= 2 -> exp (lambda * y) - 1 <= lambda * y + bennett lambda * y ^ 2.
Proof.
move=> lambda_ge0 y_le; have := @bennett_core (y / 2) (2 * lambda).
by rewrite /bennett (_ : y / 2 * (2 * lambda) = lambda * y); lra.
Qed.

Section Budgeted.
Context {s : setting}.
Hypothesis s_valid : valid s.
Variables (d : design) (c w : R) (tol : nat) (Delta lambda kappa psi : R).
Hypotheses (w_pos : 0 < w) (unit_ok : forall t, t \in range 1 m -> - w <= beta t - c <= w).
Hypotheses (tol_small : (tol < minn k (n - k))%N) (lambda_ge0 : 0 <= lambda) (kappa_range : 0 <= kappa <= 1).
Hypothesis psi_ok : bennett lambda <= psi.
Let u := scaled c w.
Let square t := u t ^ 2.
Let E := exposure d.
Let rate := E * psi * (1 + kappa).
Let common := exp (- lambda * E * (Delta / w) + E * psi * 2 * eta * (1 - kappa)).

Let psi_ge0 : 0 <= psi.
Proof. exact: Rle_trans (bennett_ge0 _) psi_ok. Qed.

Lemma points_in_unit a A v : A \in subsets m items -> v \in permutations A ->
  - indicator (a \in v) <= points u a v <= indicator (a \in v).
Proof.
move=> A_in /(points_cases u a A_in); case: (a \in v) => [[t + ->]|->] /=; last lra.
rewrite -mem_range => /unit_ok; have : u t * w = beta t - c by rewrite /u /scaled; field; lra.
by nra.
Qed.

Lemma pair_by_bennett M a b : is_model M -> Delta <= corrected_gap tol M -> leads M tol a b ->
  probability (samples_in d) (chance_in d M) (draws_level c a b) <=
  common * exp (rate * mean_value M square a) * exp (rate * mean_value M square b).
Proof.
move=> M_model wide a_leads; have [a_in b_in b_neq _ _] := a_leads.
pose K (has_a has_b : bool) := psi * 2 * (1 - kappa) * (indicator has_a * indicator has_b).
apply: Rle_trans (tail_in_either s_valid M_model _ (fun x => @draws_level_gain _ c w lambda a b x w_pos lambda_ge0) d
  (average_le s_valid M_model (f' := fun v =>
     K (a \in v) (b \in v) + (lambda * points u b v + - lambda * points u a v)
     + psi * (1 + kappa) * (points square a v + points square b v)) _)) _.
- by rewrite /points /=; lra.
- move=> A v A_in v_in; have squared x : points square x v = points u x v ^ 2.
    by rewrite /points /square; case: ifP => _; lra.
  rewrite !squared -/u /K; move: (points_in_unit a A_in v_in) (points_in_unit b A_in v_in).
  move: (indicator_le1 (a \in v)) (indicator_le1 (b \in v)).
  move: (points u a v) (points u b v) (indicator _) (indicator _) => xa xb ia ib ia_le ib_le xa_range xb_range.
  apply: Rle_trans (bennett_bound lambda_ge0 _) _; first lra.
  have cross : - (xa * xb) <= ia * ib by nra.
  have second : (xb - xa) ^ 2 <= (1 + kappa) * (xa ^ 2 + xb ^ 2) + 2 * (1 - kappa) * (ia * ib).
    by have := Rmult_le_pos _ _ (proj1 kappa_range) (pow2_ge_0 (xa + xb)); nra.
  by have := Rmult_le_compat _ _ _ _ (bennett_ge0 lambda) (pow2_ge_0 _) psi_ok second; lra.
rewrite -!exp_plus; apply: exp_mono.
rewrite !(average_add, average_by_kind s_valid M_model (K := K)) //; last by rewrite /K /=; lra.
rewrite !average_scale average_add -!/(mean_value _ _ _) /K /rate -/E ![indicator _]/=.
have := lead_in_units s_valid M_model c w_pos wide a_leads; rewrite -/u.
by have := Rmult_le_pos _ _ (exposure_ge0 s_valid d) lambda_ge0; rewrite -/E; nra.
Qed.

(** [first j] is any bound on the sum of the factors of j items. *)
Variable first : nat -> R.
Hypothesis first_ok : forall j, (j <= n)%N -> \sum_(i <- range 1 j) exp (rate * budget square i) <= first j.

Lemma factors_le M (xs : seq nat) : is_model M -> uniq xs -> {subset xs <= items} ->
  \sum_(a <- xs) exp (rate * mean_value M square a) <= first (size xs).
Proof.
move=> M_model xs_uniq xs_in; apply: Rle_trans (first_ok _); last by rewrite -size_items uniq_leq_size.
apply: exp_majorised => // ys ys_uniq ys_in; rewrite !Sum_scale; apply: Rmult_le_compat_l.
- by apply: Rmult_le_pos; [apply/Rmult_le_pos/psi_ge0/exposure_ge0 | lra].
- by apply: place_budget => // a /ys_in /xs_in.
Qed.

Theorem budgeted (both := first (n - 2 * tol)) (fewer := Rmin (first (minn k (n - k) - tol)) (both / 2)) :
  count_errs_at_most d c tol Delta (common * fewer * (both - fewer)).
Proof.
move=> est M top est_ok M_model wide top_ok.
have [best [worst [[all_uniq all_in] best_size worst_size all_lead union]]] :=
  error_le_pairs s_valid M_model tol est_ok top_ok.
pose factor a := exp (rate * @mean_value s M square a).
apply: Rle_trans union _; apply: (@Rle_trans _ (common * (Sum best factor * Sum worst factor))).
  rewrite -Sum_scale_r -Sum_scale; apply: Sum_le => a a_in; rewrite -!Sum_scale; apply: Sum_le => b b_in.
  by rewrite -Rmult_assoc; apply/pair_by_bennett/all_lead.
rewrite [X in _ <= X]Rmult_assoc; apply: Rmult_le_compat_l; first exact/Rlt_le/exp_pos.
have total : Sum best factor + Sum worst factor <= both.
  rewrite -Sum_cat /both (_ : (n - 2 * tol)%N = size (best ++ worst)); first exact: factors_le.
  by rewrite size_cat best_size worst_size; lia.
have factors_ge0 xs : 0 <= Sum xs factor by apply: Sum_ge0 => a _; apply/Rlt_le/exp_pos.
move: all_uniq; rewrite cat_uniq /fewer => /and3P[best_uniq _ worst_uniq].
case: (leqP k (n - k)) => _; last rewrite Rmult_comm Rplus_comm -subnDA in total *.
all: apply: product_of_parts total; split=> //; rewrite -?best_size -?worst_size.
all: by apply: factors_le => // a a_in; apply: all_in; rewrite mem_cat a_in ?orbT.
Qed.

End Budgeted.
