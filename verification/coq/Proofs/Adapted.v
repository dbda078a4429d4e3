(** * Ville's inequality for adapted series

    Each bet may depend on the past. If none has an edge given the past, the wealth ever reaches T with
    a chance of at most 1/T. The proof is by induction on the visits that are left. *)

From Coq Require Import Classical.
From Borda Require Export LiveDefinitions.
From Borda.Proofs Require Export Subsets Ville.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma size_choices_nseq T (xs : seq T) j : size (choices (nseq j xs)) = expn (size xs) j.
Proof. by elim: j => //= j IH; rewrite size_allpairs IH expnS. Qed.

Lemma count_holding j xs a : uniq xs -> a \in xs ->
  count (fun A : seq nat => a \in A) (subsets j.+1 xs) = 'C((size xs).-1, j).
Proof.
move=> xs_uniq a_in; apply: INR_eq; rewrite -Sum_count (Sum_subsets_perm _ xs_uniq (perm_to_rem a_in)); last first.
  by move=> A B /perm_mem ->.
rewrite /= Sum_cat Sum_map (@Sum_eq_const _ _ _ 1) => [|A _]; last by rewrite mem_head.
rewrite Sum_eq0 => [|A /(subsetsP (rem_uniq a xs_uniq))[_ _ A_sub]].
  by rewrite size_subsets size_rem // Rmult_1_r Rplus_0_r.
by rewrite (contraFF (A_sub a)) // mem_rem_uniqF.
Qed.

Section Adapted.
Context {s : setting} {z : live_study}.
Hypotheses (s_valid : valid s) (z_valid : valid_live z).
Implicit Types (past : history reply) (v : visit reply) (P Q : history reply -> Prop).

Lemma count_showing a : a \in items -> count (fun A : seq nat => a \in A) (subsets m items) = 'C(n - 1, m - 1).
Proof.
move=> a_in; rewrite !subn1 -size_items -(count_holding _ _ a_in) // prednK //.
by have := m_range _ s_valid; lia.
Qed.

(** ** The next visit *)

Lemma deals_gt0 past answered : 0 < INR (size (deals past answered)).
Proof.
apply: INR_gt0; rewrite size_choices_nseq expn_gt0 size_filter -has_count; apply/orP; left.
have /hasP[a a_in a_active] := some_active z_valid past.
have /hasP[A A_in shows] : has (fun A : seq nat => a \in A) (subsets m items).
  by rewrite has_count count_showing // bin_gt0; have := m_range _ s_valid; lia.
by apply/hasP; exists A => //; apply/hasP; exists a.
Qed.

Lemma deals_distribution past answered :
  is_distribution (deals past answered) (fun=> / INR (size (deals past answered))).
Proof.
have size_pos := deals_gt0 past answered; split=> [_ _|]; first exact/Rlt_le/Rinv_0_lt_compat.
by rewrite Sum_const; apply: Rinv_r; apply: Rgt_not_eq.
Qed.

Lemma next_meanE past f : next_mean past f =
  mean (range 0 per_judge) (turnout past) (fun answered =>
    mean (deals past answered) (fun=> / INR (size (deals past answered))) (fun sheets =>
      mean replies (reply_odds past sheets) (fun x => f (sheets, x)))).
Proof. by []. Qed.

Lemma next_mean_le past f g : (forall v, f v <= g v) -> next_mean past f <= next_mean past g.
Proof.
move=> f_le; apply: (mean_le (turnout_range z_valid past)) => answered _.
apply: (mean_le (deals_distribution past answered)) => sheets _.
exact: (mean_le (reply_range z_valid past sheets)).
Qed.

Lemma next_mean_const past c : next_mean past (fun=> c) = c.
Proof.
rewrite next_meanE -[RHS](mean_const (turnout_range z_valid past)); apply: mean_eq => answered _.
rewrite -[RHS](mean_const (deals_distribution past answered)); apply: mean_eq => sheets _.
exact: (mean_const (reply_range z_valid past sheets)).
Qed.

Lemma next_mean_add past f g : next_mean past (fun v => f v + g v) = next_mean past f + next_mean past g.
Proof. by do 3!(rewrite -Sum_add; apply: Sum_eq => ? _; rewrite -Rmult_plus_distr_l; congr (_ * _)). Qed.

Lemma next_mean_scale past c f : next_mean past (fun v => c * f v) = c * next_mean past f.
Proof. by rewrite !next_meanE -[RHS]mean_scale; do 2!(apply: mean_eq => ? _; rewrite -[RHS]mean_scale). Qed.

Lemma next_mean_Sum past (js : seq nat) f :
  next_mean past (fun v => \sum_(j <- js) f j v) = \sum_(j <- js) next_mean past (f j).
