(** * No statement is vacuous

    Numbers that meet the hypotheses of each statement of Printed.v. All of them look for the top 3
    items in 1000 rounds of pairwise comparisons, with one point for a win. There are 10 items,
    except for Theorem 4, which takes 10^16. The models are those of eq 59, at delta = 1/2.
    The guarantees of `rank` and `Study`, the coin theorem and pattern laws have studies of their own, at the end. *)

From Borda.Proofs Require Import Calculus HardModel Agreement.
From Borda.Proofs Require Counts PatternBounds Ville.
From Borda Require Import RankDefinitions LiveDefinitions CoinDefinitions CountDefinitions PatternDefinitions.
From Borda Require Printed.
#[local] Coercion INR : nat >-> R.

(** Splits a list of hypotheses, and proves those that are in the context or plain arithmetic. *)
Ltac meet := cbv zeta; repeat match goal with |- _ /\ _ => split end; try by [| rewrite /=; lra].

(** ** The setting and its constants *)

Definition pairs (size : nat) (seen : R) : setting :=
  {| n := size; m := 2; k := 3; r := 1000; p := seen; beta t := indicator (t == 1%N) |}.

Section Pairs.
Variables (size : nat) (seen : R).
Hypotheses (size_large : 10 <= size) (seen_range : 1 / 4 <= seen <= 1).
#[local] Instance these_pairs : setting := pairs size seen.

Lemma size_ge10 : (10 <= size)%N.
Proof. by apply/leP/INR_le => /=; lra. Qed.

Lemma pairs_valid : valid (pairs size seen).
Proof.
have size_bound := size_ge10.
split=> /=; try lia; try lra.
by move=> [|[|i]] [|[|j]] //= _ _; lra.
Qed.

Lemma pairs_r : r = 1000 :> R.
Proof. exact: INR_IZR_INZ. Qed.

Lemma pairs_q : q = 1%N.
Proof. by have := size_ge10; rewrite /q /=; lia. Qed.

Lemma pairs_rho : rho = size - 1.
Proof. by rewrite /rho /= bin1 INR_sub //; have := size_ge10; lia. Qed.

Lemma pairs_g : g = size / 2.
Proof. by rewrite /g pairs_q /=; lra. Qed.

Lemma pairs_h : h = size / 2.
Proof.
rewrite /h pairs_q /= !bin0 bin1 INR_sub /=; first lra.
by have := size_ge10; lia.
Qed.

(** The lower bounds ask for this much of p. *)
Lemma pairs_seen_enough : ln n / 4 / Printed.h / r <= p.
Proof.
rewrite (h_agrees pairs_valid) pairs_h pairs_r /=.
have ln_small : ln size <= size - 1 by apply: ln_le_sub1; lra.
apply: (Rmult_le_reg_r (2000 * size)); first lra.
by field_simplify; nra.
Qed.

(** The factor that the bounds on alpha share. It is the root of n / (n - 1). *)
Lemma pairs_alpha_factor : 1 <= sqrt 2 * Printed.g * sqrt (1 / Printed.h / Printed.rho).
Proof.
rewrite (g_agrees pairs_valid) (h_agrees pairs_valid) rho_agrees pairs_g pairs_h pairs_rho.
rewrite -[X in sqrt 2 * X]sqrt_square -?sqrt_mult_alt; try nra.
rewrite -[X in X <= _]sqrt_1; apply: sqrt_le_1_alt.
apply: (Rmult_le_reg_r (size - 1)); first lra.
by field_simplify; lra.
Qed.

Lemma pairs_alpha_bar : 1 / 10 <= Printed.alpha_bar.
Proof. by have := pairs_alpha_factor; rewrite /Printed.alpha_bar; lra. Qed.

Lemma pairs_alpha_bar_exact : 1 / 4 <= Printed.alpha_bar_exact.
Proof. by have := pairs_alpha_factor; rewrite /Printed.alpha_bar_exact; lra. Qed.

