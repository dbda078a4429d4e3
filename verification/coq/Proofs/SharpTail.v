(** * The tail lemma in either design

    Rankings of random subsets are copies of one term. Rounds have a term for each slot. *)

From Borda.Proofs Require Export Counts.
Set Implicit Arguments.
Unset Strict Implicit.

Section SharpTail.
Context {s : setting}.
Hypothesis s_valid : valid s.
Variables (M : model) (f shift : ranking -> R) (shown : pred (seq nat)) (low width lambda omega share : R) (d : design).
Hypotheses (M_model : is_model M) (lambda_ge0 : 0 <= lambda) (omega_ge0 : 0 <= omega) (width_pos : 0 < width).
Hypothesis bounded : forall A v, A \in subsets m items -> v \in outcomes A -> low <= f v <= low + width.
Hypotheses (unobserved : f [::] = 0) (unshown : forall v, ~~ shown v -> f v = 0).
Hypothesis of_subset : forall v A, perm_eq v A -> shown v = shown A /\ shift v = shift A.
Hypothesis one_shift : d <> in_rounds -> forall v, shift v = shift [::].
Hypotheses (share_eq : average M (fun v => indicator (shown v)) = share) (share_pos : 0 < share).
Let G := excess lambda omega.

Definition slot_cost v := indicator (shown v) * (G (f v - shift v) + idle d share * G (- shift v)).

Let bound E y x b := overshoot lambda omega x b width * exp (lambda * (y + E * average M f) + E * average M slot_cost).
Let tail y := probability (samples_in d) (chance_in d M) (fun x => 0 <=? y + Sum x f).
Let drawn v := M v / INR 'C(n, m).

Let copies N : are_terms (fun=> all_rankings) drawn f (fun=> low) width (nseq N tt).
Proof.
move=> _ _; split=> [|v /flatten_mapP[A A_in v_in]]; first exact: drawn_distribution.
by apply: bounded A_in _; rewrite inE v_in orbT.
Qed.

Lemma bound_of_copies N y x b : d <> in_rounds -> (0 < omega -> b < x) ->
  overshoot lambda omega x b width * chernoff_bound (fun=> all_rankings) drawn f (nseq N tt) y lambda omega <=
  bound (exposure (at_random N)) y x b.
Proof.
move=> random far; apply/Rmult_le_compat_l; first exact/Rlt_le/overshoot_pos.
apply: Rle_trans (chernoff_bound_le y lambda (fun=> shift [::]) (@copies N) omega_ge0) _; apply: exp_mono.
have dist := drawn_distribution s_valid M_model; have draw := mean_drawn s_valid M; rewrite !Sum_nseq.
pose rest := G (- shift [::]).
rewrite [X in _ + _ * X <= _](mean_eq _ (g := fun v => rest + 1 * (slot_cost v + - (idle d share + 1) * rest * indicator (shown v)))).
- rewrite (mean_affine dist) !draw average_add average_scale share_eq; case: (d) random => [|N' _] //=.
  have := n_ge2 s_valid; have /andP[/INR_leq /= m_ge2 _] := m_range _ s_valid => n_large.
  by right; field; lra.
- move=> v _; rewrite /slot_cost (one_shift random v) -/G -/rest; case: (shown v) (@unshown v) => [_|-> //] /=; first lra.
  by rewrite Rminus_0_l -/rest; lra.
Qed.

Lemma total_in_rounds g : \sum_(A <- slots) p * mean (permutations A) M g = exposure in_rounds * average M g.
Proof. by rewrite Sum_slots Sum_scale /average /=; have := rho_gt0 s_valid; name_sums => ?; field; lra. Qed.

Theorem tail_of_design y x : (0 < omega -> width < x) -> y + exposure d * average M f <= - x ->
  tail y <= bound (exposure d) y x width.
Proof.
move=> far; rewrite /tail; case d_eq : d => [|N] behind.
- have terms : are_terms outcomes (entry_chance M) f (fun=> low) width slots.
    by move=> A A_in; split=> [|v]; [exact: slot_distribution | exact/bounded/mem_slots].
  have total : \sum_(A <- slots) mean (outcomes A) (entry_chance M) f = exposure in_rounds * average M f.
    by rewrite -total_in_rounds; apply: Sum_eq => A /mem_slots A_in; rewrite mean_outcomes // unobserved; lra.
  apply: Rle_trans (tail_of_terms terms width_pos lambda_ge0 omega_ge0 far _) _; first by rewrite total.
  apply/Rmult_le_compat_l; first exact/Rlt_le/overshoot_pos.
  apply: Rle_trans (chernoff_bound_le y lambda (fun A => indicator (shown A) * shift A) terms omega_ge0) _.
  rewrite total; apply/exp_mono/Rplus_le_compat_l; rewrite -total_in_rounds; right; apply: Sum_eq => A /mem_slots A_in.
  rewrite mean_outcomes // unobserved -/G; set c := indicator _ * _.
  rewrite [in RHS](mean_eq _ (g := fun v => (1 / p - 1) * G (0 - c) + 1 * G (f v - c))).
  + by rewrite (mean_affine (M_model A_in)); have [p_pos _] := p_range _ s_valid; move: (mean _ _ _) => ?; field; lra.
  + move=> v; rewrite mem_permutations /slot_cost /c d_eq => /of_subset[<- <-].
    case: (shown v) (@unshown v) => [_|-> //] /=; first by rewrite !Rmult_1_l Rminus_0_l; lra.
    by rewrite !Rmult_0_l Rminus_0_r /G /excess Rmult_0_r exp_0; lra.
- apply: Rle_trans (bound_of_copies N y _ far); last by rewrite d_eq.
  rewrite /samples_in random_samples_as_trials; apply: (tail_of_terms (@copies N)) => //.
  by rewrite Sum_nseq (mean_drawn s_valid M); move: behind => /=; lra.
Qed.

Theorem tail_of_pair size x (E := pair_exposure d omega) : low = - size -> width = 2 * size ->
  (0 < omega -> pair_step d size < x) -> E * average M f <= - x -> tail 0 <= bound E 0 x (pair_step d size).
Proof.
move=> low_eq width_eq; have := @tail_of_design 0 x; rewrite /E /pair_exposure /tail.
case d_eq : d => [|N] plain far; first by rewrite [pair_step _ _]/= -width_eq in far * => ?; apply: plain => //; lra.
case: RlebP => [omega_0|/Rnot_le_lt omega_pos]; rewrite ?addn0 ?addn1 => behind.
- by apply: Rle_trans (plain _ _) _; try lra; rewrite /bound /overshoot; case: RlebP => // _; apply: Rle_refl.
- apply: Rle_trans (bound_of_copies N.+1 0 _ far); last by rewrite d_eq.
  rewrite /samples_in random_samples_as_trials; apply: (tail_of_copies _ copies) => //.
  + by have := far omega_pos; rewrite /=; lra.
  + by rewrite (mean_drawn s_valid M); move: behind; rewrite /exposure; lra.
Qed.

End SharpTail.
