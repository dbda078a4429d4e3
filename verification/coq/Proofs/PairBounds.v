(** * The chance that one item catches up with a better one

    Let the true score of [a] exceed that of [b] by the threshold. The difference of their totals is a
    sum of independent terms, one for each slot, with a negative mean. Hoeffding's inequality bounds
    the chance that it reaches 0 as in Proposition 1, and Chernoff's method as in Proposition 2. Both
    need only the number of subsets that hold [a], [b] or both. *)

From Borda.Proofs Require Export Model Concentration.
Set Implicit Arguments.
Unset Strict Implicit.

Section Pair.
Context {s : setting}.
Hypothesis s_valid : valid s.
Variables a b : nat.
Hypotheses (a_in : a \in items) (b_in : b \in items).

(** ** Counting subsets *)

Lemma Sum_by_membership_binomial (f : bool -> bool -> R) : b != a -> f false false = 0 ->
  \sum_(A <- subsets m items) f (a \in A) (b \in A) =
  INR 'C(n - 2, m - 2) * f true true + INR 'C(n - 2, (m - 2).+1) * (f true false + f false true).
Proof.
move=> b_neq f_neither; have {1}-> : m = (m - 2).+2 by have := m_range _ s_valid; lia.
rewrite (Sum_subsets_by_pair _ items_uniq a_in b_in b_neq); last by move=> A B /perm_mem same; rewrite !same.
have others_size : size (rem b (rem a items)) = (n - 2)%N.
  by rewrite !size_rem ?size_items ?subn2 // mem_rem_uniq //; apply/andP.
rewrite -others_size -!size_subsets -[RHS]Rplus_0_r; congr (_ + _ + _).
- by apply: Sum_eq_const => A _; rewrite !inE !eqxx orbT.
- apply: Sum_eq_const => A /(subset_of_others items_uniq)[_ _ /negbTE a_out /negbTE b_out].
  by rewrite !inE !eqxx a_out b_out (eq_sym a) (negbTE b_neq).
- by apply: Sum_eq0 => A /(subset_of_others items_uniq)[_ _ /negbTE -> /negbTE ->].
Qed.

(** Of the [rho] subsets that hold one item, a share (m - 1) / (n - 1) hold a given other. *)
Lemma subsets_with_both : INR 'C(n - 2, m - 2) = rho * ((INR m - 1) / (INR n - 1)).
Proof.
have m_bounds := m_range _ s_valid; have n_large := n_ge2 s_valid.
have : ((n - 1) * 'C(n - 2, m - 2) = (m - 1) * 'C(n - 1, m - 1))%N.
  have -> : (m - 1 = (m - 2).+1)%N by lia.
  by rewrite -mul_bin_diag -subnS.
move/(f_equal INR); rewrite !INR_mul !INR_sub -/rho ?[INR 1]/=; try lia.
by move=> absorption; apply: (Rmult_eq_reg_l (INR n - 1)); [rewrite absorption; field|]; lra.
Qed.

Lemma subsets_with_one : INR 'C(n - 2, (m - 2).+1) = rho * ((INR n - INR m) / (INR n - 1)).
Proof.
have m_bounds := m_range _ s_valid; have n_large := n_ge2 s_valid.
have pascal : INR 'C(n - 2, (m - 2).+1) = rho - INR 'C(n - 2, m - 2).
  rewrite /rho; have [-> ->] : (n - 1 = (n - 2).+1 /\ m - 1 = (m - 2).+1)%N by lia.
  by rewrite binS INR_add; lra.
by rewrite pascal subsets_with_both; field; lra.
Qed.

Lemma Sum_by_membership (f : bool -> bool -> R) : b != a -> f false false = 0 ->
  \sum_(A <- subsets m items) f (a \in A) (b \in A) =
  rho * (f true true * (INR m - 1) + (f true false + f false true) * (INR n - INR m)) / (INR n - 1).
Proof.
move=> b_neq f_neither; rewrite Sum_by_membership_binomial // subsets_with_both subsets_with_one.
by have n_large := n_ge2 s_valid; field; lra.
Qed.

(** ** The gain of [b] on [a] *)

Definition gain (v : ranking) := score b v - score a v.
Definition catches_up (x : sample) := W x a <=? W x b.

Lemma gain_unobserved : gain [::] = 0.
Proof. by rewrite /gain /score /=; lra. Qed.

Lemma catches_up_gain x : catches_up x -> 0 <= Sum x gain.
Proof. by move/RlebP; rewrite Sum_sub !W_as_Sum; name_sums; lra. Qed.