Lemma pairs_alpha_bar_approximate : 1 / 30 <= Printed.alpha_bar_approximate (1 / 2) (1 / 2).
Proof.
have factor_large := pairs_alpha_factor.
have roots : sqrt (1 / 2) * sqrt (1 / 2) = 1 / 2 by apply: sqrt_sqrt; lra.
by rewrite /Printed.alpha_bar_approximate; nra.
Qed.

End Pairs.

Lemma some_borda {s} : valid s -> exists borda, is_borda borda.
Proof. by case/k_range/andP => _ /ltnW; apply: borda_exists. Qed.

(** ** Ten items

    The gap is 5/18, D is 10/9 and p0 is 1/3. So p = 1/4 and p = 3/4 give the two regimes. *)

Definition ten := pairs 10.
Definition sparse := ten (1 / 4).
Definition dense := ten (3 / 4).

(** The model in which the items 1, 2 and 3 beat each of the others with chance 3/4. *)
Definition best := [:: 1; 2; 3]%N.
Definition tilted {s : setting} := hard (1 / 2) best.

Lemma INR_10 : INR 10 = 10.
Proof. exact: INR_IZR_INZ. Qed.

Lemma ten_large : 10 <= 10%N.
Proof. by rewrite INR_10; lra. Qed.

Section Ten.
Variable seen : R.
Hypothesis seen_range : 1 / 4 <= seen <= 1.
#[local] Instance these_ten : setting := ten seen.

Lemma ten_valid : valid (ten seen).
Proof. exact: pairs_valid ten_large seen_range. Qed.

Lemma ten_spread : Printed.spread = 10 / 9.
Proof. by rewrite /Printed.spread INR_10 /=; field. Qed.

Lemma ten_p0 : Printed.p0 = 1 / 3.
Proof.
rewrite /Printed.p0 INR_10 [X in sqrt X](_ : _ = 2 / 3 * (2 / 3)); last by rewrite /=; field.
by rewrite sqrt_square ?Rmin_right; lra.
Qed.

Lemma ten_threshold : Printed.threshold 4 <= 5 / 18.
Proof.
rewrite (threshold_agrees ten_valid) /threshold pairs_r (pairs_rho _ _ ten_large) INR_10 [p]/=.
have ln_small : ln 10 <= 10 - 1 by apply: ln_le_sub1; lra.
suff : sqrt (ln 10 / (1000 * seen * (10 - 1))) <= 1 / 15 by lra.
rewrite -[1 / 15]sqrt_square; last lra.
apply/sqrt_le_1_alt/(Rmult_le_reg_r (9000 * seen)); first lra.
by field_simplify; lra.
Qed.

(** What the upper bounds ask of the model, at alpha = 4 and a tolerance of 0 or 1. *)
Lemma tilted_is_wide : [/\ is_model tilted, is_top (tau tilted) best,
  Printed.threshold 4 <= gap tilted & Printed.threshold 4 <= printed_gap 1 tilted].
Proof.
have top_in : best \in subsets k items by [].
have threshold_small := ten_threshold.
have lead : g / rho * (1 / 2) = 5 / 18.
  by rewrite (pairs_g _ _ ten_large) (pairs_rho _ _ ten_large) INR_10; lra.
split.
- by apply: (hard_is_model ten_valid); lra.
- by apply: (hard_is_top ten_valid top_in); lra.
- by rewrite (hard_gap ten_valid top_in) ?lead; lra.
- by rewrite -[printed_gap _ _]/(gap_between 2 4 _) (hard_gap_between ten_valid top_in) ?lead //; lra.
Qed.

(** Proposition 1 and Theorem 1 ask for the same. *)
Lemma upper_bound_met : exists borda,
  valid (ten seen) /\ is_borda borda /\ is_model tilted /\ is_top (tau tilted) best /\
  0 < 4 /\ 0 < Printed.spread /\ Printed.threshold 4 <= gap tilted.
Proof.
have s_valid := ten_valid.
have [borda borda_ok] := some_borda s_valid.
have [M_model top_ok wide _] := tilted_is_wide.
by exists borda; rewrite ten_spread; meet.
Qed.

End Ten.

