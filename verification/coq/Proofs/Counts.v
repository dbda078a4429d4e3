(** * Centred counts in either design

    The union bound over leaders and trailers, Chernoff's bound for one pair in each design, and the
    two cases in which the centre does not matter. *)

From Borda Require Statements.
From Borda.Proofs Require Export Budget Tail.
From Borda.Proofs Require Import UpperBounds.
Set Implicit Arguments.
Unset Strict Implicit.

(** The largest product of two parts of [both], of which the first is at most [most]. *)
Lemma product_of_parts x y most both (fewer := Rmin most (both / 2)) :
  0 <= x <= most -> x + y <= both -> x * y <= fewer * (both - fewer).
Proof.
move=> x_range total; apply: (@Rle_trans _ (x * (both - x))); first nra.
by rewrite /fewer /Rmin; case: Rle_dec => side; [nra | have := pow2_ge_0 (x - both / 2); lra].
Qed.

Lemma markov_product (T I : eqType) (trials : seq I) (out : I -> seq T) (P f : T -> R) (event : pred (seq T)) :
  (forall i, i \in trials -> is_distribution (out i) P) -> (forall c, event c -> 0 <= Sum c f) ->
  probability (choices (map out trials)) (Prod^~ P) event <=
  \prod_(i <- trials) mean (out i) P (fun x => exp (f x)).
Proof.
move=> P_dist large; rewrite -independence; apply: (mean_le (product_distribution P_dist)) => c _.
rewrite -exp_Sum; case: (event c) (large c) => [/(_ isT) /exp_mono|_]; first by rewrite exp_0.
exact/Rlt_le/exp_pos.
Qed.

Section Counts.
Context {s : setting}.
Hypothesis s_valid : valid s.

Lemma subsets_gt0 : 0 < INR 'C(n, m).
Proof. by apply: INR_gt0; rewrite bin_gt0; have := m_range _ s_valid; lia. Qed.

Lemma share_shown : INR m / INR n = rho / INR 'C(n, m).
Proof.
have m_bounds := m_range _ s_valid; have n_large := n_ge2 s_valid; have total_pos := subsets_gt0.
have : (n * 'C(n - 1, m - 1) = m * 'C(n, m))%N by rewrite !subn1 mul_bin_diag prednK //; lia.
by move/(f_equal INR); rewrite !INR_mul -/rho => absorption; field_simplify_eq; lra.
Qed.

Lemma exposure_ge0 d : 0 <= exposure d.
Proof.
case: d => [|N]; first exact/Rlt_le/observations_gt0.
by apply: Rle_mult_inv_pos; [apply: Rmult_le_pos; apply: pos_INR | have := n_ge2 s_valid; lra].
Qed.

Lemma eta_range : 0 <= eta <= 1.
Proof.
have /andP[/INR_leq /= m_ge2 /INR_leq m_le] := m_range _ s_valid.
have : eta * (INR n - 1) = INR m - 1 by rewrite /eta; field; lra.
by nra.
Qed.

Section OneModel.
Variable M : model.
Hypothesis M_model : is_model M.

(** ** The law of a sample *)

Let drawn v := M v / INR 'C(n, m).

