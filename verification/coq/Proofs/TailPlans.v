(** * The two upper bounds in fractions

    Each is evaluated as Statements.v has it, but rounded upwards. *)

From Borda.Proofs Require Export PlanSetting.
From Borda.Proofs Require Import TailBounds.
Set Implicit Arguments.
Unset Strict Implicit.

Lemma ge0P x : Qle_bool 0 x -> 0 <= Q2R x.
Proof. by move/Qle_boolP; rewrite Q2R_integer. Qed.

Lemma sameP x y : Qeq_bool x y -> Q2R x = Q2R y.
Proof. by move/Qeq_bool_eq/Qeq_eqR. Qed.

Lemma far_enough omega x b : is_positive omega ==> is_positive (x - b) -> 0 < Q2R omega -> Q2R b < Q2R x.
Proof. by rewrite {1}/is_positive; case: Qle_boolP => [|_ /is_positiveP]; to_reals; lra. Qed.

Lemma times_le x y x' y' : x <= x' -> 0 <= y' -> y = y' -> x * y <= x' * y'.
Proof. by nra. Qed.

Lemma least_exact (f : nat -> R) f' x x' (js : seq nat) : Q2R x' = x -> (forall j, j \in js -> Q2R (f' j) = f j) ->
  Q2R (foldl smaller x' (map f' js)) = foldr Rmin x (map f js).
Proof.
move=> <-; elim: js x' => // j js IH x' /forall_in_cons[head /IH tail]; cbn [map foldl foldr]; rewrite tail Q2R_smaller head.
by elim: (map f js) => /= [|y ys ->]; [apply: Rmin_comm | rewrite !Rmin_assoc (Rmin_comm y)].
Qed.

Definition sqrt_up (x : Q) := exp_up 40 (ln_up 40 x / 2).

Lemma sqrt_up_above x : 0 < Q2R x -> sqrt (Q2R x) <= Q2R (sqrt_up x).
Proof.
move=> x_pos; apply: Rle_trans (exp_up_above _ _); rewrite -Rpower_sqrt //; apply: exp_mono.
by have := ln_up_above 40 x_pos; to_reals; lra.
Qed.

Definition overshoot_up (lambda omega x b width : Q) :=
  if Qle_bool omega 0 then 1%Q else
  (exp_up 40 (lambda * b + omega * width * x - 1 / 2)
   * smaller 1 (sqrt_up (2 / 3) * exp_up 40 (larger 0 width * sqrt_up (3 * omega))) * sqrt_up (1 / (8 * omega)) / (x - b))%Q.

Lemma overshoot_up_above lambda omega x b width : (0 < Q2R omega -> Q2R b < Q2R x) ->
  overshoot (Q2R lambda) (Q2R omega) (Q2R x) (Q2R b) (Q2R width) <= Q2R (overshoot_up lambda omega x b width).
Proof.
rewrite /overshoot /overshoot_up -Rleb_Q2R Q2R_integer; case: RlebP => [_ _|/Rnot_le_lt omega_pos /(_ omega_pos) far]; to_reals; first lra.
have root y v : Q2R y = v -> 0 < v -> sqrt v <= Q2R (sqrt_up y) by move=> <-; apply: sqrt_up_above.
have exp_ge0 y := Rlt_le _ _ (exp_pos y); set least := Rmin _ _; set A := _ + _ * Q2R x.
have least_ge0 : 0 <= least by apply: Rmin_glb; [lra | apply/Rmult_le_pos/exp_ge0/sqrt_pos].
have -> : exp A * least / (sqrt (8 * exp 1 * Q2R omega) * (Q2R x - Q2R b)) =
    exp (A - 1 / 2) * least * sqrt (/ (8 * Q2R omega)) / (Q2R x - Q2R b).
  rewrite (_ : 8 * _ * _ = exp (1 / 2) * exp (1 / 2) * (8 * Q2R omega)); last by rewrite -exp_plus (_ : 1 / 2 + _ = 1); lra.
  rewrite sqrt_mult_alt ?sqrt_square ?sqrt_inv ?(exp_plus A) ?exp_Ropp //; last exact: Rmult_le_pos.
  by have := exp_pos (1 / 2); have := sqrt_lt_R0 (8 * Q2R omega) ltac:(lra) => ? ?; field; lra.