Lemma sparse_range : 1 / 4 <= 1 / 4 <= 1.
Proof. lra. Qed.

Lemma dense_range : 1 / 4 <= 3 / 4 <= 1.
Proof. lra. Qed.

Lemma sparse_valid : valid sparse.
Proof. exact: ten_valid sparse_range. Qed.

(** ** Plackett-Luce and the hard models *)

(** Item a has weight a, and the items compared are 7 and 2. *)
Example lemma_1 : Printed.lemma_1_met.
Proof.
have s_valid := sparse_valid.
have weights_pos a : a \in @items sparse -> 0 < a by rewrite mem_items => /andP[/INR_gt0].
by exists sparse, INR, 7%N, 2%N; meet.
Qed.

Example lemma_6 : Printed.lemma_6_met.
Proof. by have s_valid := sparse_valid; exists sparse, (1 / 2), 7%N; meet. Qed.

Example proposition_3 : Printed.proposition_3_met.
Proof. by have s_valid := sparse_valid; exists sparse, (1 / 2), 3%N, 7%N; meet. Qed.

Example kl_any_top_sets : Printed.kl_any_top_sets_met.
Proof.
have s_valid := sparse_valid.
by exists sparse, (1 / 2), [:: 1; 2; 3]%N, [:: 3; 5; 8]%N; meet.
Qed.

Example kl_exact : Printed.kl_exact_met.
Proof. exact: proposition_3. Qed.

(** ** Upper bounds, at alpha = 4

    Each bound is below 1 at its instance, so it says something about the error. *)

Lemma tiny_power x : 2 <= x -> 0 < 10 ^^ (- x) <= 1 / 100.
Proof.
move=> x_large; split; first exact: exp_pos.
have -> : 1 / 100 = 10 ^^ (- 2%N) by rewrite Rpower_Ropp Rpower_pow; lra.
by apply: Rle_Rpower => /=; lra.
Qed.

(** Evaluates a bound for ten items, whose exponent is at most -2. *)
Ltac below_1 :=
  rewrite ?ten_spread INR_10 /=;
  match goal with |- context [10 ^^ (- ?x)] => have := tiny_power x end; lra.

Example proposition_1 : Printed.proposition_1_met.
Proof.
have [borda met] := upper_bound_met _ dense_range.
by exists dense, 4, borda, (@tilted dense), best.
Qed.

Example proposition_1_below_1 (s := dense) : k * n ^^ (- (4 ^ 2 * p / Printed.spread)) * (n - k) < 1.
Proof. below_1. Qed.

Example proposition_2 : Printed.proposition_2_met.
Proof.
have [borda [s_valid [borda_ok _]]] := upper_bound_met _ sparse_range.
have [M_model top_ok wide _] := tilted_is_wide _ sparse_range.
by exists sparse, 4, borda, (@tilted sparse), best; meet.
Qed.

Example proposition_2_below_1 (s := sparse) : k * n ^^ (- (4 ^ 2 / (4 - 2 * p))) * (n - k) < 1.
Proof. below_1. Qed.

(** Theorem 1 in its first regime, where its bound is that of Proposition 2. *)
Example theorem_1 : Printed.theorem_1_met.
Proof.
have [borda met] := upper_bound_met _ sparse_range.
by exists sparse, 4, borda, (@tilted sparse), best.
Qed.

Example theorem_1_below_1 (s := sparse) :
  p <= Printed.p0 /\ k * n ^^ (- (4 ^ 2 / (4 - 2 * p))) * (n - k) < 1.
Proof. by split; [rewrite ten_p0 /=; lra | exact: proposition_2_below_1]. Qed.

(** Theorem 1 in its second regime, where its bound is that of Proposition 1. *)
Example theorem_1_large_p : Printed.theorem_1_met.
Proof.
have [borda met] := upper_bound_met _ dense_range.
by exists dense, 4, borda, (@tilted dense), best.
Qed.

Example theorem_1_large_p_below_1 (s := dense) :
  Printed.p0 < p /\ k * n ^^ (- (4 ^ 2 * p / Printed.spread)) * (n - k) < 1.
