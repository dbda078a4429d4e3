(** * The tail lemma

    Chernoff's bound on a sum of independent terms, times a factor for the overshoot. Tilt the sum until
    its mean is -b, and weigh it by [ramp]. Each term's covariance with that weight is at least the rise
    of its mean, wherever the other terms reach 0. The sum's covariance is at most half its mean deviation,
    which Stein's method bounds. *)

From Borda Require Export CountDefinitions.
From Borda.Proofs Require Export Probability Calculus.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma mean_add (T : eqType) (xs : seq T) P f g : mean xs P (fun x => f x + g x) = mean xs P f + mean xs P g.
Proof. by rewrite -Sum_add; apply: Sum_eq => x _; lra. Qed.

Lemma from_known_mean (T : eqType) (xs : seq T) P f g v : is_distribution xs P -> mean xs P f = v ->
  (forall x, x \in xs -> f x <= g x) -> v <= mean xs P g.
Proof. by move=> dist <-; apply: mean_le. Qed.

Lemma to_known_mean (T : eqType) (xs : seq T) P f g v : is_distribution xs P -> mean xs P g = v ->
  (forall x, x \in xs -> f x <= g x) -> mean xs P f <= v.
Proof. by move=> dist <-; apply: mean_le. Qed.

Lemma Prod_nseq T j (x : T) f : Prod (nseq j x) f = f x ^ j.
Proof. by elim: j => //= j ->. Qed.

Lemma exp_same_side t x y : 0 <= t -> 0 <= (exp (t * x) - exp (t * y)) * (x - y).
Proof.
move=> t_ge0; have := @exp_mono (t * x) (t * y); have := @exp_mono (t * y) (t * x).
by case: (Rle_lt_dec x y) => [le _ /(_ ltac:(nra))|lt /(_ ltac:(nra)) + _]; nra.
Qed.

Definition ramp t z := Rmax 0 (exp (t * z) - 1).

Lemma ramp_cases t z : 0 <= t -> (0 <= z /\ ramp t z = exp (t * z) - 1) \/ (z < 0 /\ ramp t z = 0).
Proof.
move=> t_ge0; rewrite /ramp -exp_0; case: (Rle_lt_dec 0 z) => side; [left | right]; split=> //.
- by apply: Rmax_right; have := @exp_mono 0 (t * z); nra.
- by apply: Rmax_left; have := @exp_mono (t * z) 0; nra.
Qed.

(** ** The factor *)

(** A bound on the mean distance of a sum from its mean, if its variance is at most [W]. *)
Definition deviation W width := Rmin (sqrt W) (sqrt (2 / 3) * sqrt W + width).

Lemma deviation_ge0 W width : 0 <= width -> 0 <= deviation W width.
Proof. by move=> width_ge0; have := sqrt_pos W; have := sqrt_pos (2 / 3) => *; apply: Rmin_glb; nra. Qed.

Lemma deviation_falls V width b x y : 0 <= V -> 0 < width -> 0 < b < x -> x <= y ->
  deviation (V + width * y) width / (y - b) <= deviation (V + width * x) width / (x - b).
Proof.
move=> V_ge0 width_pos far further; pose ratio := (y - b) / (x - b).
have scaled : ratio * (x - b) = y - b by rewrite /ratio; field; lra.
have ratio_ge1 : 1 <= ratio by nra.
have roots : sqrt (V + width * y) <= ratio * sqrt (V + width * x).
  rewrite -[ratio]sqrt_square -?sqrt_mult_alt; try nra; apply: sqrt_le_1_alt.
  have : y <= ratio * x by nra.
  have : 0 <= ratio * (V + width * x) by apply: Rmult_le_pos; nra.
  by nra.
rewrite (_ : deviation _ _ / (x - b) = ratio * deviation (V + width * x) width / (y - b)); last by rewrite /ratio; field; lra.
apply: Rmult_le_compat_r; first by apply/Rlt_le/Rinv_0_lt_compat; lra.
by have := sqrt_pos (2 / 3); rewrite /deviation /Rmin; do 2!case: Rle_dec; nra.
Qed.

Lemma overshoot_pos lambda omega x b width : (0 < omega -> b < x) -> 0 < overshoot lambda omega x b width.
Proof.
rewrite /overshoot; case: RlebP => [|/Rnot_le_lt omega_pos /(_ omega_pos) far]; first lra.
have := exp_pos 1 => e_pos; apply: Rdiv_lt_0_compat; apply: Rmult_lt_0_compat; try lra.
- exact: exp_pos.
- by apply/Rmin_pos/Rmult_lt_0_compat/exp_pos/sqrt_lt_R0; lra.
- by apply: sqrt_lt_R0; nra.
Qed.

(** A tangent to the logarithm puts the variance into the exponent. *)
Lemma deviation_le_overshoot lambda omega V x b width : 0 < omega -> 0 <= V + width * x -> b < x ->
  exp (lambda * b) * (deviation (V + width * x) width / (2 * (x - b))) <=
  overshoot lambda omega x b width * exp (omega * V).
Proof.
move=> omega_pos W_ge0 far; rewrite /overshoot; case: RlebP => [|_]; first lra.
set W := V + _ in W_ge0 *; pose rate := sqrt (2 * omega); pose third := sqrt (2 / 3).
have rate_pos : 0 < rate by apply: sqrt_lt_R0; lra.
have third_pos : 0 < third by apply: sqrt_lt_R0; lra.
have rate_eq : rate * rate = 2 * omega by apply: sqrt_sqrt; lra.
have half_pos := exp_pos (1 / 2); have half_eq : exp (1 / 2) * exp (1 / 2) = exp 1 by rewrite -exp_plus; congr exp; lra.
have -> : sqrt (8 * exp 1 * omega) = 2 * (exp (1 / 2) * rate).
  by apply: sqrt_lem_1; rewrite -?half_eq; [nra | nra | rewrite (_ : omega = rate * rate / 2); lra].
have tangent y : exp (1 / 2) * (rate * sqrt W + y) <= exp (omega * W) * exp y.
  rewrite -exp_plus; apply: Rle_trans (exp_tangent _ (1 / 2)); apply: Rmult_le_compat_l; first lra.
  have -> : omega * W = (rate * rate) / 2 * (sqrt W * sqrt W) by rewrite sqrt_sqrt // rate_eq; lra.
  by have := pow2_ge_0 (rate * sqrt W - 1); lra.
have root_eq : third * sqrt (3 * omega) = rate by rewrite -sqrt_mult_alt; [congr sqrt|]; lra.
set least := Rmin _ _; have : exp (1 / 2) * rate * deviation W width <= exp (omega * W) * least.
  have scale_pos : 0 < exp (1 / 2) * rate by nra.
  rewrite /least -/third; apply Rmin_case.
  - apply: Rle_trans (Rmult_le_compat_l _ _ _ (Rlt_le _ _ scale_pos) (Rmin_l _ _)) _.
    by have := tangent 0; rewrite exp_0; lra.
  - apply: Rle_trans (Rmult_le_compat_l _ _ _ (Rlt_le _ _ scale_pos) (Rmin_r _ _)) _.
    have := Rmult_le_compat_l _ _ _ (Rlt_le _ _ third_pos) (tangent (width * sqrt (3 * omega))).
    by rewrite -/third -root_eq; lra.
have scale_pos : 0 < exp (lambda * b) / (2 * (exp (1 / 2) * rate) * (x - b)).
  by apply: Rdiv_lt_0_compat; [apply: exp_pos | apply: Rmult_lt_0_compat; nra].
move/(Rmult_le_compat_l _ _ _ (Rlt_le _ _ scale_pos)).
rewrite {2}/W Rmult_plus_distr_l !exp_plus -(Rmult_assoc omega); congr (_ <= _); field; lra.
Qed.

(** ** A smooth sign, for Stein's method

    [soft_slope] is the derivative of [soft_sign], but only the three inequalities are needed. *)

Definition near z := / (1 + Rabs z).
Definition soft_sign z := (if 0 <=? z then 1 else -1) * (1 - near z ^ 2).
Definition soft_slope z := 2 * near z ^ 3.

Lemma near_spec z : 0 < near z <= 1 /\ near z * (1 + Rabs z) = 1.
Proof.
have size_ge0 := Rabs_pos z; have : near z * (1 + Rabs z) = 1 by rewrite /near; field; lra.
by nra.
Qed.

Lemma near_falls y z : Rabs y <= Rabs z -> near z <= near y /\ near y - near z = (Rabs z - Rabs y) * (near y * near z).
Proof.
move=> further; have := Rabs_pos y; split; first by apply: Rinv_le_contravar; lra.
by rewrite /near; field; lra.
Qed.

Lemma soft_slope_steady y z width : Rabs (y - z) <= width -> soft_slope y <= soft_slope z + 6 * width.
Proof.
move=> close; have [[y_pos y_le] _] := near_spec y; have [[z_pos z_le] _] := near_spec z.
have width_ge0 := Rle_trans _ _ _ (Rabs_pos _) close; rewrite /soft_slope.
case: (Rle_lt_dec (Rabs z) (Rabs y)) => [/near_falls[below _]|/Rlt_le further].
  by have := pow_incr _ _ 3 (conj (Rlt_le _ _ y_pos) below); lra.
have [below step] := near_falls further; have := Rabs_triang_inv z y; rewrite Rabs_minus_sym => apart.
have : near y - near z <= width by have : near y * near z <= 1; nra.
have : near y ^ 2 + near y * near z + near z ^ 2 <= 3 by nra.
by nra.
Qed.

Lemma soft_sign_rises y z most : y <= z -> (forall x, y <= x <= z -> soft_slope x <= most) ->
  soft_sign z - soft_sign y <= (z - y) * most.
Proof.
move=> ordered slopes.
have step u v : Rabs u <= Rabs v -> y <= u <= z -> near u ^ 2 - near v ^ 2 <= (Rabs v - Rabs u) * most.
  move=> further /slopes; have [below apart] := near_falls further; have [[v_pos _] _] := near_spec v.
  have : near u * near v * (near u + near v) <= soft_slope u by rewrite /soft_slope; apply: Rle_trans (_ : near u * near u * (near u + near v) <= _); [apply: Rmult_le_compat_r|]; nra.
  rewrite (_ : near u ^ 2 - _ = (near u - near v) * (near u + near v)); last lra.
  by move=> *; rewrite apart Rmult_assoc; apply: Rmult_le_compat_l; lra.
have := step y z; have := step z y; have := step 0 y; have := step 0 z.
rewrite (_ : near 0 = 1) /soft_sign ?/near ?Rabs_R0 -?/(near y) -?/(near z); last lra.
case: RlebP => z_side; case: RlebP => y_side; try lra.
- by rewrite !Rabs_pos_eq //; lra.
- by rewrite (Rabs_pos_eq z) // (Rabs_left y); lra.
- by rewrite !Rabs_left; lra.
Qed.

Lemma stein_equation z : Rabs z <= 1 / 3 + z * soft_sign z - soft_slope z / 6.
Proof.
have [[near_pos near_le] inverse] := near_spec z.
have -> : z * soft_sign z = Rabs z * (1 - near z ^ 2).
  by rewrite /soft_sign; case: RlebP => side; [rewrite Rabs_pos_eq | rewrite Rabs_left]; lra.
have := pow_le (1 - near z) 3 ltac:(lra); have := f_equal (Rmult (near z)) inverse.
by rewrite /soft_slope; lra.
Qed.

(** ** One tilted term *)

Section OneTerm.
Variables (T : eqType) (xs : seq T) (P f : T -> R) (t : R).
Hypotheses (P_dist : is_distribution xs P) (t_pos : 0 < t).
Let t_ge0 := Rlt_le _ _ t_pos.
Let weight := mean xs P (fun x => exp (t * f x)).
Definition tilted_mean := mean xs P (fun x => f x * exp (t * f x)) / weight.
Definition rise := tilted_mean - mean xs P f.

Lemma weight_pos : 0 < weight.
Proof.
apply: Rlt_le_trans (exp_pos (t * mean xs P f)) _; set e := exp _.
apply: Rle_trans (mean_le P_dist (f := fun x => e * (1 - t * mean xs P f) + e * t * f x) _).
- by rewrite mean_affine //; lra.
- by move=> x _; have := exp_tangent (t * f x) (t * mean xs P f); rewrite -/e; lra.
Qed.

(** The means of quadratics, plain and tilted. Each inequality below averages one that holds at every point. *)
Let tilted_square := mean xs P (fun x => f x ^ 2 * exp (t * f x)).

Lemma mean_quadratics a0 a1 a2 b0 b1 b2 :
  mean xs P (fun x => a0 + a1 * f x + a2 * f x ^ 2
                      + b0 * exp (t * f x) + b1 * (f x * exp (t * f x)) + b2 * (f x ^ 2 * exp (t * f x))) =
  a0 + a1 * mean xs P f + a2 * mean xs P (fun x => f x ^ 2) + (b0 + b1 * tilted_mean) * weight + b2 * tilted_square.
Proof.
rewrite !mean_add mean_const // !mean_scale /tilted_mean -/weight -/tilted_square.
by have := weight_pos => ?; field; lra.
Qed.
Arguments mean_quadratics : clear implicits.

Lemma rise_ge0 : 0 <= rise.
Proof.
set e := exp (t * mean xs P f); have := mean_quadratics (e * mean xs P f) (- e) 0 (- mean xs P f) 1 0.
set total := mean _ _ (fun x => _ + _); have : 0 <= total.
  by apply: mean_ge_const => // x _; have := exp_same_side (f x) (mean xs P f) t_ge0; rewrite -/e; lra.
by rewrite /rise; have := weight_pos; nra.
Qed.

Lemma covariance_with_ramp y low : (forall x, x \in xs -> low <= f x) ->
  rise * indicator (0 <=? y + low) <= mean xs P (fun x => (f x - tilted_mean) * ramp t (y + f x)).
Proof.
move=> above; set mu := tilted_mean.
have split_exp z : exp (t * (y + z)) = exp (t * y) * exp (t * z) by rewrite -exp_plus; congr exp; lra.
case: RlebP => [reached|_] /=.
- have := mean_quadratics mu (-1) 0 (- mu * exp (t * y)) (exp (t * y)) 0.
  rewrite (mean_eq _ (g := fun x => (f x - mu) * ramp t (y + f x))) => [->|x /above x_above].
  + by rewrite /rise -/mu; lra.
  + by case: (ramp_cases (y + f x) t_ge0) => -[? ->]; rewrite ?split_exp; lra.
- pose level := ramp t (y + mu) / exp (t * mu).
  apply: Rle_trans (from_known_mean P_dist (mean_quadratics 0 0 0 (- mu * level) level 0) _); first by rewrite -/mu; lra.
  move=> x _; cbv beta; have side := exp_same_side (f x) mu t_ge0.
  have : level * exp (t * mu) = ramp t (y + mu) by rewrite /level; field; apply/Rgt_not_eq/exp_pos.
  rewrite /ramp !split_exp; move: (exp_pos (t * mu)) (exp_pos (t * f x)) (exp_pos (t * y)) side.
  move: (exp (t * mu)) (exp (t * f x)) (exp (t * y)) (@exp_mono (t * f x) (t * mu)) (@exp_mono (t * mu) (t * f x)).
  move=> e_mu e_x e_y down up mu_pos x_pos y_pos _ level_eq.
  suff : 0 <= (f x - mu) * (Rmax 0 (e_y * e_x - 1) - level * e_x) by lra.
  have [[-> flat]|[steep level_le]] : (level = 0 /\ e_y * e_mu <= 1) \/ ((e_y - level) * e_mu = 1 /\ 0 <= level).
    by move: level_eq; rewrite /Rmax; case: Rle_dec => ? ?; [right | left]; nra.
  + case: (Rle_lt_dec mu (f x)) => side; first by have := Rmax_l 0 (e_y * e_x - 1); nra.
    by rewrite Rmax_left; [lra | have := down ltac:(nra); nra].
  + have slope_pos : 0 < e_y - level by nra.
    case: (Rle_lt_dec mu (f x)) => side.
    * by apply: Rmult_le_pos; [lra | have := up ltac:(nra); have := Rmax_r 0 (e_y * e_x - 1); nra].
    * suff : Rmax 0 (e_y * e_x - 1) <= level * e_x by nra.
      by have below := down ltac:(nra); apply: Rmax_lub; nra.
Qed.

(** A bound on the tilted variance of a term that is at most [top]. *)
Definition spread top := mean xs P (fun x => f x ^ 2) - mean xs P f ^ 2 + rise * (top - mean xs P f).

Lemma tilted_variance top y V : (forall x, x \in xs -> f x <= top) ->
  mean xs P (fun x => ((y + f x - tilted_mean) ^ 2 + V) * exp (t * f x)) <= (y ^ 2 + (spread top + V)) * weight.
Proof.
move=> below; set mu := tilted_mean; have w_pos := weight_pos; pose x0 := ln weight / t.
have at_x0 : exp (t * x0) = weight by rewrite -[RHS]exp_ln //; congr exp; rewrite /x0; field; lra.
have jensen : x0 <= mu.
  apply: (Rmult_le_reg_l t) => //; apply: Rnot_lt_le => /exp_increasing; rewrite at_x0; apply: Rle_not_lt.
  rewrite -[exp _](mean_const P_dist).
  apply: Rle_trans (from_known_mean P_dist (mean_quadratics 0 0 0 (1 + t * mu) (- t) 0) _); first by rewrite -/mu; lra.
  by move=> x _; have := exp_tangent (t * mu) (t * f x); lra.
have := mean_quadratics (x0 * top * weight) (- (x0 + top) * weight) weight
  ((y - mu) ^ 2 + V - x0 * top) (2 * (y - mu) + x0 + top) 0.
set total := mean _ _ (fun x => _ + _) => total_eq; apply: (@Rle_trans _ total).
- apply: mean_le => // x /below x_below; have := exp_same_side (f x) x0 t_ge0; rewrite at_x0 => side.
  by have := Rmult_le_pos _ (top - f x) side; lra.
- have := Rmult_le_pos _ _ (Rlt_le _ _ w_pos) (Rmult_le_pos _ (mu - x0) rise_ge0 ltac:(lra)).
  by rewrite total_eq /spread /rise -/mu; lra.
Qed.

Lemma tilted_mean_range low top : (forall x, x \in xs -> low <= f x <= top) -> low <= tilted_mean <= top.
Proof.
move=> bounded; have w_pos := weight_pos; split; first by have := mean_range P_dist bounded; have := rise_ge0; rewrite /rise; lra.
suff : 0 <= (top - tilted_mean) * weight by nra.
rewrite -(mean_const P_dist 0); apply: Rle_trans (to_known_mean P_dist (mean_quadratics 0 0 0 top (-1) 0) _) _; last lra.
by move=> x /bounded; have := exp_pos (t * f x); nra.
Qed.

Lemma stein_term low width a y : 0 < a -> (forall x, x \in xs -> low <= f x <= low + width) ->
  mean xs P (fun x => (f x - tilted_mean) * soft_sign ((y + f x - tilted_mean) * a) * exp (t * f x)) <=
  spread (low + width) * mean xs P (fun x => a * (soft_slope ((y + f x - tilted_mean) * a) + 6 * (width * a)) * exp (t * f x)).
Proof.
move=> a_pos bounded; have w_pos := weight_pos; have := tilted_mean_range bounded; set mu := tilted_mean => mu_range.
set left := mean _ _ _; apply: (Rmult_le_reg_l weight) => //.
rewrite (Rmult_comm _ left) -Rmult_assoc -!mean_scale; apply: mean_le => // z /bounded z_range.
rewrite -(Rmult_assoc _ _ (exp _)); apply: Rmult_le_compat_r; first exact/Rlt_le/exp_pos.
set most := soft_slope _ + _.
have slopes x : (y + low - mu) * a <= x <= (y + low + width - mu) * a -> soft_slope x <= most.
  by move=> x_range; apply/soft_slope_steady/Rabs_le; nra.
have most_ge0 : 0 <= a * most.
  apply: Rmult_le_pos; first lra; apply: Rle_trans (slopes (y * a) _); last nra.
  by have [[/Rlt_le/(pow_le _ 3) + _] _] := near_spec (y * a); rewrite /soft_slope; lra.
have := Rmult_le_compat_l _ _ _ most_ge0 (tilted_variance 0 0 (fun x x_in => proj2 (bounded x x_in))).
have := mean_quadratics 0 0 0 (- mu * soft_sign (y * a)) (soft_sign (y * a)) 0.
rewrite -/mu -(mean_scale xs P (a * most)); set constant := mean _ _ (fun x => _ + _); set square := mean _ _ (fun x => a * most * _).
suff : left <= constant + square by lra.
rewrite -mean_add; apply: mean_le => // x /bounded x_range; have := exp_pos (t * f x).
suff : (f x - mu) * (soft_sign ((y + f x - mu) * a) - soft_sign (y * a)) <= (f x - mu) ^ 2 * (a * most) by nra.
case: (Rle_lt_dec mu (f x)) => side.
- suff : soft_sign ((y + f x - mu) * a) - soft_sign (y * a) <= ((y + f x - mu) * a - y * a) * most by nra.
  by apply: soft_sign_rises => [|v v_range]; [|apply: slopes]; nra.
- suff : soft_sign (y * a) - soft_sign ((y + f x - mu) * a) <= (y * a - (y + f x - mu) * a) * most by nra.
  by apply: soft_sign_rises => [|v v_range]; [|apply: slopes]; nra.
Qed.

End OneTerm.

(** ** The sum *)

Section Trials.
Variables (T I : eqType) (out : I -> seq T) (P f : T -> R) (low : I -> R) (width : R).

(** The mean of [g] at the sum, and the chance that [y] and the sum reach 0. *)
Definition at_sum trials (g : R -> R) := mean (choices (map out trials)) (Prod^~ P) (fun c => g (Sum c f)).
Definition reaches trials y := at_sum trials (fun s => indicator (0 <=? y + s)).

Definition are_terms (trials : seq I) := forall i, i \in trials ->
  is_distribution (out i) P /\ forall x, x \in out i -> low i <= f x <= low i + width.

Lemma runs_distribution trials : are_terms trials -> is_distribution (choices (map out trials)) (Prod^~ P).
Proof. by move=> terms; apply: product_distribution => i /terms[]. Qed.

Lemma at_sum_nil g : at_sum [::] g = g 0.
Proof. by rewrite /at_sum /mean /=; lra. Qed.

Lemma at_sum_cons i trials g :
  at_sum (i :: trials) g = mean (out i) P (fun x => at_sum trials (fun s => g (f x + s))).
Proof.
rewrite [LHS]Sum_allpairs; apply: Sum_eq => x _.
by rewrite -Sum_scale; apply: Sum_eq => c _ /=; lra.
Qed.

Lemma at_sum_eq trials g h : (forall s, g s = h s) -> at_sum trials g = at_sum trials h.
Proof. by move=> same; apply: mean_eq. Qed.

Lemma at_sum_le trials g h : are_terms trials -> (forall s, g s <= h s) -> at_sum trials g <= at_sum trials h.
Proof. by move/runs_distribution => dist below; apply: mean_le. Qed.

Lemma at_sum_scale trials a g : at_sum trials (fun s => a * g s) = a * at_sum trials g.
Proof. exact: mean_scale. Qed.

Lemma at_sum_add trials g h : at_sum trials (fun s => g s + h s) = at_sum trials g + at_sum trials h.
Proof. exact: mean_add. Qed.

Lemma at_sum_exchange i trials (g : T -> R -> R) :
  mean (out i) P (fun x => at_sum trials (g x)) = at_sum trials (fun s => mean (out i) P (g^~ s)).
Proof.
rewrite [RHS]mean_Sum; apply: Sum_eq => x _; exact/esym/mean_scale.
Qed.

Lemma at_sum_exp trials t :
  at_sum trials (fun s => exp (t * s)) = \prod_(i <- trials) mean (out i) P (fun x => exp (t * f x)).
Proof. by rewrite -independence; apply: mean_eq => c _; rewrite -Sum_scale exp_Sum. Qed.

Lemma reaches_cons i trials y : reaches (i :: trials) y = mean (out i) P (fun x => reaches trials (y + f x)).
Proof. by rewrite /reaches at_sum_cons; apply: mean_eq => x _; apply: at_sum_eq => s; rewrite Rplus_assoc. Qed.

Lemma reaches_range trials y : are_terms trials -> 0 <= reaches trials y <= 1.
Proof. by move/runs_distribution => dist; apply: mean_range => // c _; case: (_ <=? _) => /=; lra. Qed.

Lemma reaches_rises trials y z : are_terms trials -> y <= z -> reaches trials y <= reaches trials z.
Proof. by move=> terms le; apply: at_sum_le => // s; do 2!case: RlebP; rewrite /=; lra. Qed.

Section Tilted.
Variable t : R.
Hypothesis t_pos : 0 < t.
Definition tilted_total trials := \sum_(i <- trials) tilted_mean (out i) P f t.
Definition covariance trials y := at_sum trials (fun s => (s - tilted_total trials) * ramp t (y + s)).

Lemma covariance_nil y : covariance [::] y = 0.
Proof. by rewrite /covariance at_sum_nil /tilted_total /=; lra. Qed.

Lemma covariance_cons i trials y : are_terms (i :: trials) ->
  rise (out i) P f t * reaches trials (y + low i) + mean (out i) P (fun x => covariance trials (y + f x)) <=
  covariance (i :: trials) y.
Proof.
case/forall_in_cons => -[dist bounded] terms; rewrite /covariance at_sum_cons !at_sum_exchange.
rewrite -at_sum_scale -at_sum_add; apply: at_sum_le => // s.
have := covariance_with_ramp dist t_pos (y + s) (fun x x_in => proj1 (bounded x x_in)).
rewrite (_ : y + s + low i = y + low i + s); last lra.
move/Rplus_le_compat_r => first_term; apply: Rle_trans (first_term _) _; rewrite -mean_add; right.
apply: mean_eq => x _; rewrite /tilted_total /= -Rplus_assoc (_ : y + s + f x = y + f x + s); last lra.
by name_sums; lra.
Qed.

Lemma tilted_moments trials y : are_terms trials ->
  at_sum trials (fun s => (y + s - tilted_total trials) ^ 2 * exp (t * s)) <=
  (y ^ 2 + \sum_(i <- trials) spread (out i) P f t (low i + width)) * at_sum trials (fun s => exp (t * s)).
Proof.
elim: trials y => [y _|i trials IH y /forall_in_cons[[dist bounded] terms]].
  by rewrite !at_sum_nil /tilted_total /=; lra.
have rest_ge0 : 0 <= at_sum trials (fun s => exp (t * s)).
  by apply: (mean_ge_const (runs_distribution terms)) => c _; apply/Rlt_le/exp_pos.
rewrite at_sum_exp [Prod _ _]/= -at_sum_exp -Rmult_assoc Rmult_comm at_sum_cons.
apply: Rle_trans (Rmult_le_compat_l _ _ _ rest_ge0 (tilted_variance dist t_pos _ _ (fun x x_in => proj2 (bounded x x_in)))).
rewrite -mean_scale; apply: mean_le => // x _; rewrite -Rmult_assoc (Rmult_comm (at_sum _ _)) Rmult_comm.
apply: Rle_trans (Rmult_le_compat_l _ _ _ (Rlt_le _ _ (exp_pos _)) (IH _ terms)); rewrite -at_sum_scale; right.
by apply: at_sum_eq => s; rewrite Rmult_plus_distr_l exp_plus /tilted_total /=; name_sums; lra.
Qed.

Lemma tilted_first_moment trials : are_terms trials ->
  at_sum trials (fun s => s * exp (t * s)) = tilted_total trials * at_sum trials (fun s => exp (t * s)).
Proof.
elim: trials => [_|i trials IH /forall_in_cons[[dist _] terms]]; first by rewrite !at_sum_nil /tilted_total /=; lra.
rewrite at_sum_exp [Prod _ _]/= -at_sum_exp at_sum_cons; set rest := at_sum trials (fun s => exp (t * s)).
rewrite (mean_eq _ (g := fun x => rest * (f x * exp (t * f x)) + tilted_total trials * rest * exp (t * f x))).
- rewrite mean_add !mean_scale /tilted_total /= [X in _ = (X + _) * _]/tilted_mean.
  by have := weight_pos f t dist => ?; name_sums; field; lra.
- move=> x _; rewrite -IH // (Rmult_comm rest) (Rmult_comm (at_sum _ _)) -!at_sum_scale -at_sum_add.
  by apply: at_sum_eq => s; rewrite Rmult_plus_distr_l exp_plus; lra.
Qed.

Lemma stein_sum trials a y : 0 < a -> are_terms trials ->
  at_sum trials (fun s => (s - tilted_total trials) * soft_sign ((y + s - tilted_total trials) * a) * exp (t * s)) <=
  (\sum_(i <- trials) spread (out i) P f t (low i + width)) *
  at_sum trials (fun s => a * (soft_slope ((y + s - tilted_total trials) * a) + 6 * (width * a)) * exp (t * s)).
Proof.
move=> a_pos; elim: trials y => [y _|i trials IH y /forall_in_cons[[dist bounded] terms]].
  by rewrite !at_sum_nil /tilted_total /=; lra.
rewrite [Sum _ _]/= Rmult_plus_distr_r !at_sum_cons [tilted_total _]/tilted_total [Sum (_ :: _) _]/= -/(tilted_total trials).
set mu := tilted_mean _ _ _ _; set rest := tilted_total trials.
pose part share x s := share * soft_sign ((y + (f x + s) - (mu + rest)) * a) * exp (t * (f x + s)).
rewrite (mean_eq _ (g := fun x => at_sum trials (fun s => part (f x - mu) x s) + at_sum trials (fun s => part (s - rest) x s))); last first.
  by move=> x _; rewrite -at_sum_add; apply: at_sum_eq => s; rewrite /part; lra.
rewrite mean_add /part; apply: Rplus_le_compat.
- rewrite !at_sum_exchange -at_sum_scale; apply: at_sum_le => // s.
  have := Rmult_le_compat_l _ _ _ (Rlt_le _ _ (exp_pos (t * s))) (stein_term dist t_pos (y + s - rest) a_pos bounded).
  rewrite -/mu -!mean_scale; congr (_ <= _); apply: mean_eq => x _; rewrite (Rmult_plus_distr_l t) exp_plus;
    by rewrite (_ : y + (f x + s) - _ = y + s - rest + f x - mu); lra.
- rewrite -mean_scale; apply: mean_le => // x _.
  have := Rmult_le_compat_l _ _ _ (Rlt_le _ _ (exp_pos (t * f x))) (IH (y + f x - mu) terms).
  rewrite -/rest -!at_sum_scale; congr (_ <= _); apply: at_sum_eq => s; rewrite (Rmult_plus_distr_l t) exp_plus;
    by rewrite (_ : y + (f x + s) - _ = y + f x - mu + s - rest); name_sums; lra.
Qed.

Lemma tilted_deviation trials W : are_terms trials -> 0 <= width -> 0 < W ->
  \sum_(i <- trials) spread (out i) P f t (low i + width) <= W ->
  at_sum trials (fun s => Rabs (s - tilted_total trials) * exp (t * s)) <=
  deviation W width * at_sum trials (fun s => exp (t * s)).
Proof.
move=> terms width_ge0 W_pos spread_le; set mu := tilted_total trials; set weight := at_sum trials (fun s => exp (t * s)).
have positive g : (forall s, 0 <= g s) -> 0 <= at_sum trials (fun s => g s * exp (t * s)).
  by move=> g_ge0; apply: (mean_ge_const (runs_distribution terms)) => c _; apply/Rmult_le_pos/Rlt_le/exp_pos.
have weight_ge0 : 0 <= weight by apply: (mean_ge_const (runs_distribution terms)) => c _; apply/Rlt_le/exp_pos.
have root_pos := sqrt_lt_R0 _ W_pos; have squared := sqrt_sqrt _ (Rlt_le _ _ W_pos).
rewrite /deviation; move: (sqrt W) root_pos squared => sigma sigma_pos squared; apply Rmin_case.
- apply: (Rmult_le_reg_l (2 * sigma)); first lra.
  have := tilted_moments 0 terms; rewrite -/mu -/weight; set square := at_sum _ _ => square_le.
  apply: (@Rle_trans _ (square + W * weight)); last by move: square_le spread_le; rewrite -squared; name_sums; nra.
  rewrite -!at_sum_scale -at_sum_add; apply: at_sum_le => // s; rewrite Rplus_0_l -(pow2_abs (s - mu)) -squared.
  by have := Rmult_le_pos _ _ (pow2_ge_0 (Rabs (s - mu) - sigma)) (Rlt_le _ _ (exp_pos (t * s))); lra.
- have third_pos : 0 < sqrt (2 / 3) by apply: sqrt_lt_R0; lra.
  have := sqrt_sqrt (2 / 3) ltac:(lra); move: (sqrt _) third_pos => third third_pos third_eq.
  pose a := / (3 * third * sigma); have a_eq : a * (3 * third * sigma) = 1 by rewrite /a; field; lra.
  have a_pos : 0 < a by apply: Rinv_0_lt_compat; nra.
  have W_eq : 6 * (W * a * a) = 1.
    transitivity (9 * (third * third) * (sigma * sigma) * a * a); first by rewrite third_eq squared; lra.
    by rewrite /a; field; lra.
  have := stein_sum 0 a_pos terms; rewrite -/mu; set signed := at_sum _ _; set slope := at_sum _ (fun s => a * _ * _) => stein.
  have slope_ge0 : 0 <= slope.
    apply: positive => s; have [[/Rlt_le/(pow_le _ 3) + _] _] := near_spec ((0 + s - mu) * a).
    by rewrite /soft_slope => ?; apply: Rmult_le_pos; nra.
  apply: (@Rle_trans _ ((third * sigma + width) * weight + signed + - W * slope)); last by move: stein spread_le; name_sums; nra.
  rewrite -!at_sum_scale -!at_sum_add; apply: at_sum_le => // s; rewrite Rplus_0_l.
  have := stein_equation ((s - mu) * a); rewrite Rabs_mult (Rabs_pos_eq a); last lra.
  move: (Rabs _) (soft_sign _) (soft_slope _) (exp_pos (t * s)) => size sign rate e_pos equation.
  suff : size <= third * sigma + width + (s - mu) * sign - W * (a * (rate + 6 * (width * a))) by nra.
  apply: (Rmult_le_reg_l a) => //; have := f_equal (Rmult rate) W_eq; have := f_equal (Rmult (width * a)) W_eq.
  by lra.
Qed.

End Tilted.

Definition variance i := mean (out i) P (fun x => f x ^ 2) - mean (out i) P f ^ 2.

Lemma variance_about i c : is_distribution (out i) P ->
  variance i = mean (out i) P (fun x => (f x - c) ^ 2) - (mean (out i) P f - c) ^ 2.
Proof.
move=> dist; rewrite [in RHS](mean_eq _ (g := fun x => f x ^ 2 + (c ^ 2 + - 2 * c * f x))) => [|x _]; last lra.
by rewrite mean_add mean_affine // /variance; lra.
Qed.

(** Chernoff's bound on the chance that [y] and the sum reach 0, with the price of the variance. *)
Definition chernoff_bound trials y lambda omega :=
  exp (lambda * y) * at_sum trials (fun s => exp (lambda * s)) * exp (omega * Sum trials variance).

Section Core.
Variables (trials : seq I) (y b : R).
Hypotheses (terms : are_terms trials) (b_pos : 0 < b) (width_pos : 0 < width).
Let lead := - (y + \sum_(i <- trials) mean (out i) P f).
Hypothesis far : b < lead.
Let dist := runs_distribution terms.
Let start := y + b.

Lemma tilt_exists : 0 < reaches trials y -> exists2 t, 0 < t & tilted_total t trials = - start.
Proof.
move=> possible; pose slope t := at_sum trials (fun s => (s + start) * exp (t * s + t * start)).
have total : at_sum trials (fun s => start + 1 * s) = b - lead.
  by rewrite /at_sum mean_affine // linearity => [|i /terms[]] //; rewrite /lead /start; name_sums; lra.
have at_0 : slope 0 = b - lead.
  by rewrite -total; apply: at_sum_eq => s; rewrite !Rmult_0_l Rplus_0_l exp_0; lra.
have smooth : continuity slope.
  rewrite /slope /at_sum /mean; elim: (choices _) => [|c cs IH] /=; first exact: continuity_const.
  by apply: continuity_plus IH; move: (Prod c P) (Sum c f) (start) => a s z; reg.
pose large := lead / (b * b * reaches trials y).
have large_pos : 0 < large by apply: Rdiv_lt_0_compat; [lra | apply: Rmult_lt_0_compat; nra].
have : b - lead + large * (b * b) * reaches trials y <= slope large.
  rewrite -total -at_sum_scale -at_sum_add; apply: at_sum_le => // s; rewrite -Rmult_plus_distr_l.
  have := exp_same_side (s + start) 0 (Rlt_le _ _ large_pos); rewrite Rmult_0_r exp_0.
  case: RlebP => /= [reached _|]; last lra.
  have beyond : b <= s + start by rewrite /start; lra.
  have : large * (b * b) <= large * ((s + start) * (s + start)) by apply: Rmult_le_compat_l; nra.
  by have := exp_ineq1_le (large * (s + start)); nra.
rewrite (_ : large * _ * _ = lead) => [at_large|]; last by rewrite /large; field; lra.
have [||t [[[t_pos|t_0] _] root]] := IVT slope 0 large smooth large_pos; try lra; last by move: root; rewrite -t_0; lra.
exists t => //; have weight : 0 < at_sum trials (fun s => exp (t * s)).
  by rewrite at_sum_exp; elim: (trials) terms => [_|i rest IH /forall_in_cons[[/(weight_pos f t) + _] /IH]] /=; nra.
have : slope t = exp (t * start) * ((tilted_total t trials + start) * at_sum trials (fun s => exp (t * s))).
  rewrite Rmult_plus_distr_r -tilted_first_moment // -at_sum_scale -at_sum_add -at_sum_scale.
  by apply: at_sum_eq => s; rewrite exp_plus; lra.
by rewrite root => /esym/Rmult_integral[]; [have := exp_pos (t * start) | case/Rmult_integral]; lra.
Qed.

Lemma covariance_about t lambda W : 0 < t -> tilted_total t trials = - start -> 0 < W ->
  \sum_(i <- trials) spread (out i) P f t (low i + width) <= W ->
  covariance t trials start <= deviation W width / 2 * (exp (lambda * start) * at_sum trials (fun s => exp (lambda * s))).
Proof.
move=> t_pos centred W_pos /(tilted_deviation t_pos terms (Rlt_le _ _ width_pos) W_pos).
have := tilted_first_moment t terms; have := deviation_ge0 W (Rlt_le _ _ width_pos).
rewrite /covariance centred; set weight := at_sum trials (fun s => exp (t * s)).
set size := at_sum _ (fun s => Rabs _ * _) => deviation_pos first size_le; have e_pos := exp_pos (t * start).
have combine a0 a1 a2 : at_sum trials (fun s => exp (t * start) *
    (a0 * exp (t * s) + a1 * (s * exp (t * s)) + a2 * (Rabs (s - - start) * exp (t * s)))) =
    exp (t * start) * ((a0 - a1 * start) * weight + a2 * size).
  by rewrite at_sum_scale !at_sum_add !at_sum_scale first -/weight -/size; lra.
have split_exp l s : exp (l * (start + s)) = exp (l * start) * exp (l * s) by rewrite -exp_plus; congr exp; lra.
have least : exp (t * start) * weight <= exp (lambda * start) * at_sum trials (fun s => exp (lambda * s)).
  rewrite -[X in _ <= X]at_sum_scale.
  apply: Rle_trans (from_known_mean dist (combine (1 + (lambda - t) * start) (lambda - t) 0) _); first lra.
  by move=> c _; move: (Sum c f) => s; have := exp_tangent (lambda * (start + s)) (t * (start + s)); rewrite !split_exp; lra.
apply: Rle_trans (Rmult_le_compat_l _ _ _ _ least); last lra.
apply: Rle_trans (to_known_mean dist (combine (start / 2) (1 / 2) (1 / 2)) _) _; last nra.
move=> c _; move: (Sum c f) => s; case: (ramp_cases (start + s) (Rlt_le _ _ t_pos)) => -[side ->].
- by rewrite split_exp Rabs_pos_eq; lra.
- by rewrite Rabs_left; lra.
Qed.

(** What the two lemmas share. *)
Lemma tail_core chance x lambda omega : 0 < omega -> b < x <= lead -> (0 < chance -> 0 < reaches trials y) ->
  (forall t, 0 < t -> (\sum_(i <- trials) rise (out i) P f t) * chance <= covariance t trials start) ->
  chance <= overshoot lambda omega x b width * chernoff_bound trials y lambda omega.
Proof.
move=> omega_pos [x_far x_le] possible tilted; rewrite /chernoff_bound; set V := Sum _ _; set plain := exp _ * at_sum _ _.
have V_ge0 : 0 <= V.
  apply: Sum_ge0 => i /terms[i_dist _]; rewrite (variance_about (mean (out i) P f)) //.
  by have := mean_ge_const i_dist (fun x _ => pow2_ge_0 (f x - mean (out i) P f)); lra.
have plain_ge0 : 0 <= plain by apply: Rmult_le_pos; [|apply: (mean_ge_const dist) => c _]; apply/Rlt_le/exp_pos.
have W_ge0 : 0 <= V + width * x by nra.
have := deviation_le_overshoot lambda omega_pos W_ge0 x_far.
have := Rmult_le_compat_l _ _ _ (Rlt_le _ _ (exp_pos (lambda * b))) (deviation_falls V_ge0 width_pos (conj b_pos x_far) x_le).
rewrite /Rdiv Rinv_mult; set slack := deviation (V + width * lead) _ => falls linear.
suff : chance <= plain * (exp (lambda * b) * (slack * / (lead - b)) / 2) by nra.
case: (Rle_lt_dec chance 0) => [impossible|/possible/tilt_exists[t t_pos centred]].
  apply: Rle_trans impossible (Rmult_le_pos _ _ plain_ge0 _); have := exp_pos (lambda * b).
  by have := Rle_mult_inv_pos slack (lead - b) (deviation_ge0 _ (Rlt_le _ _ width_pos)) ltac:(lra); nra.
have rises : \sum_(i <- trials) rise (out i) P f t = lead - b.
  by move: centred; rewrite Sum_sub /tilted_total /lead /start; name_sums; lra.
apply: (Rmult_le_reg_l (lead - b)); first lra.
rewrite -{1}rises; apply: Rle_trans (tilted t t_pos) _.
apply: Rle_trans (covariance_about lambda t_pos centred (W := V + width * lead) _ _) _; first nra.
- apply: Rle_trans (Sum_le (g := fun i => variance i + width * rise (out i) P f t) _) _.
  + move=> i /terms[i_dist bounded]; have := mean_range i_dist bounded.
    by have := rise_ge0 f i_dist t_pos; rewrite /spread /variance; nra.
  + by rewrite Sum_add Sum_scale rises -/V; nra.
- by rewrite -/slack /plain /start Rmult_plus_distr_l exp_plus; right; field; lra.
Qed.

End Core.

Lemma plain_tail trials y x b lambda : are_terms trials -> 0 <= lambda ->
  reaches trials y <= overshoot lambda 0 x b width * chernoff_bound trials y lambda 0.
Proof.
move=> terms lambda_ge0; rewrite /overshoot /chernoff_bound !Rmult_0_l exp_0 Rmult_1_r; case: RlebP => [_|]; last lra.
rewrite Rmult_1_l -at_sum_scale; apply: at_sum_le => // s; rewrite -exp_plus.
by case: RlebP => /= [reached|_]; [rewrite -exp_0; apply: exp_mono; nra | apply/Rlt_le/exp_pos].
Qed.

(** Any independent terms. *)
Theorem tail_of_terms trials y x lambda omega : are_terms trials -> 0 < width -> 0 <= lambda -> 0 <= omega ->
  (0 < omega -> width < x) -> y + \sum_(i <- trials) mean (out i) P f <= - x ->
  reaches trials y <= overshoot lambda omega x width width * chernoff_bound trials y lambda omega.
Proof.
move=> terms width_pos lambda_ge0 [omega_pos /(_ omega_pos) far|<- _] behind; last exact: plain_tail.
apply: tail_core => //; try by move: behind; name_sums; lra.
move=> t t_pos; rewrite {1}(_ : y = y + width - width); last lra.
elim: (trials) terms (y + width) => [_ z|i rest IH all_terms z]; first by rewrite covariance_nil /=; lra.
have /forall_in_cons[[dist bounded] rest_terms] := all_terms.
apply: Rle_trans (covariance_cons t_pos z all_terms); rewrite [Sum _ _]/= Rmult_plus_distr_r reaches_cons.
apply: Rplus_le_compat.
- apply: Rmult_le_compat_l; first exact: rise_ge0.
  by apply: mean_le_const => // v /bounded v_range; apply: reaches_rises => //; lra.
- rewrite -mean_scale; apply: mean_le => // v _.
  by rewrite (_ : z - width + f v = z + f v - width); [apply: IH | lra].
Qed.

(** [N] copies of one term that is at least -[b]. One more copy is added, and the sum of those is tilted. *)
Theorem tail_of_copies i N b x lambda omega : (forall j, are_terms (nseq j i)) -> low i = - b -> 0 < width ->
  0 < omega -> 0 < b < x -> INR N.+1 * mean (out i) P f <= - x ->
  reaches (nseq N i) 0 <= overshoot lambda omega x b width * chernoff_bound (nseq N.+1 i) 0 lambda omega.
Proof.
move=> terms low_eq width_pos omega_pos [b_pos far] behind; have [dist bounded] := terms 1%N i (mem_head _ _).
apply: tail_core; rewrite ?Sum_nseq //; try lra.
- pose once := mean (out i) P (fun x => indicator (0 <=? f x)).
  have needs_one j y : y <= 0 -> reaches (nseq j.+1 i) y <= INR j.+1 * once.
    elim: j y => [|j IH] y y_le; rewrite [nseq _ _]/= reaches_cons.
      rewrite Rmult_1_l; apply: mean_le => // z _; rewrite /reaches at_sum_nil.
      by do 2!case: RlebP; rewrite /=; lra.
    rewrite S_INR Rmult_plus_distr_r; apply: mean_le_affine => // z _.
    have := IH (y + f z); have := reaches_range (y + f z) (terms j.+1); have := reaches_range 0 (terms j.+1).
    by have := IH 0; case: RlebP; rewrite [indicator _]/= [nseq _ _]/=; lra.
  have extends : reaches (nseq N i) 0 * once <= reaches (nseq N.+1 i) 0.
    rewrite [nseq N.+1 _]/= reaches_cons -mean_scale; apply: mean_le => // z _.
    have := reaches_range (0 + f z) (terms N); have := @reaches_rises _ 0 (0 + f z) (terms N).
    by case: RlebP; rewrite [indicator _]/=; lra.
  case: N behind extends => [|N] behind extends possible.
    by have := mean_range dist bounded; move: behind; rewrite /=; lra.
  have := needs_one N 0 (Rle_refl _); have := pos_INR N.+1 => count_ge0 enough.
  have once_pos : 0 < once by nra.
  by nra.
- move=> t t_pos; rewrite Sum_nseq {1}(_ : 0 = 0 + b + low i); last lra.
  elim: (N) (0 + b) => [|j IH] y.
  + apply: Rle_trans (covariance_cons t_pos y (terms 1%N)).
    by rewrite (mean_eq _ (g := fun=> 0)) ?mean_const // => [/=|z _]; [lra | apply: covariance_nil].
  + apply: Rle_trans (covariance_cons t_pos y (terms j.+2)).
    rewrite S_INR (Rplus_comm _ 1) Rmult_assoc (Rmult_plus_distr_r 1) Rmult_1_l -Rmult_assoc; apply: Rplus_le_compat_l.
    rewrite (reaches_cons i (nseq j i)) -mean_scale; apply: mean_le => // z _.
    by rewrite (_ : y + low i + f z = y + f z + low i); [apply: IH | lra].
Qed.

(** Each term may be shifted as it suits. *)
Lemma chernoff_bound_le trials y lambda omega (shift : I -> R) : are_terms trials -> 0 <= omega ->
  chernoff_bound trials y lambda omega <=
  exp (lambda * (y + \sum_(i <- trials) mean (out i) P f)
       + \sum_(i <- trials) mean (out i) P (fun x => excess lambda omega (f x - shift i))).
Proof.
move=> terms omega_ge0; rewrite /chernoff_bound Rmult_plus_distr_l Rplus_assoc exp_plus Rmult_assoc.
apply: Rmult_le_compat_l; first exact/Rlt_le/exp_pos.
rewrite at_sum_exp -!Sum_scale -Sum_add !exp_Sum -Prod_mul; apply: Prod_le => i /terms[dist _]; split.
  exact/Rlt_le/Rmult_lt_0_compat/exp_pos/weight_pos.
move: (shift i) => c; rewrite (variance_about c) // /excess mean_add !mean_sub !mean_scale mean_sub !mean_const //.
rewrite (mean_eq _ (g := fun x => exp (lambda * c) * exp (lambda * (f x - c)))) ?mean_scale; last first.
  by move=> x _; rewrite -exp_plus; congr exp; lra.
set weight := mean _ _ (fun x => exp _); apply: (@Rle_trans _ (exp (lambda * c) * exp (weight - 1) * exp _)).
  apply/Rmult_le_compat_r/Rmult_le_compat_l; try exact/Rlt_le/exp_pos.
  by have := exp_ineq1_le (weight - 1); lra.
by rewrite -!exp_plus; apply: exp_mono; have := pow2_ge_0 (mean (out i) P f - c); nra.
Qed.

End Trials.
