(** * The hard model of eq 59, and Lemma 6

    The model tilts the uniform law: up on the rankings with q members of [top] first, and down on
    those with q members last. The two patterns have equally many rankings, so the total stays 1.
    Counting the points in each shows that the true scores take two values, [g / rho * delta] apart. *)

From Borda Require Import Statements.
From Borda.Proofs Require Export Model Order Patterns.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma INR_fact_gt0 j : 0 < INR j`!.
Proof. exact/INR_gt0/fact_gt0. Qed.

Lemma INR_ffact_pred i j : (0 < j)%N -> INR (i ^_ j) = INR i * INR ((i - 1) ^_ (j - 1)).
Proof. by case: j => // j _; rewrite ffactnS INR_mul !subn1. Qed.

Lemma INR_bin_pred i j : (0 < i)%N -> (0 < j)%N -> INR 'C(i - 1, j - 1) = INR j * INR 'C(i, j) / INR i.
Proof.
case: j => // j /INR_gt0 i_gt0 _.
by rewrite -INR_mul -mul_bin_diag INR_mul !subn1 succnK; field; lra.
Qed.

Section HardModel.
Context {s : setting}.
Hypothesis s_valid : valid s.

(** ** The constants *)

Lemma q_bounds : [/\ 1 <= q, q < m, q <= k & m - q <= n - k]%N.
Proof. by have := m_range _ s_valid; have := k_range _ s_valid; rewrite /q; split; lia. Qed.

Lemma k_gt0 : 0 < INR k.
Proof. by apply: INR_gt0; have := k_range _ s_valid; lia. Qed.

Lemma n_minus_k_gt0 : 0 < INR (n - k).
Proof. by apply: INR_gt0; have := k_range _ s_valid; lia. Qed.

Lemma m_fact_gt0 : 0 < INR m`!.
Proof. exact: INR_fact_gt0. Qed.

(** The number of rankings with either pattern. *)
Definition tilted_count := INR (k ^_ q * (n - k) ^_ (m - q)).

(** What the first q places are worth beyond the last q. *)
Definition bonus := \sum_(t <- range 1 q) (beta t - beta (m - q + t)).

Lemma tilted_count_gt0 : 0 < tilted_count.
Proof. by apply: INR_gt0; rewrite muln_gt0 !ffact_gt0; case: q_bounds => _ _ -> ->. Qed.

Lemma g_by_count : g = tilted_count * bonus * (/ INR k + / INR (n - k)) / INR m`!.
Proof.
have [q_gt0 q_lt _ _] := q_bounds.
have n_split : INR n = INR k + INR (n - k) by rewrite -INR_add subnKC //; have := k_range _ s_valid; lia.
rewrite /g -/bonus /tilted_count INR_mul (@INR_ffact_pred k) // (@INR_ffact_pred (n - k)) ?subn_gt0 //.
rewrite n_split; field.
by have := k_gt0; have := n_minus_k_gt0; have := m_fact_gt0; lra.
Qed.

Lemma h_by_count : h = tilted_count * (INR q / INR k + INR (m - q) / INR (n - k)) / INR m`!.
Proof.
have [q_gt0 q_lt q_le rest_le] := q_bounds.
have bin_pos : 0 < INR 'C(m, q) by apply: INR_gt0; rewrite bin_gt0 ltnW.
have facts_pos : 0 < INR q`! /\ 0 < INR (m - q)`! by split; apply: INR_fact_gt0.
rewrite /h /tilted_count -!bin_ffact -(bin_fact (ltnW q_lt)) !INR_mul !INR_bin_pred; try lia.
by field; have := k_gt0; have := n_minus_k_gt0; lra.
Qed.

(** The terms of the bonus overlap, and together reach from the first place to the last. *)
Lemma bonus_ge : 1 - beta m <= bonus.
Proof.
have [q_gt0 q_lt _ _] := q_bounds.
have reach j : (j < q)%N ->
    1 - beta (m - q + j.+1) <= \sum_(t <- range 1 j.+1) (beta t - beta (m - q + t)).
  elim: j => [_ | j IH j_lt]; first by rewrite /= (beta_first _ s_valid); lra.
  have -> : range 1 j.+2 = range 1 j.+1 ++ [:: j.+2]
    by rewrite /range !subn1 !succnK -[j.+2]addn1 iotaD addn1.
  have overlap : beta (m - q + j.+1) <= beta j.+2 by apply: beta_falls => //; lia.
  by rewrite Sum_cat [Sum [:: _] _]/=; have := IH (ltnW j_lt); name_sums; lra.
