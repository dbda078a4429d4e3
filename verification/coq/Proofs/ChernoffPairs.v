(** * The worst-case Chernoff bound for each pair

    The cost of a ranking is convex in the values of the leader and the trailer, so it is largest at a
    corner. The multipliers charge for the gap and for the two place budgets. In rounds a tangent to
    the logarithm, at [theta], makes each slot's bound linear. Only ReleasedPlans.v needs this. *)

From Borda.Proofs Require Export Counts.
Set Implicit Arguments.
Unset Strict Implicit.

Unset Implicit Arguments.
(** A ranking gives [xa] to the leader and [xb] to the trailer. It holds both, only the trailer or only
    the leader, and each kind has its own [theta]. At [theta = 1] the term with p is 0. *)

Definition pair_cost {s : setting} (u : nat -> R) (lambda on_trailer on_leader theta1 theta2 theta3 : R) :=
  let cost theta xa xb :=
    (ln theta + 1 / theta - 1) / p + (exp (lambda * (xb - xa)) - 1) / theta - on_trailer * xb + on_leader * xa in
  let worst f := Rmax (f (u m)) (f (u 1%N)) in
  eta * worst (fun xa => worst (cost theta1 xa))
  + (1 - eta) * worst (cost theta2 0)
  + (1 - eta) * worst (fun xa => cost theta3 xa 0).

Set Implicit Arguments.

Lemma largest_at_an_end (f : R -> R) lo hi x a b c d e : 0 <= a -> lo <= x <= hi ->
  (forall y, f y = a * exp (b * y + c) + d * y + e) -> f x <= Rmax (f lo) (f hi).
Proof.
move=> a_ge0 x_range shape; pose slope := a * exp (b * x + c) * b + d.
have tangent y : f x + slope * (y - x) <= f y.
  by rewrite !shape /slope; have := exp_tangent (b * y + c) (b * x + c); nra.
have := tangent lo; have := tangent hi; have := Rmax_l (f lo) (f hi); have := Rmax_r (f lo) (f hi).
by case: (Rle_lt_dec 0 slope); nra.
Qed.

Lemma le_exp_tangent x theta : 0 < theta -> x <= exp (ln theta + x / theta - 1).
Proof.
move=> theta_pos; apply: Rle_trans (exp_tangent _ (ln theta)).
by rewrite exp_ln //; right; field; lra.
Qed.

Section ChernoffPairs.
Context {s : setting}.
Hypothesis s_valid : valid s.
Variables (c w : R) (tol : nat) (Delta High Low lambda nu mu_high mu_low : R).
Hypotheses (w_pos : 0 < w) (tol_small : (tol < minn k (n - k))%N).
Hypothesis signs : [/\ 0 <= lambda, 0 <= nu, 0 <= mu_high & 0 <= mu_low].
Let u := scaled c w.
Hypothesis High_ok : Rmin (u 1%N) (mean_budget u (k + tol + 1)) <= High.
Hypothesis Low_ok : Low <= Rmax (u m) (- mean_budget (fun t => - u t) (n - k + tol + 1)).

Let Lambda theta1 theta2 theta3 :=
  - nu * (Delta / w) + mu_high * High - mu_low * Low
  + pair_cost u lambda (nu + mu_high) (nu + mu_low) theta1 theta2 theta3.
Let pairs := (INR k - INR tol) * (INR n - INR k - INR tol).
Let unit_pos : 0 < / w := Rinv_0_lt_compat w w_pos.

Lemma scaled_range t : (1 <= t <= m)%N -> u m <= u t <= u 1%N.
Proof. by move/(beta_range s_valid); rewrite /u /scaled (beta_first _ s_valid); nra. Qed.

Section Pair.
Variables (M : model) (a b : nat).
Hypotheses (M_model : is_model M) (wide : Delta <= corrected_gap tol M) (a_leads : leads M tol a b).

Lemma trailer_le_High : mean_value M u b <= High.
Proof.
have [_ b_in _ _ b_low] := a_leads; apply: Rle_trans High_ok; apply: Rmin_glb.
  by apply: mean_value_le => // t /scaled_range[].
apply: (le_mean_budget s_valid M_model (P := fun x => highest (tau M) (k + tol + 1) <=? tau M x)).
- by rewrite count_above_highest; lia.
- by move=> x x_in /RlebP x_high; rewrite !mean_value_scaled //; nra.
Qed.

Lemma Low_le_leader : Low <= mean_value M u a.
Proof.
have [a_in _ _ a_high _] := a_leads; apply: Rle_trans Low_ok _.
apply: Rmax_lub; apply: Ropp_le_cancel; rewrite -mean_value_opp ?Ropp_involutive.
  by apply: mean_value_le => // t /scaled_range; lra.
apply: (le_mean_budget s_valid M_model (P := fun x => tau M x <=? highest (tau M) (k - tol))).
- have := @count_below_highest s (@tau s M) (@k s - tol).-1; rewrite prednK; last lia.
  by move: (count _ _) => below; lia.
- by move=> x x_in /RlebP x_low; rewrite !mean_value_opp !mean_value_scaled //; nra.
Qed.

Let gain v := lambda * (points u b v - points u a v).

Let gain_large x : draws_level c a b x -> 0 <= Sum x gain.
Proof. by case: signs => lambda_ge0 _ _ _; apply: draws_level_gain. Qed.

Section Tangents.
Variables theta1 theta2 theta3 : R.
Hypothesis thetas_pos : [/\ 0 < theta1, 0 < theta2 & 0 < theta3].

Let theta_of (v : seq nat) :=
  if a \in v then (if b \in v then theta1 else theta3) else (if b \in v then theta2 else 1).
Definition linearised v := (ln (theta_of v) + 1 / theta_of v - 1) / p + (exp (gain v) - 1) / theta_of v.

Lemma average_linearised : average M linearised <= Lambda theta1 theta2 theta3.
Proof.
have [a_in b_in b_neq _ _] := a_leads; have [pos1 pos2 pos3] := thetas_pos.
pose cost theta xa xb := (ln theta + 1 / theta - 1) / @p s + (exp (lambda * (xb - xa)) - 1) / theta
  - (nu + mu_high) * xb + (nu + mu_low) * xa.
pose worst f := Rmax (f (u (@m s))) (f (u 1%N)).
have in_b theta xa t : 0 < theta -> (1 <= t <= m)%N -> cost theta xa (u t) <= worst (cost theta xa).
  move=> /Rinv_0_lt_compat/Rlt_le theta_pos /scaled_range t_range.
  apply: (@largest_at_an_end (cost theta xa) _ _ _ _ lambda (- lambda * xa) (- (nu + mu_high))
    ((ln theta + 1 / theta - 1) / p - / theta + (nu + mu_low) * xa) theta_pos t_range) => y.
  by rewrite /cost (_ : lambda * (y - xa) = lambda * y + - lambda * xa); lra.
have in_a theta xb t : 0 < theta -> (1 <= t <= m)%N -> cost theta (u t) xb <= worst (cost theta ^~ xb).
  move=> /Rinv_0_lt_compat/Rlt_le theta_pos /scaled_range t_range.
  apply: (@largest_at_an_end (cost theta ^~ xb) _ _ _ _ (- lambda) (lambda * xb) (nu + mu_low)
    ((ln theta + 1 / theta - 1) / p - / theta - (nu + mu_high) * xb) theta_pos t_range) => y.
  by rewrite /cost (_ : lambda * (xb - y) = - lambda * y + lambda * xb); lra.
pose K (has_a has_b : bool) :=
  if has_a then (if has_b then worst (fun xa => worst (cost theta1 xa)) else worst (cost theta3 ^~ 0))
  else (if has_b then worst (cost theta2 0) else 0).
apply: Rle_trans (average_le s_valid M_model (f' := fun v =>
  K (a \in v) (b \in v) + ((nu + mu_high) * points u b v + - (nu + mu_low) * points u a v)) _) _.
- move=> A v A_in v_in.
  suff : cost (theta_of v) (points u a v) (points u b v) <= K (a \in v) (b \in v).
    by rewrite /linearised /cost /gain; lra.
  move: (points_cases u a A_in v_in) (points_cases u b A_in v_in); rewrite /theta_of /K.
  case: (a \in v) => [[t t_range ->]|->]; case: (b \in v) => [[t' t'_range ->]|->].
  + apply: Rle_trans (in_a _ _ _ pos1 t_range) _.
    by apply: Rmax_lub; [apply: Rle_trans (Rmax_l _ _) | apply: Rle_trans (Rmax_r _ _)]; apply: in_b.
  + exact: in_a.
  + exact: in_b.
  + by rewrite /cost ln_1 Rminus_0_r Rmult_0_r exp_0 (_ : 0 + 1 / 1 - 1 = 0); lra.
rewrite !average_add !average_scale average_by_kind // -!/(mean_value _ _ _).
have -> : eta * K true true + (1 - eta) * (K true false + K false true) =
    pair_cost u lambda (nu + mu_high) (nu + mu_low) theta1 theta2 theta3.
  by rewrite /K /worst /cost /pair_cost; lra.
have := lead_in_units s_valid M_model c w_pos wide a_leads; have := trailer_le_High; have := Low_le_leader.
by rewrite /Lambda -/u; case: signs => _; nra.
Qed.

Lemma pair_in_rounds :
  probability samples (chance M) (draws_level c a b) <= exp (INR r * p * rho * Lambda theta1 theta2 theta3).
Proof.
apply: Rle_trans (tail_in_rounds s_valid M_model _ gain_large (G := linearised) _) _.
- by rewrite /gain /points /=; lra.
- move=> A A_in; have [p_pos _] := p_range _ s_valid.
  have theta_pos : 0 < theta_of A by rewrite /theta_of; case: thetas_pos; do 2!case: (_ \in A); lra.
  apply: Rle_trans (le_exp_tangent _ theta_pos) (exp_mono _ _ _); right.
  rewrite [in RHS](mean_eq _ (g := fun v =>
    (ln (theta_of A) + 1 / theta_of A - 1) / p + / theta_of A * (exp (gain v) - 1))).
  + by rewrite (mean_affine (M_model A_in)); move: (mean _ _ _) => rise; field; lra.
  + move=> v; rewrite mem_permutations => /perm_mem same.
    by rewrite /linearised (_ : theta_of v = theta_of A); [lra | rewrite /theta_of !same].
- exact/exp_mono/Rmult_le_compat_l/average_linearised/Rlt_le/observations_gt0.
Qed.

End Tangents.

Lemma pair_at_random N L : Lambda 1 1 1 <= L ->
  probability (random_samples N) (random_chance M) (draws_level c a b) <= (1 + INR m / INR n * L) ^ N.
Proof.
move=> L_above; apply: (tail_at_random s_valid M_model gain_large).
apply: Rle_trans L_above; apply: Rle_trans (average_linearised (And3 Rlt_0_1 Rlt_0_1 Rlt_0_1)).
right; apply: average_eq => v.
by rewrite /linearised !if_same ln_1 (_ : 0 + 1 / 1 - 1 = 0); lra.
Qed.

End Pair.

Lemma errs_by_pairs d bound :
  (forall M a b, is_model M -> Delta <= corrected_gap tol M -> leads M tol a b ->
   probability (samples_in d) (chance_in d M) (draws_level c a b) <= bound) ->
  count_errs_at_most d c tol Delta (pairs * bound).
Proof.
move=> pair_bound est M top est_ok M_model wide top_ok.
have [best [worst [_ best_size worst_size all_lead union]]] := error_le_pairs s_valid M_model tol est_ok top_ok.
apply: Rle_trans union _; rewrite /pairs.
have -> : INR k - INR tol = INR (size best) by rewrite best_size INR_sub //; lia.
have -> : INR n - INR k - INR tol = INR (size worst) by rewrite worst_size INR_sub ?INR_add; [lra | lia].
rewrite Rmult_assoc -!Sum_const; apply: Sum_le => a a_in; apply: Sum_le => b b_in.
exact/pair_bound/all_lead.
Qed.

Theorem chernoff_in_rounds theta1 theta2 theta3 : [/\ 0 < theta1, 0 < theta2 & 0 < theta3] ->
  count_errs_at_most in_rounds c tol Delta (pairs * exp (INR r * p * rho * Lambda theta1 theta2 theta3)).
Proof. by move=> thetas_pos; apply: errs_by_pairs => M a b *; apply: pair_in_rounds. Qed.

Theorem chernoff_at_random N L : Lambda 1 1 1 <= L ->
  count_errs_at_most (at_random N) c tol Delta (pairs * (1 + INR m / INR n * L) ^ N).
Proof. by move=> L_above; apply: errs_by_pairs => M a b *; apply: pair_at_random. Qed.

End ChernoffPairs.
