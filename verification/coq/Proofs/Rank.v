(** * The guarantee of `rank`

    A union bound over four lists of bets, all fixed in advance. If none is lucky, nothing said is wrong. *)

From Coq Require Import Classical.
From Borda Require Import Statements.
From Borda.Proofs Require Import Order Evidence Covering.
Set Implicit Arguments.
Unset Strict Implicit.

Section Rank.
Context {s : setting} {u : study}.
Hypotheses (s_valid : valid s) (u_valid : valid_study u).
Variables T_band T_pair T_weakest T_rest : R.

(** ** A true order, counted from 0 *)

Definition item_at (i : nat) := nth 0%N (by_score merit) i.

Lemma item_at_in i : (i < n)%N -> item_at i \in items.
Proof. by move=> i_lt; rewrite -(perm_mem (by_score_perm merit)) mem_nth ?size_by_score. Qed.

Lemma item_at_onto a : a \in items -> exists2 i, (i < n)%N & item_at i = a.
Proof. by rewrite -(perm_mem (by_score_perm merit)) -(size_by_score merit) => /(nthP 0%N). Qed.

Lemma item_at_inj i j : (i < n)%N -> (j < n)%N -> item_at i = item_at j -> i = j.
Proof. by move=> i_lt j_lt /eqP; rewrite nth_uniq ?size_by_score ?sort_uniq ?items_uniq // => /eqP. Qed.

Lemma merit_falls i j : (i <= j < n)%N -> merit (item_at j) <= merit (item_at i).
Proof. by move=> i_le; rewrite -!highest_by_score; [apply: highest_falls|..]; lia. Qed.

Lemma count_positions top : top \in subsets k items -> count (fun i => item_at i \in top) (iota 0 n) = k.
Proof.
move=> /count_members <-; rewrite -(permP (by_score_perm merit)).
by rewrite -[in RHS](mkseq_nth 0%N (by_score merit)) count_map size_by_score.
Qed.

(** ** The luck that could mislead *)

Definition luck_in_bands run := exists2 a, a \in items & band_luck T_band a run.
Definition luck_in_pairs run :=
  exists2 a, a \in items & exists2 b, b \in rem a items & pair_luck T_pair a b run.
Definition luck_at_cut run :=
  pair_luck T_weakest (item_at k.-1) (item_at k) run \/ pair_luck T_weakest (item_at k) (item_at k.-1) run.
Definition luck_at_distance d run :=
  exists2 i, i \in iota 0 (n - d) & pair_luck T_rest (item_at (i + d)) (item_at i) run.
Definition luck_nearby run := luck_at_distance 1 run \/ luck_at_distance 2 run.

Definition any_luck run := (luck_in_bands run \/ luck_in_pairs run) \/ (luck_at_cut run \/ luck_nearby run).

Lemma any_luck_is_rare : 0 < T_band -> 0 < T_pair -> 0 < T_weakest -> 0 < T_rest ->
  chance_that any_luck <=
  2 * INR n / T_band + INR n * (INR n - 1) / T_pair + (2 / T_weakest + (2 * INR n - 3) / T_rest).
Proof.
move=> band_pos pair_pos weakest_pos rest_pos; have k_bounds := k_range s s_valid.
have at_distance d : (d <= n)%N -> chance_that (luck_at_distance d) <= (INR n - INR d) * / T_rest.
  move=> d_le; rewrite -INR_sub // -(size_iota 0 (n - d)).
  apply: (chance_some u_valid) => i /[!mem_iota] i_lt.
  by apply: pair_luck_is_rare => //; apply: item_at_in; lia.
apply: (chance_either u_valid); apply: (chance_either u_valid).
- apply: Rle_trans (chance_some u_valid (fun a => band_luck_is_rare u_valid (a := a) band_pos)) _.
  by rewrite size_items; lra.
- rewrite /Rdiv Rmult_assoc -{1}size_items; apply: (chance_some u_valid) => a a_in.
  have -> : INR n - 1 = INR (size (rem a items)) by rewrite size_rem // size_items -subn1 INR_sub //; lia.
  by apply: (chance_some u_valid) => b /mem_rem; apply: pair_luck_is_rare.
- rewrite (_ : 2 / T_weakest = / T_weakest + / T_weakest); last lra.
  by apply: (chance_either u_valid); apply: pair_luck_is_rare => //; apply: item_at_in; lia.
- apply: Rle_trans (chance_either u_valid (at_distance 1%N _) (at_distance 2%N _)) _;
  by [lia | rewrite /=; lra].
Qed.

(** ** Without luck, a certain set is right *)

