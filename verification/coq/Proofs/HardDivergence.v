(** * The divergence between two hard models, and Proposition 3

    One inequality bounds each ranking's term by a multiple of the difference of its two tilts, which
    sums to 0, and a charge of the order of delta^2. A ranking is charged only if it is tilted and holds
    an item on which the two top sets disagree. For each such item those rankings number 2 m! h. *)

From Borda Require Import Statements.
From Borda.Proofs Require Export Divergence HardModel.
Set Implicit Arguments.
Unset Strict Implicit.

(** ** The inequality for one term *)

(** The factor that [kl_any_top_sets] has in delta, and the slope of the linear part. *)
Definition charge (delta : R) := delta ^ 2 / (1 - delta ^ 2).
Definition artanh (delta : R) := (ln (1 + delta) - ln (1 - delta)) / 2.

Section OneTerm.
Variable delta : R.
Hypothesis delta_range : 0 <= delta < 1.

Lemma charge_ge0 : 0 <= charge delta.
Proof. by apply: Rle_mult_inv_pos; nra. Qed.

Lemma ln_tilts_range : - charge delta <= ln (1 + delta) + ln (1 - delta) <= 0.
Proof.
have product_gt0 : 0 < 1 - delta ^ 2 by nra.
have -> : ln (1 + delta) + ln (1 - delta) = ln (1 - delta ^ 2) by rewrite -ln_mult; [congr ln|..]; lra.
split; last by have := ln_le_sub1 _ product_gt0; nra.
have -> : charge delta = / (1 - delta ^ 2) - 1 by rewrite /charge; field; lra.
by have := ln_le_sub1 _ (Rinv_0_lt_compat _ product_gt0); rewrite ln_Rinv //; lra.
Qed.

Lemma artanh_le_charge : delta * artanh delta <= charge delta.
Proof.
set odds := (1 + delta) / (1 - delta).
have odds_eq : odds * (1 - delta) = 1 + delta by rewrite /odds; field; lra.
have ln_odds : ln odds <= (odds - 1 / odds) / 2 by apply: ln_le_sinh; nra.
have -> : charge delta = delta * ((odds - 1 / odds) / 4) by rewrite /charge /odds; field; nra.
by rewrite /artanh -ln_quot -/odds; nra.
Qed.

