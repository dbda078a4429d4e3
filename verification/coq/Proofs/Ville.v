(** * Ville's inequality for a mixture of bets

    Bets on a quantity whose means add up to 0 or less ever reach the wealth T with a chance of at
    most 1/T. The proof is by induction on the observations, for any starting capital. *)

From Coq Require Import Classical ClassicalDedekindReals.
From Borda Require Export RankDefinitions.
From Borda.Proofs Require Export Probability Calculus.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma truthP (P : Prop) : P /\ truth P = 1 \/ ~ P /\ truth P = 0.
Proof. by rewrite /truth; case: sig_not_dec => decided; [left; split=> //; apply: NNPP | right]. Qed.

Lemma truth_weaker (P Q : Prop) : (P -> Q) -> truth P <= truth Q.
Proof. by case: (truthP P) (truthP Q) => -[? ->] [] [? ->] ?; [lra | tauto | lra | lra]. Qed.

Section Ville.
Context {s : setting} {u : study}.
Implicit Types (f g : seq outcome -> R) (P Q : seq outcome -> Prop) (d : outcome -> R).

(** ** Means over runs *)

Definition are_distributions (observations : seq nat) :=
  forall i, i \in observations -> is_distribution (outcomes i) (odds i).

Lemma mean_over_add observations f g :
  mean_over observations (fun run => f run + g run) = mean_over observations f + mean_over observations g.
Proof.
elim: observations f g => //= i later IH f g.
by rewrite -Sum_add; apply: Sum_eq => o _; rewrite IH; lra.
Qed.

Lemma mean_over_const observations c : are_distributions observations -> mean_over observations (fun=> c) = c.
Proof.
elim: observations => //= i later IH /forall_in_cons[first_dist /IH ->].
exact: mean_const.
Qed.

Lemma mean_over_le observations f g : are_distributions observations ->
  (forall run, f run <= g run) -> mean_over observations f <= mean_over observations g.
Proof.
elim: observations f g => [|i later IH] f g /=; first by [].
move=> /forall_in_cons[first_dist later_dist] f_le.
by apply: (mean_le first_dist) => o _; apply: IH.
Qed.

Lemma mean_over_le_const observations f c : are_distributions observations ->
  (forall run, f run <= c) -> mean_over observations f <= c.
Proof. by move=> dist /(mean_over_le dist); rewrite mean_over_const. Qed.

Hypothesis u_valid : valid_study u.
Let all_dist : are_distributions (range 1 horizon) := odds_range u u_valid.

(** ** Union bounds *)

Lemma chance_either P Q x y :
  chance_that P <= x -> chance_that Q <= y -> chance_that (fun run => P run \/ Q run) <= x + y.
Proof.
move=> P_rare Q_rare; apply: Rle_trans (Rplus_le_compat _ _ _ _ P_rare Q_rare).
rewrite -mean_over_add; apply: (mean_over_le all_dist) => run.
case: (truthP (P run \/ Q run)) (truthP (P run)) (truthP (Q run)) => -[? ->] [] [? ->] [] [? ->];
  by [lra | tauto].
Qed.

Lemma chance_weaker P Q : (forall run, P run -> Q run) -> chance_that P <= chance_that Q.
Proof. by move=> implies; apply: (mean_over_le all_dist) => run; apply/truth_weaker/implies. Qed.

Lemma chance_some (js : seq nat) (P : nat -> seq outcome -> Prop) x :
  (forall j, j \in js -> chance_that (P j) <= x) ->
  chance_that (fun run => exists2 j, j \in js & P j run) <= INR (size js) * x.
Proof.
rewrite -Sum_const; elim: js => [_|j js IH /forall_in_cons[first_rare /IH rest_rare]].
  apply: (mean_over_le_const all_dist) => run.
  by case: (truthP (exists2 j, j \in [::] & P j run)) => [[[]]|[_ ->]] //=; lra.
apply: Rle_trans (chance_either first_rare rest_rare); apply: chance_weaker => run [i].
by rewrite inE => /orP[/eqP ->|i_in] holds; [left | right; exists i].
Qed.

Lemma chance_unless P Q x : chance_that P <= x -> (forall run, ~ P run -> Q run) -> 1 - x <= chance_that Q.
Proof.
move=> P_rare otherwise; suff : 1 <= chance_that P + chance_that Q by lra.
rewrite -mean_over_add -{1}(mean_over_const 1 all_dist); apply: (mean_over_le all_dist) => run.
by case: (truthP (P run)) (truthP (Q run)) (otherwise run) => -[? ->] [] [? ->] ?; [lra | lra | lra | tauto].
Qed.

(** ** The inequality *)

Definition is_bounded d := forall o, -1 <= d o <= 1.

Lemma factor_pos j d o : j \in range 1 bets -> is_bounded d -> 0 < 1 + stake j * d o.
Proof. by move=> /(bet_range u u_valid)[stake_range _] /(_ o); nra. Qed.

Lemma growth_ge0 seen j d : j \in range 1 bets -> is_bounded d -> 0 <= growth seen j d.
Proof. by move=> j_in d_bounded; apply: Prod_ge0 => o _; apply/Rlt_le/factor_pos. Qed.

Definition drift (observations : seq nat) d := \sum_(i <- observations) mean_at i d.

Section OneTest.
Variables (d : outcome -> R) (T : R).
Hypotheses (d_bounded : is_bounded d) (T_pos : 0 < T).

(** The wealth, discounted by the drift so that it is a supermartingale, reaches T at some look. *)
Definition reaches observations (capital : nat -> R) run := exists2 N, (N <= size observations)%N &
  T <= \sum_(j <- range 1 bets)
         capital j * exp (- (stake j * drift (take N observations) d)) * growth (take N run) j d.

Definition after (i : nat) (capital : nat -> R) o j :=
  capital j * exp (- (stake j * mean_at i d)) * (1 + stake j * d o).

Lemma undiscounted (capital : nat -> R) :
  \sum_(j <- range 1 bets) capital j * exp (- (stake j * drift [::] d)) * growth [::] j d
  = Sum (range 1 bets) capital.
Proof. by apply: Sum_eq => j _; rewrite /drift /growth /= Rmult_0_r Ropp_0 exp_0; lra. Qed.

Lemma reaches_later i later capital o rest : Sum (range 1 bets) capital < T ->
  reaches (i :: later) capital (o :: rest) -> reaches later (after i capital o) rest.
Proof.
move=> short [[|N] N_le reached]; first by move: reached; rewrite undiscounted; lra.
exists N => //; apply/(Rle_trans _ _ _ reached)/Req_le/Sum_eq => j _.
by rewrite /after /drift /growth /= Rmult_plus_distr_l Ropp_plus_distr exp_plus; ring.
Qed.

Lemma mean_after i capital j : is_distribution (outcomes i) (odds i) -> 0 <= capital j ->
  mean (outcomes i) (odds i) (fun o => after i capital o j) <= capital j.
Proof.
move=> dist capital_ge0; rewrite mean_scale mean_affine // -[mean _ _ d]/(mean_at i d) Rmult_assoc.
move: (stake j * _) => z; have := exp_tangent 0 (- z); rewrite exp_0; nra.
Qed.

Lemma ville observations capital : are_distributions observations ->
  (forall j, j \in range 1 bets -> 0 <= capital j) ->
  mean_over observations (fun run => truth (reaches observations capital run))
  <= / T * Sum (range 1 bets) capital.
Proof.
have inverse_pos := Rinv_0_lt_compat _ T_pos.
have inverse : / T * T = 1 by field; lra.
elim: observations capital => [|i later IH] capital dist capital_ge0.
  have total_ge0 := Sum_ge0 capital_ge0.
  rewrite /=; case: (truthP (reaches [::] capital [::])) => [[[N _ reached] ->]|[_ ->]].
  - by rewrite -inverse -undiscounted; apply: Rmult_le_compat_l; [lra | exact: reached].
  - by apply: Rmult_le_pos; [lra | exact: total_ge0].
case: (Rle_lt_dec T (Sum (range 1 bets) capital)) => [rich|short].
  apply: (mean_over_le_const dist) => run.
  by case: (truthP (reaches (i :: later) capital run)) => -[_ ->]; nra.
have [first_dist later_dist] := forall_in_cons dist.
apply: (Rle_trans _ (mean (outcomes i) (odds i) (fun o => / T * Sum (range 1 bets) (after i capital o)))).
- apply: (mean_le first_dist) => o _; apply: Rle_trans (IH _ later_dist _) => [|j j_in].
    by apply: (mean_over_le later_dist) => rest; apply/truth_weaker/reaches_later.
  apply/Rmult_le_pos/Rlt_le/factor_pos => //.
  exact/(Rmult_le_pos _ _ (capital_ge0 j j_in))/Rlt_le/exp_pos.
- rewrite mean_scale (mean_Sum _ _ _ (fun j o => after i capital o j)).
  by apply: Rmult_le_compat_l; [lra | apply: Sum_le => j /capital_ge0; apply: mean_after].
Qed.

(** The bets win T at a look at which they had no edge. *)
Definition is_lucky run :=
  exists N, [/\ (N <= horizon)%N, drift (range 1 N) d <= 0 & T <= wealth (take N run) d].

Lemma luck_is_rare : chance_that is_lucky <= / T.
Proof.
have weight_ge0 j : j \in range 1 bets -> 0 <= weight j by case/(bet_range u u_valid).
apply: (Rle_trans _ (chance_that (reaches (range 1 horizon) weight))); last first.
  apply: Rle_trans (ville all_dist weight_ge0) _.
  by have := weight_total u u_valid; have := Rinv_0_lt_compat _ T_pos; nra.
apply: chance_weaker => run [N [N_le no_edge rich]]; exists N; first by rewrite size_range subn1.
have -> : take N (range 1 horizon) = range 1 N by rewrite take_iota /range; congr iota; lia.
apply/(Rle_trans _ _ _ rich)/Sum_le => j j_in; have [stake_range w_ge0] := bet_range u u_valid j j_in.
apply: Rmult_le_compat_r; first exact: growth_ge0.
have : 1 <= exp (- (stake j * drift (range 1 N) d)) by apply: Rle_trans (exp_ineq1_le _); nra.
nra.
Qed.

End OneTest.
End Ville.
