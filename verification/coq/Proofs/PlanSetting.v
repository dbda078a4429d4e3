(** * A study plan in fractions

    The plan's numbers, and what every method computes from them. *)

From Borda.Proofs Require Export Rounding Counts.
Set Implicit Arguments.
Unset Strict Implicit.

(** The parameters of one side's tail. *)
Record side := { side_lambda : Q; side_omega : Q; side_nu : Q; side_shift : Q; side_square : Q; side_linear : Q }.

(** [plan] writes the first two. The others are in the files of earlier releases. *)
Inductive method :=
  | by_pair_tails (lambda omega nu mu_leader mu_trailer square linear c1 c2 c3 : Q)
  | by_item_tails (share : Q) (leader trailer : side)
  | by_chernoff_pairs (lambda nu mu_high mu_low theta1 theta2 theta3 : Q)
  | by_budgeted_chernoff (lambda kappa : Q).

(** With [Some] number of rankings the design is that of random subsets. The bound is computed for the
    centre [analysed], to about [bits] binary digits. *)
Record plan := {
  plan_n : nat; plan_m : nat; plan_k : nat; plan_tolerance : nat; plan_beta : seq Q;
  plan_r : Z; plan_p : Q; plan_rankings : option Z;
  plan_centre : Q; analysed : Q; plan_gap : Q; plan_error : Q;
  plan_method : method; bits : Z }.

(** ** Binomial coefficients in binary *)

Fixpoint binomials_from (a j current : Z) (length : nat) : seq Z :=
  if length is rest.+1 then current :: binomials_from a (j + 1) (current * Z.max 0 (a - j) / (j + 1)) rest
  else [::].
Definition binomials (a length : nat) := binomials_from (Z.of_nat a) 0 1 length.

Lemma nth_binomials a length j : (j < length)%N -> IZR (nth 0%Z (binomials a length) j) = INR 'C(a, j).
Proof.
suff from i : binomials_from (Z.of_nat a) (Z.of_nat i) (Z.of_nat 'C(a, i)) length =
    [seq Z.of_nat 'C(a, t) | t <- iota i length].
  move=> j_lt; move: (from 0%N); rewrite bin0 /binomials => ->.
  by rewrite (nth_map 0%N) ?size_iota // nth_iota // INR_IZR_INZ.
elim: length i => // length IH i; cbn [binomials_from iota map]; rewrite -IH; congr (_ :: binomials_from _ _ _ _).
- lia.
- apply/esym/Z.div_unique_exact; first lia.
  by have := mul_bin_left a i; move: 'C(a, i) 'C(a, i.+1) => this next; case: (leqP i a); nia.
Qed.

Section Plan.
Variable P : plan.
Notation n' := (plan_n P).
Notation m' := (plan_m P).
Notation k' := (plan_k P).
Notation tol := (plan_tolerance P).

(** ** The computation *)

Definition points_at t := nth 0%Q (plan_beta P) (t - 1).
Definition unit_of := Qred (larger (1 - analysed P) (analysed P - points_at m')).
Definition value_at t := Qred ((points_at t - analysed P) / unit_of).
Definition rational_rho := inject_Z (nth 0%Z (binomials (n' - 1) m') (m' - 1)).
Definition rational_eta := ((Qnat m' - 1) / (Qnat n' - 1))%Q.
Definition rational_exposure := Qred
  (if plan_rankings P is Some N then inject_Z N * Qnat m' / Qnat n'
   else inject_Z (plan_r P) * plan_p P * rational_rho).

(** The first [j] budgets. *)
Definition budgets (u : nat -> Q) j :=
  let values := sort (fun x y => Qle_bool y x) (map u (range 1 m')) in
  let total := rational_rho in
  [seq let marked := binomials (i - 1) m' in
       let others := binomials (n' - i) m' in
       (Qsum (range 0 (m' - 1))
          (fun t => nth 0 values t * (inject_Z (nth 0%Z marked t) * inject_Z (nth 0%Z others (m' - 1 - t)%N)))
        / total)%Q
  | i <- range 1 j].
Definition is_valid_plan := [&&
  [&& 2 <= m' <= n', tol < minn k' (n' - k'), Z.leb 1 (plan_r P) & Z.leb 0 (odflt 0%Z (plan_rankings P))]%N,
  [&& is_positive (plan_p P), Qle_bool (plan_p P) 1, Qeq_bool (points_at 1) 1 & Qle_bool 0 (points_at m')],
  all (fun j => all (fun i => Qle_bool (points_at j) (points_at i)) (range 1 j)) (range 1 m') &
  is_positive unit_of].

Definition centres_agree :=
  [|| Qeq_bool (plan_centre P) (analysed P), m' == n' | ~~ plan_rankings P && Qeq_bool (plan_p P) 1].

(** ** What it computes *)

Definition plan_design := if plan_rankings P is Some N then at_random (Z.to_nat N) else in_rounds.
#[local] Instance plan_setting : setting := rational_setting n' m' k' (Z.to_nat (plan_r P)) (plan_p P) (plan_beta P).

Section Valid.
Hypothesis P_valid : is_valid_plan.
Let c := Q2R (analysed P).
Let w := Q2R unit_of.

Lemma plan_setting_valid : valid plan_setting.
Proof.
case/and4P: P_valid => /and4P[m_ok tol_small /Z.leb_le r_pos _] numbers_ok falls _.
by apply: rational_setting_valid => //; lia.
Qed.

Let m_ok : (2 <= m' <= n')%N := m_range _ plan_setting_valid.

Lemma plan_tolerance_small : (tol < minn k (n - k))%N.
Proof. by case/and4P: P_valid => /and4P[]. Qed.

Lemma unit_pos : 0 < w.
Proof. by case/and4P: P_valid => _ _ _ /is_positiveP. Qed.

Lemma value_at_exact t : Q2R (value_at t) = scaled c w t.
Proof. by rewrite /value_at; to_reals. Qed.

Lemma rho_exact : Q2R rational_rho = rho.
Proof. by rewrite /rational_rho; to_reals; rewrite nth_binomials //; lia. Qed.

Lemma eta_exact : Q2R rational_eta = eta.
Proof. by rewrite /rational_eta; to_reals. Qed.

Lemma exposure_exact : Q2R rational_exposure = exposure plan_design.
Proof.
case/and4P: P_valid => /and4P[_ _ /Z.leb_le r_pos /Z.leb_le] + _ _ _; rewrite /rational_exposure /plan_design.
case: plan_rankings => [N|] N_ge0; to_reals; rewrite ?rho_exact /exposure.
- by rewrite (INR_IZR_INZ (Z.to_nat N)) Z2Nat.id.
- by rewrite (INR_IZR_INZ r) Z2Nat.id //; lia.
Qed.

Lemma budgets_exact u u' j : (forall t, Q2R (u' t) = u t) -> map Q2R (budgets u' j) = map (budget u) (range 1 j).
Proof.
move=> same; rewrite -map_comp; apply: eq_map => i; rewrite /comp; to_reals; rewrite rho_exact Q2R_sum.
congr (_ / _); apply: Sum_eq => t; rewrite mem_range => t_range; to_reals.
rewrite !nth_binomials; try lia; congr (_ * _).
rewrite -(eq_map same) (map_comp Q2R u') -(map_sort (leT' := fun x y => Qle_bool y x)); last first.
  by move=> x y; apply: Rleb_Q2R.
by elim: (sort _ _) (t) => [|x xs IH] [|l] //=; apply: Q2R_integer.
Qed.

Lemma plan_unit : is_unit c w.
Proof. by split; [exact: unit_pos | ..]; rewrite /w /unit_of; to_reals; [apply: Rmax_l | apply: Rmax_r]. Qed.

End Valid.

End Plan.
