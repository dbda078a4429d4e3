(** * A false band or false evidence takes luck

    Each bet at the data's own bands is bounded by a bet at the true merit, which is fixed in
    advance: for a band because wealth is monotone, and for a pair because its logarithm is concave. *)

From Borda.Proofs Require Export Ville.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma ln_concave t x y : 0 <= t <= 1 -> 0 < x -> 0 < y ->
  (1 - t) * ln x + t * ln y <= ln ((1 - t) * x + t * y).
Proof.
move=> t_range x_pos y_pos; rewrite -[X in X <= _]ln_exp; apply: ln_mono; first exact: exp_pos.
by have := exp_convex t (ln x) (ln y) t_range; rewrite !exp_ln.
Qed.

Lemma Prod_as_exp T (xs : seq T) f : (forall x, 0 < f x) -> Prod xs f = exp (\sum_(x <- xs) ln (f x)).
Proof. by move=> f_pos; rewrite exp_Sum; elim: xs => //= x xs ->; rewrite exp_ln. Qed.

Lemma Prod_between (T : eqType) (xs : seq T) t f g mixed : 0 <= t <= 1 ->
  (forall x, 0 < f x) -> (forall x, 0 < g x) -> (forall x, mixed x = (1 - t) * f x + t * g x) ->
  Rmin (Prod xs f) (Prod xs g) <= Prod xs mixed.
Proof.
move=> t_range f_pos g_pos mixed_eq.
have mixed_pos x : 0 < mixed x by rewrite mixed_eq; have := f_pos x; have := g_pos x; nra.
have : \sum_(x <- xs) ((1 - t) * ln (f x) + t * ln (g x)) <= \sum_(x <- xs) ln (mixed x).
  by apply: Sum_le => x _; rewrite mixed_eq; apply: ln_concave.
rewrite Sum_add !Sum_scale !Prod_as_exp //.
move: (\sum_(x <- xs) ln (f x)) (\sum_(x <- xs) ln (g x)) (\sum_(x <- xs) ln (mixed x)) => x y z concave.
case: (Rle_lt_dec x y) => order.
- by apply/(Rle_trans _ _ _ (Rmin_l _ _))/exp_mono; nra.
- by apply/(Rle_trans _ _ _ (Rmin_r _ _))/exp_mono; nra.
Qed.

Lemma between_as_mixture x y c : x <= c <= y -> exists2 t, 0 <= t <= 1 & c = (1 - t) * x + t * y.
Proof.
move=> c_range; case: (Req_dec x y) => [same|differ]; first by exists 0; lra.
have scaled : (c - x) / (y - x) * (y - x) = c - x by field; lra.
by exists ((c - x) / (y - x)); move: (_ / _) scaled => t; nra.
Qed.

Section Evidence.
Context {s : setting} {u : study}.
Hypothesis u_valid : valid_study u.

Definition shortfall (a : nat) (c : R) (o : outcome) := - excess a c o.

Lemma excess_range a c o : a \in items -> 0 <= c <= 1 -> - c <= excess a c o <= 1 - c.
Proof. by move=> /(score_range u u_valid o); rewrite /excess; nra. Qed.

Lemma excess_bounded a c : a \in items -> 0 <= c <= 1 -> is_bounded (excess a c).
Proof. by move=> a_in c_range o; have := excess_range o a_in c_range; lra. Qed.

Lemma shortfall_bounded a c : a \in items -> 0 <= c <= 1 -> is_bounded (shortfall a c).
Proof. by move=> a_in c_range o; have := excess_range o a_in c_range; rewrite /shortfall; lra. Qed.

Lemma advantage_bounded a b c : a \in items -> b \in items -> 0 <= c <= 1 -> is_bounded (advantage a b c).
Proof.
move=> a_in b_in c_range o.
by have := excess_range o a_in c_range; have := excess_range o b_in c_range; rewrite /advantage; lra.
Qed.

Lemma excess_falls a c c' o : a \in items -> c <= c' -> excess a c' o <= excess a c o.
Proof. by move=> /(score_range u u_valid o); rewrite /excess; nra. Qed.

Lemma wealth_le seen d d' : is_bounded d -> (forall o, d o <= d' o) -> wealth seen d <= wealth seen d'.
Proof.
move=> d_bounded d_le; apply: Sum_le => j j_in; have [stake_range w_ge0] := bet_range u u_valid j j_in.
apply: Rmult_le_compat_l => //; apply: Prod_le => o _.
by have := factor_pos u_valid o j_in d_bounded; have := d_le o; nra.
Qed.

