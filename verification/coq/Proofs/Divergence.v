(** * Kullback-Leibler divergence

    The divergence is the mean of a log-likelihood ratio. Over independent trials that ratio is a sum,
    so divergences add. Hence the divergence between the laws of two samples is r p times a sum over
    single rankings. *)

From Borda.Proofs Require Export Calculus Model.
Set Implicit Arguments.
Unset Strict Implicit.

Definition divergence {T} (xs : seq T) (P Q : T -> R) := mean xs P (fun x => ln (P x / Q x)).

(** Under this condition no term of the divergence rests on the value of [x / 0] or [ln 0]. *)
Definition same_support {T} (P Q : T -> R) := forall x, (P x = 0 /\ Q x = 0) \/ (0 < P x /\ 0 < Q x).

(** ** Independent trials *)

Section Products.
Variables (T : eqType) (P Q : T -> R).
Hypothesis support : same_support P Q.

Lemma product_same_support : same_support (Prod^~ P) (Prod^~ Q).
Proof.
elim=> /= [|x c IH]; first lra.
case: IH => [[-> ->]|[P_rest Q_rest]]; first lra.
by case: (support x) => [[-> ->]|[P_x Q_x]]; [left | right]; nra.
Qed.

Lemma ln_ratio_Prod c : Prod c P <> 0 -> ln (Prod c P / Prod c Q) = \sum_(x <- c) ln (P x / Q x).
Proof.
elim: c => /= [_|x c IH /Rmult_neq_0_reg[x_possible rest_possible]]; first by rewrite ln_quot; lra.
have [P_x Q_x] : 0 < P x /\ 0 < Q x by have := support x; lra.
have [P_rest Q_rest] : 0 < Prod c P /\ 0 < Prod c Q by have := product_same_support c; lra.
by rewrite -IH // !ln_quot ?ln_mult //; nra.
Qed.

Lemma divergence_additive (I : eqType) (out : I -> seq T) trials :
  (forall i, i \in trials -> is_distribution (out i) P) ->
  divergence (choices (map out trials)) (Prod^~ P) (Prod^~ Q) = \sum_(i <- trials) divergence (out i) P Q.
Proof.
move=> P_dist; rewrite -[RHS](linearity (fun x => ln (P x / Q x)) P_dist).
apply: Sum_eq => c _.
by case: (Req_dec (Prod c P) 0) => [->|/ln_ratio_Prod ->]; lra.
Qed.

End Products.

(** ** Samples from two models that give every ranking a chance *)

Section Samples.
Context {s : setting}.
Hypothesis s_valid : valid s.
Variables M M' : model.
Hypotheses (M_gt0 : forall v, 0 < M v) (M'_gt0 : forall v, 0 < M' v).

Lemma entry_same_support : same_support (entry_chance M) (entry_chance M').
Proof.
have p_bounds := p_range _ s_valid.
case=> [|a v] /=; first lra.
by right; split; apply: Rmult_lt_0_compat => //; lra.
Qed.

Lemma chance_same_support : same_support (chance M) (chance M').
Proof. exact: product_same_support entry_same_support. Qed.

Lemma KL_finite : KL_is_finite M M'.
Proof. by move=> x _; have := chance_same_support x; lra. Qed.

(** An empty entry is as likely under either model, so it adds nothing. *)
Lemma slot_divergence A : A \in subsets m items ->
  divergence (outcomes A) (entry_chance M) (entry_chance M') = p * divergence (permutations A) M M'.
Proof.
move=> A_in; have p_bounds := p_range _ s_valid.
rewrite [LHS]mean_outcomes // -[RHS]Rplus_0_l; congr (_ + _ * _).
- by rewrite /=; case: (Req_dec (1 - p) 0) => [->|may_miss]; [|rewrite ln_quot]; lra.
- apply: mean_eq => -[/(size_ranking A_in) /=|a v _ /=]; first by have := m_range _ s_valid; lia.
  by move: (M' _) (M'_gt0 (a :: v)) => y y_gt0; congr ln; field; lra.
Qed.

Lemma KL_by_rankings : is_model M -> KL M M' = INR r * p * divergence (rankings m items) M M'.
Proof.
move=> M_model.
rewrite [LHS](divergence_additive entry_same_support (slot_distribution s_valid M_model)).
rewrite Sum_slots (Sum_eq slot_divergence) Sum_scale Rmult_assoc.
by rewrite [divergence _ _ _]Sum_rankings.
Qed.

End Samples.