(** Each of the two models tilts a ranking up, down or not at all: there are nine cases. *)
Lemma tilted_term_le (up down up' down' : bool)
    (t := indicator up - indicator down) (t' := indicator up' - indicator down') :
  ~~ (up && down) -> ~~ (up' && down') ->
  (1 + delta * t) * (ln (1 + delta * t) - ln (1 + delta * t')) <=
  artanh delta * (t - t') +
  charge delta * (indicator up + indicator down + (indicator up' + indicator down')).
Proof.
have tilt_up : 1 + delta * (1 - 0) = 1 + delta by lra.
have tilt_down : 1 + delta * (0 - 1) = 1 - delta by lra.
have no_tilt : 1 + delta * (0 - 0) = 1 by lra.
have := charge_ge0; have := ln_tilts_range; have := artanh_le_charge; rewrite /artanh {}/t {}/t'.
by case: up; case: down; case: up'; case: down' => //= *; rewrite ?tilt_up ?tilt_down ?no_tilt ?ln_1; nra.
Qed.

End OneTerm.

(** ** Summing over the rankings *)

Section TwoModels.
Context {s : setting}.
Hypothesis s_valid : valid s.

(** Indicators: that [v] is tilted either way, and that it holds a given item. *)
Definition tilted top v := fits top members_first v + fits top members_last v.
Definition occurs := points (fun=> 1).

Lemma tilted_ge0 top v : 0 <= tilted top v.
Proof. by apply: Rplus_le_le_0_compat; apply: indicator_ge0. Qed.

Lemma count_tilted_with top a : top \in subsets k items -> a \in items ->
  \sum_(v <- rankings m items) tilted top v * occurs a v =
  2 * tilted_count * if a \in top then INR q / INR k else INR (m - q) / INR (n - k).
Proof.
move=> top_in a_in; rewrite (Sum_eq (fun v _ => Rmult_plus_distr_r _ _ (occurs a v))) Sum_add.
rewrite !gathered_in_items //; [|by right|by left].
rewrite !side_points_blocks !Sum_const !size_range !subn1 !succnK /side_size.
by case: (a \in top) => /=; lra.
Qed.

Variables (delta : R) (A B : seq nat).
Hypothesis delta_range : 0 <= delta < 1.
Hypotheses (A_in : A \in subsets k items) (B_in : B \in subsets k items).

Definition disputed := [seq a <- items | (a \in A) != (a \in B)].

(** How many times the ranking [v] is charged. *)
Definition times_charged v := \sum_(a <- disputed) (tilted A v + tilted B v) * occurs a v.

Lemma Sum_times_charged : Sum (rankings m items) times_charged = INR (hamming A B) * (2 * INR m`! * h).
Proof.
rewrite Sum_exchange /hamming -size_filter; apply: Sum_eq_const => a.
rewrite mem_filter => /andP[a_disputed a_in].
rewrite (Sum_eq (fun v _ => Rmult_plus_distr_r _ _ (occurs a v))) Sum_add !count_tilted_with // h_by_count //.
have := k_gt0 s_valid; have := n_minus_k_gt0 s_valid; have := @m_fact_gt0 s.
by case: (a \in A) a_disputed; case: (a \in B) => // *; field; lra.
Qed.

Lemma charged_or_same_tilt v : {subset v <= items} ->
  tilted A v + tilted B v <= times_charged v \/ (0 <= times_charged v /\ tilt A v = tilt B v).
Proof.
move=> v_sub; have term_ge0 a : a \in disputed -> 0 <= (tilted A v + tilted B v) * occurs a v.
  by have := tilted_ge0 A v; have := tilted_ge0 B v; rewrite /occurs /points; case: (a \in v); lra.
case: (boolP (has (fun a => (a \in A) != (a \in B)) v)) => [/hasP[a a_in a_disputed]|/hasPn agree].
- left; apply: Rle_trans (term_le_Sum (x := a) _ term_ge0); last by rewrite mem_filter a_disputed v_sub.
  by rewrite /occurs /points a_in; lra.
- right; split; first exact: Sum_ge0.
  suff same : pattern A v = pattern B v by rewrite /tilt /fits same.
  by apply/eq_in_map => a /agree /negPn /eqP.
Qed.

Lemma ranking_term_le v : {subset v <= items} ->
  (1 + delta * tilt A v) * (ln (1 + delta * tilt A v) - ln (1 + delta * tilt B v)) <=
  artanh delta * (tilt A v - tilt B v) + charge delta * times_charged v.
Proof.
have charge_nonneg := charge_ge0 delta_range.
case/charged_or_same_tilt => [charged|[times_ge0 ->]]; last nra.
apply: Rle_trans (tilted_term_le delta_range (patterns_differ s_valid _) (patterns_differ s_valid _)) _.
exact/Rplus_le_compat_l/Rmult_le_compat_l.
Qed.

Lemma hard_term_le v : v \in rankings m items ->
  hard delta A v * ln (hard delta A v / hard delta B v) <=
  (artanh delta * (tilt A v - tilt B v) + charge delta * times_charged v) / INR m`!.
Proof.
case/rankingsP => // _ v_size /ranking_term_le term_le; have fact_pos := @m_fact_gt0 s.
have tilt_pos top : 0 < 1 + delta * tilt top v.
  by rewrite /tilt /fits; case: (_ == members_first); case: (_ == members_last) => /=; lra.
rewrite ln_quot; try exact: hard_gt0.
rewrite !hard_by_tilt // !ln_quot //.
by have := Rmult_le_compat_r _ _ _ (Rlt_le _ _ (Rinv_0_lt_compat _ fact_pos)) term_le; lra.
Qed.

Lemma hard_divergence_le :
  divergence (rankings m items) (hard delta A) (hard delta B) <= 2 * INR (hamming A B) * h * charge delta.
Proof.
apply: Rle_trans (Sum_le hard_term_le) _.
rewrite Sum_scale_r Sum_add !Sum_scale Sum_sub !Sum_tilt // Sum_times_charged.
by right; field; have := @m_fact_gt0 s; lra.
Qed.

Lemma hard_KL_le : KL (hard delta A) (hard delta B) <= 2 * INR (hamming A B) * INR r * p * h * charge delta.
Proof.
rewrite KL_by_rankings //; [|exact: hard_gt0|exact: hard_gt0|by apply: hard_is_model => //; lra].
have rp_ge0 : 0 <= INR r * p by have := r_gt0 s_valid; have := p_range _ s_valid; nra.
by have := Rmult_le_compat_l _ _ _ rp_ge0 hard_divergence_le; lra.
Qed.

End TwoModels.

Theorem kl_any_top_sets_proof : Statements.kl_any_top_sets.
Proof.
move=> s s_valid delta A B delta_range A_in B_in; split; last exact: hard_KL_le.
by apply: KL_finite => //; apply: hard_gt0.
Qed.

Theorem proposition_3_proof : Statements.proposition_3.
Proof.
move=> s s_valid delta a b delta_range a_in b_in a_neq_b.
have [finite bound] :=
  kl_any_top_sets_proof s_valid delta_range (star_in_subsets s_valid a_in) (star_in_subsets s_valid b_in).
split=> //; apply: Rle_trans bound _.
by rewrite hamming_star // a_neq_b muln1 [INR 2]/=; lra.
Qed.
