(** * Checking a study plan

    [accepts] evaluates one of our two upper bounds in rational numbers, rounding upwards, and
    [plan_is_sound] says that the plan then suffices. A file from `plan_file` runs it on one plan. *)

From Coq Require Import FunctionalExtensionality.
From Borda.Proofs Require Export Rounding.
From Borda.Proofs Require Import ChernoffPairs BudgetedChernoff.
Set Implicit Arguments.
Unset Strict Implicit.

Inductive method :=
  | by_chernoff_pairs (lambda nu mu_high mu_low theta1 theta2 theta3 : Q)
  | by_budgeted_chernoff (lambda kappa : Q).

(** With [Some] number of rankings the design is that of random subsets. The bound is computed for the
    centre [analysed], to about [bits] binary digits. *)
Record plan := {
  plan_n : nat; plan_m : nat; plan_k : nat; plan_tolerance : nat; plan_beta : seq Q;
  plan_r : Z; plan_p : Q; plan_rankings : option Z;
  plan_centre : Q; analysed : Q; plan_gap : Q; plan_error : Q;
  plan_method : method; bits : Z }.

(** ** Binomial coefficients in binary *)

Fixpoint binomials_from (a j current : Z) (length : nat) : seq Z :=
  if length is rest.+1 then current :: binomials_from a (j + 1) (current * Z.max 0 (a - j) / (j + 1)) rest
  else [::].
Definition binomials (a length : nat) := binomials_from (Z.of_nat a) 0 1 length.