by move: (reach (@q s).-1); rewrite prednK // subnK ?(ltnW q_lt) //; apply.
Qed.

Lemma g_gt0 : beta m < 1 -> 0 < g.
Proof.
move=> beta_varies; rewrite g_by_count; apply: Rdiv_lt_0_compat m_fact_gt0.
apply: Rmult_lt_0_compat; first by apply: Rmult_lt_0_compat tilted_count_gt0 _; have := bonus_ge; lra.
exact: Rplus_lt_0_compat (Rinv_0_lt_compat _ k_gt0) (Rinv_0_lt_compat _ n_minus_k_gt0).
Qed.

Lemma g_eq0 : 1 <= beta m -> g = 0.
Proof.
move=> beta_flat; have [_ q_lt _ _] := q_bounds.
suff bonus_eq0 : bonus = 0 by rewrite g_by_count bonus_eq0; lra.
apply: Sum_eq0 => t; rewrite mem_range => t_range.
have first_in : (1 <= t <= m)%N by lia.
have second_in : (1 <= m - q + t <= m)%N by lia.
by have := beta_range s_valid first_in; have := beta_range s_valid second_in; lra.
Qed.

Lemma g_ge0 : 0 <= g.
Proof. by case: (Rlt_le_dec (beta m) 1) => [/g_gt0 | /g_eq0]; lra. Qed.

Lemma h_gt0 : 0 < h.
Proof.
have [q_gt0 q_lt _ _] := q_bounds.
rewrite h_by_count; apply: Rdiv_lt_0_compat m_fact_gt0.
apply: Rmult_lt_0_compat tilted_count_gt0 _.
by apply: Rplus_lt_0_compat; apply: Rdiv_lt_0_compat; apply: INR_gt0; have := k_range _ s_valid; lia.
Qed.

(** ** The two patterns *)

(** The patterns of C1 and C2, and the sign with which eq 59 adds delta. *)
Definition members_first := blocks true q (m - q).
Definition members_last := blocks false (m - q) q.
Definition tilt top v := fits top members_first v - fits top members_last v.

Lemma size_members_first : size members_first = m.
Proof. by rewrite size_blocks; case: q_bounds; lia. Qed.

Lemma size_members_last : size members_last = m.
Proof. by rewrite size_blocks; case: q_bounds; lia. Qed.

Lemma patterns_differ bs : ~~ ((bs == members_first) && (bs == members_last)).
Proof.
have [q_gt0 q_lt _ _] := q_bounds; rewrite -subn_gt0 in q_lt.
case: eqP => //= ->; rewrite /members_first /members_last.
by case: (m - q)%N q_lt; case: q q_gt0.
Qed.

Lemma C1_as_pattern top v : size v = m -> C1 top v = (pattern top v == members_first).
Proof.
move=> v_size; rewrite pattern_blocks; last by case: q_bounds; lia.
by congr andb; apply: eq_all => a; case: (a \in top).
Qed.

Lemma C2_as_pattern top v : size v = m -> C2 top v = (pattern top v == members_last).
Proof.
move=> v_size; rewrite pattern_blocks; last by case: q_bounds; lia.
by congr andb; apply: eq_all => a; case: (a \in top).
Qed.