Proof. by elim: js => /= [|j js <-]; [apply: next_mean_const | apply: next_mean_add]. Qed.

(** ** Later visits *)

Lemma mean_ahead_le visits past f g : (forall h, f h <= g h) -> mean_ahead visits past f <= mean_ahead visits past g.
Proof. by move=> f_le; elim: visits past => //= later IH past; apply: next_mean_le. Qed.

Lemma mean_ahead_le_const visits past f c : (forall h, f h <= c) -> mean_ahead visits past f <= c.
Proof.
by move=> f_le; elim: visits past => //= later IH past; rewrite -(next_mean_const past c); apply: next_mean_le.
Qed.

Lemma mean_ahead_Sum visits past (js : seq nat) f :
  mean_ahead visits past (fun h => \sum_(j <- js) f j h) <= \sum_(j <- js) mean_ahead visits past (f j).
Proof.
elim: visits past => /= [|later IH] past; first exact: Rle_refl.
by rewrite -(next_mean_Sum past js (fun j v => mean_ahead later (v :: past) (f j))); apply: next_mean_le.
Qed.

Lemma live_chance_some (js : seq nat) P (Q : nat -> history reply -> Prop) :
  (forall past, P past -> exists2 j, j \in js & Q j past) -> live_chance P <= \sum_(j <- js) live_chance (Q j).
Proof.
move=> covered; apply: Rle_trans (mean_ahead_Sum _ _ js (fun j past => truth (Q j past))).
apply: mean_ahead_le => past; have terms_ge0 j : j \in js -> 0 <= truth (Q j past).
  by case: (truthP (Q j past)) => -[_ ->]; lra.
case: (truthP (P past)) => [[/covered[j j_in holds] ->]|[_ ->]]; last exact: Sum_ge0.
by apply: Rle_trans (term_le_Sum j_in terms_ge0); case: (truthP (Q j past)) => -[? ->] //; lra.
Qed.

(** ** The inequality *)

Definition has_reached (T : R) (V : history reply -> R) past := exists ago, T <= V (drop ago past).

Lemma adapted_ville T V : 0 < T -> (forall past, 0 <= V past) ->
  (forall past, next_mean past (fun v => V (v :: past)) <= V past) ->
  live_chance (has_reached T V) <= / T * V [::].
Proof.
move=> T_pos V_ge0 V_falls; have inverse_pos := Rinv_0_lt_compat _ T_pos.
have inverse : / T * T = 1 by field; lra.
have : has_reached T V [::] -> T <= V [::] by case.
rewrite /live_chance; elim: judges [::] => [|later IH] past only_now.
  by rewrite /=; case: (truthP (has_reached T V past)) (V_ge0 past) => [[/only_now ? ->]|[_ ->]]; nra.
case: (classic (has_reached T V past)) => [/only_now rich|not_yet].
  by apply: mean_ahead_le_const => h; case: (truthP (has_reached T V h)) => -[_ ->]; nra.
apply: Rle_trans (Rmult_le_compat_l _ _ _ (Rlt_le _ _ inverse_pos) (V_falls past)).
rewrite -next_mean_scale; apply: next_mean_le => v; apply: IH => -[[|ago]] // reached.
by case: not_yet; exists ago.
Qed.

Lemma live_luck_is_rare share d : 0 < share -> (forall past v, -1 <= d past v) ->
  (forall past, next_mean past (d past) <= 0) -> live_chance (has_reached (/ share) (live_wealth d)) <= share.
Proof.
move=> share_pos d_bounded no_edge.
have growth_ge0 i past : i \in range 1 live_bets -> 0 <= live_growth (live_stake i) d past.
  case/(live_bet_range z_valid) => stake_range _; elim: past => /= [|v past IH]; first lra.
  by apply: Rmult_le_pos => //; have := d_bounded past v; nra.
apply: Rle_trans (adapted_ville (Rinv_0_lt_compat _ share_pos) _ _) _ => [past|past|].
- by apply: Sum_ge0 => i /[dup] /(live_bet_range z_valid)[_ ?] /(growth_ge0 _ past); nra.
- rewrite (next_mean_Sum past _ (fun i v => live_weight i * live_growth (live_stake i) d (v :: past))).
  apply: Sum_le => i /[dup] /(live_bet_range z_valid)[stake_range weight_ge0] /(growth_ge0 _ past) so_far.
  rewrite /= !next_mean_scale next_mean_add next_mean_const next_mean_scale; apply: Rmult_le_compat_l => //.
  have : live_stake i * next_mean past (d past) <= 0 by have := no_edge past; nra.
  by nra.
- rewrite Rinv_inv /live_wealth /= Sum_scale_r.
  by have := live_weight_total z_valid; name_sums; nra.
Qed.

End Adapted.