(** The gain in a slot lies in an interval that depends on which of the two its subset holds. *)
Definition least_gain (has_a has_b : bool) := if has_a && has_b then beta m - 1 else - indicator has_a.
Definition gain_width (has_a has_b : bool) :=
  if has_a && has_b then 2 * (1 - beta m) else indicator (has_a || has_b).

Lemma gain_range A v (lo := least_gain (a \in A) (b \in A)) :
  A \in subsets m items -> v \in outcomes A -> lo <= gain v <= lo + gain_width (a \in A) (b \in A).
Proof.
move=> A_in; have beta_bounds := beta_last_range s_valid; rewrite /lo /least_gain /gain_width.
case/predU1P => [->|v_in].
- by rewrite gain_unobserved; case: (a \in A); case: (b \in A) => /=; lra.
- have := score_range s_valid a A_in v_in; have := score_range s_valid b A_in v_in.
  by rewrite /gain; case: (a \in A); case: (b \in A) => /=; lra.
Qed.

Lemma gain_bounded A : A \in subsets m items ->
  forall v, v \in permutations A -> - indicator (a \in A) <= gain v <= 1.
Proof.
move=> A_in v v_in; have beta_bounds := beta_last_range s_valid.
have := score_range s_valid a A_in v_in; have := score_range s_valid b A_in v_in.
by rewrite /gain; case: (a \in A); case: (b \in A) => /=; lra.
Qed.

Variables (M : model) (alpha : R).
Hypotheses (M_model : is_model M) (alpha_gt0 : 0 < alpha).
Hypothesis a_leads : threshold alpha <= tau M a - tau M b.

Let lead := threshold alpha.
Let mean_gain A := mean (permutations A) M gain.

Let lead_gt0 : 0 < lead.
Proof. exact: threshold_gt0. Qed.

Let b_neq : b != a.
Proof. by apply/eqP => b_eq; move: a_leads; rewrite b_eq -/lead; lra. Qed.

Lemma lead_squared : INR r * p * rho * lead ^ 2 = alpha ^ 2 * ln (INR n).
Proof.
have observed := observations_gt0 s_valid.
rewrite Rpow_mult_distr pow2_sqrt; last exact/Rlt_le/Rdiv_lt_0_compat/observed/ln_n_gt0.
by move: (INR r * p * rho) observed => N N_gt0; field; lra.
Qed.

Lemma total_mean_gain : Sum (subsets m items) mean_gain <= - rho * lead.
Proof.
have rho_pos := rho_gt0 s_valid.
have -> : Sum (subsets m items) mean_gain = rho * (tau M b - tau M a).
  rewrite /mean_gain; under Sum_eq => A _ do rewrite mean_sub.
  by rewrite Sum_sub !tau_by_subsets //; name_sums; field; lra.
by rewrite /lead; nra.
Qed.

