(** * Fano's inequality

    The proof is a change of measure, and needs no entropy. If the law [P] is close to [Q] in
    divergence, a guess that is likely under [P] is not too unlikely under [Q]. But under the one law
    [Q] the chances of all the guesses add up to at most 1. *)

From Borda.Proofs Require Export Divergence Packing.
Set Implicit Arguments.
Unset Strict Implicit.

(** The change of measure at one outcome, with the chances [x] and [y]. The value of exp at
    [t * ln L] lies above its tangent at [ln (2 x / y)] and below its chord from 0 to [ln L]. *)
Lemma change_of_measure_at x y t L : 0 < x -> 0 < y -> 0 <= t <= 1 -> 0 < L ->
  x * (1 - ln 2 + ln L * t) <= x * ln (x / y) + y * (1 / 2 + (L - 1) / 2 * t).
Proof.
move=> x_gt0 y_gt0 t_range L_gt0; have ratio_gt0 := Rdiv_lt_0_compat _ _ x_gt0 y_gt0.
have tangent := exp_tangent ((1 - t) * 0 + t * ln L) (ln 2 + ln (x / y)).
have chord := exp_convex t 0 (ln L) t_range.
have := Rle_trans _ _ _ tangent chord; rewrite exp_plus exp_0 !exp_ln //; last lra.
move/(Rmult_le_compat_l y _ _ (Rlt_le _ _ y_gt0)).
have -> z : y * (2 * (x / y) * z) = 2 * x * z by field; lra.
lra.
Qed.

Lemma change_of_measure (T : eqType) (xs : seq T) P Q f L :
  is_distribution xs P -> is_distribution xs Q -> same_support P Q ->
  (forall x, x \in xs -> 0 <= f x <= 1) -> 0 < L ->
  1 - ln 2 + ln L * mean xs P f <= divergence xs P Q + (1 / 2 + (L - 1) / 2 * mean xs Q f).
Proof.
move=> P_dist Q_dist support f_range L_gt0.
rewrite -!mean_affine // -Sum_add; apply: Sum_le => x /f_range fx_range.
case: (support x) => [[-> ->]|[P_x Q_x]]; first lra.
exact: change_of_measure_at.
Qed.

Section Fano.

(** Under the candidate [i] an observation has the law [P i], and [guess i x] is the chance of
    guessing [i] on seeing [x]. *)
Variables (T I : eqType) (xs : seq T) (candidates : seq I).
Variables (P : I -> T -> R) (Q : T -> R) (guess : I -> T -> R) (radius success : R).
Let L := INR (size candidates).

Hypothesis some_candidate : (0 < size candidates)%N.
Hypothesis Q_dist : is_distribution xs Q.
Hypothesis P_dist : forall i, is_distribution xs (P i).
Hypothesis support : forall i, same_support (P i) Q.
Hypothesis close : forall i, i \in candidates -> divergence xs (P i) Q <= radius.
Hypothesis guess_ge0 : forall i x, x \in xs -> 0 <= guess i x.
Hypothesis one_guess : forall x, x \in xs -> \sum_(i <- candidates) guess i x <= 1.
Hypothesis succeeds : forall i, i \in candidates -> success <= mean xs (P i) (guess i).

Theorem fano : success * ln L <= radius + ln 2.
Proof.
have L_ge1 : 1 <= L := INR_leq some_candidate.
have each_likely i : i \in candidates ->
    success * ln L - radius - ln 2 + 1 / 2 <= (L - 1) / 2 * mean xs Q (guess i).
  move=> i_in; have guess_range x : x \in xs -> 0 <= guess i x <= 1.
    move=> x_in; split; first exact: guess_ge0.
    apply: Rle_trans (one_guess x_in).
    by apply: (term_le_Sum (f := guess^~ x)) => // j _; apply: guess_ge0.
  have := change_of_measure (L := L) (P_dist i) Q_dist (support i) guess_range.
  by have := close i_in; have := succeeds i_in; have := ln_nonneg L L_ge1; nra.
have total : \sum_(i <- candidates) mean xs Q (guess i) <= 1.
  by rewrite -mean_Sum; apply: mean_le_const.
by have := Sum_le each_likely; rewrite Sum_const Sum_scale -/L; nra.
Qed.

End Fano.

(** ** An estimator as a guess *)

Section Guessing.
Context {s : setting}.
Hypothesis s_valid : valid s.

Lemma near_at_most_one tol family answer :
  pairwise (far_apart tol) family -> (count (fun top => hamming answer top <= 2 * tol) family <= 1)%N.
Proof.
elim: family => //= A family IH /andP[/allP A_far /IH at_most_one].
case: (leqP (hamming answer A)) => // A_near.
rewrite (@eq_in_count _ _ pred0) ?count_pred0 // => B /A_far.
have via_answer : (hamming A B <= hamming answer A + hamming answer B)%N.
  by rewrite (hamming_sym answer A) hamming_triangle.
by rewrite /far_apart /=; lia.
Qed.

Variables (est : estimator) (tol : nat).
Hypothesis est_ok : is_estimator est.

Definition answers_near top (x : sample) :=
  probability (subsets k items) (est x) (fun answer => hamming answer top <= 2 * tol)%N.

Lemma Sum_answers_near family x :
  pairwise (far_apart tol) family -> x \in samples -> \sum_(top <- family) answers_near top x <= 1.
Proof.
move=> family_far x_in; rewrite -mean_Sum; apply: (mean_le_const (est_ok x_in)) => answer _.
by rewrite Sum_count; apply: (INR_leq (near_at_most_one answer family_far)).
Qed.

Lemma mean_answers_near M top :
  is_model M -> mean samples (chance M) (answers_near top) = 1 - error M est tol top.
Proof.
move=> M_model; rewrite -(mean_const (chance_distribution s_valid M_model) 1) error_as_mean -mean_sub.
apply: mean_eq => x x_in; rewrite -(mean_const (est_ok x_in) 1) -mean_sub.
by apply: mean_eq => answer _; case: leqP => _ /=; lra.
Qed.

End Guessing.