Lemma nth_binomials a length j : (j < length)%N -> IZR (nth 0%Z (binomials a length) j) = INR 'C(a, j).
Proof.
suff from i : binomials_from (Z.of_nat a) (Z.of_nat i) (Z.of_nat 'C(a, i)) length =
    [seq Z.of_nat 'C(a, t) | t <- iota i length].
  move=> j_lt; move: (from 0%N); rewrite bin0 /binomials => ->.
  by rewrite (nth_map 0%N) ?size_iota // nth_iota // INR_IZR_INZ.
elim: length i => // length IH i; cbn [binomials_from iota map]; rewrite -IH; congr (_ :: binomials_from _ _ _ _).
- lia.
- apply/esym/Z.div_unique_exact; first lia.
  by have := mul_bin_left a i; move: 'C(a, i) 'C(a, i.+1) => this next; case: (leqP i a); nia.
Qed.

Section Plan.
Variable P : plan.
Notation n' := (plan_n P).
Notation m' := (plan_m P).
Notation k' := (plan_k P).
Notation tol := (plan_tolerance P).

(** ** The computation *)

Definition points_at t := nth 0%Q (plan_beta P) (t - 1).
Definition unit_of := Qred (larger (1 - analysed P) (analysed P - points_at m')).
Definition value_at t := Qred ((points_at t - analysed P) / unit_of).
Definition rational_rho := inject_Z (nth 0%Z (binomials (n' - 1) m') (m' - 1)).
Definition rational_eta := ((Qnat m' - 1) / (Qnat n' - 1))%Q.
Definition rational_exposure := Qred
  (if plan_rankings P is Some N then inject_Z N * Qnat m' / Qnat n'
   else inject_Z (plan_r P) * plan_p P * rational_rho).

(** The first [j] budgets. *)
Definition budgets (u : nat -> Q) j :=
  let values := sort (fun x y => Qle_bool y x) (map u (range 1 m')) in
  let total := rational_rho in
  [seq let marked := binomials (i - 1) m' in
       let others := binomials (n' - i) m' in
       (Qsum (range 0 (m' - 1))
          (fun t => nth 0 values t * (inject_Z (nth 0%Z marked t) * inject_Z (nth 0%Z others (m' - 1 - t)%N)))
        / total)%Q
  | i <- range 1 j].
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

Definition is_valid_plan := [&&
  [&& 2 <= m' <= n', tol < minn k' (n' - k'), Z.leb 1 (plan_r P) & Z.leb 0 (odflt 0%Z (plan_rankings P))]%N,
  [&& is_positive (plan_p P), Qle_bool (plan_p P) 1, Qeq_bool (points_at 1) 1 & Qle_bool 0 (points_at m')],
  all (fun j => all (fun i => Qle_bool (points_at j) (points_at i)) (range 1 j)) (range 1 m') &
  is_positive unit_of].

Definition centres_agree :=
  [|| Qeq_bool (plan_centre P) (analysed P), m' == n' | ~~ plan_rankings P && Qeq_bool (plan_p P) 1].

Definition accepts := [&& is_valid_plan, centres_agree &
  match plan_method P with
  | by_chernoff_pairs lambda nu mu_high mu_low theta1 theta2 theta3 =>
      accepts_chernoff_pairs lambda nu mu_high mu_low theta1 theta2 theta3
  | by_budgeted_chernoff lambda kappa => accepts_budgeted_chernoff lambda kappa
  end].

(** ** What it computes *)

Definition plan_design := if plan_rankings P is Some N then at_random (Z.to_nat N) else in_rounds.
#[local] Instance plan_setting : setting := rational_setting n' m' k' (Z.to_nat (plan_r P)) (plan_p P) (plan_beta P).

Section Valid.
Hypothesis P_valid : is_valid_plan.
Let c := Q2R (analysed P).
Let w := Q2R unit_of.

Lemma plan_setting_valid : valid plan_setting.
Proof.
case/and4P: P_valid => /and4P[m_ok tol_small /Z.leb_le r_pos _] numbers_ok falls _.
by apply: rational_setting_valid => //; lia.
Qed.

Let m_ok : (2 <= m' <= n')%N := m_range _ plan_setting_valid.

Let tol_small : (tol < minn k (n - k))%N.
Proof. by case/and4P: P_valid => /and4P[]. Qed.

Let w_pos : 0 < w.
Proof. by case/and4P: P_valid => _ _ _ /is_positiveP. Qed.

Lemma value_at_exact t : Q2R (value_at t) = scaled c w t.
Proof. by rewrite /value_at; to_reals. Qed.

Lemma rho_exact : Q2R rational_rho = rho.
Proof. by rewrite /rational_rho; to_reals; rewrite nth_binomials //; lia. Qed.

Lemma eta_exact : Q2R rational_eta = eta.
Proof. by rewrite /rational_eta; to_reals. Qed.

Lemma exposure_exact : Q2R rational_exposure = exposure plan_design.
Proof.
case/and4P: P_valid => /and4P[_ _ /Z.leb_le r_pos /Z.leb_le] + _ _ _; rewrite /rational_exposure /plan_design.
case: plan_rankings => [N|] N_ge0; to_reals; rewrite ?rho_exact /exposure.
- by rewrite (INR_IZR_INZ (Z.to_nat N)) Z2Nat.id.
- by rewrite (INR_IZR_INZ r) Z2Nat.id //; lia.
Qed.

Lemma budgets_exact u u' j : (forall t, Q2R (u' t) = u t) -> map Q2R (budgets u' j) = map (budget u) (range 1 j).
Proof.
move=> same; rewrite -map_comp; apply: eq_map => i; rewrite /comp; to_reals; rewrite rho_exact Q2R_sum.
congr (_ / _); apply: Sum_eq => t; rewrite mem_range => t_range; to_reals.
rewrite !nth_binomials; try lia; congr (_ * _).
rewrite -(eq_map same) (map_comp Q2R u') -(map_sort (leT' := fun x y => Qle_bool y x)); last first.
  by move=> x y; apply: Rleb_Q2R.
by elim: (sort _ _) (t) => [|x xs IH] [|l] //=; apply: Q2R_integer.
Qed.

Lemma mean_of_budgets_exact u u' j : (forall t, Q2R (u' t) = u t) -> Q2R (mean_of_budgets u' j) = mean_budget u j.
Proof.
move=> same; rewrite /mean_of_budgets; to_reals.
by rewrite Q2R_sum -(Sum_map Q2R _ id) (budgets_exact j same) Sum_map.
Qed.

Lemma cost_up_above lambda on_trailer on_leader theta1 theta2 theta3 :
  [/\ 0 < Q2R theta1, 0 < Q2R theta2 & 0 < Q2R theta3] ->
  pair_cost (scaled c w) (Q2R lambda) (Q2R on_trailer) (Q2R on_leader) (Q2R theta1) (Q2R theta2) (Q2R theta3) <=
  Q2R (cost_up lambda on_trailer on_leader theta1 theta2 theta3).
Proof.
case=> pos1 pos2 pos3; have eta_bounds := eta_range plan_setting_valid.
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
  have [/Rinv_0_lt_compat + _] := p_range _ plan_setting_valid; have := Rinv_0_lt_compat _ theta_pos.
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
  rewrite /high; case: ifP => _; rewrite ?(mean_of_budgets_exact _ value_at_exact) ?value_at_exact.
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
have := exposure_exact; case/and4P: P_valid => /and4P[_ _ _ /Z.leb_le] + _ _ _; rewrite /errs_rarely /plan_design.
case: plan_rankings => [N N_ge0 _|_ exposure_eq].
- case/andP => /is_positiveP; set base := (1 + _)%Q => base_pos /is_within_sound within.
  have := exponent_le 1%Q 1%Q 1%Q; rewrite Q2R_integer => /(_ (And3 Rlt_0_1 Rlt_0_1 Rlt_0_1)) L_above.
  apply: errs_at_most_weaken (chernoff_at_random plan_setting_valid w_pos tol_small signs High_ok Low_ok L_above) _.
  rewrite (_ : 1 + _ = Q2R base); last by rewrite /base; to_reals.
  move: (within (INR (Z.to_nat N) * ln (Q2R base))); to_reals; rewrite -Rpower_pow //; apply.
  rewrite INR_IZR_INZ Z2Nat.id //; apply: Rmult_le_compat_l; first exact: IZR_le.
  have rounded := round_up_above (bits P) base.
  exact: Rle_trans (ln_mono _ _ base_pos rounded) (ln_up_above _ (Rlt_le_trans _ _ _ base_pos rounded)).
- case/and4P => /is_positiveP pos1 /is_positiveP pos2 /is_positiveP pos3 /is_within_sound; to_reals => within.
  have thetas_pos := And3 pos1 pos2 pos3.
  apply: errs_at_most_weaken
    (chernoff_in_rounds plan_setting_valid w_pos tol_small signs High_ok Low_ok thetas_pos) _.
  apply: within; rewrite exposure_eq; apply: Rmult_le_compat_l; last exact: exponent_le.
  exact: (exposure_ge0 plan_setting_valid in_rounds).
Qed.

Lemma budgeted_chernoff_sound lambda kappa : accepts_budgeted_chernoff lambda kappa -> errs_rarely.
Proof.
rewrite /accepts_budgeted_chernoff; set psi := round_up _ _; set factors := map _ (budgets _ _).
case/and4P => /Qle_boolP + /Qle_boolP + /Qle_boolP + /is_within_sound/(_ (Rle_refl _)); to_reals.
rewrite exposure_exact eta_exact => lambda_ge0 kappa_ge0 kappa_le1 within.
have unit_ok t : t \in range 1 m -> - w <= beta t - c <= w.
  rewrite mem_range => /(beta_range plan_setting_valid); rewrite /w /unit_of; to_reals.
  rewrite -/c (_ : beta m = Q2R (points_at m')) //.
  by rewrite /Rmax; case: Rle_dec; lra.
have psi_ok : bennett (Q2R lambda) <= Q2R psi.
  apply: Rle_trans (round_up_above _ _); have := exp_up_above (bits P) (2 * lambda).
  by rewrite /bennett; to_reals; lra.
apply: errs_at_most_weaken (budgeted plan_setting_valid (d := plan_design) w_pos unit_ok tol_small lambda_ge0
  (conj kappa_ge0 kappa_le1) psi_ok (first := fun j => Q2R (sum_up 50 (take j factors))) _) _; last first.
  by apply: Rle_trans within; rewrite Rmult_assoc Rmult_comm; apply: Rle_refl.
move=> j j_le; apply: Rle_trans (sum_up_above _ _); rewrite /factors -map_take Sum_map.
have -> : range 1 j = take j (range 1 n') by rewrite /range !subn1 take_iota (minn_idPl j_le).
rewrite -(Sum_map (budget _) _ (fun b => exp (_ * b))) map_take.
rewrite -(@budgets_exact _ (fun t => value_at t * value_at t)%Q); last first.
  by move=> t; to_reals; rewrite value_at_exact; lra.
rewrite -map_take Sum_map; elim: (take _ _) => [|b rest IH]; [exact: Rle_refl | apply: Rplus_le_compat IH].
by apply: Rle_trans (exp_up_above _ _); to_reals; rewrite exposure_exact; apply: Rle_refl.
Qed.

End Valid.

(** The reals are given apart, so that a theorem can show them as plain fractions. *)
Theorem plan_is_sound rate centre least_gap most_error points :
  [:: rate, centre, least_gap, most_error & points] =
    map Q2R [:: plan_p P, plan_centre P, plan_gap P, plan_error P & plan_beta P] ->
  accepts = true ->
  @count_errs_at_most
    {| n := n'; m := m'; k := k'; r := Z.to_nat (plan_r P); p := rate; beta t := nth 0 points (t - 1) |}
    plan_design centre tol least_gap most_error.
Proof.
case=> -> -> -> -> -> /and3P[P_valid agree accepted].
have -> : (fun t => nth 0 (map Q2R (plan_beta P)) (t - 1)) = listed (plan_beta P).
  apply: functional_extensionality => t; rewrite /listed.
  by elim: (plan_beta P) (t - 1)%N => [|x xs IH] [|j] //=; rewrite Q2R_integer.
have errs : count_errs_at_most plan_design (Q2R (analysed P)) tol (Q2R (plan_gap P)) (Q2R (plan_error P)).
  by case: plan_method accepted => > ; [apply: chernoff_pairs_sound | apply: budgeted_chernoff_sound].
case/orP: agree => [/Qeq_bool_eq/Qeq_eqR -> //|even].
apply: (proj2 (centre_is_immaterial_proof (plan_setting_valid P_valid) _ _ _)) errs.
case/orP: even => [/eqP|/andP[+ /Qeq_bool_eq/Qeq_eqR]]; first by left.
by rewrite /plan_design Q2R_integer; case: plan_rankings => //; right.
Qed.

End Plan.

(** Proves that a list of plain fractions is that of the same rational numbers. *)
Ltac same_numbers := repeat (apply: (f_equal2 cons); first by rewrite /Q2R /=; lra); reflexivity.
