(** * The printed statements follow from the results

    Each statement of Printed.v is derived from Results.v. A printed formula, bound or hypothesis
    reaches its hand-written form only by equalities, never by an inequality. So a change in either
    direction breaks the proof, even one that leaves the printed statement true. *)

From Borda.Proofs Require Import HardModel Agreement.
From Borda Require Import RankDefinitions LiveDefinitions CoinDefinitions CountDefinitions PatternDefinitions.
From Borda Require Results Printed.
#[local] Coercion INR : nat >-> R.

(** ** Restating an inequality with equal sides *)

Lemma restate {x y x' y'} : x <= y -> x = x' -> y = y' -> x' <= y'.
Proof. by move=> x_le_y <- <-. Qed.

Lemma restate_in_nat {x y} {i j : nat} : x <= y -> x = i -> y = j -> (i <= j)%N.
Proof. by move=> x_le_y x_eq y_eq; apply/leP/INR_le/(restate x_le_y). Qed.

(** Proves an identity of fractions and powers. The exponents too may be written differently. *)
Ltac same_formula :=
  try match goal with |- ?lhs = ?rhs =>
    match lhs with context [_ ^^ ?x] => match rhs with context [_ ^^ ?y] =>
      replace x with y by same_fraction
    end end
  end;
  same_fraction.

(** Proves the conjuncts about domains, and leaves the claim that follows them. *)
Ltac check_domains := repeat (split; first by [auto with domains | nra]).

(** ** Plackett-Luce and the hard models *)

Theorem lemma_1 : Printed.lemma_1.
Proof.
move=> s w a b /= s_valid w_pos a_in b_in w_le.
have [_ monotone] := Results.lemma_1 s s_valid w w_pos.
exact: monotone a b a_in b_in w_le.
Qed.

Theorem lemma_6 : Printed.lemma_6.
Proof.
move=> s delta a; cbv zeta => s_valid a_in delta_ge0 delta_le1; check_domains.
have [_ _ ->] := Results.lemma_6 s s_valid delta a (conj delta_ge0 delta_le1) a_in.
have rho_pos := rho_gt0 s_valid.
by rewrite g_agrees // rho_agrees; same_formula.
Qed.

Theorem proposition_3 : Printed.proposition_3.
Proof.
move=> s delta a b; cbv zeta => s_valid a_in b_in a_neq_b delta_ge0 delta_lt1; check_domains.
have [finite bound] := Results.proposition_3 s s_valid delta a b (conj delta_ge0 delta_lt1) a_in b_in a_neq_b.
have square_lt1 : delta ^ 2 < 1 by nra.
split; last exact: finite.
by apply: (restate bound) => //; rewrite h_agrees //; same_formula.
Qed.

Theorem kl_any_top_sets : Printed.kl_any_top_sets.
Proof.
move=> s delta A B; cbv zeta => s_valid A_in B_in delta_ge0 delta_lt1; check_domains.
have [finite bound] := Results.kl_any_top_sets s s_valid delta A B (conj delta_ge0 delta_lt1) A_in B_in.
have square_lt1 : delta ^ 2 < 1 by nra.
split; last exact: finite.
by apply: (restate bound) => //; rewrite h_agrees //; same_formula.
Qed.

Theorem kl_exact : Printed.kl_exact.
Proof.
move=> s delta a b; cbv zeta => s_valid a_in b_in a_neq_b delta_ge0 delta_lt1.
have [finite ->] := Results.kl_exact s s_valid delta a b (conj delta_ge0 delta_lt1) a_in b_in a_neq_b.
have [q_ge1 q_lt_m q_le_k rest_fits] := q_in_reals s_valid.
have odds_pos : 0 < (delta + 1) / (1 - delta) by apply: Rdiv_lt_0_compat; lra.
(* The goal is an equality, so [check_domains] proves it too. *)
rewrite q_agrees indicator_agrees // (Rplus_comm 1 delta); check_domains.
exact: finite.
Qed.

(** ** Upper bounds *)

Lemma printed_upper_bound {s} (s_valid : valid s) {Delta alpha tol bound borda M top} :
  borda_errs_at_most (F Delta alpha) tol bound ->
  is_borda borda -> is_model M -> is_top (tau M) top -> Printed.threshold alpha <= Delta M ->
  forall printed_bound, bound = printed_bound -> error M borda tol top <= printed_bound.
