(** * Finite probability

    Means under a distribution on a list, and independent trials. The outcomes of several trials are
    the [choices] of one outcome from each, and the chance of a choice is the product of the chances.
    Independence is then the distributive law: a sum of products is a product of sums. *)

From Borda.Proofs Require Export Sums.
Set Implicit Arguments.
Unset Strict Implicit.

Definition mean {T} (xs : seq T) (P f : T -> R) := \sum_(x <- xs) P x * f x.
Definition probability {T} (xs : seq T) (P : T -> R) (event : pred T) :=
  mean xs P (fun x => indicator (event x)).

(** ** Means *)

Section Mean.
Variables (T : eqType) (xs : seq T) (P : T -> R).
Implicit Types f g : T -> R.

Lemma mean_eq f g : (forall x, x \in xs -> f x = g x) -> mean xs P f = mean xs P g.
Proof. by move=> same; apply: Sum_eq => x /same ->. Qed.

Lemma mean_sub f g : mean xs P (fun x => f x - g x) = mean xs P f - mean xs P g.
Proof. by rewrite -Sum_sub; apply: Sum_eq => x _; lra. Qed.

Lemma mean_scale c f : mean xs P (fun x => c * f x) = c * mean xs P f.
Proof. by rewrite -Sum_scale; apply: Sum_eq => x _; lra. Qed.

Lemma mean_Sum I (js : seq I) (f : I -> T -> R) :
  mean xs P (fun x => \sum_(j <- js) f j x) = \sum_(j <- js) mean xs P (f j).
Proof. by rewrite Sum_exchange; apply: Sum_eq => x _; rewrite Sum_scale. Qed.

Hypothesis P_dist : is_distribution xs P.

Lemma mean_const c : mean xs P (fun=> c) = c.
Proof. by rewrite /mean Sum_scale_r (proj2 P_dist); lra. Qed.

Lemma mean_affine f c d : mean xs P (fun x => c + d * f x) = c + d * mean xs P f.
Proof.
rewrite -[c in RHS]mean_const -mean_scale -Sum_add.
by apply: Sum_eq => x _; lra.
Qed.

Lemma mean_le f g : (forall x, x \in xs -> f x <= g x) -> mean xs P f <= mean xs P g.
Proof.
move=> f_le; apply: Sum_le => x x_in.
by apply: Rmult_le_compat_l; [apply: (proj1 P_dist) | apply: f_le].
Qed.

Lemma mean_le_affine f g c d :
  (forall x, x \in xs -> f x <= c + d * g x) -> mean xs P f <= c + d * mean xs P g.
Proof. by rewrite -mean_affine; apply: mean_le. Qed.

Lemma mean_le_const f c : (forall x, x \in xs -> f x <= c) -> mean xs P f <= c.
Proof. by move/mean_le; rewrite mean_const. Qed.

Lemma mean_ge_const f c : (forall x, x \in xs -> c <= f x) -> c <= mean xs P f.
Proof. by move/mean_le; rewrite mean_const. Qed.

Lemma mean_range f lo hi : (forall x, x \in xs -> lo <= f x <= hi) -> lo <= mean xs P f <= hi.
Proof. by move=> f_range; split; [apply: mean_ge_const | apply: mean_le_const] => x /f_range[]. Qed.

End Mean.

(** ** Choices *)

Lemma Sum_choices (T : eqType) (lists : seq (seq T)) f :
  \sum_(c <- choices lists) Prod c f = \prod_(xs <- lists) Sum xs f.
Proof.
elim: lists => /= [|xs lists <-]; first lra.
by rewrite Sum_allpairs -Sum_scale_r; apply: Sum_eq => x _; rewrite -Sum_scale.
Qed.

Lemma mem_choices (T : eqType) (lists : seq (seq T)) c x :
  c \in choices lists -> x \in c -> exists2 xs, xs \in lists & x \in xs.
Proof.
elim: lists c => [|xs lists IH] c; first by rewrite inE => /eqP ->.
case/allpairsPdep => y [rest [y_in rest_in ->]].
rewrite inE => /orP[/eqP ->|/(IH _ rest_in)[ys ys_in x_in]].
- by exists xs; rewrite ?mem_head.
- by exists ys; rewrite // inE ys_in orbT.
Qed.

(** ** Independent trials

    Trial [i] has the outcomes [out i], and outcome [x] has the chance [P x]. *)

Section Trials.
Variables (T I : eqType) (out : I -> seq T) (P : T -> R).

Lemma independence trials f :
  mean (choices (map out trials)) (Prod^~ P) (Prod^~ f) = \prod_(i <- trials) mean (out i) P f.
Proof.
rewrite -(Prod_map out _ (fun xs => mean xs P f)) -Sum_choices.
by apply: Sum_eq => c _; rewrite Prod_mul.
Qed.

Lemma product_distribution trials : (forall i, i \in trials -> is_distribution (out i) P) ->
  is_distribution (choices (map out trials)) (Prod^~ P).
Proof.
move=> P_dist; split=> [c c_in|].
- by apply: Prod_ge0 => x /(mem_choices c_in)[_ /mapP[i /P_dist[P_ge0 _] ->] /P_ge0].
- by rewrite Sum_choices Prod_map; apply: Prod_eq1 => i /P_dist[].
Qed.

Lemma linearity trials f : (forall i, i \in trials -> is_distribution (out i) P) ->
  mean (choices (map out trials)) (Prod^~ P) (Sum^~ f) = \sum_(i <- trials) mean (out i) P f.
Proof.
elim: trials => [_|i trials IH /forall_in_cons[first_dist rest_dist]]; first by rewrite /mean /=; lra.
rewrite /= -IH //; set rest_mean := mean (choices (map out trials)) _ _.
have given_first x :
    mean (choices (map out trials)) (Prod^~ P) (fun c => f x + 1 * Sum c f) = rest_mean + 1 * f x.
  by rewrite mean_affine -/rest_mean; [lra | apply: product_distribution].
transitivity (mean (out i) P (fun x => rest_mean + 1 * f x)); last by rewrite mean_affine //; lra.
rewrite [LHS]Sum_allpairs; apply: Sum_eq => x _.
by rewrite -given_first -Sum_scale; apply: Sum_eq => c _ /=; lra.
Qed.

End Trials.
