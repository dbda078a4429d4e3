(** * The setting, scores and the law of a sample

    What follows at once from the definitions: the constants are positive, the true score [tau] is a
    mean of the points that single rankings give, and a sample is a run of independent trials, one
    for each slot. *)

From Borda.Proofs Require Export Subsets Probability.
Set Implicit Arguments.
Unset Strict Implicit.

Section Model.
Context {s : setting}.
Hypothesis s_valid : valid s.

(** ** The constants *)

Lemma n_ge2 : 2 <= INR n.
Proof. by apply: (@INR_leq 2); have := m_range _ s_valid; lia. Qed.

Lemma r_gt0 : 0 < INR r.
Proof. exact/INR_gt0/r_range. Qed.

Lemma rho_gt0 : 0 < rho.
Proof. by apply: INR_gt0; rewrite bin_gt0; have := m_range _ s_valid; lia. Qed.

Lemma ln_n_gt0 : 0 < ln (INR n).
Proof. by rewrite -ln_1; apply: ln_increasing; have := n_ge2; lra. Qed.

(** The mean number of observed rankings that hold a given item. *)
Lemma observations_gt0 : 0 < INR r * p * rho.
Proof.
have [p_gt0 _] := p_range _ s_valid.
exact: Rmult_lt_0_compat (Rmult_lt_0_compat _ _ r_gt0 p_gt0) rho_gt0.
Qed.

Lemma threshold_gt0 alpha : 0 < alpha -> 0 < threshold alpha.
Proof.
move=> alpha_gt0; apply: Rmult_lt_0_compat => //.
exact/sqrt_lt_R0/Rdiv_lt_0_compat/observations_gt0/ln_n_gt0.
Qed.

Lemma beta_range t : (1 <= t <= m)%N -> beta m <= beta t <= 1.
Proof. by move=> t_range; rewrite -(beta_first _ s_valid); split; apply: beta_falls => //; lia. Qed.

Lemma beta_last_range : 0 <= beta m <= 1.
Proof.
split; first exact: beta_last.
by apply beta_range; have := m_range _ s_valid; lia.
Qed.

(** ** Scores *)

(** The points that one ranking gives to [a]. *)
Definition score (a : nat) (v : ranking) := if a \in v then beta (place a v) else 0.

Lemma W_as_Sum x a : W x a = Sum x (score a).
Proof. by []. Qed.

Lemma score_swap a b v : score b (map (swap a b) v) = score a v.
Proof.
have swap_inj := can_inj (swapK a b).
have {1}-> : b = swap a b a by rewrite /swap eqxx.
by rewrite /score /place mem_map // index_map.
Qed.

Lemma score_absent a (A v : seq nat) : v \in permutations A -> a \notin A -> score a v = 0.
Proof. by rewrite mem_permutations /score => /perm_mem -> /negbTE ->. Qed.

Lemma size_ranking A v : A \in subsets m items -> v \in permutations A -> size v = m.
Proof. by case/subsetsP => // _ <- _; rewrite mem_permutations => /perm_size. Qed.

Lemma place_range a A v :
  A \in subsets m items -> v \in permutations A -> a \in A -> (1 <= place a v <= m)%N.
Proof.
move=> A_in v_in; rewrite -(size_ranking A_in v_in) /place /= index_mem.
by move: v_in; rewrite mem_permutations => /perm_mem ->.
Qed.

Lemma score_present a (A v : seq nat) : v \in permutations A -> a \in A -> score a v = beta (place a v).
Proof. by rewrite mem_permutations /score => /perm_mem -> ->. Qed.

Lemma score_range a A v : A \in subsets m items -> v \in permutations A ->
  if a \in A then beta m <= score a v <= 1 else score a v = 0.
Proof.
move=> A_in v_in; case: ifPn => [a_in|]; last exact: score_absent.
by rewrite (score_present v_in a_in); apply/beta_range/(place_range A_in).
Qed.

(** Eq 8 groups the rankings of [A] by the place of [a], and each ranking is in one group. *)
Lemma mean_score_by_place M a A : A \in subsets m items -> a \in A ->
  \sum_(t <- range 1 m) beta t * place_chance M a A t = mean (permutations A) M (score a).
Proof.
move=> A_in a_in; rewrite /place_chance.
under Sum_eq => t _ do rewrite Sum_filter -Sum_scale.
rewrite Sum_exchange; apply: Sum_eq => v v_in.
rewrite (score_present v_in a_in) (Sum_single (x := place a v)) ?range_uniq //.
- by rewrite eqxx /=; lra.
- by rewrite mem_range (place_range A_in).
- by move=> t _; rewrite eq_sym => /negbTE -> /=; lra.
Qed.

Lemma tau_by_subsets M a : tau M a = (\sum_(A <- subsets m items) mean (permutations A) M (score a)) / rho.
Proof.
congr (_ / _); rewrite Sum_filter; apply: Sum_eq => A A_in.
case: (boolP (a \in A)) => [a_in|a_out].
- by rewrite mean_score_by_place //; apply: Rmult_1_l.
- rewrite Rmult_0_l; symmetry; apply: Sum_eq0 => v v_in.
  by rewrite (score_absent v_in a_out) Rmult_0_r.
Qed.

Lemma tau_by_rankings M a : tau M a = (\sum_(v <- rankings m items) M v * score a v) / rho.
Proof. by rewrite tau_by_subsets Sum_rankings. Qed.

(** ** Samples *)

(** What a slot for the subset [A] can show: nothing, or a ranking. *)
Definition outcomes (A : seq nat) := [::] :: permutations A.

Lemma mem_slots A : A \in slots -> A \in subsets m items.
Proof. by case/flattenP => round /nseqP[->]. Qed.

Lemma Sum_slots f : Sum slots f = INR r * Sum (subsets m items) f.
Proof. by rewrite Sum_flatten Sum_nseq. Qed.

Lemma mean_outcomes M A f : A \in subsets m items ->
  mean (outcomes A) (entry_chance M) f = (1 - p) * f [::] + p * mean (permutations A) M f.
Proof.
move=> A_in; rewrite -Sum_scale; congr (_ + _).
apply: Sum_eq => -[|a v] /(size_ranking A_in) /=; last lra.
by have := m_range _ s_valid; lia.
Qed.

Lemma slot_distribution M : is_model M ->
  forall A, A \in slots -> is_distribution (outcomes A) (entry_chance M).
Proof.
move=> M_model A /mem_slots A_in; have M_dist := M_model A A_in.
have p_bounds := p_range _ s_valid.
split; first by case=> [_|a v /(proj1 M_dist)] /=; nra.
transitivity (mean (outcomes A) (entry_chance M) (fun=> 1)); first by rewrite /mean Sum_scale_r Rmult_1_r.
by rewrite mean_outcomes // mean_const //; lra.
Qed.

Lemma chance_distribution M : is_model M -> is_distribution samples (chance M).
Proof. by move/slot_distribution; apply: product_distribution. Qed.

(** ** Errors *)

Lemma error_as_mean M est tol top : error M est tol top =
  mean samples (chance M)
    (fun x => probability (subsets k items) (est x) (fun answer => 2 * tol < hamming answer top)%N).
Proof. by []. Qed.

Lemma error_range M est tol top : is_model M -> is_estimator est -> 0 <= error M est tol top <= 1.
Proof.
move=> M_model est_ok; rewrite error_as_mean.
apply: (mean_range (chance_distribution M_model)) => x x_in.
apply: (mean_range (est_ok x x_in)) => answer _.
by split; [apply: indicator_ge0 | apply: indicator_le1].
Qed.

End Model.