Lemma hard_by_tilt delta top v : size v = m -> hard delta top v = (1 + delta * tilt top v) / INR m`!.
Proof.
move=> v_size; rewrite /hard C1_as_pattern // C2_as_pattern // /tilt /fits; congr (_ / _).
have := patterns_differ (pattern top v).
by case: (_ == members_first); case: (_ == members_last) => //= _; lra.
Qed.

Lemma count_two_patterns top xs
    (ways := INR (count (fun a => a \in top) xs ^_ q * count (fun a => a \notin top) xs ^_ (m - q))) :
  uniq xs ->
  Sum (rankings m xs) (fits top members_first) = ways /\ Sum (rankings m xs) (fits top members_last) = ways.
Proof.
move=> xs_uniq; split; [rewrite -size_members_first | rewrite -size_members_last].
all: by rewrite count_pattern // !count_cat !count_nseq /= !mul1n !mul0n !addn0 !add0n.
Qed.

Lemma Sum_tilt top xs : uniq xs -> Sum (rankings m xs) (tilt top) = 0.
Proof. by rewrite Sum_sub => /(count_two_patterns top)[-> ->]; lra. Qed.

(** ** It is a model *)

Lemma hard_gt0 delta top : 0 <= delta < 1 -> forall v, 0 < hard delta top v.
Proof.
move=> delta_range v; apply: Rdiv_lt_0_compat m_fact_gt0.
by case: (C1 top v); case: (C2 top v); lra.
Qed.

Lemma hard_is_model delta top : 0 <= delta <= 1 -> is_model (hard delta top).
Proof.
move=> delta_range A A_in; have [A_uniq A_size _] := subsetsP items_uniq A_in.
split=> [v _|].
  by apply: Rle_mult_inv_pos m_fact_gt0; case: (C1 top v); case: (C2 top v); lra.
rewrite (Sum_eq (fun v v_in => hard_by_tilt delta top (size_ranking A_in v_in))).
rewrite Sum_scale_r Sum_add Sum_const Sum_scale size_permutations // -rankings_all A_size Sum_tilt //.
by field; have := m_fact_gt0; lra.
Qed.

(** ** Its scores *)

Section Scores.
Variable top : seq nat.
Hypothesis top_in : top \in subsets k items.

(** The number of items on the side of [top] where [a] is. *)
Definition side_size (a : nat) := if a \in top then INR k else INR (n - k).

Lemma gathered_in_items f bs a : a \in items -> bs = members_first \/ bs = members_last ->
  \sum_(v <- rankings m items) fits top bs v * points f a v =
  tilted_count * side_points (a \in top) f bs / side_size a.
Proof.
move=> a_in bs_cases.
have bs_size : size bs = m by case: bs_cases => ->; rewrite ?size_members_first ?size_members_last.
have bs_count : Sum (rankings m items) (fits top bs) = tilted_count.
  rewrite /tilted_count -(count_nonmembers top_in) -(count_members top_in).
  by have [first_count last_count] := count_two_patterns top items_uniq; case: bs_cases => ->.
have side_count : INR (count (fun b => (b \in top) == (a \in top)) items) = side_size a.
  rewrite /side_size -(count_nonmembers top_in) -(count_members top_in).
  by case: (a \in top); congr INR; apply: eq_count => b; case: (b \in top).
have side_gt0 : 0 < side_size a by rewrite /side_size; case: ifP => _; [apply: k_gt0 | apply: n_minus_k_gt0].
have := gathered_share top f bs items_uniq a_in.
rewrite /gathered bs_size bs_count side_count (Rmult_comm tilted_count) => <-.
by name_sums; field; lra.
Qed.

(** The non-members lose what the members gain, since all m places are worth the same in either pattern. *)
Lemma side_points_diff side :
  side_points side beta members_first - side_points side beta members_last =
  if side then bonus else - bonus.
Proof.
rewrite !side_points_blocks /bonus Sum_sub.
have : Sum (range 1 (q + (m - q))) beta = Sum (range 1 (m - q + q)) beta by rewrite addnC.
rewrite !Sum_range_add.
by case: side => /=; name_sums; lra.
Qed.

Lemma Sum_tilt_score a : a \in items ->
  \sum_(v <- rankings m items) tilt top v * score a v =
  tilted_count * (if a \in top then bonus else - bonus) / side_size a.
Proof.
move=> a_in; rewrite -side_points_diff.
rewrite (Sum_eq (fun v _ => Rmult_minus_distr_r (score a v) _ _)) Sum_sub.
by rewrite !(gathered_in_items beta a_in); [lra | right | left].
Qed.

(** Under the uniform law every item scores as item 1 does. *)
Lemma Sum_score_uniform a : a \in items ->
  Sum (rankings m items) (score a) = Sum (rankings m items) (score 1).
Proof.
move=> a_in; have one_in : 1%N \in items by move: a_in; rewrite !mem_items; lia.
by rewrite (Sum_rankings_swap _ _ items_uniq one_in a_in); apply: Sum_eq => v _; apply: score_swap.
Qed.

Lemma tau_hard delta a : a \in items ->
  tau (hard delta top) a =
  (Sum (rankings m items) (score 1) +
   delta * (tilted_count * (if a \in top then bonus else - bonus) / side_size a)) / INR m`! / rho.