Proof.
rewrite threshold_agrees // => errs_at_most borda_ok M_model top_ok wide _ <-.
exact: errs_at_most borda_ok (conj M_model wide) top_ok.
Qed.

Theorem proposition_1 : Printed.proposition_1.
Proof.
move=> s alpha borda M top; cbv zeta => s_valid borda_ok M_model top_ok alpha_pos.
rewrite spread_agrees // => D_pos wide; check_domains.
have bound := Results.proposition_1 s s_valid alpha alpha_pos D_pos.
apply: (printed_upper_bound s_valid bound borda_ok M_model top_ok wide).
by same_formula.
Qed.

Theorem proposition_2 : Printed.proposition_2.
Proof.
move=> s alpha borda M top; cbv zeta => s_valid borda_ok M_model top_ok alpha_pos p_small wide.
check_domains.
have bound := Results.proposition_2 s s_valid alpha alpha_pos p_small.
apply: (printed_upper_bound s_valid bound borda_ok M_model top_ok wide).
by same_formula.
Qed.

Theorem theorem_1 : Printed.theorem_1.
Proof.
move=> s alpha borda M top; cbv zeta => s_valid borda_ok M_model top_ok alpha_pos.
have [_ p_le1] := p_range s s_valid.
rewrite spread_agrees // p0_agrees // => D_pos wide; check_domains.
have bound := Results.theorem_1 s s_valid alpha alpha_pos D_pos.
apply: (printed_upper_bound s_valid bound borda_ok M_model top_ok wide).
by case: (p <=? p0); same_formula.
Qed.

Lemma tolerance_in_nat {s} {tol : nat} : valid s -> tol < Rmin k (n - k) -> (tol < minn k (n - k))%N.
Proof.
move=> /k_range/andP[_ /ltnW k_le_n].
by rewrite -INR_sub // -INR_minn => /INR_lt/ltP.
Qed.

Theorem theorem_3 : Printed.theorem_3.
Proof.
move=> s alpha tol Delta borda M top; cbv zeta => s_valid either_gap borda_ok M_model top_ok alpha_pos.
have [_ p_le1] := p_range s s_valid.
rewrite spread_agrees // p0_agrees // => D_pos /(tolerance_in_nat s_valid) tol_small wide; check_domains.
have bound := Results.theorem_3 s s_valid alpha tol Delta alpha_pos D_pos tol_small either_gap.
apply: (printed_upper_bound s_valid bound borda_ok M_model top_ok wide).
by case: (p <=? p0); same_formula.
Qed.

(** ** Lower bounds *)

Lemma printed_lower_bound {s} (s_valid : valid s) {Delta alpha tol bound est worst} :
  is_estimator est ->
  (forall M top, is_model M -> Printed.threshold alpha <= Delta M -> 0 < gap M -> is_top (tau M) top ->
    error M est tol top <= worst) ->
  all_err_at_least (F Delta alpha) tol bound -> bound <= worst.
Proof.
rewrite threshold_agrees // => est_ok at_most_worst /(_ est est_ok).
move=> [M [top [[M_model wide] one_top top_ok errs]]].
exact: Rle_trans errs (at_most_worst M top M_model wide one_top top_ok).
Qed.

(** The printed statements ask for a positive alpha, and so for a positive g. *)
Lemma beta_varies {s} (s_valid : valid s) {alpha c root} : 0 < alpha -> alpha <= c * g * root -> beta m < 1.
Proof. by case: (Rlt_le_dec (beta m) 1) => // /(g_eq0 s_valid) ->; lra. Qed.

(** Theorem 2 and its two sharper forms differ only in [c] and [bound]. *)
Lemma printed_theorem_2 {s} (s_valid : valid s) {alpha c bound} :
  (beta m < 1 -> (2 * k <= n)%N -> (7 <= n)%N -> ln n / (4 * r * h) <= p ->
    alpha <= c * g * sqrt (1 / (h * rho)) -> all_err_at_least (F gap alpha) 0 bound) ->
  0 < alpha -> 2 * k <= n -> 7 <= n -> ln n / 4 / Printed.h / r <= p ->
  alpha <= c * g * sqrt (1 / (h * rho)) -> all_err_at_least (F gap alpha) 0 bound.