Lemma drift_sub observations d d' :
  drift observations (fun o => d o - d' o) = drift observations d - drift observations d'.
Proof. by rewrite -Sum_sub; apply: Sum_eq => i _; apply: mean_sub. Qed.

Lemma drift_opp observations d : drift observations (fun o => - d o) = -1 * drift observations d.
Proof.
rewrite -Sum_scale; apply: Sum_eq => i _.
by rewrite -Sum_scale; apply: Sum_eq => o _; lra.
Qed.

(** The two kinds of luck. Neither depends on the bands. *)
Definition band_luck T a run := is_lucky (excess a (merit a)) T run \/ is_lucky (shortfall a (merit a)) T run.
Definition pair_luck T a b := is_lucky (advantage a b (merit a)) T.

Lemma band_luck_is_rare T a : 0 < T -> a \in items -> chance_that (band_luck T a) <= / T + / T.
Proof.
move=> T_pos a_in; have in_range := merit_range u u_valid a a_in.
apply: (chance_either u_valid); apply: (luck_is_rare u_valid _ T_pos).
- exact: excess_bounded.
- exact: shortfall_bounded.
Qed.

Lemma pair_luck_is_rare T a b : 0 < T -> a \in items -> b \in items -> chance_that (pair_luck T a b) <= / T.
Proof.
move=> T_pos a_in b_in; apply: (luck_is_rare u_valid _ T_pos).
exact/advantage_bounded/(merit_range u u_valid).
Qed.

Variables (run : seq outcome) (N : nat) (low high : nat -> R) (T_band : R).
Hypotheses (N_le : (N <= horizon)%N) (N_fair : is_fair N).
Hypothesis justified : are_justified (take N run) low high T_band.

Lemma band_holds a : a \in items -> ~ band_luck T_band a run -> low a <= merit a <= high a.
Proof.
move=> a_in no_luck; have in_range := merit_range u u_valid a a_in.
have no_drift : drift (range 1 N) (excess a (merit a)) = 0 := N_fair a_in.
have [low_range high_range low_ok high_ok] := justified a_in.
split; apply: Rnot_lt_le => outside; apply: no_luck.
- case: low_ok => [|rich]; [lra | left; exists N; split=> //; first lra].
  apply/(Rle_trans _ _ _ rich)/wealth_le => [|o]; first exact: excess_bounded.
  by apply: excess_falls => //; lra.
- case: high_ok => [|rich]; [lra | right; exists N; split=> //; first by rewrite drift_opp; lra].
  apply/(Rle_trans _ _ _ rich)/wealth_le => [|o]; first exact: shortfall_bounded.
  by apply/Ropp_le_contravar/excess_falls => //; lra.
Qed.

Lemma no_edge a b : a \in items -> b \in items -> merit a <= merit b ->
  drift (range 1 N) (advantage a b (merit a)) <= 0.
Proof.
move=> a_in b_in order; rewrite drift_sub /drift (N_fair a_in) -{1}(N_fair b_in).
apply/Rle_minus/Sum_le => i i_in; apply: mean_le => [|o _]; last exact: excess_falls.
by apply: (odds_range u u_valid); move: i_in; rewrite !mem_range; lia.
Qed.

Lemma false_evidence T a b : (forall c, c \in items -> low c <= merit c <= high c) ->
  a \in items -> b \in items -> merit a <= merit b ->
  has_evidence (take N run) low high T a b -> pair_luck T a b run.
Proof.
move=> bands a_in b_in order; have a_band := bands a a_in; have b_band := bands b b_in.
case=> [|rich]; [lra | exists N; split=> //; first exact: no_edge].
have [[low_range _ _ _] [_ high_range _ _]] := (justified a_in, justified b_in).
have [|t t_range mixture] := @between_as_mixture (low a) (high b) (merit a); first lra.
apply/(Rle_trans _ _ _ rich)/Sum_le => j j_in; have [_ w_ge0] := bet_range u u_valid j j_in.
apply: Rmult_le_compat_l => //; apply: (Prod_between _ t_range) => o.
- exact/(factor_pos u_valid _ j_in)/advantage_bounded.
- exact/(factor_pos u_valid _ j_in)/advantage_bounded.
- by rewrite mixture /advantage /excess; ring.
Qed.

End Evidence.