apply: Rmult_le_compat_r; first by apply/Rlt_le/Rinv_0_lt_compat; lra.
apply: Rmult_le_compat; [exact: Rmult_le_pos | exact: sqrt_pos | | by apply: root; to_reals; [|apply: Rinv_0_lt_compat]; lra].
apply: Rmult_le_compat => //; first by apply: Rle_trans (exp_up_above _ _); to_reals; apply: Rle_refl.
apply/Rle_min_compat_l/Rmult_le_compat => //; [exact: sqrt_pos | by apply: root; to_reals; lra |].
apply: Rle_trans (exp_up_above _ _); apply: exp_mono; to_reals.
have : sqrt (3 * Q2R omega) <= Q2R (sqrt_up (3 * omega)) by apply: root; to_reals; lra.
by have := sqrt_pos (3 * Q2R omega); have := Rmax_l 0 (Q2R width); have := Rmax_r 0 (Q2R width); nra.
Qed.

Lemma factor_above lambda omega x b width y K z : (0 < Q2R omega -> Q2R b < Q2R x) ->
  K = overshoot (Q2R lambda) (Q2R omega) (Q2R x) (Q2R b) (Q2R width) -> z <= Q2R y ->
  K * exp z <= Q2R (overshoot_up lambda omega x b width * exp_up 40 y).
Proof.
move=> far -> z_le; rewrite Q2R_mult; apply: Rmult_le_compat; [exact/Rlt_le/overshoot_pos | exact/Rlt_le/exp_pos | exact: overshoot_up_above |].
exact: Rle_trans (exp_mono _ _ z_le) (exp_up_above _ _).
Qed.

Opaque sqrt_up overshoot_up.

Section Plan.
Variable P : plan.
Notation n' := (plan_n P).
Notation m' := (plan_m P).
Notation k' := (plan_k P).
Notation tol := (plan_tolerance P).
Notation unit_of := (unit_of P).
Notation value_at := (value_at P).
Notation rational_eta := (rational_eta P).
Notation rational_exposure := (rational_exposure P).
Notation budgets := (budgets P).
Notation plan_design := (plan_design P).

(** ** The computation *)

Let lead := Qred (plan_gap P / unit_of).
Let leaders := (k' - tol)%N.
Let trailers := (n' - (k' + tol))%N.
Definition rational_span := larger 1 (value_at 1 - value_at m').
Definition rational_idle share :=
  Qred (if plan_rankings P is Some _ then Qnat n' / (Qnat m' * share) - 1 else 1 / plan_p P - 1).
Definition excess_up (lambda omega y : Q) := (exp_up (bits P) (lambda * y) - 1 - lambda * y + omega * (y * y))%Q.
Definition rational_quadratic (square linear y : Q) := Qred (square * (y * y) + linear * y).