(** ** By Hoeffding's inequality *)

Lemma total_squared_width :
  \sum_(A <- slots) gain_width (a \in A) (b \in A) ^ 2 = 2 * INR r * rho * D.
Proof.
have n_large := n_ge2 s_valid.
by rewrite Sum_slots (@Sum_by_membership (fun x y => gain_width x y ^ 2)) // /gain_width /D /=; field; lra.
Qed.

Lemma mean_gain_of_sample :
  \sum_(A <- slots) mean (outcomes A) (entry_chance M) gain <= - (INR r * p * rho * lead).
Proof.
rewrite Sum_slots (Sum_eq (g := fun A => p * mean_gain A)); last first.
  by move=> A A_in; rewrite mean_outcomes // gain_unobserved /mean_gain; lra.
have rp_ge0 : 0 <= INR r * p by have := r_gt0 s_valid; have := p_range _ s_valid; nra.
by rewrite Sum_scale; have := Rmult_le_compat_l _ _ _ rp_ge0 total_mean_gain; name_sums; lra.
Qed.

Theorem catch_up_hoeffding : 0 < D ->
  probability samples (chance M) catches_up <= INR n ^^ (- (alpha ^ 2 * p / D)).
Proof.
move=> D_gt0; have r_pos := r_gt0 s_valid; have rho_pos := rho_gt0 s_valid.
apply: Rle_trans (hoeffding (slot_distribution s_valid M_model) (f := gain) (t := INR r * p * rho * lead)
  (lo := fun A => least_gain (a \in A) (b \in A)) (width := fun A => gain_width (a \in A) (b \in A))
  _ _ _ _ _) _; rewrite ?total_squared_width.
- by have := observations_gt0 s_valid; nra.
- by repeat apply: Rmult_lt_0_compat => //; lra.
- move=> A; have := beta_last_range s_valid.
  by rewrite /gain_width; case: (a \in A); case: (b \in A) => /=; lra.
- by move=> A /mem_slots A_in v; apply: gain_range.
- by move=> x /catches_up_gain; have := mean_gain_of_sample; name_sums; lra.
- apply: exp_mono; right.
  by transitivity (- p / D * (alpha ^ 2 * ln (INR n))); [rewrite -lead_squared|]; field; lra.
Qed.

(** ** By Chernoff's method, for p <= 1 / 2 *)

Lemma subsets_with_a : \sum_(A <- subsets m items) indicator (a \in A) = rho.
Proof.
have n_large := n_ge2 s_valid.
by rewrite (@Sum_by_membership (fun x _ => indicator x)) //=; field; lra.
Qed.

Lemma lead_le1 : lead <= 1.
Proof.
have : -1 * rho <= - rho * lead; last by have := rho_gt0 s_valid; nra.
apply: Rle_trans total_mean_gain; rewrite -subsets_with_a -Sum_scale; apply: Sum_le => A A_in.
by apply: (mean_ge_const (M_model A_in)) => v /(gain_bounded A_in); case: (a \in A) => /=; lra.
Qed.

Lemma slot_mgf d A (odds := d / (1 - d)) : p <= 1 / 2 -> 0 <= d < 1 -> A \in subsets m items ->
  mgf (outcomes A) (entry_chance M) gain (- ln (1 - d)) <=
  exp (p * (odds - d - p * d ^ 2 / 2) * indicator (a \in A) + p * odds * mean_gain A).
Proof.
move=> p_small d_range A_in; have p_bounds : 0 < p <= 1 / 2 by have := p_range _ s_valid; lra.
rewrite /mgf mean_outcomes // gain_unobserved Rmult_0_r exp_0 Rmult_1_r.
case: (a \in A) (gain_bounded A_in) => gain_bounds; rewrite [indicator _]/=.
- by rewrite Rmult_1_r; apply: (thinned_mgf_signed (M_model A_in)) => // v /gain_bounds /=; lra.
- rewrite Rmult_0_r Rplus_0_l.
  by apply: (thinned_mgf_nonneg (M_model A_in)) => // v /gain_bounds /=; lra.
Qed.

Lemma catch_up_at_parameter d (odds := d / (1 - d)) : p <= 1 / 2 -> 0 <= d < 1 ->
  probability samples (chance M) catches_up <=
  exp (INR r * p * rho * (odds - d - p * d ^ 2 / 2 - odds * lead)).
Proof.
move=> p_small d_range; have l_ge0 : 0 <= - ln (1 - d) by have := ln_le_sub1 (1 - d); lra.
have mgf_le A (A_in : A \in slots) := slot_mgf p_small d_range (mem_slots A_in).
apply: Rle_trans (chernoff (slot_distribution s_valid M_model) l_ge0 catches_up_gain mgf_le) _.
apply: exp_mono; rewrite Sum_slots Sum_add !Sum_scale subsets_with_a -/odds.
have weight_ge0 : 0 <= INR r * p * odds.
  apply: Rmult_le_pos; last by apply: Rle_mult_inv_pos; lra.
  by have := r_gt0 s_valid; have := p_range _ s_valid; nra.
by have := Rmult_le_compat_l _ _ _ weight_ge0 total_mean_gain; name_sums; lra.
Qed.

Theorem catch_up_chernoff : p <= 1 / 2 ->
  probability samples (chance M) catches_up <= INR n ^^ (- (alpha ^ 2 / (4 - 2 * p))).
Proof.
move=> p_small; have [p_gt0 _] := p_range _ s_valid; pose d := lead / (2 - @p s).
have lead_eq : lead = d * (2 - p) by rewrite /d; field; lra.
have d_range : 0 <= d < 1 by have := lead_le1; nra.
apply: Rle_trans (catch_up_at_parameter p_small d_range) _; apply: exp_mono.
have -> : - (alpha ^ 2 / (4 - 2 * p)) * ln (INR n) = INR r * p * rho * (- d ^ 2 * (2 - p) / 2).
  by transitivity (- (alpha ^ 2 * ln (INR n)) / (4 - 2 * p)); [|rewrite -lead_squared lead_eq]; field; lra.
apply: Rmult_le_compat_l; first exact/Rlt_le/observations_gt0.
set odds := d / (1 - d); have odds_def : odds * (1 - d) = d by rewrite /odds; field; lra.
have d_le_odds : d <= odds by nra.
have excess_ge0 : 0 <= (odds - d) * d by nra.
by rewrite lead_eq; nra.
Qed.

End Pair.
