(** * Concentration of a sum of independent terms

    Chernoff's method bounds a tail by a product of moment generating functions. Each of those is
    bounded by putting a chord in place of [exp]. One chord gives Hoeffding's inequality. Another keeps
    track of the chance that a term is observed at all; it does the work that the paper gives to
    Bernstein's inequality and Lemma 5. *)

From Borda.Proofs Require Export Probability Calculus.
Set Implicit Arguments.
Unset Strict Implicit.

(** ** One term *)

Section OneTerm.
Variables (T : eqType) (xs : seq T) (P f : T -> R).
Hypothesis P_dist : is_distribution xs P.

Definition mgf (l : R) := mean xs P (fun x => exp (l * f x)).

Lemma mgf_ge0 l : 0 <= mgf l.
Proof. by apply: mean_ge_const => // x _; apply/Rlt_le/exp_pos. Qed.

(** Among terms with one range and one mean, that with only the two extreme values is the worst. *)
Lemma mgf_le_chord l lo hi (t := (mean xs P f - lo) / (hi - lo)) :
  lo < hi -> (forall x, x \in xs -> lo <= f x <= hi) ->
  mgf l <= (1 - t) * exp (l * lo) + t * exp (l * hi).
Proof.
move=> lo_lt f_range; pose slope := (exp (l * hi) - exp (l * lo)) / (hi - lo).
apply: (@Rle_trans _ (exp (l * lo) - slope * lo + slope * mean xs P f)); last first.
  by right; rewrite /slope /t; field; lra.
apply: mean_le_affine => // x /f_range fx_range; pose u := (f x - lo) / (hi - lo).
have u_def : u * (hi - lo) = f x - lo by rewrite /u; field; lra.
have u_range : 0 <= u <= 1 by nra.
by have := exp_convex u (l * lo) (l * hi) u_range; congr (exp _ <= _); rewrite /u /slope; field; lra.
Qed.

Lemma hoeffding_lemma l lo width :
  0 <= l -> 0 <= width -> (forall x, x \in xs -> lo <= f x <= lo + width) ->
  mgf l <= exp (l * mean xs P f + l ^ 2 * width ^ 2 / 8).
Proof.
move=> l_ge0 width_ge0 f_range; have mean_bounds := mean_range P_dist f_range.
case: width_ge0 => [width_gt0|width0]; last first.
  by apply: mean_le_const => // x /f_range fx_range; apply: exp_mono; nra.
apply: Rle_trans (mgf_le_chord l _ f_range) _; first lra.
set t := (_ - lo) / _.
have t_def : mean xs P f = lo + t * width by rewrite /t; field; lra.
have t_range : 0 <= t <= 1 by nra.
have coin : 1 - t + t * exp (l * width) <= exp (t * (l * width) + l * width * (l * width) / 8).
  by apply: hoeffding_core => //; nra.
have := Rmult_le_compat_l _ _ _ (Rlt_le _ _ (exp_pos (l * lo))) coin.
by rewrite -exp_plus t_def [l * (lo + width)]Rmult_plus_distr_l [exp (_ + l * width)]exp_plus;
  congr (_ <= exp _); lra.
Qed.

(** A term that is observed with chance [seen], and is 0 otherwise, has the moment generating function
    [1 - seen + seen * mgf l]. The parameter [l] is chosen to make [exp (- l) = 1 - d]. *)
Section Thinned.
Variables seen d : R.
Hypotheses (seen_range : 0 < seen <= 1 / 2) (d_range : 0 <= d < 1).
Let l := - ln (1 - d).
Let odds := d / (1 - d).

Let odds_def : odds * (1 - d) = d.
Proof. by rewrite /odds; field; lra. Qed.

Let exp_up : exp (l * 1) = 1 + odds.
Proof. by rewrite Rmult_1_r exp_Ropp exp_ln /odds; [field|]; lra. Qed.

Let exp_down : exp (l * -1) = 1 - d.
Proof. by rewrite -[RHS]exp_ln; [congr exp; rewrite /l|]; lra. Qed.

Lemma thinned_mgf_nonneg : (forall x, x \in xs -> 0 <= f x <= 1) ->
  1 - seen + seen * mgf l <= exp (seen * odds * mean xs P f).
Proof.
move=> f_range; apply: Rle_trans (exp_ineq1_le _).
suff : mgf l <= 1 + odds * mean xs P f by nra.
apply: Rle_trans (mgf_le_chord l Rlt_0_1 f_range) _.
by rewrite exp_up Rmult_0_r exp_0; lra.
Qed.

Lemma thinned_mgf_signed : (forall x, x \in xs -> -1 <= f x <= 1) ->
  1 - seen + seen * mgf l <=
  exp (seen * (odds - d - seen * d ^ 2 / 2) + seen * odds * mean xs P f).
Proof.
move=> f_range; have mean_bounds := mean_range P_dist f_range.
have chord : mgf l <= 1 - d + (odds + d) / 2 * (mean xs P f + 1).
  apply: Rle_trans (mgf_le_chord l _ f_range) _; first lra.
  by rewrite exp_up exp_down; lra.
set z := mean xs P f in mean_bounds chord *.
have odds_ge0 : 0 <= odds by nra.
have rise_ge0 : 0 <= seen * (z + 1) by nra.
have slope_le : (odds + d) / 2 <= odds * (1 - seen * d).
  by have := Rmult_le_pos _ _ odds_ge0 (proj1 d_range); nra.
have factored : 1 - seen + seen * mgf l <= (1 - seen * d) * (1 + seen * odds * (z + 1)) by nra.
apply: Rle_trans factored _.
apply: Rle_trans (Rmult_le_compat _ _ _ _ _ _ (one_minus_le_exp (seen * d) _) (exp_ineq1_le _)) _; try nra.
by rewrite -exp_plus; apply: exp_mono; lra.
Qed.

End Thinned.
End OneTerm.

(** ** A sum over independent trials *)

Section Tails.
Variables (T I : eqType) (trials : seq I) (out : I -> seq T) (P f : T -> R).
Hypothesis P_dist : forall i, i \in trials -> is_distribution (out i) P.
Let runs := choices (map out trials).

Lemma chernoff (event : pred (seq T)) l t (bound : I -> R) :
  0 <= l -> (forall c, event c -> t <= Sum c f) ->
  (forall i, i \in trials -> mgf (out i) P f l <= exp (bound i)) ->
  probability runs (Prod^~ P) event <= exp (Sum trials bound - l * t).
Proof.
move=> l_ge0 event_large mgf_le.
have markov c : indicator (event c) <= exp (- (l * t)) * \prod_(x <- c) exp (l * f x).
  rewrite -exp_Sum Sum_scale -exp_plus.
  case: (event c) (event_large c) => [/(_ isT)|_] /=; last exact/Rlt_le/exp_pos.
  by name_sums; move=> large; rewrite -exp_0; apply: exp_mono; nra.
apply: Rle_trans (mean_le (product_distribution P_dist) (fun c _ => markov c)) _.
rewrite mean_scale independence /Rminus exp_plus exp_Sum Rmult_comm.
apply: Rmult_le_compat_r; first exact/Rlt_le/exp_pos.
apply: Prod_le => i i_in; split; last exact: mgf_le.
exact/mgf_ge0/P_dist.
Qed.

Theorem hoeffding (event : pred (seq T)) (lo width : I -> R) t (V := \sum_(i <- trials) width i ^ 2) :
  0 <= t -> 0 < V -> (forall i, 0 <= width i) ->
  (forall i, i \in trials -> forall x, x \in out i -> lo i <= f x <= lo i + width i) ->
  (forall c, event c -> \sum_(i <- trials) mean (out i) P f + t <= Sum c f) ->
  probability runs (Prod^~ P) event <= exp (- 2 * t ^ 2 / V).
Proof.
move=> t_ge0 V_gt0 width_ge0 f_range event_large; pose l := 4 * t / V.
have l_ge0 : 0 <= l by apply: Rle_mult_inv_pos; lra.
have mgf_le i (i_in : i \in trials) := hoeffding_lemma (P_dist i_in) l_ge0 (width_ge0 i) (f_range i i_in).
apply: Rle_trans (chernoff l_ge0 event_large mgf_le) _; apply: exp_mono.
by rewrite Sum_add Sum_scale_r !Sum_scale -/V /l; right; field; lra.
Qed.

End Tails.