Proof. by split; [rewrite ten_p0 /=; lra | exact: proposition_1_below_1]. Qed.

(** A tolerance of 1, with the gap as the paper prints it. *)
Example theorem_3 : Printed.theorem_3_met.
Proof.
have [borda [s_valid [borda_ok _]]] := upper_bound_met _ sparse_range.
have [M_model top_ok _ wide] := tilted_is_wide _ sparse_range.
exists sparse, 4, 1%N, (@printed_gap sparse 1), borda, (@tilted sparse), best.
rewrite ten_spread; meet; first by left.
by apply: Rmin_glb_lt => /=; lra.
Qed.

Example theorem_3_below_1 (s := sparse) :
  p <= Printed.p0 /\ (k - 1) * (n - k - 1) * n ^^ (- (4 ^ 2 / (4 - 2 * p))) < 1.
Proof. by split; [rewrite ten_p0 /=; lra | below_1]. Qed.

(** ** Lower bounds

    The estimator is Borda's, and 1 bounds its worst error. *)

(** At alpha = 1/10. *)
Example theorem_2 : Printed.theorem_2_met.
Proof.
have s_valid := sparse_valid.
have [borda [est_ok _]] := some_borda s_valid.
exists sparse, (1 / 10), 1, borda; meet.
- by move=> M top M_model _ _ _; apply error_range.
- exact: pairs_seen_enough ten_large sparse_range.
- exact: pairs_alpha_bar ten_large sparse_range.
Qed.

Example theorem_2_error : Printed.theorem_2_error_met.
Proof. exact: theorem_2. Qed.

(** At alpha = 1/4, which is beyond the paper's limit. *)
Example theorem_2_alpha : Printed.theorem_2_alpha_met.
Proof.
have s_valid := sparse_valid.
have [borda [est_ok _]] := some_borda s_valid.
exists sparse, (1 / 4), 1, borda; meet.
- by move=> M top M_model _ _ _; apply error_range.
- exact: pairs_seen_enough ten_large sparse_range.
- exact: pairs_alpha_bar_exact ten_large sparse_range.
Qed.

(** Naturals are unary. [Qed] hides this one, so Coq never computes it. *)
Lemma power_of_ten (e : nat) : {size : nat | size = 10 ^ e :> R}.
Proof. by exists (Nat.pow 10 e); rewrite pow_INR INR_10. Qed.

Definition many := proj1_sig (power_of_ten 16).
Definition huge := pairs many (1 / 4).

Lemma INR_many : many = 10 ^ 16 :> R.
Proof. exact: proj2_sig (power_of_ten 16). Qed.

Lemma many_large : 10 <= many.
Proof. by rewrite INR_many; lra. Qed.

(** Theorem 4's constant is e^32, which is at most 3^32. *)
Lemma many_beyond_constant : exp (8 / (1 / 2 * (1 / 2))) < many.
Proof.
have -> : exp (8 / (1 / 2 * (1 / 2))) = exp 1 ^ 32.
  by rewrite -(Rpower_pow _ _ (exp_pos 1)) /Rpower ln_exp INR_IZR_INZ /=; congr exp; field.
apply: (Rle_lt_trans _ (3 ^ 32)); last by rewrite INR_many; lra.
by apply: pow_incr; split; [apply/Rlt_le/exp_pos | apply: exp_le_3].
Qed.

Lemma huge_allows_tolerance_1 (s := huge) :
  2 * 1%N * (1 / 2 + 1) <= Rmin (Rmin k (n ^^ (1 - 1 / 2))) (n - k).
Proof.
have size_large := many_large.
have root_large : 3 <= many ^^ (1 - 1 / 2).
  rewrite (_ : 1 - 1 / 2 = / 2) ?Rpower_sqrt; try lra.
  rewrite -[3]sqrt_square; last lra.
  by apply: sqrt_le_1_alt; lra.
by repeat apply: Rmin_glb; rewrite /=; lra.
Qed.

(** At alpha = 1/30, nu1 = nu2 = 1/2 and a tolerance of 1, with the gap as the paper prints it. *)
Example theorem_4 : Printed.theorem_4_met.
Proof.
have s_valid := pairs_valid _ _ many_large sparse_range.
have [borda [est_ok _]] := some_borda s_valid.
exists huge, (1 / 30), (1 / 2), (1 / 2), 1%N, 1, (@printed_gap huge 1), borda; meet.
- by left.
- by move=> M top M_model _ _ _; apply error_range.
- exact: huge_allows_tolerance_1.
- exact: pairs_seen_enough many_large sparse_range.
- exact: pairs_alpha_bar_approximate many_large sparse_range.
- exact: many_beyond_constant.
Qed.

(** The same numbers, with the corrected gap. *)
Example theorem_4_explicit : Printed.theorem_4_explicit_met.
Proof.
have s_valid := pairs_valid _ _ many_large sparse_range.
have [borda [est_ok _]] := some_borda s_valid.
exists huge, (1 / 30), (1 / 2), (1 / 2), 1%N, 1, (@corrected_gap huge 1), borda; meet.
- by right.
- by move=> M top M_model _ _ _; apply error_range.
- exact: huge_allows_tolerance_1.
- exact: pairs_seen_enough many_large sparse_range.
- exact: pairs_alpha_bar_approximate many_large sparse_range.
- by have := ln_increasing _ _ (exp_pos _) many_beyond_constant; rewrite ln_exp /=; lra.
Qed.

(** ** Our upper bounds

    The count has the centre 1/2, and the model's own gap is the least that is allowed. *)

Ltac meet_by_definition := cbv zeta; repeat match goal with |- _ /\ _ => split end;
  try solve [reflexivity | apply: Rle_refl | exact: Counts.first_count_is_count | assumption].

Lemma no_tolerance (s := sparse) : 0%N < Rmin k (n - k).
Proof. by apply: Rmin_glb_lt; rewrite /=; lra. Qed.

Example pair_tails : Printed.pair_tails_met.
Proof.
have s_valid := sparse_valid; have room := no_tolerance.
have [|M_model top_ok _ _] := tilted_is_wide (1 / 4); first lra.
exists sparse; do 2!eexists; exists (1 / 2), 0, 0, 0; eexists; exists (1 / 4), (@corrected_gap sparse 0 (@tilted sparse) / (1 / 2)).
exists (@corrected_gap sparse 0 (@tilted sparse)), (1 / 8), (1 / 8), 0, 0; do 2!eexists.
exists 0%N, (1 / 2), (1 / 8), 0, in_rounds, (@Counts.first_count sparse (1 / 2)), (@tilted sparse), best.
by meet_by_definition; try lra; rewrite /=; lra.
Qed.

Example item_tails : Printed.item_tails_met.
Proof.
have s_valid := sparse_valid; have room := no_tolerance.
have [|M_model top_ok _ _] := tilted_is_wide (1 / 4); first lra.
exists sparse; eexists; exists (1 / 2); eexists; exists 1, (1 / 4), (1 / 4), (@corrected_gap sparse 0 (@tilted sparse) / (1 / 2)).
exists (@corrected_gap sparse 0 (@tilted sparse)), 0, 0, 0, 0, 0, 0, (1 / 2), (1 / 8), (1 / 8), 0%N, (1 / 2), 0, 0.
exists (at_random 100), (@Counts.first_count sparse (1 / 2)), (@tilted sparse), best.
by meet_by_definition; try lra; rewrite /=; lra.
Qed.

(** ** The guarantee of `rank`

    Each of 20 observations shows all ten items. With chance 3/4 the best three score 1 and the others
    0, and otherwise the reverse. There is one bet, of 1/2. The error is 1/20, in the package's shares. *)

Definition tosses : study := {|
  outcome := bool_eqType; horizon := 20; outcomes _ := [:: true; false];
  odds _ o := if o then 3 / 4 else 1 / 4;
  shown _ _ := 1; score o a := indicator ((a \in best) == o);
  merit a := if a \in best then 3 / 4 else 1 / 4;
  bets := 1; stake _ := 1 / 2; weight _ := 1 |}.

Lemma tosses_valid : @valid_study sparse tosses.
Proof.
split=> [i _|o a _|a _|j _|] /=; try lra.
- by split=> [[] _|] /=; lra.
- by case: (_ == _) => /=; lra.
- by case: (a \in best); lra.
Qed.

Example rank_theorem : Printed.rank_theorem_met.
Proof.
have s_valid := sparse_valid; have u_valid := tosses_valid.
by exists sparse, 3200, 7200, 2720, 80, (1 / 20), (1 / 8), (1 / 4), (1 / 2), (1 / 8), tosses; meet.
Qed.

(** Every look is fair, and 20 wins make the best three certain at those thresholds, with the widest bands. *)
Example rank_theorem_decides (s := sparse) (u := tosses) (wins : seq outcome := nseq 20 true) :
  [/\ forall N, is_fair N, are_justified wins (fun=> 0) (fun=> 1) 3200 &
      is_certain wins (fun=> 0) (fun=> 1) 80 2720 best].
Proof.
have evidence T a b : T <= 2720 -> across best a b -> has_evidence wins (fun=> 0) (fun=> 1) T a b.
  move=> T_le [a_in _ /negbTE b_out]; right.
  have grows c : growth wins 1 (advantage a b c) = (3 / 2) ^ 20.
    by rewrite /growth /advantage /RankDefinitions.excess /= a_in b_out /=; field.
  by rewrite -[range 1 bets]/[:: 1%N] /Sum !grows Rmin_left /=; lra.
split=> [N a _|a _|].
- by apply: Sum_eq0 => i _; rewrite /mean_at /RankDefinitions.excess /=; case: (a \in best) => /=; lra.
- by split; lra.
- by split=> // [a b|]; [|exists (0, 0)%N => a b /[swap] _]; apply: evidence; lra.
Qed.

(** ** The coin theorem

    Of four items, one is known to be top and one to be bottom. There is one round of pairs, each seen
    with chance 1/2, or there are three random pairs. Either way the bound is positive. *)

Definition four : setting := {| n := 4; m := 2; k := 2; r := 1; p := 1 / 2; beta t := indicator (t == 1%N) |}.
Definition two_coins : coins := {| n_in := 1; n_out := 1; n_free := 0; p_in := 3 / 4; p_mid := 1 / 2; p_out := 1 / 4 |}.

Lemma four_valid : valid four.
Proof. by split=> //= [|[|[|i]] [|[|j]] //= _ _|]; lra. Qed.

Ltac unfold_sums := cbv -[Rplus Rminus Rmult Rdiv Rinv Ropp IZR Rmin Rmax].

Example coins_gap (s := four) (c := two_coins) : coin_gap = 1 / 3 /\ coin_margin = 5 / 12.
Proof.
rewrite -[coin_gap]/(Rmin (role_score 0) score_top - Rmax (role_score 1) score_bottom).
rewrite -[coin_margin]/(Rmin (score_top - role_score 1) (role_score 0 - score_bottom)).
have [-> -> -> ->] : [/\ role_score 0 = 3 / 4, role_score 1 = 1 / 4, score_top = 2 / 3 & score_bottom = 1 / 3].
  by split; unfold_sums; field.
by rewrite !Rmin_right ?Rmax_right; lra.
Qed.

Example coins_bound (s := four) (c := two_coins) :
  coin_bound in_rounds 2 1 = 39 / 1024 /\ coin_bound (at_random 3) 2 1 = 39 / 1024.
Proof. by split; unfold_sums; field. Qed.

Example random_estimators_exist (s := four) N : is_estimator_in (at_random N) (fun _ _ => 1 / 6).
Proof. by move=> x _; split=> [answer _|] /=; lra. Qed.

Example coins_theorem : Printed.coins_theorem_met.
Proof.
have s_valid := four_valid; have [borda [borda_ok _]] := @borda_exists four isT; have [wide clear] := coins_gap.
exists four, (1 / 3), 1%N, (1 / 4), (3 / 4), (1 / 2), 0%N, 1%N, 1%N, 1, in_rounds, 2%N, borda; meet.
- by move=> M top M_model _ _; case: (error_range s_valid 0 top M_model borda_ok).
- by rewrite Rmin_left /=; lra.
- exact/Req_le/esym/wide.
- by rewrite clear; lra.
Qed.

(** ** The guarantee of `Study`

    Two items are equal, and the first is nominated blindly. One judge gets two sheets, tosses a coin and
    answers both alike. There is one bet, of 1/2. The error is 9/10, so that one win is enough. *)

Definition duel : setting := {| n := 2; m := 2; k := 1; r := 1; p := 1; beta t := indicator (t == 1%N) |}.
Definition blind : nominee := {| nominee_set := [:: 1%N]; pair_centre _ _ := 1 / 2 |}.

Definition one_judge : live_study := {|
  judges := 1; per_judge := 2; live_margin := 0; live_bets := 1; live_stake _ := 1 / 2; live_weight _ := 1;
  reply := bool_eqType; replies := [:: true; false]; points_on x _ a := indicator ((a == 1%N) == x);
  turnout _ answered := indicator (answered == 2%N); reply_odds _ _ _ := 1 / 2;
  is_active _ _ := true; nominated j _ := if j == 1%N then Some blind else None; is_tested _ _ _ _ := true |}.

Section Duel.
#[local] Existing Instances duel one_judge.

Lemma duel_valid : valid duel.
Proof. by split=> //= [|[|[|i]] [|[|j]] //= _ _|]; lra. Qed.

Lemma one_judge_valid : valid_live one_judge.
Proof.
split=> //= [|i _||x _ a|_|_ _|j _ N]; try lra.
- by split; [apply: indicator_ge0 | apply: indicator_le1].
- by split=> [j _|] /=; [apply: indicator_ge0 | lra].
- by split=> [x _|] /=; lra.
- by case: ifP => // _ [<-]; split=> // a b /=; lra.
Qed.

Lemma one_judge_follows : judges_follow (fun=> 1 / 2).
Proof.
move=> past answered sheets i a i_lt dealt A.
have -> : A = [:: 1; 2]%N.
  have : (i, answered) \in [:: (0, 1); (0, 2); (1, 2)]%N by rewrite !inE !xpair_eqE; move: i_lt => /=; lia.
  by rewrite /A !inE => /or3P[] /eqP[-> is_so]; move: dealt; rewrite is_so inE => /eqP ->.
by rewrite !inE => /orP[] /eqP ->; unfold_sums; lra.
Qed.

Example live_theorem : Printed.live_theorem_met.
Proof.
have s_valid := duel_valid; have z_valid := one_judge_valid; have follows := one_judge_follows.
exists duel, (9 / 10), (27 / 40), (9 / 40), one_judge, (fun=> 1 / 2); meet.
by move=> A; rewrite inE => /eqP ->; split=> [v _|]; unfold_sums; lra.
Qed.

(** A set can be certain, and the chance that the theorem bounds can be positive. *)
Example live_theorem_decides :
  1 / 2 <= live_chance (is_wrongly_certain (fun=> 1 / 2) (nominee_share (27 / 40) (9 / 40))).
Proof.
set wrong := is_wrongly_certain _ _; pose sheets := nseq 2 [:: 1; 2]%N.
have after_a_win : wrong [:: (sheets, true)].
  exists 1%N, blind; split=> // [a b []|]; last by exists 1%N, 2%N; split=> //; unfold_sums; lra.
  rewrite !inE => /eqP -> /orP[] /eqP -> // _; exists 0%N.
  by unfold_sums; rewrite Rmin_left; lra.
have -> : live_chance wrong = (truth (wrong [:: (sheets, true)]) + truth (wrong [:: (sheets, false)])) / 2.
  by move: (wrong) => event; cbv -[Rplus Rmult Rdiv Rinv IZR truth]; field.
by case: (Ville.truthP (wrong [:: (sheets, true)])) (Ville.truthP (wrong [:: (sheets, false)])) => -[? ->] [] [_ ->] //; lra.
Qed.

End Duel.

(** ** Pattern families

    The best of four items is sought in one round of pairs. It wins a pair with chance 11/20. *)

Definition few : setting := {| n := 4; m := 2; k := 1; r := 1; p := 1; beta t := indicator (t == 1%N) |}.

Section Few.
#[local] Existing Instance few.
Let slope := listed_law [:: 0; 1; -1; 0].

Lemma few_valid : valid few.
Proof. by split=> //= [|[|[|i]] [|[|j]] //= _ _|]; lra. Qed.

Lemma few_slope : is_slope 1 slope.
Proof. by split=> [|x /and3P[+ _ _]]; [lra | rewrite !inE => /or4P[] /eqP ->; unfold_sums; lra]. Qed.

Lemma few_sums : pattern_gap slope = 2 / 3 /\ information slope = 4.
Proof. by unfold_sums; split; field. Qed.

Lemma few_allowance : 1 / 4 < allowance (1 / 4).
Proof.
rewrite /allowance Rmax_right /=; last lra.
by rewrite (_ : _ - 1 + 1 = 2 * 2) ?ln_mult; have := ln_lt_2; lra.
Qed.

Lemma few_law (w := affine slope (1 / 10)) :
  [/\ is_law w, is_positive w, pattern_gap w = 1 / 15 & pattern_KL w <= 1 / 4].
Proof.
have [||w_law w_pos] := PatternBounds.affine_sums few_valid few_slope (theta := 1 / 10); try lra.
by case: few_sums => -> -> gap_eq /= close; split=> //; rewrite /w; lra.
Qed.

Example pattern_sums : Printed.pattern_sums_met.
Proof.
have s_valid := few_valid; have [w_law w_pos _ _] := few_law.
by exists few, (affine slope (1 / 10)), [:: 1%N], [:: 2%N], 1%N, 2%N.
Qed.

Example pattern_lower_bound : Printed.pattern_lower_bound_met.
Proof.
have s_valid := few_valid; have [w_law w_pos gap_eq close] := few_law; have [est [est_ok _]] := @borda_exists few isT.
have unit_pos := threshold_gt0 s_valid Rlt_0_1.
exists few, (1 / 15 / threshold 1), (1 / 4), 1, (affine slope (1 / 10)), est; cbv zeta; rewrite gap_eq; meet.
- by move=> M top M_model _ _ _; case: (error_range s_valid 0 top M_model est_ok).
- by apply: Rdiv_lt_0_compat; lra.
- by rewrite threshold_agrees //; move: unit_pos; rewrite /threshold => unit_pos; right; field; lra.
- exact/Rlt_le/(Rle_lt_trans _ _ _ close few_allowance).
Qed.

Example pattern_alpha : Printed.pattern_alpha_met.
Proof.
have s_valid := few_valid; have slope_ok := few_slope; have [est [est_ok _]] := @borda_exists few isT.
have [gap_eq I_eq] := few_sums; have room_pos : 0 < @allowance few (1 / 4) by have := few_allowance; lra.
exists few; eexists; exists 1, (1 / 4), (allowance (1 / 4)); eexists; exists 1, slope, est; cbv zeta.
rewrite gap_eq I_eq; repeat match goal with |- _ /\ _ => split end.
13: exact: Rle_refl.
12: reflexivity.
all: try by [|lra].
- by move=> M top M_model _ _ _; case: (error_range s_valid 0 top M_model est_ok).
- have ratio_pos := Rdiv_lt_0_compat _ _ (rho_gt0 s_valid) (ln_n_gt0 s_valid).
  move: (allowance _) room_pos => room room_pos; rewrite [p]/= [INR r]/= sqrt_1.
  apply: Rmult_lt_0_compat (sqrt_lt_R0 _ ratio_pos); apply: Rmult_lt_0_compat; first lra.
  by apply: Rdiv_lt_0_compat; [lra | apply: Rplus_lt_le_0_compat (sqrt_pos _); lra].
Qed.

End Few.