Proof.
move=> a_in; rewrite tau_by_rankings -Sum_tilt_score // -(Sum_score_uniform a_in); congr (_ / _).
rewrite -Sum_scale -Sum_add /Rdiv -Sum_scale_r.
by apply: Sum_eq => v /rankingsP[//|_ v_size _]; rewrite hard_by_tilt //; lra.
Qed.

Lemma hard_two_values delta : exists low, forall a, a \in items ->
  tau (hard delta top) a = if a \in top then low + g / rho * delta else low.
Proof.
exists ((Sum (rankings m items) (score 1) - delta * tilted_count * bonus / INR (n - k)) / INR m`! / rho).
move=> a a_in; rewrite tau_hard // g_by_count /side_size.
by case: (a \in top); lra.
Qed.

(** ** Lemma 6, for any top set and any gap that straddles place k *)

Variable delta : R.
Hypothesis delta_ge0 : 0 <= delta.

Lemma hard_lead_ge0 : 0 <= g / rho * delta.
Proof. exact: Rmult_le_pos (Rle_mult_inv_pos _ _ g_ge0 (rho_gt0 s_valid)) delta_ge0. Qed.

Lemma hard_is_top : is_top (tau (hard delta top)) top.
Proof.
have [low values] := hard_two_values delta.
by apply: (two_values_top top_in values); have := hard_lead_ge0; lra.
Qed.

Definition gap_between (i j : nat) (M : model) := highest (tau M) i - highest (tau M) j.

Lemma hard_gap_between i j : (1 <= i <= k)%N -> (k < j <= n)%N ->
  gap_between i j (hard delta top) = g / rho * delta.
Proof.
move=> i_range j_range; have [low values] := hard_two_values delta.
have low_le : low <= low + g / rho * delta by have := hard_lead_ge0; lra.
by rewrite /gap_between (two_values_high top_in values) // (two_values_low top_in values) //; lra.
Qed.

Lemma hard_gap : gap (hard delta top) = g / rho * delta.
Proof. by apply: hard_gap_between; have := k_range _ s_valid; lia. Qed.

End Scores.

(** ** The top sets of Section VII *)

Lemma star_in_subsets a : a \in range k n -> star a \in subsets k items.
Proof.
move=> a_in; have k_bounds := k_range _ s_valid.
have items_eq : items = range 1 (k - 1) ++ range k n.
  by rewrite /items /range !subSS !subn0 -{2}(subnKC (proj1 (andP k_bounds))) -iotaD; congr iota; lia.
rewrite mem_subsets size_rcons size_range; apply/andP; split; last lia.
by rewrite items_eq /star -cats1 cat_subseq ?sub1seq.
Qed.

Lemma hamming_star a b : a \in range k n -> b \in range k n -> hamming (star a) (star b) = (2 * (a != b))%N.
Proof.
move=> a_in b_in; rewrite (hamming_same_size (star_in_subsets a_in) (star_in_subsets b_in)).
rewrite !mem_range in a_in b_in; have k_bounds := k_range _ s_valid.
rewrite (@eq_count _ _ (fun x => (a != b) && (x == a))) => [|x]; last first.
  by rewrite !mem_rcons !inE mem_range; lia.
case: (a != b); last by rewrite count_pred0.
by rewrite (count_uniq_mem a items_uniq) mem_items; lia.
Qed.

End HardModel.

Theorem lemma_6_proof : Statements.lemma_6.
Proof.
move=> s s_valid delta a delta_range /(star_in_subsets s_valid) star_in; split.
- exact: hard_is_model.
- by apply: hard_is_top => //; lra.
- by apply: hard_gap => //; lra.
Qed.

(** D is a mean of [2 (1 - beta m)^2] and 1, with the weights [m - 1] and [n - m]. *)
Lemma D_le2 s : valid s -> D <= 2.
Proof.
move=> s_valid; have /andP[/INR_leq /= m_ge2 /INR_leq m_le] := m_range _ s_valid.
have square_le1 : (1 - beta m) ^ 2 <= 1 by have := beta_last_range s_valid; nra.
apply: (Rmult_le_reg_r (INR n - 1)); first lra.
have -> : D * (INR n - 1) = 2 * (1 - beta m) ^ 2 * (INR m - 1) + (INR n - INR m) by rewrite /D; field; lra.
nra.
Qed.

Theorem constants_are_defined_proof : Statements.constants_are_defined.
Proof.
move=> s s_valid; split.
- exact: rho_gt0.
- exact: h_gt0.
- exact: ln_n_gt0.
- by have := D_le2 s_valid; lra.
- exact: q_bounds.
Qed.
