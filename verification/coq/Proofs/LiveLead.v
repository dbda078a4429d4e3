(** * A wrong pair has no edge

    While a and b are active, every subset that shows either can be asked. So the leads of the askable
    subsets add up to rho (tau a - tau b + margin), whatever the centre is and whatever else is active. *)

From Borda.Proofs Require Export Adapted.
From Borda.Proofs Require Import Model.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma size_choice (T : eqType) (xs : seq T) j c : c \in choices (nseq j xs) -> size c = j.
Proof.
elim: j c => [|j IH] c; first by rewrite inE => /eqP ->.
by case/allpairsPdep => x [rest [_ /IH <- ->]].
Qed.

(** A factor that depends only on how many draws meet [P] cannot favour one such draw over another. *)
Lemma weighted_draws (T : eqType) (xs : seq T) (P : pred T) (G : T -> R) j (f : nat -> R) :
  (forall x, ~~ P x -> G x = 0) -> Sum xs G <= 0 -> (forall i, 0 <= f i) ->
  \sum_(c <- choices (nseq j xs)) Sum c G * f (count P c) <= 0.
Proof.
move=> G_zero G_total; elim: j f => [|j IH] f f_ge0; first by rewrite /=; lra.
set F := \sum_(c <- choices (nseq j xs)) f (count P c).+1.
have F_ge0 : 0 <= F by apply: Sum_ge0.
rewrite /= Sum_allpairs; apply: (Rle_trans _ (\sum_(x <- xs) G x * F)); last by rewrite Sum_scale_r; nra.
apply: Sum_le => x _ /=; under Sum_eq do rewrite Rmult_plus_distr_r.
rewrite Sum_add Sum_scale -[X in _ <= X]Rplus_0_r; apply: Rplus_le_compat.
- by case: (boolP (P x)) => [_|/G_zero ->]; [apply: Rle_refl | lra].
- exact: (IH (fun i => f (P x + i)%N)).
Qed.

Section Lead.
Context {s : setting} {z : live_study}.
Hypotheses (s_valid : valid s) (z_valid : valid_live z).
Variables (a b : nat) (c : R).

Let shows (A : seq nat) := (a \in A) || (b \in A).
Let divisor_pos i : 0 < INR (maxn 1 i).
Proof. by apply: INR_gt0; lia. Qed.

Lemma Sum_by_position (sheets : seq (seq nat)) f :
  Sum sheets f = \sum_(i <- iota 0 (size sheets)) f (nth [::] sheets i).
Proof. by rewrite -[in LHS](mkseq_nth [::] sheets) Sum_map. Qed.

Lemma judge_lead_bounded v : 0 <= c <= 1 -> -1 <= judge_lead a b c v.
Proof.
case: v => sheets x c_range; apply: Rmin_glb; first lra.
apply: (Rmult_le_reg_r _ _ _ (divisor_pos (count shows sheets))).
rewrite Rmult_assoc Rinv_l ?Rmult_1_r; last exact/Rgt_not_eq/divisor_pos.
apply: (Rle_trans _ (-1 * INR (count shows sheets))); first by have := INR_leq (leq_maxr 1 (count shows sheets)); lra.
rewrite -Sum_count -Sum_scale Sum_by_position; apply: Sum_le => i _.
have := points_range z_valid x i a; have := points_range z_valid x i b; have := live_margin_range z_valid.
by rewrite /shows /sheet_lead; case: (a \in _); case: (b \in _) => /=; lra.
Qed.

Variables (M : model) (past : history reply).
Hypotheses (follows : judges_follow M) (a_in : a \in items) (b_in : b \in items).
Hypotheses (a_active : is_active past a) (b_active : is_active past b) (wrong : tau M a <= tau M b - live_margin).

Let mean_points (A : seq nat) item := \sum_(t <- range 1 m) beta t * place_chance M item A t.
Let subset_lead A := sheet_lead a b c A (mean_points A).

Lemma total_points item e : item \in items ->
  \sum_(A <- subsets m items) indicator (item \in A) * (mean_points A item - c + e) = rho * (tau M item - c + e).
Proof.
move=> item_in; rewrite -(Sum_filter (fun A : seq nat => item \in A)) Sum_add Sum_sub !Sum_const size_filter.
rewrite count_showing // -/rho /tau /mean_points; have := rho_gt0 s_valid.
by name_sums => ?; field; lra.
Qed.

Lemma askable_leads : Sum (askable past) subset_lead <= 0.
Proof.
have -> : Sum (askable past) subset_lead = Sum (subsets m items) subset_lead.
  rewrite Sum_filter; apply: Sum_eq => A _; case: (boolP (has _ A)) => [_|/hasPn idle] /=; first lra.
  by rewrite /subset_lead /sheet_lead (contraTF (idle a)) // (contraTF (idle b)) //=; lra.
rewrite Sum_sub (total_points _ a_in) (total_points (- (live_margin / 2)) b_in).
by have := rho_gt0 s_valid; nra.
Qed.

Lemma mean_sheet_lead answered sheets i : (i < answered <= per_judge)%N -> sheets \in deals past answered ->
  mean replies (reply_odds past sheets) (fun x => sheet_lead a b c (nth [::] sheets i) (points_on x i))
  = subset_lead (nth [::] sheets i).
Proof.
move=> i_lt dealt; have dist := reply_range z_valid past sheets.
have one item e (A := nth [::] sheets i) :
    mean replies (reply_odds past sheets) (fun x => indicator (item \in A) * (points_on x i item - c + e))
    = indicator (item \in A) * (mean_points A item - c + e).
  rewrite mean_scale; case: (boolP (item \in A)) => [shown|_] /=; last lra.
  rewrite (@mean_eq _ _ _ _ (fun x => e - c + 1 * points_on x i item)) => [|x _]; last lra.
  by rewrite mean_affine // /mean (follows i_lt dealt shown) -/(mean_points A item); lra.
by rewrite mean_sub one (one b (- (live_margin / 2))).
Qed.

Lemma judge_lead_has_no_edge : next_mean past (judge_lead a b c) <= 0.
Proof.
apply: (mean_le_const (turnout_range z_valid past)) => answered /[!mem_range] few.
pose share i := / INR (maxn 1 i); have share_ge0 i : 0 <= share i by apply/Rlt_le/Rinv_0_lt_compat.
rewrite Sum_scale -(Rmult_0_r (/ INR (size (deals past answered)))).
apply: Rmult_le_compat_l; first exact/Rlt_le/Rinv_0_lt_compat/deals_gt0.
apply: Rle_trans (weighted_draws (P := shows) answered _ askable_leads share_ge0); last first.
  by move=> A /norP[/negbTE no_a /negbTE no_b]; rewrite /subset_lead /sheet_lead no_a no_b /=; lra.
apply: Sum_le => sheets dealt.
apply: Rle_trans (mean_le (reply_range z_valid past sheets) (fun x _ => Rmin_r _ _)) _.
under mean_eq do rewrite /Rdiv Rmult_comm.
rewrite mean_scale Rmult_comm; apply/Req_le; congr (_ * _).
rewrite (mean_Sum _ _ _ (fun i x => sheet_lead a b c (nth [::] sheets i) (points_on x i))) Sum_by_position.
by apply: Sum_eq => i; rewrite mem_iota (size_choice dealt) => i_lt; apply: mean_sheet_lead dealt; lia.
Qed.

End Lead.
