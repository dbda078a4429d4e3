(** * The exact divergence between two hard models

    A ranking's term is linear in the patterns that it fits under either top set, and in their products.
    So the divergence depends on three counts: the rankings that one model tilts up, those among them
    that the other tilts up too, and those that the other tilts down. To count them, colour each item
    by the top sets that hold it. *)

From Borda Require Import Statements.
From Borda.Proofs Require Export Divergence HardModel.
Set Implicit Arguments.
Unset Strict Implicit.

Section ExactDivergence.
Context {s : setting}.
Hypothesis s_valid : valid s.

(** ** Top sets that are [d] swaps apart *)

Definition tilted_alike d := INR ((k - d) ^_ q * (n - k - d) ^_ (m - q)).

(** The two patterns differ in their first [j] places and their last [j], which the swapped items fill. *)
Definition tilted_apart d (j := minn q (m - q)) :=
  INR (d ^_ j * d ^_ j * (k - d) ^_ (q - j) * (n - k - d) ^_ (m - q - j)).

Section TwoTopSets.
Variables (A B : seq nat) (d : nat).
Hypotheses (A_in : A \in subsets k items) (B_in : B \in subsets k items).
Hypothesis swaps : hamming A B = (2 * d)%N.

Definition sides (a : nat) := (a \in A, a \in B).
Definition with_sides c := count (fun a => sides a == c) items.

Lemma count_sides : [/\ with_sides (true, true) = k - d, with_sides (true, false) = d,
  with_sides (false, true) = d & with_sides (false, false) = n - k - d]%N.
Proof.
have : [/\ with_sides (true, true) + with_sides (true, false) = count (fun a => a \in A) items,
           with_sides (true, true) + with_sides (false, true) = count (fun a => a \in B) items,
           with_sides (false, true) + with_sides (false, false) = count (fun a => a \notin A) items &
           with_sides (true, false) + with_sides (false, true) = hamming A B]%N.
  rewrite /with_sides /hamming /sides; elim: items => //= a xs [<- <- <- <-].
  by case: (a \in A); case: (a \in B); split=> /=; lia.
by rewrite (count_members A_in) (count_members B_in) (count_nonmembers A_in) swaps; case; split; lia.
Qed.

Definition fitting_both bs bs' := \sum_(v <- rankings m items) fits A bs v * fits B bs' v.

Lemma count_fitting_both bs bs' (places := fun c => count_mem c (zip bs bs')) : size bs = m -> size bs' = m ->
  fitting_both bs bs' =
  INR (d ^_ places (true, false) * d ^_ places (false, true) *
       (k - d) ^_ places (true, true) * (n - k - d) ^_ places (false, false)).