(** The largest [f] at a place. What [prepare] computes for each place is shared between calls. *)
Definition largest_by T (prepare : Q -> T) :=
  let first := prepare (value_at 1) in let prepared := [seq prepare (value_at t) | t <- range 1 m'] in
  fun f : T -> Q => foldr larger (f first) (map f prepared).

Definition limits (u : nat -> Q) (own others : nat) :=
  let sums := scanl (fun x y => Qred (x + y)) 0%Q (budgets u n') in
  let limit i := Qred ((nth 0%Q sums (n' - own + i).-1 - Qnat others * lead) / Qnat (n' - own + i)) in
  let least := scanl smaller (limit 1%N) [seq limit i | i <- range 1 own] in
  fun j => nth 0%Q least j.-1.

Definition weights_up (E : Q) (values : seq Q) (mu : Q) (limit : nat -> Q) own :=
  sum_up 50 [seq exp_up 34 (E * (nth 0%Q values j.-1 + mu * (limit j - limit 1%N))) | j <- range 1 own].

(** The bracket where both items are shown, as sums and products of parts that depend on one place each. *)
Definition both_up (lambda omega nu mu mu' : Q) (phi : Q -> Q) (shift : Q) :=
  let over_trailer := largest_by (fun z =>
    (z, exp_up (bits P) (lambda * z), Qred (omega * (z * z) - (lambda + nu + mu') * z - phi z))) in
  largest_by id (fun y =>
    let x := Qred (y + shift) in let factor := exp_up (bits P) (- lambda * x) in let cross := Qred (2 * omega * x) in
    over_trailer (fun parts => factor * parts.1.2 + (parts.2 - cross * parts.1.1))
    + Qred (lambda * x + omega * (x * x) - 1 + (nu + mu) * y - phi y))%Q.

Definition accepts_pair_tails (lambda omega nu mu mu' square linear c1 c2 c3 : Q) :=
  let E := if plan_rankings P && is_positive omega then Qred (rational_exposure + Qnat m' / Qnat n') else rational_exposure in
  let step := if plan_rankings P is Some _ then rational_span else (2 * rational_span)%Q in
  let H := limits value_at trailers leaders in let minus_L := limits (fun t => Qopp (value_at t)) leaders trailers in
  let G := excess_up lambda omega in let phi := rational_quadratic square linear in
  let idle := rational_idle (2 - rational_eta) in
  let Lambda := (- (lambda + nu) * lead + mu * minus_L 1%N + mu' * H 1%N
    + rational_eta * (idle * G (- c1) + both_up lambda omega nu mu mu' phi c1)
    + (1 - rational_eta) * (idle * G (- c2) + largest_by id (fun z => G (z - c2) - (nu + mu') * z - phi z))
    + (1 - rational_eta) * (idle * G (- c3) + largest_by id (fun y => G (- y - c3) + (nu + mu) * y - phi y)))%Q in
  let total := weights_up E (budgets (phi \o value_at) n') in
  let F1 := total mu minus_L leaders in let F2 := total mu' H trailers in
  let F := total 0%Q (fun=> 0%Q) (leaders + trailers)%N in let F0 := smaller (smaller F1 F2) (F / 2) in
  [&& [&& Qle_bool 0 lambda, Qle_bool 0 omega, Qle_bool 0 (lambda + nu), Qle_bool 0 mu & Qle_bool 0 mu'],
      plan_rankings P ==> Qeq_bool c2 c1 && Qeq_bool c3 c1, is_positive omega ==> is_positive (E * lead - step),
      Qle_bool 0 (smaller (F1 * F2) (F0 * (F - F0))) &
      Qle_bool (overshoot_up lambda omega (E * lead) step (2 * rational_span) * exp_up 40 (E * Lambda)
                * smaller (F1 * F2) (F0 * (F - F0))) (plan_error P)].

Definition is_fit (v : side) distance :=
  [&& Qle_bool 0 (side_lambda v), Qle_bool 0 (side_omega v), Qle_bool 0 (side_lambda v + side_nu v) &
      is_positive (side_omega v) ==> is_positive (rational_exposure * distance - rational_span)].

Definition factor_up (v : side) (sign distance t1 t2 : Q) :=
  let G := excess_up (side_lambda v) (side_omega v) in
  (overshoot_up (side_lambda v) (side_omega v) (rational_exposure * distance) rational_span rational_span *
   exp_up 40 (rational_exposure * (- side_lambda v * distance + larger (side_nu v * t1) (side_nu v * t2)
     + rational_idle 1 * G (- side_shift v) + largest_by id (fun y =>
         G (sign * y - side_shift v) - side_nu v * (sign * y) - rational_quadratic (side_square v) (side_linear v) y))))%Q.

Definition accepts_item_tails (share : Q) (leader trailer : side) :=
  let H := limits value_at trailers leaders 1%N in let L := Qopp (limits (fun t => Qopp (value_at t)) leaders trailers 1%N) in
  let A1 := factor_up leader (-1) (share * lead) (- L) (- H - lead) in
  let A2 := factor_up trailer 1 ((1 - share) * lead) (L - lead) H in
  let same := Qeq_bool (side_square trailer) (side_square leader) && Qeq_bool (side_linear trailer) (side_linear leader) in
  let A := if same then smaller A1 A2 else 0%Q in
  let total v := weights_up rational_exposure (budgets (rational_quadratic (side_square v) (side_linear v) \o value_at) n')
    0 (fun=> 0%Q) in
  let first := total leader in
  [&& is_fit leader (share * lead), is_fit trailer ((1 - share) * lead) &
      Qle_bool (A * first (leaders + trailers)%N + (A1 - A) * first leaders + (A2 - A) * total trailer trailers) (plan_error P)].

(** ** What it computes *)

#[local] Hint Extern 0 setting => exact (plan_setting P) : typeclass_instances.
Hypothesis P_valid : is_valid_plan P.
Let c := Q2R (analysed P).
Let w := Q2R unit_of.
Let s_valid : valid (plan_setting P) := plan_setting_valid P_valid.
Let tol_small : (tol < minn k (n - k))%N := plan_tolerance_small P_valid.
Let u := scaled c w.
Let D := Q2R (plan_gap P) / w.
Let value_eq t : Q2R (value_at t) = u t := value_at_exact P t.

Lemma lead_exact : Q2R lead = D.
Proof. by rewrite /lead; to_reals. Qed.

Lemma span_exact : Q2R rational_span = span u.
Proof. by rewrite /rational_span; to_reals; rewrite !value_eq. Qed.

Lemma quadratic_exact square linear y : Q2R (rational_quadratic square linear y) = quadratic (Q2R square) (Q2R linear) (Q2R y).
Proof. by rewrite /rational_quadratic /quadratic; to_reals; lra. Qed.

Lemma excess_up_above lambda omega y : excess (Q2R lambda) (Q2R omega) (Q2R y) <= Q2R (excess_up lambda omega y).
Proof. by have := exp_up_above (bits P) (lambda * y); rewrite /excess_up /excess; to_reals; lra. Qed.

Lemma idle_up share lambda omega shift : 0 < Q2R share -> INR m * Q2R share <= INR n ->
  idle plan_design (Q2R share) * excess (Q2R lambda) (Q2R omega) (- Q2R shift) <=
  Q2R (rational_idle share) * Q2R (excess_up lambda omega (- shift)).
Proof.
move=> share_pos fits; have -> : Q2R (rational_idle share) = idle plan_design (Q2R share).
  by rewrite /rational_idle /PlanSetting.plan_design; case: plan_rankings => *; to_reals.
rewrite -Q2R_opp; apply/Rmult_le_compat_l/excess_up_above.
have ratio x y : 0 < y <= x -> 0 <= x / y - 1 by move=> ?; have : x / y * y = x; [field; lra | nra].
have /andP[/INR_leq m_ge2 _] := m_range _ s_valid; rewrite [INR 2]/= in m_ge2.
by case: plan_design => *; apply: ratio; [apply: p_range | nra].
Qed.

Lemma largest_by_above T (prepare : Q -> T) f g offset : (forall y, g (Q2R y) <= Q2R (f (prepare y)) + offset) ->
  over_places u g <= Q2R (largest_by prepare f) + offset.
Proof.
move=> above; rewrite /over_places /largest_by -[m]/m'; elim: (range 1 m') => [|t rest IH]; first by rewrite /= -value_eq.
cbn [map foldr]; rewrite Q2R_larger; apply: Rmax_lub.
- by rewrite -value_eq; apply: Rle_trans (above _) _; apply/Rplus_le_compat_r/Rmax_l.
- by apply: Rle_trans IH _; apply/Rplus_le_compat_r/Rmax_r.
Qed.

Lemma largest_above f g : (forall y, g (Q2R y) <= Q2R (f y)) -> over_places u g <= Q2R (largest_by id f).
Proof. by move=> above; rewrite -[X in _ <= X]Rplus_0_r; apply: largest_by_above => y; rewrite Rplus_0_r. Qed.

Lemma nth_budgets v v' j : (forall t, Q2R (v' t) = v t) -> (j < n')%N -> Q2R (nth 0%Q (budgets v' n') j) = budget v j.+1.
Proof.
move=> same j_lt; rewrite -(nth_map _ 0 Q2R) ?size_map ?size_range ?subn1 // (budgets_exact P_valid n' same).
by rewrite (nth_map 0%N) ?size_range ?nth_iota ?subn1.
Qed.

Lemma limits_exact v v' own others j : (forall t, Q2R (v' t) = v t) -> (1 <= j <= own)%N -> (own <= n')%N ->
  Q2R (limits v' own others j) = score_limit v D own others j.
Proof.
move=> same j_range own_le; rewrite /limits /score_limit; set sums := scanl _ 0%Q _.
have sized : size (budgets v' n') = n' by rewrite size_map size_range subn1.
have sum_eq i : (1 <= i <= n')%N -> Q2R (nth 0%Q sums i.-1) = Sum (range 1 i) (budget v).
  move=> i_range; rewrite nth_scanl ?sized ?prednK; try lia.
  case/andP: i_range => _; elim: i => [_|i IH i_lt]; first by rewrite take0 /= Q2R_integer.
  by rewrite (take_nth 0%Q) ?sized // foldl_rcons Sum_range_last; to_reals; rewrite (nth_budgets same) // IH // ltnW.
rewrite nth_scanl ?size_map ?size_range ?prednK; try lia.
rewrite -map_take (_ : take j (range 1 own) = range 1 j); last by rewrite /range !subn1 take_iota; congr iota; lia.
apply: least_exact => [|i]; rewrite ?mem_range => *; to_reals; rewrite sum_eq ?lead_exact //; lia.
Qed.

Lemma weights_up_above E square linear mu limit limit' own : (own <= n')%N ->
  (forall j, (1 <= j <= own)%N -> Q2R (limit' j) = limit j) ->
  weights (Q2R E) (quadratic (Q2R square) (Q2R linear) \o u) (Q2R mu) limit own <=
  Q2R (weights_up E (budgets (rational_quadratic square linear \o value_at) n') mu limit' own).
Proof.
move=> own_le same; apply: Rle_trans (sum_up_above _ _); rewrite Sum_map; apply: Sum_le => j; rewrite mem_range => j_range.
apply: Rle_trans (exp_up_above _ _); to_reals; rewrite !same; try lia.
rewrite (@nth_budgets (quadratic (Q2R square) (Q2R linear) \o u)) ?prednK; try lia; first exact: Rle_refl.
by move=> t; rewrite /comp quadratic_exact value_eq.
Qed.

Lemma plain_weights_above E square linear own : (own <= n')%N ->
  weights (Q2R E) (quadratic (Q2R square) (Q2R linear) \o u) 0 (fun=> 0) own <=
  Q2R (weights_up E (budgets (rational_quadratic square linear \o value_at) n') 0 (fun=> 0%Q) own).
Proof. by move=> own_le; rewrite -(Q2R_integer 0); apply: weights_up_above. Qed.

Lemma both_up_above lambda omega nu mu mu' square linear shift :
  over_places u (fun y => over_places u (pair_bracket (excess (Q2R lambda) (Q2R omega)) (quadratic (Q2R square) (Q2R linear))
    (Q2R nu) (Q2R mu) (Q2R mu') (Q2R shift) y)) <= Q2R (both_up lambda omega nu mu mu' (rational_quadratic square linear) shift).
Proof.
apply: largest_above => y; cbv zeta; rewrite Q2R_plus; apply: largest_by_above => z; cbn [fst snd].
have := Rmult_le_compat _ _ _ _ (Rlt_le _ _ (exp_pos _)) (Rlt_le _ _ (exp_pos _))
  (exp_up_above (bits P) (- lambda * Qred (y + shift))) (exp_up_above (bits P) (lambda * z)).
rewrite -exp_plus /pair_bracket /excess; to_reals; rewrite !quadratic_exact.
by rewrite (_ : - Q2R lambda * _ + _ = Q2R lambda * (Q2R z - Q2R y - Q2R shift)); lra.
Qed.

Let sizes : [/\ 1 <= leaders, 1 <= trailers & leaders + trailers <= n']%N.
Proof. by move: tol_small; rewrite -[k]/k' -[n]/n' /leaders /trailers; split; lia. Qed.

Let H_exact j : (1 <= j <= trailers)%N -> Q2R (limits value_at trailers leaders j) = score_limit u D trailers leaders j.
Proof. by move=> j_range; apply: limits_exact => //; case: sizes; lia. Qed.

Let L_exact j : (1 <= j <= leaders)%N ->
  Q2R (limits (fun t => Qopp (value_at t)) leaders trailers j) = score_limit (fun t => - u t) D leaders trailers j.
Proof. by move=> j_range; apply: limits_exact => // [t|]; [rewrite Q2R_opp value_eq | case: sizes; lia]. Qed.

Let errs_rarely := count_errs_at_most plan_design c tol (Q2R (plan_gap P)) (Q2R (plan_error P)).

Lemma pair_tails_sound lambda omega nu mu mu' square linear c1 c2 c3 :
  accepts_pair_tails lambda omega nu mu mu' square linear c1 c2 c3 -> errs_rarely.
Proof.
rewrite /accepts_pair_tails; set E := if _ && _ then _ else _; set step := if plan_rankings P is Some _ then rational_span else _.
case/and5P => /and5P[/ge0P sign1 /ge0P sign2 /ge0P sign3 /ge0P sign4 /ge0P sign5] same /far_enough far /ge0P product_ge0 /Qle_boolP.
rewrite Q2R_plus in sign3; have [some1 some2 fits] := sizes.
have E_eq : Q2R E = pair_exposure plan_design (Q2R omega).
  have := exposure_exact P_valid; rewrite /E /pair_exposure /PlanSetting.plan_design /is_positive -Rleb_Q2R Q2R_integer.
  case: plan_rankings => [N|] //; case: (_ <=? 0); cbn [isSome andb negb nat_of_bool]; rewrite ?addn0 ?addn1 //.
  by to_reals => ->; rewrite /exposure S_INR -[m]/m' -[n]/n'; lra.
have step_eq : Q2R step = pair_step plan_design (span u).
  by rewrite /step /PlanSetting.plan_design; case: plan_rankings => *; to_reals; rewrite span_exact.
have F1_ok := weights_up_above E square linear mu (leq_trans (leq_addr _ _) fits) L_exact.
have F2_ok := weights_up_above E square linear mu' (leq_trans (leq_addl _ _) fits) H_exact.
have F_ok := plain_weights_above E square linear fits; rewrite E_eq in F1_ok F2_ok F_ok.
move=> within; apply: errs_at_most_weaken (pair_tails_proof s_valid (c1 := Q2R c1) (c2 := Q2R c2) (c3 := Q2R c3)
  (plan_unit P_valid) tol_small (And5 sign1 sign2 sign3 sign4 sign5) _ _ (And3 F1_ok F2_ok F_ok)) _.
- by move: same; rewrite /PlanSetting.plan_design; case: plan_rankings => // N /andP[/sameP -> /sameP ->].
- by move/far; rewrite Q2R_mult E_eq step_eq lead_exact.
apply: Rle_trans within; rewrite Q2R_mult; apply: times_le product_ge0 _; last by to_reals.
apply: factor_above far _ _; first by to_reals; rewrite E_eq step_eq lead_exact span_exact.
rewrite Q2R_mult E_eq; apply: Rmult_le_compat_l; first exact: exposure_ge0.
have eta_bounds := eta_range s_valid; have share_eq : Q2R (2 - rational_eta) = 2 - eta by to_reals; rewrite eta_exact.
have idle_le shift := @idle_up (2 - rational_eta) lambda omega shift; rewrite share_eq in idle_le.
have share_fits : INR m * (2 - eta) <= INR n.
  have /andP[_ m_le] := m_range _ s_valid; have n_large := n_ge2 s_valid.
  have : eta * (INR n - 1) = INR m - 1 by rewrite /eta; field; lra.
  by move: m_le; rewrite leq_eqVlt => /predU1P[->|/INR_leq]; rewrite ?S_INR; nra.
to_reals; rewrite eta_exact lead_exact H_exact ?L_exact //.
have add_kind x x' chance shift y y' : x <= x' -> 0 <= chance -> y <= y' ->
    x + chance * (idle plan_design (2 - eta) * excess (Q2R lambda) (Q2R omega) (- Q2R shift) + y) <=
    x' + chance * (Q2R (rational_idle (2 - rational_eta)) * Q2R (excess_up lambda omega (- shift)) + y').
  by move=> *; apply/Rplus_le_compat/Rmult_le_compat_l/Rplus_le_compat => //; apply: idle_le => //; lra.
apply: (add_kind); [apply: (add_kind); [apply: add_kind; [exact: Rle_refl | lra |] | lra |] | lra |].
- exact: both_up_above.
- apply: largest_above => z; have := excess_up_above lambda omega (z - c2).
  by rewrite /pair_bracket; to_reals; rewrite quadratic_exact Rminus_0_r /quadratic; lra.
- apply: largest_above => y; have := excess_up_above lambda omega (- y - c3).
  by rewrite /pair_bracket; to_reals; rewrite quadratic_exact Rminus_0_l /quadratic; lra.
Qed.

Lemma side_sound v sign distance t1 t2 (lambda := Q2R (side_lambda v)) (omega := Q2R (side_omega v)) (nu := Q2R (side_nu v)) :
  is_fit v distance ->
  [/\ 0 <= lambda, 0 <= omega, 0 <= lambda + nu & 0 < omega -> span u < exposure plan_design * Q2R distance] /\
  item_factor plan_design u (quadratic (Q2R (side_square v)) (Q2R (side_linear v))) (Q2R sign) (Q2R distance) (Q2R t1) (Q2R t2)
    lambda omega nu (Q2R (side_shift v)) <= Q2R (factor_up v sign distance t1 t2).
Proof.
case/and4P => /ge0P sign1 /ge0P sign2 /ge0P sign3 /far_enough far; rewrite Q2R_plus in sign3; split.
  by split=> // /far; rewrite Q2R_mult span_exact exposure_exact.
apply: factor_above far _ _; first by rewrite Q2R_mult span_exact exposure_exact.
rewrite Q2R_mult exposure_exact //; apply: Rmult_le_compat_l; first exact: exposure_ge0.
have := @idle_up 1 (side_lambda v) (side_omega v) (side_shift v); to_reals => idle_le.
apply: Rplus_le_compat; first by apply/Rplus_le_compat_l/idle_le; have /andP[_ /INR_leq] := m_range _ s_valid; lra.
apply: largest_above => y; have := excess_up_above (side_lambda v) (side_omega v) (sign * y - side_shift v).
by rewrite /item_bracket /lambda /omega /nu; to_reals; rewrite quadratic_exact; lra.
Qed.

Lemma item_tails_sound share leader trailer : accepts_item_tails share leader trailer -> errs_rarely.
Proof.
rewrite /accepts_item_tails; have [some1 some2 fits] := sizes.
set H := limits value_at _ _ _; set L := Qopp (limits _ _ _ _).
case/and3P => /(side_sound (-1) (- L) (- H - lead)) + /(side_sound 1 (L - lead) H) + /Qle_boolP.
move: (factor_up leader _ _ _ _) (factor_up trailer _ _ _ _) => A1 A2; rewrite /L /H; to_reals.
rewrite lead_exact H_exact ?L_exact // => -[signs1 A1_ok] [signs2 A2_ok]; apply: errs_at_most_weaken.
apply: (item_tails_proof s_valid (plan_unit P_valid) tol_small signs1 signs2 A1_ok A2_ok).
- case: ifP => [/andP[/sameP -> /sameP ->]|_]; to_reals; by [left | right].
- by cbv zeta; rewrite -(exposure_exact P_valid); split; apply: plain_weights_above; move: fits; rewrite /leaders /trailers /=; lia.
Qed.

End Plan.