Proof.
move=> result alpha_pos k_small n_large p_large alpha_small.
have h_pos := h_gt0 s_valid.
have r_pos := r_gt0 s_valid.
apply: (result (beta_varies s_valid alpha_pos alpha_small) _ _ _ alpha_small).
- by apply: (restate_in_nat k_small); rewrite ?INR_mul /=; ring.
- by apply: (restate_in_nat n_large) => /=; ring.
- by apply: (restate p_large); rewrite ?h_agrees //; same_formula.
Qed.

Theorem theorem_2 : Printed.theorem_2.
Proof.
move=> s alpha worst est s_valid est_ok at_most_worst alpha_pos k_small n_large p_large.
rewrite alpha_bar_agrees // => alpha_small; check_domains.
apply: (printed_lower_bound s_valid est_ok at_most_worst).
exact: (printed_theorem_2 s_valid (Results.theorem_2 s s_valid alpha)).
Qed.

Theorem theorem_2_error : Printed.theorem_2_error.
Proof.
move=> s alpha worst est s_valid est_ok at_most_worst alpha_pos k_small n_large p_large.
rewrite alpha_bar_agrees // => alpha_small; check_domains.
apply: (printed_lower_bound s_valid est_ok at_most_worst).
exact: (printed_theorem_2 s_valid (Results.theorem_2_error s s_valid alpha)).
Qed.

Theorem theorem_2_alpha : Printed.theorem_2_alpha.
Proof.
move=> s alpha worst est s_valid est_ok at_most_worst alpha_pos k_small n_large p_large.
rewrite alpha_bar_exact_agrees // => alpha_small; check_domains.
apply: (printed_lower_bound s_valid est_ok at_most_worst).
exact: (printed_theorem_2 s_valid (Results.theorem_2_alpha s s_valid alpha)).
Qed.

