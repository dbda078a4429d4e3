(** * Rational upper bounds on exp and ln

    exp y is at most 1 / (1 - y). That is close for a small y, and squaring undoes the halvings that
    make y small. Each of Newton's steps towards a logarithm is an upper bound on it.
    The relative errors are about 2^-bits, but only the direction is proved. *)

From Coq Require Import Qround.
From Borda.Proofs Require Export Evaluation Calculus Sums.
Set Implicit Arguments.
Unset Strict Implicit.

Definition Qnat (i : nat) := inject_Z (Z.of_nat i).
Definition larger (u v : Q) := if Qle_bool u v then v else u.
Definition smaller (u v : Q) := if Qle_bool u v then u else v.
Definition is_positive (u : Q) := ~~ Qle_bool u 0.

Lemma Q2R_quotient u v : Q2R (u / v) = Q2R u / Q2R v.
Proof. exact/esym/eval_div. Qed.

Lemma Q2R_integer z : Q2R (z # 1) = IZR z.
Proof. exact/esym/eval_IZR. Qed.

Lemma Q2R_nat i : Q2R (Qnat i) = INR i.
Proof. exact/esym/eval_INR. Qed.

Lemma Qle_boolP u v : reflect (Q2R u <= Q2R v) (Qle_bool u v).
Proof. by rewrite -Rleb_Q2R; apply: RlebP. Qed.

Lemma is_positiveP u : is_positive u -> 0 < Q2R u.
Proof. by move/Qle_boolP; rewrite Q2R_integer; lra. Qed.

Lemma Q2R_larger u v : Q2R (larger u v) = Rmax (Q2R u) (Q2R v).
Proof. by rewrite /larger /Rmax; case: Qle_boolP; case: Rle_dec. Qed.

Lemma Q2R_smaller u v : Q2R (smaller u v) = Rmin (Q2R u) (Q2R v).
Proof. by rewrite /smaller /Rmin; case: Qle_boolP; case: Rle_dec. Qed.

Lemma Q2R_sum T (xs : seq T) f : Q2R (Qsum xs f) = \sum_(x <- xs) Q2R (f x).
Proof. exact/esym/eval_Sum. Qed.

(** Pushes [Q2R] through the arithmetic in the goal. *)
Ltac to_reals := repeat match goal with
  | |- context [Q2R (Qplus ?u ?v)] => rewrite -> (Q2R_plus u v)
  | |- context [Q2R (Qminus ?u ?v)] => rewrite -> (Q2R_minus u v)
  | |- context [Q2R (Qmult ?u ?v)] => rewrite -> (Q2R_mult u v)
  | |- context [Q2R (Qdiv ?u ?v)] => rewrite -> (Q2R_quotient u v)
  | |- context [Q2R (Qopp ?u)] => rewrite -> (Q2R_opp u)
  | |- context [Q2R (Qred ?u)] => rewrite -> (Q2R_red u)
  | |- context [Q2R (Qnat ?i)] => rewrite -> (Q2R_nat i)
  | |- context [Q2R (inject_Z ?z)] => rewrite <- (eval_IZR z)
  | |- context [Q2R (?z # 1)] => rewrite -> (Q2R_integer z)
  | |- context [Q2R (larger ?u ?v)] => rewrite -> (Q2R_larger u v)
  | |- context [Q2R (smaller ?u ?v)] => rewrite -> (Q2R_smaller u v)
  end.

(** Drops the low bits of a positive fraction's two parts. *)
Definition round_up (bits : Z) (u : Q) :=
  let drop := Z.max 0 (Z.min (Z.log2 (Qnum u)) (Z.log2 (QDen u)) - bits) in
  if Z.eqb drop 0 then u else
  match Qnum u, Z.shiftr (QDen u) drop with
  | Zpos above, Zpos below => (Z.shiftr (Zpos above) drop + 1 # below)%Q
  | _, _ => u
  end.

Lemma round_up_above bits u : Q2R u <= Q2R (round_up bits u).
Proof.
apply: Qle_Rle; rewrite /round_up.
move: (Z.max _ _) (Z.le_max_l 0 (Z.min (Z.log2 (Qnum u)) (Z.log2 (QDen u)) - bits)).
move=> drop drop_ge0; case: (Z.eqb drop 0); first exact: Qle_refl.
case: u => -[|above|above] den; try exact: Qle_refl.
cbn [Qnum Qden]; rewrite !Z.shiftr_div_pow2 //.
have unit_pos := Z.pow_pos_nonneg 2 drop erefl drop_ge0; move: (2 ^ drop)%Z unit_pos => unit unit_pos.
have := Z.mul_div_le (Zpos den) _ unit_pos; have := Z.mul_succ_div_gt (Zpos above) _ unit_pos.
move: (Zpos above / unit)%Z (Zpos den / unit)%Z => high [|low|low] *; try exact: Qle_refl.
by rewrite /Qle; cbn [Qnum Qden]; nia.
Qed.

Definition sum_up (bits : Z) := foldr (fun u total => round_up bits (u + total)) 0%Q.

Lemma sum_up_above bits us : Sum us Q2R <= Q2R (sum_up bits us).
Proof.
elim: us => [|u us IH]; first by rewrite /= Q2R_integer; lra.
by apply: Rle_trans (round_up_above _ _); rewrite Q2R_plus; apply: Rplus_le_compat_l.
Qed.

Definition exp_up (bits : Z) (x : Q) :=
  let steps := Z.to_nat (Z.abs bits + 2 * Z.succ (Z.log2 (Z.abs (Qceiling x) + 1))) in
  let round := round_up (Z.of_nat steps + bits) in
  iter steps (fun u => round (u * u)%Q) (round (1 / (1 - x / inject_Z (2 ^ Z.of_nat steps)))%Q).

Lemma exp_up_above bits x : exp (Q2R x) <= Q2R (exp_up bits x).
Proof.
rewrite /exp_up; set steps := Z.to_nat _; move: (Z.of_nat steps + bits)%Z => kept.
have x_small : Q2R x < 2 ^ steps.
  apply: Rle_lt_trans (Qle_Rle _ _ (Qle_ceiling x)) _; rewrite -eval_IZR pow_IZR; apply: IZR_lt.
  have [|_ below] := Z.log2_spec (Z.abs (Qceiling x) + 1); first lia.
  apply: Z.lt_le_trans (Z.le_lt_trans _ _ _ _ below) (Z.pow_le_mono_r _ _ _ _ _); rewrite /steps; lia.
have power_pos : 0 < 2 ^ steps by apply: pow_lt; lra.
pose y := Q2R x / 2 ^ steps; have x_eq : Q2R x = 2 ^ steps * y by rewrite /y; field; lra.
set start := round_up kept (1 / _).
have start_above : exp y <= Q2R start.
  apply: Rle_trans (round_up_above _ _); to_reals; rewrite -pow_IZR -/y.
  have y_lt : y < 1 by nra.
  rewrite -[y in exp y]Ropp_involutive exp_Ropp /Rdiv Rmult_1_l.
  by apply: Rinv_le_contravar; [lra | apply: exp_ineq1_le].
rewrite x_eq; elim: (steps) => [|j IH]; first by rewrite Rmult_1_l.
rewrite iterS; apply: Rle_trans (round_up_above _ _); to_reals.
rewrite (_ : 2 ^ j.+1 * y = 2 ^ j * y + 2 ^ j * y) ?exp_plus; last by rewrite /=; lra.
by apply: Rmult_le_compat => //; apply/Rlt_le/exp_pos.
Qed.

Definition ln_up (bits : Z) (x : Q) :=
  let newton L := (L + x * exp_up bits (- L) - 1)%Q in
  let shorten L := (Qfloor (L * inject_Z (2 ^ bits)) # Z.to_pos (2 ^ bits))%Q in
  let guess := (inject_Z (Z.log2 (Qnum x) - Z.log2 (QDen x)) * (693147 # 1000000))%Q in
  newton (iter (Z.to_nat (Z.log2_up bits)) (fun L => shorten (newton L)) guess).

Lemma ln_up_above bits x : 0 < Q2R x -> ln (Q2R x) <= Q2R (ln_up bits x).
Proof.
move=> x_pos; rewrite /ln_up; move: (iter _ _ _) => L; to_reals.
have := exp_up_above bits (- L); rewrite Q2R_opp.
have := ln_le_sub1 _ (Rmult_lt_0_compat _ _ x_pos (exp_pos (- Q2R L))).
by rewrite ln_mult ?ln_exp //; [nra | apply: exp_pos].
Qed.

(** Decides [factor * exp x <= most] in logarithms, where [x] may be large. *)
Definition is_within (factor x most : Q) :=
  [&& is_positive factor, is_positive most & Qle_bool (x + ln_up 40 (round_up 60 (factor / most))) 0].

Lemma is_within_sound factor x most y : is_within factor x most -> y <= Q2R x -> Q2R factor * exp y <= Q2R most.
Proof.
case/and3P => /is_positiveP factor_pos /is_positiveP most_pos /Qle_boolP; to_reals => small y_le.
have := round_up_above 60 (factor / most); to_reals => rounded.
have ratio_pos := Rdiv_lt_0_compat _ _ factor_pos most_pos.
have := ln_mono _ _ ratio_pos rounded; have := ln_up_above 40 (Rlt_le_trans _ _ _ ratio_pos rounded).
rewrite ln_quot // => *; rewrite -(exp_ln _ factor_pos) -(exp_ln _ most_pos) -exp_plus.
by apply: exp_mono; lra.
Qed.

Global Opaque round_up exp_up ln_up is_within.