Section Verdict.
Variables (run seen : seq outcome) (low high : nat -> R) (top : seq nat).
Hypothesis takes_luck : forall T a b, a \in items -> b \in items -> merit a <= merit b ->
  has_evidence seen low high T a b -> pair_luck T a b run.
Hypotheses (none_at_cut : ~ luck_at_cut run) (none_nearby : ~ luck_nearby run).
Hypothesis top_certain : is_certain seen low high T_weakest T_rest top.

Let chosen i := item_at i \in top.

Lemma inverted_across i j : inverts n chosen i j -> across top (item_at j) (item_at i).
Proof. by case=> near j_lt i_out j_in; split=> //; apply: item_at_in; lia. Qed.

Lemma inverted_luck T i j : inverts n chosen i j ->
  has_evidence seen low high T (item_at j) (item_at i) -> pair_luck T (item_at j) (item_at i) run.
Proof.
by case=> near j_lt _ _; apply: takes_luck; [apply: item_at_in | apply: item_at_in | apply: merit_falls]; lia.
Qed.

(** Only the weakest pair can be inverted. *)
Lemma at_most_one_inversion i j i' j' : inverts n chosen i j -> inverts n chosen i' j' -> i = i' /\ j = j'.
Proof.
move=> one other; have [_ _ [weakest others]] := top_certain.
have is_weakest a b : inverts n chosen a b -> (item_at b, item_at a) = weakest.
  move=> inverted; apply: NNPP => /(others _ _ (inverted_across inverted))/(inverted_luck inverted) luck.
  have [near b_lt _ _] := inverted; apply: none_nearby.
  have [b_eq|b_eq] : b = (a + 1)%N \/ b = (a + 2)%N by lia.
  - by left; exists a; rewrite -?b_eq // mem_iota; lia.
  - by right; exists a; rewrite -?b_eq // mem_iota; lia.
have := is_weakest _ _ one; rewrite -(is_weakest _ _ other) => -[same_j same_i].
case: one other => near j_lt _ _ [near' j'_lt _ _].
by split; apply: item_at_inj => //; lia.
Qed.

Lemma certain_is_right a b : across top a b -> merit b < merit a.
Proof.
have k_bounds := k_range s s_valid; have [top_in all_pairs _] := top_certain.
have [first_k|swapped] := covering (count_positions top_in) at_most_one_inversion; last first.
  by case: none_at_cut; right; apply/(inverted_luck swapped)/all_pairs/inverted_across.
have last_in : item_at k.-1 \in items by apply: item_at_in; lia.
have next_in : item_at k \in items by apply: item_at_in; lia.
have strict : merit (item_at k) < merit (item_at k.-1).
  apply: Rnot_le_lt => tie; apply: none_at_cut; left; apply: takes_luck => //.
  by apply: all_pairs; split; rewrite ?first_k //; lia.
have [_ _ top_sub] := subsetsP items_uniq top_in.
case=> /[dup] /top_sub/item_at_onto[i i_lt <-] + /item_at_onto[j j_lt <-].
rewrite !first_k // => i_early j_late.
apply: Rle_lt_trans (Rlt_le_trans _ _ _ strict _); apply: merit_falls; lia.
Qed.

End Verdict.

Lemma right_without_luck run : ~ any_luck run -> never_wrong T_band T_pair T_weakest T_rest run.
Proof.
move=> no_luck N low high N_le N_fair seen justified.
have bands a : a \in items -> low a <= merit a <= high a.
  move=> a_in; apply: (band_holds u_valid N_le N_fair justified a_in) => luck.
  by apply: no_luck; left; left; exists a.
have takes_luck T a b := false_evidence u_valid N_le N_fair justified (T := T) (a := a) (b := b) bands.
split=> // [a b a_in b_in differ evidence|top].
- apply: Rnot_le_lt => order; apply: no_luck; left; right; exists a => //; exists b; last exact: takes_luck.
  by rewrite mem_rem_uniq ?items_uniq // inE eq_sym differ.
- by apply: (certain_is_right takes_luck) => luck; apply: no_luck; right; [left | right].
Qed.

End Rank.

Theorem rank_theorem_proof : rank_theorem.
Proof.
move=> s s_valid u u_valid eps s1 s2 s3 s4 eps_pos [s1_pos s2_pos s3_pos s4_pos] total; cbv zeta.
have /INR_leq /= n_large : (2 <= n)%N by have := k_range s s_valid; lia.
apply: (chance_unless u_valid _ (@right_without_luck s u s_valid u_valid _ _ _ _)).
apply: Rle_trans (any_luck_is_rare s_valid u_valid _ _ _ _) _; try by apply: Rdiv_lt_0_compat; nra.
apply: (Rle_trans _ ((s1 + s2 + s3 + s4) * eps)); last nra.
by apply: Req_le; field; repeat split; lra.
Qed.