Lemma mean_drawn f : mean all_rankings drawn f = INR m / INR n * average M f.
Proof.
rewrite share_shown /mean Sum_flatten Sum_map /average.
rewrite (Sum_eq (g := fun A => / INR 'C(n, m) * mean (permutations A) M f)); last first.
  by move=> A _; rewrite -Sum_scale; apply: Sum_eq => v _; rewrite /drawn; lra.
by rewrite Sum_scale; have := subsets_gt0; have := rho_gt0 s_valid; name_sums => ? ?; field; lra.
Qed.

Lemma drawn_distribution : is_distribution all_rankings drawn.
Proof.
have total_pos := subsets_gt0; split=> [v /flatten_mapP[A /M_model[M_ge0 _] /M_ge0 v_ge0]|].
  exact: Rle_mult_inv_pos.
rewrite Sum_scale_r Sum_flatten Sum_map (Sum_eq_const (c := 1)) => [|A /M_model[]] //.
by rewrite size_subsets size_items; field; lra.
Qed.

Lemma random_samples_as_trials N : random_samples N = choices (map (fun=> all_rankings) (nseq N tt)).
Proof. by rewrite map_nseq. Qed.

Lemma design_distribution d : is_distribution (samples_in d) (chance_in d M).
Proof.
case: d => [|N] /=; first exact: chance_distribution.
by rewrite random_samples_as_trials; apply: product_distribution => _ _; apply: drawn_distribution.
Qed.

(** ** Chernoff's bound *)

Section Tail.
Variables (f : ranking -> R) (event : pred sample).
Hypotheses (f_unobserved : f [::] = 0) (event_large : forall x, event x -> 0 <= Sum x f).
Let rise v := exp (f v) - 1.

Lemma tail_in_rounds (G : ranking -> R) :
  (forall A, A \in subsets m items ->
   1 + p * mean (permutations A) M rise <= exp (p * mean (permutations A) M G)) ->
  probability samples (chance M) event <= exp (INR r * p * rho * average M G).
Proof.
move=> slot_le; have slot_dist := slot_distribution s_valid M_model.
apply: Rle_trans (markov_product slot_dist event_large) _.
have -> : INR r * p * rho * average M G = \sum_(A <- slots) p * mean (permutations A) M G.
  by rewrite Sum_slots Sum_scale /average; have := rho_gt0 s_valid; name_sums => ?; field; lra.
rewrite exp_Sum; apply: Prod_le => A A_slot; have A_in := mem_slots A_slot; split.
  by apply: (mean_ge_const (slot_dist A A_slot)) => v _; apply/Rlt_le/exp_pos.
apply: Rle_trans (slot_le A A_in); rewrite mean_outcomes // f_unobserved exp_0.
by rewrite /rise mean_sub (mean_const (M_model A_in)) /mean; name_sums; lra.
Qed.

Lemma one_draw X : average M rise <= X ->
  0 <= mean all_rankings drawn (fun v => exp (f v)) <= 1 + INR m / INR n * X.
Proof.
move=> rise_le; split; first by apply: (mean_ge_const drawn_distribution) => v _; apply/Rlt_le/exp_pos.
have := mean_drawn rise; rewrite mean_sub (mean_const drawn_distribution).
have : 0 <= INR m / INR n by have := exposure_ge0 (at_random 1); rewrite /=; lra.
by move: (mean _ _ _) => one_mean; nra.
Qed.

Lemma tail_at_random N X : average M rise <= X ->
  probability (random_samples N) (random_chance M) event <= (1 + INR m / INR n * X) ^ N.
Proof.
move=> /one_draw one_slot.
rewrite random_samples_as_trials; apply: Rle_trans (markov_product (fun _ _ => drawn_distribution) event_large) _.
by rewrite Prod_nseq; apply: pow_incr.
Qed.

Lemma tail_in_either d X : average M rise <= X ->
  probability (samples_in d) (chance_in d M) event <= exp (exposure d * X).
Proof.
move=> rise_le; case: d => [|N].
- apply: Rle_trans (tail_in_rounds (G := rise) (fun _ _ => exp_ineq1_le _)) _.
  exact/exp_mono/Rmult_le_compat_l/rise_le/(exposure_ge0 in_rounds).
- have base_ge0 : 0 <= 1 + INR m / INR n * X by have := one_draw rise_le; lra.
  apply: Rle_trans (tail_at_random N rise_le) _.
  apply: Rle_trans (pow_incr _ _ N (conj base_ge0 (exp_ineq1_le _))) _.
  by rewrite -Rpower_pow /Rpower ?ln_exp; [apply: exp_mono => /=; lra | apply: exp_pos].
Qed.

End Tail.

(** ** Leaders and trailers *)

Definition draws_level c a b (x : sample) := centred_total c x a <=? centred_total c x b.

Lemma draws_level_gain c w lambda a b x : 0 < w -> 0 <= lambda -> draws_level c a b x ->
  0 <= \sum_(v <- x) lambda * (points (scaled c w) b v - points (scaled c w) a v).
Proof.
move=> /Rinv_0_lt_compat unit_pos lambda_ge0 /RlebP level.
have total item : Sum x (points (scaled c w) item) = centred_total c x item * / w.
  by rewrite -Sum_scale_r; apply: Sum_eq => v _; rewrite /points /scaled; case: ifP => _; lra.
by rewrite Sum_scale Sum_sub !total; apply: Rmult_le_pos; nra.
Qed.

Lemma error_in_as_mean d est tol top : error_in d M est tol top =
  mean (samples_in d) (chance_in d M)
    (fun x => probability (subsets k items) (est x) (fun answer => 2 * tol < hamming answer top)%N).
Proof. by case: d. Qed.

Definition leads tol a b := [/\ a \in items, b \in items, b != a,
  highest (tau M) (k - tol) <= tau M a & tau M b <= highest (tau M) (k + tol + 1)].

Lemma error_le_pairs d c est tol top : is_count d c est -> is_top (tau M) top ->
  exists best worst : seq nat,
  [/\ uniq (best ++ worst) /\ {subset best ++ worst <= items},
      size best = (k - tol)%N, size worst = (n - (k + tol))%N,
      forall a b, a \in best -> b \in worst -> leads tol a b &
      error_in d M est tol top <=
      \sum_(a <- best) \sum_(b <- worst) probability (samples_in d) (chance_in d M) (draws_level c a b)].
Proof.
move=> est_ok top_ok; have [top_in _] := top_ok.
have [best [best_uniq best_size best_in]] := best_members top_ok (leq_subr tol k).
have [worst [worst_uniq worst_size worst_in]] := worst_nonmembers top_ok (leq_addr tol k).
exists best, worst; split=> //.
- split=> [|a]; last by rewrite mem_cat => /orP[/best_in[]|/worst_in[]].
  rewrite cat_uniq best_uniq worst_uniq andbT; apply/hasPn => b /worst_in[_ b_out _].
  by apply: contra b_out => /best_in[].
- move=> a b /best_in[a_in a_top a_high] /worst_in[b_in b_out b_low]; split; rewrite ?addn1 //.
  by apply: contraNneq b_out => ->.
rewrite error_in_as_mean; under [X in _ <= X]Sum_eq => a _ do rewrite -mean_Sum.
rewrite -mean_Sum; apply: (mean_le (design_distribution d)) => x /est_ok[est_dist est_top].
rewrite -[X in _ <= X](mean_const est_dist); apply: Sum_le => answer answer_in.
case: (Req_dec (est x answer) 0) => [->|/(est_top _ answer_in)[_ answer_leads]]; first lra.
apply: Rmult_le_compat_l; first exact: (proj1 est_dist).
have row_ge0 a : 0 <= \sum_(b <- worst) indicator (draws_level c a b x).
  by apply: Sum_ge0 => b _; apply: indicator_ge0.
case: ltnP => [far|_]; last exact: Sum_ge0.
have [a /best_in[] //|a a_best dropped] := far_answer_drops top_in answer_in far best_uniq best_size.
have [b /worst_in[] //|b b_worst admitted] := far_answer_admits top_in answer_in far worst_uniq worst_size.
have upset : draws_level c a b x by apply/RlebP/answer_leads => //; case: (best_in a a_best).
apply: Rle_trans (term_le_Sum a_best (fun a _ => row_ge0 a)).
apply: Rle_trans (term_le_Sum b_worst (fun b _ => indicator_ge0 _)).
by rewrite upset; apply: Rle_refl.
Qed.

Lemma lead_in_units c w tol Delta a b : 0 < w -> Delta <= corrected_gap tol M -> leads tol a b ->
  mean_value M (scaled c w) b - mean_value M (scaled c w) a <= - (Delta / w).
Proof.
move=> /Rinv_0_lt_compat unit_pos + [a_in b_in _ a_high b_low].
by rewrite /corrected_gap !mean_value_scaled //; nra.
Qed.

(** ** Where all items are shown equally often *)

Definition showings (x : sample) (a : nat) := \sum_(v <- x) indicator (a \in v).

Lemma showings_in_full_rounds a (trials : seq (seq nat)) x : p = 1 ->
  x \in choices (map outcomes trials) -> chance M x <> 0 -> showings x a = showings trials a.
Proof.
move=> p_one; elim: trials x => [|A trials IH] x; first by rewrite inE => /eqP ->.
case/allpairsPdep => v [rest [v_in rest_in ->]] /Rmult_neq_0_reg[v_seen /(IH _ rest_in) same].
congr (indicator _ + _) => //; case/predU1P: v_in v_seen => [-> /=|v_in _]; first lra.
by apply: perm_mem; rewrite -mem_permutations.
Qed.

Lemma equal_showings d x a b : m = n \/ (d = in_rounds /\ p = 1) ->
  x \in samples_in d -> chance_in d M x <> 0 -> a \in items -> b \in items -> showings x a = showings x b.
Proof.
case=> [m_eq|[-> p_one]] x_in possible a_in b_in; last first.
  by rewrite !(showings_in_full_rounds _ p_one x_in possible) /showings !Sum_slots !(Sum_shown s_valid).
have holds_all A v : A \in subsets m items -> v \in permutations A -> indicator (a \in v) = indicator (b \in v).
  rewrite mem_subsets m_eq -size_items mem_permutations => /andP[/size_subseq_leqif[_ ->] /eqP ->].
  by move/perm_mem => same; rewrite !same a_in b_in.
apply: Sum_eq => v; case: d x_in {possible} => [|N] x_in /(mem_choices x_in)[options].
- by case/mapP => A /mem_slots A_in -> /predU1P[-> //|]; apply: holds_all.
- by case/nseqP => -> _ /flatten_mapP[A]; apply: holds_all.
Qed.

Lemma same_selection d c c' x answer : m = n \/ (d = in_rounds /\ p = 1) ->
  x \in samples_in d -> chance_in d M x <> 0 ->
  is_top (centred_total c x) answer -> is_top (centred_total c' x) answer.
Proof.
move=> even x_in possible [answer_in answer_leads]; split=> // a b a_top b_in b_out.
have [_ _ /(_ a a_top) a_in] := subsetsP items_uniq answer_in.
have shift item : centred_total c' x item = centred_total c x item + (c - c') * showings x item.
  by rewrite -Sum_scale -Sum_add; apply: Sum_eq => v _; case: (item \in v) => /=; lra.
by rewrite !shift (equal_showings even x_in possible a_in b_in); apply/Rplus_le_compat_r/answer_leads.
Qed.

End OneModel.

(** Always answering the first top set of the totals is one count. *)
Definition first_count c : estimator := fun x answer => indicator (answer == first_top (centred_total c x)).

Lemma first_count_is_count d c : is_count d c (first_count c).
Proof.
move=> x _; have [|top_in top_leads] := first_top_is_top (centred_total c x).
  by have := k_range _ s_valid; lia.
split=> [|answer _]; last by rewrite /first_count; case: eqP => [->|].
split=> [answer _|]; first exact: indicator_ge0.
by rewrite Sum_count (count_uniq_mem _ (subsets_uniq _ items_uniq)) top_in.
Qed.

Lemma errs_at_most_weaken d c tol Delta bound bound' :
  count_errs_at_most d c tol Delta bound -> bound <= bound' -> count_errs_at_most d c tol Delta bound'.
Proof. by move=> errs weaker est M top *; apply: Rle_trans weaker; apply: errs. Qed.

End Counts.

Theorem centre_is_immaterial_proof : Statements.centre_is_immaterial.
Proof.
move=> s s_valid d c c' even; split=> [M x answer|]; first exact: same_selection.
move=> tol Delta bound errs est M top est_ok M_model wide top_ok.
pose est' x := if Req_EM_T (@chance_in s d M x) 0 then @first_count s c' x else est x.
apply: Rle_trans (errs est' M top _ M_model wide top_ok).
- right; rewrite !error_in_as_mean; apply: Sum_eq => x _; rewrite /est'.
  by case: Req_EM_T => // impossible; rewrite {1 2}impossible !Rmult_0_l.
- move=> x x_in; rewrite /est'; case: Req_EM_T => [impossible|possible] /=; first exact: first_count_is_count x_in.
  have [est_dist est_top] := est_ok x x_in; split=> // answer answer_in /(est_top _ answer_in).
  exact: same_selection possible.
Qed.