Proof.
move=> bs_size bs'_size; have zip_size : size (zip bs bs') = m by rewrite size_zip bs_size bs'_size minnn.
rewrite /fitting_both (Sum_eq (g := fun v => indicator (map sides v == zip bs bs'))) => [|v _].
- rewrite -zip_size.
  rewrite (@count_colouring _ _ [:: (true, false); (false, true); (true, true); (false, false)]) //;
    last by case=> [[] []].
  rewrite [Prod _ _]/= -!/(with_sides _) !INR_mul /places.
  by case: count_sides => -> -> -> ->; rewrite Rmult_1_r !Rmult_assoc.
- suff -> : (map sides v == zip bs bs') = (pattern A v == bs) && (pattern B v == bs').
    by rewrite /fits; case: (_ == bs); case: (_ == bs') => /=; lra.
  rewrite -(zip_map (fun a => a \in A) (fun a => a \in B)).
  apply/eqP/andP => [same|[/eqP <- /eqP <-] //]; split; apply/eqP.
  + by have := congr1 unzip1 same; rewrite !unzip1_zip ?size_map ?bs_size ?bs'_size.
  + by have := congr1 unzip2 same; rewrite !unzip2_zip ?size_map ?bs_size ?bs'_size.
Qed.

Lemma count_pairs_of_patterns :
  [/\ fitting_both members_first members_first = tilted_alike d,
      fitting_both members_last members_last = tilted_alike d,
      fitting_both members_first members_last = tilted_apart d &
      fitting_both members_last members_first = tilted_apart d].
Proof.
have first_size := size_members_first s_valid; have last_size := size_members_last s_valid.
split; rewrite count_fitting_both // zip_blocks ?(addnC q) // !count_cat !count_nseq /=.
all: rewrite !mul0n !mul1n ?subnn ?addn0 ?add0n ?minnn ?ffactn0 ?mul1n //.
all: by congr (INR (_ ^_ _ * _ ^_ _ * _ ^_ _ * _ ^_ _)); lia.
Qed.

Variable delta : R.
Hypothesis delta_range : 0 <= delta < 1.

(** The logarithm of m! times the chance of [v]. *)
Definition ln_tilt top v :=
  fits top members_first v * ln (1 + delta) + fits top members_last v * ln (1 - delta).

Lemma ln_hard top v : size v = m -> ln (hard delta top v) = ln_tilt top v - ln (INR m`!).
Proof.
move=> v_size; have fact_pos := @m_fact_gt0 s; have := patterns_differ s_valid (pattern top v).
rewrite /hard C1_as_pattern // C2_as_pattern // /ln_tilt /fits.
by case: (_ == members_first); case: (_ == members_last) => //= _; rewrite ln_quot ?ln_1; lra.
Qed.

Lemma hard_term v (up := fits A members_first v) (down := fits A members_last v)
    (up' := fits B members_first v) (down' := fits B members_last v) : v \in rankings m items ->
  hard delta A v * ln (hard delta A v / hard delta B v) =
  (ln (1 + delta) * (up - up' + delta * (up - up * up' + down * up')) +
   ln (1 - delta) * (down - down' - delta * (down - down * down' + up * down'))) / INR m`!.
Proof.
case/rankingsP => // _ v_size _; rewrite ln_quot; try exact: hard_gt0.
rewrite !ln_hard // hard_by_tilt // /ln_tilt /tilt -/up' -/down' /up /down /fits.
have := patterns_differ s_valid (pattern A v).
by case: (_ == members_first); case: (_ == members_last) => //= _; lra.
Qed.

Theorem hard_KL : KL (hard delta A) (hard delta B) =
  INR r * p * delta * ln ((1 + delta) / (1 - delta)) *
  ((tilted_count - tilted_alike d + tilted_apart d) / INR m`!).
Proof.
rewrite KL_by_rankings //; [|exact: hard_gt0|exact: hard_gt0|by apply: hard_is_model => //; lra].
rewrite [divergence _ _ _](Sum_eq hard_term) Sum_scale_r Sum_add !Sum_scale.
rewrite !(Sum_add, Sum_sub, Sum_scale) -!/(fitting_both _ _).
have [-> -> -> ->] := count_pairs_of_patterns.
have [-> ->] := count_two_patterns s_valid A items_uniq.
have [-> ->] := count_two_patterns s_valid B items_uniq.
rewrite (count_members A_in) (count_members B_in) (count_nonmembers A_in) (count_nonmembers B_in).
by rewrite /tilted_count ln_quot; lra.
Qed.

End TwoTopSets.

(** ** One swap *)

(** The ways to fill the other places, once one member and one other item have theirs. *)
Definition fillings := INR ((k - 1) ^_ (q - 1)) * INR ((n - k - 1) ^_ (m - q - 1)).

(** Whether one swap turns a pattern into the other. *)
Definition one_swap_reverses := ((q == 1) || (q == m - 1))%N.

Lemma tilted_count_by_fillings : tilted_count = fillings * (INR k * INR (n - k)).
Proof.
have [q_gt0 q_lt _ _] := q_bounds s_valid.
by rewrite /tilted_count /fillings INR_mul (@INR_ffact_pred k) // (@INR_ffact_pred (n - k)) ?subn_gt0 //; lra.
Qed.

Lemma tilted_alike_1 : tilted_alike 1 = fillings * ((INR k - INR q) * (INR (n - k) - INR (m - q))).
Proof.
have last_factor i j : (0 < j <= i)%N -> INR ((i - 1) ^_ j) = INR ((i - 1) ^_ (j - 1)) * (INR i - INR j).
  case: j => // j /= j_lt; rewrite ffactnSr INR_mul -/(INR j.+1) -INR_sub //.
  by congr (INR (_ ^_ _) * INR _); lia.
have [q_gt0 q_lt q_le rest_le] := q_bounds s_valid.
by rewrite /tilted_alike /fillings INR_mul (last_factor k) ?(last_factor (n - k)%N (m - q)%N); [lra | lia..].
Qed.

Lemma tilted_apart_1 : tilted_apart 1 = fillings * indicator one_swap_reverses.
Proof.
have [q_gt0 q_lt _ _] := q_bounds s_valid.
rewrite /tilted_apart /fillings /one_swap_reverses; case: (boolP (_ || _)) => [reverses|too_far].
- have -> : minn q (m - q) = 1%N by lia.
  by rewrite ffactn1 !mul1n INR_mul Rmult_1_r.
- by rewrite (@ffact_small 1) ?mul0n /=; [lra | lia].
Qed.

Lemma stars_KL delta a b : 0 <= delta < 1 -> a \in range k n -> b \in range k n -> a != b ->
  KL (hard delta (star a)) (hard delta (star b)) =
  INR r * p * delta * ln ((1 + delta) / (1 - delta)) *
  (fillings / INR m`! *
   (INR q * INR (n - k) + INR k * INR (m - q) - INR q * INR (m - q) + indicator one_swap_reverses)).
Proof.
move=> delta_range a_in b_in a_neq_b.
rewrite (hard_KL (star_in_subsets s_valid a_in) (star_in_subsets s_valid b_in) (d := 1)) //.
- by rewrite tilted_count_by_fillings tilted_alike_1 tilted_apart_1; lra.
- by rewrite hamming_star // a_neq_b.
Qed.

(** What the lower bounds use. It is an equality at m = 2. *)
Lemma stars_KL_le delta a b : 0 <= delta < 1 -> a \in range k n -> b \in range k n ->
  KL (hard delta (star a)) (hard delta (star b)) <= INR r * p * h * delta * ln ((1 + delta) / (1 - delta)).
Proof.
move=> delta_range a_in b_in; have [q_gt0 q_lt _ _] := q_bounds s_valid.
set unit := INR r * p * delta * ln ((1 + delta) / (1 - delta)).
have unit_ge0 : 0 <= unit.
  have [p_gt0 _] := p_range _ s_valid; have r_pos := r_gt0 s_valid.
  repeat apply: Rmult_le_pos; rewrite ?ln_quot; try lra.
  by have := ln_mono (1 - delta) (1 + delta); lra.
apply: (Rle_trans _ (unit * h)); last by rewrite /unit; lra.
case: (eqVneq a b) => [<-|a_neq_b].
  rewrite (hard_KL (star_in_subsets s_valid a_in) (star_in_subsets s_valid a_in) (d := 0)) //; last first.
    by rewrite hamming_star // eqxx.
  rewrite -/unit /tilted_alike /tilted_apart !subn0 -/tilted_count (@ffact_small 0) ?mul0n; last lia.
  by have := h_gt0 s_valid; rewrite [INR 0]/=; nra.
rewrite stars_KL //; apply: Rmult_le_compat_l unit_ge0 _.
have -> : h = fillings / INR m`! * (INR q * INR (n - k) + INR k * INR (m - q)).
  rewrite h_by_count // tilted_count_by_fillings; field.
  by have := k_gt0 s_valid; have := n_minus_k_gt0 s_valid; have := @m_fact_gt0 s; lra.
apply: Rmult_le_compat_l; first by apply: Rle_mult_inv_pos m_fact_gt0; apply: Rmult_le_pos; apply: pos_INR.
have /INR_leq : (1 <= q * (m - q))%N by rewrite muln_gt0 subn_gt0 q_gt0.
by rewrite INR_mul [INR 1]/=; have := indicator_le1 one_swap_reverses; lra.
Qed.

End ExactDivergence.

Theorem kl_exact_proof : Statements.kl_exact.
Proof.
move=> s s_valid delta a b delta_range a_in b_in a_neq_b.
split; first by apply: KL_finite => //; apply: hard_gt0.
have [_ /ltnW q_le_m _ _] := q_bounds s_valid; have /andP[_ /ltnW k_le_n] := k_range _ s_valid.
by rewrite stars_KL // /fillings /one_swap_reverses !INR_sub //; lra.
Qed.