(** Theorem 4's condition on the tolerance, divided by 1 + nu2. *)
Lemma tolerance_condition {tol nu2 x y z} : 0 < nu2 ->
  2 * tol * (nu2 + 1) <= Rmin (Rmin x y) z -> 2 * tol <= 1 / (1 + nu2) * Rmin z (Rmin x y).
Proof.
rewrite (Rmin_comm z) => nu2_pos tol_small.
apply: (Rmult_le_reg_r (1 + nu2)); first lra.
by apply: (restate tol_small); same_fraction.
Qed.

Theorem theorem_4_explicit : Printed.theorem_4_explicit.
Proof.
move=> s alpha nu1 nu2 tol worst Delta est s_valid either_gap est_ok at_most_worst.
move=> alpha_pos nu1_pos nu2_pos [nu1_lt1 nu2_lt1] tol_small p_large alpha_small n_large.
check_domains.
have h_pos := h_gt0 s_valid.
have r_pos := r_gt0 s_valid.
apply: (printed_lower_bound s_valid est_ok at_most_worst).
rewrite alpha_bar_approximate_agrees // in alpha_small.
apply: (Results.theorem_4_explicit nu1 nu2 (conj nu1_pos nu1_lt1) (conj nu2_pos nu2_lt1) s s_valid
  alpha tol Delta (beta_varies s_valid alpha_pos alpha_small) _ _ _ alpha_small either_gap).
- apply: (Rmult_le_reg_r (/ (nu1 * nu2))); first exact/Rinv_0_lt_compat/Rmult_lt_0_compat.
  by apply: (restate n_large); same_formula.
- exact: tolerance_condition nu2_pos tol_small.
- by apply: (restate p_large); rewrite ?h_agrees //; same_formula.
Qed.

(** The printed Theorem 4 names its constant, so it comes from the explicit form. *)
Theorem theorem_4 : Printed.theorem_4.
Proof.
move=> s alpha nu1 nu2 tol worst Delta est; cbv zeta => s_valid either_gap est_ok at_most_worst.
move=> alpha_pos nu1_pos nu2_pos nu_lt1 tol_small p_large alpha_small _ n_large.
apply: (theorem_4_explicit s alpha nu1 nu2 tol worst Delta est s_valid either_gap est_ok at_most_worst
  alpha_pos nu1_pos nu2_pos nu_lt1 tol_small p_large alpha_small).
have /Rlt_le ln_n_large := ln_increasing _ _ (exp_pos _) n_large.
by apply: (restate ln_n_large); rewrite ?ln_exp; same_formula.
Qed.

(** ** The guarantee of `rank` *)

Theorem rank_theorem : Printed.rank_theorem.
Proof.
move=> s T_band T_pair T_rest T_weakest eps s1 s2 s3 s4 u; cbv zeta => s_valid u_valid.
move=> eps_pos s1_pos s2_pos s3_pos s4_pos total -> -> -> ->.
have bound := Results.rank_theorem s s_valid u u_valid eps s1 s2 s3 s4 eps_pos
  (And4 s1_pos s2_pos s3_pos s4_pos) total.
by apply: (restate bound) => //; congr (chance_that (never_wrong _ _ _ _)); same_fraction.
Qed.

(** ** The guarantee of `Study` *)

Theorem live_theorem : Printed.live_theorem.
Proof.
move=> s eps first later z M; cbv zeta => s_valid z_valid M_model follows _ first_pos later_pos first_eq later_eq.
have bound := Results.live_theorem s s_valid z z_valid M M_model follows first later first_pos later_pos.
by apply: (restate bound) => //; lra.
Qed.

(** ** The coin theorem *)

Theorem coins_theorem : Printed.coins_theorem.
Proof.
move=> s Delta parts low high middle tol u v worst d K est c; cbv zeta => s_valid est_ok bounds_all.
move=> Delta_pos low_ge0 _ _ u_le v_le tol_small low_le middle_le high_le1 wide clear several.
have tol_lt : (tol < minn u v)%N by apply/ltP/INR_lt; rewrite INR_minn.
have parts_gt0 : (0 < parts)%N by apply: (restate_in_nat several).
have c_valid : valid_coins.
  have k_le : (k <= n)%N by have := k_range _ s_valid; lia.
  have u_le' : (u <= k)%N by apply: (restate_in_nat u_le).
  have v_le' : (v <= n - k)%N by apply: (restate_in_nat v_le); rewrite ?INR_sub.
  by split=> //=; lia.
have bound : coin_bound d K parts <= worst.
  apply: Rnot_lt_le =>
  /(Results.coins_theorem s s_valid c c_valid d Delta K parts worst (conj Delta_pos wide) clear parts_gt0).
  by case/(_ est est_ok) => M [top [M_model M_wide M_top]]; apply/Rle_not_lt/bounds_all.
by apply: (restate bound) => //; rewrite /coin_bound [n_free]/=; ring.
Qed.

(** ** What the note of theorem-4-at-0 says that Coq confirms *)

Theorem no_model_at_tolerance_0 s (s_valid : valid s) alpha M : 0 < alpha -> ~ F (printed_gap 0) alpha M.
Proof. exact: Results.printed_class_is_empty. Qed.

(** ** Our upper bounds *)

Lemma small_tolerance {s} (tol : nat) : valid s -> tol < Rmin k (n - k) -> (tol < minn k (n - k))%N.
Proof. by case/k_range/andP => _ /ltnW k_le; rewrite -INR_sub // -INR_minn => /INR_lt/ltP. Qed.

Lemma span_agrees {s} c w : valid s -> Rmax 1 ((1 - beta m) / w) = span (scaled c w).
Proof. by move=> s_valid; rewrite /span /scaled (beta_first _ s_valid); congr Rmax; lra. Qed.

Theorem pair_tails : Printed.pair_tails.
Proof.
move=> s F0 Lambda c c1 c2 c3 ell lambda lead Delta mu mu' nu omega overlap step tol w square linear d est M top; cbv zeta.
move=> s_valid est_ok M_model top_ok lambda_ge0 mu_ge0 mu'_ge0 omega_ge0 w_pos /(small_tolerance _ s_valid) tol_small wide.
rewrite (span_agrees c) // => above below -> -> sum_ge0 same step_eq + -> -> ->; have n_large := n_ge2 s_valid.
have -> : step = pair_step d (span (scaled c w)) by rewrite step_eq; case: (d) => [|N] /=; lra.
move=> far; split; first lra.
have shifts : d <> in_rounds -> c2 = c1 /\ c3 = c1 by case: (d) same => // N /(_ Rlt_0_1).
have := Results.pair_tails s s_valid d c w tol Delta lambda omega nu mu mu' square linear c1 c2 c3 _ _ _
  (And3 w_pos above below) tol_small (And5 lambda_ge0 omega_ge0 sum_ge0 mu_ge0 mu'_ge0) shifts far
  (And3 (Rle_refl _) (Rle_refl _) (Rle_refl _)) est M top est_ok M_model wide top_ok.
move/restate; apply=> //; rewrite [X in _ * X = _]Rmin_comm; congr (_ * exp (_ * _) * _).
by rewrite -/eta; lra.
Qed.

Theorem item_tails : Printed.item_tails.
Proof.
move=> s A c ell joint lambda1 lambda2 lead Delta linear1 linear2 nu1 nu2 omega1 omega2 share square1 square2 tol w.
move=> c1 c2 d est M top; cbv zeta => s_valid est_ok M_model top_ok lambda1_ge0 lambda2_ge0 omega1_ge0 omega2_ge0 w_pos.
move=> /(small_tolerance _ s_valid) tol_small wide above below ->; rewrite (span_agrees c) // => -> sum1 sum2.
rewrite !(Rmult_assoc (exposure d)) !(Rmult_comm (Delta / w)) => far1 far2 common A_eq.
apply: (restate (Results.item_tails s s_valid d c w tol Delta share lambda1 omega1 nu1 c1 square1 linear1
  lambda2 omega2 nu2 c2 square2 linear2 _ _ A _ _ _ (And3 w_pos above below) tol_small
  (And4 lambda1_ge0 omega1_ge0 sum1 far1) (And4 lambda2_ge0 omega2_ge0 sum2 far2) (Rle_refl _) (Rle_refl _) _
  (And3 (Rle_refl _) (Rle_refl _) (Rle_refl _)) est M top est_ok M_model wide top_ok)) => //; last lra.
by rewrite A_eq; case: common => [->|[-> [? ?]]]; rewrite ?Rmult_0_l ?Rmult_1_l; [left | right].
Qed.

(** ** Pattern families *)

Theorem pattern_sums : Printed.pattern_sums.
Proof.
move=> s w A B a b; cbv zeta => s_valid w_law w_pos A_in B_in apart a_top b_in /negbTE b_out.
have [model scores lead /(_ B B_in apart w_law w_pos)[finite same _]] := Results.pattern_sums s s_valid w A A_in.
have [_ _ /(_ a a_top) a_in] := subsetsP items_uniq A_in.
rewrite !scores // a_top b_out; do 2!split=> //; split; last by split=> //; split=> //; apply/model.
by move=> ordered; case: lead => //; rewrite /pattern_gap; lra.
Qed.

Theorem pattern_lower_bound : Printed.pattern_lower_bound.
Proof.
move=> s alpha level worst w est; cbv zeta => s_valid w_law w_pos est_ok at_most_worst _ _ lead.
rewrite threshold_agrees // => wide close; check_domains.
exact/(printed_lower_bound s_valid est_ok at_most_worst)/(Results.pattern_lower_bound s s_valid w).
Qed.

Theorem pattern_alpha : Printed.pattern_alpha.
Proof.
move=> s alpha c level room tilt worst slope est; cbv zeta.
move=> s_valid slope_ok est_ok at_most_worst _ c_ge0 _ lead I_pos room_eq room_pos -> alpha_le.
have [p_pos _] := p_range _ s_valid; have r_pos := r_gt0 s_valid; have ln_pos := ln_n_gt0 s_valid.
have ratio_pos := Rdiv_lt_0_compat _ _ (rho_gt0 s_valid) ln_pos.
have square_pos : 0 < c ^ 2 * room ^ 2 + 4 * information slope * p * r * room.
  by apply: Rplus_le_lt_0_compat; [nra | repeat apply: Rmult_lt_0_compat => //; lra].
have root_pos := sqrt_lt_R0 _ square_pos; rewrite rho_agrees; check_domains.
apply: (printed_lower_bound s_valid est_ok at_most_worst).
have [_] := Results.pattern_alpha s s_valid c slope slope_ok; apply; rewrite /allowance -?room_eq //.
apply: (restate alpha_le) => //; rewrite rho_agrees (_ : r * p * rho / _ = r * (p * (rho / ln n))); last lra.
rewrite (sqrt_mult_alt r) ?(sqrt_mult_alt p); try lra.
by rewrite (_ : 4 * r * p * _ = 4 * information slope * p * r); lra.
Qed.
