(** * The two upper bounds

    The bracket bounds what a ranking adds to the exponent of a tail, up to terms that belong to one item.
    Those make the items' weights, which the place budget adds up. *)

From Borda Require Statements.
From Borda.Proofs Require Export SharpTail Sides.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma Sum_exp_ge0 (xs : seq nat) f : 0 <= \sum_(a <- xs) exp (f a).
Proof. by apply: Sum_ge0 => a _; apply/Rlt_le/exp_pos. Qed.

Section Bounds.
Context {s : setting}.
Hypothesis s_valid : valid s.

Lemma le_over_places u f t : (1 <= t <= m)%N -> f (u t) <= over_places u f.
Proof.
rewrite -mem_range /over_places; elim: (range 1 m) => // i rest IH /predU1P[->|/IH below]; first exact: Rmax_l.
exact: Rle_trans below (Rmax_r _ _).
Qed.

Lemma points_quadratic u square linear a v :
  points (quadratic square linear \o u) a v = quadratic square linear (points u a v).
Proof. by rewrite /points /quadratic /=; case: ifP => _; lra. Qed.

Variables (M : model) (d : design) (c w : R).
Hypotheses (M_model : is_model M) (unit_ok : is_unit c w).
Let u := scaled c w.
Let span_ge1 : 1 <= span u := Rmax_l _ _.

Lemma points_in_span : exists low, forall a A v, A \in subsets m items -> v \in outcomes A -> low <= points u a v <= low + span u.
Proof.
have [w_pos above below] := unit_ok; have wide : u 1%N - u m <= span u by apply: Rmax_r.
have value t : u t * w = beta t - c by rewrite /u /scaled; field; lra.
have first := value 1%N; have last := value (@m s); rewrite (beta_first _ s_valid) in first.
have ends : u 1%N <= 1 /\ -1 <= u m by split; apply: (Rmult_le_reg_r w); lra.
exists (Rmin 0 (u m)) => a A v A_in v_in.
have [->|inside] : points u a v = 0 \/ u m <= points u a v <= u 1%N; try by rewrite /Rmin; case: Rle_dec; lra.
case/predU1P: v_in => [->|/(points_cases u a A_in)]; first by left.
by case: (a \in v) => [[t /(beta_range s_valid) + ->]|]; [right; have := value t; nra | left].
Qed.

Lemma total_in_units x a : Sum x (points u a) = centred_total c x a * / w.
Proof. by rewrite -Sum_scale_r; apply: Sum_eq => v _; rewrite /points /u /scaled; case: ifP => _; lra. Qed.

Lemma level_in_units x a b : draws_level c a b x -> Sum x (points u a) <= Sum x (points u b).
Proof. by case: unit_ok => /Rinv_0_lt_compat unit_pos _ _ /RlebP; rewrite !total_in_units; nra. Qed.

Lemma pair_tail a b D lambda omega nu mu mu' square linear c1 c2 c3
    (E := pair_exposure d omega) (G := excess lambda omega) (phi := quadratic square linear)
    (bracket := pair_bracket G phi nu mu mu') :
  a \in items -> b \in items -> b != a -> mean_value M u b + D <= mean_value M u a ->
  0 <= lambda -> 0 <= omega -> 0 <= lambda + nu -> (d <> in_rounds -> c2 = c1 /\ c3 = c1) ->
  (0 < omega -> pair_step d (span u) < E * D) ->
  probability (samples_in d) (chance_in d M) (fun x => 0 <=? 0 + \sum_(v <- x) (points u b v - points u a v)) <=
  overshoot lambda omega (E * D) (pair_step d (span u)) (2 * span u) * exp (E * (- (lambda + nu) * D
    + eta * (idle d (2 - eta) * G (- c1) + over_places u (fun y => over_places u (bracket c1 y)))
    + (1 - eta) * (idle d (2 - eta) * G (- c2) + over_places u (bracket c2 0))
    + (1 - eta) * (idle d (2 - eta) * G (- c3) + over_places u (fun y => bracket c3 y 0))
    + mean_value M (phi \o u) a - mu * mean_value M u a + mean_value M (phi \o u) b + mu' * mean_value M u b)).
Proof.
move=> a_in b_in b_neq lead lambda_ge0 omega_ge0 sum_ge0 same far; have [low in_span] := points_in_span.
have E_ge0 : 0 <= E := exposure_ge0 s_valid _.
pose f v := points u b v - points u a v.
have f_mean : average M f = mean_value M u b - mean_value M u a.
  by rewrite (@average_eq _ M _ (fun v => points u b v + -1 * points u a v)) ?average_add ?average_scale /mean_value /f => *; lra.
apply: Rle_trans (@tail_of_pair _ s_valid M f (fun v => if a \in v then (if b \in v then c1 else c3) else c2)
  (fun v => (a \in v) || (b \in v)) (- span u) (2 * span u) lambda omega (2 - eta) d M_model lambda_ge0 omega_ge0
  _ _ _ _ _ _ _ _ (span u) (E * D) erefl erefl far _) _; rewrite -/E ?f_mean; try nra.
- by move=> A v A_in v_in; have := in_span a A v A_in v_in; have := in_span b A v A_in v_in; rewrite /f; lra.
- by rewrite /f /points /=; lra.
- by move=> v /norP[/negbTE a_out /negbTE b_out]; rewrite /f /points a_out b_out; lra.
- by move=> v A /perm_mem mem; rewrite !mem.
- by case/same => -> -> v; rewrite !if_same.
- by rewrite (average_by_kind s_valid M_model (K := fun x y => indicator (x || y))) //=; lra.
- by have := eta_range s_valid; lra.
apply: Rmult_le_compat_l; first exact/Rlt_le/overshoot_pos.
apply: exp_mono; set K1 := idle d _ * G (- c1) + _; set K2 := idle d _ * G (- c2) + _; set K3 := idle d _ * G (- c3) + _.
pose K (has_a has_b : bool) := if has_a then (if has_b then K1 else K3) else (if has_b then K2 else 0).
set cost := slot_cost _ _ _ _ _ _ _.
have : average M cost <= average M (fun v => K (a \in v) (b \in v) + nu * f v + - mu * points u a v + mu' * points u b v
    + points (phi \o u) a v + points (phi \o u) b v).
  apply: average_le => // A v A_in v_in; rewrite !points_quadratic /cost /slot_cost /f /K -/G -/phi.
  have phi_0 : phi 0 = 0 by rewrite /phi /quadratic; lra.
  move: (points_cases u a A_in v_in) (points_cases u b A_in v_in).
  case: (a \in v) => [[t t_range ->]|->]; case: (b \in v) => [[t' t'_range ->]|->]; rewrite [indicator _]/=; last lra.
  - have := le_over_places u (fun y => @over_places s u (bracket c1 y)) t_range.
    by have := le_over_places u (bracket c1 (u t)) t'_range; rewrite /K1 {1}/bracket /pair_bracket; lra.
  - by have := le_over_places u (fun y => bracket c3 y 0) t_range; rewrite /K3 {1}/bracket /pair_bracket; lra.
  - by have := le_over_places u (bracket c2 0) t'_range; rewrite /K2 {1}/bracket /pair_bracket; lra.
rewrite 5!average_add !average_scale average_by_kind // f_mean /K -!/(mean_value _ _ _).
move/(Rmult_le_compat_l _ _ _ E_ge0).
by have := Rmult_le_compat_l _ _ _ (Rmult_le_pos _ _ E_ge0 sum_ge0) lead; lra.
Qed.

Definition strays a sign level (x : sample) := 0 <=? - (exposure d * level) + \sum_(v <- x) sign * points u a v.

Lemma item_tail a sign t distance t1 t2 lambda omega nu shift square linear (phi := quadratic square linear) :
  a \in items -> sign = 1 \/ sign = -1 -> sign * mean_value M u a <= t -> t1 <= t <= t2 \/ t2 <= t <= t1 ->
  [/\ 0 <= lambda, 0 <= omega, 0 <= lambda + nu & 0 < omega -> span u < exposure d * distance] ->
  probability (samples_in d) (chance_in d M) (strays a sign (t + distance)) <=
  item_factor d u phi sign distance t1 t2 lambda omega nu shift * exp (exposure d * mean_value M (phi \o u) a).
Proof.
move=> a_in signed behind between [lambda_ge0 omega_ge0 sum_ge0 far]; have [low in_span] := points_in_span.
have E_ge0 := exposure_ge0 s_valid d; have shown := average_shown s_valid M_model _ a_in.
apply: Rle_trans (@tail_of_design _ s_valid M (fun v => sign * points u a v) (fun=> shift) (fun v => a \in v)
  (sign * (low + span u / 2) - span u / 2) (span u) lambda omega 1 d M_model lambda_ge0 omega_ge0
  _ _ _ _ _ _ _ _ _ (exposure d * distance) far _) _; rewrite ?average_scale -/(mean_value _ _ _) //; try nra.
- by move=> A v A_in /(in_span a A v A_in); case: signed => ->; lra.
- by rewrite /points /=; lra.
- by move=> v /negbTE a_out; rewrite /points a_out; lra.
- by move=> v A /perm_mem ->.
- by rewrite -[RHS]shown; apply: average_eq => v; lra.
rewrite /item_factor [X in _ <= X]Rmult_assoc -exp_plus; apply: Rmult_le_compat_l; first exact/Rlt_le/overshoot_pos.
apply: exp_mono; set cost := slot_cost _ _ _ _ _ _ _; set bracket := item_bracket _ _ _ _ _.
have : average M cost <= average M (fun v => (idle d 1 * excess lambda omega (- shift) + over_places u bracket) * indicator (a \in v)
    + nu * sign * points u a v + points (phi \o u) a v).
  apply: average_le => // A v A_in /(points_cases u a A_in); rewrite points_quadratic /cost /slot_cost -/phi.
  case: (a \in v) => [[i i_range ->]|->]; rewrite [indicator _]/=; last by rewrite /phi /quadratic; lra.
  by have := le_over_places u bracket i_range; rewrite {1}/bracket /item_bracket; lra.
rewrite 2!average_add shown average_scale -!/(mean_value _ _ _) => /(Rmult_le_compat_l _ _ _ E_ge0).
have : nu * t <= Rmax (nu * t1) (nu * t2).
  by have := Rmax_l (nu * t1) (nu * t2); have := Rmax_r (nu * t1) (nu * t2); case: (Rle_lt_dec 0 nu); case: between; nra.
move/(Rmult_le_compat_l _ _ _ E_ge0).
by have := Rmult_le_compat_l _ _ _ (Rmult_le_pos _ _ E_ge0 sum_ge0) behind; lra.
Qed.

End Bounds.

Theorem pair_tails_proof : Statements.pair_tails.
Proof.
move=> s s_valid d c w tol Delta lambda omega nu mu mu' square linear c1 c2 c3 F1 F2 F u D E k1 k2 H minus_L G phi bracket.
move=> unit_ok tol_small [lambda_ge0 omega_ge0 sum_ge0 mu_ge0 mu'_ge0] same far [F1_ok F2_ok F_ok] Lambda F0.
move=> est M top est_ok M_model wide top_ok; have [w_pos _ _] := unit_ok; have E_ge0 : 0 <= E := exposure_ge0 s_valid _.
have [best [worst [best_size worst_size leaders trailers covered]]] := sides_exist s_valid M_model w_pos tol_small est_ok top_ok wide.
pose weight v mu limit a := exp (E * (@mean_value s M (phi \o u) a + mu * (@mean_value s M v a - limit 1%N))).
pose x := Sum best (weight (fun t => - u t) mu minus_L); pose y := Sum worst (weight u mu' H).
have [all_uniq all_in _ _] := leaders; have [_ _ _ lead] := trailers; set factor := _ * exp _.
apply: (@Rle_trans _ (factor * (x * y))).
- pose upset a b (x : sample) := indicator (0 <=? 0 + \sum_(v <- x) (points u b v - points u a v)).
  have row_ge0 z a : 0 <= \sum_(b <- worst) upset a b z by apply: Sum_ge0 => b _; apply: indicator_ge0.
  apply: Rle_trans (covered (fun z => \sum_(a <- best) \sum_(b <- worst) upset a b z) _ _) _.
  + by move=> z; apply: Sum_ge0.
  + move=> z a b a_in b_in /(level_in_units unit_ok) level; apply: Rle_trans (term_le_Sum a_in (fun a _ => row_ge0 z a)).
    apply: Rle_trans (term_le_Sum b_in (fun b _ => indicator_ge0 _)).
    by rewrite Sum_sub; case: RlebP => /=; move: level; rewrite -/u; name_sums; lra.
  rewrite mean_Sum -Sum_scale_r -Sum_scale; apply: Sum_le => a a_in; rewrite mean_Sum -!Sum_scale; apply: Sum_le => b b_in.
  apply: Rle_trans (pair_tail s_valid M_model unit_ok mu mu' square linear _ _ _ (lead a b a_in b_in) lambda_ge0 omega_ge0 sum_ge0 same far) _.
  + by apply: all_in; rewrite mem_cat a_in.
  + by apply: all_in; rewrite mem_cat b_in orbT.
  + by move: all_uniq; rewrite cat_uniq => /and3P[_ /hasPn/(_ b b_in) + _]; apply: contraNneq => ->.
  rewrite /factor /weight [X in _ <= X]Rmult_assoc -!exp_plus mean_value_opp; right; congr (_ * exp _).
  by rewrite /Lambda -/u -/E -/D -/G -/phi -/bracket; lra.
apply: Rmult_le_compat_l; first exact/Rlt_le/Rmult_lt_0_compat/exp_pos/overshoot_pos.
have x_range : 0 <= x <= F1.
  split; first exact: Sum_exp_ge0.
  by have := side_weights s_valid M_model leaders (phi \o u) E_ge0 mu_ge0; rewrite best_size worst_size => /Rle_trans; apply.
have y_range : 0 <= y <= F2.
  split; first exact: Sum_exp_ge0.
  by have := side_weights s_valid M_model trailers (phi \o u) E_ge0 mu'_ge0; rewrite best_size worst_size => /Rle_trans; apply.
have total : x + y <= F.
  have := all_weights s_valid M_model (phi \o u) E_ge0 all_uniq all_in; rewrite size_cat best_size worst_size Sum_cat.
  move/Rle_trans/(_ F_ok); apply: Rle_trans; apply: Rplus_le_compat; apply: Sum_le => a a_in; apply/exp_mono/Rmult_le_compat_l => //.
  - by have := value_le_limit s_valid M_model leaders a_in; rewrite best_size worst_size -/u -/D -/k1 -/k2 -/minus_L; nra.
  - by have := value_le_limit s_valid M_model trailers a_in; rewrite best_size worst_size -/u -/D -/k1 -/k2 -/H; nra.
apply: Rmin_glb; first nra.
rewrite /F0; apply (Rmin_case F1 F2); last rewrite Rmult_comm; apply: product_of_parts => //; lra.
Qed.

Theorem item_tails_proof : Statements.item_tails.
Proof.
move=> s s_valid d c w tol Delta share lambda1 omega1 nu1 c1 square1 linear1 lambda2 omega2 nu2 c2 square2 linear2.
move=> A1 A2 A F1 F2 F u D E k1 k2 H L phi1 phi2 unit_ok tol_small signs1 signs2 A1_ok A2_ok common total [F1_ok F2_ok F_ok].
move=> est M top est_ok M_model wide top_ok; have [w_pos _ _] := unit_ok; have E_ge0 : 0 <= E := exposure_ge0 s_valid _.
have [best [worst [best_size worst_size leaders trailers covered]]] := sides_exist s_valid M_model w_pos tol_small est_ok top_ok wide.
have [all_uniq all_in _ _] := leaders; have [_ _ _ lead] := trailers.
have best_in a : a \in best -> a \in items by move=> a_in; apply: all_in; rewrite mem_cat a_in.
have worst_in a : a \in worst -> a \in items by move=> a_in; apply: all_in; rewrite mem_cat a_in orbT.
have [level [between above below]] : exists level, [/\ Rmin (L - D) H <= level <= H,
    forall a, a \in best -> level + D <= mean_value M u a & forall b, b \in worst -> mean_value M u b <= level].
  have : forall b, b \in worst -> mean_value M u b <= H /\ forall a, a \in best -> mean_value M u b + D <= mean_value M u a.
    move=> b b_in; split=> [|a a_in]; last exact: lead.
    by have := value_le_limit s_valid M_model trailers b_in; rewrite best_size worst_size.
  elim: (worst) => [_|b rest IH /forall_in_cons[[b_le b_behind] /IH[level [between above below]]]].
  - exists (Rmin (L - D) H); split=> // [|a a_in]; first by have := Rmin_r (L - D) H; lra.
    have := value_le_limit s_valid M_model leaders a_in; rewrite best_size worst_size mean_value_opp -/u -/D -/k1 -/k2.
    by have := Rmin_l (L - D) H; rewrite /L; lra.
  - exists (Rmax level (mean_value M u b)); rewrite /Rmax; case: Rle_dec => ?;
      by split=> [|a /[dup]/above + /b_behind|a /predU1P[->|/below]]; lra.
pose x := \sum_(a <- best) exp (E * @mean_value s M (phi1 \o u) a); pose y := \sum_(a <- worst) exp (E * @mean_value s M (phi2 \o u) a).
have ends : L - D <= level <= H \/ H <= level <= L - D by move: between; rewrite /Rmin; case: Rle_dec; lra.
apply: (@Rle_trans _ (A1 * x + A2 * y)).
- have strays_ge0 (xs : seq nat) sign t z : 0 <= \sum_(a <- xs) indicator (strays d c w a sign t z).
    by apply: Sum_ge0 => a _; apply: indicator_ge0.
  pose t1 := - level - D + share * D; pose t2 := level + (1 - share) * D.
  apply: Rle_trans (covered (fun z => \sum_(a <- best) indicator (strays d c w a (-1) t1 z)
                                      + \sum_(b <- worst) indicator (strays d c w b 1 t2 z)) _ _) _.
  + by move=> z; apply: Rplus_le_le_0_compat.
  + move=> z a b a_in b_in /(level_in_units unit_ok) upset.
    apply: Rle_trans (Rplus_le_compat _ _ _ _ (term_le_Sum a_in (fun a _ => indicator_ge0 _)) (term_le_Sum b_in (fun a _ => indicator_ge0 _))).
    by rewrite /strays !Sum_scale /t1 /t2; do 2!case: RlebP; rewrite /=; move: upset; name_sums; lra.
  rewrite mean_add !mean_Sum -!Sum_scale; apply: Rplus_le_compat; apply: Sum_le => a a_in.
  + apply: Rle_trans (Rmult_le_compat_r _ _ _ (Rlt_le _ _ (exp_pos _)) A1_ok).
    by apply: item_tail => //; [exact: best_in | right | have := above a a_in; rewrite /u; lra | lra].
  + apply: Rle_trans (Rmult_le_compat_r _ _ _ (Rlt_le _ _ (exp_pos _)) A2_ok).
    by apply: item_tail => //; [exact: worst_in | left | have := below a a_in; rewrite /u; lra].
have A1_ge0 : 0 <= A1 by apply: Rle_trans A1_ok; case: signs1 => *; apply/Rlt_le/Rmult_lt_0_compat/exp_pos/overshoot_pos.
have A2_ge0 : 0 <= A2 by apply: Rle_trans A2_ok; case: signs2 => *; apply/Rlt_le/Rmult_lt_0_compat/exp_pos/overshoot_pos.
move: (all_uniq); rewrite cat_uniq => /and3P[best_uniq _ worst_uniq].
have x_le : x <= F1 by apply: Rle_trans F1_ok; rewrite /k1 -best_size; apply: all_weights.
have y_le : y <= F2 by apply: Rle_trans F2_ok; rewrite /k2 -worst_size; apply: all_weights.
case: common => [->|[-> same_square same_linear]]; first nra.
have : x + y <= F.
  apply: Rle_trans F_ok; rewrite /y /phi2 same_square same_linear -Sum_cat /k1 /k2 -best_size -worst_size -size_cat.
  exact: all_weights.
by rewrite /Rmin; case: Rle_dec; nra.
Qed.
