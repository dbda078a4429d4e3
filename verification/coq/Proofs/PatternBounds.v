(** * The divergence and the lower bound of a pattern family

    The divergence across one swap is the same in both directions, so it is the mean of the two. That mean is
    not negative, and for an affine law one inequality bounds it, ranking by ranking. Fano's inequality is then
    applied to the member of the family on which the estimator does worst. *)

From Borda Require Import Statements.
From Borda.Proofs Require Export Fano PatternSums.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma log_ratio_range low x y : 0 < low -> low <= x -> low <= y ->
  0 <= x * ln (x / y) + y * ln (y / x) <= (x - y) ^ 2 / low.
Proof.
move=> low_gt0; wlog y_le : x y / y <= x.
  by move=> ordered; case: (Rle_dec y x) => [/ordered //|?]; have := ordered y x; lra.
move=> x_ge y_ge; have y_gt0 : 0 < y by lra.
have := ln_le_sub1 (x / y) (Rdiv_lt_0_compat x y _ y_gt0); have := ln_mono y x y_gt0 y_le.
have -> : x / y - 1 = (x - y) * / y by field; lra.
rewrite !ln_quot; try lra; move=> ln_le /(_ ltac:(lra)) ln_small.
have inv_le := Rinv_le_contravar _ _ low_gt0 y_ge.
have : ln x - ln y <= (x - y) * / low by nra.
by split; nra.
Qed.

Lemma worst_member (T : eqType) (f : T -> R) xs : (0 < size xs)%N ->
  exists2 x, x \in xs & forall y, y \in xs -> f y <= f x.
Proof.
elim: xs => // x [_ _|z xs /(_ isT)[y y_in y_max] _]; first by exists x => [|y]; rewrite inE // => /eqP ->; lra.
case: (Rle_dec (f y) (f x)) => order; [exists x | exists y]; rewrite ?mem_head 1?inE ?y_in ?orbT //.
all: by move=> u; rewrite inE => /orP[/eqP ->|/y_max]; lra.
Qed.

Section PatternBounds.
Context {s : setting}.
Hypothesis s_valid : valid s.

(** ** Only the chances of true rankings matter *)

Definition padded (M : model) : model := fun v => if v \in rankings m items then M v else 1.

Lemma chance_padded M x : x \in samples -> chance (padded M) x = chance M x.
Proof.
move=> /mem_choices entries; rewrite /chance; elim: x entries => //= v x IH entries.
rewrite IH => [|u u_in]; last by apply: entries; rewrite inE u_in orbT.
have [_ /mapP[A /mem_slots A_in ->]] := entries v (mem_head _ _); rewrite inE => /orP[/eqP -> //|v_in].
have ranked : v \in rankings m items by apply/allpairsPdep; exists A, v.
by rewrite /entry_chance /padded ranked.
Qed.

Lemma KL_padded M M' : KL (padded M) (padded M') = KL M M'.
Proof. by apply: Sum_eq => x x_in; rewrite !chance_padded. Qed.

Lemma padded_is_model M : is_model M -> is_model (padded M).
Proof.
move=> M_model A A_in; have [M_ge0 total] := M_model A A_in.
have same v : v \in permutations A -> padded M v = M v.
  by move=> v_in; rewrite /padded ifT //; apply/allpairsPdep; exists A, v.
by split=> [v v_in|]; [rewrite same //; apply: M_ge0 | rewrite (Sum_eq same)].
Qed.

(** ** A largest family of top sets, any two of them one swap apart *)

Definition is_clique family :=
  {subset family <= subsets k items} /\ pairwise (fun A B => hamming A B == 2%N) family.

Lemma clique_of (member : nat -> seq nat) xs : uniq xs -> (forall a, a \in xs -> member a \in subsets k items) ->
  {in xs &, forall a b, a != b -> hamming (member a) (member b) = 2%N} -> is_clique (map member xs).
Proof.
move=> + members apart; rewrite uniq_pairwise => distinct; split; first by move=> _ /mapP[a /members + ->].
rewrite pairwise_map; apply: (sub_in_pairwise (P := mem xs)) distinct; last exact/allP.
by move=> a b a_in b_in /= /apart ->.
Qed.

Lemma large_clique : exists2 family, is_clique family & size family = (maxn k (n - k)).+1.
Proof.
have k_bounds := k_range _ s_valid; case: (leqP k (n - k)) => _.
  exists (map star (range k n)); last by rewrite size_map size_range; lia.
  apply: clique_of (range_uniq _ _) (star_in_subsets s_valid) _.
  by move=> a b a_in b_in differ; rewrite hamming_star // differ.
have counted xs : uniq xs -> {subset xs <= items} -> count (mem xs) items = size xs.
  move=> xs_uniq xs_sub; rewrite -size_filter; apply/perm_size/uniq_perm; rewrite ?filter_uniq // => a.
  by rewrite mem_filter andb_idr //; apply: xs_sub.
have first_uniq := range_uniq 1 (@k s).+1.
have first_sub : {subset range 1 k.+1 <= items} by move=> a; rewrite mem_items mem_range; lia.
exists [seq filter (mem (rem a (range 1 k.+1))) items | a <- range 1 k.+1]; last by rewrite size_map size_range.
apply: clique_of => // [a a_in|a b a_in b_in differ].
- apply: filter_in_subsets; rewrite counted ?rem_uniq ?size_rem ?size_range //.
  by move=> b /mem_rem /first_sub.
- rewrite hamming_filter -[2%N]/(size [:: a; b]) -counted; first last.
  + by move=> c; rewrite !inE => /orP[] /eqP ->; apply: first_sub.
  + by rewrite /= inE differ.
  apply: eq_count => c; rewrite -![mem _ c]/(c \in _) mem_seq2 !mem_rem_uniq //.
  move: (range 1 k.+1) a_in b_in => first a_in b_in; rewrite !inE.
  case: (eqVneq c a) => [->|_]; first by rewrite a_in differ.
  by case: (eqVneq c b) => [->|_]; rewrite ?b_in ?eqxx.
Qed.

Lemma one_swap_exists : exists A B, [/\ A \in subsets k items, B \in subsets k items & hamming A B = 2%N].
Proof.
have k_bounds := k_range _ s_valid.
have [k_in n_in] : k \in range k n /\ n \in range k n by rewrite !mem_range; lia.
by exists (star k), (star n); rewrite !star_in_subsets // hamming_star //; split=> //; lia.
Qed.

(** ** The divergence *)

Section OneLaw.
Variable w : law.
Hypotheses (w_law : is_law w) (w_pos : is_positive w).

Lemma padded_gt0 top : top \in subsets k items -> forall v, 0 < padded (pattern_model w top) v.
Proof.
move=> top_in v; rewrite /padded; case: ifP => [/(pattern_occurs top_in) /w_pos w_gt0|_]; last lra.
exact: Rdiv_lt_0_compat m_fact_gt0.
Qed.

Lemma padded_law top : top \in subsets k items -> is_model (padded (pattern_model w top)).
Proof. by move=> top_in; apply/padded_is_model/model_iff_law. Qed.

Lemma pattern_KL_by_rankings A B : A \in subsets k items -> B \in subsets k items -> hamming A B = 2%N ->
  pattern_KL w =
  INR r * p * (\sum_(v <- rankings m items) w (pattern A v) * ln (w (pattern A v) / w (pattern B v))) / INR m`!.
Proof.
move=> A_in B_in apart; rewrite (Sum_one_swap s_valid (f := fun x y => w x * ln (w x / w y))) //.
by move=> x /w_pos w_gt0; rewrite ln_quot //; lra.
Qed.

Lemma KL_one_swap A B : A \in subsets k items -> B \in subsets k items -> hamming A B = 2%N ->
  KL (padded (pattern_model w A)) (padded (pattern_model w B)) = pattern_KL w.
Proof.
move=> A_in B_in apart; rewrite (KL_by_rankings s_valid (padded_gt0 A_in) (padded_gt0 B_in) (padded_law A_in)).
rewrite (pattern_KL_by_rankings A_in B_in apart) [RHS]Rmult_assoc -Sum_scale_r; congr (_ * _).
apply: Sum_eq => v v_in; rewrite /padded v_in /pattern_model -!/(pattern _ v).
have := w_pos (pattern_occurs B_in v_in); move: (w (pattern A v)) (w (pattern B v)) => x y y_gt0.
have -> : x / INR m`! / (y / INR m`!) = x / y by field; have := @m_fact_gt0 s; lra.
lra.
Qed.

Lemma pattern_KL_both_ways A B (x := fun v => w (pattern A v)) (y := fun v => w (pattern B v)) :
  A \in subsets k items -> B \in subsets k items -> hamming A B = 2%N ->
  pattern_KL w = INR r * p / INR m`! / 2 * \sum_(v <- rankings m items) (x v * ln (x v / y v) + y v * ln (y v / x v)).
Proof.
move=> A_in B_in apart; have := pattern_KL_by_rankings A_in B_in apart.
have := pattern_KL_by_rankings B_in A_in (etrans (hamming_sym _ _) apart).
by rewrite Sum_add /x /y; name_sums; lra.
Qed.

Lemma rate_gt0 : 0 < INR r * p / INR m`! / 2.
Proof.
have [p_gt0 _] := p_range _ s_valid.
exact: Rdiv_lt_0_compat (Rdiv_lt_0_compat _ _ (Rmult_lt_0_compat _ _ (r_gt0 s_valid) p_gt0) m_fact_gt0) Rlt_0_2.
Qed.

Lemma pattern_KL_ge0 : 0 <= pattern_KL w.
Proof.
have [A [B [A_in B_in apart]]] := one_swap_exists; rewrite (pattern_KL_both_ways A_in B_in apart).
apply: Rmult_le_pos (Rlt_le _ _ rate_gt0) _; apply: Sum_ge0 => v v_in.
have low_gt0 := Rmin_pos _ _ (w_pos (pattern_occurs A_in v_in)) (w_pos (pattern_occurs B_in v_in)).
by case: (log_ratio_range low_gt0 (Rmin_l _ _) (Rmin_r _ _)).
Qed.

(** ** The lower bound *)

Theorem law_defeats alpha bound : 0 < pattern_gap w ->
  threshold alpha <= pattern_gap w -> pattern_KL w <= allowance bound -> all_err_at_least (F gap alpha) 0 bound.
Proof.
move=> gap_gt0 wide close est est_ok; have [family [family_sub family_apart] family_size] := large_clique.
have nonempty : (0 < size family)%N by rewrite family_size.
pose errs top := @error s (@pattern_model s w top) est 0 top.
have [worst worst_in is_worst] := worst_member errs nonempty; have top_in := family_sub _ worst_in.
have [top_ok gap_eq] := pattern_top s_valid top_in (Rlt_le _ _ gap_gt0).
exists (pattern_model w worst), worst; rewrite /F gap_eq; split=> //; first by split=> //; apply/model_iff_law.
have size_eq : INR (size family) = Rmax (INR k) (INR n - INR k) + 1.
  have /andP[_ /ltnW k_le] := k_range _ s_valid; rewrite family_size S_INR -INR_sub //.
  by case: leqP => [|/ltnW] /INR_leq order; [rewrite Rmax_right | rewrite Rmax_left].
have ln_gt0 : 0 < ln (INR (size family)).
  by rewrite -ln_1 size_eq; apply: ln_increasing; have := k_gt0 s_valid;
    have := Rmax_l (INR (@k s)) (INR (@n s) - INR (@k s)); lra.
suff : (1 - errs worst) * ln (INR (size family)) <= @pattern_KL s w + ln 2.
  by move: close; rewrite /allowance -size_eq -/(errs worst); nra.
pose member top := if top \in family then top else worst.
have member_in top : member top \in subsets k items by rewrite /member; case: ifP => // /family_sub.
have law_ok top (top_ok' : top \in subsets k items) := chance_distribution s_valid (padded_law top_ok').
apply: (fano (P := fun top => chance (padded (pattern_model w (member top)))) (guess := answers_near est 0)
  nonempty (law_ok _ top_in)).
- by move=> top; apply: law_ok.
- by move=> top; apply: chance_same_support => //; apply: padded_gt0.
- move=> top in_family; rewrite /member in_family; case: (eqVneq top worst) => [->|differ].
  + apply: Rle_trans pattern_KL_ge0; right; apply: Sum_eq0 => x _.
    have [[-> _]|[x_gt0 _]] := chance_same_support s_valid (padded_gt0 top_in) (padded_gt0 top_in) x; first lra.
    by rewrite ln_quot //; lra.
  + right; apply: KL_one_swap (family_sub _ in_family) top_in _; apply/eqP.
    elim: (family) family_apart in_family worst_in => //= A rest IH /andP[/allP A_apart /IH{}IH].
    rewrite !inE => /orP[/eqP top_eq|top_rest] /orP[/eqP worst_eq|worst_rest]; last exact: IH.
    * by rewrite top_eq worst_eq eqxx in differ.
    * by rewrite top_eq A_apart.
    * by rewrite hamming_sym worst_eq A_apart.
- by move=> top x x_in; apply: (mean_ge_const (est_ok x x_in)) => answer _; apply: indicator_ge0.
- move=> x; apply: Sum_answers_near => //.
  by apply: sub_pairwise family_apart => A B; rewrite /far_apart => /eqP ->.
- move=> top in_family; rewrite /member in_family mean_answers_near //; last exact/padded_law/family_sub.
  have -> : error (padded (pattern_model w top)) est 0 top = errs top by apply: Sum_eq => x /chance_padded ->.
  by have := is_worst _ in_family; lra.
Qed.

End OneLaw.

(** ** Affine laws *)

Lemma uniform_law : is_law (fun=> 1).
Proof.
have [top [_ [top_in _ _]]] := one_swap_exists.
apply/(model_iff_law top_in) => A /(subsetsP items_uniq)[A_uniq A_size _].
have fact_pos := @m_fact_gt0 s; split=> [v _|]; first by apply: Rle_mult_inv_pos; lra.
by rewrite /pattern_model Sum_const size_permutations // A_size; field; lra.
Qed.

Lemma uniform_gap : pattern_gap (fun=> 1) = 0.
Proof.
have [A [B [A_in B_in apart]]] := one_swap_exists; have [a [a_in a_top leaves]] := swapped_items A_in B_in apart.
have /andP[_ /negbTE a_out] := etrans (leaves a a_in) (eqxx a).
have := tau_pattern s_valid A_in (fun=> 1) a_in; have := tau_pattern s_valid B_in (fun=> 1) a_in.
by rewrite a_top a_out /pattern_gap /pattern_model; lra.
Qed.

Lemma affine_gap slope theta : pattern_gap (affine slope theta) = theta * pattern_gap slope.
Proof.
have linear side (count : seq bool -> R) :
    \sum_(x <- patterns) \sum_(t <- places side x) affine slope theta x * beta t * count x =
    \sum_(x <- patterns) \sum_(t <- places side x) 1 * beta t * count x +
    theta * \sum_(x <- patterns) \sum_(t <- places side x) slope x * beta t * count x.
  rewrite -Sum_scale -Sum_add; apply: Sum_eq => x _.
  by rewrite -Sum_scale -Sum_add; apply: Sum_eq => t _; rewrite /affine; lra.
by have := uniform_gap; rewrite /pattern_gap /top_score /other_score !linear; lra.
Qed.

Section Affine.
Variables (c : R) (slope : law).
Hypothesis slope_ok : is_slope c slope.

Lemma affine_sums theta (w := affine slope theta) : 0 <= theta -> c * theta < 1 ->
  [/\ is_law w, is_positive w, pattern_gap w = theta * pattern_gap slope &
      pattern_KL w <= INR r * p * information slope * theta ^ 2 / (1 - c * theta)].
Proof.
move=> theta_ge0 small; have [_ slopes] := slope_ok.
have low x : can_occur x -> 1 - c * theta <= w x by case/slopes => slope_ge _; rewrite /w /affine; nra.
have w_pos : is_positive w by move=> x /low; lra.
have w_law : is_law w.
  move=> x x_ok; split; first exact/Rlt_le/w_pos.
  have [_ <-] := uniform_law x_ok; have [_] := slopes x x_ok.
  by rewrite /class_sum /w /affine Sum_add Sum_scale => ->; lra.
split=> //; first exact: affine_gap.
have [A [B [A_in B_in apart]]] := one_swap_exists; rewrite (pattern_KL_both_ways w_pos A_in B_in apart).
apply: (Rle_trans _ (INR r * p / INR m`! / 2 * \sum_(v <- rankings m items)
  2 * theta ^ 2 / (1 - c * theta) * ((slope (pattern A v) - slope (pattern B v)) ^ 2 / 2))).
- apply: Rmult_le_compat_l (Rlt_le _ _ rate_gt0) _; apply: Sum_le => v v_in.
  have [|_] := log_ratio_range _ (low _ (pattern_occurs A_in v_in)) (low _ (pattern_occurs B_in v_in)); first lra.
  by move/Rle_trans; apply; rewrite /w /affine; lra.
- rewrite Sum_scale (Sum_one_swap s_valid (f := fun x y => (slope x - slope y) ^ 2 / 2)) // => [|x _]; last lra.
  by rewrite /information; move: (swap_sum _) => total; lra.
Qed.

Theorem affine_defeats : defeats c (pattern_gap slope) (information slope).
Proof.
move=> alpha bound B theta G_gt0 I_gt0 B_gt0 alpha_le; have [c_ge0 _] := slope_ok.
have [p_gt0 _] := p_range _ s_valid; set a := INR r * p * information slope.
have a_gt0 : 0 < a := Rmult_lt_0_compat _ _ (Rmult_lt_0_compat _ _ (r_gt0 s_valid) p_gt0) I_gt0.
have [theta_gt0 root] : 0 < theta /\ a * theta ^ 2 = B * (1 - c * theta).
  have square_gt0 : 0 < c ^ 2 * B ^ 2 + 4 * a * B by nra.
  rewrite /theta (_ : 4 * INR r * p * _ = 4 * a); last by rewrite /a; lra.
  move: (sqrt _) (sqrt_lt_R0 _ square_gt0) (sqrt_sqrt _ (Rlt_le _ _ square_gt0)) => z z_gt0 z_square.
  have below_gt0 : 0 < c * B + z by nra.
  split; first by apply: Rdiv_lt_0_compat; lra.
  have -> : a = (z * z - c ^ 2 * B ^ 2) / (4 * B) by rewrite z_square; field; lra.
  by field; lra.
have small : c * theta < 1 by have := Rmult_lt_0_compat _ _ a_gt0 (pow_lt _ 2 theta_gt0); nra.
have [w_law w_pos gap_eq close] := affine_sums (Rlt_le _ _ theta_gt0) small.
apply: (law_defeats w_law w_pos); rewrite ?gap_eq; first nra.
- apply: Rle_trans (Rmult_le_compat_r _ _ _ (sqrt_pos _) alpha_le) _.
  move: (INR r * p * rho) (observations_gt0 s_valid) (ln_n_gt0 s_valid) => seen seen_gt0 ln_gt0.
  rewrite Rmult_assoc -sqrt_mult_alt; last exact/Rlt_le/Rdiv_lt_0_compat.
  by rewrite (_ : seen / _ * _ = 1) ?sqrt_1; [lra | field; lra].
- by apply: Rle_trans close _; rewrite -/a root -/B; right; field; lra.
Qed.

End Affine.
End PatternBounds.

Theorem pattern_sums_proof : Statements.pattern_sums.
Proof.
move=> s s_valid w A A_in; split; [exact: model_iff_law | exact: tau_pattern | exact: pattern_top |].
move=> B B_in apart w_law w_pos; split.
- move=> x x_in; rewrite -(chance_padded (pattern_model w A) x_in).
  by rewrite -(chance_padded (pattern_model w B) x_in); apply: KL_finite => //; apply: padded_gt0.
- by rewrite -KL_padded KL_one_swap.
- rewrite -(Sum_one_swap s_valid A_in B_in apart) => [|x ->] //.
  by apply: Sum_eq0 => v v_in; rewrite !pattern_occurs.
Qed.

Theorem pattern_lower_bound_proof : Statements.pattern_lower_bound.
Proof. by move=> s s_valid w alpha bound w_law w_pos; apply: law_defeats. Qed.

Theorem pattern_alpha_proof : Statements.pattern_alpha.
Proof. by move=> s s_valid c slope slope_ok; split; [apply: affine_sums | apply: affine_defeats]. Qed.
